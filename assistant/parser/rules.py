"""The notation in which grammars are written.

    rule("Phrase", "(leave*|depart*) [from] $Place", lambda place: ...)

`$Place` is a category, `(a|b c)` offers alternatives, `[a]` is optional, `leave*` is any regular form of the word and
`'('` is that symbol itself. The meaning is a constant, or a function with one argument for each category (None for
one left out; alternatives share their positions). It declines by returning None.
"""

import sys
from collections.abc import Callable, Iterable
from types import CodeType
from typing import Any, NamedTuple

from msgspec import Struct

from kb.query.terms import notation

Feature = str | tuple[str, float]

UNLIKELY = "unlikely"  # a feature for readings that are possible but rare, so that they start out behind
LONG_SHOT = "long shot"  # a feature for readings that go against the wording, unless the reader bears them out
FRAGMENT = "fragment"  # a feature for readings that lean on an earlier message, which may leave no telling word out
OBJECTION = "objection"  # a feature of an outcome that only says why the request cannot be met as it stands
TELLTALE = "telltale"  # a feature for wording that can hardly mean anything else. Its value is how far ahead it starts
EMPTY_ANSWER, LONG_ANSWER = "empty answer", "very long answer"  # features of an outcome
GUESS = "guess"  # a feature for readings that are never taken without asking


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


class Place(Struct, frozen=True):
    """Where something was declared, for error messages. Finding the line is slow, so that waits until it is printed."""

    code: CodeType
    offset: int  # in its bytecode

    def __str__(self) -> str:
        line = next(line for _, end, line in self.code.co_lines() if end > self.offset)
        return f"{self.code.co_filename}:{line}"


def place_of_call() -> Place:
    """That from which the caller was called."""
    frame = sys._getframe(2)
    return Place(frame.f_code, frame.f_lasti)


class Rule(Struct, frozen=True, eq=False):
    name: str
    category: str
    pattern: str
    meaning: Callable[..., Any]
    features: tuple[str, ...]
    place: Place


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
