"""Fills the slots of a trip that do not depend on the calendar."""

import math
from typing import Any

from msgspec.structs import replace

from assistant import Context, Day, Hours, words
from domains.places import HOME, home_of
from domains.travel.edits import UnknownPlace
from domains.travel.phrases.ways import MODES
from domains.travel.places import SOMEWHERE, STATION
from domains.travel.request import Cabin, Companions, LastStop, OneOf
from domains.travel.trip import DAY_SLOTS, ENDS, PLACE_SLOTS, TIME_SLOTS, Problem, Slots, Trip
from kb.world.globe import Place

# What is no slot of a trip, or is settled elsewhere.
_NOT_COPIED = frozenset((*DAY_SLOTS, *TIME_SLOTS)) | words(
    """
    travel return_to ruled_out named reverse goes_on lifted allowed
    shift return_shift time_shift month keeps_stay keeps_return is_from_the_day_named there_and_back
    """
)
_UNKNOWN = {
    HOME: 'I don\'t know where home is (tell me with "I live in ...").',
    SOMEWHERE: "I hold no weather or prices to choose a place by.",
    STATION: "I know only the stations of imported timetables, and not that one.",
}
_BLANK = Trip()


def first_of(trip: Trip, slot: str, value: Any) -> tuple[Trip, Any]:
    """The first of the values offered for a slot, and the trip with the rest as its alternatives."""
    if not (trip.alternatives or isinstance(value, OneOf)):
        return trip, value
    first, *rest = value.options if isinstance(value, OneOf) else (value,)
    rest = [option for option in rest if not isinstance(option, UnknownPlace)]
    if rest or trip.alternatives:
        kept = tuple(entry for entry in trip.alternatives if entry[0] != slot)
        trip = replace(trip, alternatives=(*kept, (slot, tuple(rest))) if rest else kept)
    return trip, first


def placed(trip: Trip, said: Slots, context: Context) -> Trip:
    """The trip with every slot that does not depend on the calendar."""
    changes: Slots = {slot: getattr(_BLANK, slot) for slot in said.get("lifted", ()) if slot != "last_leg"}
    if "last_leg" in said.get("lifted", ()):
        changes["onward"] = trip.onward[:-1]
    for slot in said.keys() - _NOT_COPIED:
        trip, value = first_of(trip, slot, said[slot])
        if isinstance(value, UnknownPlace):
            message = _UNKNOWN.get(value.name, f"I don't know a place called {value.name}.")
            changes["problem"] = Problem(slot, message)
        elif isinstance(value, Companions):
            party = (value.are_new and trip.passengers) or value.besides
            changes[slot] = max(value.count + math.ceil(value.factor * party), 1)
        elif not isinstance(value, LastStop):
            changes[slot] = value
    if isinstance(named := said.get("named"), tuple) and isinstance(named[1], Place):
        changes["named"] = (named,)
    if not said.keys().isdisjoint(("airlines", "avoid_airlines", "allowed")):
        changes.setdefault("mode", trip.mode or "air")
        changes |= _airlines(replace(trip, **changes) if "lifted" in said else trip, said)
    if said.get("round_trip") is False:
        changes |= dict.fromkeys(("return_date", "return_time", "return_from", "return_mode", "return_day", "stay"))
    if said.get("max_stops") == 0 and changes.get("mode", trip.mode) in (None, "air"):
        changes.setdefault("via", None)
    if isinstance(back_to := said.get("return_to"), Place) and trip.origin is None:
        changes.setdefault("origin", back_to)
    if "origin" in changes:
        changes["from_home"] = False
    return _with_sound_ends(replace(trip, **changes, ruled_out=_ruled_out(said, trip)), trip, changes, context)


def _with_sound_ends(new: Trip, trip: Trip, changes: Slots, context: Context) -> Trip:
    """The two ends differ, and a trip with no start is from home. `trip` is as it was before the changes."""
    if new.origin is not None and new.origin == new.destination:
        slot, other = ENDS if "destination" not in changes else ENDS[::-1]
        if trip.roles_guessed and other not in changes:  # we had put the place at the wrong end
            moved: Slots = {other: None, "roles_guessed": False}
            return replace(new, **moved)
        problem = Problem(slot, f"That is {new.origin.name} at both ends.")
        return replace(new, **{slot: getattr(trip, slot)}, problem=problem)
    if new.origin is None and new.destination and not new.problem and (home := home_of(context)):
        return new if home == new.destination else replace(new, origin=home, from_home=True)
    return new


def _airlines(trip: Trip, said: Slots) -> Slots:
    """Refusals add up. "Delta is fine" takes one back, and otherwise adds Delta to those that are wanted."""
    allowed, refused = said.get("allowed", ()), said.get("avoid_airlines", ())
    welcome = [each for each in allowed if each not in trip.avoid_airlines]
    wanted = tuple(dict.fromkeys((*said.get("airlines", trip.airlines if welcome else ()), *welcome)))
    avoided = dict.fromkeys((*trip.avoid_airlines, *refused))
    return {
        "airlines": tuple(each for each in wanted or trip.airlines if each not in refused),
        "avoid_airlines": tuple(each for each in avoided if each in refused or each not in (*wanted, *allowed)),
    }


def _ruled_out(said: Slots, trip: Trip) -> tuple[str, ...]:
    """What was ruled out with nothing put in its place, as "not on Monday" is and "Tuesday, not Monday" is not."""
    if not (trip.ruled_out or "ruled_out" in said):
        return ()
    left = [word for word in trip.ruled_out if word in MODES and word != said.get("mode")]
    chosen = [place.name for slot in PLACE_SLOTS if isinstance(place := said.get(slot), Place)]
    left += [word for word in trip.ruled_out if not word.islower() and word not in chosen]  # places stay ruled out
    for value in said.get("ruled_out", ()):
        slots: tuple[str, ...]
        if isinstance(value, str):
            slots, word = ("mode",) * (value in MODES), value
        elif isinstance(value, Cabin):
            slots, word = ("cabin",), f"{value.name.replace('_', ' ')} class"
        elif isinstance(value, Hours):
            slots, word = TIME_SLOTS, "a time of day"
        elif isinstance(value, Day):
            slots, word = tuple(slot for slot in DAY_SLOTS if not _is_a_span(said.get(slot))), "a day"
        else:
            is_an_airport = isinstance(value, Place) and value.kind == "airport"  # which its town does not replace
            slots, word = PLACE_SLOTS if trip.continues and not is_an_airport else ("via",), value.name
        if not any(slot in said for slot in slots) or "depart_by" in said:
            left.append(word)
    return tuple(dict.fromkeys(left))


def _is_a_span(said: object) -> bool:
    return isinstance(said, Day) and said.is_span
