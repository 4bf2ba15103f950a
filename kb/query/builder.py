"""Puts a plan together: its slots, aliases, joins and definitions.

An inner query with queries inside it becomes a definition, because SQLite's parser overflows on deep nesting.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from kb.query.catalog import Catalog, Rows, parts_of
from kb.query.plan import TRUE, Alias, Cell, Compound, Definition, Expr, Joined, Op, Plan, Select, Slot, all_of, op
from kb.query.store import QueryTooLarge

MAX_SUBQUERIES = 1_000  # SQLite copies a definition for each mention of it, and cannot be interrupted while it does


class Scope:
    """A select under construction."""

    def __init__(self) -> None:
        self.sources: list[Joined] = []
        self.where: list[Expr] = []
        self.known: dict[Hashable, Any] = {}  # what has been worked out from its rows, so that no join is made twice
        self.repeats = False  # whether a thing may come up in several rows

    def add(self, alias: Alias, on: Expr = TRUE, *, outer: bool = False) -> None:
        if not self.sources:
            self.where.append(on)
        self.sources.append(Joined(alias, on if self.sources else TRUE, outer))

    def select(self, *columns: Expr, **clauses: Any) -> Select:
        return Select(columns, tuple(self.sources), all_of(*self.where), **clauses)


class Builder:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.values: list[object] = []
        self._definitions: dict[Hashable, tuple[Definition, int]] = {}  # each with the subqueries in it
        self._aliases = self._subqueries = 0

    def plan(self, query: Select) -> Plan:
        return Plan(query, tuple(definition for definition, _ in self._definitions.values()))

    def slot(self, value: object) -> Slot:
        self.values.append(value)
        return Slot(len(self.values) - 1)

    def scope(self, weight: int = 1) -> Scope:
        self._subqueries += weight
        if self._subqueries > MAX_SUBQUERIES:
            raise QueryTooLarge(f"more than {MAX_SUBQUERIES} subqueries")
        return Scope()

    # Tables

    def scan(self, rows: Rows, scope: Scope, start: Expr | None = None, *, outer: bool = False) -> list[Cell]:
        """Joins the rows to the scope, or those of them whose first column equals `start`, and gives their cells."""
        alias = self._alias(rows.table)
        cells = [Cell(alias, column) for column in rows.columns]
        conditions = [self.matching(rows, alias), *map(self.present, cells[bool(start) :])]
        scope.add(alias, all_of(_equal(cells[0], start) if start else TRUE, *conditions), outer=outer)
        return cells

    def matching(self, rows: Rows, alias: Alias) -> Expr:
        return all_of(
            *[
                self.one_of(Cell(alias, column), (wanted,) if isinstance(wanted, str) else wanted)
                for column, wanted in rows.where.items()
            ]
        )

    def one_of(self, cell: Expr, values: Sequence[object]) -> Expr:
        return Op("one of" if len(values) > 1 else "=", (cell, *map(self.slot, values)))

    def present(self, cell: Cell) -> Expr:
        nullable = () if cell.alias.width else self.catalog.tables[cell.alias.table].nullable
        return all_of(*[op("present", Cell(cell.alias, it)) for it in parts_of(cell.column) if it in nullable])

    def at_hand(self, rows: Rows, cell: Cell) -> bool:
        """Whether the one row that could be about the cell's thing is the cell's own, so that it needs no join."""
        table, column = rows.table, rows.columns[0]
        return cell.alias.table == table and cell.column == column and self.catalog.tables[table].is_key({column})

    def leave(self, hops: Sequence[Rows], cell: Cell) -> tuple[Cell, Sequence[Rows]]:
        """Takes the first hops as far as they stay in the cell's row. Gives the cell reached and the hops left."""
        while hops and not hops[0].where and self.at_hand(hops[0], cell):
            cell, hops = Cell(cell.alias, hops[0].columns[1]), hops[1:]
        return cell, hops

    def follow(
        self, hops: Sequence[Rows], scope: Scope, start: Cell | None = None, *, outer: bool = False
    ) -> tuple[Cell, Cell]:
        """Joins a chain of hops to the scope, and gives its two ends."""
        first, end = self.scan(hops[0], scope, start, outer=outer)
        end, left = self.leave(hops[1:], end)
        if left:
            return first, self.follow(left, scope, end, outer=outer)[1]
        if not outer:
            scope.where.append(self.present(end))
        return first, end

    # Inner queries. `what` says which are the same.

    def define(self, what: Hashable, build: Callable[[], Select | Compound], *, stored: bool = False) -> list[Cell]:
        """The cells of a new reading of a definition, which is built at its first mention."""
        if what in self._definitions:
            definition, weight = self._definitions[what]
            self.scope(weight)
        else:
            before = self._subqueries
            definition = self._defined(what, build(), before, stored)
        query = definition.query
        width = len((query if isinstance(query, Select) else query.parts[0]).columns)
        alias = self._alias(definition.name, width)
        return [Cell(alias, f"c{at}") for at in range(width)]

    def read(
        self, what: Hashable, build: Callable[[], Select | Compound], *, stored: bool = False
    ) -> tuple[Scope, list[Cell]]:
        """A scope over a definition."""
        cells, scope = self.define(what, build, stored=stored), self.scope()
        scope.add(cells[0].alias)
        return scope, cells

    def inner(self, what: Hashable, build: Callable[[], Select]) -> Select:
        """A subquery that does not refer to the rows around it."""
        if what not in self._definitions:
            before = self._subqueries
            query = build()
            if self._subqueries == before + 1:
                return query
            self._defined(what, query, before, stored=False)
            self._subqueries = before  # it is counted as it is read
        scope, cells = self.read(what, build)
        return scope.select(*cells)

    def _defined(self, what: Hashable, query: Select | Compound, before: int, stored: bool) -> Definition:
        name = f"part{len(self._definitions) + 1}"
        while name in self.catalog.folded_names:
            name += "_"
        self._definitions[what] = Definition(name, query, stored), self._subqueries - before
        return self._definitions[what][0]

    def _alias(self, table: str, width: int = 0) -> Alias:
        self._aliases += 1
        return Alias(table, self._aliases, width)


def _equal(cell: Cell, other: Expr) -> Expr:
    """Composite keys are matched column by column, so that an index serves."""
    if isinstance(other, Cell) and len(ours := parts_of(cell.column)) == len(theirs := parts_of(other.column)) > 1:
        pairs = zip(ours, theirs, strict=True)
        return all_of(*[op("=", Cell(cell.alias, one), Cell(other.alias, another)) for one, another in pairs])
    return op("=", cell, other)
