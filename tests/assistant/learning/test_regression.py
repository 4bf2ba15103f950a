"""The fit of the weights by which the reader's scores enter the model."""

import math

import pytest

from assistant.learning.learner import Case, insisted, scores
from assistant.learning.reader.reranking import FIXED, HeldOut, fitted

pytest.importorskip("torch")

from assistant.learning.reader.regression import regressed


def either(name, is_right, amount=1.0):
    return Case([{name: amount}, {}], [is_right, not is_right])


def test_a_weight_comes_to_the_log_odds_whatever_the_size_of_its_feature():
    cases = [either(name, at < 75, amount) for name, amount in (("small", 0.1), ("large", 50)) for at in range(100)]
    weights = regressed(cases, penalty=1e-6)
    assert weights["small"] * 0.1 == pytest.approx(math.log(3), abs=0.01)
    assert weights["large"] * 50 == pytest.approx(math.log(3), abs=0.01)


def test_a_held_score_is_built_on_and_a_rare_feature_is_left_out():
    cases = [Case([{"held": 2.0, "common": 1.0}, {}], [at < 50, at >= 50]) for at in range(100)]
    weights = regressed([*cases, either("rare", True)], 1e-6, rarest=2, held="held")
    assert weights == {"common": pytest.approx(-2.0, abs=0.01)}


def test_the_confidence_learns_what_the_ranking_cannot():
    """Every message has one reading far ahead of "out of scope", but those that the reader doubts are wrong."""

    def message(is_right):
        ranking = Case([{}, {FIXED: -6.0}], [is_right, False])
        signs = {"confidence: bias": 1.0, "confidence: doubted": float(not is_right)}
        return HeldOut(ranking, [0, 1], [[0], [1]], [signs], [is_right, False], either("plainness: bias", is_right))

    weights = fitted([message(at % 4 > 0) for at in range(400)])
    assert weights["confidence: doubted"] < -3
    assert weights["plainness: bias"] > 1


def test_a_case_is_insisted_on_until_it_is_beyond_doubt_and_no_further():
    doubtful, settled = either("doubtful", True)._replace(weight=3.0), either("settled", True)
    weights = insisted({"doubtful": 2.9, "settled": 5.0}, [doubtful, settled], seed=0)
    assert 3.1 < scores(doubtful, weights)[0] < 3.4
    assert weights["settled"] == 5.0
