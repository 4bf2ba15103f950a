"""Links that open the same search at a flight or map site. Nothing is fetched."""

from urllib.parse import urlencode

from assistant import counted
from domains.travel.trip import Trip
from kb.world.air import code_of
from kb.world.globe import Place

_KNOWN_BY_NAME = 5.5  # the fame from which a map site will not take a namesake
_MAP_MODES = {"car": "driving", "taxi": "driving", "bike": "bicycling", "walk": "walking"}


def flight_link(trip: Trip, origin: Place | None, destination: Place | None, airlines: list[Place]) -> str:
    words = ["Flights"]
    for word, place in (("from", origin), ("to", destination)):
        if place:
            words += word, code_of(place) if place.kind == "airport" else place.full_name
    if day := trip.day:
        words.append(f"on {day}")
    if trip.return_date:
        words.append(f"through {trip.return_date}")
    elif not trip.round_trip:
        words.append("one way")
    if trip.max_stops == 0:
        words.append("nonstop")
    if trip.cabin:
        words.append(f"{trip.cabin.replace('_', ' ')} class")
    if trip.passengers:
        words.append(f"for {counted(trip.passengers, 'adult')}")
    if airlines:
        words.append(f"on {' or '.join(airline.name for airline in airlines)}")
    return f"https://www.google.com/travel/flights?{urlencode({'q': ' '.join(words)})}"


def map_link(mode: str | None, origin: Place | None, destination: Place | None, *via: Place | None) -> str:
    places = {"origin": origin, "destination": destination}
    query = {"api": "1"} | {role: _on_a_map(place) for role, place in places.items() if place}
    if any(via):
        query["waypoints"] = "|".join(_on_a_map(place) for place in via if place)
    if mode:
        query["travelmode"] = _MAP_MODES.get(mode, "transit")
    return f"https://www.google.com/maps/dir/?{urlencode(query, safe=',')}"


def _on_a_map(place: Place) -> str:
    by_name = place.lat is None or (place.fame >= _KNOWN_BY_NAME and place.kind != "station")
    return place.full_name if by_name else f"{place.lat:.4f},{place.lon:.4f}"
