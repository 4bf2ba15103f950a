"""Where the knowledge base is whole although its lists are partial, and where a plain answer would be a false one."""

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
from domains.geography.unheld import NotHeld, OnTheBank
from kb.world.globe import Place

REGION_KM = 150
BANK_KM = 6  # a river's course is drawn no more truly than this
# The partial lists lack nothing above these figures.
COMPLETE_ABOVE: dict[tuple[str, object], float] = {
    ("mountain", f.ELEVATION): 8_000,
    ("river", f.LENGTH): 3_000,
    ("lake", f.AREA): 25_000,
    ("island", f.AREA): 50_000,
    ("desert", f.AREA): 900_000,
}


def unknown_in(question: Any, context: Context) -> Inquiry | None:
    """What would otherwise be answered with a false "none" or "no"."""
    for node in walk(question):
        if isinstance(node, Value | Best) and node.key == f.URBAN_POPULATION and context.kb.coverage.get("kind:city"):
            return NotHeld("urban population", node.members)  # only Geobase means by it the sum over its own cities
        if isinstance(node, Distance) and isinstance(node.objects, Place) and not is_placed(node.objects, context):
            return NotHeld("course" if node.objects.kind == "river" else "outline", node.objects)
        if isinstance(node, Compare) and node.key in (f.LATITUDE, f.LONGITUDE) and isinstance(node.bound, Value):
            mark = node.bound.members
            if isinstance(mark, Place) and mark.kind == "river" and not is_placed(mark, context):
                return NotHeld("course", mark)
            town = question.members if isinstance(question, Whether) else None
            if isinstance(mark, Place) and mark.kind == "river" and isinstance(town, Place) and town.kind in f.SPOTS:
                [km] = km_from(mark, [town], context)
                if km is not None and km < BANK_KM:
                    return OnTheBank(town, mark)
        asked = (
            conjuncts(node)
            if isinstance(node, And)
            else {node.members, node.having}
            if isinstance(node, Whether)
            else set()
        )
        if coast := asked & {f.LANDLOCKED, Not(f.LANDLOCKED), f.COASTAL, Not(f.COASTAL)}:
            members = conjunction(frozenset(asked - coast))
            unknown = And(conjuncts(members) | {Not(f.LANDLOCKED), Not(f.COASTAL)})
            if "tag:coastal" in context.kb.coverage and context.evaluator.members(unknown, limit=1).rows:
                return NotHeld("coasts", members)
    if isinstance(question, Best) and question.key is f.POPULATION and not question.highest:
        kinds = {
            part for part in conjuncts(question.members) if not isinstance(part, Join) or part.relation is not f.IN
        }
        if kinds == {f.CITY} and context.kb.coverage.get("kind:city"):
            return NotHeld(
                "smallest villages", next((it for it in walk(question) if isinstance(it, Thing)), f.CONTINENT)
            )
    if isinstance(question, Whether) and isinstance(question.having, Join) and question.having.relation is f.IN:
        town, area = question.members, question.having.objects
        if isinstance(town, Place) and isinstance(area, Place) and area.kind in ("island", "region"):
            [km] = km_from(area, [town], context)
            reach = SHORE_KM if outline(area, context) else REGION_KM
            if not context.evaluator.evaluate(question).scalar and km is not None and km < reach:
                return NotHeld("exact bounds", area)
    return None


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
    is_wide = all(place.kind == "continent" or place.key == "iso:US" for place in places) and best.rank + best.count < 5
    return (last.kind != "mountain" or is_wide) and bool(context.evaluator.things(And(frozenset((last, f.MAJOR)))))


def is_the_summit(best: Best, mountain: Thing, context: Context) -> bool:
    """No mountain of a place is higher than its highest point."""
    places = [part.objects for part in conjuncts(best.members) if isinstance(part, Join) and part.relation is f.IN]
    summits = (context.evaluator.things(Join(f.HIGHEST_POINT, it)) for it in places if isinstance(it, Thing))
    return best.key is f.ELEVATION and best.count == 1 and [mountain] in summits


def is_whole(members: Any) -> bool:
    parts = conjuncts(members)
    if f.NATIONAL_PARK in parts:  # all of the US's are held
        places = [part.objects for part in parts if isinstance(part, Join) and part.relation is f.IN]
        return any(isinstance(it, Thing) and it.key.startswith("iso:US") for it in places)
    kinds = kinds_of(members) if isinstance(members, And) else None
    return any(
        isinstance(part, Compare)
        and part.operator.startswith(">")
        and isinstance(part.bound, int | float)
        and part.bound >= COMPLETE_ABOVE.get((min(kinds or {""}), part.key), float("inf"))
        for part in parts
    )
