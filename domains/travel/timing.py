"""Fills the days and times of a trip, in each way that they can be read."""

from datetime import date

from msgspec.structs import replace

from assistant import HABIT, Day, Hours, NoSuchDay, Noted, Offset, format_day
from domains.travel.request import OneOf
from domains.travel.slots import first_of
from domains.travel.trip import DAY_SLOTS, TIME_SLOTS, Problem, Slots, Trip

MAX_READINGS = 8
WEEK = 7


def day_after(day: date, period: tuple[int, int], today: date) -> Day:
    return Offset(*period, Offset((day - today).days))


def timed(trip: Trip, said: Slots, today: date, since: date) -> list[Noted]:
    """Each way to read the days and times that were said."""
    trips = [Noted(trip, ())]
    for slot in (*DAY_SLOTS, *TIME_SLOTS):
        if slot in said:
            trips = [
                Noted(found, notes + more)
                for trip, notes in trips
                for found, more in (_with_hours if slot in TIME_SLOTS else _with_day)(
                    trip, slot, said[slot], today, since
                )
            ][:MAX_READINGS]
    return trips


def _with_hours(trip: Trip, slot: str, hours: Hours, today: date, since: date) -> list[Noted]:
    others = tuple(entry for entry in trip.zoned if entry[0] != slot)
    return [
        Noted(
            replace(trip, zoned=(*others, (slot, window, hours.zone)) if hours.zone else others, **{slot: window}),
            notes,
        )
        for window, notes in hours.windows()
    ]


def _with_day(trip: Trip, slot: str, said: Day | OneOf, today: date, since: date) -> list[Noted]:
    first, *rest = said.options if isinstance(said, OneOf) else (said,)
    if slot == "arrive_date" and trip.depart_date and "depart_date" in trip.changed:
        since = trip.depart_date
    try:
        options = first.days(today, since)
        if slot == "depart_date" and trip.depart_date and (trip.depart_date - today).days > WEEK:
            options = first.instead_of(trip.depart_date, today) or options
        trip, _ = first_of(trip, slot, OneOf((None, *(other.days(today, since)[0].first for other in rest))))
    except NoSuchDay as error:
        return [Noted(replace(trip, problem=Problem(slot, f"{error}.")), ())]
    trips = []
    for number, (day, last, doubt) in enumerate(options):
        changes: Slots = {slot: day, "doubts": (*trip.doubts, (slot, doubt)) if doubt else trip.doubts}
        earliest = max(since, trip.depart_date or since) if slot == "arrive_date" else since
        if day < earliest:
            why = "in the past" if day < today else f"before you leave on {format_day(earliest)}"
            changes = {"problem": Problem(slot, f"{format_day(day)} is {why}.")}
        elif slot == "depart_date":
            changes["depart_by"] = last if last != day else None
        elif slot == "depart_by":
            changes |= {"depart_date": trip.depart_date or today, "depart_by": last or day}
        habit = (f"{HABIT}{type(first).__name__} reading {number}",) if doubt.startswith("Which") else ()
        trips.append(Noted(replace(trip, **changes), habit))
    return trips


def last_day(trip: Trip) -> date | None:
    return next(filter(None, (part.arrive_date or part.depart_date for part in reversed((trip, *trip.onward)))), None)
