"""How far apart two places are, where travel cannot tell: they are described, or are waters or lines."""

from typing import Any

from assistant import (
    And,
    Answer,
    Answerer,
    Inquiry,
    Join,
    Paraphraser,
    Record,
    Set,
    Thing,
    fits,
    format_quantity,
    kinds_of,
    members_of,
    number_value,
    owned,
    rule,
    sentence,
)
from domains.geography import facts as f
from domains.geography.answering import few_places, nearest_of, not_held
from domains.geography.extents import is_extended
from domains.geography.patterns import BE
from domains.geography.sets import country_round
from kb.world.globe import Place, places_among

_NO_END_OF_A_TRIP = ("river", "sea", "ocean", "line")


class HowFar(Record, Inquiry, frozen=True):
    """The straight-line distance between two places that are described, not named."""

    one: Set
    other: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the distance between {words.phrase(self.one)} and {words.phrase(self.other)}"

    def answer(self, answerer: Answerer) -> Answer:
        one, other = sorted((self.one, self.other), key=lambda end: len(few_places(answerer, end)) != 1)
        starts = few_places(answerer, one)
        if len(starts) != 1 or (nearest := nearest_of(other, starts[0], answerer)) is None:
            return not_held(self, answerer)
        ends, km = [starts[0], *places_among([nearest.thing])], nearest.figure
        start, end = (answerer.words.phrase(it) for it in ends)
        distance = format_quantity(max(round(km), 1), "km", answerer.context.settings, answerer.unit)
        edges = ", at the nearest" * any(map(is_extended, ends))
        text = f"{start} is {distance} from {end} in a straight line{edges}" if km else _together(ends, start, end)
        return Answer(sentence(text), [number_value(km, "km")], sources=lambda: answerer.sources(f.LATITUDE, ends))


def _together(ends: list[Place], start: str, end: str) -> str:
    if all(map(is_extended, ends)):
        return f"{start} and {end} meet"
    spot, whole, kind = (end, start, ends[0].kind) if is_extended(ends[0]) else (start, end, ends[1].kind)
    return f"{spot} is {'on' if kind in f.WATERS | {'river', 'line'} else 'in'} {whole}"


def _how_far(one: Set, other: Set) -> HowFar | None:
    """Between two named places it is travel's question, which can go on to a trip."""
    if f.NATIONAL_CAPITAL in (one, other) and isinstance(town := other if one is f.NATIONAL_CAPITAL else one, Thing):
        return HowFar(town, Join(f.CAPITAL, country_round(town))) if town.kind in f.SPOTS else None
    if isinstance(one, Join) and kinds_of(one.objects) == kinds_of(other) != kinds_of(one):
        return None  # "the capitals of Spain and Italy"
    if any(isinstance(end, And) and not fits(end, f.TOWNS) for end in (one, other)):
        return None  # "Lake Ontario" is not the lakes in Ontario
    named = [end for end in (one, other) if isinstance(end, Thing)]
    is_for_travel = len(named) == 2 and not any(end.kind in _NO_END_OF_A_TRIP for end in named)
    return HowFar(one, other) if not is_for_travel and fits(one, f.PLACES) and fits(other, f.PLACES) else None


def _between_their(aspect: Any, one: Set, other: Set) -> HowFar | None:
    first, second = members_of(owned(aspect, one)), members_of(owned(aspect, other))
    return _how_far(first.meaning, second.meaning) if first and second and aspect.plural else None


RULES = [
    rule(
        "Question",
        f"how (far|many $Unit) [away] [{BE}] [it] [from] $NP (from|to) $NP",
        lambda _, one, other: _how_far(one, other),
    ),
    rule("Question", f"how far apart {BE} $NP and $NP", _how_far),
    rule("Calculation", "distance (between $NP and|from $NP to) $NP", _how_far),
    rule("Question", f"(how far apart {BE}|[what is] distance between) $Aspect of $NP and $NP", _between_their),
]
