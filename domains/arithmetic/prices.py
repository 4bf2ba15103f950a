"""Sums as they come up in daily life: so many at a price, a bill shared out, something put on or taken off."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce

from assistant import Context, Noted, Span, Token, rule, words
from domains.arithmetic.phrases import PERCENT
from domains.arithmetic.sums import (
    Again,
    Calc,
    LastResult,
    add,
    by_percent,
    divide,
    in_percent,
    multiply,
    percent,
    subtract,
)
from domains.scoring import plainly

_NO_NOUNS = words("times plus minus less is was as has does its his this us ways equals makes means gives yes")
_PLURALS = words("people staff children men women crew")
_THAT = "(that|it|this)"
_EACH = "(each|apiece|(a|an|per) (head|person|night|day|week|month|hour|ticket|piece|pop))"
_OUT = "(split|splitting|share|shared|divide|divided|spread)"
_ON = "(stick|put|whack|chuck|throw|add|tack)"
_OFF = "(take|knock|shave)"
_IN_A_YEAR = (("day", "daily", 365), ("week", "weekly", 52), ("month", "monthly", 12), ("year", "yearly|annually", 1))


def nouns(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """What is counted, as in "26 delegates"."""
    for at, (word, *_) in enumerate(tokens):
        is_plural = word in _PLURALS or (word.isalpha() and word.endswith("s") and word not in _NO_NOUNS)
        if at and is_plural and not tokens[at].pause:
            yield Span("Noun", at, at + 1, word)


def _as_often(amount: float, given: int, wanted: int) -> Noted | None:
    """So much a week as so much a year, say. The two periods are told by how many of each a year has."""
    if (given, wanted) in ((365, 52), (52, 365)):
        return plainly(Calc("*" if given > wanted else "/", amount, 7))
    yearly = amount if given == 1 else multiply(amount, given)
    return None if given == wanted else plainly(yearly if wanted == 1 else divide(yearly, wanted))


RULES = [
    rule("Counted", "$Number ($Noun|of (us|them))"),
    rule("Task", f"$Counted [at|for|paying] $Number {_EACH}", lambda count, price: plainly(multiply(count, price))),
    rule("Task", f"$Number {_EACH} [for|times|x|and] $Counted", lambda price, count: plainly(multiply(price, count))),
    rule("Task", "$Number by $Number by $Number", lambda *sides: reduce(multiply, sides)),
    rule("Ways", "(between|among|amongst|across|over|by) ($Counted|$Number) | into $Counted", name="among so many"),
    rule(
        "Task",
        f"$Sum (split|shared|spread) [evenly|equally] $Ways | {_OUT} $Sum $Ways",
        lambda *both: plainly(divide(*both)),
    ),
    rule("Task", "$Product divided [evenly|equally] $Ways", divide),
    rule(
        "Task",
        "$Number (between|among|amongst) ($Number|$Counted)",
        lambda all_, n: divide(all_, n) if all_ > 2 * n else None,
    ),
    rule(
        "Task",
        f"(split|divide|divided|spread|shared) [{_THAT}] [evenly|equally] ($Ways|into $Number)",
        partial(divide, LastResult()),
    ),
    rule("Task", f"(go|going) halves | halve {_THAT}", divide(LastResult(), 2), name="go halves"),
    rule(
        "Task",
        f"$Sum out of $Sum [what is {_THAT}] (as|in) ({PERCENT}|percentage)",
        lambda part, whole: plainly(in_percent(part, whole)),
    ),
    rule("Task", f"$Rate (of|from) {_THAT}", lambda rate: plainly(percent(rate, LastResult()))),
    rule(
        "Task",
        "$Number out of $Number",
        lambda part, whole: in_percent(part, whole) if part <= whole else None,
    ),
    rule("Task", "$Rate from $Number", percent),
    rule(
        "Task",
        f"$Rate on top of $Sum | {_ON} $Rate (on|onto) $Sum",
        lambda rate, whole: plainly(by_percent(whole, add, rate)),
    ),
    *(rule("Often", f"(a|an|per|each|every) {period} | {word}", times) for period, word, times in _IN_A_YEAR),
    rule("Task", "$Number $Often [what is|how much is|is how much|is what|comes to] [that|it] $Often", _as_often),
    rule("Extra", "$Number"),
    rule("Extra", "$Rate", lambda rate: percent(rate, LastResult())),
    rule(
        "Task",
        f"{_ON} [another] $Extra (on|onto) [top] [of] [{_THAT}] | [with] $Extra on top | {_ON} (on|in|another) $Extra",
        lambda extra: plainly(add(LastResult(), extra)),
    ),
    rule(
        "Task",
        f"{_OFF} (off|away|out) $Extra | ({_OFF}|from {_THAT}) $Extra off [{_THAT}] "
        "| (deduct|dock [them|him|her]) $Extra",
        lambda extra: plainly(subtract(LastResult(), extra)),
    ),
    rule(
        "Task",
        f"{_OFF} $Sum off [of] $Sum",
        lambda part, whole: None if isinstance(part, Calc) else subtract(whole, part),
    ),
    rule("Other", "(between|among|by) [only|just] $Number | $Number ways", lambda ways: Again(ways, role="divisor")),
    rule(
        "Other",
        f"add {_THAT} (on|in) [top] | add (them|those|both) [together|up]",
        lambda: plainly(Again(role="total")),
        name="add it on",
    ),
    rule("Other", f"{_OFF} {_THAT} off", lambda: plainly(Again(role="net")), name="take it off"),
    rule(
        "Atom", "what is left | what remains | (last|previous) (answer|result|total)", LastResult(), name="what is left"
    ),
    rule(
        "Task",
        "[(how much|what) is (that|it)] (each|per person) [if] [there (is|are)|for|with] $Number (of us|people)",
        lambda people: plainly(divide(LastResult(), people)),
    ),
    rule("Task", "add (them|those|both) [two] [together|up]", add(LastResult(back=1), LastResult()), name="add those"),
    rule("Ways", "(between|among|amongst) (me|myself) and $Number [$Noun]", lambda others, _: plainly(others + 1)),
]
