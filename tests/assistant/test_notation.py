import json
import random

import pytest

from assistant import NotationError, notation
from tests.conftest import WEDNESDAY
from tests.support.babble import NOISE
from tests.support.paths import EXAMPLES

PIECES = 'join( and( best( count( trip( mode= ) { } [ ] , country borders ~in area 1 "air" true 2027-13-01 "x"@iso:FR'


@pytest.mark.parametrize("name", ["arithmetic", "geography", "trips"])
def test_readings_print_and_read_back(assistant, name):
    lines = (EXAMPLES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    readings = []
    for line in lines[:: len(lines) // 40 or 1]:
        conversation = assistant.conversation()
        conversation.say(json.loads(line)["text"], WEDNESDAY)
        heard = conversation.state.read
        readings += [reading for reading in (heard.readings if heard else ()) if reading.domain]
    assert len(readings) > 20
    for reading in readings:
        assert assistant.read_meaning(notation(reading.meaning), reading.domain.name) == reading.meaning


def test_a_field_decides_between_symbols_of_one_name(assistant):
    meaning = assistant.read_meaning("join(currency, currency)", "geography")
    assert [type(part).__name__ for part in meaning.arguments()] == ["Relation", "Kind"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("count(unicorn)", "character 7: there is no symbol unicorn"),
        ("count(5)", "does not fit"),
        ("count(country, city)", "count takes members"),
        ("count(country", "expected a comma"),
        ("count(country) x", "character 16: expected the end"),
        ("tally_ho(country)", "no term tally_ho"),
        ('"Atlantis"@iso:ZZ', "no thing with the id iso:ZZ"),
        ("not(" * 5_000, "nested more than 100 deep"),
    ],
    ids=range(8),
)
def test_faults(assistant, text, complaint):
    with pytest.raises(NotationError, match=complaint):
        assistant.read_meaning(text, "geography")


def test_any_text_is_read_or_refused(assistant):
    chance, pieces = random.Random(0), [*PIECES.split() * 4, *NOISE]
    for _ in range(2_000):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 12)))
        try:
            meaning = assistant.read_meaning(text, "geography")
        except NotationError:
            continue
        assert assistant.read_meaning(notation(meaning), "geography") == meaning, text


def test_no_two_symbols_of_a_type_share_a_name(assistant):
    for domain in assistant.domains:
        names = [(type(symbol), symbol.name) for symbol in domain.symbols]
        assert len(names) == len(set(names)), domain.name


@pytest.mark.parametrize("text", ['compare(population, ">", 1e999)', "frame()", "record()"])
def test_what_could_not_be_printed_again_is_refused(assistant, text):
    with pytest.raises(NotationError, match=r"too large|no term"):
        assistant.read_meaning(text, "geography")
