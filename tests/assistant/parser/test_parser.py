"""Skipping, spelling, namesakes and probabilities."""

import pytest

from assistant.english.tokens import tokenize
from assistant.parser.composers import MAX_GAP
from assistant.parser.model import PRIORS
from assistant.parser.rules import rule
from tests.assistant.parser.toys import in_scope, toy_parser

RULES = [rule("Root", "paint* fence*", "paint"), rule("Root", "visit $Name", lambda named: named.best)]


@pytest.fixture(scope="module")
def parser():
    return toy_parser(RULES, filler=frozenset({"kindly"}))


@pytest.mark.parametrize(
    ("text", "classes", "is_mentioned"),
    [
        ("painting fences", [], False),
        ("paint kindly fence", ["filler"], False),
        ("please paint the fence", ["function", "function"], False),
        ("paint wooden fence", ["english"], True),
        ("paint fence zxqv", ["unknown"], True),
        ("paint fences 12", ["number"], True),
        ("paint fence denver", ["name"], True),
        ("never paint fences", ["negation"], True),
    ],
)
def test_a_skipped_word_costs_by_its_class(parser, context, text, classes, is_mentioned):
    [reading] = in_scope(parser, text, context)
    assert [skip.meaning for skip in reading.skipped()] == classes
    assert reading.score == pytest.approx(sum(PRIORS[f"skip: {each}"] for each in classes))
    assert bool(reading.omissions) == is_mentioned


def test_a_negation_is_never_skipped_inside_a_rule(parser, context):
    assert in_scope(parser, "paint no fences", context) == []


def test_only_so_many_words_are_skipped_in_a_row(parser, context):
    assert in_scope(parser, f"paint {'kindly ' * MAX_GAP} fence", context)
    assert not in_scope(parser, f"paint {'kindly ' * (MAX_GAP + 1)} fence", context)


def test_a_slip_is_repaired_and_a_real_word_costs_more(parser, context):
    [slip], [real] = (in_scope(parser, f"{word} fence", context) for word in ("piant", "faint"))
    assert slip.meaning == real.meaning == "paint"
    assert real.score < slip.score < 0


def test_out_of_scope_always_competes(parser, context):
    known, unknown = (parser.read(tokenize(text), context) for text in ("paint fence", "sing loudly"))
    assert [reading.meaning for reading in known] == ["paint", None]
    assert sum(reading.probability for reading in known) == pytest.approx(1)
    assert [(reading.domain, reading.probability) for reading in unknown] == [(None, 1)]


@pytest.mark.parametrize("temperature", [0.6, 2.0])
def test_namesakes_are_as_likely_as_they_are_famous_at_any_temperature(context, temperature):
    parser = toy_parser(RULES)
    parser.model.temperature = temperature
    oregon, maine, *_ = in_scope(parser, "visit portland", context)
    assert (oregon.meaning.region, maine.meaning.region) == ("Oregon", "Maine")
    assert oregon.probability / maine.probability == pytest.approx(10 ** (oregon.meaning.fame - maine.meaning.fame))


@pytest.mark.parametrize(
    "text",
    ["please list the rivers in texas or utah", "uh fly to springfeld on friday, not before 9", "minus 3 plus 2"],
)
def test_a_readings_features_account_for_its_score(assistant, context, text):
    """Training sees only the features, so whatever they leave out is never learned."""
    readings = assistant.parser.read(tokenize(text), context)
    assert len(readings) > 1
    for reading in readings:
        assert reading.score == pytest.approx(assistant.parser.model.score(reading.features().items()))
