"""The distance to the nearest of many points, without measuring to each of them."""

from collections.abc import Callable, Sequence
from itertools import repeat
from math import acos, asin, cos, dist, floor, pi, radians, sin, sqrt

import numpy as np
from numpy.typing import NDArray

from kb.world.globe import EARTH_RADIUS_KM, Point

Array = NDArray[np.float64]
Metric = Callable[[Array, Array], Array]  # a row for each of the first points, and a column for each of the second

SPLIT = 4  # a square of the grid has this many smaller ones along each side, down to one degree
WIDEST = 64  # degrees
FEW = 60  # points, which a plain loop goes through sooner than NumPy does
FEW_PAIRS = 100_000  # which are measured sooner than they are narrowed down
_ROUNDING = 1e-6


class Nearest:
    """For one place at a time. Each square of a grid keeps the points that could be nearest to somewhere in it."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._vectors = _directions(np.array(points))
        self._squares: dict[tuple[int, int, int], Array] = {}
        self._degrees: dict[tuple[int, int], list[tuple[float, ...]]] = {}

    def km(self, lat: float, lon: float) -> float:
        here = _direction(lat, lon)
        if (near := self._degrees.get(degree := (floor(lat), floor(lon)))) is None:
            if len(found := self._candidates(*degree, 1)) > FEW:
                near = [found[(found @ here).argmax()].tolist()]
            else:
                near = self._degrees[degree] = list(map(tuple, found.tolist()))
        chord = min(map(dist, near, repeat(here)))
        return EARTH_RADIUS_KM * (2 * asin(chord / 2) if chord < 2 else pi)

    def _candidates(self, row: int, column: int, side: int) -> Array:
        if side > WIDEST:
            return self._vectors
        if (found := self._squares.get((row, column, side))) is None:
            around = self._candidates(row // SPLIT, column // SPLIT, side * SPLIT)
            cosines = around @ _direction((row + 0.5) * side, (column + 0.5) * side)
            # Nowhere in the square is more than half a diagonal from its middle.
            reach = acos(max(-1.0, min(cosines.max(), 1.0))) + sqrt(2) * radians(side) + _ROUNDING
            found = around.compress(cosines >= cos(reach), axis=0) if reach < pi else around
            self._squares[row, column, side] = found
        return found


def nearest_of(points: Array, others: Array, metric: Metric, ranking: Metric | None = None) -> NDArray[np.intp]:
    """For many points at once, which of the others is nearest. Each half of them keeps the others that could be.

    `ranking` orders pairs as the metric does, at less cost.
    """
    found = np.empty(len(points), dtype=np.intp)
    waiting = [(np.arange(len(points)), np.arange(len(others)))]
    while waiting:
        mine, theirs = waiting.pop()
        group, rivals = points.take(mine, axis=0), others.take(theirs, axis=0)
        if len(mine) < 2 or len(mine) * len(theirs) <= FEW_PAIRS:
            found[mine] = theirs[(ranking or metric)(group, rivals).argmin(axis=1)]
            continue
        half = len(mine) // 2
        order = group[:, np.ptp(group[:: half // 16 + 1], axis=0).argmax()].argpartition(half)
        apart = metric(middle := group[order[half], None], rivals)[0]
        theirs = theirs[apart <= apart.min() + 2 * metric(middle, group).max() + _ROUNDING]
        waiting += (mine[order[:half]], theirs), (mine[order[half:]], theirs)
    return found


def nearest_km(points: Array, others: Array) -> Array:
    """From each of the points to the nearest of the others. Both are latitudes and longitudes."""
    mine, theirs = _directions(points), _directions(others)
    nearest = nearest_of(mine, theirs, _chords, lambda some, rivals: -some @ rivals.T)
    chords = np.linalg.norm(mine - theirs[nearest], axis=1)
    km: Array = 2 * EARTH_RADIUS_KM * np.arcsin((chords / 2).clip(max=1))
    return km


def _directions(points: Array) -> Array:
    """From the earth's centre."""
    lat, lon = np.radians(points).T
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def _direction(lat: float, lon: float) -> tuple[float, float, float]:
    lat, lon = radians(lat), radians(lon)
    across = cos(lat)
    return across * cos(lon), across * sin(lon), sin(lat)


def _chords(directions: Array, others: Array) -> Array:
    chords: Array = np.sqrt(np.abs(2 - 2 * directions @ others.T))
    return chords
