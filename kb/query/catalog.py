"""Where facts lie: a catalog of tables, columns and keys, and the kinds, relations and measures over it."""

from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct, field

from kb.errors import KnowledgeBaseError
from kb.query.terms import Symbol

Kinds = frozenset[str] | None  # the kinds of thing that a set may hold; None for any
Type = Literal["number", "text", "date", "flag"]  # a flag is the number 0 or 1

ROW = ""  # stands for the id in a table that has none. No statement needs to read it.


class Format(Struct, frozen=True):
    """How a column's numbers or dates are written."""

    blanks: tuple[str, ...] = ()  # cells that stand for no value
    swaps: tuple[tuple[str, str], ...] = ()  # that leave a plain number
    orders: tuple[str, ...] = ()  # of a date's fields: weekday, day, month, the month by name (b) and year
    clock: str = ""  # "12" or "24", if dates have times
    has_short_years: bool = False
    doubt: str = ""  # why the cells cannot be read, for the user
    disorder: str = ""  # why texts cannot be put in order, though they can be matched
    is_damaged: bool = False  # some text is not UTF-8


class Typed(NamedTuple):
    type: Type
    converted: bool = False
    format: Format | None = None


class Together(str):
    """Several columns that stand where one would, as a composite key does."""

    parts: tuple[str, ...]

    @classmethod
    def of(cls, parts: Sequence[str]) -> str:
        if len(parts) == 1:
            return parts[0]
        made = cls("\0".join(parts))
        made.parts = tuple(parts)
        return made


def parts_of(column: str) -> tuple[str, ...]:
    return column.parts if isinstance(column, Together) else (column,)


class Table(NamedTuple):
    columns: tuple[str, ...]
    nullable: frozenset[str]
    keys: set[frozenset[str]]  # the columns in which no two rows agree

    def is_key(self, columns: AbstractSet[str]) -> bool:
        parts = {part for column in columns for part in parts_of(column)}
        return ROW in parts or any(key <= parts for key in self.keys)


class Rows(Struct, frozen=True, eq=False):
    """Some columns of a table, in the rows that match `where`. The first column holds a thing's id."""

    table: str
    columns: tuple[str, ...]
    where: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)
    topics: tuple[str, ...] = ()  # rows of the coverage table that say how complete these facts are
    source: str | None = None  # the column that names each fact's source

    def reversed(self) -> "Rows":
        return Rows(self.table, self.columns[::-1], self.where, self.topics, self.source)


class Kind(Symbol, Struct, frozen=True, eq=False):
    """A class of things, such as rivers or whatever is landlocked."""

    name: str
    rows: Rows
    kinds: Kinds


class Measure(Symbol, Struct, frozen=True, eq=False):
    """A figure, a date or a short text that things have."""

    name: str
    rows: Rows  # thing, value
    unit: str | None = None
    type: Type = "number"
    owners: Kinds = None
    converted: bool = False  # whether some cells are stored as another type
    format: Format | None = None


class Position(Symbol, Struct, frozen=True, eq=False):
    """Where things are. The data that holds it says how far apart two positions are."""

    name: str
    rows: Rows  # thing, then its coordinates
    unit: str  # of distances


class Relation(Symbol):
    """Pairs of subject and object, found by following one or more hops from the subject."""

    def __init__(
        self,
        name: str,
        hops: Iterable[Rows],
        between: Iterable[tuple[Iterable[str], Iterable[str]]],
        *,
        crowded: bool = False,
        inverse: "Relation | None" = None,
        symmetric: bool = False,
    ) -> None:
        """`between` lists the kinds of subject and object that go together.

        `crowded` tells the planner that one object may have thousands of subjects.
        """
        self.name, self.hops, self.crowded = name, tuple(hops), crowded
        self.pairs = frozenset((one, other) for subjects, objects in between for one in subjects for other in objects)
        self._subjects: dict[Kinds, frozenset[str]] = {}
        flipped = [([other], [one]) for one, other in self.pairs]
        if symmetric:
            self.pairs |= {(other, one) for one, other in self.pairs}
            inverse = self
        self.inverse: Relation = inverse or Relation(
            f"~{name}", [hop.reversed() for hop in reversed(self.hops)], flipped, inverse=self
        )

    def subjects(self, objects: Kinds) -> frozenset[str]:
        """The kinds that can stand in this relation to any of those kinds."""
        if (found := self._subjects.get(objects)) is None:
            found = frozenset(one for one, other in self.pairs if objects is None or other in objects)
            self._subjects[objects] = found
        return found

    def __repr__(self) -> str:
        return f"Relation({self.name})"


class Home(NamedTuple):
    """The table in which each thing of a kind has its row."""

    rows: Rows
    hop: Rows  # from an id to that row
    shown: tuple[str, ...]  # the columns that a `Thing` is made from

    @classmethod
    def of(cls, table: str, id: str, shown: Iterable[str]) -> "Home":
        return cls(Rows(table, (id,)), Rows(table, (id, id)), tuple(shown))


class Catalog:
    def __init__(self, title: str, tables: Mapping[str, Table], homes: Mapping[str | None, Home]) -> None:
        """Each kind has a home and ids of its own, or else all share the home of None."""
        self.title, self.tables, self.homes = title, dict(tables), homes
        self.forget()

    def forget(self) -> None:
        """For when its tables have changed."""
        self.folded_names = {name.lower() for name in self.tables}
        self.is_unique = cache(self._is_unique)

    def check(self, table: str, columns: Iterable[str]) -> None:
        if table not in self.tables:
            raise KnowledgeBaseError(f"{self.title} has no table {table!r}. It has {', '.join(self.tables) or 'none'}.")
        held = self.tables[table].columns
        for column in (part for each in columns for part in parts_of(each)):
            if column not in (*held, ROW):
                raise KnowledgeBaseError(f"The table {table} has no column {column!r}. It has {', '.join(held)}.")

    def spaces(self, kinds: Kinds) -> list[str | None]:
        """The homes that things of those kinds may have."""
        return [kind for kind in self.homes if kind is None or kinds is None or kind in kinds]

    def space(self, kinds: frozenset[str]) -> str | None:
        """The home of one end of a relation."""
        return None if None in self.homes else min(kinds)

    def may_repeat(self, hops: Sequence[Rows]) -> bool:
        """Whether several ways may lead from one subject to one object. Not if they only narrow, and then fan out."""
        while hops and self.is_unique(hops[0], 0):
            hops = hops[1:]
        while hops and self.is_unique(hops[-1], 1):
            hops = hops[:-1]
        return len(hops) > 1 or any(not self.is_unique(hop, 0, 1) for hop in hops)

    def _is_unique(self, rows: Rows, *places: int) -> bool:
        """Whether no two of the rows agree in the columns at those places."""
        fixed = {name for name, wanted in rows.where.items() if isinstance(wanted, str)}
        return self.tables[rows.table].is_key(fixed | {rows.columns[place] for place in places})


def rows_of(node: object) -> tuple[Rows, ...]:
    """Where the facts behind a symbol lie."""
    if isinstance(node, Relation):
        return node.hops
    return (node.rows,) if isinstance(node, (Kind, Measure, Position)) else ()
