"""Reads delimited text so that every fault has a file and a line."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from kb.errors import KnowledgeBaseError

LONGEST_LINE = 100_000

_UNDECODED = re.compile("[\x00\udc80-\udcff]")


def fault(file: str, line: int, cause: object) -> KnowledgeBaseError:
    return KnowledgeBaseError(f"{file}, line {line}: {cause}.")


def quoted(value: str) -> str:
    """A value from the file, short and with its control characters spelt out."""
    return repr(value[:40])


def plain(text: str) -> str:
    """Imported text on one line, without the control characters that a terminal would obey."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(text.split())[:200]


def check_encoding(encoding: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except (LookupError, ValueError) as error:
        raise KnowledgeBaseError(f"{quoted(encoding)} is not a text encoding. Try latin-1 or cp1252.") from error


def text_lines(
    stream: IO[bytes], file: str, encoding: str, advice: str = "Name its encoding, as in --encoding latin-1"
) -> Iterator[str]:
    # Bad bytes are let through as surrogates and caught here, since a decoder's own error knows no line.
    codec = codecs.lookup(encoding).name
    unreadable = f"this is not {codec.upper()} text. {advice}"
    number = 0
    with io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="") as text:
        try:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise fault(file, number, f"the line is longer than the limit of {LONGEST_LINE:,} characters")
                if (not line.isascii() or "\0" in line) and _UNDECODED.search(line):
                    raise fault(file, number, unreadable)
                yield line if number > 1 else line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise fault(file, number + 1, unreadable) from error


def numbered_rows(lines: Iterable[str], file: str, delimiter: str = ",") -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line that it starts on."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line and any(cell.count(delimiter) >= len(row) and "\n" in cell for cell in row):
                raise fault(file, line, "a quotation mark is not closed")
            if row and (row[0].strip() or "".join(row).strip()):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise fault(file, line, f"this is not valid CSV ({error}); is a quotation mark left open?") from error
