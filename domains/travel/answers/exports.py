"""An itinerary as text, CSV and iCalendar."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, timedelta

from assistant import Answer, counted, csv_text, format_day, sentence
from domains.travel.answers.clock import zone_of
from domains.travel.answers.overview import hours, how, stay, title
from domains.travel.answers.plan import Planned
from domains.travel.trip import Trip
from domains.travel.wording import place_name

_YEAR = timedelta(366)  # of each zone's rules, either side of the trip
_ESTIMATES = "Times marked “about” or “~” are estimates. Nothing is booked."


def _facts(trip: Trip, each: Planned) -> Iterator[str]:
    distance = f"{each.part.distance(each.way.km)}, " if each.way.km and each.way.minutes else ""
    yield sentence(", ".join(filter(None, (f"{how(each)}: {distance}{each.duration}", hours(each)))))
    yield from each.way.time_difference
    if nights := stay(trip, each):
        yield f"Then {nights} in {each.part.destination.name}."


def as_text(trip: Trip, legs: list[Planned]) -> str:
    lines = [*filter(None, [trip.title.title()]), title(trip, legs)]
    for each in legs:
        day = f"{format_day(each.day)}: " if each.day else ""
        lines += ["", f"{day}{each.ends}", *(f"  {line}" for line in (*_facts(trip, each), each.way.link))]
    return "\n".join([*lines, "", _ESTIMATES, ""])


def as_csv(trip: Trip, legs: list[Planned]) -> str:
    columns = "date", "from", "to", "mode", "depart", "arrive", "km", "minutes", "estimated", "stay", "times", "link"
    rows: list[tuple[object, ...]] = [columns]
    for each in legs:
        way, ends = each.way, map(place_name, (each.part.origin, each.part.destination))
        times = [it.isoformat() for it in each.times] if each.is_set and each.times else ["", ""]
        figures = [it and round(it) for it in (way.km, way.minutes)]
        estimated = "no" if each.is_timetabled else "yes"
        rows.append((each.day, *ends, way.mode, *times, *figures, estimated, stay(trip, each), hours(each), way.link))
    return csv_text(rows)


def as_calendar(trip: Trip, legs: list[Planned]) -> str:
    """An event for each dated leg. It lasts all day unless a timetable or the user gave its time."""
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("prodid", "-//Whichway//Itinerary//EN")
    calendar.add("version", "2.0")
    for each in legs:
        if (day := each.day) is None:
            continue
        part, event = each.part, Event()
        identity = f"{part.origin.key} {part.destination.key} {day} {part.number}"  # a second import updates the first
        event.add("uid", f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}@whichway")
        event.add("dtstamp", part.context.now.astimezone(UTC))
        summary = f"{each.ends} ({how(each)})"
        if each.is_set and (times := each.times):
            event.add("dtstart", times[0].astimezone(zone_of(part.origin)))
            event.add("dtend", times[1].astimezone(zone_of(part.destination)))
            summary += ", arrival estimated" * (not each.is_timetabled)
        else:
            event.add("dtstart", day)
            event.add("dtend", (part.trip.depart_by or day) + timedelta(1))
            event.add("transp", "TRANSPARENT")
        event.add("summary", summary)
        event.add("location", place_name(part.origin))
        event.add("description", "\n".join([*_facts(trip, each), _ESTIMATES, each.way.link]))
        event.add("url", each.way.link)
        calendar.add_component(event)
    days = [each.day for each in legs if each.day]
    calendar.add_missing_timezones(min(days) - _YEAR, max(days) + _YEAR)
    return bytes(calendar.to_ical()).decode()


WRITERS = {".txt": as_text, ".csv": as_csv, ".ics": as_calendar}


@dataclass(frozen=True)
class _File:
    """Written only when asked for. Two replies about one trip are equal, as they would not be with closures."""

    suffix: str
    trip: Trip
    legs: list[Planned] = field(compare=False)

    def __call__(self) -> str:
        return WRITERS[self.suffix](self.trip, self.legs)


def files(trip: Trip, legs: list[Planned]) -> dict[str, Callable[[], str]]:
    """A trip with no dates has no calendar."""
    is_dated = any(each.day for each in legs)
    return {suffix: _File(suffix, trip, legs) for suffix in WRITERS if is_dated or suffix != ".ics"}


def exported(trip: Trip, suffix: str, legs: list[Planned]) -> Answer:
    dated = [each for each in legs if each.day]
    if suffix != ".ics":
        text = f"The itinerary as {'CSV' if suffix == '.csv' else 'text'} has {counted(len(legs), 'leg')}."
    elif not dated:
        return Answer("The trip has no dates yet. Tell me when you leave, and ask again.", act="decline")
    else:
        all_day = sum(not each.is_set for each in dated)
        undated = "; ".join(each.ends for each in legs if not each.day)
        text = f"The calendar has {counted(len(dated), 'event')}, one for each {'dated ' * bool(undated)}leg."
        text += " A leg with no time to leave is an all-day event." * bool(all_day)
        text += f" With no date, these are left out: {undated}." * bool(undated)
    file = {"suffix": suffix, "content": WRITERS[suffix](trip, legs)}  # for a program, for which no file is written
    return Answer(text, [], export_now=suffix, fields={"export": file, "restates": True})
