"""Where things lie that are not points: the outlines of areas and waters, and the courses of rivers.

It loads numpy, so import it only when a question needs it.
"""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kb.world.globe import Place, Point, great_circle_km
from kb.world.nearest import Array, directions, nearest_km, nearest_of

FILE = Path(__file__).parent / "data" / "outlines" / "shapes.txt"
STEPS_PER_DEGREE = 100
SAMPLES = 3_000  # about how many points stand for a long outline
SAMPLES_OF_MANY = 50_000  # and for all of many shapes, besides their corners
FINEST_DEGREES = 0.01
MAX_KEPT = 300  # shapes: enough for all of one kind
MAX_SAMPLED = 32  # shapes that keep their samples, which take ten times as much as their lines
_THINNING = 12  # of the samples, for a first look at which parts of two shapes are close
_FAR_KM = 2_500  # from here up, that first look is true enough
_LEVELNESS = 20  # how much more it matters that a part of a line is level with a point than that it is near
_ABREAST = 3  # degrees past the end of a line
_CLOSEST = 500  # points of each of two shapes, between which their distance is measured
_FEW_POINTS = 2_000  # which are measured from as they are
_GRID, _ORIGIN = (181, 361), (90, 180)  # whole degrees of latitude and longitude

Box = tuple[Point, Point]  # its south-west and north-east corners


class Shape:
    """Lines of latitudes and longitudes, none of which crosses the 180th meridian. Those of an area are rings."""

    def __init__(self, lines: Sequence[Sequence[Sequence[float]] | Array], *, is_area: bool) -> None:
        self.lines, self.is_area = [np.array(line, dtype=float) for line in lines], is_area

    @property
    def points(self) -> Array:
        """Evenly spaced along the lines."""
        return _samples(self)

    def sampled(self, finest: float) -> Array:
        """The corners, and points between them that are at least so many degrees apart."""
        corners, along, starts, lengths = self._unrolled()
        step = max(lengths.sum() / SAMPLES, finest)
        counts = np.ceil(lengths / step).astype(int)
        at = np.union1d(along, starts.repeat(counts) + step * _counting_up(counts))
        return np.column_stack([np.interp(at, along, corners[:, 0]), np.interp(at, along, corners[:, 1])])

    @cached_property
    def length(self) -> float:
        """In degrees."""
        return float(self._unrolled()[-1].sum())

    def _unrolled(self) -> tuple[Array, Array, Array, Array]:
        """The lines as one: its corners, how far along each is, and each line's start and length."""
        corners, ends = np.concatenate(self.lines), np.cumsum(list(map(len, self.lines)))
        along = np.append(0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T)))
        starts = along[np.append(0, ends[:-1])]
        return corners, along, starts, along[ends - 1] - starts

    @cached_property
    def box(self) -> Box:
        corners = np.concatenate(self.lines)
        return corners.min(axis=0).tolist(), corners.max(axis=0).tolist()

    def _directions(self) -> Array:
        return directions(self.points)

    def longitudes(self) -> list[float]:
        """Those of each line's western and eastern ends, and the whole degrees between them."""
        spans = [(float(line[:, 1].min()), float(line[:, 1].max())) for line in self.lines]
        between = {degrees for west, east in spans for degrees in range(ceil(west), ceil(east))}
        return [*(end for span in spans for end in span), *map(float, between)]

    def km_to_points(self, points: Sequence[Sequence[float]] | Array) -> Array:
        """Nothing for a point inside an area."""
        given = np.asarray(points, dtype=float).reshape(-1, 2)
        km, outside = np.zeros(len(given)), ~self.contains(given)
        km[outside] = nearest_km(directions(given[outside]), self._directions())
        return km

    def roughly_km_to(self, points: Array) -> Array:
        """From the nearest whole degrees, which very many points share. It is true to half a diagonal."""
        if len(points) < _FEW_POINTS:
            return self.km_to_points(points)
        rows, columns = (points.round().astype(int) + _ORIGIN).T
        km = np.zeros(_GRID)
        km[rows, columns] = 1
        km[km > 0] = self.km_to_points(np.argwhere(km).astype(float) - _ORIGIN)
        rough: Array = km[rows, columns]
        return rough

    def km_to_shapes(self, others: Sequence["Shape"]) -> Array:
        """For many at once, which are sampled more coarsely the more there are."""
        if not others:
            return np.zeros(0)
        theirs = _sampled_together(others)
        starts = np.cumsum([0, *map(len, theirs[:-1])])
        points = np.concatenate(theirs)
        apart = nearest_km(directions(points), self._directions())
        tried = np.union1d(starts, np.arange(0, len(points), _THINNING))
        apart[tried[self.contains(points[tried])]] = 0
        km: Array = np.minimum.reduceat(apart, starts)
        mine = self.points[self.points[:, 0].argsort()]
        for at in km.nonzero()[0].tolist():
            (south, _), (north, _) = others[at].box
            if others[at].contains(mine[slice(*mine[:, 0].searchsorted([south, north]))]).any():
                km[at] = 0
        return km

    def km_from(self, other: "Shape | Point", reach: float) -> float:
        """Where even their boxes are out of reach, it is only the distance between those."""
        least = _km_between_boxes(self.box, other.box if isinstance(other, Shape) else (other, other))
        if least > reach + 1:
            return least
        return other.km_to(self) if isinstance(other, Shape) else float(self.km_to_points([other])[0])

    def km_to(self, other: "Shape") -> float:
        """Between their nearest points."""
        mine, theirs = self.points[::_THINNING], other.points[::_THINNING]
        if (roughly := float(_km_to_nearest(mine, theirs).min())) > _FAR_KM:
            return roughly
        if self.contains(theirs).any() or other.contains(mine).any():
            return 0.0
        close = [
            _closest(whole.points, _km_to_nearest(whole.points, rough))
            for whole, rough in ((self, theirs), (other, mine))
        ]
        return float(_km_to_nearest(*close).min())

    def degrees_beyond(self, points: Sequence[Sequence[float]], axis: int) -> Array:
        """How far north (axis 0) or east (axis 1) each point is of the part of the line that is level with it."""

        def off_level(points: Array, others: Array) -> Array:
            along, across = (np.abs(points[at, :, None] - others[at]) for at in (axis, 1 - axis))
            off: Array = _LEVELNESS * np.minimum(across, 360 - across) + np.minimum(along, 360 - along)
            return off

        def narrow(group: Array, rivals: Array) -> NDArray[np.bool_]:
            apart = off_level(middle := group.mean(axis=1, keepdims=True), rivals)[0]
            kept: NDArray[np.bool_] = apart <= apart.min() + 2 * off_level(middle, group).max()
            return kept

        given, line = np.array(points, dtype=float).reshape(-1, 2), self.points[::3]
        level = nearest_of(given.T, line.T, lambda group, rivals: off_level(group, rivals).argmin(axis=1), narrow)
        beside = _turn(given - line[level])
        # Few rivers span a country from east to west, and California is not north of the Ohio.
        return np.where((axis == 0) & (np.abs(beside[:, 1]) > _ABREAST), np.nan, beside[:, axis])

    def contains(self, points: Array) -> NDArray[np.bool_]:
        """By whether a ray to the east crosses the rings an odd number of times."""
        if not self.is_area:
            return np.zeros(len(points), dtype=bool)
        (south, west), (north, east) = self.box
        lats, lons = points.T
        boxed = ((south <= lats) & (lats <= north) & (west <= lons) & (lons <= east)).nonzero()[0]
        starts, ends = (np.concatenate([line[part] for line in self.lines]) for part in (np.s_[:-1], np.s_[1:]))
        order = boxed[lats[boxed].argsort()]
        # In order of latitude, the points that are level with an edge are one run.
        first, last = lats[order].searchsorted(np.sort([starts[:, 0], ends[:, 0]], axis=0))
        edge = np.arange(len(starts)).repeat(last - first)
        point = order[first[edge] + _counting_up(last - first)]
        start, step = starts[edge], (ends - starts)[edge]
        crossed = start[:, 1] + (lats[point] - start[:, 0]) * step[:, 1] / step[:, 0] > lons[point]
        inside: NDArray[np.bool_] = np.bincount(point[crossed], minlength=len(points)) % 2 == 1
        return inside


class Shapes(Shape):
    """Several shapes, which may overlap, and lone points, taken as one."""

    def __init__(self, parts: Sequence[Shape], spots: Array) -> None:
        self._areas = [part for part in parts if part.is_area]
        self._points = np.concatenate([*_sampled_together(parts), spots.reshape(-1, 2)])
        self._vectors = directions(self._points)
        self.box = self.points.min(axis=0).tolist(), self.points.max(axis=0).tolist()

    @property
    def points(self) -> Array:
        return self._points

    def _directions(self) -> Array:
        return self._vectors

    def contains(self, points: Array) -> NDArray[np.bool_]:
        inside, order = np.zeros(len(points), dtype=bool), points[:, 0].argsort()
        lats, lons = points[order].T.copy()
        for area in self._areas:
            (south, west), (north, east) = area.box
            level = slice(lats.searchsorted(south), lats.searchsorted(north, "right"))
            if len(boxed := order[level][(west <= lons[level]) & (lons[level] <= east)]):
                inside[boxed] |= area.contains(points[boxed])
        return inside


@lru_cache(MAX_SAMPLED)
def _samples(shape: Shape) -> Array:
    return shape.sampled(FINEST_DEGREES)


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


def _sampled_together(shapes: Sequence[Shape]) -> list[Array]:
    finest = max(sum(shape.length for shape in shapes) / SAMPLES_OF_MANY, FINEST_DEGREES)
    return [shape.sampled(finest) for shape in shapes]


def _counting_up(counts: NDArray[np.int_]) -> NDArray[np.int_]:
    """From 0 to below each count in turn."""
    numbers: NDArray[np.int_] = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    return numbers


def _km_to_nearest(points: Array, others: Array) -> Array:
    return nearest_km(directions(points), directions(others))


def _closest(points: Array, km: Array) -> Array:
    return points[np.argsort(km)[:_CLOSEST]]


def _turn(degrees: Array) -> Array:
    """The short way round."""
    return (degrees + 180) % 360 - 180
