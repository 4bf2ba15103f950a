"""The words for dates: $Day for a day or span, $DayRange for two of them, $Period for a length of time in days.

The rules own weekdays, ordinals, offsets and ranges, which dateparser misreads. It reads whole dates in figures.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from assistant.domain import Annotator, Context, Span
from assistant.english.annotators.days import (
    MONTHS,
    SATURDAY,
    WEEKDAYS,
    CalendarDay,
    Day,
    EitherOrder,
    Holiday,
    Impossible,
    InYear,
    LastDay,
    Month,
    NthWeekday,
    Offset,
    SameDay,
    Tonight,
    Week,
    Weekday,
    WeekdayFrom,
    WeekendOf,
)
from assistant.english.annotators.festivals import FESTIVALS
from assistant.english.tokens import Token
from assistant.parser.rules import UNLIKELY, rule

THURSDAY = 3
MAX_DAYS = 3_660
YEARS = range(1900, 2200)
_LEAP_YEAR = 2028  # stands in for a missing year, so that 29 February is read
_WHOLE_DATE = re.compile(r"\d+([-/.])\d+\1\d+")
_DOTTED = re.compile(r"(0?[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])")  # "25.01.", in which the day always comes first
_BEFORE_A_FIGURE = ("at", "is", "of", "*", "/", "+")
_SHORT_WEEKDAYS = ("mon", "tue|tues", "wed|weds", "thu|thur|thurs", "fri", "sat", "sun")
_THIRDS = {"early|start|beginning": (1, 10), "mid|middle": (11, 20), "late|end": (21, 31)}


@lru_cache(maxsize=1024)
def _whole_date(text: str, order: str) -> CalendarDay | None:
    from dateparser.date import DateDataParser  # slow to import, and most messages have no such date

    settings: Any = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["day", "month"], "DATE_ORDER": order}
    found = DateDataParser(["en"], settings=settings).get_date_data(text).date_obj
    return _in_range(found) if found else None


def _year_first(text: str, _order: str) -> CalendarDay | None:
    """dateparser would take 2027-13-05 for 13 May."""
    with suppress(ValueError, OverflowError):
        return _in_range(date(*map(int, re.split("[-/.]", text))))
    return None


def _in_range(day: date) -> CalendarDay | None:
    return CalendarDay(day.day, day.month, day.year) if day.year in YEARS else None


def _day_and_month(text: str, order: str) -> CalendarDay | None:
    """In that order, or else in the other. Most such pairs are fractions, which should not wait for dateparser."""
    pair = tuple(map(int, text.split("/")))[:: 1 if order == "DMY" else -1]
    for day, month in (pair, pair[::-1]):
        with suppress(ValueError):
            return CalendarDay(date(_LEAP_YEAR, month, day).day, month)
    return None


def _figures(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    words = [token.word for token in tokens]
    for start, word in enumerate(words):
        if not word[0].isdigit():
            continue
        if _WHOLE_DATE.fullmatch(word):
            text, end = word, start + 1
        elif re.fullmatch(r"([0-2]?\d|3[01])/([0-2]?\d|3[01])", text := "".join(words[start : start + 3])):
            end = start + 3
        elif (dotted := _DOTTED.fullmatch(word)) and context.text[tokens[start].end :].startswith("."):
            if words[start - 1] not in _BEFORE_A_FIGURE:
                yield Span("Date", start, start + 1, CalendarDay(int(dotted[1]), int(dotted[2])), (UNLIKELY,))
            continue
        else:
            continue
        usual = context.settings.date_order
        orders = [usual] if usual else ["MDY", "DMY"]
        read = _year_first if re.match(r"\d{4}", text) else _whole_date if text == word else _day_and_month
        days = tuple(dict.fromkeys(filter(None, (read(text, order) for order in orders))))
        if days:
            yield Span("Date", start, end, EitherOrder(days) if len(days) > 1 else days[0])
        else:
            yield Span("Date", start, end, Impossible(f"There is no such date as {text}"))


def _on_weekday(weekday: int, day: Day) -> Day | None:
    return replace(day, weekday=weekday) if isinstance(day, CalendarDay) and day.weekday is None else None


def same_day(one: Day, other: Day) -> Day | None:
    """A weekday and a date that were said apart, as in "Friday evening, June 4th"."""
    return _on_weekday(one.weekday, other) if isinstance(one, Weekday) else None


def _range(first: Day, last: Day) -> tuple[Day, Day]:
    """An end with no month of its own, as in "6 to 9 April", takes the other's."""
    if isinstance(first, CalendarDay) and isinstance(last, CalendarDay):
        if first.month is None and first.day <= last.day:
            first = replace(first, month=last.month, year=last.year, months_on=last.months_on)
        first = replace(first, year=first.year or last.year) if first.month else first
    return first, last


def _period(count: float | None, length: tuple[int, int]) -> tuple[int, int] | None:
    count = 1 if count is None else count
    days, months = length
    is_plain = count % 1 == 0 or (days == 7 and count > 1 and count % 1 == 0.5)  # half a week counts as 3 days
    return (int(count * days), int(count * months)) if is_plain and count * (days or 31 * months) < MAX_DAYS else None


def _weeks_and_days(weeks: float | None, days: float | None) -> tuple[int, int] | None:
    return _period(7 * (weeks or 1) + (days or 1), (1, 0))


def _too_far_ahead(count: float, length: tuple[int, int]) -> Day | None:
    return Impossible("That is more than ten years away") if count * (length[0] or 31) >= MAX_DAYS else None


def _in_year(day: Day, years_on: int) -> Day | None:
    is_yearly = isinstance(day, Holiday) or (isinstance(day, CalendarDay) and day.month and not day.year)
    return InYear(day, years_on) if is_yearly else None


def _day_of_month(number: float) -> int | None:
    return number if isinstance(number, int) and 1 <= number <= 31 else None


ANNOTATOR = Annotator(("Date",), _figures)
RULES = [
    *(rule("Weekday", f"({day.lower()}|{day.lower()}s) ['s]", n, name="full") for n, day in enumerate(WEEKDAYS)),
    *(rule("Weekday", f"({short})", n, name="short") for n, short in enumerate(_SHORT_WEEKDAYS)),
    *(rule("Month", f"({name.lower()}|{name[:3].lower()})", n, name="name") for n, name in enumerate(MONTHS, 1)),
    rule("Month", "sept", 9, name="name"),
    rule("Year", "[of] $Digits", lambda year: year if isinstance(year, int) and year in YEARS else None),
    rule("MonthDay", "$Ordinal", _day_of_month),
    rule("MonthDay", "$Digits | $Words", _day_of_month),
    rule("Ahead", "(this|current|present)", 0),
    rule("Ahead", "[the] (next|following|coming)", 1),
    rule("Date", "$Month [the] $MonthDay [$Year]", lambda month, day, year: CalendarDay(day, month, year)),
    rule("Date", "[the] $MonthDay [day] [of] $Month [$Year]", CalendarDay),
    rule("Date", "[the] $MonthDay [day] [of|in] $Ahead month", lambda day, ahead: CalendarDay(day, months_on=ahead)),
    rule("Date", "$Ahead month [on] [the] $MonthDay", lambda ahead, day: CalendarDay(day, months_on=ahead)),
    rule("Date", "the $Ordinal [of the month]", lambda day: _day_of_month(day) and CalendarDay(day)),
    rule("Date", "[the] $Digits", lambda day: _day_of_month(day) and CalendarDay(day), unlikely=True),
    rule(
        "Date",
        "[the] day $Digits [of $Month]",
        lambda day, month: _day_of_month(day) and CalendarDay(day, month),
        unlikely=True,
    ),
    rule("Date", "$Ordinal", lambda day: _day_of_month(day) and CalendarDay(day), unlikely=True),
    rule("Day", "$Date"),
    rule("Day", "[this|next] $Weekday $Date", _on_weekday),
    rule("Day", "$Date $Weekday", lambda day, weekday: _on_weekday(weekday, day)),
    rule("Day", "[this] [coming|upcoming] $Weekday", Weekday),
    rule("Day", "[the] next $Weekday", lambda weekday: Weekday(weekday, "next")),
    rule(
        "Day",
        "([the] following $Weekday|the $Weekday (after [that]|following))",
        lambda weekday: Weekday(weekday, "after"),
    ),
    rule(
        "Day", "the ((previous|preceding) $Weekday|$Weekday before [that])", lambda weekday: Weekday(weekday, "before")
    ),
    rule("Day", "(that|[the] same) $Weekday | [the] $Weekday of (that|the same) week", Weekday),
    rule("Day", "last $Weekday", lambda weekday: Weekday(weekday, "last")),
    rule("Day", "$Weekday [of|in] $Ahead week", Weekday),
    rule("Day", "$Ahead week [on] $Weekday", lambda ahead, weekday: Weekday(weekday, ahead)),
    rule("Day", "$Weekday after next", lambda weekday: Offset(7, base=Weekday(weekday))),
    rule("Day", "[later] today ['s] | [right] now", Offset(0)),
    rule("Day", "(tomorrow|tmrw|tmr|tmw|tmrrw|tomoz|tomoro|tomorow|2 moro|2 morrow) ['s]", Offset(1)),
    rule("Day", "overmorrow", Offset(2)),
    rule("Day", "today in $Period", lambda period: Offset(*period)),
    rule("Day", "tomorrow in $Period", lambda period: Offset(period[0] + 1, period[1])),
    rule("Day", "yesterday", Offset(-1)),
    rule("Day", "in $Period [time]", lambda period: Offset(*period)),
    rule("Day", "in $Number $Length", _too_far_ahead),
    rule("Day", "$Period ago", lambda period: Offset(-period[0], -period[1])),
    rule("Day", "$Period (from|after) $Day", lambda period, day: Offset(period[0], period[1], day)),
    rule(
        "Day",
        "$Period on $Weekday",
        lambda period, weekday: Offset(period[0], period[1], Weekday(weekday)) if period[0] % 7 == 0 else None,
        unlikely=True,
    ),
    rule(
        "Day",
        "[the] $Ordinal $Weekday (of|in) $Month",
        lambda nth, weekday, month: NthWeekday(nth, weekday, month) if 0 < nth < 5 else None,
    ),
    rule("Day", "[the] last $Weekday (of|in) $Month", partial(NthWeekday, -1)),
    rule("Day", "$Period before $Day", lambda period, day: Offset(-period[0], -period[1], day)),
    *(rule("Holiday", words, Holiday(name), name="named") for name, words in (FESTIVALS | {"eid": "eid"}).items()),
    rule(
        "Day", "[this|next|the first (day|night) of] $Holiday [[in] $Year]", lambda day, year: replace(day, year=year)
    ),
    rule("Day", "($Holiday|$Date) [of] $Ahead year", _in_year),
    rule("Day", "($Holiday|$Date) last year", lambda day: _in_year(day, -1)),
    rule("Day", "[the] $Weekday before ($Holiday|$Date)", lambda weekday, day: WeekdayFrom(weekday, day, -1)),
    rule("Day", "[the] $Weekday after ($Holiday|$Date)", lambda weekday, day: WeekdayFrom(weekday, day, 1)),
    rule("Day", "[the] same (day|date) [of] $Ahead $Length", lambda n, length: SameDay(n * length[0], n * length[1])),
    rule("Day", "[the] same (day|date) [but] (in|of) $Month", lambda month: SameDay(0, 0, month)),
    rule("Day", "[the] (last|final) day (of|in) $Month", lambda month: LastDay(Month(month))),
    rule("Day", "[the] (last|final) day of (the|$Ahead) month", lambda ahead: LastDay(Month(months_on=ahead or 0))),
    rule("Day", "[the] same (day|date) next year", SameDay(0, 12)),
    rule("Day", "(a|$Number) year* from $Day", lambda n, day: (span := _period(n, (0, 12))) and Offset(*span, day)),
    rule("Day", "this (time|day) next $Length", lambda length: Offset(*length)),
    rule("Day", "$Weekday week", lambda weekday: Offset(7, base=Weekday(weekday))),
    rule("Day", "$Weekday fortnight", lambda weekday: Offset(14, base=Weekday(weekday))),
    rule("Day", "today week | a week today", Offset(7)),
    rule("Day", "tomorrow week | a week tomorrow", Offset(8)),
    rule("Day", "(tonight|tonite)", Tonight()),
    rule("Day", "$Day weekend | [the] weekend of $Day", WeekendOf),
    rule(
        "Day",
        "[the] $Ordinal weekend (of|in) $Month",
        lambda nth, month: WeekendOf(NthWeekday(nth, SATURDAY, month)) if 0 < nth < 5 else None,
    ),
    rule("Day", "[the] (last|final) weekend (of|in) $Month", lambda month: WeekendOf(NthWeekday(-1, SATURDAY, month))),
    rule("Day", "$Weekday [of|in] the week after next | the week after next [on] $Weekday", partial(Weekday, which=2)),
    rule(
        "Day",
        "$Number $Weekday from (now|today)",
        lambda n, weekday: (span := _period(n - 1, (7, 0))) and Offset(*span, Weekday(weekday, "after")),
    ),
    rule("Day", "[the] end of (the|$Ahead) week", lambda ahead: Week(ahead or 0, THURSDAY)),
    rule("Day", "the eve of $Day", lambda day: Offset(-1, base=day)),
    rule("Day", "$Ahead week", Week),
    rule("Day", "[the] week after next", Week(2)),
    rule("Day", "(the|$Ahead) weekend", lambda ahead: Week(ahead or 0, SATURDAY)),
    rule("Day", "$Ahead month", lambda ahead: Month(months_on=ahead)),
    rule("Day", "(in|during|next|this) $Month [$Year]", Month),
    rule("Day", "$Month [$Year]", Month, unlikely=True),
    *(rule("Third", f"[in] [the] ({words}) [of|in]", days) for words, days in _THIRDS.items()),
    rule("Third", "[in] [the] $Ordinal week (of|in)", lambda week: (7 * week - 6, 7 * week) if 0 < week < 5 else None),
    rule("Third", "[in] [the] last week (of|in)", (24, 31)),
    rule("Day", "$Third $Month", lambda days, month: Month(month, None, 0, *days)),
    rule("Day", "$Third (the|$Ahead) month", lambda days, ahead: Month(None, None, ahead or 0, *days)),
    rule("Length", "(day*|night*)", (1, 0)),
    rule("Length", "week*", (7, 0)),
    rule("Length", "fortnight*", (14, 0)),
    rule("Length", "month*", (0, 1)),
    rule("Period", "([a|the]|$Number) $Length", _period),
    rule("Period", "$Number - $Length", _period),
    rule("Period", "(a|one) week and a half", (10, 0)),
    rule("Period", "(a|$Number) week* [and] (a|$Number) (day*|night*)", _weeks_and_days),
    rule("Period", "[a] couple [of] $Length", lambda length: _period(2, length)),
    rule("Period", "$Number night* [and] $Number day*", lambda n, days: _period(n, (1, 0)) if days == n + 1 else None),
    rule("Period", "$Number day* [and] $Number night*", lambda days, n: _period(n, (1, 0)) if days == n + 1 else None),
    rule("Until", "(to|until|till|til|through|thru|-|/)"),
    rule("DayRange", "[from] $Day $Until $Day", lambda first, _, last: _range(first, last)),
    # As in "Fri-Sun", where the hyphen is no token.
    rule("DayRange", "$Weekday $Weekday", lambda *ends: tuple(map(Weekday, ends)) if len(set(ends)) == 2 else None),
    rule("DayRange", "between $Day and $Day", _range),
    rule("DayRange", "([from] $Day $Until|between $Day and) $MonthDay", lambda day, _, n: _range(day, CalendarDay(n))),
    rule(
        "DayRange",
        "([from] $MonthDay $Until|between $MonthDay and) $Day",
        lambda n, _, day: _range(CalendarDay(n), day),
    ),
]
