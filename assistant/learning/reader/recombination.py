"""Makes more rows for the reader from the parts of those that the examples give."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assistant.learning.reader.rows import Roles, Row
from assistant.parser.evidence import Inputs
from assistant.parser.tags import (
    PASSING,
)

SWAPPED = 0.7  # the share of names that recombination replaces
SPLICED = 0.45  # and of rows that it adds a remark to
AT_THE_START = 0.4  # the share of those remarks that come first
_OF_THE_CONTEXT = ("mentioned", "held as")  # marks


class Word(NamedTuple):
    word: str
    pause: int
    marks: list[str]
    roles: Roles


def recombined(rows: Sequence[Row], sources: Sequence[Row], seed: int) -> Iterator[Row]:
    """Each row with names and days swapped for others of their kind, and perhaps a remark added (Jia and Liang)."""
    chance, pieces = random.Random(seed), dict[str, list[list[Word]]]()
    for words in map(_words, sources):
        for kind, start, end in _pieces(words):
            pieces.setdefault(kind, []).append(words[start:end])
    for row in rows:
        words = _words(row)
        for kind, start, end in reversed(list(_pieces(words))):
            if kind != PASSING and chance.random() < SWAPPED and kind in pieces:
                old, new = words[start], chance.choice(pieces[kind])
                kept = [mark for mark in old.marks if mark.startswith(_OF_THE_CONTEXT)]
                words[start:end] = [
                    _paused(each, 0 if at else old.pause, kept)._replace(roles=old.roles) for at, each in enumerate(new)
                ]
        if chance.random() < SPLICED and PASSING in pieces:
            remark, pause = (
                [_paused(each, each.pause) for each in chance.choice(pieces[PASSING])],
                chance.choice((0, 1, 1, 2)),
            )
            first, second = (remark, words) if chance.random() < AT_THE_START else (words, remark)
            words = [_paused(first[0], 0, None), *first[1:], _paused(second[0], pause, None), *second[1:]]
        if words != _words(row):
            inputs = Inputs(
                [w.word for w in words], [w.pause for w in words], [w.marks for w in words], *row.inputs[3:]
            )
            yield Row(inputs, [each.roles for each in words], row.tags)


def _words(row: Row) -> list[Word]:
    return list(map(Word, row.inputs.words, row.inputs.pauses, row.inputs.marks, row.roles))


def _paused(word: Word, pause: int, context: Sequence[str] | None = ()) -> Word:
    """With that pause before it, and unless `context` is None, with those marks of the conversation for its own."""
    dropped = ("pause", *(() if context is None else _OF_THE_CONTEXT))
    marks = [mark for mark in word.marks if not mark.startswith(dropped)]
    return word._replace(pause=pause, marks=[*marks, f"pause {pause}", *(context or ())])


def _pieces(words: list[Word]) -> Iterator[tuple[str, int, int]]:
    """The names and days, by kind, and any whole remark at either end. They do not overlap."""
    kinds = [_kind(word) for word in words]
    start = 0
    for end in range(1, len(words) + 1):
        goes_on = end < len(words) and kinds[end] == kinds[start]
        if goes_on and (kinds[start] == PASSING or any(mark.startswith("within") for mark in words[end].marks)):
            continue
        is_at_an_end = (start == 0) != (end == len(words)) and end - start > 2
        is_whole = not any(
            mark.startswith("within") for word in (words[start], *words[end : end + 1]) for mark in word.marks
        )
        if kinds[start] and (is_at_an_end if kinds[start] == PASSING else is_whole):
            yield kinds[start], start, end
        start = end


def _kind(word: Word) -> str:
    if word.roles == Roles((PASSING,)):
        return PASSING
    if "class name" in word.marks:
        return next((mark for mark in word.marks if mark.startswith("kind ")), "")
    return "day" if "$Day" in word.marks and "".join(word.roles.among).endswith("date") else ""
