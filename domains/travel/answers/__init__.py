"""Works out the ways to make a trip."""

from assistant import Answer, Context, format_quantity, km_between, sentence
from domains.travel.trip import Trip
from domains.travel.wording import paraphrase


def answer_trip(trip: Trip, context: Context) -> Answer:
    read_as = sentence(paraphrase(trip, context.settings))
    km = km_between(trip.origin, trip.destination) if trip.origin and trip.destination else None
    if km is None:
        return Answer(f"{read_as} I need both ends to work out the way.", [])
    return Answer(f"{read_as} It is {format_quantity(km, 'km', context.settings, trip.unit)} in a straight line.", [])
