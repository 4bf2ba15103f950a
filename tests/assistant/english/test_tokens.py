import pytest

from assistant.english.tokens import tokenize
from assistant.parser.tokens import quote


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("SÃO Paulo!", "sao paulo"),
        ("Washington, D.C. at 9 a.m.", "washington dc at 9 am"),
        ("Winston-Salem", "winston salem"),
        ("what's Peru\u2019s capital", "what is peru 's capital"),
        ("I'd go but can't, dont wanna", "i would go but can not do not want to"),
        ("O'Hare", "ohare"),
        ("pleeeease", "please"),
        ("1,234.5 or .5 or 1,2", "1,234.5 or .5 or 1,2"),
        ("2027-04-05 4/5/27 4/5", "2027-04-05 4/5/27 4 / 5"),
        ("the 21st at 7:30pm", "the 21st at 7:30 pm"),
        ("3\u00d74÷2\u22121", "3 * 4 / 2 - 1"),
        ("2**3 5²", "2 ^ 3 5 squared"),
        ("10km² 3 mi2", "10 km2 3 mi2"),
        ("Trinidad & Tobago", "trinidad and tobago"),
        (" \t?!\x1b🙂", ""),
    ],
)
def test_words(text, words):
    assert [token.word for token in tokenize(text)] == words.split()


def test_the_longest_pause_before_a_word_is_kept():
    assert [token.pause for token in tokenize("one two, three?, what's")] == [0, 0, 1, 2, 0]


def test_quoting_gives_what_was_typed():
    text = "What's in  São Paulo?"
    assert quote(text, tokenize(text), 3, 5) == "São Paulo"
    assert quote(text, tokenize(text), 1, 2) == "What's"


def test_an_accent_typed_as_a_mark_of_its_own_stays_in_its_word():
    assert [token.word for token in tokenize("Zu\u0308rich cafe\u0301's")] == ["zurich", "cafe", "'s"]
