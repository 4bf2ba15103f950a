"""A database of the user's: read in place, never written, and never waited on for long."""

import sqlite3
from contextlib import ExitStack, closing
from datetime import date
from decimal import Decimal

import pytest
import sqlalchemy as sa

from kb.errors import KnowledgeBaseError
from kb.query import algebra as a
from kb.query.database import Database
from kb.query.evaluator import Evaluator
from kb.query.names import NameIndex
from kb.query.reports import formula, report
from kb.query.store import QueryTooLarge
from tests.kb.query.shop import SOURCE, fill
from tests.support.sql import ENDLESS


@pytest.fixture
def opened(home):
    """Makes the tables, and gives all that is reflected of them and an evaluator."""
    with ExitStack() as stack:

        def reflected(url, script, **labels):
            fill(url, script)
            database = Database("data", url, SOURCE)
            found = database.reflect(labels)
            return found, Evaluator(stack.enter_context(closing(database.open(home))))

        yield reflected


def test_nothing_can_be_written(shop):
    with pytest.raises(KnowledgeBaseError):
        shop.evaluator.kb.store.run("DELETE FROM part1", {})
    assert shop.evaluator.evaluate(a.Count(shop.kinds[-1])).scalar == 27


def test_not_even_by_a_function_in_a_view(server, opened):
    found, evaluator = opened(server(), "CREATE SEQUENCE tickets; CREATE VIEW next AS SELECT nextval('tickets') AS n")
    with pytest.raises(KnowledgeBaseError, match="read-only"):
        evaluator.evaluate(report(found.kinds["next"], [found.measures["next", "n"]]))


def test_a_statement_is_stopped_in_time_and_the_next_one_runs(shop):
    store = shop.evaluator.kb.store
    with pytest.raises(QueryTooLarge):
        store.run(ENDLESS, {}, until=store.clock() + 0.002)
    assert store.run("SELECT 1", {}) == [(1,)]


def test_answers_are_current_and_a_cut_list_keeps_no_writer_out(new_database, opened):
    found, evaluator = opened(url := new_database(), "CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1), (2), (3)")
    assert evaluator.evaluate(report(found.kinds["t"], [found.measures["t", "n"]]), limit=1).cut
    fill(url, "ALTER TABLE t ADD COLUMN note TEXT; INSERT INTO t (n) VALUES (4)")
    assert evaluator.evaluate(a.Count(found.kinds["t"])).scalar == 4


def test_only_names_are_kept_in_the_home_folder(new_database, opened, home):
    script = """CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, note TEXT);
    INSERT INTO staff VALUES (7, 'Ines', 'owes')"""
    found, evaluator = opened(new_database(), script, staff="name")
    names = NameIndex(evaluator.kb.directory)
    assert [bearer.thing for bearer in names.look_up(["ines"])["ines"]] == evaluator.things(found.kinds["staff"])
    assert names.spellings("inse", 1) == [("ines", 1)]
    assert not any(b"owes" in path.read_bytes() for path in home.rglob("*.*"))


def test_the_servers_own_types(server, opened):
    found, evaluator = opened(
        server(),
        """CREATE TYPE mood AS ENUM ('glad', 'sad');
        CREATE TABLE t (id UUID PRIMARY KEY, name TEXT, mood mood, fee MONEY, rate REAL, few SMALLINT, tags JSON);
        INSERT INTO t VALUES (gen_random_uuid(), 'One', 'glad', 0.10, 0.1, 30000, '[1]'),
          (gen_random_uuid(), 'Two', 'sad', 0.20, 0.2, 30000, NULL)""",
        t="name",
    )
    kind, column = found.kinds["t"], {name: measure for (_, name), measure in found.measures.items()}
    totals = [a.Fold("sum", column["fee"]), a.Fold("sum", formula("*", column["few"], column["few"]))]
    assert evaluator.evaluate(report(kind, totals)).table == ((Decimal("0.30"), 1_800_000_000),)
    [one] = evaluator.things(a.Compare(column["rate"], "=", 0.1))
    assert evaluator.things(one) == evaluator.things(a.Matches(column["mood"], "starts", "GL")) == [one]
    assert evaluator.evaluate(report(one, [column["tags"]], distinct=True)).table == (("[1]",),)
    assert evaluator.things(a.Compare(column["mood"], "=", "no such mood")) == []


def test_sqlites_types_are_those_of_its_values(file, opened):
    found, evaluator = opened(
        file,
        """CREATE TABLE "2024 sales" (price REAL, day TEXT, stamp DATE, "null", code TEXT PRIMARY KEY);
        INSERT INTO "2024 sales" VALUES (5, '2024-03-01T10:00:00+09:00', 17, 1, 'a'),
          ('n/a', '', NULL, 'x', NULL)""",
    )
    [kind], (price, day, stamp, mixed, _) = found.kinds.values(), found.measures.values()
    assert [(it.name, it.type) for it in (price, day, stamp, mixed)] == [
        ("_2024_sales.price", "number"),
        ("_2024_sales.day", "date"),
        ("_2024_sales.stamp", "number"),
        ("_2024_sales.null", "text"),
    ]
    sets = kind, a.Compare(price, ">", 1), a.Compare(day, "<=", date(2024, 3, 1)), a.Compare(mixed, "=", "1")
    assert [evaluator.evaluate(a.Count(members)).scalar for members in sets] == [2, 1, 1, 1]


def test_sqlites_loose_references_and_broken_views(file, opened):
    found, evaluator = opened(
        file,
        """CREATE TABLE Owners (Id INTEGER PRIMARY KEY);
        CREATE TABLE pets (owner REFERENCES OWNERS (id), vet REFERENCES vets (id));
        CREATE VIEW broken AS SELECT * FROM vets;
        INSERT INTO Owners VALUES (1), (2); INSERT INTO pets VALUES (1, 1), (9, 1), (NULL, 1)""",
    )
    assert (list(found.relations), set(found.kinds)) == ([("pets", "owner", "Owners")], {"Owners", "pets"})
    owned = a.Join(found.relations["pets", "owner", "Owners"], a.ANYTHING)
    assert [evaluator.evaluate(a.Count(members)).scalar for members in (owned, a.Not(owned))] == [1, 2]


def test_a_row_with_no_key_is_not_looked_for_again(shop):
    with pytest.raises(KnowledgeBaseError, match="no key"):
        shop.evaluator.evaluate(a.Count(a.Each(shop.kinds[-1])))


def test_an_id_that_is_given_twice_is_named(file, home):
    fill(file, "CREATE TABLE t (id, name); INSERT INTO t VALUES (1, 'One'), (1, 'Other')")
    database = Database("data", file, SOURCE)
    database.kind("thing", "t", name="name")
    with pytest.raises(KnowledgeBaseError, match="table t: the id 1 is given twice"):
        database.open(home)


def test_a_text_written_into_a_column_of_numbers_meanwhile_is_no_figure(file, tmp_path, home):
    fill(file, "CREATE TABLE t (id, name, size); INSERT INTO t VALUES (1, 'One', 5)")
    database = Database("data", file, SOURCE)
    size = database.measure("size", database.kind("thing", "t", name="name"), "size")
    with closing(database.open(home)) as data, closing(sqlite3.connect(tmp_path / "data.sqlite")) as writer:
        writer.executescript("UPDATE t SET size = 'big'")
        assert Evaluator(data).things(a.Compare(size, ">", 100)) == []


def test_a_failure_to_connect_shows_no_password(server):
    url = sa.make_url(server()).set(password="hunter2", database="no_such_database")
    with pytest.raises(KnowledgeBaseError, match="no_such_database") as raised:
        Database("data", url.render_as_string(hide_password=False), SOURCE)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(("url", "complaint"), [("mysql://me:hunter2@/shop", "not mysql"), ("://me:hunter2@", "not a")])
def test_nor_does_a_url_that_cannot_be_used(url, complaint):
    with pytest.raises(KnowledgeBaseError, match=complaint) as raised:
        Database("data", url, SOURCE)
    assert "hunter2" not in str(raised.value)
