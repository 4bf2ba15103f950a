"""Stores one CSV file as a table."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import sqlalchemy as sa

from assistant import FUNCTION_WORDS
from domains.database.naming import words_of
from domains.database.sheets.asides import Asides, number_format
from domains.database.sheets.layout import Sheet
from kb.errors import KnowledgeBaseError
from kb.files import insert
from kb.query.catalog import Format, Typed
from kb.query.census import Census
from kb.query.compiler import quoted
from kb.query.formats import number_in

DAY_ZERO = datetime(1899, 12, 30)  # from which spreadsheets count
DAY_NUMBERS = 18_264, 73_051  # 1950 to 2099

_Stored = Callable[[str], str | None]


def store(sheet: Sheet, connection: sa.Connection, name: str) -> list[str]:
    """Gives notes for the user. Plain numbers are stored as numbers, and nearly all else as it is written."""
    file = sheet.path.name
    if not sheet.headings:
        return [f"{file} is left out: it is empty."]
    titles = distinct(sheet.headings, "column")
    censuses = [Census(title, Typed("text")) for title in titles]
    asides = Asides(sheet, censuses)
    _settle_decimal_mark(sheet, censuses)
    notes = [f"The lines before line {sheet.header_line} of {file} are left out, as a title."] * sheet.has_wide_title
    columns, stored = list[sa.Column[Any]](), list[tuple[int, _Stored]]()
    for at, (title, census) in enumerate(zip(titles, censuses, strict=True)):
        if census.is_empty and not sheet.headings[at].strip():
            continue
        format = None if census.unit else number_format(census)
        is_a_date = format and _names_a_date(title) and _holds_day_numbers(sheet, asides, at, format)
        if is_a_date:
            notes.append(f"The column {title} of {file} is read as dates, by a spreadsheet's count of days.")
        columns.append(sa.Column(quoted(title), sa.Numeric if format and not is_a_date else sa.Text))
        stored.append((at, partial(_as_date if is_a_date else _as_number, format) if format else _as_text))
    (table := sa.Table(quoted(name), sa.MetaData(), *columns)).create(connection)
    rows = (cells for line, cells in sheet.rows() if line not in asides.lines)
    insert(connection, table, (tuple([how(cells[at].strip()) for at, how in stored]) for cells in rows))
    return asides.notes + notes


def distinct(names: Sequence[str], otherwise: str) -> list[str]:
    """SQLite ignores their case."""
    found: dict[str, str] = {}
    for at, given in enumerate(names, 1):
        name = base = " ".join(given.split()) or f"{otherwise} {at}"
        number = 1
        while name.lower() in found:
            name = f"{base} {(number := number + 1)}"
        found[name.lower()] = name
    return list(found.values())


def _settle_decimal_mark(sheet: Sheet, censuses: Sequence[Census]) -> None:
    """For a column that holds only numbers such as 1.234: by the others, or else by the separator."""
    shown = {min(marks) for it in censuses if not it.is_text and len(marks := it.decimal_marks) == 1}
    for census in censuses:
        doubt = _doubt(census)
        census.usual_mark = min(shown) if len(shown) == 1 else None if sheet.separator == ";" else "."
        if not doubt and (doubt := _doubt(census)):
            raise KnowledgeBaseError(f"{sheet.path.name}: {doubt} Save its numbers with no thousands separator.")


def _doubt(census: Census) -> str:
    format = census.typed().format
    return format.doubt if format else ""


def _names_a_date(title: str) -> bool:
    """As "order date", "date of birth" and "to date" do, but "sales to date" does not."""
    name = words_of(title)
    return "date" in name and FUNCTION_WORDS.isdisjoint(name[1 : name.index("date")])


def _holds_day_numbers(sheet: Sheet, asides: Asides, column: int, format: Format) -> bool:
    """As a spreadsheet saves dates that have lost their formatting."""
    cells = (cells[column].strip() for line, cells in sheet.rows() if line not in asides.lines)
    return all(cell in format.blanks or _as_date(format, cell) for cell in cells)


def _as_text(cell: str) -> str | None:
    return cell or None


def _as_number(format: Format, cell: str) -> str | None:
    """A column of numbers takes their text as the number."""
    return None if cell in format.blanks else number_in(cell, format)


def _as_date(format: Format, cell: str) -> str | None:
    with suppress(ValueError):
        if DAY_NUMBERS[0] <= (days := float(number_in(cell, format))) < DAY_NUMBERS[1]:
            moment = DAY_ZERO + timedelta(seconds=round(timedelta(days).total_seconds()))
            return moment.isoformat(" ").removesuffix(" 00:00:00")
    return None
