"""Answers the algebra's questions from a domain's data."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from kb.query.algebra import (
    SEVERAL,
    And,
    Best,
    Combined,
    Compare,
    Count,
    Distance,
    Each,
    Exist,
    Key,
    Not,
    Overall,
    Question,
    Report,
    Scalar,
    Set,
    Share,
    Summary,
    Value,
    Whether,
    common_kinds,
    conjuncts,
    kinds_of,
)
from kb.query.catalog import Measure, rows_of
from kb.query.compiler import SIGNS
from kb.query.data import Dataset
from kb.query.plan import Select
from kb.query.store import QueryTooLarge
from kb.query.terms import substitute, walk
from kb.query.things import Thing
from kb.query.translator import LAST_PLACE, Translator

T = TypeVar("T")

MOMENT = 0.01  # as a share of the time for a question
MAX_GROUPS = 1_000
MAX_KEPT = 2 * MAX_GROUPS
SAMPLE_ROWS = 200  # of those behind a single figure or verdict

_FOLDS: dict[str, Any] = {"sum": sum, "avg": lambda figures: sum(figures) / len(figures), "max": max, "min": min}


class Row(NamedTuple):
    thing: Thing
    figure: Any  # a number, a text or None


class Result(Struct, frozen=True):
    rows: tuple[Row, ...] = ()  # the things found, or some of those that a scalar was worked out from
    key: Key | None = None  # what the rows' figures are
    scalar: float | bool | None = None  # None where the question has no single figure, or the data is missing
    groups: tuple[tuple[Thing, "Result"], ...] | None = None  # for a question with `Each` in it
    cut: bool = False  # more rows exist than were asked for
    table: tuple[tuple[Any, ...], ...] | None = None  # for a report: its cells, as the database gives them


def figure_shown(members: Set) -> Key | None:
    """The figure that picked these members out, which is worth showing beside them."""
    if isinstance(members, Best):
        return members.key
    keys = {part.key for part in conjuncts(members) if isinstance(part, Compare) and not isinstance(part.bound, str)}
    return keys.pop() if len(keys) == 1 else None


class Evaluator:
    def __init__(self, kb: Dataset) -> None:
        self.kb = kb
        self.trace: list[str] | None = None  # set to a list to collect the SQL that runs, with its values written in
        self._deadline: float | None = None  # of the question under way
        self._shared_deadline: float | None = None
        self._kept: dict[Hashable, object] | None = None  # for the message in hand, if the data cannot change

    @contextmanager
    def sharing_time(self, share: float, trace: list[str] | None = None) -> Iterator[None]:
        """The questions put meanwhile have that share of one question's time between them, and then a moment each."""
        self._shared_deadline, self.trace = self.kb.store.deadline(share), trace
        self.forget_kept()
        try:
            yield
        finally:
            self._shared_deadline = self.trace = None

    def forget_kept(self) -> None:
        """Call it before work on another message, since what is kept may rest on the context of the last."""
        self._kept = {} if self.kb.is_fixed else None

    def evaluate(self, question: Question, limit: int | None = None) -> Result:
        """`limit` caps the rows of a list, for a quick look at a rival reading."""
        self._deadline = self._next_deadline()
        try:
            return self._evaluate(question, limit)
        finally:
            self._deadline = None

    def _evaluate(self, question: Question, limit: int | None) -> Result:
        if each := next((node for node in walk(question) if isinstance(node, Each)), None):
            return self._for_each(each, question, limit)
        match question:
            case Value(key, members):
                return self.members(members, key, limit)
            case Count(members):
                return Result(scalar=self._count(members))
            case Overall():
                return Result(scalar=self._scalar(question))
            case Report() | Combined():
                cells = self.run(partial(Translator.table, table=question), limit and limit + 1)
                return Result(table=tuple(cells[:limit]), cut=len(cells) > len(cells[:limit]))
            case Summary():
                return self._summary(question)
            case Share(members, having):
                whole = self._count(members)
                return Result(scalar=100 * self._count(And(frozenset((members, having)))) / whole if whole else None)
            case Exist(members, operator, bound):
                found = self.members(members, limit=int(min(max(bound + 1, SAMPLE_ROWS), LAST_PLACE)))
                return replace(found, scalar=SIGNS[operator](len(found.rows), bound), cut=False)
            case Whether(members, having):
                return self._whether(members, having)
        if isinstance(question, Best) and question.count == SEVERAL:
            question = replace(question, count=self.kb.several)
        return self.members(question, figure_shown(question), limit)

    def members(self, members: Set, key: Key | None = None, limit: int | None = None) -> Result:
        found = self.kept(asked := (members, key, limit), partial(self._members, *asked))
        if self._kept and len(found.rows) > SAMPLE_ROWS:
            self._kept.pop(asked, None)
        return found

    def kept(self, what: Hashable, work_out: Callable[[], T]) -> T:
        """Worked out once for a message, whose rival readings, paraphrase and answer often ask for the same."""
        if self._kept is None or self.trace is not None:
            return work_out()
        if (found := self._kept.get(what)) is None:
            found = work_out()
            if len(self._kept) < MAX_KEPT:
                self._kept[what] = found
        return cast(T, found)

    def _members(self, members: Set, key: Key | None, limit: int | None) -> Result:
        planned, found = self._planned(members), list[Row]()
        kinds = common_kinds([kinds_of(members), key.owners if isinstance(key, Measure) else None])
        for kind in self.kb.catalog.spaces(kinds):
            listed = self.run(partial(Translator.listing, members=planned, key=key, kind=kind), limit and limit + 1)
            found += [Row(self.kb.thing(kind, cells[:-1]), _plain(cells[-1])) for cells in listed]
        rows = found[:limit]
        rows.sort(key=lambda row: (row.thing.name, row.thing.key))
        if key and all(isinstance(row.figure, int | float) for row in rows):
            lowest_first = not members.highest if isinstance(members, Best) else isinstance(key, Distance)
            rows.sort(key=lambda row: row.figure, reverse=not lowest_first)
        return Result(tuple(rows), key, cut=len(found) > len(rows))

    def things(self, members: Set) -> list[Thing]:
        return [row.thing for row in self.members(members).rows]

    def gaps(self, question: object) -> dict[str, str | None]:
        """The topics that a question rests on and that are incomplete: what is held of each, or None for nothing."""
        coverage = self.kb.coverage
        topics = [topic for node in walk(question) for rows in rows_of(node) for topic in rows.topics]
        return {topic: coverage.get(topic) for topic in sorted(topics) if coverage.get(topic, "") is not None}

    def source_ids(self, question: object, things: Sequence[Thing]) -> set[int]:
        """The sources of the facts about those things that a question rests on."""
        return self.kb.source_ids(question, things[:SAMPLE_ROWS])

    def run(self, build: Callable[[Any], Select], limit: int | None = None) -> list[Any]:
        """The rows of what `build` makes with the data's translator, in the time that is left."""
        return self.kb.select(build, limit, self._deadline or self._next_deadline(), self.trace)

    def each_row(self, build: Callable[[Any], Select]) -> Iterator[Any]:
        """The same, without holding them all at once."""
        return chain.from_iterable(self.kb.lots(build, self._deadline or self._next_deadline(), self.trace))

    def _next_deadline(self) -> float:
        deadline = self.kb.store.deadline
        return max(self._shared_deadline, deadline(MOMENT)) if self._shared_deadline else deadline()

    def _scalar(self, question: Scalar) -> Any:
        return _plain(self.run(lambda it: it.scalar(question))[0][0])

    def _count(self, members: Set) -> int:
        return self._count_as_planned(self._planned(members))

    def _count_as_planned(self, members: Set) -> int:
        return int(self.kept(count := Count(members), partial(self._scalar, count)))

    def _planned(self, members: Set) -> Set:
        return self.kb.narrowed(members, self._count_as_planned)

    def _summary(self, summary: Summary) -> Result:
        found = self.members(summary.members, summary.key, SAMPLE_ROWS)
        if found.cut and not any(isinstance(row.figure, str) for row in found.rows):
            planned = replace(summary, members=self._planned(summary.members))
            return replace(found, scalar=self._scalar(planned), cut=False)
        figures = [row.figure for row in found.rows if isinstance(row.figure, int | float)]
        return replace(found, scalar=_FOLDS[summary.aggregate](figures) if figures else None)

    def _whether(self, members: Set, having: Set) -> Result:
        key = figure_shown(having)
        found = self.members(members, key, SAMPLE_ROWS)
        if not found.rows or (key and not found.cut and any(row.figure is None for row in found.rows)):
            return found
        rivals: tuple[Row, ...] = ()
        if isinstance(having, Compare) and isinstance(having.bound, Value):
            rivals = self.members(having.bound.members, having.bound.key, SAMPLE_ROWS).rows
        if self.members(And(frozenset((members, Not(having)))), limit=1).rows:
            return Result(found.rows + rivals, key, False)
        whole = self._count(members) if found.cut else len(found.rows)
        return Result(found.rows + rivals, key, self._count(And(frozenset((members, having)))) == whole or None)

    def _for_each(self, each: Each, question: Question, limit: int | None) -> Result:
        group = self.members(each.members, limit=MAX_GROUPS)
        if group.cut:
            raise QueryTooLarge(f"more than {MAX_GROUPS} groups")
        groups = tuple((thing, self._evaluate(substitute(question, each, thing), limit)) for thing, _ in group.rows)
        verdicts = {result.scalar for _, result in groups} if isinstance(question, Exist | Whether) else {None}
        verdict = False if False in verdicts else True if verdicts == {True} else None
        return Result(scalar=verdict, groups=groups, cut=any(result.cut for _, result in groups))


def _plain(figure: Any) -> Any:
    """As SQLite would give it."""
    return float(figure) if isinstance(figure, Decimal) else str(figure) if isinstance(figure, date) else figure
