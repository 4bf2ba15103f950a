"""The pieces that phrases about clocks give, whose order `bag.py` then makes sense of."""

from collections.abc import Callable
from typing import Any, NamedTuple

from assistant import Fill, words

THEIRS = "theirs"  # stands for the place last spoken of


class Piece(NamedTuple):
    kind: str  # cue, place, time, day, year, later, gap or detail
    value: Any
    # What the words around it say of its role. A "weak" cue may be about something else, and an "idle" one asks
    # nothing by itself. A place may be a "zone", the "base" that is reckoned from, or "mine".
    marks: frozenset[str] = frozenset()


def phrase_of(*pieces: Piece) -> Fill:
    """The first slot only labels the phrase for the model."""
    return (pieces[0].kind, True), ("pieces", pieces)


def marked(kind: str, marks: str = "") -> Callable[[Any], Fill]:
    return lambda value: phrase_of(Piece(kind, value, words(marks)))


def cue_for(ask: str, marks: str = "", detail: str = "") -> Fill:
    return phrase_of(Piece("cue", ask, words(marks)), *[Piece("detail", detail)] * bool(detail))


def cue_with(cue: Fill, kind: str, marks: str = "") -> Callable[[Any], Fill]:
    return lambda value: phrase_of(*cue[1][1], Piece(kind, value, words(marks)))
