"""Numbers in digits and in words: $Number, and $Ordinal for "3rd" and "twenty fourth"."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from assistant.domain import Annotator, Context, Span
from assistant.english.tokens import Token
from assistant.parser.rules import rule

MAX_DIGITS = 100

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

CARDINALS = {word: number for number, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
CARDINALS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
ORDINALS = {word: number for number, word in enumerate(_SMALL_ORDINALS.split(), 1)}
ORDINALS |= {re.sub("y$", "ie", word) + "th": number for word, number in CARDINALS.items() if number > 12}
_SCALES = {"thousand|k|grand": 10**3, "million|mil|mn|m": 10**6, "billion|bn": 10**9, "trillion": 10**12}

_DIGITS = re.compile(r"(\d[\d,]*)?(\.\d+)?(st|nd|rd|th)?")


def _digits(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    for position, token in enumerate(tokens):
        if not token.word.isalpha() and len(token.word) <= MAX_DIGITS and (match := _DIGITS.fullmatch(token.word)):
            whole, fraction, ending = match.groups("")
            number = float(whole.replace(",", "") + fraction) if fraction else int(whole.replace(",", ""))
            if Decimal(repr(number)) == Decimal(whole.replace(",", "") + fraction):  # or a float has lost digits
                yield Span("Ordinal" if ending else "Digits", position, position + 1, number)


def _followed_by(large: float, rest: float | None) -> float | None:
    """Words add up only from large to small: "two thousand five", but not "five hundred two thousand"."""
    if rest is None:
        return large
    zeros = len(digits := str(int(large))) - len(digits.rstrip("0"))
    return large + rest if rest < 10**zeros else None


def _or_one(count: float | None) -> float:
    return 1 if count is None else count


def _times(number: float, scale: int) -> float:
    product = round(number * scale, 6)
    return int(product) if product == int(product) else product


ANNOTATOR = Annotator(("Digits", "Ordinal"), _digits)
RULES = [
    *(rule("Tens" if number >= 20 else "Small", word, number, name="word") for word, number in CARDINALS.items()),
    *(rule("Ordinal", word, number, name="word") for word, number in ORDINALS.items()),
    *(rule("Scale", f"({words})", scale) for words, scale in _SCALES.items()),
    rule("Ordinal", "$Tens $Ordinal", lambda tens, units: tens + units if units < 10 else None),
    rule("Ordinal", "$Digits (st|nd|rd|th)"),
    rule("Words", "$Small | $Tens"),
    rule("Words", "$Tens $Small", lambda tens, units: tens + units if 0 < units < 10 else None),
    rule("Hundreds", "$Words | $Digits"),
    rule(
        "Hundreds", "($Words|$Digits|[a]) hundred [[and] $Words]", lambda n, rest: _followed_by(100 * _or_one(n), rest)
    ),
    rule("Decimals", "$Small", lambda digit: str(digit) if digit < 10 else None),
    rule(
        "Decimals", "$Small $Decimals", lambda digit, rest: f"{digit}{rest}" if digit < 10 and len(rest) < 9 else None
    ),
    rule("Factor", "$Hundreds"),
    rule("Factor", "[$Words] point $Decimals", lambda whole, digits: float(f"{whole or 0}.{digits}")),
    rule("Factor", "$Hundreds and a half", lambda whole: whole + 0.5),
    rule("Number", "$Factor"),
    rule("Number", "$Factor $Scale [[and] $Number]", lambda n, scale, rest: _followed_by(_times(n, scale), rest)),
    rule("Number", "a $Scale [[and] $Number]", _followed_by),
    rule("Number", "half [of] a $Scale", lambda scale: scale // 2),
    rule("Number", "[a] quarter [of] [a] $Scale", lambda scale: scale // 4),
    rule("Number", "(a|$Hundreds) dozen", lambda dozens: 12 * _or_one(dozens)),
]
