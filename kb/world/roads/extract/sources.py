"""Reads scgraph-data's highways and Natural Earth's roads and outlines."""

import json
import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import shapefile

from kb.world.globe import Point
from kb.world.roads.raster import CELLS_PER_DEGREE, NOTHING, ROWS, Raster

ROAD_CLASSES = EXPRESSWAY, MAIN, MINOR = "expressway", "main", "minor"
SHAPEFILES = ("ne_10m_land", "ne_10m_lakes", "ne_10m_admin_0_countries", "ne_10m_urban_areas", "ne_10m_roads")

_SMALLEST_LAKE_SQUARE_DEGREES = 0.04  # smaller lakes are bridged, or cost little to drive round
_INHABITED_LATITUDES = (-56, 72)
_US_PREFIXES = {"Interstate": "I-", "Federal": "US-"}


class Maps(NamedTuple):
    land: Raster
    towns: Raster
    countries: Raster
    country_codes: list[str]  # by area

    def country(self, point: Point) -> str:
        return self.country_codes[self.countries.near(*point)]


def read_highways(module: Path) -> Iterator[tuple[Point, Point, float]]:
    """The ends and km of each edge. Read as JSON, because compiling the module's two literals takes gigabytes."""
    literals = dict(re.findall(r"^(graph|nodes)=(.+)$", module.read_text(encoding="utf-8"), re.MULTILINE))
    points = [(lat, lon) for lat, lon in json.loads(literals["nodes"])]
    for node, edges in enumerate(json.loads(re.sub(r"(\d+):", r'"\1":', literals["graph"]))):
        yield from ((points[node], points[int(other)], km) for other, km in edges.items() if node < int(other))


def read_roads(files: dict[str, Path]) -> list[tuple[str, str, list[Point]]]:
    """Each road's class, number and course, the best roads first."""
    roads = []
    for item in _items(files["ne_10m_roads"]):
        kind = item.record["type"]
        if item.record["featurecla"] == "Road" and kind not in ("Ferry Route", "Track"):
            road_class = EXPRESSWAY if item.record["expressway"] else MINOR if kind == "Unknown" else MAIN
            roads += [(road_class, _number(item.record), line) for line in _lines(item)]
    return sorted(roads, key=lambda road: ROAD_CLASSES.index(road[0]))


def _number(road: Any) -> str:
    """As it is signed, or "" where the map has none that would mean something to a driver."""
    if road["sov_a3"] in ("USA", "CAN", "MEX"):
        prefix = _US_PREFIXES.get(road["level"], "Route ") if road["sov_a3"] == "USA" else "Highway "
        return prefix + road["name"] if re.fullmatch(r"\d+[A-Z]?", road["name"]) else ""
    # A European route's label is its E number. The map's national numbers for those are often a neighbour's.
    return str(road["label"]) if re.fullmatch(r"[A-Z]{1,2}\d+", road["label"]) else ""


def read_maps(files: dict[str, Path]) -> Maps:
    # A shapefile's outer rings run clockwise and its holes the other way. A hole in a lake is an island.
    shores = [(ring, _area(ring) > 0) for item in _items(files["ne_10m_land"]) for ring in _lines(item)]
    for lake in _items(files["ne_10m_lakes"]):
        if sum(map(_area, _lines(lake))) > _SMALLEST_LAKE_SQUARE_DEGREES:
            shores += [(ring, _area(ring) < 0) for ring in _lines(lake)]
    land = _rasterise((ring, number if dry else NOTHING) for number, (ring, dry) in enumerate(shores, 1))
    towns = _rasterise((ring, 1) for item in _items(files["ne_10m_urban_areas"]) for ring in _lines(item))
    countries = list(_items(files["ne_10m_admin_0_countries"]))
    borders = ((ring, number) for number, item in enumerate(countries, 1) for ring in _lines(item) if _area(ring) > 0)
    return Maps(land, towns, _rasterise(borders), ["", *(item.record["ISO_A2_EH"] for item in countries)])


def _items(path: Path) -> Iterator[Any]:
    with shapefile.Reader(path, encodingErrors="replace") as reader:
        yield from reader.iterShapeRecords()


def _lines(item: Any) -> list[list[Point]]:
    points = [(lat, lon) for lon, lat in item.shape.points]
    return [points[start:end] for start, end in pairwise([*item.shape.parts, len(points)])]


def _area(ring: list[Point]) -> float:
    """In square degrees; positive for a clockwise ring."""
    return sum((b[1] - a[1]) * (a[0] + b[0]) for a, b in pairwise(ring)) / 2


def _rasterise(rings: Iterable[tuple[list[Point], int]]) -> Raster:
    """Each cell takes the number of the smallest ring around its centre."""
    south, north = ((lat + 90) * CELLS_PER_DEGREE for lat in _INHABITED_LATITUDES)
    crossings: list[list[tuple[int, int]]] = [[] for _ in range(ROWS)]
    by_size = sorted(rings, key=lambda numbered: abs(_area(numbered[0])))
    for rank, (ring, _) in enumerate(by_size):
        cells = [((lat + 90) * CELLS_PER_DEGREE - 0.5, (lon + 180) * CELLS_PER_DEGREE) for lat, lon in ring]
        for (y, x), (top, top_x) in map(sorted, pairwise(cells)):
            for row in range(max(ceil(y), south), min(ceil(top), north)):
                crossings[row].append((round(x + (top_x - x) * (row - y) / (top - y)), rank))

    raster = Raster(array("i", [0]), array("H"), array("H"))
    for row_crossings in crossings:
        inside: set[int] = set()
        area_from: dict[int, int] = {}
        for column, rank in sorted(row_crossings):
            inside ^= {rank}
            area_from[column] = by_size[min(inside)][1] if inside else NOTHING
        for (_, before), (column, area) in pairwise([(0, NOTHING), *area_from.items()]):
            if area != before:
                raster.run_columns.append(column)
                raster.run_areas.append(area)
        raster.row_starts.append(len(raster.run_columns))
    return raster
