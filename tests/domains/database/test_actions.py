"""Whatever the network chooses, the grammar of actions keeps it to selections that run or are refused."""

import random
from datetime import date

import pytest

from assistant import tokenize
from domains.database.notation import period, read_selection, written
from domains.database.planner import Planner
from domains.database.reader import actions as a
from domains.database.reader.periods import figures_in
from domains.database.reader.routes import rerouted
from domains.database.reader.sense import makes_sense
from domains.database.selection import column_of

LITERALS = {"text": ["Germany", "50%'; --"], "number": [2.0, 7.0], "date": [period("2024"), period("2025-03-02")]}
PLAIN = {a.COLUMN: 25, a.LITERAL: 25, "end": 40, "show": 20, "and": 10, "order": 10, "per": 8, "=": 4, "best": 20}


def random_actions(schema, chance):
    goals, actions = a.START, []
    while goals and len(actions) < 30:
        options = list(a.GRAMMAR[goals[0]])
        [action] = chance.choices(options, [PLAIN.get(each, 1) for each in options])
        if action == a.LITERAL:
            column = column_of(a.slot_after(actions).subject)
            action = a.Given(chance.choice(LITERALS[column.type if column else "number"]))
        elif action in (a.TABLE, a.COLUMN):
            action = chance.choice(schema.tables if action == a.TABLE else schema.columns)
        goals, actions = a.after(goals, action), [*actions, action]
    return None if goals else actions


def test_any_sequence_builds_a_selection_that_runs_or_is_refused(domain):
    chance, ran = random.Random(1), 0
    for actions in filter(None, (random_actions(domain.schema, chance) for _ in range(2_000))):
        selection = a.selection_of(actions)
        assert a.selection_of(a.actions_of(selection)) == selection
        if selection and domain.runner.plan(selection):
            result = domain.runner.result(selection, 5)
            assert all(len(row) == len(result.columns) for row in result.rows), written(selection)
            assert domain.words.selection(selection)
            ran += 1
    assert ran > 300


def test_another_way_to_join_is_offered(opened, file):
    data = opened(
        file,
        """
        CREATE TABLE airports (id INTEGER PRIMARY KEY, city TEXT);
        CREATE TABLE flights (id INTEGER PRIMARY KEY, origin INT REFERENCES airports, goal INT REFERENCES airports);
        INSERT INTO airports VALUES (1, 'Oslo'), (2, 'Rome');
        INSERT INTO flights VALUES (1, 1, 2), (2, 1, 2), (3, 2, 1)
        """,
    )
    usual = read_selection('show count(flights) where city = "Oslo"', data.source.schema)
    [(other, detour)] = rerouted(usual, Planner(data.source.schema, data.source.values))
    assert (data.rows(written(usual)), data.rows(written(other)), detour) == ([(2,)], [(1,)], 0)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("last month", ["2026-02"]),
        ("last quarter", ["2025-Q4"]),
        ("last week", ["2026-03-09..2026-03-15"]),
        ("ytd", ["2026-01-01..2026-03-18"]),
        ("past 30 days", ["2026-02-16..2026-03-18"]),
        ("Q3 2023", ["2023-Q3"]),
        ("second half of last year", ["2025-07-01..2025-12-31"]),
        ("1990s", ["1990-01-01..1999-12-31"]),
        ("june", ["2025-06", "2026-06"]),
        ("15th of April 2024", ["2024-04-15"]),
        ("3/4/2024", ["2024-03-04", "2024-04-03"]),
        ("25/12/24", ["2024-12-25"]),
        ("30 February 2024", []),
    ],
)
def test_periods(text, meant):
    spans = figures_in(tokens := tokenize(text), date(2026, 3, 18))
    whole = [span.meaning for span in spans if span.category == "Period" and span.end - span.start == len(tokens)]
    assert sorted(map(written, whole)) == meant


def test_a_day_takes_the_year_that_is_said_later():
    spans = figures_in(tokenize("1 March to 15 April 2024"), date(2026, 3, 18))
    assert [written(span.meaning) for span in spans if (span.category, span.start) == ("Period", 0)] == ["2024-03-01"]


def test_a_total_is_not_added_up_once_for_each_line(domain):
    doubled = read_selection("show categories, sum(total)", domain.schema)
    assert not makes_sense(doubled, domain.planner)
    assert domain.words.selection(doubled).endswith("counted once for each invoice line")
    assert makes_sense(read_selection("show country, sum(total)", domain.schema), domain.planner)
