"""Gives a question its days and hours, in each way that they can be read."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from msgspec.structs import replace

from assistant import MIDNIGHT, CalendarDay, Day, Holiday, InYear, NoSuchDay, Noted, Offset, Tonight
from domains.clocks.bag import Said
from domains.clocks.question import ClockQuestion

_NIGHT = (20 * 60, MIDNIGHT - 1)


def dated(question: ClockQuestion, said: Said, today: date) -> Iterator[ClockQuestion]:
    year = said.year if said.year is None or said.year > 1 else today.year + said.year
    days = said.days
    if year and not days:
        if question.holiday or (question.day and question.ask in ("date", "count")):
            assert question.day is not None
            days = (question.holiday or CalendarDay(question.day.day, question.day.month),)
        elif question.ask in ("holidays", "change", "count", "leap"):
            is_rest = question.ask == "count" and year == today.year and "left" in said.marks
            yield replace(
                question,
                day=today if is_rest else date(year, 1, 1),
                last=date(year, 12, 31) + timedelta(question.ask == "count" and not is_rest),
            )
            return
        else:
            return
    if not days:
        yield question
        return
    if len(days) > 1 and question.ask not in ("count", "holidays"):
        return
    first = days[0]
    if year:
        first = (
            replace(first, year=year) if isinstance(first, Holiday | CalendarDay) else InYear(first, year - today.year)
        )
        days = (first, *days[1:])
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
        for back in (7, 31, 366):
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
    for window, notes in (replace(hours, part=hours.part or _NIGHT) if Tonight() in said.days else hours).windows():
        yield Noted(replace(question, minutes=tuple(dict.fromkeys(window))), notes)
