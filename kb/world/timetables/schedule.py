"""A feed's lines laid on the real time line, for one search."""

from bisect import bisect_left, insort
from collections.abc import Collection, Iterator
from datetime import date

from kb.world.imports.schema import DAY
from kb.world.timetables.course import Course, Run
from kb.world.timetables.feed import Feed

_CLOCK_CHANGE = 7200  # at most
_EPOCH = date(1970, 1, 1).toordinal()


class Schedule:
    def __init__(self, feed: Feed, mode: str | None, mirrored: bool) -> None:
        self.feed, self.mirrored = feed, mirrored
        self._mode, self._sign = mode, -1 if mirrored else 1
        self._days: dict[int, tuple[int, set[int]]] = {}
        self._calls_at: dict[int, list[tuple[Course, int]]] = {}
        # Service day n starts n days after this instant, to within a change of the clocks.
        some_day = self._sign * (feed.first_day.toordinal() - _EPOCH)
        self._day_zero = self._day(some_day)[0] - some_day * DAY

    def calls(self, stops: Collection[int]) -> dict[Course, list[int]]:
        """The lines of the wanted mode that call at the stops, with the positions of those calls in order."""
        if new := [stop for stop in stops if stop not in self._calls_at]:
            self._note_calls(new)
        calls: dict[Course, list[int]] = {}
        for stop in stops:
            for course, position in self._calls_at[stop]:
                if course in calls:
                    insort(calls[course], position)
                else:
                    calls[course] = [position]
        return calls

    def changes(self, stop: int, onward: bool = True) -> Iterator[tuple[int, int]]:
        """The stops that a change at a loaded stop leads to, or comes from, with the seconds that it needs."""
        loaded = self.feed.stops[stop]
        return zip(*(loaded.changes_to if onward != self.mirrored else loaded.changes_from), strict=True)

    def runs(self, course: Course, position: int, start: int, end: int) -> Iterator[Run]:
        """The vehicles that leave a stop between two instants, by service day. A headway's period gives one."""
        for day in self._service_days(course, start, end):
            offset, running = self._days.get(day) or self._day(day)
            for trip, service in enumerate(course.services):
                time = course.departures[position * course.trips + trip] + offset
                span, wait = course.spans[trip] if course.spans else 0, max(start - time, 0)
                if wait <= span and time + wait <= end and service in running:
                    yield Run(trip, offset + wait, span - wait)

    def first_run(self, course: Course, position: int, start: int, end: int) -> Run | None:
        """The soonest of `runs`, found faster."""
        times, services, spans, first = course.departures, course.services, course.spans, position * course.trips
        found = None
        for day in self._service_days(course, start, end):
            offset, running = self._days.get(day) or self._day(day)
            if course.opens + offset > end:
                break
            soonest = 0 if spans else bisect_left(times, start - offset, first, first + course.trips) - first
            for trip in range(soonest, course.trips):
                if services[trip] in running:
                    time = times[first + trip] + offset
                    if not spans:
                        if time <= end:
                            found, end = Run(trip, offset), time - 1
                        break
                    wait = start - time if start > time else 0
                    if wait <= spans[trip] and time + wait <= end:
                        found, end = Run(trip, offset + wait, spans[trip] - wait), time + wait - 1
        return found

    def may_run(self, course: Course, start: int, end: int) -> bool:
        """Whether any of its services runs on the days concerned. Many lines are variants for other seasons."""
        for day in self._service_days(course, start, end):
            if not (self._days.get(day) or self._day(day))[1].isdisjoint(course.services):
                return True
        return False

    def day_before(self, offset: int) -> int:
        """The start of the service day before the one that starts at `offset`."""
        day = (offset - self._day_zero + _CLOCK_CHANGE) // DAY - 1
        return (self._days.get(day) or self._day(day))[0]

    def _note_calls(self, stops: list[int]) -> None:
        self.feed.load_stops(stops)
        courses = self.feed.courses({line for stop in stops for line in self.feed.stops[stop].calls[0]}, self.mirrored)
        for stop in stops:
            calls = self._calls_at[stop] = []
            for line, position in zip(*self.feed.stops[stop].calls, strict=True):
                course = courses[line]
                if not self._mode or course.mode == self._mode:
                    calls.append((course, len(course.stops) - 1 - position if self.mirrored else position))

    def _service_days(self, course: Course, start: int, end: int) -> range:
        first = (start - course.closes - self._day_zero - _CLOCK_CHANGE + DAY - 1) // DAY
        return range(first, (end - course.opens - self._day_zero + _CLOCK_CHANGE) // DAY + 1)

    def _day(self, day: int) -> tuple[int, set[int]]:
        start, services = self.feed.service_day(_EPOCH + self._sign * day)
        self._days[day] = self._sign * start, services
        return self._days[day]
