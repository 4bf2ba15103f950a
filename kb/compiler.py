"""Compiles the query algebra to SQLAlchemy Core.

Each inner set becomes a common table expression, because SQLite's parser overflows on deeply nested subqueries.
A conjunction is driven by its smallest part, and the other parts test each row.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, FromClause, Select, and_, column, func, literal_column, or_, select, table, true

from kb import schema
from kb.algebra import (
    Across,
    And,
    Anything,
    Best,
    Compare,
    Distance,
    Every,
    Join,
    Key,
    Not,
    Or,
    Set,
    Tally,
    Value,
    conjuncts,
)
from kb.catalog import Kind, Measure, Relation, Rows
from kb.terms import Term, rewrite
from kb.things import Thing

Column = ColumnElement[Any]

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
KM_PER_DEGREE = 111.0  # of latitude, rounded down so that a band is never too narrow
LARGE = 5_000  # rows; a kind of this size is never scanned if another part can drive the query


@dataclass(frozen=True, slots=True)
class Parameter(Term):
    """Stands for a thing or constant, so that one statement serves every meaning of the same shape."""

    number: int

    @property
    def column(self) -> Column:
        return literal_column(f":p{self.number}")


def abstract(meaning: Any) -> tuple[Any, dict[str, object]]:
    """The meaning's shape, and the values of its parameters."""
    values: dict[str, object] = {}

    def parameter(value: object) -> Any:
        values[f"p{len(values)}"] = value
        return Parameter(len(values) - 1)

    def lift(node: object) -> object:
        if isinstance(node, Thing):
            return parameter(node.id)
        if isinstance(node, Compare) and not isinstance(node.bound, Value):
            return Compare(rewrite(node.key, lift), node.operator, parameter(node.bound))
        return None

    return rewrite(meaning, lift), values


class Scan(NamedTuple):
    """Freshly aliased tables, the columns wanted from them, and the conditions on their rows."""

    tables: list[FromClause]
    columns: list[Column]
    conditions: list[Column]

    def select(self, *columns: Column) -> Select[Any]:
        return select(*columns).select_from(*self.tables).where(*self.conditions).correlate_except(*self.tables)


def scan(rows: Rows) -> Scan:
    alias = table(rows.table, *map(column, dict.fromkeys((*rows.columns, *rows.where)))).alias()
    conditions: list[Column] = [
        alias.c[name] == wanted if isinstance(wanted, str) else alias.c[name].in_(wanted)
        for name, wanted in rows.where.items()
    ]
    return Scan([alias], [alias.c[name] for name in rows.columns], conditions)


def follow(relation: Relation) -> Scan:
    """The relation's subject and object."""
    tables, (subject, reached), conditions = scan(relation.hops[0])
    for hop in map(scan, relation.hops[1:]):
        tables += hop.tables
        conditions += [*hop.conditions, hop.columns[0] == reached]
        reached = hop.columns[1]
    return Scan(tables, [subject, reached], conditions)


class Compiler:
    """Builds one statement, for a shape that `abstract` made."""

    def __init__(self, size_of: Callable[[Kind], int]) -> None:
        self._size_of = size_of
        self._named: dict[Set, FromClause] = {}

    def listing(self, members: Set, key: Key | None) -> Select[Any]:
        """Each member's row of `things`, then its figure."""
        ids, things = self._members(members).distinct().subquery(), schema.things
        figure = self._figure(key, things.c.id) if key else literal_column("NULL")
        return select(*things.c, figure).select_from(ids.outerjoin(things, things.c.id == ids.c.id))

    def count(self, members: Set) -> Select[Any]:
        return select(func.count()).select_from(self._members(members).distinct().subquery())

    def _name(self, members: Set) -> FromClause:
        if members not in self._named:
            self._named[members] = self._members(members).distinct().cte()
        return self._named[members]

    def _among(self, thing: Column, members: Set) -> Column:
        """A condition that lets SQLite look rows up from the members."""
        if isinstance(members, Parameter | Anything):
            return self._holds(members, thing)
        return thing.in_(select(self._name(members).c.id).correlate(None))

    def _tested(self, thing: Column, members: Set) -> Column:
        """A condition on a row already found. Adding zero keeps SQLite from searching an index for each member."""
        if all(isinstance(part, Parameter | Kind) for part in conjuncts(members)):
            return self._holds(members, thing)
        return self._among(thing + literal_column("0"), members)

    def _members(self, members: Set | Parameter) -> Select[Any]:
        """One column, `id`, perhaps with repeats."""
        match members:
            case Parameter():
                return select(members.column.label("id"))
            case Kind():
                rows = scan(members.rows)
                return rows.select(rows.columns[0].label("id"))
            case Join():
                pairs = follow(members.relation)
                found = pairs.select(pairs.columns[0].label("id"))
                return found.where(self._among(pairs.columns[1], members.objects))
            case And():
                driver, *tests = sorted(members.parts, key=self._estimate)
                ids = self._members(driver).subquery()
                return select(ids.c.id).where(*(self._holds(test, ids.c.id) for test in tests))
            case Or():
                first, *others = map(self._members, members.parts)
                return select(first.union_all(*others).subquery().c.id)
            case Compare(Measure() as measure):
                rows = scan(measure.rows)
                return rows.select(rows.columns[0].label("id")).where(self._compared(rows.columns[1], members))
            case Compare(Distance() as distance, "<" | "<=", Parameter() as radius):
                rows, centre, km = self._distances(distance)
                reach = radius.column / KM_PER_DEGREE
                band = rows.columns[1].between(centre - reach, centre + reach)
                return rows.select(rows.columns[0].label("id")).where(band, self._compared(km, members))
            case Best():
                return self._best(members)
        things = schema.things.alias()
        return select(things.c.id).where(self._holds(members, things.c.id))

    def _holds(self, members: Set | Parameter, thing: Column) -> Column:
        match members:
            case Parameter():
                return thing == members.column
            case Anything():
                return true()
            case Kind():
                rows = scan(members.rows)
                return rows.select(literal_column("1")).where(rows.columns[0] == thing).exists()
            case Join(relation, objects) if not relation.inverse.crowded or self._estimate(members) > LARGE:
                return self._related(relation, objects, thing, lambda other: other).exists()
            case Every(relation, objects):
                everyone = select(func.count()).select_from(self._name(objects)).correlate(None).scalar_subquery()
                return self._figure(Tally(relation, objects), thing) == everyone
            case And():
                return and_(*(self._holds(part, thing) for part in members.parts))
            case Or():
                return or_(*(self._holds(part, thing) for part in members.parts))
            case Not():
                return ~self._holds(members.part, thing)
            case Compare():
                return self._compared(self._figure(members.key, thing), members)
        return self._among(thing, members)

    def _related(
        self, relation: Relation, objects: Set, thing: Column, pick: Callable[[Column], Column]
    ) -> Select[Any]:
        pairs = follow(relation)
        subject, other = pairs.columns
        return pairs.select(pick(other)).where(subject == thing, self._tested(other, objects))

    def _figure(self, key: Key, thing: Column) -> Column:
        match key:
            case Measure():
                rows = scan(key.rows)
                found = rows.select(rows.columns[1]).where(rows.columns[0] == thing)
            case Tally():
                found = self._related(key.relation, key.objects, thing, lambda other: func.count(other.distinct()))
            case Across():
                fold = getattr(func, key.aggregate)
                found = self._related(
                    key.relation, key.objects, thing, lambda other: fold(self._figure(key.measure, other))
                )
            case Distance():
                rows, _, km = self._distances(key)
                found = rows.select(func.min(km)).where(rows.columns[0] == thing)
        return found.scalar_subquery()

    def _distances(self, key: Distance) -> tuple[Scan, Column, Column]:
        """Every position paired with each of the key's objects: the pairs, the object's latitude, the distance."""
        here, there = scan(key.position.rows), scan(key.position.rows)
        conditions = [*here.conditions, *there.conditions, self._among(there.columns[0], key.objects)]
        km = func.great_circle_km(*here.columns[1:], *there.columns[1:])
        return Scan(there.tables + here.tables, here.columns, conditions), there.columns[1], km

    def _compared(self, figure: Column, comparison: Compare) -> Column:
        bound: Any = comparison.bound
        if isinstance(bound, Value):
            others = self._name(bound.members)
            hardest = func.min if comparison.operator.startswith("<") else func.max
            limit = select(hardest(self._figure(bound.key, others.c.id))).select_from(others).correlate(None)
            return OPERATORS[comparison.operator](figure, limit.scalar_subquery())  # type: ignore[no-any-return]
        return OPERATORS[comparison.operator](figure, bound.column)  # type: ignore[no-any-return]

    def _best(self, best: Best) -> Select[Any]:
        if isinstance(best.key, Measure) and self._estimate(best.members) > LARGE:
            # Walking the measure's index from its best end finds the answer in a few rows.
            candidates, ranking = self._by_index(best.key, best.members), self._by_index(best.key, best.members)
        else:
            ids = self._name(best.members)
            candidates = ranking = select(ids.c.id, self._figure(best.key, ids.c.id).label("figure")).cte()
        figure = ranking.c.figure
        leaders = select(figure).where(figure.is_not(None)).order_by(figure.desc() if best.highest else figure)
        if best.rank > 1:
            leaders = leaders.distinct().offset(best.rank - 1)
        wanted = candidates.c.figure.in_(leaders.limit(best.count).correlate(None))
        return select(candidates.c.id).where(wanted)

    def _by_index(self, measure: Measure, members: Set) -> FromClause:
        rows = scan(measure.rows)
        thing, figure = rows.columns
        return rows.select(thing.label("id"), figure.label("figure")).where(self._holds(members, thing)).subquery()

    def _estimate(self, members: Set | Parameter) -> float:
        """Roughly how many rows the set takes to list."""
        match members:
            case Parameter() | Best():
                return 1
            case Kind():
                size = self._size_of(members)
                return size if size < LARGE else 100 * LARGE
            case Join(relation, objects):
                spread = LARGE / 2 if relation.crowded else 4
                inner = self._estimate(objects)
                return min(spread * inner, LARGE if inner < LARGE else 200 * LARGE)
            case And():
                return min(map(self._estimate, members.parts))
            case Or():
                return sum(map(self._estimate, members.parts))
            case Compare(Distance(), "<" | "<="):
                return LARGE / 4
            case Compare(Measure()):
                return 4 * LARGE
        return inf
