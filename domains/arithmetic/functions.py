"""The phrases for powers, logarithms, angles, rounding and what else has a name in school mathematics."""

import math
from functools import partial, reduce
from typing import Any

from assistant import Noted, rule, walk
from domains.arithmetic.phrases import EXTREMES, PERCENT
from domains.arithmetic.sums import (
    OF_ANGLES,
    Calc,
    Gap,
    LastResult,
    add,
    divide,
    in_degrees,
    multiply,
    percent_change,
    percent_drop,
    power,
    remainder,
    root,
    rounded,
)
from domains.scoring import plainly

_OF_ONE = {
    "sin": "(sin|sine)",
    "cos": "(cos|cosine)",
    "tan": "(tan|tangent)",
    "abs": "(absolute value|abs)",
}
_OF_MANY = {
    "gcd": "((greatest|highest|largest) common (factor|divisor|denominator)|gcd|gcf|hcf)",
    "lcm": "((least|lowest|smallest) common (multiple|denominator)|lcm)",
}
_PLACES = {
    "(whole [number]|integer|one|dollar|pound|euro)": 0,
    "tenth": 1,
    "(hundredth|cent|penny)": 2,
    "thousandth": 3,
    "ten": -1,
    "hundred": -2,
    "thousand": -3,
    "million": -6,
}
_IN_PERCENT = f"({PERCENT}|percentage)"
_LOG = "(log|logarithm)"


def _of(name: str, number: Any) -> Calc:
    return Calc(name, number, 1)


def _applied(name: str, number: Any) -> Calc:
    """An angle is in degrees, unless it is told by pi."""
    return _of(name, in_degrees(number) if name in OF_ANGLES and math.pi in walk(number) else number)


def _of_a_part_of_pi(name: str, times: float | None, parts: float) -> Noted | None:
    """ "Cos pi/3" is not a third of cos pi."""
    return plainly(_applied(name, divide(multiply(times, math.pi) if times else math.pi, parts)), 9)


def _median(numbers: tuple[Any, ...]) -> Calc | None:
    if any(isinstance(number, Calc) for number in numbers):
        return None
    ordered = sorted(numbers)
    return divide(add(ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]), 2)


def _series(first: float, last: float) -> Calc | None:
    is_whole = first % 1 == last % 1 == 0 and first < last
    return divide(multiply(add(first, last), last - first + 1), 2) if is_whole else None


def _to_nearest(sum_: Any, places: int) -> Any:
    return plainly(rounded(sum_, places))


RULES = [
    rule("Power", "$Atom (power [of]|exponent) $Signed | $Atom to the $Number", power),
    rule("Task", "$Number raised by $Number", lambda *both: plainly(power(*both))),
    rule(
        "Task",
        "[square] root of $Number / $Number",
        lambda parts, whole: plainly(root(2, divide(parts, whole))) if parts < whole else None,
    ),
    rule("Task", "sum of squares of $List", lambda numbers: plainly(reduce(add, (power(n, 2) for n in numbers)))),
    rule("Task", "(max|maximum|largest|biggest) of $List", lambda all_: plainly(reduce(partial(Calc, "max"), all_))),
    rule("Task", "(min|minimum|smallest) of $List", lambda all_: plainly(reduce(partial(Calc, "min"), all_))),
    rule("Task", "pi $Places", partial(_to_nearest, math.pi)),
    rule("Task", "what fraction of $Sum is $Sum", lambda whole, part: plainly(_of("fraction", divide(part, whole)))),
    rule("Task", f"what {_IN_PERCENT} is ($Fraction|$Ratio)", lambda share: plainly(multiply(share, 100))),
    rule("Ratio", "$Number / $Number", divide),
    rule(
        "Task",
        f"[by] what {_IN_PERCENT} is $Sum (more|higher|greater|bigger) than $Sum",
        lambda new, old: plainly(percent_change(old, new)),
    ),
    rule(
        "Task",
        f"from $Sum to $Sum what is {_IN_PERCENT} (increase|change|rise|growth)",
        lambda *both: plainly(percent_change(*both)),
    ),
    rule("Prefix", "$Ordinal power of", lambda exponent: lambda base: power(base, exponent)),
    rule("Task", "raise $Sum to ([power [of]] $Sum|$Ordinal [power])", power),
    rule("Task", "square $Number | $Number (square|times itself|multiplied by itself)", lambda n: power(n, 2)),
    rule("Task", "cube $Number | $Number cube", lambda n: power(n, 3)),
    rule("Task", "what (times|multiplied by) itself (is|equals|makes|gives) $Sum", lambda n: plainly(root(2, n))),
    rule("Prefix", "(reciprocal|inverse) [of]", lambda: plainly(partial(divide, 1))),
    rule("Prefix", f"{_LOG} [of]", lambda: lambda number: Calc("log", number, 10)),
    rule("Prefix", f"{_LOG} [to] base $Number [of]", lambda base: lambda number: Calc("log", number, base)),
    rule("Power", f"{_LOG} [of] $Number [to|in] base $Number", partial(Calc, "log")),
    rule("Prefix", f"(natural {_LOG}|ln) [of]", lambda: plainly(partial(_of, "ln"))),
    *(rule("Function", f"{said} [of]", name) for name, said in _OF_ONE.items()),
    rule("Signed", "$Function $Signed [degree*|°]", lambda name, number: plainly(_applied(name, number))),
    rule("Signed", "$Function [$Number] pi (/|over) $Number [radian*]", _of_a_part_of_pi),
    rule("Signed", "$Function $Signed radian*", lambda name, n: plainly(_of(name, in_degrees(n)))),
    *(
        rule(
            "Task", f"{said} [of|for|between] $List", lambda all_, name=name: plainly(reduce(partial(Calc, name), all_))
        )
        for name, said in _OF_MANY.items()
    ),
    rule("Task", "$Number choose $Number", lambda *both: plainly(Calc("choose", *both))),
    rule("Task", "median [of] $List", lambda numbers: plainly(_median(numbers))),
    rule(
        "Task",
        "((halfway|half way|midway|midpoint|middle) (between|of)|average between) $Sum and $Sum",
        lambda one, other: plainly(divide(add(one, other), 2)),
    ),
    rule(
        "Task",
        "(sum [of]|add [up]) [all] (numbers|integers) [from] $Number (to|through) $Number",
        lambda *ends: plainly(_series(*ends)),
    ),
    rule("More", "(more|bigger|larger|greater|higher|heavier|longer|further|faster|hotter|warmer|taller)", "more"),
    rule("More", "(less|smaller|lower|lighter|shorter|slower|colder)", "less"),
    rule("Task", "which is $More $Sum or $Sum", lambda more, *both: plainly(Calc(EXTREMES[more], *both))),
    rule("Task", "which [one] is $More", lambda more: Calc(EXTREMES[more], LastResult(back=1), LastResult())),
    rule("Root", "is $Sum $More than $Sum", lambda one, more, other: plainly(Calc(more, one, other))),
    rule("Root", "(is|does) $Sum (equal [to]|=|make|really) $Number", lambda *both: plainly(Calc("equal", *both))),
    rule("Root", "is $Sum [a] prime [number]", lambda number: plainly(_of("prime", number))),
    rule("Root", "is $Sum (divisible by|multiple of) $Number", lambda *both: plainly(Calc("divisible", *both))),
    rule("Task", "(value of pi|what is pi)", multiply(1, math.pi), name="pi"),
    rule(
        "Task",
        "(remainder|what is left over) [if|when] [you|i|we] (divide|dividing) $Sum by $Sum "
        "| $Sum (divided by|/) $Sum [with|what is] remainder",
        lambda *both: plainly(remainder(*both)),
    ),
    rule("Task", "($Sum|$Number) (as|to|into|in) fraction [form]", lambda sum_: plainly(_of("fraction", sum_))),
    rule("Task", "(simplify|reduce) $Number / $Number", lambda *both: plainly(_of("fraction", divide(*both)))),
    *(rule("Nearest", f"to (nearest|closest) {said}", places) for said, places in _PLACES.items()),
    rule("Task", "round $Sum [off] $Nearest | $Sum [rounded [off]] $Nearest", _to_nearest),
    rule("Task", "[round*] ($Nearest|$Places)", partial(_to_nearest, LastResult())),
    rule(
        "Task", "[what is] (difference|gap) [between (them|those|two|those two)]", Gap(LastResult(back=1), LastResult())
    ),
    rule("Task", "$Sum rounded [off]", lambda sum_: _to_nearest(sum_, 0)),
    rule("Task", "ratio (of|between) $Sum (to|and) $Sum", lambda *both: plainly(divide(*both))),
    rule("Task", "round up $Sum | round $Sum up | $Sum rounded up", lambda sum_: plainly(_of("ceil", sum_))),
    rule("Task", "round down $Sum | round $Sum down | $Sum rounded down", lambda sum_: plainly(_of("floor", sum_))),
    rule(
        "Task",
        f"{_IN_PERCENT} (decrease|drop|reduction|fall|loss|discount) from $Sum to $Sum",
        lambda old, new: plainly(percent_drop(old, new)),
    ),
    rule(
        "Task",
        "how (much|many) (more|less|fewer|bigger|larger|greater|smaller|higher|lower) is $Sum than $Sum",
        lambda *both: plainly(Gap(*both)),
    ),
    rule(
        "Task",
        "area [of] circle (with|of) radius [of] $Number",
        lambda radius: plainly(multiply(math.pi, power(radius, 2))),
    ),
    rule(
        "Task",
        "area [of] [rectangle|room] [that is] $Number (by|x) $Number [rectangle|room]",
        lambda *sides: plainly(multiply(*sides)),
    ),
]
