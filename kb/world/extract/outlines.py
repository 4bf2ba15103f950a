"""Coasts, lakes and borders for small maps, from Natural Earth's 1:110m layers."""

import json
from pathlib import Path

import shapefile

from kb.world.outlines import FILE, STEPS_PER_DEGREE

LAYERS = ("coastline", "lakes", "admin_0_boundary_lines_land", "admin_1_states_provinces_lines")
CREDIT = {"source": "Natural Earth, 1:110m", "licence": "public domain", "written_by": "python -m kb.world.extract"}


def extract(natural_earth: Path) -> None:
    lines = []
    for layer in LAYERS:
        with shapefile.Reader(next(natural_earth.rglob(f"ne_110m_{layer}.shp"))) as reader:
            for shape in reader.iterShapes():
                for start, end in zip(shape.parts, [*shape.parts[1:], None], strict=True):
                    points = shape.points[start:end]
                    lines.append([round(degrees * STEPS_PER_DEGREE) for lon, lat in points for degrees in (lat, lon)])
    FILE.parent.mkdir(exist_ok=True)
    FILE.write_text(json.dumps(CREDIT | {"lines": lines}, separators=(",", ":")) + "\n", encoding="utf-8")
