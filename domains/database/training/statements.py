"""Reads an example's SQL statement as a selection. Only training needs this."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import sqlglot
from msgspec.structs import replace
from sqlglot import exp

from domains.database import selection as s
from domains.database.joins import Unanswerable
from domains.database.planner import Planner
from domains.database.schema import Column, Schema, Table
from domains.database.training.sql_clauses import AGGREGATES, Clauses, joined_by, merged_periods, related_tests
from domains.database.training.sql_scope import Scope

# Each of these gives a plainer selection, which may or may not give the same rows.
SIMPLIFICATIONS = ("none", "flatten", "extreme", "per", "count", "or")


def selections(sql: str, schema: Schema, planner: Planner) -> Iterator[s.Selection]:
    """What a statement may come to, the plainest first."""
    try:
        statement = sqlglot.parse_one(re.sub(r"([<>!]) =", r"\1=", sql), read="sqlite")
    except sqlglot.errors.SqlglotError:
        return
    every = set(SIMPLIFICATIONS)
    for allowed in (every, *(every - {each} for each in SIMPLIFICATIONS), set[str]()):
        with suppress(Unanswerable):
            yield _Reader(schema, planner, allowed).statement(statement)


class _Reader:
    def __init__(self, schema: Schema, planner: Planner, allowed: Collection[str]) -> None:
        self._schema, self._planner, self._allowed = schema, planner, allowed

    def statement(self, node: Any) -> s.Selection:
        if isinstance(node, exp.Subquery | exp.Paren):
            return self.statement(node.this)
        if isinstance(node, exp.SetOperation):
            return self._combined(node)
        if not isinstance(node, exp.Select) or not node.args.get("from_"):
            raise Unanswerable
        if isinstance(inner := node.args["from_"].this, exp.Subquery):
            aggregate = "count" if isinstance(first := node.expressions[0], exp.Count) else AGGREGATES.get(type(first))
            if not aggregate or len(node.expressions) > 1 or node.args.get("where") or node.args.get("joins"):
                raise Unanswerable
            found = self.statement(inner)
            is_grouped = found.groups and isinstance(found.columns[0], s.Everything)
            if is_grouped and not isinstance(found.groups[0], Table):
                found = replace(found, columns=found.groups, groups=())
            return replace(found, overall=aggregate)
        return self._select(node)

    def _combined(self, node: Any) -> s.Selection:
        one, other = self.statement(node.this), self.statement(node.expression)
        if other.order or one.order or node.args.get("order") or len(one.columns) != len(other.columns):
            raise Unanswerable
        tests = list(other.tests)
        for ours, theirs in zip(one.columns, other.columns, strict=True):
            if ours != theirs:
                if not (isinstance(ours, Column) and isinstance(theirs, Column)):
                    raise Unanswerable
                if isinstance(node, exp.Union) or not (related := related_tests(ours, theirs, other, self._planner)):
                    if isinstance(node, exp.Union) or len(one.columns) > 1:
                        raise Unanswerable
                    test = s.Test("and", ours, "not in" if isinstance(node, exp.Except) else "in", (other,))
                    return replace(one, tests=(*one.tests, test))
                tests = related
        joiner = "both" if isinstance(node, exp.Intersect) else "union"
        if isinstance(node, exp.Except):
            is_plain = not any(s.is_aggregated(test.subject) for test in tests)
            joiner = "none" if "none" in self._allowed and is_plain else "except"
        elif joiner == "union" and "or" in self._allowed and len(one.tests) == len(tests) == 1:
            joiner = "or"
        elif joiner == "both" and "or" in self._allowed and _subjects(one.tests).isdisjoint(_subjects(tests)):
            joiner = "and"
        return replace(one, tests=(*one.tests, *joined_by(joiner, tests)), groups=one.groups or other.groups)

    def _select(self, node: Any) -> s.Selection:
        scope = Scope(node, self._schema)
        clauses = Clauses(scope, self._planner, self._allowed, self.statement)
        columns = [each for item in node.expressions for each in clauses.shown(item)]
        conditions = filter(None, (*scope.conditions, node.args.get("having")))
        tests = [test for condition in conditions for test in clauses.tests(condition)]
        order = [
            s.Sorted(clauses.expression(each.this, columns), bool(each.args.get("desc")))
            for each in (node.args["order"].expressions if node.args.get("order") else ())
        ]
        limit = int(node.args["limit"].expression.name) if node.args.get("limit") else None
        if node.args.get("offset"):
            raise Unanswerable
        said = [
            clauses.expression(each, columns)
            for each in (node.args["group"].expressions if node.args.get("group") else ())
        ]
        tests = merged_periods(tests)
        plain = [test for joiner, some in s.grouped_tests(tuple(tests)) if joiner == "and" for test in some]
        rest = [test for test in tests if test not in plain]
        found = s.Selection(
            tuple(dict.fromkeys(columns)),
            (*plain, *rest, *clauses.part),
            self._groups(said, columns, scope),
            tuple(order),
            s.BEST if limit == 1 and order else limit,
            bool(node.args.get("distinct")),
        )
        return self._with_joins(_as_ranking(found, said) if "extreme" in self._allowed else found, scope)

    def _with_joins(self, found: s.Selection, scope: Scope) -> s.Selection:
        """Names the tables and keys that the planner would not take by itself."""
        links = [link for link, _, parent in scope.links if parent not in scope.through]
        for link in links * 2:
            tree = self._planner.main_tree(found)
            ends = [end for end in (link.child, link.parent) if end in tree.tables]
            is_idle = (
                link.parent not in tree.tables and sum(link.parent in (each.child, each.parent) for each in links) == 1
            )
            if link not in tree.links and ends and not is_idle:
                plain = s.grouped_tests(found.tests)[0][1]
                for subject in (link.other_end(ends[0]), link.column):
                    more = replace(found, tests=(*plain, s.Test("and", subject, "has"), *found.tests[len(plain) :]))
                    if link in self._planner.main_tree(more).links:
                        found = more
                        break
        return found

    def _groups(self, said: list[Any], columns: list[s.Expression], scope: Scope) -> tuple[s.Expression | Table, ...]:
        shown = {table for column in columns if not s.is_aggregated(column) for table in s.tables_of(column)}
        groups: list[s.Expression | Table] = []
        for group in said:
            if isinstance(group, s.Through) and group.column is group.column.table.key:
                group = group.link
            if isinstance(group, Column):
                is_a_label = "per" in self._allowed and group in group.table.labels and group.table.key
                if group.link and group not in columns and group.link.parent in shown - {group.table}:
                    group = group.link.parent
                elif group is group.table.key or (is_a_label and len(scope.tables) > 1):
                    group = group.table
            groups += [group] if group not in columns else []
        return tuple(dict.fromkeys(groups))


def _as_ranking(found: s.Selection, groups: list[Any]) -> s.Selection:
    """ "Whose figure is the highest" is said in three ways in SQL."""
    extremes = [each for each in found.columns if isinstance(each, s.Aggregated) and each.aggregate in ("min", "max")]
    plain = [each for each in found.columns if not s.is_aggregated(each)]
    if len(extremes) == 1 and plain and len(plain) == len(found.columns) - 1 and not groups and not found.order:
        columns = tuple(extremes[0].of if each == extremes[0] else each for each in found.columns)
        order = s.Sorted(extremes[0].of, extremes[0].aggregate == "max")
        return replace(found, columns=columns, order=(order,), limit=s.BEST)
    for test in found.tests if plain == list(found.columns) and not found.order else ():
        inner = test.values[0] if test.operator in ("=", "in") else None
        top = inner.columns[0] if isinstance(inner, s.Selection) else None
        if isinstance(top, s.Aggregated) and top.of == test.subject and top.aggregate in ("min", "max"):
            tests = tuple(each for each in found.tests if each is not test)
            return replace(found, tests=tests, order=(s.Sorted(top.of, top.aggregate == "max"),), limit=s.BEST)
    return found


def _subjects(tests: Collection[s.Test]) -> set[Any]:
    return {table for test in tests for table in s.tables_of(test.subject)}
