"""How long a trip stays, at its end or at one of its stops."""

from collections.abc import Callable

from assistant import CalendarDay, Day, Hours, Noted, Weekday, Window, fill, rule
from domains.scoring import plainly
from domains.travel import edits
from domains.travel.edits import WEEK, Period
from domains.travel.phrases.common import RETURNING, backwards, editing, filling
from domains.travel.phrases.shifts import THE_RETURN

MAX_EXTRA = 99  # nights or weeks
COMING_HOME = f"({RETURNING} [again]|come* again back)"


def _staying(period: Period) -> Noted | None:
    return plainly(fill(stay=period), 3) if period != (1, 0) else None  # "a day trip" has no night


def _from_a_date(period: Period, day: Day) -> Noted | None:
    """ "For two weeks from 3 May" is a stay. "For two weeks from today" may well be a day to leave on."""
    return plainly(fill(stay=period, depart_date=day), 10) if isinstance(day, CalendarDay) else None


def _back_on(nights: int) -> Callable[[Window | None], Noted | None]:
    return lambda part: plainly(fill(stay=(nights, 0), return_time=part and Hours(part=part)), 3)


def _more_nights(count: float | None, length: edits.Period) -> edits.Period | None:
    return (int(count or 1) * length[0], 0) if (count or 1) in range(1, MAX_EXTRA + 1) else None


STAYS = [
    rule("Phrase", "$Period", filling("stay"), name="a period", unlikely=True),
    rule("Phrase", "(for|stay* [for]) $Period", filling("stay"), name="stay"),
    rule(
        "Phrase",
        "(remain*|stop*|spend*|last*) [there|over] [for] $Period | (just|only) [the] $Period | $Period only "
        "| (cut|shorten|extend|stretch) (it|the (stay|trip)) [down|back|out] to $Period "
        "| $Period ((will|should|would) (do|be (plenty|enough|fine)|cover it)|is (plenty|enough)|on the ground)",
        lambda period: plainly(fill(stay=period), 2),
        name="long enough",
    ),
    rule(
        "Phrase",
        "(just|only|stay*|stop*) [there] (overnight|the night|over night) | overnight (stay|trip|visit)",
        plainly(fill(stay=(1, 0)), 4),
        name="overnight",
    ),
    rule(
        "Phrase",
        f"$Period later [i|we] [will] [come|go|head|$Mode] {RETURNING}",
        lambda period, _: plainly(fill(stay=period), 5),
        name="so much later and back",
    ),
    rule("Phrase", "[a] $Period (stay|trip|visit|break|holiday|vacation)", _staying, name="a stay of"),
    rule(
        "Phrase",
        "(there|stay*) (until|till|til|through|thru) $Days | (check* out|last day [there] (is|should be)) [on] $Days",
        lambda day: plainly(fill(return_date=day), 3),
        name="stays until",
    ),
    rule(
        "Phrase",
        f"{RETURNING} after the weekend",
        plainly(fill(return_date=Weekday(0, "after")), 4),
        name="back after the weekend",
    ),
    rule("Phrase", f"{RETURNING} after $Period", filling("stay"), name="back after"),
    rule(
        "Phrase",
        f"after $Period [i|we] [will] [be|come] {RETURNING} | {RETURNING} $Period (on|after|afterwards|thereafter) "
        f"| $Period [and] then [i|we] [come|go|head|fly] {RETURNING}",
        lambda period: plainly(fill(stay=period), 5),
        name="so long and back",
    ),
    rule("Phrase", f"{RETURNING} in $Period", lambda period: plainly(fill(stay=period), 4), name="back in"),
    rule(
        "Phrase",
        f"{COMING_HOME} [[run|trip|leg|flight] is] [on|in] ([the|that] same|that) (day|[day] $Part) "
        "| day (trip|return) | for the day "
        f"| [on] [the] same day [i|we] {COMING_HOME} "
        "| same day (round trip|roundtrip|turnaround|trip) | (rt|round trip) [on the] same day "
        "| (there|out) (and|n) back ([on|in] [the] same|in (a|[the] one|the)) day",
        _back_on(0),
        name="same day",
    ),
    rule(
        "Phrase",
        f"{COMING_HOME} $Hours (that|[that|the] same) (day|$Part)",
        lambda hours, _: plainly(fill(return_time=hours, stay=(0, 0)), 5),
        name="back at, that day",
    ),
    rule(
        "Phrase",
        f"{COMING_HOME} [on|at] [the] ((next|following) (day|$Part)|(day|$Part) after) | next day {RETURNING}",
        _back_on(1),
        name="next day",
    ),
    rule(
        "Phrase",
        "(take|leave) the return (off|out) | (no need for|without|drop|cancel|remove|scrap|forget) [a|the] return "
        "| [do] not (book|need|want) (a|the) return | (just|only) a single | single only "
        "| only (go|going) [there] | (not|no) [come] back [ticket]",
        plainly(fill(round_trip=False), 3),
        name="no way back",
    ),
    rule(
        "Phrase",
        f"(leave|keep) {THE_RETURN} open | open (ended|return) | {THE_RETURN} [is] (open|flexible|tbd|tbc|undecided)",
        plainly(fill(lifted=("return_date", "return_day", "stay")), 4),
        name="an open return",
    ),
    rule("Phrase", "to and fro | (there|out) (and|n) back", plainly(fill(round_trip=True), 2), name="to and fro"),
    rule("Night", "(night*|day*)", (1, 0)),
    rule("Night", "week*", (WEEK, 0)),
    rule("Extra", "(another [$Number]|an (extra|additional)|$Number (more|extra|additional)) $Night", _more_nights),
    rule("Extra", "$Period (longer|more|extra) | (add|extend* by) $Period"),
    rule("Extra", "$Period (less|fewer|shorter) | (cut|drop|take|lose|remove) $Period [off]", backwards),
    rule("Extra", "$Number (less|fewer) $Night", lambda *said: (more := _more_nights(*said)) and backwards(more)),
    rule(
        "Phrase",
        "[stay*|spend*|add] $Extra (in|at|to|from|for) $Listed",
        editing(lambda period, visit: edits.Stay(visit, period, True), 6),
        name="longer there",
    ),
    rule(
        "Phrase",
        "(stay* (in|at)|give|make) $Listed [for] $Extra | (extend|lengthen) [the stay in] $Listed by $Period",
        editing(lambda visit, period: edits.Stay(visit, period, True), 6),
        name="there longer",
    ),
    rule(
        "Phrase",
        "(shorten|cut) [the stay in] $Listed by $Period",
        editing(lambda visit, period: edits.Stay(visit, backwards(period), True), 6),
        name="there shorter",
    ),
    rule(
        "Phrase",
        "(shorten|cut|extend|change) $Listed [down] to $Period | (stay* (in|at)|make) $Listed [for] $Period",
        editing(edits.Stay),
        name="stay there",
    ),
    rule(
        "Phrase",
        "$Period ((in|at) (each|every)|per|each) [place|stop|city|park|town|one] | $Period everywhere",
        editing(lambda period: edits.Stay(None, period)),
        name="at each",
    ),
    rule("Phrase", "[stay*] $Extra", lambda period: fill(return_shift=period), name="stay longer"),
    rule("Phrase", "$Period there", lambda period: plainly(fill(stay=period), 3), name="so long there"),
    rule("Phrase", "(for|stay* [for]) $Period (from|starting [on]) $Day", _from_a_date, name="a stay from"),
]
