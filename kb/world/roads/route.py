"""What the router answers with."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from kb.world.globe import Point
from kb.world.roads.geometry import KM_PER_DEGREE, closest_approach, km_per_degree_east

_SHORTEST_HIGHWAY_KM, _LEAST_HIGHWAY_SHARE = 25, 0.07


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


class Route(Struct, frozen=True, dict=True):
    """Distance and time include the crossings, with check-in but with no wait for a sailing."""

    points: tuple[Waypoint, ...]
    crossings: tuple[Crossing, ...] = ()
    short_hop: bool = False  # estimated from the straight line, not found on the network
    roads: tuple[tuple[str, float], ...] = ()  # each stretch's highway number, or "", and its km

    @property
    def km(self) -> float:
        return self.points[-1].km

    @property
    def minutes(self) -> float:
        return self.points[-1].minutes

    def highways(self, most: int = 4) -> dict[str, float]:
        """The km on the numbered highways that carry much of it, in order. The map is too coarse for short ones."""
        driven: dict[str, float] = {}
        for number, km in self.roads:
            driven[number] = driven.get(number, 0) + km
        least = max(_SHORTEST_HIGHWAY_KM, self.km * _LEAST_HIGHWAY_SHARE)
        longest = sorted(filter(None, driven), key=driven.__getitem__, reverse=True)[:most]
        return {number: km for number, km in driven.items() if number in longest and km >= least}

    def halfway(self) -> Waypoint:
        """The point reached after half of the time. It may lie on a crossing."""
        half = self.minutes / 2
        before, after = next(pair for pair in pairwise(self.points) if pair[1].minutes >= half)
        return before.toward(after, (half - before.minutes) / (after.minutes - before.minutes or 1))

    def passing(self, place: Point, within_km: float) -> Waypoint | None:
        """Where the road comes closest to the place, or None if that is farther than `within_km`."""
        lat, lon = place
        up, across = within_km / KM_PER_DEGREE, within_km / km_per_degree_east(lat)
        top, bottom, right, left = lat + up, lat - up, lon + across, lon - across
        near = [
            (closest_approach(place, start[:2], end[:2]), start, end)
            for west, east, start, end in self._stretches
            if west <= right and east >= left and min(start.lat, end.lat) <= top and max(start.lat, end.lat) >= bottom
        ]
        if not near:
            return None
        (km, share), start, end = min(near)
        return start.toward(end, share) if km <= within_km else None

    @cached_property
    def _stretches(self) -> list[tuple[float, float, Waypoint, Waypoint]]:
        """Those on land, each after its western and eastern longitude."""
        afloat = [(crossing.start, crossing.end) for crossing in self.crossings if crossing.kind == "ferry"]
        return [
            (min(start.lon, end.lon), max(start.lon, end.lon), start, end)
            for start, end in pairwise(self.points)
            if (start, end) not in afloat
        ]
