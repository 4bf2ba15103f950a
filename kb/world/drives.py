"""Drives between places: the road network together with the towns along it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from math import log10

from kb.query.store import Source
from kb.world.globe import Place, Point
from kb.world.places import degrees_spanned, main_town, things_around, things_between
from kb.world.roads import Roads, Route, Waypoint
from kb.world.store import KnowledgeBase

_BESIDE_KM = 12
_STRETCH_KM = 250  # of road searched for towns at once
_CANDIDATES_IN_A_STRETCH = 25
_MOST_CANDIDATES = 400
_FAME_PER_SHARE_OFF_HALFWAY = 12  # a town ten times the size makes up for being a twelfth of the drive off
_MINUTES_PER_FAME = 45  # the same for a long drive
_SOUGHT_OFF_HALFWAY, _MOST_OFF_HALFWAY = 0.15, 0.2  # shares of the time
_LEAST_APART_KM = 25  # of the towns named along a way
_FAME_OF_A_VILLAGE = 3  # the longer the drive, the further above it those must be
_CACHED = 256


def point_of(place: Place) -> Point:
    return place.lat or 0.0, place.lon or 0.0


class Drives:
    """Keep one for the life of the program: it holds the network once that is loaded."""

    sources = (
        Source("OpenStreetMap's highways, through scgraph-data 2.0.0", "ODbL 1.0", "an unstated date"),
        Source("Natural Earth", "public domain", "2022"),
        Source("GeoNames' elevations", "CC BY 4.0", "an unstated date"),
    )

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._roads = kb, Roads()
        self.main_town = lru_cache(_CACHED)(partial(main_town, kb))

    def route(self, start: Place, end: Place) -> Route | None:
        return None if start.lat is None or end.lat is None else self._roads.route(point_of(start), point_of(end))

    def main_towns(self, route: Route, ends: tuple[Place, Place], most: int) -> list[Place]:
        """Well-known towns spread along the way, in order, without the ends' own suburbs."""
        apart = max(route.km / (most + 1) / 2, _LEAST_APART_KM)
        taken = [0, route.km]
        chosen: list[tuple[float, Place]] = []
        near = self._towns_near(route.points, least_fame=_FAME_OF_A_VILLAGE + log10(route.km + 1) / 2)
        home = ends[0].country if ends[0].country == ends[1].country else None
        # A town abroad may only face the road across a border, as Ciudad Juárez does at El Paso.
        for town, passed in _beside(route, sorted(near, key=lambda town: home not in (None, town.country))):
            if all(abs(passed.km - km) >= apart for km in taken):
                taken.append(passed.km)
                chosen.append((passed.km, town))
            if len(chosen) >= most:
                break
        return [town for _, town in sorted(chosen, key=lambda each: each[0])]

    def halfway(self, route: Route) -> tuple[Place, Waypoint] | None:
        """A town beside the road near half of the driving time, and where the road passes it."""

        def off(point: Waypoint) -> float:
            return abs(point.minutes / (route.minutes or 1) - 0.5)

        def cost(entry: tuple[Place, Waypoint]) -> float:
            minutes_off = off(entry[1]) * route.minutes
            return max(off(entry[1]) * _FAME_PER_SHARE_OFF_HALFWAY, minutes_off / _MINUTES_PER_FAME) - entry[0].fame

        near = [route.halfway(), *(point for point in route.points if off(point) < _SOUGHT_OFF_HALFWAY)]
        found = _beside(route, self._towns_near(sorted(near, key=lambda point: point.km), least_fame=0))
        return min((entry for entry in found if off(entry[1]) < _MOST_OFF_HALFWAY), key=cost, default=None)

    def within(self, start: Place, minutes: float, least_fame: float) -> list[tuple[Place, float]]:
        """The best-known towns that are reached in that time, in that order, with their minutes."""
        around = things_around(self._kb, "city", point_of(start), Roads.farthest_km(minutes), least_fame)
        towns = [town for town in around[:_MOST_CANDIDATES] if town != start]
        times = self._roads.minutes_to(point_of(start), map(point_of, towns), minutes)
        return [(town, taken) for town, taken in zip(towns, times, strict=True) if taken is not None]

    def _towns_near(self, points: Iterable[Waypoint], least_fame: float) -> list[Place]:
        """The best known first."""
        candidates: set[Place] = set()
        for _, group in groupby(points, lambda point: point.km // _STRETCH_KM):
            stretch = list(group)
            lats, lons = [point.lat for point in stretch], [point.lon for point in stretch]
            north, east = degrees_spanned(max(map(abs, lats)), _BESIDE_KM)
            low, high = (min(lats) - north, min(lons) - east), (max(lats) + north, max(lons) + east)
            candidates.update(things_between(self._kb, "city", low, high, least_fame, _CANDIDATES_IN_A_STRETCH))
        return sorted(candidates, key=lambda town: (-town.fame, town.key))


def _beside(route: Route, towns: Iterable[Place]) -> Iterator[tuple[Place, Waypoint]]:
    return ((town, passed) for town in towns if (passed := route.passing(point_of(town), _BESIDE_KM)))
