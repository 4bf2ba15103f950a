"""Turns the graph into the contraction hierarchy that the router reads."""

from collections import Counter
from heapq import heapify, heappop, heappush
from math import inf
from pathlib import Path

from kb.world.roads.extract.graph import Edge, Edges, Graph, seconds_from
from kb.world.roads.network import STEPS_PER_BAND, STEPS_PER_DEGREE, Arc, pack_road, write_network
from kb.world.roads.raster import Raster

_WITNESS_EFFORT = 40  # a search cut short only costs a needless shortcut


def write_hierarchy(graph: Graph, land: Raster, path: Path) -> None:
    upward = _contract(graph)
    steps = {node: [round(degrees * STEPS_PER_DEGREE) for degrees in graph.points[node]] for node in upward}
    order = sorted(upward, key=lambda node: (steps[node][0] // STEPS_PER_BAND, steps[node][1]))
    numbers = {node: number for number, node in enumerate(order)}
    named = sorted({edge.highway for edges in upward.values() for edge in edges.values()})
    highways = {name: number for number, name in enumerate(named)}

    def arc(other: int, edge: Edge) -> Arc:
        road = pack_road(edge.km, highways[edge.highway]) if edge.skips is None else ~numbers[edge.skips]
        return numbers[other], edge.seconds, road

    arcs = [[arc(*held) for held in upward[node].items()] for node in order]
    crossings = {
        ends: edge.crossing
        for node in order
        for other, edge in upward[node].items()
        if edge.crossing
        for ends in ((numbers[node], numbers[other]), (numbers[other], numbers[node]))
    }
    write_network(path, [steps[node] for node in order], arcs, land, crossings, named)


def _contract(graph: Graph) -> Edges:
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
