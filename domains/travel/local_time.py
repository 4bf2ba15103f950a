"""Puts a trip's times on the clocks of the places where they fall."""

from datetime import datetime, time, timedelta
from typing import Any

from msgspec.structs import replace

from assistant import LAST_MINUTE
from domains.travel.trip import Problem, Trip
from kb.world.zones import time_zone


def in_local_time(trip: Trip, now: datetime) -> Trip:
    """A time given in a named zone is converted once its place is known, by the offsets of its day."""
    changes: dict[str, Any] = {}
    for slot, window, zone in trip.zoned:
        place = {"depart_time": trip.origin, "arrive_time": trip.destination}.get(
            slot, trip.return_from or trip.destination
        )
        if place and place.timezone:
            day = getattr(trip, slot.replace("time", "date")) or trip.depart_date or now.date()
            noon = datetime.combine(day, time(12), time_zone(zone))
            ahead = (
                noon.astimezone(time_zone(place.timezone)).replace(tzinfo=None) - noon.replace(tzinfo=None)
            ) // timedelta(minutes=1)
            open_ends = (0, LAST_MINUTE) if window[0] != window[1] else ()
            moved = tuple(minutes if minutes in open_ends else minutes + ahead for minutes in window)
            if all(0 <= minutes <= LAST_MINUTE for minutes in moved):
                changes[slot] = moved
            else:
                message = f"That time falls on another day in {place.name}. Please give it in local time."
                changes |= {slot: None, "problem": Problem(slot, message), "zoned": ()}
    trip = replace(trip, **changes) if changes else trip
    if trip.depart_date == now.date() and trip.depart_time and not trip.problem:
        local = (
            now.astimezone(time_zone(trip.origin.timezone))
            if now.tzinfo and trip.origin and trip.origin.timezone
            else now
        )
        if local.date() == trip.depart_date and trip.depart_time[1] < local.hour * 60 + local.minute:
            return replace(trip, problem=Problem("depart_time", "That time has already passed today."))
    return trip
