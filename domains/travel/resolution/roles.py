"""Which end of a trip a day, an hour or a mode was meant for, where the words say so apart from it."""

from collections.abc import Iterator, Sequence

from assistant import FUNCTION_WORDS, TELLTALE, Feature, Noted, Token, words
from domains.travel.request import Request
from domains.travel.trip import Slots, Trip
from kb.world.globe import Place

AS_LAST_TIME = "is for the end that was last changed"
PRIORS = {"follows talk of: return": 1.5, "follows talk of: arrive": 0.5, AS_LAST_TIME: -0.5}
_ROLES = {
    "return": words("return returns returning back home inbound homeward"),
    "arrive": words("arrive arrives arriving arrival land lands landing"),
    "depart": words("leave leaves leaving depart departs departing departure outbound outward out"),
}
_IDLE = (FUNCTION_WORDS - {"a", "and", "not"}) | words(
    """
    day date time one way leg flight train trip journey come coming go going get getting fly flying mean meant sorry
    set setting off of course please comes goes flies
    """
)
_WHEN = ("depart_date", "depart_time")
_OF_A_LEG = {*_WHEN, "mode", "origin", "travel", "ruled_out"}


def is_in_the_role_named(trip: Trip, tokens: Sequence[Token]) -> bool | None:
    """Whether a trip was changed at the end that words such as "for coming home" name, and nowhere else."""
    said = {token.word for token in tokens}
    start, goal = (words(end.name.lower()) if end else frozenset() for end in (trip.origin, trip.destination))
    role = next((role for role, cues in _ROLES.items() if said & cues), None)
    is_a_command = said <= {"go", "back"} or said >= {"leave", "it"}
    if role is None or is_a_command or said - _IDLE.union(start, goal, *_ROLES.values()):
        return None
    if role == "depart" and said & goal and not said & start and said.isdisjoint(("for", "to")):
        role = "return"  # "the day we leave Rome"
    return _roles_changed(trip) == {role} and not trip.problem


def in_other_roles(said: Slots, old: Trip | None, request: Request) -> Iterator[Noted]:
    """What was read as of the departure, for the end that the message or the one before it speaks of.

    In "bring her home on the 28th, leaving after six" the hour is the return's, whatever its own words say.
    """
    end_spoken_of = request.end_spoken_of
    told: tuple[Feature, ...] = (f"follows talk of: {end_spoken_of}",)
    role, why = _implied(said, old, request.cues) if old and not end_spoken_of else (end_spoken_of, told)
    moved = {slot: slot.replace("depart", role) for slot in _WHEN if slot in said}
    if role == "return":
        if not (old and old.destination) or not said.keys().isdisjoint(("destination", "arrive_date", "shift")):
            return
        if "origin" in said and (end_spoken_of or not isinstance(said["origin"], Place)):
            return
        moved |= {"origin": "return_from"} if "origin" in said else {}
        if old.mode and isinstance(said.get("mode"), str):  # with no mode yet, it is the whole trip's
            moved["mode"] = "return_mode"
    if role == "arrive" and not said.keys().isdisjoint(("arrive_date", "arrive_time")):
        return
    if role and moved and said.keys().isdisjoint(moved.values()):
        yield Noted({moved.get(slot, slot): value for slot, value in said.items()}, why)


def _implied(said: Slots, old: Trip, cues: frozenset[str]) -> tuple[str, tuple[Feature, ...]]:
    """The end that a message is about without saying so, if there is one."""
    if said.keys() <= _OF_A_LEG and old.return_mode and old.return_mode != old.mode and "the way out" not in cues:
        if said.get("mode") == old.return_mode and not said.keys().isdisjoint(_WHEN):  # "make that flight later"
            return "return", (AS_LAST_TIME, (TELLTALE, 4))
        if all(slot.startswith("return") for slot in old.changed - {"travel", "round_trip"}) and old.changed:
            return "return", (AS_LAST_TIME, (TELLTALE, 2))
    roles = _roles_changed(old) if said.keys() <= {*_WHEN, "ruled_out"} else set()
    return roles.pop() if len(roles) == 1 else "", (AS_LAST_TIME,)


def _roles_changed(trip: Trip) -> set[str]:
    return {slot.partition("_")[0] for slot in trip.changed if slot.endswith(("_date", "_time"))}
