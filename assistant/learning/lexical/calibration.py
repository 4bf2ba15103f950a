"""Fits how a lexicon's readings are ranked and trusted, on examples that were read without their own help."""

from collections.abc import Sequence
from typing import NamedTuple

from assistant.learning.learner import Case, Optimizer, Vector
from assistant.parser.induced import reading as r
from assistant.parser.model import Model, softmax
from assistant.parser.reading import Reading, rivals_among
from assistant.parser.rules import EMPTY_ANSWER

# Where the fitting starts, which is all that there is to go by with a handful of examples.
RANKING = {r.SCORE: 0.8, EMPTY_ANSWER: -1.5, "empty answer: not held": -1.0, "answer repeats the question": -2.0}
CONFIDENCE = {r.ODDS: 0.6, r.UNKNOWN: -1.0, r.LEFT_OUT: -0.4, r.FLOATING: -0.3, r.SHORTFALL: -0.3, r.ALWAYS: 0.5}
EPOCHS, RATE = 20, 0.05


class HeldOut(NamedTuple):
    readings: list[Reading]
    right: list[bool]


class Calibration(NamedTuple):
    ranking: Vector
    confidence: Vector
    right: int  # the examples whose best reading is then right


def calibrated(examples: Sequence[HeldOut], seed: int) -> Calibration:
    ranking = _fitted(RANKING, [Case(list(map(_vector, some)), right) for some, right in examples if any(right)], seed)
    cases = []
    for readings, right in (each for each in examples if each.readings):
        shares = softmax([Model(ranking).score(_vector(each).items()) for each in readings])
        for reading, share in zip(readings, shares, strict=True):
            reading.probability = share
        ranked = sorted(readings, key=lambda each: -each.probability)
        is_right = right[readings.index(rivals_among(ranked)[0].reading)]
        cases.append(Case([r.signs(ranked), {}], [is_right, not is_right]))
    return Calibration(ranking, _fitted(CONFIDENCE, cases, seed), sum(case.right[0] for case in cases))


def _vector(reading: Reading) -> Vector:
    return r.outcome_signs(reading) | {r.SCORE: reading.features()[r.SCORE]}


def _fitted(start: Vector, cases: Sequence[Case], seed: int) -> Vector:
    optimizer = Optimizer(start, seed, RATE)
    for _ in range(EPOCHS):
        optimizer.epoch(cases)
    return {name: round(weight, 3) for name, weight in optimizer.weights.items()}
