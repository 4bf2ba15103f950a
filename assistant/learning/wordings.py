"""Wording that a user has taught: rules that rewrite a message into words that the grammars know.

They are made of words, not of any grammar's categories, so they work in every construction and outlast upgrades.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from assistant.domain import Json
from assistant.english.tokens import Token
from assistant.english.words import inflect, inflections

INDUCED = "conversation"  # worked out from what later turns confirmed, and so less sure than what was taught outright

# For a message, where phrases of each type start and the furthest that each reaches: {("$Name", 2): 4}
Phrases = Mapping[tuple[str, int], int]


class Wording(NamedTuple):
    """A part is a word, or a typed slot such as "$Name1" that both sides share."""

    said: tuple[str, ...]
    means: tuple[str, ...]
    how: str

    @classmethod
    def from_json(cls, body: Json) -> "Wording":
        return cls(tuple(body["said"]), tuple(body["means"]), body["how"])

    def __str__(self) -> str:
        said, means = (" ".join("…" if is_slot(part) else part for part in side) for side in self[:2])
        return f"“{said}” means “{means}”"


def is_slot(part: str) -> bool:
    return len(part) > 1 and part[0] == "$"


class Phrasebook:
    def __init__(self, wordings: Iterable[Wording], is_known: Callable[[str], bool]) -> None:
        """Of two wordings for the same words the later holds, unless it was only induced."""
        self.wordings: dict[tuple[str, ...], Wording] = {}
        for wording in wordings:
            if wording.how != INDUCED or self.wordings.get(wording.said, wording).how == INDUCED:
                self.wordings[wording.said] = wording
        self._by_word: dict[str, list[tuple[Wording, Wording]]] = {}
        for wording in sorted(self.wordings.values(), key=lambda wording: -len(wording.said)):
            self._by_word.setdefault(_first_word(wording), []).append((wording, wording))
        for wording in self.wordings.values():
            for form in _other_forms(wording, is_known):
                self._by_word.setdefault(form.said[0], [(form, wording)])

    def apply(self, tokens: Sequence[Token], phrases: Callable[[], Phrases]) -> tuple[list[Token], list[Wording]]:
        """The message rewritten, and the wordings that did so. New tokens point at the words that they replace."""
        candidates = [entry for word in dict.fromkeys(t.word for t in tokens) for entry in self._by_word.get(word, ())]
        if not candidates:
            return list(tokens), []
        typed = phrases() if any(is_slot(part) for form, _ in candidates for part in form.said) else {}
        rewritten: list[Token] = []
        used = []
        position = 0
        while position < len(tokens):
            matches = ((_match(form, tokens, position, typed), wording) for form, wording in candidates)
            found, wording = next((entry for entry in matches if entry[0]), (None, None))
            position, new = found or (position + 1, [tokens[position]])
            rewritten += new
            used += [wording] if wording else []
        return rewritten, used


def _first_word(wording: Wording) -> str:
    return next(part for part in wording.said if not is_slot(part))


def _match(wording: Wording, tokens: Sequence[Token], start: int, typed: Phrases) -> tuple[int, list[Token]] | None:
    position, slots = start, {}
    for part in wording.said:
        if is_slot(part) and (end := typed.get((part.rstrip("0123456789"), position))):
            slots[part], position = tokens[position:end], end
        elif position < len(tokens) and tokens[position].word == part:
            position += 1
        else:
            return None
    first, last = tokens[start], tokens[position - 1]
    new = [token for part in wording.means for token in slots.get(part) or [Token(part, first.start, last.end, 0)]]
    return position, [new[0]._replace(pause=first.pause), *new[1:]]


def _other_forms(wording: Wording, is_known: Callable[[str], bool]) -> Iterator[Wording]:
    """Once "abut" means "border", "abutting" means "bordering"."""
    if len(wording.said) > 1 or len(wording.means) > 1:
        return
    said, means = wording.said[0], wording.means[0]
    if means.endswith("s") and said.endswith("s"):
        singular = next((stem for stem in (means[:-1], f"{means[:-3]}y", means[:-2]) if is_known(stem)), None)
        said, means = (said[:-1], singular) if singular else (said, means)
    for form in sorted(inflections(said)):
        if not is_known(form) and (like := inflect(means, like=form, of=said, is_known=is_known)):
            yield Wording((form,), (like,), wording.how)
