"""Which words may be skipped without changing the sum that was asked."""

from collections.abc import Mapping, Sequence
from typing import Any

from assistant import CARDINALS, FULL_STOP, Token, words
from domains.arithmetic.sums import Again, Calc, Convert, is_a_claim, is_a_rate

_NO_PART_OF_A_SUM = words("$ € £ = ⏎ 's")
_ONLY_A_WORD = words("a one half third quarter")  # as in "a half marathon"
_ONE_OVER = words("1 one reciprocal inverse")
_IDLE = words("the a an and so ok okay now then what is about please thanks sorry oh actually if it that for of no say")
_OF_A_UNIT = words("cubic cu square sq nautical troy imperial fluid")  # without which it is another unit
_NUMBER_WORDS = {*CARDINALS, "hundred", "thousand", "million"}
_OPERATORS = words("plus minus times x divided multiplied over mod point")
_THE_RESULT = words("that it")
_RADIANS = words("rad rads radian radians")
_FUNCTIONS = words("sin sine cos cosine tan tangent log logarithm ln")
_OTHER_FUNCTIONS = words("sinh cosh tanh asin acos atan")  # which would be taken for slips


def is_harmless(meaning: Any, tokens: Sequence[Token], skipped: Mapping[int, str]) -> bool:
    left_out = {tokens[position].word for position in skipped}
    said = {token.word for position, token in enumerate(tokens) if position not in skipped}
    if isinstance(meaning, Again):
        is_of_the_result = isinstance(meaning.number, Calc) and tokens[-1].word in left_out & _THE_RESULT  # "half that"
        if is_of_the_result or not left_out <= _IDLE:
            return False
    if (left_out & _OF_A_UNIT and isinstance(meaning, Convert)) or left_out & _RADIANS:
        return False
    if _names_another_function(left_out | said):
        return False
    if is_a_claim(meaning) and left_out & {"what", "how"}:  # they ask for a number, not for a yes
        return False
    if skipped and (is_a_rate(meaning) or said <= _ONLY_A_WORD):
        return False
    is_a_share = isinstance(meaning, Calc) and (meaning.operation, meaning.left) == ("/", 1)
    if is_a_share and len(tokens) > 4 and said.isdisjoint(_ONE_OVER):
        return False
    return not any(_is_part_of_a_number(tokens, at, skipped) or _is_part_of_a_sum(tokens, at) for at in skipped)


def _names_another_function(said: set[str]) -> bool:
    """An inverse sine is neither a sine nor one over it."""
    return bool(said & _OTHER_FUNCTIONS or (said & {"inverse", "arc", "hyperbolic"} and said & _FUNCTIONS))


def _runs_on(one: Token, other: Token) -> bool:
    """A full stop with no space after it, as in "1.2.3", ends no sentence."""
    return other.pause < FULL_STOP or other.start - one.end < 2


def _is_part_of_a_number(tokens: Sequence[Token], position: int, skipped: Mapping[int, str]) -> bool:
    """As "hundred" is of "three hundred", where "three" is taken."""
    beside = [at for at in (position - 1, position + 1) if at in range(len(tokens)) and at not in skipped]
    taken = {tokens[at].word for at in beside if not tokens[max(at, position)].pause}
    return tokens[position].word in _NUMBER_WORDS and not taken.isdisjoint(_NUMBER_WORDS)


def _is_part_of_a_sum(tokens: Sequence[Token], position: int) -> bool:
    """A sign beside figures, figures beside a sign or more figures, or a letter that is written against them."""
    token = tokens[position]
    before = tokens[position - 1] if position and _runs_on(tokens[position - 1], token) else None
    after = tokens[position + 1] if position + 1 < len(tokens) and _runs_on(token, tokens[position + 1]) else None
    if token.word in _NO_PART_OF_A_SUM:
        return False
    if token.word == "!":
        return True
    if token.word.isalpha():
        touching = [each for each in (before, after) if each and (each.end == token.start or each.start == token.end)]
        return len(token.word) < 3 and any(each.word[0].isdigit() for each in touching)
    if token.word == "-" and before and before.word.isalpha() and after and after.start > token.end:
        return before.word in _OPERATORS  # a dash in a sentence
    near = [each.word for each in (before, after) if each and each.word not in _NO_PART_OF_A_SUM]
    return any(not word.isalpha() or word in _OPERATORS for word in near)
