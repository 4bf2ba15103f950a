"""A feed's lines laid on the real time line, for one search.

A search by arrival is a search by departure in a mirror: times are negated and each line runs from its last stop.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import cycle
from operator import neg
from typing import NamedTuple

from kb.imports.schema import NO_DROP_OFF, NO_PICKUP
from kb.timetables.feed import Feed, Line

DAY = 86_400

_CLOCK_CHANGE = 7200  # at most
_EPOCH = date(1970, 1, 1).toordinal()


class Run(NamedTuple):
    """One vehicle. Its time at a stop is the line's time for the trip, plus the offset."""

    trip: int
    offset: int
    slack: int = 0  # under a headway, how much later it could run


class Course:
    """A line in the direction of the search."""

    def __init__(self, line: Line, mirrored: bool) -> None:
        self.line, self.trips = line, len(line.services)
        self.no_boarding, self.no_alighting = (NO_DROP_OFF, NO_PICKUP) if mirrored else (NO_PICKUP, NO_DROP_OFF)
        self.stops, self.rules, self.services, self.headways, self.spans = (
            column[::-1] if mirrored else column
            for column in (line.stops, line.rules, line.services, line.headways, line.spans)
        )
        self.arrivals, self.departures = line.arrivals, line.departures
        if mirrored:
            self.arrivals, self.departures = (self._mirror(times) for times in (line.departures, line.arrivals))
        self.longest_span = max(self.spans, default=0)

    def _mirror(self, times: Sequence[int]) -> Sequence[int]:
        if self.spans:  # a period now begins with its last vehicle
            return array("i", [-time - span for time, span in zip(reversed(times), cycle(self.spans))])
        return array("i", map(neg, reversed(times)))

    def departure(self, run: Run, position: int) -> int:
        return self.departures[position * self.trips + run.trip] + run.offset

    def arrival(self, run: Run, position: int) -> int:
        return self.arrivals[position * self.trips + run.trip] + run.offset

    def is_first_from(self, run: Run, position: int, time: int) -> bool:
        """A quick proof that no vehicle, of the same service day or the one before, leaves between `time` and `run`."""
        if self.spans or not run.trip:
            return False
        first, since = position * self.trips, time - run.offset
        day_before_ends = self.departures[first + self.trips - 1] - DAY + _CLOCK_CHANGE
        return self.departures[first + run.trip - 1] < since and day_before_ends < since


class Schedule:
    def __init__(self, feed: Feed, mode: str | None, mirrored: bool) -> None:
        self.feed, self.mirrored = feed, mirrored
        self._mode = mode
        self._courses: dict[int, Course] = {}
        self._days: dict[int, tuple[int, set[int]]] = {}
        # Where the service days start, to within a change of the clocks.
        self._day_zero = self._day(self._day_of(feed.first_day))[0] - self._day_of(feed.first_day) * DAY

    def calls(self, stops: Iterable[int]) -> dict[Course, list[int]]:
        """The lines of the wanted mode that call at the stops, with the positions of those calls in order."""
        feed, stops = self.feed, list(stops)
        feed.load_stops(stops)
        positions: dict[int, list[int]] = {}
        for stop in stops:
            for number, position in feed.stops[stop].calls:
                positions.setdefault(number, []).append(position)
        feed.load_lines(positions)
        calls = {}
        for number, at in positions.items():
            line = feed.lines[number]
            if self._mode in (None, line.mode):
                if number not in self._courses:
                    self._courses[number] = Course(line, self.mirrored)
                calls[self._courses[number]] = sorted([len(line.stops) - 1 - p for p in at] if self.mirrored else at)
        return calls

    def changes(self, stop: int, onward: bool = True) -> list[tuple[int, int]]:
        """The stops that a change at a loaded stop leads to, or comes from, with the seconds that it needs."""
        loaded = self.feed.stops[stop]
        return loaded.changes_to if onward != self.mirrored else loaded.changes_from

    def runs(self, course: Course, position: int, start: int, end: int, only_first: bool = False) -> Iterator[Run]:
        """The vehicles that leave a stop between two instants, by service day. A headway's period gives one."""
        times, first, services = course.departures, position * course.trips, course.services
        last = first + course.trips
        earliest, latest = (
            (min(times[first:last]), max(times[first:last])) if course.spans else (times[first], times[last - 1])
        )
        first_day = (start - latest - course.longest_span - self._day_zero + DAY - _CLOCK_CHANGE) // DAY
        for day in range(first_day, (end - earliest - self._day_zero + _CLOCK_CHANGE) // DAY + 1):
            offset, running = self._days.get(day) or self._day(day)
            if course.spans:
                for trip, span in enumerate(course.spans):
                    wait = max(start - offset - times[first + trip], 0)
                    if wait <= span and times[first + trip] + offset + wait <= end and services[trip] in running:
                        yield Run(trip, offset + wait, span - wait)
                continue
            for index in range(bisect_left(times, start - offset, first, last), last):
                if times[index] + offset > end:
                    break
                if services[index - first] in running:
                    yield Run(index - first, offset)
                    if only_first:
                        break

    def first_run(self, course: Course, position: int, start: int, end: int) -> Run | None:
        best, soonest = None, end + 1
        for run in self.runs(course, position, start, end, only_first=True):
            if (time := course.departure(run, position)) < soonest:
                best, soonest = run, time
        return best

    def _day_of(self, day: date) -> int:
        return (day.toordinal() - _EPOCH) * (-1 if self.mirrored else 1)

    def _day(self, day: int) -> tuple[int, set[int]]:
        sign = -1 if self.mirrored else 1
        start, services = self.feed.service_day(_EPOCH + sign * day)
        self._days[day] = sign * start, services
        return self._days[day]
