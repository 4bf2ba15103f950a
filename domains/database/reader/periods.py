"""The numbers and periods in a message. Records are of the past, so "in June" is the latest June, not the next."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from assistant import MONTHS, WEEKDAYS, Span, Spotter, Token, TooComplex, rule
from domains.database.selection import Period

YEARS = range(1000, 2200)
MAX_UNITS = 5_000  # of days, months or years, back or ahead

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
_FIGURES = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)|(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)")


class _Dates(NamedTuple):
    """A day, or a run of months."""

    month: int
    months: int = 1
    day: int = 0
    year: int | None = None
    years_back: int | None = None  # from this one


class _Relative(NamedTuple):
    """A run of days, weeks, months, quarters or years, counted from the present one."""

    unit: str
    first: int
    last: int
    is_whole: bool = True  # by the calendar. Otherwise both ends are counted from today
    to_date: bool = False


def _year(number: float) -> int | None:
    return int(number) if number in YEARS else None


def _on(month: int, day: int) -> _Dates:
    return _Dates(month, day=day)


def _nth(number: float, months: int) -> _Dates | None:
    return _Dates(int(number - 1) * months + 1, months) if number in range(1, 12 // months + 1) else None


def _counted(count: float | None, unit: str, first: int, last: int, *, is_whole: bool = False) -> _Relative | None:
    count = 1 if count is None else count
    return _Relative(unit, first * int(count), last * int(count), is_whole) if count in range(MAX_UNITS) else None


_RULES = [
    *(rule("Month", f"({name.lower()}|{name[:3].lower()})", at) for at, name in enumerate(MONTHS, 1)),
    rule("Month", "sept", 9),
    *(rule("Weekday", f"({name.lower()}*)", at) for at, name in enumerate(WEEKDAYS)),
    *(rule("Unit", f"({unit}|{unit}s)", unit) for unit in ("day", "week", *_MONTHS_IN)),
    rule("Year", "$Digits", _year),
    rule("Nth", "$Digits | $Ordinal", lambda day: int(day) if day in range(1, 32) else None),
    rule("Yearless", "$Month", _Dates),
    rule("Yearless", "$Month [the] $Nth", _on),
    rule("Yearless", "$Nth [of] $Month", lambda day, month: _on(month, day)),
    rule("Yearless", "(q|quarter) $Digits | $Ordinal quarter", lambda number: _nth(number, 3)),
    rule("Yearless", "h $Digits | $Ordinal half", lambda number: _nth(number, 6)),
    rule("Yearless", "(last|final) quarter of", _Dates(10, 3)),
    rule("When", "$Yearless"),
    rule("When", "$Year", lambda year: _Dates(1, 12, year=year)),
    rule("When", "$Year (s|'s)", lambda year: None if year % 10 else _Dates(1, 120, year=year)),
    rule(
        "When", "$Digits (s|'s)", lambda tens: _Dates(1, 120, year=1900 + tens) if tens in range(30, 91, 10) else None
    ),
    rule("When", "$Yearless [of|in] $Year", lambda dates, year: dates._replace(year=year)),
    rule("When", "$Year $Yearless", lambda year, dates: dates._replace(year=year)),
    rule("When", "$Year (-|/) $Nth", lambda year, month: _Dates(month, year=year)),
    rule("When", "$Year / $Nth / $Nth", lambda year, month, day: _Dates(month, day=day, year=year)),
    rule("When", "$Yearless [of] this year", lambda dates: dates._replace(years_back=0)),
    rule("When", "$Yearless [of] last year", lambda dates: dates._replace(years_back=1)),
    rule("When", "today | now | tonight", _Relative("day", 0, 0)),
    rule("When", "yesterday", _Relative("day", -1, -1)),
    rule("When", "tomorrow", _Relative("day", 1, 1)),
    rule("When", "(this|current) $Unit", lambda unit: _Relative(unit, 0, 0)),
    rule("When", "(last|previous|prior) $Unit", lambda unit: _Relative(unit, -1, -1)),
    rule("When", "$Unit before last", lambda unit: _Relative(unit, -2, -2)),
    rule("When", "next $Unit", lambda unit: _Relative(unit, 1, 1)),
    rule("When", "$Unit to date", lambda unit: _Relative(unit, 0, 0, to_date=True)),
    *(rule("When", f"{unit[0]}td", _Relative(unit, 0, 0, to_date=True)) for unit in ("year", "quarter", "month")),
    rule("When", "((last|previous) $Number|past [$Number]) $Unit", lambda count, unit: _counted(count, unit, -1, 0)),
    rule("When", "(next|coming) $Number $Unit", lambda count, unit: _counted(count, unit, 0, 1)),
    rule("When", "($Number|a) $Unit ago", lambda count, unit: _counted(count, unit, -1, -1)),
    rule("When", "$Number $Unit ago", lambda count, unit: _counted(count, unit, -1, -1, is_whole=True)),
]


@cache
def _spotter() -> Spotter:
    return Spotter(_RULES, ("Number", "Ordinal", "Month", "Weekday", "When"))


def figures_in(tokens: Sequence[Token], today: date, last_year: int | None = None) -> list[Span]:
    """Spans of Number, Ordinal, Month, Weekday and Period. `last_year` is one that the conversation is about."""
    try:
        spotted = _spotter()(tokens)
    except TooComplex:
        return []
    found = [span for span in spotted if span.category != "When"]
    whens = [*(span for span in spotted if span.category == "When"), *_in_figures(tokens, today)]
    years = sorted((span.start, span.meaning.year) for span in whens if getattr(span.meaning, "year", None))
    for span in whens:
        said = next((year for at, year in years if at >= span.start), years[-1][1] if years else None)
        with suppress(ValueError, OverflowError):  # there is no such day
            for period, how in _periods(span.meaning, today, said, last_year):
                found.append(Span("Period", span.start, span.end, period, how))
    return found


def _in_figures(tokens: Sequence[Token], today: date) -> Iterator[Span]:
    """3/4/2024 gives both days."""
    for at, token in enumerate(tokens):
        if match := _FIGURES.fullmatch(token.word):
            one, other, year = map(int, match.group("month", "day", "year") if match["year"] else match.groups()[3:])
            year += 0 if year > 99 else 2000 if year <= today.year % 100 + 10 else 1900
            for month, day in {(one, other), (one, other) if match["year"] else (other, one)}:
                yield Span("When", at, at + 1, _Dates(month, day=day, year=year))


def _periods(
    when: _Dates | _Relative, today: date, said: int | None, last_year: int | None
) -> Iterator[tuple[Period, tuple[str, ...]]]:
    if isinstance(when, _Relative):
        yield _from_today(when, today), ()
    elif when.year or when.years_back is not None:
        yield _in_year(when, when.year or today.year - (when.years_back or 0)), ()
    elif said:
        yield _in_year(when, said), ()
    else:
        is_to_come = (when.month, when.day) > (today.month, today.day)
        yield _in_year(when, today.year - is_to_come), ()
        if is_to_come:
            yield _in_year(when, today.year), ("to come",)
        if last_year:
            yield _in_year(when, last_year), ("same year",)


def _in_year(dates: _Dates, year: int) -> Period:
    first = date(year, dates.month, dates.day or 1)
    return Period(first, first if dates.day else first + relativedelta(months=dates.months, days=-1))


def _from_today(when: _Relative, today: date) -> Period:
    months = _MONTHS_IN.get(when.unit, 0)
    step = relativedelta(months=months) if months else relativedelta(days=7 if when.unit == "week" else 1)
    if not when.is_whole:
        return Period(today + step * when.first, today + step * when.last)
    start = today - timedelta(today.weekday() * (when.unit == "week"))
    if months:
        start = today.replace(day=1) - relativedelta(months=(12 * today.year + today.month - 1) % months)
    return Period(start + step * when.first, today if when.to_date else start + step * (when.last + 1) - timedelta(1))
