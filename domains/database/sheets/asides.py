"""The rows of a CSV file that are no data: units under the header, totals, and notes at the foot."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from domains.database.sheets.layout import Row, Sheet, filled
from domains.database.sheets.totals import (
    TOTALS,
    has_a_label_word,
    has_a_plain_label,
    has_a_total_word,
    is_labelled,
    may_sum_all,
    totals_among,
)
from kb.query.catalog import Format
from kb.query.cells import trait_of
from kb.query.census import Census
from kb.query.store import LOT
from kb.world.imports.text import quoted

MAX_TOTALS = 5_000  # rows. Where more are so labelled, "total" is a category of the data
MAX_FOOT = 50  # rows of notes
SPACING_ROWS = 10  # by which the usual gap between rows is told

_UNIT = re.compile(r"\D{1,20}[23]?")  # as in m2
_NOTE = re.compile(
    rf"[#*©\x1a]|```|\(?[\d,]+ (?:rows?|records?)\b|page \d|(?:generated|exported|printed) (?:on|at|by)\b"
    rf"|(?:sources?|quelle|notes?|generated|exported|printed|{'|'.join(TOTALS)}) ?:"
)


class Asides:
    """Shows the censuses the rows of data alone, so that a stray line changes no column's type."""

    def __init__(self, sheet: Sheet, censuses: Sequence[Census]) -> None:
        self._sheet, self._censuses = sheet, censuses
        self.lines: set[int] = set()  # that are left out
        self.notes: list[str] = []  # which tell the user so
        self._labelled: list[Row] = []  # as totals, and not yet shown to the censuses
        rows = sheet.rows()
        first = list(islice(rows, SPACING_ROWS))
        self._spacing = min(map(_lines_between, first, first[1:-1]), default=0)  # some files are double-spaced
        units = first.pop(0) if first and _may_be_units(first[0]) else None
        last = self._count_all_but_the_last(chain(first, rows))
        if foot := self._foot_among(last):
            self._leave_out(foot, "as a note below the table")
        body = last[: len(last) - len(foot)]
        self._last_line = body[-1].line if body else 0
        unlabelled = [body.pop()] if body and may_sum_all(body[-1]) else []
        self._count(body)
        if units:
            self._settle_units(units)
        self._settle_totals(unlabelled)

    def _count_all_but_the_last(self, rows: Iterator[Row]) -> list[Row]:
        """Gives the last row of several cells, and the rows of one cell that follow it."""
        held: list[Row] = []
        while lot := list(islice(rows, LOT)):
            held += lot
            least = max(0, len(held) - MAX_FOOT)
            end = next((at for at in reversed(range(least, len(held))) if len(filled(held[at])) > 1), least)
            self._count(held[:end])
            held = held[end:]
        return held

    def _count(self, rows: Sequence[Row]) -> None:
        if has_a_label_word(chain.from_iterable(row.cells for row in rows)):
            labelled = list(islice(filter(is_labelled, rows), max(0, MAX_TOTALS + 1 - len(self._labelled))))
            self._labelled += labelled
            lines = {row.line for row in labelled}
            rows = [row for row in rows if row.line not in lines]
        self._show(rows)

    def _show(self, rows: Iterable[Row]) -> None:
        for census, cells in zip(self._censuses, zip(*(row.cells for row in rows), strict=True), strict=False):
            census.add({cell.strip() for cell in set(cells)})

    def _foot_among(self, last: Sequence[Row]) -> Sequence[Row]:
        """A row of one cell may be data, with the others blank. So it needs some sign of being a note."""
        if len(self._censuses) == 1:
            return ()
        for at, row in enumerate(last[1:], 1):
            [(column, text)], above = filled(row), last[at - 1]
            is_text = trait_of(text).kind == "text"
            is_out_of_place = is_text and self._holds_figures(column)
            is_set_apart = is_text and " " in text and _lines_between(above, row) > self._spacing
            mark = _NOTE.match(text.lower())
            is_marked = mark and not above.cells[column].lower().startswith(mark[0])  # order #2 follows order #1
            if is_marked or is_out_of_place or is_set_apart or has_a_plain_label(above):
                return last[at:]
        return ()

    def _settle_units(self, first: Row) -> None:
        if all(self._holds_figures(column) for column, _ in filled(first)):
            self._leave_out([first], "as a row of units")
        else:
            self._count([first])

    def _settle_totals(self, unlabelled: list[Row]) -> None:
        """A row is left out only if its figures bear out its label, since Total is also a company."""
        has_labels = any(census.typed().type != "number" and not census.is_empty for census in self._censuses)
        rows = sorted([*self._labelled, *unlabelled])
        tried = rows if has_labels else sorted(self._labelled)
        adding_up, are_sure = set[int](), False
        if 0 < len(tried) <= MAX_TOTALS:
            wanted = {column for row in tried for column, _ in filled(row)}
            formats = {at: format for at in wanted if (format := number_format(self._censuses[at]))}
            body = (row for row in self._sheet.rows() if row.line not in self.lines)
            adding_up, are_sure = totals_among(tried, body, formats, self._last_line)
        totals = adding_up if are_sure else set()
        if doubtful := [row for row in rows if row.line not in totals and has_a_plain_label(row)]:
            # To leave out some subtotals and not the others would hide the fault.
            totals = {line for line in totals if line > doubtful[-1].line and line == self._last_line}
        kept = [row for row in rows if row.line not in totals]
        worded = {row.line for row in kept if has_a_total_word(row) and (totals or row.line == self._last_line)}
        if suspects := [row for row in kept if row.line in adding_up or row.line in worded or has_a_plain_label(row)]:
            self._tell(suspects, "kept, though it may be a total, so any sum includes such rows")
        if totals:
            self._leave_out([row for row in rows if row.line in totals], "as a total of other rows")
        self._show(kept)

    def _holds_figures(self, column: int) -> bool:
        return self._censuses[column].typed().type != "text"

    def _leave_out(self, rows: Sequence[Row], why: str) -> None:
        self.lines.update(row.line for row in rows)
        self._tell(rows, f"left out, {why}")

    def _tell(self, rows: Sequence[Row], what: str) -> None:
        others = f", like {len(rows) - 1:,} more," * (len(rows) > 1)
        texts = [text for _, text in filled(rows[0]) if trait_of(text).kind == "text"]
        named = f" ({quoted(', '.join(texts))})" * bool(texts)  # so that a row taken amiss is noticed
        self.notes.append(f"Line {rows[0].line} of {self._sheet.path.name}{named}{others} is {what}.")


def number_format(census: Census) -> Format | None:
    """That of a column of numbers which is not in doubt."""
    type, _, format = census.typed()
    return format if type == "number" and format and not format.doubt else None


def _lines_between(above: Row, row: Row) -> int:
    return row.line - above.line - 1 - "".join(above.cells).count("\n")


def _may_be_units(row: Row) -> bool:
    texts = [text for _, text in filled(row) if trait_of(text).kind != "blank"]
    return len(row.cells) > 1 and bool(texts) and all(map(_UNIT.fullmatch, texts))
