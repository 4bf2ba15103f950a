"""Trains the learned reader, and then the weights by which its scores enter the model.

Those weights are fitted on examples that neither the reader nor the rest of the model has seen, since both are far
surer of their own training data than they should be of new wording.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from assistant.assistant import Assistant
from assistant.encoder.reader import Reader, Row
from assistant.learning.examples import Example
from assistant.learning.learner import Case, Optimizer, averaged, case_of
from assistant.learning.rows import recombined
from assistant.learning.trials import trials
from assistant.parser.confidence import CONFIDENCE, signs
from assistant.parser.evidence import PREFIX
from assistant.parser.model import Model
from assistant.parser.parser import QUICK
from assistant.parser.reading import rivals_among

EPOCHS, EPOCHS_WITH_ALL = 10, 1
ROUNDS = 2  # of parsing the held-out examples, since what is found depends on the weights
RATE = 0.1
CHUNK = 25
REST = "the rest"  # stands for all the features that are held fixed


class ReaderTraining:
    def __init__(self, encoder: Path, output: Path, pool: Executor, seed: int, step: Callable[[str], None]) -> None:
        self._encoder, self._output, self._pool, self._seed, self._step = encoder, output, pool, seed, step

    def fit_network(self, rows: Sequence[Row]) -> None:
        from assistant.encoder.network import Trainer, labels_of

        self._rows = [*rows, *recombined(rows, rows, self._seed)]
        self._vectors = self._encoded(self._rows)
        self._trainer = Trainer(labels_of(rows), self._seed)
        self._step("Training the reader")
        self._trainer.fit(self._rows, self._vectors, EPOCHS, 1.0)
        self._trainer.save(self._output)

    def finish_network(self, held_out: Sequence[Row]) -> None:
        """Takes in the rows that were held out, among as many of the others."""
        more = [*held_out, *recombined(held_out, self._rows, self._seed)]
        rows, vectors = [*self._rows, *more * 2], [*self._vectors, *self._encoded(more) * 2]
        self._trainer.fit(rows, vectors, EPOCHS_WITH_ALL, 0.15)
        self._trainer.save(self._output)

    def fit_weights(self, held_out: Sequence[Example], home: Path, model: Model) -> dict[str, float]:
        """Those of the reader's features and of the confidence. `model` has not been trained on the examples."""
        fitted: dict[str, float] = {}
        for _ in range(ROUNDS):
            self._step("Weighing the reader's scores")
            now = Model(model.weights | fitted, model.temperature)
            chunks = [held_out[start : start + CHUNK] for start in range(0, len(held_out), CHUNK)]
            found = list(self._pool.map(_cases, chunks, repeat((home, self._encoder, self._output)), repeat(now)))
            start = {name: weight for name, weight in now.weights.items() if name.startswith((PREFIX, CONFIDENCE))}
            for cases in (list(chain.from_iterable(each)) for each in zip(*found, strict=True)):
                weights = averaged([Optimizer(start | {REST: 1.0}, self._seed, RATE, fixed=(REST,))], cases, 12, 6)
                fitted |= {name: weights.get(name, 0.0) for case in cases for each in case.vectors for name in each}
            fitted.pop(REST, None)
        return fitted

    def _encoded(self, rows: Sequence[Row]) -> list[Any]:
        self._step("Encoding the examples")
        chunks = [[row.inputs[:2] for row in rows[start : start + 500]] for start in range(0, len(rows), 500)]
        return list(chain.from_iterable(self._pool.map(_encode, chunks, repeat(self._encoder))))


@cache
def _encoder(folder: Path) -> Any:
    from assistant.encoder.pretrained import Encoder

    return Encoder(folder)


def _encode(messages: Sequence[Any], folder: Path) -> list[Any]:
    return [_encoder(folder)(words, pauses).astype("float16") for words, pauses in messages]


@cache
def _assistant(home: Path, encoder: Path, network: Path, kb: Path | None) -> Assistant:
    assistant = Assistant(home=home, kb=kb, model=Model())
    assistant.parser.reader = Reader(encoder, network)
    return assistant


def _cases(examples: Sequence[Example], paths: tuple[Path, Path, Path], model: Model) -> tuple[list[Case], list[Case]]:
    """For ranking the readings, and for the confidence in the best."""
    ranking, confidence = [], []
    for example in examples:
        assistant = _assistant(*paths, example.kb)
        assistant.parser.model.weights, assistant.parser.model.temperature = model.weights, model.temperature
        for trial in trials(assistant.parser, assistant.context(example.now), example, QUICK._replace(margin=9.0)):
            if not any(PREFIX in str(note) for note in trial.readings[0].notes):
                continue
            if case := case_of(trial.readings, trial.right):
                ranking.append(Case([_free(vector, model) for vector in case.vectors], case.right))
            if (best := rivals_among(trial.readings)[0]).reading.domain:
                is_right = next(
                    ok for each, ok in zip(trial.readings, trial.right, strict=True) if each is best.reading
                )
                confidence.append(Case([signs(best), {}], [is_right, not is_right]))
    return ranking, confidence


def _free(vector: Mapping[str, float], model: Model) -> dict[str, float]:
    """The reader's features, and the score of the rest, as the model's temperature will scale them."""
    own = {name: amount for name, amount in vector.items() if name.startswith(PREFIX)}
    rest = math.fsum(model.weights.get(name, 0.0) * amount for name, amount in vector.items() if name not in own)
    return {name: amount / model.temperature for name, amount in (own | {REST: rest}).items()}
