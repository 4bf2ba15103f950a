"""A trip seen as a row of stops with a leg between each two, which is the form in which it is edited."""

from datetime import date
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta
from msgspec.structs import replace

from domains.places import straight_km
from domains.travel.edits import Period, Visit
from domains.travel.places import SHORTEST_FLIGHT_KM, is_overseas
from domains.travel.trip import Trip
from kb.world.globe import Place

MAX_STOPS = 20  # the start among them
SAME_STOP_KM = 30
DAYS_IN_A_MONTH = 30  # for a stay that has no dates
EVENING = (18 * 60, 22 * 60)
LEG_SLOTS = ("mode", "via", "depart_date", "depart_by", "depart_time", "arrive_date", "arrive_time", "minutes")
HOME_SLOTS = {  # for each slot of the leg home, the slot of the trip that holds it
    "mode": "return_mode",
    "depart_date": "return_date",
    "depart_time": "return_time",
    "minutes": "return_minutes",
}


class Stop(NamedTuple):
    place: Place | None
    leg: Trip | None = None  # how it is reached. None at the start, and where the user makes their own way to it
    stay: Period | None = None  # as the user gave it. The next leg's date follows from it

    @property
    def day(self) -> date | None:
        """On which it is reached. One who sets out the evening before a deadline is there that night."""
        if self.leg and self.leg.arrive_time and self.leg.depart_time == EVENING:
            return self.leaving_day
        return self.leg.arrive_date or self.leg.depart_date if self.leg else None

    @property
    def leaving_day(self) -> date | None:
        """On which one sets out for it."""
        return self.leg.day if self.leg else None

    @property
    def name(self) -> str:
        return self.place.name if self.place else "the start"

    def with_leg(self, **slots: Any) -> "Stop":
        return self._replace(leg=replace(self.leg, **slots)) if self.leg else self

    def shifted(self, by: relativedelta) -> "Stop":
        days = {slot: getattr(self.leg, slot, None) for slot in ("depart_date", "depart_by", "arrive_date")}
        return self.with_leg(**{slot: day + by for slot, day in days.items() if day})


def span(period: Period) -> relativedelta:
    return relativedelta(days=period[0], months=period[1])


class Itinerary:
    """Where the trip returns, its last stop is its first again."""

    def __init__(self, trip: Trip) -> None:
        self._trip, self.stops = trip, [Stop(trip.origin)]
        first = Trip(**{slot: getattr(trip, slot) for slot in LEG_SLOTS})
        for part in (trip, *trip.onward):
            self._start_at(part.origin)
            self.stops.append(Stop(part.destination, first if part is trip else part, part.stay))
        self.returns = trip.returns
        if self.returns:
            self._start_at(trip.return_from)
            home = Trip(**{slot: getattr(trip, own) for slot, own in HOME_SLOTS.items()})
            self.stops.append(Stop(trip.origin, home))

    def _start_at(self, place: Place | None) -> None:
        if place and place != self.stops[-1].place:
            self.stops.append(Stop(place))

    @property
    def end(self) -> int:
        """The position after the last stop that is not the return."""
        return len(self.stops) - self.returns

    @property
    def places(self) -> list[Place]:
        """In order, with those that a leg goes by way of, and without the return."""
        found = (place for stop in self.stops[: self.end] for place in (stop.leg and stop.leg.via, stop.place))
        return [place for place in found if place]

    @property
    def stop_places(self) -> list[Place]:
        """Those of the stops alone, the return among them."""
        return [stop.place for stop in self.stops if stop.place]

    @property
    def modes(self) -> list[str | None]:
        """For each leg."""
        return [self.mode(at) for at in self.leg_ends]

    @property
    def leg_ends(self) -> list[int]:
        """For each leg, the position of the stop that it leads to."""
        return [at for at, stop in enumerate(self.stops) if stop.leg]

    def positions(self, named: Visit | Place) -> list[int]:
        """Of the stops that a name may stand for: those that bear it, or else those just beside it."""
        place, namesakes = (named.place, named.namesakes) if isinstance(named, Visit) else (named, ())
        if not isinstance(place, Place):
            return []
        placed = [(at, stop.place) for at, stop in enumerate(self.stops) if stop.place]
        same = [at for at, it in placed if it in namesakes or f"{it.name} ".startswith(f"{place.name} ")]
        return same or [at for at, it in placed if _is_beside(it, place)]

    def km(self, at: int) -> float:
        """In a straight line, from the stop before."""
        return straight_km(self.stops[at - 1].place, self.stops[at].place)

    def can_go(self, at: int, mode: str | None) -> bool:
        """Whether that mode makes sense for the leg to a stop."""
        start, end = self.stops[at - 1].place, self.stops[at].place
        if mode == "air":
            return not 0 < self.km(at) < SHORTEST_FLIGHT_KM
        return not (start and end and mode != "boat" and is_overseas(start, end))

    def mode(self, at: int) -> str | None:
        """A leg with no mode goes as the one before it, and the way home as the way out, where that makes sense."""
        legs = [stop.leg for stop in self.stops[: at + 1] if stop.leg]
        if legs[-1].mode or len(self.leg_ends) == 1 + self.returns:
            return legs[-1].mode or legs[0].mode
        models = legs[:1] if at == self.end else reversed(legs)
        inherited = next((leg.mode for leg in models if leg.mode), None)
        return inherited if self.can_go(at, inherited) else None

    def nights(self, at: int) -> int | None:
        stop = self.stops[at]
        if stop.day and at + 1 < len(self.stops) and (leaves := self.stops[at + 1].leaving_day):
            return (leaves - stop.day).days
        return stop.stay[0] + DAYS_IN_A_MONTH * stop.stay[1] if stop.stay else None

    def shift(self, start: int, by: relativedelta) -> None:
        self.stops[start:] = [stop.shifted(by) for stop in self.stops[start:]]

    def schedule(self) -> None:
        """Dates the legs from the stays. No leg is left before the one that it follows."""
        stops, latest = self.stops, None
        for at in range(1, len(stops)):
            before, stop = stops[at - 1], stops[at]
            if before.stay and before.day and not (before.leg and before.leg.depart_by):
                self._leave_on(at, before.day + span(before.stay))
            elif latest and stop.leaving_day and stop.leaving_day < latest:
                self._leave_on(at, latest)
            latest = stops[at].leaving_day or latest
        for at in reversed(range(2, len(stops) - 1)):  # a stay that ends on a known day
            if (stay := stops[at].stay) and not stops[at].day and (leaves := stops[at + 1].leaving_day):
                earlier = [day for stop in stops[:at] if (day := stop.day)]
                if leaves - span(stay) >= max(earlier, default=date.max):
                    self._leave_on(at, leaves - span(stay))

    def _leave_on(self, at: int, day: date) -> None:
        stop = self.stops[at]
        old = stop.leaving_day
        self.stops[at] = stop.shifted(relativedelta(days=(day - old).days)) if old else stop.with_leg(depart_date=day)

    def trip(self) -> Trip:
        old, stops = self._trip, self.stops
        first, *onward = (
            replace(stop.leg, origin=stops[at - 1].place, destination=stop.place, stay=stop.stay)
            for at, stop in enumerate(stops[: self.end])
            if stop.leg
        )
        slots = {slot: getattr(first, slot) for slot in (*LEG_SLOTS, "origin", "destination", "stay")}
        home = stops[-1].leg if self.returns else None
        slots |= {own: getattr(home, slot, None) for slot, own in HOME_SLOTS.items()}
        slots["return_from"] = stops[-2].place if home and len(stops) > 3 else None
        slots["round_trip"] = True if home else False if old.returns else old.round_trip
        kept = tuple(entry for entry in old.alternatives if slots.get(entry[0], True) in (True, getattr(old, entry[0])))
        return replace(old, onward=tuple(onward), alternatives=kept, **slots)


def _is_beside(one: Place, other: Place) -> bool:
    """As an airport is beside its town. Two towns are two stops, however near."""
    return one.kind != other.kind and 0 < straight_km(one, other) < SAME_STOP_KM
