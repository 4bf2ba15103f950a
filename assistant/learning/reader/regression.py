"""Fits a log-linear model to all its cases at once, by L-BFGS.

The reader's rankings have many features of unlike sizes, on which small stochastic steps settle badly.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch

from assistant.learning.learner import Case

STEPS = 120


def regressed(cases: Sequence[Case], penalty: float, rarest: int = 1, held: str = "") -> dict[str, float]:
    """The weights that make the right readings likeliest, less `penalty` times half the sum of their squares.

    A feature that tells readings apart in fewer than `rarest` cases gets no weight. That of `held` stays at one.
    """
    counts = Counter(name for case in cases for name in {name for vector in case.vectors for name in vector})
    names = sorted(name for name, count in counts.items() if count >= rarest and name != held)
    if not names:
        return {}
    numbers = {name: at for at, name in enumerate(names)}
    vectors: list[Mapping[str, float]] = [vector for case in cases for vector in case.vectors]
    rows = np.repeat(np.arange(len(vectors)), [sum(name in numbers for name in vector) for vector in vectors])
    columns = np.fromiter((numbers[name] for vector in vectors for name in vector if name in numbers), np.int64)
    amounts = np.fromiter((vector[name] for vector in vectors for name in vector if name in numbers), np.float64)
    fixed = np.array([vector.get(held, 0.0) for vector in vectors])
    right, sizes = np.concatenate([case.right for case in cases]), [len(case.right) for case in cases]
    starts, weights = np.cumsum([0, *sizes[:-1]]), np.array([case.weight for case in cases])
    # Each weight is searched for in its own unit, so that one step size suits them all.
    units = 1 / np.sqrt(0.01 * np.bincount(columns, amounts**2) + penalty)
    scaled = torch.zeros(len(names), dtype=torch.float64, requires_grad=True)

    def shares(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        best = np.maximum.reduceat(scores, starts)
        odds = np.exp(scores - np.repeat(best, sizes))
        totals = np.add.reduceat(odds, starts)
        return odds / np.repeat(totals, sizes), best + np.log(totals)

    def loss() -> float:
        now = scaled.detach().numpy() * units
        scores = fixed + np.bincount(rows, amounts * now[columns], len(vectors))
        (of_all, total), (of_right, own) = shares(scores), shares(np.where(right, scores, -np.inf))
        pushes = np.repeat(weights, sizes) * (of_all - of_right)
        scaled.grad = torch.from_numpy((np.bincount(columns, amounts * pushes[rows]) + penalty * now) * units)
        return float(weights @ (total - own) + penalty * now @ now / 2)

    torch.optim.LBFGS([scaled], max_iter=STEPS, history_size=20, line_search_fn="strong_wolfe").step(loss)
    return dict(zip(names, (scaled.detach().numpy() * units).tolist(), strict=True))
