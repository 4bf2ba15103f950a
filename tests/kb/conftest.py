from contextlib import closing

import pytest

from kb.query.evaluator import Evaluator
from kb.world.store import KnowledgeBase
from tests.kb.naive import World


@pytest.fixture(scope="session")
def small_world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("small") / "small.sqlite")


@pytest.fixture
def evaluator(small_world):
    with closing(KnowledgeBase(small_world.path)) as kb:
        yield Evaluator(kb)
