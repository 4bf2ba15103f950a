"""Wording that a user has taught: rules that rewrite a message into words that the grammars know.

They are made of words, not of any grammar's categories, so they work in every construction and outlast upgrades.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from assistant.domain import Json
from assistant.english.tokens import Token, quote, tokenize
from assistant.english.words import inflect, inflections
from assistant.parser.chart import TooComplex

MAX_REWRITTEN = 400  # words. Definitions could otherwise make a message many times longer than the longest allowed.

# How a wording was taught.
DEFINED, REPHRASED, CHOSEN = "definition", "rephrasing", "choice"
INDUCED = "conversation"  # worked out from what later turns confirmed, and so less sure than what was taught outright
RECALLED = "recall"  # only marks a message that brought back an earlier request

# For a message, where phrases of each type start and the furthest that each reaches: {("$Name", 2): 4}
Phrases = Mapping[tuple[str, int], int]
Words = tuple[str, ...]


class Annotating(Protocol):
    def phrases(self, tokens: Sequence[Token]) -> Phrases: ...

    def long_names(self, tokens: Sequence[Token]) -> list[range]: ...


class Wording(NamedTuple):
    """A part is a word, or a typed slot such as "$Name1" that both sides share."""

    said: Words
    means: Words
    how: str
    shown: str = ""

    @classmethod
    def from_json(cls, body: Json) -> "Wording":
        return cls(tuple(body["said"]), tuple(body["means"]), body["how"], body["shown"])

    def as_typed(self, said_in: str, meant_in: str = "") -> "Wording":
        """To be shown in the spelling and case that those texts have."""
        return self._replace(shown=f"“{_spelt(self.said, said_in)}” means “{_spelt(self.means, meant_in)}”")

    def __str__(self) -> str:
        return self.shown or self.as_typed("").shown


def is_slot(part: str) -> bool:
    return len(part) > 1 and part[0] == "$"


def _spelt(parts: Words, text: str) -> str:
    tokens = tokenize(text)
    typed, pieces = [token.word for token in tokens], []
    for are_slots, group in groupby(parts, is_slot):
        run = list(group)
        start = next((at for at in range(len(typed)) if typed[at : at + len(run)] == run), None)
        pieces.append(
            "…" if are_slots else " ".join(run) if start is None else quote(text, tokens, start, start + len(run))
        )
    return " ".join(pieces)


def in_force(wordings: Iterable[Wording]) -> dict[Words, Wording]:
    """Of two wordings for the same words the later holds, unless it was only induced."""
    found: dict[Words, Wording] = {}
    for wording in wordings:
        if wording.how != INDUCED or found.get(wording.said, wording).how == INDUCED:
            found[wording.said] = wording
    return found


class Phrasebook:
    def __init__(self, wordings: Iterable[Wording], is_known: Callable[[str], bool]) -> None:
        self.wordings, self._is_known = in_force(wordings), is_known
        # Each is filed under the start of its first word, which its inflections share. They are made when needed.
        self._by_start: dict[str, list[Wording]] = {}
        self._forms: dict[Wording, list[Wording]] = {}
        for wording in self.wordings.values():
            self._by_start.setdefault(_first_word(wording)[:2], []).append(wording)

    def apply(self, tokens: Sequence[Token], annotating: Annotating) -> tuple[list[Token], list[Wording]]:
        """The message rewritten, and the wordings that did so. New tokens point at the words that they replace.

        Raises `TooComplex`.
        """
        if not self.wordings or not (candidates := self._candidates([token.word for token in tokens])):
            return list(tokens), []
        typed = annotating.phrases(tokens) if any(is_slot(p) for form, _ in candidates for p in form.said) else {}
        names = annotating.long_names(tokens)
        rewritten: list[Token] = []
        used = []
        position = 0
        while position < len(tokens):
            for form, wording in candidates:
                found = _match(form, tokens, position, typed)
                if found and not any(_splits(name, position, found[0]) for name in names):
                    used.append(wording)
                    break
            else:
                found = position + 1, [tokens[position]]
            position, new = found
            rewritten += new
        if len(rewritten) > max(len(tokens), MAX_REWRITTEN):
            raise TooComplex
        return rewritten, used

    def _candidates(self, words: list[str]) -> list[tuple[Wording, Wording]]:
        """The forms that may match, each with its wording: the longest first, and as taught before inflected."""
        starts = dict.fromkeys(word[:2] for word in words)
        found = [
            (form, wording)
            for start in starts
            for wording in self._by_start.get(start, ())
            for form in self._forms_of(wording)
            if _first_word(form) in words
        ]
        return sorted(found, key=lambda entry: (-len(entry[0].said), entry[0] is not entry[1]))

    def _forms_of(self, wording: Wording) -> list[Wording]:
        if wording not in self._forms:
            self._forms[wording] = [wording, *_other_forms(wording, self._is_known)]
        return self._forms[wording]


def _splits(name: range, start: int, end: int) -> bool:
    """Whatever "salt" has been made to mean, Salt Lake City stays whole."""
    return name.start < start < name.stop or name.start < end < name.stop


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
    """Once "abut" means "border", "abutting" means "bordering", and the other way round."""
    if len(wording.said) > 1 or len(wording.means) > 1:
        return
    (said,), (means,) = wording.said, wording.means
    stems = [said]
    for ending in ("s", "ing", "ed"):
        if said.endswith(ending) and (base := next(filter(is_known, _stems(means, ending)), None)):
            stems, means = _stems(said, ending), base
            break
    for stem in stems:
        for form in sorted(inflections(stem)):
            if not is_known(form) and (like := inflect(means, like=form, of=stem, is_known=is_known)):
                yield Wording((form,), (like,), wording.how)


def _stems(word: str, ending: str) -> list[str]:
    """The words of which this could be the form with that ending."""
    cut = word.removesuffix(ending)
    stems = (cut, f"{cut}e", cut[:-1], f"{cut[:-2]}y") if cut != word else ()
    return [stem for stem in stems if len(stem) > 2 and word in inflections(stem)]
