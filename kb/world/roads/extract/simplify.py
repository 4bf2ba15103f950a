"""Thins the graph to the edges and nodes that change a route."""

from itertools import pairwise
from math import ceil

from kb.world.globe import great_circle_km
from kb.world.roads.extract.graph import Edge, Graph, seconds_from
from kb.world.roads.geometry import between, closest_approach
from kb.world.roads.network import LONGEST_STRETCH_KM
from kb.world.roads.raster import Raster

_NEGLIGIBLE_DETOUR = 1.06
_NEGLIGIBLE_BEND_KM = 2.5
_NEGLIGIBLE_SPUR_KM = 9


def simplify(graph: Graph, land: Raster) -> None:
    _drop_doubled_edges(graph)
    _drop_spurs(graph)
    for _ in range(2):
        _straighten(graph)
    _split_long_edges(graph, land)
    for node in [node for node, edges in graph.edges.items() if not edges]:
        graph.remove_node(node)


def _drop_doubled_edges(graph: Graph) -> None:
    """Most roads come from both sources. The copy with the longer edges has the less true course."""
    for one, other, edge in sorted(graph.pairs(), key=lambda pair: -pair[2].seconds):
        if not edge.crossing and len(graph.edges[one]) > 1 and len(graph.edges[other]) > 1:
            graph.cut(one, other)
            if other not in seconds_from(graph.edges, one, edge.seconds * _NEGLIGIBLE_DETOUR, effort=1000):
                graph.join(one, other, edge)


def _drop_spurs(graph: Graph) -> None:
    for node in list(graph.edges):
        if len(graph.edges[node]) == 1:
            [(other, edge)] = graph.edges[node].items()
            short = edge.km < _NEGLIGIBLE_SPUR_KM and not edge.crossing
            if short and len(graph.edges[other]) > 2 and graph.landmasses[node] == graph.landmasses[other]:
                graph.remove_node(node)


def _straighten(graph: Graph) -> None:
    for node in list(graph.edges):
        if len(graph.edges[node]) != 2:
            continue
        (one, first), (other, second) = graph.edges[node].items()
        start, end = graph.points[one], graph.points[other]
        if (
            not (first.crossing or second.crossing or other in graph.edges[one])
            and graph.landmasses[node] in (graph.landmasses[one], graph.landmasses[other])
            and great_circle_km(*start, *end) <= LONGEST_STRETCH_KM
            and closest_approach(graph.points[node], start, end)[0] <= _NEGLIGIBLE_BEND_KM
        ):
            graph.remove_node(node)
            highway = max(first, second, key=lambda edge: edge.km).highway
            graph.join(one, other, Edge(first.seconds + second.seconds, first.km + second.km, highway=highway))


def _split_long_edges(graph: Graph, land: Raster) -> None:
    """The router finds a stretch by its ends, so a town beside a long one needs an end nearby."""
    for one, other, edge in graph.pairs():
        start, end = graph.points[one], graph.points[other]
        parts = ceil(great_circle_km(*start, *end) / LONGEST_STRETCH_KM)
        if parts > 1 and not edge.crossing:
            graph.cut(one, other)
            points = [between(start, end, part / parts) for part in range(1, parts)]
            for pair in pairwise([one, *(graph.add_node(point, land.near(*point)) for point in points), other]):
                graph.join(*pair, edge._replace(seconds=round(edge.seconds / parts), km=edge.km / parts))
