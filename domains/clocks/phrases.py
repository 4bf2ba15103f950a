"""The phrases for the places, times and days of a question about clocks."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from typing import Any

from assistant import (
    NOON,
    TELLTALE,
    CalendarDay,
    Context,
    Fill,
    Hours,
    Named,
    Offset,
    Span,
    Thing,
    Token,
    Window,
    rule,
    walk,
    words,
)
from domains.clocks.pieces import THEIRS, Piece, cue_for, cue_with, marked, phrase_of
from domains.clocks.question import Here, NamedZone
from domains.clocks.zones import AIRPORT_LOOKALIKES, NAMED_ZONES

NOT_PLACES = words("airline currency language river sea ocean road group continent")
UNPEOPLED = words("lake mountain")  # so "there" and "their time" seldom mean one
MAX_OFFSET = 14 * 60  # minutes from UTC
MAX_LATER = 1_000 * 60  # minutes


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
    return phrase_of(*(Piece("place", place, words("in")) for place in two)) if all(map(_referent, two)) else None


def _offset(sign: int, hours: Any) -> NamedZone | None:
    minutes = round(hours * 60)
    label = f"UTC{'+' if sign > 0 else '-'}{minutes // 60}" + f":{minutes % 60:02}" * bool(minutes % 60)
    return NamedZone(label, sign * minutes) if minutes <= MAX_OFFSET else None


def _given(hours: Hours) -> Hours | None:
    """A time of day or a closed stretch. Its zone is a piece of its own."""
    return hours if hours.first and not hours.zone and (hours.bound != "between" or hours.last) else None


def _in_part(day: Any, part: Window, hours: Hours) -> Fill:
    return phrase_of(Piece("day", day), Piece("time", Hours(hours.bound, hours.first, hours.last, part)))


def _on_clock(clock: Any, zone: NamedZone) -> Fill:
    """Before a zone, even a bare number is a time."""
    return phrase_of(Piece("time", Hours("at", clock)), Piece("place", zone, words("zone")))


def _whose(owner: Any, hours: Hours) -> Fill:
    return phrase_of(Piece("time", hours), Piece("place", owner, words("zone whose")))


def later_by(sign: int) -> Callable[[float], Fill | None]:
    return lambda minutes: phrase_of(Piece("later", sign * round(minutes))) if minutes <= MAX_LATER else None


CALL = "(call*|meet*|meeting*|chat|talk|sync|standup|phone|ring)"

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
    rule("Phrase", "[for|at] $Spot", marked("place"), name="a place"),
    rule("Phrase", "in $Spot", marked("place", "in"), name="in a place"),
    rule("Phrase", "(in|between|are|do) $Two", _both_places, name="in both"),
    rule("Phrase", "in $It", lambda it: _referent(it) and marked("place", "in")(it), name="in it"),
    rule("Phrase", "$Local", marked("place", "zone"), name="a zone"),
    rule("Phrase", "in $Local", marked("place", "in zone"), name="in a zone"),
    rule("Phrase", "(to|into) $Spot", marked("place", "to"), name="to a place"),
    rule("Phrase", "(to|into) $Local", marked("place", "to zone"), name="to a zone"),
    rule("Phrase", "(from|than|as|with|compared (to|with)|vs|versus) $Where", marked("place", "base"), name="from"),
    rule("Phrase", "(is|does|are) $It", lambda it: _referent(it) and marked("place", "it")(it), name="it"),
    rule("Phrase", "(for|from|than|as|of) me", marked("place")(Here()), name="for me"),
    rule("Phrase", "(for|than|of) us", marked("place", "us")(Here()), name="for us"),
    rule("Phrase", "for (them|him|her)", marked("place", "them")(THEIRS), name="for them"),
    rule("Phrase", "(i am|we are) [based] in $Where", marked("place", "mine"), name="i am in"),
    rule("At", "$Hours", _given),
    rule("At", "$Time of the $Part", lambda clock, part: Hours("at", clock, None, part)),
    rule("Phrase", "$At", marked("time"), name="a time"),
    rule("Phrase", "(when|if) it is $At", marked("time", "when"), name="when it is"),
    rule("Phrase", "(it is|about) $Time", lambda clock: marked("time", "when")(Hours("at", clock)), name="an hour"),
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
    rule("Phrase", "and of $Where", marked("place", "base"), name="and of"),
    rule(
        "Phrase",
        "(are they|is it|is that) (in|on) (my|our) (time zone|timezone|time)",
        cue_with(cue_for("difference", "", "same"), "place", "base us")(Here()),
        name="in our zone",
    ),
    rule("Phrase", "locally | local time", marked("place", "them")(THEIRS), name="locally"),
    rule("Phrase", "and $Time", lambda clock: marked("time")(Hours("at", clock)), name="and an hour"),
    rule("Phrase", "$Day $Part $At", _in_part),
    rule("Phrase", "$At [on] $Day $Part", lambda hours, day, part: _in_part(day, part, hours)),
    rule("Phrase", "[on|for] ($Day|$Then)", marked("day"), name="a day"),
    rule("Phrase", "(until|till|til|to|before) ($Day|$Then)", marked("day", "until"), name="until"),
    rule("Phrase", "(since|born [on]) ($Day|$Then)", marked("day", "since"), name="since"),
    rule("Phrase", "$Period", lambda period: marked("day", "period")(Offset(*period)), name="a period"),
    rule("Phrase", "$Period (out|hence|ahead)", lambda period: marked("day")(Offset(*period))),
    rule("Phrase", "$DayRange", lambda days: phrase_of(*(Piece("day", day) for day in days)), name="two days"),
    rule("Phrase", "[in|for] $Year", marked("year"), name="a year"),
    rule("Phrase", "[in|of] this year | (of|in) the year", marked("year")(0), name="this year"),
    rule("Phrase", "next year", marked("year")(1), name="next year"),
    rule("Minutes", "[an|$Number] (hour*|hr*)", lambda hours: 60 * (1 if hours is None else hours)),
    rule("Minutes", "$Number (minute*|min*)"),
    rule("Minutes", "half an hour", 30),
    rule("Minutes", "[a] quarter [of an] hour", 15),
    rule("Minutes", "half a day", NOON),
    rule("Minutes", "(an|$Number) (hour*|hr*) and a half", lambda hours: 60 * (hours or 1) + 30),
    rule("Minutes", "$Number hour* [and] $Number (minute*|min*)", lambda hours, minutes: 60 * hours + minutes),
    rule("Phrase", "in $Minutes | $Minutes (from now|later|after)", later_by(1), name="later"),
    rule("Phrase", "$Minutes (ago|earlier|before)", later_by(-1), name="earlier"),
    rule("Phrase", f"$Minutes {CALL} | good (morning|afternoon|evening)", (), name="a remark"),
]
