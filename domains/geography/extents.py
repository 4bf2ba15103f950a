"""Where a place lies, when a river, a sea or a country is not to be taken for a point."""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING

from assistant import And, Context, Join, Value, either
from domains.geography import facts as f
from kb.world.globe import Place, km_between, places_among

if TYPE_CHECKING:
    from kb.world.shapes import Shape

CITY_KM = 30  # how far a large city may reach from its centre
NEARBY_KM = 50.0
SHORE_KM = 15  # how far from an outline a town on its shore may seem to be
SMALL_KM2 = 3_000  # with no outline, a place up to this size is measured from its middle
MAX_DOUBTED = 100
SEARCH_RADII_KM = (30.0, 300.0, 2_000.0)  # within which the nearest is sought in turn
TOUCHING = (f.IN, f.IN.inverse, f.ON, f.ON.inverse, f.BORDERS)

_EXTENDED = f.PLACES - f.SPOTS


def is_extended(place: Place) -> bool:
    return place.kind in _EXTENDED


def outline(place: Place, context: Context) -> "Shape | None":
    """Its own, or failing that what its members or its towns cover."""
    if not is_extended(place) or (place.lat is None and place.kind not in ("river", "group", "line")):
        return None
    from kb.world.shapes import Shape, shape_of

    if place.kind == "line":
        lat = f.PARALLELS.get(place.key, 0)
        ends = [(-90, 0), (90, 0)] if place.key == f.PRIME_MERIDIAN else [(lat, -180), (lat, 180)]
        return Shape([ends], is_area=False)
    if own := shape_of(place.key):
        return own
    if place.kind in ("group", "continent"):
        members = context.evaluator.things(And(frozenset((f.STATE if place.country else f.COUNTRY, Join(f.IN, place)))))
        lines = [line for member in members if (part := shape_of(member.key)) for line in part.lines]
        return Shape(lines, is_area=True) if lines else None
    if place.kind in f.STATES:
        towns = places_among(context.evaluator.things(And(frozenset((f.CITY, Join(f.IN, place))))))
        return Shape([[(town.lat or 0, town.lon or 0)] for town in towns], is_area=False) if towns else None
    return None


def is_placed(place: Place, context: Context) -> bool:
    """Whether distances from it can be told."""
    return _is_a_point(place, context) or outline(place, context) is not None


def km_from(centre: Place, places: Sequence[Place], context: Context, reach: float = inf) -> list[float | None]:
    """Between nearest points, and nothing for what touches it or lies in it. None where that is not known.

    A figure above `reach` may be too low.
    """
    shape = outline(centre, context)
    if shape is None and not _is_a_point(centre, context):
        return [None] * len(places)
    km: dict[Place, float | None] = {}
    points = []
    for place in places:
        if other := outline(place, context):
            km[place] = other.km_from(shape or (centre.lat or 0, centre.lon or 0), reach)
        elif _is_a_point(place, context):
            points.append(place)
    if shape and points:
        km.update(zip(points, shape.km_to_points([(it.lat or 0, it.lon or 0) for it in points]), strict=True))
    else:
        km.update((point, km_between(centre, point)) for point in points)
    # Outlines are rough, so a town on a shore or a border may seem to be a little way off.
    doubted = sorted((place for place in places if km.get(place) != 0), key=lambda place: km.get(place) or 0)[
        :MAX_DOUBTED
    ]
    touching = _touching(centre, doubted, context) if shape or len(points) < len(places) else set()
    return [0.0 if place in touching else _rounded(km.get(place)) for place in places]


def _rounded(km: float | None) -> float | None:
    return None if km is None else round(float(km), 1)


def _touching(centre: Place, places: Sequence[Place], context: Context) -> set[Place]:
    among = either(*places) if places else centre
    found = (context.evaluator.things(And(frozenset((among, Join(relation, centre))))) for relation in TOUCHING)
    return {place for things in found for place in places_among(things)}


def _is_a_point(place: Place, context: Context) -> bool:
    if place.lat is None or not is_extended(place):
        return place.lat is not None
    area = next((row.figure for row in context.evaluator.evaluate(Value(f.AREA, place)).rows), None)
    return place.kind in ("region", "island", "sea") if area is None else bool(area <= SMALL_KM2)
