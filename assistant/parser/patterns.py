"""Reads the pattern of a rule. `assistant.parser.rules` describes the notation."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from sys import intern
from typing import TypeAlias

from assistant.parser.rules import GrammarError, Rule

# A category with the position of its argument, or a terminal: one word, or a choice of single words, as "a,b,c".
Symbol = tuple[str, int | None]
Sequence: TypeAlias = "tuple[Symbol | Choice, ...]"
Choice: TypeAlias = list[Sequence]  # with an empty one where it is optional

_NAME = r"'[()*]'|[^\s()\[\]|]+"
_WORDS = r"(?:[^\s()\[\]|$]+\|)*+[^\s()\[\]|$]++"
_PIECE = re.compile(rf"\({_WORDS}\)|\[{_WORDS}\]|{_NAME}|[()\[\]|]")
_CLOSERS = {"(": ")", "[": "]"}


def read_pattern(rule: Rule) -> tuple[Sequence, int]:
    """With the number of arguments that the rule's meaning takes."""
    options, arguments = _alternatives(rule, iter(_PIECE.findall(rule.pattern)), 0, None)
    return (options,) if len(options) > 1 else options[0], arguments


def names_in(rules: Iterable[Rule]) -> set[str]:
    """The words and categories of their patterns. This is far quicker than reading those."""
    return set(map(_unquoted, set(re.findall(_NAME, " ".join([rule.pattern for rule in rules])))))


def terminals_in(rules: Iterable[Rule]) -> Iterable[str]:
    pieces = dict.fromkeys(_PIECE.findall(" ".join([rule.pattern for rule in rules])))
    return dict.fromkeys(map(_terminal, filter(_of_words, pieces)))


def is_a_category(name: str) -> bool:
    return name[0] == "$" and len(name) > 1


def openings(sequence: Sequence) -> list[tuple[Symbol | None, Sequence]]:
    """Each symbol that can come first, with what then remains. None stands for the end."""
    if not sequence:
        return [(None, ())]
    first, rest = sequence[0], sequence[1:]
    if not isinstance(first, list):
        return [(first, rest)]
    found = []
    for option in first:
        found += openings(option + rest)
    return found


def _alternatives(rule: Rule, pieces: Iterator[str], position: int, closer: str | None) -> tuple[Choice, int]:
    """Takes the pieces up to the closer. Gives the next argument's position too."""
    finished: Choice = []
    current: list[Symbol | Choice] = []
    at = furthest = position
    while (piece := next(pieces, None)) != closer:
        if piece is None or piece in (")", "]"):
            raise GrammarError(f"{rule.place}: the brackets of {rule.pattern!r} do not match.")
        if words := _of_words(piece):
            current.append(words)
        elif piece == "|":
            finished.append(tuple(current))
            current, at, furthest = [], position, max(furthest, at)
        elif piece in _CLOSERS:
            options, at = _alternatives(rule, pieces, at, _CLOSERS[piece])
            options += [()] if piece == "[" else []
            current += (options,) if len(options) > 1 else options[0]
        else:
            current.append((intern(piece), at))
            at += 1
    return [*finished, tuple(current)], max(furthest, at)


@cache
def _of_words(piece: str) -> Symbol | Choice | None:
    """What a piece such as `go`, `(a|an)` or `[the]` stands for. None for a category, a bracket or a bar."""
    if piece in "()[]|" or is_a_category(piece):
        return None
    symbol = _terminal(piece), None
    return [(symbol,), ()] if piece[0] == "[" else symbol


def _terminal(piece: str) -> str:
    """A choice between single words becomes one symbol, which keeps the trie small."""
    words = piece[1:-1] if piece[0] in _CLOSERS else piece
    return intern(",".join(map(_unquoted, words.split("|"))) if "'" in words else words.replace("|", ","))


def _unquoted(name: str) -> str:
    return name[1] if len(name) == 3 and name[0] == name[2] == "'" else name
