"""What `train` learns of forms: which one a message is for, and which of its spans fill which slots. It only scores."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct, convert, to_builtins

from assistant.encoder.lazy import Encode, open_encoder
from assistant.encoder.pretrained import WIDTH
from assistant.forms.marks import Gazetteer, Marked, Word, marked
from assistant.forms.network import Array, Numbered, Weights, class_scores, span_chances, span_scores
from assistant.parser.model import ModelError
from assistant.parser.sentence import Sentence

VERSION = 1  # of the marks and of the networks' layout
MAX_WORDS = 60  # the work grows with the cube of a message's length
WORTH_TRYING = 1e-4  # the chance of a span
MAX_SPANS = 24
# The classes of message come in pairs, of an opening and of more said later: first for no form, and then for each.
OPENING = 0


class Packed(Struct):
    """An array in half precision."""

    shape: tuple[int, ...]
    content: bytes


class Learned(Struct):
    """A tagger as a model file holds it."""

    version: int
    forms: dict[str, list[str]]  # each with its slots
    samples: dict[str, str]
    width: int  # of the encoder's vectors; 0 if it does without them
    gazetteer: Gazetteer
    marks: list[str]
    span_marks: list[str]
    networks: list[dict[str, Packed]]  # whose scores are averaged
    message_marks: list[str]
    classifier: dict[str, Packed]

    def to_json(self) -> Any:
        return to_builtins(self)


def packed(weights: Weights) -> dict[str, Packed]:
    return {name: Packed(array.shape, array.astype("<f2").tobytes()) for name, array in weights.items()}


def _unpacked(arrays: Mapping[str, Packed]) -> Weights:
    return {name: np.frombuffer(it.content, "<f2").reshape(it.shape).astype(np.float32) for name, it in arrays.items()}


def slots_of(forms: Mapping[str, Sequence[str]]) -> list[str]:
    """Forms that give a slot the same name learn it together."""
    return sorted({slot for slots in forms.values() for slot in slots})


def class_of(form: int, *, is_request: bool) -> int:
    """With -1 for no form."""
    return 2 * form + 2 + (not is_request)


def numbers_of(names: Sequence[str]) -> dict[str, int]:
    return {name: at for at, name in enumerate(names)}


def vectors_of(words: Sequence[Word], encoder: Encode | None) -> Array:
    """The whole message's, and then each word's."""
    if encoder is None:
        return np.zeros((len(words) + 1, 0), np.float32)
    return encoder([word.folded for word in words], [word.pause for word in words])


def numbered(message: Marked, vectors: Array, marks: Mapping[str, int], span_marks: Mapping[str, int]) -> Numbered:
    of_words = [(at, marks[mark]) for at, own in enumerate(message.marks) for mark in own if mark in marks]
    of_spans = [(first, last, span_marks[mark]) for first, last, mark in message.span_marks if mark in span_marks]
    return Numbered(vectors[1:], np.array(of_words, int).reshape(-1, 2), np.array(of_spans, int).reshape(-1, 3))


class Tagged(NamedTuple):
    """A span that may be a slot's value."""

    first: Word
    last: Word
    end: int  # the token after it
    slot: str
    score: float


class Tagger:
    def __init__(self, stored: Any, encoder: Path | None) -> None:
        """`stored` is the part of a model file. Raises `ModelError`."""
        try:
            self.learned = learned = convert(stored, Learned)
            self.networks, self.classifier = list(map(_unpacked, learned.networks)), _unpacked(learned.classifier)
        except ValueError as error:
            raise ModelError(f"The forms in the weights file cannot be read: {error}. Train them again.") from error
        if learned.version != VERSION or learned.width not in (0, WIDTH):
            raise ModelError("The forms in the weights file were trained by another release. Train them again.")
        if learned.width and not encoder:
            raise ModelError("The forms in the weights file need the encoder. `whichway encoder get` fetches it.")
        self._folder = encoder if learned.width else None
        self.slots, self.forms = numbers_of(slots_of(learned.forms)), numbers_of(list(learned.forms))
        self.marks, self.span_marks = numbers_of(learned.marks), numbers_of(learned.span_marks)
        self.message_marks = numbers_of(learned.message_marks)
        self._last: Tagging | None = None

    @cached_property
    def encoder(self) -> Encode | None:
        return open_encoder(self._folder) if self._folder else None

    def tag(self, sentence: Sentence) -> "Tagging | None":
        """None for a message that is empty or too long. All the forms share one tagging."""
        if not (self._last and self._last.sentence is sentence):
            message = marked(sentence, by_spelling=not self.learned.width)
            self._last = Tagging(self, sentence, message) if 0 < len(message.words) <= MAX_WORDS else None
        return self._last


class Tagging:
    def __init__(self, tagger: Tagger, sentence: Sentence, message: Marked) -> None:
        self.sentence, self._tagger, self._message = sentence, tagger, message
        self._vectors, known = vectors_of(message.words, tagger.encoder), tagger.message_marks
        marks = [known[mark] for mark in message.message_marks() if mark in known]
        self._classes = class_scores(tagger.classifier, self._vectors[0], marks)

    def odds(self, form: str) -> tuple[float, float]:
        """That it is a request for the form, and that it says more of one. Both are in log units, against no form.

        More is weighed against a new subject alone: "tomorrow at 8" is as much like a follow-up to a trip.
        """
        own, classes = class_of(self._tagger.forms[form], is_request=True), self._classes
        return float(classes[own] - np.logaddexp(*classes[:2])), float(classes[own + 1] - classes[OPENING])

    def best_odds(self) -> float:
        return max(self.odds(form)[0] for form in self._tagger.forms)

    def spans(self, form: str) -> list[Tagged]:
        """The likeliest values of the form's slots."""
        words, slots = self._message.words, self._tagger.learned.forms[form]
        if not slots:
            return []
        scores = self._scores[..., [self._tagger.slots[slot] for slot in slots]]
        chances = span_chances(scores[None])[0]
        found = sorted(map(tuple, np.argwhere(chances > WORTH_TRYING)), key=chances.__getitem__, reverse=True)
        ends = [*(word.token for word in words[1:]), len(self.sentence.tokens)]
        return [
            Tagged(words[first], words[last], ends[last], slots[slot], float(scores[first, last, slot]))
            for first, last, slot in found[:MAX_SPANS]
        ]

    @cached_property
    def _scores(self) -> Array:
        tagger = self._tagger
        row = numbered(tagger.learned.gazetteer.mark(self._message), self._vectors, tagger.marks, tagger.span_marks)
        return np.mean([span_scores(weights, [row])[0][0] for weights in tagger.networks], axis=0)
