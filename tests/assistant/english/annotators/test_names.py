import pytest

from assistant.english.annotators.names import NameAnnotator
from assistant.english.tokens import tokenize
from tests.conftest import WEDNESDAY


@pytest.fixture
def spans(assistant):
    def annotate(text, vocabulary=()):
        return list(NameAnnotator(vocabulary)(tokenize(text), assistant.context(WEDNESDAY)))

    return annotate


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("SAO PAULO", "São Paulo"),
        ("nyc", "New York City"),
        ("st. louis", "St. Louis"),
        ("upper volta", "Burkina Faso"),
        ("ORD", "Chicago O'Hare International Airport"),
        ("K2", "K2"),
        ("minnisota", "Minnesota"),
        ("bsoton", "Boston"),
        ("los angles", "Los Angeles"),
        ("nice", "Nice"),
    ],
)
def test_the_likeliest_bearer(meanings, text, name):
    assert meanings("Name", text)[0].best.name == name


@pytest.mark.parametrize(
    ("text", "region"),
    [("portland or", "Oregon"), ("portland, me", "Maine"), ("paris in texas", "Texas"), ("tuscon az usa", "Arizona")],
)
def test_a_region_picks_among_namesakes(meanings, text, region):
    assert {thing.region for thing in meanings("Name", text)[0].things} == {region}


def test_a_town_is_not_put_where_it_is_not(meanings):
    assert meanings("Name", "chicago france") == []


def test_each_kind_is_a_span_with_its_namesakes_by_fame(meanings):
    assert {"country", "state"} <= {named.best.kind for named in meanings("Name", "georgia")}
    portland = meanings("Name", "portland")[0]
    assert [thing.region for thing in portland.things[:2]] == ["Oregon", "Maine"]
    assert portland.behind[0] == 0 and list(portland.behind) == sorted(portland.behind)


def test_an_exact_hit_on_a_small_town_does_not_end_the_search(meanings):
    assert {"Pittsburg", "Pittsburgh"} <= {named.best.name for named in meanings("Name", "pittsburg")}


def test_a_demonym_is_a_category_of_its_own(meanings):
    assert meanings("Demonym", "peruvian")[0].best.key == "iso:PE"


def test_a_common_word_is_never_surely_a_name_nor_respelt_as_one(spans):
    assert [span.sure for span in spans("denver") if span.meaning.best.kind == "city"] == [True]
    assert not any(span.sure for span in spans("nice time to split"))
    assert spans("parts") == []


def test_a_grammars_word_is_not_taken_for_a_slip(spans):
    assert "Name" in {span.category for span in spans("bsoton")}
    assert spans("bsoton", vocabulary={"bsoton"}) == []


def test_a_repair_does_not_swallow_a_word(meanings):
    assert meanings("Name", "a boston") == []


def test_strange_words_are_an_unknown_name(spans):
    found = [span[1:4] for span in spans("to zxqv wqzzk today") if span.category == "Unknown"]
    assert found == [(1, 3, "Zxqv Wqzzk")]
