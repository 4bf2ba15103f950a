"""Looks up places by position, and the town that stands for an area."""

from functools import cached_property
from math import ceil, cos, degrees, floor, radians
from typing import Any

from sqlalchemy import ColumnElement, Select, exists, func, select

from kb.query.store import listed, parameter
from kb.world.globe import EARTH_RADIUS_KM, Place, Point, great_circle_km
from kb.world.schema import links, measures, names, tags, things
from kb.world.store import KnowledgeBase

_AREAS = frozenset(("continent", "country", "territory", "state", "district", "group", "island", "region"))


def is_area(place: Place) -> bool:
    """Whether it is too large to be the end of a journey."""
    return place.kind in _AREAS


def is_tagged(tag: str) -> ColumnElement[bool]:
    return exists().where(tags.c.tag == tag, tags.c.thing == things.c.id)


def is_in(place: ColumnElement[Any]) -> ColumnElement[bool]:
    return exists().where(links.c.relation == "in", links.c.subject == things.c.id, links.c.object == place)


def things_between(
    kb: KnowledgeBase, kind: str, low: Point, high: Point, least_fame: float = 0, most: int = -1
) -> list[Place]:
    """Those in the box with these corners, the best known first."""
    box = {"south": low[0], "west": low[1], "north": high[0], "east": high[1]}
    rows, columns = _whole_degrees(low[0], high[0]), _whole_degrees(low[1], high[1])
    found = kb.rows(_in_box, kind=kind, fame=least_fame, most=most, rows=rows, columns=columns, **box)
    return [Place(*row) for row in found]


def degrees_spanned(lat: float, km: float) -> Point:
    """How many degrees of latitude, and at most of longitude, lie within that distance."""
    north = degrees(km / EARTH_RADIUS_KM)
    return north, north / cos(radians(min(abs(lat) + north, 89.9)))


def things_around(kb: KnowledgeBase, kind: str, centre: Point, km: float, least_fame: float = 0) -> list[Place]:
    """Those within a straight line of that length, the best known first."""
    lat, lon = centre
    north, east = degrees_spanned(lat, km)
    west, east = (lon - east, lon + east) if abs(lon) + east <= 180 else (-180, 180)
    found = things_between(kb, kind, (lat - north, west), (lat + north, east), least_fame)
    return [thing for thing in found if great_circle_km(lat, lon, thing.lat or 0, thing.lon or 0) <= km]


def main_town(kb: KnowledgeBase, area: Place) -> Place | None:
    """The best-known town in it."""
    rows = kb.rows(_main_major_town, area=area.id) or kb.rows(_main_town, area=area.id)
    return Place(*rows[0]) if rows else None


def capital_of(kb: KnowledgeBase, area: Place) -> Place | None:
    """Of several capitals, the best known."""
    return next((Place(*row) for row in kb.rows(_capital, area=area.id)), None)


def largest_town(kb: KnowledgeBase, area: Place) -> Place | None:
    return next((Place(*row) for row in kb.rows(_largest_town, area=area.id)), None)


def iso_codes(kb: KnowledgeBase, place: Place) -> tuple[str, str]:
    """Of the country and the state that a place is or lies in, as "US" and "TX". Each is empty if there is none."""
    keys = [place.key, *(key for thing in place.within for (key,) in kb.rows(_key, thing=thing))]
    country, _, state = next((key[4:] for key in keys if key.startswith("iso:")), "").partition("-")
    return country, state


class OtherNames:
    """A town's further names. The names are indexed only by their spelling, so all are read at the first call."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def __call__(self, town: Place) -> list[str]:
        return self._by_thing[town.id].split(",") if town.id in self._by_thing else []

    @cached_property
    def _by_thing(self) -> dict[int, str]:
        return dict(self._kb.rows(_other_names))


def _whole_degrees(least: float, greatest: float) -> list[int]:
    """All that a number between the two can be rounded to."""
    return list(range(ceil(least - 0.5), floor(greatest + 0.5) + 1))


def _unindexed_kind() -> ColumnElement[Any]:
    """Joined to "" the kind cannot use its indexes, which would have SQLite go through most towns."""
    return things.c.kind.concat("")


def _in_box() -> Select[Any]:
    """Through the index things_by_degree, which leaves out the lesser places of each square degree unread."""
    order = things.c.fame.desc(), things.c.lat, things.c.lon
    best = (
        select(things.c.id)
        .where(func.round(things.c.lat).in_(listed("rows")), func.round(things.c.lon).in_(listed("columns")))
        .where(_unindexed_kind() == parameter("kind"), things.c.fame >= parameter("fame"))
        .where(things.c.lat.between(parameter("south"), parameter("north")))
        .where(things.c.lon.between(parameter("west"), parameter("east")))
        .order_by(*order)
        .limit(parameter("most"))
        .subquery()
    )
    return select(things).join(best, best.c.id == things.c.id).order_by(*order)


def _best_town(among: Select[Any]) -> Select[Any]:
    towns = select(things).where(things.c.id.in_(among), _unindexed_kind() == "city")
    return towns.order_by(things.c.fame.desc()).limit(1)


def _main_major_town() -> Select[Any]:
    return _best_town(select(tags.c.thing).where(tags.c.tag == "major")).where(is_in(parameter("area")))


def _linked_to_the_area(relation: str) -> Select[Any]:
    return select(links.c.subject).where(links.c.relation == relation, links.c.object == parameter("area"))


def _main_town() -> Select[Any]:
    return _best_town(_linked_to_the_area("in"))


def _capital() -> Select[Any]:
    seats = _linked_to_the_area("capital")
    return select(things).where(things.c.id.in_(seats)).order_by(things.c.fame.desc()).limit(1)


def _largest_town() -> Select[Any]:
    inside = _linked_to_the_area("in")
    people = select(measures.c.value).where(measures.c.measure == "population", measures.c.thing == things.c.id)
    return _best_town(inside).order_by(None).order_by(people.scalar_subquery().desc())


def _key() -> Select[Any]:
    return select(things.c.key).where(things.c.id == parameter("thing"))


def _other_names() -> Select[Any]:
    joined = select(names.c.thing, func.group_concat(names.c.name))  # keys hold no commas
    return joined.where(names.c.style.in_(("alias", "foreign"))).group_by(names.c.thing)
