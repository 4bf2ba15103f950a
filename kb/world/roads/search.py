"""Quickest ways through the hierarchy. Every road runs both ways, so both ends of a drive climb the same arcs."""

from collections.abc import Iterator, Mapping
from heapq import heappop, heappush, merge
from math import inf
from typing import NamedTuple

from kb.world.roads.network import Arc, Network


class Way(NamedTuple):
    seconds: float
    first: int  # node
    arcs: list[Arc]


def quickest_way(network: Network, starts: Mapping[int, float], ends: Mapping[int, float]) -> Way | None:
    """`starts` and `ends` give the seconds between each node and that end of the drive."""
    out, back = _Climb(network, starts), _Climb(network, ends)
    quickest, top = inf, None
    for seconds, node in merge(out, back):
        if seconds >= quickest:
            break
        if node in out.seconds and node in back.seconds and out.seconds[node] + back.seconds[node] < quickest:
            quickest, top = out.seconds[node] + back.seconds[node], node
    if top is None:
        return None
    first, rising = top, []
    for below, arc in out.descent(top):
        first = below
        rising.append(arc)
    return Way(quickest, first, rising[::-1] + [(below, *arc[1:]) for below, arc in back.descent(top)])


class Times:
    """For many ends: climbs once from the start, then finds each node's time, on demand, from the nodes above it."""

    def __init__(self, network: Network, starts: Mapping[int, float]) -> None:
        self._network = network
        self._climbed = {node: seconds for seconds, node in _Climb(network, starts)}
        self._settled: dict[int, float] = {}

    def seconds_to(self, node: int) -> float:
        settled = self._settled
        if node not in settled:
            quickest = self._climbed.get(node, inf)
            for above, seconds, _ in self._network.arcs(node):
                if (total := (settled[above] if above in settled else self.seconds_to(above)) + seconds) < quickest:
                    quickest = total
            settled[node] = quickest
        return settled[node]


class _Climb:
    """Dijkstra's search along the arcs that lead up."""

    def __init__(self, network: Network, starts: Mapping[int, float]) -> None:
        self._network = network
        self.seconds = dict(starts)
        self._came_by: dict[int, tuple[int, Arc]] = {}

    def __iter__(self) -> Iterator[tuple[float, int]]:
        """The seconds to each node that may top a quickest way, the nearest first."""
        known, came_by = self.seconds, self._came_by
        queue = sorted((seconds, node) for node, seconds in known.items())
        while queue:
            seconds, node = heappop(queue)
            if seconds > known[node]:
                continue
            better = []
            for arc in self._network.arcs(node):
                before = known.get(arc[0], inf)
                if seconds + arc[1] < before:
                    better.append(arc)
                elif before + arc[1] < seconds:  # coming down to this node is quicker, so no way climbs past it
                    break
            else:
                yield seconds, node
                for arc in better:
                    known[arc[0]], came_by[arc[0]] = seconds + arc[1], (node, arc)
                    heappush(queue, (seconds + arc[1], arc[0]))

    def descent(self, node: int) -> Iterator[tuple[int, Arc]]:
        """Each node on the way back down to the start, with the arc that climbs from it."""
        while node in self._came_by:
            node, arc = self._came_by[node]
            yield node, arc
