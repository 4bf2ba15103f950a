"""Fits the two networks of a form's tagger: that of spans, and a logistic model of what a message is for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from assistant.forms.network import IMPOSSIBLE, Array, Dropout, Numbered, Weights, span_chances, span_scores, stacked
from assistant.learning.batches import batched

BATCH = 32
RATE = 3e-3
WARM_UP = 30  # steps
# The encoder's vectors are wide enough to learn a few examples by heart, so their weights move slowly.
RATES = {"span marks": 10.0, "lengths": 10.0, "marks": 3.0, "vectors": 0.2}
MARGIN = 2.0  # by which a right span must win
CLASS_BATCH, CLASS_DROPOUT, CLASS_RATES = 64, 0.3, {"vectors": 4.0, "marks": 10.0}
MEAN_STEP, SQUARE_STEP, EPSILON = 0.1, 0.01, 1e-3  # Adam's 1 - beta1, 1 - beta2 and epsilon


class Adam:
    """The rate falls to nothing over the given steps."""

    def __init__(self, weights: Weights, steps: int, rates: Mapping[str, float]) -> None:
        self._weights, self._steps, self._rates, self._taken = weights, steps, rates, 0
        self._moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in weights.items()}

    def step(self, gradients: Weights, marks: Array) -> None:
        """Of the weights of "marks", only those rows have a gradient."""
        rate = RATE * min(1, (self._taken + 1) / WARM_UP) * (1 - self._taken / self._steps)
        self._taken += 1
        rate *= (1 - (1 - SQUARE_STEP) ** self._taken) ** 0.5 / (1 - (1 - MEAN_STEP) ** self._taken)
        for name, gradient in gradients.items():
            rows = marks if name == "marks" else slice(None)
            mean, square = moments = self._moments[name][:, rows]
            mean += MEAN_STEP * (gradient + 1e-12 - mean)  # neither may dwindle to a subnormal number
            square += SQUARE_STEP * (gradient * gradient + 1e-12 - square)
            self._weights[name][rows] -= rate * self._rates.get(name, 1.0) * mean / (np.sqrt(square) + EPSILON)
            if name == "marks":
                self._moments[name][:, rows] = moments


def fit_spans(
    weights: Weights, rows: Sequence[Numbered], steps: int, random: np.random.Generator, on_step: Callable[[], None]
) -> None:
    """Raises the likelihood of the rows' values, in place."""
    optimizer, dropout = Adam(weights, steps, RATES), Dropout(random)
    for batch in islice(_batches(rows, random), steps):
        scores, backward = span_scores(weights, batch, dropout)
        right = tuple(stacked([row.values for row in batch]))
        scores[right] -= MARGIN
        scores += np.float32(IMPOSSIBLE) * ~np.stack([row.allowed for row in batch])[:, None, None]
        gradient = span_chances(scores)
        gradient[right] -= 1
        optimizer.step(*backward(gradient))
        on_step()


def _batches(rows: Sequence[Numbered], random: np.random.Generator) -> Iterator[list[Numbered]]:
    while True:
        by_length: dict[int, list[Numbered]] = {}
        for at in random.permutation(len(rows)):
            by_length.setdefault(len(rows[at].vectors), []).append(rows[at])
        batches = [batch for same in by_length.values() for batch in batched(same, BATCH)]
        yield from (batches[at] for at in random.permutation(len(batches)))


def fit_classes(
    vectors: Array,
    marks: Sequence[Sequence[int]],
    classes: Array,
    shares: Array,
    shape: tuple[int, int],
    steps: int,
    seed: int,
) -> Weights:
    """Each message has a vector, some marks and a class, and is drawn in proportion to its share.

    `shape` is the number of marks and of classes.
    """
    random = np.random.default_rng(abs(seed))
    weights = {"vectors": np.zeros((vectors.shape[1], shape[1]), np.float32), "marks": np.zeros(shape, np.float32)}
    optimizer, dropout = Adam(weights, steps, CLASS_RATES), Dropout(random)
    for batch in random.choice(len(classes), (steps, CLASS_BATCH), p=shares / shares.sum()):
        message, mark = stacked([np.array(marks[at])[:, None] for at in batch])
        used, column = np.unique(mark, return_inverse=True)
        present = np.zeros((len(batch), len(used)), np.float32)
        present[message, column] = dropout.mask(CLASS_DROPOUT, mark.shape)
        given = vectors[batch] * dropout.mask(CLASS_DROPOUT, (len(batch), vectors.shape[1]))
        scores = given @ weights["vectors"] + present @ weights["marks"][used]
        gradient = np.exp(np.maximum(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True), -30))
        gradient[np.arange(len(batch)), classes[batch]] -= 1
        optimizer.step({"vectors": given.T @ gradient, "marks": present.T @ gradient}, used)
    return weights
