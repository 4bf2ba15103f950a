"""What a result holds besides its members. test_compiler.py checks the members themselves."""

from math import inf

import pytest
from msgspec.structs import replace

from kb.query.algebra import And, Best, Compare, Count, Distance, Each, Exist, Join, Not, Value, Whether
from kb.query.catalog import Measure, Rows
from kb.query.store import QueryTooLarge
from kb.query.terms import notation
from tests.kb.small_world import HEIGHT, IN, LAND, LATITUDE, MOTTO, POSITION, SEVERAL, SIZE, TOWN


def test_a_limit_cuts_a_list_and_says_so(evaluator):
    results = [evaluator.evaluate(LAND, limit) for limit in (6, 7, None)]
    assert [(len(result.rows), result.cut) for result in results] == [(6, True), (7, False), (7, False)]


@pytest.mark.parametrize("highest", [True, False])
def test_a_ranking_comes_best_first(evaluator, highest):
    figures = [row.figure for row in evaluator.evaluate(Best(TOWN, SIZE, highest, count=9)).rows]
    assert figures == sorted(figures, reverse=highest)
    assert len(set(figures)) > 1


def test_the_knowledge_base_says_how_many_several_are(small_world, evaluator):
    question = Best(TOWN, Distance(POSITION, small_world.things[12]), True, count=0)
    assert evaluator.evaluate(question) == evaluator.evaluate(replace(question, count=SEVERAL))
    assert len(evaluator.evaluate(question).rows) >= SEVERAL  # ties are included


@pytest.mark.parametrize("number", [10**30, inf])
def test_numbers_too_large_for_sqlite(evaluator, number):
    assert evaluator.evaluate(Exist(LAND, "<", number)).scalar is True
    assert evaluator.things(Compare(SIZE, ">", number)) == []
    assert evaluator.things(Best(LAND, SIZE, True, rank=10**30)) == []
    assert evaluator.things(Best(LAND, SIZE, True, count=10**30)) == evaluator.things(Best(LAND, SIZE, True, count=7))


@pytest.mark.parametrize("having", [Not(Compare(HEIGHT, ">", 0)), Compare(MOTTO, "=", "aye")])
def test_a_missing_figure_gives_no_verdict(small_world, evaluator, having):
    unknown = next(thing for thing in small_world.things if small_world.holds(having, thing.id) is None)
    assert evaluator.evaluate(Whether(unknown, having)).scalar is None
    assert evaluator.evaluate(Whether(Each(unknown), having)).scalar is None


def test_too_many_groups_are_refused(evaluator, monkeypatch):
    monkeypatch.setattr("kb.query.evaluator.MAX_GROUPS", 6)
    with pytest.raises(QueryTooLarge, match="more than 6 groups"):
        evaluator.evaluate(Count(Join(IN, Each(LAND))))


def test_the_groups_of_a_question_share_its_time(evaluator, monkeypatch):
    """Each look at this clock takes half a second, which no one statement would run out of."""
    clock = iter(range(1, 1_000))
    monkeypatch.setattr(evaluator.kb.store, "clock", lambda: next(clock) / 2)
    with pytest.raises(QueryTooLarge, match="out of time"):
        evaluator.evaluate(Count(Join(IN, Each(LAND))))
    assert evaluator.evaluate(Count(LAND)).scalar == 7


def test_gaps_and_sources(evaluator):
    depth = Measure("depth", Rows("measures", ("thing", "value"), {"measure": "depth"}, ("measure:depth",)))
    question = Value(depth, And(frozenset((Compare(HEIGHT, ">", 0), Compare(SIZE, ">", 0)))))
    assert evaluator.gaps(question) == {"measure:depth": None, "measure:height": "some heights"}
    [source] = evaluator.source_ids(question, evaluator.things(question.members))
    assert evaluator.kb.sources[source].name == "Made up"


def test_the_northernmost_of_a_kind_is_found_without_sorting(evaluator, monkeypatch):
    monkeypatch.setattr("kb.world.planner.LARGE", 8)
    monkeypatch.setattr("kb.world.planner.FEW_RIVALS", 8)
    evaluator.trace = []
    evaluator.evaluate(Best(TOWN, LATITUDE, True))
    plan = evaluator.kb.store.run(f"EXPLAIN QUERY PLAN {evaluator.trace[-1]}", {})
    assert not any("ORDER BY" in step[-1] for step in plan), plan


@pytest.mark.parametrize(
    "stored",
    [
        'and({every(through, and({country, join(borders, "Portugal"@iso:PT)})), river})',
        'and({compare(depth, ">", 304.8), lake})',
        "and({not(join(~in, mountain)), us_state})",
        "best(us_state, tally(~in, lake), true, 1, 1)",
        'best(us_state, across("min", elevation, ~lowest_point, anything()), false, 1, 1)',
        'best(city, distance(position, "Mount Fuji"@mountain:mt-fuji), false, 1, 1)',
        'value(area, "Brazil"@iso:BR)',
        'summary("sum", area, us_state)',
        "share(country, landlocked)",
        'exist(and({join(in, each(continent)), river}), ">", 1)',
        'whether("Bolivia"@iso:BO, landlocked)',
    ],
)
def test_meanings_that_the_first_release_stored_still_read(assistant, stored):
    assert notation(assistant.read_meaning(stored, "geography")) == stored
