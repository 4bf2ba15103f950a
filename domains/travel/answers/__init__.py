"""Works out the ways to make a trip. See docs/travel.md."""

from itertools import islice

from assistant import Answer, Context, sentence
from domains.airways import airways_of
from domains.travel.answers.air import former_airline_notes
from domains.travel.answers.modes import ways_for
from domains.travel.answers.one_end import answer_one_end
from domains.travel.answers.parts import stages, variants
from domains.travel.answers.report import Planned, report
from domains.travel.trip import Trip
from domains.travel.wording import paraphrase, place_name

MOST_VARIANTS = 6


def answer_trip(trip: Trip, context: Context) -> Answer:
    opening = [sentence(paraphrase(trip, context.settings))]
    if trip.problem:
        opening.append(trip.problem.message)
    if trip.from_home and trip.origin:
        opening.append(f"You named no start, so I took your home, {place_name(trip.origin)}.")
    for part in (trip, *trip.onward):
        if part.airlines or part.avoid_airlines:
            opening += former_airline_notes(part, airways_of(context))
    planned = []
    for stage in stages(trip):
        parts = variants(stage, context)
        planned += [Planned(stage, part, ways_for(part)) for part in islice(parts, MOST_VARIANTS)]
        if next(parts, None):
            opening.append(f"I looked at only the first {MOST_VARIANTS} choices of places.")
    if not (trip.origin and trip.destination and planned):
        return answer_one_end(trip, context, opening)
    return report(trip, planned, opening)
