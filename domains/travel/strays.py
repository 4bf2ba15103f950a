"""Words that no phrase took, but that stand where a slot's value would. The slot is asked for."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from assistant import Token, words
from domains.travel.trip import Problem, Slots, Trip

MAX_WORDS = 3

_PLACES = {"via": "via", "through": "via", "from": "origin", "to": "destination"}
_OF_TIME = words("on by before after until during around")
_MARKERS = {*_PLACES, *_OF_TIME, "for"}
_DETERMINERS = words("the my our his her their")
_STRANGE = ("unknown", "misspelt")
# Going "for" one of these gives the date. Going for a birthday or a wedding gives only the reason.
_SEASONS = words("carnival carnaval oktoberfest mardi ramadan lent term solstice equinox")
_DAYS = _SEASONS | words("day eve night weekend birthday payday anniversary graduation wedding deadline")
_NO_VALUE = words("way chance myself ourselves itself default far accident mistake email phone text app website")


def strays(tokens: Sequence[Token], skipped: Mapping[int, str]) -> Iterator[Problem]:
    """One that follows other words that were left out is part of a remark."""
    for at in (at for at in skipped if tokens[at].word in _MARKERS and at - 1 not in skipped):
        start = at + 1 + (at + 1 in skipped and tokens[at + 1].word in _DETERMINERS)
        run = list(
            takewhile(
                lambda it: (
                    (
                        skipped.get(it) in (*_STRANGE, "english", "content")
                        or (it in skipped and tokens[it].word in _DAYS)
                    )
                    and not tokens[it].pause
                    and tokens[it].word.isalpha()
                ),
                range(start, start + MAX_WORDS),
            )
        )
        if run and _NO_VALUE.isdisjoint(tokens[it].word for it in run):
            said = [token.word for token in tokens[at : run[-1] + 1]]
            is_strange = skipped[start] in _STRANGE
            if problem := _problem(said[0], said[1:], is_strange=is_strange):
                yield problem


def _problem(marker: str, value: list[str], *, is_strange: bool) -> Problem | None:
    said, is_a_noun = " ".join(value), value[0] in _DETERMINERS
    is_a_day = not (_SEASONS if marker == "for" else _DAYS).isdisjoint(value)
    if marker in _PLACES:
        if is_strange and not is_a_noun:
            return Problem(_PLACES[marker], f"I don't know a place called {said.title()}.")
        is_a_place = marker == "via" or (is_a_noun and marker != "through" and not is_a_day)
        return Problem(_PLACES[marker], f"I don't know where “{said}” is.") if is_a_place else None
    if is_a_day:
        return Problem("depart_date", f"I don't know when “{said}” is.")
    if marker == "on" and is_strange:
        return Problem("depart_date", f"I know no day or airline called “{said}”.")
    return Problem("mode", f"I can't plan a trip by “{said}”.") if marker == "by" and not is_a_noun else None


def asking_about(problems: Sequence[Problem], trip: Trip, said: Slots) -> Trip:
    """A slot that the message fills in other words is not asked for, nor an end that the trip already has."""
    for problem in () if trip.problem else problems:
        slots = ("depart_date", "arrive_date", "depart_by") if problem.slot == "depart_date" else (problem.slot,)
        if not said.keys().isdisjoint((*slots, "route")):
            continue
        if problem.slot == "origin" and trip.from_home and not trip.continues:
            return replace(trip, origin=None, from_home=False, problem=problem)
        if problem.slot not in ("origin", "destination") or getattr(trip, problem.slot) is None:
            return replace(trip, problem=problem)
    return trip
