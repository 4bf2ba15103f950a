"""Fits the lexicon's weights: each example's right meanings, by any of their alignments, against all that is found."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from assistant.learning.learner import FIRST_SQUARE
from assistant.learning.lexical.alignment import associations
from assistant.parser.induced.pieces import END
from assistant.parser.induced.scoring import ANY_PIECE, Design, Floats, Scorer
from assistant.parser.induced.search import NO_SITE, Derivation, Row, Space
from assistant.parser.induced.words import A_NAME, stem
from assistant.parser.model import softmax

EPOCHS, MOST_EPOCHS, FEWEST_STEPS = 8, 24, 600  # a few examples are gone through more often
AVERAGED = 0.6  # the share of the epochs, at the end
SETTLED = 2  # the epochs after which another meaning with the right answer counts as right, and not just as no error
WIDTH, GOLD_WIDTH = 16, 6
RATE = 0.1
DROPOUT = 0.2
COST = 3.0  # by which a right meaning is to be ahead
ALIGNED = 3.0  # the starting weight of an entry that the alignment is sure of
PRIORS = {
    "a word": -1.5,
    "a name": 3.0,
    "name: titled": -1.5,
    "name: near": -1.5,
    "name: qualified": 2.0,
    "name: part of another": -1.5,
    "name: a lesser sense": -0.7,
    "name: ordinary words": -1.0,
}


class Task(NamedTuple):
    space: Space
    right: list[Row]
    is_as_good: Callable[[Row], bool]  # for another meaning


class Weights(NamedTuple):
    lexical: Floats
    order: Floats


def fit(scorer: Scorer, tasks: Sequence[Task], seed: int) -> Weights:
    """Starts afresh, and leaves the scorer with the mean of the last epochs' weights."""
    start(scorer, tasks)
    fitting, shuffler = _Fitting(scorer, seed), random.Random(seed)
    epochs, last = max(EPOCHS, min(MOST_EPOCHS, FEWEST_STEPS // (len(tasks) + 1))), []
    for epoch in range(epochs):
        # The short ones come first at the start, since they leave the least doubt of what their words mean.
        for task in shuffler.sample(tasks, len(tasks)) if epoch else sorted(tasks, key=lambda each: len(each.right[0])):
            fitting.learn(task, is_settled=epoch >= SETTLED)
        if epoch + 1 > (1 - AVERAGED) * epochs:
            last.append(Weights(scorer.lexical.copy(), scorer.order.copy()))
    return take_mean(scorer, last)


def take_mean(scorer: Scorer, runs: Sequence[Weights]) -> Weights:
    scorer.lexical, scorer.order = (np.mean(each, axis=0) for each in zip(*runs, strict=True))
    return Weights(scorer.lexical, scorer.order)


def start(scorer: Scorer, tasks: Sequence[Task]) -> None:
    """From the priors, and the entries that the alignment proposes for words and for their stems."""
    scorer.lexical, scorer.order = np.zeros_like(scorer.lexical), np.zeros_like(scorer.order)
    for name, weight in PRIORS.items():
        if name in scorer.rows:
            scorer.lexical[scorer.rows[name], scorer.columns[ANY_PIECE]] = weight
    pairs = []
    for space, right, _ in tasks:
        for row in right:
            pieces = [step.piece for step in space.steps(row) if not step.piece.is_spelt_out and step.piece != END]
            columns = [piece.parts[0] if piece.parts else f"{piece.head}()" for piece in pieces]
            pairs.append(([word for word in space.layout.words if word != A_NAME], columns))
    for feature, form in (("word", str), ("stem", stem)):
        for (word, column), share in associations([(list(map(form, said)), meant) for said, meant in pairs]).items():
            scorer.lexical[scorer.rows[f"{feature} {word}"], scorer.columns[column]] = ALIGNED * share


class _Fitting:
    """Stochastic gradient ascent with AdaGrad, as for the grammar's weights, but on arrays."""

    def __init__(self, scorer: Scorer, seed: int) -> None:
        self._scorer, self._random = scorer, np.random.default_rng(seed)
        self._squares = Weights(np.full_like(scorer.lexical, FIRST_SQUARE), np.full_like(scorer.order, FIRST_SQUARE))

    def learn(self, task: Task, *, is_settled: bool) -> None:
        scorer, (space, right, is_as_good) = self._scorer, task
        kept = self._random.random(len(space.design.rows)) > DROPOUT
        design = Design(space.design.rows[kept], space.design.values[:, kept] / np.float32(1 - DROPOUT))
        emissions = scorer.emissions(design)
        golds = space.search(emissions, GOLD_WIDTH, right)[:GOLD_WIDTH]
        rivals = [each for each in space.search(emissions, WIDTH) if each.row not in right]
        if golds and rivals and rivals[0].score > golds[0].score - COST and is_as_good(other := rivals[0].row):
            golds += [each for each in rivals if each.row == other and is_settled]
            rivals = [each for each in rivals if each.row != other]
        if not golds or not rivals:
            return
        shares = softmax([*(each.score for each in golds), *(each.score + COST for each in rivals)])
        wanted = [*softmax([each.score for each in golds]), *[0.0] * len(rivals)]
        pushes = [(each, aim - share) for each, aim, share in zip((*golds, *rivals), wanted, shares, strict=True)]
        if pushes := [(each, push) for each, push in pushes if abs(push) > 0.005]:
            self._update(design, pushes)

    def _update(self, design: Design, pushes: list[tuple[Derivation, float]]) -> None:
        scorer, sites = self._scorer, len(design.values) // 3
        by_row = np.zeros((len(design.values), len(scorer.pieces)), np.float32)
        places, amounts = [], []
        for derivation, push in pushes:
            for step in derivation.path():
                assert step.before is not None
                piece, anchor = step.history.last, step.before.anchor
                by_row[-1, piece] += push
                if step.site != NO_SITE:
                    by_row[step.site, piece] += push
                if anchor != NO_SITE:
                    by_row[2 * sites + anchor, piece] += push
                    by_row[sites + anchor, piece] += push * (step.site == NO_SITE)
                places.append(scorer.base(step.before.history) + scorer.tails[piece, step.move])
                amounts.append(push)
        touched, place = np.unique(places, return_inverse=True)
        slopes = np.bincount(place.ravel(), np.repeat(amounts, len(places[0])))
        self._squares.order[touched] += slopes * slopes
        scorer.order[touched] += RATE * slopes / np.sqrt(self._squares.order[touched])
        by_column = by_row @ scorer.parts.T
        columns = np.flatnonzero(np.abs(by_column).max(axis=0) > 1e-3)
        block, slopes = np.ix_(design.rows, columns), design.values.T @ by_column[:, columns]
        self._squares.lexical[block] = squares = self._squares.lexical[block] + slopes * slopes
        scorer.lexical[block] += RATE * slopes / np.sqrt(squares)
