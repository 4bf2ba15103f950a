"""Flat-earth geometry, good over the few dozen km of one stretch of road."""

from math import cos, hypot, radians

from kb.world.globe import EARTH_RADIUS_KM, Point

KM_PER_DEGREE = radians(EARTH_RADIUS_KM)


def km_per_degree_east(lat: float) -> float:
    return KM_PER_DEGREE * cos(radians(lat))


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def closest_approach(point: Point, start: Point, end: Point) -> tuple[float, float]:
    """How many km the segment passes from the point, and at what share of its length."""
    east = km_per_degree_east(point[0])
    x, y = (start[1] - point[1]) * east, (start[0] - point[0]) * KM_PER_DEGREE
    dx, dy = (end[1] - start[1]) * east, (end[0] - start[0]) * KM_PER_DEGREE
    share = -(x * dx + y * dy) / (dx * dx + dy * dy or 1.0)
    share = 0.0 if share < 0 else 1.0 if share > 1 else share
    return hypot(x + dx * share, y + dy * share), share
