"""A world map of numbered areas, such as landmasses, held as runs along each row of cells."""

from array import array
from bisect import bisect_right
from typing import NamedTuple

from kb.world.globe import Point, great_circle_km
from kb.world.roads.geometry import between

CELLS_PER_DEGREE = 100
ROWS = 180 * CELLS_PER_DEGREE + 1
NOTHING = 0

_SHORE_CELLS = 2  # a town on the shore may lie this far off the map's coastline
_AROUND = sorted(
    ((north, east) for north in range(-_SHORE_CELLS, _SHORE_CELLS + 1) for east in range(-3, 4)),
    key=lambda step: step[0] ** 2 + step[1] ** 2 / 2,
)


class Raster(NamedTuple):
    row_starts: "array[int]"
    run_columns: "array[int]"  # each run lasts until the next one starts
    run_areas: "array[int]"

    def at(self, lat: float, lon: float) -> int:
        row = int((lat + 90) * CELLS_PER_DEGREE)
        if not 0 <= row < ROWS:
            return NOTHING
        first = self.row_starts[row]
        run = bisect_right(self.run_columns, int((lon + 180) * CELLS_PER_DEGREE), first, self.row_starts[row + 1])
        return self.run_areas[run - 1] if run > first else NOTHING

    def near(self, lat: float, lon: float) -> int:
        """The area at the point, or else one within about 2 km."""
        for north, east in _AROUND:
            if area := self.at(lat + north / CELLS_PER_DEGREE, lon + east / CELLS_PER_DEGREE):
                return area
        return NOTHING

    def km_outside(self, start: Point, end: Point) -> float:
        """How much of the straight line lies in no area: on the map of landmasses, in water."""
        km = great_circle_km(*start, *end)
        steps = int(km) + 1
        outside = sum(not self.at(*between(start, end, (step + 0.5) / steps)) for step in range(steps))
        return km * outside / steps
