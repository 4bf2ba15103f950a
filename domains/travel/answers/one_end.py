"""What can be said of a trip that lacks an end."""

from assistant import Answer, Context, Table, counted, listing
from domains.airways import HOW_TO_GET, REPORTED, airways_of, date_words
from domains.travel.answers.air import codes, flying
from domains.travel.answers.flights import allowed
from domains.travel.answers.links import flight_link, map_link
from domains.travel.answers.way import some_of
from domains.travel.trip import Trip
from kb.world.air import Service, code_of
from kb.world.globe import Place

_AIRPORTS_NAMED = 8


def answer_one_end(trip: Trip, context: Context, opening: list[str]) -> Answer:
    place = trip.origin or trip.destination
    missing = "both ends" if place is None else "where you are going" if trip.origin else "where you start"
    ask = f"Tell me {missing} and I will work out the way."
    if place is None:
        return Answer(" ".join([*opening, ask]), [], fields={"journeys": []})
    airways = airways_of(context)
    airports = airways.gateways(place).airports if trip.mode in (None, "air") else ()
    if not airports:
        link = map_link(trip.mode, trip.origin, trip.destination)
        return Answer(" ".join([*opening, ask, f"Map: {link}"]), [], fields={"journeys": [], "link": link})

    wanted = flying(trip.airlines, airways)
    reached: dict[Place, list[Service]] = {}
    for airport in airports:
        for code, services in airways.network(airport, bool(trip.origin)).items():
            if (usable := allowed(services, wanted, trip.avoid_airlines)) and (other := airways.airport(code)):
                reached.setdefault(other, []).extend(usable)
    others = sorted(reached, key=lambda airport: -airport.fame)
    sources = list(dict.fromkeys(service.source for services in reached.values() for service in services))
    link = flight_link(trip, trip.origin, trip.destination, wanted)
    said = [*opening, *[f"For {place.name}, use {codes(airports)}."] * (place.kind != "airport")]
    closing = f"{ask} Search: {link}"
    fields = {"journeys": [], "link": link}
    if not others:
        text = " ".join([*said, "I hold no such routes there, though there may be flights.", closing])
        return Answer(text, [], fields=fields, caveats=(HOW_TO_GET,) * (not airways.has_world_routes))
    reported = any(service.reported for services in reached.values() for service in services)
    dates = listing(map(date_words, sorted({source.as_of for source in sources})))
    count = counted(len(others), "airport")
    held = f"I hold {'reported ' * reported}nonstop routes {'to' if trip.origin else 'from'} {count} (as of {dates})"
    named = listing(some_of([code_of(airport) for airport in others], _AIRPORTS_NAMED))
    rows = [(code_of(it), it.name, ", ".join(sorted({one.name for one in reached[it]}))) for it in others]
    return Answer(
        " ".join([*said, f"{held}: {named}.", closing]),
        [],
        headline=" ".join([*said, f"{held}."]),
        table=Table(("Code", "Airport", "Airlines"), rows),
        footnote=closing,
        fields=fields,
        sources=lambda: sources,
        caveats=(REPORTED,) * reported,
    )
