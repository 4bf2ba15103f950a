"""A trip of several legs, with one dated line for each."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from assistant import MIDNIGHT, Answer, Table, listing
from domains.drives import about
from domains.travel.answers.clock import clock_words
from domains.travel.answers.modes import ROAD_MODES
from domains.travel.answers.plan import Planned, main_legs
from domains.travel.answers.report import caveats, fields_of, not_applied, sources_of, values_of
from domains.travel.answers.trip_links import trip_links
from domains.travel.answers.way import some_of
from domains.travel.itinerary import Itinerary
from domains.travel.trip import Trip
from domains.travel.wording import nights_words, place_name, short_day, slot_words, window_words

HOW = {"air": "fly", "car": "drive", "bike": "cycle", "": "-"}
_COLUMNS = 80
_LINKS_SHOWN = 1
_SMALL_HOURS = 4  # one who arrives within them still sleeps there
_LONGEST_DAY_AT_THE_WHEEL = 16 * 60
_AIRLINES_NAMED = 3
_PLAIN_FAME = 5.7  # below it, a town is named with its region


class _Row(NamedTuple):
    day: str
    ends: str
    how: str
    distance: str
    duration: str
    notes: str


def overview(trip: Trip, planned: list[Planned], opening: list[str]) -> Answer:
    legs = main_legs(planned)
    values, total = values_of(trip, planned)
    headline = " ".join([*opening, trip.news, *total] if trip.news else [*opening, *total, title(trip, legs)])
    rows = [_row(trip, each, legs) for each in planned]
    if _width(rows) > _COLUMNS and trip.request != "distance":  # the distances give way first, and then the airports
        rows = [row._replace(distance="") for row in rows]
    if _width(rows) > _COLUMNS and len(planned) == len(legs):
        rows = [row._replace(how=row.how.partition(" ")[0]) for row in rows]
    kept = [at for at in range(len(rows[0])) if any(row[at] for row in rows)]
    table = Table(("",) * len(kept), [tuple(row[at] for at in kept) for row in rows])
    remarks = list(_troubles(trip, legs))
    if not trip.news:
        remarks = [*_of_two_legs(legs), *remarks, *_links(planned)]
    footnote = " ".join(remarks)
    lines = (", ".join(filter(None, row)) + "." for row in table.rows)
    return Answer(
        "\n".join(filter(None, (headline, *lines, footnote))),
        values,
        headline=headline,
        table=table,
        footnote=footnote,
        fields=fields_of(planned) | {"restates": True},
        sources=lambda: sources_of(planned),
        caveats=(*not_applied(trip, planned), *_hints(trip, legs), *caveats(trip, planned, briefly=True)),
    )


def _width(rows: list[_Row]) -> int:
    return sum(max(map(len, column)) + 2 for column in zip(*rows, strict=True) if any(column))


def title(trip: Trip, legs: list[Planned]) -> str:
    settings = legs[0].part.context.settings
    places = Itinerary(trip).stop_places
    start, *stops = (place_name(it, in_full=it.fame < _PLAIN_FAME) for it in places[: len(places) - trip.returns])
    is_short = len(stops) < 3 and not any("," in stop for stop in stops[:-1])
    route = f"{start} to {listing(stops)}" if is_short else f"{len(stops)} stops from {start}"
    wishes = ("passengers", "airlines", "avoid_airlines", "max_stops")
    said = [route + ", and back" * trip.returns, *filter(None, (slot_words(trip, it, settings) for it in wishes))]
    if all(each.way.minutes is not None for each in legs):
        return f"{', '.join(said)}: {about(sum(each.way.minutes or 0 for each in legs))} of travel."
    return f"{', '.join(said)}."


def when(each: Planned) -> str:
    trip = each.part.trip
    if each.day is None:
        return ""
    others = [short_day(day) for day in trip.offered("depart_date")[1:]]
    until = f" to {short_day(trip.depart_by)}" if trip.depart_by else ""
    return " or ".join([short_day(each.day), *others]) + until


def how(each: Planned) -> str:
    codes = "-".join(airport["id"].removeprefix("iata:") for airport in each.airports)
    return f"{HOW.get(each.way.mode, each.way.mode)} {codes}".strip()


def _is_due_later(each: Planned) -> bool:
    return each.part.trip.arrive_date not in (None, each.day)


def hours(each: Planned, *, briefly: bool = False) -> str:
    """The times that a timetable or the user gave. A window is not made into a departure."""
    trip, settings = each.part.trip, each.part.context.settings
    if each.is_set and (times := each.times):
        leaves, arrives = (clock_words(it, settings, it.date()) for it in times)
        days = (times[1].date() - times[0].date()).days
        return f"{leaves}-{'~' * (not each.is_timetabled)}{arrives}" + f" ({days:+})" * bool(days)
    said = [slot_words(Trip(**{it: getattr(trip, it)}), it, settings) for it in ("depart_time", "arrive_time")]
    if trip.arrive_date and _is_due_later(each):
        said[1] = "" if briefly else f"{said[1] or 'arriving'} {short_day(trip.arrive_date)}"
    text = ", ".join(filter(None, said))
    return text.replace("leaving between ", "").replace(" and ", "-").replace("arriving", "due")


def stay(trip: Trip, each: Planned) -> str:
    plan = Itinerary(trip)
    nights = None if each.stage.other_traveller else plan.nights(plan.leg_ends[each.part.number])
    return nights_words(nights) if nights else ""


def _row(trip: Trip, each: Planned, legs: list[Planned]) -> _Row:
    who = "the other traveller" * each.stage.other_traveller
    shows_km = each.way.km is not None and (trip.request == "distance" or all(it.way.mode == "car" for it in legs))
    day = when(each) or "no date" * any(it.day for it in legs)
    ends = re.sub(r" (National Park|(International )?Airport)", "", each.ends)
    distance = each.part.distance(each.way.km or 0) if shows_km else ""
    duration = each.duration.replace("about ", "~")
    notes = "; ".join(filter(None, (hours(each, briefly=True), who or stay(trip, each))))
    return _Row(day, ends, how(each), distance, duration, notes)


def _of_two_legs(legs: list[Planned]) -> Iterator[str]:
    """There is room for what matters most of a simple return."""
    if len(legs) != 2 or legs[0].part.origin != legs[1].part.destination:
        return
    out = legs[0]
    yield from out.way.time_difference
    if out.way.airlines:
        names = listing(some_of([airline.name for airline in out.way.airlines], _AIRLINES_NAMED))
        yield f"{'Reported nonstop' if out.is_reported else 'Nonstop'}: {names}."
    for way in out.ways[1:2]:
        if way.minutes:
            yield f"Or {HOW.get(way.mode, f'by {way.mode}')}: {about(way.minutes)} each way."


def _troubles(trip: Trip, legs: list[Planned]) -> Iterator[str]:
    for each, following in zip(legs, [*legs[1:], None], strict=True):
        if each.way.minutes is None and each.way.mode in (*ROAD_MODES, ""):
            yield f"{each.ends}: {each.way.summary}"
        elif not each.way.journeys or each.way.minutes is None:
            yield from (f"{each.ends}: {said}" for said in each.way.details if said.startswith("The timetable"))
        if (due := each.part.trip.arrive_date) and _is_due_later(each):
            window = each.part.trip.arrive_time
            by = f" {window_words(window, each.part.context.settings)}" if window else ""
            yield f"Due in {each.part.destination.name}{by} on {short_day(due)}."
        if each.day and each.times and not _is_due_later(each) and stay(trip, each):
            arrives = each.times[1]
            if (lost := ((arrives - timedelta(hours=_SMALL_HOURS)).date() - each.day).days) > 0:
                yield (
                    f"You reach {each.part.destination.name} on {short_day(arrives.date())}, so {nights_words(lost)} "
                    f"of that stay {'is' if lost == 1 else 'are'} spent on the way."
                )
        if any("later than you want" in said for said in each.way.details):
            yield f"You would reach {each.part.destination.name} later than you want."
        if following and following.day and each.day and each.way.minutes:
            days = (following.day - each.day).days + 1
            if each.way.minutes > days * (_LONGEST_DAY_AT_THE_WHEEL if each.way.mode == "car" else MIDNIGHT):
                yield f"There is too little time for {each.ends} before the next leg."


def _links(planned: list[Planned]) -> list[str]:
    links = trip_links(planned)
    return [f"{'Search' if '/flights' in link else 'Map'}: {link}" for link in links] * (len(links) <= _LINKS_SHOWN)


def _hints(trip: Trip, legs: list[Planned]) -> Iterator[str]:
    if trip.onward and not any(each.day for each in legs):
        yield "To date it, say when you leave and how many nights you stay in each place."
    if trip.onward:
        yield 'Ask about any leg, or say "links" or "put it in my calendar".'
