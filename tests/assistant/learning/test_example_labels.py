import json

import pytest

from assistant.faults import InputError
from assistant.learning.examples import example_of, read_examples
from assistant.learning.reader.rows import Roles, row_of
from assistant.learning.trials import trials
from assistant.parser.tags import PASSING

PARIS, LYON, LONDON = ({"ids": [f"geonames:{number}"]} for number in (2988507, 2996944, 2643743))


@pytest.fixture
def tried(assistant):
    def run(*turns):
        example = example_of({"turns": list(turns)})
        return list(trials(assistant.parser, assistant.context(example.now), example))

    return run


def test_same_as_is_the_answer_to_other_words_at_that_point(tried):
    first = {"text": "area of peru", "same_as": "how big is peru"}
    right = tried(first, {"text": "and chile", "same_as": "area of chile"})
    assert [trial.right[0] for trial in right] == [True, True]
    assert not any(tried({"text": "area of peru", "same_as": "area of chile"})[0].right)


def test_a_turn_is_left_out_if_its_same_as_cannot_be_read(tried):
    assert tried({"text": "area of peru", "same_as": "play some jazz"}) == []


def test_an_act_is_no_request_and_is_tagged_for_the_reader(tried, assistant):
    (trial,) = tried({"text": "much obliged", "act": "thanks"})
    assert trial.gold.domain is None
    assert row_of(trial, assistant.parser).tags == {"act thanks"}


@pytest.mark.parametrize(("is_new", "slots"), [(False, {"mode", "origin", "destination"}), (True, {"destination"})])
def test_a_new_trip_takes_nothing_from_the_turns_before(tried, is_new, slots):
    first = {"text": "fly from london to paris", "trip": {"mode": "air", "origin": LONDON, "destination": PARIS}}
    second = {"text": "a trip to lyon", "trip": {"destination": LYON}, "new": is_new}
    assert tried(first, second)[1].label["trip"].keys() == slots


def test_spans_give_their_words_a_role(tried, assistant):
    turn = {"text": "fly to paris, lucky me", "trip": {"mode": "air", "destination": PARIS}}
    (trial,) = tried(turn | {"spans": [[14, 22, PASSING]]})
    roles = row_of(trial, assistant.parser).roles
    assert [each == Roles((PASSING,)) for each in roles] == [False, False, False, True, True]


@pytest.mark.parametrize(("stops", "agrees"), [([LONDON, PARIS, LYON], True), ([LONDON, LYON, PARIS], False)])
def test_stops_are_compared_in_order(tried, stops, agrees):
    (trial,) = tried({"text": "from london to paris then on to lyon", "trip": {"stops": stops}})
    assert trial.right[0] is agrees


@pytest.mark.parametrize("field", [{"same_as": 3}, {"act": []}, {"new": "yes"}, {"spans": [[0, "passing"]]}])
def test_a_field_of_the_wrong_type_is_reported_with_its_line(tmp_path, field):
    (path := tmp_path / "examples.jsonl").write_text(json.dumps({"text": "hello", "decline": True} | field))
    with pytest.raises(InputError, match=f"line 1: .*{next(iter(field))}"):
        read_examples(path)
