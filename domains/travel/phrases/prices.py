"""The most that a traveller will pay, and lower limits, which must not be taken for upper ones."""

from collections.abc import Iterator, Sequence
from functools import partial

from assistant import Context, Noted, Span, Token, fill, rule
from domains.scoring import plainly
from domains.travel.phrases.common import filling
from domains.travel.phrases.party import MAX_PASSENGERS
from domains.travel.trip import Trip

MAX_HOUR = 12  # a number up to this is more likely a time of day
LEAST_STEP = 10  # by which a limit is moved. A smaller number counts people or days
_CURRENCY = "(dollar*|usd|bucks|euro*|pound*|eur|quid|gbp|rupee*|yen|franc*|$|€|£)"
_MORE = "((more|higher|dearer) than|over|above|beyond|past|exceed*)"
_AT_LEAST = "(at least|more than|over|above|upwards of|[a] minimum [of])"
_STOPS = "(stop*|layover*|stopover*|change*|connection*)"
_PAYING = "(spend*|pay*|go*|cost*|be|afford|stretch|do)"
_CEILING = "(ceiling|limit|cap|budget|maximum|max)"
_NO_MORE = "[and|so|but] (no|not|nothing) [a (cent|penny|dime)] (more|over|above|higher) [than] [that]"
_THE_LIMIT = f"(it|that|[the|my|our] [price] {_CEILING}|the price)"


def sums_worked_out(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """In "keep it under that", the result of the sum that was just done."""
    figure = context.figures[0] if context.figures and context.topic == "arithmetic" else {}
    if "travel" in context.previous and not figure.get("unit") and figure.get("number", 0) > MAX_PASSENGERS:
        for at in (at for at, token in enumerate(tokens) if token.word in ("that", "this")):
            yield Span("ThatSum", at, at + 1, round(figure["number"], 2))


def _moved(trip: Trip, by: float = 0, times: float = 1) -> Noted | None:
    price = trip.max_price and trip.max_price * times + by
    return plainly(fill(max_price=price), 8) if price and price > 0 and not 0 < abs(by) < LEAST_STEP else None


def _moved_after(sign: int, amount: float, trip: Trip) -> Noted | None:
    return _moved(trip, sign * amount)


PRICES = [
    rule("Money", f"($|€|£) $Number [{_CURRENCY}] | $Number {_CURRENCY}"),
    rule("Money", "($Number|a) grand", lambda thousands: 1000 * (thousands or 1)),
    rule(
        "Limit",
        "under|below|< [=]|≤|(less|cheaper) than|(no|not) more than|up to|at most|max|maximum [of]"
        "|budget [of|is] [about|around]|not (spend|go|pay) (more than|over|above)",
    ),
    rule("Phrase", "$Limit ($Money|$Number)", lambda _, price: fill(max_price=price), name="under"),
    rule(
        "Phrase",
        f"(not|nothing|never) [want|wish|like|willing|prepared|able] [to] [{_PAYING}] [any|much] {_MORE} "
        f"($Money|$Number) | {_CEILING} [(on|for) [the] (fare*|price|ticket*|it)] (is|of|at|to) ($Money|$Number) "
        f"| cap* (it|that|the (fare|price)) at ($Money|$Number) | ($Money|$Number) is [my|our|the] {_CEILING}",
        lambda price: plainly(fill(max_price=price), 5) if price > MAX_HOUR else None,
        name="a ceiling",
    ),
    rule(
        "Phrase",
        "(only (have|got|[have] saved|afford)|(can|could) [only] (afford|spend|stretch to)|within) $Money",
        lambda price: plainly(fill(max_price=price), 3),
        name="what can be spent",
    ),
    rule(
        "Phrase",
        f"(raise|up|increase|bump|lift|stretch|push|put) [up] {_THE_LIMIT} [up] (by|another) $InATrip $Amount "
        f"| (add|put) [another] $InATrip $Amount (to|on|onto) {_THE_LIMIT} "
        "| (stretch|spend|afford|pay|find|go up|allow) [to|by] (another|an extra|a further) $InATrip $Amount "
        "| (another|an extra) $InATrip $Money",
        _moved,
        name="a higher limit",
    ),
    rule(
        "Phrase",
        f"(lower|reduce|cut|drop|trim|decrease|bring) {_THE_LIMIT} [down] by $InATrip $Amount "
        f"| (knock|take|shave|cut|trim) $InATrip $Amount (off|from) [{_THE_LIMIT}]",
        lambda trip, amount: _moved(trip, -amount),
        name="a lower limit",
    ),
    *(
        rule("Phrase", f"{verb} $InATrip [the|my|our] [price] {_CEILING}", partial(_moved, times=times), name=verb)
        for verb, times in (("double", 2), ("halve", 0.5))
    ),
    *(
        rule("Phrase", f"$Money $InATrip {said}", partial(_moved_after, sign), name="so much more or less")
        for said, sign in (("(more|extra)", 1), ("less", -1))
    ),
    rule("Phrase", "$Limit $ThatSum", lambda _, price: plainly(fill(max_price=price), 5), name="under that"),
    rule(
        "Phrase",
        f"$ThatSum (is|as|can be|will be) (the|my|our) [price] {_CEILING} | make $ThatSum (the|my|our) {_CEILING} "
        f"| {_CEILING} (is|at|to) $ThatSum",
        lambda price: plainly(fill(max_price=price), 5),
        name="that is the limit",
    ),
    rule("Amount", "$Money | $Number"),
    rule(
        "Phrase",
        "(between ($Number|$Money) and|($Number|$Money) (to|-)) $Money",
        lambda least, most: plainly(fill(max_price=most), 4) if MAX_HOUR < least < most else None,
        name="a range of prices",
    ),
    rule(
        "Phrase",
        f"{_AT_LEAST} $Money | $Money (or more|and up|minimum)",
        lambda _: plainly(fill(lower_limit="the price"), 8),
        name="a least price",
    ),
    rule(
        "Phrase",
        f"{_AT_LEAST} $Number {_STOPS} | $Number or more {_STOPS}",
        lambda _: plainly(fill(lower_limit="stops"), 10),
        name="a least number of stops",
    ),
    rule("Phrase", _NO_MORE, plainly((), 2), name="and no more"),
    rule(
        "Phrase",
        "(paid|bought [it] for|cost (me|us)|spent|won|earn*) [about|over|nearly] $Money",
        lambda _: plainly((), 3),
        name="another sum",
    ),
    rule(
        "Phrase",
        "($Money|$Number) (or (less|under|below)|max|tops|budget|total|to (spend|play with)|at [the] most)",
        filling("max_price"),
        name="or less",
    ),
    rule("Phrase", "$Money", filling("max_price"), name="money"),
    rule(
        "Phrase",
        "$Number",
        lambda price: fill(max_price=price) if price > MAX_PASSENGERS else None,
        name="max_price",
        unlikely=True,
    ),
]
