"""Look-ups of places that several domains make."""

from assistant import Context
from kb.world.globe import Place, km_between, places_among

HOME = "home"  # its name among the user's places


def home_of(context: Context) -> Place | None:
    key = context.settings.places.get(HOME)
    return next(iter(context.kb.things([key])), None) if key else None


def places_named(key: str, context: Context) -> list[Place]:
    """The bearers of a name, which is given as its `name_key`. The best known comes first."""
    return places_among(bearer.thing for bearer in context.names.look_up([key]).get(key, ()))


def straight_km(one: Place | None, other: Place | None) -> float:
    """The great-circle distance, or 0 where a place or its position is missing."""
    return (km_between(one, other) or 0.0) if one and other else 0.0


def holds(area: Place, place: Place) -> bool:
    return area.id in place.within


def are_nested(one: Place, other: Place) -> bool:
    return holds(one, other) or holds(other, one)
