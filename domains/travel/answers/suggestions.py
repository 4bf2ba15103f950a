"""Places to stop for the night, to see on the way, and to go to for a day or a weekend."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap
from math import ceil, log10

from assistant import Answer, Context, Table, format_duration, listing, thing_value
from domains.drives import about, drives_of, spot
from domains.travel.answers.getaways import getaways
from domains.travel.answers.plan import Planned
from domains.travel.edits import Ask
from domains.travel.trip import Trip
from domains.travel.wording import place_name
from kb.world.drives import point_of
from kb.world.globe import Place, km_between
from kb.world.places import things_around
from kb.world.roads import Route, Waypoint

DAY_MINUTES = 9 * 60  # at the wheel
MOST_SHOWN = 6
_BED_KM, _DETOUR_KM, _OWN_TOWN_KM = 25, 50, 35
_OUTING_MINUTES = {"day out": (35, 150), "weekend away": (75, 300)}
_SIGHTS = {
    "park": "park",
    "landmark": "sight",
    "waterfall": "waterfall",
    "island": "island",
    "lake": "lake",
    "mountain": "mountain",
    "region": "region",
}
_SCENERY = {"coast": ("coast", "island"), "nature": ("park", "waterfall", "lake", "mountain", "countryside")}
_PARTIAL = "These are from a short list of well-known places, so there will be others."


def _drives(legs: list[Planned], context: Context) -> Iterator[tuple[Planned, Route]]:
    """The legs that are driven, or could be where no mode was given."""
    for each in legs:
        if any(way.mode == "car" and way.minutes for way in each.ways):
            stops = [spot(it, context) for it in (each.part.origin, each.part.trip.via, each.part.destination) if it]
            points: list[Waypoint] = []
            for route in filter(None, starmap(drives_of(context).route, pairwise(stops))):
                km, minutes = (points[-1].km, points[-1].minutes) if points else (0, 0)
                points += [it._replace(km=it.km + km, minutes=it.minutes + minutes) for it in route.points]
            yield each, Route(tuple(points))


def _not_a_drive() -> Answer:
    return Answer('I can tell that only for a drive. Say "by car" if it is one.', act="decline")


def _listed(
    text: str, places: Iterable[Place], context: Context, table: Table | None = None, headline: str = ""
) -> Answer:
    places = tuple(dict.fromkeys(places))
    return Answer(
        text,
        [thing_value(place) for place in places],
        headline=headline or None,
        table=table,
        fields={"restates": True},
        focus=places,
        sources=lambda: drives_of(context).sources,
        caveats=(_PARTIAL,) * bool(table),
    )


def night_stops(legs: list[Planned], context: Context) -> Answer:
    """Even days of at most nine hours. Whoever asks of a shorter drive gets the middle of the longest."""
    if not (drives := list(_drives(legs, context))):
        return _not_a_drive()
    long = [it for it in drives if it[1].minutes > DAY_MINUTES] or [max(drives, key=lambda it: it[1].minutes)]
    said, towns = [], list[Place]()
    for each, route in long:
        days = max(ceil(route.minutes / DAY_MINUTES), 2)
        stops = dict(
            filter(None, (_overnight_town(route, route.minutes * day / days, context) for day in range(1, days)))
        )
        if not stops or route.minutes < 120:
            said.append(f"{each.ends} is {about(route.minutes)}, and I know of no good place to break it.")
            continue
        reached = [0, *(point.minutes for point in stops.values()), route.minutes]
        lengths = [about(end - start).removeprefix("about ") for start, end in pairwise(reached)]
        names = "; then ".join(map(place_name, stops))
        said.append(f"Stop in {names}. That splits {each.ends} into days of about {listing(lengths)}.")
        said += ["It can also be driven in one day."] * (route.minutes <= DAY_MINUTES)
        towns += stops
    return _listed(" ".join(said), towns, context)


def _overnight_town(route: Route, minutes: float, context: Context) -> tuple[Place, Waypoint] | None:
    """A town to sleep in, about so far along. One of ten times the size may be 45 minutes further off."""
    reach = min(90, route.minutes / 6)
    middle = min(route.points, key=lambda point: abs(point.minutes - minutes))
    towns = things_around(context.kb, "city", (middle.lat, middle.lon), reach * 2, least_fame=3)[:80]
    passed = [(town, point) for town in towns if (point := route.passing(point_of(town), _BED_KM))]
    near = [entry for entry in passed if abs(entry[1].minutes - minutes) <= reach]
    return max(near, key=lambda entry: entry[0].fame - abs(entry[1].minutes - minutes) / 45, default=None)


def _attractions(centre: tuple[float, float], km: float, context: Context) -> dict[Place, str]:
    """Each with what it is. The sights of a big city are not places to go to by themselves."""
    found = {place: what for kind, what in _SIGHTS.items() for place in things_around(context.kb, kind, centre, km)}
    here = Place(0, "", "", "", lat=centre[0], lon=centre[1])
    found |= {town: what for town, what in getaways(context).items() if (km_between(here, town) or 0) <= km}
    return {
        place: what
        for place, what in found.items()
        if what != "sight" or not things_around(context.kb, "city", point_of(place), 12, least_fame=5.3)
    }


def _appeal(place: Place, what: str) -> float:
    """A town's fame is its size, which says nothing of its charm. The centre of a wide area is a poor guide."""
    return (
        5.4 + place.fame / 10
        if place.kind == "city"
        else place.fame + {"park": 0.7, "region": -0.3, "island": -0.8, "mountain": -0.4}.get(what, 0)
    )


def _spread(ranked: Iterable[Place]) -> list[Place]:
    chosen: list[Place] = []
    for place in ranked:
        if all((km_between(place, other) or 0) > 20 for other in chosen):
            chosen.append(place)
    return chosen[:MOST_SHOWN]


def sights(legs: list[Planned], context: Context) -> Answer:
    if not (drives := list(_drives(legs, context))):
        return _not_a_drive()
    stops = [place for each in legs for place in (each.part.origin, each.part.destination)]
    found: dict[Place, tuple[str, float, str]] = {}
    for number, (each, route) in enumerate(drives):
        middle = route.halfway()
        for place, what in _attractions((middle.lat, middle.lon), route.km / 2 + _DETOUR_KM, context).items():
            is_a_stop = any(it == place or (km_between(it, place) or 0) < _OWN_TOWN_KM for it in stops)
            point = None if is_a_stop or what == "region" else route.passing(point_of(place), _DETOUR_KM)
            if point and point.km > _OWN_TOWN_KM / 2:
                where = f"{about(point.minutes)} from {each.part.origin.name}"
                found.setdefault(place, (what, number + point.km / (route.km + 1), where))
    best = sorted(_spread(sorted(found, key=lambda it: -_appeal(it, found[it][0]))), key=lambda it: found[it][1])
    if not best:
        towns = [said for each in legs for way in each.ways for said in way.details if "passes" in said]
        return Answer(" ".join(["I hold no sights near that road.", *towns[:1]]), [], fields={"restates": True})
    rows = [(place.name, found[place][0], found[place][2]) for place in best]
    headline = f"On the way, or up to {drives[0][0].part.distance(_DETOUR_KM)} off the road:"
    return _listed(_in_words(headline, rows), best, context, Table(("", "", ""), rows), headline)


def _in_words(headline: str, rows: list[tuple[str, str, str]]) -> str:
    return f"{headline} {'; '.join(f'{name} ({what}, {where})' for name, what, where in rows)}."


def outings(trip: Trip, ask: Ask, context: Context) -> Answer:
    if trip.origin is None:
        return Answer("Tell me where you start and I will look for places near it.", [])
    start, (least, most) = spot(trip.origin, context), _OUTING_MINUTES[ask.about]
    found = _attractions(point_of(start), most * 1.6, context) if start.lat is not None else {}
    around = context.names.containing_or_within([it.id for it in found], [start.id])
    wanted = [it for it in found if found[it] in _SCENERY.get(ask.name, (found[it],)) and it.id not in around]
    away = [it for it in wanted if (km_between(start, it) or 0) > _OWN_TOWN_KM / 1.5]
    likely = sorted(away, key=lambda it: log10(km_between(start, it) or 1) / 2 - _appeal(it, found[it]))[:24]
    routes = {place: drives_of(context).route(start, place) for place in likely}
    minutes = {place: route.minutes for place, route in routes.items() if route and least <= route.minutes <= most}
    best = sorted(_spread(minutes), key=minutes.__getitem__)
    if not best:
        text = f"I hold no such place within {format_duration(most)} of {start.name} by car, though there will be some."
        return Answer(text, act="decline")
    rows = [(place_name(place), found[place], about(minutes[place])) for place in best]
    headline = f"For a {ask.about} from {start.name}, by car:"
    return _listed(_in_words(headline, rows), best, context, Table(("", "", ""), rows), headline)
