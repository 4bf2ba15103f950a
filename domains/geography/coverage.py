"""Where the knowledge base is whole although its lists are partial, and where a plain answer would be a false one."""

from math import inf
from typing import Any

from assistant import (
    And,
    Best,
    Compare,
    Context,
    Distance,
    Inquiry,
    Join,
    Not,
    Thing,
    Value,
    Whether,
    conjunction,
    conjuncts,
    kinds_of,
    walk,
)
from domains.geography import facts as f
from domains.geography.extents import CITY_KM, SHORE_KM, is_placed, km_from, outline
from domains.geography.sets import all_of, containers_in, objects_of
from domains.geography.unheld import NotHeld, OnTheBank
from kb.world.globe import Place

REGION_KM = 150  # how far a region with no outline may reach from its middle
BANK_KM = 6  # a river's course is drawn no more truly than this
# The partial lists lack nothing above these figures.
COMPLETE_ABOVE: dict[tuple[str, object], float] = {
    ("mountain", f.ELEVATION): 8_000,
    ("river", f.LENGTH): 3_000,
    ("lake", f.AREA): 25_000,
    ("island", f.AREA): 50_000,
    ("desert", f.AREA): 900_000,
}
SUMMITS_HELD = 3  # the highest mountains of each continent, and of the United States
_OF_COASTS = frozenset((f.LANDLOCKED, Not(f.LANDLOCKED), f.COASTAL, Not(f.COASTAL)))


def unknown_in(question: Any, context: Context) -> Inquiry | None:
    """What would otherwise be answered with a false "none" or "no"."""
    for node in walk(question):
        if isinstance(node, Value | Best) and node.key == f.URBAN_POPULATION and context.kb.coverage.get("kind:city"):
            return NotHeld("urban population", node.members)  # only Geobase means by it the sum over its own cities
        if isinstance(node, Distance) and isinstance(node.objects, Place) and not is_placed(node.objects, context):
            return NotHeld("course" if node.objects.kind == "river" else "outline", node.objects)
        if isinstance(node, Compare) and (unknown := _unknown_bank(node, question, context)):
            return unknown
        if isinstance(node, And | Whether) and (unknown := _unknown_coasts(node, context)):
            return unknown
    return _unknown_villages(question, context) or _unknown_bounds(question, context)


def _unknown_bank(test: Compare, question: Any, context: Context) -> Inquiry | None:
    """What lies east or north of a river, say, is told by its course."""
    if test.key not in (f.LATITUDE, f.LONGITUDE) or not isinstance(test.bound, Value):
        return None
    if not isinstance(river := test.bound.members, Place) or river.kind != "river":
        return None
    if not is_placed(river, context):
        return NotHeld("course", river)
    if not isinstance(question, Whether) or not isinstance(town := question.members, Place) or town.kind not in f.SPOTS:
        return None
    [km] = km_from(river, [town], context)
    return OnTheBank(town, river) if km is not None and km < BANK_KM else None


def _unknown_coasts(node: And | Whether, context: Context) -> Inquiry | None:
    asked = conjuncts(node) if isinstance(node, And) else frozenset((node.members, node.having))
    if asked.isdisjoint(_OF_COASTS) or "tag:coastal" not in context.kb.coverage:
        return None
    members = conjunction(asked - _OF_COASTS)
    untagged = all_of(*conjuncts(members), Not(f.LANDLOCKED), Not(f.COASTAL))
    return NotHeld("coasts", members) if context.evaluator.members(untagged, limit=1).rows else None


def _unknown_villages(question: Any, context: Context) -> Inquiry | None:
    """Only towns above some size are held, so the smallest of them is not the smallest there is."""
    if not isinstance(question, Best) or question.key is not f.POPULATION or question.highest:
        return None
    nouns = {part for part in conjuncts(question.members) if objects_of(part, f.IN) is None}
    if nouns != {f.CITY} or not context.kb.coverage.get("kind:city"):
        return None
    return NotHeld("smallest villages", next((it for it in walk(question) if isinstance(it, Thing)), f.CONTINENT))


def _unknown_bounds(question: Any, context: Context) -> Inquiry | None:
    """A town near an island or a region may be in it, though it is not listed so."""
    if not isinstance(question, Whether):
        return None
    town, area = question.members, objects_of(question.having, f.IN)
    if not (isinstance(town, Place) and isinstance(area, Place) and area.kind in ("island", "region")):
        return None
    [km] = km_from(area, [town], context)
    is_near = km is not None and km < (SHORE_KM if outline(area, context) else REGION_KM)
    return NotHeld("exact bounds", area) if is_near and not context.evaluator.evaluate(question).scalar else None


def is_far_from_the_water(question: Whether, context: Context) -> bool:
    """Few towns are listed as on a river or lake, but one that is far from its outline is surely not."""
    having = question.having
    if not isinstance(having, Join) or having.relation not in (f.ON, f.ON.inverse):
        return False
    town, water = (question.members, having.objects)[:: 1 if having.relation is f.ON else -1]
    if not isinstance(town, Place) or not isinstance(water, Place) or not outline(water, context):
        return False
    return (km_from(water, [town], context)[0] or 0) > CITY_KM


def ranks_truly(best: Best, last: Thing, context: Context) -> bool:
    """The major rivers, lakes and islands are all held. Of the many high mountains, only each continent's first are."""
    places = [node for node in walk(best) if isinstance(node, Thing)]
    is_wide = all(place.kind == "continent" or place.key == f.UNITED_STATES for place in places)
    are_held = last.kind != "mountain" or (is_wide and best.rank - 1 + best.count <= SUMMITS_HELD)
    return are_held and bool(context.evaluator.things(all_of(last, f.MAJOR)))


def is_the_summit(best: Best, mountain: Thing, context: Context) -> bool:
    """No mountain of a place is higher than its highest point."""
    places = containers_in(best.members)
    summits = (context.evaluator.things(Join(f.HIGHEST_POINT, it)) for it in places if isinstance(it, Thing))
    return best.key is f.ELEVATION and best.count == 1 and [mountain] in summits


def is_whole(members: Any) -> bool:
    """Whether all of them are held, though not all of their kind are."""
    parts = conjuncts(members)
    if f.NATIONAL_PARK in parts:  # all of the US's are held
        places = containers_in(members)
        return any(isinstance(it, Thing) and it.key.startswith(f.UNITED_STATES) for it in places)
    kinds = kinds_of(members) if isinstance(members, And) else None
    return any(
        isinstance(part, Compare)
        and part.operator.startswith(">")
        and isinstance(part.bound, int | float)
        and part.bound >= COMPLETE_ABOVE.get((min(kinds or {""}), part.key), inf)
        for part in parts
    )
