"""Reads a CSV of airline, origin and destination, or OpenFlights' routes.dat, in whichever layout it has."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NamedTuple

from kb.errors import KnowledgeBaseError
from kb.progress import Progress
from kb.query.spelling import name_key
from kb.world.imports.text import SEPARATORS, fault, numbered_rows, plain, quoted, text_lines

LARGEST_FILE_BYTES = 200_000_000

_LINES_TO_FIND_HEADER = 20
_HEADINGS = {
    "airline": r"(operating |op )?(airline|carrier|operator)s?",
    "origin": r"origin|source|src|from|departure|dep|orig",
    "destination": r"destination|dest|dst|to|arrival|arr",
    "codeshare": r"code ?share",
    "stops": r"stops",
}
_AIRPORT_CODE = re.compile(r"[A-Za-z][A-Za-z0-9]{2,3}")
_EMPTY = ("", "\\N")
_YES, _NO = ("y", "yes", "true", "x"), ("n", "no", "false", "-", "none", "nonstop", "non-stop")


class _Layout(NamedTuple):
    delimiter: str
    lines_above: int  # the title and the header
    airline: int = 0
    origin: int = 1
    destination: int = 2
    codeshare: int | None = None
    stops: int | None = None


def read_routes(path: Path, encoding: str | None, progress: Progress) -> Iterator[tuple[str, str, str, bool, bool]]:
    """Each row's origin, destination and airline, whether it is a codeshare, and whether it makes stops."""
    try:
        size = path.stat().st_size
        if size > LARGEST_FILE_BYTES:
            raise KnowledgeBaseError(f"{path} is larger than the limit of {LARGEST_FILE_BYTES // 10**6} MB.")
        with path.open("rb") as stream:
            lines = text_lines(stream, str(path), encoding)
            head = list(islice(lines, _LINES_TO_FIND_HEADER))
            layout = _find_layout(head, path)
            progress(plain(path.name), 0.0)
            for line, row in numbered_rows(chain(head, lines), str(path), layout.delimiter):
                if line % 10_000 == 0 and size:
                    progress(plain(path.name), 0.9 * stream.tell() / size)
                if line <= layout.lines_above or row[0].startswith("#"):
                    continue
                cells = dict(enumerate(map(plain, row)))
                airline, origin, destination, codeshare, stops = (
                    "" if column is None else cells.get(column, "") for column in layout[2:]
                )
                for heading, cell in (("airline", airline), ("origin", origin), ("destination", destination)):
                    if not cell or (heading == "airline" and cell in _EMPTY):
                        raise fault(str(path), line, f"the {heading} is missing")
                shared, stopping = (
                    _is_set(cell, heading, path, line) for heading, cell in (("codeshare", codeshare), ("stops", stops))
                )
                yield origin.upper(), destination.upper(), airline, shared, stopping
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot read {path}: {error.strerror}") from error


def _is_set(cell: str, heading: str, path: Path, line: int) -> bool:
    """A yes or no, or a count."""
    if cell in _EMPTY or cell.lower() in _NO + _YES:
        return cell.lower() in _YES
    with suppress(ValueError):
        if (count := float(cell.replace(",", "."))).is_integer():
            return bool(count)
    raise fault(str(path), line, f"the {heading} {quoted(cell)} is not yes, no or a whole number")


def _find_layout(head: list[str], path: Path) -> _Layout:
    """From the header row, wherever it stands among the first lines; else from the first row that is a route."""
    for number, line in enumerate(head, 1):
        for delimiter in SEPARATORS:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
            columns = _headed_columns(cells)
            if columns.keys() >= {"airline", "origin", "destination"}:
                return _Layout(delimiter, number, **columns)
            if _is_openflights(cells):
                above = _title_lines(head, delimiter)
                return _Layout(delimiter, above, airline=0, origin=2, destination=4, codeshare=6, stops=7)
            if len(cells) >= 3 and not any(cells[3:]) and all(map(_AIRPORT_CODE.fullmatch, cells[1:3])):
                return _Layout(delimiter, _title_lines(head, delimiter))
    raise fault(str(path), 1, "expected the columns airline, origin and destination. Name them in a header row")


def _is_openflights(cells: list[str]) -> bool:
    """It has nine columns, with each airport's code followed by its number."""
    has_codes = all(map(_AIRPORT_CODE.fullmatch, cells[2:5:2]))
    return len(cells) >= 9 and not any(cells[9:]) and has_codes and not cells[3].isalpha()


def _title_lines(head: list[str], delimiter: str) -> int:
    return len(list(takewhile(lambda line: delimiter not in line.strip().rstrip(delimiter), head)))


def _headed_columns(cells: list[str]) -> dict[str, int]:
    keys = [name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell)) for cell in cells]
    columns: dict[str, int] = {}
    # Beside "Origin IATA", a plain "Origin" is the town's name.
    for ending in (r"( airport)? (iata|iata code|code)", r"( airport)? icao( code)?", r"( airport)?", r" name"):
        for column, key in enumerate(keys):
            for field, words in _HEADINGS.items():
                if re.fullmatch(f"({words}){ending}", key):
                    columns.setdefault(field, column)
    return columns
