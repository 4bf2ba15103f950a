"""Places, and the distances between them."""

from collections.abc import Iterable
from math import asin, cos, radians, sin, sqrt
from typing import Any

from kb.query.things import Thing

EARTH_RADIUS_KM = 6371.0088
DIAGONAL_KM = 158  # of a square degree, at most
NEAR_KM = 700  # between centres, so that neighbouring states are near

Point = tuple[float, float]  # latitude and longitude


class Place(Thing, frozen=True):
    """The columns of `kb.world.schema.things`, in order. Some rows, such as airlines, have no position."""

    lat: float | None = None
    lon: float | None = None
    timezone: str | None = None
    state: int | None = None
    country: int | None = None

    @property
    def label(self) -> str:
        """Its region tells towns apart, and its kind tells anything else from a town."""
        return self.full_name if self.kind == "city" else super().label

    @property
    def within(self) -> tuple[int, ...]:
        return tuple(filter(None, (self.state, self.country)))

    @property
    def json_fields(self) -> dict[str, Any]:
        return {} if self.lat is None else {"lat": self.lat, "lon": self.lon}

    def remoteness(self, other: Thing) -> float | None:
        km = km_between(self, other) if isinstance(other, Place) else None
        return None if km is None else km / NEAR_KM

    def towards(self, direction: str) -> float | None:
        if self.lat is None or self.lon is None:
            return None
        return {"north": self.lat, "south": -self.lat, "east": self.lon, "west": -self.lon}.get(direction)


def great_circle_km(lat: float, lon: float, other_lat: float, other_lon: float) -> float:
    north, east = radians(other_lat - lat), radians(other_lon - lon)
    haversine = sin(north / 2) ** 2 + cos(radians(lat)) * cos(radians(other_lat)) * sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * asin(min(1.0, sqrt(haversine)))


def km_between(one: Place, other: Place) -> float | None:
    """The great-circle distance, or None where either has no coordinates."""
    if one.lat is None or one.lon is None or other.lat is None or other.lon is None:
        return None
    return great_circle_km(one.lat, one.lon, other.lat, other.lon)


def places_among(things: Iterable[Thing]) -> list[Place]:
    return [thing for thing in things if isinstance(thing, Place)]
