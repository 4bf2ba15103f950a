"""The road graph while it is being made."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import product
from math import floor, hypot, inf
from typing import NamedTuple

from kb.world.globe import Point
from kb.world.roads.geometry import KM_PER_DEGREE, km_per_degree_east

_CELL_DEGREES = 0.1


class Edge(NamedTuple):
    seconds: int
    km: float
    crossing: tuple[str, str] | None = None  # name and kind
    skips: int | None = None  # in a shortcut, the node between its ends
    highway: str = ""  # its number, such as I-80


Edges = dict[int, dict[int, Edge]]


class Graph:
    def __init__(self) -> None:
        self.points: list[Point] = []
        self.landmasses: list[int] = []
        self.edges: Edges = {}  # a removed node has no entry
        self._cells: defaultdict[tuple[int, int], list[int]] = defaultdict(list)

    def add_node(self, point: Point, landmass: int) -> int:
        node = len(self.points)
        self.points.append(point)
        self.landmasses.append(landmass)
        self.edges[node] = {}
        self._cells[floor(point[0] / _CELL_DEGREES), floor(point[1] / _CELL_DEGREES)].append(node)
        return node

    def remove_node(self, node: int) -> None:
        for other in self.edges.pop(node):
            del self.edges[other][node]

    def join(self, one: int, other: int, edge: Edge) -> None:
        """Of two edges between the same nodes, the quicker stays."""
        if one != other and (other not in self.edges[one] or edge.seconds < self.edges[one][other].seconds):
            self.edges[one][other] = self.edges[other][one] = edge

    def cut(self, one: int, other: int) -> None:
        del self.edges[one][other], self.edges[other][one]

    def pairs(self) -> list[tuple[int, int, Edge]]:
        return [(one, other, edge) for one, edges in self.edges.items() for other, edge in edges.items() if one < other]

    def around(self, point: Point, km: float) -> list[tuple[float, int]]:
        """The nodes within `km` and their distances, nearest first."""
        lat, lon = point
        east = km_per_degree_east(lat)
        rows, columns = (
            range(floor((middle - reach) / _CELL_DEGREES), floor((middle + reach) / _CELL_DEGREES) + 1)
            for middle, reach in ((lat, km / KM_PER_DEGREE), (lon, km / east))
        )
        found = []
        for cell in product(rows, columns):
            for node in self._cells.get(cell, ()):
                node_lat, node_lon = self.points[node]
                distance = hypot((node_lat - lat) * KM_PER_DEGREE, (node_lon - lon) * east)
                if distance <= km and node in self.edges:
                    found.append((distance, node))
        return sorted(found)

    def components(self) -> Iterator[set[int]]:
        seen: set[int] = set()
        for start in self.edges:
            if start not in seen:
                component, pending = {start}, [start]
                while pending:
                    reached = self.edges[pending.pop()].keys() - component
                    component |= reached
                    pending += reached
                seen |= component
                yield component


def seconds_from(edges: Edges, start: int, limit: float, effort: int, avoid: int | None = None) -> dict[int, float]:
    """Times of real ways to nodes within `limit`. They are the quickest for the nearest `effort` nodes."""
    times: dict[int, float] = {start: 0}
    queue = [(0, start)]
    while queue and effort:
        seconds, node = heappop(queue)
        if seconds == times[node]:
            effort -= 1
            for other, edge in edges[node].items():
                later = seconds + edge.seconds
                if later <= limit and other != avoid and later < times.get(other, inf):
                    times[other] = later
                    heappush(queue, (later, other))
    return times
