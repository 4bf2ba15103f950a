"""How a domain says where its facts lie: kinds, relations and measures, each over a table."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct, field

from kb.errors import KnowledgeBaseError
from kb.query.terms import Symbol
from kb.world import schema

Kinds = frozenset[str] | None  # the kinds of thing that a set may hold; None for any

_COLUMNS = {name: table.columns.keys() for name, table in schema.metadata.tables.items()}


def check_columns(holder: str, held: Mapping[str, Collection[str]], table: str, columns: Iterable[str]) -> None:
    if table not in held:
        raise KnowledgeBaseError(f"{holder} has no table {table!r}. It has {', '.join(held) or 'none'}.")
    for column in columns:
        if column not in held[table]:
            raise KnowledgeBaseError(f"The table {table} has no column {column!r}. It has {', '.join(held[table])}.")


class Rows(Struct, frozen=True, eq=False):
    """Some columns of a table, in the rows that match `where`. The first column holds a thing's id."""

    table: str
    columns: tuple[str, ...]
    where: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)
    topics: tuple[str, ...] = ()  # rows of the coverage table that say how complete these facts are
    source: str | None = None  # the column that names each fact's source

    def __post_init__(self) -> None:
        check_columns(
            "A knowledge base", _COLUMNS, self.table, [*self.columns, *self.where, *filter(None, [self.source])]
        )

    def reversed(self) -> "Rows":
        return Rows(self.table, self.columns[::-1], self.where, self.topics, self.source)


class Kind(Symbol, Struct, frozen=True, eq=False):
    """A class of things, such as rivers or whatever is landlocked."""

    name: str
    rows: Rows
    kinds: Kinds


class Measure(Symbol, Struct, frozen=True, eq=False):
    """A figure or a short text that things have."""

    name: str
    rows: Rows  # thing, value
    unit: str | None = None


class Position(Symbol, Struct, frozen=True, eq=False):
    name: str
    rows: Rows  # thing, latitude, longitude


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
