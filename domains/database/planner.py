"""Turns a selection into the query algebra.

Its rows are those of one table, the grain. Columns of other tables are reached by foreign keys, and tests of tables on
the many side ask only that some related row passes. So a join never counts a row twice because of a test.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from domains.database import selection as s
from domains.database.expressions import Below, Keys, Paths, RolledUp, shown_columns, typed
from domains.database.joins import Tree, Unanswerable
from domains.database.rollup import Rollup, figures_of, rollup_of
from domains.database.schema import Column, Link, Schema, Table
from domains.database.values import Values
from kb.query import algebra as a
from kb.query import reports

Plan = a.Tabular | a.Overall

MAX_KEPT = 500  # trees, and the like

_SET_OPERATIONS = {"both": "intersect", "except": "except", "union": "union"}


class Planner:
    def __init__(self, schema: Schema, values: Values) -> None:
        """It serves for as long as the schema keeps its links."""
        self.schema, self._values = schema, values
        self._tree = lru_cache(MAX_KEPT)(partial(Tree, schema))
        self.main_tree = lru_cache(MAX_KEPT)(self._main_tree)
        self.grain, self.rollup = lru_cache(MAX_KEPT)(self._grain), lru_cache(MAX_KEPT)(self._rollup)

    def plan(self, selection: s.Selection) -> Plan:
        """Raises `Unanswerable`."""
        if not self.schema.still_has(selection):
            raise Unanswerable
        table = self._table(selection)
        if not selection.overall:
            return table
        aggregate: Any = selection.overall
        typed(reports.type_of(overall := a.Overall(aggregate, table)))
        return overall

    def tree(self, shown: Iterable[Table], tests: Sequence[s.Test], banned: Link | None = None) -> Tree:
        subjects = (test.subject for test in tests if test.operator == "has")
        given = tuple(each.link for each in subjects if isinstance(each, Column) and each.link)
        return self._tree(tuple(_tested(tests, *shown)), given, banned)

    def _main_tree(self, selection: s.Selection, banned: Link | None = None) -> Tree:
        tests = s.grouped_tests(selection.tests)[0][1]
        return self.tree(_shown_tables(selection, tests), tests, banned)

    def _grain(self, selection: s.Selection) -> tuple[Table, Paths]:
        if rollup := self.rollup(selection):
            return rollup.root, rollup.paths
        return self.main_tree(selection).grain(_shown_tables(selection, s.grouped_tests(selection.tests)[0][1]))

    def _rollup(self, selection: s.Selection) -> Rollup | None:
        (_, plain), *others = s.grouped_tests(selection.tests)
        if not figures_of(selection) or any(joiner != "none" for joiner, _ in others):
            return None
        return rollup_of(selection, self.main_tree(selection), _shown_tables(selection, plain))

    def repeated(self, selection: s.Selection) -> list[s.Aggregated]:
        """The sums and averages that take in a row once for each row of the grain that refers to it."""
        figures = figures_of(selection)
        if not (sums := [it for it in figures if isinstance(it, s.Aggregated) and it.aggregate in ("sum", "avg")]):
            return []
        _, paths = self.grain(selection)
        once = {table for table, path in paths.items() if all(link.column.contents.is_unique for link in path)}
        return [it for it in sums if once.isdisjoint(tables := s.tables_of(it)) and paths.keys() >= set(tables)]

    def _table(self, selection: s.Selection) -> a.Tabular:
        if any(map(s.is_aggregated, selection.groups)):
            raise Unanswerable
        (_, plain), *others = s.grouped_tests(selection.tests)
        narrowing, combining, part = list[a.Set](), list[tuple[str, list[s.Test]]](), None
        for joiner, tests in others:
            root, _ = self.grain(selection)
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
            found = typed(reports.combined(operator, found, self._report(selection, tests, [], None)))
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
        of_groups = [some for some in s.alternatives(tests) if any(s.is_aggregated(each.subject) for each in some)]
        of_rows = [test for some in s.alternatives(tests) if some not in of_groups for test in some]
        if rollup := self.rollup(selection):
            root, (rows, keys) = rollup.root, self._rolled_up(rollup, tree, of_rows)
            members = _all([root.kind, rows, *narrowing])
        else:
            root, paths = tree.grain(shown)
            members = _all([root.kind, self._members(root, of_rows, tree, paths), *narrowing])
            keys = Keys(root, paths, members, part)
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
        return typed(reports.report(members, columns, **clauses, limit=1 if ties else limit, ties=ties))

    def _rolled_up(self, rollup: Rollup, tree: Tree, tests: list[s.Test]) -> tuple[a.Set, Keys]:
        """A test of a table that lies towards a figure narrows that figure. Any other narrows the root's rows."""
        root, paths, ways, homes, plain = rollup

        def branch(some: list[s.Test]) -> set[Link]:
            return {ways[table][0] for table in _tested(some) if table not in paths}

        alternatives, below = s.alternatives([test for test in tests if not _only_names_the_way(test, rollup)]), {}
        for figure, home in homes.items():
            own = [test for some in alternatives if ways[home][0] in branch(some) for test in some]
            rows = _all([home.kind, self._members(home, own, tree.within(_tested(own, home)))])
            below[figure] = Below(ways[home], rows, Keys(home, tree.single(home)))
        downwards = {ways[home][0] for home in homes.values()}
        rest = [test for some in alternatives if downwards.isdisjoint(branch(some)) for test in some]
        upper = tree.within(_tested(rest, root, *plain))
        single = {table: path for table, path in paths.items() if table in upper.tables}
        return self._members(root, rest, upper, single), RolledUp(root, paths, below)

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
            tables = set(_tested(some))
            nearest_first = [root] if tables <= single.keys() else sorted(paths, key=lambda table: table not in tables)
            reaches = ((table, single if table is root else tree.single(table)) for table in nearest_first)
            home, reach = next((each for each in reaches if tables <= each[1].keys()), (None, single))
            if home and (len(some) == 1 or all(test.operator != "has" for test in some)):
                keys = Keys(home, reach)
                own[home].append(a.either(*(self._passes(test, keys) for test in some)))
            else:  # each alternative has joins of its own, so that one with no related row does not rule out the rest
                return _all([self._either(root, some, tests)])
        for table, path in sorted(paths.items(), key=lambda each: -len(each[1])):
            if path and (near := path[-1].other_end(table)) and table in single and not own[table]:
                end = path[-1].referred if path[-1].parent is table else path[-1].column
                own[root].append(a.Not(a.Missing(Keys(root, single).of(end, as_stored=True))))
            elif path:
                relation = path[-1].relation if path[-1].parent is table else path[-1].relation.inverse
                own[near].append(a.Join(relation, _all([table.kind, *own[table]])))
        return _all(own[root])

    def _either(self, root: Table, some: list[s.Test], tests: list[s.Test]) -> a.Set:
        if len(some) == 1:
            raise Unanswerable
        rest = [test for test in tests if test not in some]
        return a.either(*(self._members(root, [*rest, replace(test, joiner="and")]) for test in some))

    def _passes(self, test: s.Test, keys: Keys) -> a.Set:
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

    def _compared(self, subject: s.Expression, sign: Any, value: s.Value, keys: Keys) -> a.Set:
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
                table = replace(table, columns=(Keys(*self.grain(value)).of(last),), distinct=False)
            bound = a.Overall(extreme, table)
            return a.Compare(key, sign, typed(bound if reports.type_of(bound) == held else None))
        if isinstance(value, Column):
            return a.Compare(key, sign, typed(keys.of(value) if value.type == held and value != subject else None))
        if held != ("date" if isinstance(value, s.Period) else "text" if isinstance(value, str) else "number"):
            raise Unanswerable
        if isinstance(value, s.Period):
            if sign == "=":
                return typed(reports.during(key, value.first, value.last))
            return a.Compare(key, sign, value.first if sign in ("<", ">=") else value.last)
        if isinstance(value, str) and sign == "=" and (column := s.column_of(subject)):
            return a.either(*(a.Compare(key, "=", each) for each in self._values.spellings(column, value)))
        return a.Compare(key, sign, value)


def _shown_tables(selection: s.Selection, tests: Sequence[s.Test]) -> list[Table]:
    figures = [test.subject for test in tests if s.is_aggregated(test.subject)]
    parts = (*selection.columns, *selection.groups, *(each.by for each in selection.order), *figures)
    return list(dict.fromkeys(table for part in parts for table in s.tables_of(part)))


def _tested(tests: Sequence[s.Test], *others: Table) -> list[Table]:
    return [*others, *(it for test in tests for part in (test.subject, *test.values) for it in s.tables_of(part))]


def _only_names_the_way(test: s.Test, rollup: Rollup) -> bool:
    on_the_way = {
        end for home in rollup.homes.values() for link in rollup.ways[home] for end in (link.child, link.column)
    }
    return test.operator == "has" and test.subject in on_the_way


def _all(parts: Iterable[a.Set]) -> a.Set:
    return a.conjunction(frozenset(each for part in parts for each in a.conjuncts(part)))
