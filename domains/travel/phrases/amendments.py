"""A bare number that puts right what the last message gave: "7am", and then "no, 8"."""

from collections.abc import Iterator, Sequence

from assistant import NOON, Clock, Context, Fill, Hours, Span, Token, fill, rule
from domains.scoring import plainly
from domains.travel.edits import WEEK
from domains.travel.phrases.head_count import number_at
from domains.travel.phrases.ways import MAX_CHANGES
from domains.travel.trip import TIME_SLOTS, Trip

MAX_WORDS = 8
MAX_WEEKS = 4


def amendments(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    trip: Trip | None = context.previous.get("travel")
    if trip is None or context.topic != "travel" or not 0 < len(tokens) <= MAX_WORDS or "passengers" in trip.changed:
        return
    numbers = [at for at in range(len(tokens)) if number_at(tokens, at)]
    if numbers == [last := len(tokens) - 1] and (number := number_at(tokens, last)):
        yield from (Span("Amendment", last, last + 1, each) for each in _amended(trip, number))


def _amended(trip: Trip, number: int) -> Iterator[Fill]:
    if "stay" in trip.changed and trip.stay and not trip.stay[1]:
        # The trip does not keep whether 7 nights were said as a week, so only the next count of weeks is plain.
        weeks, odd_days = divmod(trip.stay[0], WEEK)
        may_be_weeks = weeks and not odd_days and number <= MAX_WEEKS
        if may_be_weeks:
            yield fill(stay=(number * WEEK, 0))
        if not may_be_weeks or abs(number - weeks) > 1:
            yield fill(stay=(number, 0))
    if trip.max_stops and trip.changed - {"travel"} == {"max_stops"} and number <= MAX_CHANGES:
        yield fill(max_stops=number)
    for slot in trip.changed.intersection(TIME_SLOTS):
        window = getattr(trip, slot)
        if window and window[0] == window[1] and number <= 12:
            hour = number % 12 * 60
            yield fill(**{slot: Hours("at", Clock(min(hour, hour + NOON, key=lambda at: abs(at - window[0])), True))})


AMENDMENTS = [
    rule(
        "Phrase",
        "[no|make (it|that)|say|or|[or] even] $Amendment",
        lambda slots: plainly(slots, 4),
        name="amends the last",
    ),
]
