"""The PostgreSQL server that .ci/postgresql starts. Tests that need it are skipped without one.

Whichway takes a write to any of a server's databases for a change to its own, so these tests run one at a time.
"""

import os
from contextlib import contextmanager, nullcontext
from functools import cache
from uuid import uuid4

import pytest
from sqlalchemy import create_engine

URL = os.environ.get("WHICHWAY_TEST_POSTGRESQL")


@cache
def connection():
    return create_engine(URL, isolation_level="AUTOCOMMIT").connect()


@contextmanager
def alone_on_the_server():
    """Among the workers of a parallel run. A worker may enter it again."""
    connection().exec_driver_sql("SELECT pg_advisory_lock(0)")
    try:
        yield
    finally:
        connection().exec_driver_sql("SELECT pg_advisory_unlock(0)")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A hook, since a fixture would not cover the setting up of those with a wider scope."""
    needs_it = URL and ("server" in item.fixturenames or "postgresql" in item.name)
    with alone_on_the_server() if needs_it else nullcontext():
        return (yield)


@pytest.fixture(scope="session")
def server():
    """Makes an empty database, which lasts as long as the tests, and gives its URL."""
    if not URL:
        pytest.skip("needs a PostgreSQL server")
    made = []

    def new_database():
        made.append(name := f"whichway_{uuid4().hex}")
        connection().exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
        return connection().engine.url.set(database=name).render_as_string(hide_password=False)

    yield new_database
    with alone_on_the_server():
        for name in made:
            connection().exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
