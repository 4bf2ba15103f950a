"""Which stations a place stands for."""

from collections.abc import Iterable
from math import inf

from kb.query.spelling import name_key
from kb.world.globe import Place, km_between
from kb.world.timetables.feed import Feed, Station

NEAR_TOWN_KM = 15  # a station farther out is not the town's, whatever its name
NEAR_SPOT_KM = 3  # the same for an airport or a landmark

_CENTRE_KM = 1.5
_SAME_STATION_KM = 0.4


def km_to(place: Place, station: Station) -> float:
    km = km_between(place, station.thing)
    return inf if km is None else km


def stations_for(feed: Feed, place: Place, other_names: Iterable[str], mode: str | None) -> list[Station]:
    """The station that bears exactly the place's name, or else all of its stations, or else the nearest one."""
    if place.lat is None or place.lon is None:
        return []
    if own := feed.stations_with_key(place.key):
        return [station for station in own if not mode or mode in station.modes]
    reach = {"city": NEAR_TOWN_KM, "station": _SAME_STATION_KM}.get(place.kind, NEAR_SPOT_KM)
    around = (
        (km_to(place, station), station)
        for station in feed.stations_around(place.lat, place.lon, reach)
        if not mode or mode in station.modes
    )
    near = sorted(((km, station) for km, station in around if km <= reach), key=lambda pair: pair[0])
    names = {name_key(name) for name in (place.name, *other_names)}
    names |= {name.removesuffix(" city") for name in names}
    if exact := [station for _, station in near if station.key in names]:
        return exact
    # Names tell where a town ends better than distance does: Newark is nearer to Manhattan than Queens is.
    phrases = [f" {name} " for name in names if len(name) > 2]
    named = {station.thing.id for _, station in near if any(phrase in f" {station.key} " for phrase in phrases)}
    inside = _CENTRE_KM if place.kind != "city" else _town_radius_km(place) / (2 if named else 1)
    stations = [station for km, station in near if km <= inside or station.thing.id in named]
    return stations or [station for _, station in near[:1]]


def _town_radius_km(town: Place) -> float:
    """3 km for 10,000 people, 5 km for 100,000, 8 km for a million."""
    return float(3 * 1.65 ** (max(town.fame, 3) - 4))
