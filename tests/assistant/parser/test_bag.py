from itertools import permutations

import pytest
from msgspec.structs import replace

from assistant.parser.bag import Bag, fill
from assistant.parser.rules import rule
from tests.assistant.parser.toys import in_scope, toy_parser

RULES = [
    *(rule("Phrase", size, fill(size=size)) for size in ("small", "large")),
    *(rule("Phrase", drink, fill(drink=drink)) for drink in ("tea", "coffee", "ginger tea")),
    *(rule("Phrase", f"with {extra}", fill(extras=frozenset([extra]))) for extra in ("milk", "ginger")),
    rule("Phrase", "$Number", lambda number: fill(cups=number)),
    rule("Phrase", "$Number", lambda number: fill(table=number)),
]
BAG = Bag(lambda parts, _: tuple(frozenset(part.items()) for part in parts), {"extras": frozenset.union})


@pytest.fixture
def orders(context):
    """The readings, the best first, each as the slots of its parts."""

    def read(text, weights=(), asked=None, **changes):
        parser = toy_parser(RULES, weights, bag=replace(BAG, **changes))
        return [list(map(dict, each.meaning)) for each in in_scope(parser, text, replace(context, asked=asked))]

    return read


def test_phrases_come_in_any_order_among_other_words(orders):
    for phrases in permutations(["large", "tea", "with milk"]):
        assert orders(" hmm lovely ".join(phrases))[0] == [{"size": "large", "drink": "tea", "extras": {"milk"}}]


def test_conflicting_values_are_rival_readings(orders):
    sizes = [order["size"] for [order] in orders("small large tea")[:2]]
    assert sorted(sizes) == ["large", "small"]


def test_a_repeated_value_is_no_conflict(context):
    best = in_scope(toy_parser(RULES, bag=BAG), "tea large tea", context)[0]
    assert best.skipped() == []


def test_a_merger_combines_values(orders):
    assert orders("with milk with ginger")[0] == [{"extras": {"milk", "ginger"}}]


def test_phrases_never_share_a_word(orders):
    found = orders("with ginger tea")
    assert found[0] == [{"extras": {"ginger"}, "drink": "tea"}]
    assert [{"drink": "ginger tea"}] in found
    assert [{"extras": {"ginger"}, "drink": "ginger tea"}] not in found


@pytest.mark.parametrize("slot", ["cups", "table"])
def test_a_bare_value_goes_to_the_slot_that_was_asked_for(orders, slot):
    assert orders("4", asked=slot)[0] == [{slot: 4}]


def test_a_cue_colours_the_phrases_of_its_own_sentence(orders):
    weights = {"table after start, cue: seat": 2, "cups after start, no cue": 1}
    cues = {"sitting": "seat"}
    assert orders("sitting over at 4", weights, cues=cues)[0] == [{"table": 4}]
    assert orders("we are sitting. 4", weights, cues=cues)[0] == [{"cups": 4}]


def test_a_phrase_may_open_a_further_part(orders):
    def opens_part(slots, phrase):
        return "drink" in slots and phrase[0][0] == "size"

    best = orders("small tea large coffee", {"bag: new part": 0}, opens_part=opens_part)[0]
    assert best == [{"size": "small", "drink": "tea"}, {"size": "large", "drink": "coffee"}]


def test_there_is_no_reading_without_a_phrase_or_if_the_domain_declines(orders):
    assert orders("lovely weather") == []
    assert orders("tea", assemble=lambda parts, tokens: None) == []
