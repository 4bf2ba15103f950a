"""Completes a trip, a distance or a travel time that names one end, or neither, from the places just spoken of."""

from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace

from assistant import Context, Feature, Noted
from domains.travel.places import NOT_PLACES, can_be_an_end, holds
from domains.travel.trip import ENDS, FIGURES, Trip
from kb.world.globe import Place

MAX_PLACES = 4
END_MISSING, END_BORROWED = "a look-up lacks an end", "a look-up borrows an end"
GOAL_BORROWED = "a trip borrows its destination"


def completed(noted: Noted, context: Context) -> Iterator[Noted]:
    trip: Trip = noted.meaning
    missing = [end for end in ENDS if getattr(trip, end) is None or (end == "origin" and trip.from_home)]
    recent = [each for each in context.referents if isinstance(each.value, Place) and each.age < 3]
    places = [
        each
        for each in recent
        if each.value.kind not in NOT_PLACES and each.value not in (trip.origin, trip.destination)
    ]
    if (
        trip.request not in FIGURES
        and missing == ["destination"]
        and not (trip.continues or trip.problem or trip.question or trip.named)
        and context.topics
        and context.topic != "travel"
    ):
        goals = [
            each.value
            for each in places
            if each.age < 2 and can_be_an_end(each.value) and (each.is_answer or _is_of_a_topic(each.value, context))
        ]
        goals = [goal for goal in goals if not any(holds(goal, other) for other in (trip.origin, *goals) if other)]
        for rank, goal in enumerate(goals[:2]):
            yield Noted(replace(trip, destination=goal), (*noted.features, GOAL_BORROWED, ("pronoun: older by", rank)))
    if trip.request not in FIGURES or trip.problem or not missing or not places or context.asked in ENDS:
        yield noted
        return
    yield Noted(trip, (*noted.features, END_MISSING))
    for ranks in combinations(range(min(len(places), MAX_PLACES)), len(missing)):
        borrowed = [places[rank].value for rank in reversed(ranks)]
        whole = replace(trip, from_home=False, **dict(zip(missing, borrowed, strict=True)))
        assert whole.origin and whole.destination
        notes: tuple[Feature, ...] = (END_BORROWED, ("pronoun: older by", (sum(ranks) - len(ranks) + 1) / 2))
        notes += (f"{END_BORROWED}: same kind {whole.origin.kind == whole.destination.kind}",)
        if whole.origin.id not in whole.destination.within and whole.destination.id not in whole.origin.within:
            yield Noted(whole, noted.features + notes)


def _is_of_a_topic(place: Place, context: Context) -> bool:
    """The places of a cancelled trip are not. A topic that mentions nothing stands for the names said beside it."""
    mentioned = (topic.domain.mentions(topic.meaning) for topic in context.topics[:2])
    return any(not some or place in some for some in mentioned)
