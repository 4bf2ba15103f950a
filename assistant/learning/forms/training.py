"""Trains the tagger of forms on their examples.

A logistic model picks the form, and the networks of `forms.network` score the values. Examples are recombined to make
more. The gazetteer leaves out an example's own values, which it would not have for a new message.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from assistant.assistant import Assistant
from assistant.encoder.lazy import open_encoder
from assistant.encoder.pretrained import WIDTH
from assistant.faults import InputError
from assistant.forms.form import SlotForm
from assistant.forms.marks import NAME, Gazetteer, Marked, Value, marked, value_mark
from assistant.forms.network import Array, Numbered, Weights, class_scores, initial_weights
from assistant.forms.tagger import (
    MAX_WORDS,
    VERSION,
    Learned,
    Packed,
    class_of,
    numbered,
    numbers_of,
    packed,
    slots_of,
    vectors_of,
)
from assistant.installed import installed_domains
from assistant.learning.examples import DEFAULT_NOW, Example, read_examples
from assistant.learning.forms.examples import FormExample, Unreachable, form_examples
from assistant.learning.forms.fitting import BATCH, CLASS_BATCH, fit_classes, fit_spans
from assistant.learning.forms.recombination import Recombiner
from kb.progress import Progress

ENOUGH = 1_400  # examples of a form, with their copies
MOST_COPIES = 20  # of one example
EPOCHS = 8
FEWEST_STEPS, MOST_STEPS = 120, 2_750
NETWORKS, ALL_STEPS = 3, 7_000  # fewer networks are trained where they would take more steps than that
MOST_OTHERS = 4_000
WITHOUT_GAZETTEER, WITHOUT_NAMES = 0.35, 0.08  # the share of rows that must do without each
KNOWN_VALUE = 2.0  # where the weight starts of a span's having filled the same slot in an example
LIKE_A_FORM = 0.25  # the chance from which one of Whichway's own messages to decline is left out
READING_SHARE = 0.15  # of the time


class Row(NamedTuple):
    message: Marked
    vectors: Array
    form: str = ""
    is_request: bool = True
    values: Sequence[Value] = ()


class FormTraining:
    def __init__(self, assistant: Assistant, encoder: Path | None, seed: int, progress: Progress) -> None:
        self._assistant, self._seed, self._progress, self._random = assistant, seed, progress, Random(seed)
        self._encoder = open_encoder(encoder) if encoder else None
        self.counts: dict[str, int] = {}  # of each form's examples that were used
        self.left_out: list[str] = []  # each example that was not, with the reason
        self._context = assistant.context(datetime.fromisoformat(DEFAULT_NOW))

    def run(self, examples: Sequence[Example]) -> Learned:
        """Turns with no `form` are examples of what no form is for. Raises `InputError`."""
        by_form: dict[str, list[FormExample]] = {}
        rows = []
        for number, example in enumerate(examples):
            for each, row in self._reached(example):
                by_form.setdefault(each.form, []).append(each)
                rows.append(row)
            self._progress("Reading the examples", READING_SHARE * number / len(examples))
        if not rows:
            raise InputError(f"No example of a form can be used. {self.left_out[0]}.")
        self.counts = {name: len(own) for name, own in by_form.items()}
        forms = {
            name: list(dict.fromkeys(it.slot for each in own for it in each.pieces[:-1]))
            for name, own in by_form.items()
        }
        gazetteer = Gazetteer()
        for row in rows:
            gazetteer.add(row.message, row.values)
        rows += filter(None, map(self._row, self._copies(by_form.values())))
        others = list(self._others(examples, min(MOST_OTHERS, 1_000 + len(rows))))
        doubtful = np.array([False] * len(rows) + [is_in_doubt for _, is_in_doubt in others])
        message_marks, classifier = self._classifier(
            rows + [row for row, _ in others], doubtful, numbers_of(list(forms))
        )
        marks, span_marks, networks = self._networks(rows, forms, gazetteer)
        samples = {name: _sample(own) for name, own in by_form.items()}
        width = WIDTH if self._encoder else 0
        return Learned(
            VERSION, forms, samples, width, gazetteer, marks, span_marks, networks, message_marks, packed(classifier)
        )

    def _reached(self, example: Example) -> list[tuple[FormExample, Row]]:
        found = []
        try:
            for each in form_examples(example):
                self._check(each, example.id)
                if not (row := self._row(each)):
                    raise Unreachable(f"a form's example needs from 1 to {MAX_WORDS} words")
                found.append((each, row))
        except Unreachable as reason:
            self.left_out.append(f"{example.id}: {reason}")
            return []
        return found

    def _check(self, example: FormExample, place: str) -> None:
        if not (form := next((domain for domain in self._assistant.domains if domain.name == example.form), None)):
            return
        if not isinstance(form, SlotForm):
            raise InputError(f"Example {place}: {example.form} is a domain of another kind. Give the form a new name.")
        for slot in (piece.slot for piece in example.pieces[:-1] if form.asked_by and piece.slot not in form.slots):
            raise InputError(f"Example {place}: the form {example.form} declares no slot {slot}.")

    def _copies(self, forms: Iterable[list[FormExample]]) -> Iterator[FormExample]:
        for examples in forms:
            recombiner = Recombiner(examples, self._random)
            copies = max(len(examples) // 3, min(MOST_COPIES * len(examples), ENOUGH - len(examples)))
            yield from recombiner.copies(copies)
            yield from recombiner.afterthoughts(max(30, (len(examples) + copies) // 10))

    def _read(self, text: str) -> Row | None:
        parser, context = self._assistant.parser, replace(self._context, text=text)
        tokens, _ = parser.rewrite(parser.language.tokenize(text), context)
        if not 0 < len({token.start for token in tokens}) <= MAX_WORDS:
            return None
        message = marked(parser.sentence(tokens, context), by_spelling=not self._encoder)
        return Row(message, vectors_of(message.words, self._encoder).astype(np.float16))

    def _row(self, example: FormExample) -> Row | None:
        """A value that begins or ends inside a word takes the whole word."""
        if not (row := self._read(example.text)):
            return None
        values: list[Value] = []
        for start, end, slot in example.places():
            free = range(values[-1][1] + 1 if values else 0, len(words := row.message.words))
            if inside := [at for at in free if words[at].start < end and start < words[at].end]:
                values.append((inside[0], inside[-1], slot))
        return row._replace(form=example.form, is_request=example.is_request, values=values)

    def _networks(
        self, rows: list[Row], forms: dict[str, list[str]], gazetteer: Gazetteer
    ) -> tuple[list[str], list[str], list[dict[str, Packed]]]:
        messages = [self._as_met(row, gazetteer) for row in rows]
        seen = {f"word {word}" for word, slots in gazetteer.words.items() if sum(slots.values()) > 1}
        found = Counter(mark for message in messages for own in message.marks for mark in own)
        marks = numbers_of([it for it, n in found.items() if (it in seen if it.startswith("word ") else n > 1)])
        slots = numbers_of(slots_of(forms))
        of_spans = (mark for message in messages for _, _, mark in message.span_marks)
        span_marks = numbers_of(list(dict.fromkeys((*map(value_mark, slots), *of_spans))))
        allowed = {form: np.array([slot in own for slot in slots]) for form, own in forms.items()}
        ready: list[Numbered] = []
        for row, message in zip(rows, messages, strict=True):
            values = np.array([(first, last, slots[slot]) for first, last, slot in row.values], int).reshape(-1, 3)
            ready.append(
                numbered(message, row.vectors, marks, span_marks)._replace(values=values, allowed=allowed[row.form])
            )
        steps, done, networks = min(MOST_STEPS, max(FEWEST_STEPS, EPOCHS * len(rows) // BATCH)), count(), []
        runs = min(NETWORKS, ALL_STEPS // steps) if slots else 0

        def on_step() -> None:
            self._progress("Learning the slots", READING_SHARE + (1 - READING_SHARE) * next(done) / (runs * steps))

        for number in range(runs):
            random = np.random.default_rng([abs(self._seed), number])
            weights = initial_weights(rows[0].vectors.shape[1], len(marks), len(span_marks), len(slots), random)
            weights["span marks"][: len(slots)] = KNOWN_VALUE * np.eye(len(slots))
            fit_spans(weights, ready, steps, random, on_step)
            networks.append(packed(weights))
        return list(marks), list(span_marks), networks

    def _as_met(self, row: Row, gazetteer: Gazetteer) -> Marked:
        """The network must not lean wholly on the gazetteer, nor on a knowledge base that may not be loaded."""
        message = row.message if self._random.random() < WITHOUT_GAZETTEER else gazetteer.mark(row.message, row.values)
        if self._random.random() >= WITHOUT_NAMES:
            return message
        marks = [[mark for mark in own if not mark.startswith(NAME)] for own in message.marks]
        return Marked(message.words, marks, [each for each in message.span_marks if not each[2].startswith(NAME)])

    def _others(self, examples: Sequence[Example], limit: int) -> Iterator[tuple[Row, bool]]:
        """What no form is for, by the files and by the domains' own examples. Each comes with whether it is in doubt,
        as one of their messages to decline is, since a new form may serve it."""
        paths = dict.fromkeys(
            path for domain in (*installed_domains(), *self._assistant.domains) for path in domain.examples
        )
        own = [each for path in paths for each in read_examples(path)]
        for at, example in enumerate((*examples, *self._random.sample(own, min(len(own), limit)))):
            for number, turn in enumerate(example.turns):
                if not turn.label.get("form") and (row := self._read(turn.text)):
                    is_in_doubt = bool(turn.label.get("decline")) and at >= len(examples)
                    yield row._replace(vectors=row.vectors[:1].copy(), is_request=not number), is_in_doubt

    def _classifier(self, rows: list[Row], doubtful: Array, forms: dict[str, int]) -> tuple[list[str], Weights]:
        """A rough one first picks out those of the doubtful rows that are like a form's, which are then left out."""
        found = [row.message.message_marks() for row in rows]
        known = numbers_of([mark for mark, n in Counter(mark for own in found for mark in own).items() if n > 2])
        marks = [[known[mark] for mark in own if mark in known] for own in found]
        vectors = np.stack([row.vectors[0] for row in rows]).astype(np.float32)
        classes = np.array([class_of(forms.get(row.form, -1), is_request=row.is_request) for row in rows])
        # Each form is drawn equally often, and what is for no form as often as all of them.
        sizes = np.bincount(classes, minlength=2 + 2 * len(forms))
        shares = (np.outer([len(forms), *[1] * len(forms)], [1, 0.25]).ravel() / np.maximum(sizes, 1))[classes]
        steps, shape = max(300, 6 * len(rows) // CLASS_BATCH), (len(known), len(sizes))
        rough = fit_classes(vectors, marks, classes, shares * np.where(doubtful, 0.1, 1), shape, 150, self._seed)
        for at in np.flatnonzero(doubtful):
            shares[at] *= np.exp(class_scores(rough, vectors[at], marks[at])[2::2]).sum() < LIKE_A_FORM
        return list(known), fit_classes(vectors, marks, classes, shares, shape, steps, self._seed)


def _sample(examples: Sequence[FormExample]) -> str:
    """A request of middling length, to suggest."""
    texts = sorted((each.text.strip() for each in examples if each.is_request), key=len)
    return texts[len(texts) // 3]
