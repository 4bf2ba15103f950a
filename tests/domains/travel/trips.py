"""Answers trips that are built directly, so that these tests do not depend on the parser's model."""

from datetime import date, datetime

from msgspec.structs import replace

from assistant import Settings
from domains.travel.answers import answer_trip
from domains.travel.trip import Trip
from kb.query.spelling import name_key

FRIDAY = date(2027, 3, 12)  # US clocks go forward on the Sunday after


class Traveller:
    def __init__(self, assistant, now=datetime(2027, 3, 10, 10)):
        self.context = assistant.context(now)

    def __getitem__(self, name):
        """A thing by its key, or the best known of that name."""
        if ":" in name:
            return self.context.kb.things([name])[0]
        return self.context.names.look_up([name_key(name)])[name_key(name)][0].thing

    def __call__(self, origin, destination, mode=None, settings=None, **slots):
        origin, destination = (self[end] if isinstance(end, str) else end for end in (origin, destination))
        trip = Trip(origin=origin, destination=destination, mode=mode, **slots)
        answer = answer_trip(trip, replace(self.context, settings=settings or Settings()))
        return replace(answer, text=" ".join((answer.text, *answer.caveats)))  # as in a first reply


def legs(answer, field):
    """That field of every leg, journey by journey. Airports are given by their codes."""

    def plain(value):
        return value["id"].removeprefix("iata:") if isinstance(value, dict) else value

    return [[plain(leg.get(field)) for leg in journey["legs"]] for journey in answer.fields["journeys"]]
