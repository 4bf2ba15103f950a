"""The small database that ships with Whichway, for trying it out."""

import os
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

SCRIPT = Path(__file__).with_name("sample.sql")


def sample_in(home: Path) -> Path:
    """It is built at its first use, and again when an upgrade has changed the script."""
    script = SCRIPT.read_text(encoding="utf-8")
    path = home / f"{zlib.crc32(script.encode()):08x}" / "sample.sqlite"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.tmp")
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(f"BEGIN; {script} COMMIT;")
        draft.replace(path)
    return path
