import random
import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

from kb.errors import KnowledgeBaseError
from kb.query.algebra import Join
from kb.query.evaluator import Evaluator
from kb.query.names import NameIndex
from kb.query.store import QueryTooLarge
from kb.world.store import KnowledgeBase
from tests.kb.small_world import IN, TOWN
from tests.support.sql import ENDLESS


@pytest.fixture
def copy(small_world, tmp_path):
    return shutil.copyfile(small_world.path, tmp_path / "odd #1 100% é.sqlite")


def test_any_file_name_opens_and_nothing_can_be_written(copy):
    with closing(KnowledgeBase(copy)) as kb:
        assert [thing.name for thing in kb.things(["land:1", "no:such"])] == ["Land 1"]
        with pytest.raises(KnowledgeBaseError, match="readonly"):
            kb.store.run("DELETE FROM things", {})


def test_a_missing_file_is_not_made(tmp_path):
    with pytest.raises(KnowledgeBaseError, match="There is no knowledge base"):
        KnowledgeBase(tmp_path / "none.sqlite")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("PRAGMA application_id = 7", "not a Whichway knowledge base"),
        ("PRAGMA user_version = 99", "newer Whichway"),
        ("DROP TABLE things", "no such table"),
        ("UPDATE things SET name = CAST(x'ff' AS TEXT)", "UTF-8"),
    ],
)
def test_a_foreign_newer_or_altered_file_is_named(copy, change, complaint):
    with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
        connection.execute(change)
    with pytest.raises(KnowledgeBaseError, match=f"odd #1.*{complaint}"), closing(KnowledgeBase(copy)) as kb:
        kb.things(["land:1"])


def test_damage_anywhere_raises_nothing_but_our_own_error(copy):
    whole, chance, refused = copy.read_bytes(), random.Random(0), 0
    used = [at for at in range(0, len(whole), 8) if any(whole[at : at + 8])]
    for at in chance.sample(used, 150):
        copy.write_bytes(whole[:at] + chance.randbytes(8) + whole[at + 8 :])
        refused += 1
        with suppress(KnowledgeBaseError), closing(KnowledgeBase(copy)) as kb:
            NameIndex(kb.directory).look_up(["town 1"])
            Evaluator(kb).evaluate(Join(IN.inverse, TOWN))
            refused -= 1
    assert refused > 10


def test_a_query_is_stopped_in_time_and_the_next_one_runs(evaluator, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(QueryTooLarge):
        patch.setattr("kb.query.store.QUERY_SECONDS", 0.002)
        evaluator.kb.store.run(ENDLESS, {})
    assert evaluator.kb.store.run("SELECT 1", {}) == [(1,)]


@pytest.mark.parametrize("sql", ["SELECT " + "1 + " * 20_000 + "1", " UNION ".join(["SELECT 1"] * 2_000)], ids=len)
def test_more_than_sqlite_can_take_is_not_blamed_on_the_file(evaluator, sql):
    with pytest.raises(QueryTooLarge):
        evaluator.kb.store.run(sql, {})
