"""The rounds of RAPTOR (Delling, Pajor and Werneck, 2012): each finds what one more ride can reach.

A stop is passed over unless, at the least times of `Approach`, it could better the best arrival found for some number
of rides. That test is written out where it is made, since these loops are most of a search's time.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from kb.world.timetables.approach import NEVER, NO_WAY, Approach, Exit
from kb.world.timetables.course import Course, Run
from kb.world.timetables.schedule import Schedule

_STEPS_PER_LOOKUP = 8
_OUT_OF_RIDES = [-NEVER] * 3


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


_Aboard = tuple[Course, Run, int, int, "_Step | None"]  # with where it was boarded, the wait, and the ride before
_Step = tuple[_Aboard, int]  # with where it was left. Few become a `Ride`, which is slower to make
_Waiting = dict[int, tuple[int, _Step | None]]  # by stop: when one is ready to board, and the ride that led there
_Times = tuple[list[int], list[dict[int, int]], list[dict[int, int]]]


class Rounds:
    """The best times found so far, by the number of rides taken."""

    def __init__(self, schedule: Schedule, origins: Collection[int], most_rides: int, approach: Approach) -> None:
        self._schedule, self._origins, self._most_rides, self._approach = schedule, origins, most_rides, approach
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
            alighted: dict[int, _Step] = {}
            arrived = None
            times = [time for time, _ in waiting.values()]
            span = min(times, default=0), max(times, default=0) + longest_wait if rides > 1 else end
            for course, positions in calls.items():
                exits = self._approach.exits(course, self._most_rides - rides)
                if exits and positions[0] < exits[-1][0] and self._schedule.may_run(course, *span):
                    arrived = self._ride(course, positions, exits, waiting, rides, alighted) or arrived
            if arrived and rides > 1:
                yield _as_ride(arrived)
            if not alighted:
                return
            waiting = self._change(alighted, rides)
            calls = self._schedule.calls(waiting)
            self.steps += len(calls) + 3 * len(waiting)

    def _to_beat(self, rides: int) -> list[int]:
        """The arrival that a journey must better if it ends after this many rides, or after one, two or three more."""
        return (self.finished[rides:] + _OUT_OF_RIDES)[:4]

    def _ride(
        self,
        course: Course,
        positions: list[int],
        exits: list[Exit],
        waiting: _Waiting,
        rides: int,
        alighted: dict[int, _Step],
    ) -> _Step | None:
        """Follows a line, always on the earliest vehicle that can be caught. Gives any best arrival that it makes."""
        arrivals, trips, best = course.arrivals, course.trips, self._alighted[rides]
        now, after_one, after_two, after_three = self._to_beat(rides)
        aboard = arrived = None
        trip = offset = 0
        boardings = iter(positions)
        board = next(boardings)
        self.steps += len(exits)
        for at, stop, none, one, two in exits:
            while board < at:
                if sooner := self._board(course, board, aboard and aboard[1], waiting, now):
                    aboard, (trip, offset, _) = sooner, sooner[1]
                board = next(boardings, NEVER)
            if not aboard:
                continue
            time = arrivals[at * trips + trip] + offset
            if time + none < now:  # this is the destination
                arrived = aboard, at
                self.finish(time, rides)
                now, after_one, after_two, after_three = self._to_beat(rides)
            elif (time + two < after_two or time + one < after_one or time < after_three) and time < best.get(
                stop, NEVER
            ):
                best[stop], alighted[stop] = time, (aboard, at)
        return arrived

    def _board(self, course: Course, at: int, run: Run | None, waiting: _Waiting, finished: int) -> _Aboard | None:
        """The first vehicle that can be caught there, if it is ahead of `run`."""
        if course.rules[at] & course.no_boarding:
            return None
        ready, came_by = waiting[course.stops[at]]
        latest = ready + self._longest_wait if came_by else self._last_start
        if run:
            departures, trips, (trip, offset, _) = course.departures, course.trips, run
            index = at * trips + trip
            # Mostly it is plain that neither the vehicle before this one nor one of the day before can be caught.
            if departures[index] + offset <= ready or (
                not course.spans
                and (not trip or departures[index - 1] + offset < ready)
                and departures[at * trips + trips - 1] + self._schedule.day_before(offset) < ready
            ):
                return None
            latest = min(latest, departures[index] + offset - 1)
        latest = min(latest, finished)
        self.steps += _STEPS_PER_LOOKUP
        if not (run := self._schedule.first_run(course, at, ready, latest)):
            return None
        spare = course.departure(run, at) - ready
        if course.headways and came_by:
            spare -= course.headways[run.trip] // 2  # the average wait
            delay = min(max(-spare, 0), run.slack)
            run, spare = Run(run.trip, run.offset + delay, run.slack - delay), max(spare, 0)
            if course.departure(run, at) > latest:
                return None
        return course, run, at, spare, came_by

    def _change(self, alighted: Mapping[int, _Step], rides: int) -> _Waiting:
        """Where one can be, sooner than before, ready for the next vehicle."""
        self._schedule.feed.load_stops(alighted)
        waiting: _Waiting = {}
        arrivals, best, (_, one, two) = self._alighted[rides], self._ready[rides], self._approach.boarding
        _, after_one, after_two, after_three = self._to_beat(rides)
        self.steps += 4 * len(alighted)
        for stop, step in alighted.items():
            arrival = arrivals[stop]
            for other, seconds in self._schedule.changes(stop):
                ready = arrival + seconds
                if (
                    ready < best.get(other, NEVER)
                    and (
                        ready + two.get(other, NO_WAY) < after_two
                        or ready + one.get(other, NO_WAY) < after_one
                        or ready < after_three
                    )
                    and other not in self._origins
                ):
                    best[other], waiting[other] = ready, (ready, step)
        # What is reached with few rides need not be reached later with more.
        for more in range(rides + 1, self._most_rides):
            _improve(self._alighted[more], arrivals, alighted)
            _improve(self._ready[more], best, waiting)
        return waiting


def _improve(times: dict[int, int], others: Mapping[int, int], stops: Collection[int]) -> None:
    for stop in stops:
        if others[stop] < times.get(stop, NEVER):
            times[stop] = others[stop]


def _as_ride(step: _Step) -> Ride:
    (course, run, board, wait, before), alight = step
    return Ride(course, run, board, alight, wait, before and _as_ride(before))
