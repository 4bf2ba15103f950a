"""Answers about the sun: when it rises and sets, and whether it is dark."""

from datetime import timedelta

from assistant import Answer, Context, Json, format_day, format_duration, number_value, sentence
from domains.clocks.question import ClockQuestion
from domains.clocks.times import moment_of, zone_at
from domains.clocks.wording import clock, name_of, time_value

_CIVIL_TWILIGHT = -6  # degrees of the sun above the horizon


def sun_hours(question: ClockQuestion, context: Context) -> Answer:
    from astral import Observer, sun  # seldom needed

    said: list[str] = []
    values: list[Json] = []
    for place in question.places:
        if getattr(place, "lat", None) is None:
            return Answer(f"The sun's hours need a town, and I have only {name_of(place)}.", act="decline")
        zone = zone_at(place, moment := moment_of(question, context), context)
        day, observer = question.day or moment.astimezone(zone).date(), Observer(place.lat, place.lon)
        middle = "the middle of " * (place.kind in ("country", "state", "province", "territory"))
        there = f"in {middle}{name_of(place)} on {format_day(day)}"
        if question.detail in ("dark", "light"):
            state = "light" if sun.elevation(observer, moment) > _CIVIL_TWILIGHT else "dark"
            now = clock(moment.astimezone(zone), context)
            said.append(
                f"{'yes' if state == question.detail else 'no'}, it is {state} in {middle}{name_of(place)} at {now}"
            )
            values.append({"boolean": state == question.detail})
            continue
        events = ("sunrise", "sunset") if question.detail == "daylight" else (question.detail,)
        try:
            times = [getattr(sun, event)(observer, day, tzinfo=zone) + timedelta(seconds=30) for event in events]
        except ValueError:  # near the poles
            is_day = sun.elevation(observer, sun.noon(observer, day, zone)) > 0
            said.append(f"there is no {events[-1]} {there}: it stays {'light' if is_day else 'dark'}")
            continue
        if len(times) == 1:
            said.append(f"{events[0]} {there} is at {clock(times[0], context)}")
            values.append(time_value(times[0]))
        else:
            minutes = round((times[1] - times[0]) % timedelta(1) / timedelta(minutes=1))
            rises, sets = (clock(each, context) for each in times)
            said.append(f"the sun is up for {format_duration(minutes)} {there}, from {rises} to {sets}")
            values += [number_value(minutes, "min"), *map(time_value, times)]
    return Answer(" ".join(map(sentence, said)), values)
