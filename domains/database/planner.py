"""Turns a selection into the query algebra.

Its rows are those of one table, the grain. Columns of other tables are reached by foreign keys, and tests of tables on
the many side ask only that some related row passes. So a join never counts a row twice because of a test.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from domains.database import selection as s
from domains.database.joins import Tree, Unanswerable
from domains.database.schema import Column, Link, Schema, Table
from domains.database.values import Values
from kb.query import algebra as a
from kb.query import reports

T = TypeVar("T")
Plan = a.Tabular | a.Overall
Paths = Mapping[Table, tuple[Link, ...]]

_SET_OPERATIONS = {"both": "intersect", "except": "except", "union": "union"}
_CALENDAR: dict[str, Any] = {"month": "year_month", "month of year": "month"}


def shown_columns(selection: s.Selection) -> list[s.Expression]:
    """One for each column of the result."""
    found: list[s.Expression] = []
    for column in selection.columns:
        if isinstance(column, s.Bucket) and column.part == "quarter":
            found.append(s.Bucket("year", column.of))
        found += column.table.columns if isinstance(column, s.Everything) else [column]
    return list(dict.fromkeys(found))


class Planner:
    def __init__(self, schema: Schema, values: Values) -> None:
        self._schema, self._values = schema, values

    def plan(self, selection: s.Selection) -> Plan:
        """Raises `Unanswerable`."""
        table = self._table(selection)
        if not selection.overall:
            return table
        aggregate: Any = selection.overall
        _typed(reports.type_of(overall := a.Overall(aggregate, table)))
        return overall

    def tree(self, shown: Iterable[Table], tests: Sequence[s.Test], banned: Sequence[Link] = ()) -> Tree:
        tables = [table for test in tests for part in (test.subject, *test.values) for table in s.tables_of(part)]
        subjects = (test.subject for test in tests if test.operator == "has")
        given = [each.link for each in subjects if isinstance(each, Column) and each.link]
        return Tree(self._schema, [*shown, *tables], given, banned)

    def main_tree(self, selection: s.Selection, banned: Sequence[Link] = ()) -> Tree:
        tests = s.grouped_tests(selection.tests)[0][1]
        return self.tree(_shown_tables(selection, tests), tests, banned)

    def grain(self, selection: s.Selection) -> tuple[Table, Paths]:
        return self.main_tree(selection).grain(_shown_tables(selection, s.grouped_tests(selection.tests)[0][1]))

    def repeated(self, selection: s.Selection) -> list[s.Aggregated]:
        """The sums and averages that take in a row once for each row of the grain that refers to it."""
        _, paths = self.grain(selection)
        once = {table for table, path in paths.items() if all(link.column.contents.is_unique for link in path)}
        figures = (*selection.columns, *(each.by for each in selection.order), *(it.subject for it in selection.tests))
        sums = (part for each in figures for part in s.parts_of(each) if isinstance(part, s.Aggregated))
        return [it for it in sums if it.aggregate in ("sum", "avg") and once.isdisjoint(s.tables_of(it))]

    def _table(self, selection: s.Selection) -> a.Tabular:
        if any(map(s.is_aggregated, selection.groups)):
            raise Unanswerable
        (_, plain), *others = s.grouped_tests(selection.tests)
        root, _ = self.grain(selection)
        narrowing, combining, part = list[a.Set](), list[tuple[str, list[s.Test]]](), None
        for joiner, tests in others:
            if joiner == "part":
                part = self._members(root, tests)
            elif joiner == "none":
                narrowing.append(a.negate(self._members(root, tests)))
            elif joiner == "both" and self._is_about_many(root, tests):
                narrowing.append(self._members(root, tests))
            else:
                combining.append((_SET_OPERATIONS[joiner], tests))
        found: a.Tabular = self._report(selection, plain, narrowing, part)
        if combining and (selection.order or all(map(s.is_aggregated, selection.columns))):
            raise Unanswerable
        for operator, tests in combining:
            found = _typed(reports.combined(operator, found, self._report(selection, tests, [], None)))
        return found

    def _is_about_many(self, root: Table, tests: list[s.Test]) -> bool:
        tree = self.tree([root], tests)
        is_plain = not any(s.is_aggregated(test.subject) for test in tests)
        return is_plain and len(tree.single(root)) < len(tree.tables)

    def _report(
        self, selection: s.Selection, tests: list[s.Test], narrowing: list[a.Set], part: a.Set | None
    ) -> a.Report:
        shown = _shown_tables(selection, tests)
        tree = self.tree(shown, tests)
        root, paths = tree.grain(shown)
        of_groups = [some for some in s.alternatives(tests) if any(s.is_aggregated(each.subject) for each in some)]
        of_rows = [test for some in s.alternatives(tests) if some not in of_groups for test in some]
        members = _all([root.kind, self._members(root, of_rows, tree, paths), *narrowing])
        keys = _Keys(root, paths, members, part)
        shown_as = shown_columns(selection)
        columns = [keys.of(column, as_stored=True) for column in shown_as]
        order = [a.Ordering(keys.of(each.by), each.descending) for each in selection.order]
        having = _all(a.either(*(self._passes(test, keys) for test in some)) for some in of_groups)
        groups = [key for group in selection.groups for key in keys.identifying(group)]
        is_grouped = bool(of_groups) or any(map(s.is_aggregated, (*shown_as, *(each.by for each in selection.order))))
        if part is not None and not keys.has_a_portion:
            raise Unanswerable
        distinct = selection.distinct or (bool(groups) and not is_grouped)
        if is_grouped:
            ranked = zip(order, selection.order, strict=True)
            groups += [key.key for key, said in ranked if not s.is_aggregated(said.by)]
            distinct = distinct and not order
        elif distinct and any(each.key not in columns for each in order):
            order = [replace(each, key=a.Fold("max" if each.descending else "min", each.key)) for each in order]
            distinct, groups = False, []
        else:
            groups = []
        if selection.limit == s.BEST and order and not is_grouped and not isinstance(order[0].key, a.Fold):
            members = _all([members, a.Not(a.Missing(order[0].key))])  # with no figure, all would tie
        limit, ties = selection.limit, selection.limit == s.BEST
        if order and not (ties or distinct):  # rows that tie stay in the order of their keys
            is_folded = is_grouped or isinstance(order[0].key, a.Fold)
            own = groups if is_folded else [keys.of(root.key, as_stored=True)] if root.key else []
            order += [a.Ordering(key, False) for key in own if all(key != each.key for each in order)]
        clauses: dict[str, Any] = {"groups": groups, "having": having, "distinct": distinct, "order": order}
        return _typed(reports.report(members, columns, **clauses, limit=1 if ties else limit, ties=ties))

    def _members(
        self, root: Table, tests: list[s.Test], tree: Tree | None = None, single: Paths | None = None
    ) -> a.Set:
        """The rows of the root that pass the tests, with a row in each table of the tree."""
        tree = tree or self.tree([root], tests)
        paths, single = tree.paths_from(root), single or {root: ()}
        own: dict[Table, list[a.Set]] = {table: [] for table in paths}
        for some in s.alternatives(tests):
            if any(s.is_aggregated(test.subject) for test in some):
                raise Unanswerable
            tables = {table for test in some for part in (test.subject, *test.values) for table in s.tables_of(part)}
            homes = (
                home
                for home in ([root] if tables <= single.keys() else []) or sorted(paths, key=lambda t: t not in tables)
            )
            home = next(
                (each for each in homes if tables <= (single if each is root else tree.single(each)).keys()), None
            )
            if home and (len(some) == 1 or all(test.operator != "has" for test in some)):
                keys = _Keys(home, single if home is root else tree.single(home))
                own[home].append(a.either(*(self._passes(test, keys) for test in some)))
            else:  # each alternative has joins of its own, so that one with no related row does not rule out the rest
                return _all(self._either(root, each, tests) for each in [some])
        for table, path in sorted(paths.items(), key=lambda each: -len(each[1])):
            if path and (near := path[-1].other_end(table)) and table in single and not own[table]:
                end = path[-1].referred if path[-1].parent is table else path[-1].column
                own[root].append(a.Not(a.Missing(_Keys(root, single).of(end, as_stored=True))))
            elif path:
                relation = path[-1].relation if path[-1].parent is table else path[-1].relation.inverse
                own[near].append(a.Join(relation, _all([table.kind, *own[table]])))
        return _all(own[root])

    def _either(self, root: Table, some: list[s.Test], tests: list[s.Test]) -> a.Set:
        if len(some) == 1:
            raise Unanswerable
        rest = [test for test in tests if test not in some]
        return a.either(*(self._members(root, [*rest, replace(test, joiner="and")]) for test in some))

    def _passes(self, test: s.Test, keys: "_Keys") -> a.Set:
        subject, operator = test.subject, test.operator
        if isinstance(subject, Table) or operator == "has":
            is_to_itself = isinstance(subject, Column) and subject.link and subject.link.parent is subject.table
            return a.Not(a.Missing(keys.of(subject))) if is_to_itself else a.ANYTHING
        key = keys.of(subject)
        if operator in ("missing", "present"):
            is_text = reports.type_of(key) == "text"
            texts = {"", *(column.contents.blanks if (column := s.column_of(subject)) else ())} if is_text else ()
            blank = a.either(a.Missing(key), *(a.Compare(key, "=", each) for each in texts))
            return blank if operator == "missing" else a.Not(blank)
        if operator in s.PATTERNS:
            how: Any = "contains" if operator == "lacks" else operator
            found = a.Matches(keys.of(subject, as_stored=True), how, str(test.values[0]))
            return a.Not(found) if operator == "lacks" else found
        if operator == "between":
            low, high = test.values
            if isinstance(low, float) and isinstance(high, float):
                low, high = sorted((low, high))
            return _all([self._compared(subject, ">=", low, keys), self._compared(subject, "<=", high, keys)])
        if operator in ("!=", "not in"):
            return a.negate(self._compared(subject, "=", test.values[0], keys))
        return self._compared(subject, "=" if operator == "in" else operator, test.values[0], keys)

    def _compared(self, subject: s.Expression, sign: Any, value: s.Value, keys: "_Keys") -> a.Set:
        key = keys.of(subject)
        held = reports.type_of(key)
        if isinstance(value, s.Selection):
            if sign == "=" and not value.overall:
                return a.Among(keys.of(subject, as_stored=True), self._table(value))
            # Of several figures, "more than" means more than all of them.
            extreme: Any = value.overall or ("min" if "<" in sign else "max")
            table = self._table(value)
            last = value.columns[-1]
            if isinstance(table, a.Report) and isinstance(last, Column) and last.measure.converted and not table.groups:
                table = replace(table, columns=(_Keys(*self.grain(value)).of(last),), distinct=False)
            bound = a.Overall(extreme, table)
            return a.Compare(key, sign, _typed(bound if reports.type_of(bound) == held else None))
        if isinstance(value, Column):
            return a.Compare(key, sign, _typed(keys.of(value) if value.type == held and value != subject else None))
        if held != ("date" if isinstance(value, s.Period) else "text" if isinstance(value, str) else "number"):
            raise Unanswerable
        if isinstance(value, s.Period):
            if sign == "=":
                return _typed(reports.during(key, value.first, value.last))
            return a.Compare(key, sign, value.first if sign in ("<", ">=") else value.last)
        if isinstance(value, str) and sign == "=" and (column := s.column_of(subject)):
            return a.either(*(a.Compare(key, "=", each) for each in self._values.spellings(column, value)))
        return a.Compare(key, sign, value)


class _Keys:
    """Expressions as figures of a row of the root."""

    def __init__(self, root: Table, paths: Paths, members: a.Set = a.ANYTHING, part: a.Set | None = None) -> None:
        self._root, self._paths, self._members, self._part = root, paths, members, part
        self.has_a_portion = False

    def of(self, node: Any, *, as_stored: bool = False) -> Any:
        match node:
            case float():
                return node
            case Column():
                return self._reached(node.table, node.stored if as_stored else node.measure)
            case s.Through(Column(link=Link() as link), column) if column.table is link.parent:
                return self._reached(link.child, a.Via(link.relation, column.stored if as_stored else column.measure))
            case s.Counted(table):
                if table is self._root:
                    return a.Fold("count")
                return a.Fold("count", self.identifying(table)[0], distinct=True)
            case s.Aggregated(aggregate, inner) if not s.is_aggregated(inner):
                is_a_count: Any = aggregate.startswith("count")
                name: Any = "count" if is_a_count else aggregate
                return a.Fold(name, self.of(inner, as_stored=is_a_count), distinct=aggregate == "count distinct")
            case s.Calculated(sign, one, other) if one != other:
                return _typed(reports.formula(sign, self.of(one), self.of(other)))
            case s.Bucket(part, inner):
                return a.DatePart(_CALENDAR.get(part, part), self.of(inner))
            case s.Portion(inner) if isinstance(whole := self.of(inner), a.Fold):
                self.has_a_portion = True
                if self._part is None:
                    everyone = a.Overall("sum", _typed(reports.report(self._members, [whole])))
                    return a.Formula("/", a.Formula("*", 100.0, whole), everyone)
                return a.Formula("/", a.Formula("*", 100.0, replace(whole, among=self._part)), whole)
        raise Unanswerable

    def identifying(self, group: s.Expression | Table) -> list[a.Key]:
        if not isinstance(group, Table):
            return [self.of(each) for each in shown_columns(s.Selection((group,)))]
        path = _typed(self._paths.get(group))
        referred = [path[-1].referred, *dict(path[-1].also).values()] if path and path[-1].parent is group else []
        return [self.of(each, as_stored=True) for each in ([group.key] if group.key else referred or group.columns)]

    def _reached(self, table: Table, key: a.Key) -> a.Key:
        for link in reversed(_typed(self._paths.get(table))):
            key, table = (
                a.Via(link.relation if link.parent is table else link.relation.inverse, key),
                link.other_end(table),
            )
        return key


def _shown_tables(selection: s.Selection, tests: Sequence[s.Test]) -> list[Table]:
    figures = [test.subject for test in tests if s.is_aggregated(test.subject)]
    parts = (*selection.columns, *selection.groups, *(each.by for each in selection.order), *figures)
    return list(dict.fromkeys(table for part in parts for table in s.tables_of(part)))


def _all(parts: Iterable[a.Set]) -> a.Set:
    return a.conjunction(frozenset(each for part in parts for each in a.conjuncts(part)))


def _typed(found: T | None) -> T:
    if found is None:
        raise Unanswerable
    return found
