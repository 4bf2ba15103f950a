"""Tells, without opening it, that a file that we built is current and untouched."""

from contextlib import suppress
from pathlib import Path


def vouches_for(path: Path, fingerprint: str) -> bool:
    try:
        return _stamp_file(path).read_bytes() == _stamp(path, fingerprint)
    except OSError:
        return False


def record(path: Path, fingerprint: str) -> None:
    with suppress(OSError):  # without a stamp, the next start only checks for longer
        _stamp_file(path).write_bytes(_stamp(path, fingerprint))


def _stamp_file(path: Path) -> Path:
    return path.with_suffix(".stamp")


def _stamp(path: Path, fingerprint: str) -> bytes:
    status = path.stat()
    return f"{fingerprint} {status.st_size} {status.st_mtime_ns}\n".encode()
