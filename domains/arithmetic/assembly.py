"""The phrase bag for sums: a message's numbers and units, with the operation that the reader calls for."""

import re
from collections.abc import Iterator
from functools import partial, reduce
from itertools import combinations
from typing import Any

from assistant import Pieces, Unit, walk, words
from domains.arithmetic.measures import COUNTERPARTS
from domains.arithmetic.sums import (
    BASIC,
    Again,
    Calc,
    Convert,
    LastResult,
    add,
    by_percent,
    convert,
    divide,
    divided_into,
    is_negated,
    is_stated,
    multiply,
    percent,
    size,
    subtract,
    unit_of,
)

CALLED_FOR = 0.1  # the chance that the reader gives a tag
MAX_NUMBERS = 6
CATEGORIES = ("Unit", "Rate", "Fraction", "Sum", "Portion", "Missing")
_BY_TWO = {"*": words("double doubled twice both"), "/": words("half halves halve halved")}
# Words that call for an operation, whatever the reader makes of them.
_CUES = {
    "+": words("plus add") | {"on top"},
    "-": words("minus subtract deduct") | {"take off", "knock off", "take away", "left over"},
    "*": words("times multiply"),
    "/": words("split divide divided share shared"),
}
_GOING_ON = words("+ add subtract deduct")  # the number is then no new part of the last sum
_RESULT_LAST = {f"{word} {it}" for word in ("by", "minus", "less", "over") for it in ("that", "it", "this")}
_RESULT_LAST |= {"that from", "it from", "this from", "that off", "that away", "that into", "out of", "left"}
_LEFT_OF = {"left from", "left of", "left out", "that from", "that off", "it from"}
_AFTER_THE_LAST = {f"{word} {it}" for word in ("to", "from", "on", "off", "of") for it in ("that", "it", "this")}
_AFTER_THE_LAST |= {"on top", "and add", "then add", "now add", "also"}
_EACH = {"each", "apiece", *(f"{a} {one}" for a in ("a", "per") for one in words("head person night day week month"))}
_IN_ORDER = words("- / minus less divided over split shared by between among")  # between two numbers
_IN_PERCENT = words("percent percentage %")
_DOWN = words("off discount less minus down knock reduce reduced drop remove subtract deduct")
_UP = words("top add adding plus increase raise including")
_MAYBE_DOWN, _MAYBE_UP = words("cut left after"), words("up more extra stick whack bump total with")


def sums(pieces: Pieces, last: Any = None) -> Iterator[Any]:
    """`last` is the sum in hand, if there is one."""
    if pieces.anchors("Missing"):  # an equation's numbers are not to be worked on as they stand
        return
    numbers, rates = _operands(pieces), pieces.anchors("Rate")[:1]
    stated = [each for each in numbers if is_stated(each)]
    yield from stated
    if rates and not stated:
        wholes = [each for each in numbers if each not in (rates[0], divide(rates[0], 100))]
        yield from _percentages(rates[0], wholes, pieces)
        return
    signs = [each for each in BASIC if pieces.chance(f"calc 0={each}") > CALLED_FOR or pieces.says(_CUES[each])]
    signs += [sign] if len(numbers) == 2 and (sign := _by_the_head(numbers, pieces)) else []
    used = {part.operation for part in walk(tuple(stated)) if isinstance(part, Calc)}
    for sign in signs if len(numbers) > 1 or not stated or pieces.says(_AFTER_THE_LAST) else ():
        yield from _operations(sign, numbers, pieces) if sign not in used or (sign == "+" and len(stated) < 2) else ()
    if pieces.says(_IN_PERCENT) and not rates and len(numbers) <= 2:
        yield multiply(divide(*sorted(numbers, key=size)) if numbers[1:] else [*numbers, LastResult()][0], 100)
    units = [each for each in pieces.anchors("Unit") if each.dimension == getattr(unit_of(last), "dimension", "")]
    for number in (each for each in numbers[-2:] if not isinstance(each, Calc) or isinstance(last, Convert)):
        own = [Again(number, unit=unit) for unit in units if pieces.between(number, unit) == []]
        is_all_said = (bool(own) and len(units) > 1) or pieces.says(_GOING_ON)
        yield from () if is_all_said else own or (Again(number=number), Again(number=number, role="first"))
    if not numbers and pieces.chance("calc 0=+") > CALLED_FOR:
        yield Again(role="total")
    if pieces.chance("convert") > CALLED_FOR or units:
        yield from _conversions(pieces, last)


def _by_the_head(numbers: list[Any], pieces: Pieces) -> str:
    """A price for each is multiplied. Where none is given, it is what is asked for."""
    gap = " ".join(pieces.between(*numbers) or ())
    return "*" if re.search(r"\bat$|^(each|a|per)\b", gap) else "/" if pieces.says(_EACH) else ""


def _operands(pieces: Pieces) -> list[Any]:
    """A sum that is spelt out counts as one, and takes in the numbers that the rest of the message only repeats."""
    found = [each for each in pieces.in_order("Number", "Fraction", "Sum") if LastResult() not in walk(each)]
    parts = {part for each in found if is_stated(each) for part in list(walk(each))[1:]}
    return [each for each in (dict.fromkeys(found) if parts else found) if each not in parts]


def _operations(sign: str, numbers: list[Any], pieces: Pieces) -> Iterator[Calc]:
    """The numbers that are missing are the last results. Of three, one may have been said in passing."""
    if len(numbers) == 1 and is_negated(numbers[0]):
        yield subtract(LastResult(), numbers[0].right) if sign == "-" else Calc(sign, LastResult(), numbers[0])
    elif len(numbers) == 1 and isinstance(numbers[0], Calc) and not is_stated(numbers[0]):
        yield multiply(numbers[0], LastResult())  # a share of the last result
        yield from [Calc(sign, LastResult(), multiply(numbers[0], LastResult()))] * (sign in "+-")
    elif not numbers:
        yield from [Calc(sign, LastResult(back=1), LastResult())] * (sign in "+-")
        yield from [Calc(sign, LastResult(), 2)] * (sign in _BY_TWO and pieces.says(_BY_TWO[sign]))
        yield from [subtract(LastResult(), LastResult(back=1))] * (sign == "-")
    elif len(numbers) == 1:
        yield from [Calc(sign, LastResult(), numbers[0])] * (sign != "-" or not pieces.says(_LEFT_OF))
        yield from [Calc(sign, numbers[0], LastResult())] * (sign in "-/" and pieces.says(_RESULT_LAST))
    elif len(numbers) <= MAX_NUMBERS:
        if len(numbers) > 2 and sign in "+*":
            yield reduce(partial(Calc, sign), numbers)
        if numbers == [numbers[0]] * 2:  # a figure that is said twice may be one figure
            yield Calc(sign, LastResult(), numbers[0])
        for one, other in combinations(numbers, 2) if len(numbers) < 4 else ():
            yield from _in_either_order(sign, one, other, pieces.between(one, other) or [])
        if pieces.says(_AFTER_THE_LAST) and sign in "+-":
            yield reduce(partial(Calc, sign), numbers[1:], Calc(sign, LastResult(), numbers[0]))
            yield from [Calc(sign, LastResult(), multiply(*numbers))] if len(numbers) == 2 else []


def _in_either_order(sign: str, one: Any, other: Any, gap: list[str]) -> list[Calc]:
    """The larger may be meant to come first, unless the words between them tell."""
    if sign == "+" and gap[:1] == ["and"] and is_stated(one) and is_stated(other):
        return []  # they may be two questions, so the grammar's guess is left to be asked about
    if sign == "/" and gap[-1:] == ["into"]:
        return [divided_into(one, other)]
    if sign == "-" and gap[-1:] in (["from"], ["off"]):
        return [subtract(other, one)]
    may_turn = sign in "-/" and size(one) < size(other) and _IN_ORDER.isdisjoint(gap)
    return [Calc(sign, one, other), *[Calc(sign, other, one)] * may_turn]


def _percentages(rate: Any, numbers: list[Any], pieces: Pieces) -> Iterator[Any]:
    moves = [operation for operation, cues in ((subtract, _DOWN), (add, _UP)) if pieces.says(cues)]
    maybe = [operation for operation, cues in ((subtract, _MAYBE_DOWN), (add, _MAYBE_UP)) if pieces.says(cues)]
    for whole in dict.fromkeys(numbers[:2]) or [LastResult()]:
        yield from (by_percent(whole, operation, rate) for operation in moves or maybe)
        yield from [] if moves and not pieces.says(("much is", "much off", "save")) else [percent(rate, whole)]
    yield from [Again(rate=rate)] * (not numbers and not (moves and pieces.says(_AFTER_THE_LAST)))


def _conversions(pieces: Pieces, last: Any) -> Iterator[Any]:
    """A number has the unit just after it. Any other unit is the one wanted, or else the last or the usual one is."""
    said = pieces.in_order("Number", "Fraction", "Unit", "Portion")
    units = list(dict.fromkeys(each for each in said if isinstance(each, Unit)))
    amounts = [at for at, each in enumerate(said) if not isinstance(each, Unit)]
    if not amounts:
        yield from (Again(into=unit) for unit in units[:2])
        if len(units) > 1:
            yield convert(LastResult(), units[0], units[1])
            yield convert(1, *sorted(units[:2], key=lambda it: -it.size))
    for at in amounts[-3:]:
        number, own = said[at], next((each for each in said[at + 1 : at + 2] if isinstance(each, Unit)), None)
        if isinstance(number, Convert):
            number, own = number.number, number.unit
        elif own and not {"in", "into", "to", "as", "many"}.isdisjoint(pieces.between(number, own) or ()):
            own = None
        elif own and pieces.says({f"{number} degrees"}) and pieces.between(number, own) != []:
            own = None  # the scale that is named later is the one that is wanted
        number = subtract(0, number) if pieces.chance("calc 1=0") > 0.5 else number
        wanted = [unit for unit in units if unit is not own and unit.dimension == (own or unit).dimension]
        if own and wanted:
            yield from (convert(number, own, unit) for unit in wanted)
        elif own and isinstance(last, Convert) and last.unit is not last.into and last.unit.dimension == own.dimension:
            yield Again(number, unit=own)
        elif own:
            yield own in COUNTERPARTS and convert(number, own, COUNTERPARTS[own])
        elif len(units) > 1:
            yield convert(number, units[0], units[1])
        elif units and len(amounts) == 1:
            is_alike = isinstance(last, Convert) and last.unit.dimension == units[0].dimension
            given = last.unit if is_alike and last.unit is not units[0] else COUNTERPARTS.get(units[0])
            yield given and convert(number, given, units[0])
