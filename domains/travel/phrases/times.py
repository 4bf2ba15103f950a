"""When a trip leaves, arrives and returns."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from assistant import (
    LAST_MINUTE,
    NOON,
    SATURDAY,
    After,
    CalendarDay,
    Day,
    Fill,
    Holiday,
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
from domains.scoring import plainly
from domains.travel import edits
from domains.travel.phrases.common import ARRIVING, COMPANION, LEAVING, NIGHT, RETURNING, editing, filling, one_of
from domains.travel.request import EVENTS, OneOf

EVENT = f"({'|'.join(EVENTS)})"
NOT_YET = "[can|will|do|does|am|are|should|must] not [(need|have|want|be able) to] [be]"
UNTIL = "(until|till|til|before)"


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


def _at_the_latest(slot: str, worth: float, clock: Any) -> Noted | None:
    return plainly(((slot, Hours("between", None, clock)),), worth)


def _not_later(slot: str, verbs: str) -> Rule:
    """The negation stands apart from the time: "I can't get in any later than 11"."""
    return rule(
        "Phrase",
        f"{NOT_YET} ({verbs} [any] later than $Time|[any] later than $Time {verbs})",
        partial(_at_the_latest, slot, 9),
        name=f"not later {slot}",
    )


def _in_part(day: Any, part: Window | None, hours: Hours) -> Noted | None:
    """As in "Friday night at 1", where even a bare number is plainly an hour."""
    return plainly((day, replace(hours, part=hours.part or part))) if hours.bound else None


def _with_its_date(day: Any, date: Any) -> Holiday | None:
    """As in "Christmas Eve, the 24th"."""
    return day if isinstance(day, Holiday) and isinstance(date, CalendarDay) and not date.month else None


def _either_day(first: Day, rest: Day | OneOf) -> OneOf | None:
    """In "the 2nd or 3rd of May" the month is that of both."""
    last = rest.options[-1] if isinstance(rest, OneOf) else rest
    if isinstance(first, CalendarDay) and isinstance(last, CalendarDay) and not first.month and first.day < last.day:
        first = replace(first, month=last.month, year=last.year, months_on=last.months_on)
    return one_of(first, rest)


def _by(hours: Hours) -> Hours:
    return replace(hours, bound="between", first=None, last=hours.first) if hours.bound in ("at", "around") else hours


def _in_time_for(before: Any, when: tuple[Any, Hours], after: Any) -> Fill | None:
    """One has to be there by the time that it starts."""
    day, hours = when
    return None if before and after else fill(arrive_date=day, arrive_time=_by(hours), destination=before or after)


def _for_a_timed_event(clock: Any, day: Any, place: Any, later_day: Any) -> Noted | None:
    slots = fill(arrive_time=Hours("between", None, clock), arrive_date=day or later_day, destination=place)
    return None if day and later_day else plainly(slots, 7 + 2 * bool(day or later_day) + 3 * bool(place))


TIMES = [
    rule("Days", "[a] $Day"),
    rule("Days", "$Day (a|which is a|that is a) $Day", lambda day, weekday: same_day(weekday, day)),
    rule("Days", "$Day now $Day", same_day),
    rule("Days", "$Day $Day", _with_its_date),
    rule("Days", "$Day or $Days", _either_day),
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
    rule("DayAndHours", "[on] $Days am", lambda day: (day, Hours(part=(5 * 60, NOON)))),
    rule("DayAndHours", "[on] $Days $Part $Hours", _in_part),
    rule("DayAndHours", "$Hours [on] $Days $Part", lambda hours, day, part: _in_part(day, part, hours)),
    rule("DayAndHours", "this $Part", lambda part: (Offset(0), Hours(part=part))),
    rule(
        "DayAndHours",
        "tonight [$Hours]",
        lambda hours: _in_part(Tonight(), NIGHT.part, hours) if hours else (Tonight(), NIGHT),
    ),
    *_timing_rules("depart", LEAVING),
    *_timing_rules("arrive", f"({ARRIVING}|(get*|be) (there|in)|on the ground|wheels down|touch* down)"),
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
    rule(
        "Phrase",
        "$Hours (be there|arrive) | there $Hours",
        lambda hours: fill(arrive_time=hours) if hours.bound else None,
        name="there by",
    ),
    rule(
        "Phrase",
        f"({ARRIVING}|be there) [[in|at|to] $Place] (until|till) $Hours",
        lambda place, hours: plainly(fill(arrive_time=_by(hours), destination=place), 3),
        name="there until",
    ),
    rule(
        "Phrase",
        "((head*|set*|kick*|take*) (off|out)|(go*|fly*) out|out|date of (journey|travel) [is]"
        "|(departure|travel) (day|date) [is]) [on] $Days",
        filling("depart_date"),
        name="set off on",
    ),
    rule(
        "Phrase",
        "(wheels (up|rolling)|on the road|(head*|set*) (off|out)) $Hours",
        lambda hours: plainly(fill(depart_time=hours), 2),
        name="set off at",
    ),
    rule(
        "Phrase",
        "[go|change it|put it] back to $Days | revert to $Days",
        lambda day: plainly(fill(depart_date=day), 3),
        name="back to a day",
    ),
    rule("Phrase", "(go*|fly*|head*) home [on] $Days", filling("depart_date"), name="go home on", unlikely=True),
    rule(
        "Phrase",
        "(a|an|the) $Part one",
        lambda part: plainly(fill(depart_time=Hours(part=part)), 3),
        name="a morning one",
    ),
    rule("Phrase", "$Hours $Mode (home|back)", lambda hours, _: plainly(fill(return_time=hours), 3), name="home at"),
    rule(
        "Phrase",
        "$Hours (out|going [out|there]|[on the] (way (out|there)|outbound))",
        lambda hours: plainly(fill(depart_time=hours), 2),
        name="out at",
    ),
    rule(
        "Phrase",
        "$Hours ([coming] (back|home)|[on|for] the (way (back|home)|return))",
        lambda hours: plainly(fill(return_time=hours), 1),
        name="back at",
    ),
    rule(
        "Phrase",
        "both (ways|flights|trains|legs|journeys) $Hours | $Hours [$Mode] (both ways|each way)",
        lambda hours, _: plainly(fill(depart_time=hours, return_time=hours), 5),
        name="both ways at",
    ),
    *(
        rule("Phrase", f"{half} not {other} | (meant|mean) {half}", plainly(fill(depart_time=Hours(part=part)), 5))
        for half, other, part in (("am", "pm", (0, NOON)), ("pm", "am", (NOON, LAST_MINUTE)))
    ),
    rule(
        "Phrase",
        f"{NOT_YET} (leave*|go*|depart*|start*|travel*|get* away|set* off|head* out) {UNTIL} $Days",
        lambda day: plainly(fill(depart_date=day), 6),
        name="not off until",
    ),
    rule(
        "Phrase",
        f"(ought not to|{NOT_YET}) (leave*|go*|set* (off|out)|head* out) before $Time",
        lambda clock: plainly(fill(depart_time=Hours("between", clock)), 6),
        name="not off before",
    ),
    _not_later("arrive_time", f"({ARRIVING}|[get*|getting] (in|there))"),
    _not_later("depart_time", f"({LEAVING}|(set*|setting|head*) (off|out))"),
    _not_later("return_time", f"[come*|get*|getting] {RETURNING}"),
    *(
        rule("Phrase", f"{NOT_YET} [any] later than $Time", partial(_at_the_latest, slot, 5), name=f"no later {slot}")
        for slot in ("depart_time", "arrive_time")
    ),
    rule(
        "Phrase",
        f"{NOT_YET} [come*|go*|head*|get*] {RETURNING} {UNTIL} $Days",
        lambda day: plainly(fill(return_date=day), 6),
        name="not back until",
    ),
    rule("Phrase", "for the weekend", fill(depart_date=Weekday(SATURDAY), stay=(1, 0)), name="for the weekend"),
    rule(
        "Phrase",
        "(come*|go*|head*|travel*|get*) (home|back) (by|on the) $Mode | (take*|catch*|get*) (a|the) $Mode (home|back) "
        "| (i|we) will $Mode (home|back)",
        lambda mode: plainly(fill(return_mode=mode), 3),
        name="come home by",
    ),
    rule(
        "Phrase",
        "$NoPause and back [on] $Days",
        lambda _, day: plainly(fill(return_date=day, there_and_back=True), 5),
        name="there and back on",
    ),
    rule("Phrase", "$Days (leave|depart|go|set off)", filling("depart_date"), name="day and leave"),
    rule("Phrase", "$Days (come|go|fly) back | $Days return", filling("return_date"), name="day and come back"),
    rule(
        "Phrase",
        "(is|'s|starts|begins|opens|closes|ends|finishes|kicks off) at $Time so",
        lambda _: plainly((), 4),
        name="the hour of a reason",
    ),
    rule(
        "Phrase",
        "be (in|at) $Place (by|no later than) $Days",
        lambda place, day: plainly(fill(destination=place, arrive_date=day), 3),
        name="be there by a day",
    ),
    rule("Phrase", "no $InATrip $Days", lambda _, day: plainly(fill(depart_date=day), 2), name="no, another day"),
    rule("Phrase", "be in $Place", filling("destination"), name="be in"),
    rule(
        "Phrase",
        "(nothing before|[can] not (leave|go|depart|start|get away) (before|(until|till|til) [after])"
        "|(work*|busy) (until|till|til)) $Time",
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
    rule("Phrase", "(until|till|til) $Days", lambda day: plainly(fill(return_date=day), 1), name="until a day"),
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
    rule(
        "Phrase",
        f"(my {COMPANION}|he|she) [will|is] [stay* [on|longer|behind] [and]] [will] "
        f"[$Mode|come*|go*|travel*|head*] {RETURNING} [on] $Day",
        lambda mode, day: fill(other_return=day, mode=mode),
        name="someone else returns",
    ),
    rule(
        "Phrase",
        "(push*|move*|change|shift*|make|put|bring) [the|my|our] (return|way (home|back)|$Mode (home|back)) "
        "[date] [back|forward] [to|until] $Days",
        lambda _, day: plainly(fill(return_date=day), 5),
        name="move the return",
    ),
    rule("Phrase", "[then|and] home [on] $Days", lambda day: plainly(fill(return_date=day), 6), name="home and day"),
    rule(
        "Phrase",
        "(be|get*) (in|at|to) $Place $HoursAndDay",
        lambda place, when: plainly(fill(destination=place, arrive_date=when[0], arrive_time=when[1]), 6),
        name="be there by then",
    ),
    rule(
        "Phrase",
        "[then|and] [on] $Days [then|we|i] [$Mode|go|head] (on|onward|over) to $Place",
        lambda day, mode, place: plainly(fill(destination=place, depart_date=day, mode=mode, goes_on=True), 7),
        name="day and on to",
    ),
    rule(
        "Phrase",
        "[then] [on] $Days [$Mode] (home|back)",
        lambda day, mode: plainly(fill(return_date=day, return_mode=mode), 2),
        name="day and home",
    ),
    rule(
        "Phrase",
        f"[for|to (make|attend|catch)] (a|an|my|our|the) $Time {EVENT} [[on] $Days] [in $Place] [[on] $Days]",
        _for_a_timed_event,
        name="a timed event",
    ),
    rule(
        "Phrase",
        "[the] (night|evening) before [is (fine|ok|okay|good|better)|works|will do]",
        editing(edits.NightBefore),
        name="the night before",
    ),
]
