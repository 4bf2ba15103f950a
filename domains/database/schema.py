"""What is known of a database: its tables, columns and links, with the words that name them."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field

from domains.database.naming import stems_of
from kb.query.catalog import Kind, Measure, Relation, Type
from kb.query.terms import Symbol, walk


class Contents(Struct, frozen=True):
    """What a column's values are like. In a large table, only the type and uniqueness rest on all rows."""

    type: Type
    converted: bool = False  # some cells are stored as another type
    is_unique: bool = False
    has_blanks: bool = False
    is_empty: bool = False
    has_fractions: bool = False
    categories: tuple[Any, ...] = ()  # all its values, if they are few
    examples: tuple[str, ...] = ()  # some of its texts, if they are many
    least: float | None = None  # of numbers, or of the years of dates
    most: float | None = None
    length: float = 0.0  # of a text, on average
    blanks: tuple[str, ...] = ()  # texts that stand for no value
    unit: str = ""  # that its numbers are written with, such as $ or %
    decimals: int = 0  # likewise
    yes: Any = None  # the value that means yes, in a flag
    doubt: str = ""  # why it cannot be compared, sorted or added up


class Table(Symbol, Struct, eq=False):
    name: str  # in the notation
    title: str  # as the database spells it
    words: tuple[str, ...]
    kind: Kind
    columns: list["Column"] = field(default_factory=list)
    key: "Column | None" = None
    labels: tuple["Column", ...] = ()  # that name a row to a person

    def __repr__(self) -> str:
        return self.name


class Column(Symbol, Struct, eq=False):
    name: str
    title: str
    words: tuple[str, ...]
    table: Table
    contents: Contents
    measure: Measure  # for comparing, sorting and adding up
    stored: Measure  # for showing
    link: "Link | None" = None

    @property
    def type(self) -> Type:
        return self.contents.type

    def __repr__(self) -> str:
        return self.name


class Link(Struct, eq=False):
    """A foreign key."""

    column: Column
    referred: Column
    relation: Relation  # from child to parent
    is_declared: bool
    also: tuple[tuple[Column, Column], ...] = ()  # the other columns of a composite key, with those they refer to
    is_to_one: bool = True  # or else several of the parent's rows may match

    @property
    def child(self) -> Table:
        return self.column.table

    @property
    def parent(self) -> Table:
        return self.referred.table

    def other_end(self, table: Table) -> Table:
        return self.parent if table is self.child else self.child


class Schema:
    def __init__(self, tables: Sequence[Table]) -> None:
        self.hold(tables)

    def hold(self, tables: Sequence[Table], links: Sequence[Link] = ()) -> None:
        """A column holds one link at most, so `links` gives any others, such as composite keys."""
        self.tables = list(tables)
        self.columns = [column for table in tables for column in table.columns]
        named: list[Table | Column] = [*self.tables, *self.columns]
        self._named = set(named)
        self.stems = {stem for each in named for stem in stems(each)}
        self.links = [column.link for column in self.columns if column.link]
        self.links += [link for link in links if link is not link.column.link]
        self.linked = {end for it in self.links for pair in ((it.column, it.referred), *it.also) for end in pair}
        self.links_of: dict[Table, list[Link]] = {table: [] for table in tables}  # but for those to itself
        for link in self.links:
            for end in (link.child, link.parent) if link.child is not link.parent else ():
                self.links_of[end].append(link)

    def still_has(self, meaning: object) -> bool:
        """All its tables and columns. A conversation may outlast some."""
        return all(part in self._named for part in walk(meaning) if isinstance(part, Table | Column))


def stems(named: Column | Table) -> tuple[str, ...]:
    return stems_of(named.words)
