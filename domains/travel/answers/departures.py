"""The journeys found in a timetable, in words, as a table and as JSON."""

from datetime import date

from assistant import Json, Settings, Table, counted, format_day, format_duration, listing
from domains.travel.answers import clock
from domains.travel.answers.way import Part, Way, leg, line_through, some_of
from kb.world.timetables import Journey, Leg, Query, Window

_DEPARTURES_NAMED = 4


def query_words(query: Query, settings: Settings) -> str:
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
            hours = f"at {start}" if start == end else f"between {start} and {end}"
            said.append(f"{verb} {hours} on {format_day(day)}")
    return " and ".join(said)


def way_of(part: Part, mode: str, query: Query, journeys: list[Journey]) -> Way:
    settings, best = part.context.settings, journeys[0]
    several_days = len(part.trip.offered("depart_date")) > 1
    window = query.depart or query.arrive
    day = None if several_days or window is None else window.start.date()
    quickest = min(journey.minutes for journey in journeys)
    count = counted(len(journeys), "journey")
    dated = part.trip.day and not part.trip.depart_by  # the opening has said when
    when = "then" if dated else query_words(query, settings)
    takes = f"{'taking' if len(journeys) == 1 else 'the quickest taking'} {format_duration(quickest)}"
    stations = f"from {best.legs[0].origin.name} to {best.legs[-1].destination.name}"
    modes = {it.mode for journey in journeys for it in journey.legs}
    way = Way(modes.pop() if len(modes) == 1 else mode, f"The timetable has {count} {when}, {takes}.", "")
    way.km, way.minutes = best.km, quickest
    if part.trip.request == "distance":
        way.details.append(f"From stop to stop it is {part.distance(best.km)}.")
    ends = {(journey.legs[0].origin, journey.legs[-1].destination) for journey in journeys}
    named = [journey_words(it, settings, day, stations=len(ends) > 1) for it in journeys[: _DEPARTURES_NAMED + 1]]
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
    named = f"{named} {ride.number * (ride.number != ride.route)}".strip() or ride.mode
    return named + ", staying aboard" * ride.stays_aboard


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
        bound = "until about" if journey.last_of_many else "from"
        return f"every {format_duration(max(journey.every_minutes, 1))} {bound} {leaves}", ""
    arrives = clock.clock_words(journey.arrive, settings, journey.depart.date())
    return "about " * journey.estimated + leaves, "about " * journey.estimated + arrives


def journey_words(journey: Journey, settings: Settings, day: date | None, stations: bool) -> str:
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
        more["stays_aboard"] = ride.stays_aboard
        found = leg(ride.mode, ride.origin, ride.destination, ride.carrier, (ride.depart, ride.arrive))
        legs.append(found | {name: value for name, value in more.items() if value})
    found = part.journey(journey.km, journey.minutes, legs, estimated=journey.estimated)
    return found | {"every_minutes": journey.every_minutes} if journey.every_minutes else found
