"""What is asked of the timetables, and what they answer."""

from datetime import date, datetime, time
from typing import Literal, NamedTuple

from kb.world.globe import Place

MOST_CHANGES = 3
LONGEST_WINDOW_DAYS = 7


class Window(NamedTuple):
    """Clock times with no zone, read as local to the station. The whole of the last minute is inside."""

    start: datetime
    end: datetime

    @classmethod
    def on(cls, day: date, start: time = time.min, end: time = time(23, 59)) -> "Window":
        """An end before the start is on the next day."""
        last_day = date.fromordinal(min(day.toordinal() + (end < start), date.max.toordinal()))
        return cls(datetime.combine(day, start), datetime.combine(last_day, end))


class Query(NamedTuple):
    """At least one window is needed."""

    origin: Place  # a town, a station or any other spot with coordinates
    destination: Place
    depart: Window | None = None
    arrive: Window | None = None
    mode: str | None = None  # train, bus or boat, for every leg; None or "transit" for any
    max_changes: int = MOST_CHANGES
    now: datetime | None = None  # nothing that left before it is found. With no zone, it is local to the station
    latest: bool = False  # a service known by its headway is given by its last vehicle, not its first


class Leg(NamedTuple):
    mode: str
    carrier: str
    route: str
    number: str  # these three may be empty
    headsign: str
    origin: Place
    destination: Place
    depart: datetime  # in each station's own zone
    arrive: datetime
    km: float  # in straight lines from stop to stop
    estimated: bool  # from a headway, or at a stop for which the feed gives no time
    every_minutes: float | None
    on_request: bool  # getting on or off has to be arranged with the agency or the driver
    stays_aboard: bool = False  # while the vehicle ends one trip and starts another
    after_midnight: bool = False  # it runs as part of the day before


class Journey(NamedTuple):
    legs: tuple[Leg, ...]
    feed: str
    last_of_many: bool = False  # it stands for the last vehicle of a service known by its headway

    @property
    def depart(self) -> datetime:
        return self.legs[0].depart

    @property
    def arrive(self) -> datetime:
        return self.legs[-1].arrive

    @property
    def minutes(self) -> float:
        # Subtracting two times in one zone would overlook a change of the clocks between them.
        return (self.arrive.timestamp() - self.depart.timestamp()) / 60

    @property
    def km(self) -> float:
        return sum(leg.km for leg in self.legs)

    @property
    def estimated(self) -> bool:
        return any(leg.estimated for leg in self.legs)

    @property
    def every_minutes(self) -> float | None:
        """The longest headway, where every leg is known only by one."""
        headways = [leg.every_minutes or 0 for leg in self.legs]
        return max(headways) if all(headways) else None


class Coverage(NamedTuple):
    """A feed that has stations at both ends."""

    feed: str
    status: Literal["valid", "expired", "not_yet_valid"]  # on the days asked about
    first_day: date
    last_day: date
    main_days: tuple[date, date]  # a few stray services often stretch a feed's dates far beyond these
    thin: bool  # the days asked about are outside `main_days`, so the feed lacks most of what runs then
    origins: tuple[Place, ...]  # the stations that each end was taken to mean, nearest first
    destinations: tuple[Place, ...]
    complete: bool  # False where the search for changes stopped partway through the window; directs are always whole


class Findings(NamedTuple):
    journeys: tuple[Journey, ...] = ()  # by departure
    feeds: tuple[Coverage, ...] = ()  # none: no timetable covers the trip
    problems: tuple[str, ...] = ()  # why imports could not be read
