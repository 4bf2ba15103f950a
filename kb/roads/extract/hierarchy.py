"""Turns the graph into the contraction hierarchy that the router reads."""

from array import array
from collections import Counter
from heapq import heapify, heappop, heappush
from math import inf

from kb.roads.extract.graph import Edge, Edges, Graph, seconds_from
from kb.roads.network import STEPS_PER_BAND, STEPS_PER_DEGREE, STEPS_PER_KM, Network
from kb.roads.raster import Raster

_WITNESS_EFFORT = 40  # a search cut short only costs a needless shortcut


def contract(graph: Graph) -> Edges:
    """Empties the graph, least important node first, and returns each node's edges to more important ones."""
    depth: Counter[int] = Counter()
    upward: Edges = {}
    queue = [(len(edges) - 4, node) for node, edges in graph.edges.items()]
    heapify(queue)
    while queue:
        _, node = heappop(queue)
        shortcuts = _shortcuts(graph.edges, node)
        importance = 2 * (len(shortcuts) - len(graph.edges[node])) + depth[node]
        if queue and importance > queue[0][0]:
            heappush(queue, (importance, node))
            continue
        upward[node] = graph.edges[node]
        graph.remove_node(node)
        for shortcut in shortcuts:
            graph.join(*shortcut)
        for other in upward[node]:
            depth[other] = max(depth[other], depth[node] + 1)
    return upward


def _shortcuts(edges: Edges, node: int) -> list[tuple[int, int, Edge]]:
    """The edges that keep all times the same without the node."""
    shortcuts = []
    others = sorted(edges[node].items(), key=lambda item: item[1].seconds)
    while len(others) > 1:
        one, first = others.pop()
        witnessed = seconds_from(edges, one, first.seconds + others[-1][1].seconds, _WITNESS_EFFORT, avoid=node)
        for other, second in others:
            if witnessed.get(other, inf) > first.seconds + second.seconds:
                shortcuts.append((one, other, Edge(first.seconds + second.seconds, 0, skips=node)))
    return shortcuts


def pack(graph: Graph, upward: Edges, land: Raster) -> Network:
    steps = {node: [round(degrees * STEPS_PER_DEGREE) for degrees in graph.points[node]] for node in upward}
    order = sorted(upward, key=lambda node: (steps[node][0] // STEPS_PER_BAND, steps[node][1]))
    numbers = {node: number for number, node in enumerate(order)}
    lats, lons = (array("h", (steps[node][axis] for node in order)) for axis in (0, 1))
    network = Network(lats, lons, array("i", [0]), array("i"), array("i"), array("i"), land, {})
    for number, node in enumerate(order):
        for other, edge in upward[node].items():
            if edge.crossing:
                network.crossings[len(network.arc_reaches)] = edge.crossing
            network.arc_reaches.append(numbers[other] - number)
            network.arc_seconds.append(edge.seconds)
            if edge.skips is None:
                network.arc_details.append(2 * round(edge.km * STEPS_PER_KM))
            else:
                network.arc_details.append(2 * (numbers[edge.skips] - number) + 1)
        network.arc_starts.append(len(network.arc_reaches))
    return network
