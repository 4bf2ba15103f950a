"""Splits a trip into its parts: the way out, the onward ones and the way home."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from msgspec.structs import replace

from assistant import Context
from domains.travel.answers.way import Part
from domains.travel.trip import Trip

WHOLE_TRIP_SLOTS = ("airlines", "avoid_airlines", "cabin", "passengers", "max_stops", "max_price", "prefer", "unit")


class Stage(NamedTuple):
    number: int
    label: str
    trip: Trip
    other_traveller: bool = False


def offered(trip: Trip, slot: str) -> list[Any]:
    """A slot's value and its alternatives."""
    return [getattr(trip, slot), *dict(trip.alternatives).get(slot, ())]


def stages(trip: Trip) -> list[Stage]:
    returns = trip.round_trip or trip.return_date or trip.return_time or trip.return_from or trip.return_mode
    if not (returns or trip.onward or trip.other_return):
        return [Stage(0, "", trip)]
    # One search covers both ways only where the way home is the way out reversed.
    reversed_home = not (trip.onward or trip.return_from) and trip.return_mode in (None, trip.mode)
    found = [Stage(0, "Out", trip if reversed_home else replace(trip, return_date=None, round_trip=None))]
    for number, part in enumerate(trip.onward, 1):
        inherited = {slot: getattr(trip, slot) for slot in (*WHOLE_TRIP_SLOTS, "mode") if _is_empty(part, slot)}
        found.append(Stage(number, "Then", replace(part, request=trip.request, ruled_out=trip.ruled_out, **inherited)))
    number = len(found)
    if returns:
        found.append(Stage(number, "Back", _way_home(trip, "return_date")))
    if trip.other_return:
        home = replace(_way_home(trip, "other_return"), depart_time=None, passengers=None)
        found.append(Stage(number, "The other traveller, back", home, other_traveller=True))
    return found


def _is_empty(trip: Trip, slot: str) -> bool:
    return getattr(trip, slot) in (None, ())


def _way_home(trip: Trip, day_slot: str) -> Trip:
    last = trip.onward[-1] if trip.onward else trip
    values = {
        "origin": offered(trip, "return_from") if trip.return_from else offered(last, "destination"),
        "destination": offered(trip, "origin"),
        "mode": offered(trip, "return_mode" if trip.return_mode else "mode"),
        "depart_date": offered(trip, day_slot),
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
    choices = product(*(offered(stage.trip, slot) for slot in ("origin", "destination", "via")))
    for origin, destination, via in choices:
        if origin and destination and origin != destination:
            trip = stage.trip if via == stage.trip.via else replace(stage.trip, via=via)
            yield Part(stage.number, origin, destination, trip, context)
