"""Writes, opens, lists and removes the files of imports."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence, Set
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Executable, MetaData
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateTable

from kb.errors import KnowledgeBaseError
from kb.files import PARTIAL_SUFFIX, connect, failures_explained, insert, lock, new_file
from kb.world.imports import schema
from kb.world.imports.folder import import_file, import_files, import_name, name_and_kind, version_of
from kb.world.imports.text import plain

_SCRATCH_ON_DISK = ("temp_store = FILE", "temp.journal_mode = OFF")
_KEPT_BY_A_SUCCESSOR = 0.75
_PAUSES = (0.05, 0.2, 0.5, 1.0, 2.0)  # seconds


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
    first_fault: str = ""  # by file and line, among the rows that were skipped
    source_digest: str = ""  # of the path that it came from
    reported: bool = False  # its routes were seen flown, not published by the airlines


class ImportFile:
    """An import, open for reading. After `close` it opens again when it is read, unless it has been replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._version = version_of(path)
            self._connection = connect(path, "ro")
        except OSError as error:
            raise KnowledgeBaseError(f"Cannot read {path}: {error.strerror}") from error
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
            if self._connection.closed:
                self._connection = self._connection.engine.connect()
                if version_of(self.path) != self._version:
                    raise KnowledgeBaseError(f"{self.path} was replaced this moment. Ask again.")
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
        _once_free(path.unlink)
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot remove {path}: {error.strerror}") from error
    return removed


def begin_import(home: Path, kind: str, source: Path, name: str | None) -> tuple[Import, Import | None]:
    """The description that a new import starts from, and the import that it would replace."""
    name = import_name(source.stem if name is None else name)
    earlier = next((_describe(path) for path in import_files(home) if name_and_kind(path)[0] == name), None)
    if earlier and earlier.kind != kind:
        raise KnowledgeBaseError(f"Another kind of import is already named {name}. Choose a name with --name.")
    digest = hashlib.sha256(bytes(source.resolve())).hexdigest()[:16]
    today = date.today().isoformat()
    return Import(name, kind, plain(source.name), today, replaced=bool(earlier), source_digest=digest), earlier


def stored_rows(home: Path, about: Import, statement: Executable) -> set[tuple[Any, ...]]:
    """None from a file that cannot be read, which nothing is lost by replacing."""
    try:
        with closing(ImportFile(import_file(home, about.name, about.kind))) as file:
            return set(map(tuple, file.rows(statement)))
    except KnowledgeBaseError:
        return set()


def check_successor(new: Import, earlier: Import, before: Set[object], now: Set[object]) -> None:
    """Refuses to replace an import with one that keeps too little of it. From the same path, any overlap will do."""
    kept = len(before & now)
    if kept < len(before) * _KEPT_BY_A_SUCCESSOR and not (kept and new.source_digest == earlier.source_digest):
        what = f"the timetable of {earlier.agencies[0]}" if earlier.agencies else "other routes"
        raise KnowledgeBaseError(
            f"{new.source} would replace {what}, imported as {new.name} on {earlier.imported}. "
            f"Keep both by giving this one another name with --name, or replace that with --name {new.name}."
        )


def write_import(home: Path, about: Import, tables: MetaData, fill: Callable[[Connection], Import]) -> Import:
    """Has `fill` load a new file, which takes the place of any earlier one only once it is whole and on disk."""
    target = import_file(home, about.name, about.kind)
    whole = target.with_suffix(PARTIAL_SUFFIX)
    with failures_explained(target), lock(target.parent):
        for left_by_a_kill in target.parent.glob(f"*{PARTIAL_SUFFIX}"):
            left_by_a_kill.unlink()
        with new_file(whole, schema.APPLICATION_ID, schema.FORMAT_VERSION, *_SCRATCH_ON_DISK) as connection:
            for table in (schema.about, *tables.sorted_tables):
                connection.execute(CreateTable(table))
            about = fill(connection)
            for table in tables.sorted_tables:
                for index in table.indexes:
                    index.create(connection)
            stored = {field: value for field, value in about._asdict().items() if field not in ("name", "kind")}
            insert(connection, schema.about, [(json.dumps(stored),)])
        try:
            _once_free(lambda: whole.replace(target))
        finally:
            whole.unlink(missing_ok=True)
    return about


def _once_free(change: Callable[[], object]) -> object:
    """Windows refuses to change a file that is open, as one is for the moment in which a chat reads it."""
    for seconds in _PAUSES:
        try:
            return change()
        except PermissionError:
            time.sleep(seconds)
    return change()


def _describe(path: Path) -> Import:
    try:
        with closing(ImportFile(path)) as file:
            return file.about
    except KnowledgeBaseError as error:
        return Import(*name_and_kind(path), problem=str(error))
