"""Quickest drives over the road network."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from math import inf
from pathlib import Path

from msgspec.structs import replace

from kb.world.globe import Point, great_circle_km
from kb.world.roads.access import LONGEST_HOP_KM, SHORT_HOP_KM, Access, accesses, short_hop
from kb.world.roads.network import NETWORK_FILE, Network, km_of
from kb.world.roads.route import Crossing, Route, Waypoint
from kb.world.roads.search import Times, Way, quickest_way

TOP_SPEED_KMH = 120  # nothing is reached faster, which bounds the places worth asking about


class Roads:
    """Costs nothing until the first question, which loads the network. Keep one for the life of the program."""

    def __init__(self, path: Path = NETWORK_FILE) -> None:
        self._path = path

    @cached_property
    def _network(self) -> Network:
        return Network(self._path)

    def route(self, start: Point, end: Point) -> Route | None:
        """The quickest drive, or None where no road or car ferry that we hold joins the ends."""
        if hop := short_hop(self._network, start, end, SHORT_HOP_KM):
            return hop
        entries, exits = accesses(self._network, start), accesses(self._network, end)
        way = quickest_way(self._network, _seconds(entries), _seconds(exits))
        along = min(_along_one_stretch(entries, exits), default=None)
        if along and not (way and way.seconds / 60 <= along.minutes):
            return _finished(Route((Waypoint(*start, 0, 0),)), along, end)
        if way:
            last = way.arcs[-1][0] if way.arcs else way.first
            return _finished(self._driven(start, entries[way.first], way), exits[last], end)
        return short_hop(self._network, start, end, LONGEST_HOP_KM)

    def minutes_to(self, start: Point, places: Iterable[Point], limit: float = inf) -> list[float | None]:
        """The driving minutes to each place, as `route` gives them; None beyond `limit` or with no road."""
        entries = accesses(self._network, start)
        times = Times(self._network, _seconds(entries))

        def minutes(place: Point) -> float:
            if great_circle_km(*start, *place) > self.farthest_km(limit):
                return inf
            if hop := short_hop(self._network, start, place, SHORT_HOP_KM):
                return hop.minutes
            exits = accesses(self._network, place)
            options = [times.seconds_to(node) / 60 + access.minutes for node, access in exits.items()]
            options += [along.minutes for along in _along_one_stretch(entries, exits)]
            if (quickest := min(options, default=inf)) != inf:
                return quickest
            hop = short_hop(self._network, start, place, LONGEST_HOP_KM)
            return hop.minutes if hop else inf

        return [taken if taken <= limit and taken != inf else None for taken in map(minutes, places)]

    @staticmethod
    def farthest_km(minutes: float) -> float:
        """No place farther than this in a straight line is reached within the time."""
        return minutes / 60 * TOP_SPEED_KMH

    def _driven(self, start: Point, entry: Access, way: Way) -> Route:
        """From the start to the way's last node."""
        network, node, km, minutes = self._network, way.first, entry.km, entry.minutes
        points, crossings = [Waypoint(*start, 0, 0), entry.joins, Waypoint(*network.point(node), km, minutes)], []
        roads = []
        for reached, seconds, road in network.stretches(node, way.arcs):
            km, minutes = km + km_of(road), minutes + seconds / 60
            roads.append((network.highway(road), km_of(road)))
            points.append(Waypoint(*network.point(reached), km, minutes))
            if (node, reached) in network.crossings:
                crossings.append(Crossing(*network.crossings[node, reached], *points[-2:]))
            node = reached
        return Route(tuple(points), tuple(crossings), roads=tuple(roads))


def _seconds(ways_on: Mapping[int, Access]) -> dict[int, float]:
    return {node: access.minutes * 60 for node, access in ways_on.items()}


def _along_one_stretch(entries: Mapping[int, Access], exits: Mapping[int, Access]) -> Iterator[Access]:
    """Whole drives that pass no node, as both ends join the same stretch. Each is measured from the start."""
    for node, leaving in exits.items():
        if (entry := entries.get(node)) and entry.stretch == leaving.stretch:
            minutes = abs((entry.minutes - entry.joins.minutes) - (leaving.minutes - leaving.joins.minutes))
            km = abs((entry.km - entry.joins.km) - (leaving.km - leaving.joins.km))
            yield leaving._replace(
                minutes=entry.joins.minutes + minutes + leaving.joins.minutes, km=entry.joins.km + km + leaving.joins.km
            )


def _finished(route: Route, rest: Access, end: Point) -> Route:
    km, minutes = route.km + rest.km, route.minutes + rest.minutes
    leaves = rest.joins._replace(km=km - rest.joins.km, minutes=minutes - rest.joins.minutes)
    return replace(route, points=(*route.points, leaves, Waypoint(*end, km, minutes)))
