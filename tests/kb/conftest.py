import os
from contextlib import closing
from uuid import uuid4

import pytest
from sqlalchemy import create_engine

from kb.query.evaluator import Evaluator
from kb.world.store import KnowledgeBase
from tests.kb.shop import Shop
from tests.kb.small_world import World


@pytest.fixture(scope="session")
def small_world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("small") / "small.sqlite")


@pytest.fixture
def evaluator(small_world):
    with closing(KnowledgeBase(small_world.path)) as kb:
        yield Evaluator(kb)


@pytest.fixture(scope="session")
def server():
    """Makes empty databases, which last as long as the tests, on the PostgreSQL server that .ci/run starts."""
    if not (url := os.environ.get("WHICHWAY_TEST_POSTGRESQL")):
        pytest.skip("needs a PostgreSQL server")
    engine, made = create_engine(url, isolation_level="AUTOCOMMIT"), []

    def new_database():
        made.append(name := f"whichway_{uuid4().hex}")
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
        return engine.url.set(database=name).render_as_string(hide_password=False)

    with engine.connect() as connection:
        yield new_database
        for name in made:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database(request, tmp_path_factory):
    """Gives the URL of an empty database."""
    if request.param == "postgresql":
        return request.getfixturevalue("server")
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database') / 'data.sqlite'}"


@pytest.fixture(scope="session")
def shop(new_database, tmp_path_factory):
    made = Shop(new_database(), tmp_path_factory.mktemp("home"))
    with closing(made.evaluator.kb):
        yield made
