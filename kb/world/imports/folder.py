"""Where imports live: one file each, apart from the default knowledge base so that they outlast its rebuilds."""

import os
import re
from contextlib import suppress
from pathlib import Path

from kb.errors import KnowledgeBaseError
from kb.query.spelling import name_key

TIMETABLE, ROUTES = "gtfs", "routes"
LONGEST_NAME = 60

_SUFFIX = ".sqlite"
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows allows no file of such a name, whatever its suffix

Version = tuple[Path, int, int]  # a file, with its inode and time of change


def import_name(text: str) -> str:
    """A name that is safe as a file name on any system, and easy to type."""
    name = name_key(text).replace(" ", "-")[:LONGEST_NAME].rstrip("-")
    if not name:
        raise KnowledgeBaseError(f"{text!r} cannot name an import. Use letters or digits.")
    return name


def import_file(home: Path, name: str, kind: str) -> Path:
    held = (path for path in import_files(home, kind) if name_and_kind(path)[0] == name)
    return next(held, home / "imports" / f"{'_' * bool(_DEVICE.fullmatch(name))}{name}.{kind}{_SUFFIX}")


def name_and_kind(path: Path) -> tuple[str, str]:
    name, _, kind = path.stem.partition(".")
    return name.removeprefix("_"), kind


def import_files(home: Path, kind: str | None = None) -> list[Path]:
    try:
        names = os.listdir(f"{home}/imports")
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot read {home / 'imports'}: {error.strerror}") from error
    ending = f".{kind}{_SUFFIX}" if kind else _SUFFIX
    return [home / "imports" / name for name in sorted(names) if name.endswith(ending)]


def import_versions(home: Path, kind: str) -> list[Version]:
    """They differ once an import is added, replaced or removed."""
    versions = []
    for path in import_files(home, kind):
        with suppress(OSError):  # removed this moment
            versions.append(version_of(path))
    return versions


def version_of(path: Path) -> Version:
    status = path.stat()
    return path, status.st_ino, status.st_mtime_ns
