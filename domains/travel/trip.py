"""A trip: all that is known of a travel request."""

from datetime import date
from typing import Any, ClassVar, NamedTuple

from assistant import Day, Frame, Json, Unit, Window, thing_value
from domains.travel.edits import Ask
from kb.world.globe import Place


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

    stay: tuple[int, int] | None = None  # at the destination, in days and months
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


PUBLIC_SLOTS = Trip.__struct_fields__[: Trip.__struct_fields__.index("alternatives")]
FIGURES = ("distance", "duration")  # the requests that only look something up
ENDS = ("origin", "destination")
PLACE_SLOTS = (*ENDS, "via", "return_from")
DAY_SLOTS = ("depart_date", "depart_by", "arrive_date", "return_date", "other_return")
TIME_SLOTS = ("depart_time", "arrive_time", "return_time")

WHOLE_TRIP_SLOTS = ("airlines", "avoid_airlines", "cabin", "passengers", "max_stops", "max_price", "prefer", "unit")

Slots = dict[str, Any]  # what one part of a message said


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
