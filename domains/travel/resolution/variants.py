"""Other senses of the slots that a message fills, which only the trip so far makes possible."""

from collections.abc import Iterator

from msgspec.structs import replace

from assistant import Context, Feature, Noted
from domains.places import places_named
from domains.travel.edits import HOME_LEG
from domains.travel.itinerary import HOME_SLOTS, Itinerary
from domains.travel.request import Request
from domains.travel.trip import ENDS, Slots, Trip, without
from kb.query.spelling import name_key
from kb.world.globe import Place

HOMEWARD, ONWARD = "is of the way home", "goes on from the last stop"
NAMESAKE, FAR_END = "a region says which namesake", "a plan starts at the far end of a distance"
SMALLEST_NAMESAKE = 4.0  # in fame
PRIORS = {
    NAMESAKE: 2.0,
    FAR_END: -3.0,
    f"{HOMEWARD}: mode": 4.0,
    f"{HOMEWARD}: origin": 2.5,
    f"{HOMEWARD}: both ends": -1.0,
    f"{HOMEWARD}: a first mode": -3.0,
    f"{ONWARD}, with words of going on: True": 1.0,
    f"{ONWARD}, with words of going on: False": -4.0,
}
_HOMEWARD_SLOTS = HOME_SLOTS | {"origin": "return_from"}


def variants(request: Request, context: Context) -> Iterator[Noted]:
    """The request as it is, and then in each other sense."""
    yield Noted(request, ())
    held: Trip | None = context.previous.get("travel")
    if held and held.destination and len(request.parts) == 1:
        senses = (_of_the_way_home, _from_the_last_stop, _back_again, _from_the_far_end)
        found = [sense(dict(request.parts[0]), held, request.cues) for sense in senses]
        for said, features in filter(None, (*found, _of_a_namesake(dict(request.parts[0]), held, context))):
            is_told_again = any(str(feature).startswith((NAMESAKE, FAR_END)) for feature in features)
            parts = (frozenset(said.items()),)
            yield Noted(replace(request, parts=parts, corrects=request.corrects or is_told_again), features)


def _of_the_way_home(said: Slots, held: Trip, cues: frozenset[str]) -> Noted | None:
    """As in "coming back I'd rather take the boat", or "the journey home starts in Basel"."""
    if "returning" not in cues or said.pop("destination", held.origin) != held.origin:
        return None
    if said.pop("leg", HOME_LEG) != HOME_LEG or not said.keys().isdisjoint(("ask", "request", "route", "edits")):
        return None
    if any(slot in said and own in said for slot, own in _HOMEWARD_SLOTS.items()) or said.get("round_trip") is False:
        return None
    notes: list[Feature] = []
    if isinstance(said.get("mode"), str) and said["mode"] != held.mode:
        notes.append(f"{HOMEWARD}: {'mode' if held.mode else 'a first mode'}")
    elif "return_mode" in said and not said.keys().isdisjoint(("depart_date", "depart_time")):
        notes.append(f"{HOMEWARD}: mode")
    if isinstance(said.get("origin"), Place) and said["origin"] != held.origin:
        notes.append(f"{HOMEWARD}: origin")
    if not notes or not isinstance(said.get("mode", ""), str):
        return None
    return Noted({_HOMEWARD_SLOTS.get(slot, slot): value for slot, value in said.items()}, tuple(notes))


def _back_again(said: Slots, held: Trip, cues: frozenset[str]) -> Noted | None:
    """The same two places the other way round, on a day of their own."""
    is_reversed = held.origin and (said.get("origin"), said.get("destination")) == (held.destination, held.origin)
    if not (is_reversed and held.depart_date and "depart_date" in said) or held.returns or "starting afresh" in cues:
        return None
    back = {HOME_SLOTS.get(slot, slot): value for slot, value in said.items() if slot not in ENDS}
    is_plain = back.keys() <= {*HOME_SLOTS.values(), "travel"} and isinstance(said.get("mode", ""), str)
    return Noted(back, (f"{HOMEWARD}: both ends",)) if is_plain else None


def _from_the_last_stop(said: Slots, held: Trip, cues: frozenset[str]) -> Noted | None:
    """A leg that starts where a trip of one leg ends may be its second."""
    start, end = said.get("origin"), said.get("destination")
    if held.onward or "goes_on" in said or start != held.destination or not isinstance(end, Place):
        return None
    if Itinerary(held).positions(end) or "request" in said:
        return None
    return Noted(said | {"goes_on": True}, (f"{ONWARD}, with words of going on: {'going on' in cues}",))


def _from_the_far_end(said: Slots, held: Trip, cues: frozenset[str]) -> Noted | None:
    """ "How far is Tunis from Palermo" does not say at which of them a trip would start."""
    is_open = held.request == "distance" and held.origin and not (held.onward or held.depart_date)
    if not is_open or "depart_date" not in said or not said.keys().isdisjoint((*ENDS, "request", "ask")):
        return None
    return Noted(said | {"origin": held.destination, "destination": held.origin}, (FAR_END,))


def _of_a_namesake(said: Slots, held: Trip, context: Context) -> Noted | None:
    """After a trip to Columbus, "Ohio" says which Columbus, whatever slot it seems to fill."""
    for slot in (slot for slot in (*ENDS, "via") if getattr(said.get(slot), "kind", "") in ("state", "country")):
        for end in ENDS[::-1]:
            if (end == slot or end not in said) and (town := _namesake_in(said[slot], getattr(held, end), context)):
                return Noted(without(said, slot) | {end: town}, (NAMESAKE,))
    return None


def _namesake_in(region: Place, town: Place | None, context: Context) -> Place | None:
    if not town or town.kind != "city":
        return None
    key = name_key(town.name).partition(" upon ")[0]
    towns = [it for it in places_named(key, context) if it.kind == "city" and name_key(it.name).startswith(key)]
    towns = [it for it in towns if it.fame >= SMALLEST_NAMESAKE]
    return next((it for it in (town, *towns) if region.id in it.within), None) if towns[1:] else None
