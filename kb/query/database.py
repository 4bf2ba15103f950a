"""A domain's own SQLite database. What is declared of it is copied into a knowledge base, and again when it changes."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import Connection, column, inspect, select, table
from sqlalchemy.exc import DBAPIError

from kb.errors import KnowledgeBaseError
from kb.query.catalog import Kind, Measure, Relation, Rows, check_columns
from kb.query.store import Source
from kb.query.terms import walk
from kb.query.things import Thing
from kb.world import schema
from kb.world.build import stamp
from kb.world.build.draft import Draft, Entry
from kb.world.build.writer import connect, write

FAME = 6.0  # as well known as a city of a million, so that these names hold their own beside the default ones
ID_BITS = 32  # above these, a thing's id says which database it is from

Copier = Callable[..., None]  # is given the draft, then one row's cells


class Database:
    """Each declaration is checked against the file at once, and gives the symbol that a vocabulary then uses."""

    def __init__(self, name: str, path: Path, source: Source) -> None:
        self.name, self.path, self._source = name, path, source
        self._number = zlib.crc32(name.encode()) % 2**20 + 1
        self._homes: dict[Kind, tuple[str, str]] = {}  # each kind's table and id column
        self._symbols: set[object] = set()
        self._copies: list[tuple[str, str, Sequence[str], Copier]] = []  # what it gives, its table, columns and copier
        if not path.is_file():
            raise KnowledgeBaseError(f"There is no database at {path}.")
        try:
            with connect(path, "ro") as connection:
                found = inspect(connection)
                tables = [*found.get_table_names(), *found.get_view_names()]
                self._columns = {each: [about["name"] for about in found.get_columns(each)] for each in tables}
        except DBAPIError as error:
            raise KnowledgeBaseError(f"{path} cannot be read: {error.orig}.") from error

    def kind(self, kind: str, table: str, *, name: str, id: str = "id", region: str | None = None) -> Kind:
        """The things in a table, one a row. `region` is a column that tells namesakes apart."""

        def copy(draft: Draft, row_id: object, title: object, where: object = None) -> None:
            if (key := _key(kind, row_id)) in draft.entries:
                raise ValueError(f"the {id} {row_id!r} is given twice")
            number = (self._number << ID_BITS) + len(draft.entries)
            entry = draft.entries[key] = Entry(number, key, kind, str(title), draft.source(*self._source), FAME)
            entry.region = None if where is None else str(where)
            draft.name(entry, "primary", [entry.name])

        self._declare(kind, table, (id, name, *filter(None, [region])), copy)
        symbol = Kind(kind, Rows("things", ("id",), {"kind": kind}, (f"kind:{kind}",)), frozenset([kind]))
        self._homes[symbol] = table, id
        self._symbols.add(symbol)
        return symbol

    def measure(self, name: str, kind: Kind, column: str, unit: str | None = None) -> Measure:
        """A column of numbers in the kind's table."""

        def copy(draft: Draft, row_id: object, value: object) -> None:
            if not isinstance(value, int | float) or not isfinite(value):
                raise ValueError(f"the {column} {value!r} is not a number")
            if entry := draft.entries.get(_key(kind.name, row_id)):
                draft.measure(entry, name, value, entry.source)

        rows = Rows("measures", ("thing", "value"), {"measure": name}, (f"measure:{name}",), "source")
        return self._attribute(Measure(name, rows, unit), kind, column, copy)

    def text(self, name: str, kind: Kind, column: str) -> Measure:
        """A column of short texts in the kind's table."""

        def copy(draft: Draft, row_id: object, value: object) -> None:
            if entry := draft.entries.get(_key(kind.name, row_id)):
                draft.text(entry, name, [str(value)], entry.source)

        rows = Rows("texts", ("thing", "value"), {"attribute": name}, (f"text:{name}",), "source")
        return self._attribute(Measure(name, rows), kind, column, copy)

    def relation(self, name: str, subject: Kind, object: Kind, table: str, columns: tuple[str, str]) -> Relation:
        """`columns` hold the ids of a subject and its object."""

        def copy(draft: Draft, one_id: Any, other_id: Any) -> None:
            ends = [draft.entries.get(_key(kind.name, id)) for kind, id in ((subject, one_id), (object, other_id))]
            if not (ends[0] and ends[1]):
                raise ValueError(f"there is no {subject.name} {one_id!r}, or no {object.name} {other_id!r}")
            draft.link(ends[0], name, [ends[1]], ends[0].source)

        self._declare(f"{name} {subject.name} {object.name}", table, columns, copy)
        rows = Rows("links", ("subject", "object"), {"relation": name}, (f"relation:{name}",), "source")
        symbol = Relation(name, [rows], [([subject.name], [object.name])])
        self._symbols |= {symbol, symbol.inverse}
        return symbol

    def owns(self, node: Any) -> bool:
        return node.id >> ID_BITS == self._number if isinstance(node, Thing) else node in self._symbols

    def ensure_copied(self, home: Path) -> Path:
        """The knowledge base in `home` that holds these facts."""
        target = home / "domains" / f"{quote(self.name, safe='')}.sqlite"
        versions = []
        for path in (self.path, Path(f"{self.path}-wal")):
            with suppress(FileNotFoundError):
                versions.append(((status := path.stat()).st_size, status.st_size and status.st_mtime_ns))
        fingerprint = repr((schema.FORMAT_VERSION, versions, self._source, [copy[:3] for copy in self._copies]))
        if not stamp.vouches_for(target, fingerprint):
            with connect(self.path, "ro") as connection:
                write(self._draft(connection), target, {"title": self.name})
            stamp.record(target, fingerprint)
        return target

    def _draft(self, connection: Connection) -> Draft:
        draft = Draft()
        for _, name, columns, copy in self._copies:
            cells: list[Any] = [column(each).label(f"c{at}") for at, each in enumerate(columns)]
            try:
                for row in connection.execute(select(*cells).select_from(table(name))).all():
                    if None not in row[:2]:  # an empty cell states no fact
                        copy(draft, *row)
            except (ValueError, DBAPIError) as error:
                raise KnowledgeBaseError(f"{self.path}, table {name}: {getattr(error, 'orig', error)}.") from error
        return draft

    def _attribute(self, symbol: Measure, kind: Kind, column: str, copy: Copier) -> Measure:
        table, id = self._homes[kind]
        self._declare(f"{symbol.name} {symbol.rows.table}", table, (id, column), copy)
        self._symbols.add(symbol)
        return symbol

    def _declare(self, gives: str, table: str, columns: Sequence[str], copy: Copier) -> None:
        check_columns(self.path.name, self._columns, table, columns)
        self._copies.append((gives, table, columns, copy))


def keeps_to(meaning: object, own: Database | None, databases: Iterable[Database]) -> bool:
    """Whether a meaning speaks only of what that database holds, or with None of what none of them does."""
    facts = [node for node in walk(meaning) if isinstance(node, Thing | Kind | Measure | Relation)]
    if own:
        return all(map(own.owns, facts))
    return not any(database.owns(node) for database in databases for node in facts)


def _key(kind: str, row_id: object) -> str:
    return f"{kind}:{quote(str(row_id), safe='')}"
