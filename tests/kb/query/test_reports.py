"""The whole algebra gives the answers that plain loops give: over ordinary tables on each database, and the world's."""

from datetime import date
from decimal import Decimal

import pytest
import sqlalchemy as sa

from kb.query import algebra as a
from kb.query.notation import read_notation
from kb.query.reports import combined, during, formula, report
from kb.query.terms import Record, notation, walk
from tests.kb.query.naive import in_order
from tests.kb.query.shop import Analyses

SEEDS = range(400)


def plain(cell):
    return round(float(cell), 6) if isinstance(cell, int | float | Decimal) else cell and str(cell)


def cells(rows):
    return [tuple(map(plain, row)) for row in rows]


def check(data, evaluator, question):
    """Gives whether there was anything to find."""
    result, said = evaluator.evaluate(question), notation(question)
    if isinstance(question, a.Tabular):
        found, expected = cells(result.table), cells(data.table(question))
        is_ordered = isinstance(question, a.Combined) or question.order or question.groups or question.limit
        assert (found if is_ordered else in_order(found)) == expected, said
        return bool(found)
    if isinstance(question, a.Scalar | a.Share | a.Whether):
        if not (isinstance(question, a.Whether) and any(row.figure is None for row in result.rows) and result.key):
            assert plain(result.scalar) == plain(data.scalar(question)), said
        return result.scalar is not None
    expected = data.members(question.members if isinstance(question, a.Value) else question)
    assert len(result.rows) == len(expected), said
    assert {row.thing.id for row in result.rows} >= {id for id in expected if id > 0}, said  # the others have no key
    if result.key:
        figures = in_order(cells([data.figure(result.key, id)] for id in expected))
        assert in_order(cells([row.figure] for row in result.rows)) == figures, said
    return bool(expected)


def questions(data, seeds=SEEDS):
    return [Analyses(data, seed).question(depth=1 + seed % 2) for seed in seeds]


def test_random_questions_about_a_shop(shop):
    drawn = questions(shop)
    assert sum(check(shop, shop.evaluator, question) for question in drawn) > len(SEEDS) / 2
    terms = {term for term in vars(a).values() if isinstance(term, type) and term.__module__ == a.__name__}
    unused = terms - {type(node) for question in drawn for node in walk(question) if isinstance(node, Record)}
    assert unused == {a.Distance, a.Each, a.Exist}  # which test_compiler.py draws


def test_random_reports_about_the_world(small_world, evaluator):
    assert sum(check(small_world, evaluator, question) for question in questions(small_world, SEEDS[:150])) > 75


def test_the_sql_that_is_shown_runs_as_it_stands(shop):
    engine = sa.create_engine(shop.url, poolclass=sa.NullPool)
    with engine.connect() as connection:
        cursor = connection.connection.cursor()
        for question in (question for question in questions(shop, SEEDS[:200]) if isinstance(question, a.Tabular)):
            with shop.evaluator.sharing_time(1, trace := []):
                rows = shop.evaluator.evaluate(question).table
            [sql] = trace
            cursor.execute(sql)
            assert in_order(cells(cursor.fetchall())) == in_order(cells(rows)), sql


def test_the_notation_reads_back(shop):
    symbols = [*shop.reflection.symbols, *(relation for _, relation, _ in shop.relations)]
    things = {thing.key: thing for thing in shop.things}
    for question in questions(shop, SEEDS[:100]):
        assert read_notation(notation(question), symbols, lambda keys: [things[key] for key in keys]) == question


def test_equal_meanings_are_built_alike_and_ill_typed_ones_not_at_all(shop):
    kinds, measures = shop.reflection.kinds, shop.reflection.measures
    customer, count = kinds["customers"], a.Fold("count")
    name, born, boss = (measures["customers", column] for column in ("name", "born", "boss"))
    names, bosses = report(customer, [name]), report(customer, [boss])
    assert formula("*", boss, 2) == formula("*", 2, boss) != formula("-", 2, boss)
    assert report(customer, [name, count]) == report(customer, [name, count], groups=[name])
    assert combined("union", bosses, counts := report(customer, [count])) == combined("union", counts, bosses)
    assert during(born, day := date(2024, 1, 1), day) == a.Compare(born, "=", day)
    assert [
        formula("+", name, 1),
        formula("days", boss, born),
        formula("+", boss, measures["part1", "amount"]),
        during(name, day, day),
        combined("union", names, bosses),
        report(customer, []),
        report(kinds["products"], [name]),
        report(customer, [a.Fold("sum", name)]),
        report(customer, [formula("+", boss, count)]),
        report(customer, [count], order=[a.Ordering(boss, True)]),
        report(customer, [name], distinct=True, order=[a.Ordering(boss, True)]),
    ] == [None] * 11


@pytest.mark.parametrize(("limit", "cut"), [(8, True), (9, False), (None, False)])
def test_a_limit_cuts_a_table_and_says_so(shop, limit, cut):
    found = shop.reflection
    result = shop.evaluator.evaluate(report(found.kinds["customers"], [found.measures["customers", "id"]]), limit)
    assert (len(result.table), result.cut) == (limit or 9, cut)


def test_a_set_may_span_tables(shop):
    customer, product, *_ = shop.kinds
    assert shop.evaluator.evaluate(a.Count(a.either(customer, product))).scalar == 14
    assert {thing.kind for thing in shop.evaluator.things(a.either(customer, product))} == {"customers", "products"}
