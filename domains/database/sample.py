"""The small database that ships with Whichway, for trying it out."""

import sqlite3
import zlib
from pathlib import Path
from typing import cast

from kb.files import new_file

SCRIPT = Path(__file__).with_name("sample.sql")


def sample_in(home: Path) -> Path:
    """It is built at its first use, and again when an upgrade has changed the script."""
    script = SCRIPT.read_text(encoding="utf-8")
    path = home / f"{zlib.crc32(script.encode()):08x}" / "sample.sqlite"
    if not path.exists():
        with new_file(path, 0, 0) as connection:
            cast(sqlite3.Connection, connection.connection).executescript(f"BEGIN; {script} COMMIT;")
    return path
