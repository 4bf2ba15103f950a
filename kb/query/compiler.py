"""Compiles the query algebra to SQL, from the pieces in `kb.query.fragments`.

Each inner set becomes a common table expression, because SQLite's parser overflows on deeply nested subqueries.
A conjunction is driven by its smallest part, and the other parts test each row.
A comparison with a missing figure is unknown, as NULL is in SQL: neither it nor its negation holds.
"""

import json
from collections.abc import Callable, Hashable
from typing import NamedTuple

from kb.query import fragments as sql
from kb.query.algebra import (
    Across,
    And,
    Anything,
    Best,
    Compare,
    Distance,
    Each,
    Every,
    Join,
    Key,
    Not,
    Or,
    Set,
    Summary,
    Tally,
    Value,
    conjuncts,
)
from kb.query.catalog import Kind, Measure, Relation, Rows
from kb.query.planner import FARTHEST_KM, LARGE, LAST_PLACE, SHORT_WALK, Planner, has_no_repeats, is_simple, last_place
from kb.query.store import QueryTooLarge
from kb.query.things import Thing

MAX_SUBQUERIES = 500  # SQLite copies an inner set for each mention of it, and cannot be interrupted while it does

_EVERYTHING = Rows("things", ("id",))


class Statement(NamedTuple):
    sql: str
    values: dict[str, object]


class Row(NamedTuple):
    """An alias, and its columns."""

    name: str
    id: str
    value: str


class Ids(NamedTuple):
    sql: str
    repeats: bool


class Definition(NamedTuple):
    name: str
    sql: str
    stored: bool
    subqueries: int


class Compiler:
    """Builds one statement. Things and constants are bound, so meanings of one shape share SQLite's plan."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._values: dict[str, object] = {}
        self._definitions: dict[Hashable, Definition] = {}
        self._aliases = self._subqueries = 0

    def listing(self, members: Set, key: Key | None) -> Statement:
        """Each member's row of `things`, then its figure."""
        row = self._row()
        return self._statement(
            sql.listing(self._once(members), row.name, self._figure(key, row.id) if key else sql.NULL)
        )

    def count(self, members: Set) -> Statement:
        return self._statement(sql.count(self._once(members)))

    def summary(self, summary: Summary) -> Statement:
        row = self._row()
        figure = self._figure(summary.key, row.id)
        return self._statement(
            sql.only(sql.folded(self._once(summary.members), row.name, figure, fold=summary.aggregate))
        )

    def size(self, members: Set) -> Statement:
        return self._statement(sql.count(sql.first(self._members(members).sql, str(LARGE))))

    def leaders(self, best: Best, indexed: Rows) -> Statement:
        """How many members, up to the last place wanted, are among the first rows of the measure's index."""
        row, head = self._row(), sql.head(sql.facts(indexed), str(SHORT_WALK), highest=best.highest)
        found = sql.ids(head, row.name, self._holds(best.members, row.id, found=True))
        return self._statement(sql.count(sql.first(found, self._bound(last_place(best)))))

    def _statement(self, query: str) -> Statement:
        if defined := self._definitions.values():
            pieces = [piece for each in defined for piece in (each.name, each.sql)]
            query = sql.statement(query, *pieces, stored=tuple(each.stored for each in defined))
        return Statement(query, self._values)

    def _row(self) -> Row:
        self._aliases += 1
        name = f"t{self._aliases}"
        return Row(name, f"{name}.id", f"{name}.value")

    def _bound(self, value: object) -> str:
        self._values[name := f"p{len(self._values)}"] = value
        return f":{name}"

    def _defined(self, what: Hashable, build: Callable[[], str], *, stored: bool = False) -> str:
        """A select from a common table expression, which is built at its first mention."""
        if definition := self._definitions.get(what):
            self._subqueries += definition.subqueries
        else:
            before = self._subqueries
            body = build()
            self._subqueries += 1
            name = f"set{len(self._definitions) + 1}"
            definition = self._definitions[what] = Definition(name, body, stored, self._subqueries - before)
        if self._subqueries > MAX_SUBQUERIES:
            raise QueryTooLarge(f"more than {MAX_SUBQUERIES} subqueries")
        return sql.named(definition.name)

    # Listing a set

    def _named(self, members: Set) -> str:
        return self._defined(members, lambda: self._members(members).sql)

    def _once(self, members: Set) -> str:
        found = self._members(members)
        return sql.without_repeats(found.sql) if found.repeats else found.sql

    def _named_once(self, members: Set) -> str:
        return self._defined((members, "once"), lambda: self._once(members))

    def _members(self, members: Set) -> Ids:
        match members:
            case Thing():
                return Ids(sql.only(self._bound(members.id)), repeats=False)
            case Kind():
                return Ids(sql.facts(members.rows), not has_no_repeats(members.rows, columns=1))
            case Join(relation, objects):
                row = self._row()
                found = sql.ids(sql.facts(*relation.hops), row.name, self._reached(relation, objects, row.value))
                return Ids(found, not (isinstance(objects, Thing) and has_no_repeats(*relation.hops, columns=2)))
            case Every(relation, objects):
                row, any_one = self._row(), sql.first(self._named(objects), "1")
                found = sql.ids(sql.facts(*relation.hops), row.name, sql.among(row.value, any_one))
                return self._filtered(Ids(sql.without_repeats(found), repeats=False), [members])
            case And():
                driver, *tests = self._planner.in_order(members.parts)
                return self._filtered(self._members(driver), tests)
            case Or():
                things = sorted({part.id for part in members.parts if isinstance(part, Thing)})
                listed = [sql.items(self._bound(json.dumps(things)))] if things else []
                others = [self._named(part) for part in members.parts if not isinstance(part, Thing)]
                return Ids(sql.union(*listed, *others), repeats=bool(others))
            case Compare(Measure(rows=rows)):
                row = self._row()
                found = sql.ids(sql.facts(rows), row.name, self._compared(row.value, members))
                return Ids(found, not has_no_repeats(rows, columns=1))
            case Compare(Distance() as key, "<" | "<=", int() | float() as radius):
                km = self._bound(float(radius))
                circles = self._defined((key, radius), lambda: sql.circles(self._centres(key), km), stored=True)
                return Ids(sql.near(sql.facts(key.position.rows), circles, km, sign=members.operator), repeats=True)
            case Compare(Distance(position, Thing()) as key, ">" | ">=", int() | float() as radius):
                km = self._bound(FARTHEST_KM + 1 - radius)  # what is far from a point is near its antipode
                antipodes = sql.antipodes(self._centres(key))
                circles = self._defined((key, radius, "far"), lambda: sql.circles(antipodes, km), stored=True)
                return self._filtered(Ids(sql.near(sql.facts(position.rows), circles, km, sign="<="), False), [members])
            case Best():
                return Ids(self._best(members), repeats=False)
            case Each():
                return self._members(members.members)
        return self._filtered(Ids(sql.facts(_EVERYTHING), repeats=False), [members])

    def _filtered(self, found: Ids, tests: list[Set]) -> Ids:
        if not tests:
            return found
        row = self._row()
        condition = sql.all_of(*[self._holds(test, row.id, found=True) for test in tests])
        return Ids(sql.ids(found.sql, row.name, condition), found.repeats)

    def _best(self, best: Best) -> str:
        rank, count = min(best.rank, LAST_PLACE), min(best.count or 1, LAST_PLACE)
        row = self._row()
        if indexed := self._planner.index_to_walk(best):
            # Walking the measure's index from its best end finds the answer in a few rows.
            rows, leader = sql.facts(indexed), self._row()
            competes = self._holds(best.members, leader.id, found=True)
            places = self._bound(rank - 1), self._bound(count)
            leading = sql.leading_values(rows, leader.name, competes, *places, highest=best.highest, dense=rank > 1)
            wins = sql.all_of(sql.among(row.value, leading), self._holds(best.members, row.id, found=True))
            return sql.ids(rows, row.name, wins)
        members = best.members
        if isinstance(best.key, Across):  # only what is related has a figure
            related = Join(best.key.relation, best.key.objects)
            if self._planner.size(members) > max(LARGE, self._planner.size(related)):
                members = And(conjuncts(members) | {related})
        figures = self._defined(
            (members, best.key),
            lambda: sql.with_figures(self._once(members), row.name, self._figure(best.key, row.id)),
            stored=not isinstance(best.key, Measure),  # or SQLite works each figure out twice
        )
        places = self._bound(rank), self._bound(last_place(best))
        return sql.ranked(figures, *places, highest=best.highest, dense=rank > 1)

    # Testing one thing

    def _holds(self, members: Set, thing: str, *, found: bool = False) -> str:
        """`found` says that the thing's row is found some other way, so SQLite must not search for it from this set."""
        match members:
            case Thing():
                return sql.compare(thing, self._bound(members.id), sign="=")
            case Anything():
                return sql.TRUE
            case Kind():
                row = self._row()
                return sql.exists(sql.facts(members.rows), row.name, sql.compare(row.id, thing, sign="="))
            case Join(relation, objects) if isinstance(objects, Thing) or not self._starts_from(objects, relation):
                row = self._row()
                return sql.exists(sql.facts(*relation.hops), row.name, self._relates(row, thing, objects))
            case Every(relation, objects):
                everyone = sql.folded(self._named_once(objects), self._row().name, sql.TRUE, fold="count")
                tally = self._figure(Tally(relation, objects), thing)
                return sql.all_of(sql.compare(everyone, "0", sign=">"), sql.compare(tally, everyone, sign="="))
            case And():
                parts = self._planner.in_order(members.parts)
                return sql.all_of(*[self._holds(part, thing, found=found) for part in parts])
            case Or() if not all(isinstance(part, Thing) for part in members.parts):
                return sql.any_of(*[self._holds(part, thing, found=found) for part in members.parts])
            case Not():
                return sql.negation(self._holds(members.part, thing, found=found))
            case Compare(Measure(rows=rows)) if not has_no_repeats(rows, columns=1):
                row = self._row()  # any of the thing's texts will do
                own = sql.where(sql.facts(rows), row.name, sql.compare(row.id, thing, sign="="))
                return sql.folded(own, row.name, self._compared(row.value, members), fold="max")
            case Compare():
                return self._compared(self._figure(members.key, thing), members)
        return sql.among(sql.unindexed(thing) if found else thing, self._named(members))

    def _among(self, members: Set, thing: str) -> str:
        """A condition that lets SQLite look rows up from the members."""
        if isinstance(members, Thing | Anything):
            return self._holds(members, thing)
        return sql.among(thing, self._named(members))

    def _tested(self, members: Set, thing: str) -> str:
        """A condition on a row already found."""
        if is_simple(members):
            return self._holds(members, thing)
        return sql.among(sql.unindexed(thing), self._named(members))

    def _reached(self, relation: Relation, objects: Set, other: str) -> str:
        """Picks out the pairs whose object is in the set, starting from whichever there are fewer of."""
        if isinstance(objects, Thing | Anything) or self._planner.size(objects) <= self._planner.pairs(relation):
            return self._among(objects, other)
        return self._tested(objects, other)

    def _relates(self, pair: Row, thing: str, objects: Set) -> str:
        return sql.all_of(sql.compare(pair.id, thing, sign="="), self._tested(objects, pair.value))

    def _starts_from(self, objects: Set, relation: Relation) -> bool:
        """Whether to go from a few objects to all their subjects, because one subject may have thousands of objects."""
        return relation.inverse.crowded and self._planner.size(objects) < LARGE

    def _compared(self, figure: str, comparison: Compare) -> str:
        bound, sign = comparison.bound, comparison.operator
        if not isinstance(bound, Value):
            return sql.compare(figure, self._bound(bound if isinstance(bound, str) else float(bound)), sign=sign)
        row, hardest = self._row(), "min" if sign.startswith("<") else "max"
        limit = self._defined(
            (bound, hardest),
            lambda: sql.only(
                sql.folded(self._named(bound.members), row.name, self._figure(bound.key, row.id), fold=hardest)
            ),
        )
        return sql.compare(figure, f"({limit})", sign=sign)

    # Figures

    def _figure(self, key: Key, thing: str) -> str:
        if isinstance(key, Measure):
            return sql.value_of(sql.facts(key.rows), self._row().name, thing)
        if isinstance(key, Distance):
            return sql.km_to_nearest(sql.facts(key.position.rows), self._centres(key), thing)
        row = self._row()
        if self._starts_from(key.objects, key.relation):
            folded = self._defined(key, lambda: self._folded(key, None), stored=True)
            figure = sql.value_of(folded, row.name, thing)
            return sql.or_zero(figure) if isinstance(key, Tally) else figure
        return self._folded(key, thing)

    def _folded(self, key: Tally | Across, thing: str | None) -> str:
        """The thing's figure, or with no thing a table of everything's."""
        row = self._row()
        condition = self._relates(row, thing, key.objects) if thing else self._among(key.objects, row.value)
        pairs = sql.where(sql.facts(*key.relation.hops), row.name, condition)
        if not has_no_repeats(*key.relation.hops, columns=2):
            pairs = sql.without_repeats(pairs)
        fold = sql.folded if thing else sql.folded_by_id
        if isinstance(key, Tally):
            return fold(pairs, row.name, sql.TRUE, fold="count")
        return fold(pairs, row.name, self._figure(key.measure, row.value), fold=key.aggregate)

    def _centres(self, key: Distance) -> str:
        row, positions = self._row(), sql.facts(key.position.rows)
        return self._defined(key, lambda: sql.where(positions, row.name, self._among(key.objects, row.id)), stored=True)
