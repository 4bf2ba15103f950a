"""How a trip's days and hours are moved."""

import re
from collections.abc import Callable, Iterator, Sequence

from assistant import MIDNIGHT, MONTHS, NOON, Context, Day, Noted, Span, Token, fill, rule
from domains.scoring import plainly
from domains.travel.edits import Period
from domains.travel.lengths import odd_length
from domains.travel.phrases.common import LEAVING, RETURNING, backwards, filling

_MAY_BE_ODD = re.compile(r"half|quarter|working|business|\.\d", re.IGNORECASE)  # spares most messages the search
MOVE = "(push*|move*|shift*|slide|slip|shove|kick|bump*|knock*|put)"
DELAY = "(delay*|postpone*|defer*|put off)"
ADVANCE = "(prepone*|advance*|(bring*|brought|pull*) (forward|up|in)|move* up)"
_IT = (
    "[it|that|this|[the|my|our] (trip|journey|departure|date|start|(outbound|outward) [leg|flight]|flight|train|drive)]"
)
THE_RETURN = "[the|my|our] (return [date|leg|trip|journey|flight|train]|way (home|back)|back flight|flight (home|back))"
EVERYTHING = "(everything|it all|both [dates|days|legs|flights]|[all] the dates|the (whole|entire) (trip|thing|lot))"
AS_IT_IS = "(as [it] is|the same|alone|unchanged|where it is)"


def odd_lengths(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """As a phrase, such a length earns a reply that says why it cannot be used."""
    if _MAY_BE_ODD.search(context.text) and (found := odd_length(tokens)):
        yield Span("OddLength", *found, (0, 0))


def _moving(*slots: str, sign: int = 1, worth: float = 3) -> Callable[[Period], Noted | None]:
    return lambda period: plainly(fill(**dict.fromkeys(slots, period if sign > 0 else backwards(period))), worth)


def _later(what: str, step: str = "$Step") -> str:
    return (
        f"{MOVE} {what} [back|on|out] [by] {step} [later] | (make|change) {what} [by|to] {step} later "
        f"| ({DELAY} {what}|put {what} off) [by|for] {step}"
    )


def _earlier(what: str, step: str = "$Step") -> str:
    return (
        f"({MOVE}|make|change) {what} [forward|up] [by] {step} [more] (earlier|sooner|early) "
        f"| {ADVANCE} {what} [by] {step} | (bring*|pull*|move*) {what} (forward|up|in) [by] {step}"
    )


def _minutes(count: float) -> int | None:
    return int(count) if count % 1 == 0 and 0 < count < MIDNIGHT else None


def _moving_the_hour(slot: str | None, sign: int) -> Callable[[int], Noted | None]:
    return lambda minutes: plainly(fill(time_shift=(sign * minutes, slot)), 7 if slot else 5)


def _in_place_of(old: Day, new: Day) -> Noted | None:
    """Which of the trip's days it is, is found by the one that it replaces."""
    return plainly(fill(depart_date=new, ruled_out=(old,)), 6)


SHIFTS = [
    rule("Step", "$Period"),
    rule("Step", "$OddLength"),
    rule("Phrase", "(for|stay* [for]) $OddLength", lambda period: plainly(fill(stay=period)), name="an odd stay"),
    rule("Step", "$Number hour*", lambda hours: (int(hours) // 24, 0) if hours in (24, 48, 72) else None),
    rule("Phrase", "$Step later | (push*|move*|delay*) [it] [back] [by] $Step", filling("shift"), name="later"),
    rule(
        "Phrase",
        "$Step (earlier|sooner|before|beforehand|prior|early|ahead|in advance|b 4|more early)",
        lambda period: fill(shift=backwards(period)),
        name="earlier",
    ),
    rule("Phrase", f"{_later(_IT)} | + $Step | leave it [for] $Step", _moving("shift"), name="put off"),
    rule("Phrase", _earlier(_IT), _moving("shift", sign=-1), name="brought forward"),
    rule("Phrase", f"({LEAVING}|go*|set* off|head* out) $Step later", _moving("shift"), name="leave later"),
    rule(
        "Phrase",
        f"({LEAVING}|go*|set* off|head* out) $Step (earlier|sooner|early)",
        _moving("shift", sign=-1),
        name="leave earlier",
    ),
    rule(
        "Phrase",
        "((the day|$Step) (before|after|earlier|later)|the (next|previous) day) $Comma [so|on|that is|which is] $Day",
        lambda _, __, day: plainly(fill(depart_date=day), 5),
        name="which is that day",
    ),
    rule("Phrase", "(change|move|switch|make) $Day (to|into) $Day | $Day should be $Day", _in_place_of, name="new day"),
    rule("Phrase", "(swap|replace|switch) $Day (for|with) $Day", _in_place_of, name="day for day"),
    *(rule("WholeMonth", name.lower(), number, name="month") for number, name in enumerate(MONTHS, 1)),
    rule(
        "Phrase",
        "[the] same (dates|days) [but] [in|of|for] $WholeMonth | $WholeMonth [and|but] not $WholeMonth "
        "| $WholeMonth (instead of|rather than) $WholeMonth | $WholeMonth instead",
        lambda month, _: plainly(fill(month=month), 6),
        name="another month",
    ),
    rule(
        "Phrase",
        "[the] same (length [of (stay|time|trip)]|duration|number of (days|nights)) | keep the (length|duration) "
        "| same dates but",
        plainly(fill(keeps_stay=True), 4),
        name="as long as before",
    ),
    rule(
        "Phrase",
        f"(keep|leave) {THE_RETURN} {AS_IT_IS} | keep {THE_RETURN} | {THE_RETURN} (stays|is) {AS_IT_IS} "
        f"| [keep] [the] same return [date|day] | return {AS_IT_IS}",
        plainly(fill(keeps_return=True), 5),
        name="the return stays",
    ),
    rule(
        "Phrase",
        f"keep the (departure|outbound) [date|flight] [{AS_IT_IS}] | leave the rest [be|{AS_IT_IS}]",
        plainly((), 3),
        name="the rest stays",
    ),
    rule("Phrase", "$Period after [that] | the following $Period", filling("shift"), name="so long after"),
    rule("Phrase", "the (previous|preceding) $Period", _moving("shift", sign=-1), name="the previous day"),
    rule(
        "Phrase",
        "$Extra (before (i|we) (go|leave)|to (prepare|pack|get ready))",
        _moving("shift", worth=6),
        name="more time first",
    ),
    rule(
        "Phrase",
        "$Period after that",
        lambda period: plainly(fill(shift=period, is_from_the_day_named=True), 1),
        name="after that day",
    ),
    rule("Phrase", "the day before", fill(shift=(-1, 0)), name="the day before"),
    rule("Phrase", "the (day after|next day|following day)", fill(shift=(1, 0)), name="the day after"),
    rule(
        "Phrase",
        f"{_later(EVERYTHING)} | {EVERYTHING} [by] $Step later",
        _moving("shift", "return_shift", worth=6),
        name="all later",
    ),
    rule(
        "Phrase",
        f"{_earlier(EVERYTHING)} | {EVERYTHING} [by] $Step (earlier|sooner)",
        _moving("shift", "return_shift", sign=-1, worth=6),
        name="all earlier",
    ),
    rule(
        "Phrase",
        "(add|tack) $Period [on] (at|to|on) (each|either) (end|side)",
        lambda period: plainly(fill(shift=backwards(period), return_shift=period), 7),
        name="longer at each end",
    ),
    rule(
        "Phrase",
        "(add|tack) $Period [on] (at|to) the (start|beginning|front)",
        _moving("shift", sign=-1, worth=7),
        name="longer at the start",
    ),
    *(
        rule(
            "Phrase",
            f"the {nth} (date|one) (is|should be|is wrong it is) $Day | the {nth} should be $Day",
            lambda day, slot=slot: plainly(fill(**{slot: day}), 6),
            name=f"the {nth} date",
        )
        for nth, slot in (("first", "depart_date"), ("second", "return_date"))
    ),
    rule(
        "Phrase",
        "(month wrong|wrong month) [it] [should be|is|i meant] $WholeMonth",
        lambda month: plainly(fill(month=month), 7),
        name="the wrong month",
    ),
    rule("Phrase", "$Period longer", filling("return_shift"), name="longer"),
    rule("Phrase", f"{RETURNING} [is] $Step later", filling("return_shift"), name="back later"),
    rule("Phrase", f"{RETURNING} + $Period | $Period more at the end", _moving("return_shift"), name="back plus"),
    rule(
        "Phrase",
        f"{_later(THE_RETURN)} | {THE_RETURN} [should|could|can|needs to] (be|is) $Step later "
        "| (extend*|lengthen|prolong) [it|[the|my|our] (return|stay|trip)] [by] $Step",
        _moving("return_shift", worth=5),
        name="the return put off",
    ),
    rule(
        "Phrase",
        f"{RETURNING} $Period (earlier|sooner|early) | $Period shorter",
        lambda period: fill(return_shift=backwards(period)),
        name="back earlier",
    ),
    rule(
        "Phrase",
        f"{_earlier(THE_RETURN)} | {THE_RETURN} [should|could|can|needs to] (be|is) $Step (earlier|sooner) "
        "| (shorten|cut) [it|[the|my|our] (stay|trip)] [short] by $Step "
        "| (knock|shave|take|cut|trim|lop) $Step off [the (trip|stay|end)]",
        _moving("return_shift", sign=-1, worth=5),
        name="the return brought forward",
    ),
    rule("Lapse", "(a|an|$Number) (hour*|hr*|h)", lambda hours: _minutes(60 * (hours or 1))),
    rule("Lapse", "$Number (minute*|min*)", _minutes),
    rule("Lapse", "half [an] hour | a half hour", 30),
    rule("Lapse", "half [a] day | a half day", NOON),
    rule("Lapse", "[a] couple [of] hours", 120),
    rule("Lapse", "an hour and a half", 90),
    rule("Lapse", "[a] quarter [of an] hour", 15),
    rule(
        "Phrase",
        f"$Lapse later [than that] | {_later(_IT, '$Lapse')}",
        _moving_the_hour(None, 1),
        name="hours later",
    ),
    rule(
        "Phrase",
        f"$Lapse (earlier|sooner|before) [than that] | {_earlier(_IT, '$Lapse')}",
        _moving_the_hour(None, -1),
        name="hours earlier",
    ),
    rule(
        "Phrase",
        f"{RETURNING} $Lapse later | {_later(THE_RETURN, '$Lapse')}",
        _moving_the_hour("return_time", 1),
        name="back hours later",
    ),
    rule(
        "Phrase",
        f"{RETURNING} $Lapse (earlier|sooner) | {_earlier(THE_RETURN, '$Lapse')}",
        _moving_the_hour("return_time", -1),
        name="back hours earlier",
    ),
]
