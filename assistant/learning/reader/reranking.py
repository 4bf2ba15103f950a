"""Fits the weights that go with the reader, on messages that it was not trained on.

They are those of the second ranking, of the confidence, and of the chance that the strict parse is right.
"""

from collections.abc import Iterator, Mapping, Sequence
from sys import intern
from typing import NamedTuple

from assistant.domain import Context
from assistant.learning.examples import Example
from assistant.learning.learner import Case, Vector, scores
from assistant.learning.trials import Trial, credited, trials
from assistant.parser.confidence import (
    evidence_of,
    is_a_variant,
    own_signs,
    plain_signs,
    ranking_signs,
    variants_of_best,
)
from assistant.parser.model import Model, softmax
from assistant.parser.parser import Parser
from assistant.parser.traits import traits

FIXED = "the rest"  # stands for the score of all the features whose weights are held fixed
PENALTY, PENALTY_OF_SIGNS = 5.0, 3.0
UNSOLVED = 0.5  # the weight of a message with no right reading, since its label is as often at fault
RAREST = 4  # cases, for a feature of the ranking
NEGLIGIBLE = 0.04
PARTS = 3  # each is ranked by weights fitted on the others, to fit the confidence on


class HeldOut(NamedTuple):
    """What the reader made of one message."""

    ranking: Case  # "out of scope" is the last reading
    answers: list[int]  # for each reading, the first that gives its answer
    variants: list[list[int]]  # and those that give it or are its variants
    signs: list[Vector]  # of each, whatever its rank
    is_right: list[bool]  # even by luck
    plain: Case | None  # whether the strict parse was right


def held_out_messages(parser: Parser, blank: Context, example: Example) -> Iterator[HeldOut]:
    """The parser's model has no weights for plainness yet, so it consults the reader on every message."""
    for trial in trials(parser, blank, example):
        if (evidence := evidence_of(trial.readings)) is None:
            continue
        credit, weight = credited(trial)
        order = sorted(range(len(credit)), key=lambda at: trial.readings[at].domain is None)
        readings, model = [trial.readings[at] for at in order], parser.model
        vectors = _differences([traits(each, evidence, model) | {FIXED: each.score} for each in readings], model)
        answers = [each.answer for each in readings]
        yield HeldOut(
            Case(vectors, [credit[at] for at in order], weight * example.weight),
            list(map(answers.index, answers)),
            [
                [at for at, other in enumerate(readings) if other.answer == each.answer or is_a_variant(other, each)]
                for each in readings
            ],
            [own_signs(each, evidence) for each in readings[:-1]],
            [trial.right[at] for at in order],
            _plain(trial, parser, example.weight),
        )


def _differences(vectors: Sequence[Vector], model: Model) -> list[Vector]:
    """From the first, as the model's temperature will scale them."""
    first = vectors[0]
    return [
        {
            intern(name): change / model.temperature
            for name in sorted(vector.keys() | first.keys())
            if abs(change := vector.get(name, 0.0) - first.get(name, 0.0)) > 1e-3
        }
        for vector in vectors
    ]


def _plain(trial: Trial, parser: Parser, weight: float) -> Case | None:
    strict = parser.read_strictly(parser.sentence(trial.tokens, trial.context))
    if strict[0].domain is None:
        return None
    right = {each.answer for each, is_right in zip(trial.readings, trial.right, strict=True) if is_right}
    is_right = any(each.answer in right for each in variants_of_best(strict, trial.context))
    return Case([plain_signs(strict, trial.context), {}], [is_right, not is_right], weight if right else UNSOLVED)


def fitted(messages: Sequence[HeldOut]) -> Vector:
    from assistant.learning.reader.regression import regressed

    def ranked(some: Sequence[HeldOut]) -> Vector:
        cases = [each.ranking for each in some if any(each.ranking.right) and not all(each.ranking.right)]
        found = regressed(cases, PENALTY, RAREST, FIXED)
        return {name: weight for name, weight in found.items() if abs(weight) > NEGLIGIBLE}

    sureness: list[Case] = []
    for part in range(PARTS):
        start, end = (len(messages) * at // PARTS for at in (part, part + 1))
        weights = ranked([*messages[:start], *messages[end:]]) | {FIXED: 1.0}
        sureness += filter(None, (_sureness(each, weights) for each in messages[start:end]))
    plainness = [each.plain for each in messages if each.plain]
    return ranked(messages) | regressed(sureness, PENALTY_OF_SIGNS) | regressed(plainness, PENALTY_OF_SIGNS)


def _sureness(message: HeldOut, weights: Mapping[str, float]) -> Case | None:
    """Whether the best reading by those weights, or a variant of it, is right."""
    chances = softmax(scores(message.ranking, weights))
    totals = [
        sum(chance for chance, other in zip(chances, message.answers, strict=True) if other == answer)
        for answer in message.answers
    ]
    best = max(range(len(chances)), key=lambda at: (totals[at], chances[at]))
    if best == len(message.signs):
        return None
    chance, is_right = (sum(of[at] for at in message.variants[best]) for of in (chances, message.is_right))
    found = message.signs[best] | ranking_signs(chance, chances[-1])
    return Case(
        [found, {}], [bool(is_right), not is_right], message.ranking.weight if any(message.is_right) else UNSOLVED
    )
