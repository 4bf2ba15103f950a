"""Where things lie that are not points: the outlines of areas and waters, and the courses of rivers.

It loads numpy, so import it only when a question needs it.
"""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kb.world.globe import DIAGONAL_KM, EARTH_RADIUS_KM, Place, Point, great_circle_km
from kb.world.nearest import Array, nearest_km, nearest_of

FILE = Path(__file__).parent / "data" / "outlines" / "shapes.txt"
STEPS_PER_DEGREE = 100
SAMPLES = 3_000  # about how many points stand for a long outline
FINEST_DEGREES = 0.01
MAX_KEPT = 300  # shapes: enough for all of one kind
MAX_SAMPLED = 32  # shapes that keep their samples, which take ten times as much as their lines
_THINNING = 12  # of the samples, for a first look at which parts of two shapes are close
_FAR_KM = 2_500  # from here up, that first look is true enough
_ABREAST = 3  # degrees past the end of a line
_CLOSEST = 500  # points of each of two shapes, between which their distance is measured

Box = tuple[Point, Point]  # its south-west and north-east corners


class Shape:
    """Lines of latitudes and longitudes, none of which crosses the 180th meridian. Those of an area are rings."""

    def __init__(self, lines: Sequence[Sequence[Sequence[float]] | Array], *, is_area: bool) -> None:
        self.lines, self.is_area = [np.array(line, dtype=float) for line in lines], is_area

    @property
    def points(self) -> Array:
        """Evenly spaced along the lines."""
        return _samples(self)

    @cached_property
    def box(self) -> Box:
        corners = np.concatenate(self.lines)
        return corners.min(axis=0).tolist(), corners.max(axis=0).tolist()

    def km_to_points(self, points: Sequence[Sequence[float]] | Array) -> Array:
        """Nothing for a point inside an area."""
        given = np.array(points, dtype=float).reshape(-1, 2)
        return np.where(self._contains(given), 0.0, nearest_km(given, self.points))

    def roughly_km_to(self, points: Sequence[Sequence[float]]) -> Array:
        """From the nearest whole degrees, which very many points share. It is true to half a diagonal."""
        lats, lons = np.array(points, dtype=float).reshape(-1, 2).round().T
        squares, which = np.unique(lats + 1j * lons, return_inverse=True)
        return self.km_to_points(np.column_stack([squares.real, squares.imag]))[which]

    def km_from(self, other: "Shape | Point", reach: float) -> float:
        """Where even their boxes are out of reach, it is only the distance between those."""
        if (
            least := _km_between_boxes(self.box, other.box if isinstance(other, Shape) else (other, other))
        ) > reach + 1:
            return least
        return other.km_to(self) if isinstance(other, Shape) else float(self.km_to_points([other])[0])

    def km_to(self, other: "Shape") -> float:
        """Between their nearest points."""
        mine, theirs = self.points[::_THINNING], other.points[::_THINNING]
        if (roughly := float(nearest_km(mine, theirs).min())) > _FAR_KM:
            return roughly
        if self._contains(theirs).any() or other._contains(mine).any():
            return 0.0
        close = [
            _closest(whole.points, nearest_km(whole.points, rough)) for whole, rough in ((self, theirs), (other, mine))
        ]
        return float(nearest_km(*close).min())

    def degrees_beyond(self, points: Sequence[Sequence[float]], axis: int) -> Array:
        """How far north (axis 0) or east (axis 1) each point is of the part of the line that is level with it."""

        def off_level(points: Array, others: Array) -> Array:
            along, across = (np.abs(points[:, at, None] - others[:, at]) for at in (axis, 1 - axis))
            off: Array = 20 * np.minimum(across, 360 - across) + np.minimum(along, 360 - along)
            return off

        given, line = np.array(points, dtype=float).reshape(-1, 2), self.points[::3]
        beside = _turn(given - line[nearest_of(given, line, off_level)])
        # Few rivers span a country from east to west, and California is not north of the Ohio.
        return np.where((axis == 0) & (np.abs(beside[:, 1]) > _ABREAST), np.nan, beside[:, axis])

    def squares_within(self, km: float) -> list[tuple[int, int]]:
        """The whole degrees that the position of whatever is that close can be rounded to."""
        reach, lats = np.degrees(km / EARTH_RADIUS_KM) + 1, self.points[:, 0]
        rows = np.arange(max(round(lats.min() - reach), -90), min(round(lats.max() + reach), 90) + 1)
        squares = np.stack(np.meshgrid(rows, np.arange(-180, 181)), axis=-1).reshape(-1, 2)
        return list(map(tuple, squares[self.km_to_points(squares) <= km + DIAGONAL_KM / 2].tolist()))

    def _contains(self, points: Array) -> NDArray[np.bool_]:
        """By whether a ray to the east crosses the rings an odd number of times."""
        if not self.is_area:
            return np.zeros(len(points), dtype=bool)
        starts, ends = (np.concatenate([line[part] for line in self.lines]) for part in (np.s_[:-1], np.s_[1:]))
        order = points[:, 0].argsort()
        # In order of latitude, the points that are level with an edge are one run.
        first, last = points[order, 0].searchsorted(np.sort([starts[:, 0], ends[:, 0]], axis=0))
        edge = np.arange(len(starts)).repeat(last - first)
        point = order[np.arange(len(edge)) + (last - (last - first).cumsum())[edge]]
        start, step = starts[edge], (ends - starts)[edge]
        crossed = start[:, 1] + (points[point, 0] - start[:, 0]) * step[:, 1] / step[:, 0] > points[point, 1]
        inside: NDArray[np.bool_] = np.bincount(point[crossed], minlength=len(points)) % 2 == 1
        return inside


@lru_cache(MAX_SAMPLED)
def _samples(shape: Shape) -> Array:
    alongs = [np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T))) for line in shape.lines]
    step = max(sum(along[-1] for along in alongs) / SAMPLES, FINEST_DEGREES)
    sampled = []
    for line, along in zip(shape.lines, alongs, strict=True):
        at = np.union1d(along, np.arange(0, along[-1], step))
        sampled.append(np.column_stack([np.interp(at, along, line[:, 0]), np.interp(at, along, line[:, 1])]))
    return np.concatenate(sampled)


def km_apart(one: Place, other: Place) -> float | None:
    """Between the nearest points of two places of which at least one has an outline."""
    first, second = shape_of(one.key), shape_of(other.key)
    if first and second:
        return first.km_to(second)
    shape, spot = (first, other) if first else (second, one)
    return float(shape.km_to_points([(spot.lat, spot.lon or 0)])[0]) if shape and spot.lat is not None else None


@lru_cache(MAX_KEPT)
def shape_of(key: str) -> Shape | None:
    if (offset := _offsets().get(key)) is None:
        return None
    with FILE.open("rb") as file:
        file.seek(offset)
        _, *lines = file.readline().decode().split("\t")
    steps = [np.array(line.split(), dtype=int).reshape(-1, 2) for line in lines]
    return Shape([line.cumsum(axis=0) / STEPS_PER_DEGREE for line in steps], is_area=not key.startswith("river:"))


@cache
def _offsets() -> dict[str, int]:
    """Of each key's row in the file."""
    with FILE.open("rb") as file:
        file.readline()
        return {row.partition(b"\t")[0].decode(): file.tell() - len(row) for row in file}


def _km_between_boxes(one: Box, other: Box) -> float:
    """At least. Meridians are closest at the most poleward latitude."""
    (souths, wests), (norths, easts) = (zip(*corners, strict=True) for corners in zip(one, other, strict=True))
    along = max(0, max(souths) - min(norths))
    across = max(0, min(max(wests) - min(easts), 360 + min(wests) - max(easts)))
    poleward = max(map(abs, (*souths, *norths)))
    return max(great_circle_km(0, 0, along, 0), great_circle_km(poleward, 0, poleward, across))


def _closest(points: Array, km: Array) -> Array:
    return points[np.argsort(km)[:_CLOSEST]]


def _turn(degrees: Array) -> Array:
    """The short way round."""
    return (degrees + 180) % 360 - 180
