"""The rules of transfers.txt.

A search knows only the time needed between two stops. So a route or trip that a rule names is given a twin of the stop
to call at, with changes of its own.
"""

from collections import Counter, defaultdict
from itertools import product
from typing import NamedTuple

from kb.world.imports.gtfs import fields
from kb.world.imports.gtfs.archive import Archive
from kb.world.imports.gtfs.stations import Stops

RECOMMENDED, TIMED, FORBIDDEN, STAY_ABOARD, GET_OFF = "01345"  # values of transfer_type. 2 only gives a time
CHANGE_SECONDS = 120  # where transfers.txt gives no time

_MOST_TRIP_RULES = 100  # at one stop. Past this, those that only shorten a change are not worth their twins


class Vehicle(NamedTuple):
    """A route's id and a trip's. In a rule at most one is given, and none stands for any vehicle."""

    route: str = ""
    trip: str = ""

    def described_by(self) -> list["Vehicle"]:
        return [Vehicle(trip=self.trip), Vehicle(route=self.route), ANY]


ANY = Vehicle()


class Rule(NamedTuple):
    kind: str
    seconds: int | None


class Transfers:
    def __init__(self, archive: Archive, stops: Stops) -> None:
        self._stops = stops
        self.rules: defaultdict[tuple[int, int], dict[tuple[Vehicle, Vehicle], Rule]] = defaultdict(dict)
        self.linked: dict[tuple[str, str], bool] = {}  # by two trips: whether one may stay aboard
        self.twins: defaultdict[int, dict[Vehicle, int]] = defaultdict(dict)  # by stop
        self._named: defaultdict[int, set[Vehicle]] = defaultdict(set)
        columns = "from_stop_id? to_stop_id? transfer_type? min_transfer_time?"
        columns += " from_route_id? from_trip_id? to_route_id? to_trip_id?"
        rows = list(archive.read("transfers.txt", columns, self._parse))
        by_trip = Counter(stop for ends, (one, other), _ in rows if one.trip or other.trip for stop in set(ends))
        # A rule for whole stations gives way to one for their platforms.
        for ends, vehicles, rule in sorted(rows, key=lambda row: -len(stops.children.keys() & row[0])):
            shortens = rule.kind != FORBIDDEN and (rule.seconds or 0) <= CHANGE_SECONDS
            if shortens and any(it.trip for it in vehicles) and max(by_trip[end] for end in ends) > _MOST_TRIP_RULES:
                continue
            for one, other in product(*(stops.children.get(end, [end]) for end in ends)):
                self.rules[one, other][vehicles] = rule
                for stop, vehicle in zip((one, other), vehicles, strict=True):
                    if vehicle != ANY:
                        self._named[stop].add(vehicle)

    def stop_for(self, stop: int, vehicle: Vehicle) -> int:
        """The stop, or its twin if a rule there names the vehicle."""
        if not (named := self._named.get(stop)) or named.isdisjoint(vehicle.described_by()):
            return stop
        vehicle = vehicle if Vehicle(trip=vehicle.trip) in named else Vehicle(vehicle.route)
        if vehicle not in self.twins[stop]:
            self.twins[stop][vehicle] = self._stops.add_twin(stop)
        return self.twins[stop][vehicle]

    def rule(self, start: int, end: int, left: Vehicle, boarded: Vehicle) -> Rule | None:
        """The most specific: trips count before routes, and two of either before one."""
        rules = self.rules.get((start, end), {})
        fitting = [pair for pair in product(left.described_by(), boarded.described_by()) if pair in rules]
        return rules[max(fitting, key=_specificity)] if fitting else None

    def forbids(self, start: int, end: int, left: Vehicle, boarded: Vehicle) -> bool:
        """Whether a rule that names one of the vehicles keeps them apart."""
        rule = self.rule(start, end, left, boarded)
        return rule is not None and rule.kind == FORBIDDEN and rule is not self.rule(start, end, ANY, ANY)

    def _parse(
        self, _: int, start: str, end: str, kind: str, time: str, *ids: str
    ) -> tuple[tuple[int, int], tuple[Vehicle, Vehicle], Rule] | None:
        kind = fields.choice("transfer_type", kind or RECOMMENDED, "012345")
        left, boarded = (Vehicle(trip=trip) if trip else Vehicle(route) for route, trip in (ids[:2], ids[2:]))
        numbers = self._stops.numbers
        if kind in (STAY_ABOARD, GET_OFF):
            self.linked[left.trip, boarded.trip] = kind == STAY_ABOARD
        elif start in numbers and end in numbers:
            seconds = fields.whole_number("min_transfer_time", time) if time else None
            return (numbers[start], numbers[end]), (left, boarded), Rule(kind, seconds)
        return None


def _specificity(pair: tuple[Vehicle, Vehicle]) -> tuple[int, int]:
    return sum(bool(it.trip) for it in pair), sum(bool(it.route) for it in pair)
