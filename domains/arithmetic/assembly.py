"""The phrase bag for sums: a message's numbers and units, with the operation that the reader calls for."""

from collections.abc import Iterator
from typing import Any

from assistant import Pieces
from domains.arithmetic.sums import Again, Calc, LastResult, convert

CALLED_FOR = 0.1
_SIGNS = ("+", "-", "*", "/")


def sums(pieces: Pieces) -> Iterator[Any]:
    numbers, units = pieces.in_order("Number"), pieces.anchors("Unit")[:2]
    for sign in (sign for sign in _SIGNS if pieces.chance(f"calc 0={sign}") > CALLED_FOR):
        operands = numbers if len(numbers) == 2 else [LastResult(), *numbers]
        yield from [Calc(sign, *operands)] if len(operands) == 2 else []
    if len(numbers) == 1:
        yield Again(number=numbers[0])
    if pieces.chance("convert") > CALLED_FOR:
        yield from (Again(into=unit) for unit in units if not numbers)
        for quantity in pieces.anchors("Quantity")[:1]:
            yield from (convert(quantity.number, quantity.unit, unit) for unit in units if unit is not quantity.unit)
