"""The distance to the nearest of many points, without measuring to each of them."""

from collections.abc import Sequence
from functools import partial
from math import cos, dist, floor, radians, sin, sqrt

import numpy as np
from numpy.typing import NDArray

from kb.world.globe import Point, great_circle_km

Vector = tuple[float, float, float]

SPLIT = 4  # a square of the grid has this many smaller ones along each side, down to one degree
WIDEST = 64  # degrees
FEW = 60  # points, which a plain loop goes through sooner than NumPy does


class Nearest:
    """Each square of a grid, when first asked of, keeps the points that could be nearest to somewhere in it."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._points = points
        lat, lon = np.radians(np.array(points)).T
        self._vectors = np.column_stack((np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)))
        self._squares: dict[tuple[int, int, int], NDArray[np.intp]] = {}
        self._degrees: dict[tuple[int, int], dict[Vector, Point]] = {}

    def km(self, lat: float, lon: float) -> float:
        here = _vector(lat, lon)
        if (near := self._degrees.get(degree := (floor(lat), floor(lon)))) is None:
            if len(found := self._candidates(*degree, 1)) > FEW:
                return great_circle_km(lat, lon, *self._points[found[(self._vectors[found] @ here).argmax()]])
            vectors = map(tuple, self._vectors[found].tolist())
            near = self._degrees[degree] = dict(zip(vectors, map(self._points.__getitem__, found), strict=True))
        return great_circle_km(lat, lon, *near[min(near, key=partial(dist, here))])

    def _candidates(self, row: int, column: int, side: int) -> NDArray[np.intp]:
        if side > WIDEST:
            return np.arange(len(self._points))
        if (found := self._squares.get((row, column, side))) is None:
            around = self._candidates(row // SPLIT, column // SPLIT, side * SPLIT)
            middle = _vector((row + 0.5) * side, (column + 0.5) * side)
            chords = np.sqrt(np.abs(2 - 2 * (self._vectors[around] @ middle)))
            # Nowhere in the square is more than half a diagonal from its middle.
            found = self._squares[row, column, side] = around[chords <= chords.min() + sqrt(2) * radians(side) + 1e-6]
        return found


def _vector(lat: float, lon: float) -> Vector:
    lat, lon = radians(lat), radians(lon)
    return cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)
