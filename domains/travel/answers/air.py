"""A part of a trip by air."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from assistant import Context, Json, Table, listing
from domains.drives import about
from domains.travel.answers import clock
from domains.travel.answers.flights import CHANGE_MINUTES, FlightSearch, Routing, flight_minutes, great_circle
from domains.travel.answers.links import flight_link
from domains.travel.answers.way import Part, Way, leg, some_of
from domains.travel.trip import Trip
from kb.world.air import Airways, code_of
from kb.world.globe import Place, km_between
from kb.world.places import is_area

NO_FARES = "I hold no flight times or fares, and book nothing."
AIRPORT_MINUTES = 120  # checking in, security, and getting out at the other end

_TRANSFER_KMH = 45
_NEIGHBOURS_KM = 120
_LONGEST_NONSTOP_KM = 15_500
_MOST_STOPS = 2
_AIRLINES_NAMED = 8
_FLY_FOR_OTHERS = ("OO", "YX")


def _open_airways(context: Context) -> Airways:
    return Airways(context.kb, context.home)


def airways_of(context: Context) -> Airways:
    airways = context.resource(_open_airways)
    airways.refresh()
    return airways


def flying(airlines: Sequence[Place], airways: Airways) -> list[Place]:
    return [airline for airline in airlines if airline not in airways.ended]


def former_airline_notes(trip: Trip, airways: Airways) -> list[str]:
    return [
        f"{airline.name} flies no more (it ended in {airways.ended[airline]}), so I left that aside."
        for airline in (*trip.airlines, *trip.avoid_airlines)
        if airline in airways.ended
    ]


def codes(airports: Sequence[Place], conjunction: str = "or") -> str:
    return listing(map(code_of, airports), conjunction)


def by_air(part: Part) -> Way | None:
    """None where the ends share their airports, or one has none."""
    trip, airways = part.trip, airways_of(part.context)
    origins, destinations = _airports(part, airways)
    if not (origins and destinations):
        return None
    wanted = flying(trip.airlines, airways)
    search = FlightSearch(airways, origins, destinations, wanted, trip.avoid_airlines)
    most_stops = _MOST_STOPS if trip.max_stops is None else trip.max_stops
    stops = airways.gateways(trip.via).airports if trip.via and most_stops else ()
    via = [airport for airport in stops if airport not in (*origins, *destinations)]
    nonstops = [] if via else search.nonstops()
    routings = nonstops or (search.connections(most_stops, via) if most_stops else [])
    best = routings[0] if routings else Routing((origins[0], *via[:1], destinations[0]))
    start, end = best.airports[0], best.airports[-1]

    way = Way("air", _summary(part, best), flight_link(trip, start, end, wanted), best.km, best.minutes)
    way.extra_minutes = AIRPORT_MINUTES + _transfer(part.origin, start) + _transfer(part.destination, end)
    timing, way.applied = clock.timing(part, start, end, best.minutes)
    way.applied |= {"airlines", "avoid_airlines", "max_stops", "passengers", *["via"] * bool(via)}
    way.applied |= {"prefer"} if trip.prefer == "fastest" else set()
    way.time_difference = clock.time_difference(part, _timed(part.origin, start), _timed(part.destination, end))
    way.details = [*way.time_difference, *timing]
    way.notes = _airport_note(part, part.origin, origins, airways)
    way.notes += _airport_note(part, part.destination, destinations, airways)
    way.path = [great_circle(*pair) for pair in pairwise(best.airports)]
    way.sources = [part.context.kb.sources[start.source]] if start.source else []
    if routings:
        _list_routings(way, part, routings)
    else:
        way.details += _none_held(part, search, best)
        way.journeys = [_journey(part, best)]
    way.notes += [*airways.problems, NO_FARES]
    return way


def _airports(part: Part, airways: Airways) -> tuple[list[Place], list[Place]]:
    """An airport that both ends claim goes to the one that is not an area, or else to the nearer."""
    places = part.origin, part.destination
    origins, destinations = (list(airways.gateways(place).airports) for place in places)
    for shared in set(origins) & set(destinations):
        if not any(map(is_area, places)) and (km_between(*places) or 0) < _NEIGHBOURS_KM:
            return [], []
        keeper = min(places, key=lambda place: (is_area(place), km_between(place, shared) or 0))
        (destinations if keeper is part.origin else origins).remove(shared)
    return origins, destinations


def _transfer(place: Place, airport: Place) -> float:
    return 0 if is_area(place) else (km_between(place, airport) or 0) / _TRANSFER_KMH * 60


def _timed(place: Place, airport: Place) -> Place:
    """What a time difference is said of. An area may have several zones, so its airport stands in."""
    if is_area(place) or place.kind == "airport" or not place.timezone:
        return airport._replace(name=code_of(airport))
    return place


def _chain(routing: Routing) -> str:
    start, *stops, end = routing.airports
    return f"{code_of(start)} to {code_of(end)}" + (f" via {codes(stops, 'and')}" if stops else "")


def _summary(part: Part, routing: Routing) -> str:
    changes = len(routing.airports) - 2
    how = f"with {CHANGE_MINUTES} min for {'each' if changes > 1 else 'the'} change" if changes else "nonstop"
    how = how if changes or routing.services else "if flown nonstop"
    return f"{_chain(routing)} is {part.distance(routing.km)}, {about(routing.minutes)} {how} (an estimate)."


def _airport_note(part: Part, place: Place, airports: Sequence[Place], airways: Airways) -> list[str]:
    if place.kind == "airport":
        return [] if airways.is_scheduled(place) else [f"I know of no scheduled flights at {place.name}."]
    if airways.gateways(place).nearby:
        main = airports[0]
        others = f", or else {codes(airports[1:])}" if airports[1:] else ""
        away = part.distance(km_between(place, main) or 0)
        return [f"The nearest useful airport to {place.name} is {main.name} ({code_of(main)}), {away} away{others}."]
    if len(airports) > 1:
        return [f"The main airports for {place.name} are {codes(airports, 'and')}."]
    return [f"The main airport for {place.name} is {airports[0].name} ({codes(airports)})."] * (place.kind != "city")


@lru_cache
def date_words(as_of: str) -> str:
    """A source's YYYY, YYYY-MM or YYYY-MM-DD."""
    day = date.fromisoformat(f"{as_of}-01-01"[:10])
    return as_of if len(as_of) == 4 else f"{day.day} " * (len(as_of) > 7) + f"{day:%B %Y}"


def _dated(routing: Routing) -> str:
    return date_words(min(service.source.as_of for service in routing.services))


def _list_routings(way: Way, part: Part, routings: list[Routing]) -> None:
    """One row and one journey for each nonstop airline, or for each connection."""
    nonstop = len(routings[0].airports) == 2
    groups: dict[object, list[Routing]] = {}
    for routing in routings:
        groups.setdefault(routing.services[0].airline if nonstop else routing, []).append(routing)
    several_pairs = len({routing.airports for routing in routings}) > 1
    rows, by_date = [], dict[str, list[str]]()
    for group in groups.values():
        first, dated = group[0], _dated(group[0])
        airlines = ", then ".join(airline.name for airline in first.airlines)
        chains = ", ".join("-".join(map(code_of, routing.airports)) for routing in group)
        rows.append((airlines, chains, about(first.minutes), dated))
        words = f"{airlines} ({'-'.join(map(code_of, first.airports))})" if several_pairs else airlines
        by_date.setdefault(dated, []).append(words if nonstop else f"{chains} on {airlines} ({about(first.minutes)})")
        way.journeys.append(_journey(part, first))
    lists = (f"{listing(some_of(names, _AIRLINES_NAMED))} (routes as of {dated})" for dated, names in by_date.items())
    way.options = f"{'Nonstop' if nonstop else 'Connections'}: {'; '.join(lists)}."
    way.table = Table(("Airline", "Route", "Time", "As of"), rows)
    way.airlines = [group[0].services[0].airline for group in groups.values()] if nonstop else []
    services = [service for routing in routings for service in routing.services]
    way.sources += dict.fromkeys(service.source for service in services)
    if not nonstop and not part.trip.via:
        way.details.append(f"I hold no nonstop route{_on_airlines(part.trip, airways_of(part.context))}.")
    if part.trip.avoid_airlines:
        regional = {it.airline.name: None for it in services if code_of(it.airline) in _FLY_FOR_OTHERS}
        way.notes += [f"{name} flies for other airlines, perhaps one that you avoid." for name in regional]


def _on_airlines(trip: Trip, airways: Airways) -> str:
    if wanted := flying(trip.airlines, airways):
        return f" on {listing((airline.name for airline in wanted), 'or')}"
    return " on another airline" * bool(flying(trip.avoid_airlines, airways))


def _none_held(part: Part, search: FlightSearch, estimate: Routing) -> list[str]:
    """The routes are partial, so having none never means that there is no flight."""
    trip, airways = part.trip, search.airways
    kind = "nonstop route" if trip.max_stops == 0 else "route"
    said = [f"I hold no {kind} for this{_on_airlines(trip, airways)}, which does not mean that there is no flight."]
    if search.wanted and (others := replace(search, wanted=()).nonstops()):
        names = list(dict.fromkeys(routing.airlines[0].name for routing in others))
        said.append(f"Others fly it nonstop: {listing(some_of(names, _AIRLINES_NAMED))} (as of {_dated(others[0])}).")
    elif trip.max_stops == 0 and (others := search.connections(1)):
        said.append(f"With one stop there is {_chain(others[0])} (as of {_dated(others[0])}).")
    elif held := part.context.kb.coverage.get("relation:nonstop"):
        said.append(f"Apart from imports I hold only {held}.")
    if len(estimate.airports) == 2 and estimate.km > _LONGEST_NONSTOP_KM:
        said.append("At this distance, expect a stop.")
    return said


def _journey(part: Part, routing: Routing) -> Json:
    minutes = routing.minutes
    leaves = clock.departure(part, routing.airports[0], routing.airports[-1], minutes)
    legs = []
    for number, (start, end) in enumerate(pairwise(routing.airports)):
        times = (leaves, clock.later(leaves, flight_minutes(start, end), end)) if leaves else ()
        legs.append(leg("air", start, end, routing.services[number].airline.name if routing.services else "", times))
        leaves = clock.later(times[1], CHANGE_MINUTES, end) if times else None
    return part.journey(routing.km, minutes, legs)
