"""Shorthands for building and taking apart geography's sets."""

from typing import Any

from assistant import And, Context, Join, Relation, Set, Thing, conjuncts
from domains.geography import facts as f
from kb.world.globe import Place


def all_of(*parts: Set) -> And:
    """Unlike `both`, it neither flattens its parts nor checks their kinds."""
    return And(frozenset(parts))


def objects_of(part: Any, relation: Relation) -> Set | None:
    """What it joins to, if it is a join by that relation."""
    return part.objects if isinstance(part, Join) and part.relation is relation else None


def containers_in(members: Set) -> list[Set]:
    """The places that the members are said to be in."""
    return [place for part in conjuncts(members) if (place := objects_of(part, f.IN)) is not None]


def country_of(place: Set, context: Context) -> Thing | None:
    if not isinstance(place, Place) or place.kind in f.NATIONS or not place.country:
        return None
    around = context.evaluator.things(Join(f.IN.inverse, place))
    return next((it for it in around if it.id == place.country), None)


def country_round(place: Set) -> Set:
    """The same as a query, for a rule, which has no data at hand."""
    return all_of(f.COUNTRY, Join(f.IN.inverse, place))


def members_of_group(group: Place) -> Set:
    return all_of(f.STATE if group.country else f.COUNTRY, Join(f.IN, group))
