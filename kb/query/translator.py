"""Translates sets and keys into a plan: a set into a condition on a row, and a key into an expression over it.

A set is listed by filtering its kind's table, and the order of work is left to the database.
A test of a missing figure is unknown, as NULL is in SQL: neither it nor its negation holds.
"""

import re
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from kb.errors import KnowledgeBaseError
from kb.query import algebra as a
from kb.query.builder import Builder, Scope
from kb.query.catalog import Catalog, Kind, Measure, Relation, Rows
from kb.query.formats import converted
from kb.query.plan import COUNT, FALSE, NULL, TRUE, UNKNOWN, Cell, Compound, Expr, Op, Select, Slot, all_of, op
from kb.query.reports import type_of
from kb.query.terms import notation
from kb.query.things import Thing

LAST_PLACE = 2**31  # in a ranking; a larger number may not fit the database's integers

_PATTERNS = {"contains": "%{}%", "starts": "{}%", "ends": "%{}", "is": "{}"}


class Subject(NamedTuple):
    """One thing at a time, in the rows of a scope."""

    id: Cell
    kind: str | None  # None where all kinds share their ids
    scope: Scope


class Translator(Builder):
    """Makes one plan."""

    def __init__(self, catalog: Catalog, dialect: str) -> None:
        super().__init__(catalog)
        self._dialect = dialect

    # Statements

    def listing(self, members: a.Set, key: a.Key | None, kind: str | None) -> Select:
        """Each member's cells, then its figure."""
        subject, home = self.once(members, kind), self.catalog.homes[kind]
        if not self.at_hand(home.rows, subject.id):  # the outer join makes SQLite start from the members
            subject = subject._replace(id=self.scan(home.rows, subject.scope, subject.id, outer=True)[0])
        cells = [Cell(subject.id.alias, column) for column in home.shown]
        return subject.scope.select(*cells, self.figure(key, subject) if key else NULL)

    def count(self, members: a.Set, kind: str | None) -> Select:
        return self.once(members, kind).scope.select(COUNT)

    def scalar(self, question: a.Scalar) -> Select:
        match question:
            case a.Count(members):
                counts = [self.count(members, kind) for kind in self.catalog.spaces(a.kinds_of(members))]
                total: Expr = self.slot(0)
                for count in counts if len(counts) > 1 else ():
                    total = op("+", total, count)
                return counts[0] if len(counts) == 1 else Select((total,))
            case a.Summary(aggregate, key, members):
                subject = self.once(members, self._kind(members, key))
                return subject.scope.select(op(aggregate, self.figure(key, subject)))
        scope, cells = self.read((question.table, "rows"), lambda: self.table(question.table))
        return scope.select(COUNT if question.aggregate == "count" else op(question.aggregate, cells[-1]))

    def table(self, table: a.Tabular) -> Select:
        if isinstance(table, a.Combined):
            parts = table.one, table.other
            scope, cells = self.read(table, lambda: Compound(table.operator, tuple(map(self._part, parts))))
            return scope.select(*cells, order=tuple(op("nulls last", cell) for cell in cells))
        subject = self.once(table.members, self._kind(table.members, *table.columns))
        for key in sorted(table.groups, key=notation) or (table.columns if table.distinct else ()):
            subject.scope.known[key, subject.id] = self.told_apart(key, subject)  # for the order and the tests too
        columns = [self.figure(key, subject) for key in table.columns]
        ranked = [self.figure(self._ordered(by.key), subject) for by in table.order]
        groups = tuple(self.figure(key, subject) for key in sorted(table.groups, key=notation))
        clauses = {"groups": groups, "having": self.holds(table.having, subject), "distinct": table.distinct}
        limit = None if table.limit is None else self.slot(min(table.limit, LAST_PLACE))

        def in_order(figures: Sequence[Expr], then: Iterable[Expr] = ()) -> tuple[Expr, ...]:
            ways = [op("descending", it) if by.descending else it for it, by in zip(figures, table.order, strict=True)]
            return tuple(op("nulls last", way) for way in (*ways, *(it for it in then if it not in figures)))

        if not (table.ties and ranked and limit):
            # The columns break ties, so that any database gives the same rows in the same order.
            order = in_order(ranked, columns) if ranked or groups or limit else ()
            return subject.scope.select(*columns, **clauses, order=order, limit=limit)
        rows, cells = self.read((table, "all"), lambda: subject.scope.select(*columns, *ranked, **clauses))
        rank = Op("rank", in_order(cells[len(columns) :]))
        placed, (*shown, place) = self.read((table, "placed"), lambda: rows.select(*cells[: len(columns)], rank))
        placed.where.append(op("<=", place, limit))
        return placed.select(*shown, order=(place, *(op("nulls last", cell) for cell in shown)))

    def _part(self, table: a.Tabular) -> Select:
        """Read from a definition, since a part of a compound may have no order or limit of its own."""
        scope, cells = self.read((table, "rows"), lambda: self.table(table))
        return scope.select(*cells)

    def _kind(self, members: a.Set, *keys: a.Operand) -> str | None:
        """Where each kind has its own table, the one that these are about."""
        kinds = a.common_kinds([a.kinds_of(members), *map(a.owners_of, keys)])
        if len(spaces := self.catalog.spaces(kinds)) > 1:
            raise KnowledgeBaseError(f"{notation(members)} does not say which table it is about.")
        return spaces[0] if spaces else next(iter(self.catalog.homes))

    # Sets

    def listed(self, members: a.Set, kind: str | None) -> Subject:
        scope = self.scope()
        subject = Subject(self.scan(self.catalog.homes[kind].rows, scope)[0], kind, scope)
        scope.where.append(self.holds(members, subject))
        return subject

    def once(self, members: a.Set, kind: str | None) -> Subject:
        subject = self.listed(members, kind)
        if not subject.scope.repeats:
            return subject
        scope, [cell] = self.read(subject.id, lambda: subject.scope.select(subject.id, distinct=True))
        return Subject(cell, kind, scope)

    def holds(self, members: a.Set, subject: Subject) -> Expr:
        match members:
            case Thing():
                return self._is_one_of([members], subject)
            case a.Anything():
                return TRUE
            case Kind(_, rows):
                if not _may_be(subject, members.kinds):
                    return FALSE
                if self.at_hand(rows, subject.id):
                    return self.matching(rows, subject.id.alias)
                return op("exists", (scope := self.scope()).select(self.scan(rows, scope, subject.id)[0]))
            case a.Join(relation, objects):
                return self._related(relation, objects, subject)
            case a.Every(relation, objects):
                kind = self.catalog.space(relation.inverse.subjects(None))
                everyone = self.inner((objects, kind, "count"), lambda: self.count(objects, kind))
                tally = op("or zero", self.figure(a.Tally(relation, objects), subject))
                return all_of(op(">", tally, self.slot(0)), op("=", tally, everyone))
            case a.And(parts):
                return all_of(*[self.holds(part, subject) for part in self.in_order(parts)])
            case a.Or(parts):
                things = [part for part in parts if isinstance(part, Thing)]
                others = [self.holds(part, subject) for part in self.in_order(parts.difference(things))]
                return Op("or", (*([self._is_one_of(things, subject)] if things else []), *others))
            case a.Not(part):
                return op("not", self.holds(part, subject))
            case a.Each(inner):
                return self.holds(inner, subject)
            case a.Best():
                return self.is_best(members, subject)
            case a.Missing(key):
                return op("missing", self.figure(key, subject))
            case a.Matches(key):
                return self._passes(key, subject, lambda text: self._matches(text, members))
            case a.Among(key, table):
                return self._passes(key, subject, lambda figure: op("in", figure, self._values_of(table)))
        return self._passes(members.key, subject, lambda figure: self.compared(figure, members, subject))

    def in_order(self, parts: frozenset[a.Set]) -> list[a.Set]:
        return sorted(parts, key=notation)

    def _is_one_of(self, things: list[Thing], subject: Subject) -> Expr:
        ids = [thing.row_id for thing in things if subject.kind in (None, thing.kind)]
        return self.one_of(subject.id, sorted(ids, key=str)) if ids else FALSE

    def is_best(self, best: a.Best, subject: Subject) -> Expr:
        if (figure := self.figure(best.key, subject)) is NULL:
            return FALSE

        def leading() -> Select:
            rival = self.once(best.members, subject.kind)
            return self.leading_figures(best, self.figure(best.key, rival), rival.scope)

        wins = op("in", figure, self.inner((best, subject.kind, "figures"), leading))
        return op("surely", all_of(self.holds(best.members, subject), wins))

    def leading_figures(self, best: a.Best, figure: Expr, scope: Scope) -> Select:
        """The figures in the places wanted. Past the first place, things that tie take up one."""
        scope.where.append(op("present", figure))
        skipped, count = (self.slot(min(number, LAST_PLACE)) for number in (best.rank - 1, best.count or 1))
        order = (op("descending", figure) if best.highest else figure,)
        return scope.select(figure, order=order, distinct=best.rank > 1, limit=count, offset=skipped)

    # Relations

    def path(self, relation: Relation, objects: a.Set) -> tuple[Sequence[Rows], str | None]:
        """The hops to an object, and on to its own row if it has one that could be tested. Then its kind."""
        kind = self.catalog.space(relation.inverse.subjects(None))
        at_home = kind is not None and not isinstance(objects, Thing)
        return (*relation.hops, self.catalog.homes[kind].hop) if at_home else relation.hops, kind

    def _related(self, relation: Relation, objects: a.Set, subject: Subject) -> Expr:
        if not _may_be(subject, relation.subjects(None)):
            return FALSE
        path, kind = self.path(relation, objects)
        cell, hops = self.leave(path, subject.id)
        if not hops:
            test = self.tested(objects, Subject(cell, kind, subject.scope))
            test = test if isinstance(objects, Thing) else op("surely", test)
        elif self.starts_from(objects, relation):

            def subjects() -> Select:
                start, end = self.follow(hops, scope := self.scope())
                scope.where.append(self.reached(relation, objects, Subject(end, kind, scope)))
                return scope.select(start)

            test = self.among(cell, self.inner((*hops, objects), subjects))
        else:
            _, end = self.follow(hops, scope := self.scope(), cell)
            scope.where.append(self.tested(objects, Subject(end, kind, scope)))
            test = op("exists", scope.select(TRUE))
        return all_of(self.present(cell), test)

    def starts_from(self, objects: a.Set, relation: Relation) -> bool:
        """Whether to list the objects' subjects once. SQLite would read a table with no index again for each row."""
        return self._dialect == "sqlite"

    def tested(self, objects: a.Set, end: Subject) -> Expr:
        """A condition on the far end of a pair that has been found."""
        return self.holds(objects, end)

    def reached(self, relation: Relation, objects: a.Set, end: Subject) -> Expr:
        """The same condition, where it may also serve to find the pairs."""
        return self.holds(objects, end)

    def among(self, cell: Cell, ids: Select) -> Expr:
        return op("in", cell, ids)

    # Tests of figures

    def _passes(self, key: a.Key, subject: Subject, test: Callable[[Expr], Expr]) -> Expr:
        if isinstance(key, Measure) and not self.catalog.is_unique(key.rows, 0):  # any of the thing's texts will do
            _, value = self.scan(key.rows, scope := self.scope(), subject.id)
            return op("=", scope.select(op("ever", test(value))), self.slot(1))
        return UNKNOWN if (figure := self.figure(key, subject)) is NULL else test(figure)

    def compared(self, figure: Expr, comparison: a.Compare, subject: Subject) -> Expr:
        bound, sign = comparison.bound, comparison.operator
        if isinstance(bound, date):  # a whole day, whatever the time in it
            since, until = (self.slot(str(day)) for day in (bound, bound + timedelta(bound < date.max)))
            if sign == "=":
                return all_of(op(">=", figure, since), op("<", figure, until))
            return op(">=" if ">" in sign else "<", figure, since if sign in ("<", ">=") else until)
        if isinstance(bound, str):
            _check_letters(comparison.key, bound)
        if sign != "=":
            self._ordered(comparison.key)
        if isinstance(bound, a.Value):
            bound = a.Summary("min" if "<" in sign else "max", bound.key, bound.members)
        other = self.slot(bound) if isinstance(bound, str) else self.figure(bound, subject)
        return UNKNOWN if other is NULL else op(sign, figure, other)

    def _matches(self, text: Expr, match: a.Matches) -> Expr:
        _check_letters(match.key, wanted := match.text.lower())
        text = text if type_of(match.key) == "text" else op("as text", text)
        for letter in sorted(set(wanted)):
            if not letter.isascii() and len(capital := letter.upper()) == 1 and capital != letter:
                text = op("replace", text, self.slot(capital), self.slot(letter))  # lower() may know only ASCII
        return op("like", text, self.slot(_PATTERNS[match.how].format(re.sub("([%_!])", r"!\1", wanted))))

    def _values_of(self, table: a.Tabular) -> Select:
        scope, cells = self.read((table, "rows"), lambda: self.table(table))
        scope.where.append(op("present", cells[0]))
        return scope.select(cells[0])

    # Figures

    def figure(self, key: a.Operand, subject: Subject) -> Expr:
        what: Hashable = key, subject.id
        if what not in (known := subject.scope.known):
            known[what] = self.worked_out(key, subject) if _may_be(subject, a.owners_of(key)) else NULL
        return known[what]  # type: ignore[no-any-return]

    def worked_out(self, key: a.Operand, subject: Subject) -> Expr:
        match key:
            case int() | float():
                return self.number(key)
            case Measure(_, rows):
                key = self.current(key)
                if self.at_hand(rows, subject.id) and not rows.where:
                    value: Expr = Cell(subject.id.alias, rows.columns[1])
                else:
                    value = (scope := self.scope()).select(self.scan(rows, scope, subject.id)[1])
                if key.format and key.format.doubt:
                    raise KnowledgeBaseError(key.format.doubt)
                if key.format and key.converted:
                    return converted(value, key.type, key.format, self.slot)
                return op(f"as {key.type}", value) if key.converted else value
            case a.Formula(sign, one, other):
                return op(sign, self.figure(one, subject), self.figure(other, subject))
            case a.DatePart(part, day):
                return NULL if (figure := self.figure(day, subject)) is NULL else op(part, figure)
            case a.Count() | a.Summary() | a.Overall():
                return self.inner((key, "scalar"), lambda: self.scalar(key))
            case a.Fold(aggregate, inner, among, distinct):
                if inner is not None and aggregate in ("min", "max"):
                    self._ordered(inner)
                folded = () if inner is None else ((self.told_apart if distinct else self.figure)(inner, subject),)
                fold = Op(f"{aggregate} distinct" if distinct and folded else aggregate, folded)
                return fold if among == a.ANYTHING else op("filter", fold, self.holds(among, subject))
            case a.Tally(relation, objects):
                return op("or zero", self.folded("count", None, relation, objects, subject))
            case a.Across(aggregate, inner, relation, objects):
                figure = self.folded(aggregate, inner, relation, objects, subject)
                return op("or zero", figure) if a.is_a_count(key) else figure
            case a.Via(relation, inner):
                return self._via(relation, inner, subject)
        raise KnowledgeBaseError(f"This data cannot give {notation(key)}.")

    def told_apart(self, key: a.Key, subject: Subject) -> Expr:
        """The figure by which groups and distinct values differ."""
        return self.figure(key, subject)

    def current(self, measure: Measure) -> Measure:
        """The one to go by, where the data may have changed since it was declared."""
        return measure

    def _ordered(self, key: a.Key) -> a.Key:
        if isinstance(it := _innermost(key), Measure) and (format := self.current(it).format) and format.disorder:
            raise KnowledgeBaseError(format.disorder)
        return key

    def number(self, number: float) -> Slot:
        """A whole number is bound as one, so that an index of integers serves."""
        if abs(number) < 2**53 and number == int(number):
            return self.slot(int(number))
        return self.slot(float(max(-sys.float_info.max, min(number, sys.float_info.max))))

    def _via(self, relation: Relation, key: a.Key, subject: Subject) -> Expr:
        path, kind = self.path(relation, a.ANYTHING)
        if not all(self.catalog.is_unique(hop, 0) for hop in path):
            return self.folded("only", key, relation, a.ANYTHING, subject)
        cell, hops = self.leave(path, subject.id)
        if (what := (relation, subject.id)) not in (known := subject.scope.known):
            known[what] = self.follow(hops, subject.scope, cell, outer=True) if hops else (cell, cell)
        end = known[what][1]
        figure = self.figure(key, Subject(end, kind, subject.scope))
        if isinstance(key, Measure) or figure is NULL:
            return figure
        # With no row joined there is no figure, not a tally of none.
        return op("if", op("present", end if end.column else Cell(end.alias, relation.hops[-1].columns[0])), figure)

    def folded(self, aggregate: str, key: a.Key | None, relation: Relation, objects: a.Set, subject: Subject) -> Expr:
        """Over the things that the subject is related to, from a table of every subject's figure."""
        path, kind = self.path(relation, objects if key is None else a.ANYTHING)
        cell, hops = self.leave(path, subject.id)
        if not hops:  # the subject's own row names the one object
            return self.correlated(aggregate, key, relation, objects, subject)

        def grouped() -> Select:
            start, end = self._pairs(hops, relation, objects, kind)
            return end.scope.select(start, self._fold(aggregate, key, end), groups=(start,))

        owner, figure = self.define((aggregate, key, *hops, objects), grouped, stored=True)
        subject.scope.add(owner.alias, op("=", owner, cell), outer=True)
        return figure

    def correlated(
        self, aggregate: str, key: a.Key | None, relation: Relation, objects: a.Set, subject: Subject
    ) -> Expr:
        """The same figure, worked out for each row by itself."""
        path, kind = self.path(relation, objects if key is None else a.ANYTHING)
        cell, hops = self.leave(path, subject.id)
        home = self.catalog.homes[kind].rows
        _, end = self.follow(hops or [self.catalog.homes[kind].hop], scope := self.scope(), cell)
        scope.where.append(self.tested(objects, Subject(end, kind, scope)))
        if self.catalog.may_repeat(hops):
            related = scope.select(end)
            [end] = self.scan(home, scope := self.scope())
            scope.where.append(op("in", end, related))
        return scope.select(self._fold(aggregate, key, Subject(end, kind, scope)))

    def _pairs(
        self, hops: Sequence[Rows], relation: Relation, objects: a.Set, kind: str | None
    ) -> tuple[Cell, Subject]:
        """Each subject with each of its objects once, however many ways lead from the one to the other."""
        head = len(hops)
        if repeats := self.catalog.may_repeat(hops):
            while self.catalog.is_unique(hops[head - 1], 1):  # from here on, only one way leads to each object
                head -= 1
        start, end = self.follow(hops[:head], scope := self.scope())
        if not hops[head:]:
            scope.where.append(self.reached(relation, objects, Subject(end, kind, scope)))
        if repeats:
            pairs = scope.select(start, end, distinct=True)
            scope, (start, end) = self.read(start, lambda: pairs)
        if hops[head:]:
            _, end = self.follow(hops[head:], scope, end)
            scope.where.append(self.tested(objects, Subject(end, kind, scope)))
        return start, Subject(end, kind, scope)

    def _fold(self, aggregate: str, key: a.Key | None, subject: Subject) -> Expr:
        if key is None:
            return COUNT
        figure = self.figure(key, subject)
        if aggregate == "only":
            return op("if", op("=", COUNT, self.slot(1)), op("max", figure))
        return op(aggregate, figure)


def _innermost(key: a.Operand | None) -> a.Operand | None:
    return _innermost(key.key) if isinstance(key, a.Via) else key


def _check_letters(given: a.Key, text: str) -> None:
    key = _innermost(given)
    if isinstance(key, Measure) and key.format and key.format.is_damaged and not text.isascii():
        cause = f"holds text that is not UTF-8, so it cannot be searched for {text!r}"
        raise KnowledgeBaseError(f"The column {key.rows.columns[1]} {cause}.")


def _may_be(subject: Subject, kinds: frozenset[str] | None) -> bool:
    return subject.kind is None or kinds is None or subject.kind in kinds
