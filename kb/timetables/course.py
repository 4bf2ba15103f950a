"""A line in the direction of a search.

A search by arrival is a search by departure in a mirror: times are negated and each line runs from its last stop.
"""

from array import array
from collections.abc import Sequence
from itertools import cycle
from operator import neg
from typing import Any, NamedTuple

from kb.imports.schema import NO_DROP_OFF, NO_PICKUP, unpack


class Run(NamedTuple):
    """One vehicle. Its time at a stop is the line's time for the trip, plus the offset."""

    trip: int
    offset: int
    slack: int = 0  # under a headway, how much later it could run


class Course:
    """A row of `kb.imports.schema.lines`, which explains the columns."""

    def __init__(self, row: Any, mirrored: bool) -> None:
        _, self.mode, self.carrier, self.route, *packed, self._labels = row
        columns = [unpack(column) for column in packed]
        if mirrored:
            for column in columns:
                column.reverse()
        self.stops, self.rules, self.metres, self.quickest, self.services = columns[:5]
        self.arrivals, self.departures, self.headways, self.spans = columns[5:]
        self.trips, self._mirrored = len(self.services), mirrored
        self.no_boarding, self.no_alighting = (NO_DROP_OFF, NO_PICKUP) if mirrored else (NO_PICKUP, NO_DROP_OFF)
        if mirrored:
            self.arrivals, self.departures = self._negated(self.departures), self._negated(self.arrivals)
            self.quickest = array("i", map(neg, self.quickest))
        # Where in the service day a vehicle can be at any stop.
        self.opens = min(self.departures[: self.trips])
        self.closes = max(self.departures[-self.trips :]) + max(self.spans, default=0)

    def departure(self, run: Run, position: int) -> int:
        return self.departures[position * self.trips + run.trip] + run.offset

    def arrival(self, run: Run, position: int) -> int:
        return self.arrivals[position * self.trips + run.trip] + run.offset

    def number_and_headsign(self, run: Run) -> list[str]:
        labels: list[str] = self._labels.split("\n")
        return labels[-1 - run.trip if self._mirrored else run.trip].split("\t")

    def _negated(self, times: Sequence[int]) -> "array[int]":
        if self.spans:  # a period now begins with its last vehicle
            return array("i", [-time - span for time, span in zip(times, cycle(self.spans))])
        return array("i", map(neg, times))
