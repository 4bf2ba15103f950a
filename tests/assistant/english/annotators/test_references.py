import pytest
from msgspec.structs import replace

from assistant.domain import Referent
from assistant.english.annotators.references import _references
from assistant.english.tokens import tokenize
from kb.query.algebra import either


@pytest.fixture
def places(context):
    return [context.kb.things([key])[0] for key in ("iso:PE", "iso:FR", "geonames:2988507")]


@pytest.fixture
def referred(context):
    """What the whole text may stand for, after talk of some things, the latest first."""

    def find(text, *things, category="It"):
        referents, tokens = tuple(Referent(thing, age) for age, thing in enumerate(things)), tokenize(text)
        spans = _references(tokens, replace(context, referents=referents))
        return [it.meaning for it in spans if (it.category, it.start, it.end) == (category, 0, len(tokens))]

    return find


def test_a_pronoun_may_be_anything_mentioned_the_latest_first(referred, places):
    assert referred("it", *places) == places
    assert referred("it") == []


def test_a_noun_picks_out_its_kind(referred, places):
    peru, _, paris = places
    assert referred("that city", peru, paris) == [paris]
    assert referred("that river", peru, paris) == []


def test_that_country_may_be_the_one_that_holds_a_town(referred, places):
    _, france, paris = places
    assert referred("that country", paris) == [france]


def test_a_pair_is_of_one_kind_and_in_the_order_of_mention(referred, places):
    peru, france, paris = places
    assert referred("both of them", *places) == referred("the two", *places) == [either(peru, france)]
    assert referred("the former", *places) == referred("the other one", *places) == [france]
    assert referred("the latter", *places) == [peru]
    assert referred("the two", peru, paris) == []


def test_to_go_there_is_to_go_to_the_town_and_not_its_country(referred, places):
    _, france, paris = places
    assert referred("there", paris, france, category="ThatPlace") == [paris]
