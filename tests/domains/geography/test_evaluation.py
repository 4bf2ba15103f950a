import pytest


@pytest.mark.parametrize("question", ["how many cities are within 30 km of the po", "cities within 40 km of slovenia"])
def test_the_towns_along_an_outline_are_those_that_its_box_gives(say, monkeypatch, question):
    monkeypatch.setattr("domains.geography.evaluation._latest_tests", lambda _: {})
    monkeypatch.setattr("domains.geography.evaluation.FEW_CANDIDATES", 1)
    along = say(question, never_ask=True)
    monkeypatch.setattr("domains.geography.evaluation._latest_tests", lambda _: {})
    monkeypatch.setattr("domains.geography.evaluation.FEW_CANDIDATES", 100_000)
    assert along.act == "answer"
    assert along.text == say(question, never_ask=True).text


def test_a_sea_whose_box_holds_too_many_towns_is_still_measured_from(say):
    assert "Alexandria" in say("what are the 5 largest cities within 20 km of the mediterranean", never_ask=True).text


@pytest.mark.parametrize(
    "question",
    [
        "which city in portugal has the longest name",
        "which city in portugal has the shortest name",
        "what are the 3 farthest cities in portugal from the rhine",
        "what is the second farthest city in portugal from the rhine",
    ],
)
def test_a_shortlist_holds_the_winners(say, monkeypatch, question):
    whole = say(question, never_ask=True)
    monkeypatch.setattr("domains.geography.evaluation.Evaluation._is_many", lambda *_: True)
    assert whole.act == "answer"
    assert whole.text == say(question, never_ask=True).text
