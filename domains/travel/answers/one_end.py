"""What can be said of a trip that lacks an end."""

from assistant import Answer, Context, Table, listing
from domains.travel.answers.air import airways_of, codes, date_words, flying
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
            allowed = [it for it in services if it.airline in (wanted or [it.airline])]
            allowed = [it for it in allowed if it.airline not in trip.avoid_airlines]
            if allowed and (other := airways.airport(code)):
                reached.setdefault(other, []).extend(allowed)
    others = sorted(reached, key=lambda airport: -airport.fame)
    sources = list(dict.fromkeys(service.source for services in reached.values() for service in services))
    link = flight_link(trip, trip.origin, trip.destination, wanted)
    said = [*opening, *[f"For {place.name}, use {codes(airports)}."] * (place.kind != "airport")]
    closing = f"{ask} Search: {link}"
    fields = {"journeys": [], "link": link}
    if not others:
        return Answer(
            " ".join([*said, "I hold no such routes there, though there may be flights.", closing]), [], fields=fields
        )
    dates = listing(map(date_words, sorted({source.as_of for source in sources})))
    count = f"{len(others)} airport{'s' * (len(others) > 1)}"
    held = f"I hold nonstop routes {'to' if trip.origin else 'from'} {count} (as of {dates})"
    named = listing(some_of([code_of(airport) for airport in others], _AIRPORTS_NAMED))
    rows = [(code_of(it), it.name, ", ".join(sorted({one.airline.name for one in reached[it]}))) for it in others]
    return Answer(
        " ".join([*said, f"{held}: {named}.", closing]),
        [],
        headline=" ".join([*said, f"{held}."]),
        table=Table(("Code", "Airport", "Airlines"), rows),
        footnote=closing,
        fields=fields,
        sources=lambda: sources,
    )
