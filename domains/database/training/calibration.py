"""Fits the weights of the readings' features, and the confidence, on databases that the network has not seen."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch

from assistant import HABIT, Encode, summed, tokenize
from domains.database.planner import Planner
from domains.database.reader.reader import Reader
from domains.database.reader.search import Search
from domains.database.reader.vectors import Vectors
from domains.database.reader.weights import NETWORK, signs
from domains.database.running import Runner
from domains.database.training.preparing import Opened

PULL = 1.0  # towards zero, on each weight
HOPELESS = 1e-3  # a floor under the right readings' probability, since some labels are wrong


class Candidate(NamedTuple):
    features: dict[str, float]
    answer: Any
    is_right: bool


Case = list[Candidate]


def cases_of(database: Opened, search: Search, encode: Encode) -> Iterator[Case]:
    source, evaluator, messages = database
    runner = Runner(Planner(source.schema, source.values), evaluator.kb)
    reader = Reader(source, search, Vectors(encode), runner)
    for text, today, label, previous, _ in messages:
        wanted, case, tokens = label and runner.outcome(label), Case(), tokenize(text)
        for selection, notes, _ in reader.read(text, tokens, today, previous) if tokens else ():
            outcome = selection and runner.outcome(selection)
            found = summed((*notes, *(outcome.features if outcome else ()))).items()
            features = {name: amount for name, amount in found if not name.startswith(HABIT)}  # only a user teaches one
            is_right = (outcome and outcome.key) == (wanted and wanted.key)
            # An empty answer is too often right by chance.
            if is_right and selection and label and wanted and wanted.features:
                is_right = {*selection.columns, *selection.tests} == {*label.columns, *label.tests}
            case.append(Candidate(features, outcome and outcome.key, is_right))
        yield from [case] * bool(case)


def fitted(cases: Sequence[Case]) -> dict[str, float]:
    weights = _fit([[(each.features, each.is_right) for each in case] for case in cases], {NETWORK: 1.0})
    best = (best_of(case, weights) for case in cases)
    told = [
        [(signs(share, each.features), each.is_right), ({}, not each.is_right)] for each, share in best if each.answer
    ]
    return weights | _fit(told, {})


def best_of(case: Case, weights: Mapping[str, float]) -> tuple[Candidate, float]:
    """The likeliest candidate for the likeliest answer, and that answer's probability."""
    scores = [sum(weights.get(name, 0.0) * amount for name, amount in each.features.items()) for each in case]
    answers: dict[Any, tuple[Candidate, float]] = {}
    for share, each in sorted(
        zip(torch.tensor(scores).softmax(0).tolist(), case, strict=True), key=lambda pair: -pair[0]
    ):
        first, total = answers.get(each.answer, (each, 0.0))
        answers[each.answer] = first, total + share
    return max(answers.values(), key=lambda pair: pair[1])


def _fit(cases: Sequence[Sequence[tuple[Mapping[str, float], bool]]], start: Mapping[str, float]) -> dict[str, float]:
    """Raises the total probability of each case's right options."""
    cases = [case for case in cases if any(is_right for _, is_right in case)]
    names = sorted({name for case in cases for features, _ in case for name in features})
    rows = [
        torch.tensor(
            [[1, is_right, *(own.get(name, 0) for name in names)] for own, is_right in case], dtype=torch.double
        )
        for case in cases
    ]
    table = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
    weights = torch.tensor([start.get(name, 0.0) for name in names], dtype=torch.double, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> Any:
        optimizer.zero_grad()
        shares = (table[..., 2:] @ weights - 1e4 * (1 - table[..., 0])).softmax(1)
        total = PULL * weights.square().sum() - ((shares * table[..., 1]).sum(1) + HOPELESS).log().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}
