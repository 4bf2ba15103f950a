"""Which end of a trip a day, an hour or a mode was meant for, where the words say so apart from it."""

from collections.abc import Sequence

from assistant import FUNCTION_WORDS, Token, words
from domains.travel.trip import Slots, Trip

ON_THE_WAY_HOME = "what follows talk of the return is for the return"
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
_OF_THE_WAY_OUT = {"mode": "return_mode", "depart_time": "return_time"}


def is_in_the_role_named(trip: Trip, tokens: Sequence[Token]) -> bool | None:
    """Whether a trip was changed at the end that words such as "for coming home" name, and nowhere else."""
    said = {token.word for token in tokens}
    start, goal = (words(end.name.lower()) if end else frozenset() for end in (trip.origin, trip.destination))
    role = next((role for role, cues in _ROLES.items() if said & cues), None)
    if (
        role is None
        or said <= {"go", "back"}
        or said >= {"leave", "it"}
        or said - _IDLE.union(start, goal, *_ROLES.values())
    ):
        return None
    if role == "depart" and said & goal and not said & start and said.isdisjoint(("for", "to")):
        role = "return"  # "the day we leave Rome"
    changed = {slot.partition("_")[0] for slot in trip.changed if slot.endswith(("_date", "_time"))}
    return changed == {role} and not trip.problem


def for_the_way_home(said: Slots, old: Trip) -> Slots | None:
    """In "bring her home on the 28th, leaving after six" the hour is the return's, whatever its own words say."""
    if not said.keys().isdisjoint(("origin", "destination", "depart_date", "arrive_date", "shift")):
        return None
    moved = {slot: home for slot, home in _OF_THE_WAY_OUT.items() if slot in said and home not in said}
    if not (old.mode and isinstance(said.get("mode"), str)):  # with no mode yet, it is the whole trip's
        moved.pop("mode", None)
    return {moved.get(slot, slot): value for slot, value in said.items()} if moved and old.destination else None
