"""What geography and travel both need for a drive."""

from typing import TYPE_CHECKING

from assistant import Context, format_duration
from kb.world.globe import Place
from kb.world.places import is_area

if TYPE_CHECKING:
    from kb.world.drives import Drives
    from kb.world.roads import Route

_POINTS_ON_A_MAP = 60


def _open_drives(context: Context) -> "Drives":
    from kb.world.drives import Drives  # most questions need no roads

    return Drives(context.kb)


def drives_of(context: Context) -> "Drives":
    return context.resource(_open_drives)


def spot(place: Place, context: Context) -> Place:
    """The place itself, or the town that stands for an area. It may still lack coordinates."""
    return (drives_of(context).main_town(place) or place) if is_area(place) else place


def stand_ins(context: Context, *places: Place | None) -> list[str]:
    towns = {place: spot(place, context) for place in places if place}
    return [f"For {place.name} I took {town.name}." for place, town in towns.items() if town.name != place.name]


def rounded(minutes: float) -> int:
    """An estimate, no finer than it deserves."""
    step = 1 if minutes < 30 else 5
    return max(round(minutes / step) * step, 1)


def about(minutes: float) -> str:
    return f"about {format_duration(rounded(minutes))}"


def thinned(route: "Route") -> list[list[float]]:
    """Its course, for a map."""
    points = [*route.points[: -1 : len(route.points) // _POINTS_ON_A_MAP + 1], route.points[-1]]
    return [[round(point.lat, 3), round(point.lon, 3)] for point in points]
