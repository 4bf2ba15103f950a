"""Joins what separate phrases say of one change of place: "Hull is off, do Leeds", "Leeds too, before Hull"."""

from msgspec.structs import replace

from assistant import Context
from domains.travel import edits
from domains.travel.edits import Visit
from domains.travel.itinerary import Itinerary
from domains.travel.request import Request
from domains.travel.trip import ENDS, Slots, Trip
from kb.query.spelling import name_key
from kb.world.globe import Place, places_among

SMALLEST_NAMESAKE = 4.0  # in fame
_ROLES = (*ENDS, "via")


def as_one_change(said: Slots, held: Trip, request: Request, context: Context) -> Slots | None:
    """None where a position is given, and no place to put there."""
    plan = Itinerary(held)
    found = [each for each in _places_named(said) if not plan.positions(each[1])]
    if len(found) != 1:
        return None if "position" in said else said
    slot, new = found[0]
    rest = {name: it for name, it in said.items() if name not in (slot, "position", "goes_on")}
    changes = [edit for edit in said.get("edits", ()) if edit != edits.Add(new)]
    if "position" in said:
        new = replace(new, stay=rest.pop("stay", new.stay))
        return None if slot == "origin" else rest | {"edits": (*changes, edits.Add(new, said["position"]))}
    dropped = [edit.visit for edit in changes if isinstance(edit, edits.Drop) and isinstance(edit.visit, Visit)]
    refused = [Visit(place) for place in said.get("ruled_out", ()) if isinstance(place, Place)]
    gone = [visit for visit in (*dropped, *refused) if plan.positions(visit)]
    if len(gone) == 1 and _takes_its_place(slot, plan.positions(gone[0])[0], bool(dropped), held, request):
        kept = (edit for edit in changes if edit != edits.Drop(gone[0]))
        ruled_out = tuple(it for it in rest.pop("ruled_out", ()) if it != gone[0].place)
        return rest | {"edits": (edits.Replace(gone[0], new), *kept)} | ({"ruled_out": ruled_out} if ruled_out else {})
    if slot in _ROLES and request.roles_guessed and not context.asked and isinstance(new.place, Place):
        for end in ENDS[::-1]:
            if town := _namesake_in(new.place, getattr(held, end), context):
                return rest | {end: town}
    return said


def _places_named(said: Slots) -> list[tuple[str, Visit]]:
    """Each with the slot that holds it, where nothing says at which point of the trip it goes."""
    found = [(slot, Visit(said[slot])) for slot in _ROLES if isinstance(said.get(slot), Place)]
    added = (edit for edit in said.get("edits", ()) if isinstance(edit, edits.Add) and not edit.position)
    return found + [("edits", edit.visit) for edit in added]


def _takes_its_place(slot: str, at: int, is_dropped: bool, held: Trip, request: Request) -> bool:
    """Whether the place in that slot stands in for the stop at that position, which is dropped or ruled out."""
    if slot == "edits":
        return not held.onward or "replacing" in request.cues
    is_its_role = (slot == "origin") == (at == 0) and (slot != "via" or bool(held.onward))
    if is_its_role and not (is_dropped or held.onward):
        return False  # the slot says as much by itself
    return is_its_role or request.roles_guessed


def _namesake_in(region: Place, town: Place | None, context: Context) -> Place | None:
    """A bare "Ohio" after a trip to Columbus says which Columbus."""
    if not town or town.kind != "city" or region.kind not in ("state", "country"):
        return None
    key = name_key(town.name)
    bearers = places_among(each.thing for each in context.names.look_up([key]).get(key, ()))
    towns = (it for it in (town, *bearers) if it.name == town.name and it.kind == "city")
    return next((it for it in towns if region.id in it.within and it.fame >= SMALLEST_NAMESAKE), None)
