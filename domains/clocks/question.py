"""A question about clocks or calendars, with all that the conversation supplied."""

from datetime import date, datetime, timedelta, timezone, tzinfo
from typing import Any, ClassVar

from assistant import Context, Frame, Holiday, Offset, Record
from kb.world.globe import Place
from kb.world.zones import time_zone, zones_of

INCLUSIVE = "days inclusive"  # a unit to count in, by which both ends count
COUNTING_UNITS = ("days", "weekdays", "weeks", "months", "years", INCLUSIVE)


class NamedZone(Record, frozen=True):
    """A zone that stands for a place, as in "10am Eastern"."""

    label: str
    zone: str | int  # an IANA name, or minutes ahead of UTC


class Here(Record, frozen=True):
    """Wherever the user is."""


Where = Place | NamedZone | Here


class ClockQuestion(Frame, frozen=True):
    first_note: ClassVar[str] = "doubt"

    ask: str  # a key of `answers.ASKS`
    places: tuple[Any, ...] = ()  # those asked about
    base: Where | None = None  # whose time is given, or from which a difference counts
    minutes: tuple[int, ...] = ()  # the time of day that is given, or the two ends of a stretch
    later: int = 0  # minutes from now
    day: date | None = None
    last: date | None = None
    holiday: Holiday | None = None  # what `day` was called
    detail: str = ""  # a unit to count in, an event of the sun, or what a yes would confirm
    problem: str = ""  # why the day cannot be taken
    gap: int = 0  # the minutes by which a place is claimed to be ahead or behind

    doubt: str = ""  # the question to ask, where this is one of several days that could be meant
    continues: bool = False
    offset: Offset | None = None  # how `day` was reckoned

    @property
    def everywhere(self) -> tuple[Any, ...]:
        return (self.base, *self.places) if self.base else self.places


def clocks_of(where: Where, moment: datetime, context: Context) -> list[tzinfo]:
    """One zone for each time that is kept there at that moment, the main one first."""
    if isinstance(where, Here):
        return [context.now.tzinfo or context.now.astimezone().tzinfo or timezone(timedelta())]
    if isinstance(where, NamedZone):
        return [time_zone(where.zone) if isinstance(where.zone, str) else timezone(timedelta(minutes=where.zone))]
    by_offset: dict[timedelta | None, tzinfo] = {}
    for zone in map(time_zone, zones_of(context.kb, where)):
        by_offset.setdefault(moment.astimezone(zone).utcoffset(), zone)
    return list(by_offset.values())
