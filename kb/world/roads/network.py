"""The road network and its file.

It is a contraction hierarchy (Geisberger and others, 2008): each arc is held once, at its less important end, and
shortcuts are added so that every quickest route first climbs in importance and then descends.

The file is a line of JSON, then the columns of `_TYPECODES`, then the arcs. Those are two thirds of it and a route
needs a few hundred, so they are read as needed. A memory map would keep most of the file resident.
"""

import json
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BufferedReader
from itertools import accumulate
from pathlib import Path
from struct import Struct
from weakref import finalize

from kb.errors import KnowledgeBaseError
from kb.world.arrays import little_endian
from kb.world.globe import Point
from kb.world.roads.geometry import KM_PER_DEGREE, km_per_degree_east
from kb.world.roads.raster import Raster

NETWORK_FILE = Path(__file__).parent.parent / "data" / "roads" / "network.bin"

STEPS_PER_DEGREE = 180  # coordinates to 0.6 km, so that a longitude fits 16 bits
STEPS_PER_BAND = 20
STEPS_PER_KM = 10
LONGEST_STRETCH_KM = 30

# The node reached, the seconds, and for a stretch of road what `pack_road` gives, or for a shortcut ~the node skipped.
Arc = tuple[int, int, int]
Crossings = Mapping[tuple[int, int], tuple[str, str]]  # name and kind, by the two ends in either order

_LENGTH_BITS = 16
_ARC = Struct("<iii")
_TYPECODES = {"lats": "h", "lons": "h", "arc_starts": "i", "row_starts": "i", "run_columns": "H", "run_areas": "H"}


def pack_road(km: float, highway: int) -> int:
    """A stretch's length, and its place in the list of highways."""
    return highway << _LENGTH_BITS | round(km * STEPS_PER_KM)


def km_of(road: int) -> float:
    return road % (1 << _LENGTH_BITS) / STEPS_PER_KM


class Network:
    """Nodes are numbered by band of latitude, then from west to east."""

    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                header = json.loads(file.readline())
                columns = {name: _column(file, code, header["lengths"][name]) for name, code in _TYPECODES.items()}
                self._arcs_offset = file.tell()
            if path.stat().st_size != self._arcs_offset + columns["arc_starts"][-1] * _ARC.size:
                raise ValueError("it is cut short")
            self._file = path.open("rb", buffering=0)
        except (OSError, KeyError, ValueError) as error:
            raise KnowledgeBaseError(f"Cannot read the road network {path}: {error}. Reinstall Whichway.") from error
        finalize(self, self._file.close)
        self._lats, self._lons, self._arc_starts = columns["lats"], columns["lons"], columns["arc_starts"]
        self.land = Raster(*(columns[name] for name in Raster._fields))
        self.crossings: Crossings = {(one, other): (name, kind) for one, other, name, kind in header["crossings"]}
        self._highways: list[str] = header["highways"]

    def highway(self, road: int) -> str:
        """The number that a stretch is signed with, or ""."""
        return self._highways[road >> _LENGTH_BITS]

    def point(self, node: int) -> Point:
        return self._lats[node] / STEPS_PER_DEGREE, self._lons[node] / STEPS_PER_DEGREE

    def arcs(self, node: int) -> Iterator[Arc]:
        """Those that lead to more important nodes."""
        first = self._arc_starts[node]
        self._file.seek(self._arcs_offset + first * _ARC.size)
        return _ARC.iter_unpack(self._file.read((self._arc_starts[node + 1] - first) * _ARC.size))

    def nodes_around(self, point: Point, km: float) -> Iterator[int]:
        """The nodes in a box that reaches at least `km` each way."""
        lat, lon = point[0] * STEPS_PER_DEGREE, point[1] * STEPS_PER_DEGREE
        north = km / KM_PER_DEGREE * STEPS_PER_DEGREE
        east = km / max(km_per_degree_east(point[0]), 1) * STEPS_PER_DEGREE
        lats, lons = self._lats, self._lons
        end = bisect_left(lats, int((lat - north) // STEPS_PER_BAND) * STEPS_PER_BAND)
        for band in range(int((lat - north) // STEPS_PER_BAND), int((lat + north) // STEPS_PER_BAND) + 1):
            start, end = end, bisect_left(lats, (band + 1) * STEPS_PER_BAND, end)
            yield from range(bisect_left(lons, lon - east, start, end), bisect_left(lons, lon + east, start, end))

    def stretches(self, start: int, arcs: Sequence[Arc]) -> Iterator[Arc]:
        """Unpacks a chain of arcs from a node into stretches of road, in order."""
        pending = list(reversed(arcs))
        while pending:
            end, _, road = arc = pending.pop()
            if road >= 0:
                start = end
                yield arc
                continue
            # The node skipped is less important than both ends, so it holds both halves.
            halves = {half[0]: half for half in self.arcs(~road)}
            pending += halves[end], (~road, *halves[start][1:])


def _column(file: BufferedReader, typecode: str, length: int) -> "array[int]":
    column = array(typecode, [0]) * length
    if file.readinto(column) != length * column.itemsize:
        raise ValueError("it is cut short")
    return little_endian(column)


def write_network(
    path: Path,
    steps: Sequence[Sequence[int]],
    arcs: Sequence[Sequence[Arc]],
    land: Raster,
    crossings: Crossings,
    highways: list[str],
) -> None:
    """`steps` are each node's latitude and longitude, and `arcs` those that it holds."""
    values: dict[str, Iterable[int]] = {
        "lats": (lat for lat, _ in steps),
        "lons": (lon for _, lon in steps),
        "arc_starts": accumulate(map(len, arcs), initial=0),
        **land._asdict(),
    }
    columns = {name: array(code, values[name]) for name, code in _TYPECODES.items()}
    header = {
        "lengths": {name: len(column) for name, column in columns.items()},
        "crossings": [(*ends, *crossing) for ends, crossing in crossings.items()],
        "highways": highways,
    }
    with path.open("wb") as file:
        file.write(f"{json.dumps(header)}\n".encode())
        file.writelines(map(little_endian, columns.values()))
        file.writelines(_ARC.pack(*arc) for held in arcs for arc in held)
