"""The notation of rules, and the mistakes that stop a grammar from loading."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, BrokenBarrierError

import pytest

from assistant.english.words import inflections
from assistant.parser.grammar import Grammar
from assistant.parser.patterns import openings, read_pattern
from assistant.parser.rules import GrammarError, rule
from tests.support.babble import sequences_of


@pytest.mark.parametrize(
    ("pattern", "sequences"),
    [
        ("a [b] c", {"a b c", "a c"}),
        ("(a|b c) d", {"a d", "b c d"}),
        ("(a|b) [c|d]", {"a,b c,d", "a,b"}),
        ("a [b [c]]", {"a", "a b", "a b c"}),
        ("(x|'*') [a]", {"x,* a", "x,*"}),
        ("a | $X b", {"a", "$X b"}),
        ("'(' $X ')' '*' $", {"( $X ) * $"}),
    ],
)
def test_what_a_pattern_accepts(pattern, sequences):
    found = [" ".join(symbol for symbol, _ in sequence) for sequence in sequences_of(rule("Root", pattern))]
    assert sorted(found) == sorted(sequences)


def test_alternatives_share_their_argument_and_optionals_keep_theirs():
    sequences = sequences_of(choosing := rule("Root", "($A|$B) [$C] $D"))
    assert read_pattern(choosing)[1] == 3
    assert (("$A", 0), ("$C", 1), ("$D", 2)) in sequences
    assert (("$B", 0), ("$D", 2)) in sequences


def test_a_star_matches_the_forms_of_a_word():
    grammar = Grammar([rule("Root", "(leave*|go) '*'")], [], inflections)
    assert {"leave", "leaves", "leaving", "go", "*"} <= grammar.words
    assert "going" not in grammar.words


def test_two_threads_may_be_the_first_to_use_a_grammar(monkeypatch):
    grammar, both = Grammar([rule("Root", "go")], [], inflections), Barrier(2, timeout=0.2)

    def once_both_are_here(sequence):
        with suppress(BrokenBarrierError):
            both.wait()
        return openings(sequence)

    monkeypatch.setattr("assistant.parser.trie.openings", once_both_are_here)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(grammar.may_open, [["go"], ["go"]])) == [True, True]


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ([rule("Root", "(a b")], "brackets"),
        ([rule("Root", "a]")], "brackets"),
        ([rule("Root", "[a)")], "brackets"),
        ([rule("Root", "a [$Typo]")], r"makes the category \$Typo"),
        ([rule("Root", "a", lambda part: part)], "one argument for each"),
        ([rule("Root", "$Root [a]")], "cycle"),
        ([rule("A", "$B"), rule("B", "$C"), rule("C", "[a] $A")], "cycle"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(rules, complaint):
    with pytest.raises(GrammarError, match=rf"test_rules\.py:\d+: .*{complaint}"):
        Grammar(rules, [], inflections).check()


def test_categories_that_stand_only_at_an_edge():
    rules = [rule("Root", "$First [and] $Inner $Last | $Whole"), rule("Whole", "$Inner")]
    trie = Grammar(rules, ["First", "Inner", "Last"], inflections).trie
    assert (trie.openers, trie.closers) == ({"$Root", "$Whole", "$First"}, {"$Root", "$Whole", "$Last"})


def test_recursion_that_takes_a_word_is_no_cycle():
    order = Grammar(
        [rule("Root", "$Root and $Root | $Inner"), rule("Inner", "$Given")], ["Given"], inflections
    ).trie.order
    assert order["$Given"] < order["$Inner"] < order["$Root"]
