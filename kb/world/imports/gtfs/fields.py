"""The kinds of value in a feed. Each reader raises a ValueError that names the column."""

import re
from collections.abc import Container, Mapping
from datetime import date
from typing import TypeVar
from zoneinfo import ZoneInfoNotFoundError

from kb.world.imports.schema import LATEST_HOUR
from kb.world.imports.text import quoted
from kb.world.zones import time_zone

_TIME = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?", re.ASCII)
_BASIC_MODES = {3: "bus", 4: "boat", 11: "bus"} | dict.fromkeys((0, 1, 2, 5, 7, 12), "train")
_EXTENDED_MODES = (  # by hundreds
    dict.fromkeys((1, 3, 4, 5, 6, 9, 14), "train")
    | dict.fromkeys((2, 7, 8), "bus")
    | {10: "boat", 11: "air", 12: "boat", 15: "taxi"}
)

Value = TypeVar("Value")


def digits(text: str) -> str:
    """Data frames write "3.0" for 3 in any column that has an empty cell."""
    return text.removesuffix(".0")


def seconds(column: str, text: str) -> int:
    match = _TIME.fullmatch(text)
    if not match or int(match[1]) >= LATEST_HOUR:
        raise ValueError(f"{column} {quoted(text)} is not a time such as 08:05:00")
    return int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3] or 0)


def day(column: str, text: str) -> int:
    try:
        return date.fromisoformat(digits(text)).toordinal()
    except ValueError:
        raise ValueError(f"{column} {quoted(text)} is not a date such as 20270131") from None


def whole_number(column: str, text: str, most_digits: int = 9) -> int:
    if not (digits(text).isdecimal() and len(digits(text)) <= most_digits):
        raise ValueError(f"{column} {quoted(text)} is not a whole number")
    return int(digits(text))


def choice(column: str, text: str, allowed: str) -> str:
    """One of the digits in `allowed`."""
    if len(digit := digits(text)) != 1 or digit not in allowed:
        raise ValueError(f"{column} {quoted(text)} is not one of {', '.join(allowed)}")
    return digit


def degrees(column: str, text: str, most: int) -> float:
    try:
        if abs(value := float(text)) <= most:
            return value
    except ValueError:
        pass
    raise ValueError(f"{column} {quoted(text)} is not a number from -{most} to {most}")


def timezone(column: str, text: str) -> str:
    try:
        return time_zone(text).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{column} {quoted(text)} is not a time zone such as Europe/Oslo") from None


def mode(route_type: str) -> str:
    number = whole_number("route_type", route_type)
    return _BASIC_MODES.get(number) or _EXTENDED_MODES.get(number // 100, "transit")


def new_id(column: str, text: str, taken: Container[str]) -> str:
    if not text or text in taken:
        raise ValueError(f"{column} {quoted(text)} is used twice" if text else f"{column} is empty")
    return text


def reference(column: str, text: str, known: Mapping[str, Value], table: str) -> Value:
    if text not in known:
        raise ValueError(f"{column} {quoted(text)} is not in {table}")
    return known[text]
