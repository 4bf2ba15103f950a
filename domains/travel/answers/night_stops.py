"""Where to break a long drive for the night."""

from itertools import pairwise
from math import ceil

from assistant import Answer, Context, listing
from domains.drives import about
from domains.travel.answers.plan import Planned
from domains.travel.answers.road import DRIVING_HOURS_A_DAY
from domains.travel.answers.suggestions import driven_legs, not_a_drive, suggested
from domains.travel.wording import place_name
from kb.world.drives import point_of
from kb.world.globe import Place
from kb.world.places import things_around
from kb.world.roads import Route, Waypoint

DAY_MINUTES = DRIVING_HOURS_A_DAY * 60
SHORTEST_BROKEN_MINUTES = 120
_OFF_ROAD_KM = 25
_LEEWAY_MINUTES = 90  # either side of the even split, and less on a short drive
_MINUTES_PER_FAME = 45  # a town of ten times the size may be so much further from it
_SMALLEST_TOWN, _MOST_TOWNS = 3, 80


def night_stops(legs: list[Planned], context: Context) -> Answer:
    """Even days of at most nine hours. Whoever asks of a shorter drive gets the middle of the longest."""
    if not (drives := list(driven_legs(legs, context))):
        return not_a_drive()
    long = [it for it in drives if it[1].minutes > DAY_MINUTES] or [max(drives, key=lambda it: it[1].minutes)]
    said, towns = [], list[Place]()
    for each, route in long:
        days = max(ceil(route.minutes / DAY_MINUTES), 2)
        found = (_overnight_town(route, route.minutes * day / days, context) for day in range(1, days))
        stops = dict(filter(None, found))
        if not stops or route.minutes < SHORTEST_BROKEN_MINUTES:
            said.append(f"{each.ends} is {about(route.minutes)}, and I know of no good place to break it.")
            continue
        reached = [0, *(point.minutes for point in stops.values()), route.minutes]
        lengths = [about(end - start).removeprefix("about ") for start, end in pairwise(reached)]
        names = "; then ".join(map(place_name, stops))
        said.append(f"Stop in {names}. That splits {each.ends} into days of about {listing(lengths)}.")
        said += ["It can also be driven in one day."] * (route.minutes <= DAY_MINUTES)
        towns += stops
    return suggested(" ".join(said), towns, context)


def _overnight_town(route: Route, minutes: float, context: Context) -> tuple[Place, Waypoint] | None:
    """A town to sleep in, about so far along."""
    reach = min(_LEEWAY_MINUTES, route.minutes / 6)
    middle = min(route.points, key=lambda point: abs(point.minutes - minutes))
    towns = things_around(context.kb, "city", (middle.lat, middle.lon), reach * 2, least_fame=_SMALLEST_TOWN)
    passed = [(town, point) for town in towns[:_MOST_TOWNS] if (point := route.passing(point_of(town), _OFF_ROAD_KM))]
    near = [entry for entry in passed if abs(entry[1].minutes - minutes) <= reach]
    return max(near, key=lambda it: it[0].fame - abs(it[1].minutes - minutes) / _MINUTES_PER_FAME, default=None)
