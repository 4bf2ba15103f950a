"""The most that a traveller will pay."""

from assistant import fill, rule
from domains.travel.phrases.common import filling, plainly
from domains.travel.phrases.party import MAX_PASSENGERS

DOLLARS = "(dollar*|usd|bucks|euro*|pound*|eur|quid|gbp|rupee*|yen|franc*|$|€|£)"
_MORE = "((more|higher|dearer) than|over|above|beyond|past|exceed*)"
_PAYING = "(spend*|pay*|go*|cost*|be|afford|stretch|do)"
_CEILING = "(ceiling|limit|cap|budget|maximum|max)"
_NO_MORE = "[and|so|but] (no|not|nothing) [a (cent|penny|dime)] (more|over|above|higher) [than] [that]"

PRICES = [
    rule("Money", f"($|€|£) $Number [{DOLLARS}] | $Number {DOLLARS}"),
    rule("Money", "($Number|a) grand", lambda thousands: 1000 * (thousands or 1)),
    rule(
        "Limit",
        "under|below|(less|cheaper) than|(no|not) more than|up to|at most|max|maximum [of]"
        "|budget [of|is] [about|around]|not (spend|go|pay) (more than|over|above)",
    ),
    rule("Phrase", "$Limit ($Money|$Number)", lambda _, price: fill(max_price=price), name="under"),
    rule(
        "Phrase",
        f"(not|nothing|never) [want|wish|like|willing|prepared|able] [to] [{_PAYING}] [any|much] {_MORE} "
        f"($Money|$Number) | {_CEILING} [(on|for) [the] (fare*|price|ticket*|it)] (is|of|at|to) ($Money|$Number) "
        f"| cap* (it|that|the (fare|price)) at ($Money|$Number) | ($Money|$Number) is [my|our|the] {_CEILING}",
        lambda price: plainly(fill(max_price=price), 5) if price > 12 else None,
        name="a ceiling",
    ),
    rule(
        "Phrase",
        "(only (have|got|[have] saved|afford)|(can|could) [only] (afford|spend|stretch to)|within) $Money",
        lambda price: plainly(fill(max_price=price), 3),
        name="what can be spent",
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
        "($Money|$Number) (or (less|under|below)|max|tops|budget|total|to spend|at [the] most)",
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
