"""Finds the stored texts that a message's words may stand for."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from domains.database.naming import singular
from domains.database.schema import Column
from kb.query.spelling import name_key

MAX_LETTERS = 80  # of a value that is found by name
MAX_WORDS = 8
MAX_PARTIAL = 3  # values of one column that a part of a name may stand for

How = Literal["exact", "plural", "misspelt", "part"]


class Hit(NamedTuple):
    column: Column
    value: str
    how: How
    rivals: int = 1  # the values of its column that fit as well


def key_of(text: str) -> str:
    """The same for any case, accents, spacing and punctuation."""
    return name_key(text).removeprefix("the ").replace(" ", "")


class Values:
    def __init__(self, texts: Iterable[tuple[Column, str]]) -> None:
        self._whole: dict[str, list[tuple[Column, str]]] = {}
        self._parts: dict[str, dict[Column, list[str]]] = {}
        for column, text in texts:
            if len(text) <= MAX_LETTERS and (key := key_of(text)):
                self._whole.setdefault(key, []).append((column, text))
                words = name_key(text).split()
                runs = ("".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words) - size + 1))
                for part in {*runs} - {key} if len(words) <= MAX_WORDS else ():
                    self._parts.setdefault(part, {}).setdefault(column, []).append(text)
        self._by_initial: dict[str, list[str]] = {}
        for key in self._whole:
            self._by_initial.setdefault(key[0], []).append(key)

    def find(self, phrase: str, *, may_be_misspelt: bool = False) -> list[Hit]:
        if not (key := key_of(phrase)):
            return []
        hits = [Hit(*each, "exact") for each in self._whole.get(key, ())]
        for other in {singular(key), f"{key}s" if len(key) > 2 else key} - {key}:
            hits += [Hit(*each, "plural") for each in self._whole.get(other, ())]
        for column, texts in (self._parts.get(key) or self._parts.get(singular(key), {})).items():
            hits += [Hit(column, text, "part", len(texts)) for text in texts[:MAX_PARTIAL]]
        if may_be_misspelt and not hits and len(key) > 3 and not any(map(str.isdigit, key)):
            keys, edits = self._by_initial.get(key[0], []), 1 + (len(key) > 7)
            for near, *_ in process.extract(key, keys, scorer=OSA.distance, score_cutoff=edits, limit=3):
                hits += [Hit(*each, "misspelt") for each in self._whole[near]]
        return hits

    def spellings(self, column: Column, value: str) -> Sequence[str]:
        """The column's values that differ from it only in case or in spaces at the ends."""
        alike = (text for each, text in self._whole.get(key_of(value), ()) if each is column)
        return [text for text in alike if text.strip().casefold() == value.strip().casefold()] or [value]
