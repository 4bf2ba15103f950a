"""Splits a trip into its stages: the way out, the onward ones and the way home."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from assistant import Context
from domains.travel.answers.way import Part
from domains.travel.itinerary import Itinerary
from domains.travel.trip import WHOLE_TRIP_SLOTS, Trip


class Stage(NamedTuple):
    number: int
    trip: Trip
    other_traveller: bool = False


def stages(trip: Trip) -> list[Stage]:
    if not (trip.returns or trip.onward or trip.other_return):
        return [Stage(0, trip)]
    plan = Itinerary(trip)
    modes = plan.modes
    # One search covers both ways only where the way home is the way out reversed.
    reversed_home = not (trip.onward or trip.return_from) and trip.return_mode in (None, trip.mode)
    one_way = dict.fromkeys(("return_date", "return_time", "return_from", "return_mode", "round_trip"))
    found = [Stage(0, trip if reversed_home else replace(trip, onward=(), **one_way))]
    for number, part in enumerate(trip.onward, 1):
        inherited = {slot: getattr(trip, slot) for slot in WHOLE_TRIP_SLOTS if _is_empty(part, slot)}
        own = replace(part, request=trip.request, ruled_out=trip.ruled_out, mode=modes[number], **inherited)
        found.append(Stage(number, own))
    number = len(found)
    if trip.returns:
        home = _way_home(trip, "return_date")
        found.append(Stage(number, replace(home, mode=modes[-1], minutes=trip.return_minutes)))
    if trip.other_return:
        home = replace(_way_home(trip, "other_return"), depart_time=None, passengers=None)
        found.append(Stage(number, home, other_traveller=True))
    return found


def _is_empty(trip: Trip, slot: str) -> bool:
    return getattr(trip, slot) in (None, ())


def _way_home(trip: Trip, day_slot: str) -> Trip:
    last = trip.onward[-1] if trip.onward else trip
    values = {
        "origin": trip.offered("return_from") if trip.return_from else last.offered("destination"),
        "destination": trip.offered("origin"),
        "mode": trip.offered("return_mode" if trip.return_mode else "mode"),
        "depart_date": trip.offered(day_slot),
    }
    return Trip(
        request=trip.request,
        depart_time=trip.return_time,
        ruled_out=trip.ruled_out,
        alternatives=tuple((slot, tuple(rest)) for slot, (_, *rest) in values.items() if rest),
        **{slot: first for slot, (first, *_) in values.items()},
        **{slot: getattr(trip, slot) for slot in WHOLE_TRIP_SLOTS},
    )


def variants(stage: Stage, context: Context) -> Iterator[Part]:
    """The stage for each choice among the places offered."""
    choices = product(*(stage.trip.offered(slot) for slot in ("origin", "destination", "via")))
    for origin, destination, via in choices:
        if origin and destination and origin != destination:
            trip = stage.trip if via == stage.trip.via else replace(stage.trip, via=via)
            yield Part(stage.number, origin, destination, trip, context)
