"""What holds of any message. tests/kb/query/test_compiler.py checks the SQL in the same way."""

import json
import random

import pytest

from assistant import And, Best, Compare, Join, Settings, Summary, Value, Whether, notation
from assistant.english.tokens import tokenize
from domains.geography import DOMAIN as GEOGRAPHY
from domains.geography import facts
from kb.query.algebra import Count, Each, Exist, Not, Tally
from tests.conftest import WEDNESDAY
from tests.support.babble import Babbler, examples

TRIP_PHRASES = [
    ["from Boston", "from Lyon", "leaving from San Francisco", "from JFK"],
    ["to Denver", "to Madrid", "to Salt Lake City", "going to Toronto"],
    ["on Friday", "tomorrow", "on March 20", "next Tuesday"],
    ["in the morning", "after 5pm", "before noon", "returning on April 2"],  # a time goes with the nearer day
    ["on Delta", "with United"],
    ["in business class", "in economy"],
    ["for two adults", "for 3 people"],
    ["via Chicago", "nonstop"],
    ["under $400"],
]


def random_question(chance, named):
    """Left out, because their paraphrases do not parse yet: `every`, and sets with no noun."""
    pick = chance.choice
    countries = [named[key] for key in ("iso:FR", "iso:BR", "iso:CN", "iso:KE", "iso:PL")]
    states = [named[key] for key in ("iso:US-TX", "iso:US-OH", "iso:US-CO")]
    continents = [named[key] for key in ("geonames:6255146", "geonames:6255147", "geonames:6255148")]
    river = facts.kind("river")
    measures = {facts.COUNTRY: [facts.POPULATION, facts.AREA], facts.CITY: [facts.POPULATION], river: [facts.LENGTH]}
    measures[facts.US_STATE] = measures[facts.COUNTRY]

    def members(kind, depth):
        def one(kind, things):
            return Best(members(kind, 0), pick(measures[kind]), True) if depth and pick([0, 1]) else pick(things)

        if kind in (facts.CITY, river):
            relation = facts.IN if kind is facts.CITY else facts.THROUGH
            options = [Join(relation, one(facts.US_STATE, states)), Join(relation, pick(countries[3:]))]
        else:
            bordering = Join(facts.BORDERS, one(kind, countries if kind is facts.COUNTRY else states))
            options = [bordering, Not(bordering), Compare(Tally(facts.BORDERS, kind), pick(["<", ">="]), pick([2, 5]))]
            options += [Join(facts.IN, pick(continents))] * (kind is facts.COUNTRY)
        sized = Compare(pick(measures[kind]), pick(["<", ">", ">="]), pick([2_000, 100_000]))
        return And(frozenset([kind, pick(options), *[sized] * (depth > 0 and pick([0, 0, 1]))]))

    kind = pick(list(measures))
    some, key = members(kind, 1), pick(measures[kind])
    best = Best(some, key, pick([True, False]), *pick([(1, 1), (2, 1), (1, 3)]))
    summary = Summary(pick(["sum", "avg"]), key, some)
    claim = Whether(pick(countries), Join(facts.BORDERS, pick(countries)))
    grouped = Count(And(frozenset((river, Join(facts.THROUGH, Each(members(facts.US_STATE, 0)))))))
    return pick([some, some, best, best, Count(some), Exist(some), Value(key, best), summary, claim, grouped])


def test_a_paraphrase_parses_back_to_a_reading_with_the_same_answer(assistant):
    context, chance = assistant.context(WEDNESDAY), random.Random(0)
    keys = [f"iso:{code}" for code in ("FR", "BR", "CN", "KE", "PL", "US-TX", "US-OH", "US-CO")]
    named = {it.key: it for it in assistant.kb.things([*keys, *(f"geonames:625514{n}" for n in (6, 7, 8))])}
    lost = []
    for _ in range(120):
        meaning = random_question(chance, named)
        said, expected = GEOGRAPHY.paraphrase(meaning, context), GEOGRAPHY.outcome(meaning, context)
        readings = [each for each in assistant.parser.read(tokenize(said), context) if each.domain is GEOGRAPHY]
        if not any(each.meaning == meaning or each.outcome[0] == expected[0] for each in readings):
            lost.append((said, notation(meaning)))
    assert lost == []


@pytest.mark.parametrize("seed", range(40))
def test_the_order_of_a_trips_phrases_changes_nothing(say, seed):
    chance = random.Random(seed)
    phrases = [chance.choice(slot) for slot in (*TRIP_PHRASES[:3], *chance.sample(TRIP_PHRASES[3:], seed % 4))]
    orders = [phrases, *(chance.sample(phrases, len(phrases)) for _ in range(3))]
    meanings = {text: say(text, never_ask=True).meaning for text in (f"a flight {' '.join(o)}" for o in orders)}
    assert len(set(meanings.values())) == 1, meanings
    assert all("destination=" in meaning and "depart_date=" in meaning for meaning in meanings.values())


@pytest.mark.parametrize("name", ["geography", "trips", "arithmetic"])
def test_case_and_punctuation_change_nothing(say, name):
    for example in random.Random(0).sample(examples(name), 40):
        bare = example.rstrip("?.! ")
        forms = [bare, bare.upper(), f"{bare.lower()}?", f"{bare.title()}.", f' "{bare.replace(" ", "  ")}" ']
        meanings = {form: say(form, never_ask=True).meaning for form in forms}
        assert len(set(meanings.values())) == 1, meanings


@pytest.mark.parametrize(
    "messages",
    [
        ["how many people live in mississippi", "how many", "what about Peru", "what be 100th largest"],
        ["fly to bogota", "how wide is JFK and sort of moneys at highest tall lowest place summits among that"],
        ["is it still the morning friday to monday weekdays away sleeps"],
    ],
    ids=["a rank past the rivals", "a set of no kind", "a count in no unit"],
)
@pytest.mark.parametrize("never_ask", [True, False])
def test_conversations_that_fuzzing_found(say, messages, never_ask):
    assert say(*messages, never_ask=never_ask).text


@pytest.mark.parametrize("seed", range(4))
def test_random_conversations_never_raise_and_undo_restores(assistant, seed):
    """A twin hears the same conversation without the messages that were taken back, and must reply alike."""
    babbler, chance = Babbler(assistant, seed), random.Random(seed)
    for _ in range(8):
        conversation, twin = (assistant.conversation(Settings(), never_ask=seed == 0) for _ in range(2))
        for _ in range(6):
            before, slip = conversation.state, babbler.message()
            if chance.random() < 0.4:
                conversation.say(slip, WEDNESDAY)
                if conversation.state is not before:
                    conversation.say("undo", WEDNESDAY)
                assert conversation.state == before, slip
            reply = conversation.say(message := babbler.message(), WEDNESDAY)
            assert reply.text and json.dumps(reply.to_json(), allow_nan=False), message
            assert reply == twin.say(message, WEDNESDAY), (slip, message)
