"""What a message may do to an itinerary, or ask of it. These fill the slots "route", "edits" and "ask"."""

from typing import Any, Literal

from assistant import Day, Record
from kb.world.globe import Place

Period = tuple[int, int]  # days and months
WEEK = 7  # days
LAST, HOME_LEG = -1, -2  # in place of a leg's number, which counts from 0


FILING = ("list", "delete", "open", "save", "home")  # asked about what is stored, and so needing no slot
OUTINGS = DAY_OUT, WEEKEND_AWAY = "day out", "weekend away"


class UnknownPlace(Record, frozen=True):
    name: str


class Bearers(tuple[Place, ...]):
    """The places that bear a name. It is no plain tuple, so that trying another bearer leaves it whole."""


class Visit(Record, frozen=True):
    """A place as it was named in a list or an edit."""

    place: Place | UnknownPlace
    namesakes: tuple[Place, ...] = ()  # the other stops decide among these
    link: Literal["", "from", "to", "and", "then", "via", "end"] = ""  # the kind of word before it
    stay: Period | None = None
    day: Day | None = None  # on which one travels to it
    mode: str | None = None


Visits = tuple[Visit, ...]


class Edit(Record, frozen=True):
    """A change to an itinerary, which `resolution/stop_editing.py` applies."""


class Position(Record, frozen=True):
    side: Literal["after", "before", "start", "first", "last"]
    anchor: Visit | None = None


class Add(Edit, frozen=True):
    """With no position, where it is the least detour."""

    visit: Visit
    position: Position | None = None


class Drop(Edit, frozen=True):
    visit: Visit | int  # or the number of the leg that leads to it


class Replace(Edit, frozen=True):
    """Two stops change places. Where only one is a stop, the other takes its place."""

    one: Visit
    other: Visit


class Move(Edit, frozen=True):
    visit: Visit
    position: Position


class Reverse(Edit, frozen=True):
    pass


class Reorder(Edit, frozen=True):
    """With no visits, into the shortest order."""

    visits: Visits = ()


class Stay(Edit, frozen=True):
    visit: Visit | None  # None is every stop
    period: Period
    is_extra: bool = False  # it is added to the stay so far, and may be negative


class Shift(Edit, frozen=True):
    """Moves a leg and all after it."""

    period: Period
    leg: int = 0


class ChangeLeg(Edit, frozen=True):
    leg: int
    slots: frozenset[tuple[str, Any]]


class ChangeMode(Edit, frozen=True):
    """Of every leg that can be made so."""

    mode: str


class NightBefore(Edit, frozen=True):
    """Travel on the eve of the day on which one has to be there."""

    leg: int | None = None


class Ask(Record, frozen=True):
    """A question about the trip, or something to do with it, which leaves it as it is."""

    about: str
    legs: tuple[int, ...] = ()  # none where no leg was singled out
    name: str = ""  # of a saved trip, or of the kind of place that is looked for
