import pytest

from assistant.english.tokens import tokenize
from tests.conftest import WEDNESDAY


@pytest.fixture
def mended(assistant):
    return lambda text: assistant.parser.rewrite(tokenize(text), assistant.context(WEDNESDAY))[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("flyto paris", "fly to paris"),
        ("capital offrance", "capital of france"),
        ("popu lation of peru", "population of peru"),
        ("nepals capital", "nepal 's capital"),
    ],
)
def test_spaces_are_mended(mended, typed, meant):
    assert " ".join(token.word for token in mended(typed)) == meant


@pytest.mark.parametrize("typed", ["a notable island", "fly to kuala lumpur", "popu, lation", "populaton", "xqzzyk"])
def test_words_names_slips_and_pauses_are_left_alone(mended, typed):
    assert mended(typed) == tokenize(typed)


def test_a_joined_word_spans_both_pieces_of_the_text(mended):
    (token,) = mended("popu lation")
    assert (token.start, token.end) == (0, 11)
