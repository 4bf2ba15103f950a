"""Reads a column's values for a census: some of them, or all that could change its verdict."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

import sqlalchemy as sa

from kb.query.catalog import Typed
from kb.query.census import Census
from kb.query.compiler import named, quoted
from kb.query.formats import ISO, TICKS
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
        is_settled = self._store.enforces_types and self._declared[column] != Typed("text")
        if is_settled or census.is_text:
            return []
        cell, extremes = named(column), []
        if (odd := self._odd(cell, census)) is not None:
            figures = sa.func.min(cell), sa.func.max(cell), sa.func.count().filter(odd)
            [(*ends, others)] = self._store.ask(self.select(*figures), until)
            census.add(extremes := list({*ends} - {None}))
            if others:
                self._show(column, odd, census, until)
            if not ((format := census.typed().format) and format.swaps):  # which might not suit the rest
                return extremes
        self._show(column, sa.true(), census, until)
        return extremes

    def _odd(self, cell: Any, census: Census) -> Any:
        """Picks out the cells that are unlike those seen, where SQLite can tell so by itself, and far more quickly."""
        type, _, format = census.typed()
        orders, f = format.orders if format else (), sa.func
        if self._store.enforces_types or census.is_empty or (format and (format.swaps or format.doubt)):
            return None
        if type != "date" or (orders and orders[0] in TICKS):
            return f.typeof(cell).in_(["text", "blob"])
        if orders in ((), (ISO,)):
            is_no_day = f.date(cell, "+0 days").is_distinct_from(f.substr(cell, 1, 10))  # which moves 30 February
            return is_no_day | f.substr(cell, 11, 1).not_in(["", census.parting])
        return None

    def _show(self, column: str, wanted: Any, census: Census, until: float) -> None:
        listed = self.select(self.cell(column)).where(named(column).is_not(None), wanted)
        with closing(self._store.lots(listed, until)) as lots:
            for rows in lots:
                census.add({cell for (cell,) in rows})
                if census.is_text:
                    break
