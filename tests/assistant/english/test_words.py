import pytest

from assistant.english.words import common_words, inflections, listing, ordinal, plural, verb_behind


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("city", "cities"),
        ("bay", "bays"),
        ("bus", "buses"),
        ("volcano", "volcanoes"),
        ("body of water", "bodies of water"),
        ("sea or ocean", "seas or oceans"),
    ],
)
def test_plural(one, many):
    assert plural(one) == many


@pytest.mark.parametrize("forms", ["arrive arrives arriving arrived", "stop stops stopping stopped", "lie lies lying"])
def test_inflections(forms):
    assert set(forms.split()) <= inflections(forms.split()[0])


def test_the_verb_behind_a_participle():
    assert list(map(verb_behind, ["serving", "stopping", "bordering", "border"])) == ["serve", "stop", "border", None]


def test_ordinals():
    assert " ".join(map(ordinal, [1, 2, 3, 4, 11, 12, 13, 21, 112])) == "1st 2nd 3rd 4th 11th 12th 13th 21st 112th"


def test_listing():
    assert [listing("a"), listing("ab"), listing("abc", "or")] == ["a", "a and b", "a, b or c"]


def test_the_word_list_holds_ordinary_words_and_no_proper_names():
    frequencies, topics = common_words()
    assert frequencies["the"] > frequencies["nice"] > frequencies["abut"]
    assert frequencies.keys().isdisjoint({"denver", "kenya"})
    assert topics.keys() == frequencies.keys()
