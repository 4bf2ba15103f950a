"""A part of a trip by an imported timetable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from assistant import Json, Settings, Source, Table, format_day, format_duration, listing
from domains.drives import spot, stand_ins
from domains.travel.answers import clock
from domains.travel.answers.links import map_link
from domains.travel.answers.parts import offered
from domains.travel.answers.straight import straight_line
from domains.travel.answers.way import Part, Way, leg, line_through, some_of
from domains.travel.stations import timetables_of
from domains.travel.wording import LAST_MINUTE
from kb.timetables import Coverage, Findings, Journey, Leg, Query, Timetables, Window
from kb.timetables.journeys import MOST_CHANGES

HOW_TO_IMPORT = 'For real departures, add the operator\'s GTFS feed with "whichway kb import gtfs FEED.zip".'

_VEHICLES = {"train": "train", "bus": "bus", "boat": "boat", "transit": "public transport"}
_MOST_DAYS_SEARCHED = 7
_DEPARTURES_NAMED = 4
_HOURS_AROUND = 12


def by_timetable(part: Part, mode: str) -> Way | None:
    """None where no timetable has a station at both ends. The way has no journeys where none runs."""
    trip, context = part.trip, part.context
    if (timetables := timetables_of(context)) is None:
        return None
    start, end = spot(part.origin, context), spot(part.destination, context)
    base = Query(start, end, mode=mode, max_changes=MOST_CHANGES if trip.max_stops is None else trip.max_stops)
    searched: list[tuple[Query, Findings]] = []
    for day in _days(part):
        query = _within(base, part, day)
        searched.append((query, timetables.journeys(query)))
        if not searched[-1][1].feeds or (trip.depart_by and searched[-1][1].journeys):
            break
    query, findings = next((entry for entry in searched if entry[1].journeys), searched[0])
    if not findings.feeds:
        return None
    journeys = _best_first([journey for _, found in searched for journey in found.journeys], part)
    way = _departures(part, mode, query, journeys) if journeys else _none_runs(part, query, findings, timetables)
    if not journeys and trip.depart_by and len(searched) > 1:
        way.details.append(f"Nor is there any on the next {len(searched) - 1} days.")
    way.link = map_link(mode, start, end)
    way.applied = {*clock.TIME_SLOTS, "max_stops", *["prefer"] * (trip.prefer != "cheapest")}
    way.notes = [*stand_ins(context, part.origin, part.destination), *way.notes, *_limits(findings, journeys)]
    for feed in findings.feeds:
        way.sources.append(Source(f"the timetable {feed.feed}", "the operator's", str(feed.main_days[0])))
    return way


def without_timetable(part: Part, mode: str) -> Way:
    way = straight_line(part, mode)
    way.details.append(f"I hold no {_VEHICLES[mode]} timetable for this trip.")
    way.notes += [*unreadable_timetables(part), HOW_TO_IMPORT]
    return way


def unreadable_timetables(part: Part) -> Sequence[str]:
    """Why imports cannot be read. Any query finds that out, and one that goes nowhere is the cheapest."""
    timetables = timetables_of(part.context)
    today = Window.on(part.context.now.date())
    return timetables.journeys(Query(part.origin, part.origin, today)).problems if timetables else ()


def _days(part: Part) -> list[date | None]:
    trip = part.trip
    if trip.depart_date and trip.depart_by:
        count = min((trip.depart_by - trip.depart_date).days + 1, _MOST_DAYS_SEARCHED)
        return [trip.depart_date + timedelta(days) for days in range(max(count, 1))]
    return offered(trip, "depart_date")


def _window(part: Part, day: date | None, hours: tuple[int, int] | None) -> Window:
    hours = hours or (0, LAST_MINUTE)
    return Window.on(clock.day_of(part, day, hours), *(time(*divmod(minutes, 60)) for minutes in hours))


def _within(query: Query, part: Part, day: date | None) -> Query:
    """With no day or time said, the next 24 hours."""
    trip = part.trip
    depart = arrive = None
    if trip.arrive_date or trip.arrive_time:
        arrive = _window(part, trip.arrive_date or day, trip.arrive_time)
    if day or trip.depart_time:
        depart = _window(part, day or trip.arrive_date, trip.depart_time)
    if not (depart or arrive):
        now = part.context.now.replace(second=0, microsecond=0, tzinfo=None)
        depart = Window(now, now + timedelta(days=1, minutes=-1))
    return query._replace(depart=depart, arrive=arrive)


def _best_first(journeys: list[Journey], part: Part) -> list[Journey]:
    trip = part.trip
    if trip.prefer == "fastest" or trip.request == "duration":
        return sorted(journeys, key=lambda journey: journey.minutes)
    by_arrival = (trip.arrive_time or trip.arrive_date) and not trip.depart_time
    ordered = sorted(journeys, key=lambda journey: (journey.arrive if by_arrival else journey.depart).timestamp())
    # Whoever has to be there by some time wants the last one that makes it.
    by_deadline = by_arrival and trip.arrive_time and trip.arrive_time[0] == 0 and trip.prefer != "earliest"
    return ordered[::-1] if trip.prefer == "latest" or by_deadline else ordered


def _when(query: Query, settings: Settings) -> str:
    said = []
    for verb, window in (("leaving", query.depart), ("arriving", query.arrive)):
        if window is None:
            continue
        day = window.start.date()
        start, end = (clock.clock_words(moment, settings, day) for moment in window)
        if window == Window.on(day):
            said.append(f"{verb} on {format_day(day)}")
        elif window.end.date() != day:
            said.append(f"{verb} between {start} on {format_day(day)} and {end}")
        else:
            said.append(
                f"{verb} {f'at {start}' if start == end else f'between {start} and {end}'} on {format_day(day)}"
            )
    return " and ".join(said)


def _departures(part: Part, mode: str, query: Query, journeys: list[Journey]) -> Way:
    settings, best = part.context.settings, journeys[0]
    several_days = len(offered(part.trip, "depart_date")) > 1
    window = query.depart or query.arrive
    day = None if several_days or window is None else window.start.date()
    quickest = min(journey.minutes for journey in journeys)
    count = f"{len(journeys)} journey{'s' * (len(journeys) > 1)}"
    dated = (part.trip.depart_date or part.trip.arrive_date) and not part.trip.depart_by  # the opening has said when
    when = "then" if dated else _when(query, settings)
    takes = f"{'taking' if len(journeys) == 1 else 'the quickest taking'} {format_duration(quickest)}"
    stations = f"from {best.legs[0].origin.name} to {best.legs[-1].destination.name}"
    modes = {it.mode for journey in journeys for it in journey.legs}
    way = Way(modes.pop() if len(modes) == 1 else mode, f"The timetable has {count} {when}, {takes}.", "")
    way.km, way.minutes = best.km, quickest
    if part.trip.request == "distance":
        way.details.append(f"From stop to stop it is {part.distance(best.km)}.")
    ends = {(journey.legs[0].origin, journey.legs[-1].destination) for journey in journeys}
    named = [_in_words(it, settings, day, stations=len(ends) > 1) for it in journeys[: _DEPARTURES_NAMED + 1]]
    named = some_of(named + [""] * (len(journeys) - len(named)), _DEPARTURES_NAMED)
    way.options = f"{'Departures' if len(ends) > 1 else f'Departures {stations}'}: {'; '.join(named)}."
    way.table = Table(
        ("Leaves", "From", "Arrives", "At", "Time", "Service"), [_row(it, settings, day) for it in journeys]
    )
    way.time_difference = clock.time_difference(part, query.origin, query.destination)
    way.details += way.time_difference
    way.journeys = [_json(part, journey) for journey in journeys]
    way.path = [line_through(it.origin, it.destination) for it in best.legs]
    return way


def _service(ride: Leg) -> str:
    named = ride.route if ride.route.startswith(ride.carrier) else f"{ride.carrier} {ride.route}"
    return f"{named} {ride.number * (ride.number != ride.route)}".strip() or ride.mode


def _services(journey: Journey, settings: Settings) -> str:
    first, *rest = journey.legs
    said = [_service(first)]
    for before, ride in zip(journey.legs, rest, strict=False):
        leaves = "" if ride.every_minutes else f" at {clock.clock_words(ride.depart, settings, before.arrive.date())}"
        where = listing(dict.fromkeys((before.destination.name, ride.origin.name)), "for")
        said.append(f"change at {where} to {_service(ride)}{leaves}")
    return ", ".join(said)


def _times(journey: Journey, settings: Settings, day: date | None) -> tuple[str, str]:
    leaves = clock.clock_words(journey.depart, settings, day)
    if journey.every_minutes:
        return f"every {format_duration(max(journey.every_minutes, 1))} from {leaves}", ""
    arrives = clock.clock_words(journey.arrive, settings, journey.depart.date())
    return "about " * journey.estimated + leaves, "about " * journey.estimated + arrives


def _in_words(journey: Journey, settings: Settings, day: date | None, stations: bool) -> str:
    leaves, arrives = _times(journey, settings, day)
    ends = f", {journey.legs[0].origin.name} to {journey.legs[-1].destination.name}" * stations
    rest = f"arriving {arrives}" if arrives else f"taking about {format_duration(journey.minutes)}"
    return f"{leaves}, {rest} ({_services(journey, settings)}{ends})"


def _row(journey: Journey, settings: Settings, day: date | None) -> tuple[str, ...]:
    leaves, arrives = _times(journey, settings, day)
    start, end = journey.legs[0].origin.name, journey.legs[-1].destination.name
    return leaves, start, arrives, end, format_duration(journey.minutes), _services(journey, settings)


def _json(part: Part, journey: Journey) -> Json:
    legs = []
    for ride in journey.legs:
        more = {"route": ride.route, "number": ride.number, "every_minutes": ride.every_minutes}
        found = leg(ride.mode, ride.origin, ride.destination, ride.carrier, (ride.depart, ride.arrive))
        legs.append(found | {name: value for name, value in more.items() if value})
    found = part.journey(journey.km, journey.minutes, legs, estimated=journey.estimated)
    return found | {"every_minutes": journey.every_minutes} if journey.every_minutes else found


def _none_runs(part: Part, query: Query, findings: Findings, timetables: Timetables) -> Way:
    settings = part.context.settings
    way = straight_line(part._replace(trip=replace(part.trip, via=None)), query.mode or "transit")
    if not any(feed.status == "valid" for feed in findings.feeds):
        way.details += [*map(_out_of_date, findings.feeds)]
        way.notes.append(HOW_TO_IMPORT)
        return way
    kind = {0: "direct journey", 1: "journey with at most one change"}.get(query.max_changes, "journey")
    way.details.append(f"The timetable has no {kind} {_when(query, settings)}.")
    if nearest := _nearest(query, timetables):
        window = query.arrive or query.depart
        named = (_in_words(it, settings, window and window.start.date(), stations=False) for it in nearest)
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
