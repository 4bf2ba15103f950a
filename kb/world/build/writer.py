"""Writes a knowledge base from its draft."""

from collections.abc import Callable, Mapping
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from kb import allocator
from kb.files import connect, load, new_file
from kb.world import schema
from kb.world.build.draft import Draft
from kb.world.build.rows import rows_by_table

_PRAGMAS = ("page_size = 16384", "cache_size = -4000")
_SHARE_OF_TIME = {"links": 0.38, "measures": 0.09, "misspellings": 0.23, "names": 0.07, "things": 0.16}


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
            load(connection, table, rows.get(table, ()))
        connection.exec_driver_sql("ANALYZE")
