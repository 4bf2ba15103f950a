"""The phrase bag for clocks: a message's places, times and days, with the question that the reader calls for."""

from collections.abc import Iterator
from typing import Any

from assistant import Day, Hours, Pieces
from domains.clocks.phrases import Piece
from domains.clocks.said import Said, roles

CALLED_FOR = 0.15
CATEGORIES = ("Local", "Spot", "At")
_ASKS = ("time", "difference", "zone", "sun", "date", "count", "holidays")
_DETAILS = {
    "sun": ("sunrise", "sunset"),
    "count": ("days", "weeks"),
    "difference": ("same", "ahead", "behind"),
    "holidays": ("next",),
}


def questions(pieces: Pieces) -> Iterator[Said]:
    """With no word for what is asked, it is the last question about these instead."""
    found = [_piece(each) for each in pieces.in_order(*CATEGORIES, "Day")]
    if pieces.chance("minutes") > CALLED_FOR and all(each.kind != "time" for each in found):
        bare = pieces.in_order("Time")[:1]
        found = [*(Piece("time", Hours("at", clock)) for clock in bare), *found]
    places = [each for each in found if each.kind == "place"]
    yield from _about(found, pieces)
    for stray in places if len(places) > 1 else ():  # a person's name is often a town's too
        yield from _about([each for each in found if each is not stray], pieces)
    if pieces.chance("swapped") > CALLED_FOR:
        yield Said("swap", False, (), None, None, (), None, 0, "", -2, frozenset())


def _about(found: list[Piece], pieces: Pieces) -> Iterator[Said]:
    hours = next((each.value for each in found if each.kind == "time"), None)
    days = tuple(each.value for each in found if each.kind == "day")[:2]
    chances = {ask: pieces.chance(f"ask={ask}") for ask in _ASKS}
    asks = [ask for ask, chance in chances.items() if chance > CALLED_FOR * max(*chances.values(), 0.3)]
    for ask in [*asks, ""] if found else asks:
        detail = max(_DETAILS.get(ask, [""]), key=lambda each: pieces.chance(f"detail={each}"))
        detail = detail if ask in ("sun", "count") or pieces.chance(f"detail={detail}") > 0.5 else ""
        marks = {"until"} if ask == "count" else {"that"} if not days else set()
        marks |= {"yes or no"} if pieces.chance("detail=whether") > 0.5 or detail in _DETAILS["difference"] else set()
        places, base = roles(found, ask)
        ways = [(places, base)]
        if base and not places:  # a lone place may have the time that is given, or the one that is wanted
            ways.append(((base,), None))
        elif len(places) == 1 and (hours or ask == "difference"):
            ways.append(((base,) if base else (), places[0]))
        yield from (Said(ask, False, *way, hours, days, None, 0, detail, -2, frozenset(marks)) for way in ways)


def _piece(value: Any) -> Piece:
    return Piece("time" if isinstance(value, Hours) else "day" if isinstance(value, Day) else "place", value)
