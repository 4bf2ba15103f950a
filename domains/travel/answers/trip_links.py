"""The links for a whole itinerary."""

from collections.abc import Sequence

from domains.travel.answers.links import map_link
from domains.travel.answers.plan import Planned
from kb.world.globe import Place

_MOST_WAYPOINTS = 9  # that a map link takes


def trip_links(legs: Sequence[Planned]) -> dict[str, list[Planned]]:
    """The fewest links that cover every leg, each with its legs. Drives in a row share one, as a return flight does."""
    groups: list[list[Planned]] = []
    for each in legs:
        if groups and _goes_on(groups[-1], each):
            groups[-1].append(each)
        else:
            groups.append([each])
    return {_link_of(group): group for group in groups}


def _stops(drives: Sequence[Planned]) -> list[Place]:
    return [place for each in drives for place in (each.part.trip.via, each.part.destination) if place]


def _goes_on(group: Sequence[Planned], each: Planned) -> bool:
    last = group[-1]
    if last.part.destination != each.part.origin or last.way.mode != each.way.mode:
        return False
    if each.way.mode == "air":
        return len(group) == 1 and last.part.trip.returns and not each.stage.other_traveller
    return each.way.mode == "car" and len(_stops([*group, each])) <= _MOST_WAYPOINTS + 1


def _link_of(group: Sequence[Planned]) -> str:
    if len(group) == 1 or group[0].way.mode == "air":
        return group[0].way.link
    *through, end = _stops(group)
    return map_link("car", group[0].part.origin, end, *through)
