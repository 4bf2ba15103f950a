"""How the phrases of one message go together into a request."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from assistant import UNITS, Bag, CalendarDay, Day, Fill, Hours, Token, merge_hours, words
from domains.places import straight_km
from domains.travel.edits import Visit, Visits
from domains.travel.places import SAME_PLACE_KM
from domains.travel.request import EVENTS, PLACINGS, REVISABLE, Companions, Instead, Request
from domains.travel.resolution.cues import cues_among
from domains.travel.strays import NO_CHOICE_OF_ROAD, NO_LOWER_LIMIT
from domains.travel.trip import NOTICE, Problem
from kb.world.globe import Place
from kb.world.places import is_area

_DAYS = ("depart_date", "return_date")
_NOTICES = {"road": NO_CHOICE_OF_ROAD, "lower_limit": NO_LOWER_LIMIT}  # for what is understood but cannot be applied
_RULING_OUT = words("no not never nothing none avoid too out skip unless if")  # "anything over $500 is too much"
_REGIONS = ("state", "district", "country", "territory")
_INTENT = re.compile(
    r"\b(i|we) (\w+ ){0,2}(need|want|like|love|wish|plan\w*|have to|must|hop\w+|intend\w*|going|will|flying"
    r"|travell?ing|driving|heading|leaving)\b(?! to (know|see|find out))|\b(get|fly|take|drive|send) (me"
    r"|us) (to|from|out|there|home)"
    r"|\b(book|plan|reserve|let us)\b|^(need|want) to\b"
)
_ARRIVING = re.compile(
    r"\b(ar+i|land|reach|ground|wheels down|touch|there\b|by\b|(be|get\w*)( \w+)? (in|into|to|at)\b)"
)
# Of the way home alone: not "out on Monday and back on Friday", "push it back" or "from home".
_RETURNING = re.compile(
    r"(?!.*\b(out|outbound|there|both|leav\w+|depart\w*|and)\b.*\b(return\w*|back|home)\b)"
    r".*\b(return\w*|(?<!it )back(?! (to|on track|up)\b)|(?<!from )(?<!at )home)\b(?!.*\b(out(?! of)|outbound|too)\b)"
)
_LEAVING = re.compile(r".*\b(leav|depart|outbound|outward|set+\w* (off|out)|(head|fly|go)\w* out)")
_LANDING = re.compile(r".*\b(arriv\w*|land(s|ing)?|(be|get) there)\b")
_ENDS = {"return": _RETURNING, "depart": _LEAVING, "arrive": _LANDING}
_PICK = re.compile(rf"(?<!\bon )\bthe ({'|'.join(PLACINGS)}) one(?: (?:please|then|instead))*$")
_ROLE_WORDS = words("to from into between leaving visit reach")
_CORRECTING = words(
    "instead actually rather meant mean change switch no not about make sorry sooner same correction oops"
)


def assemble(parts: list[dict[str, Any]], tokens: Sequence[Token]) -> Request | None:
    parts = [_for_the_event(*parts)] if len(parts) == 2 and _is_for_an_event(*parts) else parts
    if any("destination" not in part for part in parts[1:]):
        return None
    if _run_together(parts, tokens) or any(isinstance(it, Instead) for part in parts for it in part.values()):
        return None
    said = tuple(token.word for token in tokens)
    if _takes_a_pick_for_a_date(parts[0], said):
        return None
    if parts[0].get("request") == "distance" and "mileage" in said:
        parts = [{"unit": UNITS["mi"]} | parts[0], *parts[1:]]
    if "end" in said:  # "the end of May" is a span to leave in, but one day to stay until
        parts = list(map(_back_at_the_end, parts))
    if any("lower_limit" in part for part in parts) and not _RULING_OUT.isdisjoint(said):
        return None
    slots = tuple(frozenset(pair for pair in part.items() if pair[0] not in _NOTICES) for part in parts)
    notices = [notice.format(part[slot]) for part in parts for slot, notice in _NOTICES.items() if slot in part]
    return replace(_manner(said), parts=slots, strays=tuple(Problem(NOTICE, each) for each in notices))


def _takes_a_pick_for_a_date(part: dict[str, Any], said: tuple[str, ...]) -> bool:
    """ "The second one" is not the 2nd of the month."""
    pick = _PICK.search(" ".join(said)) if "one" in said else None
    return bool(pick and CalendarDay(PLACINGS.index(pick[1]) + 1) in map(part.get, _DAYS))


def _back_at_the_end(part: dict[str, Any]) -> dict[str, Any]:
    return part | {"return_date": day.at_its_end()} if isinstance(day := part.get("return_date"), Day) else part


def _is_for_an_event(event: dict[str, Any], journey: dict[str, Any]) -> bool:
    """As in "a fair in Ghent from 8 to 12 May, and I'd go from Lille on the 7th"."""
    is_an_event = {"destination", "depart_date"} <= event.keys() <= {"destination", "travel", *_DAYS}
    return is_an_event and {"origin", "depart_date"} <= journey.keys() and "destination" not in journey


def _for_the_event(event: dict[str, Any], journey: dict[str, Any]) -> dict[str, Any]:
    """The days of the event are not those of the trip, but tell the month of a day that comes before them."""
    held, leaves = event["depart_date"], journey["depart_date"]
    if isinstance(held, CalendarDay) and isinstance(leaves, CalendarDay) and held.month and not leaves.month:
        leaves = replace(leaves, month=held.month if leaves.day <= held.day else (held.month - 2) % 12 + 1)
    return journey | {"destination": event["destination"], "depart_date": leaves}


def _run_together(parts: list[dict[str, Any]], tokens: Sequence[Token]) -> bool:
    """Whether two names with no comma between were taken for a list. They are one place, as Dallas Fort Worth is."""
    joins = [pair for part in parts for pair in pairwise(part.get("route", ()))]
    unmarked = sum(not (other.link or other.day or other.stay or one.day or one.stay) for one, other in joins)
    return unmarked == 1 and not any(token.pause for token in tokens)


@lru_cache(maxsize=1)  # it is the same for all the readings of the message in hand
def _manner(said: tuple[str, ...]) -> Request:
    """What the words alone tell, whichever phrases are found among them."""
    text = " ".join(said)
    return Request(
        (),
        planned=bool(_INTENT.search(text)),
        corrects=said[0] == "and" or not _CORRECTING.isdisjoint(said),
        roles_guessed=_ROLE_WORDS.isdisjoint(said),
        speaks_of_arriving=bool(_ARRIVING.search(text)) or not set(said).isdisjoint(EVENTS),
        end_spoken_of=next((end for end, pattern in _ENDS.items() if pattern.match(text)), ""),
        cues=cues_among(said),
    )


def _opens_part(slots: Mapping[str, Any], phrase: Fill) -> bool:
    """Whether a phrase starts the trip's next part. A date does so only if this part already has one."""
    if not phrase or slots.keys().isdisjoint(("destination", "route")):
        return False
    slot = phrase[0][0]
    return slot in ("mode", "origin", "destination") or (slot == "depart_date" and slot in slots)


def listed_after(some: Visits, more: Visits) -> Visits | None:
    """The two lists as one, unless the names where they meet are of one place, as "Paris, Texas" is."""
    last, first = some[-1], more[0]
    if first.link == "from" or last.place == first.place:
        return None
    return None if not (first.link or last.stay or last.day) and _qualifies(first.place, last) else some + more


def _qualifies(place: object, visit: Visit) -> bool:
    """Whether a name that follows another says which one that is. A region after a town always does."""
    if not (isinstance(place, Place) and isinstance(visit.place, Place)):
        return False
    if place.name.startswith(visit.place.name) or (place.kind in _REGIONS and not is_area(visit.place)):
        return True
    bearers = visit.namesakes or (visit.place,)
    return any(
        f"{place.name} ".startswith(f"{it.region} ") or place.id in it.within or _airport_of(it, place)
        for it in bearers
    )


def _airport_of(one: object, other: object) -> Place | None:
    """An airport named beside its city is meant by both."""
    if not (isinstance(one, Place) and isinstance(other, Place)) or [one.kind, other.kind].count("airport") != 1:
        return None
    airport, place = (one, other) if one.kind == "airport" else (other, one)
    return airport if 0 < straight_km(airport, place) < SAME_PLACE_KM else None


def _routes(some: Visits, more: Visits) -> Visits | None:
    return listed_after(some, more) if more[0].link not in ("", "via") or more[0].stay else None


def _later(one: object, other: object) -> object:
    return other.value if isinstance(other, Instead) else _airport_of(one, other)


def _together(one: tuple[Any, ...], other: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(one + other))


def _party(one: int | Companions, other: int | Companions) -> int | Companions | None:
    if isinstance(one, int) and isinstance(other, Companions) and other.is_the_speaker:
        return one + 1  # "seven pupils, and I am going too"
    if isinstance(one, int) and isinstance(other, Companions) and one == other.count + 1:
        return one  # "we are three, with my husband and my daughter"
    if isinstance(one, int) != isinstance(other, int) and any(getattr(it, "are_new", False) for it in (one, other)):
        return other if isinstance(other, int) else one  # "one dropped out, so it is three of us"
    if isinstance(one, Companions) and isinstance(other, Companions) and (one.are_new or other.are_new):
        if one.are_new and other.are_new and one.count * other.count < 0:
            return Companions(one.count + other.count, are_new=True)  # "Tom is out and Ann is in"
        return Companions(one.count, are_new=True) if one.count == other.count else None  # "with Ann, so one more"
    if isinstance(one, Companions) and other == one.count + 1:
        return other  # "I'm bringing two students, so three seats"
    if isinstance(one, Companions):
        return Companions(one.count + other.count) if isinstance(other, Companions) else other + one.count
    return one + other.count if isinstance(other, Companions) else None


def _hours(one: object, other: object) -> Hours | None:
    return merge_hours(one, other) if isinstance(one, Hours) and isinstance(other, Hours) else None


_CUES = {
    "leave": "leave leaves leaving depart departs departing departure start starting starts outbound out",
    "go": "go going goes travel traveling travelling head heading headed",
    "arrive": "arrive arrives arriving arrival land lands landing reach reaches reaching gets",
    "return": "return returns returning back home until till",
    "stop": "stop stops stopping stopover layover via connecting",
}

BAG = Bag(
    assemble,
    mergers={
        "passengers": _party,
        "route": _routes,
        **dict.fromkeys(REVISABLE, _later),
        **dict.fromkeys(("depart_time", "arrive_time", "return_time"), _hours),
        **dict.fromkeys(("airlines", "avoid_airlines", "allowed", "ruled_out", "lifted", "edits"), _together),
    },
    cues={word: group for group, listed in _CUES.items() for word in listed.split()}
    | {"from home": "leave", "at home": "go"},
    opens_part=_opens_part,
    governors=words("before after"),
)
