from contextlib import closing

import pytest

from kb.query.evaluator import Evaluator
from kb.world.store import KnowledgeBase
from tests.kb.query.shop import Shop
from tests.kb.small_world import World


@pytest.fixture(scope="session")
def small_world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("small") / "small.sqlite")


@pytest.fixture
def evaluator(small_world):
    with closing(KnowledgeBase(small_world.path)) as kb:
        yield Evaluator(kb)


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
