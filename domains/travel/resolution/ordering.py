"""The order of stops that makes for the least travel."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from assistant import Context
from domains.drives import drives_of, spot
from domains.places import straight_km
from kb.world.globe import Place

MAX_ORDERED = 12  # stops after the start. The search doubles with each
_DRIVES_CACHED = 256  # enough for every pair of stops of a few trips
Costs = tuple[tuple[int, ...], ...]  # in whole km, so that a loop ties exactly with its reverse


def least_detour(places: Sequence[Place | None], new: Place, *, returns: bool) -> int:
    """The position at which a further stop adds least. Of equals, the later."""
    added = [
        straight_km(one, new) + straight_km(new, other) - straight_km(one, other) for one, other in pairwise(places)
    ]
    added += [] if returns else [straight_km(places[-1], new)]
    return 1 + min(reversed(range(len(added))), key=lambda at: round(added[at]))


def _road_km(context: Context) -> Callable[[Place, Place], float]:
    drives = drives_of(context)

    @lru_cache(_DRIVES_CACHED)
    def km(one: Place, other: Place) -> float:
        route = drives.route(one, other)
        return route.km if route else straight_km(one, other)

    return km


def shortest_order(places: Sequence[Place | None], context: Context, *, keeps_end: bool, by_road: bool) -> list[int]:
    """Positions, starting with 0. The order stays as it is unless another is shorter."""

    def km(one: Place | None, other: Place | None) -> float:
        if not (by_road and one and other) or one == other:
            return straight_km(one, other)
        ends = sorted((spot(one, context), spot(other, context)), key=lambda it: it.key)  # it is as far either way
        return context.resource(_road_km)(*ends)

    costs = tuple(tuple(round(km(one, other)) for other in places) for one in places)
    best = _held_karp(costs, keeps_end)
    as_it_is, shortest = (sum(costs[a][b] for a, b in pairwise(order)) for order in (range(len(places)), best))
    return list(best if shortest < as_it_is - 1 else range(len(places)))


@lru_cache(4)  # each reading of a message asks again
def _held_karp(costs: Costs, keeps_end: bool) -> tuple[int, ...]:
    """For each set of stops and the last of them, only the shortest way there is kept."""
    last = len(costs) - 1
    free = range(1, last + (not keeps_end))
    ways: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(0, 0): (0, (0,))}
    for _ in free:
        longer: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {}
        for (seen, at), (cost, order) in ways.items():
            for to in free:
                if not seen >> to & 1:
                    key, total = (seen | 1 << to, to), cost + costs[at][to]
                    if key not in longer or total < longer[key][0]:
                        longer[key] = total, (*order, to)
        ways = longer
    return min(
        (cost + costs[order[-1]][last] * keeps_end, order + (last,) * keeps_end) for cost, order in ways.values()
    )[1]
