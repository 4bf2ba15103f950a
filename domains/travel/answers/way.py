"""What each mode of travel answers with."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct, field

from assistant import Context, Json, Source, Table, format_quantity, thing_value
from domains.drives import spot
from domains.travel.trip import Trip
from kb.world.globe import Place

Line = list[list[float]]  # of [lat, lon]


class Part(NamedTuple):
    """A stretch of a trip with one origin and one destination."""

    number: int
    origin: Place
    destination: Place
    trip: Trip  # its own days, times and constraints
    context: Context

    def spots(self) -> list[Place]:
        """Its ends and any place between, each area as the town that stands for it."""
        return [spot(place, self.context) for place in (self.origin, self.trip.via, self.destination) if place]

    def distance(self, km: float) -> str:
        return format_quantity(round(km, 1 if km < 10 else None), "km", self.context.settings, self.trip.unit)

    def journey(self, km: float, minutes: float, legs: list[Json], *, estimated: bool = True) -> Json:
        return {
            "part": self.number,
            "km": round(km, 1),
            "minutes": round(minutes),
            "estimated": estimated,
            "legs": legs,
        }


class Way(Struct):
    """One part by one mode."""

    mode: str
    summary: str  # how far and how long, or why that is not known
    link: str
    km: float | None = None
    minutes: float | None = None
    extra_minutes: float = 0  # to, from and at airports
    details: list[str] = field(default_factory=list)
    time_difference: list[str] = field(default_factory=list)  # the one of `details` that all ways share, if any
    options: str = ""  # the airlines or departures, for which `table` stands in on a screen
    table: Table | None = None
    notes: list[str] = field(default_factory=list)  # limits of the data, said once for the whole trip
    journeys: list[Json] = field(default_factory=list)
    airlines: Sequence[Place] = ()  # that fly it nonstop
    path: list[Line] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    applied: set[str] = field(default_factory=set)  # the slots that it took into account

    @property
    def is_timetabled(self) -> bool:
        return bool(self.journeys) and not self.journeys[0]["estimated"]

    @property
    def total_minutes(self) -> float:
        return float("inf") if self.minutes is None else self.minutes + self.extra_minutes


def leg(mode: str, start: Place, end: Place, carrier: str = "", times: Sequence[datetime] = ()) -> Json:
    found: Json = {"mode": mode, "from": thing_value(start), "to": thing_value(end)}
    if carrier:
        found["carrier"] = carrier
    if times:
        found["depart"], found["arrive"] = (time.isoformat(timespec="seconds") for time in times)
    return found


def some_of(names: Sequence[str], most: int) -> list[str]:
    return [*names[:most], f"{len(names) - most} more"] if len(names) > most + 1 else list(names)


def line_through(*places: Place) -> Line:
    return [[place.lat, place.lon] for place in places if place.lat is not None and place.lon is not None]
