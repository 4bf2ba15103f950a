"""The rounds of RAPTOR (Delling, Pajor and Werneck, 2012): each finds what one more ride can reach."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from kb.timetables.approach import NEVER, Approach
from kb.timetables.course import Course, Run
from kb.timetables.schedule import Schedule

_STEPS_PER_LOOKUP = 8


class Ride(NamedTuple):
    course: Course
    run: Run
    board: int
    alight: int
    wait: int = 0  # beyond what the change before it needs
    before: "Ride | None" = None

    @property
    def departure(self) -> int:
        return self.course.departure(self.run, self.board)

    @property
    def arrival(self) -> int:
        return self.course.arrival(self.run, self.alight)


_Waiting = dict[int, tuple[int, Ride | None]]  # by stop: when one is ready to board, and the ride that led there
_Times = tuple[list[int], list[dict[int, int]], list[dict[int, int]]]


class Rounds:
    """The best times found so far, by the number of rides taken."""

    def __init__(
        self,
        schedule: Schedule,
        origins: Collection[int],
        destinations: Collection[int],
        most_rides: int,
        approaches: Mapping[int, Approach],
    ) -> None:
        self._schedule, self._origins, self._destinations = schedule, origins, destinations
        self._most_rides, self._approaches = most_rides, approaches
        self.finished = [NEVER] * (most_rides + 1)
        self._alighted: list[dict[int, int]] = [{} for _ in self.finished]
        self._ready: list[dict[int, int]] = [{} for _ in self.finished]
        self._last_start = self._longest_wait = self.steps = 0

    def save(self) -> _Times:
        return list(self.finished), [dict(times) for times in self._alighted], [dict(times) for times in self._ready]

    def restore(self, saved: _Times) -> None:
        self.finished, self._alighted, self._ready = saved

    def finish(self, time: int, rides: int) -> None:
        """Notes that the destination can be reached by then, so that nothing slower is explored."""
        self.finished[rides:] = [min(other, time) for other in self.finished[rides:]]

    def explore(self, calls: Mapping[Course, list[int]], start: int, end: int, longest_wait: int) -> Iterator[Ride]:
        """The last ride of each journey with changes that improves on those of later starts."""
        self._last_start, self._longest_wait = end, longest_wait
        waiting: _Waiting = dict.fromkeys(self._origins, (start, None))
        for rides in range(1, self._most_rides + 1):
            approach = self._approach(rides)
            alighted: dict[int, Ride] = {}
            times = [time for time, _ in waiting.values()]
            span = min(times, default=0), max(times, default=0) + longest_wait if rides > 1 else end
            for course, positions in calls.items():
                last = approach.last_stops.get(course, 0) if approach else len(course.stops) - 1
                if positions[0] < last and self._schedule.may_run(course, *span):
                    self._ride(course, range(positions[0], last + 1), waiting, rides, alighted)
            arrived = [alighted.pop(stop) for stop in list(alighted) if stop in self._destinations]
            if arrived and rides > 1:
                yield min(arrived, key=lambda ride: ride.arrival)
            if not alighted:
                return
            waiting = self._change(alighted, rides)
            calls = self._schedule.calls(waiting)
            self.steps += len(calls) + 3 * len(waiting)

    def _approach(self, ride: int) -> Approach | None:
        return self._approaches.get(self._most_rides - ride + 1)

    def _ride(
        self,
        course: Course,
        positions: range,
        waiting: _Waiting,
        rides: int,
        alighted: dict[int, Ride],
    ) -> None:
        """Follows a line, always on the earliest vehicle that can be caught."""
        stops, rules, trips = course.stops, course.rules, course.trips
        arrivals, departures = course.arrivals, course.departures
        best, finished, approach = self._alighted[rides], self.finished[rides], self._approach(rides)
        run: Run | None = None
        trip = offset = day_before = board = wait = 0
        before = None
        self.steps += len(positions)
        for at in positions:
            stop = stops[at]
            if run and (not approach or stop in approach.alighting) and not rules[at] & course.no_alighting:
                time = arrivals[at * trips + trip] + offset
                if time < best.get(stop, NEVER) and time + (approach.alighting[stop] if approach else 0) < finished:
                    alighted[stop] = Ride(course, run, board, at, wait, before)
                    _improve(self._alighted[rides:], stop, time)
                    if stop in self._destinations:
                        finished = time
                        self.finish(time, rides)
            if stop not in waiting or rules[at] & course.no_boarding:
                continue
            ready, came_by = waiting[stop]
            latest = ready + self._longest_wait if came_by else self._last_start
            if run:
                index = at * trips + trip
                # Mostly it is plain that neither the vehicle before this one nor one of the day before can be caught.
                if departures[index] + offset <= ready or (
                    not course.spans
                    and (not trip or departures[index - 1] + offset < ready)
                    and departures[at * trips + trips - 1] + day_before < ready
                ):
                    continue
                latest = min(latest, departures[index] + offset - 1)
            if caught := self._catch(course, at, ready, min(latest, finished), changing=bool(came_by)):
                (run, wait), board, before = caught, at, came_by
                trip, offset, day_before = run.trip, run.offset, self._schedule.day_before(run.offset)

    def _catch(self, course: Course, at: int, ready: int, latest: int, changing: bool) -> tuple[Run, int] | None:
        """The vehicle, and the time to spare."""
        self.steps += _STEPS_PER_LOOKUP
        run = self._schedule.first_run(course, at, ready, latest)
        if not run:
            return None
        spare = course.departure(run, at) - ready
        if course.headways and changing:
            spare -= course.headways[run.trip] // 2  # the average wait
            delay = min(max(-spare, 0), run.slack)
            run = Run(run.trip, run.offset + delay, run.slack - delay)
            return (run, max(spare, 0)) if course.departure(run, at) <= latest else None
        return run, spare

    def _change(self, alighted: Mapping[int, Ride], rides: int) -> _Waiting:
        """Where one can be, sooner than before, ready for the next vehicle."""
        self._schedule.feed.load_stops(alighted)
        waiting: _Waiting = {}
        best, finished, approach = self._ready[rides], self.finished[rides + 1], self._approach(rides + 1)
        self.steps += 4 * len(alighted)
        for stop, ride in alighted.items():
            arrival = self._alighted[rides][stop]
            for other, seconds in self._schedule.changes(stop):
                ready = arrival + seconds
                if (
                    ready < best.get(other, NEVER)
                    and ready + (approach.boarding.get(other, 2 * NEVER) if approach else 0) < finished
                    and other not in self._origins
                ):
                    best[other], waiting[other] = ready, (ready, ride)
        for stop, (ready, _) in waiting.items():
            _improve(self._ready[rides + 1 :], stop, ready)
        return waiting


def _improve(times_by_rides: list[dict[int, int]], stop: int, time: int) -> None:
    for times in times_by_rides:
        if time < times.get(stop, NEVER):
            times[stop] = time
