"""Words that no phrase took, but that stand where a slot's value would. The slot is asked for."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from assistant import Token, words
from domains.travel.lengths import NO_LENGTH, ODD_LENGTH
from domains.travel.trip import NOTICE, Problem, Slots, Trip

MAX_WORDS = 3
NO_CHOICE_OF_ROAD = "I can't choose the road, so I left aside {}. Name a town on it to go through."
NO_LOWER_LIMIT = "I can take only an upper limit, so I left aside the lower one on {}."

_PLACES = {"via": "via", "through": "via", "from": "origin", "to": "destination"}
_OF_NO_DAY = tuple(message.partition("{")[0] for message in (NO_CHOICE_OF_ROAD, NO_LOWER_LIMIT, NO_LENGTH, ODD_LENGTH))
_OF_TIME = words("on by before after until during around")
_MARKERS = {*_PLACES, *_OF_TIME, "for"}
_DETERMINERS = words("the my our his her their")
_STRANGE = ("unknown", "misspelt")
# Going "for" one of these gives the date. Going for a birthday or a wedding gives only the reason.
_SEASONS = words("carnival carnaval oktoberfest mardi ramadan lent term solstice equinox")
_DAYS = _SEASONS | words("day eve night weekend birthday payday anniversary graduation wedding deadline")
_ANY_DAY = words("day night weekend")
_HOURS = words("dinner dinnertime supper lunch dark dusk dawn sunset sunrise nightfall bedtime")
_RETURNING = words("back return returning home")
_NO_VALUE = words("way chance myself ourselves itself default far accident mistake email phone text app website")


def strays(tokens: Sequence[Token], skipped: Mapping[int, str]) -> Iterator[Problem]:
    """Skipped words after a slot's marker, such as "to". After other skipped words they count as a remark."""

    def is_a_value(at: int) -> bool:
        is_a_noun = at in skipped and (skipped[at] in (*_STRANGE, "english", "content") or tokens[at].word in _DAYS)
        return is_a_noun and not tokens[at].pause and tokens[at].word.isalpha()

    for at in (at for at in skipped if tokens[at].word in _MARKERS):
        is_back = at > 0 and tokens[at - 1].word in _RETURNING
        start = at + 1 + (at + 1 in skipped and tokens[at + 1].word in _DETERMINERS)
        run = list(takewhile(is_a_value, range(start, start + MAX_WORDS)))
        if run and (is_back or at - 1 not in skipped) and _NO_VALUE.isdisjoint(tokens[it].word for it in run):
            marker, *value = (token.word for token in tokens[at : run[-1] + 1])
            if problem := _problem(marker, value, is_strange=skipped[start] in _STRANGE):
                yield Problem("return_date", problem.message) if is_back and problem.slot == "depart_date" else problem


def _problem(marker: str, value: list[str], *, is_strange: bool) -> Problem | None:
    said, is_definite = " ".join(value), value[0] in _DETERMINERS
    is_a_day = not _DAYS.isdisjoint(value) and said.removeprefix("the ") not in _ANY_DAY
    when = f"I don't know when “{said}” is."
    if marker in _PLACES:
        if is_strange and not is_definite:
            return Problem(_PLACES[marker], f"I don't know a place called {said.title()}.")
        is_a_place = marker == "via" or (not is_a_day and (marker == "from" or (marker == "to" and is_definite)))
        return Problem(_PLACES[marker], f"I don't know where “{said}” is.") if is_a_place else None
    if is_a_day:
        return Problem(NOTICE if marker == "for" and _SEASONS.isdisjoint(value) else "depart_date", when)
    if marker == "on" and is_strange:
        return Problem("depart_date", f"I know no day or airline called “{said}”.")
    if marker == "by" and not is_definite:
        is_an_hour = not _HOURS.isdisjoint(value)
        return Problem("arrive_time", when) if is_an_hour else Problem("mode", f"I can't plan a trip by “{said}”.")
    return Problem(NOTICE, f"I left aside “on {said}”.") if marker == "on" and not is_definite else None


def asking_about(problems: Sequence[Problem], trip: Trip, said: Slots) -> Trip:
    """A slot that the message fills in other words is not asked for, nor an end that the trip already has."""
    for problem in () if trip.problem else sorted(problems, key=lambda it: it.slot == NOTICE):
        may_be_a_day = problem.slot in ("depart_date", NOTICE) and not problem.message.startswith(_OF_NO_DAY)
        slots = ("depart_date", "arrive_date", "depart_by") if may_be_a_day else ()
        if not said.keys().isdisjoint((problem.slot, *slots, "route")):
            continue
        if problem.slot == "origin" and trip.from_home and not trip.continues:
            return replace(trip, origin=None, from_home=False, problem=problem)
        if problem.slot not in ("origin", "destination") or getattr(trip, problem.slot) is None:
            return replace(trip, problem=problem)
    return trip
