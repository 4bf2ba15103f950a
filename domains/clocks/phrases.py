"""The phrases of a question about clocks. Each gives pieces, whose order `bag.py` then makes sense of."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from assistant import (
    NOON,
    TELLTALE,
    WEEKDAYS,
    CalendarDay,
    Context,
    Day,
    Fill,
    Hours,
    Named,
    Offset,
    Span,
    Thing,
    Token,
    Weekday,
    Window,
    rule,
    walk,
    words,
)
from domains.clocks.question import Here, NamedZone, Where
from domains.clocks.times import PARTS_OF_DAY
from domains.clocks.zones import AIRPORT_LOOKALIKES, NAMED_ZONES

NOT_PLACES = words("airline currency language river sea ocean road group continent")
UNPEOPLED = words("lake mountain")  # so "there" and "their time" seldom mean one
THEIRS = "theirs"  # stands for the place last spoken of
MAX_OFFSET = 14 * 60  # minutes from UTC
MAX_LATER = 1_000 * 60  # minutes


class Piece(NamedTuple):
    kind: str  # cue, place, time, day, year, later, gap or detail
    value: Any
    # What the words around it say of its role. A "weak" cue may be about something else, and an "idle" one asks
    # nothing by itself. A place may be a "zone", the "base" that is reckoned from, or "mine".
    marks: frozenset[str] = frozenset()


def _pieces(*pieces: Piece) -> Fill:
    return (pieces[0].kind, True), ("pieces", pieces)


def _marked(kind: str, marks: str = "") -> Callable[[Any], Fill]:
    return lambda value: _pieces(Piece(kind, value, words(marks)))


def _cue(ask: str, marks: str = "", detail: str = "") -> Fill:
    return _pieces(Piece("cue", ask, words(marks)), *[Piece("detail", detail)] * bool(detail))


def _with(cue: Fill, kind: str, marks: str = "") -> Callable[[Any], Fill]:
    return lambda value: _pieces(*cue[1][1], Piece(kind, value, words(marks)))


def dates_in_hand(context: Context) -> Iterator[date]:
    """The latest first."""
    yield from (node for topic in context.topics for node in walk(topic.meaning) if isinstance(node, date))
    yield from context.dates


def then(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """ "Then" and "that day" are the latest date, and "the June one" is the latest in that month."""
    said = [token.word for token in tokens]
    for at, word in enumerate(said[1:], 1):
        is_that_day = said[at - 1 : at + 1] in (["that", "day"], ["that", "date"])
        if is_that_day or (word == "then" and said[at - 1] in ("until", "till", "til", "since")):
            if day := next(dates_in_hand(context), None):
                yield Span("Then", at - is_that_day, at + 1, CalendarDay(day.day, day.month, day.year))
        elif word in ("one", "date") and at > 1 and said[at - 2] == "the":
            in_month = (each for each in dates_in_hand(context) if f"{each:%B}".lower() == said[at - 1])
            if day := next(in_month, None):
                yield Span("Then", at - 2, at + 1, CalendarDay(day.day, day.month, day.year), ((TELLTALE, 5),))


def _place(named: Named) -> Thing | None:
    is_a_zone = named.best.kind == "airport" and named.best.key.lower().removeprefix("iata:") in AIRPORT_LOOKALIKES
    return None if named.best.kind in NOT_PLACES or is_a_zone else named.best


def _referent(members: Any) -> Thing | None:
    return members if isinstance(members, Thing) and members.kind not in NOT_PLACES | UNPEOPLED else None


def _both_places(two: tuple[Thing, Thing]) -> Fill | None:
    return _pieces(*(Piece("place", place, words("in")) for place in two)) if all(map(_referent, two)) else None


def _offset(sign: int, hours: Any) -> NamedZone | None:
    minutes = round(hours * 60)
    label = f"UTC{'+' if sign > 0 else '-'}{minutes // 60}" + f":{minutes % 60:02}" * bool(minutes % 60)
    return NamedZone(label, sign * minutes) if minutes <= MAX_OFFSET else None


def _given(hours: Hours) -> Hours | None:
    """A time of day or a closed stretch. Its zone is a piece of its own."""
    return hours if hours.first and not hours.zone and (hours.bound != "between" or hours.last) else None


def _in_part(day: Any, part: Window, hours: Hours) -> Fill:
    return _pieces(Piece("day", day), Piece("time", Hours(hours.bound, hours.first, hours.last, part)))


def _on_clock(clock: Any, zone: NamedZone) -> Fill:
    """Before a zone, even a bare number is a time."""
    return _pieces(Piece("time", Hours("at", clock)), Piece("place", zone, words("zone")))


def _whose(owner: Any, hours: Hours) -> Fill:
    return _pieces(Piece("time", hours), Piece("place", owner, words("zone whose")))


def _later(sign: int) -> Callable[[float], Fill | None]:
    return lambda minutes: _pieces(Piece("later", sign * round(minutes))) if minutes <= MAX_LATER else None


def _weekday_claim(day: Day) -> Fill | None:
    return _cue("date", "weak", WEEKDAYS[day.weekday]) if isinstance(day, Weekday) and day.which == "first" else None


def _day_and_claim(day: Day, claimed: Day) -> Fill | None:
    claim = _weekday_claim(claimed)
    return claim and _with(claim, "day")(day)


def _claimed_gap(minutes: float, claim: Fill) -> Fill | None:
    """A gap of 0 stands for none claimed, so it cannot be claimed itself."""
    return _pieces(*claim[1][1], Piece("gap", round(minutes))) if round(minutes) else None


def _base(claim: str) -> Callable[[Where], Fill]:
    return _with(_cue("difference", "weak", claim), "place", "base")


GOOD = "(good|best|decent|reasonable|convenient|suitable)"
CALL = "(call*|meet*|meeting*|chat|talk|sync|standup|phone|ring)"
AWAY = "(away|off|to go|[are] (remain*|missing)|(does|will) (that|it) (give|leave)|(have|do) (i|we) (got|have))"
MOVE = "(make|push|move|shift|bring|pull) (it|that) [back|forward|up]"
_COUNTED = {"days|sleeps|nights": "days", "weeks": "weeks", "months": "months", "years": "years"}
_COUNTED["(working|work|business) days|weekdays|workdays"] = "weekdays"
_SUN = {
    "sunrise": "sunrise* | sunup | sun (rise*|come* up|up)",
    "sunset": "sunset* | sundown | sun (set*|go* down|down)",
    "dusk": "dusk | get* dark",
    "dawn": "(when|time) is dawn | get* light",
    "daylight": "(hours of|much) (daylight|sunlight|light) | daylight hours | day length | how long is the day",
}

RULES = [
    *(rule("Zone", f"({said}) [standard|daylight] [time]", zone, name="named") for said, zone in NAMED_ZONES.items()),
    rule("Sign", "+ | plus", 1),
    rule("Sign", "- | minus", -1),
    rule("Zone", "(utc|gmt) $Sign $Number", _offset),
    rule("Zone", "(utc|gmt) $Sign $Time", lambda sign, at: _offset(sign, at.minutes / 60) if at.minutes % 60 else None),
    rule("Spot", "[the] $Name", _place),
    rule("Spot", "$There | $It (city|town|country|place)", _referent),
    rule("Local", "[the] $Zone | $Spot ['s] [local|standard] time"),
    rule("Local", "$Demonym time", _place),
    rule("Local", "(hour|time) of $Spot | on (my|the|their) $Spot (calendar|clock|watch)"),
    rule("Local", "(their|his|her) (time|end) | theirs | hers", THEIRS),
    rule("Local", "(my|our) [local] (time [zone]|timezone|end)", Here()),
    rule("Spot", "here | [back] home | where i (am|live)", Here()),
    rule("Where", "$Spot | $Local"),
    rule("Phrase", "[for|at] $Spot", _marked("place"), name="a place"),
    rule("Phrase", "in $Spot", _marked("place", "in"), name="in a place"),
    rule("Phrase", "(in|between|are|do) $Two", _both_places, name="in both"),
    rule("Phrase", "in $It", lambda it: _referent(it) and _marked("place", "in")(it), name="in it"),
    rule("Phrase", "$Local", _marked("place", "zone"), name="a zone"),
    rule("Phrase", "in $Local", _marked("place", "in zone"), name="in a zone"),
    rule("Phrase", "(to|into) $Spot", _marked("place", "to"), name="to a place"),
    rule("Phrase", "(to|into) $Local", _marked("place", "to zone"), name="to a zone"),
    rule("Phrase", "(from|than|as|with|compared (to|with)|vs|versus) $Where", _marked("place", "base"), name="from"),
    rule("Phrase", "(is|does|are) $It", lambda it: _referent(it) and _marked("place", "it")(it), name="it"),
    rule("Phrase", "(for|from|than|as|of) me", _marked("place")(Here()), name="for me"),
    rule("Phrase", "(for|than|of) us", _marked("place", "us")(Here()), name="for us"),
    rule("Phrase", "for (them|him|her)", _marked("place", "them")(THEIRS), name="for them"),
    rule("Phrase", "(i am|we are) [based] in $Where", _marked("place", "mine"), name="i am in"),
    rule("At", "$Hours", _given),
    rule("At", "$Time of the $Part", lambda clock, part: Hours("at", clock, None, part)),
    rule("Phrase", "$At", _marked("time"), name="a time"),
    rule("Phrase", "(when|if) it is $At", _marked("time", "when"), name="when it is"),
    rule("Phrase", "(it is|about) $Time", lambda clock: _marked("time", "when")(Hours("at", clock)), name="an hour"),
    rule("Phrase", "$Time $Zone", _on_clock),
    rule("Phrase", "(their|his|her) $At", partial(_whose, THEIRS), name="their time"),
    rule("Phrase", "(my|our) $At", partial(_whose, Here()), name="my time"),
    rule(
        "Phrase",
        f"(if|when) (i|we) {CALL} [him|her|them] $At [from $Where]",
        lambda at, where: _whose(where or Here(), at),
        name="if i call at",
    ),
    rule("Phrase", "$At local [time]", partial(_whose, THEIRS), name="a local time"),
    rule("Phrase", "(not|instead of) [in] $Spot", (), name="not a place"),
    rule("Phrase", "and of $Where", _marked("place", "base"), name="and of"),
    rule(
        "Phrase",
        "(are they|is it|is that) (in|on) (my|our) (time zone|timezone|time)",
        _with(_cue("difference", "", "same"), "place", "base us")(Here()),
        name="in our zone",
    ),
    rule("Phrase", "locally | local time", _marked("place", "them")(THEIRS), name="locally"),
    rule("Phrase", "and $Time", lambda clock: _marked("time")(Hours("at", clock)), name="and an hour"),
    rule("Phrase", "$Day $Part $At", _in_part),
    rule("Phrase", "$At [on] $Day $Part", lambda hours, day, part: _in_part(day, part, hours)),
    rule("Phrase", "[on|for] ($Day|$Then)", _marked("day"), name="a day"),
    rule("Phrase", "(until|till|til|to|before) ($Day|$Then)", _marked("day", "until"), name="until"),
    rule("Phrase", "(since|born [on]) ($Day|$Then)", _marked("day", "since"), name="since"),
    rule("Phrase", "$Period", lambda period: _marked("day", "period")(Offset(*period)), name="a period"),
    rule("Phrase", "$Period (out|hence|ahead)", lambda period: _marked("day")(Offset(*period))),
    rule("Phrase", "$DayRange", lambda days: _pieces(*(Piece("day", day) for day in days)), name="two days"),
    rule("Phrase", "[in|for] $Year", _marked("year"), name="a year"),
    rule("Phrase", "[in|of] this year | (of|in) the year", _marked("year")(0), name="this year"),
    rule("Phrase", "next year", _marked("year")(1), name="next year"),
    rule("Minutes", "[an|$Number] (hour*|hr*)", lambda hours: 60 * (1 if hours is None else hours)),
    rule("Minutes", "$Number (minute*|min*)"),
    rule("Minutes", "half an hour", 30),
    rule("Minutes", "[a] quarter [of an] hour", 15),
    rule("Minutes", "half a day", NOON),
    rule("Minutes", "(an|$Number) (hour*|hr*) and a half", lambda hours: 60 * (hours or 1) + 30),
    rule("Minutes", "$Number hour* [and] $Number (minute*|min*)", lambda hours, minutes: 60 * hours + minutes),
    rule("Phrase", "in $Minutes | $Minutes (from now|later|after)", _later(1), name="later"),
    rule("Phrase", "$Minutes (ago|earlier|before)", _later(-1), name="earlier"),
    rule("Phrase", f"$Minutes {CALL} | good (morning|afternoon|evening)", (), name="a remark"),
    rule(
        "Phrase",
        "[no|sorry] [i meant] [the] (other (way [round|around]|direction)|opposite [way|direction]) "
        "| vice versa | reverse* | backwards | (flip|swap) [it|them]",
        _cue("swap"),
        name="swap",
    ),
    *(
        rule("Phrase", f"is it [still|already] [the] {part} [time]", _cue("time", "weak", part), name="is it morning")
        for part in PARTS_OF_DAY
    ),
    rule("Phrase", f"is it [too] (late|early) [to {CALL}]", _cue("time"), name="is it late"),
    rule("Phrase", "is it [still|already] dark", _cue("sun", "", "dark"), name="is it dark"),
    rule("Phrase", "is it [still|already] (light|daytime)", _cue("sun", "", "light"), name="is it light"),
    rule("Phrase", "is it [still|already] (tomorrow|yesterday) [yet|already]", _cue("time"), name="is it tomorrow"),
    rule(
        "Phrase",
        "(in|to|on|as) [a|the] ((12|24|twelve|twenty four) (hour|hr|h) [time|clock|format]|military time|am [/|or] pm)",
        _cue("both clocks"),
        name="on the other clock",
    ),
    rule("Phrase", "a leap year", _cue("leap"), name="leap year"),
    rule("Phrase", "(on a|fall* on [a]|is [that|it] [on] a) $Day", _weekday_claim),
    rule("Phrase", "$Day [be] a $Day", _day_and_claim),
    rule(
        "Phrase",
        "how big is the (difference|gap) | by how (much|many hours) (are they|is it) (out|off|apart)",
        _cue("again"),
        name="how big a gap",
    ),
    rule("Phrase", "by how (much|many hours)", _cue("again"), name="by how much"),
    rule("Phrase", f"{MOVE} [by] $Minutes later", _later(1), name="move it later"),
    rule("Phrase", f"{MOVE} [by] $Minutes earlier", _later(-1), name="move it earlier"),
    rule("Phrase", f"{MOVE} [to] $Time", lambda at: _with(_cue("more"), "time")(Hours("at", at)), name="move it to"),
    rule(
        "Phrase",
        "(what|how) about | same (for|slot|call|meeting) | try | suppose | let us say | in case of",
        _cue("more"),
        name="what about",
    ),
    rule(
        "Phrase",
        "what time (is it|it is|was it|(will|would) (it|that) be|is that|does that make it) | (current|local) time",
        _cue("time"),
        name="what time is it",
    ),
    rule(
        "Phrase",
        "how late [is it] | what (hour|oclock) [is [it]] | what is the hour "
        "| what (will|would|does) (the|their|my) clock* (say|show)",
        _cue("time"),
        name="what hour",
    ),
    rule("Phrase", "what time | what is the time | time now | time", _cue("time", "weak"), name="time"),
    rule(
        "Phrase",
        "what is (that|it|this) | (is|be|equals) (what|when) | that is | convert* | translate* "
        "| what (is|does|would) | what (will|would) (that|it) be | when (is|was|does)",
        _cue("what"),
        name="what is that",
    ),
    rule(
        "Phrase",
        "(time [zone]|timezone|hour*) (difference|diff|gap) | difference in (time|hours) "
        "| hours (ahead|behind|off|apart|different|earlier|later) | how (far|much) (ahead|behind)",
        _cue("difference"),
        name="difference",
    ),
    rule(
        "Phrase",
        "how many hours | difference | gap | ahead or behind",
        _cue("difference", "idle"),
        name="how many hours",
    ),
    rule("Phrase", "(ahead of|later than) $Where", _base("ahead")),
    rule("Phrase", "(behind|earlier than) $Where", _base("behind")),
    rule("Lead", "ahead [of] | later than", "ahead"),
    rule("Lead", "behind | earlier than", "behind"),
    rule("Phrase", "$Minutes $Lead ($Where|$Us)", lambda gap, lead, base: _claimed_gap(gap, _base(lead)(base))),
    rule("Phrase", "$Minutes $Lead", lambda gap, lead: _claimed_gap(gap, _cue("difference", "weak", lead))),
    rule("Phrase", "$Lead $Us", lambda lead, us: _with(_cue("difference", "weak", lead), "place", "base us")(us)),
    rule("Us", "us|me", Here()),
    rule(
        "Phrase",
        "(how (far|much)|[how many] (hours|hrs)) ($Lead|faster than|slower than) ($Where|$Us)",
        lambda _, base: _with(_cue("difference"), "place", "base")(base),
        name="how far ahead of",
    ),
    rule(
        "Phrase",
        "[how many] (hours|hrs) [are there|is there|is it] between | (which|who) [one] is (ahead|behind) "
        "| (earlier or later|later or earlier) | (gain|lose) (an hour|time|hours) | (hours|hrs) (faster|slower) "
        "| (change|adjust|reset|set) (my|our|their) (watch*|clock*) | different (time*|clock*) "
        "| hours (is|are) different | time (shift|lag) | body clock* | jet lag | offset between",
        _cue("difference", "weak"),
        name="hours between",
    ),
    rule("Phrase", "(faster|slower) than $Where", _with(_cue("difference", "weak"), "place", "base")),
    rule(
        "Phrase", "(different|separate) (time zone*|timezone*)", _cue("difference", "", "different"), name="two zones"
    ),
    rule("Phrase", "share* [a|one] (time zone|timezone)", _cue("difference", "", "same"), name="one zone"),
    rule("Phrase", "or $Spot", _marked("place"), name="or a place"),
    rule("Phrase", "ahead", _cue("difference", "weak", "ahead"), name="ahead"),
    rule("Phrase", "behind", _cue("difference", "weak", "behind"), name="behind"),
    rule("Phrase", "same (time zone|timezone)", _cue("difference", "", "same"), name="same zone"),
    rule("Phrase", "same time", _cue("difference", "weak", "same"), name="same time"),
    rule(
        "Phrase",
        "same (clock*|hour) | (time|hour|clock*) [there] [is|are] [the] same",
        _cue("difference", "", "same"),
        name="same clock",
    ),
    rule(
        "Phrase",
        "[between|in|at] (both|(the|those|these) [last] two) [ends|cities|city|places|offices]",
        (),
        name="the two",
    ),
    rule("Phrase", "time zone* | timezone* | (utc|gmt) offset", _cue("zone", "weak"), name="zone"),
    rule("Phrase", "(what|which) (time zone*|timezone*)", _cue("zone"), name="what zone"),
    rule("Phrase", "(how many|number of) (time zone*|timezone*)", _cue("zones"), name="zones"),
    rule(
        "Phrase",
        "daylight saving* [time] | dst | summer time | clock* (change*|go* (forward|back)) "
        "| change* (the|their|its) clocks",
        _cue("change"),
        name="clocks change",
    ),
    rule(
        "Phrase",
        f"{GOOD} (time*|hour*|slot*) (for|to) [a|an|the] [team|video] {CALL} "
        f"| (time*|hour*|slot*) [that] [would] (suit*|work* for) | (working|business|office|work) hours overlap* "
        f"| overlap* | meeting time* | when (can|could|should) (i|we) {CALL} | find a time for a {CALL}",
        _cue("overlap"),
        name="overlap",
    ),
    *(rule("Phrase", said, _cue("sun", "", event), name=event) for event, said in _SUN.items()),
    rule("Phrase", "(public|bank|national|federal|statutory) holiday*", _cue("holidays"), name="public holidays"),
    rule("Phrase", "holidays | a holiday", _cue("holidays", "weak"), name="holidays"),
    rule("Phrase", "next [public|bank|national|federal] holiday", _cue("holidays", "", "next"), name="next holiday"),
    rule(
        "Phrase",
        "(what|which) (day [of [the] week]|date|weekday|year is it|month is it) "
        "| day of [the] week | what is the date | date",
        _cue("date", "weak"),
        name="what day",
    ),
    *(
        rule("Phrase", f"(how many|number of) [more] ({said})", _cue("count", "weak", unit), name="how many days")
        for said, unit in _COUNTED.items()
    ),
    *(rule("Phrase", f"[in] ({said})", _cue("count", "idle", unit), name="days") for said, unit in _COUNTED.items()),
    *(
        rule("Phrase", f"[how many] ({said}) {AWAY}", _cue("count", "away", unit), name="days away")
        for said, unit in _COUNTED.items()
    ),
    rule("Phrase", "what for a day | [the] weekday", _cue("date", "weak"), name="weekday"),
    rule("Phrase", "how old [is (someone|somebody|a person)]", _cue("count", "idle", "years"), name="how old"),
    rule("Phrase", "how long | countdown", _cue("count", "idle"), name="how long"),
]
