"""The rounds of RAPTOR (Delling, Pajor and Werneck, 2012): each finds what one more ride can reach."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kb.timetables.schedule import DAY, Course, Run, Schedule

LONGEST_WAIT = DAY  # long-distance trains run daily
NEVER = 2**62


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


class Rounds:
    """The best times found so far, by the number of rides taken."""

    def __init__(
        self,
        schedule: Schedule,
        origins: Mapping[int, float],
        destinations: Mapping[int, float],
        most_rides: int,
        last_calls: Mapping[Course, list[int]],
        feeders: set[int],
    ) -> None:
        self._schedule, self._origins, self._destinations = schedule, origins, destinations
        self._most_rides, self._last_calls, self._feeders = most_rides, last_calls, feeders
        self._feeding = schedule.calls(feeders) if most_rides > 2 else {}
        self._finished = [NEVER] * (most_rides + 1)
        self._alighted: list[dict[int, int]] = [{} for _ in self._finished]
        self._ready: list[dict[int, int]] = [{} for _ in self._finished]
        self.steps = 0

    def note_direct(self, arrivals: Iterator[int]) -> None:
        soonest = min(arrivals, default=NEVER)
        self._finished = [min(time, soonest) for time in self._finished]

    def explore(self, calls: Mapping[Course, list[int]], start: int, end: int) -> Iterator[Ride]:
        """The last ride of each journey with changes that improves on those of later starts."""
        waiting: dict[int, tuple[int, Ride | None]] = dict.fromkeys(self._origins, (start, None))
        for rides in range(1, self._most_rides + 1):
            rides_left = self._most_rides - rides
            # Near the end, only lines that can still lead to the destination are worth a look.
            useful = self._last_calls if not rides_left else self._feeding if rides_left == 1 and rides > 1 else None
            alighted: dict[int, Ride] = {}
            for course, positions in calls.items():
                if useful is None or course in useful or course in self._last_calls:
                    self._ride(course, positions[0], waiting, end, rides, alighted)
            arrived = [alighted.pop(stop) for stop in alighted.keys() & self._destinations.keys()]
            if arrived and rides > 1:
                yield min(arrived, key=lambda ride: ride.arrival)
            waiting = self._change(alighted, rides)
            if not waiting:
                return
            calls = self._schedule.calls(waiting) if rides_left > 1 else self._last_boardings(waiting)

    def _last_boardings(self, waiting: Mapping[int, object]) -> dict[Course, list[int]]:
        calls = (
            (course, [at for at in range(last[-1]) if course.stops[at] in waiting])
            for course, last in self._last_calls.items()
        )
        return {course: positions for course, positions in calls if positions}

    def _ride(
        self,
        course: Course,
        first: int,
        waiting: Mapping[int, tuple[int, Ride | None]],
        last_start: int,
        rides: int,
        alighted: dict[int, Ride],
    ) -> None:
        """Follows a line from a position, always on the earliest vehicle that can be caught."""
        stops, rules, trips, arrivals = course.stops, course.rules, course.trips, course.arrivals
        best, finished, destinations = self._alighted[rides], self._finished[rides], self._destinations
        rides_left = self._most_rides - rides
        run: Run | None = None
        trip = offset = board = wait = 0
        before = None
        self.steps += len(stops) - first
        for at in range(first, len(stops)):
            stop = stops[at]
            if run and not rules[at] & course.no_alighting:
                time = arrivals[at * trips + trip] + offset
                if time < finished and time < best.get(stop, NEVER):
                    if stop in destinations:
                        finished = time
                        self._finished[rides:] = [min(other, time) for other in self._finished[rides:]]
                        alighted[stop] = Ride(course, run, board, at, wait, before)
                    elif rides_left > 1 or (rides_left and stop in self._feeders):
                        for times in self._alighted[rides:]:
                            if time < times.get(stop, NEVER):
                                times[stop] = time
                        alighted[stop] = Ride(course, run, board, at, wait, before)
            if stop in waiting and not rules[at] & course.no_boarding:
                ready, came_by = waiting[stop]
                latest = course.departures[at * trips + trip] + offset - 1 if run else NEVER
                latest = min(latest, finished, ready + LONGEST_WAIT if came_by else last_start)
                if run and course.is_first_from(run, at, ready):
                    continue
                if ready <= latest and (caught := self._catch(course, at, ready, latest, changing=bool(came_by))):
                    (run, wait), board, before = caught, at, came_by
                    trip, offset = run.trip, run.offset

    def _catch(self, course: Course, at: int, ready: int, latest: int, changing: bool) -> tuple[Run, int] | None:
        """The vehicle, and the time to spare."""
        self.steps += 5
        run = self._schedule.first_run(course, at, ready, latest)
        if not run:
            return None
        spare = course.departure(run, at) - ready
        if course.headways and changing:  # on average one waits half a headway
            delay = min(max(course.headways[run.trip] // 2 - spare, 0), run.slack)
            run, spare = (
                Run(run.trip, run.offset + delay, run.slack - delay),
                max(spare - course.headways[run.trip] // 2, 0),
            )
        return (run, spare) if course.departure(run, at) <= latest else None

    def _change(self, alighted: Mapping[int, Ride], rides: int) -> dict[int, tuple[int, Ride | None]]:
        """Where one can be, sooner than before, ready for the next vehicle."""
        self._schedule.feed.load_stops(alighted)
        waiting: dict[int, tuple[int, Ride | None]] = {}
        best, finished = self._ready[rides], self._finished[rides]
        for stop, ride in alighted.items():
            arrival, changes = self._alighted[rides][stop], self._schedule.changes(stop)
            self.steps += len(changes)
            for other, seconds in changes:
                ready = arrival + seconds
                if ready < finished and ready < best.get(other, NEVER) and other not in self._origins:
                    for times in self._ready[rides:]:
                        if ready < times.get(other, NEVER):
                            times[other] = ready
                    waiting[other] = ready, ride
        return waiting
