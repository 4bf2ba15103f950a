"""One row of the knowledge base, as meanings and answers carry it."""

from math import asin, cos, radians, sin, sqrt
from typing import NamedTuple

EARTH_RADIUS_KM = 6371.0088

Point = tuple[float, float]  # latitude and longitude


class Thing(NamedTuple):
    """The columns of `kb.query.schema.things`, in order."""

    id: int
    key: str
    kind: str
    name: str
    region: str | None = None
    fame: float = 0.0
    lat: float | None = None
    lon: float | None = None
    timezone: str | None = None
    state: int | None = None
    country: int | None = None
    source: int | None = None

    @property
    def full_name(self) -> str:
        return f"{self.name}, {self.region}" if self.region else self.name


def great_circle_km(lat: float, lon: float, other_lat: float, other_lon: float) -> float:
    north, east = radians(other_lat - lat), radians(other_lon - lon)
    haversine = sin(north / 2) ** 2 + cos(radians(lat)) * cos(radians(other_lat)) * sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * asin(min(1.0, sqrt(haversine)))


def km_between(one: Thing, other: Thing) -> float | None:
    """The great-circle distance, or None where either has no coordinates."""
    if one.lat is None or one.lon is None or other.lat is None or other.lon is None:
        return None
    return great_circle_km(one.lat, one.lon, other.lat, other.lon)
