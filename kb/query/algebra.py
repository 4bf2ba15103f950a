"""The query algebra: sets of things, figures about them, tables of those, and the questions that can be put.

Build sets with `join`, `both` and `either`, which keep them canonical and give None where the kinds cannot fit.
`kb.query.reports` does the same for formulas and tables.
"""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec.structs import replace

from kb.query.catalog import Kind, Kinds, Measure, Position, Relation
from kb.query.terms import Frame, Record, walk
from kb.query.things import Thing

Operator: TypeAlias = Literal["<", "<=", "=", ">=", ">"]
Aggregate: TypeAlias = Literal["sum", "avg", "max", "min"]
Calendar: TypeAlias = Literal["year", "quarter", "month", "day", "weekday", "hour", "year_month", "date"]

SEVERAL = 0  # `Best.count` of a plural superlative with no number; the knowledge base says how many that is


# Sets


class Anything(Record, frozen=True):
    pass


class Join(Record, frozen=True):
    """Whatever stands in the relation to some member of `objects`."""

    relation: Relation
    objects: Set


class Every(Record, frozen=True):
    """Whatever stands in the relation to all members of `objects`."""

    relation: Relation
    objects: Set


class And(Record, frozen=True):
    parts: frozenset[Set]


class Or(Record, frozen=True):
    parts: frozenset[Set]


class Not(Record, frozen=True):
    part: Set


class Compare(Record, frozen=True):
    """Whatever has a figure that compares so with a constant, another figure, or the figures of some things."""

    key: Key
    operator: Operator
    bound: Operand | str | date | Value


class Matches(Record, frozen=True):
    """Whatever has a text with that in it, in any case."""

    key: Key
    how: Literal["contains", "starts", "ends", "is"]
    text: str


class Missing(Record, frozen=True):
    key: Key


class Among(Record, frozen=True):
    """Whatever has a figure that is in the first column of a table."""

    key: Key
    table: Tabular


class Best(Record, frozen=True):
    """The members with the highest or lowest figure, ties included: the `rank`-th best, or the best `count`."""

    members: Set
    key: Key
    highest: bool
    rank: int = 1
    count: int = 1


class Each(Record, frozen=True):
    """Stands for one member at a time: the question around it is put once for each."""

    members: Set


# Keys: a figure for each thing


class Tally(Record, frozen=True):
    """How many members of `objects` a thing is related to."""

    relation: Relation
    objects: Set


class Across(Record, frozen=True):
    """A figure over the members of `objects` that a thing is related to, as in the height of its highest peak."""

    aggregate: Aggregate
    measure: Key
    relation: Relation
    objects: Set


class Distance(Record, frozen=True):
    """To the nearest member of `objects`."""

    position: Position
    objects: Set


class Via(Record, frozen=True):
    """The figure of the one thing that a thing is related to, as in an order's customer's country."""

    relation: Relation
    key: Key


class Formula(Record, frozen=True):
    """Division keeps the fraction, and by zero gives no figure. "days" counts from the other date to the one."""

    operator: Literal["+", "-", "*", "/", "days"]
    one: Operand
    other: Operand


class DatePart(Record, frozen=True):
    """A number, with Monday as weekday 0; or for the last two parts a text, such as 2027-03."""

    part: Calendar
    key: Key


class Fold(Frame, frozen=True):
    """A figure of a report's group, over those of its members that are in `among`. With no key it counts them."""

    aggregate: Aggregate | Literal["count"]
    key: Key | None = None
    among: Set = Anything()
    distinct: bool = False


# Tables


class Ordering(Record, frozen=True):
    """Missing figures come last either way."""

    key: Key
    descending: bool


class Report(Frame, frozen=True):
    """A row for each member; or with `groups` or a `Fold`, for each group of them that is in `having`."""

    members: Set
    columns: tuple[Key, ...]
    groups: frozenset[Key] = frozenset()
    having: Set = Anything()
    distinct: bool = False
    order: tuple[Ordering, ...] = ()
    limit: int | None = None
    ties: bool = False  # whether rows that tie with the last are kept too


class Combined(Record, frozen=True):
    """Two tables taken as sets of rows."""

    operator: Literal["union", "intersect", "except"]
    one: Tabular
    other: Tabular


# Questions. A set by itself asks for its members.


class Value(Record, frozen=True):
    key: Key
    members: Set


class Count(Record, frozen=True):
    members: Set


class Summary(Record, frozen=True):
    aggregate: Aggregate
    key: Key
    members: Set


class Overall(Record, frozen=True):
    """How many rows a table has, or one figure over its last column."""

    aggregate: Aggregate | Literal["count"]
    table: Tabular


class Share(Record, frozen=True):
    """The percentage of the members that are in `having`."""

    members: Set
    having: Set


class Exist(Record, frozen=True):
    """Whether the number of members compares so with `bound`."""

    members: Set
    operator: Operator = ">="
    bound: float = 1


class Whether(Record, frozen=True):
    """Whether all the members are in `having`."""

    members: Set
    having: Set


Set: TypeAlias = (
    Thing | Kind | Anything | Join | Every | And | Or | Not | Compare | Matches | Missing | Among | Best | Each
)
Key: TypeAlias = Measure | Tally | Across | Distance | Via | Formula | DatePart | Fold
Scalar: TypeAlias = Count | Summary | Overall
Operand: TypeAlias = Key | Scalar | float
Tabular: TypeAlias = Report | Combined
Question: TypeAlias = Set | Tabular | Scalar | Value | Share | Exist | Whether

ANYTHING = Anything()


@lru_cache(maxsize=1_000)
def kinds_of(members: Set) -> Kinds:
    """The kinds that a set can hold. Empty where it is ill-typed."""
    match members:
        case Thing():
            return frozenset((members.kind,))
        case Kind():
            return members.kinds
        case Join() | Every():
            return members.relation.subjects(kinds_of(members.objects))
        case And():
            return common_kinds(map(kinds_of, members.parts))
        case Best(key=Measure(owners=owners)):
            return common_kinds([kinds_of(members.members), owners])
        case Best() | Each():
            return kinds_of(members.members)
        case Or():
            each = [kinds_of(part) for part in members.parts]
            return None if None in each else frozenset(kind for kinds in each for kind in kinds or ())
        case Not(Join() | Compare() | Matches() | Missing() | Among() as denied):
            return kinds_of(denied)  # only what could border Texas is said not to
        case Compare(Tally(relation, objects) | Across(_, _, relation, objects)):
            return relation.subjects(kinds_of(objects))
        case Compare() | Matches() | Missing() | Among():
            return owners_of(members.key)
    return None


def owners_of(key: Operand) -> Kinds:
    """The kinds that can have the figure."""
    match key:
        case Measure():
            return key.owners
        case Tally() | Across() | Via():
            return key.relation.subjects(None)
        case Formula():
            return common_kinds([owners_of(key.one), owners_of(key.other)])
        case DatePart() | Fold() if key.key:
            return owners_of(key.key)
    return None


def is_a_count(key: Key) -> bool:
    """A sum of tallies is one too, and so is zero where there are none."""
    return isinstance(key, Tally) or (isinstance(key, Across) and key.aggregate == "sum" and is_a_count(key.measure))


def common_kinds(each: Iterable[Kinds]) -> Kinds:
    common: Kinds = None
    for kinds in each:
        if kinds is not None:
            common = kinds if common is None else common & kinds
    return common


def well_typed(meaning: object) -> bool:
    """Whether the kinds still fit everywhere, once a part has been replaced."""
    return all(kinds_of(node) != frozenset() for node in walk(meaning) if isinstance(node, Join | And))


def fits(members: Set, kinds: Kinds) -> bool:
    held = kinds_of(members)
    return held is None or kinds is None or not held.isdisjoint(kinds)


def conjuncts(members: Set) -> frozenset[Set]:
    if isinstance(members, And):
        return members.parts
    return frozenset(() if isinstance(members, Anything) else (members,))


def conjunction(parts: frozenset[Set]) -> Set:
    return And(parts) if len(parts) > 1 else next(iter(parts), ANYTHING)


def join(relation: Relation, objects: Set) -> Join | None:
    return Join(relation, objects) if relation.subjects(kinds_of(objects)) else None


def both(one: Set, other: Set) -> Set | None:
    common = conjunction(conjuncts(one) | conjuncts(other))
    return None if kinds_of(common) == frozenset() else common


def either(*options: Set) -> Set:
    parts = frozenset(part for option in options for part in (option.parts if isinstance(option, Or) else (option,)))
    return Or(parts) if len(parts) > 1 else next(iter(parts))


def negate(members: Set) -> Set:
    return members.part if isinstance(members, Not) else Not(members)


def narrow(members: Set, condition: Set) -> Set | None:
    """Like `both`, but a superlative is taken over the narrowed set, as in "the largest state that borders it"."""
    if not isinstance(members, Best):
        return both(members, condition)
    candidates = narrow(members.members, condition)
    return None if candidates is None else replace(members, members=candidates)


def unit_of(key: Key) -> str | None:
    match key:
        case Measure():
            return key.unit
        case Across():
            return unit_of(key.measure)
        case Via() | Fold(aggregate="sum" | "avg" | "max" | "min") if key.key:
            return unit_of(key.key)
    return key.position.unit if isinstance(key, Distance) else None
