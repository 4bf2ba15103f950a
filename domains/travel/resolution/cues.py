"""Whether the words of a message bear out the trip that a reading changes, and its change of places."""

import math
import re
from collections.abc import Iterator, Sequence

from assistant import MISFIT, REMOTE, Context, Feature, words
from domains.places import straight_km
from domains.travel.edits import Reverse
from domains.travel.itinerary import Itinerary
from domains.travel.request import Request
from domains.travel.resolution.plausibility import USUAL_KM
from domains.travel.trip import ENDS, Trip

EARLIER, BY_ITS_MODE = "speaks of an earlier trip", "speaks of a trip by its mode"
AFRESH = "goes on, with words of starting afresh"
_CONVERTING = ("clocks", "arithmetic")
_CUES = {
    "adding": words(
        """
        add adding include insert also too well plus via through thru stop stops stopping stopover layover way route
        detour connect connecting connection changing change pass passing call then after afterwards before between
        squeeze throw fit slot tack stick put swing break visit see on onward next first last end finish night nights
        """
    ),
    "replacing": words("instead place swap replace rather switch substitute sooner"),
    "leaving": words(
        """
        from start starts starting begin begins beginning leave leaves leaving depart departs departing departure board
        boarding origin out off live based
        """
    ),
}
_WORDINGS = {
    "the way out": re.compile(r"\b(there|out|outbound|outward|both|whole|all)\b"),
    "a trip": re.compile(r"\b(trip|route|journey|itinerary|flight|drive|stops)\b"),
    "returning": re.compile(
        r"(?<!from )(?<!at )(?<!\ba )\b(back|home\w*|return\w*|inbound)\b(?! to (the|my|our|his|her|that)\b)"
    ),
    "going on": re.compile(r"\b(from there|then|next|onwards?|on to|after that|afterwards|leg)\b"),
    EARLIER: re.compile(r"\b(the|my|our|that) (first|earlier|previous|original|other) (trip|journey|booking)\b"),
    BY_ITS_MODE: re.compile(r"\b(my|our|(for|about|back to|is) the) (flight|train|drive|bus|coach|ferry)\b"),
    "starting afresh": re.compile(
        r"\b(separate\w*|unrelated|(new|another|different|second) (trip|journey|plan|booking|matter|request)"
        r"|start (over|again|afresh)|(forget|scrap) (all|everything|the whole))\b"
    ),
}
PRIORS = {
    "adds a stop, with words of adding: False": -2.5,
    "adds a stop, with words of replacing: True": -2.0,
    "replaces a stop, with words of replacing: True": 1.0,
    "replaces origin, with words of leaving: False": -1.0,
    "replaces the nearer end: False": -1.0,
    "a stop comes twice": -4.0,
    AFRESH: -4.0,
    f"{EARLIER}, and is that one: True": 3.0,
    f"{EARLIER}, and is that one: False": -4.0,
    f"{BY_ITS_MODE}, and is that one: True": 2.0,
    f"{BY_ITS_MODE}, and is that one: False": -3.0,
}


def cues_among(said: Sequence[str]) -> frozenset[str]:
    worded = (group for group, wording in _WORDINGS.items() if wording.search(" ".join(said)))
    return frozenset((*worded, *(group for group, listed in _CUES.items() if not listed.isdisjoint(said))))


def change_features(trip: Trip, old: Trip, cues: frozenset[str], *, is_by_edits: bool) -> Iterator[Feature]:
    places = Itinerary(trip).places
    if trip.onward and len(set(places)) < len(places):
        yield "a stop comes twice"
    if trip.continues and "starting afresh" in cues and trip.changed >= set(ENDS):
        yield AFRESH
    if not (trip.continues and old.has_both_ends) or places == (were := Itinerary(old).places):
        return
    new = [place for place in places if place not in were]
    change = "adds a stop" if len(places) > len(were) else "drops a stop" if len(places) < len(were) else "reorders"
    if len(new) == 1 and len(places) == len(were):
        change = "replaces a stop"
        if len(places) == 2 and new[0].name not in (it.name for it in were):
            at = places.index(new[0])
            change = f"replaces {ENDS[at]}"
            yield f"replaces the nearer end: {straight_km(new[0], were[at]) <= straight_km(new[0], were[1 - at])}"
    yield from (f"{change}, with words of {group}: {group in cues}" for group in _CUES)
    for place in new if is_by_edits else ():  # the legs that an edit makes have not been judged
        km = min(straight_km(place, other) for other in were)
        yield REMOTE, math.log10(km + 1)
        if km > (usual := 2 * USUAL_KM.get(trip.mode or "", math.inf)):
            yield MISFIT, math.log10(km / usual)


def choice_features(mode: object, cues: frozenset[str], context: Context) -> Iterator[Feature]:
    """Whether the trip in hand is the one that the words pick out, where several have been talked of."""
    trips = [topic for topic in context.topics if isinstance(topic.meaning, Trip)]
    if EARLIER in cues and trips[1:]:
        yield f"{EARLIER}, and is that one: {any(each.opened_by > trips[0].opened_by for each in trips)}"
    modes = [each.meaning.mode for each in trips]
    if BY_ITS_MODE in cues and mode and mode in modes and len(set(modes)) > 1:
        yield f"{BY_ITS_MODE}, and is that one: {mode == modes[0]}"


def turns_a_conversion(request: Request, context: Context) -> bool:
    """Just after times or units were converted, "the other way round" is said of those, and not of an earlier trip."""
    if context.set_aside not in _CONVERTING or "a trip" in request.cues:
        return False
    said = dict(request.parts[0])
    return "reverse" in said or Reverse() in said.get("edits", ())
