"""Sums as they are said aloud: numbers read in pairs, dollars and cents, and one step after another."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import Any

from assistant import CARDINALS, TELLTALE, Context, Noted, Span, Token, rule, words
from domains.arithmetic.sums import (
    Calc,
    Gap,
    add,
    by_percent,
    divide,
    multiply,
    percent,
    power,
    remainder,
    root,
    subtract,
)
from domains.scoring import plainly

_SOUND_ALIKE = {"won": 1, "to": 2, "too": 2, "for": 4, "fore": 4, "ate": 8}
_SIGNS = words("plus minus times divided multiplied root squared percent")
_VERBS = words("subtract multiply divide takeaway away")
_BEFORE_A_SUM = words("is what calculate by") | _SIGNS
_MONEY = words("$ £ € dollar dollars buck bucks euro euros")
_PLURALS = {("sixes" if word == "six" else f"{word}s"): n for word, n in CARDINALS.items() if 1 < n <= 12}
_BRACKET = "(parenthesis|parentheses|paren|bracket)"
_WHO = "(you|i|we|one)"
_IT = "(it|that|this|result|answer|total)"
_RESULT = "(answer|result|total|outcome|solution)"
_GOT = (
    f"(what (do|would|will|did) {_WHO} (get|have|end up with) | what (is|would be|will be) ({_RESULT}|left|it|that) "
    f"| how (much|many) (is|are) (left|it|that) | how (much|many) do {_WHO} (get|have) [left] | what remains)"
)


def numbers(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """What the shared grammar of numbers leaves out, since only in a sum can it mean nothing else."""
    said = [token.word for token in tokens]
    is_a_sum = not _SIGNS.isdisjoint(said) or not _VERBS.isdisjoint(said)
    for at, word in enumerate(said):
        before, after = said[at - 1] if at else "what", said[at + 1] if at + 1 < len(said) else ""
        if word in _PLURALS:
            yield Span("Several", at, at + 1, _PLURALS[word])
        elif word in ("cent", "cents") and before != "per" and not _MONEY.isdisjoint(said):
            yield Span("Cents", at, at + 1, word)
        elif word in _SOUND_ALIKE and before in _BEFORE_A_SUM and (after in _SIGNS or (is_a_sum and not after)):
            yield Span("Spoken", at, at + 1, _SOUND_ALIKE[word])
        elif is_a_sum and word in CARDINALS and before not in CARDINALS:
            yield from _in_pairs(tokens, at)


def _in_pairs(tokens: Sequence[Token], start: int) -> Iterator[Span]:
    """ "Nineteen eighty five", "one oh five" and "two point twenty five"."""
    first, at = _below_a_hundred(tokens, start)
    joint = tokens[at].word if at < len(tokens) and tokens[at].word in ("oh", "point") else ""
    second, end = _below_a_hundred(tokens, at + bool(joint))
    if second and (second < 10) == (joint == "oh") and not any(token.pause for token in tokens[start + 1 : end]):
        number = float(f"{first}.{second}") if joint == "point" else 100 * first + second
        yield Span("Spoken", start, end, number, ((TELLTALE, 3),))


def _below_a_hundred(tokens: Sequence[Token], at: int) -> tuple[int, int]:
    """The number that starts there, or else 0, and where it ends."""
    tens, units, *_ = [*(CARDINALS.get(token.word, 0) for token in tokens[at : at + 2]), 0, 0]
    return (tens + units, at + 2) if tens >= 20 and 0 < units < 10 else (tens, at + 1)


def _with_decimals(whole: float, decimals: float) -> float | None:
    return float(f"{whole}.{decimals}") if isinstance(whole, int) and isinstance(decimals, int) else None


def _in_cents(whole: float | None, cents: float) -> Noted | None:
    return plainly(round((whole or 0) + cents / 100, 10))


def _years_apart(one: float, other: float) -> Noted | None:
    return plainly(Gap(one, other)) if min(one, other) > 31 else None  # a smaller one may be a day


def _by(operation: Callable[[Any, Any], Calc]) -> Callable[[Any], Callable[[Any], Calc]]:
    return lambda number: lambda sum_: operation(sum_, number)


def _then(sum_: Any, step: Callable[[Any], Calc]) -> Noted | None:
    return plainly(step(sum_))


RULES = [
    rule("Atom", "$Spoken"),
    rule("Atom", "$Number (point|dot) $Number", _with_decimals),
    rule("Power", "$Atom percentage of $Signed", percent),
    rule(
        "Atom", "[$Number (dollar*|buck*|euro*) [and]] $Number $Cents", lambda whole, cents, _: _in_cents(whole, cents)
    ),
    rule("Atom", f"(open|left) {_BRACKET} $Sum (close*|right|end) {_BRACKET}", plainly),
    rule(
        "Fraction", "$Number $Ordinal", lambda parts, whole: divide(parts, whole) if parts == 1 and whole > 10 else None
    ),
    rule("Power", "$Atom doubled", partial(multiply, 2)),
    rule("Power", "$Atom tripled", partial(multiply, 3)),
    rule("Power", "$Atom halved", lambda number: divide(number, 2)),
    rule("Prefix", "quadruple", lambda: partial(multiply, 4)),
    rule("Times", "(timesed|times|multiple|multiplies) by | multiplied (with|times)", lambda: multiply),
    rule(
        "Times",
        "upon | (dived|divides|division) by | (divided|split) (in|between|among) | shared (by|between|among)",
        lambda: divide,
    ),
    rule("Times", "(groups|sets|rows|packs|boxes) of", lambda: multiply),
    rule("Task", "$Fraction off [of] $Number", lambda part, whole: plainly(subtract(whole, multiply(part, whole)))),
    rule(
        "Task", "how many $Denominator [are] in $Number [dollar*]", lambda parts, whole: plainly(multiply(whole, parts))
    ),
    rule(
        "Task",
        "$Sum (divided|split|cut) into $Number [equal] (parts|pieces|groups|shares)",
        lambda *both: plainly(divide(*both)),
    ),
    rule("Times", "modulus", lambda: remainder),
    rule("Plus", "take | takeaway", lambda: subtract),
    rule("Whole", "(sum|total) of $Sum and $Sum", add),
    rule("Whole", "product of $Sum and $Sum", multiply),
    rule("Task", "$Prefix $Whole", lambda operation, whole: plainly(operation(whole))),
    rule("Task", "divide $Whole by $Sum", lambda *both: plainly(divide(*both))),
    rule("Task", "multiply $Whole by $Sum", lambda *both: plainly(multiply(*both))),
    rule("Task", "$Sum all $Times $Signed", lambda sum_, operation, number: plainly(operation(sum_, number))),
    rule("Task", "$Number $Several", lambda *both: plainly(multiply(*both))),
    rule(
        "Task",
        "how many ($Several|$Number [s|'s]) [are] (in|make|go into|fit into) $Number",
        lambda part, whole: plainly(divide(whole, part)),
    ),
    rule(
        "Task",
        "how many times [can|will|would|does] $Sum (go*|fit*) (in|into|in to) $Sum "
        "| $Sum (goes|fits) (in|into) $Sum [how many times]",
        lambda part, whole: plainly(divide(whole, part)),
    ),
    rule("Task", "$Number into $Number", lambda part, whole: divide(whole, part) if part < whole else None),
    rule("Task", "(times|multiplication of) $Sum (by|and|with) $Sum | $Number by $Number", multiply),
    rule("Task", "division of $Sum (by|and) $Sum", divide),
    rule("Task", "(minus|subtraction of|taking) $Sum [away] from $Sum", lambda n, whole: plainly(subtract(whole, n))),
    rule("Task", "$Number from $Number [leave*]", lambda n, whole: subtract(whole, n) if n < whole else None),
    rule(
        "Task",
        "(subtract|deduct|take [away|off]|minus|remove) $Rate (from|off [of]) $Sum",
        lambda rate, whole: plainly(by_percent(whole, subtract, rate)),
    ),
    rule("Moving", "(increased|raised|up) by", lambda: add),
    rule("Moving", "(decreased|reduced|cut|down) by", lambda: subtract),
    rule("Task", "$Number $Moving $Fraction", lambda n, operation, part: plainly(operation(n, multiply(part, n)))),
    rule("Task", "how many dozen* [are|is] [in] $Number", lambda number: plainly(divide(number, 12))),
    rule("Task", "how many years [is it|are there] (between|from) $Number (and|to) $Number", _years_apart),
    rule("Task", "(combine|addition of|tally [up]) $List | $List (combined|put together)", partial(reduce, add)),
    rule("Task", "what (do|does|would|will) $List (add up to|come to|make|total)", lambda n: plainly(reduce(add, n))),
    rule("Task", "(cut|divide|split) $Sum (in|into) $Denominator", lambda *both: plainly(divide(*both))),
    rule(
        "Task",
        "[how much|what] [do|would|will] (i|you|we) save [with|at|on] $Rate (off [of]|discount on) $Sum",
        lambda rate, whole: plainly(percent(rate, whole), 6),
    ),
    rule(
        "Task",
        "$Rate (on|of) $Sum (for|over) $Number year*",
        lambda rate, whole, years: plainly(multiply(percent(rate, whole), years)),
    ),
    rule("Step", f"(add|plus) [on|another] $Product [to {_IT}]", _by(add)),
    rule(
        "Step",
        f"(subtract|minus|take (away|off)|deduct) $Product [from {_IT}] | take $Product (away|off)",
        _by(subtract),
    ),
    rule("Step", f"(multiply|times) [{_IT}] by $Signed", _by(multiply)),
    rule("Step", f"divide [{_IT}] by $Signed", _by(divide)),
    rule("Step", "add [on] $Rate", lambda rate: lambda sum_: by_percent(sum_, add, rate)),
    rule("Step", "(subtract|take off) $Rate | take $Rate off", lambda rate: lambda n: by_percent(n, subtract, rate)),
    rule("Step", f"$Prefix {_IT}"),
    rule("Step", f"square {_IT}", lambda: lambda sum_: power(sum_, 2)),
    rule("Step", "(take|find) square root", lambda: partial(root, 2)),
    rule("Steps", "(take|start with|begin with) $Sum [and] [then] $Step", _then),
    rule("Steps", "$Task (and [then]|then) $Step | $Steps $Step", _then),
    rule("Task", "$Steps"),
    rule(
        "Root",
        f"{_GOT} (if|when|after) [{_WHO}] $Task | (if|when) [{_WHO}] $Task {_GOT}",
        plainly,
        name="what do you get",
    ),
    rule("Root", "(alexa|siri|olly|google|computer|cortana|calculator) [what is] $Task", name="called by name"),
]
