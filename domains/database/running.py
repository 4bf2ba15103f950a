"""Runs selections: briefly, to tell rivals apart, and in full for an answer."""

import pickle
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing, suppress
from decimal import Decimal
from functools import lru_cache, partial
from hashlib import blake2b
from operator import methodcaller
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import replace

from assistant import KnowledgeBaseError, Outcome, QueryTooLarge
from domains.database import selection as s
from domains.database.expressions import shown_columns
from domains.database.joins import Unanswerable
from domains.database.planner import Plan, Planner
from kb.query import algebra as a
from kb.query.compiler import Compiler
from kb.query.data import Dataset
from kb.query.plan import Select
from kb.query.translator import Translator

RIVAL_MILLISECONDS = 100  # for each, so that a slow one does not hold up the others
ANSWER_SECONDS = 30.0
ROWS_COMPARED = 2_000
MAX_KEPT = 500  # plans, and outcomes

EMPTY, NULLS, ZERO, SLOW = "empty answer", "answer of nulls", "answer is zero", "too slow to compare"

Rows = Sequence[Sequence[Any]]


class Result(NamedTuple):
    columns: list[s.Expression]  # those asked for, then any others that the rows were ranked by
    asked: int  # how many were asked for
    rows: Rows
    total: int  # of the rows, which may be more than were fetched


class Runner:
    def __init__(self, planner: Planner, data: Dataset) -> None:
        self.planner, self._data = planner, data
        self.clock = data.store.clock
        self.plan = lru_cache(MAX_KEPT)(self._plan)
        self._compared = lru_cache(MAX_KEPT)(self._compare)

    def forget_rows(self) -> None:
        """The data may have changed."""
        self._compared.cache_clear()

    def outcome(self, selection: s.Selection) -> Outcome:
        if (plan := self.plan(selection)) is None:
            return Outcome(selection, (EMPTY,))
        return self._compared(plan, bool(selection.order))

    def keys_of(self, statement: str) -> list[Hashable]:
        """Those of an outcome with a statement's rows, in its order or in any. As a subquery it can only read."""
        if ";" in (statement := statement.strip().rstrip(";")):
            raise KnowledgeBaseError("It must be one SELECT, with no semicolon inside.")
        inner = sa.text(statement.replace(":", r"\:") + "\n").columns().subquery("labelled")
        select = sa.select(sa.text("*")).select_from(inner).limit(ROWS_COMPARED + 1)
        try:
            rows = self._data.store.ask(select, self.clock() + ANSWER_SECONDS)
        except QueryTooLarge as error:
            raise KnowledgeBaseError("It takes too much work.") from error
        if len(rows) > ROWS_COMPARED:
            raise KnowledgeBaseError(f"It gives over {ROWS_COMPARED:,} rows, which are too many to compare.")
        return [(digest(rows, is_ordered=is_ordered), None) for is_ordered in (True, False)]

    def result(self, selection: s.Selection, limit: int | None = None) -> Result:
        """From the data as it is now. Raises `QueryTooLarge`."""
        plan, columns, asked = self._shown(selection)
        return Result(columns, asked, *self._fetch(plan, limit, ANSWER_SECONDS))

    def in_lots(self, selection: s.Selection) -> Iterator[Result]:
        """The whole result in parts, of which there is at least one. Raises `QueryTooLarge`."""
        plan, columns, asked = self._shown(selection)
        count, total = 0, 0
        # The rows wait on disk, so that the database's writers need not wait for whoever takes them.
        with TemporaryFile() as spool:
            with closing(self._data.lots(_builder(plan), self.clock() + ANSWER_SECONDS)) as lots:
                for rows in lots:
                    pickle.dump(rows, spool)
                    count, total = count + 1, total + len(rows)
            spool.seek(0)
            for _ in range(count or 1):
                yield Result(columns, asked, pickle.load(spool) if count else [], total)

    def _shown(self, selection: s.Selection) -> tuple[Plan, list[s.Expression], int]:
        """With its columns, and how many of them were asked for."""
        plan, columns = self.planner.plan(selection), shown_columns(selection)
        asked = len(columns := columns[-1:] if selection.overall else columns)
        if isinstance(plan, a.Report):
            ranked = zip(selection.order, plan.order, strict=False)
            more = {said.by: planned.key for said, planned in ranked if said.by not in columns}
            plan, columns = replace(plan, columns=(*plan.columns, *more.values())), [*columns, *more]
        return plan, columns, asked

    def glance(self, selection: s.Selection, deadline: float, limit: int | None = None) -> Rows:
        """Its first rows, or none if they are not found in time."""
        with suppress(QueryTooLarge, Unanswerable, KnowledgeBaseError):
            return self._data.select(_builder(self.planner.plan(selection)), limit, deadline)
        return ()

    def sql(self, selection: s.Selection) -> str:
        """With its values written in."""
        translator = self._data.translator()
        statement = translator.plan(_builder(self.planner.plan(selection))(translator))
        return Compiler(self._data.store.dialect).as_it_stands(statement, translator.values)

    def _plan(self, selection: s.Selection) -> Plan | None:
        try:
            return self.planner.plan(selection)
        except Unanswerable:
            return None

    def _compare(self, plan: Plan, is_ordered: bool) -> Outcome:
        try:
            rows, count = self._fetch(plan, ROWS_COMPARED, RIVAL_MILLISECONDS / 1000)
        except QueryTooLarge:
            return Outcome(plan, (SLOW,))  # for all that is known, it differs from every other
        except KnowledgeBaseError:
            return Outcome(plan)  # the fault is told only if this reading is the one taken
        key = digest(rows, is_ordered=is_ordered), count if count > len(rows) else None
        if all(cell is None for row in rows for cell in row):
            return Outcome(key, (NULLS if rows else EMPTY,))
        return Outcome(key, (ZERO,) * (len(rows) == 1 and tuple(rows[0]) == (0,)))

    def _fetch(self, plan: Plan, limit: int | None, seconds: float) -> tuple[Rows, int]:
        until = self.clock() + seconds
        rows = self._data.select(_builder(plan), limit and limit + 1, until)
        if limit is None or len(rows) <= limit or isinstance(plan, a.Overall):
            return rows, len(rows)
        return rows[:limit], self._data.select(_builder(a.Overall("count", plan)), None, until)[0][0]


def digest(rows: Rows, *, is_ordered: bool) -> bytes:
    """The same whatever the order of the columns, and however often a row is repeated."""
    columns = sorted((list(map(_compared, column)) for column in zip(*rows, strict=True)), key=lambda it: sorted({*it}))
    lines = list(dict.fromkeys(map("\t".join, zip(*columns, strict=True))))
    lines = ["in order", *lines] if is_ordered and len(lines) > 1 else sorted(lines)
    return blake2b("\n".join([str(len(lines)), *lines]).encode(errors="replace"), digest_size=16).digest()


def _compared(cell: object) -> str:
    """Two ways to add up the same figures differ in their last digits."""
    return f"{float(cell):.12g}" if isinstance(cell, float | Decimal) else "\0" if cell is None else str(cell)


def _builder(plan: Plan) -> Callable[[Translator], Select]:
    if isinstance(plan, a.Overall):
        return partial(Translator.scalar, question=plan)
    return methodcaller("table", plan)
