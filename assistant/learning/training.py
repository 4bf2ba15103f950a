"""Trains a model on examples.

What the parser finds depends on the weights, so examples are parsed in growing batches, with training in between.
"""

import os
import random
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import closing
from functools import cache
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from assistant.assistant import Assistant
from assistant.domain import Form, Progress
from assistant.encoder.reader import Row
from assistant.learning.examples import Example
from assistant.learning.labels import is_trivial
from assistant.learning.learner import Case, Optimizer, averaged, case_of
from assistant.learning.reader_training import ReaderTraining
from assistant.learning.rows import row_of
from assistant.learning.trials import Trial, trials
from assistant.parser.chart import Beam
from assistant.parser.model import Model
from assistant.parser.parser import Search

SEARCH = Search(Beam(10, 8.0), readings=14, margin=10.0)
BATCH_ENDS = (0.03, 0.1, 0.25, 0.55, 1.0)  # as shares of all the examples
PARSED_AGAIN = 0.25  # the first batches met a raw model
HELD_OUT = 0.12
EPOCHS_BETWEEN, EPOCHS_AFTER = 2, 3
RUNS, EPOCHS, EPOCHS_AVERAGED = 3, 10, 3
IN_CONTEXT = 5  # every so many examples
CHUNK = 40
LUCKY_WEIGHT = 0.3
LOOSE_WEIGHT = 0.4  # of a turn in free wording, whose label may be met by ignoring its words
MAX_SKIPPED, MAX_SKIPPED_IN_A_FORM = 1, 2  # telling words, in such a turn
NEGLIGIBLE = 0.05  # smaller weights are not kept


class Parsed(NamedTuple):
    """What one example gives to train on."""

    cases: list[Case]
    rows: list[Row]


class Training:
    def __init__(self, examples: Sequence[Example], home: Path, seed: int, progress: Progress) -> None:
        self.examples = _some_in_context(random.Random(seed).sample(examples, len(examples)))
        self.held_out = set(random.Random(seed).sample(range(len(examples)), int(HELD_OUT * len(examples))))
        self.parsed: dict[int, Parsed] = {}
        self._home, self._seed, self._progress = home, seed, progress
        with closing(Assistant(home=home, kb=examples[0].kb, model=Model())) as untrained:
            self.priors = untrained.parser.priors
        self.optimizer = Optimizer(self.priors, seed)

    def run(self, reader: tuple[Path, Path] | None = None) -> Model:
        """With `reader`, the encoder's folder and a file to write, the learned reader is trained too."""
        context = get_context("spawn") if reader else None  # PyTorch's threads do not survive a fork
        with ProcessPoolExecutor(min(os.cpu_count() or 1, 8), context) as pool:
            model = self.parse(pool, with_rows=bool(reader))
            fitted = self.train_reader(pool, model, *reader) if reader else {}
        return Model(self.final_weights() | fitted, model.temperature)

    def parse(self, pool: Executor, *, with_rows: bool) -> Model:
        """Gives the model that all but the held-out examples make."""
        ends = [round(share * len(self.examples)) for share in BATCH_ENDS]
        batches = [*map(range, [0, *ends], ends), range(round(PARSED_AGAIN * len(self.examples)))]
        done, work = 0, (2.5 if with_rows else 1.15) * sum(map(len, batches))
        for batch in batches:
            chunks = [batch[start : start + CHUNK] for start in range(0, len(batch), CHUNK)]
            tasks = ([self.examples[number] for number in chunk] for chunk in chunks)
            results = pool.map(_parsed, tasks, repeat(self._home), repeat(self.optimizer.weights), repeat(with_rows))
            for chunk, found in zip(chunks, results, strict=True):
                self.parsed.update(zip(chunk, found, strict=True))
                self._progress("Parsing the examples", (done := done + len(chunk)) / work)
            for _ in range(EPOCHS_AFTER if batch is batches[-1] else EPOCHS_BETWEEN):
                self.optimizer.epoch(self._cases(self.parsed.keys() - self.held_out))
        return Model(dict(self.optimizer.weights), self.optimizer.best_temperature(self._cases(self.held_out)))

    def train_reader(self, pool: Executor, model: Model, encoder: Path, output: Path) -> dict[str, float]:
        shares = (0.4 + 0.04 * step for step in range(100))
        reader = ReaderTraining(
            encoder, output, pool, self._seed, lambda step: self._progress(step, min(0.95, next(shares)))
        )
        reader.fit_network(self.rows(self.parsed.keys() - self.held_out))
        fitted = reader.fit_weights([self.examples[number] for number in sorted(self.held_out)], self._home, model)
        reader.finish_network(self.rows(self.held_out))
        return fitted

    def final_weights(self) -> dict[str, float]:
        self._progress("Averaging", 0.95)
        runs = [self.optimizer, *(Optimizer(self.priors, self._seed + run) for run in range(1, RUNS))]
        weights = averaged(runs, self._cases(self.parsed), EPOCHS, EPOCHS_AVERAGED)
        return {name: weight for name, weight in weights.items() if abs(weight) > NEGLIGIBLE or name in self.priors}

    def rows(self, numbers: Iterable[int]) -> list[Row]:
        return [row for number in sorted(numbers) for row in self.parsed[number].rows]

    def _cases(self, numbers: Iterable[int]) -> list[Case]:
        return [case for number in sorted(numbers) for case in self.parsed[number].cases]


def train(
    examples: Sequence[Example],
    home: Path,
    seed: int = 0,
    progress: Progress = lambda step, done: None,
    reader: tuple[Path, Path] | None = None,
) -> Model:
    return Training(examples, home, seed, progress).run(reader)


def _some_in_context(examples: list[Example]) -> list[Example]:
    """Some lone messages are put after an unrelated one, so that the model sees changes of subject too.

    A frame is never put after a frame, which it would rightly be taken to continue.
    """
    mixed = []
    for number, example in enumerate(examples):
        before = examples[number - 1]
        lone = len(before.turns) == len(example.turns) == 1 and before.kb == example.kb
        fits = lone and not (before.turns[0].is_frame and example.turns[0].is_frame)
        if fits and number % IN_CONTEXT == 0:
            now = before.now if before.turns[0].is_frame else example.now
            example = example._replace(turns=before.turns + example.turns, now=now)
        mixed.append(example)
    return mixed


@cache
def _worker_assistant(home: Path, kb: Path | None) -> Assistant:
    assistant = Assistant(home=home, kb=kb, model=Model())
    assistant.parser.reader = None  # these weights must do without it
    return assistant


def _parsed(examples: list[Example], home: Path, weights: dict[str, float], with_rows: bool) -> list[Parsed]:
    found = []
    for example in examples:
        assistant = _worker_assistant(home, example.kb)
        assistant.parser.model.weights = weights
        tried = list(trials(assistant.parser, assistant.context(example.now), example, SEARCH, insist=True))
        rows = (row_of(trial, assistant.parser) for trial in tried if with_rows)
        is_loose = any(turn.spans is not None for turn in example.turns)
        cases = map(_loose_case_in if is_loose else case_in, tried)
        found.append(Parsed(list(filter(None, cases)), list(filter(None, rows))))
    return found


def case_in(trial: Trial) -> Case | None:
    """An answer can be hit by luck. Readings that ignore more of the message than another right one get no credit for
    it, and an empty answer or a yes or no counts for less."""
    if "values" not in trial.label or not any(trial.right):
        return case_of(trial.readings, trial.right)
    ignored = [reading.weighty_skips() for reading in trial.readings]
    fewest = min(count for count, is_right in zip(ignored, trial.right, strict=True) if is_right)
    right = [is_right and count == fewest for count, is_right in zip(ignored, trial.right, strict=True)]
    return case_of(trial.readings, right, LUCKY_WEIGHT if is_trivial(trial.readings[right.index(True)]) else 1.0)


def _loose_case_in(trial: Trial) -> Case | None:
    """Only what the grammar takes in nearly whole bears on its weights. The rest is for the reader to learn."""
    right = [
        is_right and each.weighty_skips() <= (MAX_SKIPPED_IN_A_FORM if isinstance(each.domain, Form) else MAX_SKIPPED)
        for each, is_right in zip(trial.readings, trial.right, strict=True)
    ]
    kept = [at for at, is_right in enumerate(trial.right) if right[at] or not is_right]
    return case_of([trial.readings[at] for at in kept], [right[at] for at in kept], LOOSE_WEIGHT)
