"""Sums as they come up in daily life: so many at a price, a bill shared out, something put on or taken off."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any

from assistant import TELLTALE, Context, Noted, Span, Token, rule, words
from domains.arithmetic.phrases import PERCENT
from domains.arithmetic.sums import Again, Calc, LastResult, add, by_percent, divide, multiply, percent, subtract

_NO_NOUNS = words("times plus minus less is was as has does its his this us ways equals makes means gives yes")
_PLURALS = words("people staff children men women crew")
_THAT = "(that|it|this)"
_EACH = "(each|apiece|(a|an|per) (head|person|night|day|week|month|hour|ticket|piece|pop))"
_OUT = "(split|splitting|share|shared|divide|divided|spread)"
_ON = "(stick|put|whack|chuck|throw|add|tack)"
_OFF = "(take|knock|shave)"


def nouns(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """What is counted, as in "26 delegates"."""
    for at, (word, *_) in enumerate(tokens):
        is_plural = word in _PLURALS or (word.isalpha() and word.endswith("s") and word not in _NO_NOUNS)
        if at and is_plural and not tokens[at].pause:
            yield Span("Noun", at, at + 1, word)


def _plainly(sum_: Any) -> Noted:
    return Noted(sum_, ((TELLTALE, 2),))


def _in_hundreds(hundreds: float, rest: float) -> Again | None:
    """ "Four twenty five" is 425."""
    return Again(100 * hundreds + rest) if hundreds in range(1, 10) and rest in range(10, 100) else None


RULES = [
    rule("Counted", "$Number ($Noun|of (us|them))"),
    rule("Task", f"$Counted [at|for|paying] $Number {_EACH}", lambda count, price: _plainly(multiply(count, price))),
    rule("Task", f"$Number {_EACH} [for|times|x|and] $Counted", lambda price, count: _plainly(multiply(price, count))),
    rule("Task", "$Number by $Number by $Number", lambda *sides: reduce(multiply, sides)),
    rule("Ways", "(between|among|amongst|across|over|by) ($Counted|$Number) | into $Counted", name="among so many"),
    rule("Task", f"$Sum {_OUT} [evenly|equally] $Ways | {_OUT} $Sum $Ways", lambda *both: _plainly(divide(*both))),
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
        lambda part, whole: _plainly(multiply(divide(part, whole), 100)),
    ),
    rule("Task", f"$Rate (of|from) {_THAT}", lambda rate: _plainly(percent(rate, LastResult()))),
    rule("Task", "$Rate from $Number", percent),
    rule(
        "Task",
        f"$Rate on top of $Sum | {_ON} $Rate (on|onto) $Sum",
        lambda rate, whole: _plainly(by_percent(whole, add, rate)),
    ),
    rule("Extra", "$Number"),
    rule("Extra", "$Rate", lambda rate: percent(rate, LastResult())),
    rule(
        "Task",
        f"{_ON} [another] $Extra (on|onto) [top] [of] [{_THAT}] | [with] $Extra on top | {_ON} (on|in|another) $Extra",
        lambda extra: _plainly(add(LastResult(), extra)),
    ),
    rule(
        "Task",
        f"{_OFF} (off|away|out) $Extra | ({_OFF}|from {_THAT}) $Extra off [{_THAT}] | deduct $Extra",
        lambda extra: _plainly(subtract(LastResult(), extra)),
    ),
    rule(
        "Task",
        f"{_OFF} $Sum off [of] $Sum",
        lambda part, whole: None if isinstance(part, Calc) else subtract(whole, part),
    ),
    rule("Other", "(between|among|by) [only|just] $Number | $Number ways", lambda ways: Again(ways, role="divisor")),
    rule("Other", "(only|just) $Number [of us|people]", Again),
    rule("Other", "$Number $Number", _in_hundreds),
]
