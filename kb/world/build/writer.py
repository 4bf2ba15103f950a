"""Writes a knowledge base from its draft."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Connection, Integer, MetaData, Select, Table, Text, select
from sqlalchemy.exc import DBAPIError

from kb import allocator
from kb.files import connect, load, new_file
from kb.world import schema
from kb.world.build.draft import Draft
from kb.world.build.rows import rows_by_table

_PRAGMAS = ("page_size = 16384", "cache_size = -2000", "threads = 2")  # the threads sort the indexes
_SHARE_OF_TIME = {"links": 0.36, "measures": 0.1, "misspellings": 0.18, "names": 0.1, "things": 0.2}

_scratch = MetaData()
_subjects = Table(
    "subjects",
    _scratch,
    Column("relation", Text),
    Column("subject", Integer),
    Column("objects", Integer),  # the number of its set of them
    prefixes=["TEMPORARY"],
)
_objects = Table(
    "objects",
    _scratch,
    Column("number", Integer, primary_key=True),
    Column("object", Integer, primary_key=True),
    Column("source", Integer),
    prefixes=["TEMPORARY"],
    sqlite_with_rowid=False,
)


def is_knowledge_base(path: Path) -> bool:
    """Whether the file is one of ours, of any version."""
    try:
        with connect(path, "ro") as connection:
            return bool(connection.exec_driver_sql("PRAGMA application_id").scalar() == schema.APPLICATION_ID)
    except DBAPIError:
        return False


def write(
    draft: Draft, target: Path, meta: Mapping[str, str], progress: Callable[[float], None] = lambda _: None
) -> None:
    rows, done = rows_by_table(draft, meta), 0.0
    with new_file(target, schema.APPLICATION_ID, schema.FORMAT_VERSION, *_PRAGMAS) as connection:
        for table in schema.TABLES:
            progress(done)
            allocator.trim()
            done += _SHARE_OF_TIME.get(table.name, 0.0)
            load(connection, table, _links(connection, draft) if table is schema.links else rows[table])
        connection.exec_driver_sql("ANALYZE main")


def _links(connection: Connection, draft: Draft) -> Select[Any]:
    """The towns of a state all lie in the same ten places or so. SQLite multiplies them out far sooner than Python."""
    subjects = (
        (relation, subject.id, id(objects))
        for relation, links in sorted(draft.links.items())
        for subject, objects in links.items()
    )
    load(connection, _subjects, subjects)
    distinct = {id(objects): objects for links in draft.links.values() for objects in links.values()}
    objects = ((number, it.id, source) for number in sorted(distinct) for it, source in distinct[number].items())
    load(connection, _objects, objects)
    columns = _subjects.c.relation, _subjects.c.subject, _objects.c.object, _objects.c.source
    return select(*columns).join_from(_subjects, _objects, _subjects.c.objects == _objects.c.number)
