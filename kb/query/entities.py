"""The things in a database's rows, and the index of their names, which is all that is kept of it."""

from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import astuple
from sqlalchemy import Column, Float, Index, Integer, LargeBinary, MetaData, Table, Text

from kb.errors import KnowledgeBaseError
from kb.files import load, new_file
from kb.query.name_tables import misspelling_rows, misspellings, names
from kb.query.spelling import index_key
from kb.query.things import Thing

FAME = 6.0  # high enough for these names to hold their own beside those of other data
SOURCE = 1
FORMAT_VERSION = 1
APPLICATION_ID = 0x57574E49  # "WWNI"


class Entity(Thing, frozen=True):
    database: str = ""
    cell: object = None  # its id there

    @classmethod
    def of(cls, database: str, kind: str, id: object = None, name: object = None, region: object = None) -> "Entity":
        key = f"{kind}:{quote(str(id), safe='')}"
        number = int.from_bytes(blake2b(f"{database} {key}".encode(), digest_size=8).digest()) >> 1
        title = str(name) if name is not None else kind if id is None else f"{kind} {id}"
        cell = id if isinstance(id, int | float | str | bytes | None) else str(id)
        return cls(number, key, kind, title, None if region is None else str(region), FAME, SOURCE, database, cell)

    @property
    def row_id(self) -> object:
        if self.cell is None:
            raise KnowledgeBaseError(f"The table of {self.kind} has no key by which to find one row again.")
        return self.cell


# The fields of an `Entity`, in order. SQLite converts nothing that is put in a binary column.
_TYPES = (Integer, Text, Text, Text, Text, Float, Integer, Text, LargeBinary)
entities = Table(
    "things",
    MetaData(),
    *(
        Column(name, type, primary_key=name == "id")
        for name, type in zip(Entity.__struct_fields__, _TYPES, strict=True)
    ),
    Index("things_by_key", "key"),
)


def write_index(target: Path, named: Iterable[Entity]) -> None:
    keys: list[tuple[str, int, str]] = []

    def rows() -> Iterable[tuple[object, ...]]:
        for entity in named:
            if key := index_key(entity.name):
                keys.append((key, entity.id, "primary"))
            yield astuple(entity)

    with new_file(target, APPLICATION_ID, FORMAT_VERSION) as connection:
        load(connection, entities, rows())
        load(connection, names, sorted(keys))
        load(connection, misspellings, misspelling_rows(key for key, _, _ in keys))
