"""The phrase bag for clocks: a message's places, times and days, with the question that the reader calls for."""

from collections.abc import Iterator

from assistant import Hours, Pieces
from domains.clocks.phrases import NOT_PLACES
from domains.clocks.said import Said

CALLED_FOR = 0.15
_ASKS = ("time", "difference", "zone", "sun", "date", "count", "holidays")
_DETAILS = ("sunrise", "sunset", "days", "weeks")


def questions(pieces: Pieces) -> Iterator[Said]:
    """With no word for what is asked, it is the last question about these instead."""
    places = tuple(place for place in pieces.in_order("Name") if place.kind not in NOT_PLACES)[:3]
    times = pieces.in_order("Hours") or [Hours("at", clock) for clock in pieces.in_order("Time")]
    hours, days = next(iter(times), None), tuple(pieces.in_order("Day")[:2])
    detail = max(_DETAILS, key=lambda each: pieces.chance(f"detail={each}"))
    asks = [ask for ask in _ASKS if pieces.chance(f"ask={ask}") > CALLED_FOR]
    for ask in [*asks, ""] if places or hours or days else asks:
        bases = places if (hours or ask == "difference") and pieces.chance("base") > CALLED_FOR else ()
        for base in (*bases, *[None] * (len(places) < 2 or not bases)):
            others, own = tuple(place for place in places if place != base), detail * (ask in ("sun", "count"))
            marks = frozenset({"until"} if ask == "count" else ())
            yield Said(ask, False, others, base, hours, days, None, 0, own, -2, marks)
