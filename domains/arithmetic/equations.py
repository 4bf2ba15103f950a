"""Sums with a number missing, as in "what times 6 is 42" or "2x + 3 = 11". Each becomes the sum that gives it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from assistant import Context, Noted, Span, Token, rule, substitute, walk, words
from domains.arithmetic.phrases import before
from domains.arithmetic.sums import (
    Calc,
    LastResult,
    Undefined,
    Unknown,
    Unsolved,
    add,
    divide,
    evaluate,
    flipped,
    multiply,
    root,
    subtract,
)
from domains.scoring import plainly

_STAND_INS = words("what something number x y n")
_SIGNS = words("+ - * / ^ plus minus times divided multiplied by over squared cubed of")
_EQUALS = "(=|is|equal*|is equal to|make*|give* [me|you]|gets [me|you])"
_EQUAL_WORDS = words("= is equal equals make makes give gives gets")


def unknowns(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """A stand-in beside a sign, where something is then said to equal something."""
    said = ["", *(token.word for token in tokens), ""]
    for at in (at for at, token in enumerate(tokens) if token.word in _STAND_INS):
        before, word, after = said[at : at + 3]
        has_a_factor = len(word) == 1 and before[:1].isdigit() and (after in _SIGNS or after in _EQUAL_WORDS)
        is_an_operand = (before in _SIGNS and after in _SIGNS | _EQUAL_WORDS) or after in _SIGNS - {"of", "by"}
        if (has_a_factor or is_an_operand) and not _EQUAL_WORDS.isdisjoint(said[at + 2 : -2]):
            yield Span("Missing", at - (before == "what"), at + 1, Unknown())


def has_an_unknown(sum_: Any) -> bool:
    return Unknown() in walk(sum_)


def solved(side: Any, value: Any) -> Any:
    """Undoes one operation after another. None unless the unknown comes just once."""
    if side == Unknown():
        return value
    if not isinstance(side, Calc) or has_an_unknown(side.left) == has_an_unknown(side.right):
        return None
    if has_an_unknown(side.left):
        undo: dict[str, Any] = {"+": subtract, "-": add, "*": divide, "/": multiply, "^": flipped(root)}
        return solved(side.left, undo[side.operation](value, side.right)) if side.operation in undo else None
    others = {
        "+": subtract(value, side.left),
        "-": subtract(side.left, value),
        "*": divide(value, side.left),
        "/": divide(side.left, value),
        "^": Calc("log", value, side.left),
    }
    return solved(side.right, others[side.operation]) if side.operation in others else None


def _fits(found: Any, side: Any, value: Any) -> bool:
    """Undoing an operation can give a number that does not fit, as with "0 / x = 5"."""
    if LastResult() in walk(found):  # its value is not known yet
        return True
    try:
        return math.isclose(evaluate(substitute(side, Unknown(), found)), evaluate(value), abs_tol=1e-9)
    except (ZeroDivisionError, Undefined):
        return False
    except OverflowError:  # left for the answer to explain
        return True


def _solution(side: Any, value: Any) -> Noted | None:
    found = None if has_an_unknown(value) else solved(side, value)
    if not isinstance(found, Calc):
        return None
    return plainly(found if _fits(found, side, value) else Unsolved(side, value), 8)


RULES = [
    rule("Atom", "$Missing"),
    rule("Product", "$Number $Missing", multiply),
    rule("Task", f"[solve] [for (x|y|n)] [if] $Sum {_EQUALS} $Sum [(what is|solve for|find) (x|y|n)]", _solution),
    rule(
        "Task",
        "what [do|must|should] (i|you|we) [need to|have to] add to $Sum to (get|make|reach) [to] $Sum",
        lambda start, goal: _solution(add(start, Unknown()), goal),
    ),
    rule(
        "Task",
        "what [do|must|should] (i|you|we) [need to|have to] multiply $Sum by to (get|make|reach) $Sum",
        lambda start, goal: _solution(multiply(start, Unknown()), goal),
    ),
    rule("Task", "$Sum is $Rate $Than what [number]", lambda result, rate, than: before(than, result, rate)),
    rule("Task", "$Sum is $Number $Than what [number]", lambda result, n, than: _solution(than(Unknown(), n), result)),
]
