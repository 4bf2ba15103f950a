"""Answers the algebra's questions from a knowledge base."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Select, select

from kb.query.algebra import (
    SEVERAL,
    And,
    Best,
    Compare,
    Count,
    Distance,
    Each,
    Exist,
    Key,
    Not,
    Question,
    Set,
    Share,
    Summary,
    Value,
    Whether,
    conjuncts,
)
from kb.query.catalog import Kind, Measure, Relation, Rows
from kb.query.compiler import Compiler, Statement
from kb.query.fragments import OPERATORS
from kb.query.planner import FARTHEST_KM, LAST_PLACE, Planner, last_place
from kb.query.store import THING_COLUMNS, KnowledgeBase, QueryTooLarge, deadline, listed
from kb.query.terms import Symbol, rewrite, substitute, walk
from kb.query.things import Thing
from kb.world import schema
from kb.world.globe import Place

DEFAULT_SEVERAL = 10
MOMENT = 0.01  # as a share of the time for a question
MAX_GROUPS = 1_000
SAMPLE_ROWS = 200  # of those behind a single figure or verdict
SEARCH_RADII_KM = (8.0, 60.0, 400.0, 1_200.0, 3_000.0, 6_000.0)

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


def figure_shown(members: Set) -> Key | None:
    """The figure that picked these members out, which is worth showing beside them."""
    if isinstance(members, Best):
        return members.key
    keys = {part.key for part in conjuncts(members) if isinstance(part, Compare) and not isinstance(part.bound, str)}
    return keys.pop() if len(keys) == 1 else None


class Evaluator:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self.trace: list[str] | None = None  # set to a list to collect the SQL that runs
        self._planner = Planner(
            lambda members: self.kb.run(*Compiler(self._planner).size(members))[0][0],
            lambda best, rows: self.kb.run(*Compiler(self._planner).leaders(best, rows))[0][0],
        )
        self._deadline: float | None = None  # of the question under way
        self._shared_deadline: float | None = None

    @contextmanager
    def sharing_time(self, share: float) -> Iterator[None]:
        """The questions put meanwhile have that share of one question's time between them, and then a moment each."""
        self._shared_deadline = deadline(share)
        try:
            yield
        finally:
            self._shared_deadline = None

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
            case Summary():
                return self._summary(question)
            case Share(members, having):
                whole = self._count(members)
                return Result(scalar=100 * self._count(And(frozenset((members, having)))) / whole if whole else None)
            case Exist(members, operator, bound):
                found = self.members(members, limit=int(min(max(bound + 1, SAMPLE_ROWS), LAST_PLACE)))
                return replace(found, scalar=OPERATORS[operator](len(found.rows), bound), cut=False)
            case Whether(members, having):
                return self._whether(members, having)
        several = int(self.kb.meta.get("several", DEFAULT_SEVERAL))
        if isinstance(question, Best) and question.count == SEVERAL:
            question = replace(question, count=several)
        return self.members(question, figure_shown(question), limit)

    def members(self, members: Set, key: Key | None = None, limit: int | None = None) -> Result:
        found = self._run(Compiler(self._planner).listing(self._planned(members), key), limit and limit + 1)
        rows = [Row(Place(*row[:THING_COLUMNS]), row[THING_COLUMNS]) for row in found[:limit]]
        if any(type(row.thing.name) is not str or type(row.thing.key) is not str for row in rows):
            raise self.kb.unreadable("a fact is about something that it does not hold")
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
        topics = [topic for node in walk(question) for rows in _rows_of(node) for topic in rows.topics]
        return {topic: coverage.get(topic) for topic in sorted(topics) if coverage.get(topic, "") is not None}

    def source_ids(self, question: object, things: Sequence[Thing]) -> set[int]:
        """The sources of the facts about those things that a question rests on."""
        ids = [thing.id for thing in things[:SAMPLE_ROWS]]
        found: set[int] = set()
        for rows in {rows for node in walk(question) for rows in _rows_of(node) if rows.source}:
            sql = self.kb.sql((rows, "sources"), lambda rows=rows: _sources_of(rows))  # type: ignore[misc]
            found.update(source for (source,) in self.kb.run(sql, {"ids": str(ids)}))
        return found or {thing.source for thing in things[:SAMPLE_ROWS] if thing.source is not None}

    def _run(self, statement: Statement, limit: int | None = None) -> list[Any]:
        if self.trace is not None:
            self.trace.append(f"{statement.sql}\n-- {statement.values}" if statement.values else statement.sql)
        return self.kb.run(*statement, limit, self._deadline or self._next_deadline())

    def _next_deadline(self) -> float:
        return max(self._shared_deadline, deadline(MOMENT)) if self._shared_deadline else deadline()

    def _count(self, members: Set) -> int:
        return self._count_as_planned(self._planned(members))

    def _count_as_planned(self, members: Set) -> int:
        return int(self._run(Compiler(self._planner).count(members))[0][0])

    def _summary(self, summary: Summary) -> Result:
        found = self.members(summary.members, summary.key, SAMPLE_ROWS)
        if found.cut and not any(isinstance(row.figure, str) for row in found.rows):
            planned = replace(summary, members=self._planned(summary.members))
            return replace(found, scalar=self._run(Compiler(self._planner).summary(planned))[0][0], cut=False)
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

    def _planned(self, members: Set) -> Set:
        return rewrite(members, self._sought_nearby) if any(map(_is_by_distance, walk(members))) else members

    def _sought_nearby(self, node: Any) -> Best | None:
        """The nearest of many things are sought in the first circle that holds enough of them. So are the farthest."""
        if not _is_by_distance(node):
            return None
        best: Best = replace(node, members=self._planned(node.members), key=rewrite(node.key, self._sought_nearby))
        last = last_place(best)
        for radius in SEARCH_RADII_KM:
            circle = Compare(best.key, ">=", FARTHEST_KM - radius) if best.highest else Compare(best.key, "<=", radius)
            if self._planner.size(circle) >= self._planner.size(best.members):
                break
            close = And(conjuncts(best.members) | {circle})
            if self._count_as_planned(Best(close, best.key, best.highest, last) if last > 1 else close):
                return replace(best, members=close)
        return best


def _is_by_distance(node: object) -> bool:
    return isinstance(node, Best) and isinstance(node.key, Distance)


def _rows_of(node: object) -> tuple[Rows, ...]:
    if not isinstance(node, Symbol):
        return ()
    return node.hops if isinstance(node, Relation) else (node.rows,) if isinstance(node, Kind | Measure) else ()


def _sources_of(rows: Rows) -> Select[Any]:
    cells = schema.metadata.tables[rows.table].c
    fixed = [cells[name].in_([wanted] if isinstance(wanted, str) else wanted) for name, wanted in rows.where.items()]
    return select(cells[str(rows.source)]).where(*fixed, cells[rows.columns[0]].in_(listed("ids"))).distinct()
