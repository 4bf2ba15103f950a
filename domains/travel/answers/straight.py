"""The distance as the crow flies, which can be given where no route can."""

from itertools import pairwise

from assistant import Context, Source
from domains.drives import spot, stand_ins
from domains.places import straight_km
from domains.travel.answers.links import map_link
from domains.travel.answers.way import Part, Way, line_through
from kb.world.globe import Place
from kb.world.places import is_area

_POINTS = frozenset(("city", "borough", "airport", "landmark", "mountain", "station"))
_VAGUE = frozenset(("range", "desert"))  # they have no edge that maps agree on
_MIDDLES_OFF_ROAD = _VAGUE | {"sea", "ocean", "river"}
_TOUCHING_KM = 5  # outlines are no truer than this


def sources_of_places(context: Context, *places: Place) -> list[Source]:
    return [context.kb.sources[place.source] for place in places if place.source in context.kb.sources]


def is_driven_to(place: Place) -> bool:
    """Whether the road to its centre says anything of how far away it is."""
    return not is_area(place) and place.kind not in _MIDDLES_OFF_ROAD


def straight_line(part: Part, mode: str) -> Way:
    """The little that can be said with no route. Areas are measured from their centres where those are held."""
    places = part.origin, part.trip.via, part.destination
    ends = [place if place.lat is not None else spot(place, part.context) for place in places if place]
    way = Way(mode, "", map_link(mode, part.origin, part.destination, part.trip.via))
    if unplaced := [end for end in ends if end.lat is None]:
        way.summary = f"I don't hold a position for {unplaced[0].name}, so name a town there."
        return way
    way.km = sum(straight_km(one, other) for one, other in pairwise(ends))
    lines = "straight lines" if part.trip.via else "a straight line"
    way.summary = f"It is {part.distance(way.km)} in {lines}{', centre to centre' * any(map(is_area, ends))}."
    if not mode and not part.trip.via and not {end.kind for end in ends} <= _POINTS:
        _between_outlines(way, part)
    way.notes = stand_ins(part.context, *(place for place in places if place and place.lat is None))
    way.path, way.sources, way.applied = [line_through(*ends)], sources_of_places(part.context, *ends), {"via"}
    return way


def _between_outlines(way: Way, part: Part) -> None:
    """A lake or a country is as far away as its nearest point."""
    from kb.world.shapes import km_apart

    if way.km is None or (km := km_apart(part.origin, part.destination)) is None:
        return
    middles = f"Centre to centre it is {part.distance(way.km)}."
    way.km = km if km > _TOUCHING_KM else 0.0
    nearest = f"It is about {part.distance(km)} in a straight line between their nearest points"
    way.summary = f"{nearest if way.km else 'They touch, or one lies in the other'}. {middles}"
    if not _VAGUE.isdisjoint((part.origin.kind, part.destination.kind)):
        way.details.append("A range or desert has no sharp edge, so that may be out by tens of kilometres.")
