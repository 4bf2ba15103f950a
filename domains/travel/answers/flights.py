"""Finds routings over the air routes that are held, and estimates how long they take."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product, starmap
from math import asin, atan2, cos, degrees, hypot, radians, sin
from typing import NamedTuple

from msgspec import Struct

from domains.drives import rounded
from domains.places import straight_km
from domains.travel.answers.way import Line
from kb.world.air import LONGEST_NONSTOP_KM, Airways, Service, code_of
from kb.world.globe import EARTH_RADIUS_KM, Place

CHANGE_MINUTES = 90
MOST_CONNECTIONS = 3

_ROUNDABOUT = 1.1  # how much a change at an unknown airport lengthens the way
# Up to each distance, the fame that the lesser airport and the greater need for a nonstop to be likely.
_LIKELY_NONSTOPS = ((600, 0, 4.5), (2500, 4.4, 5.3), (5000, 5, 5.6), (10_000, 5.3, 5.8), (LONGEST_NONSTOP_KM, 5.7, 6))
_GROUND_MINUTES = 40  # taxiing, climbing and the approach
_CRUISE_KMH, _WESTERLY_KMH = 830, 65
_WINDIEST_LATITUDE = 40
_OTHER_AIRLINE_MINUTES = 120  # what a change of airline is worth avoiding
_MINUTES_PER_FAME, _WELL_KNOWN = 30, 6.0  # the same for an airline that few have heard of
_LESSER_AIRPORT_MINUTES = 15  # the same for each step down an end's list of airports
_DETOUR_FACTOR, _DETOUR_KM = 1.6, 1200
_FIRST_HUBS = 8
_KM_PER_POINT = 300
_FLIGHTS_CACHED = 1024  # one search times the same flight in many connections


@lru_cache(_FLIGHTS_CACHED)
def flight_km(start: Place, end: Place) -> float:
    return straight_km(start, end)


@lru_cache(_FLIGHTS_CACHED)
def flight_minutes(start: Place, end: Place) -> int:
    """Gate to gate. Away from the tropics the wind favours flights to the east."""
    lat, other_lat = start.lat or 0, end.lat or 0
    east = (((end.lon or 0) - (start.lon or 0) + 180) % 360 - 180) * cos(radians((lat + other_lat) / 2))
    eastward = east / (hypot(east, other_lat - lat) or 1)
    wind = _WESTERLY_KMH * eastward * min(abs(lat + other_lat) / 2 / _WINDIEST_LATITUDE, 1)
    return rounded(_GROUND_MINUTES + flight_km(start, end) / (_CRUISE_KMH + wind) * 60)


class Routing(NamedTuple):
    airports: tuple[Place, ...]
    services: tuple[Service, ...] = ()  # one for each flight; none where no route is held
    unplaced_change: bool = False  # an estimate has one, at an airport that is not known

    @property
    def km(self) -> float:
        return sum(starmap(flight_km, pairwise(self.airports)))

    @property
    def minutes(self) -> int:
        flying = sum(starmap(flight_minutes, pairwise(self.airports)))
        if self.unplaced_change:
            flying = rounded(flying * _ROUNDABOUT + _GROUND_MINUTES)
        return flying + CHANGE_MINUTES * self.changes

    @property
    def changes(self) -> int:
        return len(self.airports) - 2 + self.unplaced_change

    @property
    def airlines(self) -> list[str]:
        return list(dict.fromkeys(service.name for service in self.services))


def is_likely_nonstop(start: Place, end: Place) -> bool:
    lesser, greater = sorted((start.fame, end.fame))
    return any(flight_km(start, end) <= km and lesser >= low and greater >= high for km, low, high in _LIKELY_NONSTOPS)


def allowed(services: Iterable[Service], wanted: Sequence[Place], avoided: Sequence[Place]) -> list[Service]:
    """One that an avoided airline may be selling is left out too."""
    return [
        service
        for service in services
        if (not wanted or set(wanted).intersection(service.sellers)) and set(avoided).isdisjoint(service.sellers)
    ]


class FlightSearch(Struct, frozen=True):
    airways: Airways
    origins: Sequence[Place]
    destinations: Sequence[Place]
    wanted: Sequence[Place] = ()
    avoided: Sequence[Place] = ()
    shunned: Sequence[Place] = ()  # airports not to change at

    def nonstops(self) -> list[Routing]:
        """Each airline on each pair of airports: a town's own first, then the latest data, then the main airports."""
        own = {ends[0] for ends in (self.origins, self.destinations) if any(it.fame > ends[0].fame for it in ends)}
        pairs = sorted(product(self.origins, self.destinations), key=self._rank)
        found = [Routing(pair, (service,)) for pair in pairs for service in self._services(*pair)]
        return sorted(found, key=lambda it: (len(own & {*it.airports}), it.services[0].source.as_of), reverse=True)

    def connections(self, most_stops: int, via: Sequence[Place] = ()) -> list[Routing]:
        """The best with the fewest stops, each by another way."""
        found = self._best(self._one_stop(via), anywhere=bool(via))
        if not found and most_stops > 1:
            found = self._best(self._two_stops(via), anywhere=bool(via))
        return found

    def _rank(self, airports: Sequence[Place]) -> int:
        return self.origins.index(airports[0]) + self.destinations.index(airports[-1])

    def _services(self, start: Place, end: Place) -> list[Service]:
        """A codeshare counts only if its airline was asked for, or nobody is listed as flying the route."""
        if end in self.destinations and start not in self.origins:  # spares looking up every hub's routes
            held = self.airways.network(end, False).get(code_of(start), ())
        else:
            held = self.airways.network(start, True).get(code_of(end), ())
        flown = held if self.wanted else [service for service in held if not service.codeshare] or held
        return sorted(allowed(flown, self.wanted, self.avoided), key=lambda it: it.name)

    def _hubs(self, start: Place, end: Place) -> Iterator[Place]:
        codes = self.airways.network(start, True).keys() & self.airways.network(end, False).keys()
        return (hub for hub in map(self.airways.airport, sorted(codes)) if hub and not self._is_end(hub))

    def _is_end(self, airport: Place) -> bool:
        return airport in self.origins or airport in self.destinations

    def _one_stop(self, via: Sequence[Place]) -> Iterator[tuple[Place, ...]]:
        for start, end in product(self.origins, self.destinations):
            yield from ((start, hub, end) for hub in via or self._hubs(start, end))

    def _two_stops(self, via: Sequence[Place]) -> Iterator[tuple[Place, ...]]:
        for start, end in product(self.origins[:2], self.destinations[:2]):
            if not self.airways.network(end, False):
                continue
            for stop in via:
                yield from ((start, hub, stop, end) for hub in self._hubs(start, stop))
            reached = filter(None, map(self.airways.airport, self.airways.network(start, True)))
            for first in via or sorted(reached, key=lambda hub: -hub.fame)[:_FIRST_HUBS]:
                if not self._is_end(first):
                    yield from ((start, first, hub, end) for hub in self._hubs(first, end))

    def _best(self, chains: Iterator[tuple[Place, ...]], anywhere: bool) -> list[Routing]:
        """Choosing airlines is the costly part, so chains are tried in order of their cost without that."""
        direct = (chain for chain in chains if anywhere or not (_is_detour(chain) or _strays_abroad(chain)))
        direct = (chain for chain in direct if not any(hub in self.shunned for hub in chain))
        least_costs = sorted(
            (Routing(chain).minutes + self._rank(chain) * _LESSER_AIRPORT_MINUTES, order, chain)
            for order, chain in enumerate(direct)
        )
        by_hubs: dict[tuple[Place, ...], tuple[int, int, Routing]] = {}
        best: list[tuple[int, int, Routing]] = []
        for cost, order, chain in least_costs:
            if len(best) == MOST_CONNECTIONS and cost > best[-1][0]:
                break
            if routing := self._flown(chain):
                obscurity = max(_WELL_KNOWN - min(it.sellers[0].fame for it in routing.services), 0)
                dislike = (len(routing.airlines) - 1) * _OTHER_AIRLINE_MINUTES + round(obscurity * _MINUTES_PER_FAME)
                scored = cost + dislike, order, routing
                by_hubs[chain[1:-1]] = min(scored, by_hubs.get(chain[1:-1], scored))
                best = sorted(by_hubs.values())[:MOST_CONNECTIONS]
        return [routing for _, _, routing in best]

    def _flown(self, airports: tuple[Place, ...]) -> Routing | None:
        """With as few airlines as can be, and of those the best known."""
        flights = [self._services(*pair) for pair in pairwise(airports)]
        if not all(flights):
            return None
        offered = [service.airline for services in flights for service in services]
        chosen = (max(it, key=lambda one: (offered.count(one.airline), one.airline.fame)) for it in flights)
        return Routing(airports, tuple(chosen))


def _is_detour(airports: tuple[Place, ...]) -> bool:
    return Routing(airports).km > flight_km(airports[0], airports[-1]) * _DETOUR_FACTOR + _DETOUR_KM


def _strays_abroad(airports: tuple[Place, ...]) -> bool:
    """A foreign airline may not sell a journey within a country."""
    return airports[0].country == airports[-1].country and len({airport.country for airport in airports}) > 1


def great_circle(start: Place, end: Place) -> Line:
    """Points along the shortest way, for a map."""
    km = flight_km(start, end)
    angle, steps = km / EARTH_RADIUS_KM or 1e-9, int(km / _KM_PER_POINT) + 1
    (x0, y0, z0), (x1, y1, z1) = _vector(start), _vector(end)
    points = []
    for step in range(steps + 1):
        near, far = sin(angle * (1 - step / steps)), sin(angle * step / steps)
        x, y, z = near * x0 + far * x1, near * y0 + far * y1, near * z0 + far * z1
        points.append([round(degrees(asin(z / hypot(x, y, z))), 3), round(degrees(atan2(y, x)), 3)])
    return points


def _vector(place: Place) -> tuple[float, float, float]:
    lat, lon = radians(place.lat or 0), radians(place.lon or 0)
    return cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)
