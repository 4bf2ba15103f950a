"""What the map of lines says about the last rides of a journey, whatever the time. It spares the search dead ends."""

from collections.abc import Collection
from typing import NamedTuple

from kb.timetables.course import Course
from kb.timetables.schedule import Schedule

NEVER = 2**62


class Approach(NamedTuple):
    """The ways to the destination with a given number of rides to come, the next one included."""

    boarding: dict[int, int]  # the least seconds to the destination, by the stop where that ride starts
    alighting: dict[int, int]  # and by the stop where it ends
    last_stops: dict[Course, int]  # for each line of any use, the last position worth riding to


def approaches(schedule: Schedule, destinations: Collection[int], most_rides: int) -> dict[int, Approach]:
    """For one ride to come and for two. With more, nearly every line is of use."""
    found: dict[int, Approach] = {}
    alighting = dict.fromkeys(destinations, 0)
    for rides in range(1, min(most_rides, 2) + 1):
        if found:
            alighting = dict(alighting)
            schedule.feed.load_stops(found[1].boarding)
            for stop, seconds in found[1].boarding.items():
                for other, change in schedule.changes(stop, onward=False):
                    if seconds + change < alighting.get(other, NEVER):
                        alighting[other] = seconds + change
        last_stops = {course: positions[-1] for course, positions in schedule.calls(alighting).items()}
        boarding: dict[int, int] = {}
        for course, last in last_stops.items():
            finish = NEVER  # on the clock of the line's quickest times
            for stop, time in zip(course.stops[last::-1], course.quickest[last::-1], strict=True):
                if finish != NEVER and finish - time < boarding.get(stop, NEVER):
                    boarding[stop] = finish - time
                if stop in alighting and time + alighting[stop] < finish:
                    finish = time + alighting[stop]
        found[rides] = Approach(boarding, alighting, last_stops)
    return found
