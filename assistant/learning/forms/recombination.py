"""Makes more examples of a form from the parts of those that are given."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, islice
from random import Random

from assistant.english.words import FUNCTION_WORDS, common_words
from assistant.learning.forms.examples import FormExample, Piece

# The chance that a copy has each change.
CROSSED, EXTENDED, SWAPPED, REWORDED, LOWER_CASE = 0.5, 0.3, 0.8, 0.6, 0.08
_CORRECTIONS = ("make it", "make that", "actually", "no,", "change it to", "sorry,", "what about", "and", "i meant")


class Recombiner:
    """Makes copies of one form's examples, after Jia and Liang (2016)."""

    def __init__(self, examples: Sequence[FormExample], random: Random) -> None:
        self._examples, self._random = examples, random
        self._values: dict[str, list[str]] = {}
        self._endings: dict[str, list[tuple[Piece, ...]]] = {}  # what follows each slot
        self._additions = [piece for each in examples for piece in each.pieces[1:-1] if piece.before.strip()]
        for each in examples:
            for at, piece in enumerate(each.pieces[:-1]):
                self._values.setdefault(piece.slot, []).append(piece.value)
                self._endings.setdefault(piece.slot, []).append(each.pieces[at + 1 :])
        # The share of values that were seen once is the chance that the next is new (Good, 1953).
        counts = {slot: list(Counter(map(str.lower, values)).values()) for slot, values in self._values.items()}
        self._novelty = {slot: each.count(1) / sum(each) for slot, each in counts.items()}

    def copies(self, count: int) -> Iterator[FormExample]:
        for example in islice(cycle(self._random.sample(self._examples, len(self._examples))), count):
            pieces = tuple(map(self._revalued, self._extended(self._crossed(example.pieces))))
            if self._happens(LOWER_CASE):
                pieces = tuple(Piece(before.lower(), slot, value.lower()) for before, slot, value in pieces)
            yield example._replace(pieces=pieces)

    def afterthoughts(self, count: int) -> Iterator[FormExample]:
        """One value with the last words before it, as it might be said to add to a request or to change it."""
        for copy in (copy for copy in self.copies(count) if len(copy.pieces) > 1):
            at = self._random.randrange(len(copy.pieces) - 1)
            (before, slot, value), (after, _, _) = copy.pieces[at : at + 2]
            opening = [self._random.choice(_CORRECTIONS)] * self._happens(0.6)
            cue = [word for word in before.split()[-2:] if at or word.lower() in FUNCTION_WORDS]
            cue = [word for word in cue if word.isalpha()][self._random.choice((0, 0, 1)) :]
            noun = [word for word in after.split()[:1] if word.isalpha() and word.lower() not in FUNCTION_WORDS]
            closing = noun[: self._happens(0.7)] + ["instead"] * self._happens(0.15)
            last = Piece("".join(f" {word}" for word in closing))
            yield FormExample(copy.form, (Piece("".join(f"{it} " for it in opening + cue), slot, value), last), False)

    def _crossed(self, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        """Goes on from one of its values as another example does."""
        for _ in range(10 if len(pieces) > 1 and self._happens(CROSSED) else 0):
            at = self._random.randrange(len(pieces) - 1)
            crossed = pieces[: at + 1] + self._random.choice(self._endings[pieces[at].slot])
            if len({piece.slot for piece in crossed}) == len(crossed):
                return crossed
        return pieces

    def _extended(self, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        """With one more slot, as another example has it."""
        if len(pieces) > 1 and self._additions and self._happens(EXTENDED):
            added = self._random.choice(self._additions)
            if all(piece.slot != added.slot for piece in pieces):
                at = self._random.choice(
                    [at for at, it in enumerate(pieces) if at and (it.before.strip() or not it.slot)]
                )
                return *pieces[:at], added, *pieces[at:]
        return pieces

    def _revalued(self, piece: Piece) -> Piece:
        if not piece.slot:
            return piece
        value = self._random.choice(self._values[piece.slot]) if self._happens(SWAPPED) else piece.value
        if self._happens(REWORDED * self._novelty[piece.slot]):
            value = re.sub(r"[^\W\d_]{3,}", self._reworded, value)
        return piece._replace(value=value)

    def _reworded(self, match: re.Match[str]) -> str:
        """Mostly another word of the same topic."""
        word, topics = match[0].lower(), common_words().topics
        if word in FUNCTION_WORDS or word not in topics or not self._happens(0.7):
            return match[0]
        other = self._random.choice(_words_by_topic().get(topics[word], [word]))
        return other.title() if match[0][0].isupper() else other

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance


@cache
def _words_by_topic() -> dict[str, list[str]]:
    (frequencies, topics), found = common_words(), dict[str, list[str]]()
    for word, topic in topics.items():
        if frequencies[word] >= 3 and word not in FUNCTION_WORDS:
            found.setdefault(topic, []).append(word)
    return found
