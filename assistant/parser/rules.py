"""The notation in which grammars are written.

    rule("Phrase", "(leave*|depart*) [from] $Place", lambda place: ...)

`$Place` is a category, `(a|b c)` offers alternatives, `[a]` is optional, `leave*` is any regular form of the word and
`'('` is that symbol itself. The meaning is a constant, or a function with one argument for each category (None for
one left out; alternatives share their positions). It declines by returning None.
"""

import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct

from kb.query.terms import notation

Feature = str | tuple[str, float]
Symbol = tuple[str, int | None]  # a word, or a category with the position of its argument
Sequence = tuple[Symbol, ...]

UNLIKELY = "unlikely"  # a feature for readings that are possible but rare, so that they start out behind
FRAGMENT = "fragment"  # a feature for readings that lean on an earlier message, which may leave no telling word out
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


class Rule(Struct, frozen=True, eq=False):
    name: str
    category: str
    pattern: str
    meaning: Callable[..., Any]
    features: tuple[str, ...]
    place: str  # where it was declared, for error messages


def _first(*parts: Any) -> Any:
    return parts[0] if parts else True


def rule(category: str, pattern: str, meaning: Any = _first, *, name: str = "", unlikely: bool = False) -> Rule:
    """With no meaning given, the rule passes on that of its first category."""
    caller = sys._getframe(1)
    name = f"{category}: {name or (' '.join(pattern.split())[:48] if callable(meaning) else notation(meaning))}"
    return Rule(
        name,
        category,
        pattern,
        meaning if callable(meaning) else lambda *_: meaning,
        (name, UNLIKELY) if unlikely else (name,),
        f"{caller.f_code.co_filename}:{caller.f_lineno}",
    )


class Expansion(NamedTuple):
    sequences: list[Sequence]  # all that a rule accepts
    arguments: int  # of its meaning
    symbols: list[Symbol]


def expand(rule: Rule) -> Expansion:
    """A choice between single words stays one symbol, `a,b,c`, which keeps the sequences few."""
    symbols: list[Symbol] = []
    pattern = _WORD_CLASS.sub(lambda match: match[1] + match[2].replace("|", ",") + match[3], rule.pattern)
    pieces = _PIECE.findall(pattern)[::-1]

    def alternatives(position: int, closer: str | None) -> tuple[list[Sequence], int]:
        finished: list[Sequence] = []
        current: list[Sequence] = [()]
        at = furthest = position
        while (piece := pieces.pop() if pieces else None) != closer:
            if piece is None or piece in (")", "]"):
                raise GrammarError(f"{rule.place}: the brackets of {rule.pattern!r} do not match.")
            if piece == "|":
                finished += current
                current, at = [()], position
                continue
            if piece in _CLOSERS:
                options, at = alternatives(at, _CLOSERS[piece])
                options = [*options, ()] if piece == "[" else options
            elif piece[0] == "$" and len(piece) > 1:
                symbols.append((piece, at))
                options, at = [(symbols[-1],)], at + 1
            else:
                symbols.append((piece[1] if piece[0] == piece[-1] == "'" else piece, None))
                options = [(symbols[-1],)]
            current = options if current == [()] else [head + tail for head in current for tail in options]
            furthest = max(furthest, at)
        return finished + current, furthest

    sequences, arguments = alternatives(0, None)
    return Expansion(list(filter(None, sequences)), arguments, symbols)
