"""Runs a question and words its answer."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.domain import Answer, Context, Json, Table, thing_value
from assistant.english.annotators.units import UNITS, Unit, format_number, format_quantity, format_roughly
from assistant.english.questions.expert import Expert
from assistant.english.questions.gaps import Gaps
from assistant.english.questions.inquiry import Inquiry
from assistant.english.questions.paraphrase import Paraphraser
from assistant.english.questions.semantics import EVERY, are_named
from assistant.english.questions.values import is_blank, values_of
from assistant.english.words import listing, sentence
from kb.query.algebra import (
    SEVERAL,
    And,
    Best,
    Compare,
    Count,
    Distance,
    Each,
    Exist,
    Join,
    Key,
    Share,
    Summary,
    Value,
    Whether,
    conjunction,
    conjuncts,
    unit_of,
)
from kb.query.catalog import Kind
from kb.query.evaluator import SAMPLE_ROWS, Result, Row
from kb.query.spelling import fold
from kb.query.store import Source
from kb.query.terms import walk
from kb.query.things import Thing

MAX_LISTED = 20_000
NAMES_IN_A_SENTENCE = 12
FIGURES_IN_A_SENTENCE = 3
_WHERE = ("in {}", "on {}", "based in {}")
SLACK = 4  # so few more are named rather than counted
ALPHABETICAL = 60  # a longer list starts with the best known


class Answerer(Struct, frozen=True):
    words: Paraphraser
    context: Context
    unit: Unit | None = None  # the one asked for
    limit: int | None = None  # on the rows of a list, for a quick look at a rival reading
    expert: Expert = field(default_factory=Expert)
    by_name: bool = False  # a list is to be in alphabetical order

    def answer(self, question: Any, result: Result | None = None) -> Answer:
        asked = self.restated(question)
        return asked.answer(self) if isinstance(asked, Inquiry) else self.as_it_stands(asked, result)

    def restated(self, question: Any) -> Any:
        return self.context.evaluator.kept((self.expert, question), lambda: self.expert.restate(question, self.context))

    def evaluate(self, question: Any, limit: int | None = None) -> Result:
        return self.expert.evaluate(question, self.context, limit or self.limit or MAX_LISTED)

    def as_it_stands(self, question: Any, result: Result | None = None) -> Answer:
        if result is None or result.cut:
            result = self.evaluate(question)
        if result.cut and not self.limit:
            return Answer(
                f"That is more than {MAX_LISTED:,} things, too many to list. Narrow it down, or ask how many.",
                act="decline",
            )
        gaps = Gaps(question, result, self.words, self.context, self.expert)
        if refusal := self._false_premise(question, result) or gaps.refusal():
            return Answer(refusal, act="decline", fields={"partial": True} if gaps.limits else {})
        answer = self._worded(question, result, hedged=bool(gaps.limits))
        is_settled = result.scalar is True or (result.rows and (self._placed(question) or self._is_owned(question)))
        doubts = () if is_settled else tuple(gaps.caveats())
        left_out = gaps.left_out()
        remarks = "".join(
            f" {remark}"
            for remark in (*self.expert.remarks(question, result, self.words, self.context), left_out)
            if remark
        )
        things = [row.thing for row in result.rows[:SAMPLE_ROWS]]
        things += [node for node in walk(question) if isinstance(node, Thing)]
        return replace(
            answer,
            text=answer.text + remarks,
            footnote=remarks.strip() if answer.table else "",
            caveats=(*doubts, *self.expert.caveats(question, result, self.context)),
            fields=answer.fields | ({"partial": True} if doubts or left_out else {}),
            sources=lambda: self.sources(question, things),
        )

    def figure(self, figure: Any, key: Key | None) -> str:
        if figure is None or isinstance(figure, str):
            return figure or ""
        described = key and self.words.vocabulary.figure_for.get(key)
        if described and described.signs:
            return f"{abs(figure):.2f}{unit_of(described.key)}{described.signs[figure < 0]}"
        if described and described.rough:
            return format_roughly(figure)
        unit, wanted = unit_of(key) if key else None, self.unit
        if wanted and (unit or "").startswith("per_"):
            wanted = UNITS.get(f"per_{wanted.name}", wanted)  # a density "in square miles"
        return format_quantity(figure, unit, self.context.settings, wanted)

    def side_by_side(self, rows: Sequence[Row], key: Key) -> str:
        figures = [f"{self.words.phrase(row.thing)} {self.figure(row.figure, key)}" for row in rows]
        return sentence(f"{self.words.figure_name(key)}: {'; '.join(figures[:NAMES_IN_A_SENTENCE])}")

    def sources(self, question: object, things: Sequence[Thing]) -> Iterable[Source]:
        ids = self.context.evaluator.source_ids(question, things)
        return [self.context.kb.sources[number] for number in sorted(ids)]

    def _false_premise(self, question: Any, result: Result) -> str | None:
        """What is wrong with a name that the question describes, as in "the population of Lyon, the capital"."""
        if result.groups is not None or not is_blank(question, result):
            return None
        for node in walk(question):
            named = [part for part in node.parts if isinstance(part, Thing)] if isinstance(node, And) else []
            if len(named) == 1 and isinstance(node, And):
                premise = Whether(named[0], conjunction(node.parts - {named[0]}))
                if (found := self.evaluate(premise)).scalar is False and not self.context.evaluator.gaps(premise):
                    return self._verdict(premise, found, []).text.removeprefix("No. ")
        return None

    def _worded(self, question: Any, result: Result, *, hedged: bool) -> Answer:
        if result.groups is not None:
            return self._grouped(question, result)
        values = values_of(question, result)
        match question:
            case Value():
                return self._figures(question, result, values)
            case Count(members):
                many = result.scalar != 1
                number = f"{result.scalar:,}" if result.scalar else "no"
                text = f"There {'are' if many else 'is'} {number} {self.words.noun(members, many)}."
                return Answer(text, values, focus=(members,))
            case Summary() | Share() if result.scalar is not None:
                text = sentence(f"{self.words.question(question)} is {self._cell(question, result)}")
                return Answer(text, values, focus=(question.members,))
            case Summary() | Share():
                return Answer(f"There are no {self.words.noun(question.members)}.", [])
            case Exist(members) if not result.scalar and len(owned := self._owned_apart(members)) == 2:
                return Answer(f"No. {' '.join(owned)}", values)
            case Exist(members):
                found = self._listed(members, self.evaluate(members), [])
                verdict = "Yes." if result.scalar else "No."
                return replace(
                    found,
                    text=f"{verdict} {found.text}",
                    headline=found.headline and f"{verdict} {found.headline}",
                    values=values,
                )
            case Whether():
                return self._verdict(question, result, values)
        return self._listed(question, result, values, hedged=hedged)

    def _verdict(self, question: Whether, result: Result, values: list[Json]) -> Answer:
        verdict = "Yes." if result.scalar else "No."
        if result.key and len(result.rows) == 1:
            return Answer(f"{verdict} {self._figures(Value(result.key, question.members), result, []).text}", values)
        if result.key and len(result.rows) <= NAMES_IN_A_SENTENCE:
            return Answer(f"{verdict} {self.side_by_side(result.rows, result.key)}", values)
        claim, having = sentence(self.words.claim(question, holds=bool(result.scalar))), question.having
        subject = question.members
        is_of_one = bool(result.scalar) and isinstance(subject, Thing)
        if is_of_one and isinstance(having, Join) and isinstance(having.objects, Kind):
            # "Is it on a river?" wants its name.
            which = conjunction(frozenset((having.objects, Join(having.relation.inverse, subject))))
            found = self._listed(which, self.evaluate(which), [])
            return Answer(f"Yes. {found.text}", values, focus=found.focus)
        if not result.scalar and isinstance(having, Join):
            # The next thing that anyone asks is what is so instead.
            for owned in (having, Join(having.relation.inverse, subject)):
                if self.words.is_role(owned) and (actual := self.evaluate(owned)).rows:
                    return Answer(f"No. {claim} {self._listed(owned, actual, []).text}", values)
        if not result.scalar and isinstance(having, Compare) and isinstance(subject, Thing) and having.operator == "=":
            actual = self.evaluate(figure := Value(having.key, subject))
            if not is_blank(figure, actual):
                return Answer(f"No. {self._figures(figure, actual, []).text}", values)
        return Answer(f"{verdict} {claim}", values)

    def _listed(self, members: Any, result: Result, values: list[Json], *, hedged: bool = False) -> Answer:
        rows = result.rows
        if not rows:
            while isinstance(members, Best) and members.rank == 1:
                members = members.members
            return Answer(sentence(self.words.nothing(members)), values)
        if self.by_name:
            rows = tuple(sorted(rows, key=lambda row: fold(row.thing.name)))
            values = values and [thing_value(row.thing) for row in rows]
        elif len(rows) > ALPHABETICAL and not result.key:
            rows = tuple(sorted(rows, key=lambda row: -row.thing.fame))
        focus = (rows[0].thing,) if len(rows) == 1 else (members, *(row.thing for row in rows if len(rows) == 2))
        listed = [row.thing for row in rows]
        if rows[0].thing in conjuncts(members):
            return Answer(f"That is {self.words.phrase(rows[0].thing)}.", values, focus=focus)
        in_a_sentence = len(rows) <= (FIGURES_IN_A_SENTENCE if result.key else NAMES_IN_A_SENTENCE // 2)
        in_a_sentence = in_a_sentence and not (isinstance(members, Best) and members.count == EVERY and len(rows) > 1)
        if in_a_sentence and not result.key and (said := self._from_the_other_end(members, rows)):
            return Answer(sentence(said), values, focus=focus, listed=listed)
        names = self._names(members, [row.thing for row in rows], titled=in_a_sentence)
        figures = [self.figure(row.figure, result.key) for row in rows] if result.key else [""] * len(rows)
        cells = list(zip(names, figures, strict=True))
        if in_a_sentence or isinstance(members, Best):
            cells = list(dict.fromkeys(cells))  # one low point may be held once for each place that shares it
        shown = [f"{name} ({figure})" if figure else name for name, figure in cells]
        subject = self.words.phrase(members, many=len(shown) > 1) + " that I hold" * (
            hedged and isinstance(members, Best)
        )
        if in_a_sentence:
            text = f"{subject} {'are' if len(shown) > 1 else 'is'} {_series(shown)}"
            return Answer(sentence(text), values, focus=focus, listed=listed)
        headline = f"{len(shown):,} {self.words.noun(members)}"
        if isinstance(members, Best) and members.count != EVERY:
            headline = f"The {len(shown):,} {subject.removeprefix('the ')}" if members.count == SEVERAL else subject
            headline = sentence(headline)[:-1]
        table = Table(("",), [(name,) for name, _ in cells])
        if result.key:
            bars = [row.figure for row in rows] if isinstance(members, Best) and len(cells) == len(rows) else None
            table = Table(("", self.words.figure_name(result.key)), cells, bars)
        most = ALPHABETICAL if isinstance(members, Best) or self.by_name else NAMES_IN_A_SENTENCE
        text = f"{headline}: {_abridged(shown, most=most)}."
        return Answer(text, values, headline=f"{headline}:", table=table, focus=focus, listed=listed)

    def _owned_apart(self, members: Any) -> list[str]:
        """What each has, where two were asked to have the same."""
        roles = sorted(filter(self.words.is_role, conjuncts(members)), key=self.words.phrase)
        return [self._listed(each, self.evaluate(each), []).text for each in roles]

    def _is_owned(self, members: Any) -> bool:
        """Whether it is one thing's own mouth, capital or the like, which needs no caveat about a partial list."""
        return self.words.is_role(_sole_join(members))

    def _placed(self, members: Any) -> Join | None:
        """The one condition of a question that asks where a named thing is."""
        join = _sole_join(members)
        return join if join and self.words.vocabulary.reading_of[join.relation.inverse] in _WHERE else None

    def _from_the_other_end(self, members: Any, rows: Sequence[Row]) -> str | None:
        """ "Lyon is in France" reads better than "The country containing Lyon is France"."""
        if (join := _sole_join(members)) is None or not isinstance(thing := join.objects, Thing):
            return None
        if not self._placed(members) and join.relation.inverse not in self.words.vocabulary.role_for:
            return None
        holders = [row.thing for row in rows]
        is_plain = thing.region in {holder.name for holder in holders} or not self._placed(members)
        subject = self.words.phrase(thing._replace(region=None) if is_plain else thing)
        names = listing(self.words.phrase(holder._replace(region=None)) for holder in holders)
        reading = self.words.vocabulary.reading_of[join.relation.inverse]
        return f"{subject}{',' * (', ' in subject)} is {reading.format(names)}"

    def _figures(self, question: Value, result: Result, values: list[Json]) -> Answer:
        rows, key = result.rows, question.key
        if not rows:
            return Answer(f"There are no {self.words.noun(question.members)}.", [])
        figures = [self.figure(row.figure, key) or "not held" for row in rows]
        if len(rows) == 1:
            owner = self.words.phrase(rows[0].thing)
            if rows[0].thing not in conjuncts(question.members):
                owner = (
                    f"{self.words.phrase(question.members, many=False)}, {self._names(question, [rows[0].thing])[0]},"
                )
            described = self.words.vocabulary.figure_for.get(key)
            says = described.says if described and described.says else "the {name} of {thing} is {figure}"
            if isinstance(key, Distance):
                says, figures[0] = "{thing} is {figure}", f"{figures[0]} from {self.words.phrase(key.objects)}"
            text = says.format(name=self.words.figure_name(key), thing=owner, figure=figures[0])
            return Answer(sentence(text), values, focus=(rows[0].thing,))
        names = self._names(question, [row.thing for row in rows])
        headline = sentence(self.words.question(question))[:-1]
        shown = [f"{name} {figure}" for name, figure in zip(names, figures, strict=True)]
        table = Table(("", self.words.figure_name(key)), list(zip(names, figures, strict=True)))
        text = f"{headline}: {_abridged(shown)}."
        listed = [row.thing for row in rows]
        return Answer(text, values, headline=f"{headline}:", table=table, focus=(question.members,), listed=listed)

    def _grouped(self, question: Any, result: Result) -> Answer:
        groups = result.groups or ()
        each = next(node for node in walk(question) if isinstance(node, Each))
        rows = [(self._names(each, [thing])[0], self._cell(question, found)) for thing, found in groups]
        headline = sentence(self.words.question(question))[:-1]
        if result.scalar is not None:
            headline = f"{'Yes' if result.scalar else 'No'}. For each {self.words.noun(each.members, many=False)}"
        text = f"{headline}: {_abridged([f'{name}: {cell}' for name, cell in rows], '; ') if rows else 'none'}."
        table = Table((self.words.noun(each.members, many=False), ""), rows)
        by_group = [{"group": thing_value(thing), "values": values_of(question, found)} for thing, found in groups]
        return Answer(
            text, values_of(question, result), headline=f"{headline}:", table=table, fields={"groups": by_group}
        )

    def _cell(self, question: Any, result: Result) -> str:
        match question:
            case Exist() | Whether():
                return "not known" if result.scalar is None else "yes" if result.scalar else "no"
            case Count():
                return f"{result.scalar:,}"
            case Share():
                return "none" if result.scalar is None else f"{format_number(result.scalar)}%"
            case Summary():
                return self.figure(result.scalar, question.key) or "none"
            case Value():
                return ", ".join(self.figure(row.figure, question.key) for row in result.rows) or "not held"
        return _abridged([row.thing.name for row in result.rows]) if result.rows else "none"

    def _names(self, question: object, things: list[Thing], *, titled: bool = False) -> list[str]:
        """Each with its region, unless the question names that and no two are then alike."""
        mentioned = {node.name for node in walk(question) if isinstance(node, Thing)}
        mentioned |= {node.region for node in walk(question) if isinstance(node, Thing) and node.region}
        plain = isinstance(question, Join)
        plain = plain or len({thing.region for thing in things}) == 1 < len(things)
        plain = plain and len({thing.name for thing in things}) == len(things)
        titles = [(thing, self.words.phrase(thing)) for thing in things]
        return [
            thing.name
            if thing.region and (plain or thing.region in mentioned) and title == thing.full_name
            else title
            if (titled and " of " not in title.removesuffix(thing.name)) or len(things) == 1 or title == thing.full_name
            else thing.name
            for thing, title in titles
        ]


def _sole_join(members: Any) -> Join | None:
    """The condition of a set that is otherwise told only by its kind, or by the options offered."""
    parts = [part for part in conjuncts(members) if not isinstance(part, Kind) and not are_named(part)]
    return parts[0] if len(parts) == 1 and isinstance(parts[0], Join) and isinstance(parts[0].objects, Thing) else None


def _series(names: list[str]) -> str:
    return "; ".join(names) if len(names) > 2 and any(", " in name for name in names) else listing(names)


def _abridged(names: list[str], separator: str = ", ", most: int = NAMES_IN_A_SENTENCE) -> str:
    separator = "; " if any(", " in name for name in names[:most]) else separator
    most = len(names) if len(names) <= most + SLACK else most
    more = len(names) - most
    return separator.join(names[:most]) + (f" and {more:,} more" if more > 0 else "")
