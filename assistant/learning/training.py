"""Trains a model on examples.

What the parser finds depends on the weights, so examples are parsed in growing batches, with training in between.
The temperature is fitted on held-out examples. The final weights are the mean of several runs, since one run's vary
enough to flip borderline readings.

These weights must work without the learned reader. So readings that only it could bear out (long shots) are left out,
and a turn in free wording counts only if the grammar reads it nearly whole: otherwise they would learn that any word
may be skipped.
"""

import os
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import closing
from functools import cache
from itertools import count, repeat
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from assistant.assistant import Assistant
from assistant.domain import Form
from assistant.learning.batches import batched
from assistant.learning.examples import Example
from assistant.learning.learner import Case, Optimizer, averaged, case_of, insisted
from assistant.learning.reader.reranking import fitted
from assistant.learning.reader.rows import Row, row_of
from assistant.learning.reader.training import FOLDS, ReaderTraining
from assistant.learning.trials import Trial, credited, trials
from assistant.parser.chart import Beam
from assistant.parser.model import Model
from assistant.parser.reading import Reading
from assistant.parser.rules import LONG_SHOT
from assistant.parser.search import Search
from kb.progress import Progress

SEARCH = Search(Beam(10, 8.0), readings=14, margin=10.0)
BATCH_ENDS = (0.03, 0.1, 0.25, 0.55, 1.0)  # as shares of all the examples
PARSED_AGAIN = 0.1  # the first batches met a raw model
HELD_OUT = 0.12
EPOCHS_BETWEEN, EPOCHS_AFTER = 2, 3
RUNS, EPOCHS, AVERAGED = 3, 8, 3
FOLD, EPOCHS_WITHOUT = 0.3, 5  # the share of the examples that each of the reader's networks first does without
IN_CONTEXT = 5  # every so many examples
CHUNK, MAX_WORKERS = 40, 8
# For the progress bar: all the work, as a multiple of the parsing, and how much is done when only averaging is left.
WORK, WORK_WITH_THE_READER, NEARLY_DONE = 1.15, 3.3, 0.95
LOOSE_WEIGHT = 0.4  # of a turn in free wording, whose label may be met by ignoring its words
MAX_SKIPPED, MAX_SKIPPED_IN_A_FORM = 1, 2  # telling words, in such a turn
NEGLIGIBLE = 0.1  # smaller weights are not kept
RAREST, MANY = 2.0, 5_000  # with so many examples, a feature that names a word needs cases of that weight in all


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
        with ProcessPoolExecutor(min(os.cpu_count() or 1, MAX_WORKERS), context) as pool:
            model = self.parse(pool, with_rows=bool(reader))
            of_the_reader = self.train_reader(pool, model.temperature, *reader) if reader else {}
        return Model(self.final_weights() | of_the_reader, model.temperature)

    def parse(self, pool: Executor, *, with_rows: bool) -> Model:
        """Gives the model that all but the held-out examples make."""
        ends = [round(share * len(self.examples)) for share in BATCH_ENDS]
        again = [at for at, each in enumerate(self.examples) if at < PARSED_AGAIN * ends[-1] or each.weight > 1]
        batches: list[Sequence[int]] = [*map(range, [0, *ends], ends), again]
        done, work = 0, (WORK_WITH_THE_READER if with_rows else WORK) * sum(map(len, batches))
        for batch in batches:
            chunks = batched(batch, CHUNK)
            tasks = ([self.examples[number] for number in chunk] for chunk in chunks)
            results = pool.map(_parsed, tasks, repeat(self._home), repeat(self.optimizer.weights), repeat(with_rows))
            for chunk, found in zip(chunks, results, strict=True):
                self.parsed.update(zip(chunk, found, strict=True))
                self._progress("Parsing the examples", (done := done + len(chunk)) / work)
            for _ in range(EPOCHS_AFTER if batch is batches[-1] else EPOCHS_BETWEEN):
                self.optimizer.epoch(self._cases(self.parsed.keys() - self.held_out))
        return Model(dict(self.optimizer.weights), self.optimizer.best_temperature(self._cases(self.held_out)))

    def train_reader(self, pool: Executor, temperature: float, encoder: Path, output: Path) -> dict[str, float]:
        shares = (min(NEARLY_DONE, share) for share in count(1 / WORK_WITH_THE_READER, 0.06))
        reader = ReaderTraining(encoder, pool, self._seed, lambda step: self._progress(step, next(shares)))
        folds, messages = self.folds(), []
        reader.fit_networks([self.rows(fold) for fold in folds])
        for at, fold in enumerate(folds[:FOLDS]):
            # What is given more weight must hold with the reader too, so it is read whether it is held out or not.
            numbers = sorted({*fold, *(number for number in folds[-1][at::FOLDS] if self.examples[number].weight > 1)})
            model = Model(self.weights_without(fold), temperature)
            messages += reader.read_held_out(at, [self.examples[number] for number in numbers], self._home, model)
        reader.finish(output)
        return fitted(messages)

    def folds(self) -> list[list[int]]:
        """The numbers of the examples in each, and last of those in none. The examples are in a random order."""
        free, size = [at for at, each in enumerate(self.examples) if each.weight <= 1], int(FOLD * len(self.examples))
        folds = [free[at * size : (at + 1) * size] for at in range(FOLDS)]
        return [*folds, sorted(self.parsed.keys() - {number for fold in folds for number in fold})]

    def weights_without(self, numbers: Iterable[int]) -> dict[str, float]:
        cases = self._cases(self.parsed.keys() - set(numbers))
        return averaged([Optimizer(self.priors, self._seed)], cases, EPOCHS_WITHOUT, AVERAGED)

    def final_weights(self) -> dict[str, float]:
        self._progress("Averaging", NEARLY_DONE)
        cases = _without_rare_words(self._cases(self.parsed), RAREST if len(self.examples) > MANY else 0)
        weights = averaged([Optimizer(self.priors, self._seed + run) for run in range(RUNS)], cases, EPOCHS, AVERAGED)
        weights = {name: weight for name, weight in weights.items() if abs(weight) > NEGLIGIBLE or name in self.priors}
        return insisted(weights, [case for case in cases if case.weight > 1], self._seed)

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


def _without_rare_words(cases: list[Case], least: float) -> list[Case]:
    """Such features would make up most of the file, and say little of other messages."""
    seen = Counter[str]()
    for case in cases:
        seen.update(dict.fromkeys(case.lexical, case.weight))
    rare = {name for name, weight in seen.items() if weight < least}
    return [
        case._replace(
            vectors=[{name: amount for name, amount in each.items() if name not in rare} for each in case.vectors],
            lexical=[name for name in case.lexical if name not in rare],
        )
        for case in cases
    ]


def _some_in_context(examples: list[Example]) -> list[Example]:
    """Some lone messages are put after an unrelated one, so that the model sees changes of subject too.

    A frame is never put after a frame, which it would rightly be taken to continue.
    """
    mixed = []
    for number, example in enumerate(examples):
        before = examples[number - 1]
        lone = len(before.turns) == len(example.turns) == 1 and before.kb == example.kb and example.weight <= 1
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
        weighted = [case._replace(weight=case.weight * example.weight) for case in cases if case]
        found.append(Parsed(weighted, list(filter(None, rows))))
    return found


def case_in(trial: Trial) -> Case | None:
    return _without_long_shots(trial.readings, *credited(trial))


def _loose_case_in(trial: Trial) -> Case | None:
    """Only what the grammar takes in nearly whole bears on its weights. The rest is for the reader to learn."""
    right = [
        is_right and each.weighty_skips() <= (MAX_SKIPPED_IN_A_FORM if isinstance(each.domain, Form) else MAX_SKIPPED)
        for each, is_right in zip(trial.readings, trial.right, strict=True)
    ]
    kept = [at for at, is_right in enumerate(trial.right) if right[at] or not is_right]
    return _without_long_shots([trial.readings[at] for at in kept], [right[at] for at in kept], LOOSE_WEIGHT)


def _without_long_shots(readings: Sequence[Reading], right: Sequence[bool], weight: float) -> Case | None:
    kept = [at for at, reading in enumerate(readings) if LONG_SHOT not in reading.notes]
    return case_of([readings[at] for at in kept], [right[at] for at in kept], weight)
