"""What travel needs to know of a place: whether a trip can end there, and how one can get to it."""

from assistant import words
from kb.world.globe import Place

STATION, SOMEWHERE = "station", "somewhere"  # like `HOME`, names of an `UnknownPlace` that has a reply of its own
NOT_PLACES = words("airline currency language river sea ocean point road line")
SAME_PLACE_KM = 80  # within which an airport or a sight belongs to a town
SHORTEST_FLIGHT_KM = 250
MAX_NAMESAKES = 12
WELL_KNOWN = 5.0  # the fame below which a name may well be a word that happens to be a town


def can_be_an_end(referent: object) -> bool:
    """Of what has been spoken of. A union of countries has no position."""
    return isinstance(referent, Place) and referent.kind not in NOT_PLACES and referent.lat is not None


def is_overseas(one: Place, other: Place) -> bool:
    return bool(one.timezone and other.timezone) and _landmass(one) != _landmass(other)


def _landmass(place: Place) -> str:
    region = (place.timezone or "").partition("/")[0]
    return region if region in ("America", "Australia", "Pacific") else "the rest"
