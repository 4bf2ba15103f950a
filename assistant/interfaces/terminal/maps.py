"""Small maps in Braille characters, each of which is a block of two by four dots."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len
from rich.text import Text

from assistant.faults import printable
from kb.world.globe import Point
from kb.world.outlines import outlines

Cell = tuple[int, int]  # row and column

BLANK = 0x2800
DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
MARGIN = 1.35
AROUND_A_POINT = 28.0  # degrees across
FINEST_OUTLINES = 4.0  # degrees across; any closer, their coarseness would put towns out at sea
WHOLE_WORLD = 360.0
ENOUGH_OUTLINE = 0.12  # the share of cells, below which a lone point is shown from further away


class Mark(NamedTuple):
    label: str
    point: Point


class View(Struct, frozen=True):
    """An equirectangular projection, true to scale at its centre."""

    centre: Point
    across: float  # degrees of latitude that would span the width
    columns: int
    rows: int

    @classmethod
    def around(cls, points: Sequence[Point], least: float, columns: int, rows: int) -> "View":
        lats, lons = [lat for lat, _ in points], [lon for _, lon in points]
        centre = (min(lats) + max(lats)) / 2, (min(lons) + max(lons)) / 2
        wide, tall = (max(lons) - min(lons)) * _squeeze(centre[0]), (max(lats) - min(lats)) * columns / (2 * rows)
        return cls(centre, max(MARGIN * wide, MARGIN * tall, least), columns, rows)

    def dot(self, point: Point) -> tuple[float, float]:
        """Down and across, in dots."""
        scale = 2 * self.columns / self.across
        east = (point[1] - self.centre[1]) * _squeeze(self.centre[0])
        return 2 * self.rows - (point[0] - self.centre[0]) * scale, self.columns + east * scale

    def cells(self, lines: Iterable[Sequence[Point]], shift: float = 0) -> dict[Cell, int]:
        """The dots of each cell that the lines pass through, once moved east by `shift`."""
        found: dict[Cell, int] = {}
        height, width = 4 * self.rows, 2 * self.columns
        for line in lines:
            for (y0, x0), (y1, x1) in pairwise(self.dot((lat, lon + shift)) for lat, lon in line):
                if max(x0, x1) < 0 or min(x0, x1) >= width or max(y0, y1) < 0 or min(y0, y1) >= height:
                    continue
                steps = math.ceil(max(abs(x1 - x0), abs(y1 - y0), 1))
                for step in range(steps + 1):
                    y, x = math.floor(y0 + (y1 - y0) * step / steps), math.floor(x0 + (x1 - x0) * step / steps)
                    if 0 <= y < height and 0 <= x < width:
                        found[y // 4, x // 2] = found.get((y // 4, x // 2), 0) | DOT_BITS[y % 4][x % 2]
        return found

    def background(self, world: Sequence[Sequence[Point]]) -> dict[Cell, int]:
        if self.across < FINEST_OUTLINES:
            return {}
        half = self.across / 2 / _squeeze(self.centre[0])
        shifts = [turn * 360 for turn in (-1, 0, 1) if abs(self.centre[1] - turn * 360) < 180 + half]
        return {cell: dots for shift in shifts for cell, dots in self.cells(world, shift).items()}


def draw_map(marks: Sequence[Mark], path: Sequence[Sequence[Point]], columns: int, rows: int) -> list[Text]:
    """No lines at all where there is nothing to find one's bearings by."""
    path = list(_unbroken(path))
    on_path = [point for line in path for point in line]
    middle = (on_path[len(on_path) // 2] if on_path else marks[0].point)[1]
    marks = [Mark(label, (lat, _nearest(lon, middle))) for label, (lat, lon) in marks]
    view = View.around([*on_path, *(mark.point for mark in marks)], 0.05 if path else AROUND_A_POINT, columns, rows)
    world = outlines()
    background = view.background(world)
    while not path and len(background) < ENOUGH_OUTLINE * columns * rows and view.across < WHOLE_WORLD / 2:
        view = replace(view, across=view.across * 1.6)
        background = view.background(world)
    if not background and all(len(line) < 3 for line in path):
        return []
    drawn = {cell: (chr(BLANK + dots), "dim") for cell, dots in background.items()}
    drawn |= {cell: (chr(BLANK + dots), "bold cyan") for cell, dots in view.cells(path).items()}
    drawn |= _labelled(marks, view)
    lines = [Text.assemble(*(drawn.get((row, column), " ") for column in range(columns))) for row in range(rows)]
    for line in lines:
        line.rstrip()
    return [line for at, line in enumerate(lines) if any(lines[: at + 1]) and any(lines[at:])]


def _labelled(marks: Sequence[Mark], view: View) -> dict[Cell, tuple[str, str]]:
    """Each label goes on the side away from the centre, or failing that wherever it covers no other."""
    spots = {(int(y // 4), int(x // 2)): label for label, point in marks for y, x in [view.dot(point)]}
    drawn = dict.fromkeys(spots, ("●", "bold red"))
    for (row, column), name in spots.items():
        label = "".join(letter for letter in printable(name) if cell_len(letter) == 1)
        right, left, centred = column + 1, column - len(label) - 2, column - len(label) // 2 - 1
        sides = (left, right) if column < view.columns * 0.45 else (right, left)
        centred = max(0, min(centred, view.columns - len(label) - 2))
        for line, start in ((row, sides[0]), (row + 1, centred), (row - 1, centred), (row, sides[1])):
            cells = {(line, start + at): (letter, "bold") for at, letter in enumerate(f" {label} ")}
            if 0 <= line < view.rows and 0 <= start <= view.columns - len(cells) and drawn.keys().isdisjoint(cells):
                drawn |= cells
                break
    return drawn


def _unbroken(path: Iterable[Sequence[Point]]) -> Iterator[list[Point]]:
    """With longitudes that run on past 180, so that a line across the Pacific does not jump."""
    last = None
    for line in path:
        points = []
        for lat, lon in line:
            last = lon if last is None else _nearest(lon, last)
            points.append((lat, last))
        yield points


def _nearest(lon: float, to: float) -> float:
    return lon + 360 * round((to - lon) / 360)


def _squeeze(lat: float) -> float:
    return max(math.cos(math.radians(lat)), 0.2)
