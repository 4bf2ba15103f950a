"""The phrase bag for sums: a message's numbers and units, with the operation that the reader calls for."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import combinations
from typing import Any

from assistant import Pieces, Unit, words
from domains.arithmetic.measures import COUNTERPARTS
from domains.arithmetic.sums import (
    Again,
    Calc,
    LastResult,
    add,
    by_percent,
    convert,
    divide,
    multiply,
    percent,
    subtract,
)

CALLED_FOR = 0.1
MAX_NUMBERS = 4
CATEGORIES = ("Unit", "Rate", "Fraction")
_SIGNS = ("+", "-", "*", "/")
_BY_TWO = {"*": words("double doubled twice"), "/": words("half halves halve halved")}
_OF_THE_RESULT = words("that it this from off")
_IN_PERCENT = words("percent percentage %")
_DOWN = words("off discount less minus down knock cut reduce reduced drop")
_UP = words("up top add adding plus more increase raise extra including stick whack bump")


def sums(pieces: Pieces) -> Iterator[Any]:
    numbers, rates = pieces.in_order("Number", "Fraction"), pieces.anchors("Rate")[:1]
    if rates and pieces.chance("calc") > CALLED_FOR:
        yield from _percentages(rates[0], [each for each in numbers if each != rates[0]], pieces)
        return
    for sign in (sign for sign in _SIGNS if pieces.chance(f"calc 0={sign}") > CALLED_FOR):
        yield from _operations(sign, numbers, pieces)
    if len(numbers) == 2 and pieces.says(_IN_PERCENT):
        yield multiply(divide(*numbers), 100)
    for number in numbers[-2:]:
        yield from (Again(number=number), Again(number=number, is_first=True))
    if not numbers and pieces.chance("calc 0=+") > CALLED_FOR:
        yield Again(total=True)
    if pieces.chance("convert") > CALLED_FOR:
        yield from _conversions(pieces.in_order("Number", "Fraction", "Unit"), pieces)


def _operations(sign: str, numbers: list[Any], pieces: Pieces) -> Iterator[Calc]:
    """The numbers that are missing are the last results. Of three, one may have been said in passing."""
    if len(numbers) == 1 and isinstance(numbers[0], Calc):  # a share of the last result
        yield multiply(numbers[0], LastResult())
    elif not numbers:
        yield from [Calc(sign, LastResult(back=1), LastResult())] * (sign in "+-")
        yield from [Calc(sign, LastResult(), 2)] * (sign in _BY_TWO and pieces.says(_BY_TWO[sign]))
        yield from [subtract(LastResult(), LastResult(back=1))] * (sign == "-")
    elif len(numbers) <= MAX_NUMBERS:
        for pair in combinations([LastResult(), *numbers] if len(numbers) == 1 else numbers, 2):
            may_turn = sign in "-/" and (len(numbers) > 1 or pieces.says(_OF_THE_RESULT))
            yield from (Calc(sign, *each) for each in (pair, pair[::-1])[: 1 + may_turn])
        if len(numbers) > 2 and sign in "+*":
            yield reduce(partial(Calc, sign), numbers)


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
        yield from [convert(LastResult(), units[0], units[1])] if len(units) > 1 else []
    for at in amounts[:2]:
        number, own = said[at], next((each for each in said[at + 1 : at + 2] if isinstance(each, Unit)), None)
        number = subtract(0, number) if pieces.chance("calc 1=0") > 0.5 else number
        if len(set(units)) > 1 and own:
            yield from (convert(number, own, unit) for unit in units if unit is not own)
        elif len(set(units)) > 1:
            yield convert(number, units[0], units[1])
        elif units and (partner := COUNTERPARTS.get(unit := units[0])):
            is_given = own is not None and not pieces.says(("in", "into"))
            ways = convert(number, unit, partner), convert(number, partner, unit)
            yield from ways if own else ways[1:]
            yield from [Again(number, unit=unit)] * is_given
