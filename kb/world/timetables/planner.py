"""Answers a query from one feed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Literal

from kb.query.spelling import name_key
from kb.world.globe import Place
from kb.world.imports import schema
from kb.world.timetables.approach import NEVER
from kb.world.timetables.ends import km_to, stations_for
from kb.world.timetables.feed import Feed, Station
from kb.world.timetables.journeys import MOST_CHANGES, Coverage, Journey, Leg, Query, Window
from kb.world.timetables.rounds import Ride
from kb.world.timetables.schedule import Schedule
from kb.world.timetables.search import Rides, Search
from kb.world.zones import time_zone

_NAME_KM = 1
_SLOW_FACTOR, _SLOW_MINUTES = 2, 30
_SEARCHABLE_YEARS = range(2, 9999)  # days either side of the window must exist too


def plan(
    feed: Feed, query: Query, other_names: Callable[[Place], Iterable[str]]
) -> Iterator[tuple[Coverage, list[Journey]]]:
    """Nothing where the feed lacks a station at either end."""
    feed.trim()
    mode = None if query.mode == "transit" else query.mode
    origins, destinations = _ends(feed, query, other_names, mode)
    window = query.depart or query.arrive
    if not (origins and destinations and window):
        return
    status, (first, last) = _status(feed, window), feed.main_days
    # A vehicle that set out on the feed's last day may still be running.
    has_just_expired = timedelta() < window.start.date() - feed.last_day <= timedelta(hours=schema.LATEST_HOUR)
    journeys, complete = list[Journey](), True
    if (status == "valid" or has_just_expired) and window.start.year in _SEARCHABLE_YEARS:
        journeys, complete = _searched(Schedule(feed, mode, mirrored=not query.depart), query, origins, destinations)
    thin = window.end.date() < first or window.start.date() > last
    starts, ends = (tuple(station.thing for station in some) for some in (origins, destinations))
    coverage = Coverage(feed.name, status, feed.first_day, feed.last_day, feed.main_days, thin, starts, ends, complete)
    yield coverage, list(_worth_showing(journeys, by_arrival=not query.depart))


def _searched(
    schedule: Schedule, query: Query, origins: list[Station], destinations: list[Station]
) -> tuple[list[Journey], bool]:
    """With whether the search for changes covered the whole window."""
    feed, mirrored = schedule.feed, schedule.mirrored
    now = _minute_of(query.now, origins[0].thing.timezone) if query.now else -NEVER
    arriving = _instants(query.arrive, destinations[0].thing.timezone) if query.arrive else (-NEVER, NEVER)
    starts, ends = _distances(query.origin, origins), _distances(query.destination, destinations)
    if query.depart:
        first, last = _instants(query.depart, origins[0].thing.timezone)
        search = Search(schedule, starts, ends, max(first, now), last)
    else:
        search = Search(schedule, ends, starts, ~arriving[1], ~arriving[0])
    found: list[Rides] = [(ride,) for ride in search.direct(query.latest and not mirrored)]
    found += search.with_changes(min(query.max_changes, MOST_CHANGES) + 1)
    stops = {ride.course.stops[at] for rides in found for ride in rides for at in (ride.board, ride.alight)}
    stations = feed.stations_at(stops)
    journeys = []
    for rides in found:
        legs = tuple(_leg(ride, stations, mirrored) for ride in (rides[::-1] if mirrored else rides))
        journey = Journey(legs, feed.name, len(legs) == 1 and (query.latest or mirrored))
        if journey.depart.timestamp() >= now and (mirrored or arriving[0] <= journey.arrive.timestamp() <= arriving[1]):
            journeys.append(journey)
    return journeys, search.complete


def _ends(
    feed: Feed, query: Query, other_names: Callable[[Place], Iterable[str]], mode: str | None
) -> tuple[list[Station], list[Station]]:
    """A station that both places claim goes to the nearer."""
    places = query.origin, query.destination
    origins, destinations = (
        stations_for(feed, place, () if place.kind == "station" else other_names(place), mode) for place in places
    )
    shared = {station.thing.id for station in origins} & {station.thing.id for station in destinations}

    def own(stations: list[Station], place: Place, other: Place) -> list[Station]:
        return [it for it in stations if it.thing.id not in shared or km_to(place, it) < km_to(other, it)]

    return own(origins, *places), own(destinations, *places[::-1])


def _distances(place: Place, stations: list[Station]) -> dict[int, float]:
    """A station that carries the place's name counts as nearer than a street corner beside it."""
    name = name_key(place.name)
    return {stop: km_to(place, it) - _NAME_KM * (name in it.key) for it in stations for stop in it.stops}


def _status(feed: Feed, window: Window) -> Literal["valid", "expired", "not_yet_valid"]:
    if window.start.date() > feed.last_day:
        return "expired"
    return "not_yet_valid" if window.end.date() < feed.first_day else "valid"


def _minute_of(now: datetime, timezone: str | None) -> int:
    return int(now.replace(second=0, tzinfo=now.tzinfo or time_zone(timezone or "UTC")).timestamp())


def _instants(window: Window, timezone: str | None) -> tuple[int, int]:
    """A clock time that happens twice, or never, is read so as to widen the window."""
    zone = time_zone(timezone or "UTC")
    starts, ends = (
        [int(time.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1)]
        for time in (window.start, window.end.replace(second=59))
    )
    return min(starts), max(ends)


def _leg(ride: Ride, stations: Mapping[int, Place], mirrored: bool) -> Leg:
    course, board, alight, depart, arrive = ride.course, ride.board, ride.alight, ride.departure, ride.arrival
    new_trips = course.new_trips(board, alight)
    scheduled = course.departures[board * course.trips + ride.run.trip]
    if mirrored:
        scheduled = ~course.arrivals[alight * course.trips + ride.run.trip]
        board, alight, depart, arrive = alight, board, ~arrive, ~depart
    origin, destination = stations[course.stops[board]], stations[course.stops[alight]]
    number, headsign = course.number_and_headsign(ride.run)
    boarding, alighting = course.rules[board], course.rules[alight]
    return Leg(
        course.mode,
        course.carrier,
        " / ".join(dict.fromkeys(course.route.split(schema.BETWEEN_TRIPS)[: new_trips + 1])),
        number,
        headsign,
        origin,
        destination,
        datetime.fromtimestamp(depart, time_zone(origin.timezone or "UTC")),
        datetime.fromtimestamp(arrive, time_zone(destination.timezone or "UTC")),
        km=(course.metres[alight] - course.metres[board]) / 1000,
        estimated=bool(course.headways or (boarding | alighting) & schema.UNTIMED),
        every_minutes=course.headways[ride.run.trip] / 60 if course.headways else None,
        on_request=bool(boarding & schema.PICKUP_ON_REQUEST or alighting & schema.DROP_OFF_ON_REQUEST),
        stays_aboard=bool(new_trips),
        after_midnight=scheduled + (course.spans[ride.run.trip] if course.spans else 0) >= schema.DAY,
    )


def _worth_showing(journeys: list[Journey], by_arrival: bool) -> Iterator[Journey]:
    """Leaves out changes that repeat a journey by headways, or are far slower than one that gets there first."""
    services = set()
    quickest = float("inf")
    for journey in sorted(journeys, key=lambda it: -it.depart.timestamp() if by_arrival else it.arrive.timestamp()):
        service = tuple((leg.carrier, leg.route) for leg in journey.legs) if journey.every_minutes else object()
        if len(journey.legs) == 1 or (
            service not in services and journey.minutes <= quickest * _SLOW_FACTOR + _SLOW_MINUTES
        ):
            yield journey
        services.add(service)
        quickest = min(quickest, journey.minutes)
