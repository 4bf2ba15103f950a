"""Numbers in digits and in words: $Number, and $Ordinal for "3rd" and "twenty fourth"."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from assistant.domain import Annotator, Span
from assistant.english.tokens import Token
from assistant.parser.rules import UNLIKELY, rule

MAX_DIGITS = 100

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

CARDINALS = {word: number for number, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
CARDINALS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
ORDINALS = {word: number for number, word in enumerate(_SMALL_ORDINALS.split(), 1)}
ORDINALS |= {re.sub("y$", "ie", word) + "th": number for word, number in CARDINALS.items() if number > 12}
_SCALES = {"thousand|k|grand": 10**3, "million|mil|mn|m": 10**6, "billion|bn": 10**9, "trillion": 10**12}

_FIGURES = re.compile(r"(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?")
_DECIMAL_COMMA = re.compile(r"\d{1,3}(\.\d{3})+,\d+|\d{1,3}(\.\d{3}){2,}|\d+,(\d\d?|\d{4,})|0,\d+")


def number_in(figures: str) -> float | None:
    """What is written so, whichever marks the decimals. None where a float would lose some of its digits."""
    plain = (
        figures.replace(".", "").replace(",", ".") if _DECIMAL_COMMA.fullmatch(figures) else figures.replace(",", "")
    )
    if len(plain) > MAX_DIGITS or not _FIGURES.fullmatch(plain):
        return None
    exact = Decimal(plain)
    number = int(exact) if plain.isdigit() or ("e" in plain and exact == int(exact)) else float(exact)
    return number if Decimal(repr(number)) == exact and exact.adjusted() < MAX_DIGITS else None


def half_of_day(tokens: Sequence[Token], position: int) -> str:
    """The "am" or "pm" that makes the figures at that position a time of day, if there is one."""
    token, after = tokens[position], tokens[min(position + 1, len(tokens) - 1)]
    if after.pause or not re.fullmatch(r"(0?\d|1[0-2])([:.]?[0-5]\d)?", token.word):
        return ""
    if after.word in ("a", "p") and after.start == token.end:
        return f"{after.word}m"
    return after.word if after.word in ("am", "pm") and (after.start == token.end or len(token.word) > 2) else ""


def digits(tokens: Sequence[Token]) -> Iterator[Span]:
    others = [(position, token) for position, token in enumerate(tokens) if not token.word.isalpha()]
    has_decimal_commas = others and any(_DECIMAL_COMMA.fullmatch(token.word) for _, token in others)
    for position, token in others:
        if half_of_day(tokens, position) in ("am", "pm"):
            continue
        is_ordinal = token.word.endswith(("st", "nd", "rd", "th"))
        if token.word.startswith("00") and position and tokens[position - 1].word.isdigit() and not token.pause:
            continue  # the thousands of "10 000"
        figures = token.word[:-2] if is_ordinal else token.word
        if has_decimal_commas and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", figures):  # a writer keeps to one convention
            figures = figures.replace(".", "")
        if (number := number_in(figures)) is not None:
            yield Span("Ordinal" if is_ordinal else "Digits", position, position + 1, number)
            yield from _spaced(tokens, position)


def _spaced(tokens: Sequence[Token], start: int) -> Iterator[Span]:
    """Thousands that are set apart by spaces. "100 200" may as well be two numbers, but "10 000" cannot."""
    groups = [tokens[start].word]
    if not re.fullmatch(r"[1-9]\d{0,2}", groups[0]):
        return
    for before, token in pairwise(tokens[start : start + MAX_DIGITS // 3]):
        if token.pause or token.start != before.end + 1 or not re.fullmatch(r"\d{3}([.,]\d\d?)?", token.word):
            break
        groups.append(token.word)
    if len(groups) > 1 and (number := number_in("".join(groups))) is not None:
        is_plain = any(group[0] == "0" for group in groups)
        yield Span("Digits", start, start + len(groups), number, () if is_plain else (UNLIKELY,))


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


ANNOTATOR = Annotator(("Digits", "Ordinal"), lambda tokens, _: digits(tokens))
RULES = [
    *(rule("Tens" if number >= 20 else "Small", word, number, name="word") for word, number in CARDINALS.items()),
    *(rule("Ordinal", word, number, name="word") for word, number in ORDINALS.items()),
    *(rule("Scale", f"({words})", scale) for words, scale in _SCALES.items()),
    rule("Ordinal", "$Tens $Ordinal", lambda tens, units: tens + units if units < 10 else None),
    rule("Ordinal", "$Digits (st|nd|rd|th)"),
    rule("Words", "$Small | $Tens"),
    rule("Words", "$Tens $Small", lambda tens, units: tens + units if 0 < units < 10 else None),
    rule("Hundreds", "$Words | $Digits"),
    rule("Hundreds", "($Words|$Digits|a) hundred [[and] $Words]", lambda n, rest: _followed_by(100 * _or_one(n), rest)),
    rule("Hundreds", "hundred [[and] $Words]", lambda rest: _followed_by(100, rest), unlikely=True),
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
