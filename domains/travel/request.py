"""What one message says of a trip, before the clock and the conversation are taken into account."""

from typing import Any, ClassVar

from assistant import Frame, Record
from domains.travel.trip import Problem

REVISABLE = ("origin", "destination", "via", "mode", "cabin", "max_price", "depart_date", "return_date")
PLACINGS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
EVENTS = (
    *("appointment", "ceremony", "concert", "conference", "dinner", "funeral", "game", "interview", "meeting"),
    *("party", "show", "wedding"),
)


class OneOf(Record, frozen=True):
    options: tuple[Any, ...]


class Companions(Record, frozen=True):
    """Travellers besides those already counted, or besides the speaker."""

    count: int
    are_new: bool = False  # they join the party that earlier messages gave
    is_the_speaker: bool = False
    factor: float = 1  # by which that party is multiplied
    besides: int = 1  # how many that is, if they gave none


class Cabin(Record, frozen=True):
    name: str


class Instead(Record, frozen=True):
    """A second thought, which takes the place of what the same message said of that slot."""

    value: Any


class LastStop(Record, frozen=True):
    """ "From there": wherever the part before ended."""


class Request(Frame, frozen=True):
    first_note: ClassVar[str] = "planned"

    parts: tuple[frozenset[tuple[str, Any]], ...]  # slots and values, for each part of an itinerary
    planned: bool = False  # someone means to go
    corrects: bool = False  # it has a word such as "instead"
    roles_guessed: bool = False  # no word says which end is which
    speaks_of_arriving: bool = False
    end_spoken_of: str = ""  # "return", "depart" or "arrive"
    cues: frozenset[str] = frozenset()  # the kinds of change that its words speak of
    strays: tuple[Problem, ...] = ()  # with words that stand where a slot's value would
