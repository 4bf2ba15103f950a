"""The phrase bag for clocks: a message's places, times and days, with the question that the reader calls for."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from assistant import Day, Hours, Pieces, Thing, words
from domains.clocks.bag import TODAY, Said, marks_of, roles, with_theirs_named
from domains.clocks.pieces import Piece
from domains.clocks.question import Here

CALLED_FOR = 0.15  # the chance that the reader gives a tag
CATEGORIES = ("Local", "Spot", "At")
_ASKS = ("time", "difference", "zone", "sun", "date", "count", "holidays")
_JOINING = words("in at on of the over here local time hour 's is it has today tomorrow tonight")
_OF_A_GAP = words("gap difference between apart")
_OPEN = words("or how what when which not")
_LENGTHS = words("hour hours hr hrs minutes day")
_COUNTED = words("days weeks sleeps nights is was")
_DETAILS = {
    "sun": ("sunrise", "sunset"),
    "count": ("days", "weeks"),
    "difference": ("same", "ahead", "behind"),
    "holidays": ("next",),
}


def questions(pieces: Pieces) -> Iterator[Said]:
    """With no word for what is asked, it is the last question about these instead."""
    found = [_piece(each) for each in pieces.in_order(*CATEGORIES, "Day")]
    found = [each for each in found if not pieces.says({f"not {getattr(each.value, 'name', '')}".lower()})]
    needs_a_time = pieces.chance("minutes") > CALLED_FOR and not pieces.says(_OF_A_GAP)
    if needs_a_time and all(each.kind != "time" for each in found):
        bare = pieces.in_order("Time")[:1]
        found = [*(Piece("time", Hours("at", clock)) for clock in bare), *found]
    towns = [each.value for each in found if isinstance(each.value, Thing)]
    if len(towns) > 2:  # in "Seoul, Korea" the country only says where the town is
        found = [each for each in found if not any(getattr(each.value, "id", None) in town.within for town in towns)]
    found = with_theirs_named(found)
    places, marks = [each for each in found if each.kind == "place"], marks_of(pieces.says)
    yield from _about(found, pieces, marks)
    for stray in places if len(places) > 1 else ():  # a person's name is often a town's too
        yield from _about([each for each in found if each is not stray], pieces, marks)
    if pieces.chance("swapped") > CALLED_FOR:
        yield Said("swap", weight=-2)


def _about(found: list[Piece], pieces: Pieces, marks: set[str]) -> Iterator[Said]:
    hours = next((each.value for each in found if each.kind == "time"), None)
    days = [each.value for each in found if each.kind == "day"]
    days = [day for day in days if day != TODAY] or days[:1]
    chances = {ask: pieces.chance(f"ask={ask}") for ask in _ASKS}
    asks = [ask for ask, chance in chances.items() if chance > CALLED_FOR * max(*chances.values(), 0.3)]
    asks = [ask for ask in asks if ask != "count" or _can_count(pieces)]
    for ask in [*asks, ""] if found and not (asks and pieces.says(_OF_A_GAP)) else asks:
        detail = max(_DETAILS.get(ask, [""]), key=lambda each: pieces.chance(f"detail={each}"))
        detail = detail if ask in ("sun", "count") or pieces.chance(f"detail={detail}") > 0.5 else ""
        detail = "same" if ask == "difference" and "same" in marks else detail
        detail = detail or (_lead_claimed(pieces) if ask == "difference" else "")
        own = marks | ({"until"} if ask == "count" else {"that"} if not days else set())
        own |= {"yes or no"} if pieces.chance("detail=whether") > 0.5 or detail in _DETAILS["difference"] else set()
        for some in [days[:2]] if ask in ("count", "holidays") or not days else [[day] for day in days[-2:]]:
            for places, base, weight in _ways(found, ask, hours, pieces):
                yield Said(ask, False, places, base, hours, tuple(some), None, 0, detail, weight, frozenset(own))


def _can_count(pieces: Pieces) -> bool:
    """An assembled count is of days or weeks to come. One of weekends, say, must not be answered in days."""
    said = pieces.meant()
    units = [unit for many, unit in pairwise(said) if many == "many" and unit.endswith("s")]
    return _COUNTED.issuperset(units) and "since" not in said


def _lead_claimed(pieces: Pieces) -> str:
    """As in "is Dallas behind Atlanta?", which wants a yes or a no."""
    leads = [word for word in ("ahead", "behind") if pieces.says({word})]
    is_a_claim = pieces.meant()[:1] in (["is"], ["are"]) and not pieces.says(_OPEN)
    is_of_a_gap = pieces.says(_LENGTHS) or any(word[0].isdigit() for word in pieces.meant())
    return leads[0] if len(leads) == 1 and is_a_claim and not is_of_a_gap else ""


def _ways(found: list[Piece], ask: str, hours: Hours | None, pieces: Pieces) -> list[tuple[tuple[Any, ...], Any, int]]:
    """The places asked about and the one reckoned from, each with its weight. The words may not tell which is which."""
    places, base = roles(found, ask)
    named = [each.value for each in found if each.kind == "place"]
    if hours and (owner := _owner(hours, named, pieces)):
        others = tuple(place for place in dict.fromkeys(named) if place not in (owner, Here()))
        others = others or tuple(place for place in named if place != owner)
        return [(others, owner, -1), *[((owner,), None, -4)] * (not others)]
    if ask == "difference" and len(named) == 2 and not {"ahead", "behind"}.isdisjoint(pieces.between(*named) or ()):
        return [((named[0],), named[1], -2)]
    if base and not places:  # a lone place may have the time that is given, or the one that is wanted
        return [((), base, -3), ((base,), None, -2)]
    if len(places) == 1 and (hours or ask == "difference"):
        return [(places, base, -2), ((base,) if base else (), places[0], -3)]
    return [(places, base, -2)]


def _owner(hours: Hours, places: list[Any], pieces: Pieces) -> Any:
    """The place that stands beside the time, as in "9am in Oslo" or "Oslo has 9am". A town is surer than "here"."""
    gaps = [(place, pieces.between(hours, place)) for place in places]
    gaps += [(place, pieces.between(place, hours)) for place in places]
    joined = [(place, gap) for place, gap in gaps if gap is not None and _JOINING.issuperset(gap)]
    beside = [place for place, gap in sorted(joined, key=lambda each: each[1] == ["is"])]
    return next((place for place in beside if place != Here()), beside[0] if beside else None)


def _piece(value: Any) -> Piece:
    return Piece("time" if isinstance(value, Hours) else "day" if isinstance(value, Day) else "place", value)
