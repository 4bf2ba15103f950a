"""Finds what each column holds, from a sample of its table's rows."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from domains.database.schema import Contents
from kb.query.reflection import Typed

MAX_CATEGORIES = 24
BLANKS = frozenset({"", "null", "n/a", "nan"})

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-[01]\d-[0-3]\d([ T]\d\d:\d\d.*)?")


def contents_of(cells: Sequence[Any], declared: Typed) -> Contents:
    held = [
        cell for cell in cells if cell is not None and not (isinstance(cell, str) and cell.strip().lower() in BLANKS)
    ]
    has_odd_blanks = len(held) < sum(cell is not None for cell in cells)
    if not held:
        return Contents("number" if declared.type == "flag" else declared.type, has_blanks=True, is_empty=True)
    distinct = list(dict.fromkeys(held))
    alike: dict[str, Any] = {"is_unique": len(distinct) == len(cells), "has_blanks": len(held) < len(cells)}
    if all(isinstance(each, int | float | Decimal) or _NUMBER.fullmatch(str(each)) for each in distinct):
        numbers = sorted({float(each) for each in distinct})
        return Contents(
            "number",
            converted=has_odd_blanks or any(isinstance(each, str | bool) for each in distinct),
            has_fractions=not all(number.is_integer() for number in numbers),
            categories=tuple(numbers) if set(numbers) <= {0, 1} else (),
            least=numbers[0],
            most=numbers[-1],
            **alike,
        )
    if all(isinstance(each, date) or _ISO_DATE.fullmatch(str(each)) for each in distinct):
        years = [int(str(each)[:4]) for each in distinct]
        return Contents("date", converted=has_odd_blanks, least=min(years), most=max(years), **alike)
    texts = [each for each in distinct if isinstance(each, str)]
    length = sum(map(len, texts)) / max(1, len(texts))
    categories = tuple(texts) if len(texts) <= MAX_CATEGORIES and length < 30 else ()
    return Contents("text", converted=len(texts) < len(distinct), categories=categories, length=length, **alike)
