"""The unit that a message is parsed in."""

from collections.abc import Sequence
from typing import NamedTuple

COMMA, FULL_STOP = 1, 2  # the pauses inside a sentence and at its end


class Token(NamedTuple):
    word: str  # folded
    start: int  # offsets into the message
    end: int
    pause: int  # what stands before it, or 0
    mark: str = ""  # a colon before it, or a hyphen that joins it to the word before


def quote(text: str, tokens: Sequence[Token], start: int, end: int) -> str:
    """Those tokens as the user wrote them."""
    return text[tokens[start].start : tokens[end - 1].end]
