"""Reads an example's SQL statement as a selection. Only training needs this."""

import re
from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any

import sqlglot
from msgspec.structs import replace
from sqlglot import exp

from domains.database import selection as s
from domains.database.joins import Unanswerable
from domains.database.notation import period
from domains.database.planner import Planner
from domains.database.schema import Column, Link, Schema, Table

# Each of these gives a plainer selection, which may or may not give the same rows.
SIMPLIFICATIONS = ("none", "flatten", "extreme", "per", "count", "or")

_COMPARISONS = {exp.EQ: "=", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
_SIGNS = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_AGGREGATES = {exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max"}
_FORMATS = {"%Y": "year", "%Y-%m": "month", "%m": "month of year", "%Y-%m-%d": "date", "%w": "weekday", "%H": "hour"}
_OPPOSITE = {"contains": "lacks", "missing": "present", "in": "not in", "=": "!="}


def selections(sql: str, schema: Schema, planner: Planner) -> Iterator[s.Selection]:
    """What a statement may come to, the plainest first."""
    try:
        statement = sqlglot.parse_one(re.sub(r"([<>!]) =", r"\1=", sql), read="sqlite")
    except sqlglot.errors.SqlglotError:
        return
    every = set(SIMPLIFICATIONS)
    for allowed in (every, *(every - {each} for each in SIMPLIFICATIONS), set[str]()):
        try:
            yield _Reader(schema, planner, allowed).statement(statement)
        except Unanswerable:
            continue


class _Reader:
    """Of one SELECT."""

    def __init__(self, schema: Schema, planner: Planner, allowed: Collection[str]) -> None:
        self._schema, self._planner, self._allowed = schema, planner, allowed
        self._tables: dict[str, Table] = {}  # by alias
        self._links: list[tuple[Link, str, str]] = []  # with the aliases of child and parent
        self._through: dict[str, Column] = {}
        self._part: list[s.Test] = []

    def statement(self, node: Any) -> s.Selection:
        if isinstance(node, exp.Subquery | exp.Paren):
            return self.statement(node.this)
        reader = _Reader(self._schema, self._planner, self._allowed)
        if isinstance(node, exp.SetOperation):
            return reader._combined(node)
        if not isinstance(node, exp.Select) or not node.args.get("from_"):
            raise Unanswerable
        if isinstance(inner := node.args["from_"].this, exp.Subquery):
            aggregate = "count" if isinstance(first := node.expressions[0], exp.Count) else _AGGREGATES.get(type(first))
            if not aggregate or len(node.expressions) > 1 or node.args.get("where") or node.args.get("joins"):
                raise Unanswerable
            found = self.statement(inner)
            is_grouped = found.groups and isinstance(found.columns[0], s.Everything)
            if is_grouped and not isinstance(found.groups[0], Table):
                found = replace(found, columns=found.groups, groups=())
            return replace(found, overall=aggregate)
        return reader._select(node)

    def _combined(self, node: Any) -> s.Selection:
        one, other = self.statement(node.this), self.statement(node.expression)
        if other.order or one.order or node.args.get("order") or len(one.columns) != len(other.columns):
            raise Unanswerable
        tests = list(other.tests)
        for ours, theirs in zip(one.columns, other.columns, strict=True):
            if ours != theirs:
                if not (isinstance(ours, Column) and isinstance(theirs, Column)):
                    raise Unanswerable
                if isinstance(node, exp.Union) or not (related := self._related(ours, theirs, other)):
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
        return replace(one, tests=(*one.tests, *_joined_by(joiner, tests)), groups=one.groups or other.groups)

    def _related(self, ours: Column, theirs: Column, inner: s.Selection) -> list[s.Test] | None:
        """The inner tests, where one of the two columns refers to the other."""
        link = next(
            (each for each in (theirs.link, ours.link) if each and {each.column, each.referred} == {ours, theirs}), None
        )
        if ours is theirs and ours is ours.table.key:
            return list(inner.tests) or None
        if not link or link.child is link.parent:
            return None
        tests = list(inner.tests)
        if link not in self._planner.tree([ours.table], tests).links:
            is_plain = link in self._planner.tree([ours.table, theirs.table], tests).links
            tests.insert(0, s.Test("and", theirs.table if is_plain else link.column, "has"))
        return tests

    def _select(self, node: Any) -> s.Selection:
        conditions = self._read_tables(node)
        columns = [each for item in node.expressions for each in self._shown(item)]
        tests = [test for clause in (*conditions, node.args.get("having")) if clause for test in self._tests(clause)]
        order = [
            s.Sorted(self._expression(each.this, columns), bool(each.args.get("desc")))
            for each in (node.args["order"].expressions if node.args.get("order") else ())
        ]
        limit = int(node.args["limit"].expression.name) if node.args.get("limit") else None
        if node.args.get("offset"):
            raise Unanswerable
        said = [
            self._expression(each, columns)
            for each in (node.args["group"].expressions if node.args.get("group") else ())
        ]
        tests = _merged_periods(tests)
        plain = [test for joiner, some in s.grouped_tests(tuple(tests)) if joiner == "and" for test in some]
        rest = [test for test in tests if test not in plain]
        found = s.Selection(
            tuple(dict.fromkeys(columns)),
            (*plain, *rest, *self._part),
            self._groups(said, columns),
            tuple(order),
            s.BEST if limit == 1 and order else limit,
            bool(node.args.get("distinct")),
        )
        return self._with_joins(_as_ranking(found, said) if "extreme" in self._allowed else found)

    def _read_tables(self, node: Any) -> list[Any]:
        """Gives the conditions that are not joins."""
        joins, by_title = node.args.get("joins") or [], {table.title.lower(): table for table in self._schema.tables}
        for source in (node.args["from_"].this, *(join.this for join in joins)):
            if not isinstance(source, exp.Table) or source.name.lower() not in by_title:
                raise Unanswerable
            self._tables[source.alias_or_name.lower()] = by_title[source.name.lower()]
        clauses = [
            *(join.args.get("on") for join in joins),
            node.args["where"].this if node.args.get("where") else None,
        ]
        parts = [part for clause in clauses if clause for part in _flattened(clause, exp.And)]
        for join in joins:
            for name in (each.name for each in join.args.get("using") or ()):
                later = join.this.alias_or_name.lower()
                parts.append(exp.EQ(this=exp.column(name), expression=exp.column(name, later)))
        rest = [part for part in parts if not isinstance(part, exp.Boolean) and not self._is_a_join(part)]
        items = filter(None, (*node.expressions, node.args.get("order"), node.args.get("having")))
        named = (each for item in items for each in item.find_all(exp.Column) if each.parent_select is node)
        shown = {self._resolved(each)[0] for each in named if self._is_a_column(each)}
        counts = any(each.parent_select is node for each in node.find_all(exp.Count))
        for link, _, parent in self._links:
            is_doubled = sum(table is link.parent for table in self._tables.values()) > 1
            is_one_of_several = (
                sum(each.parent is link.parent for each in self._schema.links if each.child is link.child) > 1
            )
            is_a_leaf = sum(parent in aliases for _, *aliases in self._links) == 1
            if is_a_leaf and (is_doubled or (is_one_of_several and (shown != {parent} or counts))):
                self._through[parent] = link.column
        own = [table for alias, table in self._tables.items() if alias not in self._through]
        if len(set(own)) < len(own):
            raise Unanswerable
        return rest

    def _is_a_join(self, node: Any) -> bool:
        if not (isinstance(node, exp.EQ) and self._is_a_column(node.this) and self._is_a_column(node.expression)):
            return False
        ends = self._resolved(node.this), self._resolved(node.expression)
        for (child, column), (parent, other) in (ends, ends[::-1]):
            if column.link and column.link.referred is other and child != parent:
                self._links.append((column.link, child, parent))
                return True
        return ends[0][0] != ends[1][0]

    def _with_joins(self, found: s.Selection) -> s.Selection:
        """Names the tables and keys that the planner would not take by itself."""
        links = [link for link, _, parent in self._links if parent not in self._through]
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

    def _groups(self, said: list[Any], columns: list[s.Expression]) -> tuple[s.Expression | Table, ...]:
        shown = {table for column in columns if not s.is_aggregated(column) for table in s.tables_of(column)}
        groups: list[s.Expression | Table] = []
        for group in said:
            if isinstance(group, s.Through) and group.column is group.column.table.key:
                group = group.link
            if isinstance(group, Column):
                is_a_label = "per" in self._allowed and group in group.table.labels and group.table.key
                if group.link and group not in columns and group.link.parent in shown - {group.table}:
                    group = group.link.parent
                elif group is group.table.key or (is_a_label and len(self._tables) > 1):
                    group = group.table
            groups += [group] if group not in columns else []
        return tuple(dict.fromkeys(groups))

    def _shown(self, node: Any) -> list[s.Expression]:
        if isinstance(node, exp.Star):
            return [s.Everything(table) for table in self._tables.values()]
        if isinstance(node, exp.Column) and isinstance(node.this, exp.Star):
            return [s.Everything(self._tables[node.table.lower()])]
        return [self._expression(node)]

    def _is_a_column(self, node: Any) -> bool:
        """SQLite takes a name in double quotes for a text, if no column has it."""
        try:
            return isinstance(node, exp.Column) and bool(self._resolved(node))
        except Unanswerable:
            return False

    def _resolved(self, node: Any) -> tuple[str, Column]:
        for alias, table in self._tables.items():
            for column in table.columns if node.table.lower() in ("", alias) else ():
                if column.title.lower() == node.name.lower():
                    return alias, column
        raise Unanswerable

    def _finest(self) -> Table:
        parents = {parent for _, _, parent in self._links}
        return max(reversed(self._tables.items()), key=lambda each: each[0] not in parents)[1]

    def _expression(self, node: Any, columns: list[s.Expression] | None = None) -> Any:
        match node:
            case exp.Paren() | exp.Alias() | exp.Cast() | exp.Round() | exp.TsOrDsToTimestamp():
                return self._expression(node.this)
            case exp.Literal() if not node.is_string:
                return columns[int(node.name) - 1] if columns and int(node.name) <= len(columns) else float(node.name)
            case exp.Column():
                alias, column = self._resolved(node)
                return s.Through(self._through[alias], column) if alias in self._through else column
            case exp.Count(this=exp.Distinct(expressions=[inner])):
                counted = self._expression(inner)
                is_a_key = isinstance(counted, Column) and counted is counted.table.key and len(self._tables) > 1
                return s.Counted(counted.table) if is_a_key else s.Aggregated("count distinct", counted)
            case exp.Count():
                if isinstance(node.this, exp.Star | None) or "count" in self._allowed:
                    return s.Counted(self._finest())
                return s.Aggregated("count", self._expression(node.this))
            case exp.TimeToStr() if node.args["format"].name in _FORMATS:
                return s.Bucket(_FORMATS[node.args["format"].name], self._expression(node.this))
            case exp.Date() | exp.Quarter():
                return s.Bucket("date" if isinstance(node, exp.Date) else "quarter", self._expression(node.this))
            case exp.Sub() if all(each.name.lower() == "julianday" for each in (node.this, node.expression)):
                return s.Calculated(
                    "days", *(self._expression(each.expressions[0]) for each in (node.this, node.expression))
                )
            case exp.Div(
                this=exp.Mul(this=exp.Literal(name="100.0" | "100"), expression=exp.Sum() | exp.Count() as part)
            ):
                return self._portion(part, node)
            case exp.Mul() if any(each.name == "1.0" for each in (node.this, node.expression)):
                return self._expression(node.expression if node.this.name == "1.0" else node.this)
        if type(node) in _AGGREGATES:
            inner = node.this.expressions[0] if isinstance(node.this, exp.Distinct) else node.this
            return s.Aggregated(_AGGREGATES[type(node)], self._expression(inner))
        if type(node) in _SIGNS:
            one, other = self._expression(node.this), self._expression(node.expression)
            is_a_date = isinstance(one, Column) and one.type == "date"
            return s.Calculated("days" if is_a_date else _SIGNS[type(node)], one, other)
        raise Unanswerable

    def _portion(self, part: Any, node: Any) -> s.Expression:
        if isinstance(node.expression, exp.Subquery):
            return s.Portion(self._expression(part))
        if not isinstance(test := part.this, exp.Case | exp.Predicate | exp.Connector | exp.Not | exp.Paren):
            return s.Calculated(
                "/", s.Calculated("*", 100.0, self._expression(part)), self._expression(node.expression)
            )
        tests = self._tests(test.args["ifs"][0].this if isinstance(test, exp.Case) else test)
        self._part = _joined_by("part", _merged_periods(tests))
        return s.Portion(self._expression(node.expression))

    def _tests(self, node: Any) -> list[s.Test]:
        if isinstance(node, exp.Where | exp.Having | exp.Paren):
            return self._tests(node.this)
        if isinstance(node, exp.And | exp.Or):
            joiner = "or" if isinstance(node, exp.Or) else "and"
            one, other = self._tests(node.this), self._tests(node.expression)
            return [*one, *(_joined_by(joiner, other) if other[0].joiner == "and" else other)]
        is_denied = isinstance(node, exp.Not) or bool(node.args.get("negate"))
        tests = self._plain_tests(node.this.unnest() if isinstance(node, exp.Not) else node, is_denied)
        return tests

    def _plain_tests(self, node: Any, is_denied: bool) -> list[s.Test]:
        subject = self._expression(node.this)
        if isinstance(node, exp.In) and not node.args.get("query"):
            listed = [self._test(subject, "!=" if is_denied else "=", each) for each in node.expressions]
            return [replace(test, joiner="or" if at and not is_denied else "and") for at, test in enumerate(listed)]
        if isinstance(node, exp.In):
            inner = self.statement(node.args["query"])
            is_plain = not inner.order and all(
                each.joiner in ("and", "or") and not s.is_aggregated(each.subject) for each in inner.tests
            )
            is_allowed = ("none" if is_denied else "flatten") in self._allowed
            listed_column: Any = inner.columns[0]
            columns = isinstance(subject, Column) and isinstance(listed_column, Column)
            if is_plain and is_allowed and columns and (tests := self._related(subject, listed_column, inner)):
                return _joined_by("none" if is_denied else "and", tests)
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
            return self.statement(node)
        if isinstance(node, exp.Date):
            return self._value(subject, node.this)
        if self._is_a_column(node):
            return self._resolved(node)[1]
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


def _merged_periods(tests: list[s.Test]) -> list[s.Test]:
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


def _joined_by(joiner: str, tests: list[s.Test]) -> list[s.Test]:
    if not tests or tests[0].joiner != "and":
        raise Unanswerable
    return [replace(tests[0], joiner=joiner), *tests[1:]]


def _flattened(node: Any, connector: type[exp.Connector]) -> list[Any]:
    return list(node.flatten(unnest=False)) if isinstance(node, connector) else [node]
