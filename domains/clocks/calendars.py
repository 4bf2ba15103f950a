"""Answers about dates: which day, and how many days."""

from calendar import isleap
from datetime import date, timedelta
from itertools import count

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from assistant import SATURDAY, WEEKDAYS, Answer, Context, counted, format_day, listing, number_value
from domains.clocks.holidays import day_of_holiday
from domains.clocks.question import INCLUSIVE, ClockQuestion
from domains.clocks.times import local, moment_of
from domains.clocks.wording import date_value, from_today, name_of

_ONE = {"weeks": relativedelta(weeks=1), "months": relativedelta(months=1), "years": relativedelta(years=1)}


def which_day(question: ClockQuestion, context: Context) -> Answer:
    answer = _the_day(question, context)
    if not (question.detail and answer.values):
        return answer
    holds = WEEKDAYS[date.fromisoformat(answer.values[0]["name"]).weekday()] == question.detail
    return replace(answer, text=f"{'Yes' if holds else 'No'}. {answer.text}", values=[{"boolean": holds}])


def leap_year(question: ClockQuestion, context: Context) -> Answer:
    year = (question.day or context.now).year
    if isleap(year):
        return Answer(f"Yes, {year} is a leap year.", [{"boolean": True}])
    following = next(later for later in count(year + 1) if isleap(later))
    return Answer(f"No, {year} is not a leap year. The next is {following}.", [{"boolean": False}])


def _the_day(question: ClockQuestion, context: Context) -> Answer:
    if question.holiday and question.day:
        return day_of_holiday(question, question.day, context)
    if question.places:
        days = [local(place, moment_of(question, context), context).date() for place in question.places]
        said = (f"{format_day(day)} in {name_of(place)}" for day, place in zip(days, question.places, strict=True))
        return Answer(f"It is {listing(said)}.", list(map(date_value, days)))
    day = question.day or context.now.date()
    if question.last:
        return Answer(
            f"{format_day(day)} to {format_day(question.last)}.", [date_value(day), date_value(question.last)]
        )
    if day == context.now.date():
        return Answer(f"Today is {format_day(day)}.", [date_value(day)])
    return Answer(f"{format_day(day)}, {from_today(day, context)}.", [date_value(day)])


def day_count(question: ClockQuestion, context: Context) -> Answer:
    assert question.day is not None
    today, unit = context.now.date(), question.detail or "days"
    first, last = sorted((question.day, question.last or today))
    days = (last - first).days
    is_a_month = bool(question.last) and first.day == last.day == 1 and days <= 31
    if unit == INCLUSIVE:
        text = f"{counted(days + 1, 'day')} from {format_day(first)} to {format_day(last)}, counting both ends."
        return Answer(text, [number_value(days + 1)])
    if is_a_month:
        span = f"in {first:%B %Y}"
    elif question.last:
        span = f"from {format_day(first)} to {format_day(last)}"
    else:
        named = f"{question.holiday.title}, " if question.holiday else ""
        span = f"{'since' if question.day < today else 'until'} {named}{format_day(question.day)}"
    if unit != "weekdays":
        length, in_words = _length(first, last, unit)
        return Answer(f"{in_words} {span}.", [number_value(length)])
    counted_days = range(0 if question.last else 1, days if is_a_month else days + 1)
    number = sum((first + timedelta(on)).weekday() < SATURDAY for on in counted_days)
    counting = f"counting {'both ends and ' * bool(question.last and not is_a_month)}any public holidays"
    return Answer(f"{counted(number, 'weekday')} {span}, {counting}.", [number_value(number)])


def _length(first: date, last: date, unit: str) -> tuple[float, str]:
    """As a number of the unit, and in words: "3 weeks and 2 days"."""
    days, apart = (last - first).days, relativedelta(last, first)
    if unit == "days":
        return days, counted(days, "day")
    whole = {"weeks": days // 7, "months": 12 * apart.years + apart.months, "years": apart.years}[unit]
    reached, further = (first + _ONE[unit] * each for each in (whole, whole + 1))
    rest = (last - reached).days
    text = counted(whole, unit.removesuffix("s")) + f" and {counted(rest, 'day')}" * bool(rest)
    return whole + rest / (further - reached).days, text
