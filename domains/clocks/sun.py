"""Answers about the sun: when it rises and sets, and whether it is dark."""

from datetime import timedelta
from typing import Any

from assistant import Answer, Context, Json, format_day, format_duration, number_value, sentence
from domains.clocks.question import ClockQuestion
from domains.clocks.times import moment_of, zone_at
from domains.clocks.wording import clock, name_of, time_value

_CIVIL_TWILIGHT = -6  # degrees of the sun above the horizon
_HALF_A_MINUTE = timedelta(seconds=30)  # added, so that a time is shown to the nearest minute
_WIDE = ("country", "state", "territory")


def sun_hours(question: ClockQuestion, context: Context) -> Answer:
    found = []
    for place in question.places:
        if getattr(place, "lat", None) is None:
            return Answer(f"The sun's hours need a town, and I have only {name_of(place)}.", act="decline")
        found.append(_at(place, question, context))
    return Answer(" ".join(sentence(text) for text, _ in found), [value for _, values in found for value in values])


def _at(place: Any, question: ClockQuestion, context: Context) -> tuple[str, list[Json]]:
    from astral import Observer, sun  # seldom needed

    zone = zone_at(place, moment := moment_of(question, context), context)
    day, observer = question.day or moment.astimezone(zone).date(), Observer(place.lat, place.lon)
    where = f"in {'the middle of ' * (place.kind in _WIDE)}{name_of(place)}"
    if question.detail in ("dark", "light"):
        state = "light" if sun.elevation(observer, moment) > _CIVIL_TWILIGHT else "dark"
        holds, now = state == question.detail, clock(moment.astimezone(zone), context)
        return f"{'yes' if holds else 'no'}, it is {state} {where} at {now}", [{"boolean": holds}]
    there = f"{where} on {format_day(day)}"
    events = ("sunrise", "sunset") if question.detail == "daylight" else (question.detail,)
    try:
        times = [getattr(sun, event)(observer, day, tzinfo=zone) + _HALF_A_MINUTE for event in events]
    except ValueError:  # near the poles
        is_day = sun.elevation(observer, sun.noon(observer, day, zone)) > 0
        return f"there is no {events[-1]} {there}: it stays {'light' if is_day else 'dark'}", []
    values = list(map(time_value, times))
    if len(times) == 1:
        return f"{events[0]} {there} is at {clock(times[0], context)}", values
    minutes = round((times[1] - times[0]) % timedelta(1) / timedelta(minutes=1))
    hours = " to ".join(clock(each, context) for each in times)
    return f"the sun is up for {format_duration(minutes)} {there}, from {hours}", [
        number_value(minutes, "min"),
        *values,
    ]
