"""What the router answers with."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, product
from math import floor
from typing import NamedTuple

from kb.roads.geometry import KM_PER_DEGREE, Point, closest_approach, km_per_degree_east


class Waypoint(NamedTuple):
    lat: float
    lon: float
    km: float  # from the start
    minutes: float

    def toward(self, other: "Waypoint", share: float) -> "Waypoint":
        return Waypoint(*(here + (there - here) * share for here, there in zip(self, other, strict=True)))


class Crossing(NamedTuple):
    name: str
    kind: str  # ferry, shuttle (a car-carrying train) or bridge
    start: Waypoint
    end: Waypoint


@dataclass(frozen=True)
class Route:
    """Distance and time include the crossings, with check-in but with no wait for a sailing."""

    points: tuple[Waypoint, ...]
    crossings: tuple[Crossing, ...] = ()
    short_hop: bool = False  # estimated from the straight line, not found on the network

    @property
    def km(self) -> float:
        return self.points[-1].km

    @property
    def minutes(self) -> float:
        return self.points[-1].minutes

    def halfway(self) -> Waypoint:
        """The point reached after half of the time. It may lie on a crossing."""
        half = self.minutes / 2
        before, after = next(pair for pair in pairwise(self.points) if pair[1].minutes >= half)
        return before.toward(after, (half - before.minutes) / (after.minutes - before.minutes or 1))

    def passing(self, places: Iterable[Point], within_km: float) -> list[Waypoint | None]:
        """For each place, where the road comes closest to it, or None if that is farther than `within_km`."""
        afloat = {crossing.start for crossing in self.crossings if crossing.kind == "ferry"}
        by_degree: defaultdict[tuple[int, int], list[tuple[Waypoint, Waypoint]]] = defaultdict(list)
        for start, end in pairwise(self.points):
            if start not in afloat:
                rows = _degrees(start.lat, end.lat, within_km / KM_PER_DEGREE)
                columns = _degrees(start.lon, end.lon, within_km / max(km_per_degree_east(start.lat), 1))
                for cell in product(rows, columns):
                    by_degree[cell].append((start, end))

        def closest(place: Point) -> Waypoint | None:
            nearby = by_degree.get((floor(place[0]), floor(place[1])))
            if not nearby:
                return None
            (km, share), start, end = min((closest_approach(place, a[:2], b[:2]), a, b) for a, b in nearby)
            return start.toward(end, share) if km <= within_km else None

        return [closest(place) for place in places]


def _degrees(one: float, other: float, margin: float) -> range:
    return range(floor(min(one, other) - margin), floor(max(one, other) + margin) + 1)
