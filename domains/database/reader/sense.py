"""Selections that could be run, but that nobody means."""

from assistant import walk, words
from domains.database import selection as s
from domains.database.planner import Planner
from domains.database.schema import Column, stems
from domains.database.variants import plain

_TOTALS = words("total subtotal amount revenue sale freight shipping tax balance payment")


def makes_sense(selection: s.Selection, planner: Planner) -> bool:
    # An invoice's total is not to be added up once for each of its lines.
    repeated = (s.column_of(each) for each in planner.repeated(selection))
    if any(column and not _TOTALS.isdisjoint(stems(column)) for column in repeated):
        return False
    return not any(map(_is_absurd, walk(selection)))


def _tests_a_text_twice(tests: list[s.Test]) -> bool:
    """As in "is not Travel and is not travel", or "is Travel or is not"."""
    equalities = (test for test in tests if test.operator in ("=", "!="))
    texts = [(test.subject, plain(text)) for test in equalities if isinstance(text := test.values[0], str)]
    return len(set(texts)) < len(texts)


def _is_absurd(node: object) -> bool:
    match node:
        case s.Selection():
            is_one_row = not node.groups and all(map(s.is_aggregated, node.columns))
            plain_tests = s.grouped_tests(node.tests)[0][1]
            return bool(node.overall and is_one_row) or _tests_a_text_twice(plain_tests)
        case s.Test(values=(s.Selection() as inner,)):
            return not inner.overall and len(inner.columns) > 1
        case s.Calculated("-", 1.0, Column() as rate):
            return (rate.contents.most or 0) > 1
        case s.Calculated("*" | "+"):
            columns = [part for part in s.parts_of(node) if isinstance(part, Column)]
            return not s.is_aggregated(node) and len(set(columns)) < len(columns)
    return False
