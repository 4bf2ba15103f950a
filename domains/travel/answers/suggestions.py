"""Places to see on the way, and to go to for a day or a weekend."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap
from math import log10

from assistant import Answer, Context, Table, format_duration, thing_value
from domains.drives import about, drives_of, spot
from domains.places import straight_km
from domains.travel.answers.getaways import getaways
from domains.travel.answers.plan import Planned
from domains.travel.edits import DAY_OUT, WEEKEND_AWAY, Ask
from domains.travel.trip import Trip
from domains.travel.wording import place_name
from kb.world.drives import point_of
from kb.world.globe import Place, km_between
from kb.world.places import things_around
from kb.world.roads import Route, Waypoint

MOST_SHOWN = 6
_DETOUR_KM, _OWN_TOWN_KM = 50, 35
_APART_KM = 20  # between any two that are shown
_BIG_CITY, _BIG_CITY_KM = 5.3, 12  # its fame, and how far its own sights lie
_GETAWAY_APPEAL = 5.4  # on the scale of fame
_APPEAL = {"park": 0.7, "region": -0.3, "island": -0.8, "mountain": -0.4}
_MOST_KM_A_MINUTE = 1.6
_MOST_ROUTED = 24
_OUTING_MINUTES = {DAY_OUT: (35, 150), WEEKEND_AWAY: (75, 300)}
_SIGHTS = ("park", "landmark", "waterfall", "island", "lake", "mountain", "region")
_SCENERY = {"coast": ("coast", "island"), "nature": ("park", "waterfall", "lake", "mountain", "countryside")}
_PARTIAL = "These are from a short list of well-known places, so there will be others."


def driven_legs(legs: list[Planned], context: Context) -> Iterator[tuple[Planned, Route]]:
    """The legs that are driven, or could be where no mode was given."""
    for each in legs:
        if any(way.mode == "car" and way.minutes for way in each.ways):
            points: list[Waypoint] = []
            for route in filter(None, starmap(drives_of(context).route, pairwise(each.part.spots()))):
                km, minutes = (points[-1].km, points[-1].minutes) if points else (0, 0)
                points += [it._replace(km=it.km + km, minutes=it.minutes + minutes) for it in route.points]
            yield each, Route(tuple(points))


def not_a_drive() -> Answer:
    return Answer('I can tell that only for a drive. Say "by car" if it is one.', act="decline")


def suggested(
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


def _attractions(centre: tuple[float, float], km: float, context: Context) -> dict[Place, str]:
    """Each with what it is. The sights of a big city are not places to go to by themselves."""
    near = (place for kind in _SIGHTS for place in things_around(context.kb, kind, centre, km))
    found = {place: "sight" if place.kind == "landmark" else place.kind for place in near}
    here = Place(0, "", "", "", lat=centre[0], lon=centre[1])
    found |= {town: what for town, what in getaways(context).items() if straight_km(here, town) <= km}
    return {
        place: what
        for place, what in found.items()
        if what != "sight" or not things_around(context.kb, "city", point_of(place), _BIG_CITY_KM, least_fame=_BIG_CITY)
    }


def _appeal(place: Place, what: str) -> float:
    """A town's fame is its size, which says nothing of its charm. The centre of a wide area is a poor guide."""
    return _GETAWAY_APPEAL + place.fame / 10 if place.kind == "city" else place.fame + _APPEAL.get(what, 0)


def _spread(ranked: Iterable[Place]) -> list[Place]:
    chosen: list[Place] = []
    for place in ranked:
        if all(straight_km(place, other) > _APART_KM for other in chosen):
            chosen.append(place)
    return chosen[:MOST_SHOWN]


def sights(legs: list[Planned], context: Context) -> Answer:
    if not (drives := list(driven_legs(legs, context))):
        return not_a_drive()
    stops = [place for each in legs for place in (each.part.origin, each.part.destination)]
    found: dict[Place, tuple[str, float, str]] = {}
    for number, (each, route) in enumerate(drives):
        middle = route.halfway()
        for place, what in _attractions((middle.lat, middle.lon), route.km / 2 + _DETOUR_KM, context).items():
            is_a_stop = any(it == place or straight_km(it, place) < _OWN_TOWN_KM for it in stops)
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
    return suggested(_in_words(headline, rows), best, context, Table(("", "", ""), rows), headline)


def _in_words(headline: str, rows: list[tuple[str, str, str]]) -> str:
    return f"{headline} {'; '.join(f'{name} ({what}, {where})' for name, what, where in rows)}."


def outings(trip: Trip, ask: Ask, context: Context) -> Answer:
    if trip.origin is None:
        return Answer("Tell me where you start and I will look for places near it.", [])
    start, (least, most) = spot(trip.origin, context), _OUTING_MINUTES[ask.about]
    found = _attractions(point_of(start), most * _MOST_KM_A_MINUTE, context) if start.lat is not None else {}
    around = context.names.containing_or_within([it.id for it in found], [start.id])
    wanted = [it for it in found if found[it] in _SCENERY.get(ask.name, (found[it],)) and it.id not in around]
    away = [it for it in wanted if straight_km(start, it) > _OWN_TOWN_KM / 1.5]
    likely = sorted(away, key=lambda it: log10(km_between(start, it) or 1) / 2 - _appeal(it, found[it]))
    routes = {place: drives_of(context).route(start, place) for place in likely[:_MOST_ROUTED]}
    minutes = {place: route.minutes for place, route in routes.items() if route and least <= route.minutes <= most}
    best = sorted(_spread(minutes), key=minutes.__getitem__)
    if not best:
        text = f"I hold no such place within {format_duration(most)} of {start.name} by car, though there will be some."
        return Answer(text, act="decline")
    rows = [(place_name(place), found[place], about(minutes[place])) for place in best]
    headline = f"For a {ask.about} from {start.name}, by car:"
    return suggested(_in_words(headline, rows), best, context, Table(("", "", ""), rows), headline)
