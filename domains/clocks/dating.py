"""Gives a question its days and hours, in each way that they can be read."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from msgspec.structs import replace

from assistant import LAST_MINUTE, CalendarDay, Day, Holiday, InYear, NoSuchDay, Noted, Offset, Tonight
from domains.clocks.bag import Said
from domains.clocks.question import INCLUSIVE, ClockQuestion

TONIGHT = (20 * 60, LAST_MINUTE)


def dated(question: ClockQuestion, said: Said, today: date) -> Iterator[ClockQuestion]:
    year, days = said.year if said.year is None or said.year > 1 else today.year + said.year, said.days
    if year and not days:
        if not (question.day and (question.holiday or question.ask in ("date", "count"))):
            yield from _for_the_year(question, year, said, today)
            return
        days = (question.holiday or CalendarDay(question.day.day, question.day.month),)  # "and in 2030?"
    if not days:
        yield question
    elif len(days) == 1 or question.ask in ("count", "holidays"):
        yield from _on_days(question, (_in_year(days[0], year, today), *days[1:]) if year else days, said, today)


def _in_year(day: Day, year: int, today: date) -> Day:
    return replace(day, year=year) if isinstance(day, Holiday | CalendarDay) else InYear(day, year - today.year)


def _for_the_year(question: ClockQuestion, year: int, said: Said, today: date) -> Iterator[ClockQuestion]:
    if question.ask == "count" and year == today.year and "left" in said.marks:
        yield replace(question, day=today, last=date(year, 12, 31))
    elif question.ask in ("holidays", "change", "count", "leap"):
        yield replace(question, day=date(year, 1, 1), last=date(year, 12, 31) + timedelta(question.ask == "count"))


def _on_days(question: ClockQuestion, days: tuple[Day, ...], said: Said, today: date) -> Iterator[ClockQuestion]:
    first = days[0]
    if question.ask == "count" and question.detail in ("", "days") and "inclusive" in said.marks and days[1:]:
        question = replace(question, detail=INCLUSIVE)
    if question.ask == "count" and said.ask and len(days) == 1 and not said.marks & {"until", "since"}:
        if isinstance(first, Offset) and "away" not in said.marks:
            return  # "how many days in 3 weeks" is a sum
        if first.is_span and not said.marks & {"left", "away"}:
            today = today.replace(day=1)
    named = days[-1]
    if isinstance(named, InYear) and isinstance(named.day, Holiday):
        named = replace(named.day, year=today.year + named.years_on)
    holiday = named if isinstance(named, Holiday) else None
    offset = first if isinstance(first, Offset) and question.ask == "date" else None
    try:
        for day, last, doubt in _days(first, today, is_past="past" in said.marks):
            if len(days) > 1:
                day, last = _both_ends(day, days[0], days[1], today)
            elif question.ask == "count" and said.marks & {"until", "since", "away"}:
                last = None
            elif question.ask == "count" and last:  # the length of a month takes in its last day
                last += timedelta(1)
            yield replace(question, day=day, last=last, holiday=holiday, doubt=doubt, offset=offset)
    except NoSuchDay as error:
        yield replace(question, problem=f"{error}.")


def _both_ends(day: date, first: Day, last: Day, today: date) -> tuple[date, date]:
    """From a date that has gone by this year to one that has not, both are this year's."""
    ahead = last.days(today, today)[0].first
    if ahead < day and isinstance(first, CalendarDay) and (past := _days(first, today, is_past=True)[0].first) < today:
        return past, ahead
    return day, last.days(min(day, today), day)[0].first


def _days(day: Day, today: date, *, is_past: bool) -> list[Any]:
    """A day with no year is its next occurrence, or in the past tense its last."""
    found = day.days(today, today)
    if is_past and found[0].first > today:
        for back in (7, 31, 366):  # a week, a month, a year
            since = today - timedelta(back)
            earlier = day.days(since, since) if isinstance(day, CalendarDay | Holiday) else day.days(today, since)
            if earlier[0].first <= today:
                return earlier
    return found


def timed(question: ClockQuestion, said: Said) -> Iterator[Noted]:
    if (hours := said.hours) is None:
        yield Noted(question, ())
        return
    hours = replace(hours, bound="at") if hours.bound == "around" else hours
    for window, notes in (replace(hours, part=hours.part or TONIGHT) if Tonight() in said.days else hours).windows():
        yield Noted(replace(question, minutes=tuple(dict.fromkeys(window))), notes)
