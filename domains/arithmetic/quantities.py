"""The phrases for conversions, and for the fuel, time and pay that follow from a rate."""

from functools import partial, reduce
from typing import Any

from assistant import Noted, Unit, rule
from domains.arithmetic.measures import COUNTERPARTS, LESSER, MEASURES
from domains.arithmetic.phrases import EXTREMES
from domains.arithmetic.sums import Again, Calc, Convert, LastResult, add, convert, divide, multiply, quantity, subtract
from domains.scoring import plainly

# For a rate, the unit of distance that it goes with, and the unit of what a distance over the rate gives.
_RATES = {
    "mph": ("mi", "hour"),
    "kph": ("km", "hour"),
    "knot": ("nmi", "hour"),
    "mpg": ("mi", "gallon"),
    "uk_mpg": ("mi", "uk_gallon"),
    "kpl": ("km", "litre"),
    "l100": ("km", "litre"),
}
EACH = "(a|an|per|/)"
INTO = "(in|to|into|as)"
BACK = "([back] other way [round|around]|in reverse|backwards)"


def _converted(number: Any, unit: Unit, into: Unit) -> Noted | None:
    is_fluid_ounces = unit.name == into.name == "floz"
    return None if is_fluid_ounces else plainly(convert(1 if number is None else number, unit, into))


def _from_degrees(number: Any, into: Unit | None) -> Noted | None:
    """Degrees that are wanted on one of the two usual scales are on the other."""
    return _converted(number, COUNTERPARTS[into], into) if into and into.name in ("celsius", "fahrenheit") else None


def _in_two_units(large: float, unit: Unit, operation: Any, small: float, lesser: Unit | None, into: Unit) -> Any:
    """A quantity such as "five foot ten"."""
    lesser = lesser or MEASURES.get(LESSER.get(unit.name, ""))
    if not (lesser and lesser.size < unit.size and (whole := convert(large, unit, lesser))):
        return None
    return plainly(convert((operation or add)(whole, quantity(small, lesser)), lesser, into))


def _again_in_two_units(large: float, unit: Unit, small: float, lesser: Unit | None) -> Again | None:
    lesser = lesser or MEASURES.get(LESSER.get(unit.name, ""))
    whole = lesser and convert(large, unit, lesser)
    return Again(add(whole, quantity(small, lesser)), unit=lesser) if whole and lesser else None


def _at_rate(distance: Any, unit: Unit, rate: float, per: Unit) -> Convert | None:
    if per.name not in _RATES or unit.dimension != "length":
        return None
    length, result = (MEASURES[name] for name in _RATES[per.name])
    distance = distance if unit is length and distance != LastResult() else Convert(distance, unit, length)
    amount = divide(multiply(distance, rate), 100) if per.name == "l100" else divide(distance, rate)
    return quantity(amount, result)


def _together(operation: Any, one: Convert, other: Convert) -> Noted | None:
    """In the unit of the first. Temperatures are not added, since their scales start at different points."""
    second = convert(other.number, other.unit, one.unit)
    found = second and operation(one, second)
    return None if found and one.unit.dimension == "temperature" and found.operation in "+-" else plainly(found)


def _in_one_unit(large: float, unit: Unit, small: float, lesser: Unit) -> Convert | None:
    whole = convert(large, unit, lesser) if LESSER.get(unit.name) == lesser.name else None
    return whole and quantity(add(whole, quantity(small, lesser)), lesser)


def _onto_the_last(operation: Any, some: Convert, into: Unit | None) -> Noted | None:
    """Days and weeks are left to trips and dates."""
    unit = some.unit
    if unit.dimension == "temperature" or (unit.dimension == "time" and unit.size >= MEASURES["day"].size):
        return None
    sum_ = operation(quantity(LastResult(), unit), some)
    return plainly(convert(sum_, unit, into) if into else sum_)


def _priced(amount: Convert, price: float, unit: Unit) -> Calc | None:
    """Money has no unit here, so the quantity's is divided out."""
    if unit is amount.unit:
        return multiply(amount.number, price)
    found = convert(amount.number, amount.unit, unit)
    return multiply(divide(found, quantity(1, unit)), price) if found else None


RULES = [
    rule("Task", "$Sum $Unit (in|to|into|as|is how many|equals how many) $Unit", _converted),
    rule("Task", "$Sum $Unit (is|equals|=) (what|how much) [in] $Unit", _converted),
    rule("Asked", f"(what is|how much is|how many is) (that|it|this) {INTO} $Unit | how many $Unit [is (that|it)]"),
    rule("Task", "$Sum $Unit $Asked", _converted),
    rule("Task", "[it is] $Sum degree* [in $Name] $Asked", lambda number, _, into: _from_degrees(number, into)),
    rule("Task", "what is $Sum $Unit", lambda n, unit: _from_degrees(n, COUNTERPARTS.get(unit))),
    rule("Task", "how many $Unit [are|is] [in|to|make] [$Sum] $Unit", lambda into, n, unit: _converted(n, unit, into)),
    rule("Task", "$Unit (to|into) $Unit", lambda unit, into: _converted(1, unit, into), unlikely=True),
    rule("Task", "$Unit in $Unit", lambda *both: _converted(1, *sorted(both, key=lambda u: -u.size)), unlikely=True),
    rule("Task", "$Unit (to|into) $Unit [for] $Sum", lambda unit, into, number: _converted(number, unit, into)),
    rule("Task", "$Number $Unit [and] [$Plus] $Number [$Unit] (in|to|into|as) $Unit", _in_two_units),
    rule(
        "Task",
        f"convert $Sum $Unit | $Sum $Unit {INTO} (metric|imperial) "
        f"| $Sum $Unit [what is (that|it)] {INTO} (american|metric|imperial|old money) [units]",
        lambda number, unit: convert(number, unit, COUNTERPARTS[unit]) if unit in COUNTERPARTS else None,
    ),
    rule("Task", f"$Sum degree* {INTO} $Unit", _from_degrees),
    rule("Portion", "[$Number] $Unit and $Fraction", lambda n, unit, part: quantity(add(n or 1, part), unit)),
    rule("Portion", "$Fraction of $Unit", quantity),
    rule("Portion", "$Number k", lambda number: quantity(number, MEASURES["km"])),
    rule("Task", f"$Portion ({INTO} $Unit|$Asked)", lambda some, into: _converted(some.number, some.unit, into)),
    rule("Task", "how many $Unit [are|is] [in] $Portion", lambda into, some: _converted(some.number, some.unit, into)),
    rule("Task", "$Number in (to|into|in) $Unit", lambda number, into: _converted(number, MEASURES["inch"], into)),
    rule("Task", "$Number $Unit $Unit", lambda n, unit, into: None if unit is into else convert(n, unit, into)),
    rule("Other", f"$Number {INTO} $Unit", lambda number, into: Again(number, into=into)),
    rule("Other", "$Fraction", Again),
    rule("Task", "$Unit in $Sum $Unit", lambda into, number, unit: _converted(number, unit, into)),
    rule("Task", "$Sum $Unit (means|makes|are|comes to|will be|would be) how (many|much) [in] $Unit", _converted),
    rule(
        "Task",
        "$List $Unit [this (week|month|year)] [in] (total|altogether)",
        lambda all_, unit: plainly(quantity(reduce(add, all_), unit)),
    ),
    rule("Other", "in (a|an|one) $Unit", lambda unit: plainly(Again(unit=unit, role="whole"))),
    rule("Other", "[in] $Portion", lambda some: Again(some.number, unit=some.unit)),
    rule("Other", "in $Sum $Unit", lambda number, unit: plainly(Again(number, unit=unit), 1)),
    rule(
        "Other", f"$Number [$Unit] {BACK} | {BACK} $Number [$Unit]", lambda n, unit: Again(n, unit=unit, role="turned")
    ),
    rule("Unit", "(feet|foot|ft) [and] inches", MEASURES["ft"], name="feet and inches"),
    rule("Unit", "stone* [and] (pounds|lbs)", MEASURES["stone"], name="stone and pounds"),
    rule("Unit", "hours and minutes", MEASURES["hour"], name="hours and minutes"),
    rule("Portion", "$Number $Unit [and] $Number $Unit", _in_one_unit),
    rule("Portion", "marathon", quantity(42.195, MEASURES["km"]), name="a marathon"),
    rule("Portion", "half marathon", quantity(21.0975, MEASURES["km"]), name="a half marathon"),
    rule(
        "Task",
        f"$Number [degree*] below [zero] $Unit {INTO} $Unit",
        lambda n, *units: _converted(subtract(0, n), *units),
    ),
    rule("Task", "how many months [are|is] [in] [$Number] year*", lambda years: plainly(multiply(years or 1, 12))),
    rule(
        "Task",
        "how many years [are|is] [in] $Number months | $Number months in years",
        lambda n: plainly(divide(n, 12)),
    ),
    rule("Measured", "$Number $Unit", quantity),
    rule("Measured", "$Number $Unit [and] $Number $Unit", _in_one_unit),
    rule("Task", "$Measured $Plus $Measured", lambda one, operation, other: _together(operation, one, other)),
    rule("Task", "$Measured $Times $Number", lambda amount, operation, number: plainly(operation(amount, number))),
    rule(
        "Task", "is $Measured $More than $Measured", lambda one, more, other: _together(partial(Calc, more), one, other)
    ),
    rule(
        "Task",
        "which is $More $Measured or $Measured",
        lambda more, *both: _together(partial(Calc, EXTREMES[more]), *both),
    ),
    rule("Distance", "$Number $Unit", lambda number, unit: (number, unit)),
    rule("Distance", "(that|it) [far|distance]", (LastResult(), MEASURES["km"]), name="that far"),
    rule(
        "Used",
        "[(how much|how many $Unit [of]) (fuel|gas|petrol|diesel) [(do|will|would) i (need|use)] [for|to (drive|go)]"
        "|how long [(does|will|would) it take] [for|to (drive|go|cover)]] "
        "$Distance (at|doing|getting|if i get) $Number $Unit",
        lambda _, distance, rate, per: _at_rate(distance[0], distance[1], rate, per),
    ),
    rule("Task", "$Used", plainly),
    rule("Amount", "$Used"),
    rule("Amount", "$Number $Unit", quantity),
    rule(
        "Task",
        f"$Amount [and|with] (at|[fuel|gas|petrol] (at|is|costs)) $Number {EACH} $Unit",
        lambda *parts: plainly(_priced(*parts)),
    ),
    rule("Other", f"[[that|it] {INTO}] $Unit | how many $Unit [is (that|it)]", lambda into: Again(into=into)),
    rule("Other", "$Number $Unit [and] $Number [$Unit]", _again_in_two_units),
    rule("Other", "$Sum $Unit", lambda number, unit: Again(number, unit=unit)),
    rule("Wanted", f"[and] [(tell|give) [me] [it|that]] {INTO} $Unit"),
    rule("Task", "$Plus $Measured [(to|from) (that|it)] [$Wanted]", _onto_the_last),
    rule("Task", "(take|knock) $Measured off [that|it] [$Wanted]", partial(_onto_the_last, subtract)),
]
