"""Trains a model on examples.

What the parser finds depends on the weights, so examples are parsed in growing batches, with training in between.
"""

import os
import random
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import cache
from itertools import repeat
from pathlib import Path

from assistant.assistant import Assistant
from assistant.domain import Progress
from assistant.learning.examples import Example
from assistant.learning.labels import is_trivial
from assistant.learning.learner import Case, Optimizer, case_of
from assistant.learning.trials import Trial, trials
from assistant.parser.chart import Beam
from assistant.parser.model import Model
from assistant.parser.parser import Search

SEARCH = Search(Beam(10, 8.0), readings=14, margin=10.0)
BATCH_ENDS = (0.03, 0.1, 0.25, 0.55, 1.0)  # as shares of all the examples
PARSED_AGAIN = 0.25  # the first batches met a raw model
HELD_OUT = 0.1
EPOCHS_BETWEEN, EPOCHS_AFTER = 2, 3
RUNS, EPOCHS_TO_CATCH_UP, EPOCHS_AVERAGED = 3, 7, 3
IN_CONTEXT = 5  # every so many examples
CHUNK = 40
LUCKY_WEIGHT = 0.3
NEGLIGIBLE = 0.05  # smaller weights are not kept


def train(
    examples: Sequence[Example], home: Path, seed: int = 0, progress: Progress = lambda step, done: None
) -> Model:
    shuffled = _some_in_context(random.Random(seed).sample(examples, len(examples)))
    held_out = set(random.Random(seed).sample(range(len(shuffled)), int(HELD_OUT * len(shuffled))))
    with closing(Assistant(home=home, kb=examples[0].kb, model=Model())) as untrained:
        priors = untrained.parser.priors
    optimizer = Optimizer(priors, seed)
    cases: dict[int, list[Case]] = {}

    def gathered(wanted: Callable[[int], bool]) -> list[Case]:
        return [case for number, some in cases.items() if wanted(number) for case in some]

    ends = [round(share * len(shuffled)) for share in BATCH_ENDS]
    batches = [*map(range, [0, *ends], ends), range(round(PARSED_AGAIN * len(shuffled)))]
    done, work = 0, 1.15 * sum(map(len, batches))
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for batch in batches:
            chunks = [batch[start : start + CHUNK] for start in range(0, len(batch), CHUNK)]
            tasks = ([shuffled[number] for number in chunk] for chunk in chunks)
            for chunk, found in zip(
                chunks, pool.map(_cases, tasks, repeat(home), repeat(optimizer.weights)), strict=True
            ):
                cases.update(zip(chunk, found, strict=True))
                progress("Parsing the examples", (done := done + len(chunk)) / work)
            for _ in range(EPOCHS_AFTER if batch is batches[-1] else EPOCHS_BETWEEN):
                optimizer.epoch(gathered(lambda number: number not in held_out))
    progress("Calibrating", 0.95)
    temperature = optimizer.best_temperature(gathered(held_out.__contains__))
    averages = _averaged(
        [optimizer, *(Optimizer(priors, seed + run) for run in range(1, RUNS))], gathered(lambda _: True)
    )
    progress("Done", 1.0)
    weights = {name: weight for name, weight in averages.items() if abs(weight) > NEGLIGIBLE or name in priors}
    return Model(weights, temperature)


def _averaged(optimizers: Sequence[Optimizer], cases: Sequence[Case]) -> dict[str, float]:
    """The mean of several runs over their last epochs, which depends far less on the order of the examples."""
    totals: Counter[str] = Counter()
    for run, optimizer in enumerate(optimizers):
        for epoch in range(EPOCHS_AVERAGED + (EPOCHS_TO_CATCH_UP if run else 0), 0, -1):
            optimizer.epoch(cases)
            totals.update(optimizer.weights if epoch <= EPOCHS_AVERAGED else {})
    return {name: total / (len(optimizers) * EPOCHS_AVERAGED) for name, total in totals.items()}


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
    return Assistant(home=home, kb=kb, model=Model())


def _cases(examples: list[Example], home: Path, weights: dict[str, float]) -> list[list[Case]]:
    found = []
    for example in examples:
        assistant = _worker_assistant(home, example.kb)
        assistant.parser.model.weights = weights
        tried = trials(assistant.parser, assistant.context(example.now), example, SEARCH, insist=True)
        found.append([case for case in map(case_in, tried) if case])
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
