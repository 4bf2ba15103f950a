"""Local times at the two ends of an estimated journey."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from assistant import Settings, Thing, Window, format_day, format_duration, format_time
from domains.travel.answers.way import Part

TIME_SLOTS = ("depart_time", "arrive_time", "arrive_date")


def zone_of(place: Thing) -> ZoneInfo:
    return ZoneInfo(place.timezone or "UTC")


def clock_words(moment: datetime, settings: Settings, day: date | None = None) -> str:
    """The time of day, with its date unless that is `day`."""
    clock = format_time(moment.hour * 60 + moment.minute, settings)
    return clock if moment.date() == day else f"{clock} on {format_day(moment.date())}"


def later(moment: datetime, minutes: float, place: Thing) -> datetime:
    """The local time there. Adding in UTC keeps a change of the clocks from stretching the journey."""
    return (moment.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(zone_of(place))


def day_of(part: Part, day: date | None, window: Window) -> date:
    """A time with no day is its next occurrence."""
    now = part.context.now
    return day or now.date() + timedelta(days=window[1] < now.hour * 60 + now.minute)


def _at(day: date, minutes: int, place: Thing) -> datetime:
    return later(datetime.combine(day, time(*divmod(minutes, 60)), zone_of(place)), 0, place)


def departure(part: Part, start: Thing, end: Thing, minutes: float) -> datetime | None:
    """When the user means to leave, or has to in order to arrive in time. None where no time was said."""
    trip = part.trip
    if not (start.timezone and end.timezone):
        return None
    if window := trip.depart_time:
        return _at(day_of(part, trip.depart_date or trip.arrive_date, window), window[0] or window[1], start)
    if window := trip.arrive_time:
        day = day_of(part, trip.arrive_date or trip.depart_date, window)
        return later(_at(day, window[0] if _is_open_ended(window) else window[1], end), -minutes, start)
    return None


def _is_open_ended(window: Window) -> bool:
    return window[1] == 24 * 60 - 1


def timing(part: Part, start: Thing, end: Thing, minutes: float) -> tuple[list[str], set[str]]:
    """When the journey would leave and arrive, in words, and the slots that this honours."""
    trip, settings = part.trip, part.context.settings
    if (leaves := departure(part, start, end, minutes)) is None:
        return [], set()
    arrives = later(leaves, minutes, end)
    local = " local time" * (leaves.utcoffset() != arrives.utcoffset())
    if not trip.depart_time:
        arrival, leaving = (
            clock_words(arrives, settings, trip.arrive_date),
            clock_words(leaves, settings, arrives.date()),
        )
        return [f"To arrive at {arrival}{local}, leave at about {leaving}."], set(TIME_SLOTS)
    leaving, arrival = clock_words(leaves, settings, trip.depart_date), clock_words(arrives, settings, leaves.date())
    said = [f"Leaving at {leaving}, you would arrive at about {arrival}{local}."]
    if trip.arrive_time or trip.arrive_date:
        deadline = _at(trip.arrive_date or arrives.date(), (trip.arrive_time or (0, 24 * 60 - 1))[1], end)
        said += ["That is later than you want."] * (arrives > deadline)
    return said, set(TIME_SLOTS)


def time_difference(part: Part, start: Thing, end: Thing) -> list[str]:
    """On the day of travel. Nothing where the clocks agree."""
    if not (start.timezone and end.timezone) or start.timezone == end.timezone:
        return []
    noon = _at(part.trip.depart_date or part.trip.arrive_date or part.context.now.date(), 12 * 60, start)
    ahead = (later(noon, 0, end).replace(tzinfo=None) - noon.replace(tzinfo=None)).total_seconds() / 60
    if not ahead:
        return []
    return [f"{end.name} is {format_duration(abs(ahead))} {'ahead of' if ahead > 0 else 'behind'} {start.name}."]
