"""Opens SQLite files, and writes them all or nothing."""

import os
import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, NullPool, Select, Table, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateTable

from kb.errors import KnowledgeBaseError

Row = tuple[object, ...]

PARTIAL_SUFFIX = ".partial"
LOCK_WAIT_SECONDS = 300
_VALUES_PER_STATEMENT = 4_000  # many rows a statement load twice as fast


def connect(path: Path, mode: str, timeout: float = 5.0) -> Connection:
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    opened = partial(sqlite3.connect, uri, uri=True, timeout=timeout, check_same_thread=False)
    return create_engine("sqlite://", creator=opened, poolclass=NullPool).connect()


@contextmanager
def failures_explained(target: Path) -> Iterator[None]:
    """Turns a full disk, a read-only folder and the like into an error for the user."""
    try:
        yield
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot write {target}: {error.strerror or error}") from error
    except sqlite3.Error as error:
        raise KnowledgeBaseError(f"Cannot write {target}: {error}") from error
    except DBAPIError as error:
        raise KnowledgeBaseError(f"Cannot write {target}: {error.orig}") from error


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """SQLite's own lock on an empty file: it works on every system, and dies with its process."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock_file = path.with_suffix(".lock")
    lock_file.write_bytes(b"")
    with connect(lock_file, "rw", timeout=LOCK_WAIT_SECONDS) as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = OFF")
        connection.exec_driver_sql("BEGIN EXCLUSIVE")
        yield


@contextmanager
def writing_alone(target: Path) -> Iterator[None]:
    """Waits for any other process that writes it, and clears away what a killed one left."""
    with failures_explained(target), lock(target):
        for left_by_a_kill in target.parent.glob(f"{target.name}.*{PARTIAL_SUFFIX}"):
            left_by_a_kill.unlink()
        yield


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
    name = connection.dialect.identifier_preparer.format_table(table)
    remaining = iter(rows)
    while values := tuple(chain.from_iterable(islice(remaining, _VALUES_PER_STATEMENT // width))):
        placeholders = ",".join([one_row] * (len(values) // width))
        connection.exec_driver_sql(f"INSERT INTO {name} VALUES {placeholders}", values)


def load(connection: Connection, table: Table, rows: Iterable[Row] | Select[Any]) -> None:
    """Makes a table and fills it. Its indexes come last, which is quicker."""
    connection.execute(CreateTable(table))
    if isinstance(rows, Select):
        connection.execute(table.insert().from_select(table.c.keys(), rows))
    else:
        insert(connection, table, rows)
    for index in sorted(table.indexes, key=lambda index: str(index.name)):
        index.create(connection)
