"""Shorthands for building, taking apart and listing geography's sets."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from assistant import ANYTHING, And, Best, Context, Join, Not, QueryTooLarge, Relation, Set, Thing, conjuncts, kinds_of
from domains.geography import facts as f
from kb.world.globe import Place, places_among

MAX_CANDIDATES = 25_000  # places that are gone through one by one
LEADING_PLACES = 10
NOTHING = Not(ANYTHING)


def all_of(*parts: Set) -> And:
    """Unlike `both`, it neither flattens its parts nor checks their kinds."""
    return And(frozenset(parts))


def are_points(members: Set) -> bool:
    kinds = kinds_of(members)
    return kinds is None or kinds <= f.SPOTS


def counts_ties_once(best: Best) -> bool:
    """The second is the next after all that tie for first. But far down a ranking, the 500th has 499 before it."""
    return 1 < best.rank <= LEADING_PLACES


def places_in(members: Set, context: Context, most: int = MAX_CANDIDATES) -> list[Place]:
    if (found := context.evaluator.members(members, limit=most)).cut:
        raise QueryTooLarge(f"more than {most} places to go through")
    return places_among(row.thing for row in found.rows)


def cells_of(members: Set, columns: tuple[str, ...], context: Context) -> Iterator[Any]:
    """Those columns of the table of things, for sets too large to fetch whole."""
    return context.evaluator.each_row(lambda it: it.cells(members, columns))


def ids_of(members: Set, context: Context, most: int | None = None) -> list[int]:
    return [number for (number,) in islice(cells_of(members, ("id",), context), most)]


def are_more(members: Set, than: int, context: Context) -> bool:
    return context.evaluator.kept((are_more, members, than), lambda: len(ids_of(members, context, than + 1)) > than)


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
