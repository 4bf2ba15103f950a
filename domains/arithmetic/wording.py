"""Sums written out."""

import math
from fractions import Fraction
from typing import Any

from assistant import Unit, format_number
from domains.arithmetic.measures import LESSER, MEASURES, converted
from domains.arithmetic.sums import (
    ATOM,
    COMPARISONS,
    FUNCTIONS,
    OF_ANGLES,
    OPERATIONS,
    POWER,
    PRODUCT,
    SUM,
    Calc,
    Convert,
    Unknown,
    Unsolved,
    divide,
    in_degrees,
    is_a_percentage,
    is_negated,
)

TINY = 1e-9  # from here down a number is written with an exponent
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
    are_quantities = is_a_total and all(isinstance(part, Convert) for part in (sum_.left, sum_.right))
    return are_quantities and sum_.left.unit is not sum_.right.unit


def amount(conversion: Convert) -> str:
    """What is converted, with its unit."""
    number = conversion.number
    if is_in_two_units(number):
        return f"{amount(number.left)} {amount(number.right)}"
    return with_unit(written(number, 0 if is_negated(number) else POWER), conversion.unit)


def _radians(sum_: Calc) -> Any:
    """The angle of a sine or the like, if it was given in radians."""
    given = getattr(getattr(sum_.left, "left", None), "left", None)
    return given if sum_.operation in OF_ANGLES and sum_.left == in_degrees(given) else None


def written(sum_: Any, binding: int = 0) -> str:
    """`binding` is how tightly the operation around it binds. A looser sum is put in brackets."""
    if isinstance(sum_, Unsolved):
        return f"{written(sum_.side)} = {written(sum_.value)}"
    if isinstance(sum_, Convert):
        text, own = (amount(sum_), ATOM) if sum_.unit is sum_.into else (f"{amount(sum_)} in {sum_.into.label}", 0)
    elif isinstance(sum_, Calc):
        text, own = (_in_words(sum_), 0) if sum_.operation in (*FUNCTIONS, "round") else _in_signs(sum_)
    elif sum_ in (Unknown(), math.pi):
        return "pi" if sum_ == math.pi else "x"
    else:
        return format_number(sum_, 15) if not sum_ or abs(sum_) > TINY else repr(sum_)
    return f"({text})" if own < binding else text


def _in_words(sum_: Calc) -> str:
    if sum_.operation == "round":
        places = f"{sum_.right} decimal place{'s' * (sum_.right != 1)}"
        return f"{written(sum_.left)} to {places if sum_.right >= 0 else f'the nearest {10**-sum_.right:,}'}"
    if (radians := _radians(sum_)) is not None:
        return f"{sum_.operation} {written(radians, ATOM)} radian{'s' * (radians != 1)}"
    if sum_.operation in COMPARISONS:
        sides = (amount(it) if isinstance(it, Convert) else written(it) for it in (sum_.left, sum_.right))
    else:
        sides = (written(it, ATOM if sum_.operation in OF_ANGLES else POWER) for it in (sum_.left, sum_.right))
    return FUNCTIONS[sum_.operation][1].format(*sides)


def _in_signs(sum_: Calc) -> tuple[str, int]:
    """With how tightly it binds."""
    if sum_.operation == "^" and sum_.right == divide(1, 2):
        return f"√{written(sum_.left, ATOM)}", ATOM
    if is_a_percentage(sum_):
        return f"{written(sum_.left.left, ATOM)}% of {written(sum_.right, POWER)}", PRODUCT
    if sum_.operation == "!":
        return f"{written(sum_.left, ATOM)}!", ATOM
    if is_negated(sum_):
        return f"-{written(sum_.right, POWER)}", SUM
    own = OPERATIONS[sum_.operation][1]
    return f"{written(sum_.left, own + (own == POWER))} {sum_.operation} {written(sum_.right, own + 1)}", own
