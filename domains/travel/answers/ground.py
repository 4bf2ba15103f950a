"""Where a journey over land starts and ends."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise

from assistant import Context, Source, Thing, km_between
from domains.travel.answers.links import map_link
from domains.travel.answers.way import Part, Way, line_through
from kb.places import is_area, main_town


def _main_towns(context: Context) -> Callable[[Thing], Thing | None]:
    return lru_cache(256)(partial(main_town, context.kb))


def spot(place: Thing, context: Context) -> Thing:
    """The place itself, or the town that stands for an area. It may still lack coordinates."""
    return (context.resource(_main_towns)(place) or place) if is_area(place) else place


def stand_ins(context: Context, *places: Thing | None) -> list[str]:
    towns = {place: spot(place, context) for place in places if place}
    return [f"For {place.name} I took {town.name}." for place, town in towns.items() if town.name != place.name]


def sources_of(context: Context, *places: Thing) -> list[Source]:
    return [context.kb.sources[place.source] for place in places if place.source in context.kb.sources]


def straight_line(part: Part, mode: str) -> Way:
    """The little that can be said with no route. Areas are measured from their centres where those are held."""
    places = part.origin, part.trip.via, part.destination
    ends = [place if place.lat is not None else spot(place, part.context) for place in places if place]
    way = Way(mode, "", map_link(mode, part.origin, part.destination, part.trip.via))
    if unplaced := [end for end in ends if end.lat is None]:
        way.summary = f"I don't hold a position for {unplaced[0].name}, so name a town there."
        return way
    way.km = sum(km_between(one, other) or 0 for one, other in pairwise(ends))
    lines = "straight lines" if part.trip.via else "a straight line"
    way.summary = f"It is {part.distance(way.km)} in {lines}{', centre to centre' * any(map(is_area, ends))}."
    way.notes = stand_ins(part.context, *(place for place in places if place and place.lat is None))
    way.path, way.sources, way.applied = [line_through(*ends)], sources_of(part.context, *ends), {"via"}
    return way
