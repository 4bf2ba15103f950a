"""A trip: all that is known of a travel request."""

from datetime import date
from typing import Any, ClassVar, NamedTuple

from assistant import Day, Frame, Json, Unit, Window, thing_value
from domains.travel.edits import Ask, Period
from kb.world.globe import Place

# In place of a problem's slot: for what the reply names but does not ask about, and for an edit that was not made.
NOTICE, EDIT = "notice", "edit"


class Problem(NamedTuple):
    """Why something that the user said of a slot could not be taken."""

    slot: str
    message: str


class Trip(Frame, frozen=True):
    """The fields down to `alternatives` are those of docs/protocol.md."""

    first_note: ClassVar[str] = "planned"

    request: str = "trip"
    mode: str | None = None
    origin: Place | None = None
    destination: Place | None = None
    via: Place | None = None
    depart_date: date | None = None
    depart_by: date | None = None
    depart_time: Window | None = None
    arrive_date: date | None = None
    arrive_time: Window | None = None
    return_date: date | None = None
    return_time: Window | None = None
    return_from: Place | None = None
    return_mode: str | None = None
    other_return: date | None = None  # of a traveller who stays on
    onward: tuple["Trip", ...] = ()  # each has its origin and destination
    airlines: tuple[Place, ...] = ()
    avoid_airlines: tuple[Place, ...] = ()
    cabin: str | None = None
    passengers: int | None = None
    max_stops: int | None = None
    max_price: float | None = None
    round_trip: bool | None = None
    prefer: str | None = None
    alternatives: tuple[tuple[str, tuple[Any, ...]], ...] = ()  # a slot, and its values after the first

    stay: Period | None = None  # at the destination
    minutes: int | None = None  # that the user says the leg takes
    return_minutes: int | None = None
    has_set_end: bool | None = None  # the last stop is where it has to finish
    unit: Unit | None = None  # in which distances are wanted
    problem: Problem | None = None
    named: tuple[tuple[str, Place], ...] = ()  # places that the user has just given names to, such as "home"

    # How the conversation got here. Trips that differ only in these are the same trip.
    planned: bool = False  # someone means to go, and is not just looking it up
    skipped: frozenset[str] = frozenset()
    changed: frozenset[str] = frozenset()  # by the last message
    continues: bool = False  # an earlier message began it
    roles_guessed: bool = False  # no word said which end is which
    from_home: bool = False  # the origin was not said
    ruled_out: tuple[str, ...] = ()  # "not Monday": said, but no slot can hold it
    doubts: tuple[tuple[str, str], ...] = ()  # a slot, and the question to ask of it
    zoned: tuple[tuple[str, Window, str], ...] = ()  # times said in another zone
    return_day: Day | None = None  # as said, to count again from a later departure
    title: str = ""  # under which it is saved
    question: Ask | None = None  # what the last message asked of it
    news: str = ""  # what the last message changed in it

    @property
    def returns(self) -> bool:
        return bool(self.round_trip or self.return_date or self.return_time or self.return_from or self.return_mode)

    @property
    def day(self) -> date | None:
        """On which it leaves, or failing that on which it is due."""
        return self.depart_date or self.arrive_date

    @property
    def has_both_ends(self) -> bool:
        return bool(self.origin and self.destination)

    def offered(self, slot: str) -> list[Any]:
        """A slot's value and its alternatives."""
        return [getattr(self, slot), *dict(self.alternatives).get(slot, ())]

    @property
    def only_names(self) -> bool:
        """Whether the user has told us about a place of theirs, and asked for no trip."""
        return bool(self.named) and not (self.destination or self.mode or self.depart_date or "travel" in self.changed)

    @property
    def asked(self) -> str:
        """What the last message asked about it, if anything."""
        return self.question.about if self.question else ""


PUBLIC_SLOTS = Trip.__struct_fields__[: Trip.__struct_fields__.index("alternatives")]
FIGURES = ("distance", "duration")  # the requests that only look something up
ENDS = ("origin", "destination")
PLACE_SLOTS = (*ENDS, "via", "return_from")
DAY_SLOTS = ("depart_date", "depart_by", "arrive_date", "return_date", "other_return")
TIME_SLOTS = ("depart_time", "arrive_time", "return_time")

WHOLE_TRIP_SLOTS = ("airlines", "avoid_airlines", "cabin", "passengers", "max_stops", "max_price", "prefer", "unit")

Slots = dict[str, Any]  # what one part of a message said


def without(said: Slots, *slots: str) -> Slots:
    return {slot: value for slot, value in said.items() if slot not in slots}


def airline_code(airline: Place) -> str:
    return airline.key.split(":")[1]


def trip_json(trip: Trip) -> Json:
    values = {slot: getattr(trip, slot) for slot in PUBLIC_SLOTS}
    found = {slot: _json(slot, value) for slot, value in values.items() if value is not None and value != ()}
    if trip.alternatives:
        found["alternatives"] = {slot: [_json(slot, value) for value in rest] for slot, rest in trip.alternatives}
    return found


def _json(slot: str, value: Any) -> Any:
    if slot.endswith("_time"):
        return [f"{minutes // 60:02}:{minutes % 60:02}" for minutes in value]
    if slot.endswith("airlines"):
        return list(map(airline_code, value))
    if slot == "onward":
        return list(map(trip_json, value))
    if isinstance(value, Place):
        return thing_value(value)
    return value.isoformat() if isinstance(value, date) else value
