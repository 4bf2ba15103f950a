import pytest

from assistant.english.words import inflections
from assistant.parser import chart
from assistant.parser.chart import WORD, Beam, Chart, Item, TooComplex, no_gaps
from assistant.parser.grammar import Grammar
from assistant.parser.model import Model
from assistant.parser.rules import Noted, rule

WIDE = Beam(1_000, 100.0)
TREES = [rule("Root", "x", "x"), rule("Root", "$Root $Root", lambda left, right: (left, right))]


def parses(rules, text, beam=WIDE, weights=(), given=()):
    """The scores of the whole text's meanings."""
    words = [[Item(WORD, at, at + 1, word, 0.0)] for at, word in enumerate(text.split())]
    gaps = no_gaps(len(words))
    items = Chart(Grammar(rules, ["Given"], inflections), Model(dict(weights)), words, given, gaps, beam).items("$Root")
    whole = [item for item in items if (item.start, item.end) == (0, len(words))]
    scores = {item.meaning: item.score for item in whole}
    assert len(scores) == len(whole), "a meaning is held twice"
    return scores


@pytest.mark.parametrize(("length", "catalan"), [(1, 1), (2, 1), (3, 2), (4, 5), (5, 14), (6, 42), (7, 132)])
def test_every_bracketing_is_found_once(length, catalan):
    assert len(parses(TREES, "x " * length)) == catalan


def test_bracketings_that_mean_the_same_are_one_parse():
    rules = [rule("Root", "x", 1), rule("Root", "$Root $Root", lambda left, right: left + right)]
    assert list(parses(rules, "x " * 20)) == [20]


@pytest.mark.parametrize("order", [1, -1])
def test_a_meaning_keeps_its_best_derivation(order):
    rules = [rule("Root", "x", 1, name="good"), rule("Root", "x", 1, name="bad")][::order]
    assert parses(rules, "x", weights={"Root: good": 2, "Root: bad": -1}) == {1: 2}


def test_a_score_adds_up_rules_words_notes_and_annotations():
    rules = [rule("Root", "(at|on) $Given", lambda given: Noted(given, (("size", 3),)), name="top", unlikely=True)]
    weights = {"Root: top": 1, "Root: top = on": 10, "size": 100, "unlikely": 1_000}
    assert parses(rules, "on y", weights=weights, given=[Item("$Given", 1, 2, "y", 0.5)]) == {"y": 1_311.5}


def test_a_pattern_that_matches_in_two_ways_is_one_parse():
    assert parses([rule("Root", "[x] [x]", 1)], "x") == {1: 0}


def test_a_core_leaves_out_whole_parses_that_miss_it():
    words = [[Item(WORD, at, at + 1, "x", 0.0)] for at in range(4)]
    gaps = no_gaps(4)
    grammar = Grammar([rule("Run", "x [$Run]", 1), rule("Root", "$Run")], [], inflections)
    roots = Chart(grammar, Model({}), words, (), gaps, WIDE, core=(1, 3)).items("$Root")
    assert {(root.start, root.end) for root in roots} == {(0, 3), (0, 4), (1, 3), (1, 4)}


def test_a_rule_may_decline_but_zero_is_a_meaning():
    rules = [rule("N", "x", 0), rule("N", "x", 1), rule("Root", "$N", lambda number: None if number else number)]
    assert list(parses(rules, "x")) == [0]


def test_a_category_that_is_left_out_is_passed_as_none():
    rules = [rule("A", "a", "a"), rule("B", "b", "b"), rule("Root", "[$A] $B [$A]", lambda *parts: parts)]
    assert list(parses(rules, "b a")) == [(None, "b", "a")]


@pytest.mark.parametrize(("beam", "kept"), [(WIDE, {0, 1, 2, 3}), (Beam(2, 100.0), {0, 1}), (Beam(9, 2.5), {0, 1, 2})])
def test_the_beam_keeps_the_best(beam, kept):
    rules = [rule("Root", "x", Noted(number, (("cost", number),))) for number in (3, 0, 2, 1)]
    assert parses(rules, "x", beam, {"cost": -1}).keys() == kept


def test_the_beam_narrows_as_the_work_grows():
    assert len(parses(TREES, "x " * 40, Beam(8, 100.0))) == 1


def test_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr(chart, "MAX_STEPS", 50)
    with pytest.raises(TooComplex):
        parses(TREES, "x " * 10)
