"""The phrase bag for sums: a message's numbers and units, with the operation that the reader calls for."""

from collections.abc import Iterator
from typing import Any

from assistant import Pieces, Unit, words
from domains.arithmetic.measures import COUNTERPARTS
from domains.arithmetic.sums import Again, Calc, LastResult, add, by_percent, convert, multiply, percent, subtract

CALLED_FOR = 0.1
CATEGORIES = ("Unit", "Rate", "Fraction")
_SIGNS = ("+", "-", "*", "/")
_DOWN = words("off discount less minus down knock cut reduce reduced drop")
_UP = words("up top add adding plus more increase raise extra including")


def sums(pieces: Pieces) -> Iterator[Any]:
    numbers, rates = pieces.in_order("Number", "Fraction"), pieces.anchors("Rate")[:1]
    if rates and pieces.chance("calc") > CALLED_FOR:
        yield from _percentages(rates[0], [each for each in numbers if each != rates[0]], pieces)
        return
    for sign in (sign for sign in _SIGNS if pieces.chance(f"calc 0={sign}") > CALLED_FOR):
        if len(numbers) == 1 and isinstance(numbers[0], Calc):  # a share of the last result
            yield multiply(numbers[0], LastResult())
        elif len(numbers) in (1, 2):
            yield Calc(sign, *[LastResult(), *numbers][-2:])
    if len(numbers) == 1:
        yield Again(number=numbers[0])
    if pieces.chance("convert") > CALLED_FOR:
        yield from _conversions(pieces.in_order("Number", "Fraction", "Unit"), pieces)


def _percentages(rate: Any, numbers: list[Any], pieces: Pieces) -> Iterator[Any]:
    if len(numbers) > 1:
        return
    whole = numbers[0] if numbers else LastResult()
    moves = [operation for operation, cues in ((subtract, _DOWN), (add, _UP)) if pieces.says(cues)]
    yield from (by_percent(whole, operation, rate) for operation in moves)
    yield from [] if moves else [percent(rate, whole), *[Again(rate=rate)] * (not numbers)]


def _conversions(said: list[Any], pieces: Pieces) -> Iterator[Any]:
    """A number has the unit just after it. Any other unit is the one wanted, and a missing one is the usual partner."""
    units = [each for each in said if isinstance(each, Unit)]
    amounts = [at for at, each in enumerate(said) if not isinstance(each, Unit)]
    if not amounts:
        yield from (Again(into=unit) for unit in units[:2])
    for at in amounts[:2]:
        number, own = said[at], next((each for each in said[at + 1 : at + 2] if isinstance(each, Unit)), None)
        if len(set(units)) > 1 and own:
            yield from (convert(number, own, unit) for unit in units if unit is not own)
        elif units and (partner := COUNTERPARTS.get(unit := units[0])):
            is_given = own is not None and not pieces.says(("in", "into"))
            yield convert(number, unit, partner) if is_given else convert(number, partner, unit)
            yield from [Again(number, unit=unit)] * is_given
