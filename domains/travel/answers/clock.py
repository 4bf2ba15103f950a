"""Local times at the two ends of an estimated journey."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from assistant import LAST_MINUTE, Settings, Window, format_day, format_duration, format_time
from domains.travel.answers.way import Part
from domains.travel.resolution.local_time import minutes_between_clocks
from kb.world.globe import Place
from kb.world.zones import time_zone

TIMING_SLOTS = ("depart_time", "arrive_time", "arrive_date")  # that a journey with times honours


def zone_of(place: Place) -> ZoneInfo:
    return time_zone(place.timezone or "UTC")


def clock_words(moment: datetime, settings: Settings, day: date | None = None, *, local: bool = False) -> str:
    """The time of day, with its date unless that is `day`."""
    clock = format_time(moment.hour * 60 + moment.minute, settings) + " local time" * local
    return clock if moment.date() == day else f"{clock} on {format_day(moment.date())}"


def later(moment: datetime, minutes: float, place: Place) -> datetime:
    """The local time there. Adding in UTC keeps a change of the clocks from stretching the journey."""
    return (moment.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(zone_of(place))


def day_of(part: Part, day: date | None, window: Window) -> date:
    """A time with no day is its next occurrence."""
    now = part.context.now
    return day or now.date() + timedelta(days=window[0] <= window[1] < now.hour * 60 + now.minute)


def _at(day: date, minutes: int, place: Place) -> datetime:
    return later(datetime.combine(day, time(*divmod(minutes, 60)), zone_of(place)), 0, place)


def departure(part: Part, start: Place, end: Place, minutes: float) -> datetime | None:
    """When the user means to leave, or has to in order to arrive in time. None where no time was said."""
    trip = part.trip
    if not (start.timezone and end.timezone):
        return None
    if window := trip.depart_time:
        return _at(day_of(part, trip.day, window), window[0] or window[1], start)
    if not (window := trip.arrive_time):
        return None
    said = trip.arrive_date or trip.depart_date
    clock = window[0] if window[0] and window[1] == LAST_MINUTE else window[1]
    day = (said or part.context.now.date()) + timedelta(window[1] < window[0])
    earliest = datetime.combine(said, time()) if said else part.context.now.replace(tzinfo=None)
    while True:  # with no day of arrival said, the first on which it is not too late to set out
        leaves = later(_at(day, clock, end), -minutes, start)
        if trip.arrive_date or leaves.replace(tzinfo=None) >= earliest:
            return leaves
        day += timedelta(days=1)


def timing(part: Part, start: Place, end: Place, minutes: float) -> tuple[list[str], set[str]]:
    """When the journey would leave and arrive, in words, and the slots that this honours."""
    trip, settings = part.trip, part.context.settings
    if (leaves := departure(part, start, end, minutes)) is None:
        return _last_day_to_leave(part, start, end, minutes)
    arrives = later(leaves, minutes, end)
    local = leaves.utcoffset() != arrives.utcoffset()
    if not trip.depart_time:
        arrival = clock_words(arrives, settings, trip.arrive_date, local=local)
        leaving = clock_words(leaves, settings, arrives.date())
        return [f"To arrive at {arrival}, leave at about {leaving}."], set(TIMING_SLOTS)
    leaving = clock_words(leaves, settings, trip.depart_date)
    arrival = clock_words(arrives, settings, leaves.date(), local=local)
    said = [f"Leaving at {leaving}, you would arrive at about {arrival}."]
    if trip.arrive_time or trip.arrive_date:
        deadline = _at(trip.arrive_date or arrives.date(), (trip.arrive_time or (0, LAST_MINUTE))[1], end)
        said += ["That is later than you want."] * (arrives > deadline)
    return said, set(TIMING_SLOTS)


def _last_day_to_leave(part: Part, start: Place, end: Place, minutes: float) -> tuple[list[str], set[str]]:
    if not (part.trip.arrive_date and start.timezone and end.timezone):
        return [], set()
    leaves = later(_at(part.trip.arrive_date, LAST_MINUTE, end) + timedelta(minutes=1), -minutes, start)
    return [f"To arrive that day, leave before about {clock_words(leaves, part.context.settings)}."], {"arrive_date"}


def minutes_ahead(part: Part, start: Place, end: Place) -> float | None:
    """How far the clocks at the end are ahead, on the day of travel."""
    if not (start.timezone and end.timezone):
        return None
    return float(minutes_between_clocks(part.trip.day or part.context.now.date(), start.timezone, end.timezone))


def time_difference(part: Part, start: Place, end: Place) -> list[str]:
    """Nothing where the clocks agree."""
    if not (ahead := minutes_ahead(part, start, end)):
        return []
    return [f"{end.name} is {format_duration(abs(ahead))} {'ahead of' if ahead > 0 else 'behind'} {start.name}."]
