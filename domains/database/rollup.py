"""Finds the selections whose figures must be worked out for each row of a parent table, and not over a join.

A join loses the rows with nothing below them, which matters to "the fewest", and it multiplies two tables that lie
below the same one.
"""

from contextlib import suppress
from typing import NamedTuple

from domains.database import selection as s
from domains.database.expressions import Paths
from domains.database.joins import Tree, Unanswerable
from domains.database.schema import Table


class Rollup(NamedTuple):
    root: Table
    paths: Paths  # to the tables in which it has one row
    ways: Paths  # to every table
    homes: dict[s.Expression, Table]  # for each figure that lies below it, the table whose rows that is over
    plain: list[Table]  # that the groups are of


def figures_of(selection: s.Selection) -> list[s.Counted | s.Aggregated]:
    plain = s.grouped_tests(selection.tests)[0][1]
    said = (*selection.columns, *(each.by for each in selection.order), *(test.subject for test in plain))
    return [part for each in said for part in s.parts_of(each) if isinstance(part, s.Counted | s.Aggregated)]


def zeros_matter(selection: s.Selection) -> bool:
    """Whether a group with no rows to count could be in the answer, or change it."""
    is_lowest = any(isinstance(it.by, s.Counted) and not it.descending for it in selection.order[:1])
    is_over_counts = selection.overall in ("avg", "min") and isinstance(selection.columns[-1], s.Counted)
    tests = (test for test in s.grouped_tests(selection.tests)[0][1] if isinstance(test.subject, s.Counted))
    return (is_lowest and selection.limit is not None) or is_over_counts or any(map(_holds_of_zero, tests))


def rollup_of(selection: s.Selection, tree: Tree, shown: list[Table]) -> Rollup | None:
    """None where a join serves, or where nothing would."""
    tests, figures = s.grouped_tests(selection.tests)[0][1], figures_of(selection)
    keys = (*selection.columns, *selection.groups, *(each.by for each in selection.order))
    plain = [table for key in keys if not s.is_aggregated(key) for table in s.tables_of(key)]
    if not (plain and figures):
        return None
    with suppress(Unanswerable):
        tree.grain(shown)
        if not zeros_matter(selection) or any(test.operator == "has" and test.subject in shown for test in tests):
            return None
    with suppress(Unanswerable):
        root, paths = tree.grain(plain)
        ways = tree.paths_from(root)
        homes: dict[s.Expression, Table]
        homes = {it: tree.grain(s.tables_of(it))[0] for it in figures if not paths.keys() >= set(s.tables_of(it))}
        leads_down = all(home not in paths and _leads_down(root, ways, home) for home in homes.values())
        can_be_rolled = all(not isinstance(it, s.Aggregated) or it.aggregate in ("sum", "min", "max") for it in homes)
        return Rollup(root, paths, ways, homes, plain) if homes and leads_down and can_be_rolled else None
    return None


def _leads_down(root: Table, ways: Paths, table: Table) -> bool:
    """Each of its rows then belongs to one row of the root."""
    return [link.parent for link in ways[table]] == [root, *(link.child for link in ways[table][:-1])]


def _holds_of_zero(test: s.Test) -> bool:
    least = min((value for value in test.values if isinstance(value, float)), default=1.0)
    return test.operator in ("<", "<=") or (test.operator in ("=", "between") and least == 0)
