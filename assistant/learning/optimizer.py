"""Fits the weights: it raises the total probability of each case's right readings, whichever derivation gives them."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from assistant.learning.labels import is_trivial
from assistant.learning.trials import Trial
from assistant.parser.model import UNTRAINED, softmax

STEP = 0.35
PULL = 0.004  # towards the starting weights, at each update
WORD_DROPOUT = 0.25  # hiding what is known of single words teaches the model what to do with words it has never seen
LUCKY_WEIGHT = 0.3
TEMPERATURES = [tenths / 10 for tenths in range(6, 21)]

Vector = dict[str, float]


class Case(NamedTuple):
    """Rival readings, each as the difference between its features and the first one's."""

    vectors: list[Vector]
    right: list[bool]
    weight: float
    lexical: list[str]  # its features that name a word


def case_of(trial: Trial) -> Case | None:
    """None where there is nothing to learn, because no reading is right or all are."""
    right, weight = trial.right, 1.0
    if "values" in trial.label and any(right):
        # An answer can be hit by luck. Readings that ignore more of the message than another right one get no credit,
        # and an empty answer or a yes or no counts for less.
        ignored = [reading.weighty_skips() for reading in trial.readings]
        fewest = min(count for count, is_right in zip(ignored, right, strict=True) if is_right)
        right = [is_right and count == fewest for count, is_right in zip(ignored, right, strict=True)]
        weight = LUCKY_WEIGHT if is_trivial(trial.readings[right.index(True)]) else 1.0
    if all(right) or not any(right):
        return None
    features = [reading.features() for reading in trial.readings]
    base = next(own for own, reading in zip(features, trial.readings, strict=True) if reading.domain)
    vectors = [
        {
            name: change
            for name in sorted(own.keys() | base.keys())
            if (change := own.get(name, 0.0) - base.get(name, 0.0))
        }
        for own in features
    ]
    names = dict.fromkeys(name for vector in vectors for name in vector)
    return Case(
        vectors, right, weight, [name for name in names if " = " in name or "before: " in name or "next: " in name]
    )


class Optimizer:
    """Stochastic gradient ascent, with AdaGrad's step for each feature."""

    def __init__(self, start: Mapping[str, float], seed: int) -> None:
        self.weights = dict(start)
        self._start, self._random = dict(start), random.Random(seed)
        self._squares: Vector = {}

    def epoch(self, cases: Sequence[Case]) -> None:
        for case in self._random.sample(cases, len(cases)):
            hidden = {
                name: self.weights.pop(name, 0.0) for name in case.lexical if self._random.random() < WORD_DROPOUT
            }
            self.update(case, hidden)
            self.weights.update(hidden)

    def update(self, case: Case, hidden: Mapping[str, float]) -> None:
        shares = softmax(self.scores(case))
        total = max(1e-300, sum(share for share, right in zip(shares, case.right, strict=True) if right))
        if total > 0.998:
            return
        gradient: Vector = {}
        for vector, share, right in zip(case.vectors, shares, case.right, strict=True):
            if abs(push := case.weight * ((share / total if right else 0.0) - share)) > 5e-4:
                for name, amount in vector.items():
                    gradient[name] = gradient.get(name, 0.0) + push * amount
        weights, squares = self.weights, self._squares
        for name, slope in gradient.items():
            if abs(slope) > 1e-3 and name not in hidden and not name.startswith(UNTRAINED):
                weight = weights.get(name, 0.0)
                slope -= PULL * (weight - self._start.get(name, 0.0))
                squares[name] = square = squares.get(name, 0.3) + slope * slope
                weights[name] = weight + STEP * slope / math.sqrt(square)

    def scores(self, case: Case) -> list[float]:
        weight = self.weights.get
        return [sum([weight(name, 0.0) * amount for name, amount in vector.items()]) for vector in case.vectors]

    def best_temperature(self, unseen: Sequence[Case]) -> float:
        """The one that makes the right readings of cases not trained on likeliest."""
        scored = [(self.scores(case), case.right) for case in unseen]

        def likelihood(temperature: float) -> float:
            shares = ((softmax([score / temperature for score in scores]), right) for scores, right in scored)
            return sum(
                math.log(1e-3 + sum(p for p, ok in zip(some, right, strict=True) if ok)) for some, right in shares
            )

        return max(TEMPERATURES, key=likelihood) if scored else 1.0
