"""Finds direct rides by listing them, and journeys with changes by running the rounds for each departure."""

from collections.abc import Iterator, Mapping

from kb.world.imports.schema import DAY
from kb.world.timetables.approach import NEVER, Approach
from kb.world.timetables.course import Course, Run
from kb.world.timetables.rounds import Ride, Rounds
from kb.world.timetables.schedule import Schedule

# A step is about one stop looked at. Past these, the rest of the window is not searched for changes.
ENOUGH_STEPS, ENOUGH_JOURNEYS = 12_000, 5
MOST_STEPS = 500_000

_FIRST_BATCH = 32  # of starts
_HEADWAY_SAMPLE_SECONDS = 20 * 60
LONGEST_WAIT = DAY  # long-distance trains run daily

Rides = tuple[Ride, ...]
_Start = tuple[int, dict[Course, list[int]]]  # a time at which a journey can start, and the lines to board then


class Search:
    """`origins` and `destinations` give each stop's distance from the place meant; the window is on departure."""

    def __init__(
        self, schedule: Schedule, origins: Mapping[int, float], destinations: Mapping[int, float], start: int, end: int
    ) -> None:
        self._schedule, self._origins, self._destinations = schedule, origins, destinations
        self._start, self._end = start, end
        self._first_calls = schedule.calls(origins)
        self._last_calls = schedule.calls(destinations)
        self._direct_calls = {course: at for course, at in self._first_calls.items() if course in self._last_calls}
        self._steps = 0
        self.complete = True

    def direct(self, latest: bool = False) -> list[Ride]:
        """Each vehicle once, and each service known by its headway once: its first vehicle, or its `latest`."""
        rides: dict[object, Ride] = {}
        for course, board, run in self._departures(self._direct_calls):
            alight = next(self._alightings(course, board), None)
            if alight is None or self._needless_to_stay(course, board, alight):
                continue
            if latest and course.headways:
                run = Run(run.trip, run.offset + min(run.slack, self._end - course.departure(run, board)))
            ride = self._centred(Ride(course, run, board, alight), first=True, last=True)
            same = (course.carrier, course.route) if course.headways else (course, run)
            if same not in rides or (course.headways and (ride.departure < rides[same].departure) != latest):
                rides[same] = ride
        return list(rides.values())

    def with_changes(self, most_rides: int) -> list[Rides]:
        """Journeys that none with as few rides betters by leaving no earlier and arriving no later."""
        if most_rides < 2 or not (starts := self._starts()):
            return []
        found: list[Rides] = []
        approach = Approach(self._schedule, self._destinations, most_rides)
        size = _FIRST_BATCH
        while starts:
            if self._steps > (ENOUGH_STEPS if len(found) >= ENOUGH_JOURNEYS else MOST_STEPS):
                self.complete = False
                break
            rounds = Rounds(self._schedule, self._origins, most_rides, approach)
            found += map(self._unwound, self._explore(rounds, starts[:size]))
            self._steps += rounds.steps
            starts, size = starts[size:], size if len(found) >= ENOUGH_JOURNEYS else size * 3
        return _unbeaten(found)

    def _explore(self, rounds: Rounds, starts: list[_Start]) -> Iterator[Ride]:
        """The latest start goes first, so that each earlier one explores only what it improves.

        Where journeys are rare most starts improve nothing. They are tried in growing groups, and a group that does
        improve something is taken back and tried in smaller ones.
        """
        left, size = len(starts), 1
        while left:
            group = starts[max(left - size, 0) : left]
            time, finished = group[0][0], list(rounds.finished)
            saved = rounds.save() if len(group) > 1 else None
            # A direct ride beats a change even if it leaves after the window.
            for course, positions in self._direct_calls.items():
                if course.headways or left == len(starts):
                    rounds.finish(min(self._arrivals(course, positions, time), default=NEVER), rides=1)
            calls = {course: positions for _, boarded in group for course, positions in boarded.items()}
            rides = list(rounds.explore(calls, time, self._end, LONGEST_WAIT + group[-1][0] - time))
            if rounds.finished == finished:
                left, size = left - len(group), size * 2
            elif saved:
                rounds.restore(saved)
                size = max(len(group) // 4, 1)
            else:
                yield from rides
                left, size = left - 1, 1

    def _departures(self, calls: Mapping[Course, list[int]]) -> Iterator[tuple[Course, int, Run]]:
        for course, positions in calls.items():
            for board in positions:
                if not course.rules[board] & course.no_boarding and board < len(course.stops) - 1:
                    yield from (
                        (course, board, run) for run in self._schedule.runs(course, board, self._start, self._end)
                    )

    def _needless_to_stay(self, course: Course, board: int, alight: int) -> bool:
        """Whether fewer of the vehicle's trips join the two ends. Those are listed by themselves."""
        again = any(course.new_trips(board, at) for at in self._first_calls[course] if board < at < alight)
        return again or any(course.new_trips(at, alight) for at in self._last_calls[course] if board < at < alight)

    def _alightings(self, course: Course, board: int) -> Iterator[int]:
        return (at for at in self._last_calls[course] if at > board and not course.rules[at] & course.no_alighting)

    def _arrivals(self, course: Course, positions: list[int], time: int) -> Iterator[int]:
        for board in positions:
            alight = next(self._alightings(course, board), None)
            if alight is not None and not course.rules[board] & course.no_boarding:
                run = self._schedule.first_run(course, board, time, time + LONGEST_WAIT)
                if run:
                    yield course.arrival(run, alight)

    def _starts(self) -> list[_Start]:
        starts: dict[int, dict[Course, list[int]]] = {}
        by_headway = {course: at for course, at in self._first_calls.items() if course.headways}
        openings: dict[Course, int] = {}
        samples: set[int] = set()
        for course, board, run in self._departures(self._first_calls):
            time = course.departure(run, board)
            if not course.headways:
                starts.setdefault(time, {})[course] = self._first_calls[course]
                continue
            openings[course] = min(time, openings.get(course, time))
            if self._schedule.feed.has_timed_lines:  # when one sets off then decides which vehicle one catches
                first = time + (self._start - time) % _HEADWAY_SAMPLE_SECONDS
                samples.update(range(first, min(time + run.slack, self._end) + 1, _HEADWAY_SAMPLE_SECONDS))
        sampled = -NEVER
        for time in sorted(samples | set(openings.values())):
            if time >= sampled + _HEADWAY_SAMPLE_SECONDS:
                starts.setdefault(sampled := time, {}).update(by_headway)
        return sorted(starts.items())

    def _unwound(self, last: Ride) -> Rides:
        rides = [self._centred(last, first=False, last=True)]
        while ride := rides[-1].before:
            # A ride under a headway is taken as late as the next one allows.
            later = min(ride.run.slack, rides[-1].wait, NEVER if ride.before else self._end - ride.departure)
            ride = ride._replace(run=ride.run._replace(offset=ride.run.offset + later), wait=ride.wait + later)
            rides.append(self._centred(ride, first=not ride.before, last=False))
        return tuple(reversed(rides))

    def _centred(self, ride: Ride, first: bool, last: bool) -> Ride:
        """Where a vehicle calls at several of a town's stations, uses the one nearest the centre."""
        course, board, alight = ride.course, ride.board, ride.alight
        if first:
            boardings = [
                at
                for at in self._first_calls[course]
                if at < alight
                and not course.rules[at] & course.no_boarding
                and self._start <= course.departure(ride.run, at) <= self._end
            ]
            board = min(reversed(boardings), key=lambda at: self._origins[course.stops[at]])
        if last:
            # Not by way of the origin again, as a circular line would go.
            again = next((at for at in self._first_calls.get(course, ()) if at > alight), NEVER)
            alightings = (at for at in self._alightings(course, board) if at < again)
            alight = min(alightings, key=lambda at: self._destinations[course.stops[at]])
        return ride._replace(board=board, alight=alight)


def _unbeaten(journeys: list[Rides]) -> list[Rides]:
    kept: list[Rides] = []
    soonest: dict[int, int] = {}  # by number of rides, among the journeys that leave no earlier
    for rides in sorted(journeys, key=lambda rides: (-rides[0].departure, rides[-1].arrival, len(rides))):
        if all(rides[-1].arrival < time for count, time in soonest.items() if count <= len(rides)):
            soonest[len(rides)] = rides[-1].arrival
            kept.append(rides)
    return kept[::-1]
