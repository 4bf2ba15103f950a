"""What a sum is, and its exact value."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from assistant import Record, Unit, rewrite
from domains.arithmetic.measures import converted

MAX_DIGITS = 300
MAX_PRIME = 10**10
MAX_DENOMINATOR = 10**9  # a longer one is most likely that of a rounded root or logarithm
LARGEST_FLOAT = 10**15  # past this a float cannot hold the units


class Undefined(Exception):
    """The message says why a sum has no answer."""


class Calc(Record, frozen=True):
    operation: str
    left: Any
    right: Any


class Convert(Record, frozen=True):
    number: Any
    unit: Unit
    into: Unit


class Gap(Record, frozen=True):
    """A difference, until it is known which is the larger."""

    one: Any
    other: Any


class Unknown(Record, frozen=True):
    """The number that an equation asks for."""


class Unsolved(Record, frozen=True):
    """An equation that no number is found to fit, or that every number fits."""

    side: Any
    value: Any


class LastResult(Record, frozen=True):
    """Stands for the sum before, or for the figure that was just given."""

    back: int = 0  # sums before that one


class Again(Record, frozen=True):
    """The last sum with one part changed: "and 12?", "in feet". With none, it is turned the other way round."""

    number: Any = None
    rate: Any = None
    unit: Unit | None = None
    into: Unit | None = None
    # "first" or "divisor" for the number's place in the sum, "turned" if it is converted the other way,
    # "total" or "net" for a bill with or without the share that was just worked out,
    # or "whole" for a unit of which one is converted.
    role: str | None = None
    old: Any = None  # the number that the new one takes the place of
    operation: str | None = None


def _power(base: Any, exponent: Any) -> Any:
    if base and abs(exponent) * math.log10(max(abs(base.numerator), base.denominator)) > 10 * MAX_DIGITS:
        raise OverflowError
    if base < 0 and exponent.denominator % 2 == 0:
        raise Undefined("a negative number has no even root among the real numbers")
    if exponent.denominator == 1:
        return base**exponent
    return Fraction(f"{float(abs(base)) ** exponent:.15g}") * (-1 if base < 0 and exponent.numerator % 2 else 1)


def _factorial(number: Fraction, _: Fraction) -> int:
    if number < 0 or number.denominator > 1:
        raise Undefined("only whole numbers have a factorial")
    return math.factorial(min(number.numerator, MAX_DIGITS))  # at the cap it is already too long


def _rounded(number: Fraction, places: Fraction) -> Fraction:
    """Halves go away from zero, as at school."""
    scale = _power(Fraction(10), places)
    return Fraction(math.floor(abs(number) * scale + Fraction(1, 2)) / scale * (-1 if number < 0 else 1))


def _logarithm(number: Fraction, base: Fraction) -> Fraction:
    if number <= 0 or base <= 0 or base == 1:
        raise Undefined("a logarithm is of a positive number, to a positive base other than 1")
    if min(number, base) * 10**MAX_DIGITS < 1:  # too small for a float
        raise OverflowError
    return Fraction(f"{math.log(number) / math.log(base):.14g}")


def _of_degrees(function: Callable[[float], float]) -> Callable[[Fraction, Fraction], Fraction]:
    return lambda angle, _: Fraction(f"{function(math.radians(angle % 360)):.14f}")


def _of_whole_numbers(function: Callable[[int, int], int]) -> Callable[[Fraction, Fraction], int]:
    def checked(*both: Fraction) -> int:
        if any(number < 0 or number.denominator > 1 for number in both):
            raise Undefined("that takes whole numbers")
        return function(*map(int, both))

    return checked


def _choices(among: int, chosen: int) -> int:
    if min(chosen, among - chosen) > 4 * MAX_DIGITS:  # at least 2 to that power
        raise OverflowError
    return math.comb(among, chosen)


def _is_prime(number: Fraction, _: Fraction) -> bool:
    if number > MAX_PRIME:
        raise Undefined(f"I only test numbers up to {MAX_PRIME:,}")
    whole = int(number)
    return number == whole > 1 and all(whole % divisor for divisor in range(2, math.isqrt(whole) + 1))


def _as_a_fraction(number: Fraction, _: Fraction) -> Fraction:
    if number.denominator > MAX_DENOMINATOR:
        raise Undefined(f"no fraction with a denominator up to {MAX_DENOMINATOR:,} is equal to it")
    return number


def _tangent(angle: Fraction, _: Fraction) -> Fraction:
    if angle % 180 == 90:
        raise Undefined("a right angle has no tangent")
    return _of_degrees(math.tan)(angle, _)


# Each one's function and how it is written. One of a single number ignores the second.
FUNCTIONS: dict[str, tuple[Callable[[Any, Any], Any], str]] = {
    "log": (_logarithm, "log base {1} of {0}"),
    "ln": (lambda number, _: _logarithm(number, Fraction(math.e)), "ln {0}"),
    "sin": (_of_degrees(math.sin), "sin {0}°"),
    "cos": (_of_degrees(math.cos), "cos {0}°"),
    "tan": (_tangent, "tan {0}°"),
    "abs": (lambda number, _: abs(number), "the absolute value of {0}"),
    "ceil": (lambda number, _: math.ceil(number), "{0} rounded up"),
    "floor": (lambda number, _: math.floor(number), "{0} rounded down"),
    "fraction": (_as_a_fraction, "{0} as a fraction"),
    "gcd": (_of_whole_numbers(math.gcd), "the greatest common divisor of {0} and {1}"),
    "lcm": (_of_whole_numbers(math.lcm), "the least common multiple of {0} and {1}"),
    "choose": (_of_whole_numbers(_choices), "{0} choose {1}"),
    "max": (max, "the larger of {0} and {1}"),
    "min": (min, "the smaller of {0} and {1}"),
    "more": (operator.gt, "{0} is more than {1}"),
    "less": (operator.lt, "{0} is less than {1}"),
    "equal": (operator.eq, "{0} is equal to {1}"),
    "prime": (_is_prime, "{0} is a prime number"),
    "divisible": (lambda number, divisor: number % divisor == 0, "{0} is divisible by {1}"),
}
BASIC = ("+", "-", "*", "/")
CLAIMS = ("more", "less", "equal", "prime", "divisible")  # their value is 1 if they hold, and else 0
OF_ANGLES = ("sin", "cos", "tan")
COMPARISONS = (*CLAIMS, "max", "min")
SUM, PRODUCT, POWER, ATOM = 1, 2, 3, 4
# Each operation's function and how tightly it binds when written out.
OPERATIONS: dict[str, tuple[Callable[[Any, Any], Any], int]] = {
    "+": (operator.add, SUM),
    "-": (operator.sub, SUM),
    "*": (operator.mul, PRODUCT),
    "/": (operator.truediv, PRODUCT),
    "mod": (operator.mod, PRODUCT),
    "^": (_power, POWER),
    "!": (_factorial, ATOM),
    "round": (_rounded, 0),
}
add, subtract, multiply, divide, remainder, power, _, rounded = (partial(Calc, sign) for sign in OPERATIONS)


def evaluate(sum_: Any) -> Fraction:
    """Exactly, so that 0.1 + 0.2 is 0.3."""
    if isinstance(sum_, Unsolved):
        raise Undefined("I find no single real number that fits")
    if isinstance(sum_, Convert):
        return converted(evaluate(sum_.number), sum_.unit, sum_.into)
    if isinstance(sum_, Calc):
        function, _ = OPERATIONS.get(sum_.operation) or FUNCTIONS[sum_.operation]
        result = function(evaluate(sum_.left), evaluate(sum_.right))
    else:
        result = Fraction(str(sum_))
    if abs(result) > 10**MAX_DIGITS:
        raise OverflowError
    return Fraction(result)


def is_a_claim(sum_: Any) -> bool:
    return isinstance(sum_, Calc) and sum_.operation in CLAIMS


def is_a_rate(sum_: Any) -> bool:
    return isinstance(sum_, Calc) and (sum_.operation, sum_.right) == ("/", 100)


def is_negated(sum_: Any) -> bool:
    return isinstance(sum_, Calc) and (sum_.operation, sum_.left) == ("-", 0)


def is_a_percentage(sum_: Any) -> bool:
    """So many percent of something."""
    return isinstance(sum_, Calc) and sum_.operation == "*" and is_a_rate(sum_.left)


def is_stated(number: Any) -> bool:
    """Whether it is a sum, rather than a rate, a negative number or a fraction such as "a third"."""
    if not isinstance(number, Calc):
        return False
    is_a_share = number.operation == "/" and (number.right == 100 or size(number.left) < size(number.right) <= 10)
    return not is_a_share and not is_negated(number)


def size(number: Any) -> float:
    """For putting numbers in order. What has yet to be worked out comes last."""
    return float(number) if isinstance(number, int | float) else math.inf


def percent(part: Any, whole: Any) -> Calc:
    return multiply(divide(part, 100), whole)


def by_percent(whole: Any, operation: Callable[[Any, Any], Calc], part: Any) -> Calc:
    return operation(whole, percent(part, whole))


def in_degrees(radians: Any) -> Calc:
    return divide(multiply(radians, 180), math.pi)


def root(degree: Any, number: Any) -> Calc:
    return power(number, divide(1, degree))


def flipped(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda one, other: operation(other, one)


def larger_less_smaller(node: Any) -> Calc | None:
    if not isinstance(node, Gap):
        return None
    one, other = rewrite((node.one, node.other), larger_less_smaller)
    with suppress(ArithmeticError, Undefined):  # left for the answer to explain
        one, other = sorted((one, other), key=evaluate, reverse=True)
    return subtract(one, other)


def is_backwards(sum_: Any) -> bool:
    """Whether it takes a larger number from a smaller, or divides by one. A share such as 1/4 or 5% does not count."""
    if not isinstance(sum_, Calc) or sum_.operation not in "-/" or sum_.left in (0, 1) or sum_.right == 100:
        return False
    with suppress(ArithmeticError, Undefined):
        return evaluate(sum_.left) < evaluate(sum_.right)
    return False


def in_percent(part: Any, whole: Any) -> Calc:
    return multiply(divide(part, whole), 100)


def percent_change(old: Any, new: Any) -> Calc:
    return in_percent(subtract(new, old), old)


def percent_drop(old: Any, new: Any) -> Calc:
    return in_percent(subtract(old, new), old)


def divided_into(one: Any, other: Any) -> Calc:
    """People divide both 20 into 4 and 4 into 20, and mean the same."""
    is_reversed = isinstance(one, int | float) and isinstance(other, int | float) and one < other
    return divide(other, one) if is_reversed else divide(one, other)


def quantity(number: Any, unit: Unit) -> Convert:
    """A number with a unit is a conversion into that same unit."""
    return Convert(number, unit, unit)


def convert(number: Any, unit: Unit, into: Unit) -> Convert | None:
    return Convert(number, unit, into) if unit.dimension == into.dimension else None


def unit_of(sum_: Any) -> Unit | None:
    """That of the result, where a quantity is scaled by a plain number or added to."""
    if isinstance(sum_, Convert):
        return sum_.into
    if not isinstance(sum_, Calc):
        return None
    left, right = unit_of(sum_.left), unit_of(sum_.right)
    if sum_.operation in ("+", "-", "max", "min"):
        return left or right
    if sum_.operation == "*":
        return None if left and right else left or right
    return left if sum_.operation in ("/", "round", "ceil", "floor") and not right else None
