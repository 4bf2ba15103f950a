"""Writes, opens, lists and removes the files of imports."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Executable, MetaData
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateTable

from kb.errors import KnowledgeBaseError
from kb.files import PARTIAL_SUFFIX, connect, insert, new_file
from kb.world.imports import schema
from kb.world.imports.folder import import_file, import_files, import_name, name_and_kind
from kb.world.imports.text import plain

_SCRATCH_ON_DISK = ("temp_store = FILE", "temp.journal_mode = OFF")
_ABANDONED_SECONDS = 24 * 3600


class Import(NamedTuple):
    name: str
    kind: str  # gtfs or routes
    source: str = ""  # the name of the file that it came from
    imported: str = ""  # YYYY-MM-DD
    as_of: str | None = None  # of routes
    first_day: str | None = None  # of a timetable
    last_day: str | None = None
    main_days: Sequence[str] = ()  # the first and last on which more than a few stray services run
    agencies: Sequence[str] = ()
    counts: Sequence[tuple[str, int]] = ()  # what it holds: stations and trips, or routes, airlines and airports
    skipped: Sequence[tuple[str, int]] = ()  # what was left out, by cause
    replaced: bool = False  # it took the place of an earlier import
    problem: str | None = None  # why its file cannot be read


class ImportFile:
    """An import, open for reading. It goes on reading the same data if the import is replaced meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._connection = connect(path, "ro")
        except DBAPIError as error:
            raise self.damaged(error.orig) from error
        try:
            self.about = self._read_about()
        except KnowledgeBaseError:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def rows(self, statement: Executable, **values: object) -> Sequence[Any]:
        try:
            return self._connection.execute(statement, values).all()
        except DBAPIError as error:
            raise self.damaged(error.orig) from error
        except UnicodeDecodeError as error:  # SQLite's own complaint quotes the damage
            raise self.damaged("malformed schema") from error

    def damaged(self, cause: object) -> KnowledgeBaseError:
        return KnowledgeBaseError(f"{self.path} is damaged ({plain(str(cause))}). Import it again, or remove it.")

    def _read_about(self) -> Import:
        [(application, version)] = self.rows(schema.FORMAT)
        if application != schema.APPLICATION_ID:
            raise KnowledgeBaseError(f"{self.path} is not a Whichway import.")
        if version > schema.FORMAT_VERSION:
            raise KnowledgeBaseError(f"{self.path} was made by a newer Whichway. Upgrade, or import it again.")
        try:
            [(about,)] = self.rows(schema.about.select())
            return Import(*name_and_kind(self.path), **json.loads(about))
        except (ValueError, TypeError) as error:
            raise self.damaged(error) from error


def list_imports(home: Path) -> list[Import]:
    """By name. An import that cannot be read is listed with its `problem`."""
    return [_describe(path) for path in import_files(home)]


def remove_import(home: Path, name: str) -> Import:
    paths = {name_and_kind(path)[0]: path for path in import_files(home)}
    path = paths.get(name) or paths.get(import_name(name)) or paths.get(import_name(Path(name).stem or name))
    if path is None:
        raise KnowledgeBaseError(f"There is no import named {name!r}. The imports are: {', '.join(paths) or 'none'}.")
    removed = _describe(path)
    try:
        path.unlink()
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot remove {path}: {error.strerror}") from error
    return removed


def begin_import(home: Path, kind: str, source: Path, name: str | None) -> tuple[Import, Import | None]:
    """The description that a new import starts from, and the import that it would replace."""
    name = import_name(source.stem if name is None else name)
    earlier = next((_describe(path) for path in import_files(home) if name_and_kind(path)[0] == name), None)
    if earlier and earlier.kind != kind:
        raise KnowledgeBaseError(f"Another kind of import is already named {name}. Choose a name with --name.")
    return Import(name, kind, plain(source.name), date.today().isoformat(), replaced=bool(earlier)), earlier


def write_import(home: Path, about: Import, tables: MetaData, fill: Callable[[Connection], Import]) -> Import:
    """Has `fill` load a new file, which takes the place of any earlier one only once it is whole and on disk."""
    target = import_file(home, about.name, about.kind)
    with new_file(target, schema.APPLICATION_ID, schema.FORMAT_VERSION, *_SCRATCH_ON_DISK) as connection:
        _sweep(target.parent)
        for table in (schema.about, *tables.sorted_tables):
            connection.execute(CreateTable(table))
        about = fill(connection)
        for table in tables.sorted_tables:
            for index in table.indexes:
                index.create(connection)
        stored = {field: value for field, value in about._asdict().items() if field not in ("name", "kind")}
        insert(connection, schema.about, [(json.dumps(stored),)])
    return about


def _describe(path: Path) -> Import:
    try:
        with closing(ImportFile(path)) as file:
            return file.about
    except KnowledgeBaseError as error:
        return Import(*name_and_kind(path), problem=str(error))


def _sweep(folder: Path) -> None:
    """Removes what killed imports left behind."""
    for unfinished in folder.glob(f"*{PARTIAL_SUFFIX}"):
        with suppress(OSError):
            if time.time() - unfinished.stat().st_mtime > _ABANDONED_SECONDS:
                unfinished.unlink()
