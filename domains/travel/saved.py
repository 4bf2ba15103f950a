"""Trips that the user has named. They are kept among the settings, in notation."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from assistant import UNITS, Context, NotationError, Settings, Span, Token, notation, words
from domains.travel.edits import Ask
from domains.travel.trip import Problem, Trip

MAX_NAME_WORDS = 6
_NAMING = words("save call name rename remember store")
_BEFORE_A_NAME = words("as it this that trip itinerary plan route")


def names(settings: Settings) -> list[str]:
    return [name for name, written in settings.saved.items() if written.startswith("trip(")]


def trip_names(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """The names of saved trips, and the words that may become one: the rest of a clause that speaks of naming."""
    said = [token.word for token in tokens]
    for name in names(context.settings):
        length = len(wanted := name.split())
        starts = (at for at in range(len(said)) if said[at : at + length] == wanted)
        yield from (Span("SavedTrip", at, at + length, name) for at in starts)
    for start in range(2, len(said)):
        if said[start - 1] in _BEFORE_A_NAME and said[start] != "as" and _NAMING & {*said[:start]}:
            end = next(
                (at for at in range(start + 1, len(said)) if tokens[at].pause or said[at] == "please"), len(said)
            )
            if end - start <= MAX_NAME_WORDS and "as" not in said[start:end]:
                yield Span("TripName", start, end, " ".join(said[start:end]))


def opened(name: str, context: Context) -> Trip | None:
    """None where it no longer reads, as when a station of it has gone with its timetable."""
    from kb.query.notation import read_notation

    try:
        trip = read_notation(context.settings.saved[name], list(UNITS.values()), context.names.things)
    except NotationError:
        return None
    return replace(trip, title=name) if isinstance(trip, Trip) else None


def filed(trip: Trip, ask: Ask, context: Context) -> Trip:
    """The trip once it is saved or deleted. A name never passes from one trip to another unasked."""
    if ask.about == "delete":
        return replace(trip, title="") if trip.title == ask.name else trip
    name = ask.name or trip.title or (trip.destination.name.lower() if trip.destination else "my trip")
    if name != trip.title and context.settings.saved.get(name) not in (None, _written(trip)):
        message = f'Another trip is saved as "{name}". Choose another name, or say "delete {name}" first.'
        return replace(trip, problem=Problem("onward", message))
    return replace(trip, title=name)


def stored(trip: Trip, settings: Settings) -> Settings:
    """A named trip is saved again at each change."""
    saved = dict(settings.saved)
    if trip.question and trip.question.about == "delete":
        saved.pop(trip.question.name, None)
    elif trip.title:
        saved[trip.title] = _written(trip)
    return settings if saved == settings.saved else replace(settings, saved=saved)


def _written(trip: Trip) -> str:
    return notation(replace(trip, problem=None, named=()))
