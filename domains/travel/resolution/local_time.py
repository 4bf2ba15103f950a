"""Puts a trip's times on the clocks of the places where they fall."""

from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from assistant import LAST_MINUTE, MIDNIGHT
from domains.travel.resolution.timing import date_slot
from domains.travel.trip import Problem, Slots, Trip
from kb.world.zones import time_zone


def in_local_time(trip: Trip, now: datetime) -> Trip:
    trip = _converted(trip, now.date()) if trip.zoned else trip
    if not trip.problem and _has_left(trip, now):
        return replace(trip, problem=Problem("depart_time", "That time has already passed today."))
    return trip


def _converted(trip: Trip, today: date) -> Trip:
    """A time given in a named zone is converted once its place is known, by the offsets of its day."""
    places = {"depart_time": trip.origin, "arrive_time": trip.destination}
    changes: Slots = {}
    for slot, window, zone in trip.zoned:
        place = places.get(slot, trip.return_from or trip.destination)
        if not (place and place.timezone):
            continue
        day = getattr(trip, date_slot(slot)) or trip.depart_date or today
        ahead = minutes_between_clocks(day, zone, place.timezone)
        open_ends = (0, LAST_MINUTE) if window[0] != window[1] else ()
        changes[slot] = tuple(at if at in open_ends else (at + ahead) % MIDNIGHT for at in window)
        if days_on := next(((at + ahead) // MIDNIGHT for at in window if at not in open_ends), 0):
            changes[date_slot(slot)] = day + timedelta(days_on)
            changes["zoned"] = tuple(entry for entry in changes.get("zoned", trip.zoned) if entry[0] != slot)
    return replace(trip, **changes)


def minutes_between_clocks(day: date, zone: str, other: str) -> int:
    """How far the other zone's clocks are ahead, at noon on that day in the first."""
    noon = datetime.combine(day, time(12), time_zone(zone))
    return (noon.astimezone(time_zone(other)).replace(tzinfo=None) - noon.replace(tzinfo=None)) // timedelta(minutes=1)


def _has_left(trip: Trip, now: datetime) -> bool:
    if trip.depart_date != now.date() or not trip.depart_time:
        return False
    if now.tzinfo and trip.origin and trip.origin.timezone:
        now = now.astimezone(time_zone(trip.origin.timezone))
    return now.date() == trip.depart_date and trip.depart_time[0] <= trip.depart_time[1] < now.hour * 60 + now.minute
