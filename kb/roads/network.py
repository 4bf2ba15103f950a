"""The road network as flat arrays, and its file.

It is a contraction hierarchy (Geisberger and others, 2008): each arc is held once, at its less important end, and
shortcuts are added so that every quickest route first climbs in importance and then descends.
"""

import json
import zipfile
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kb.arrays import little_endian
from kb.errors import KnowledgeBaseError
from kb.roads.geometry import KM_PER_DEGREE, Point, km_per_degree_east
from kb.roads.raster import Raster

NETWORK_FILE = Path(__file__).parent.parent / "data" / "roads" / "network.zip"

STEPS_PER_DEGREE = 180  # coordinates to 0.6 km, so that a longitude fits 16 bits
STEPS_PER_BAND = 20
STEPS_PER_KM = 10
LONGEST_STRETCH_KM = 30

_TYPECODES = {
    "lats": "h",
    "lons": "h",
    "arc_starts": "i",
    "arc_reaches": "i",
    "arc_seconds": "i",
    "arc_details": "i",
    "row_starts": "i",
    "run_columns": "H",
    "run_areas": "H",
}


@dataclass(frozen=True)
class Network:
    """Nodes are numbered by band of latitude, then from west to east."""

    lats: "array[int]"
    lons: "array[int]"
    arc_starts: "array[int]"  # node n holds the arcs from arc_starts[n] up to arc_starts[n + 1]
    arc_reaches: "array[int]"  # the far node's number less the holder's, which compresses better
    arc_seconds: "array[int]"
    # Even: a stretch of road, twice its length. Odd: a shortcut, twice the reach to the node that it skips, plus one.
    arc_details: "array[int]"
    land: Raster
    crossings: dict[int, tuple[str, str]]  # name and kind, by arc

    def point(self, node: int) -> Point:
        return self.lats[node] / STEPS_PER_DEGREE, self.lons[node] / STEPS_PER_DEGREE

    def arcs(self, node: int) -> range:
        return range(self.arc_starts[node], self.arc_starts[node + 1])

    def km(self, arc: int) -> float:
        return self.arc_details[arc] / 2 / STEPS_PER_KM

    def nodes_around(self, point: Point, km: float) -> Iterator[int]:
        """The nodes in a box that reaches at least `km` each way."""
        lat, lon = point[0] * STEPS_PER_DEGREE, point[1] * STEPS_PER_DEGREE
        north = km / KM_PER_DEGREE * STEPS_PER_DEGREE
        east = km / max(km_per_degree_east(point[0]), 1) * STEPS_PER_DEGREE
        lats, lons = self.lats, self.lons
        end = bisect_left(lats, int((lat - north) // STEPS_PER_BAND) * STEPS_PER_BAND)
        for band in range(int((lat - north) // STEPS_PER_BAND), int((lat + north) // STEPS_PER_BAND) + 1):
            start, end = end, bisect_left(lats, (band + 1) * STEPS_PER_BAND, end)
            yield from range(bisect_left(lons, lon - east, start, end), bisect_left(lons, lon + east, start, end))

    def stretches(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Unpacks the arc between two nodes into stretches of road, in order: the node reached, and the arc."""
        pending = [(start, end)]
        while pending:
            start, end = pending.pop()
            holder, arc = self._arc_between(start, end)
            detail = self.arc_details[arc]
            if detail & 1:
                skipped = holder + (detail >> 1)
                pending += [(skipped, end), (start, skipped)]
            else:
                yield end, arc

    def _arc_between(self, one: int, other: int) -> tuple[int, int]:
        for holder, reach in ((one, other - one), (other, one - other)):
            for arc in self.arcs(holder):
                if self.arc_reaches[arc] == reach:
                    return holder, arc
        raise LookupError(f"no arc joins nodes {one} and {other}")

    def save(self, path: Path) -> None:
        columns = vars(self) | self.land._asdict()
        members = {name: little_endian(array(code, columns[name])).tobytes() for name, code in _TYPECODES.items()}
        members["crossings"] = json.dumps(self.crossings).encode()
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members.items():
                # A ZipInfo has a fixed date, so the same input gives the same file.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=9)

    @classmethod
    def load(cls, path: Path) -> "Network":
        try:
            with zipfile.ZipFile(path) as archive:
                columns = {name: little_endian(array(code, archive.read(name))) for name, code in _TYPECODES.items()}
                crossings = json.loads(archive.read("crossings"))
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise KnowledgeBaseError(f"Cannot read the road network {path}: {error}. Reinstall Whichway.") from error
        land = Raster(*(columns.pop(name) for name in Raster._fields))
        return cls(**columns, land=land, crossings={int(arc): (name, kind) for arc, (name, kind) in crossings.items()})
