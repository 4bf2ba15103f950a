"""Reads a column's values for a census: some of them, or all that could change its verdict."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from kb.query.catalog import Typed
from kb.query.census import Census
from kb.query.compiler import quoted
from kb.query.formats import TICKS
from kb.query.store import Store

FIRST_ROWS = 1_000
LONGEST = 300  # letters of a text that are read


class Sampler:
    """Of one table."""

    def __init__(self, store: Store, table: str, declared: dict[str, Typed]) -> None:
        self._store, self._declared, self.table = store, declared, sa.table(quoted(table))

    def select(self, *columns: Any) -> sa.Select[Any]:
        return sa.select(*columns).select_from(self.table)

    def census(self, column: str) -> Census:
        return Census(column, self._declared[column], is_enforced=self._store.enforces_types)

    def cell(self, column: str) -> Any:
        """As a number or a short text, whatever the column holds."""
        cell, declared = named(column), self._declared[column]
        start, longest = sa.literal_column("1", sa.Integer), sa.literal_column(str(LONGEST), sa.Integer)
        if not self._store.enforces_types:
            return sa.case((sa.func.length(cell) > longest, sa.func.substr(cell, start, longest)), else_=cell)
        if declared.type == "text":
            return sa.func.substr(sa.cast(cell, sa.Text), start, longest)
        if declared.type == "date":
            return sa.func.to_char(cell, sa.literal_column("'YYYY-MM-DD HH24:MI:SS.US'"))
        return sa.cast(cell, sa.Integer if declared.type == "flag" else sa.Numeric) if declared.converted else cell

    def rows(self, columns: Sequence[str], limit: int, until: float) -> list[Any]:
        listed = self.select(*(self.cell(each).label(None) for each in columns))
        return self._store.ask(listed.limit(limit), until)

    def typed(self, column: str, until: float) -> Typed:
        census = self.census(column)
        census.add({cell for (cell,) in self.rows([column], FIRST_ROWS, until)} - {None})
        self.complete(column, census, until)
        return census.typed()

    def complete(self, column: str, census: Census, until: float) -> list[Any]:
        """Shows the census of a sample whatever else it must see. Gives the least and greatest cells, if known."""
        typed, cell, extremes = census.typed(), named(column), []
        if typed.type == "text" and not census.is_empty:  # no other cell can undo that
            return []
        odd: Any = cell.is_not(None)
        if self._store.enforces_types:
            if self._declared[column] != Typed("text"):
                return []
        elif typed.type == "date" and not typed.format:
            # With a modifier, SQLite turns 30 February into a day in March.
            odd &= cell.is_distinct_from(
                sa.func.datetime(cell, "+0 days") if census.has_times else sa.func.date(cell, "+0 days")
            )
        elif not typed.format or not typed.format.orders or typed.format.orders[0] in TICKS:
            odd = sa.func.typeof(cell).in_(["text", "blob"])
        if not self._store.enforces_types:
            figures = sa.func.min(cell), sa.func.max(cell), sa.func.count().filter(odd)
            [(*extremes, others)] = self._store.ask(self.select(*figures), until)
            census.add(extremes := list({*extremes} - {None}))
            if not others:
                return extremes
        for rows in self._store.lots(self.select(self.cell(column)).where(odd), until):
            census.add({each for (each,) in rows})
            if census.typed().type == "text" and not census.is_empty:
                break
        return extremes


def named(column: str) -> sa.ColumnClause[Any]:
    return sa.column(quoted(column))
