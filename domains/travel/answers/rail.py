"""A part of a trip by train where no timetable is imported: a typical time, and never a departure."""

from itertools import pairwise

from assistant import Context, listing
from domains.drives import about, rounded, stand_ins
from domains.travel.answers import clock
from domains.travel.answers.links import map_link
from domains.travel.answers.way import Part, Way, leg, line_through
from kb.world.railways import Railways, Ride, minutes_of
from kb.world.railways.railways import MOST_CHANGES

APPROXIMATE = "Train times are approximate, and I hold no departures."


def _open_railways(context: Context) -> Railways:
    return Railways(context.kb)


def by_rail(part: Part) -> Way | None:
    """None where the main lines do not join the ends."""
    trip, context = part.trip, part.context
    railways = context.resource(_open_railways)
    stops = part.spots()
    most = MOST_CHANGES if trip.max_stops is None else trip.max_stops
    found = (railways.journey(*pair, most) or railways.journey(*pair) for pair in pairwise(stops))
    journeys = [journey for journey in found if journey]
    if len(journeys) < len(stops) - 1:
        return None
    rides = [ride for journey in journeys for ride in journey]
    start, end = rides[0].stops[0], rides[-1].stops[-1]
    km, minutes = sum(ride.km for ride in rides), rounded(minutes_of(rides))

    ends = "".join(f" {word} {town.name}" for word, town in (("from", start), ("to", end)) if town not in stops)
    summary = f"The train{ends} typically takes {about(minutes)}."
    if trip.request == "distance":
        summary = f"It is roughly {part.distance(round(km, -1))} by rail. {summary}"
    way = Way("train", summary, map_link("train", stops[0], stops[-1]), round(km, -1), minutes)
    way.time_difference = clock.time_difference(part, start, end)
    way.details = [_trains(rides), *way.time_difference]
    if any(len(journey) > most + 1 for journey in journeys):
        way.details.insert(0, "I know of none with fewer changes." if most else "I know of no direct train.")
    way.applied = {"via", "max_stops", *["prefer"] * (trip.prefer == "fastest")}
    if trip.arrive_time and not trip.depart_time and (latest := clock.departure(part, start, end, minutes)):
        day = trip.arrive_date or trip.depart_date
        way.details.append(f"Look for one that leaves before about {clock.clock_words(latest, context.settings, day)}.")
        way.applied |= {"arrive_time", "arrive_date"}
    way.notes = [*stand_ins(context, part.origin, trip.via, part.destination), APPROXIMATE]
    legs = [leg("train", ride.stops[0], ride.stops[-1], ride.service) for ride in rides]
    way.journeys = [part.journey(round(km, -1), minutes, legs)]
    way.path = [line_through(*ride.stops) for ride in rides]
    way.sources = [railways.source]
    return way


def _trains(rides: list[Ride]) -> str:
    services = ", then ".join(dict.fromkeys(ride.service for ride in rides))
    changes = [ride.stops[0].name for ride in rides[1:]]
    return f"Change in {listing(changes)} ({services})." if changes else f"It runs direct ({services})."
