"""Joins what separate phrases say of one change of place: "Hull is off, do Leeds", "Leeds too, before Hull"."""

from msgspec.structs import replace

from domains.travel import edits
from domains.travel.edits import Visit
from domains.travel.itinerary import Itinerary
from domains.travel.request import Request
from domains.travel.trip import ENDS, Slots, Trip, without
from kb.world.globe import Place

_ROLES = (*ENDS, "via")


def as_one_change(said: Slots, held: Trip, request: Request) -> Slots | None:
    """None where a position is given, and no place to put there."""
    plan = Itinerary(held)
    named = _places_named(said)
    found = [each for each in named if not plan.positions(each[1])]
    if "position" in said and not found and len(named) == 1 and named[0][0] in _ROLES and held.onward:
        rest = without(said, named[0][0], "position", "goes_on")
        if said["position"] == edits.Position("last") and 0 in plan.positions(named[0][1]):
            return rest | {"round_trip": True}  # "and at the end, Lima again"
        return rest | {"edits": (*said.get("edits", ()), edits.Move(named[0][1], said["position"]))}
    if len(found) != 1:
        return None if "position" in said else said
    slot, new = found[0]
    rest = without(said, slot, "position", "goes_on")
    changes = [edit for edit in said.get("edits", ()) if edit != edits.Add(new)]
    if "position" in said:
        new = replace(new, stay=rest.pop("stay", new.stay))
        return rest | {"edits": (*changes, edits.Add(new, said["position"]))}
    dropped = [edit.visit for edit in changes if isinstance(edit, edits.Drop) and isinstance(edit.visit, Visit)]
    refused = [Visit(place) for place in said.get("ruled_out", ()) if isinstance(place, Place)]
    gone = [visit for visit in (*dropped, *refused) if plan.positions(visit)]
    if len(gone) == 1 and _takes_its_place(slot, plan.positions(gone[0])[0], bool(dropped), held, request):
        kept = (edit for edit in changes if edit != edits.Drop(gone[0]))
        ruled_out = tuple(it for it in rest.pop("ruled_out", ()) if it != gone[0].place)
        return rest | {"edits": (edits.Replace(gone[0], new), *kept)} | ({"ruled_out": ruled_out} if ruled_out else {})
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
