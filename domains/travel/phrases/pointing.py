"""Places that a message points at: "add that as the last stop", "the job is in Leeds, so start there"."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from assistant import TELLTALE, Context, Noted, Span, Token, fill, rule, words
from domains.scoring import plainly
from domains.travel import edits
from domains.travel.edits import Visit
from domains.travel.itinerary import Itinerary
from domains.travel.phrases.editing import ADD, TRIP
from domains.travel.places import WELL_KNOWN, can_be_an_end
from domains.travel.trip import FIGURES, Trip
from kb.query.spelling import name_key
from kb.world.globe import Place, places_among

MAX_WORDS = 3  # of a name
CLEAR_LEAD = 0.7  # in fame, over any namesake
_STARTING = words("from start starting begin beginning leave leaving")
_BEING = words("am are live living based stuck")  # "I live in Oslo and want to fly there" is of some other place
_GOING, _WAYS = words("do fly drive walk cycle ride"), words("route journey trip crossing drive run")
_SIZES = {"bigger": max, "larger": max, "smaller": min}


def pointed_at(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    said = [token.word for token in tokens]
    for at, word in enumerate(said):
        if word == "there" and {"is", "are", "was"}.isdisjoint(said[max(0, at - 1) : at + 2]):
            if place := _last_located(said[:at], context):
                yield Span("ThatPlace", at, at + 1, place, ("there: of the same message", (TELLTALE, 3)))
        elif word in _SIZES and said[at - 1 : at + 2 : 2] in (["the", "one"], ["the", "city"], ["the", "town"]):
            towns = [it for it in context.focus if isinstance(it, Place) and it.kind == "city"][:2]
            if len(towns) == 2:
                yield Span("Described", at - 1, at + 2, _SIZES[word](towns, key=lambda it: it.fame), ((TELLTALE, 7),))


def ways_pointed_at(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """In "do that by train", the way between the two towns that a question has just named."""
    said = [token.word for token in tokens]
    recent = sorted((it for it in context.referents if it.age == 0), key=attrgetter("order"))
    towns = [it.value for it in recent if isinstance(it.value, Place) and it.value.kind == "city"]
    if len(towns) != 2 or context.topic == "travel":
        return
    for at in range(1, len(said)):
        is_named = not _WAYS.isdisjoint(said[at + 1 : at + 2])
        if said[at] in ("that", "it") and (is_named or said[at - 1] in _GOING):
            yield Span("ThatWay", at, at + 1 + is_named, tuple(towns))


def _last_located(said: list[str], context: Context) -> Place | None:
    """The last town in which something was said to be, unless its name leaves a doubt."""
    for start in (at + 1 for at in reversed(range(len(said))) if said[at] in ("in", "at")):
        if said[-1] not in _STARTING and not _BEING.isdisjoint(said[max(0, start - 2) : start]):
            continue
        keys = [name_key(" ".join(said[start : start + count])) for count in range(MAX_WORDS, 0, -1)]
        found = context.names.look_up(keys)
        bearers = next((found[key] for key in keys if key in found), [])
        towns = [it for it in places_among(each.thing for each in bearers if each.style != "code") if it.kind == "city"]
        if towns and towns[0].fame >= max(
            WELL_KNOWN, bearers[0].thing.fame, *(it.fame + CLEAR_LEAD for it in towns[1:])
        ):
            return towns[0]
    return None


def _as(slot: str, worth: float, **more: Any) -> Callable[[Place], Noted | None]:
    return lambda place: plainly(fill(**{slot: place}, **more), worth)


def _adding(trip: Trip, place: Place, position: edits.Position | None) -> Noted | None:
    """After a look-up, the place is added to the trip before it."""
    if trip.request not in FIGURES and Itinerary(trip).positions(place):
        return None
    return plainly(fill(edits=(edits.Add(Visit(place), position),)), 6 if position else 2)


def _replacing(visit: Visit, place: Place) -> Noted | None:
    return None if place == visit.place else plainly(fill(edits=(edits.Replace(visit, Visit(place)),)), 6)


POINTING = [
    rule("Phrase", "$ThatWay", lambda ends: plainly(fill(origin=ends[0], destination=ends[1]), 3), name="that way"),
    rule("Pointed", "$ThatPlace | $It", lambda place: place if can_be_an_end(place) else None),
    rule(
        "Phrase",
        f"({ADD}|put|stick|tack|throw|squeeze|fit|slot|pop) $InATrip $Pointed [in|on|too|as well|to {TRIP}] "
        "[as (a|an|another) [extra] stop] [$Position]",
        _adding,
        name="add that",
    ),
    rule(
        "Phrase",
        "(swap|switch|replace|change|trade) [out] $Listed (with|for|to) $Pointed",
        _replacing,
        name="swap for that",
    ),
    rule(
        "Phrase",
        "[put|use|do|go [to]] $Pointed (instead of|rather than|in place of) $Listed",
        lambda place, visit: _replacing(visit, place),
        name="that instead of",
    ),
    rule(
        "Phrase",
        "(stop*|stopping|call* in|change*|connect*) [off|over] $Pointed (on the way|en route|first|too) "
        "| (via|through|by way of|(pass*|swing*|stop*|drop*) by) $Pointed",
        _as("via", 5),
        name="by way of there",
    ),
    rule(
        "Phrase",
        "((carry*|go*|continue*|head*|move*|press*|then) on|continue*|then to) [to] $Pointed [after|afterwards|next] "
        "| (go*|head*) [to] $Pointed (after|afterwards|after that|next) | (end*|finish*) [up] $Pointed",
        _as("destination", 4, goes_on=True),
        name="on to there",
    ),
    rule(
        "Phrase",
        "make $Pointed (the|my|our) destination | (change|switch) (it|the destination) to $Pointed "
        "| (go*|fly*|land*|head*|arrive*|send (me|us|him|her|them)) [to] $Pointed instead "
        "| (land*|get* off) $Pointed",
        _as("destination", 5),
        name="to there instead",
    ),
    rule(
        "Phrase",
        "(start*|begin*|beginning) [from] $Pointed [instead] | (leave*|go*|set off) from $Pointed [instead] "
        "| make $Pointed (the|my|our) (start|origin|starting point)",
        _as("origin", 3),
        name="start there",
    ),
]
