"""Files that only save time. One that is missing, cut short or damaged is as good as none, so they need no drafts."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")

CHECKSUM_BYTES = 4


def read_cache(path: Path, type: type[T]) -> T | None:
    with suppress(OSError, msgspec.DecodeError):
        data = memoryview(path.read_bytes())
        if data[:CHECKSUM_BYTES] == _checksum(content := data[CHECKSUM_BYTES:]):
            return msgspec.msgpack.decode(content, type=type)
    return None


def write_cache(path: Path, value: object) -> None:
    """Into a folder that only its owner may read, since it holds values from the database."""
    content = msgspec.msgpack.encode(value)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines((_checksum(content), content))
    except OSError:
        with suppress(OSError):
            path.unlink()  # a full disk needs the room


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(CHECKSUM_BYTES)
