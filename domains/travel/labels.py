"""The labels of examples about trips: checking a trip against one, reading one, and writing one."""

from collections.abc import Collection
from datetime import date
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from msgspec.structs import replace

from assistant import Context, Json, Thing
from domains.travel.trip import DAY_SLOTS, PLACE_SLOTS, PUBLIC_SLOTS, TIME_SLOTS, Trip, trip_json

# An example that leaves these out says nothing about them.
_OPTIONAL = frozenset({"depart_by", "return_from", "return_mode", "other_return", "onward", "alternatives"})
_OF_THE_ROUTE = ("origin", "destination", "via", "onward", "round_trip")


def faults(wanted: Json, found: Json, ignore: list[str]) -> list[str]:
    """The fields in which they differ."""
    if stops := wanted.get("stops"):  # all the places in order, however the legs hold them
        found, ignore = found | {"stops": _stops(found, len(stops))}, [*ignore, *_OF_THE_ROUTE]
    names = sorted((wanted.keys() | (found.keys() - _OPTIONAL)) - set(ignore))
    return [name for name in names if not _same(name, wanted.get(name), found.get(name))]


def _same(name: str, wanted: Any, found: Any) -> bool:
    if isinstance(wanted, dict) and "any" in wanted:
        return any(_same(name, option, found) for option in wanted["any"])
    if name == "request":
        return bool((wanted or "trip") == (found or "trip"))
    if name.endswith("airlines"):
        return sorted(wanted or ()) == sorted(found or ())
    if name == "onward" and wanted and found and len(wanted) == len(found):
        return not any(
            faults(part, other, [] if "origin" in part else ["origin"])
            for part, other in zip(wanted, found, strict=True)
        )
    if name == "stops" and wanted:
        return len(wanted) == len(found) and all(map(partial(_same, "stop"), wanted, found))
    if name == "alternatives" and wanted and found:
        return bool(wanted.keys() == found.keys())
    if isinstance(wanted, dict) and "ids" in wanted:
        return isinstance(found, dict) and found.get("id") in wanted["ids"]
    return bool(wanted == found)


def _stops(trip: Json, count: int) -> list[Json]:
    named = (part.get(slot) for part in (trip, *trip.get("onward", ())) for slot in ("origin", "via", "destination"))
    places = [place for place, _ in groupby(filter(None, named))]
    lists_the_return = trip.get("round_trip") and len(places) == count - 1
    return places + places[:1] if lists_the_return else places


def trip_of(label: Json, context: Context) -> Trip | None:
    """The first of the trips that a label allows. None if it holds what the knowledge base does not."""

    def value(slot: str, written: Any) -> Any:
        if isinstance(written, dict) and "any" in written:
            return value(slot, written["any"][0])
        if isinstance(written, dict):
            return context.kb.things(written["ids"][:1])[0]
        if written and slot.endswith("airlines"):
            named = context.names.look_up([code.lower() for code in written]).values()
            return tuple(next(it for it, _ in bearers if it.kind == "airline") for bearers in named)
        if written and slot in TIME_SLOTS:
            return tuple(60 * int(time[:2]) + int(time[3:]) for time in written)
        return date.fromisoformat(written) if written and slot in DAY_SLOTS else written

    try:
        slots = {
            slot: value(slot, written)
            for slot, written in label.items()
            if slot in PUBLIC_SLOTS and written is not None
        }
        if stops := [value("stop", stop) for stop in label.get("stops") or ()]:
            slots |= {"round_trip": True} if stops[0] == stops[-1] else {}
            first, *legs = pairwise(stops[: -1 if stops[0] == stops[-1] else None])
            slots |= {"origin": first[0], "destination": first[1], "via": None}
            slots["onward"] = tuple(Trip(origin=start, destination=end) for start, end in legs)
        return None if "onward" in label or "alternatives" in label else Trip(**slots, planned=True)
    except (LookupError, ValueError, TypeError, StopIteration, RuntimeError):
        return None


def label_of(final: Trip, first: Trip, named: Collection[Thing]) -> Json:
    """What a first message must have meant, given the trip that the conversation came to.

    What came later may or may not have been in it, unless it names that place. What the user changed their mind about
    says nothing of it.
    """
    now, then = _as_label(_as_said(final)), _as_label(_as_said(first))
    places = {slot: now[slot] for slot in PLACE_SLOTS if slot in now and getattr(final, slot) in named}
    changed = [slot for slot, value in then.items() if value != now.get(slot) and value not in places.values()]
    trip = {slot: value if then.get(slot) == value else {"any": [value, None]} for slot, value in now.items()}
    return {"trip": trip | places} | ({"ignore": changed} if changed else {})


def _as_said(trip: Trip) -> Json:
    return trip_json(replace(trip, origin=None) if trip.from_home else trip)


def _as_label(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_label, value))
    if isinstance(value, dict) and "id" in value:
        return {"name": value["name"], "ids": [value["id"]]}
    return {name: _as_label(each) for name, each in value.items()} if isinstance(value, dict) else value
