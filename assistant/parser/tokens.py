"""The unit that a message is parsed in."""

from collections.abc import Sequence
from typing import NamedTuple

FULL_STOP = 2  # the pause at the end of a sentence


class Token(NamedTuple):
    word: str  # folded
    start: int  # offsets into the message
    end: int
    pause: int  # what stands before it: 0 nothing, 1 a comma or the like, 2 the end of a sentence
    mark: str = ""  # a colon before it, or a hyphen that joins it to the word before


def quote(text: str, tokens: Sequence[Token], start: int, end: int) -> str:
    """Those tokens as the user wrote them."""
    return text[tokens[start].start : tokens[end - 1].end]
