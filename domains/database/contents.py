"""Sums up what a column holds."""

import math
from collections.abc import Collection
from itertools import islice
from typing import Any

from domains.database.schema import Contents
from kb.query.catalog import Format
from kb.query.cells import BLANKS
from kb.query.census import Census
from kb.query.formats import number_in

MAX_CATEGORIES, LONGEST_CATEGORY = 24, 30  # and their letters, on average
MAX_EXAMPLES, LONGEST_EXAMPLE = 4, 40

_FLAGS = {"yes": "no", "y": "n", "true": "false", "t": "f"}


def contents_of(census: Census, distinct: Collection[Any], *, has_nulls: bool, is_distinct: bool) -> Contents:
    """`distinct` holds values that the census has seen."""
    typed = census.typed()
    type: Any = "number" if typed.type == "flag" else typed.type
    format = typed.format or Format()
    if type == "text":
        blanks = {each for each in distinct if isinstance(each, str) and each.strip().lower() in BLANKS}
    else:
        blanks = set(format.blanks)
    has_blanks = has_nulls or bool(blanks)
    found: dict[str, Any] = {"converted": typed.converted, "blanks": tuple(sorted(blanks)), "doubt": format.doubt}
    if census.is_empty:
        return Contents(type, has_blanks=True, is_empty=True, **found)
    held = [each for each in distinct if each not in blanks] if blanks else distinct
    if type == "number":
        found |= _of_numbers(held, format) | {"unit": census.unit, "decimals": census.decimals}
    elif type == "date":
        found |= {"least": min(years := census.years, default=None), "most": max(years, default=None)}
    else:
        found |= _of_texts([each for each in held if isinstance(each, str)])
    return Contents(type, is_unique=is_distinct and not has_blanks, has_blanks=has_blanks, **found)


def _of_numbers(cells: Collection[Any], format: Format) -> dict[str, Any]:
    numbers: list[float] = []
    for cell in cells:
        try:
            numbers.append(float(number_in(cell, format) if isinstance(cell, str) else cell))
        except ValueError:  # a stray, which the column's doubt names
            continue
    numbers = list(filter(math.isfinite, numbers))
    is_a_flag = bool(numbers) and all(number in (0, 1) for number in numbers)
    return {
        "has_fractions": not all(map(float.is_integer, numbers)),
        "categories": tuple(sorted(set(numbers))) if is_a_flag else (),
        "yes": 1.0 if is_a_flag else None,
        "least": min(numbers, default=None),
        "most": max(numbers, default=None),
    }


def _of_texts(texts: list[str]) -> dict[str, Any]:
    length = sum(map(len, texts)) / max(1, len(texts))
    categories = tuple(texts) if len(texts) <= MAX_CATEGORIES and length < LONGEST_CATEGORY else ()
    said = {text.strip().lower(): text for text in categories}
    yes = next((said[one] for one, other in _FLAGS.items() if one in said and said.keys() <= {one, other}), None)
    short = (text for text in texts if len(text) < LONGEST_EXAMPLE)
    examples = tuple(islice(short, 0 if categories else MAX_EXAMPLES))
    return {"categories": categories, "examples": examples, "length": length, "yes": yes}
