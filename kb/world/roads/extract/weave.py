"""Weaves the two road sources and the table of crossings into one graph.

OpenStreetMap's highways have true lengths but no classes, no course between junctions, and gaps at bridges.
Natural Earth's roads have classes and courses but are fewer. Each fills the other's gaps.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise
from math import ceil
from statistics import fmean

from kb.world.build import tables
from kb.world.globe import Point, great_circle_km
from kb.world.roads.extract.graph import Edge, Graph
from kb.world.roads.extract.sources import EXPRESSWAY, MAIN, MINOR, ROAD_CLASSES, Maps
from kb.world.roads.extract.terrain import Terrain
from kb.world.roads.geometry import between, closest_approach

JUNCTION_KM = 5.0  # all roads this close to a node meet at it
WIDEST_GAP_KM = 25  # separate pieces of the network are joined across this much land

_SAMPLE_KM = 2.5
_DRY_KM = 1.0
_LINK_WINDING = 1.3
# The bends that a source leaves out, by class. Tuned, like the speeds, on tests/benchmarks/road_pairs.tsv.
_UNDRAWN_BENDS = {EXPRESSWAY: 1.02, MAIN: 1.07, MINOR: 1.10}
_HIGHWAY_BENDS = 1.04
_MOUNTAIN_BENDS = {EXPRESSWAY: 0.1, MAIN: 0.4, MINOR: 0.4}  # hairpins are too fine for either source
_HIGH_BENDS = {EXPRESSWAY: 0, MAIN: 0.3, MINOR: 0.3}  # more where the towns lie as high as in the Andes
_MOUNTAIN_DELAY = 0.15  # on an expressway; other roads slow with their winding
_SHARE_OF_SPEED_IN_TOWNS = {EXPRESSWAY: 0.86, MAIN: 0.68, MINOR: 0.68}
_WORST_WINDING = 1.6
_GENTLE_WINDING, _SLOWEST_WINDING = 1.08, 1.45  # length over straight line; between the two, speed falls in step
_LONGEST_WINDING_KM = 100  # a longer edge turns without winding
_SHARE_OF_A_LARGE_PIECE = 0.02  # of all nodes
_ROADS_TO_A_QUAY = 3
_STRAIT_KM = 6  # unnamed roads this close to the middle of a named crossing are that crossing


class Weaver:
    def __init__(self, maps: Maps, terrain: Terrain) -> None:
        self.graph = Graph()
        self._maps, self._terrain = maps, terrain
        self._numbers: defaultdict[int, list[str]] = defaultdict(list)  # of the roads through a node, the best first
        self._junctions: dict[Point, int] = {}
        self._speeds = {
            country: {road_class: float(row[road_class]) for road_class in ROAD_CLASSES}
            for row in tables.read("roads/speeds")
            for country in tables.items(row["countries"])
        }

    def add_roads(self, roads: Iterable[tuple[str, str, list[Point]]]) -> None:
        for road_class, number, course in roads:
            samples = course[:1]
            for start, end in pairwise(course):
                steps = ceil(great_circle_km(*start, *end) / _SAMPLE_KM)
                samples += [between(start, end, step / steps) for step in range(1, steps + 1)]
            along = list(accumulate((great_circle_km(*a, *b) for a, b in pairwise(samples)), initial=0.0))
            nodes = [self._junction(sample) for sample in samples]
            for node in set(nodes) if number else ():
                self._numbers[node].append(number)
            entered = 0
            for index, (before, node) in enumerate(pairwise(nodes), 1):
                if node != before:
                    straight = great_circle_km(*samples[entered], *samples[index])
                    winding = min((along[index] - along[entered]) / (straight or 1), _WORST_WINDING)
                    self._join(before, node, road_class, max(winding, 1) * _UNDRAWN_BENDS[road_class], number)
                    entered = index

    def add_highways(self, highways: Iterable[tuple[Point, Point, float]]) -> None:
        for start, end, km in highways:
            one, other = self._junction(start), self._junction(end)
            if one != other:
                straight = self._km(one, other)
                bends = max(km - great_circle_km(*start, *end), 0)
                number = next((each for each in self._numbers[one] if each in self._numbers[other]), "")
                self._join(one, other, MAIN, (1 + bends / (straight or 1)) * _HIGHWAY_BENDS, number)

    def close_gaps(self) -> None:
        """Joins each smaller piece of the network to its nearest neighbours on the same landmass."""
        graph = self.graph
        pieces = sorted(graph.components(), key=len)
        piece_of = {node: number for number, piece in enumerate(pieces) for node in piece}
        for number, piece in enumerate(pieces):
            if len(piece) > len(graph.edges) * _SHARE_OF_A_LARGE_PIECE:
                continue
            gaps = [
                (km, node, other)
                for node in piece
                for km, other in graph.around(graph.points[node], WIDEST_GAP_KM)
                if piece_of[other] > number and graph.landmasses[node] == graph.landmasses[other]
            ]
            joined = set()
            for km, node, other in sorted(gaps):
                if piece_of[other] not in joined and self._km_of_water(graph.points[node], other) <= _DRY_KM + km / 3:
                    joined.add(piece_of[other])
                    self._join(node, other, MINOR, _LINK_WINDING)

    def close_borders(self) -> None:
        closed = {
            frozenset((row["country"], other))
            for row in tables.read("roads/closed_borders")
            for other in tables.items(row["others"])
        }
        countries = [self._maps.country(point) for point in self.graph.points]
        for one, other, _ in self.graph.pairs():
            if frozenset((countries[one], countries[other])) in closed:
                self.graph.cut(one, other)

    def add_crossings(self) -> None:
        crossings = [
            (row, (float(row["lat"]), float(row["lon"])), (float(row["other_lat"]), float(row["other_lon"])))
            for row in tables.read("roads/crossings")
        ]
        for _, start, end in crossings:
            self._cut_unnamed_crossings(start, end)
        quays = {point: self._quay(point, row["name"]) for row, *ends in crossings for point in ends}
        for row, start, end in crossings:
            edge = Edge(int(row["minutes"]) * 60, great_circle_km(*start, *end), (row["name"], row["kind"]))
            self.graph.join(quays[start], quays[end], edge)

    def _cut_unnamed_crossings(self, start: Point, end: Point) -> None:
        graph, middle = self.graph, between(start, end, 0.5)
        for _, node in graph.around(middle, 2 * WIDEST_GAP_KM):
            for other in list(graph.edges[node]):
                here, there = graph.points[node], graph.points[other]
                changes_side = (great_circle_km(*here, *start) < great_circle_km(*here, *end)) != (
                    great_circle_km(*there, *start) < great_circle_km(*there, *end)
                )
                wet = graph.landmasses[node] != graph.landmasses[other] or self._km_of_water(here, other)
                if changes_side and wet and closest_approach(middle, here, there)[0] < _STRAIT_KM:
                    graph.cut(node, other)

    def _quay(self, point: Point, name: str) -> int:
        graph, landmass = self.graph, self._maps.land.near(*point)
        if not landmass:
            raise ValueError(f"crossings.tsv: an end of {name}, {point}, is not on land")
        ashore = [
            node
            for _, node in graph.around(point, WIDEST_GAP_KM)
            if graph.landmasses[node] == landmass == self._maps.land.at(*graph.points[node])
            and graph.edges[node]
            and self._km_of_water(point, node) <= 2 * _DRY_KM
        ]
        quay = graph.add_node(point, landmass)
        # An island with no highway still needs a stretch of road for its towns to join.
        for node in ashore[:_ROADS_TO_A_QUAY] or [graph.add_node(point, landmass)]:
            self._join(quay, node, MAIN, _UNDRAWN_BENDS[MINOR])
        return quay

    def _junction(self, point: Point) -> int:
        if point not in self._junctions:
            graph, landmass = self.graph, self._maps.land.near(*point)
            near = (
                node
                for _, node in graph.around(point, JUNCTION_KM)
                if graph.landmasses[node] == landmass and (not landmass or self._km_of_water(point, node) <= _DRY_KM)
            )
            node = next(near, None)
            self._junctions[point] = graph.add_node(point, landmass) if node is None else node
        return self._junctions[point]

    def _km_of_water(self, point: Point, node: int) -> float:
        return self._maps.land.km_outside(point, self.graph.points[node])

    def _km(self, one: int, other: int) -> float:
        return great_circle_km(*self.graph.points[one], *self.graph.points[other])

    def _join(self, one: int, other: int, road_class: str, winding: float, number: str = "") -> None:
        start, end = self.graph.points[one], self.graph.points[other]
        if abs(start[1] - end[1]) > 180:  # the router's geometry does not wrap round the date line
            return
        country = self._maps.country(start)
        if country == "GB" and number.startswith("E"):  # Britain does not sign its European routes
            number = ""
        kmh = self._speeds.get(country, self._speeds["*"])[road_class]
        if self._maps.towns.at(*between(start, end, 0.5)):
            kmh *= _SHARE_OF_SPEED_IN_TOWNS[road_class]
        rugged, high = map(fmean, zip(self._terrain.relief(start), self._terrain.relief(end), strict=True))
        if rugged:
            least = _UNDRAWN_BENDS[EXPRESSWAY if road_class == EXPRESSWAY else MAIN]
            winding = max(winding, least + (_MOUNTAIN_BENDS[road_class] + _HIGH_BENDS[road_class] * high) * rugged)
        if road_class == EXPRESSWAY:
            kmh /= 1 + _MOUNTAIN_DELAY * rugged
        elif self._km(one, other) < _LONGEST_WINDING_KM:
            kmh /= min(max(winding, _GENTLE_WINDING), _SLOWEST_WINDING) / _GENTLE_WINDING
        km = self._km(one, other) * winding
        self.graph.join(one, other, Edge(max(round(km / kmh * 3600), 1), km, highway=number))
