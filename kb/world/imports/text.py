"""Reads delimited text so that every fault has a file and a line."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from kb.errors import KnowledgeBaseError

LONGEST_LINE = 100_000
SEPARATORS = ",;\t|"

_UNDECODED = re.compile("[\udc80-\udcff]")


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


def check_encoding(encoding: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), "utf-8" if encoding is None else encoding)
    except (LookupError, ValueError) as error:
        raise KnowledgeBaseError(f"{quoted(str(encoding))} is not a text encoding. Try latin-1 or cp1252.") from error


def text_lines(
    stream: Any, file: str, encoding: str | None, advice: str = "Name its encoding, as in --encoding latin-1"
) -> Iterator[str]:
    """Unicode, in the form that its first bytes show, or else `encoding`. The stream must be buffered."""
    shown = json.detect_encoding(stream.peek(4)[:4])
    encoding = encoding if encoding and shown == "utf-8" else shown
    # Bad bytes are let through as surrogates and caught here, since a decoder's own error knows no line.
    codec = codecs.lookup(encoding).name.removesuffix("-sig")
    unreadable = f"this is not {codec.upper()} text. {advice}"
    number = 0
    with io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="") as text:
        try:
            for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise fault(file, number, f"the line is longer than the limit of {LONGEST_LINE:,} characters")
                if not line.isascii() and _UNDECODED.search(line):
                    raise fault(file, number, unreadable)
                if "\0" in line:
                    raise fault(file, number, f"it holds a NUL character, so {unreadable}")
                yield line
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
