"""Fills the days and times of a trip, in each way that they can be read."""

from datetime import date, datetime, timedelta

from msgspec.structs import replace

from assistant import (
    DAWN,
    HABIT,
    MIDNIGHT,
    NOON,
    Day,
    Hours,
    NoSuchDay,
    Noted,
    Offset,
    SameDay,
    Tonight,
    Weekday,
    Window,
    format_day,
    on_its_day,
)
from domains.travel.edits import WEEK, Period
from domains.travel.phrases.common import NIGHT
from domains.travel.request import OneOf
from domains.travel.resolution.slots import first_of
from domains.travel.trip import DAY_SLOTS, TIME_SLOTS, Problem, Slots, Trip

MAX_READINGS = 8  # of the days, hours and edits of one parse
LONG_WEEKEND = 3  # days
LAST_SERVICE = 3 * 60  # later departures are the morning's first

_SLOTS = (*DAY_SLOTS, *TIME_SLOTS)


def day_after(day: date, period: Period, today: date) -> Day:
    return Offset(*period, Offset((day - today).days))


def timed(trip: Trip, said: Slots, today: date, since: date) -> list[Noted]:
    """Each way to read the days and times that were said."""
    trips = [Noted(trip, ())]
    if said.keys().isdisjoint(_SLOTS):
        return trips
    said = _with_nights(said)

    def with_slot(old: Trip, slot: str) -> list[Noted]:
        if slot in TIME_SLOTS:
            return _with_hours(old, slot, said[slot])
        return _with_day(old, slot, said[slot], today, since)

    for slot in _SLOTS:
        if slot in said:
            found = (Noted(it, notes + more) for old, notes in trips for it, more in with_slot(old, slot))
            trips = list(found)[:MAX_READINGS]
    return trips


def _with_nights(said: Slots) -> Slots:
    """ "Tonight" tells of the hours too, wherever in the message they are."""
    nights = [slot for slot in TIME_SLOTS if isinstance(said.get(date_slot(slot)), Tonight)]
    hours = {slot: said.get(slot, NIGHT) for slot in nights}
    return said | {slot: replace(each, part=each.part or NIGHT.part) for slot, each in hours.items()}


def in_the_small_hours(said: Slots, now: datetime) -> Slots:
    """After midnight, "tonight" is the night that is under way, if the hour or the last service is still to come."""
    minute = now.hour * 60 + now.minute
    for slot in TIME_SLOTS if minute < DAWN else ():
        if isinstance(said.get(date_slot(slot)), Tonight):
            hours = _with_nights(said)[slot]
            start, end = (at - MIDNIGHT for at in hours.windows()[0].meaning)
            if hours.bound is None and said.get("prefer") == "latest":
                start, end = minute, LAST_SERVICE
            if end >= minute and (start >= minute or hours.bound != "between" or hours.last):
                said = said | {date_slot(slot): Offset(0), slot: Hours(part=(max(start, 0), end), zone=hours.zone)}
    return said


def date_slot(time_slot: str) -> str:
    return time_slot.replace("time", "date")


def _windows(hours: Hours, old: Window | None) -> list[Noted]:
    """An hour and a part of the day settle each other, though they come in two messages."""
    if old and hours.bound is None and hours.part and old[0] == old[1]:
        other_half = (old[0] + NOON) % MIDNIGHT
        if hours.part[0] <= other_half <= hours.part[1]:
            return [Noted((other_half, other_half), ())]
    if old and old == NIGHT.part and hours.part is None and any(start < DAWN for (start, _), _ in hours.windows()):
        return replace(hours, part=old).windows() if hours.first else hours.windows()
    return hours.windows()


def _with_hours(trip: Trip, slot: str, hours: Hours) -> list[Noted]:
    others, old, trips = tuple(entry for entry in trip.zoned if entry[0] != slot), getattr(trip, slot), []
    day = getattr(trip, date_slot(slot)) or (trip.depart_date if slot == "arrive_time" else None)
    is_new_day = date_slot(slot) in trip.changed
    for (start, end), notes in _windows(hours, None if is_new_day else old):
        if slot == "arrive_time" and end >= MIDNIGHT and hours.first is None:  # a deadline is on the day that it falls
            start = MIDNIGHT
        days_on, window = on_its_day((start, end))
        changes: Slots = {slot: window, "zoned": (*others, (slot, window, hours.zone)) if hours.zone else others}
        has_moved = old and old[0] < DAWN and old[1] < DAWN and not is_new_day  # it is in the small hours already
        if days_on and day and not has_moved:
            changes[date_slot(slot)] = day + timedelta(days_on)
        trips.append(Noted(replace(trip, **changes), notes))
    return trips


def _with_day(trip: Trip, slot: str, said: Day | OneOf, today: date, since: date) -> list[Noted]:
    first, *rest = said.options if isinstance(said, OneOf) else (said,)
    if slot == "arrive_date" and trip.depart_date and "depart_date" in trip.changed:
        since = trip.depart_date
    try:
        options = first.days(today, since)
        is_far = trip.depart_date and ((trip.depart_date - today).days > WEEK or isinstance(first, SameDay))
        # A weekday is counted from the old date if it says so, or if it would otherwise be called "today".
        is_relative = isinstance(first, Weekday) and (first.which in ("after", "before") or options[0].first == today)
        if slot == "depart_date" and trip.depart_date and (is_far or is_relative):
            options = first.instead_of(trip.depart_date, today) or options
        trip, _ = first_of(trip, slot, OneOf((None, *(other.days(today, since)[0].first for other in rest))))
    except NoSuchDay as error:
        return [Noted(replace(trip, problem=Problem(slot, f"{error}.")), ())]
    trips = []
    for number, (day, last, doubt) in enumerate(options):
        changes: Slots = {slot: day, "doubts": (*trip.doubts, (slot, doubt)) if doubt else trip.doubts}
        earliest = max(since, trip.depart_date or since) if slot == "arrive_date" else since
        is_a_return = slot in ("return_date", "other_return")
        if is_a_return and last and (last - max(day, earliest)).days >= LONG_WEEKEND:  # only a departure has a span
            span = f"{format_day(max(day, earliest))} to {format_day(last)}"
            changes = {"problem": Problem(slot, f"I need one day for the return, and that is any from {span}.")}
        elif day < earliest:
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
