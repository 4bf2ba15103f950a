"""Times of day: $Time for a time as it was said, $Hours for a stretch such as "before 9 in the morning"."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from assistant.domain import Annotator, Context, Span
from assistant.english.annotators.numbers import half_of_day
from assistant.english.tokens import Token
from assistant.parser.rules import UNLIKELY, Noted, rule
from assistant.settings import Settings
from kb.query.terms import Record

HOUR, NOON, LAST_MINUTE = 60, 12 * 60, 24 * 60 - 1
MIDNIGHT = 24 * 60  # the one that ends the day
DAWN, DUSK = 6 * 60, 17 * 60  # an hour before dawn belongs to the night before
AROUND = 30  # minutes either side

Window = tuple[int, int]  # minutes after midnight, both ends included. An end before the start is on the next day

# Each part of the day in hours, and its early and late stretches.
_PARTS_OF_DAY = {
    "morning*|breakfast": ((5, 12), (5, 9), (9, 12)),
    "afternoon*": ((12, 18), (12, 15), (15, 18)),
    "evening*": ((18, 22), (17, 20), (20, 24)),
    "night*|nighttime|overnight": ((20, 24), (20, 24), (20, 24)),
}
_BEFORE_A_TIME = frozenset(("depart", "departing", "dep", "leave", "leaving", "arrive", "arriving", "arr", "eta"))
# Looser times, which have no early or late stretch.
_OCCASIONS = {
    "[the crack of] dawn|daybreak|sunrise|first light": (4, 8),
    "before (breakfast|work)": (5, 9),
    "after breakfast": (7, 12),
    "mid morning|midmorning": (9, 11.5),
    "before lunch|forenoon": (5, 12),
    "after lunch|arvo": (12, 18),
    "mid afternoon|midafternoon": (14, 16.5),
    "after (school|class)": (14, 20),
    "teatime|tea time": (16, 19),
    "before (dinner|supper|dark)": (12, 19),
    "after work": (16, 22),
    "dinnertime|dinner time|suppertime": (18, 20),
    "after (dinner|supper|dark)": (19, 24),
}
# People say "EST" all year round, so each name stands for its zone's clock on the day in question.
ZONES = {
    "eastern|est|edt|et": "America/New_York",
    "central|cst|cdt|ct": "America/Chicago",
    "mountain|mst|mdt": "America/Denver",
    "pacific|pst|pdt|pt": "America/Los_Angeles",
    "utc|gmt|zulu": "UTC",
    "bst": "Europe/London",
    "cet|cest": "Europe/Paris",
}
ZONE_CODES = frozenset(code for codes in ZONES for code in codes.split("|") if len(code) in (3, 4))
_WINDOWS = {
    words: [(first * HOUR, min(last * HOUR, LAST_MINUTE)) for first, last in stretches]
    for words, stretches in _PARTS_OF_DAY.items()
}


class Clock(Record, frozen=True):
    minutes: int
    certain: bool  # False where it could be am or pm; `minutes` is then before noon, or below 0 for "quarter to 12"

    def readings(self, part: Window | None = None) -> list[Noted]:
        """The minutes after midnight that could be meant. A part of the day settles am or pm."""
        if self.certain:
            return [Noted(self.minutes, ())]
        both = (self.minutes % NOON, self.minutes % NOON + NOON)
        if part:
            return [Noted(min(both, key=lambda minutes: abs((minutes - sum(part) / 2 + NOON) % (2 * NOON) - NOON)), ())]
        usual, other = both if both[0] >= 7 * HOUR else both[::-1]
        return [Noted(usual, ()), Noted(other, (UNLIKELY, "clock: unusual half of the day"))]


class Hours(Record, frozen=True):
    bound: Literal["at", "around", "between"] | None = None  # "between" may be open at either end
    first: Clock | None = None
    last: Clock | None = None
    part: Window | None = None  # of the day
    zone: str | None = None  # an IANA name, where the time was not given as local

    @property
    def is_at_night(self) -> bool:
        return self.part is not None and self.part[0] >= DUSK

    def windows(self) -> list[Noted]:
        """Counted from the start of the day that is named, so that the small hours of its night are past 24:00."""
        if self.bound is None:
            return [Noted(self.part, ())]
        starts = self._readings(self.first) if self.first else [Noted(0, ())]
        if self.bound != "between":
            slack = AROUND if self.bound == "around" else 0
            return [Noted((max(0, at - slack), at + slack), notes) for at, notes in starts]
        if self.last is None:
            # A window that starts at 0 is open at that end, so "after midnight" starts a minute later.
            starts = [Noted(at + (at % MIDNIGHT == 0), notes) for at, notes in starts]
            return [Noted((at, at - at % MIDNIGHT + LAST_MINUTE), notes) for at, notes in starts]
        ends = [Noted(LAST_MINUTE if at % MIDNIGHT == 0 else at, notes) for at, notes in self._readings(self.last)]
        if self.first is None:
            return [Noted((self.part[0] if self.part and at > MIDNIGHT else 0, at), notes) for at, notes in ends]
        begins = [at if self.is_at_night else at % MIDNIGHT for at, _ in starts]
        windows = [(start, start + (end - start) % MIDNIGHT) for start in begins for end, _ in ends]
        return [Noted(min(windows, key=lambda w: (w[1] - w[0], w[1] > MIDNIGHT, w[0] < 7 * HOUR)), ())]

    def _readings(self, clock: Clock) -> list[Noted]:
        found = clock.readings(self.part)
        return [Noted(at + MIDNIGHT * (self.is_at_night and at < DAWN), notes) for at, notes in found]


def on_its_day(window: Window) -> tuple[int, Window]:
    """One of `Hours.windows` as the days on to its start, and as a window of that day."""
    return window[0] // MIDNIGHT, (window[0] % MIDNIGHT, window[1] % MIDNIGHT)


def merge_hours(one: Hours, other: Hours) -> Hours | None:
    """Two remarks about the same time, as in "in the morning, before nine" or "after 2 and before 5"."""
    if one.part and other.part and one.part != other.part:
        inner, outer = sorted((one.part, other.part), key=lambda part: part[1] - part[0])
        if not (outer[0] - HOUR <= inner[0] and inner[1] <= outer[1] + 2 * HOUR):
            return None
        one, other = replace(one, part=inner), replace(other, part=inner)
    same_end = (one.first and other.first) or (one.last and other.last)
    if one.bound and other.bound and (same_end or {one.bound, other.bound} != {"between"}):
        return None
    return Hours(
        one.bound or other.bound,
        one.first or other.first,
        one.last or other.last,
        one.part or other.part,
        one.zone or other.zone,
    )


def narrowed_part(part: Window, end: Literal["early", "late"]) -> Window:
    return next((windows[1 if end == "early" else 2] for windows in _WINDOWS.values() if windows[0] == part), part)


def format_time(minutes: int, settings: Settings) -> str:
    hour, minute = divmod(minutes % MIDNIGHT, HOUR)
    if settings.clock == 24:
        return f"{hour:02}:{minute:02}"
    return f"{hour % 12 or 12}:{minute:02} {'am' if hour < 12 else 'pm'}"


def format_duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), HOUR)
    return " ".join([f"{hours:,} h"] * bool(hours) + [f"{rest} min"] * (rest > 0 or not hours))


def _clock(hour: float, minute: float = 0, *, padded: bool = False) -> Clock | None:
    if hour not in range(25) or minute not in range(60):
        return None
    certain = padded or not 1 <= hour <= 12
    return Clock(int((hour if certain else hour % 12) * HOUR + minute), certain)


def _figures(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    for position, token in enumerate(tokens):
        if not token.word[0].isdigit():
            continue
        match, half = re.fullmatch(r"(\d\d?)(?:([:.]?)(\d\d))?", token.word), half_of_day(tokens, position)
        if not match or not (clock := _clock(int(match[1]), int(match[3] or 0), padded=match[1][0] == "0")):
            continue
        if half:  # taken together here, or "am" could be skipped as the little word that it also is
            features = (f"Clock: ($Dial|$Hour) {half}", f"Clock: ($Dial|$Hour) {half} = {half}")  # as if by that rule
            yield Span("Clock", position, position + 2, _in_half(clock, NOON * (half == "pm")), features)
        elif match[3]:
            is_announced = position and tokens[position - 1].word in _BEFORE_A_TIME
            is_military = len(token.word) == 4 and not match[2] and (token.word[0] == "0" or is_announced)
            yield Span("Dial" if match[2] == ":" or is_military else "Hour", position, position + 1, clock)


def _in_half(clock: Clock, start: int) -> Clock | None:
    if clock.certain and clock.minutes >= NOON > start:
        return None
    return Clock((min(clock.minutes, clock.minutes % NOON) + start) % (2 * NOON), True)


def _in_part(part: Window, clock: Clock) -> Clock:
    return Clock(Hours("at", clock, None, part).windows()[0].meaning[0], True)


def _shifted(clock: Clock, minutes: float) -> Clock | None:
    shifted = int(clock.minutes + minutes)
    return Clock(shifted % MIDNIGHT if clock.certain and shifted < 0 else shifted, clock.certain)


ANNOTATOR = Annotator(("Clock", "Dial", "Hour"), _figures)
RULES = [
    # An $Hour is a bare number that needs a word such as "at" or "pm" to be a time; a $Dial is one by itself.
    rule("Hour", "$Digits | $Words", _clock),
    rule("Hour", "$Small $Words", lambda hour, minute: _clock(hour, minute) if minute >= 10 else None),
    rule("Hour", "$Small (oh|o) $Small", _clock),
    rule("Dial", "$Hour (oclock|o clock)"),
    rule("Dial", "$Hour (h|hours|hrs)", lambda clock: replace(clock, certain=True), unlikely=True),
    rule("Minutes", "half", 30),
    rule("Minutes", "[a] quarter", 15),
    rule("Minutes", "$Number [minutes]", lambda minutes: minutes if minutes in (5, 10, 20, 25) else None),
    rule("Dial", "$Minutes (past|after) $Hour [oclock]", lambda minutes, clock: _shifted(clock, minutes)),
    rule("Dial", "half $Small", lambda hour: _clock(hour, 30), unlikely=True),
    rule("Stretch", "at (half $Hour|$Hour and [a] half)", lambda clock: Hours("at", _shifted(clock, 30))),
    rule("Stretch", "(about|around) half $Hour", lambda clock: Hours("around", _shifted(clock, 30))),
    rule("Dial", "[a] quarter (to|till|before) $Hour [oclock]", lambda clock: _shifted(clock, -15)),
    rule("Dial", "$Number minutes (to|till|before) $Hour", lambda minutes, clock: _shifted(clock, -minutes)),
    rule("Clock", "$Dial"),
    rule("Clock", "($Dial|$Hour) am", lambda clock: _in_half(clock, 0)),
    rule("Clock", "($Dial|$Hour) pm", lambda clock: _in_half(clock, NOON)),
    rule("Clock", "am $Dial", lambda clock: _in_half(clock, 0)),
    rule("Clock", "pm ($Dial|$Hour)", lambda clock: _in_half(clock, NOON)),
    rule("Clock", "[$Hour|$Dial] (noon|midday|noontime|lunchtime)", Clock(NOON, True)),
    rule("Clock", "[$Hour|$Dial] midnight", Clock(MIDNIGHT, True)),
    rule("Clock", "[in the|the] $Part ($Dial|$Hour)", _in_part),
    rule("Time", "$Clock"),
    rule("Time", "$Hour", name="bare number"),
    *(rule("Part", f"({words})", windows[0]) for words, windows in _WINDOWS.items()),
    *(
        rule("Part", words, (int(first * HOUR), min(int(last * HOUR), LAST_MINUTE)))
        for words, (first, last) in _OCCASIONS.items()
    ),
    rule("Part", "early [in the|at] $Part", lambda part: narrowed_part(part, "early")),
    rule("Part", "late [in the|at] $Part", lambda part: narrowed_part(part, "late")),
    rule("Stretch", "$Clock", lambda clock: Hours("at", clock)),
    rule("Stretch", "at [exactly] $Time", lambda clock: Hours("at", clock)),
    rule(
        "Stretch",
        "([at] (around|about|approximately|near|roughly)|close to) $Time | $Time ish",
        lambda clock: Hours("around", clock),
    ),
    rule(
        "Stretch",
        "([at or] (before|by)|prior to|(no|not) later than|earlier than|not after) $Time",
        lambda clock: Hours("between", None, clock),
    ),
    rule(
        "Stretch",
        "([at or] after|(any time|anytime) past|later than|(no|not) earlier than|not before) $Time | $Clock or later",
        lambda clock: Hours("between", clock),
    ),
    rule(
        "Stretch",
        "before of [the] $Time | [at the] latest (at|by) $Time | [at|by] $Time [at the] latest "
        "| $Clock or (earlier|before)",
        lambda clock: Hours("between", None, clock),
    ),
    rule(
        "Stretch",
        "after of [the] $Time | [at the] earliest at $Time | [at] $Time at the earliest "
        "| [from] $Clock (onwards|onward) | from $Clock on",
        lambda clock: Hours("between", clock),
    ),
    rule("Stretch", "[at] $Time (sharp|on the dot)", lambda clock: Hours("at", clock)),
    rule(
        "Stretch",
        "[at|around|about] $Hour or $Clock",
        lambda first, last: Hours("between", first, last) if (last.minutes - first.minutes) % NOON <= HOUR else None,
    ),
    rule("Stretch", "between $Time and $Time", lambda first, last: Hours("between", first, last)),
    rule("Stretch", "[from] $Time (to|until|-) $Clock", lambda first, last: Hours("between", first, last)),
    *(rule("Zone", f"({words}) [standard|daylight] [time]", zone) for words, zone in ZONES.items()),
    rule("Hours", "$Stretch $Zone", lambda hours, zone: replace(hours, zone=zone)),
    rule("Hours", "$Stretch"),
    rule("Hours", "[in the|at] $Part (say|like) $Time", lambda part, clock: Hours("at", clock, None, part)),
    rule("Hours", "(any time|anytime|sometime|some time) $Hours"),
    rule("Hours", "[in the|at] $Part", lambda part: Hours(part=part)),
    rule("Hours", "$Stretch [in the|of the|at|this] $Part", lambda hours, part: replace(hours, part=part)),
    rule("Hours", "$Hour (in the|at) $Part", lambda clock, part: Hours("at", clock, None, part)),
]
