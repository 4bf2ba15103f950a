"""Completes a trip, a distance or a travel time that names one end, or neither, from the places just spoken of."""

from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace

from assistant import Context, Noted, Referent
from domains.places import are_nested, holds
from domains.travel.places import NOT_PLACES, can_be_an_end
from domains.travel.trip import ENDS, FIGURES, Trip
from kb.world.globe import Place

MAX_PLACES, MAX_GOALS = 4, 2  # that are tried for a look-up, and for a trip
MAX_AGE = 2  # in topics taken up since
OLDER = "pronoun: older by"  # a borrowed place is weighed as a pronoun's referent is
END_MISSING, END_BORROWED = "a look-up lacks an end", "a look-up borrows an end"
GOAL_BORROWED = "a trip borrows its destination"
PRIORS = {END_MISSING: -2.0, END_BORROWED: 1.0, GOAL_BORROWED: -2.5}


def completed(noted: Noted, context: Context) -> Iterator[Noted]:
    trip: Trip = noted.meaning
    missing = [end for end in ENDS if getattr(trip, end) is None or (end == "origin" and trip.from_home)]
    if trip.request in FIGURES and missing and not trip.problem and context.asked not in ENDS:
        yield from _look_ups(noted, missing, context)
        return
    is_a_new_plan = trip.request not in FIGURES and not (trip.continues or trip.problem or trip.question or trip.named)
    if is_a_new_plan and missing == ["destination"] and context.topic != "travel":
        for rank, goal in enumerate(_goals(trip, context)[:MAX_GOALS]):
            yield Noted(replace(trip, destination=goal), (*noted.features, GOAL_BORROWED, (OLDER, rank)))
    yield noted


def _spoken_of(trip: Trip, context: Context) -> list[Referent]:
    """The recent places that are not in the trip."""
    recent = (each for each in context.referents if isinstance(each.value, Place) and each.age <= MAX_AGE)
    return [it for it in recent if it.value.kind not in NOT_PLACES and it.value not in (trip.origin, trip.destination)]


def _look_ups(noted: Noted, missing: list[str], context: Context) -> Iterator[Noted]:
    """A distance or a travel time as it was said, and with each choice of places for the ends that it lacks."""
    places = [each.value for each in _spoken_of(noted.meaning, context)][:MAX_PLACES]
    yield Noted(noted.meaning, (*noted.features, END_MISSING)) if places else noted
    for ranks in combinations(range(len(places)), len(missing)):
        borrowed = [places[rank] for rank in reversed(ranks)]
        whole = replace(noted.meaning, from_home=False, **dict(zip(missing, borrowed, strict=True)))
        if not are_nested(whole.origin, whole.destination):
            age = (OLDER, (sum(ranks) - len(ranks) + 1) / 2)
            likeness = f"{END_BORROWED}: same kind {whole.origin.kind == whole.destination.kind}"
            yield Noted(whole, (*noted.features, END_BORROWED, age, likeness))


def _goals(trip: Trip, context: Context) -> list[Place]:
    """Where a trip with no destination may be going. Of a town and its country, it is the town."""
    fresh = (each for each in _spoken_of(trip, context) if each.age < MAX_AGE and can_be_an_end(each.value))
    goals = [each.value for each in fresh if _is_of_a_topic(each, context)]
    return [goal for goal in goals if not any(holds(goal, other) for other in (trip.origin, *goals) if other)]


def _is_of_a_topic(referent: Referent, context: Context) -> bool:
    """The places of a cancelled trip are not. A topic that mentions nothing stands for the names said beside it."""
    mentioned = (topic.domain.mentions(topic.meaning) for topic in context.topics[:2])
    return any(referent.is_answer or not some or referent.value in some for some in mentioned)
