"""The airports that a place is reached by."""

from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Select, select

from kb.query.store import parameter
from kb.world.globe import Place, km_between
from kb.world.places import is_area, is_in, is_tagged, things_around
from kb.world.schema import links, things
from kb.world.store import KnowledgeBase

MOST_AIRPORTS = 5
MOST_NEARBY = 3

_LARGE_FAME, _SMALL_FAME = 5.0, 4.5
_FAME_BEHIND_THE_MAIN = 0.8
_SEARCH_KM = (150, 500, 2500)
_LEAST_EFFORT_KM = 20  # what it takes to get to even the nearest airport
_FARTHER_PER_FAME = 1.7  # how many times as far people go for an airport with one more point of fame
_NEARLY_AS_USEFUL = 1.25


class Gateways(NamedTuple):
    airports: tuple[Place, ...]  # the main one first
    nearby: bool = False  # the place has none of its own


class Airports:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def is_scheduled(self, airport: Place) -> bool:
        return airport.id in self._scheduled

    @cached_property
    def _scheduled(self) -> frozenset[int]:
        return frozenset(number for (number,) in self._kb.rows(_scheduled_airports))

    def gateways(self, place: Place, shunned: tuple[Place, ...] = ()) -> Gateways:
        if place.kind == "airport" and place not in shunned:
            return Gateways((place,))
        own = [Place(*row) for row in self._kb.rows(_serving, place=place.id)] if place.kind != "station" else []
        if is_area(place):
            own = list(dict.fromkeys(own + [Place(*row) for row in self._kb.rows(_inside, place=place.id)]))
        if not own:
            return Gateways(tuple(self._nearby(place, shunned)), nearby=True)
        least = min(_LARGE_FAME, own[0].fame - _FAME_BEHIND_THE_MAIN)
        main = [airport for airport in own if airport.fame >= least]
        if own[0].fame < _SMALL_FAME and place.kind == "city":
            main += [it for it in self._nearby(place, shunned) if it.fame > own[0].fame and it not in main]
        if place.kind == "city":  # Long Beach has an airport, though that of Los Angeles serves it too
            towns = dict(self._kb.rows(_home_towns, place=place.id))
            if towns.get(own[0].id, place.id) != place.id:
                named = (it for it in own if towns.get(it.id) == place.id or it.name.startswith(f"{place.name} "))
                main = list(dict.fromkeys([*named, *main]))
        if not (main := [airport for airport in main if airport not in shunned]):
            return Gateways(tuple(self._nearby(place, shunned)), nearby=True)
        return Gateways(tuple(main[:MOST_AIRPORTS]))

    def _nearby(self, place: Place, shunned: tuple[Place, ...]) -> list[Place]:
        """People go farther for a bigger airport, and less readily abroad."""

        def effort(airport: Place) -> float:
            abroad = place.country is not None and airport.country != place.country
            km = (km_between(place, airport) or 0) + _LEAST_EFFORT_KM
            return float(km * (1 + abroad) / _FARTHER_PER_FAME**airport.fame)

        if place.lat is None or place.lon is None:
            return []
        for km in _SEARCH_KM:
            around = things_around(self._kb, "airport", (place.lat, place.lon), km)
            if found := sorted((it for it in around if self.is_scheduled(it) and it not in shunned), key=effort):
                return [it for it in found[:MOST_NEARBY] if effort(it) <= effort(found[0]) * _NEARLY_AS_USEFUL]
        return []


def _serving() -> Select[Any]:
    serving = select(links.c.subject).where(links.c.relation == "serves", links.c.object == parameter("place"))
    return select(things).where(things.c.id.in_(serving)).order_by(things.c.fame.desc())


def _home_towns() -> Select[Any]:
    """Each airport that serves the place, and the town that it is in."""
    inside = select(links.c.subject, links.c.object).join(things, things.c.id == links.c.object)
    serving = _serving().with_only_columns(things.c.id).correlate(None)
    return inside.where(links.c.relation == "in", things.c.kind == "city", links.c.subject.in_(serving))


def _inside() -> Select[Any]:
    inside = select(things).where(things.c.kind == "airport", is_tagged("scheduled"), is_in(parameter("place")))
    return inside.order_by(things.c.fame.desc()).limit(MOST_AIRPORTS)


def _scheduled_airports() -> Select[Any]:
    return select(things.c.id).where(things.c.kind == "airport", is_tagged("scheduled"))
