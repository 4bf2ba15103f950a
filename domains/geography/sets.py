"""From a place to its country, and from a group to its members."""

from assistant import And, Context, Join, Set, Thing
from domains.geography import facts as f
from kb.world.globe import Place


def country_of(place: Set, context: Context) -> Thing | None:
    if not isinstance(place, Place) or place.kind in f.NATIONS or not place.country:
        return None
    around = context.evaluator.things(Join(f.IN.inverse, place))
    return next((it for it in around if it.id == place.country), None)


def country_round(place: Set) -> Set:
    """The same as a query, for a rule, which has no data at hand."""
    return And(frozenset((f.COUNTRY, Join(f.IN.inverse, place))))


def members_of_group(group: Place) -> Set:
    return And(frozenset((f.STATE if group.country else f.COUNTRY, Join(f.IN, group))))
