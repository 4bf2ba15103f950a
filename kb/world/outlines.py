"""The world's coasts and borders, coarse enough for a map in a terminal."""

import json
from pathlib import Path

FILE = Path(__file__).parent / "data" / "outlines" / "world.json"
STEPS_PER_DEGREE = 20


def outlines() -> list[list[tuple[float, float]]]:
    """Lines of latitudes and longitudes. None crosses the 180th meridian."""
    return [
        [(lat / STEPS_PER_DEGREE, lon / STEPS_PER_DEGREE) for lat, lon in zip(line[::2], line[1::2], strict=True)]
        for line in json.loads(FILE.read_bytes())["lines"]
    ]
