"""When a trip leaves, arrives and returns."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from assistant import (
    SATURDAY,
    TELLTALE,
    After,
    Fill,
    Hours,
    Noted,
    Offset,
    Rule,
    Tonight,
    Weekday,
    Window,
    fill,
    narrowed_part,
    rule,
    same_day,
)
from domains.travel.phrases.common import ARRIVING, COMPANION, LEAVING, NIGHT, RETURNING, filling, one_of, plainly
from domains.travel.request import EVENTS

EVENT = f"({'|'.join(EVENTS)})"


def _timing_rules(role: str, verbs: str) -> Iterator[Rule]:
    date, time, rare = f"{role}_date", f"{role}_time", role != "depart"

    def at(day: Any, hours: Hours) -> Fill:
        return (date, day), (time, hours)

    yield rule("Phrase", "[on|for] $Days", filling(date), name=date, unlikely=rare)
    yield rule("Phrase", "$Hours", filling(time), name=time, unlikely=rare)
    yield rule("Phrase", "$DayAndHours", lambda both: at(*both), name=f"{role} day and time", unlikely=rare)
    yield rule("Phrase", f"{verbs} [on|by|for] $Days", filling(date), name=f"verb and {date}")
    yield rule("Phrase", f"{verbs} [sometime] $Hours", filling(time), name=f"verb and {time}")
    yield rule("Phrase", f"{verbs} $DayAndHours", lambda both: at(*both), name=f"verb and {role} day and time")


def _in_part(day: Any, part: Window | None, hours: Hours) -> Noted | None:
    """As in "Friday night at 1", where even a bare number is plainly an hour."""
    return Noted((day, replace(hours, part=hours.part or part)), ((TELLTALE, 3),)) if hours.bound else None


def _in_time_for(before: Any, when: tuple[Any, Hours], after: Any) -> Fill | None:
    """One has to be there by the time that it starts."""
    day, hours = when
    by = replace(hours, bound="between", first=None, last=hours.first) if hours.bound in ("at", "around") else hours
    return None if before and after else fill(arrive_date=day, arrive_time=by, destination=before or after)


TIMES = [
    rule("Days", "[a] $Day"),
    rule("Days", "$Day or $Days", one_of),
    rule("Days", "[any time|anytime|sometime] after $Day", After),
    rule("Days", "before $Day", lambda day: Offset(-1, base=day), unlikely=True),
    rule("DayAndHours", "[on] $Days $Hours", lambda day, hours: (day, hours)),
    rule("DayAndHours", "$Hours (on|of) $Days", lambda hours, day: (day, hours)),
    rule("DayAndHours", "early [on] $Days $Part", lambda day, part: (day, Hours(part=narrowed_part(part, "early")))),
    rule("DayAndHours", "late [on] $Days $Part", lambda day, part: (day, Hours(part=narrowed_part(part, "late")))),
    rule(
        "DayAndHours", "[on] $Day $Hours $Day", lambda one, hours, other: (day := same_day(one, other)) and (day, hours)
    ),
    rule("DayAndHours", "by $Days [at] $Time", lambda day, clock: (day, Hours("between", None, clock))),
    rule("DayAndHours", "[on] $Days am", lambda day: (day, Hours(part=(5 * 60, 12 * 60)))),
    rule("DayAndHours", "[on] $Days $Part $Hours", _in_part),
    rule("DayAndHours", "$Hours [on] $Days $Part", lambda hours, day, part: _in_part(day, part, hours)),
    rule("DayAndHours", "this $Part", lambda part: (Offset(0), Hours(part=part))),
    rule(
        "DayAndHours",
        "tonight [$Hours]",
        lambda hours: _in_part(Tonight(), NIGHT.part, hours) if hours else (Tonight(), NIGHT),
    ),
    *_timing_rules("depart", LEAVING),
    *_timing_rules("arrive", f"({ARRIVING}|(get*|be) (there|in))"),
    *_timing_rules("return", RETURNING),
    rule(
        "Phrase",
        "(be|get*) (in|at|to) $Place $Hours",
        lambda place, hours: fill(destination=place, arrive_time=hours),
        name="be there by",
    ),
    rule(
        "Phrase",
        "(be|get*) (in|at|to) $Place $DayAndHours",
        lambda place, both: fill(destination=place, arrive_date=both[0], arrive_time=both[1]),
        name="be there on",
    ),
    rule(
        "Phrase",
        "(any day|anytime|any time|sometime|some time) $DayRange",
        lambda days: fill(depart_date=days[0], depart_by=days[1]),
        name="any day",
    ),
    rule("Phrase", "$Hours $Mode (home|back)", lambda hours, _: plainly(fill(return_time=hours), 3), name="home at"),
    rule("Phrase", "for the weekend", fill(depart_date=Weekday(SATURDAY), stay=(1, 0)), name="for the weekend"),
    rule("Phrase", "$Period", filling("stay"), name="a period", unlikely=True),
    rule("Phrase", "$Period later | (push*|move*|delay*) [it] [back] [by] $Period", filling("shift"), name="later"),
    rule(
        "Phrase",
        "$Period (earlier|sooner|before|beforehand)",
        lambda period: fill(shift=(-period[0], -period[1])),
        name="earlier",
    ),
    rule(
        "Phrase",
        "(push*|move*|shift*|delay*) (everything|it all|both [dates]|the whole (trip|thing)) [back] [by] "
        "$Period [later]",
        lambda period: fill(shift=period, return_shift=period),
        name="all later",
    ),
    rule("Phrase", "$Period longer", filling("return_shift"), name="longer"),
    rule("Phrase", "the day before", fill(shift=(-1, 0)), name="the day before"),
    rule("Phrase", "the (day after|next day|following day)", fill(shift=(1, 0)), name="the day after"),
    rule("Phrase", "be in $Place", filling("destination"), name="be in"),
    rule(
        "Phrase",
        "(nothing before|not (leave|go|depart|start) (before|until [after])|(work*|busy) (until|till)) $Time",
        lambda clock: fill(depart_time=Hours("between", clock)),
        name="nothing before",
    ),
    rule(
        "Phrase",
        "nothing after $Time",
        lambda clock: fill(depart_time=Hours("between", None, clock)),
        name="nothing after",
    ),
    rule(
        "Phrase",
        "good (morning|afternoon|evening|night|day) | last minute | at last | right now "
        "| last (year|time|summer) | first time | one last | $Ordinal one",
        (),
        name="a set phrase",
    ),
    rule("Phrase", "$DayRange", lambda days: fill(depart_date=days[0], return_date=days[1]), name="there and back"),
    rule("Phrase", "(by|on or before|no later than) $Day", filling("depart_by"), name="leave by", unlikely=True),
    rule("Phrase", "before $Day", lambda day: fill(depart_by=Offset(-1, base=day)), name="leave before"),
    rule("Phrase", "on or after $Day | $Day or later", filling("depart_date"), name="on or after"),
    rule("Phrase", "home for $Days", filling("depart_date"), name="home for"),
    rule(
        "Phrase",
        f"{EVENT} [is] [in $Place] [is|starts|starting|that starts] ($DayAndHours|$HoursAndDay) [in $Place]",
        _in_time_for,
        name="an event",
    ),
    rule("HoursAndDay", "$Hours $Days", lambda hours, day: (day, hours)),
    rule(
        "Phrase",
        "(in|within) the next [few|couple [of]|$Number] hour*",
        fill(depart_date=Offset(0)),
        name="the next hours",
    ),
    rule("Phrase", "(for|stay* [for]) $Period", filling("stay"), name="stay"),
    rule("Phrase", f"{RETURNING} after $Period", filling("stay"), name="back after"),
    rule(
        "Phrase",
        f"{RETURNING} $Period later | (push*|move*|delay*|extend*) [the|my] (return|stay) [back] [by] $Period",
        filling("return_shift"),
        name="back later",
    ),
    rule(
        "Phrase",
        f"{RETURNING} $Period (earlier|sooner) | $Period shorter",
        lambda period: fill(return_shift=(-period[0], -period[1])),
        name="back earlier",
    ),
    rule(
        "Phrase",
        f"{RETURNING} [on] the same (day|evening|night) | day trip | for the day",
        fill(stay=(0, 0)),
        name="same day",
    ),
    rule("Phrase", f"{RETURNING} [on] the (next|following) day", fill(stay=(1, 0)), name="next day"),
    rule(
        "Phrase",
        f"(my {COMPANION}|he|she) [will|is] [stay* [on|longer|behind] [and]] [will] "
        f"[$Mode|come*|go*|travel*|head*] {RETURNING} [on] $Day",
        lambda mode, day: fill(other_return=day, mode=mode),
        name="someone else returns",
    ),
]
