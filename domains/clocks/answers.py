"""How each kind of question is answered and put into words."""

from collections.abc import Callable

from assistant import Answer, Context, Settings, format_day, format_duration, format_time, listing
from domains.clocks import calendars, holidays, sun, times
from domains.clocks.question import ClockQuestion
from domains.clocks.wording import at, name_of

ASKS: dict[str, tuple[Callable[[ClockQuestion, Context], Answer], str]] = {
    "time": (times.time_there, "the time"),
    "difference": (times.difference, "the time difference"),
    "zone": (times.zone_names, "the time zone"),
    "zones": (times.zone_count, "the number of time zones"),
    "change": (times.clock_changes, "when the clocks change"),
    "length": (times.length, "the length of time"),
    "both clocks": (times.on_both_clocks, "the time on the 12-hour and 24-hour clocks"),
    "overlap": (times.common_hours, "the hours that suit a call"),
    "date": (calendars.which_day, "the date"),
    "leap": (calendars.leap_year, "whether it is a leap year"),
    "count": (calendars.day_count, "the number of {}"),
    "holidays": (holidays.public_holidays, "the public holidays"),
    "sun": (sun.sun_hours, "the time of {}"),
}


def answer(question: ClockQuestion, context: Context) -> Answer:
    if question.problem:
        return Answer(question.problem, act="decline")
    try:
        return ASKS[question.ask][0](question, context)
    except times.NoClock as error:
        return Answer(str(error), act="decline")


def paraphrase(question: ClockQuestion, settings: Settings) -> str:
    said = [ASKS[question.ask][1].format(question.detail or "days")]
    if question.detail in ("dark", "light"):
        said = [f"whether it is {question.detail}"]
    if question.ask == "difference":
        said.append(f"between {listing(map(name_of, question.everywhere))}")
    elif question.places:
        said.append(f"in {listing(map(name_of, question.places))}")
    if question.later:
        said.append(f"{format_duration(abs(question.later))} {'later' if question.later > 0 else 'earlier'}")
    if question.minutes:
        given = " to ".join(format_time(minutes, settings) for minutes in question.minutes)
        alone = f"{'than' if question.later else 'from' if question.minutes[1:] else 'at'} {given}"
        said.append(f"when it is {given} {at(question.base)}" if question.base else alone)
    if question.day and question.last:
        said.append(f"from {format_day(question.day)} to {format_day(question.last)}")
    elif question.day:
        said.append(f"{'between today and' if question.ask == 'count' else 'on'} {format_day(question.day)}")
    return " ".join(said)
