"""A result's cells as people, programs and spreadsheets each want them."""

import json
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from assistant import MONTHS, WEEKDAYS, format_number, words
from domains.database import selection as s
from domains.database.schema import Column, stems

EXACT = 1e13  # below this, a float holds a decimal's cents
SIGNIFICANT_DIGITS = 12  # of a figure that was worked out

_MONEY = words("price cost total amount revenue fee charge balance payment profit tax discount freight shipping")
_NOT_AMOUNTS = words("id year code key number zip postcode phone telephone")


def for_json(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float | Decimal) and math.isfinite(cell):
        if isinstance(cell, Decimal) and cell == int(cell) and "." not in str(cell):
            return int(cell)
        return float(cell) if isinstance(cell, float) or abs(cell) < EXACT else str(cell)
    if isinstance(cell, bytes | memoryview):
        return cell.hex()
    return json.dumps(cell, default=str, ensure_ascii=False) if isinstance(cell, dict | list) else str(cell)


def for_spreadsheet(cell: Any, of: s.Expression) -> Any:
    """A figure that was worked out loses the noise in its last digits."""
    if isinstance(cell, float) and math.isfinite(cell) and not isinstance(of, Column | s.Through):
        return round(cell, max(2, SIGNIFICANT_DIGITS - len(str(int(abs(cell))))))
    return cell if isinstance(cell, Decimal) else for_json(cell)


def calendar_name(part: str, value: Any) -> str:
    """Of a weekday, month or the like, as the database gives it."""
    names: Sequence[str] = WEEKDAYS if part == "weekday" else ("", *MONTHS) if part == "month of year" else ()
    if isinstance(value, int | float) and value in range(len(names)):
        return names[int(value)] or "0"
    if part == "month" and (month := str(value)[5:]).isdecimal() and 1 <= int(month) <= len(MONTHS):
        return f"{MONTHS[int(month) - 1]} {str(value)[:4]}"
    figure = f"{value:g}" if isinstance(value, float) else str(value)
    return f"Q{figure}" if part == "quarter" else f"{figure:0>2}:00" if part == "hour" else figure


def formatter(of: s.Expression, cells: Sequence[Any]) -> Callable[[Any], str]:
    """For the screen. The figures of one column get the same number of decimals."""
    figures = [float(cell) for cell in cells if is_figure(cell)]
    is_stored = isinstance(of, Column | s.Through)
    is_whole = all(figure.is_integer() for figure in figures)
    is_in_cents = all(math.isclose(figure, round(figure, 2), rel_tol=1e-11) for figure in figures)
    is_money = _is_money(of)
    least = min((abs(figure) for figure in figures if figure), default=1.0)
    decimals = None
    if is_whole and not is_money:
        decimals = 0
    elif is_in_cents or (not is_stored and least >= (0.1 if is_money else 1)):
        decimals = 2
    column = s.column_of(of)
    commas = "" if column and not is_an_amount(column) else ","
    unit = column.contents.unit if column else ""

    def shown(cell: Any) -> str:
        if cell is None:
            return ""
        if isinstance(of, s.Bucket):
            return calendar_name(of.part, cell)
        if isinstance(cell, bytes | memoryview):
            return f"({len(cell):,} bytes)"
        if not is_figure(cell):
            text = " ".join(str(for_json(cell)).split())
            return text.removesuffix(" 00:00:00") if column and column.type == "date" else text
        if isinstance(of, s.Portion):
            return f"{cell:,.1f}%" if abs(cell) >= 1 else f"{format_number(float(cell), 2)}%"
        if decimals is None:
            figure = f"{cell:{commas}}" if is_stored else format_number(float(cell))
        else:
            figure = f"{Decimal(cell) if isinstance(cell, int) else cell:{commas}.{decimals}f}"
        return f"{figure}%" if unit == "%" else f"{figure} {unit}" if unit.isalpha() else f"{unit}{figure}"

    return shown


def is_figure(cell: object) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool) and math.isfinite(cell)


def is_an_amount(column: Column) -> bool:
    """As opposed to a number that only names something, or says yes or no."""
    is_a_name = column.link or column is column.table.key or stems(column)[-1] in _NOT_AMOUNTS or "year" in column.words
    return column.type == "number" and not (is_a_name or column.contents.categories or column.contents.is_empty)


def _is_money(node: object) -> bool:
    if isinstance(node, s.Calculated):
        one, other = _is_money(node.one), _is_money(node.other)
        return one and not other if node.sign == "/" else one or other
    if isinstance(node, s.Aggregated):
        return not node.aggregate.startswith("count") and _is_money(node.of)
    column = s.column_of(node)
    if column and column.contents.unit not in ("", "%") and column.contents.decimals == 2:
        return True
    return bool(column and column.contents.has_fractions and _MONEY.intersection(stems(column)))
