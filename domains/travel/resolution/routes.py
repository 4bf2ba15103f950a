"""Spells out a list of places as the parts of a trip."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from math import log10
from typing import Any

from msgspec.structs import replace

from domains.places import straight_km
from domains.travel.edits import UnknownPlace, Visit
from domains.travel.itinerary import MAX_STOPS
from domains.travel.trip import Slots
from kb.world.globe import Place
from kb.world.places import is_area

TOO_MANY = f"A trip has at most {MAX_STOPS} stops."
OVERLONG = MAX_STOPS + 4  # places in a list, which is then too long even if its ends are no stops
# The fame that makes up for being ten times as far from the other stops.
_FAME_PER_DISTANCE, _FAME_PER_DISTANCE_OVER_LAND = 1.5, 3.0
_NEAR_KM = 100
_LISTS_CACHED = 16  # the parser tries each namesake of each stop, and all come to the same list
_DISTANCES_CACHED = 4096  # the readings of a long list differ in a stop or two
_km = lru_cache(_DISTANCES_CACHED)(straight_km)
_Bearers = tuple[Place | UnknownPlace, ...]
_OF_A_LEG = {"depart_date", "mode"}


def bearer(visit: Visit, others: Sequence[object], mode: object) -> Place | UnknownPlace:
    """The bearer of its name that best fits among the other stops."""
    return _fittest(_bearers(visit), others, mode) if any(isinstance(it, Place) for it in others) else visit.place


def _bearers(visit: Visit) -> _Bearers:
    return visit.namesakes or (visit.place,)


def _fittest(bearers: _Bearers, others: Sequence[object], mode: object) -> Place | UnknownPlace:
    placed = [other for other in others if isinstance(other, Place)]
    weight = _FAME_PER_DISTANCE if mode in (None, "air") else _FAME_PER_DISTANCE_OVER_LAND

    def fit(place: Any) -> float:
        nearest = sorted(_km(place, other) for other in placed)[:2]
        return float(place.fame - weight * sum(log10(km + _NEAR_KM) for km in nearest) / len(nearest))

    return max(bearers, key=fit) if bearers[1:] and placed else bearers[0]


def _settled(route: Sequence[Visit], said: Slots, around: Sequence[object]) -> list[Visit]:
    if len(route) >= OVERLONG:
        return list(route)
    fixed = (*around, said.get("origin"), said.get("destination"))
    places = _best_together(tuple(map(_bearers, route)), fixed, said.get("mode"))
    return [replace(visit, place=place) for visit, place in zip(route, places, strict=True)]


@lru_cache(_LISTS_CACHED)
def _best_together(names: tuple[_Bearers, ...], fixed: tuple[object, ...], mode: object) -> _Bearers:
    """A bearer for each name. The first are judged a second time, beside the right bearers of the last."""
    places = [bearers[0] for bearers in names]
    for at, bearers in [*enumerate(names)] * 2:
        places[at] = _fittest(bearers, [*fixed, *places[:at], *places[at + 1 :]], mode)
    return tuple(places)


def _part(visit: Visit) -> Slots:
    slots = {"destination": visit.place, "stay": visit.stay, "depart_date": visit.day, "mode": visit.mode}
    return {slot: value for slot, value in slots.items() if value is not None}


def _holds(area: object, visit: Visit) -> bool:
    if not (isinstance(area, Place) and isinstance(visit.place, Place) and is_area(area)):
        return False
    return area.id in visit.place.within or (area.kind not in ("country", "state") and not is_area(visit.place))


def _add_destination(parts: list[Slots], own: Slots, visits: Sequence[Visit]) -> None:
    """A destination that was named outside the list comes first, or after the places that are on the way to it."""
    if same := next((part for part in parts if part["destination"] == own["destination"]), None):
        same |= own
    elif visits[0].link == "via":
        parts.insert(len(list(takewhile(lambda it: it.link in ("via", "and", ""), visits))), own)
    else:
        parts.insert(0, own)


def _after_the_start(visits: list[Visit], said: Slots, *, has_start: bool) -> list[Visit]:
    """The places that are gone to, or none if the list cannot stand. A first that is the start goes into `said`."""
    first = visits[0]
    if _holds(said.get("destination"), first):  # "to Italy: Rome, Florence and Venice"
        del said["destination"]
        has_start = True
    is_bare = first.link == "" and not (first.stay or first.day)
    goes_via = any(visit.link == "via" for visit in visits)
    if first.link == "from" or (is_bare and not has_start and "origin" not in said):
        if said.setdefault("origin", first.place) != first.place or (is_bare and "destination" in said):
            return []
        if "destination" in said and [visit.link for visit in visits[1:2]] == [""]:
            return []  # "from Newark, New York to Boston" names one start
        return visits[1:]
    if (is_bare and ("destination" in said or goes_via)) or (first.link == "and" and "destination" not in said):
        return []
    return visits


def as_parts(said: Slots, around: Sequence[object], *, has_start: bool) -> list[Slots] | None:
    """One part of a message with its list spelt out, or None where the list makes no sense beside the rest.

    `around` are the stops of the trip so far. With `has_start`, the first of a bare list is not where the trip starts.
    """
    said = dict(said)
    visits = _settled(said.pop("route"), said, around)
    first, visits = visits[0], _after_the_start(visits, said, has_start=has_start)
    if not visits:
        return None
    parts = [_part(visit) for visit in visits]
    if len(parts) > 1 and first.link != "then":  # a day or a mode after the whole list is that of the whole
        for slot in ("mode",) if visits[-1].link == "then" else ("depart_date", "mode"):
            if slot not in said and slot in parts[-1] and not any(slot in part for part in parts[:-1]):
                said[slot] = parts[-1].pop(slot)
    if "destination" in said:
        _add_destination(parts, {slot: said.pop(slot) for slot in ("destination", "stay") if slot in said}, visits)
    if "via" in said:
        parts.insert(0, {"destination": said.pop("via")})
    if any(visit.link in ("via", "end") for visit in visits):
        said["has_set_end"] = True
    if len(parts) > 1 and parts[-1]["destination"] == said.get("origin"):
        home = parts.pop()
        said |= {"round_trip": True} | {f"return_{slot.split('_')[-1]}": home[slot] for slot in home.keys() & _OF_A_LEG}
    if first.link == "then" and "origin" not in said and parts[0]["destination"] == first.place:
        said["goes_on"] = True
    if any(said.get(slot, value) != value for slot, value in parts[0].items()):
        return None
    return [said | parts[0], *parts[1:]]
