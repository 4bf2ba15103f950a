"""Puts a trip's times on the clocks of the places where they fall."""

from datetime import datetime, time, timedelta
from typing import Any

from msgspec.structs import replace

from assistant import LAST_MINUTE, MIDNIGHT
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
            closed = [minutes for minutes, was in zip(moved, window, strict=True) if was not in open_ends]
            days_on, date_slot = (closed or [0])[0] // MIDNIGHT, slot.replace("time", "date")
            changes[slot] = tuple(minutes % MIDNIGHT for minutes in moved)
            if days_on:
                changes[date_slot] = day + timedelta(days_on)
                changes["zoned"] = tuple(entry for entry in changes.get("zoned", trip.zoned) if entry[0] != slot)
    trip = replace(trip, **changes) if changes else trip
    if trip.depart_date == now.date() and trip.depart_time and not trip.problem:
        local = (
            now.astimezone(time_zone(trip.origin.timezone))
            if now.tzinfo and trip.origin and trip.origin.timezone
            else now
        )
        if (
            local.date() == trip.depart_date
            and trip.depart_time[0] <= trip.depart_time[1] < local.hour * 60 + local.minute
        ):
            return replace(trip, problem=Problem("depart_time", "That time has already passed today."))
    return trip
