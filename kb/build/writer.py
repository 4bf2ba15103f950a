"""Writes a draft to an SQLite file, all or nothing."""

import os
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from sqlalchemy import Connection, Index, NullPool, Table, create_engine, func
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateTable

from kb import schema
from kb.build.draft import Draft
from kb.errors import KnowledgeBaseError
from kb.spelling import fragments

Row = tuple[object, ...]

MISSPELT_NAMES = 35_000  # the index of misspellings holds this many names, the most famous first
SHORTEST_MISSPELT_NAME = 4
PARTIAL_SUFFIX = ".partial"
_SHARE_OF_TIME = {"links": 0.35, "measures": 0.04, "misspellings": 0.3, "names": 0.06, "things": 0.17}
_VALUES_PER_STATEMENT = 996  # many rows a statement load twice as fast; old SQLite versions allow 999 values

_at = schema.things.c
Index("things_by_degree", func.round(_at.lat), func.round(_at.lon), _at.fame, _at.kind, _at.lat, _at.lon)  # kb.places


@contextmanager
def connect(path: Path, mode: str, timeout: float = 5.0) -> Iterator[Connection]:
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    opened = partial(sqlite3.connect, uri, uri=True, timeout=timeout, check_same_thread=False)
    with create_engine("sqlite://", creator=opened, poolclass=NullPool).connect() as connection:
        yield connection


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


def write(
    draft: Draft, target: Path, meta: Mapping[str, str], progress: Callable[[float], None] = lambda _: None
) -> None:
    """Replaces `target` only once the new file is whole and on disk."""
    partial = target.with_name(f"{target.name}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    try:
        with failures_explained(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            partial.touch()
            with connect(partial, "rw") as connection:
                _fill(connection, draft, meta, progress)
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(target)
    finally:
        with suppress(OSError):
            partial.unlink()


def _fill(connection: Connection, draft: Draft, meta: Mapping[str, str], progress: Callable[[float], None]) -> None:
    # A file that is thrown away on any failure needs no journal.
    for pragma in (
        "page_size = 16384",
        "journal_mode = OFF",
        "synchronous = OFF",
        "threads = 2",  # for sorting the indexes
        "cache_size = -12000",
        f"user_version = {schema.FORMAT_VERSION}",
        f"application_id = {schema.APPLICATION_ID}",
    ):
        connection.exec_driver_sql(f"PRAGMA {pragma}")
    _add_densities(draft)
    rows = _rows(draft, meta)
    done = 0.0
    for table in schema.metadata.sorted_tables:
        progress(done)
        done += _SHARE_OF_TIME.get(table.name, 0.0)
        connection.execute(CreateTable(table))
        _insert(connection, table, rows.get(table, ()))
        for index in sorted(table.indexes, key=lambda index: str(index.name)):
            index.create(connection)
    connection.exec_driver_sql("ANALYZE")
    connection.commit()


def _insert(connection: Connection, table: Table, rows: Iterable[Row]) -> None:
    width = len(table.columns)
    one_row = f"({','.join('?' * width)})"
    remaining = iter(rows)
    while values := tuple(chain.from_iterable(islice(remaining, _VALUES_PER_STATEMENT // width))):
        placeholders = ",".join([one_row] * (len(values) // width))
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES {placeholders}", values)


def _rows(draft: Draft, meta: Mapping[str, str]) -> dict[Table, Iterable[Row]]:
    return {
        schema.meta: meta.items(),
        schema.sources: ((number, *source) for source, number in draft.sources.items()),
        schema.things: _things(draft),
        schema.names: ((name, thing, style) for (name, thing), style in draft.names.items()),
        schema.misspellings: _misspellings(draft),
        schema.measures: (
            (measure, entry.id, value, source)
            for measure, values in draft.measures.items()
            for entry, (value, source) in values.items()
        ),
        schema.texts: ((*text, source) for text, source in draft.texts.items()),
        schema.links: (
            (relation, subject.id, target.id, source)
            for relation, subjects in sorted(draft.links.items())
            for subject, targets in subjects.items()
            for target, source in targets.items()
        ),
        schema.tags: sorted((tag, entry.id) for tag, entries in draft.tags.items() for entry in entries),
        schema.routes: ((*route, source) for route, source in draft.routes.items()),
        schema.coverage: ((topic, draft.limits.get(topic)) for topic in sorted(_topics(draft))),
    }


def _things(draft: Draft) -> Iterator[Row]:
    for it in draft.entries.values():
        position = (it.lat, it.lon, it.timezone, it.state and it.state.id, it.country and it.country.id)
        yield (it.id, it.key, it.kind, it.name, it.region, round(it.fame, 3), *position, it.source)


def _misspellings(draft: Draft) -> Iterator[Row]:
    fame_by_id = {entry.id: entry.fame for entry in draft.entries.values()}
    fame: dict[str, float] = {}
    for (name, thing), style in draft.names.items():
        if style in ("primary", "alias") and len(name) >= SHORTEST_MISSPELT_NAME:
            fame[name] = max(fame.get(name, 0.0), fame_by_id[thing])
    names_by_fragment = defaultdict(list)
    for name in sorted(sorted(fame, key=fame.__getitem__, reverse=True)[:MISSPELT_NAMES]):
        for fragment in fragments(name):
            names_by_fragment[fragment].append(name)
    for fragment in sorted(names_by_fragment):  # rows in key order load fastest
        for name in names_by_fragment[fragment]:
            yield fragment, name


def _add_densities(draft: Draft) -> None:
    for entry, (area, _) in draft.measures["area"].items():
        if area and entry in draft.measures["population"]:
            population, source = draft.measures["population"][entry]
            draft.measure(entry, "density", population / area, source)


def _topics(draft: Draft) -> set[str]:
    return (
        {f"kind:{kind}" for kind in {entry.kind for entry in draft.entries.values()}}
        | {f"relation:{relation}" for relation, subjects in draft.links.items() if any(subjects.values())}
        | {f"measure:{measure}" for measure, values in draft.measures.items() if values}
        | {f"text:{attribute}" for attribute, _, _ in draft.texts}
        | {f"tag:{tag}" for tag, entries in draft.tags.items() if entries}
    )
