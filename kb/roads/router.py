"""Quickest drives over the road network."""

from collections.abc import Iterable
from functools import cached_property
from heapq import heappop, heappush
from itertools import pairwise
from math import inf
from pathlib import Path

from kb.roads.access import LONGEST_HOP_KM, SHORT_HOP_KM, Access, accesses, short_hop
from kb.roads.geometry import Point
from kb.roads.network import NETWORK_FILE, Network
from kb.roads.route import Crossing, Route, Waypoint
from kb.things import great_circle_km

TOP_SPEED_KMH = 120  # nothing is reached faster, which bounds the places worth asking about


class Roads:
    """Costs nothing until the first question, which loads the network. Keep one for the life of the program."""

    def __init__(self, path: Path = NETWORK_FILE) -> None:
        self._path = path

    @cached_property
    def _network(self) -> Network:
        return Network.load(self._path)

    def route(self, start: Point, end: Point) -> Route | None:
        """The quickest drive, or None where no road or car ferry that we hold joins the ends."""
        if hop := short_hop(self._network, start, end, SHORT_HOP_KM):
            return hop
        search = _Search(self._network, start)
        if arrival := search.arrival(end):
            return search.route(end, *arrival[1:])
        return short_hop(self._network, start, end, LONGEST_HOP_KM)

    def minutes_to(self, start: Point, places: Iterable[Point], limit: float = inf) -> list[float | None]:
        """The driving minutes to each place, as `route` gives them; None beyond `limit` or with no road."""
        search = _Search(self._network, start)

        def minutes(place: Point) -> float:
            if great_circle_km(*start, *place) > self.farthest_km(limit):
                return inf
            hop = short_hop(self._network, start, place, SHORT_HOP_KM)
            if not hop and (arrival := search.arrival(place)):
                return arrival[0]
            hop = hop or short_hop(self._network, start, place, LONGEST_HOP_KM)
            return hop.minutes if hop else inf

        return [taken if taken <= limit and taken != inf else None for taken in map(minutes, places)]

    @staticmethod
    def farthest_km(minutes: float) -> float:
        """No place farther than this in a straight line is reached within the time."""
        return minutes / 60 * TOP_SPEED_KMH


class _Search:
    """Climbs the hierarchy once from the start; then finds each node's time, on demand, from the nodes above it."""

    def __init__(self, network: Network, start: Point) -> None:
        self._network = network
        self._start = start
        self._entries = accesses(network, start)
        self._climbed: dict[int, tuple[float, int | None]] = {}  # seconds, and the node before
        self._settled: dict[int, float] = {}
        self._descended_from: dict[int, int] = {}
        self._climb()

    def arrival(self, end: Point) -> tuple[float, int | None, Access] | None:
        """The minutes to the point, the last node (None if the drive passes none), and the way on from it."""
        options: list[tuple[float, int | None, Access]] = []
        for node, access in accesses(self._network, end).items():
            options.append((self._seconds(node) / 60 + access.minutes, node, access))
            entry = self._entries.get(node)
            if entry and entry.arc == access.arc:
                along = abs((entry.minutes - entry.joins.minutes) - (access.minutes - access.joins.minutes))
                km = abs((entry.km - entry.joins.km) - (access.km - access.joins.km))
                rest = entry.joins.minutes + along + access.joins.minutes
                options.append((rest, None, access._replace(minutes=rest, km=entry.joins.km + km + access.joins.km)))
        best = min(options, key=lambda option: option[0], default=None)
        return best if best and best[0] != inf else None

    def route(self, end: Point, last: int | None, access: Access) -> Route:
        points, crossings = [Waypoint(*self._start, 0, 0)], []
        if last is not None:
            nodes = self._nodes_to(last)
            entry = self._entries[nodes[0]]
            points += [entry.joins, Waypoint(*self._network.point(nodes[0]), entry.km, entry.minutes)]
            for pair in pairwise(nodes):
                for node, arc in self._network.stretches(*pair):
                    km = points[-1].km + self._network.km(arc)
                    minutes = points[-1].minutes + self._network.arc_seconds[arc] / 60
                    points.append(Waypoint(*self._network.point(node), km, minutes))
                    if arc in self._network.crossings:
                        crossings.append(Crossing(*self._network.crossings[arc], *points[-2:]))
        km, minutes = points[-1].km + access.km, points[-1].minutes + access.minutes
        leaves = access.joins._replace(km=km - access.joins.km, minutes=minutes - access.joins.minutes)
        return Route((*points, leaves, Waypoint(*end, km, minutes)), tuple(crossings))

    def _climb(self) -> None:
        reaches, arc_seconds = self._network.arc_reaches, self._network.arc_seconds
        climbed = self._climbed
        climbed.update({node: (entry.minutes * 60, None) for node, entry in self._entries.items()})
        queue = sorted((seconds, node) for node, (seconds, _) in climbed.items())
        while queue:
            seconds, node = heappop(queue)
            if seconds > climbed[node][0]:
                continue
            for arc in self._network.arcs(node):
                above, later = node + reaches[arc], seconds + arc_seconds[arc]
                if above not in climbed or later < climbed[above][0]:
                    climbed[above] = later, node
                    heappush(queue, (later, above))

    def _seconds(self, node: int) -> float:
        settled = self._settled
        if node not in settled:
            reaches, arc_seconds = self._network.arc_reaches, self._network.arc_seconds
            best = self._climbed[node][0] if node in self._climbed else inf
            for arc in self._network.arcs(node):
                above = node + reaches[arc]
                seconds = (settled[above] if above in settled else self._seconds(above)) + arc_seconds[arc]
                if seconds < best:
                    best, self._descended_from[node] = seconds, above
            settled[node] = best
        return settled[node]

    def _nodes_to(self, last: int) -> list[int]:
        nodes = [last]
        while nodes[-1] in self._descended_from:
            nodes.append(self._descended_from[nodes[-1]])
        while (before := self._climbed[nodes[-1]][1]) is not None:
            nodes.append(before)
        return nodes[::-1]
