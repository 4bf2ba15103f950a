"""Answers about clocks: the time, a conversion, a difference, zones, their changes, and hours in common."""

import operator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import groupby, pairwise

from msgspec.structs import replace

from assistant import (
    Answer,
    Context,
    Json,
    counted,
    format_day,
    format_duration,
    format_time,
    listing,
    number_value,
    sentence,
)
from domains.clocks.question import ClockQuestion, Here, NamedZone, Where, clocks_of
from domains.clocks.wording import at, clock, name_of, time_value

# The hours to try for a call, the most convenient first.
_CALLING_HOURS = ((9, 17), (8, 20), (7, 22), (6, 24))
PARTS_OF_DAY = {
    "morning": range(5, 12),
    "afternoon": range(12, 18),
    "evening": range(18, 22),
    "night": (*range(20, 24), *range(5)),
}
_OTHER_DAYS = {-1: " the day before", 1: " the next day"}
_STEP = timedelta(minutes=15)

CLAIMS = {"same": operator.eq, "different": operator.ne, "ahead": operator.gt, "behind": operator.lt}  # of a gap and 0


class NoClock(Exception):
    """The message says whose time zone is not held."""


def _zones_at(where: Where, moment: datetime, context: Context) -> list[tzinfo]:
    if not (zones := clocks_of(where, moment, context)):
        raise NoClock(f"I don't hold the time zone of {name_of(where)}.")
    return zones


def zone_at(where: Where, moment: datetime, context: Context) -> tzinfo:
    return _zones_at(where, moment, context)[0]


def local(where: Where, moment: datetime, context: Context) -> datetime:
    return moment.astimezone(zone_at(where, moment, context))


def moment_of(question: ClockQuestion, context: Context) -> datetime:
    """Now, or the same time on the day that was named."""
    now = context.now if context.now.tzinfo else context.now.astimezone()
    days_on = timedelta((question.day - now.date()).days if question.day else 0)
    return now.astimezone(UTC) + days_on + timedelta(minutes=question.later)


def _minutes_ahead(moment: datetime) -> int:
    return (moment.utcoffset() or timedelta()) // timedelta(minutes=1)


def _offset(moment: datetime) -> str:
    hours, rest = divmod(abs(minutes := _minutes_ahead(moment)), 60)
    return f"UTC{'-' if minutes < 0 else '+'}{hours}{f':{rest:02}' if rest else ''}"


def _abbreviated(moment: datetime) -> str:
    """Many zones have only their offset for a short name."""
    return f"{moment.tzname()}, " if str(moment.tzname()).isalpha() else ""


def _when(day: date | None) -> str:
    return f"on {format_day(day)}" if day else "today"


def _answer(text: str, values: list[Json], question: ClockQuestion, context: Context) -> Answer:
    """With a word on each place that keeps several times."""
    moment = moment_of(question, context)
    for place in question.everywhere:
        if len(zones := clocks_of(place, moment, context)) > 1:
            town = str(zones[0]).rpartition("/")[2].replace("_", " ")
            text += " " + sentence(f"{name_of(place)} has {len(zones)} time zones; this is for {town}")
    return Answer(text, values)


def time_there(question: ClockQuestion, context: Context) -> Answer:
    if question.minutes:
        return _converted(question, context)
    moment, places = moment_of(question, context), question.places or (Here(),)
    times = [local(place, moment, context) for place in places]
    said = [
        f"{clock(each, context)} on {format_day(each.date())}" + f" {at(place)} ({_offset(each)})" * (place != Here())
        for place, each in zip(places, times, strict=True)
    ]
    ahead = (moment - moment_of(ClockQuestion("time"), context)).total_seconds()
    verb = "will be" if ahead > 0 else "was" if ahead else "is"
    text, values = f"it {verb} {listing(said)}", list(map(time_value, times))
    if question.detail in PARTS_OF_DAY:
        holds = all(each.hour in PARTS_OF_DAY[question.detail] for each in times)
        text, values = f"{'Yes' if holds else 'No'}, {text}", [{"boolean": holds}, *values]
    return _answer(sentence(text), values, question, context)


def _converted(question: ClockQuestion, context: Context) -> Answer:
    base, day = question.base or Here(), question.day or context.now.date()
    midnight = datetime.combine(day, time(), zone_at(base, moment_of(question, context), context))
    given = [midnight + timedelta(minutes=minutes) for minutes in question.minutes]
    if skipped := [each for each in given if each.astimezone(UTC).astimezone(each.tzinfo).time() != each.time()]:
        text = f"There is no {clock(skipped[0], context)} {at(base)} {_when(day)}: the clocks go forward over it."
        return Answer(text, act="decline")
    moments = [each.astimezone(UTC) + timedelta(minutes=question.later) for each in given]
    is_dated = bool(question.day) or given[0].date() != day

    def stretch(where: Where) -> str:
        times = [local(where, moment, context) for moment in moments]
        days_on = (times[0].date() - given[0].date()).days if question.base or not question.later else 0
        other_day = _OTHER_DAYS.get(days_on) if not is_dated else None
        dated = other_day or f" on {format_day(times[0].date())}" * bool(days_on)
        is_named = isinstance(where, NamedZone) and times[0].dst() and str(times[0].tzname()).isalpha()
        whose = f" {at(where)}" * bool(question.base) + f" ({times[0].tzname()})" * bool(is_named)
        return " to ".join(clock(each, context) for each in times) + dated + whose

    if not question.base:
        return Answer(f"That is {stretch(base)}.", [time_value(local(base, moment, context)) for moment in moments])
    when = _when(given[0].date() if is_dated else None)
    text = f"{stretch(base)} {when} is {listing(map(stretch, question.places))}."
    values = [time_value(local(place, moment, context)) for place in question.places for moment in moments]
    return _answer(text, values, question, context)


def on_both_clocks(question: ClockQuestion, context: Context) -> Answer:
    both = (format_time(question.minutes[0], replace(context.settings, clock=hours)) for hours in (24, 12))
    return Answer(f"{' is '.join(both)}.")


def length(question: ClockQuestion, context: Context) -> Answer:
    start, end = question.minutes
    ends = " to ".join(format_time(minutes, context.settings) for minutes in question.minutes)
    return Answer(f"{format_duration(end - start)} from {ends}.", [number_value(end - start, "min")])


def difference(question: ClockQuestion, context: Context) -> Answer:
    moment, base = moment_of(question, context), question.base or Here()
    start = _minutes_ahead(local(base, moment, context))
    gaps = [_minutes_ahead(local(place, moment, context)) - start for place in question.places]
    said = [
        f"{name_of(place)} is {format_duration(abs(gap))} {'ahead of' if gap > 0 else 'behind'} {name_of(base)}"
        if gap
        else f"{name_of(place)} has the same time as {name_of(base)}"
        for place, gap in zip(question.places, gaps, strict=True)
    ]
    text, values = f"{listing(said)} {_when(question.day)}", [number_value(abs(gap), "min") for gap in gaps]
    if claim := CLAIMS.get(question.detail):
        holds = all(claim(gap, 0) and question.gap in (0, abs(gap)) for gap in gaps)
        text, values = f"{'Yes' if holds else 'No'}, {text}", [{"boolean": holds}, *values]
    return _answer(sentence(text), values, question, context)


def zone_names(question: ClockQuestion, context: Context) -> Answer:
    moment, said, values = moment_of(question, context), [], []
    for place in question.places:
        times = [moment.astimezone(zone) for zone in _zones_at(place, moment, context)]
        names = [f"{each.tzinfo} ({_abbreviated(each)}{'now ' * (not question.day)}{_offset(each)})" for each in times]
        said.append(sentence(f"{name_of(place)} is in the time zone{'s' * (len(times) > 1)} {listing(names)}"))
        values += [{"name": str(each.tzinfo), "kind": "timezone"} for each in times]
    return Answer(" ".join(said), values)


def zone_count(question: ClockQuestion, context: Context) -> Answer:
    moment, said, values = moment_of(question, context), [], []
    for place in question.places:
        times = sorted((moment.astimezone(zone) for zone in _zones_at(place, moment, context)), key=_minutes_ahead)
        kept = f"{counted(len(times), 'time')} {_when(question.day)}: {listing(map(_offset, times))}"
        said.append(sentence(f"the towns of {name_of(place)} keep {kept}"))
        values.append(number_value(len(times)))
    return Answer(" ".join(said), values)


def clock_changes(question: ClockQuestion, context: Context) -> Answer:
    start, said, found = moment_of(question, context), [], []
    values: list[Json] = []
    for place in question.places:
        changes = _changes(zone_at(place, start, context), start)
        moves = [
            f"{'forward' if shift > 0 else 'back'} {format_duration(abs(shift))} at {clock(wall, context)} "
            f"on {format_day(wall.date())}"
            for wall, shift in changes
        ]
        said.append(f"the clocks {at(place)} {f'go {listing(moves)}' if moves else 'do not change in the year ahead'}")
        values += [{"name": wall.date().isoformat(), "kind": "date"} for wall, _ in changes]
        found.append(bool(changes))
    if question.detail:
        is_now = all(local(place, start, context).dst() for place in question.places)
        holds = is_now if question.day else all(found)
        said[0], values = f"{'Yes' if holds else 'No'}, {said[0]}", [{"boolean": holds}]
    return _answer(" ".join(map(sentence, said)), values, question, context)


def _changes(zone: tzinfo, start: datetime) -> list[tuple[datetime, int]]:
    """Each change within a year: what the clock shows as it comes, and the minutes that it moves by."""
    changes = []
    for moment, next_day in pairwise(start.replace(minute=0, second=0) + timedelta(days) for days in range(366)):
        before, after = (_minutes_ahead(each.astimezone(zone)) for each in (moment, next_day))
        if before != after:
            while _minutes_ahead(moment.astimezone(zone)) == before:
                moment += _STEP
            changes.append((moment + timedelta(minutes=before), after - before))
    return changes


def common_hours(question: ClockQuestion, context: Context) -> Answer:
    moment, day = moment_of(question, context), question.day or context.now.date()
    zones = [zone_at(place, moment, context) for place in question.places]
    midnight = datetime.combine(day, time(), zones[0]).astimezone(UTC)
    for number, (first, last) in enumerate(_CALLING_HOURS):
        if (best := _longest_stretch(midnight, zones, range(first, last))) is None:
            continue
        said = []
        for place, zone in zip(question.places, zones, strict=True):
            start, end = (each.astimezone(zone) for each in best)
            other_day = _OTHER_DAYS.get((start.date() - day).days, "")
            said.append(f"{clock(start, context)} to {clock(end, context)}{other_day} {at(place)}")
        limits = " and ".join(format_time(hour * 60, context.settings) for hour in (first, last))
        why = f"Office hours don't overlap, but that is between {limits}" if number else f"That is between {limits}"
        values = [time_value(end.astimezone(zones[0])) for end in best]
        return _answer(f"Try {listing(said)}. {why} for everyone {_when(question.day)}.", values, question, context)
    return Answer(f"At any hour it is the middle of the night in one of {listing(map(name_of, question.places))}.", [])


def _longest_stretch(midnight: datetime, zones: list[tzinfo], hours: range) -> tuple[datetime, datetime] | None:
    """Of the day that starts then, within those hours in every zone."""
    steps = (midnight + step * _STEP for step in range(timedelta(1) // _STEP))
    grouped = groupby(steps, lambda moment: all(moment.astimezone(zone).hour in hours for zone in zones))
    longest = max((list(run) for suits, run in grouped if suits), key=len, default=None)
    return (longest[0], longest[-1] + _STEP) if longest else None
