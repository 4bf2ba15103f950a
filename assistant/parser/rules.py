"""The notation in which grammars are written.

    rule("Phrase", "(leave*|depart*) [from] $Place", lambda place: ...)

`$Place` is a category, `(a|b c)` offers alternatives, `[a]` is optional, `leave*` is any regular form of the word and
`'('` is that symbol itself. The meaning is a constant, or a function with one argument for each category (None for
one left out; alternatives share their positions). It declines by returning None.
"""

import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct

from kb.query.terms import notation

Feature = str | tuple[str, float]
Symbol = tuple[str, int | None]  # a word, or a category with the position of its argument
Sequence: TypeAlias = "tuple[Symbol | Choice, ...]"
Choice: TypeAlias = list[Sequence]  # with an empty one where it is optional

UNLIKELY = "unlikely"  # a feature for readings that are possible but rare, so that they start out behind
LONG_SHOT = "long shot"  # a feature for readings that go against the wording, unless the reader bears them out
FRAGMENT = "fragment"  # a feature for readings that lean on an earlier message, which may leave no telling word out
OBJECTION = "objection"  # a feature of an outcome that only says why the request cannot be met as it stands
TELLTALE = "telltale"  # a feature for wording that can hardly mean anything else. Its value is how far ahead it starts
GUESS = "guess"  # a feature for readings that are never taken without asking

_PIECE = re.compile(r"'[()*]'|[()\[\]|]|[^\s()\[\]|]+")
_WORD_CLASS = re.compile(r"([(\[])((?:[^\s()\[\]|$]+\|)+[^\s()\[\]|$]+)([)\]])")
_CLOSERS = {"(": ")", "[": "]"}


class GrammarError(Exception):
    """A mistake in a domain's declaration."""


class Noted(NamedTuple):
    """A meaning together with features that the model should weigh."""

    meaning: Any
    features: tuple[Feature, ...]


def name_of(feature: Feature) -> str:
    return feature if isinstance(feature, str) else feature[0]


def summed(features: Iterable[Feature], prefix: str = "", onto: dict[str, float] | None = None) -> dict[str, float]:
    """The total amount under each name, with the prefix before it. A bare name counts as one. `onto` is added to."""
    totals = {} if onto is None else onto
    for feature in features:
        name, amount = (prefix + feature, 1.0) if isinstance(feature, str) else (prefix + feature[0], feature[1])
        totals[name] = totals[name] + amount if name in totals else amount
    return totals


class Rule(Struct, frozen=True, eq=False):
    name: str
    category: str
    pattern: str
    meaning: Callable[..., Any]
    features: tuple[str, ...]
    place: str  # where it was declared, for error messages


def place_of_call() -> str:
    """The file and line from which the caller was called."""
    frame = sys._getframe(2)
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


def first_part(*parts: Any) -> Any:
    return parts[0] if parts else True


def rule(category: str, pattern: str, meaning: Any = first_part, *, name: str = "", unlikely: bool = False) -> Rule:
    """With no meaning given, the rule passes on that of its first category."""
    name = f"{category}: {name or (' '.join(pattern.split())[:48] if callable(meaning) else notation(meaning))}"
    return Rule(
        name,
        category,
        pattern,
        meaning if callable(meaning) else lambda *_: meaning,
        (name, UNLIKELY) if unlikely else (name,),
        place_of_call(),
    )


class Pattern(NamedTuple):
    sequence: Sequence
    arguments: int  # of its rule's meaning
    symbols: list[Symbol]


def read_pattern(rule: Rule) -> Pattern:
    """A choice between single words becomes one symbol, `a,b,c`, which keeps the trie small."""
    symbols: list[Symbol] = []
    pattern = _WORD_CLASS.sub(lambda match: match[1] + match[2].replace("|", ",") + match[3], rule.pattern)
    pieces = _PIECE.findall(pattern)[::-1]
    options, arguments = _alternatives(rule, pieces, symbols, 0, None)
    return Pattern((options,) if len(options) > 1 else options[0], arguments, symbols)


def _alternatives(
    rule: Rule, pieces: list[str], symbols: list[Symbol], position: int, closer: str | None
) -> tuple[Choice, int]:
    """Pops pieces up to the closer, and adds to `symbols`. Gives the next argument's position too."""
    finished: Choice = []
    current: Sequence = ()
    at = furthest = position
    while (piece := pieces.pop() if pieces else None) != closer:
        if piece is None or piece in (")", "]"):
            raise GrammarError(f"{rule.place}: the brackets of {rule.pattern!r} do not match.")
        if piece == "|":
            finished.append(current)
            current, at, furthest = (), position, max(furthest, at)
            continue
        if piece in _CLOSERS:
            options, at = _alternatives(rule, pieces, symbols, at, _CLOSERS[piece])
            options += [()] if piece == "[" else []
            current += (options,) if len(options) > 1 else options[0]
        else:
            is_a_category = piece[0] == "$" and len(piece) > 1
            name = sys.intern(piece[1] if piece[0] == piece[-1] == "'" else piece)
            symbols.append(symbol := (name, at if is_a_category else None))
            current, at = (*current, symbol), at + is_a_category
    return [*finished, current], max(furthest, at)


def openings(sequence: Sequence) -> list[tuple[Symbol | None, Sequence]]:
    """Each symbol that can come first, with what then remains. None stands for the end."""
    if not sequence:
        return [(None, ())]
    first, rest = sequence[0], sequence[1:]
    if isinstance(first, list):
        return [opening for option in first for opening in openings(option + rest)]
    return [(first, rest)]
