"""The phrase bags of sums and clocks, given pieces in place of the reader's."""

import pytest

from assistant import UNITS, Hours
from domains.arithmetic.assembly import sums
from domains.arithmetic.sums import Again, Calc, Convert, LastResult, percent
from domains.clocks.assembly import questions
from tests.conftest import WEDNESDAY

KM, MILE = UNITS["km"], UNITS["mi"]


class Pieces:
    def __init__(self, *tags, **found):
        self.chance = lambda tag: float(tag in tags)
        self.anchors = self.in_order = lambda *wanted: [it for name in found if name in wanted for it in found[name]]
        self.says = lambda words: not set(tags).isdisjoint(words)
        self.between = lambda one, other: None


@pytest.fixture
def places(assistant):
    return [assistant.context(WEDNESDAY).kb.things([key])[0] for key in ("iso:PE", "iso:FR")]


def operations(pieces):
    return [each for each in sums(pieces) if isinstance(each, Calc)]


def test_numbers_take_only_the_operation_that_is_called_for():
    assert operations(Pieces("calc 0=-", Number=[9, 4])) == [Calc("-", 9, 4)]
    assert operations(Pieces("calc 0=-", Number=[4, 9])) == [Calc("-", 4, 9), Calc("-", 9, 4)]
    assert operations(Pieces(Number=[9, 4])) == []
    assert Calc("+", Calc("+", 9, 4), 1) in operations(Pieces("calc 0=+", Number=[9, 4, 1]))


def test_one_number_goes_on_from_the_last_sum_or_changes_either_end_of_it():
    found = list(sums(Pieces("calc 0=/", Number=[3])))
    assert found == [Calc("/", LastResult(), 3), Again(number=3), Again(number=3, role="first")]


def test_with_no_number_the_last_two_results_are_taken():
    assert operations(Pieces("calc 0=+")) == [Calc("+", LastResult(back=1), LastResult())]
    assert operations(Pieces("calc 0=/")) == []
    assert operations(Pieces("calc 0=/", "half")) == [Calc("/", LastResult(), 2)]


def test_a_unit_converts_the_quantity_or_else_the_last_result():
    pieces = Pieces("convert", Number=[5], Unit=[KM, MILE])
    assert [each for each in sums(pieces) if isinstance(each, Convert)] == [Convert(5, KM, MILE)]
    assert list(sums(Pieces("convert", Unit=[MILE]))) == [Again(into=MILE)]


def test_a_place_is_asked_about_or_changes_the_last_question(places):
    peru = places[0]
    found = questions(Pieces("ask=sun", "detail=sunset", Spot=[peru]))
    assert [(it.ask, it.places, it.detail) for it in found] == [("sun", (peru,), "sunset"), ("", (peru,), "")]
    assert list(questions(Pieces())) == []


def test_a_time_is_first_that_of_the_place_after_it_and_then_the_others(places):
    peru, france = places
    found = questions(Pieces("ask=time", At=[Hours(part=(540, 540))], Spot=places))
    assert [(it.base, it.places) for it in found if it.ask][:2] == [(peru, (france,)), (france, (peru,))]


def test_a_rate_is_taken_off_only_where_a_word_says_so():
    assert list(sums(Pieces("calc", Number=[80, 15], Rate=[15]))) == [percent(15, 80)]
    assert list(sums(Pieces("calc", "off", Number=[80, 15], Rate=[15]))) == [Calc("-", 80, percent(15, 80))]
