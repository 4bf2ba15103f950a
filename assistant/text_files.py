"""Reading the files and streams of text that a user gives, up to a limit."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path
from typing import IO, AnyStr

from assistant.faults import InputError


def read_text(path: Path, limit: int, *, may_be_utf16: bool = False) -> str:
    """With its own line endings. Raises `InputError`."""
    with path.open("rb") as file:
        if len(content := file.read(limit + 1)) > limit:
            raise InputError(f"{path} is over the limit of {limit:,} bytes.")
    is_utf16 = may_be_utf16 and content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


def lines_within(stream: IO[AnyStr], limit: int) -> Iterator[AnyStr]:
    """A line over the limit is given cut just past it, so that the caller can refuse it, and its rest is dropped."""
    while line := stream.readline(limit + 1):
        yield line
        while len(line) > limit and line[-1:] not in ("\n", b"\n"):
            line = stream.readline(limit + 1)
