"""Readings that are offered but never taken unasked, since the message has words that they do not bear out.

The learned reader may pass over such words, and so assemble a confident answer to a wider question.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from assistant import Best, Context, Kind, Ratio, Set, Thing, walk
from domains.geography import facts as f
from kb.query.spelling import name_key

_A_SIZE = "(size|area|population|length|height|people)"
_MULTIPLE = re.compile(
    r"\b(twice|thrice|double|triple|half|third|quarter|fifth|tenth|\w+ times) "
    rf"(as \w+ (\w+ )?as|(of )?(the|its) {_A_SIZE}|(\w+er|more \w+) than)\b"
)
_PART_OF = re.compile(
    r"\b(?:(?:north|south)?(?:north|south|east|west)ern|in the (?:north|south|east|west|centre|center|middle) of"
    r"|central|mainland|rural|inner|outer|upstate|downtown) (?:the )?(\w+)"
)
_POINTING = re.compile(r"\b(there|they|their)\b")
_ARRIVING = re.compile(r"\b(destination|arriv)")
_SIZES = (f.POPULATION, f.AREA, f.DENSITY)
_LONGEST_NAME = 4  # words


def is_a_guess(question: Any, context: Context) -> bool:
    said = _wording(context.text)
    if said.other and isinstance(question, Kind):  # the "other countries" are never all of them
        return True
    if said.multiple and not any(isinstance(node, Ratio) for node in walk(question)):
        return True
    if said.outermost and isinstance(question, Set) and not any(isinstance(node, Best) for node in walk(question)):
        return True
    if said.parted and any(_takes_the_whole(question, name) for name in said.parted):
        return True
    is_of_the_far_end = said.arriving or (said.pointing and context.topic == "travel")
    return is_of_the_far_end and _points_at_the_start(question, context)


class _Wording(NamedTuple):
    other: bool
    multiple: bool
    outermost: bool  # as in "northernmost"
    parted: list[str]  # the first word of each name of which only a part is meant
    arriving: bool
    pointing: bool


@lru_cache(maxsize=1)  # it is the same for all the readings of the message in hand
def _wording(text: str) -> _Wording:
    text = text.lower()
    return _Wording(
        other="other" in text.split(),
        multiple=bool(_MULTIPLE.search(text)),
        outermost="ernmost" in text,
        parted=_PART_OF.findall(text),
        arriving=bool(_ARRIVING.search(text)),
        pointing=bool(_POINTING.search(text)),
    )


def _takes_the_whole(question: Any, name: str) -> bool:
    """Whether it measures or searches all of Spain, say, where "northern Spain" was said."""
    nodes = walk(question)
    is_named = any(isinstance(it, Thing) and name_key(it.name).split()[:1] == [name_key(name)] for it in nodes)
    return is_named and any(it in _SIZES or it in (f.IN, f.HIGHEST_POINT) or isinstance(it, Best) for it in nodes)


def _points_at_the_start(question: Any, context: Context) -> bool:
    """After a trip, "there" is its destination, even where only the start has the fact that is asked for."""
    trip = context.previous.get("travel")
    if not (trip and trip.origin and trip.destination):
        return False
    start, end = ({place.id, *place.within} for place in (trip.origin, trip.destination))
    things = [node for node in walk(question) if isinstance(node, Thing)]
    at_the_start = [thing for thing in things if thing.id in start]
    return bool(at_the_start) and all(it.id not in end for it in things) and _named(context).isdisjoint(at_the_start)


def _named(context: Context) -> set[Thing]:
    said = name_key(context.text).split()
    keys = [" ".join(said[at : at + count]) for at in range(len(said)) for count in range(1, _LONGEST_NAME + 1)]
    return {bearer.thing for bearers in context.names.look_up(keys).values() for bearer in bearers}
