"""Runs a question and words its answer. What is missing or only partly held is always said to be so."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from assistant.domain import Answer, Context, Json, Table, number_value, thing_value
from assistant.english.annotators.units import Unit, format_number, format_quantity, format_roughly
from assistant.english.questions.inquiries import Inquiry
from assistant.english.questions.paraphrase import Paraphraser
from assistant.english.words import listing, plural, sentence
from kb.query.algebra import (
    And,
    Best,
    Compare,
    Count,
    Each,
    Exist,
    Join,
    Key,
    Share,
    Summary,
    Value,
    Whether,
    conjuncts,
    fits,
    kinds_of,
    unit_of,
)
from kb.query.catalog import Kind
from kb.query.evaluator import SAMPLE_ROWS, Result, Row
from kb.query.store import Source
from kb.query.terms import walk
from kb.query.things import Thing

MAX_LISTED = 20_000
NAMES_IN_A_SENTENCE = 12
FIGURES_IN_A_SENTENCE = 3
ALPHABETICAL = 60  # a longer list starts with the best known


class Answerer(Struct, frozen=True):
    words: Paraphraser
    context: Context
    unit: Unit | None = None  # the one asked for
    limit: int | None = None  # on the rows of a list, for a quick look at a rival reading

    def answer(self, question: Any, result: Result | None = None) -> Answer:
        if isinstance(question, Inquiry):
            return question.answer(self)
        if result is None or result.cut:
            result = self.context.evaluator.evaluate(question, self.limit or MAX_LISTED)
        if result.cut and not self.limit:
            return Answer(
                f"That is more than {MAX_LISTED:,} things, too many to list. Narrow it down, or ask how many.",
                act="decline",
            )
        gaps = self.context.evaluator.gaps(question)
        if lack := self._lack(question, result, gaps):
            return Answer(lack, act="decline")
        answer = self._worded(question, result)
        mentioned = [node for node in walk(question) if isinstance(node, Thing)]
        things = [row.thing for row in result.rows[:SAMPLE_ROWS]]
        answer = replace(answer, sources=lambda: self.sources(question, things + mentioned))
        caveats = "" if result.scalar is True else self._caveats(question, gaps)
        if caveats := f"{caveats} {self._comparison_caveats(question)}".strip():
            headline = answer.headline and f"{answer.headline} {caveats}"
            return replace(answer, text=f"{answer.text} {caveats}", headline=headline, fields={"partial": True})
        return answer

    def figure(self, figure: Any, key: Key | None) -> str:
        if figure is None or isinstance(figure, str):
            return figure or ""
        described = key and self.words.vocabulary.figure_for.get(key)
        if described and described.rough:
            return format_roughly(figure)
        return format_quantity(figure, unit_of(key) if key else None, self.context.settings, self.unit)

    def side_by_side(self, rows: Sequence[Row], key: Key) -> str:
        figures = [f"{self.words.phrase(row.thing)} {self.figure(row.figure, key)}" for row in rows]
        return sentence(f"{self.words.figure_name(key)}: {'; '.join(figures[:NAMES_IN_A_SENTENCE])}")

    def sources(self, question: object, things: Sequence[Thing]) -> Iterable[Source]:
        ids = self.context.evaluator.source_ids(question, things)
        return [self.context.kb.sources[number] for number in sorted(ids)]

    def _lack(self, question: Any, result: Result, gaps: dict[str, str | None]) -> str | None:
        """Why the result cannot stand as an answer, if it cannot."""
        if missing := next((topic for topic, held in gaps.items() if held is None), None):
            return f"This knowledge base holds nothing on {missing.partition(':')[2].replace('_', ' ')}."
        if unheld := self._figure_not_held(question):
            return unheld
        if result.groups is not None or not is_blank(question, result):
            return None
        lacking = f"I don't hold {self.words.question(question)}."
        if isinstance(question, Value | Summary | Share):
            owners = self.context.evaluator.members(question.members, limit=1).rows
            return lacking if owners or self._partial(gaps) or self._wants_owner(question.members) else None
        if isinstance(question, Whether) and result.scalar is None:
            return f"I don't hold enough to say {self.words.question(question)}."
        if limits := self._partial(gaps):
            members = question.members if isinstance(question, Count | Exist) else question
            if isinstance(question, Whether):
                return f"I can't tell {self.words.question(question)}: I hold only {limits}."
            return f"I know of no {self.words.noun(members)}, but I hold only {limits}."
        if (
            isinstance(question, Best)
            and question.rank == 1
            and self.context.evaluator.members(question.members, limit=1).rows
        ):
            return f"I don't hold the {self.words.figure_name(question.key)} of {self.words.phrase(question.members)}."
        return lacking if self._wants_owner(question) or self._relation_unknown(question) else None

    def _wants_owner(self, members: Any) -> bool:
        """A role such as "the capital of" presumes that there is one."""
        return (
            isinstance(members, Join)
            and members.relation in self.words.vocabulary.role_for
            and isinstance(members.objects, Thing)
        )

    def _relation_unknown(self, question: Any) -> bool:
        unknown = {link.relation: link.unknown_for for link in self.words.vocabulary.links if link.unknown_for}
        joins = [node for node in walk(question) if isinstance(node, Join) and node.relation in unknown]
        doubted = [
            And(frozenset((node.objects, unknown[node.relation]))) for node in joins if isinstance(node.objects, Thing)
        ]
        return any(map(self.context.evaluator.things, doubted))

    def _figure_not_held(self, question: Any) -> str | None:
        for node in walk(question):
            if isinstance(node, Best | Summary):
                measured = [(node.key, node.members)]
            else:
                parts = node.parts if isinstance(node, And) else ()
                measured = [(part.key, node) for part in parts if isinstance(part, Compare)]  # type: ignore[misc]
            for key, members in measured:
                if (figure := self.words.vocabulary.figure_for.get(key)) and not fits(members, frozenset(figure.kinds)):
                    kinds = listing(map(plural, sorted(kinds_of(members) or ())))
                    return f"I don't hold the {self.words.figure_name(key)} of {kinds}."
        return None

    def _partial(self, gaps: dict[str, str | None]) -> str:
        limits = [held for topic, held in gaps.items() if held and topic not in self.words.vocabulary.cutoffs]
        return (
            listing(
                dict.fromkeys(held for held in limits if not any(other != held and other in held for other in limits))
            )
            if limits
            else ""
        )

    def _caveats(self, question: Any, gaps: dict[str, str | None]) -> str:
        caveats = []
        reaches_the_smallest = isinstance(question, Count | Share) or (
            isinstance(question, Best) and not question.highest
        )
        if limits := self._partial(gaps):
            caveats.append(f"I hold only {limits}{', so there may be more' * isinstance(question, Count)}.")
        elif gaps and reaches_the_smallest:
            caveats.append(f"I hold {listing(filter(None, gaps.values()))}, and only a few below that.")
        if isinstance(question, Best | Summary) and (figure := self.words.vocabulary.figure_for.get(question.key)):
            measured = And(conjuncts(question.members) | {Compare(question.key, ">", -1e18)})
            patchy = not frozenset(figure.patchy).isdisjoint(kinds_of(question.members) or figure.patchy)
            counts = (self.context.evaluator.evaluate(Count(some)).scalar for some in (measured, question.members))
            if patchy and next(counts) != next(counts):
                caveats.append(f"That leaves out those whose {self.words.figure_name(question.key)} I don't hold.")
        return " ".join(caveats)

    def _comparison_caveats(self, question: Any) -> str:
        figures = self.words.vocabulary.figure_for
        compared = [node.key for node in walk(question) if isinstance(node, Compare) and node.key in figures]
        if not (caveats := {kind: text for key in compared for kind, text in figures[key].caveats.items()}):
            return ""
        kinds = [kind for node in walk(question) if isinstance(node, Thing | Kind) for kind in kinds_of(node) or ()]
        return next(filter(None, map(caveats.get, kinds)), "")

    def _worded(self, question: Any, result: Result) -> Answer:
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
            case Exist(members):
                found = self._listed(members, self.context.evaluator.evaluate(members, self.limit or MAX_LISTED), [])
                verdict = "Yes." if result.scalar else "No."
                return replace(
                    found,
                    text=f"{verdict} {found.text}",
                    headline=found.headline and f"{verdict} {found.headline}",
                    values=values,
                )
            case Whether():
                return self._verdict(question, result, values)
        return self._listed(question, result, values)

    def _verdict(self, question: Whether, result: Result, values: list[Json]) -> Answer:
        verdict = "Yes." if result.scalar else "No."
        if result.key and len(result.rows) <= NAMES_IN_A_SENTENCE:
            return Answer(f"{verdict} {self.side_by_side(result.rows, result.key)}", values)
        claim = self.words.claim(question, holds=bool(result.scalar))
        owned = question.having
        if not result.scalar and self._wants_owner(owned) and (actual := self.context.evaluator.things(owned)):
            claim += f": that is {listing(thing.name for thing in actual)}"
        return Answer(f"{verdict} {sentence(claim)}", values)

    def _listed(self, members: Any, result: Result, values: list[Json]) -> Answer:
        rows = result.rows
        if not rows:
            while isinstance(members, Best) and members.rank == 1:
                members = members.members
            return Answer(f"There are no {self.words.noun(members)}.", values)
        if len(rows) > ALPHABETICAL and not result.key:
            rows = tuple(sorted(rows, key=lambda row: -row.thing.fame))
        names = self._names(members, [row.thing for row in rows])
        focus = (rows[0].thing,) if len(rows) == 1 else (members,)
        figures = [self.figure(row.figure, result.key) for row in rows] if result.key else None
        shown = [f"{name} ({figure})" for name, figure in zip(names, figures, strict=True)] if figures else names
        subject = self.words.phrase(members, many=len(rows) > 1)
        known = (
            " that I hold" if isinstance(members, Best) and self._partial(self.context.evaluator.gaps(members)) else ""
        )
        subject += known
        if len(rows) < NAMES_IN_A_SENTENCE // 2 and (placed := self._as_a_place(members, rows)):
            return Answer(placed, values, focus=focus)
        if len(rows) <= (FIGURES_IN_A_SENTENCE if figures else NAMES_IN_A_SENTENCE // 2):
            return Answer(
                sentence(f"{subject} {'are' if len(rows) > 1 else 'is'} {listing(shown)}"), values, focus=focus
            )
        headline = sentence(subject)[:-1] if isinstance(members, Best) else f"{len(rows):,} {self.words.noun(members)}"
        table = Table(("",), [(name,) for name in names])
        if figures and result.key:
            bars = [row.figure for row in rows] if isinstance(members, Best) else None
            table = Table(("", self.words.figure_name(result.key)), list(zip(names, figures, strict=True)), bars)
        return Answer(f"{headline}: {_abridged(shown)}.", values, headline=f"{headline}:", table=table, focus=focus)

    def _as_a_place(self, members: Any, rows: Sequence[Row]) -> str | None:
        """ "Lyon is in France" reads better than "The country containing Lyon is France"."""
        joins = [part for part in conjuncts(members) if not isinstance(part, Kind)]
        if len(joins) != 1 or not isinstance(joins[0], Join) or not isinstance(thing := joins[0].objects, Thing):
            return None
        reading = self.words.vocabulary.reading_of[joins[0].relation.inverse]
        if reading not in ("in {}", "on {}"):
            return None
        holders = [row.thing for row in rows]
        shown = thing._replace(region=None) if thing.region in {holder.name for holder in holders} else thing
        names = listing(self.words.phrase(holder._replace(region=None)) for holder in holders)
        return sentence(
            f"{self.words.phrase(shown)}{',' * bool(shown.region and ',' in self.words.phrase(shown))} is "
            f"{reading.format(names)}"
        )

    def _figures(self, question: Value, result: Result, values: list[Json]) -> Answer:
        rows, key = result.rows, question.key
        if not rows:
            return Answer(f"There are no {self.words.noun(question.members)}.", [])
        figures = [self.figure(row.figure, key) or "not held" for row in rows]
        if len(rows) == 1:
            owner = self.words.phrase(rows[0].thing)
            if not isinstance(question.members, Thing):
                owner = (
                    f"{self.words.phrase(question.members, many=False)}, {self._names(question, [rows[0].thing])[0]},"
                )
            described = self.words.vocabulary.figure_for.get(key)
            says = described.says if described and described.says else "the {name} of {thing} is {figure}"
            text = says.format(name=self.words.figure_name(key), thing=owner, figure=figures[0])
            return Answer(sentence(text), values, focus=(rows[0].thing,))
        names = self._names(question, [row.thing for row in rows])
        headline = sentence(self.words.question(question))[:-1]
        shown = [f"{name} {figure}" for name, figure in zip(names, figures, strict=True)]
        table = Table(("", self.words.figure_name(key)), list(zip(names, figures, strict=True)))
        text = f"{headline}: {_abridged(shown)}."
        return Answer(text, values, headline=f"{headline}:", table=table, focus=(question.members,))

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

    def _names(self, question: object, things: list[Thing]) -> list[str]:
        """Each with its region, unless the question names that and no two are then alike."""
        mentioned = {node.name for node in walk(question) if isinstance(node, Thing)}
        mentioned |= {node.region for node in walk(question) if isinstance(node, Thing) and node.region}
        plain = isinstance(question, Join) and len({thing.name for thing in things}) == len(things)
        plain = plain or len({thing.region for thing in things}) == 1 < len(things)
        titles = [(thing, self.words.phrase(thing)) for thing in things]
        return [
            thing.name
            if thing.region and (plain or thing.region in mentioned) and title == thing.full_name
            else title
            if len(things) == 1 or title == thing.full_name
            else thing.name
            for thing, title in titles
        ]


def is_blank(question: Any, result: Result) -> bool:
    """Whether nothing was found: no members, no figures, a count of none or a "no"."""
    if result.groups is not None:
        return all(is_blank(question, found) for _, found in result.groups)
    if isinstance(question, Value):
        return all(row.figure is None for row in result.rows)
    if isinstance(question, Summary | Share):
        return result.scalar is None
    return not (result.scalar if isinstance(question, Count | Exist | Whether) else result.rows)


def values_of(question: Any, result: Result) -> list[Json]:
    if isinstance(result.scalar, bool):
        return [{"boolean": result.scalar}]
    if result.groups is not None:
        return [value for _, found in result.groups for value in values_of(question, found)]
    if isinstance(question, Value):
        figures = [row.figure for row in result.rows if row.figure is not None]
        unit = unit_of(question.key)
        return [
            {"name": figure, "kind": "text"} if isinstance(figure, str) else _number(figure, unit) for figure in figures
        ]
    if isinstance(question, Count | Share | Summary | Whether):
        return (
            []
            if result.scalar is None
            else [_number(result.scalar, unit_of(question.key) if isinstance(question, Summary) else None)]
        )
    return [thing_value(row.thing) for row in result.rows]


def _number(figure: float, unit: str | None) -> Json:
    return number_value(int(figure) if unit is None and figure == int(figure) else figure, unit)


def _abridged(names: list[str], separator: str = ", ") -> str:
    separator = "; " if any(", " in name for name in names[:NAMES_IN_A_SENTENCE]) else separator
    more = len(names) - NAMES_IN_A_SENTENCE
    return separator.join(names[:NAMES_IN_A_SENTENCE]) + (f" and {more:,} more" if more > 0 else "")
