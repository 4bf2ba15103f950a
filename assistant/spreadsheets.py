"""Rows as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence

from assistant.faults import printable

FORMULA_MARKS = ("=", "+", "-", "@")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """The byte-order mark is what Excel needs for UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return f"\ufeff{text.getvalue()}"


def _inert(cell: object) -> object:
    """A spreadsheet takes text that starts with an apostrophe as text."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(FORMULA_MARKS) + printable(cell)
