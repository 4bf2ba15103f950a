"""Writes SQLite files, all or nothing: a knowledge base from its draft, and the files of imports."""

import os
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from sqlalchemy import Connection, NullPool, Table, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateTable

from kb.errors import KnowledgeBaseError
from kb.world import schema
from kb.world.build.draft import Draft
from kb.world.build.rows import Row, rows_by_table

PARTIAL_SUFFIX = ".partial"
_PRAGMAS = ("page_size = 16384", "cache_size = -12000", "threads = 2")  # the threads sort the indexes
_SHARE_OF_TIME = {"links": 0.35, "measures": 0.04, "misspellings": 0.3, "names": 0.06, "things": 0.17}
_VALUES_PER_STATEMENT = 996  # many rows a statement load twice as fast; old SQLite versions allow 999 values


def connect(path: Path, mode: str, timeout: float = 5.0) -> Connection:
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    opened = partial(sqlite3.connect, uri, uri=True, timeout=timeout, check_same_thread=False)
    return create_engine("sqlite://", creator=opened, poolclass=NullPool).connect()


def is_knowledge_base(path: Path) -> bool:
    """Whether the file is one of ours, of any version."""
    try:
        with connect(path, "ro") as connection:
            return bool(connection.exec_driver_sql("PRAGMA application_id").scalar() == schema.APPLICATION_ID)
    except DBAPIError:
        return False


@contextmanager
def failures_explained(target: Path) -> Iterator[None]:
    """Turns a full disk, a read-only folder and the like into an error for the user."""
    try:
        yield
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot write {target}: {error.strerror or error}") from error
    except DBAPIError as error:
        raise KnowledgeBaseError(f"Cannot write {target}: {error.orig}") from error


@contextmanager
def new_file(target: Path, application: int, version: int, *pragmas: str) -> Iterator[Connection]:
    """An empty database, which replaces `target` only once it is whole and on disk."""
    unfinished = target.with_name(f"{target.name}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    marks = f"application_id = {application}", f"user_version = {version}"
    try:
        with failures_explained(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            unfinished.touch()
            with connect(unfinished, "rw") as connection:
                # A file that is thrown away on any failure needs no journal.
                for pragma in (*pragmas, "journal_mode = OFF", "synchronous = OFF", *marks):
                    connection.exec_driver_sql(f"PRAGMA {pragma}")
                yield connection
                connection.commit()
            with unfinished.open("rb+") as file:
                os.fsync(file.fileno())
            unfinished.replace(target)
    finally:
        with suppress(OSError):
            unfinished.unlink()


def insert(connection: Connection, table: Table, rows: Iterable[Row]) -> None:
    """A bulk load that holds few rows at a time."""
    width = len(table.columns)
    one_row = f"({','.join('?' * width)})"
    remaining = iter(rows)
    while values := tuple(chain.from_iterable(islice(remaining, _VALUES_PER_STATEMENT // width))):
        placeholders = ",".join([one_row] * (len(values) // width))
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES {placeholders}", values)


def write(
    draft: Draft, target: Path, meta: Mapping[str, str], progress: Callable[[float], None] = lambda _: None
) -> None:
    rows, done = rows_by_table(draft, meta), 0.0
    with new_file(target, schema.APPLICATION_ID, schema.FORMAT_VERSION, *_PRAGMAS) as connection:
        for table in schema.metadata.sorted_tables:
            progress(done)
            done += _SHARE_OF_TIME.get(table.name, 0.0)
            connection.execute(CreateTable(table))
            insert(connection, table, rows.get(table, ()))
            for index in sorted(table.indexes, key=lambda index: str(index.name)):
                index.create(connection)
        connection.exec_driver_sql("ANALYZE")
