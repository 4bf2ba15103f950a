"""How mountainous a place is, judged by the elevations of the towns around it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from kb.world.extract.geonames import read_dump
from kb.world.globe import EARTH_RADIUS_KM, Point
from kb.world.nearest import Array, directions

_TOWNS, _FARTHEST_KM = 12, 120
_DAMPING_KM = 30  # added to the distance between two towns, so that one hill town does not make a range
_FLAT, _STEEP = 1.5, 7.0  # metres a km; tuned on tests/benchmarks/road_pairs.tsv
_LOW_M, _HIGH_M = 1500, 3000
_FOOTHILLS_M = 1200  # a road lower than this may run along the foot of a range, or the floor of a valley
_LOWEST_LAND = -500  # metres


class Relief(NamedTuple):
    """Each from 0 to 1."""

    ruggedness: float
    height: float


class Terrain:
    def __init__(self, towns: Path) -> None:
        """`towns` is GeoNames' cities1000.txt."""
        known = [town for town in read_dump(towns) if town.modelled_m is not None and town.modelled_m > _LOWEST_LAND]
        self._towns = KDTree(_in_space([(town.lat, town.lon) for town in known]))
        self._elevations = np.array([[town.modelled_m] for town in known], dtype=float)
        self.relief = cache(self._relief)

    def _relief(self, point: Point) -> Relief:
        """Flat and low where there are too few towns to tell."""
        distances, found = self._towns.query(_in_space([point])[0], _TOWNS)
        near = found[distances < _FARTHEST_KM]
        if len(near) < 2:
            return Relief(0, 0)
        slope = np.mean(pdist(self._elevations[near]) / (pdist(self._towns.data[near]) + _DAMPING_KM))
        elevation = np.average(self._elevations[near, 0], weights=(distances[: len(near)] + 2) ** -3)
        ruggedness = _share(slope, _FLAT, _STEEP) * _share(elevation, 0, _FOOTHILLS_M)
        return Relief(ruggedness, _share(elevation, _LOW_M, _HIGH_M))


def _share(value: float, none: float, whole: float) -> float:
    return min(max(float(value - none) / (whole - none), 0.0), 1.0)


def _in_space(points: list[Point]) -> Array:
    return EARTH_RADIUS_KM * directions(np.array(points)).T
