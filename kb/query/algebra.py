"""The query algebra: sets of things, figures about them, and the questions that can be put.

Build sets with `join`, `both` and `either`, which keep them canonical and give None where the kinds cannot fit.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec.structs import replace

from kb.query.catalog import Kind, Kinds, Measure, Position, Relation
from kb.query.terms import Record, walk
from kb.query.things import Thing

Operator: TypeAlias = Literal["<", "<=", "=", ">=", ">"]
Aggregate: TypeAlias = Literal["sum", "avg", "max", "min"]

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
    """Whatever has a figure that compares so with a constant, or with the figures of some things."""

    key: Key
    operator: Operator
    bound: float | str | Value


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
    """A measure over the members of `objects` that a thing is related to, as in the height of its highest peak."""

    aggregate: Aggregate
    measure: Measure
    relation: Relation
    objects: Set


class Distance(Record, frozen=True):
    """Kilometres to the nearest member of `objects`."""

    position: Position
    objects: Set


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


Set: TypeAlias = Thing | Kind | Anything | Join | Every | And | Or | Not | Compare | Best | Each
Key: TypeAlias = Measure | Tally | Across | Distance
Question: TypeAlias = Set | Value | Count | Summary | Share | Exist | Whether

ANYTHING = Anything()


@lru_cache(maxsize=4_096)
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
            common: Kinds = None
            for part in members.parts:
                if (kinds := kinds_of(part)) is not None:
                    common = kinds if common is None else common & kinds
            return common
        case Best() | Each():
            return kinds_of(members.members)
        case Or():
            each = [kinds_of(part) for part in members.parts]
            return None if None in each else frozenset(kind for kinds in each for kind in kinds or ())
        case Not(Join() | Compare() as denied):
            return kinds_of(denied)  # only what could border Texas is said not to
        case Compare(Tally(relation, objects) | Across(_, _, relation, objects)):
            return relation.subjects(kinds_of(objects))
    return None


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
            return key.measure.unit
    return "km" if isinstance(key, Distance) else None
