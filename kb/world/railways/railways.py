"""Chains through trains into journeys. The table has typical times and no departures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import heapify, heappop, heappush
from itertools import accumulate, count, pairwise
from math import inf
from typing import NamedTuple

from kb.query.store import Source
from kb.world.build import tables
from kb.world.globe import Place, km_between
from kb.world.store import KnowledgeBase

MOST_CHANGES = 3

_TOWNS_KEPT = 200  # with their rides: those of a continent
_NEAR_KM = 20  # a place this close to a town uses its station
_MINUTES_TO_OTHER_TOWN = 45
_CHANGE_MINUTES = 25
_BOTHER_MINUTES = 20  # what a change must save to be worth making
_WAIT_SHARE = 0.2  # of the shorter of two rides: long-distance trains run seldom, so they connect worse
_WINDING = 1.15  # of the track, over straight lines between stops
# A long way round suggests a lesser line that the table lacks, unless it is fast enough to beat any such line.
_LONGEST_DETOUR, _FAST_KMH = 1.5, 75


class Ride(NamedTuple):
    service: str
    stops: tuple[Place, ...]
    minutes: int
    change: int  # the least minutes between trains where it starts

    @property
    def km(self) -> float:
        return _WINDING * sum(km_between(*pair) or 0 for pair in pairwise(self.stops))


def minutes_of(rides: Sequence[Ride]) -> float:
    """With the changes."""
    waits = (max(then.change, _WAIT_SHARE * min(ride.minutes, then.minutes)) for ride, then in pairwise(rides))
    return sum(ride.minutes for ride in rides) + sum(waits)


class Railways:
    """Keep one for the life of the program."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.source = Source("model-compiled typical rail times", "MIT", tables.date_of("railways/lines"))
        rows = {f"geonames:{row['geonames']}": row for row in tables.read("railways/towns")}
        towns = {rows[town.key]["name"]: town for town in kb.things(rows)}
        self._changes = {town: int(rows[town.key]["change"] or _CHANGE_MINUTES) for town in towns.values()}
        self._rides_from = lru_cache(_TOWNS_KEPT)(lambda town: list(self._rides(town)))
        self._lines: dict[Place, list[tuple[str, list[Place], list[int]]]] = defaultdict(list)
        for row in tables.read("railways/lines"):
            cells = tables.items(row["stops"])
            if all(name in towns for name in cells[::2]):  # another knowledge base may lack them
                stops, passed = [towns[name] for name in cells[::2]], [0, *accumulate(map(int, cells[1::2]))]
                for stop in stops:
                    self._lines[stop].append((row["service"], stops, passed))

    def journey(self, start: Place, end: Place, most_changes: int = MOST_CHANGES) -> tuple[Ride, ...] | None:
        """The quickest rides, or None where the main lines give no sensible way."""
        starts, ends = self._stations(start), self._stations(end)
        if not (starts and ends) or starts.keys() & ends.keys():
            return None
        rides = self._quickest(starts, ends, min(most_changes, MOST_CHANGES))
        if not rides or len(rides) == 1:
            return rides
        straight = km_between(rides[0].stops[0], rides[-1].stops[-1]) or 0
        direct_enough = sum(ride.km for ride in rides) / _WINDING <= straight * _LONGEST_DETOUR
        return rides if direct_enough or straight / minutes_of(rides) * 60 >= _FAST_KMH else None

    def _stations(self, place: Place) -> dict[Place, int]:
        """The towns whose stations serve it, each with the minutes that using it costs."""
        if place.lat is None:
            return {}
        near = (town for town in self._lines if town.country == place.country)
        return {
            town: _MINUTES_TO_OTHER_TOWN * (town != place)
            for town in near
            if (km_between(town, place) or 0) <= _NEAR_KM
        }

    def _rides(self, town: Place) -> Iterator[Ride]:
        for service, stops, passed in self._lines[town]:
            here = stops.index(town)
            for there in (at for at in range(len(stops)) if at != here):
                called = stops[here : there + 1] if here < there else stops[there : here + 1][::-1]
                yield Ride(service, tuple(called), abs(passed[there] - passed[here]), self._changes[town])

    def _quickest(self, starts: dict[Place, int], ends: dict[Place, int], changes: int) -> tuple[Ride, ...] | None:
        """Dijkstra's search. A town is searched again only when it is reached in fewer rides."""
        order = count()
        queue: list[tuple[int, int, Place | None, tuple[Ride, ...]]]
        queue = [(cost, next(order), town, ()) for town, cost in starts.items()]
        heapify(queue)
        fewest: dict[Place, int] = {}
        while queue:
            cost, _, town, rides = heappop(queue)
            if town is None:
                return rides
            if len(rides) >= fewest.get(town, changes + 2):
                continue
            fewest[town] = len(rides)
            if town in ends:
                heappush(queue, (cost + ends[town], next(order), None, rides))
            for ride in self._rides_from(town) if len(rides) <= changes else ():
                reached = ride.stops[-1]
                if fewest.get(reached, inf) > len(rides) + 1 and (len(rides) < changes or reached in ends):
                    dearer = cost + ride.minutes + (ride.change + _BOTHER_MINUTES) * bool(rides)
                    heappush(queue, (dearer, next(order), reached, (*rides, ride)))
        return None
