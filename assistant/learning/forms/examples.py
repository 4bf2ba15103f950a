"""The examples of forms, with their values placed in their texts."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from assistant.learning.examples import Example


class Unreachable(Exception):
    """No reading of an example could agree with its label. The message says why."""


class Piece(NamedTuple):
    """A value with the words before it. The last piece of a message has those alone."""

    before: str
    slot: str = ""
    value: str = ""


class FormExample(NamedTuple):
    form: str
    pieces: tuple[Piece, ...]
    is_request: bool = True  # and not more said of one

    @property
    def text(self) -> str:
        return "".join(piece.before + piece.value for piece in self.pieces)

    def places(self) -> Iterator[tuple[int, int, str]]:
        """Each value's offsets and slot."""
        end = 0
        for before, slot, value in self.pieces[:-1]:
            end += len(before) + len(value)
            yield end - len(value), end, slot


def is_of_a_form(example: Example) -> bool:
    return any(turn.label.get("form") for turn in example.turns)


def form_examples(example: Example) -> Iterator[FormExample]:
    """One for each turn that is labelled with a form. Raises `Unreachable`."""
    before = None
    for turn in example.turns:
        if (form := turn.label.get("form")) is not None:
            pieces = _pieces(turn.text, turn.label.get("slots") or {})
            yield FormExample(form, pieces, turn.is_new or form != before)
        before = form


def _pieces(text: str, slots: Mapping[str, str]) -> tuple[Piece, ...]:
    """The longest values are placed first, each where it is spelt most like its label."""
    places: list[tuple[int, int, str]] = []
    for slot, value in sorted(slots.items(), key=lambda pair: -len(pair[1])):
        pattern = r"\s+".join(map(re.escape, value.split()))
        whole = rf"(?<!\w){pattern}(?!\w)"
        found = (
            match.span() for each in (whole, f"(?i){whole}", f"(?i){pattern}") for match in re.finditer(each, text)
        )
        free = (span for span in found if all(span[1] <= start or end <= span[0] for start, end, _ in places))
        if not pattern or not (span := next(free, None)):
            raise Unreachable(f"the text does not have “{value}” for the slot {slot}")
        places.append((*span, slot))
    pieces, position = [], 0
    for start, end, slot in sorted(places):
        pieces.append(Piece(text[position:start], slot, text[start:end]))
        position = end
    return *pieces, Piece(text[position:])
