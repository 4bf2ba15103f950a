"""The clocks of places that are described, as "the capital of Peru" is. `domains.clocks` takes those that are named."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from assistant import Answer, Answerer, Inquiry, Noted, Paraphraser, Record, Set, Thing, fits, format_time, paired, rule
from domains.clocks.answers import answer
from domains.clocks.question import ClockQuestion
from domains.geography import facts as f
from domains.geography.answering import few_places, not_held
from domains.geography.distances import HowFar
from domains.geography.patterns import BE, set_phrase


def _answer(
    inquiry: Inquiry, answerer: Answerer, question: ClockQuestion, place: Set, base: Set | None = None
) -> Answer:
    places, bases = few_places(answerer, place), few_places(answerer, base) if base else [None]
    if not places or len(bases) != 1:
        return not_held(inquiry, answerer)
    found = answer(replace(question, places=tuple(places), base=bases[0]), answerer.context)
    return replace(found, focus=tuple(places[:1]))


class TimeZone(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the time zone of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        return _answer(self, answerer, ClockQuestion("zone"), self.place)


class ZoneCount(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the number of time zones in {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        return _answer(self, answerer, ClockQuestion("zones"), self.place)


class LocalTime(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the time in {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        return _answer(self, answerer, ClockQuestion("time"), self.place)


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
        question = (
            ClockQuestion("difference") if self.minutes is None else ClockQuestion("time", minutes=(self.minutes,))
        )
        return _answer(self, answerer, question, self.other, self.one)


def _described(inquiry: Callable[..., Inquiry], *places: Set) -> Inquiry | None:
    is_described = not all(isinstance(place, Thing) for place in places)
    return inquiry(*places) if is_described and all(fits(place, f.PLACES) for place in places) else None


def _converted(clock: Any, one: Set, other: Set) -> Inquiry | None:
    return _described(partial(TimeBetween, minutes=clock.readings()[0].meaning), one, other)


def _and_then(inquiry: Callable[..., Inquiry], *parts: Any) -> Noted | None:
    """A time or distance question with a second one after it. Alone, the first would go to clocks or travel."""
    *names, second = parts
    places = [named.best for named in names]
    pair = paired(inquiry(*places), second) if all(fits(place, f.PLACES) for place in places) else None
    return set_phrase(pair) if pair else None


RULES = [
    rule("Question", "what time is it [now] [in] ($NP|$There)", lambda place: _described(LocalTime, place)),
    rule(
        "Calculation",
        "[local] time [now] (in $NP|$There) | $NP local time",
        lambda place: _described(LocalTime, place),
    ),
    rule(
        "Root",
        "(what time is it|[what is] [local] time) [now] in $Name and $Question",
        partial(_and_then, LocalTime),
    ),
    rule("Root", "how far [away] is $Name from $Name and $Question", partial(_and_then, HowFar)),
    rule("Zone", "time zone* | timezone*"),
    rule("Calculation", "$Zone [of|in|for] $NP", lambda _, place: _described(TimeZone, place)),
    rule("Calculation", "($Owner|$NP) $Zone", lambda place, _: _described(TimeZone, place)),
    rule(
        "Question",
        f"[in] (what|which) $Zone ({BE}|does) $NP [in|on|use|have]",
        lambda _, place: _described(TimeZone, place),
    ),
    rule(
        "Question",
        f"how many $Zone ({BE} in $NP|(does|do) $NP (have|span|use))",
        lambda _, place: _described(ZoneCount, place),
    ),
    rule("Calculation", "number of $Zone in $NP", lambda _, place: _described(ZoneCount, place)),
    rule("Question", f"{BE} $NP (ahead of|behind) $NP", lambda one, other: _described(TimeBetween, other, one)),
    rule("Calculation", "time [zone] difference [between|from] $NP (and|to) $NP", partial(_described, TimeBetween)),
    rule("Question", f"how (many hours|far) (ahead|behind) [of] $NP {BE} $NP", partial(_described, TimeBetween)),
    rule(
        "Question",
        f"how (many hours|far) (ahead|behind) {BE} $NP (of|from) $NP",
        lambda one, other: _described(TimeBetween, other, one),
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
