"""Questions about the clocks of a place."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any

from assistant import (
    Answer,
    Answerer,
    Inquiry,
    Paraphraser,
    Record,
    Set,
    format_day,
    format_duration,
    format_time,
    listing,
    number_value,
    rule,
    sentence,
)
from domains.geography.inquiries import few_places, not_held
from domains.geography.rules import BE, _pair, _place
from kb.world.globe import Place
from kb.world.zones import time_zone, zones_of


def _local_times(answerer: Answerer, members: Set) -> tuple[Place, list[datetime]] | None:
    """The one place meant, and the time now in each of its zones that differ, the main one first."""
    places = few_places(answerer, members)
    if len(places) != 1 or not (zones := zones_of(answerer.context.kb, places[0])):
        return None
    times = [answerer.context.now.astimezone(time_zone(zone)) for zone in zones]
    return places[0], list({time.utcoffset(): time for time in reversed(times)}.values())[::-1]


def _offset(time: datetime) -> str:
    minutes = round((time.utcoffset() or timedelta()).total_seconds() / 60)
    hours, rest = divmod(abs(minutes), 60)
    return f"UTC{'-' if minutes < 0 else '+'}{hours}{f':{rest:02}' if rest else ''}"


def _clock(time: datetime, answerer: Answerer) -> str:
    return format_time(time.hour * 60 + time.minute, answerer.context.settings)


def _zone_note(place: Place, times: list[datetime], answerer: Answerer) -> str:
    if len(times) == 1:
        return ""
    return " " + sentence(f"{answerer.words.phrase(place)} has {len(times)} time zones; this is for {times[0].tzinfo}")


class TimeZone(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the time zone of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := _local_times(answerer, self.place)) is None:
            return not_held(self, answerer)
        place, times = found
        zones = listing(f"{time.tzinfo} (now {_offset(time)})" for time in times)
        text = sentence(f"{answerer.words.phrase(place)} is in the time zone{'s' * (len(times) > 1)} {zones}")
        return Answer(text, [{"name": str(time.tzinfo), "kind": "timezone"} for time in times], focus=(place,))


class ZoneCount(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the number of time zones in {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := _local_times(answerer, self.place)) is None:
            return not_held(self, answerer)
        place, times = found
        offsets = listing(map(_offset, sorted(times, key=lambda time: time.utcoffset() or timedelta())))
        text = f"the towns of {answerer.words.phrase(place)} keep {len(times)} time{'s' * (len(times) > 1)} today"
        return Answer(sentence(f"{text}: {offsets}"), [number_value(len(times))], focus=(place,))


class LocalTime(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the time in {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if (found := _local_times(answerer, self.place)) is None:
            return not_held(self, answerer)
        place, times = found
        text = (
            f"It is {_clock(times[0], answerer)} on {format_day(times[0])} in {answerer.words.phrase(place)} "
            f"({_offset(times[0])})."
        )
        values = [{"name": f"{times[0]:%H:%M}", "kind": "time", "time": times[0].isoformat(timespec="minutes")}]
        return Answer(text + _zone_note(place, times, answerer), values, focus=(place,))


class TimeBetween(Record, Inquiry, frozen=True):
    """The time difference between two places, or with `minutes` what that time of day in one is in the other."""

    one: Set
    other: Set
    minutes: int | None = None

    def paraphrase(self, words: Paraphraser) -> str:
        one, other = words.phrase(self.one), words.phrase(self.other)
        if self.minutes is None:
            return f"the time difference between {one} and {other}"
        return f"the time in {other} when it is {format_time(self.minutes, words.settings)} in {one}"

    def answer(self, answerer: Answerer) -> Answer:
        here, there = _local_times(answerer, self.one), _local_times(answerer, self.other)
        if here is None or there is None:
            return not_held(self, answerer)
        one, other = answerer.words.phrase(here[0]), answerer.words.phrase(there[0])
        notes = _zone_note(*here, answerer) + _zone_note(*there, answerer)
        start = here[1][0]
        if self.minutes is None:
            ahead = (there[1][0].replace(tzinfo=None) - start.replace(tzinfo=None)).total_seconds() / 60
            relation = (
                f"is {format_duration(abs(ahead))} {'ahead of' if ahead > 0 else 'behind'}"
                if ahead
                else "has the same time as"
            )
            return Answer(sentence(f"{other} {relation} {one} today") + notes, [number_value(abs(ahead), "min")])
        start = start.replace(hour=self.minutes // 60, minute=self.minutes % 60, second=0, microsecond=0)
        end = start.astimezone(there[1][0].tzinfo)
        day = {-1: " the day before", 1: " the next day"}.get((end.date() - start.date()).days, "")
        text = f"{_clock(start, answerer)} in {one} today is {_clock(end, answerer)}{day} in {other}."
        return Answer(
            text + notes, [{"name": f"{end:%H:%M}", "kind": "time", "time": end.isoformat(timespec="minutes")}]
        )


def _converted(clock: Any, one: Set, other: Set) -> Any:
    return _pair(TimeBetween, one, other, clock.readings()[0].meaning)


RULES = [
    rule("Question", "what time is it [now] [in] ($NP|$There)", lambda place: _place(place) and LocalTime(place)),
    rule(
        "Calculation",
        "[local] time [now] (in $NP|$There) | $NP local time",
        lambda place: _place(place) and LocalTime(place),
    ),
    rule("Zone", "time zone* | timezone*"),
    rule("Calculation", "$Zone [of|in|for] $NP", lambda _, place: _place(place) and TimeZone(place)),
    rule("Calculation", "($Owner|$NP) $Zone", lambda place, _: _place(place) and TimeZone(place)),
    rule(
        "Question",
        f"[in] (what|which) $Zone ({BE}|does) $NP [in|on|use|have]",
        lambda _, place: _place(place) and TimeZone(place),
    ),
    rule(
        "Question",
        f"how many $Zone ({BE} in $NP|(does|do) $NP (have|span|use))",
        lambda _, place: _place(place) and ZoneCount(place),
    ),
    rule("Calculation", "number of $Zone in $NP", lambda _, place: _place(place) and ZoneCount(place)),
    rule("Question", f"{BE} $NP (ahead of|behind) $NP", lambda one, other: _pair(TimeBetween, other, one)),
    rule("Calculation", "time [zone] difference [between|from] $NP (and|to) $NP", partial(_pair, TimeBetween)),
    rule("Question", f"how (many hours|far) (ahead|behind) [of] $NP {BE} $NP", partial(_pair, TimeBetween)),
    rule(
        "Question",
        f"how (many hours|far) (ahead|behind) {BE} $NP (of|from) $NP",
        lambda one, other: _pair(TimeBetween, other, one),
    ),
    rule(
        "Question",
        "[(when|if) it is|convert|what [time] is] $Time [in] $NP [time] "
        "(what time is it in|what is it in|in|to) $NP [time]",
        _converted,
    ),
    rule(
        "Question",
        "what time is it in $NP (when it is|if it is|at) $Time [in] $NP [time]",
        lambda other, clock, one: _converted(clock, one, other),
    ),
]
