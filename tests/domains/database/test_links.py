"""Foreign keys: declared, mended and inferred."""

import pytest

from domains.database.joins import Unanswerable
from kb.errors import KnowledgeBaseError
from tests.kb.query.shop import fill

CUSTOMERS = [(n, f"Customer {n}") for n in range(1, 9)]
SHOP = "CREATE TABLE customers (id INTEGER, name TEXT); CREATE TABLE orders (customer_id INTEGER, total INTEGER)"


def test_by_name_if_the_values_agree(new_database, opened):
    data = opened(
        new_database(),
        """CREATE TABLE customers (id INTEGER, name TEXT); CREATE TABLE products (sku TEXT PRIMARY KEY, city TEXT);
        CREATE TABLE shops (id INTEGER PRIMARY KEY);
        CREATE TABLE orders (id INTEGER, "CustomerID" INTEGER, sku TEXT, shop_id INTEGER, city TEXT);
        CREATE VIEW big_orders AS SELECT "CustomerID" FROM orders""",
        customers=CUSTOMERS,
        products=[("A", "Oslo"), ("B", "Rome")],
        shops=[(1,), (2,)],
        orders=[(1, 2, "A", 70, "Oslo"), (2, 2, "A", 71, "Oslo")],
    )
    assert data.links == {
        "orders.CustomerID>customers.id",
        "orders.sku>products.sku",
        "big_orders.CustomerID>customers.id",
    }
    assert data.rows("show customers.name, count(big_orders)") == [("Customer 2", 2)]


def test_by_role_and_by_distinctive_values(file, opened):
    data = opened(
        file,
        """CREATE TABLE Employees (EmployeeId INTEGER PRIMARY KEY, ReportsTo INTEGER, manager_grade INTEGER);
        CREATE TABLE airports (iata TEXT PRIMARY KEY); CREATE TABLE users (id INTEGER PRIMARY KEY);
        CREATE TABLE trips (origin TEXT, SupportRepId INTEGER, created_by INTEGER, seats INTEGER, batch_id INTEGER)""",
        Employees=[(1, None, 1), (2, 1, 1), (3, 1, 2)],
        airports=[("OSL",), ("FCO",), ("LHR",)],
        users=[(1,), (2,)],
        trips=[("OSL", 2, 1, 1, 1), ("FCO", 3, 1, 2, 1), ("LHR", 3, 2, 3, 2)],
    )
    assert data.links == {
        "Employees.ReportsTo>Employees.EmployeeId",
        "trips.origin>airports.iata",
        "trips.SupportRepId>Employees.EmployeeId",
        "trips.created_by>users.id",
    }


@pytest.mark.parametrize("reference", ["actors (id)", "plays (no_such_column)", "nowhere (id)"])
def test_a_declared_key_that_is_plainly_wrong(file, opened, reference):
    script = f"""CREATE TABLE plays (id INTEGER PRIMARY KEY);
    CREATE TABLE actors (id INTEGER PRIMARY KEY, play_id INTEGER REFERENCES {reference})"""
    assert opened(file, script, plays=[(1,), (2,)], actors=[(1, 2), (2, 2)]).links == {"actors.play_id>plays.id"}


def test_one_that_is_declared_backwards(file, opened):
    script = "CREATE TABLE a (ref INTEGER); CREATE TABLE b (id INTEGER PRIMARY KEY REFERENCES a (ref))"
    assert opened(file, script, a=[(1,), (1,)], b=[(1,)]).links == {"a.ref>b.id"}


@pytest.mark.parametrize("key", [", FOREIGN KEY (building, room_number) REFERENCES rooms", ""])
def test_a_composite_key_joins_on_all_its_columns(new_database, opened, key):
    data = opened(
        new_database(),
        f"""CREATE TABLE rooms (building TEXT, room_number INTEGER, seats INTEGER, PRIMARY KEY (building, room_number));
        CREATE TABLE lessons (topic TEXT, building TEXT, room_number INTEGER {key})""",
        rooms=[("A", 1, 10), ("A", 11, 20), ("A1", 1, 30), ("B", 1, 10)],
        lessons=[("Art", "A", 11), ("Law", "B", 1), ("Music", "B", 1), ("Sport", None, 1)],
    )
    assert data.links == {"lessons.building>rooms.building lessons.room_number>rooms.room_number"}
    assert data.rows("show topic, seats order topic") == [("Art", 20), ("Law", 10), ("Music", 10)]
    assert data.cells("show topic where seats > 25") == []
    assert data.cells('show seats where topic = "Art"') == [20]
    assert data.cells("show seats where none has lessons order seats") == [10, 30]
    assert data.cells("show count(lessons) per rooms order count(lessons)") == [1, 2]


def test_a_column_that_both_sides_repeat_filters_but_pairs_no_rows(file, opened):
    rooms = [101, 102, 103, 104, 105, 105]
    data = opened(
        file,
        "CREATE TABLE pupils (pupil TEXT, classroom INTEGER); CREATE TABLE teachers (teacher TEXT, classroom INTEGER)",
        pupils=[(f"P{at}", room) for at, room in enumerate(rooms)],
        teachers=[(f"T{at}", room) for at, room in enumerate(rooms)],
    )
    assert data.cells('show teacher where pupil = "P5" order teacher') == ["T4", "T5"]
    assert data.cells('show pupil where teacher = "T5" order pupil') == ["P4", "P5"]
    with pytest.raises(Unanswerable):
        data.rows("show pupil, teacher")


def test_a_collation_decides_what_is_unique(file, opened):
    script = "CREATE TABLE a (code TEXT COLLATE NOCASE); CREATE TABLE b (a TEXT REFERENCES a (code))"
    [link] = opened(file, script, a=[("x",), ("X",)], b=[("x",), ("x",)]).schema.links
    assert not link.is_to_one


@pytest.mark.usefixtures("as_if_large")
def test_a_repeat_beyond_the_sample_doubles_no_row(new_database, opened):
    data = opened(new_database(), SHOP, customers=[*CUSTOMERS, (1, "Twin")], orders=[(1, 10), (1, 10), (8, 5)])
    with pytest.raises(KnowledgeBaseError, match="customers and orders are not related as they seemed"):
        data.rows("show name, sum(total)")
    assert data.cells('show sum(total) where name = "Twin"') == [20]


def test_nor_does_one_that_is_written_meanwhile(new_database, opened):
    data = opened(new_database(), SHOP, customers=CUSTOMERS, orders=[(1, 10), (1, 10)])
    assert data.rows("show name, sum(total)") == [("Customer 1", 20)]
    fill(data.where, "INSERT INTO customers VALUES (1, 'Customer 1')")
    with pytest.raises(KnowledgeBaseError, match="ask once more"):
        data.rows("show name, sum(total)")


def test_rows_that_lack_their_primary_key_still_count(file, opened):
    data = opened(file, "CREATE TABLE t (code TEXT PRIMARY KEY, n INTEGER)", t=[("a", 1)])
    fill(file, "INSERT INTO t VALUES (NULL, 2), (NULL, 3)")
    assert data.source.refresh()
    assert (data.cells("show count(t)"), data.cells("show sum(n) per t order sum(n)")) == ([3], [1, 2, 3])
