"""Finds direct rides by listing them, and journeys with changes by running the rounds for each departure."""

from collections.abc import Iterator, Mapping

from kb.timetables.rounds import LONGEST_WAIT, NEVER, Ride, Rounds
from kb.timetables.schedule import Course, Run, Schedule

MOST_STEPS = 40_000  # stops looked at; past this, later departures are not searched for changes

_DEPARTURES_PER_BATCH = 24
_HEADWAY_SAMPLE_SECONDS = 20 * 60


Rides = tuple[Ride, ...]


class Search:
    """`origins` and `destinations` give each stop's distance from the place meant; the window is on departure."""

    def __init__(
        self, schedule: Schedule, origins: Mapping[int, float], destinations: Mapping[int, float], start: int, end: int
    ) -> None:
        self._schedule, self._origins, self._destinations = schedule, origins, destinations
        self._start, self._end = start, end
        self._first_calls = schedule.calls(origins)
        self._last_calls = schedule.calls(destinations)
        self._steps = 0
        self.complete = True

    def direct(self) -> list[Ride]:
        """Each vehicle once, and each service known by its headway once."""
        rides: dict[object, Ride] = {}
        for course, board, run in self._departures(self._direct_calls()):
            alight = next(self._alightings(course, board), None)
            if alight is None:
                continue
            ride = self._centred(Ride(course, run, board, alight), first=True, last=True)
            same = (course.line.carrier, course.line.route) if course.headways else (course, run)
            if same not in rides or (course.headways and ride.departure < rides[same].departure):
                rides[same] = ride
        return list(rides.values())

    def with_changes(self, most_rides: int) -> list[Rides]:
        """Journeys that none with as few rides betters by leaving no earlier and arriving no later."""
        if most_rides < 2:
            return []
        starts = self._starts()
        found: list[Rides] = []
        feeders = self._feeders() if starts else set()
        # Within a batch the latest start goes first, so that each earlier one only explores what it improves.
        for index in range(0, len(starts), _DEPARTURES_PER_BATCH):
            if self._steps > MOST_STEPS:
                self.complete = False
                break
            batch = starts[index : index + _DEPARTURES_PER_BATCH]
            rounds = Rounds(self._schedule, self._origins, self._destinations, most_rides, self._last_calls, feeders)
            for number, (time, calls) in enumerate(reversed(batch)):
                # A direct ride beats a change even if it leaves after the window.
                for course, positions in self._direct_calls().items():
                    if course.headways or not number:
                        rounds.note_direct(self._arrivals(course, positions, time))
                found += map(self._unwound, rounds.explore(calls, time, self._end))
            self._steps += rounds.steps
        return _unbeaten(found)

    def _direct_calls(self) -> dict[Course, list[int]]:
        return {course: at for course, at in self._first_calls.items() if course in self._last_calls}

    def _departures(self, calls: Mapping[Course, list[int]]) -> Iterator[tuple[Course, int, Run]]:
        for course, positions in calls.items():
            for board in positions:
                if not course.rules[board] & course.no_boarding and board < len(course.stops) - 1:
                    yield from (
                        (course, board, run) for run in self._schedule.runs(course, board, self._start, self._end)
                    )

    def _alightings(self, course: Course, board: int) -> Iterator[int]:
        return (at for at in self._last_calls[course] if at > board and not course.rules[at] & course.no_alighting)

    def _arrivals(self, course: Course, positions: list[int], time: int) -> Iterator[int]:
        for board in positions:
            alight = next(self._alightings(course, board), None)
            if alight is not None and not course.rules[board] & course.no_boarding:
                runs = self._schedule.runs(course, board, time, time + LONGEST_WAIT, only_first=True)
                yield from (course.arrival(run, alight) for run in runs)

    def _starts(self) -> list[tuple[int, dict[Course, list[int]]]]:
        """The times at which a journey can start, in order, each with the lines to board then."""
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

    def _feeders(self) -> set[int]:
        """The stops from which one change and one ride reach the destination."""
        boardings = {stop for course, at in self._last_calls.items() for stop in course.stops[: at[-1]]}
        self._schedule.feed.load_stops(boardings)
        return {other for stop in boardings for other, _ in self._schedule.changes(stop, onward=False)}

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
