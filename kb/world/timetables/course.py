"""A line in the direction of a search.

A search by arrival is a search by departure in a mirror: each line runs from its last stop, and a time t becomes ~t.
That is -t - 1, which a whole column takes on when its bytes are inverted.
"""

from array import array
from itertools import cycle
from operator import neg, sub
from typing import Any, NamedTuple

from kb.world.imports.schema import BETWEEN_TRIPS, NEW_TRIP, NO_DROP_OFF, NO_PICKUP, unpack

_INVERTED = bytes(range(255, -1, -1))


class Run(NamedTuple):
    """One vehicle. Its time at a stop is the line's time for the trip, plus the offset."""

    trip: int
    offset: int
    slack: int = 0  # under a headway, how much later it could run


class Course:
    """A row of `kb.world.imports.schema.lines`, which explains the columns."""

    def __init__(self, row: Any, mirrored: bool) -> None:
        _, self.mode, self.carrier, self.route, *packed, arrivals, departures, headways, spans, self._labels = row
        if mirrored:
            arrivals, departures = departures.translate(_INVERTED), arrivals.translate(_INVERTED)
        columns = [unpack(column) for column in (*packed, headways, spans, departures, arrivals)]
        if mirrored:
            for column in columns:
                column.reverse()
        self.stops, self.rules, self.metres, self.quickest, self.services, self.headways, self.spans = columns[:7]
        self.departures, self.arrivals = columns[7], columns[7 if arrivals == departures else 8]
        self.trips, self._mirrored = len(self.services), mirrored
        self.no_boarding, self.no_alighting = (NO_DROP_OFF, NO_PICKUP) if mirrored else (NO_PICKUP, NO_DROP_OFF)
        if mirrored:
            self.quickest = array("i", map(neg, self.quickest))
        if mirrored and self.spans:  # a period now begins with its last vehicle
            self.departures = array("i", map(sub, self.departures, cycle(self.spans)))
            self.arrivals = array("i", map(sub, self.arrivals, cycle(self.spans)))
        # Where in the service day a vehicle can be at any stop.
        self.opens = min(self.departures[: self.trips])
        self.closes = max(self.departures[-self.trips :]) + max(self.spans, default=0)

    def departure(self, run: Run, position: int) -> int:
        return self.departures[position * self.trips + run.trip] + run.offset

    def arrival(self, run: Run, position: int) -> int:
        return self.arrivals[position * self.trips + run.trip] + run.offset

    def new_trips(self, start: int, end: int) -> int:
        """How often the vehicle begins another trip between two positions."""
        if BETWEEN_TRIPS not in self.route:
            return 0
        passed = self.rules[start:end] if self._mirrored else self.rules[start + 1 : end + 1]
        return sum(bool(rule & NEW_TRIP) for rule in passed)

    def number_and_headsign(self, run: Run) -> list[str]:
        labels: list[str] = self._labels.split("\n")
        return labels[-1 - run.trip if self._mirrored else run.trip].split("\t")
