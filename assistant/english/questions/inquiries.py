"""Questions that are more than one query of the algebra."""

from typing import Any, ClassVar

from msgspec.structs import replace

from assistant.domain import Answer, Json, Table, number_value, thing_value
from assistant.english.annotators.units import Unit, format_number
from assistant.english.questions.answers import Answerer
from assistant.english.questions.inquiry import Inquiry
from assistant.english.questions.paraphrase import Paraphraser
from assistant.english.questions.vocabulary import first
from assistant.english.words import listing, plural, sentence, with_article
from kb.query.algebra import Best, Join, Key, Set, Value, Whether, both, either, fits, unit_of
from kb.query.terms import Record

MAX_COMPARED = 8
MAX_RIVALS = 100


class InUnit(Record, Inquiry, frozen=True):
    question: Any
    unit: Unit

    def paraphrase(self, words: Paraphraser) -> str:
        return f"{words.question(self.question)} {'in ' * (not self.unit.label.startswith('per '))}{self.unit.label}"

    def answer(self, answerer: Answerer) -> Answer:
        return replace(answerer, unit=self.unit).answer(self.question)


class Pair(Record, Inquiry, frozen=True):
    """Two questions in one message."""

    one: Any
    other: Any

    def paraphrase(self, words: Paraphraser) -> str:
        return f"{words.question(self.one)}, and {words.question(self.other)}"

    def answer(self, answerer: Answerer) -> Answer:
        one, other = answerer.answer(self.one), answerer.answer(self.other)
        return Answer(
            f"{one.text} {other.text}",
            (one.values or []) + (other.values or []),
            act=one.act if one.act == other.act else "answer",
            sources=lambda: [*one.sources(), *other.sources()],
            focus=other.focus,
            caveats=tuple(dict.fromkeys(one.caveats + other.caveats)),
        )


class Dated(Record, Inquiry, frozen=True):
    """A question about another time. Only today's facts are held."""

    question: Any
    year: int | None

    def paraphrase(self, words: Paraphraser) -> str:
        return f"{words.question(self.question)} in {self.year or 'the past'}"

    def answer(self, answerer: Answerer) -> Answer:
        if self.year == answerer.context.now.year:
            return answerer.answer(self.question)
        return Answer(f"I hold only present-day facts, not {self.paraphrase(answerer.words)}.", act="decline")


class Profile(Record, Inquiry, frozen=True):
    """All that is held about one thing, or about a few side by side."""

    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the facts about {words.phrase(self.members).replace(' or ', ' and ')}"

    def answer(self, answerer: Answerer) -> Answer:
        found = answerer.evaluate(self.members, MAX_COMPARED)
        things = [row.thing for row in found.rows]
        if found.cut or not things:
            return answerer.answer(self.members)
        vocabulary, members = answerer.words.vocabulary, either(*things)
        rows: dict[str, tuple[str, ...]] = {}
        for role in vocabulary.roles:
            sets = [both(role.among, Join(role.relation, thing)) for thing in things]
            if any(sets) and fits(members, frozenset(role.of) if role.of else None):
                owned = [answerer.context.evaluator.things(each) if each else [] for each in sets]
                if any(owned):
                    name = plural(first(role.words)) if max(map(len, owned)) > 1 else first(role.words)
                    rows.setdefault(name, tuple(", ".join(t.name for t in some) for some in owned))
        for figure in vocabulary.figures:
            if not figure.obscure and fits(members, frozenset(figure.kinds)):
                held = dict(answerer.context.evaluator.members(members, figure.key).rows)
                if any(value is not None for value in held.values()):
                    rows.setdefault(first(figure.words), tuple(answerer.figure(held[t], figure.key) for t in things))
        opening = f"{listing(map(vocabulary.title, things))}, side by side"
        opening = sentence(
            opening if len(things) > 1 else f"{vocabulary.title(things[0])} is {with_article(things[0].kind)}"
        )
        facts = [
            f"{name}: {' against '.join(cell or 'not held' for cell in dict.fromkeys(cells))}"
            for name, cells in rows.items()
        ]
        return Answer(
            f"{opening} {sentence('; '.join(facts))}" if facts else opening,
            [thing_value(thing) for thing in things],
            headline=opening,
            table=Table(("", *(thing.name for thing in things)), [(name, *cells) for name, cells in rows.items()]),
            sources=lambda: answerer.sources(tuple(vocabulary.figure_for), things),
            focus=(members,),
        )


class Contest(Record, Inquiry, frozen=True):
    """Which of some things comes first, with every figure shown."""

    best: Best

    def paraphrase(self, words: Paraphraser) -> str:
        return words.phrase(self.best)

    def answer(self, answerer: Answerer) -> Answer:
        rivals = answerer.evaluate(Value(self.best.key, self.best.members)).rows
        if len(rivals) > MAX_RIVALS:
            return answerer.answer(self.best)
        if any(row.figure is None for row in rivals):
            return replace(answerer.answer(Value(self.best.key, self.best.members)), act="decline")
        winner = answerer.answer(self.best)
        if not winner.values:
            return winner
        won = {value["id"] for value in winner.values}
        names = listing(
            answerer.words.phrase(row.thing._replace(region=None)) for row in rivals if row.thing.key in won
        )
        return replace(winner, text=f"{sentence(names)} {answerer.side_by_side(rivals, self.best.key)}", table=None)


class Alphabetical(Record, Inquiry, frozen=True):
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"{words.phrase(self.members)}, in alphabetical order"

    def answer(self, answerer: Answerer) -> Answer:
        return replace(answerer, by_name=True).answer(self.members)


class Only(Record, Inquiry, frozen=True):
    """Whether a thing is the one member of a set."""

    thing: Set
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"whether {words.phrase(self.thing)} is the only {words.noun(self.members, many=False)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := answerer.answer(self.members)).act != "answer":
            return found
        claimed = answerer.context.evaluator.things(self.thing)  # a follow-up may put several in its place
        verdict = {value["id"] for value in found.values or ()} == {thing.key for thing in claimed}
        text = f"{'Yes' if verdict else 'No'}. {found.text}"
        return replace(found, text=text, values=[{"boolean": verdict}], headline=None, table=None)


class Why(Record, Inquiry, frozen=True):
    """No reasons are held, but a claim that is false needs none."""

    claim: Whether

    def paraphrase(self, words: Paraphraser) -> str:
        return f"why {words.claim(self.claim)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := answerer.answer(self.claim)).values == [{"boolean": False}]:
            return found
        return Answer(f"I don't hold reasons, so I can't say {self.paraphrase(answerer.words)}.", act="decline")


class Difference(Record, Inquiry, frozen=True):
    name: ClassVar[str] = "difference"

    key: Key
    one: Set
    other: Set

    def paraphrase(self, words: Paraphraser) -> str:
        rivals = f"{words.phrase(self.one)} and {words.phrase(self.other)}"
        return f"the {self.name} in {words.figure_name(self.key)} between {rivals}"

    def compare(self, one: float, other: float, answerer: Answerer) -> tuple[str, Json] | None:
        """The outcome, in words and as a value."""
        return answerer.figure(gap := abs(one - other), self.key), number_value(gap, unit_of(self.key))

    def answer(self, answerer: Answerer) -> Answer:
        found = [answerer.evaluate(Value(self.key, members), 2).rows for members in (self.one, self.other)]
        rows = [rows[0] for rows in found if len(rows) == 1 and isinstance(rows[0].figure, int | float)]
        if len(rows) < 2 or not (outcome := self.compare(rows[0].figure, rows[1].figure, answerer)):
            return Answer(f"I don't hold {self.paraphrase(answerer.words)}.", act="decline")
        return Answer(
            f"The {self.name} is {outcome[0]}. {answerer.side_by_side(rows, self.key)}",
            [outcome[1]],
            sources=lambda: answerer.sources(self.key, [row.thing for row in rows]),
        )


class Ratio(Difference, frozen=True):
    name: ClassVar[str] = "ratio"

    def compare(self, one: float, other: float, answerer: Answerer) -> tuple[str, Json] | None:
        return (f"{format_number(one / other)} to 1", number_value(one / other)) if min(one, other) > 0 else None
