"""Carries a sum on from the last one, or from the figure that another domain has just given."""

import math
from typing import Any

from msgspec.structs import replace

from assistant import Context, Unit, substitute, usual_unit, walk
from domains.arithmetic.measures import MEASURES
from domains.arithmetic.sums import (
    BASIC,
    COMPARISONS,
    FUNCTIONS,
    Again,
    Calc,
    Convert,
    Gap,
    LastResult,
    add,
    convert,
    is_a_claim,
    is_a_percentage,
    is_a_rate,
    quantity,
    subtract,
    unit_of,
)

NAME = "arithmetic"


def last_result(context: Context) -> Any:
    if context.topic == NAME:
        return last.left if is_a_claim(last := context.previous[NAME]) else last
    if not (figures := context.figures):
        return None
    number, unit = float(f"{figures[0]['number']:.12g}"), MEASURES.get(figures[0].get("unit", ""))
    if unit is None:
        return number
    shown = _unit_shown(unit, context)
    number = number if shown is unit else float(f"{unit.convert(number, shown):.6g}")
    return quantity(number, shown)


def _unit_shown(unit: Unit, context: Context) -> Unit:
    """A figure is kept in the protocol's unit, but the user goes on from the one that they saw."""
    asked = (node for topic in context.topics[:1] for node in walk(topic.meaning) if isinstance(node, Unit))
    return next((each for each in asked if each.dimension == unit.dimension), usual_unit(unit, context.settings))


def going_on(sum_: Any, context: Context) -> Any:
    """The sum with the last results filled in. One that is converted must have a unit of that dimension, or none."""
    earlier = [topic.meaning for topic in context.topics if topic.domain.name == NAME]
    if context.topic != NAME and isinstance(sum_, Calc | Gap) and getattr(sum_, "operation", "max") in COMPARISONS:
        return None  # another domain compares its own figures
    adds_a_quantity = isinstance(sum_, Calc) and isinstance(sum_.left, Convert) and sum_.left.number == LastResult()
    wanted_unit = unit_of(last_result(context)) if adds_a_quantity else None  # the one that was last asked for
    for stand_in in {node for node in walk(sum_) if isinstance(node, LastResult)}:
        last = next(iter(earlier[stand_in.back :]), None) if stand_in.back else last_result(context)
        if last is None:
            return None
        for node in (node for node in walk(sum_) if isinstance(node, Convert) and node.number == stand_in):
            is_told = unit_of(last) is None and node.unit is not node.into and context.topic == NAME
            if (wanted := node if is_told else _in_unit(last, node.into)) is None:
                return None
            sum_ = substitute(sum_, node, wanted)
        sum_ = substitute(sum_, stand_in, last)
    return _in_unit(sum_, wanted_unit) if wanted_unit and unit_of(sum_) is not wanted_unit else sum_


def signed_temperature(sum_: Any, context: Context) -> Again | None:
    """After a temperature was converted, "minus 5" and "plus 5" are other temperatures."""
    if not isinstance(sum_, Calc) or sum_.left != LastResult() or isinstance(sum_.right, Calc):
        return None
    is_a_temperature = isinstance(last := last_result(context), Convert) and last.unit.dimension == "temperature"
    signed = {"+": sum_.right, "-": subtract(0, sum_.right)}
    return Again(signed[sum_.operation]) if is_a_temperature and sum_.operation in signed else None


def unlikeness(new: Any, context: Context) -> float:
    """How many powers of ten lie between a number that was changed in the last sum and the one that it replaced."""
    before, after = ([n for n in walk(it) if isinstance(n, int | float)] for it in (last_result(context), new))
    changed = [(old, now) for old, now in zip(before, after, strict=False) if old != now]
    is_one_number = isinstance(new, Calc) and len(before) == len(after) and len(changed) == 1 and min(changed[0]) > 0
    return min(abs(math.log10(changed[0][0]) - math.log10(changed[0][1])), 2.0) if is_one_number else 0.0


def again(change: Again, context: Context) -> Any:
    last = last_result(context)
    if change.role == "whole":
        return convert(1, change.unit, last.into) if change.unit and getattr(last, "number", 0) == 1 else None
    if change.into and change.number is not None:
        is_another = isinstance(last, Convert) and context.topic == NAME and last.unit is not change.into
        return convert(change.number, last.unit, change.into) if is_another else None
    if change.into:
        is_theirs = context.topic != NAME and change.into.dimension != "time"  # that domain converts its own
        return None if is_theirs else _in_unit(last, change.into)
    is_latest = context.topic == NAME and all(each.opened_by <= context.topics[0].opened_by for each in context.topics)
    if not is_latest or context.unfinished:  # a bare number is then more likely meant for something else
        return None
    return _changed(last, change)


def _changed(last: Any, change: Again) -> Any:
    """The last sum with another number, rate or operation. None where the change does not fit it."""
    if change.old is not None:
        return substitute(last, change.old, change.number) if list(walk(last)).count(change.old) == 1 else None
    if change.operation:
        is_basic = getattr(last, "operation", "") in BASIC
        return Calc(change.operation, last.left, change.number or last.right) if is_basic else None
    if change.role in ("total", "net"):
        return (add if change.role == "total" else subtract)(last.right, last) if is_a_percentage(last) else None
    if change.rate is not None:
        rates = [node for node in walk(last) if isinstance(node, Calc) and is_a_rate(node)]
        is_plain = len(rates) == 1 and not isinstance(rates[0].left, Calc)
        return substitute(last, rates[0], replace(rates[0], left=change.rate)) if is_plain else None
    if isinstance(last, Calc) and isinstance(change.number, Calc) and change.number.operation == "/":
        return None  # "a quarter" is a share of the result, and no new part of the sum
    if change.role == "first":
        return _with_first(last, change.number) if isinstance(last, Calc) else None
    if isinstance(last, Convert) and last.unit is not last.into and change.role != "divisor":
        if change.number is None:
            return Convert(last.number, last.into, last.unit)
        unit = change.unit or (last.into if change.role == "turned" else last.unit)
        return convert(change.number, unit, last.unit if unit is last.into else last.into)
    if change.role == "divisor" and getattr(last, "operation", "") != "/":
        return None
    if isinstance(last, Calc) and change.number is not None and not (change.unit or change.role == "turned"):
        return _with_operand(last, change.number)
    return None


def _in_unit(last: Any, into: Unit) -> Convert | None:
    if (unit := unit_of(last)) is None:
        return None
    return convert(last.number, last.unit, into) if isinstance(last, Convert) else convert(last, unit, into)


def _with_first(last: Calc, number: Any) -> Calc:
    """The rate of a percentage, or else the number that the sum starts from."""
    return replace(last, left=_with_first(last.left, number) if isinstance(last.left, Calc) else number)


def _with_operand(last: Calc, number: Any) -> Calc | None:
    """The number that was worked on: the whole of a percentage, the base of a power, or else the last one."""
    if last.operation in ("^", "!"):
        return replace(last, left=number)
    if is_a_percentage(last):
        return replace(last, right=number)
    if (last.operation, last.right) == ("*", 100) and getattr(last.left, "operation", "") == "/":  # a share in percent
        return _with_first(last, number)
    if last.operation in FUNCTIONS and last.right in (1, 10):
        return replace(last, left=number)
    if not isinstance(last.right, Calc):
        return replace(last, right=number)
    return substitute(last, last.left, number) if last.left in walk(last.right) else None
