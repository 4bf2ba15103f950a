"""Whether a trip is the one that an example gives."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from assistant import Json, Thing
from domains.travel.trip import PLACE_SLOTS, Trip, trip_json

# An example that leaves these out says nothing about them.
_OPTIONAL = frozenset({"depart_by", "return_from", "return_mode", "other_return", "onward", "alternatives"})


def faults(wanted: Json, found: Json, ignore: list[str]) -> list[str]:
    """The fields in which they differ."""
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
    if name == "alternatives" and wanted and found:
        return bool(wanted.keys() == found.keys())
    if isinstance(wanted, dict) and "ids" in wanted:
        return isinstance(found, dict) and found.get("id") in wanted["ids"]
    return bool(wanted == found)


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
    if isinstance(value, dict):
        return (
            {"name": value["name"], "ids": [value["id"]]}
            if "id" in value
            else {name: _as_label(v) for name, v in value.items()}
        )
    return value
