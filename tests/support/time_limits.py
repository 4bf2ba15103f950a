"""Stretches the time limits of queries, so that neither a slow machine nor a busy one changes an answer.

A test of a limit sets it to nothing, or runs a query that never ends.
"""

import time

import pytest

from domains.database import source
from kb.query.postgresql import PostgreSQLStore
from kb.query.store import SQLiteStore

PROCESSOR_STRETCH = 10
WALL_STRETCH = 50  # more, since other processes use it up too


@pytest.fixture(scope="session", autouse=True)
def stretched_time_limits():
    cursor = PostgreSQLStore._cursor

    def patient_cursor(store, sql, values, until):
        """The server keeps time by a clock of its own."""
        now = store.clock()
        return cursor(store, sql, values, now + WALL_STRETCH * (until - now))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SQLiteStore, "clock", lambda _: time.thread_time() / PROCESSOR_STRETCH)
        patch.setattr(PostgreSQLStore, "clock", lambda _: time.monotonic() / WALL_STRETCH)
        patch.setattr(PostgreSQLStore, "_cursor", patient_cursor)
        patch.setattr(source, "CHECK_SECONDS", WALL_STRETCH * source.CHECK_SECONDS)
        yield
