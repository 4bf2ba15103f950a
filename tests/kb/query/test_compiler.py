"""The SQL gives the answers that plain loops give."""

import pytest
from msgspec.structs import replace

from kb.query.algebra import (
    And,
    Best,
    Compare,
    Count,
    Distance,
    Each,
    Every,
    Exist,
    Join,
    Not,
    Or,
    Share,
    Summary,
    Value,
    Whether,
)
from kb.query.evaluator import figure_shown
from kb.query.store import QueryTooLarge
from kb.query.terms import notation, substitute, walk
from kb.query.things import Thing
from kb.world.numbered import Numbered
from tests.kb.small_world import BORDERS, IN, LAND, MOTTO, POSITION, SEVERAL, SIZE, TOWN, Meanings

SEEDS = range(400)


@pytest.fixture(params=[5_000, 8], ids=["all sets small", "most sets large"])
def either_plan(request, monkeypatch):
    for module in ("planner", "translator"):
        monkeypatch.setattr(f"kb.world.{module}.LARGE", request.param)
        monkeypatch.setattr(f"kb.world.{module}.FEW_RIVALS", request.param // 2)
    monkeypatch.setattr("kb.world.planner.SHORT_WALK", request.param)
    monkeypatch.setattr("kb.world.translator.MANY_VALUES", request.param // 4)
    monkeypatch.setattr("kb.query.evaluator.SAMPLE_ROWS", request.param)


def check(world, question, result):
    said = notation(question)
    if isinstance(question, Count | Summary | Share | Exist | Whether):
        expected = world.scalar(question)
        if isinstance(question, Whether) and (key := figure_shown(question.having)):
            # The figures are shown with the verdict, so there is none if one of them is missing.
            figures = [world.figure(key, thing) for thing in world.members(question.members)]
            if None in figures and len(figures) == len(result.rows) and result.scalar is None:
                return
        assert result.scalar == (pytest.approx(expected, abs=1e-4) if type(expected) is float else expected), said
        return
    members = question.members if isinstance(question, Value) else question
    if isinstance(question, Best):
        members = replace(question, count=question.count or SEVERAL)
    assert sorted(row.thing.id for row in result.rows) == sorted(world.members(members)), said
    if result.key:
        expected = [world.figure(result.key, row.thing.id) for row in result.rows]
        assert [row.figure for row in result.rows] == pytest.approx(expected, abs=1e-4), said


def test_random_questions(small_world, evaluator, either_plan):
    answered = 0
    for seed in SEEDS:
        question = Meanings(small_world, seed).question(depth=1 + seed % 3)
        check(small_world, question, result := evaluator.evaluate(question))
        answered += bool(result.rows or result.scalar)
    assert answered > len(SEEDS) / 2


def test_random_questions_put_for_each(small_world, evaluator, either_plan):
    for seed in SEEDS[:100]:
        meanings = Meanings(small_world, seed)
        question, each = meanings.question(depth=2), meanings.each()
        if named := next((node for node in walk(question) if isinstance(node, Thing)), None):
            groups = evaluator.evaluate(substitute(question, named, each)).groups
            assert {thing.id for thing, _ in groups} == small_world.members(each.members)
            for thing, result in groups:
                check(small_world, substitute(question, named, thing), result)


@pytest.mark.parametrize("places", [(1, 1), (1, 4), (3, 1)])
def test_the_farthest_from_each_town(small_world, evaluator, either_plan, places):
    for town in evaluator.things(TOWN):
        question = Best(TOWN, Distance(POSITION, town), True, *places)
        check(small_world, question, evaluator.evaluate(question))


@pytest.mark.parametrize("km", [0, 12, 40, 110, 300])
def test_the_towns_near_any_of_several(small_world, evaluator, either_plan, km):
    towns = evaluator.things(TOWN)
    for first in range(8):
        near = Compare(Distance(POSITION, Or(frozenset(towns[first::8]))), "<=", km)
        for question in (near, And(frozenset((TOWN, Not(near))))):
            check(small_world, question, evaluator.evaluate(question))


@pytest.mark.parametrize("step", [1, 3, 100])
def test_a_set_of_ids_is_as_good_as_its_members_by_name(small_world, evaluator, either_plan, step):
    things = small_world.things[5:25:step]
    numbered, named = Numbered.of([it.id for it in things]), Or(frozenset(things))
    for members in (numbered, Not(numbered), Join(IN.inverse, numbered), Best(numbered, SIZE, True)):
        for question in (members, And(frozenset((TOWN, members))), And(frozenset((small_world.things[30], members)))):
            check(small_world, substitute(question, numbered, named), evaluator.evaluate(question))


def test_nothing_is_related_to_all_of_none(evaluator):
    assert evaluator.things(Every(IN, And(frozenset((LAND, TOWN))))) == []


def test_each_inside_each_stands_for_its_members(evaluator):
    nested = evaluator.evaluate(Count(Join(IN, Each(Join(BORDERS, Each(LAND))))))
    assert nested == evaluator.evaluate(Count(Join(IN, Each(Join(BORDERS, LAND)))))


def test_meanings_of_one_shape_share_a_statement_that_holds_none_of_their_text(small_world, evaluator, monkeypatch):
    statements, run = [], evaluator.kb.store.run
    monkeypatch.setattr(evaluator.kb.store, "run", lambda sql, *rest: statements.append(sql) or run(sql, *rest))
    last = []
    for land, motto in zip(small_world.things, ["'; DROP TABLE things; --", "{0} :p1"], strict=False):
        evaluator.things(Join(IN, Or(frozenset((land, Compare(MOTTO, "=", motto))))))
        last.append(statements[-1])
    assert last[0] is last[1]
    assert not any("DROP" in sql for sql in statements)


def test_deep_and_wide_meanings(small_world, evaluator):
    chain = ranking = small_world.things[0]
    for _ in range(40):
        chain = And(frozenset((LAND, Join(BORDERS, chain))))
    for _ in range(15):
        ranking = Best(Join(BORDERS, ranking), SIZE, True)
    wide = Or(frozenset(Thing(number, f"town:{number}", "town", "") for number in range(1, 2_000)))
    for question in (chain, ranking, And(frozenset((TOWN, wide))), Not(wide)):
        check(small_world, question, evaluator.evaluate(question))


def test_a_meaning_that_doubles_at_each_level_is_refused(evaluator):
    members = LAND
    for _ in range(16):
        members = Every(BORDERS, members)
    with pytest.raises(QueryTooLarge, match="subqueries"):
        evaluator.evaluate(members)
