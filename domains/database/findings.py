"""What a survey has found out about a database. It is kept from run to run."""

from msgspec import Struct, field

from domains.database.schema import Column, Contents
from domains.database.variants import Variants
from kb.query.catalog import Typed

Place = tuple[str, str]  # a table and a column


class Finding(Struct):
    contents: Contents
    typed: Typed
    is_distinct: bool  # no two cells that hold anything are equal
    is_checked: bool
    is_listed: bool = False  # the index has all its short texts
    indexed: int = 0
    digest: int = 0  # of the texts in the index
    variants: Variants | None = None


class Reference(Struct, frozen=True):
    """A foreign key. The first of its columns is the one that speaks for it."""

    table: str
    columns: tuple[str, ...]
    parent: str
    referred: tuple[str, ...]
    is_declared: bool


class Findings(Struct):
    tables: dict[str, dict[str, Finding]] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)  # in rows, counted until just past LARGE
    references: list[Reference] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # why, by table


def place_of(column: Column) -> Place:
    return column.table.title, column.title
