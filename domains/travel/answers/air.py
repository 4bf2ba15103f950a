"""A part of a trip by air."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from assistant import Answer, Context, Json, Table, listing
from domains.airways import HOW_TO_GET, REPORTED, WORLD_ROUTES, airways_of, dated
from domains.drives import about
from domains.places import straight_km
from domains.travel.answers import clock
from domains.travel.answers.flights import (
    CHANGE_MINUTES,
    FlightSearch,
    Routing,
    flight_minutes,
    great_circle,
    is_likely_nonstop,
)
from domains.travel.answers.links import flight_link
from domains.travel.answers.way import Part, Way, leg, some_of
from domains.travel.trip import Trip
from domains.travel.wording import MODE_NAMES
from kb.query.spelling import name_key
from kb.world.air import LONGEST_NONSTOP_KM, Airways, code_of
from kb.world.globe import Place, places_among
from kb.world.places import is_area

NO_FARES = "I hold no flight times or fares, and book nothing."
AIRPORT_MINUTES = 120  # checking in, security, and getting out at the other end

_TRANSFER_KMH = 45
_NEIGHBOURS_KM = 120
_MOST_STOPS = 2
AIRLINES_NAMED = 8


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
    refused = _ruled_out(part, airways)
    shunned = [airport for place in refused for airport in airways.gateways(place).airports]
    origins, destinations = _airports(part, airways, shunned)
    if not (origins and destinations):
        return None
    wanted = flying(trip.airlines, airways)
    search = FlightSearch(airways, origins, destinations, wanted, trip.avoid_airlines, shunned)
    most_stops = _MOST_STOPS if trip.max_stops is None else trip.max_stops
    stops = airways.gateways(trip.via).airports if trip.via and most_stops else ()
    via = [airport for airport in stops if airport not in (*origins, *destinations, *shunned)]
    nonstops = [] if via else search.nonstops()
    routings = nonstops or (search.connections(most_stops, via) if most_stops else [])
    best = routings[0] if routings else _estimate(search, via, most_stops)
    start, end = best.airports[0], best.airports[-1]

    way = Way("air", _summary(part, best), flight_link(trip, start, end, wanted), best.km, best.minutes)
    way.extra_minutes = AIRPORT_MINUTES + _transfer(part.origin, start) + _transfer(part.destination, end)
    timing, way.applied = clock.timing(part, start, end, best.minutes)
    way.applied |= {"airlines", "avoid_airlines", "max_stops", "passengers", *["via"] * bool(via)}
    way.applied |= {"prefer"} if trip.prefer == "fastest" else set()
    way.applied |= {place.name for place in refused}
    way.time_difference = clock.time_difference(part, _clock_of(part.origin, start), _clock_of(part.destination, end))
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
    way.notes += [REPORTED] * any(service.reported for routing in routings for service in routing.services)
    way.notes += [HOW_TO_GET] * (not routings and airways.lacks_routes(start, end))
    way.notes += [*airways.problems, NO_FARES]
    return way


def offering_routes(answer: Answer, context: Context) -> Answer:
    """Offers the world's routes where a flight had to be estimated for want of them."""
    flights = (it for journey in answer.fields.get("journeys", ()) for it in journey["legs"] if it["mode"] == "air")
    ends = [it[end]["id"].removeprefix("iata:") for it in flights if "carrier" not in it for end in ("from", "to")]
    if ends and (airways := airways_of(context)).lacks_routes(*filter(None, map(airways.airport, ends))):
        return replace(answer, offer=WORLD_ROUTES)
    return answer


def _estimate(search: FlightSearch, via: Sequence[Place], most_stops: int) -> Routing:
    """A guess, where no route is held. If even the world's routes lack it, it probably needs a change of planes."""
    start, end = (max(airports, key=lambda it: it.fame) for airports in (search.origins, search.destinations))
    if via:
        return Routing((start, via[0], end))
    nonstop = is_likely_nonstop(start, end) and not search.airways.has_world_routes
    estimate = Routing((start, end))
    return estimate._replace(unplaced_change=estimate.km > LONGEST_NONSTOP_KM or bool(most_stops and not nonstop))


def _ruled_out(part: Part, airways: Airways) -> list[Place]:
    """The airports that are not to be used, and the places not to change in."""
    keys = [name_key(name) for name in part.trip.ruled_out if name not in MODE_NAMES]
    found = part.context.names.look_up(keys) if keys else {}
    places = places_among(bearers[0].thing for bearers in found.values() if bearers)
    return [
        place
        for place in places
        if place.name in part.trip.ruled_out
        and not airways.gateways(place).nearby
        and (place.kind == "airport" or place not in (part.origin, part.destination))
    ]


def _airports(part: Part, airways: Airways, shunned: Sequence[Place]) -> tuple[list[Place], list[Place]]:
    """An airport that both ends claim goes to the one that is not an area, or else to the nearer."""
    places = part.origin, part.destination
    origins, destinations = (list(airways.gateways(place, tuple(shunned)).airports) for place in places)
    for shared in set(origins) & set(destinations):
        if not any(map(is_area, places)) and straight_km(*places) < _NEIGHBOURS_KM:
            return [], []
        keeper = min(places, key=lambda place: (is_area(place), straight_km(place, shared)))
        (destinations if keeper is part.origin else origins).remove(shared)
    return origins, destinations


def _transfer(place: Place, airport: Place) -> float:
    return 0 if is_area(place) else straight_km(place, airport) / _TRANSFER_KMH * 60


def _clock_of(place: Place, airport: Place) -> Place:
    """What a time difference is said of. An area may have several zones, so its airport stands in."""
    if is_area(place) or place.kind == "airport" or not place.timezone:
        return airport._replace(name=code_of(airport))
    return place


def _chain(routing: Routing) -> str:
    start, *stops, end = routing.airports
    return f"{code_of(start)} to {code_of(end)}" + (f" via {codes(stops, 'and')}" if stops else "")


def _summary(part: Part, routing: Routing) -> str:
    changes = routing.changes
    how = f"with {CHANGE_MINUTES} min for {'each' if changes > 1 else 'the'} change" if changes else "nonstop"
    how = "with one change" if routing.unplaced_change else how
    how = how if changes or routing.services else "if flown nonstop"
    return f"{_chain(routing)} is {part.distance(routing.km)}, {about(routing.minutes)} {how} (an estimate)."


def _airport_note(part: Part, place: Place, airports: Sequence[Place], airways: Airways) -> list[str]:
    if place.kind == "airport":
        return [] if airways.is_scheduled(place) else [f"I know of no scheduled flights at {place.name}."]
    if airways.gateways(place).nearby or airports[0] not in airways.gateways(place).airports:
        main = airports[0]
        others = f", or else {codes(airports[1:])}" if airports[1:] else ""
        away = part.distance(straight_km(place, main))
        return [f"The nearest useful airport to {place.name} is {main.name} ({code_of(main)}), {away} away{others}."]
    if len(airports) > 1:
        return [f"The main airports for {place.name} are {codes(airports, 'and')}."]
    return [f"The main airport for {place.name} is {airports[0].name} ({codes(airports)})."] * (place.kind != "city")


def _list_routings(way: Way, part: Part, routings: list[Routing]) -> None:
    """One row and one journey for each nonstop airline, or for each connection."""
    nonstop = len(routings[0].airports) == 2
    groups: dict[object, list[Routing]] = {}
    for routing in routings:
        groups.setdefault(routing.services[0].name if nonstop else routing, []).append(routing)
    several_pairs = len({routing.airports for routing in routings}) > 1
    rows, by_date = [], dict[str, list[str]]()
    for group in groups.values():
        first, as_of = group[0], dated(group[0].services)
        airlines = ", then ".join(first.airlines)
        chains = ", ".join("-".join(map(code_of, routing.airports)) for routing in group)
        rows.append((airlines, chains, about(first.minutes), as_of.replace("as of ", "").removeprefix("routes ")))
        words = f"{airlines} ({'-'.join(map(code_of, first.airports))})" if several_pairs else airlines
        by_date.setdefault(as_of, []).append(words if nonstop else f"{chains} on {airlines} ({about(first.minutes)})")
        way.journeys.append(_journey(part, first))
    lists = (f"{listing(some_of(names, AIRLINES_NAMED))} ({as_of})" for as_of, names in by_date.items())
    way.options = f"{'Nonstop' if nonstop else 'Connections'}: {'; '.join(lists)}."
    way.table = Table(("Airline", "Route", "Time", "As of"), rows)
    firsts = (group[0].services[0] for group in groups.values())
    way.airlines = [service.airline for service in firsts if nonstop and not service.sold_by_one_of]
    services = [service for routing in routings for service in routing.services]
    way.sources += dict.fromkeys(service.source for service in services)
    if not nonstop and not part.trip.via:
        way.details.append(f"I know of no nonstop{_on_airlines(part.trip, airways_of(part.context))}.")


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
        names = list(dict.fromkeys(routing.airlines[0] for routing in others))
        said.append(f"Others fly it nonstop: {listing(some_of(names, AIRLINES_NAMED))} ({dated(others[0].services)}).")
    elif trip.max_stops == 0 and (others := search.connections(1)):
        said.append(f"With one stop there is {_chain(others[0])} ({dated(others[0].services)}).")
    if estimate.unplaced_change and estimate.km > LONGEST_NONSTOP_KM:
        said.append("It is beyond an airliner's range.")
    return said


def _journey(part: Part, routing: Routing) -> Json:
    minutes = routing.minutes
    leaves = clock.departure(part, routing.airports[0], routing.airports[-1], minutes)
    legs = []
    for number, (start, end) in enumerate(pairwise(routing.airports)):
        taken = minutes if routing.unplaced_change else flight_minutes(start, end)
        times = (leaves, clock.later(leaves, taken, end)) if leaves else ()
        legs.append(leg("air", start, end, routing.services[number].name if routing.services else "", times))
        leaves = clock.later(times[1], CHANGE_MINUTES, end) if times else None
    return part.journey(routing.km, minutes, legs) | ({"changes": routing.changes} if routing.changes else {})
