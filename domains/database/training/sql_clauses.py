"""The expressions and conditions of one SELECT."""

from collections.abc import Callable, Collection
from datetime import timedelta
from typing import Any

from msgspec.structs import replace
from sqlglot import exp

from domains.database import selection as s
from domains.database.joins import Unanswerable
from domains.database.notation import period
from domains.database.planner import Planner
from domains.database.schema import Column
from domains.database.training.sql_scope import Scope

_COMPARISONS = {exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
_SIGNS = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
AGGREGATES = {exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max"}
_FORMATS = {"%Y": "year", "%Y-%m": "month", "%m": "month of year", "%Y-%m-%d": "date", "%w": "weekday", "%H": "hour"}
_OPPOSITE = {"contains": "lacks", "missing": "present", "in": "not in", "=": "!="}


class Clauses:
    def __init__(
        self, scope: Scope, planner: Planner, allowed: Collection[str], subquery: Callable[[Any], s.Selection]
    ) -> None:
        self._scope, self._planner, self._allowed, self._subquery = scope, planner, allowed, subquery
        self.part: list[s.Test] = []  # that mark off the part, once an expression has asked for a percentage

    def shown(self, node: Any) -> list[s.Expression]:
        if isinstance(node, exp.Star):
            return [s.Everything(table) for table in self._scope.tables.values()]
        if isinstance(node, exp.Column) and isinstance(node.this, exp.Star):
            return [s.Everything(self._scope.tables[node.table.lower()])]
        return [self.expression(node)]

    def expression(self, node: Any, columns: list[s.Expression] | None = None) -> Any:
        match node:
            case exp.Paren() | exp.Alias() | exp.Cast() | exp.Round() | exp.TsOrDsToTimestamp():
                return self.expression(node.this)
            case exp.Literal() if not node.is_string:
                return columns[int(node.name) - 1] if columns and int(node.name) <= len(columns) else float(node.name)
            case exp.Column():
                alias, column = self._scope.resolved(node)
                return s.Through(self._scope.through[alias], column) if alias in self._scope.through else column
            case exp.Count(this=exp.Distinct(expressions=[inner])):
                counted = self.expression(inner)
                is_a_key = isinstance(counted, Column) and counted is counted.table.key and len(self._scope.tables) > 1
                return s.Counted(counted.table) if is_a_key else s.Aggregated("count distinct", counted)
            case exp.Count():
                if isinstance(node.this, exp.Star | None) or "count" in self._allowed:
                    return s.Counted(self._scope.finest())
                return s.Aggregated("count", self.expression(node.this))
            case exp.TimeToStr() if node.args["format"].name in _FORMATS:
                return s.Bucket(_FORMATS[node.args["format"].name], self.expression(node.this))
            case exp.Date() | exp.Quarter():
                return s.Bucket("date" if isinstance(node, exp.Date) else "quarter", self.expression(node.this))
            case exp.Sub() if all(each.name.lower() == "julianday" for each in (node.this, node.expression)):
                return s.Calculated(
                    "days", *(self.expression(each.expressions[0]) for each in (node.this, node.expression))
                )
            case exp.Div(
                this=exp.Mul(this=exp.Literal(name="100.0" | "100"), expression=exp.Sum() | exp.Count() as part)
            ):
                return self._portion(part, node)
            case exp.Mul() if any(each.name == "1.0" for each in (node.this, node.expression)):
                return self.expression(node.expression if node.this.name == "1.0" else node.this)
        if type(node) in AGGREGATES:
            inner = node.this.expressions[0] if isinstance(node.this, exp.Distinct) else node.this
            return s.Aggregated(AGGREGATES[type(node)], self.expression(inner))
        if type(node) in _SIGNS:
            one, other = self.expression(node.this), self.expression(node.expression)
            is_a_date = isinstance(one, Column) and one.type == "date"
            return s.Calculated("days" if is_a_date else _SIGNS[type(node)], one, other)
        raise Unanswerable

    def _portion(self, part: Any, node: Any) -> s.Expression:
        if isinstance(node.expression, exp.Subquery):
            return s.Portion(self.expression(part))
        if not isinstance(test := part.this, exp.Case | exp.Predicate | exp.Connector | exp.Not | exp.Paren):
            return s.Calculated("/", s.Calculated("*", 100.0, self.expression(part)), self.expression(node.expression))
        tests = self.tests(test.args["ifs"][0].this if isinstance(test, exp.Case) else test)
        self.part = joined_by("part", merged_periods(tests))
        return s.Portion(self.expression(node.expression))

    def tests(self, node: Any) -> list[s.Test]:
        if isinstance(node, exp.Where | exp.Having | exp.Paren):
            return self.tests(node.this)
        if isinstance(node, exp.And | exp.Or):
            joiner = "or" if isinstance(node, exp.Or) else "and"
            one, other = self.tests(node.this), self.tests(node.expression)
            return [*one, *(joined_by(joiner, other) if other[0].joiner == "and" else other)]
        is_denied = isinstance(node, exp.Not) or bool(node.args.get("negate"))
        return self._plain_tests(node.this.unnest() if isinstance(node, exp.Not) else node, is_denied)

    def _plain_tests(self, node: Any, is_denied: bool) -> list[s.Test]:
        subject = self.expression(node.this)
        if isinstance(node, exp.In) and not node.args.get("query"):
            listed = [self._test(subject, "!=" if is_denied else "=", each) for each in node.expressions]
            return [replace(test, joiner="or" if at and not is_denied else "and") for at, test in enumerate(listed)]
        if isinstance(node, exp.In):
            inner = self._subquery(node.args["query"])
            is_plain = not inner.order and all(
                each.joiner in ("and", "or") and not s.is_aggregated(each.subject) for each in inner.tests
            )
            is_allowed = ("none" if is_denied else "flatten") in self._allowed
            listed_column: Any = inner.columns[0]
            columns = isinstance(subject, Column) and isinstance(listed_column, Column)
            if (
                is_plain
                and is_allowed
                and columns
                and (tests := related_tests(subject, listed_column, inner, self._planner))
            ):
                return joined_by("none" if is_denied else "and", tests)
            test = s.Test("and", subject, "in", (inner,))
        elif isinstance(node, exp.Is):
            test = s.Test("and", subject, "missing")
        elif isinstance(node, exp.Like):
            pattern = node.expression.name
            how = {(True, False): "ends", (False, True): "starts"}.get((pattern[:1] == "%", pattern[-1:] == "%"))
            test = s.Test("and", subject, how or "contains", (pattern.strip("%").strip(),))
        elif isinstance(node, exp.Between):
            test = self._test(subject, "between", node.args["low"], node.args["high"])
        elif type(node) in _COMPARISONS:
            test = self._test(subject, _COMPARISONS[type(node)], node.expression)
        else:
            raise Unanswerable
        if is_denied and test.operator not in _OPPOSITE:
            raise Unanswerable
        return [replace(test, operator=_OPPOSITE[test.operator]) if is_denied else test]

    def _test(self, subject: Any, operator: str, *nodes: Any) -> s.Test:
        if isinstance(subject, s.Bucket) and subject.part in ("year", "quarter", "month", "date"):
            subject = subject.of
        return s.Test("and", subject, operator, tuple(self._value(subject, node) for node in nodes))

    def _value(self, subject: Any, node: Any) -> s.Value:
        if isinstance(node, exp.Subquery):
            return self._subquery(node)
        if isinstance(node, exp.Date):
            return self._value(subject, node.this)
        if self._scope.is_a_column(node):
            return self._scope.resolved(node)[1]
        if not isinstance(node, exp.Literal | exp.Column | exp.Neg):
            raise Unanswerable
        text = f"-{node.this.name}" if isinstance(node, exp.Neg) else node.name
        held = column.type if (column := s.column_of(subject)) else "number"
        try:
            if isinstance(subject, s.Bucket) and subject.part == "weekday":
                return (float(text) + 6) % 7
            return (
                str(text) if held == "text" else period(text[:10].replace("/", "-")) if held == "date" else float(text)
            )
        except ValueError as error:
            raise Unanswerable from error


def related_tests(ours: Column, theirs: Column, inner: s.Selection, planner: Planner) -> list[s.Test] | None:
    """The inner tests, where one of the two columns refers to the other."""
    link = next(
        (each for each in (theirs.link, ours.link) if each and {each.column, each.referred} == {ours, theirs}), None
    )
    if ours is theirs and ours is ours.table.key:
        return list(inner.tests) or None
    if not link or link.child is link.parent:
        return None
    tests = list(inner.tests)
    if link not in planner.tree([ours.table], tests).links:
        is_plain = link in planner.tree([ours.table, theirs.table], tests).links
        tests.insert(0, s.Test("and", theirs.table if is_plain else link.column, "has"))
    return tests


def merged_periods(tests: list[s.Test]) -> list[s.Test]:
    """A lower and an upper bound on one date are one test."""
    found: list[s.Test] = []
    for test in tests:
        last = found[-1] if found else None
        if last and (last.subject, last.operator, test.joiner) == (test.subject, ">=", "and") and "<" in test.operator:
            low, high = last.values[0], test.values[0]
            if isinstance(low, s.Period) and isinstance(high, s.Period):
                end = high.last if test.operator == "<=" else high.first - timedelta(1)
                found[-1] = replace(last, operator="between", values=(low, s.Period(end, end)))
                continue
        found.append(test)
    return found


def joined_by(joiner: str, tests: list[s.Test]) -> list[s.Test]:
    if not tests or tests[0].joiner != "and":
        raise Unanswerable
    return [replace(tests[0], joiner=joiner), *tests[1:]]
