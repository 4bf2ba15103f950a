"""Measures a model on examples, one message at a time."""

from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from msgspec import Struct, field

from assistant.assistant import Assistant
from assistant.learning.examples import Example
from assistant.learning.trials import Trial, trials
from assistant.parser.reading import rivals_among

CALIBRATION_BINS = 10


class Miss(NamedTuple):
    id: str
    text: str
    read_as: str
    right_reading: str | None  # the best one that is right, if the parser found any


class Attempt(NamedTuple):
    right: bool
    reachable: bool  # some reading is right
    covered: bool  # some reading is in scope
    confidence: float
    seconds: float


class Evaluation(Struct):
    attempts: list[Attempt] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)

    def share(self, quality: str) -> float:
        return sum(getattr(attempt, quality) for attempt in self.attempts) / len(self.attempts)

    @property
    def calibration_error(self) -> float:
        """The expected gap between confidence and accuracy."""
        gaps = [0.0] * CALIBRATION_BINS
        for attempt in self.attempts:
            bin_number = min(CALIBRATION_BINS - 1, int(attempt.confidence * CALIBRATION_BINS))
            gaps[bin_number] += attempt.confidence - attempt.right
        return sum(map(abs, gaps)) / len(self.attempts)

    def summary(self) -> str:
        if not self.attempts:
            return "no examples"
        times = sorted(1000 * attempt.seconds for attempt in self.attempts)
        return (
            f"messages {len(times)}  accuracy {self.share('right'):.1%}  oracle {self.share('reachable'):.1%}  "
            f"coverage {self.share('covered'):.1%}  calibration error {self.calibration_error:.3f}  "
            f"ms {median(times):.2f} / {times[int(0.95 * (len(times) - 1))]:.2f}"
        )


def evaluate(assistant: Assistant, examples: Iterable[Example]) -> Evaluation:
    evaluation = Evaluation()
    for example in examples:
        for trial in trials(assistant.parser, assistant.context(example.now), example):
            best = rivals_among(trial.readings)[0]
            at = next(at for at, reading in enumerate(trial.readings) if reading is best.reading)
            covered = any(reading.domain for reading in trial.readings)
            evaluation.attempts.append(
                Attempt(trial.right[at], any(trial.right), covered, best.probability, trial.seconds)
            )
            if not trial.right[at]:
                right = _paraphrase(trial, trial.right.index(True)) if any(trial.right) else None
                evaluation.misses.append(Miss(example.id, trial.text, _paraphrase(trial, at), right))
    return evaluation


def _paraphrase(trial: Trial, at: int) -> str:
    reading = trial.readings[at]
    return reading.domain.paraphrase(reading.meaning, trial.context) if reading.domain else "out of scope"
