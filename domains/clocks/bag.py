"""What one message says of clocks or calendars, before the conversation is taken into account."""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import Any

from assistant import Bag, CalendarDay, Day, Holiday, Hours, InYear, Offset, Record, Thing, Token, words
from domains.clocks.pieces import THEIRS, Piece
from domains.clocks.question import Here

MAX_PLACES = 8
_MOST = {"time": 1, "day": 2, "year": 1, "later": 1, "place": MAX_PLACES}  # pieces of each kind in a message
# Where a message has cues for several, the first of these is what it asks.
_ASKS = (
    *("swap", "again", "leap", "sun", "zones", "change", "holidays", "overlap", "difference", "zone", "count"),
    *("date", "time"),
)
TODAY = Offset(0)
_YES_OR_NO = words("is are r does do was will shall")
# What words anywhere in a message tell of the places and the day that it leaves unsaid.
_MARKS = {
    "mine too": words("me here us home mine") | {"my time", "our time", "my end", "i am"},
    "there": words("there their they them theirs"),
    "both": words("both two"),
    "same": words("same"),
    "us": {f"{word} us" for word in ("of", "behind", "than", "as", "from")},
    "last two": {"last two"},
    "inclusive": words("inclusive inclusively"),
    "moved": words("actually meant sorry not instead from moved moving now based suppose") | {"it was", "it were"},
    "then": words("that then weekday") | {"it on", "it be", "it fall", "it land", "which day"},
}


class Said(Record, frozen=True):
    ask: str  # empty where no word says what is asked
    is_plain: bool = False  # that this is asked, so that other words may be said in passing
    places: tuple[Any, ...] = ()
    base: Any = None  # the place that they are reckoned from
    hours: Hours | None = None
    days: tuple[Day, ...] = ()
    year: int | None = None  # 0 and 1 are this year and the next
    later: int = 0  # minutes
    detail: str = ""
    weight: int = 0  # of the evidence that its pieces give
    marks: frozenset[str] = frozenset()  # of all its pieces, and "yes or no" and "past" for the message
    gap: int = 0  # minutes that are claimed to lie between two clocks


def marks_of(says: Callable[[Collection[str]], bool]) -> set[str]:
    return {mark for mark, cues in _MARKS.items() if says(cues)}


def assemble(parts: list[dict[str, Any]], tokens: Sequence[Token]) -> Said | None:
    pieces = _said_once(parts[0]["pieces"])
    values = {kind: [piece.value for piece in pieces if piece.kind == kind] for kind in {each.kind for each in pieces}}
    times, days, years, laters = (values.get(kind, []) for kind in ("time", "day", "year", "later"))
    if any(len(values.get(kind, ())) > most for kind, most in _MOST.items()):
        return None
    said = {token.word for token in tokens}
    marks = _marks(pieces, tokens)
    ask, is_plain = _ask(pieces, marks, has_time=bool(times))
    if ask == "time" and not times and "base" in marks:  # "Tokyo vs London time"
        ask = "difference"
    places, base = roles(pieces, ask)
    details = list(dict.fromkeys(values.get("detail", [""])))
    if ask == "date" and details[0] and not ((days or "that" in marks or "it" in said) and "yes or no" in marks):
        return None
    if "dusk" in details and not said & {"dusk", "dark"}:  # too short a word to be repaired from "desk" or "duck"
        return None
    if ask not in ("count", "") and "count" in marks:  # its unit is part of something else, as in "in 6 weeks"
        return None
    if ask == "count":
        days = [] if days == [TODAY] else days
    else:
        is_of_now = ask == "time" or details[0] in ("dark", "light")  # and so "today" adds nothing
        days = [day for day in days if day != TODAY] or ([] if is_of_now else days[:1])
    is_a_claim = ask == "difference" and "yes or no" in marks and bool(details[0])  # which travel cannot answer
    return Said(
        ask,
        is_plain,
        places,
        base,
        times[0] if times else None,
        tuple(days),
        years[0] if years else None,
        sum(laters),
        "daylight" if ask == "sun" and len(details) > 1 else details[0],
        _weight(pieces) + 4 * is_a_claim,
        frozenset(marks),
        values.get("gap", [0])[0],
    )


def _marks(pieces: Sequence[Piece], tokens: Sequence[Token]) -> set[str]:
    marks = {mark for piece in pieces if piece.kind != "cue" for mark in piece.marks}
    marks |= {piece.value for piece in pieces if piece.kind == "cue"}
    marks |= {"away"} if any("away" in piece.marks for piece in pieces) else set()
    openings = {
        token.word for at, token in enumerate(tokens) if not at or token.pause or tokens[at - 1].word in ("and", "so")
    }
    said = {token.word for token in tokens}
    marks |= {"yes or no"} if openings & _YES_OR_NO and not said & {"or", "how", "what", "when"} else set()
    marks |= {"past"} if said & {"was", "did", "since", "ago"} else set()
    marks |= said & {"that", "left"}
    pairs = {f"{one.word} {other.word}" for one, other in pairwise(tokens)}
    marks |= marks_of(lambda cues: not (said | pairs).isdisjoint(cues))
    return marks


def _said_once(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """A time that is told and then asked about counts where it comes last, and so do the places that go with it."""
    times = [piece.value for piece in pieces if piece.kind == "time"]
    if len(times) != 2 or times[0] != times[1]:
        return pieces
    return [piece for at, piece in enumerate(pieces) if all(piece[:2] != later[:2] for later in pieces[at + 1 :])]


def _weight(pieces: Sequence[Piece]) -> int:
    """Taking in a day or a detail counts for a reading. A stray place before the time counts against it."""
    kinds = [piece.kind for piece in pieces]
    has_a_date = any(isinstance(each.value, CalendarDay) and each.value.month for each in pieces)
    is_scattered = "time" in kinds and kinds.count("place") > 2 and kinds[: kinds.index("time")] == ["place"]
    return (
        2 * len(set(kinds) & {"day", "detail", "year", "later", "gap"})
        + 3 * any(each.marks & {"mine", "us", "whose"} for each in pieces)
        + 3 * (has_a_date and "time" not in kinds)
        - 4 * is_scattered
    )


def _ask(pieces: Sequence[Piece], marks: set[str], *, has_time: bool) -> tuple[str, bool]:
    cues = [piece for piece in pieces if piece.kind == "cue"]
    places = [piece for piece in pieces if piece.kind == "place"]
    if has_time and not places and "both clocks" in marks:
        return "both clocks", True
    if has_time and not places and marks & {"difference", "count"}:
        return "length", False
    if has_time and not places and "what" in marks and any(piece.kind == "later" for piece in pieces):
        return "time", False
    if has_time and not marks & {"difference", "sun", "holidays", "swap"}:
        asks = any(cue.value in ("time", "what") for cue in cues) or ("more" in marks and len(places) > 1)
        is_plain = len(places) > 1 or "zone" in marks or any(cue.value == "time" and not cue.marks for cue in cues)
        names_a_clock = len(places) > 1 and any({"zone", "in"} & each.marks for each in places[1:])
        return ("time", asks and is_plain) if (asks and places) or names_a_clock or "time" in marks else ("", False)
    is_counted = bool(marks & {"until", "since", "away"}) or sum(piece.kind == "day" for piece in pieces) == 2
    for ask in _ASKS:
        found = [cue.marks for cue in cues if cue.value == ask]
        is_backed = is_counted if ask == "count" else "time" in marks  # an idle cue asks nothing by itself
        if any("idle" not in each for each in found) or (found and is_backed):
            return ask, not all(found) or (len(found) > 1 and ask == "difference")
    if "what" in marks and not places and any(piece.kind == "day" and not piece.value.is_span for piece in pieces):
        return "date", False
    if len(pieces) == 1 and isinstance(day := pieces[0].value, Offset) and day.base:
        return "reckon", False
    if "what" in marks and any(isinstance(piece.value, Holiday | InYear) for piece in pieces):
        return "date", False
    return "", False


def roles(pieces: Sequence[Piece], ask: str) -> tuple[tuple[Any, ...], Any]:
    """The places that are asked about, and the one that they are reckoned from."""
    pieces = with_theirs_named(pieces)
    places = [piece for piece in pieces if piece.kind == "place"]
    has_time = any(piece.kind == "time" for piece in pieces)
    if len(places) > 1 + has_time:  # "for him" is then someone whose town is named
        places = [piece for piece in places if "them" not in piece.marks]
    # In "10am California USA", the country only says where the state is.
    wider = [a for pair in pairwise(pieces) for a, b in (pair, pair[::-1]) if _contains(a, b) and not pair[1].marks]
    places = [piece for piece in places if piece not in wider]
    if len(places) > 2 or ask in ("", "time", "date", "count") or has_time:
        places = [piece for piece in places if "it" not in piece.marks]
    if has_time:
        base = _whose_time([piece for piece in pieces if piece.kind in ("cue", "time") or piece in places])
    elif ask == "difference":
        marked = next((piece for piece in places if piece.marks & {"base", "mine"}), None)
        is_claim = any(piece.kind == "detail" for piece in pieces)
        base = marked or (places[-is_claim] if len(places) > 1 else None)
    else:
        base = None
    mine = next((piece.value for piece in places if "mine" in piece.marks), Here())
    named = [mine if piece.value == Here() else piece.value for piece in (base, *places) if piece]
    others = tuple(place for place in dict.fromkeys(named) if not base or place != named[0])
    return others, named[0] if base else None


def with_theirs_named(pieces: Sequence[Piece]) -> list[Piece]:
    """In "Seoul wants 5pm their time, what is that in Berlin", "their" is the place that comes before it."""
    places = [piece for piece in pieces if piece.kind == "place"]
    is_between_two = len(places) == 3 and places[1].value == THEIRS
    if not is_between_two or not isinstance(places[0].value, Thing) or "mine" in places[0].marks:
        return list(pieces)
    named = places[1]._replace(value=places[0].value, marks=places[1].marks - {"them"})
    return [named if piece is places[1] else piece for piece in pieces if piece is not places[0]]


def _contains(one: Piece, other: Piece) -> bool:
    return isinstance(one.value, Thing) and isinstance(other.value, Thing) and one.value.id in other.value.within


def _whose_time(pieces: list[Piece]) -> Piece | None:
    """A time is that of the place just after it ("9am in Oslo"), or else of the one just before ("Oslo has 9am")."""
    at = next(at for at, piece in enumerate(pieces) if piece.kind == "time")
    before, after = (
        pieces[near]
        if 0 <= near < len(pieces) and pieces[near].kind == "place" and "to" not in pieces[near].marks
        else None
        for near in (at - 1, at + 1)
    )
    is_asked_about = at > 1 and pieces[at - 2].kind == "cue" and pieces[at - 2].value == "time"
    before = None if is_asked_about else before
    if before and after and not after.marks:
        return before  # "Tokyo 6pm is Beijing what time"
    if before and after and "in" in after.marks and "when" not in pieces[at].marks:
        is_last = all(piece.kind != "place" for piece in pieces[at + 2 :])
        if at + 2 == len(pieces) or (is_last and "zone" in before.marks):
            return before  # "London 9am in Tokyo"
    is_alone = sum(piece.kind == "place" for piece in pieces) == 1
    if after and is_alone and after.marks >= {"in", "zone"}:
        return None  # "9am in Tokyo time"
    return after or before or next((piece for piece in pieces if piece.marks & {"base", "mine"}), None)


BAG = Bag(assemble, mergers={"pieces": lambda earlier, more: earlier + more})
