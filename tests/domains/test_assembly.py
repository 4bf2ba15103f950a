"""The phrase bags of sums and clocks, given pieces in place of the reader's."""

import pytest

from assistant import UNITS, Hours, Quantity
from domains.arithmetic.assembly import sums
from domains.arithmetic.sums import Again, Calc, Convert, LastResult
from domains.clocks.assembly import questions
from tests.conftest import WEDNESDAY

KM, MILE = UNITS["km"], UNITS["mi"]


class Pieces:
    def __init__(self, *tags, **found):
        self.chance = lambda tag: float(tag in tags)
        self.anchors = self.in_order = lambda category: found.get(category, [])


@pytest.fixture
def places(assistant):
    return [assistant.context(WEDNESDAY).kb.things([key])[0] for key in ("iso:PE", "iso:FR")]


def test_two_numbers_take_only_the_operation_that_is_called_for():
    assert list(sums(Pieces("calc 0=-", Number=[9, 4]))) == [Calc("-", 9, 4)]
    assert list(sums(Pieces(Number=[9, 4]))) == []
    assert list(sums(Pieces("calc 0=-", Number=[9, 4, 1]))) == []


def test_one_number_goes_on_from_the_last_sum_or_changes_it():
    assert list(sums(Pieces("calc 0=*", Number=[3]))) == [Calc("*", LastResult(), 3), Again(number=3)]


def test_a_unit_converts_the_quantity_or_else_the_last_result():
    pieces = Pieces("convert", Number=[5], Unit=[KM, MILE], Quantity=[Quantity(5, KM)])
    assert [each for each in sums(pieces) if isinstance(each, Convert)] == [Convert(5, KM, MILE)]
    assert list(sums(Pieces("convert", Unit=[MILE]))) == [Again(into=MILE)]


def test_a_place_is_asked_about_or_changes_the_last_question(places):
    peru = places[0]
    found = questions(Pieces("ask=sun", "detail=sunset", Name=[peru]))
    assert [(it.ask, it.places, it.detail) for it in found] == [("sun", (peru,), "sunset"), ("", (peru,), "")]
    assert list(questions(Pieces())) == []


def test_a_time_may_be_that_of_either_place(places):
    peru, france = places
    found = questions(Pieces("ask=time", "base", Name=places, Hours=[Hours(part=(540, 540))]))
    assert [(it.base, it.places) for it in found if it.ask] == [(peru, (france,)), (france, (peru,))]
