"""Copies CSV files into an SQLite file of ours, a table each, as spreadsheets really save them."""

import codecs
import csv
import math
import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

import sqlalchemy as sa

from kb import stamps
from kb.errors import KnowledgeBaseError
from kb.files import insert, new_file, writing_alone
from kb.query.catalog import Format, Typed
from kb.query.cells import trait_of
from kb.query.census import Census
from kb.query.compiler import quoted
from kb.query.data import Progress
from kb.query.formats import number_in
from kb.query.store import LOT, stamp_of
from kb.world.imports.text import fault, numbered_rows, text_lines

FORMAT_VERSION = 1
APPLICATION_ID = 0x57575348  # "WWSH"
SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
SEPARATORS = ",;\t|"
MAX_COLUMNS = 990
HEAD = 200  # lines, by which the separator and the header are told

_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum:?", re.IGNORECASE)
_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def are_sheets(given: Sequence[Path | str]) -> bool:
    """Whether they are CSV files or folders of them, rather than one database."""
    found = ["://" not in str(it) and (Path(it).suffix.lower() in SUFFIXES or Path(it).is_dir()) for it in given]
    if workbook := next((it for it in given if Path(it).suffix.lower() in WORKBOOKS and Path(it).is_file()), None):
        raise KnowledgeBaseError(f"{workbook} is a workbook. Save its sheets as CSV files.")
    if len(given) != 1 and not (given and all(found)):
        raise KnowledgeBaseError("Name one database, or any number of CSV files.")
    return all(found)


class Sheets:
    def __init__(self, paths: Sequence[Path], copy: Path) -> None:
        self._paths, self.copy = paths, copy
        self._notes = copy.with_suffix(".notes")

    @property
    def notes(self) -> list[str]:
        return self._notes.read_text("utf-8").splitlines() if self._notes.exists() else []

    def update(self, progress: Progress) -> None:
        files = list(dict.fromkeys(file for path in self._paths for file in _files_at(path)))
        if not stamps.vouches_for(self.copy, stamp := f"{FORMAT_VERSION} {stamp_of(*files)}"):
            with writing_alone(self.copy):
                if not stamps.vouches_for(self.copy, stamp):  # another process may have copied them meanwhile
                    self._write(files, progress)
                    stamps.record(self.copy, stamp)

    def _write(self, files: Sequence[Path], progress: Progress) -> None:
        notes: list[str] = []
        names = _distinct(
            [re.sub("^sqlite_", "", file.stem.encode(errors="replace").decode()) for file in files], "table"
        )
        with new_file(self.copy, APPLICATION_ID, FORMAT_VERSION) as connection:
            for at, (file, name) in enumerate(zip(files, names, strict=True)):
                progress(f"Copying {name}", at / len(files) / 2)
                try:
                    notes += _Sheet(file).copy_to(connection, name)
                except OSError as error:
                    raise KnowledgeBaseError(f"{file} cannot be read: {error.strerror}.") from error
            self._notes.write_text("\n".join(notes), "utf-8", "replace")


class _Sheet:
    def __init__(self, path: Path) -> None:
        self._path, self._encoding = path, _encoding_of(path)
        with closing(self._lines()) as lines:
            head = list(islice(lines, HEAD))
        named = re.fullmatch(r'"?sep=(.)"?\s*', head[0]) if head else None  # as Excel may begin
        self._separator = named[1] if named else max(SEPARATORS, key=lambda each: _fit(head, each))
        with closing(self._lines()) as lines:
            rows = list(islice(numbered_rows(lines, path.name, self._separator), bool(named), HEAD))
        at = _header_among([row for _, row in rows])
        self._start, self._header = rows[at] if rows else (0, [])
        self._width = max((len(_trimmed(row)) for _, row in rows[at:]), default=0)
        self._may_lose_data = any(len(_trimmed(row)) > 1 for _, row in rows[:at])  # or else it is plainly a title
        if rows[at + 1 :] and _is_like(self._header, rows[at + 1][1]):
            raise fault(path.name, self._start, "this looks like data, but the first row must name the columns")
        if self._width > MAX_COLUMNS:
            raise fault(path.name, self._start, f"there are more than {MAX_COLUMNS} columns")

    def copy_to(self, connection: sa.Connection, name: str) -> list[str]:
        """Gives notes on what is left out. Plain numbers are stored as numbers, and all else as it is written."""
        if not self._width:
            return [f"{self._path.name} is left out: it is empty."]
        header = (self._header + [""] * self._width)[: self._width]
        titles = _distinct(header, "column")
        censuses = [Census(title, Typed("text")) for title in titles]
        rows, last = self._rows(), list[tuple[int, list[str]]]()
        while lot := list(islice(rows, LOT)):
            lot, last = (last + lot)[:-1], lot[-1:]
            _count(censuses, lot)
        totals = last[0][0] if last and self._is_totals(*last[0], censuses) else 0
        _count(censuses, [] if totals else last)
        self._settle_decimal_mark(censuses)
        kept = [at for at, census in enumerate(censuses) if header[at].strip() or not census.is_empty]
        formats = [_plain_numbers(census) for census in censuses]
        columns = [sa.Column(quoted(titles[at]), sa.Numeric if formats[at] else sa.Text) for at in kept]
        (table := sa.Table(quoted(name), sa.MetaData(), *columns)).create(connection)
        cells = (tuple(_stored(row[at], formats[at]) for at in kept) for line, row in self._rows() if line != totals)
        insert(connection, table, cells)
        title = f"The lines before line {self._start} of {self._path.name} are left out, as a title."
        sums = f"Line {totals} of {self._path.name} is left out: it holds the totals of the others."
        return [title] * self._may_lose_data + [sums] * bool(totals)

    def _settle_decimal_mark(self, censuses: Sequence[Census]) -> None:
        """For a column that holds only numbers such as 1.234: by the others, or else by the separator."""
        shown = {min(marks) for it in censuses if not it.is_text and len(marks := it.decimal_marks) == 1}
        for census in censuses:
            doubt = _doubt(census)
            census.usual_mark = min(shown) if len(shown) == 1 else None if self._separator == ";" else "."
            if not doubt and (doubt := _doubt(census)):
                raise KnowledgeBaseError(f"{self._path.name}: {doubt} Save its numbers with no thousands separator.")

    def _lines(self) -> Generator[str, None, None]:
        with self._path.open("rb") as stream:
            yield from text_lines(stream, self._path.name, self._encoding, "Save it as CSV in UTF-8")

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        width, named = self._width, len(self._header)
        for line, row in numbered_rows(self._lines(), self._path.name, self._separator):
            if line > self._start and (row != self._header or width == 1):  # files that were joined repeat it
                if len(row) > min(width, named) and len(_trimmed(row)) > named:
                    cause = f"there are more cells than the {named} that line {self._start} names"
                    raise fault(self._path.name, line, f"{cause}. A cell that holds {self._separator!r} needs quotes")
                yield line, row[:width] if len(row) >= width else row + [""] * (width - len(row))

    def _is_totals(self, last: int, row: list[str], censuses: Sequence[Census]) -> bool:
        """A last row that is so labelled, or has no label, and holds the sum of a column."""
        labels = [cell.strip() for cell in row if trait_of(cell.strip()).kind in ("text", "date")]
        has_labels = any(census.typed().type != "number" and not census.is_empty for census in censuses)
        if not (_TOTAL.fullmatch(labels[0]) if labels else has_labels and not row[0].strip()):
            return False
        for at, (cell, census) in enumerate(zip(row, censuses, strict=True)):
            type, _, format = census.typed()
            if type == "number" and format and not format.doubt and trait_of(cell.strip()).kind == "number":
                others = (each[at].strip() for line, each in self._rows() if line != last)
                total = math.fsum(float(number_in(it, format)) for it in others if it not in format.blanks)
                spellings = (re.sub(r"[^\d.]", "", it) for it in (cell, cell.replace(".", "").replace(",", ".")))
                if any(it.count(".") < 2 and abs(float(it) - abs(total)) < 0.51 for it in spellings):
                    return True
        return False


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        if not path.is_file():
            raise KnowledgeBaseError(f"There is no file at {path}.")
        return [path]
    files = [each for each in sorted(path.glob("[!.~]*")) if each.suffix.lower() in SUFFIXES[:2] and each.is_file()]
    if not files:
        raise KnowledgeBaseError(f"There are no CSV files in {path}.")
    return files


def _encoding_of(path: Path) -> str:
    for encoding in ("utf-8", "cp1252"):
        with path.open("rb") as stream:
            if (start := stream.read(2)) in _BYTE_ORDER_MARKS:
                return "utf-16"
            try:
                for _ in codecs.iterdecode(chain([start], iter(lambda: stream.read(1 << 20), b"")), encoding):
                    pass
            except UnicodeError:
                continue
            return encoding
    return "latin-1"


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
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = sorted(filled)[len(filled) * 3 // 4] if filled else 0
    has_figures = [any(_kind(cell) in ("number", "date") for cell in row) for row in rows]
    for at, row in enumerate(rows[:-1]):
        is_indexed = filled[at] == usual - 1 and not row[0].strip()  # as pandas leaves its row numbers unnamed
        precedes_names = filled[at] < filled[at + 1] and not has_figures[at + 1] and any(has_figures[at + 2 : at + 3])
        if is_indexed or (2 * filled[at] > usual and not precedes_names):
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


def _distinct(names: Sequence[str], otherwise: str) -> list[str]:
    """SQLite ignores their case."""
    found: dict[str, str] = {}
    for at, given in enumerate(names, 1):
        name = base = " ".join(given.split()) or f"{otherwise} {at}"
        number = 1
        while name.lower() in found:
            name = f"{base} {(number := number + 1)}"
        found[name.lower()] = name
    return list(found.values())


def _count(censuses: Sequence[Census], rows: Sequence[tuple[int, list[str]]]) -> None:
    for census, cells in zip(censuses, zip(*(row for _, row in rows), strict=True), strict=False):
        census.add({cell.strip() for cell in set(cells)})


def _doubt(census: Census) -> str:
    format = census.typed().format
    return format.doubt if format else ""


def _plain_numbers(census: Census) -> Format | None:
    type, _, format = census.typed()
    return format if type == "number" and format and not format.doubt and not census.unit else None


def _stored(cell: str, numbers: Format | None) -> str | None:
    """A column of numbers takes their text as the number."""
    cell = cell.strip()
    if numbers:
        return None if cell in numbers.blanks else number_in(cell, numbers)
    return cell or None
