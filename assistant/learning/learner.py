"""The one learner. It raises the total probability of a case's right readings, whichever derivation gives them.

Signals differ only in which readings they mark as right. Training takes many small steps on all the features. A user's
lesson is one bounded step, on the features that say little about other messages.
"""

import math
import random
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from assistant.domain import Json
from assistant.parser.model import CHOSEN, FAVOURED, HABIT, OF_A_WORD, RANKED, UNTRAINED, Model, softmax
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading

RATE = 0.35
PULL = 0.004  # towards the starting weights, at each update
WORD_DROPOUT = 0.25  # hiding what is known of single words teaches the model what to do with words it has never seen
TEMPERATURES = [tenths / 10 for tenths in range(6, 21)]
BEYOND_DOUBT, MAX_INSISTING = 0.96, 20  # a probability, and the passes that may be spent on reaching it
FIRST_SQUARE = 0.3  # AdaGrad's sum of squares starts here, which tempers a feature's first step
SETTLED = 0.998  # the probability from which a case gives no gradient
SLIGHT_PUSH, SLIGHT_SLOPE = 5e-4, 1e-3  # below these, a reading or a feature is not worth the time
STEP = 1.6  # the most that one lesson moves the odds between two readings, in log units
MARGIN = 3.0  # a right reading this far ahead needs no more help

_OF_A_NEIGHBOUR = ("before: ", "next: ")
# These bear on nearly every message, so one person's lessons leave them alone.
_GENERAL = ("out of scope:", "domain: ", "name: ", "topic: ", "reader: ", RANKED, FAVOURED, CHOSEN)

Vector = dict[str, float]


class Case(NamedTuple):
    """Rival readings, each as the difference between its features and the first one's."""

    vectors: list[Vector]
    right: list[bool]
    weight: float = 1.0
    lexical: Sequence[str] = ()  # its features that name a word


def case_of(readings: Sequence[Reading], right: list[bool], weight: float = 1.0) -> Case | None:
    """None where there is nothing to learn, because no reading is right or all are."""
    if all(right) or not any(right):
        return None
    features = [reading.features() for reading in readings]
    base = next(own for own, reading in zip(features, readings, strict=True) if reading.domain)
    vectors = [
        {name: change for name in sorted(own.keys() | base.keys()) if (change := own.get(name, 0) - base.get(name, 0))}
        for own in features
    ]
    names = dict.fromkeys(name for vector in vectors for name in vector)
    lexical = [name for name in names if any(mark in name for mark in (OF_A_WORD, *_OF_A_NEIGHBOUR))]
    return Case(vectors, right, weight, lexical)


def scores(case: Case, weights: Mapping[str, float]) -> list[float]:
    weight = weights.get
    return [sum([weight(name, 0.0) * amount for name, amount in vector.items()]) for vector in case.vectors]


def gradient(case: Case, weights: Mapping[str, float]) -> Vector:
    """Of the log of the right readings' probability."""
    shares = softmax(scores(case, weights))
    total = max(1e-300, sum(share for share, right in zip(shares, case.right, strict=True) if right))
    slopes: Vector = {}
    if total > SETTLED:
        return slopes
    for vector, share, right in zip(case.vectors, shares, case.right, strict=True):
        if abs(push := case.weight * ((share / total if right else 0.0) - share)) > SLIGHT_PUSH:
            for name, amount in vector.items():
                slopes[name] = slopes.get(name, 0.0) + push * amount
    return slopes


class Optimizer:
    """Stochastic gradient ascent, with AdaGrad's rate for each feature."""

    def __init__(self, start: Mapping[str, float], seed: int, rate: float = RATE, fixed: tuple[str, ...] = ()) -> None:
        self.weights, self._rate, self._fixed = dict(start), rate, UNTRAINED + fixed
        self._start, self._random = dict(start), random.Random(seed)
        self._squares: Vector = {}
        self.epochs = 0

    def epoch(self, cases: Sequence[Case]) -> None:
        weights, squares, chance = self.weights, self._squares, self._random.random
        for case in self._random.sample(cases, len(cases)):
            hidden = {name: weights.pop(name, 0.0) for name in case.lexical if chance() < WORD_DROPOUT}
            for name, slope in gradient(case, weights).items():
                if abs(slope) > SLIGHT_SLOPE and name not in hidden and not name.startswith(self._fixed):
                    weight = weights.get(name, 0.0)
                    slope -= PULL * (weight - self._start.get(name, 0.0))
                    squares[name] = square = squares.get(name, FIRST_SQUARE) + slope * slope
                    weights[name] = weight + self._rate * slope / math.sqrt(square)
            weights.update(hidden)
        self.epochs += 1

    def best_temperature(self, unseen: Sequence[Case]) -> float:
        """The one that makes the right readings of cases not trained on likeliest."""
        scored = [(scores(case, self.weights), case.right) for case in unseen]

        def likelihood(temperature: float) -> float:
            shares = ((softmax([score / temperature for score in some]), right) for some, right in scored)
            return sum(
                math.log(1e-3 + sum(p for p, ok in zip(some, right, strict=True) if ok)) for some, right in shares
            )

        return max(TEMPERATURES, key=likelihood) if scored else 1.0


def averaged(optimizers: Sequence[Optimizer], cases: Sequence[Case], epochs: int, last: int) -> Vector:
    """The mean of several runs over their last epochs, which depends far less on the order of the examples."""
    totals: Counter[str] = Counter()
    for optimizer in optimizers:
        for epoch in range(max(last, epochs - optimizer.epochs), 0, -1):
            optimizer.epoch(cases)
            totals.update(optimizer.weights if epoch <= last else {})
    return {name: total / (len(optimizers) * last) for name, total in totals.items()}


def insisted(weights: Mapping[str, float], cases: Sequence[Case], seed: int) -> Vector:
    """After small steps on any of the cases whose right readings are still in doubt."""
    optimizer = Optimizer(weights, seed, RATE / 3)
    for _ in range(MAX_INSISTING):
        shares = (zip(softmax(scores(case, optimizer.weights)), case.right, strict=True) for case in cases)
        chances = [sum(share for share, is_right in some if is_right) for some in shares]
        optimizer.epoch(
            [case._replace(lexical=()) for case, it in zip(cases, chances, strict=True) if it < BEYOND_DOUBT]
        )
    return optimizer.weights


def step(
    readings: Sequence[Reading], right: Sequence[bool], priors: Container[str], of_a_habit: float = STEP
) -> Vector:
    """The smallest change that moves the best right reading a step further ahead of the best wrong one.

    Readings that differ only in the bearer of a name are left to `favour`.
    """
    wanted = next((reading for reading, is_right in zip(readings, right, strict=True) if is_right), None)
    names = wanted.bearers() if wanted else {}
    wrong = (reading for reading, is_right in zip(readings, right, strict=True) if not is_right)
    rival = next((each for each in wrong if all(names.get(run, it) == it for run, it in each.bearers().items())), None)
    if not wanted or not rival or (shortfall := MARGIN - (wanted.score - rival.score)) <= 0:
        return {}
    # Whatever two readings share, or a whole domain rests on, would drift one way over many lessons.
    ours, theirs = wanted.features(), rival.features()
    apart = [name for name in sorted(ours.keys() ^ theirs.keys()) if not _is_general(name, priors)]
    if wanted.domain is not rival.domain or len(wanted.skipped()) != len(rival.skipped()):
        apart = [name for name in apart if OF_A_WORD in name or name.startswith(HABIT)]
    habits = [name for name in apart if name.startswith(HABIT)]
    free, most = (habits, of_a_habit) if habits else (apart, STEP)
    vectors = [{name: own[name] for name in free if name in own} for own in (ours, theirs)]
    return _scaled(gradient(Case(vectors, [True, False]), {}), min(most, shortfall))


def habit_step(parser: Parser) -> float:
    """A word means one thing in one database, so there a single answer settles it."""
    return math.inf if parser.standalone else STEP


def favour(choice: Json, model: Model) -> Vector:
    """For the thing chosen among namesakes, and against any that earlier choices had favoured."""
    change = {FAVOURED + key: -min(STEP, model.weights.get(FAVOURED + key, 0.0)) for key in choice["passed over"]}
    return {feature: amount for feature, amount in change.items() if amount < 0} | {FAVOURED + choice["key"]: STEP}


def _scaled(slopes: Vector, gain: float) -> Vector:
    """Between two readings that start level, the gradient is half the difference of their features."""
    size = 2 * sum(slope * slope for slope in slopes.values())
    return {name: round(slope * gain / size, 4) for name, slope in slopes.items() if slope}


def _is_general(feature: str, priors: Container[str]) -> bool:
    return feature in priors or feature.startswith(_GENERAL) or " skip: " in feature or "namesake" in feature
