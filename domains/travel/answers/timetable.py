"""A part of a trip by an imported timetable."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from assistant import LAST_MINUTE, Source, format_day
from domains.drives import spot, stand_ins
from domains.travel.answers import clock
from domains.travel.answers.departures import journey_words, query_words, way_of
from domains.travel.answers.links import map_link
from domains.travel.answers.straight import straight_line
from domains.travel.answers.way import Part, Way
from domains.travel.phrases.stations import timetables_of
from kb.world.timetables import Coverage, Findings, Journey, Query, Timetables, Window
from kb.world.timetables.journeys import MOST_CHANGES

HOW_TO_IMPORT = 'For real departures, add the operator\'s GTFS feed with "whichway kb import gtfs FEED.zip".'

_VEHICLES = {"train": "train", "bus": "bus", "boat": "boat", "transit": "public transport"}
_MOST_DAYS_SEARCHED = 7
_HOURS_AROUND = 12
_SMALL_HOURS, _DAWN = time(2), time(6)  # until the first, any departure is that night's; until the second, it may be


def by_timetable(part: Part, mode: str) -> Way | None:
    """None where no timetable has a station at both ends. The way has no journeys where none runs."""
    trip, context = part.trip, part.context
    if (timetables := timetables_of(context)) is None:
        return None
    start, end = spot(part.origin, context), spot(part.destination, context)
    most_changes = MOST_CHANGES if trip.max_stops is None else trip.max_stops
    base = Query(start, end, mode=mode, max_changes=most_changes, latest=trip.prefer == "latest")
    if context.now.tzinfo and start.timezone:
        part = part._replace(context=replace(context, now=context.now.astimezone(clock.zone_of(start))))
    searched: list[tuple[Query, Findings]] = []
    for day in _days(part):
        query = _within(base, part, day)
        searched.append((query, _found(query, timetables)))
        if not searched[-1][1].feeds or (trip.depart_by and searched[-1][1].journeys):
            break
    query, findings = next((entry for entry in searched if entry[1].journeys), searched[0])
    if not findings.feeds:
        return None
    journeys = _best_first([journey for _, found in searched for journey in found.journeys], part)
    way = way_of(part, mode, query, journeys) if journeys else _none_runs(part, query, findings, timetables)
    if not journeys and trip.depart_by and len(searched) > 1:
        way.details.append(f"Nor is there any on the next {len(searched) - 1} days.")
    way.link = map_link(mode, start, end)
    way.applied = {*clock.TIMING_SLOTS, "max_stops", *["prefer"] * (trip.prefer != "cheapest")}
    way.notes = [*stand_ins(context, part.origin, part.destination), *way.notes, *_limits(findings, journeys)]
    for feed in findings.feeds:
        way.sources.append(Source(f"the timetable {feed.feed}", "the operator's", str(feed.main_days[0])))
    return way


def without_timetable(part: Part, mode: str) -> Way:
    way = straight_line(part, mode)
    way.details.append(f"I hold no {_VEHICLES[mode]} timetable for this trip.")
    way.notes += [*_unreadable_timetables(part), HOW_TO_IMPORT]
    return way


def _unreadable_timetables(part: Part) -> Sequence[str]:
    """Why imports cannot be read. Any query finds that out, and one that goes nowhere is the cheapest."""
    timetables = timetables_of(part.context)
    today = Window.on(part.context.now.date())
    return timetables.journeys(Query(part.origin, part.origin, today)).problems if timetables else ()


def _days(part: Part) -> list[date | None]:
    trip = part.trip
    if trip.depart_date and trip.depart_by:
        count = min((trip.depart_by - trip.depart_date).days + 1, _MOST_DAYS_SEARCHED)
        return [trip.depart_date + timedelta(days) for days in range(max(count, 1))]
    return trip.offered("depart_date")


def _window(part: Part, day: date | None, hours: tuple[int, int] | None) -> Window:
    hours = hours or (0, LAST_MINUTE)
    return Window.on(clock.day_of(part, day, hours), *(time(*divmod(minutes, 60)) for minutes in hours))


def _within(query: Query, part: Part, day: date | None) -> Query:
    """With no day or time said, the next 24 hours, or for the last service the rest of the day."""
    trip = part.trip
    now = part.context.now.replace(second=0, microsecond=0, tzinfo=None)
    depart = arrive = None
    if trip.arrive_date or trip.arrive_time:
        arrive = _window(part, trip.arrive_date or day, trip.arrive_time)
    if day or trip.depart_time or (query.latest and not arrive):
        depart = _window(part, day or trip.arrive_date, trip.depart_time)
    window = depart or arrive
    if window is None:
        depart = window = Window(now, now + timedelta(days=1, minutes=-1))
    if depart and depart.start < now <= depart.end:
        depart = Window(now, depart.end)
    # A day gone by can still be looked up, but the station's yesterday may be the user's today.
    looks_back = window.end.date() < now.date() - timedelta(days=bool(part.context.now.tzinfo))
    return query._replace(depart=depart, arrive=arrive, now=None if looks_back else part.context.now)


def _found(query: Query, timetables: Timetables) -> Findings:
    """The last service of a day may leave after midnight."""
    window = query.depart
    if not (query.latest and window and window.end.time() == time(23, 59)) or query.arrive:
        return timetables.journeys(query)
    morrow = window.end.date() + timedelta(days=1)
    small_hours, dawn = (datetime.combine(morrow, hour) for hour in (_SMALL_HOURS, _DAWN))
    findings = timetables.journeys(query._replace(depart=Window(window.start, small_hours - timedelta(minutes=1))))
    later = timetables.journeys(query._replace(depart=Window(small_hours, dawn))).journeys
    return findings._replace(journeys=(*findings.journeys, *(it for it in later if it.legs[0].after_midnight)))


def _best_first(journeys: list[Journey], part: Part) -> list[Journey]:
    trip = part.trip
    if trip.prefer == "fastest" or trip.request == "duration":
        return sorted(journeys, key=lambda journey: journey.minutes)
    by_arrival = (trip.arrive_time or trip.arrive_date) and not trip.depart_time
    ordered = sorted(journeys, key=lambda journey: (journey.arrive if by_arrival else journey.depart).timestamp())
    # Whoever has to be there by some time wants the last one that makes it.
    by_deadline = by_arrival and trip.arrive_time and trip.arrive_time[0] == 0 and trip.prefer != "earliest"
    return ordered[::-1] if trip.prefer == "latest" or by_deadline else ordered


def _none_runs(part: Part, query: Query, findings: Findings, timetables: Timetables) -> Way:
    settings = part.context.settings
    way = straight_line(part._replace(trip=replace(part.trip, via=None)), query.mode or "transit")
    if not any(feed.status == "valid" for feed in findings.feeds):
        way.details += [*map(_out_of_date, findings.feeds)]
        way.notes.append(HOW_TO_IMPORT)
        return way
    kind = {0: "direct journey", 1: "journey with at most one change"}.get(query.max_changes, "journey")
    way.details.append(f"The timetable has no {kind} {query_words(query, settings)}.")
    if nearest := _nearest(query, timetables):
        window = query.arrive or query.depart
        named = (journey_words(it, settings, window and window.start.date(), stations=False) for it in nearest)
        way.details.append(f"The nearest in time: {'; '.join(named)}.")
    return way


def _nearest(query: Query, timetables: Timetables) -> list[Journey]:
    """The last journey before the window and the first after it."""
    window = query.arrive or query.depart
    assert window is not None
    margin = timedelta(hours=_HOURS_AROUND)
    wider = Window(window.start - margin, window.end + margin)
    query = query._replace(arrive=wider, depart=None) if query.arrive else query._replace(depart=wider)

    def local(journey: Journey) -> datetime:
        return (journey.arrive if query.arrive else journey.depart).replace(tzinfo=None)

    found = sorted(timetables.journeys(query).journeys, key=local)
    return [it for it in found if local(it) < window.start][-1:] + [it for it in found if local(it) >= window.start][:1]


def _out_of_date(feed: Coverage) -> str:
    if feed.status == "expired":
        return f"The timetable {feed.feed} expired on {format_day(feed.last_day)}, so I have no departures from it."
    return f"The timetable {feed.feed} starts on {format_day(feed.first_day)}, so I have no departures from it."


def _limits(findings: Findings, journeys: list[Journey]) -> Iterator[str]:
    some_valid = any(feed.status == "valid" for feed in findings.feeds)
    for feed in findings.feeds:
        if feed.status != "valid" and some_valid:
            yield _out_of_date(feed)
        elif feed.status == "valid" and feed.thin:
            first, last = map(format_day, feed.main_days)
            yield f"The timetable {feed.feed} lacks most services outside {first} to {last}, so import a current one."
        if not feed.complete:
            yield "I looked for changes only in the first part of that time; name a time of day for more."
    if any(ride.on_request for journey in journeys for ride in journey.legs):
        yield "Some of these stop only on request."
    yield from findings.problems
