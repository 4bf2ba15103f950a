"""Trips that the user has named. They are kept among the settings, in notation."""

from msgspec.structs import replace

from assistant import UNITS, Context, NotationError, Settings, notation
from domains.travel.edits import Ask
from domains.travel.trip import Problem, Trip
from kb.query.notation import read_notation


def names(settings: Settings) -> list[str]:
    return [name for name, written in settings.saved.items() if written.startswith("trip(")]


def opened(name: str, context: Context) -> Trip | None:
    """None where it no longer reads, as when a station of it has gone with its timetable."""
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
