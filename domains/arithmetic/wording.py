"""Sums written out."""

import math
from fractions import Fraction
from typing import Any

from assistant import Unit, format_number
from domains.arithmetic.measures import LESSER, MEASURES, converted
from domains.arithmetic.sums import (
    COMPARISONS,
    FUNCTIONS,
    OF_ANGLES,
    OPERATIONS,
    Calc,
    Convert,
    Unknown,
    Unsolved,
    divide,
    in_degrees,
)

_GIVEN_IN_TWO = {("cm", "ft"), ("m", "ft"), ("inch", "ft"), ("kg", "stone"), ("lb", "stone"), ("min", "hour")}


def with_unit(number: str, unit: Unit) -> str:
    one = unit.label.replace("feet", "foot").replace("inches", "inch")
    one = one if "/" in one else one.removesuffix("s")
    return f"{number} {one if number == '1' else unit.label}"


def in_two_units(conversion: Any, number: Fraction) -> str:
    """A height, a body's weight or a duration as people give it, to follow the figure. Empty for anything else."""
    if not isinstance(conversion, Convert) or (conversion.unit.name, conversion.into.name) not in _GIVEN_IN_TWO:
        return ""
    lesser = MEASURES[LESSER[conversion.into.name]]
    each = converted(Fraction(1), conversion.into, lesser)
    whole, rest = divmod(round(number * each, 1), round(each))
    if not (rest and 0 < whole < 100):
        return ""
    return f" ({with_unit(str(whole), conversion.into)} {with_unit(format_number(float(rest), 3), lesser)})"


def is_in_two_units(sum_: Any) -> bool:
    """As "6 feet 2 inches" is."""
    is_a_total = isinstance(sum_, Calc) and sum_.operation == "+"
    return is_a_total and all(isinstance(part, Convert) for part in (sum_.left, sum_.right))


def amount(conversion: Convert) -> str:
    """What is converted, with its unit."""
    number = conversion.number
    if is_in_two_units(number):
        return f"{amount(number.left)} {amount(number.right)}"
    is_negative = isinstance(number, Calc) and (number.operation, number.left) == ("-", 0)
    return with_unit(written(number, 0 if is_negative else 3), conversion.unit)


def _radians(sum_: Calc) -> Any:
    """The angle of a sine or the like, if it was given in radians."""
    given = getattr(getattr(sum_.left, "left", None), "left", None)
    return given if sum_.operation in OF_ANGLES and sum_.left == in_degrees(given) else None


def written(sum_: Any, binding: int = 0) -> str:
    if isinstance(sum_, Unsolved):
        return f"{written(sum_.side)} = {written(sum_.value)}"
    if sum_ in (Unknown(), math.pi):
        return "pi" if sum_ == math.pi else "x"
    if isinstance(sum_, Convert):
        if sum_.unit is sum_.into:
            return amount(sum_)
        text = f"{amount(sum_)} in {sum_.into.label}"
        return f"({text})" if binding else text
    if not isinstance(sum_, Calc):
        return format_number(sum_, 15) if not sum_ or abs(sum_) > 1e-9 else repr(sum_)
    if (radians := _radians(sum_)) is not None:
        text = f"{sum_.operation} {written(radians, 4)} radian{'s' * (radians != 1)}"
        return f"({text})" if binding else text
    if sum_.operation in FUNCTIONS:
        is_compared = sum_.operation in COMPARISONS
        inner = 0 if is_compared else 4 if sum_.operation in OF_ANGLES else 3
        sides = (
            amount(it) if isinstance(it, Convert) and is_compared else written(it, inner)
            for it in (sum_.left, sum_.right)
        )
        text = FUNCTIONS[sum_.operation][1].format(*sides)
        return f"({text})" if binding else text
    if sum_.operation == "round":
        places = f"{sum_.right} decimal place{'s' * (sum_.right != 1)}"
        text = f"{written(sum_.left)} to {places if sum_.right >= 0 else f'the nearest {10**-sum_.right:,}'}"
        return f"({text})" if binding else text
    own = OPERATIONS[sum_.operation][1]
    if sum_.operation == "^" and sum_.right == divide(1, 2):
        return f"√{written(sum_.left, 4)}"
    if sum_.operation == "*" and isinstance(sum_.left, Calc) and (sum_.left.operation, sum_.left.right) == ("/", 100):
        text = f"{written(sum_.left.left, 4)}% of {written(sum_.right, 3)}"
        return f"({text})" if binding > 2 else text
    if sum_.operation == "!":
        return f"{written(sum_.left, own)}!"
    if sum_.operation == "-" and sum_.left == 0:
        text = f"-{written(sum_.right, 3)}"
        return f"({text})" if binding > 1 else text
    text = f"{written(sum_.left, own + (own == 3))} {sum_.operation} {written(sum_.right, own + 1)}"
    return f"({text})" if own < binding else text
