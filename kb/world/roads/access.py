"""The local roads that the network lacks: from a point to the highways, and between points close together."""

from math import inf
from typing import NamedTuple

from kb.world.globe import Point, great_circle_km
from kb.world.roads.geometry import between, closest_approach
from kb.world.roads.network import LONGEST_STRETCH_KM, Arc, Network, km_of
from kb.world.roads.route import Route, Waypoint

SHORT_HOP_KM = 15  # in a straight line; the network's junctions are too coarse for less
FARTHEST_HIGHWAY_KM = 50
LONGEST_HOP_KM = 60  # where the network does not reach, as on a small island
WIDEST_BRIDGED_KM = 2.5  # local roads are taken to cross or skirt this much water

_WINDING = 1.3
_LOCAL_KMH = 55
_TOWN_KM, _TOWN_KMH = 6, 28  # a hop starts and ends in streets
_MINUTES_TO_HIGHWAY = 3
_NEARLY_AS_CLOSE_KM = 4
_STRETCHES_JOINED = 4
# In turn: how far to look for nodes, how close a stretch must pass, and what share of the way to it may be water.
_SEARCHES = (
    (8, 3, 0.3),
    (LONGEST_STRETCH_KM, 12, 0.3),
    (FARTHEST_HIGHWAY_KM + LONGEST_STRETCH_KM, FARTHEST_HIGHWAY_KM, 0.3),
    (LONGEST_STRETCH_KM, 15, 1.0),  # along the shore of a bay
)


class Access(NamedTuple):
    """A way between a point and a node: by local roads to a stretch of highway, then along that."""

    minutes: float
    km: float
    joins: Waypoint  # measured from the point
    stretch: tuple[int, int]  # its two nodes


def accesses(network: Network, point: Point) -> dict[int, Access]:
    """The ways onto the network, by node. None leaves the point's own landmass."""
    landmass = network.land.near(*point)
    if not landmass:
        return {}
    for radius, close_enough, wet_share in _SEARCHES:
        found: dict[int, Access] = {}
        limit, joined = float(close_enough), 0
        for km, share, node, (other, seconds, road) in _stretches_by_distance(network, point, radius):
            if km > limit or joined == _STRETCHES_JOINED:
                break
            junction = between(network.point(node), network.point(other), share)
            if network.land.near(*junction) != landmass:
                continue
            water = network.land.km_outside(point, junction)
            if water > max(WIDEST_BRIDGED_KM, km * wet_share):
                continue
            limit, joined = min(limit, km + _NEARLY_AS_CLOSE_KM), joined + 1
            local_km = (km + water) * _WINDING
            joins = Waypoint(*junction, local_km, _MINUTES_TO_HIGHWAY + local_km / _LOCAL_KMH * 60)
            for end, part in ((node, share), (other, 1 - share)):
                minutes = joins.minutes + part * seconds / 60
                if minutes < (found[end].minutes if end in found else inf):
                    found[end] = Access(minutes, local_km + part * km_of(road), joins, (node, other))
        if found:
            return found
    return {}


def short_hop(network: Network, start: Point, end: Point, longest_km: float) -> Route | None:
    """An estimate from the straight line, if that is short and keeps to one landmass."""
    straight = great_circle_km(*start, *end)
    if straight > longest_km or network.land.near(*start) != network.land.near(*end):
        return None
    water = network.land.km_outside(start, end)
    if water > max(WIDEST_BRIDGED_KM, straight / 4):
        return None
    km = straight * _WINDING
    hours = min(km, _TOWN_KM) / _TOWN_KMH + max(km - _TOWN_KM, 0) / _LOCAL_KMH
    return Route((Waypoint(*start, 0, 0), Waypoint(*end, km, hours * 60)), short_hop=True)


def _stretches_by_distance(network: Network, point: Point, radius: float) -> list[tuple[float, float, int, Arc]]:
    stretches = []
    for node in network.nodes_around(point, radius):
        here = network.point(node)
        for arc in network.arcs(node):
            other, _, road = arc
            if road >= 0 and (node, other) not in network.crossings:
                stretches.append((*closest_approach(point, here, network.point(other)), node, arc))
    return sorted(stretches)
