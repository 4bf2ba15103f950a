"""Finds a CSV file's separator and header, and reads its rows."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kb.query.cells import trait_of
from kb.world.imports.text import SEPARATORS, fault, numbered_rows, text_lines

MAX_COLUMNS = 990
HEAD = 200  # lines, by which the separator and the header are told

_ADVICE = "Save it as CSV UTF-8, or name its encoding, as in --encoding cp1252"


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self._encoding = path, encoding
        with closing(self._lines()) as lines:
            head = list(islice(lines, HEAD))
        named = re.fullmatch(r'"?sep=(.)"?[\s,;]*', head[0], re.IGNORECASE) if head else None  # as Excel may begin
        self.separator = named[1] if named else max(SEPARATORS, key=lambda each: _fit(head, each))
        with closing(self._lines()) as lines:
            rows = list(islice(numbered_rows(lines, path.name, self.separator), bool(named), HEAD))
        at = _header_among([row for _, row in rows])
        self.header_line, self._header = rows[at] if rows else (0, [])
        self._width = max((len(_trimmed(row)) for _, row in rows[at:]), default=0)
        self.headings = (self._header + [""] * self._width)[: self._width]
        self.has_wide_title = any(len(_trimmed(row)) > 1 for _, row in rows[:at])  # which might have been data
        if rows[at + 1 :] and _is_like(self._header, rows[at + 1][1]):
            raise fault(path.name, self.header_line, "this looks like data, but the first row must name the columns")
        if self._width > MAX_COLUMNS:
            raise fault(path.name, self.header_line, f"there are more than {MAX_COLUMNS} columns")

    def rows(self) -> Iterator[Row]:
        """Those below the header, with a cell for each heading."""
        width, named = self._width, min(self._width, len(self._header))
        for line, row in numbered_rows(self._lines(), self.path.name, self.separator):
            if line > self.header_line and (row != self._header or width == 1):  # files that were joined repeat it
                if len(row) > named and len(_trimmed(row)) > named:
                    cause = f"there are more cells than the {named} that line {self.header_line} names"
                    raise fault(self.path.name, line, f"{cause}. A cell that holds {self.separator!r} needs quotes")
                yield Row(line, row if len(row) == width else (row + [""] * width)[:width])

    def _lines(self) -> Generator[str, None, None]:
        """With accents composed, since macOS may store "é" as two characters, and the two would be grouped apart."""
        with self.path.open("rb") as stream:
            for line in text_lines(stream, self.path.name, self._encoding, _ADVICE):
                yield unicodedata.normalize("NFC", line)


def filled(row: Row) -> list[tuple[int, str]]:
    """The cells that hold anything, each with its column."""
    return [(column, text) for column, cell in enumerate(row.cells) if (text := cell.strip())]


def _fit(lines: Sequence[str], separator: str) -> tuple[bool, int, bool]:
    """Whether it parts a row of names, and how many rows it parts alike. In a tie, commas are decimal ones."""
    try:
        rows = [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if any(row)]
    except csv.Error:
        return False, -1, False
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (len(rows[0]) == 1 and 2 * widths.total() < len(rows)):  # there is one column
        return False, 0, separator == ","
    first = next(row for row in rows if len(row) > 1)
    is_named = first is rows[0] or "number" not in map(_kind, first)
    return is_named, max(widths.values()), separator != ","


def _header_among(rows: Sequence[list[str]]) -> int:
    """The first row that is no title. A title fills few cells, or fewer than a row of names that follows it."""
    counts = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = sorted(counts)[len(counts) * 3 // 4] if counts else 0
    has_figures = [any(_kind(cell) in ("number", "date") for cell in row) for row in rows]
    for at, row in enumerate(rows[:-1]):
        is_indexed = counts[at] == usual - 1 and not row[0].strip()  # as pandas leaves its row numbers unnamed
        precedes_names = counts[at] < counts[at + 1] and not has_figures[at + 1] and any(has_figures[at + 2 : at + 3])
        if is_indexed or (2 * counts[at] > usual and not precedes_names):
            return at
    return 0


def _is_like(header: list[str], row: list[str]) -> bool:
    """Whether it has figures, and of the kinds that the row has."""
    pairs = [kinds for cells in zip(header, row, strict=False) if "blank" not in (kinds := [*map(_kind, cells)])]
    return all(one == other for one, other in pairs) and any(one != "text" for one, _ in pairs)


def _kind(cell: str) -> str:
    """Columns may be named after years."""
    return "year" if re.fullmatch(r"(19|20)\d\d", cell.strip()) else trait_of(cell.strip()).kind


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((at for at, cell in enumerate(row, 1) if cell.strip()), default=0)]
