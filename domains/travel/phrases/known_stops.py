"""Names that the conversation makes plain, though they are little known or are also common words."""

import re
from collections.abc import Iterator, Sequence

from assistant import FULL_STOP, TELLTALE, Context, Span, Token, common_words, words
from domains.places import places_named, straight_km
from domains.travel.edits import Bearers, UnknownPlace, Visit
from domains.travel.itinerary import Itinerary
from domains.travel.places import WELL_KNOWN
from domains.travel.request import PLACINGS
from domains.travel.trip import Trip
from kb.query.spelling import name_key
from kb.world.globe import Place

NEARBY_KM = 300
SMALLEST_TOWN = 3.5  # in fame
_OF_THE_LIST = re.compile(r"(on|in|of) (the|my|our) (list|trip|route|itinerary)")
_ADDING = words("add include insert visit")
_STOPS = words("stop city town place destination one")
_NUMBERED = {word: at for at, word in enumerate(PLACINGS)} | {"last": -1, "final": -1}
_NOT_TOWNS = words("a an the my our another one two some it in on to and then by home back please thanks return")


def _spans(category: str, said: list[str], place: Place, meaning: object, worth: float) -> Iterator[Span]:
    """By its name, or by the start of it, as "Bryce" is of Bryce Canyon."""
    name = name_key(place.name).split()
    for at in (at for at, word in enumerate(said) if word == name[0]):
        length = max(count for count in range(len(name) + 1) if said[at : at + count] == name[:count])
        if length == len(name) or (place.kind == "park" and len(name) - length <= 2):
            yield Span(category, at, at + length, meaning, ((TELLTALE, worth),))


def _by_their_order(said: list[str], places: list[Place]) -> Iterator[Span]:
    """As "the second stop", which some count from the start and some from the place after it."""
    for at in range(len(said) - 2):
        if said[at] in ("the", "our", "my") and said[at + 1] in _NUMBERED and said[at + 2] in _STOPS:
            number, end = _NUMBERED[said[at + 1]], at + 3
            end += 3 * bool(_OF_THE_LIST.fullmatch(" ".join(said[end : end + 3])))
            numbers = (number, number + 1) if number >= 0 and said[at + 2] == "stop" else (number,)
            for each in (each for each in numbers if each < len(places) and said[at - 1] != "as"):
                counting = (f"the start is counted as a stop: {each == number}, of {min(number, 1)}",)
                yield Span("KnownStop", at, end, Visit(places[each]), ((TELLTALE, 4), *counting * len(numbers[1:])))


def _pointed_at(said: list[str], stops: list[Place], context: Context) -> Iterator[Span]:
    """In "change that stop", the one that was just asked about."""
    meant = next((it for it in context.focus if isinstance(it, Place) and it in stops), None)
    for at, word in enumerate(said[:-1]):
        if meant and context.topic != "travel" and word in ("that", "this") and said[at + 1] in _STOPS:
            yield Span("KnownStop", at, at + 2, Visit(meant), ((TELLTALE, 4),))


def _suggested(said: list[str], trip: Trip, context: Context) -> Iterator[Span]:
    """One of the places that were offered for an outing, by its name or as "the second one"."""
    for place in context.focus:
        if isinstance(place, Place) and place != trip.origin:
            yield from _spans("Suggested", said, place, place, 7)
    offered = [it.value for it in context.referents if it.is_answer and not it.age and isinstance(it.value, Place)]
    for at in range(len(said) - 2) if context.topic == "travel" else ():
        number = _NUMBERED.get(said[at + 1], len(offered))
        if offered and said[at] == "the" and number < len(offered) and said[at + 2] in _STOPS:
            yield Span("Suggested", at, at + 3, offered[number], ((TELLTALE, 7),))


def known_stops(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """The stops of the trip in hand, the places just suggested, and towns that are added or listed."""
    said = [token.word for token in tokens]
    trip: Trip = context.previous.get("travel") or Trip()
    stops = Itinerary(trip).stop_places if context.previous else []
    for place in dict.fromkeys(stops if trip.onward else ()):
        yield from _spans("KnownStop", said, place, Visit(place), 2)
    if trip.onward:
        yield from _by_their_order(said, Itinerary(trip).places)
        yield from _pointed_at(said, stops, context)
    if trip.question and not trip.destination:
        yield from _suggested(said, trip, context)
    commas = {at for at, token in enumerate(tokens) if 0 < token.pause < FULL_STOP}
    for at, word in enumerate(said):
        is_added, is_listed = bool(stops) and at > 0 and said[at - 1] in _ADDING, at in commas and at + 1 in commas
        if (is_added or is_listed) and word not in _NOT_TOWNS and word.isalpha():
            yield from _little_known(at, word, stops if is_added else [], context, is_listed=is_listed)


def _little_known(at: int, word: str, near: list[Place], context: Context, *, is_listed: bool) -> Iterator[Span]:
    """A word where only a town would stand. One that is added to a trip must be `near` one of its stops."""
    bearers = places_named(word, context)
    if any(it.fame >= WELL_KNOWN for it in bearers):
        return
    towns = [it for it in bearers if it.kind == "city" and it.fame >= SMALLEST_TOWN and name_key(it.name) == word]
    towns = [town for town in towns if not near or any(straight_km(town, it) < NEARBY_KM for it in near)]
    if towns:
        visit = Visit(towns[0], Bearers(towns if towns[1:] else ()))
        yield Span("KnownStop", at, at + 1, visit, ((TELLTALE, 1 if near else 0),))
    elif is_listed and not bearers and word not in common_words().frequencies:
        yield Span("KnownStop", at, at + 1, Visit(UnknownPlace(word.title())), ((TELLTALE, 0),))
