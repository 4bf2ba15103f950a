"""Reads example files."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

HELD_OUT = 20  # one database in so many


def examples_by_database(files: Sequence[Path]) -> dict[str, list[dict[str, Any]]]:
    """Those that name none are under the empty name."""
    found: dict[str, list[dict[str, Any]]] = {}
    for path in files:
        for example in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            found.setdefault(example.get("db", ""), []).append(example)
    return found


def is_held_out(name: str) -> bool:
    """By its name alone, so that a database stays held out when files are added."""
    return zlib.crc32(name.encode()) % HELD_OUT == 3
