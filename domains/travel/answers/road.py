"""A part of a trip by car, taxi, bike or on foot."""

from itertools import pairwise
from math import ceil

from assistant import Json, listing
from domains.drives import about, drives_of, rounded, stand_ins, thinned
from domains.travel.answers import clock
from domains.travel.answers.links import map_link
from domains.travel.answers.straight import sources_of_places
from domains.travel.answers.way import Part, Way, leg
from kb.world.globe import Place
from kb.world.roads import Route

_OWN_POWER_KMH = {"bike": 16.0, "walk": 4.8}
_HOURS_A_DAY = {"bike": 6, "walk": 7}
DRIVING_HOURS_A_DAY = 9
_OVERTIME_HOURS = 3  # that one would add to a day rather than start another
_MOST_TOWNS = 5


def by_road(part: Part, mode: str) -> Way | None:
    """None where no road or car ferry that is held joins the ends."""
    trip, context = part.trip, part.context
    drives = drives_of(context)
    stops = part.spots()
    routes = [route for pair in pairwise(stops) if (route := drives.route(*pair))]
    by_shuttle = any(crossing.kind == "shuttle" for route in routes for crossing in route.crossings)
    if len(routes) < len(stops) - 1 or (by_shuttle and mode == "walk"):  # a car shuttle takes nobody on foot
        return None
    each_minutes = [rounded(_minutes(route, mode)) for route in routes]
    km, minutes = sum(route.km for route in routes), sum(each_minutes)
    start, end = stops[0], stops[-1]

    how = {"walk": "walking", "bike": "cycling"}.get(mode, "driving")
    summary = f"It is {part.distance(km)} by road, {about(minutes)} of {how} (an estimate)."
    way = Way(mode, summary, map_link(mode, start, end, stops[1] if trip.via else None), km, minutes)
    timing, way.applied = clock.timing(part, start, end, minutes)
    way.applied |= {"via", *["prefer"] * (trip.prefer == "fastest")}
    way.time_difference = clock.time_difference(part, start, end)
    highways = [] if mode in _OWN_POWER_KMH else _highways(routes)
    way.details = [*_course(part, routes, stops, highways), *_days(minutes, mode), *way.time_difference, *timing]
    way.notes = [*stand_ins(context, part.origin, trip.via, part.destination), *_limits(routes, mode)]
    way.journeys = [part.journey(km, minutes, _legs(part, mode, stops, each_minutes))]
    if highways:
        way.journeys[0]["highways"] = highways
    if crossings := [crossing.name for route in routes for crossing in route.crossings]:
        way.details.insert(0, f"It takes the {listing(crossings)}.")
        way.journeys[0]["crossings"] = crossings
    way.path = [thinned(route) for route in routes]
    way.sources = [*drives.sources, *sources_of_places(context, *stops)]
    return way


def _minutes(route: Route, mode: str) -> float:
    if mode not in _OWN_POWER_KMH:
        return route.minutes
    carried = [crossing for crossing in route.crossings if crossing.kind != "bridge"]
    km = route.km - sum(crossing.end.km - crossing.start.km for crossing in carried)
    return km / _OWN_POWER_KMH[mode] * 60 + sum(crossing.end.minutes - crossing.start.minutes for crossing in carried)


def _highways(routes: list[Route]) -> list[str]:
    """None unless they carry most of the way: one number out of many would mislead."""
    driven = [each for route in routes for each in route.highways().items()]
    enough = sum(km for _, km in driven) > sum(route.km for route in routes) / 2
    return list(dict.fromkeys(number for number, _ in driven)) if enough else []


def _course(part: Part, routes: list[Route], stops: list[Place], highways: list[str]) -> list[str]:
    drives, towns = drives_of(part.context), []
    for route, ends in zip(routes, pairwise(stops), strict=True):
        towns += [*(() if route.short_hop else drives.main_towns(route, ends, _MOST_TOWNS // len(routes))), ends[1]]
    said = [f"is mostly on {listing(highways)}"] if highways else []
    said += [f"passes {listing(town.name for town in towns[:-1])}"] if towns[:-1] else []
    return [f"The way {', and '.join(said)}."] if said else []


def _days(minutes: float, mode: str) -> list[str]:
    hours = _HOURS_A_DAY.get(mode, DRIVING_HOURS_A_DAY)
    return [f"At {hours} hours a day that is {ceil(minutes / 60 / hours):,} days."] * (
        minutes > (hours + _OVERTIME_HOURS) * 60
    )


def _limits(routes: list[Route], mode: str) -> list[str]:
    notes = []
    if any(route.short_hop for route in routes):
        notes.append("That is too short or too local for my road map, so it is worked out from the straight line.")
    elif mode in _OWN_POWER_KMH:
        notes.append("I hold only roads for cars, so the way on paths will differ.")
    else:
        notes.append("Driving times leave out breaks and traffic.")
    if any(crossing.kind != "bridge" for route in routes for crossing in route.crossings):
        notes.append("The wait for a crossing is not counted.")
    return notes


def _legs(part: Part, mode: str, stops: list[Place], each_minutes: list[int]) -> list[Json]:
    leaves = clock.departure(part, stops[0], stops[-1], sum(each_minutes))
    legs = []
    for (start, end), minutes in zip(pairwise(stops), each_minutes, strict=True):
        arrives = leaves and clock.later(leaves, minutes, end)
        legs.append(leg(mode, start, end, times=(leaves, arrives) if leaves and arrives else ()))
        leaves = arrives
    return legs
