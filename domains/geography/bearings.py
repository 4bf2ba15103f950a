"""Which places lie north or east of a mark, and how far each reaches, where comparing plain degrees would be wrong."""

from itertools import compress, islice, pairwise
from math import floor

from assistant import And, Best, Compare, Context, Join, Key, Or, QueryTooLarge, Row, Set, conjuncts, either, kinds_of
from domains.geography import facts as f
from domains.geography.extents import outline
from domains.geography.sets import MAX_CANDIDATES, NOTHING, all_of, cells_of, places_in
from kb.world.globe import Place
from kb.world.numbered import Numbered

AXES: dict[Key, int] = {f.LATITUDE: 0, f.LONGITUDE: 1}
WIDEST_SPAN = 260  # degrees of longitude; what spans more goes round the world, and has no far side


def beyond(test: Compare, mark: Place, scope: Set, context: Context) -> Set | None:
    """What in the scope lies that way of the mark. None where the test serves as it is."""
    onward = test.operator.startswith(">")
    if mark.kind == "river" and (course := outline(mark, context)):
        # A river parts only the land that it runs through.
        lands = f.CONTINENT if (kinds_of(scope) or f.PLACES) <= f.NATIONS else f.COUNTRY
        parted = And(conjuncts(scope) | {Join(f.IN, all_of(lands, Join(f.IN.inverse, mark)))})
        cells = cells_of(parted, ("id", "lat", "lon"), context)
        placed = {number: (lat, lon) for number, lat, lon in cells if lat is not None}
        degrees = course.degrees_beyond(list(placed.values()), AXES[test.key])
        return Numbered.of(list(compress(placed, degrees > 0 if onward else degrees < 0)), kinds_of(scope))
    if mark.kind == "line":
        plain = Compare(test.key, test.operator, f.PARALLELS.get(mark.key, 0))
        runs_across = (mark.key == f.PRIME_MERIDIAN) == (test.key is f.LONGITUDE)
        return either(plain, Join(f.IN.inverse, mark)) if runs_across else NOTHING
    if test.key is not f.LONGITUDE or mark.lon is None:
        return None
    # The short way round: half of the globe lies to the east of any place.
    west, east = (mark.lon, wrapped(mark.lon + 180))[:: 1 if onward else -1]
    sides = frozenset((Compare(f.LONGITUDE, ">", west), Compare(f.LONGITUDE, "<", east)))
    return And(sides) if west < east else Or(sides)


def unwrapped_longitudes(points: Set, context: Context) -> dict[int, float]:
    """By id. They run on past 180, so that Chukotka is the east of Russia."""
    longitudes = {number: lon for number, lon in cells_of(points, ("id", "lon"), context) if lon is not None}
    if max(longitudes.values(), default=0) - min(longitudes.values(), default=0) <= 180:
        return longitudes
    start = _western_edge(list(set(map(floor, longitudes.values()))))
    return {number: lon + 360 * (lon < start) for number, lon in longitudes.items()}


def outermost(best: Best, wanted: int, context: Context) -> list[Row]:
    """How far each member reaches, with its outline. Longitudes run on past 180.

    Those that cannot be among the first `wanted` may be left out.
    """
    axis, reaches = AXES[best.key], {}
    for place in places_in(best.members if axis else _contenders_by_latitude(best, wanted, context), context):
        # Named rivals go by their centres, as they do when one is said to be north of another.
        if not isinstance(best.members, Or) and (shape := outline(place, context)):
            reaches[place] = shape.longitudes() if axis else [corner[0] for corner in shape.box]
        elif place.lat is not None:
            reaches[place] = [(place.lat, place.lon)[axis] or 0.0]
    start = _western_edge([it for reach in reaches.values() for it in reach]) if axis else -180.0
    extreme = max if best.highest else min
    return [Row(it, extreme(degrees + 360 * (degrees < start) for degrees in reach)) for it, reach in reaches.items()]


def _contenders_by_latitude(best: Best, wanted: int, context: Context) -> Set:
    """Without the points that others outdo, such as nearly all of a continent's towns."""
    cells = list(islice(cells_of(best.members, ("id", "kind", "lat"), context), MAX_CANDIDATES + 1))
    if len(cells) > MAX_CANDIDATES:
        raise QueryTooLarge(f"more than {MAX_CANDIDATES} places to go through")
    latitudes = {lat for _, kind, lat in cells if kind in f.SPOTS and lat is not None}
    leading = sorted(latitudes, reverse=best.highest)[:wanted]
    return Numbered.of([it for it, kind, lat in cells if kind not in f.SPOTS or lat in leading], kinds_of(best.members))


def wrapped(longitude: float) -> float:
    return longitude if abs(longitude) <= 180 else (longitude + 180) % 360 - 180


def _western_edge(longitudes: list[float]) -> float:
    """Where the widest empty stretch of the globe ends."""
    ordered = sorted(longitudes) or [0.0]
    gap, edge = max((east - west, east) for west, east in pairwise([ordered[-1] - 360, *ordered]))
    return edge if gap >= 360 - WIDEST_SPAN else -180.0
