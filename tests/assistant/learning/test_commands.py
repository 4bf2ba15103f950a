"""`whichway learned`, `forget`, `export`, `train` and `eval`."""

import json
import re
import stat

import pytest

from assistant.interfaces.chat.chat import Chat
from assistant.learning import LOG_FILE
from assistant.parser.model import Model
from tests.support.command import write_examples
from tests.support.markdown import blocks
from tests.support.paths import ROOT

TEACHING = b"which states abut Texas\nI mean which states border Texas\nyes\n"
OWN = [{"text": "population of Ohio", "meaning": 'value(population, "Ohio"@iso:US-OH)'}]
GROBNIK = [
    {"text": f"what is the grobnik of {country}", "values": [{"name": capital}]}
    for country, capital in (("Peru", "Lima"), ("Spain", "Madrid"), ("Kenya", "Nairobi"))
]


@pytest.fixture
def examples(tmp_path):
    return lambda lines, name="examples.jsonl": write_examples(tmp_path / name, lines)


@pytest.fixture(autouse=True)
def own_examples(examples, monkeypatch):
    """A few, in place of the thousands that guard a real batch."""
    path = examples(OWN, "own.jsonl")
    monkeypatch.setattr("assistant.learning.relearning.own_example_files", lambda _: [path])


def test_the_first_run_alone_tells_of_the_log(whichway, home):
    assert whichway("ask", "--no-learn", "2 + 2").err == ""
    first = whichway("ask", "--json", "2 + 2")
    assert str(home / LOG_FILE) in first.err and "--no-learn" in first.err
    assert json.loads(first.out)["act"] == "answer"
    assert whichway("ask", "2 + 2").err == ""


def test_an_item_is_listed_with_its_conversation_and_forgotten(whichway):
    whichway(stdin=TEACHING)
    number, listed = whichway("learned").out.split(maxsplit=1)
    assert listed.startswith("“abut” means “border”")
    assert "“which states abut Texas”, then “I mean which states border Texas”" in listed
    assert whichway("forget", 99).status == 2
    assert whichway("forget", number).out == "Forgot “abut” means “border”.\n"
    assert whichway("ask", "which states abut Ohio").status != 0


def test_forgetting_everything_leaves_no_trace(whichway, home):
    whichway(stdin=TEACHING + b"I live in Lyon\n/set units imperial\n")
    assert whichway("forget", "--all").status == 0
    left = b"".join(path.read_bytes() for path in home.iterdir())
    assert not any(word in left for word in (b"abut", b"Lyon", b"geonames"))
    assert b"imperial" in left


def test_forgetting_an_item_removes_its_text(whichway, home):
    whichway(stdin=TEACHING + b"which states abut Ohio\ncapital of Peru\n")
    (home / "history").write_text("\n# 2027\n+which states abut Ohio\n\n# 2027\n+capital of Peru\n")
    whichway("forget", whichway("learned").out.split()[0])
    left = b"".join(path.read_bytes() for path in home.iterdir())
    assert b"abut" not in left and left.count(b"+capital of Peru") == 1 and b"Lima" in left


@pytest.mark.parametrize(
    "text", ['{"units": "imprial", "places": {"home": "iso:FR"}}', '{"places": {"home": "iso:FR"},']
)
def test_forgetting_everything_needs_no_readable_settings(whichway, home, text):
    home.mkdir()
    (home / "settings.json").write_text(text)
    assert whichway("forget", "--all").status == 0
    assert not any(b"iso:FR" in path.read_bytes() for path in home.iterdir())


def test_an_open_chat_writes_nothing_back(whichway, pupil, home):
    chat = Chat(pupil.assistant.conversation(), keeps_settings=True)
    chat.say("I live in Lyon")
    chat.say("I need to go to Oslo tomorrow")
    assert stat.S_IMODE((home / "settings.json").stat().st_mode) == 0o600
    whichway("forget", "--all")
    for line in ("/undo", "/set units imperial", "I need to go to Rome tomorrow", "my last trip"):
        chat.say(line)
    assert not any(word in path.read_bytes() for path in home.iterdir() for word in (b"Lyon", b"2996944"))


def test_exported_lines_teach_another_home(whichway, tmp_path, monkeypatch):
    whichway(stdin=b"I want to fly to Denver\nBoston\ncancel\npopulation of Springfield\n1\n" + TEACHING)
    (path := tmp_path / "mine.jsonl").write_text(whichway("export").out)
    assert "messages 3 " in whichway("eval", path).out and "oracle 100.0%" in whichway("eval", path).out
    assert whichway("train").out.startswith("Relearned from 3 examples.")
    monkeypatch.setenv("WHICHWAY_HOME", str(tmp_path / "other"))
    assert whichway("train", path).out.startswith("Relearned from 3 examples.")


def test_wording_is_induced_from_files_and_stays_forgotten(whichway, examples):
    assert "Learned: “grobnik” means “capital”." in whichway("train", examples(GROBNIK)).out
    assert "Santiago" in whichway("ask", "grobnik of Chile").out
    whichway("forget", whichway("learned").out.split()[0])
    assert "grobnik” means" not in whichway("train").out


def test_a_harmful_batch_is_refused(whichway, examples):
    examples([{"text": "how big is Ohio", "meaning": 'value(area, "Ohio"@iso:US-OH)'}], "own.jsonl")
    states = {"Texas": "TX", "Utah": "UT", "Iowa": "IA", "Idaho": "ID", "Oregon": "OR", "Nevada": "NV", "Kansas": "KS"}
    lines = [
        {"text": f"how big is {name}", "meaning": f'value(population, "{name}"@iso:US-{code})'}
        for name, code in states.items()
    ]
    run = whichway("train", examples(lines))
    assert run.status == 1 and run.out.startswith("Refused")
    assert whichway("learned").out == "Nothing has been learned.\n"


def test_a_label_of_another_domain_is_a_miss_and_no_fault(whichway, examples):
    path = examples([{"text": "capital of Peru", "meaning": 'calc("+", 88, 77)'}])
    assert "accuracy 0.0%" in whichway("eval", path).out


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"meaning": 1}, "$.meaning"),
        ({"meanings": [{}]}, "$.meanings[0]"),
        ({"values": [{"number": "4"}]}, "$.values[0].number"),
        ({"values": [{"number": float("nan")}]}, "$.values[0].number"),
        ({"values": [{"unit": "km"}]}, 'needs a "name"'),
        ({"values": [{"number": 4}], "tolerance": "1%"}, "$.tolerance"),
        ({"decline": "false"}, "$.decline"),
        ({"decline": True, "now": "4/1/2027"}, '"now" must be a time'),
        ({"turns": [{"text": "Boston", "asked": [{}], "trip": {}}]}, "$.turns[0].asked[0]"),
        ({"trip": []}, "not of the form that travel reads"),
        ({"trip": {"destination": {"any": 1}}}, "not of the form that travel reads"),
    ],
    ids=str,
)
@pytest.mark.parametrize("command", ["eval", "train"])
def test_a_label_of_the_wrong_type_is_reported_with_its_place(whichway, examples, command, fields, complaint):
    status, _, err = whichway(command, examples([{"text": "fly to Denver"} | fields]))
    assert status == 2 and complaint in err and re.search(r"examples\.jsonl(, line |:)1:", err)


def test_train_says_what_it_learned_and_what_it_could_not_reach(whichway, examples):
    lines = [
        {"text": "which states snuggle Texas", "same_as": "which states border Texas"},
        {"text": "what is the zorbage of Peru", "values": [{"number": 123456}]},
        {"text": "frob the wug", "same_as": "blick the dax"},
        {"text": "Paris", "same_as": "London"},
    ]
    told = whichway("train", examples(lines)).out
    assert "Learned: “snuggle” means “border”." in told and "Now read rightly: 1 of 3 examples." in told
    assert (
        "examples.jsonl:2: “what is the zorbage of Peru” has no reading that fits its label; not known: “zorbage”"
        in told
    )
    assert "examples.jsonl:4: “Paris” was not taken as a name" in told
    assert "examples.jsonl:3: “frob the wug” is said to mean “blick the dax”, which is not understood either." in told


def test_a_word_that_could_be_skipped_is_learned_all_the_same(whichway, examples):
    line = {"text": "what is the zorbish area of Peru", "same_as": "what is the total area of Peru"}
    assert "Learned: “zorbish” means “total”." in whichway("train", examples([line])).out


def test_a_statement_is_a_label_for_a_database(whichway, examples):
    lines = [
        {"db": "sample", "text": "show count(*) from nowhere", "sql": "SELECT 1"},
        {"text": "show customers.name", "sql": "SELECT name FROM customers WHERE name NOT LIKE '%:x%' -- all"},
        {"text": "show customers.name", "sql": "SELECT 1;", "also": ["SELECT name FROM customers ORDER BY 1 DESC"]},
    ]
    told = whichway("train", "--db", "sample", examples(lines)).out
    assert "Now read rightly: 2 of 3 examples." in told and "examples.jsonl:1: " in told


@pytest.mark.parametrize("sql", ["SELECT nope FROM customers", "DELETE FROM customers", "SELECT 1; SELECT 2"])
def test_a_statement_that_cannot_be_run_is_refused_by_its_line(whichway, examples, sql):
    status, _, err = whichway("train", "--db", "sample", examples([{"text": "all customers", "sql": sql}]))
    assert status == 2 and "examples.jsonl, line 1: the statement cannot be run." in err


def test_the_documented_jargon_is_learned(whichway, examples):
    block = next(block for block in blocks(ROOT / "docs" / "lexicon.md") if block.language == "jsonl")
    told = whichway("train", examples(map(json.loads, block.text.splitlines()))).out
    assert all(f"” means “{means}”." in told for means in ("border", "area", "London"))


def test_only_the_own_examples_most_like_a_lesson_are_read(whichway, examples, monkeypatch):
    monkeypatch.setattr("assistant.learning.relearning.CHECKED_PER_LESSON", 1)
    examples([*OWN, {"text": "what is the capital of Peru", "values": [{"name": "Lima"}]}], "own.jsonl")
    assert "1 of the 1 most alike" in whichway("train", examples(GROBNIK)).out


def test_a_model_carries_jargon_and_keeps_the_rest(whichway, examples, tmp_path):
    told = whichway("train", "--output", tmp_path / "model.json", examples(GROBNIK)).out
    assert "Learned: “grobnik” means “capital”." in told and "Now read rightly: 3 of 3 examples." in told
    assert "Santiago" in whichway("ask", "--weights", tmp_path / "model.json", "grobnik of Chile").out
    assert Model.load(tmp_path / "model.json").weights == Model.load().weights
    assert whichway("ask", "grobnik of Chile").status != 0


def test_a_model_carries_another_language(whichway, examples, tmp_path):
    lines = [
        {"text": f"{country} {text}", "same_as": f"{english} {country}"}
        for country in ("Peru", "Spain", "Kenya")
        for text, english in (("rajdhani kya", "capital of"), ("abadi kitni", "population of"))
    ]
    assert "is not in English. Learn it with --output" in whichway("train", examples(lines)).err
    told = whichway("train", "--output", tmp_path / "model.json", examples(lines)).out
    assert "Learned a lexicon for geography" in told and "Now read rightly: 6 of 6 examples." in told
    for text in ("Chile rajdhani kya", "what is the capital of Chile"):
        assert "Santiago" in whichway("ask", "--never-ask", "--weights", tmp_path / "model.json", text).out


@pytest.mark.parametrize("to_a_model", [False, True])
def test_a_database_takes_its_terms_from_rewordings(whichway, examples, tmp_path, to_a_model):
    lines = [
        {"text": "how many whales are there", "same_as": "how many orders with a total over 100 are there"},
        {"text": "whales in May", "same_as": "list orders with a total over 100 in May"},
    ]
    model = [tmp_path / "model.json"] * to_a_model
    told = whichway("train", "--db", "sample", *["--output"] * to_a_model, *model, examples(lines)).out
    assert told.count("Learned:") == 1 and "“whales” means “orders with a total over 100”" in told
    asked = whichway("ask", "--db", "sample", *["--weights"] * to_a_model, *model, "what does whales mean")
    assert "orders with a total over 100" in asked.out


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"meaning": 'join(capitol, "Peru"@iso:PE)'}, "At character 6: there is no symbol capitol"),
        ({"meanings": ['join(capital, "Peru"@iso:XX)']}, "there is no thing with the id iso:XX"),
        ({"vaules": [{"name": "Lima"}]}, '"vaules" is not a label'),
        ({"same_as": " "}, "$.same_as"),
    ],
    ids=str,
)
@pytest.mark.parametrize("to_a_model", [False, True])
def test_train_refuses_a_malformed_label_by_its_line(whichway, examples, tmp_path, fields, complaint, to_a_model):
    path = examples([GROBNIK[0], {"id": "mine", "text": "capital of Peru"} | fields])
    status, _, err = whichway("train", *["--output", tmp_path / "model.json"] * to_a_model, path)
    assert status == 2 and complaint in err and "examples.jsonl, line 2: " in err
    assert not (tmp_path / "model.json").exists()
