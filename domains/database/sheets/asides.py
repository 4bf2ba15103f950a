"""The rows of a CSV file that are no data: units under the header, totals, and notes at the foot."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from assistant import words
from domains.database.sheets.layout import Row, Sheet
from kb.query.catalog import Format
from kb.query.cells import trait_of
from kb.query.census import Census
from kb.query.formats import number_in
from kb.query.store import LOT

MAX_TOTALS = 5_000  # rows. Where more are so labelled, "total" is a category of the data
MAX_FOOT = 50  # rows of notes

_TOTALS = words(
    "total totals subtotal sub-total sum sous-total totale totalt totaal summa suma summe zwischensumme gesamtsumme "
    "gesamt insgesamt ergebnis gesamtergebnis razem итого 合計 合计"
)
_FOLLOW_A_TOTAL = words("average mean median min max minimum maximum count tax vat")
_LABEL_WORDS = _TOTALS | _FOLLOW_A_TOTAL
_UNIT = re.compile(r"\D{1,20}[23]?")  # as in m2
_NOTE = re.compile(
    rf"[#*©\x1a]|```|\(?[\d,]+ (?:rows?|records?)\b|page \d|(?:generated|exported|printed) (?:on|at|by)\b"
    rf"|(?:sources?|quelle|notes?|generated|exported|printed|{'|'.join(_TOTALS)}) ?:"
)


class Asides:
    """Shows the censuses the rows of data alone, so that a stray line changes no column's type."""

    def __init__(self, sheet: Sheet, censuses: Sequence[Census]) -> None:
        self._sheet, self._censuses = sheet, censuses
        self.lines: set[int] = set()  # that are left out
        self.notes: list[str] = []  # which tell the user so
        self._labelled: list[Row] = []  # as totals, and not yet shown to the censuses
        rows = sheet.rows()
        first = list(islice(rows, 1))
        units = first.pop() if first and _may_be_units(first[0]) else None
        last = self._count_all_but_the_last(chain(first, rows))
        if foot := self._foot_among(last):
            self._leave_out(foot, "as a note below the table")
        body = last[: len(last) - len(foot)]
        self._last_line = body[-1].line if body else 0
        unlabelled = [body.pop()] if body and not body[-1].cells[0].strip() and not _labels(body[-1]) else []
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
            end = next((at for at in reversed(range(least, len(held))) if len(_filled(held[at])) > 1), least)
            self._count(held[:end])
            held = held[end:]
        return held

    def _count(self, rows: Sequence[Row]) -> None:
        if _has_a_label_word(chain.from_iterable(row.cells for row in rows)):
            labelled = list(islice(filter(_is_labelled, rows), max(0, MAX_TOTALS + 1 - len(self._labelled))))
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
            [(column, text)], above = _filled(row), last[at - 1]
            is_text = trait_of(text).kind == "text"
            is_out_of_place = is_text and self._holds_figures(column)
            is_set_apart = is_text and " " in text and row.line > above.line + 1 + "".join(above.cells).count("\n")
            if _NOTE.match(text.lower()) or is_out_of_place or is_set_apart or _has_a_plain_label(above):
                return last[at:]
        return ()

    def _settle_units(self, first: Row) -> None:
        if all(self._holds_figures(column) for column, _ in _filled(first)):
            self._leave_out([first], "as a row of units")
        else:
            self._count([first])

    def _settle_totals(self, unlabelled: list[Row]) -> None:
        """A row is left out only if its figures bear out its label, since Total is also a company."""
        has_labels = any(census.typed().type != "number" and not census.is_empty for census in self._censuses)
        rows = sorted([*self._labelled, *unlabelled])
        tried = rows if has_labels else sorted(self._labelled)
        totals = self._that_add_up(tried) if 0 < len(tried) <= MAX_TOTALS else set()
        if doubtful := [row for row in rows if row.line not in totals and _has_a_plain_label(row)]:
            # To leave out some subtotals and not the others would hide the fault.
            totals = {line for line in totals if line > doubtful[-1].line and line == self._last_line}
            kept = [row for row in rows if row.line not in totals and _has_a_plain_label(row)]
            self._tell(kept, "kept, though labelled as a total, so any sum includes such rows")
        if totals:
            self._leave_out([row for row in rows if row.line in totals], "as a total of other rows")
        self._show(row for row in rows if row.line not in totals)

    def _that_add_up(self, candidates: Sequence[Row]) -> set[int]:
        """The lines of those that sum the rows since the last total, or all rows."""
        wanted = {column for row in candidates for column, _ in _filled(row)}
        formats = {at: format for at in wanted if (format := number_format(self._censuses[at]))}
        lines, found = {row.line for row in candidates}, set[int]()
        group, whole = _Sums(formats), _Sums(formats)
        closing: list[int] = []  # a total and the candidates after it, such as "Tax", if no data follows them
        for row in (row for row in self._sheet.rows() if row.line not in self.lines):
            if row.line not in lines:
                closing.clear()
            elif any(sums.are_given_in(row, is_last=row.line == self._last_line) for sums in (group, whole)):
                found.add(row.line)
                closing.append(row.line)
                group = _Sums(formats)
                continue
            elif closing:
                closing.append(row.line)
            group.add(row)
            if row.line not in lines or not _has_a_plain_label(row):
                whole.add(row)
        if _has_a_plain_label(on_top := candidates[0]) and whole.are_given_in(on_top, is_last=False):
            found.add(on_top.line)
        return found.union(closing)

    def _holds_figures(self, column: int) -> bool:
        return self._censuses[column].typed().type != "text"

    def _leave_out(self, rows: Sequence[Row], why: str) -> None:
        self.lines.update(row.line for row in rows)
        self._tell(rows, f"left out, {why}")

    def _tell(self, rows: Sequence[Row], what: str) -> None:
        others = f", like {len(rows) - 1:,} more," * (len(rows) > 1)
        self.notes.append(f"Line {rows[0].line} of {self._sheet.path.name}{others} is {what}.")


class _Sums:
    """Of some columns, over some rows."""

    def __init__(self, formats: dict[int, Format]) -> None:
        self._formats, self._sums, self._rows = formats, dict.fromkeys(formats, 0.0), 0

    def add(self, row: Row) -> None:
        self._rows += 1
        for column, format in self._formats.items():
            with suppress(ValueError):  # a blank
                self._sums[column] += float(number_in(row.cells[column].strip(), format))

    def are_given_in(self, row: Row, *, is_last: bool) -> bool:
        """In a last row one column will do, as others may be averaged. Elsewhere that could be chance."""
        figures = [(at, text) for at, text in _filled(row) if at in self._sums and trait_of(text).kind == "number"]
        agreeing = sum(self._agrees(text, self._sums[at]) for at, text in figures)
        return 2 * agreeing > (0 if is_last else len(figures))

    def _agrees(self, text: str, total: float) -> bool:
        """A total may be formatted unlike its column, and each row may have been rounded."""
        for mark in ".,":
            whole, _, decimals = re.sub(rf"[^\d{mark}]", "", text).partition(mark)
            tolerance = 0.51 * self._rows**0.5 / 10 ** len(decimals)
            if total and mark not in decimals and abs(float(f"0{whole}.{decimals}") - abs(total)) < tolerance:
                return True
        return False


def number_format(census: Census) -> Format | None:
    """That of a column of numbers which is not in doubt."""
    type, _, format = census.typed()
    return format if type == "number" and format and not format.doubt else None


def _filled(row: Row) -> list[tuple[int, str]]:
    return [(column, text) for column, cell in enumerate(row.cells) if (text := cell.strip())]


def _labels(row: Row) -> list[str]:
    return [text.lower().rstrip(": ") for _, text in _filled(row) if trait_of(text).kind in ("text", "date")]


def _has_a_label_word(cells: Iterable[str]) -> bool:
    return not _LABEL_WORDS.isdisjoint(" ".join(cells).lower().replace(":", " ").split())


def _is_labelled(row: Row) -> bool:
    """Plainly, or as in "East Total", "Total 2024" and "Average", where that is the row's only text."""
    if not _has_a_label_word(row.cells):
        return False
    label, *others = _labels(row) or [""]
    return _has_a_plain_label(row) or (not others and (label in _FOLLOW_A_TOTAL or bool(_TOTALS & set(label.split()))))


def _has_a_plain_label(row: Row) -> bool:
    """A word for "total" and no more, in a row with figures."""
    labels = _labels(row)
    return len(labels) < len(_filled(row)) and any(label.removeprefix("grand ") in _TOTALS for label in labels)


def _may_be_units(row: Row) -> bool:
    texts = [text for _, text in _filled(row) if trait_of(text).kind != "blank"]
    return len(row.cells) > 1 and bool(texts) and all(map(_UNIT.fullmatch, texts))
