"""The ways found for each leg of a trip, and when each would leave and arrive."""

from datetime import date, datetime
from itertools import islice
from typing import NamedTuple

from assistant import Context, Json, format_duration
from domains.airways import REPORTED
from domains.drives import about
from domains.travel.answers import clock
from domains.travel.answers.modes import ways_for
from domains.travel.answers.stages import Stage, stages, variants
from domains.travel.answers.way import Part, Way, leg
from domains.travel.trip import Trip

MOST_VARIANTS = 6


class Planned(NamedTuple):
    stage: Stage
    part: Part
    ways: list[Way]  # the best first

    @property
    def way(self) -> Way:
        return self.ways[0]

    @property
    def day(self) -> date | None:
        """On which it leaves."""
        day = self.part.trip.day
        return times[0].date() if day and (times := self.times) else day

    @property
    def is_timetabled(self) -> bool:
        return self.way.is_timetabled

    @property
    def is_reported(self) -> bool:
        """Whether its air routes are only reported, and not from a schedule."""
        return REPORTED in self.way.notes

    @property
    def rides(self) -> list[Json]:
        """The vehicles of the best journey."""
        return self.way.journeys[0]["legs"] if self.way.journeys else []

    @property
    def times(self) -> tuple[datetime, datetime] | None:
        """By a timetable, or as they follow from a time that the user gave."""
        if not (self.rides and "depart" in self.rides[0] and "arrive" in self.rides[-1]):
            return None
        return datetime.fromisoformat(self.rides[0]["depart"]), datetime.fromisoformat(self.rides[-1]["arrive"])

    @property
    def is_set(self) -> bool:
        """Whether it has a time to leave, and not just a window or a deadline."""
        window = self.part.trip.depart_time
        return bool(self.times) and (self.is_timetabled or bool(window and window[0] == window[1]))

    @property
    def duration(self) -> str:
        if self.way.minutes is None:
            return "time not known"
        return (format_duration if self.is_timetabled or self.part.trip.minutes else about)(self.way.minutes)

    @property
    def ends(self) -> str:
        via = f" via {self.part.trip.via.name}" if self.part.trip.via else ""
        return f"{self.part.origin.name} to {self.part.destination.name}{via}"

    @property
    def airports(self) -> list[Json]:
        flights = [ride for ride in self.rides if ride["mode"] == "air"]
        return [flights[0]["from"], *(flight["to"] for flight in flights)] if flights else []


def plan(trip: Trip, context: Context) -> tuple[list[Planned], bool]:
    """Each leg for each choice of places, and whether there were more choices than that."""
    planned, is_cut = [], False
    for stage in stages(trip):
        parts = variants(stage, context)
        planned += [Planned(stage, part, _ways(part)) for part in islice(parts, MOST_VARIANTS)]
        is_cut |= next(parts, None) is not None
    return planned, is_cut


def main_legs(planned: list[Planned]) -> list[Planned]:
    """One for each leg: that of the first choice of places."""
    first: dict[int, Planned] = {}
    for each in planned:
        first.setdefault(each.part.number, each)
    return list(first.values())


def _ways(part: Part) -> list[Way]:
    ways = ways_for(part)
    if part.trip.minutes and not ways[0].is_timetabled:
        _use_given_duration(part, ways[0], part.trip.minutes)
    return ways


def _use_given_duration(part: Part, way: Way, minutes: int) -> None:
    """The user's figure takes the place of our estimate, and of all that followed from it."""
    ends = part.origin, part.destination
    timing, applied = clock.timing(part, *ends, minutes)
    way.summary = f"By your figure it takes {format_duration(minutes)}."
    way.minutes, way.details, way.table = minutes, [*clock.time_difference(part, *ends), *timing], None
    way.applied |= applied
    way.journeys = [journey for journey in way.journeys if len(journey["legs"]) == 1] or [
        part.journey(way.km or 0, minutes, [leg(way.mode, *ends)])
    ]
    for journey in way.journeys:
        journey["minutes"] = minutes
        if leaves := clock.departure(part, *ends, minutes):
            times = leaves, clock.later(leaves, minutes, part.destination)
            journey["legs"][0] |= dict(zip(("depart", "arrive"), (it.isoformat() for it in times), strict=True))
