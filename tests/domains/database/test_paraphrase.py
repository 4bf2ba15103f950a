import random
import sqlite3
from contextlib import closing

import pytest

from assistant import Assistant
from domains.database import selection as s
from domains.database.naming import shown_words
from domains.database.notation import period, read_selection, written

AIRLINE = """
CREATE TABLE airports (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE pilots (id INTEGER PRIMARY KEY, name TEXT, boss_id INT REFERENCES pilots, city TEXT);
CREATE TABLE flights (id INTEGER PRIMARY KEY, origin INT REFERENCES airports, destination INT REFERENCES airports,
    pilot_id INT REFERENCES pilots, day DATE, price REAL, total_price REAL, average_price REAL);
INSERT INTO airports VALUES (1, 'North', 'Oslo'), (2, 'South', 'Rome');
INSERT INTO pilots VALUES (1, 'Ann', NULL, 'Oslo'), (2, 'Bo', 1, 'Rome');
INSERT INTO flights VALUES (1, 1, 2, 2, '2024-03-02', 9.5, 19, 8.25), (2, 2, 1, 1, '2024-05-06', 7.5, 30, 8.5);
"""


@pytest.fixture(scope="module")
def domain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("airline")
    with closing(sqlite3.connect(folder / "airline.sqlite")) as connection:
        connection.executescript(AIRLINE)
    with closing(Assistant(home=folder, db=folder / "airline.sqlite", encoder=False)) as assistant:
        yield assistant.domains[0]


@pytest.mark.parametrize(
    ("meaning", "english"),
    [
        ("show pilots where none has flights", "pilots with no flights"),
        ("show pilots order count(flights) desc limit best", "pilots with the most flights"),
        ('show day where pilots.city = "Oslo"', "the day of flights where the pilot's city is “Oslo”"),
        ('show day where origin->city = "Oslo"', "the day of flights where the origin's city is “Oslo”"),
        ("show airports, count(flights)", "the number of flights for each airport, joined by the origin"),
        ("show sum(price)", "the sum of the price of flights"),
        ("show pilots order min(price) desc limit 3", "the 3 pilots with the highest minimum price of flights"),
        ("show pilots order count(flights) desc limit 1", "the one pilot with the most flights"),
        ("show total_price", "the total price of flights"),
        ("show count(flights) where day < 2024-03", "the number of flights where the day is before March 2024"),
    ],
)
def test_it_is_plain_english(domain, meaning, english):
    assert domain.words.selection(read_selection(meaning, domain.schema)) == english


def test_a_word_is_parted_only_where_the_database_marks_no_words():
    assert shown_words("PlaylistId", are_marked=True) == ("playlist", "id")
    assert shown_words("unitprice", are_marked=False) == ("unit", "price")


def drawn(schema, draw, depth=1):
    def some(make, most):
        return tuple(dict.fromkeys(make() for _ in range(draw.randint(0, most))))

    def of_type(type):
        return draw.choice(
            [each for each in schema.columns if each.type == type and (type != "number" or "price" in each.name)]
        )

    def expression():
        link, table, number = draw.choice(schema.links), draw.choice(schema.tables), of_type("number")
        times = s.Calculated("*", number, 2.0)
        figure = s.Aggregated(draw.choice(s.AGGREGATES), draw.choice([number, times]))
        plain = [draw.choice(schema.columns), of_type("text"), s.Through(link.column, draw.choice(link.parent.columns))]
        others = [s.Counted(table), s.Portion(s.Counted(table)), s.Bucket(draw.choice(s.CALENDAR), of_type("date"))]
        return draw.choice([*plain, *plain, *others, times, figure, s.Calculated("*", figure, 2.0)])

    def test():
        joiner, sign = draw.choice(["and"] * 4 + list(s.JOINERS)), draw.choice(s.COMPARISONS)
        inner = drawn(schema, draw, 0) if depth else 1.0
        kinds = [
            (draw.choice(schema.tables), "has", ()),
            (of_type("text"), draw.choice(["=", "!=", *s.PATTERNS]), (draw.choice(["Oslo", "Rome"]),)),
            (of_type("date"), sign, (period(draw.choice(["2024", "2024-03", "2024-03-02"])),)),
            (expression(), sign, (draw.choice([1.0, inner]),)),
        ]
        return s.Test(joiner, *draw.choice(kinds))

    tests = some(test, 2 * draw.randint(0, 1))
    order = some(lambda: s.Sorted(expression(), draw.random() < 0.5), draw.randint(0, 1))
    return s.Selection(
        some(expression, 2) or (draw.choice([of_type("text"), s.Everything(draw.choice(schema.tables))]),),
        () if tests and tests[0].joiner == "or" else tests,
        some(lambda: draw.choice([*schema.tables, of_type("text")]), draw.randint(0, 1)),
        order,
        draw.choice([None, 1, s.BEST] if order else [None] * 9 + [1]),
        draw.random() < 0.1,
        draw.choice([None] * 12 + ["count", "avg"]),
    )


def test_selections_that_differ_read_differently(domain):
    draw, seen = random.Random(0), {}
    for selection in (drawn(domain.schema, draw) for _ in range(3000)):
        rival = seen.setdefault(domain.words.selection(selection), selection)
        assert written(rival) == written(selection)
    assert len(seen) > 2000
