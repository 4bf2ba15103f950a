"""What the map of lines says about the last rides of a journey, whatever the time. It spares the search dead ends."""

from collections.abc import Collection, Mapping

from kb.world.timetables.course import Course
from kb.world.timetables.schedule import Schedule

NEVER = 2**62
NO_WAY = 2 * NEVER  # seconds that are too many even from a time in the mirror, which is negative

_MAPPED_RIDES = 2  # with more to come, nearly every line is of use

# A position where one may get off, its stop, and the least seconds from there with 0, 1 and 2 further rides.
Exit = tuple[int, int, int, int, int]


class Approach:
    def __init__(self, schedule: Schedule, destinations: Collection[int], most_rides: int) -> None:
        self._schedule = schedule
        # The least seconds to the destination, by the number of rides to come and then by stop.
        self._alighting = [dict.fromkeys(destinations, 0), {}, {}]
        self.boarding: list[dict[int, int]] = [{}, {}, {}]
        for rides in range(1, min(most_rides - 1, _MAPPED_RIDES) + 1):
            self.boarding[rides] = self._before_riding(self._alighting[rides - 1])
            self._alighting[rides] = self._before_changing(self.boarding[rides])
        self._exits: dict[tuple[Course, int], list[Exit]] = {}

    def exits(self, course: Course, further_rides: int) -> list[Exit]:
        """Those from which that many rides may reach the destination, in order."""
        if (exits := self._exits.get((course, further_rides))) is None:
            none, one, two = self._alighting
            useful = self._alighting[further_rides] if further_rides <= _MAPPED_RIDES else None
            exits = self._exits[course, further_rides] = [
                (at, stop, none.get(stop, NO_WAY), one.get(stop, NO_WAY), two.get(stop, NO_WAY))
                for at, stop in enumerate(course.stops)
                if (useful is None or stop in useful) and not course.rules[at] & course.no_alighting
            ]
        return exits

    def _before_riding(self, alighting: Mapping[int, int]) -> dict[int, int]:
        boarding: dict[int, int] = {}
        for course, positions in self._schedule.calls(alighting).items():
            last, finish = positions[-1], NEVER  # on the clock of the line's quickest times
            for stop, time in zip(course.stops[last::-1], course.quickest[last::-1], strict=True):
                if finish != NEVER and finish - time < boarding.get(stop, NEVER):
                    boarding[stop] = finish - time
                if stop in alighting and time + alighting[stop] < finish:
                    finish = time + alighting[stop]
        return boarding

    def _before_changing(self, boarding: Mapping[int, int]) -> dict[int, int]:
        alighting = dict(self._alighting[0])
        self._schedule.feed.load_stops(boarding)
        for stop, seconds in boarding.items():
            for other, change in self._schedule.changes(stop, onward=False):
                if seconds + change < alighting.get(other, NEVER):
                    alighting[other] = seconds + change
        return alighting
