"""Finds the trips that one vehicle makes in a row, so that a traveller can stay aboard from one to the next."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from kb.world.imports.gtfs.calendars import Calendars
from kb.world.imports.gtfs.stations import WALK_KM, Stops
from kb.world.imports.gtfs.transfers import Transfers, Vehicle
from kb.world.imports.schema import DAY

LONGEST_LAYOVER = 3600  # after a longer one, a block's vehicle is taken to have been emptied
MOST_TRIPS_ABOARD = 5

_MOST_RIVALS = 30  # of the trips that could follow one, and of the chains that start with it


class Ends(NamedTuple):
    """How a trip starts and finishes."""

    leaves: int
    arrives: int
    number: int
    vehicle: Vehicle
    block: str
    mode: str
    service: int
    first_stop: int
    last_stop: int


class Chain(NamedTuple):
    service: int  # the days of the first trip on which all of them run
    trips: tuple[tuple[Ends, int], ...]  # each with the days by which its service day follows the first's


class Blocks:
    def __init__(self, trips: Iterable[Ends], stops: Stops, calendars: Calendars, transfers: Transfers) -> None:
        self._stops, self._calendars, self._transfers = stops, calendars, transfers
        self._trips = {trip.vehicle.trip: trip for trip in sorted(trips)}
        self._blocks: defaultdict[str, list[Ends]] = defaultdict(list)
        for trip in self._trips.values():
            self._blocks[trip.block] += [trip] * bool(trip.block)
        self._stated: defaultdict[str, list[Ends]] = defaultdict(list)
        for (before, after), stays in transfers.linked.items():
            if stays and after in self._trips:
                self._stated[before].append(self._trips[after])

    def chains(self) -> Iterator[Chain]:
        """From each trip, as far as the vehicle takes one somewhere new."""
        for trip in self._trips.values():
            yield from islice(self._extended(Chain(trip.service, ((trip, 0),))), _MOST_RIVALS)

    def _extended(self, chain: Chain) -> Iterator[Chain]:
        last, days = chain.trips[-1]
        always_goes_on = False
        for after in self._following(last) if len(chain.trips) < MOST_TRIPS_ABOARD else ():
            later = days + (after.leaves < last.arrives)
            service = self._calendars.shared(chain.service, after.service, later)
            is_in_time = after.leaves + (later - days) * DAY >= last.arrives
            if service is not None and is_in_time and self._helps(chain, after):
                always_goes_on |= service == chain.service
                yield from self._extended(Chain(service, (*chain.trips, (after, later))))
        if len(chain.trips) > 1 and not always_goes_on:
            yield chain

    def _following(self, trip: Ends) -> list[Ends]:
        """What transfers.txt says stands above the block."""
        if stated := self._stated.get(trip.vehicle.trip):
            return stated
        block = self._blocks[trip.block]
        start = bisect_left(block, (trip.arrives,))
        soonest: dict[int, Ends] = {}
        for after in block[start : start + _MOST_RIVALS]:
            if after is not trip and after.leaves <= trip.arrives + LONGEST_LAYOVER and trip.service not in soonest:
                soonest.setdefault(after.service, after)
        return [
            after
            for after in soonest.values()
            if after.mode == trip.mode
            and self._is_near(trip.last_stop, after.first_stop)
            and (trip.vehicle.trip, after.vehicle.trip) not in self._transfers.linked
            and not self._transfers.forbids(trip.last_stop, after.first_stop, trip.vehicle, after.vehicle)
        ]

    def _helps(self, chain: Chain, after: Ends) -> bool:
        """Whether staying aboard leads anywhere new. Going back the same way does not, nor a third turn of a loop."""
        last, _ = chain.trips[-1]
        if self._is_near(last.first_stop, last.last_stop):
            return len(chain.trips) == 1 or after.vehicle.route != last.vehicle.route
        return after.vehicle.route != last.vehicle.route or not self._is_near(last.first_stop, after.last_stop)

    def _is_near(self, one: int, other: int) -> bool:
        return self._stops.km(one, other) <= WALK_KM
