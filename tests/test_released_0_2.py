"""What 0.2.0 stored opens whole and has its effect. Only the command and the public API are used."""

import json
import shutil
from pathlib import Path

import pytest

from assistant import notation
from tests.support.command import evaluate, last_replies, whichway

RELEASED = Path(__file__).parent / "released" / "0.2.0"
ANSWERS = {
    "big cities in Texas": {"Houston", "San Antonio", "Dallas", "Fort Worth"},  # a definition
    "which countries abut Portugal": {"Spain"},  # a rephrasing
    "grobnik of Chile": {"Santiago"},  # a rephrasing that was offered
    "what state is Portland in": {"Maine"},  # a choice of namesake
}
TRIPS = {
    "my last trip": {"origin": "Chicago", "destination": "Denver", "depart_date": "2027-03-12", "cabin": "business"},
    "hop to Rome": {"origin": "Boston", "destination": "Rome", "mode": "air"},  # a definition with a slot
    "trains outof Boston": {"origin": "Boston"},  # an induced wording
    "drive to Geneva": {"origin": "Lyon"},  # the home
}
EXAMPLE = "how big is Alaska"
LEANING = "capital of Chile / what is the largest city there"
FORGOTTEN = "which state snorfles Maine"
SETTINGS = "how long is the Nile", "what time is it in Tokyo", "fly from Boston to Denver on 3/4"
TIMETABLE = "trains from Boston to Providence on Friday morning"
ROUTES = "fly from KEF to TRD"


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def names(reply):
    return {value["name"] for value in reply.get("values", ())}


@pytest.fixture
def stored(home):
    return shutil.copytree(RELEASED / "home", home)


@pytest.fixture(scope="module", params=[["--no-learn"], []], ids=["read-only", "learning"])
def replies(request, kb_path, tmp_path_factory):
    """A chat that learns may migrate the files. One that does not must use them as they are."""
    home = shutil.copytree(RELEASED / "home", tmp_path_factory.mktemp("released") / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHICHWAY_HOME", str(home))
        said = [*TRIPS, *ANSWERS, EXAMPLE, LEANING, FORGOTTEN, *SETTINGS, TIMETABLE, ROUTES]
        return last_replies(said, "--kb", kb_path, *request.param)


@pytest.mark.parametrize("message", ANSWERS)
def test_lessons_settle_questions(replies, message):
    assert names(replies[message]) == ANSWERS[message]


@pytest.mark.parametrize("message", TRIPS)
def test_lessons_trips_and_home_fill_in_trips(replies, message):
    trip = {
        slot: value["name"] if isinstance(value, dict) else value for slot, value in replies[message]["trip"].items()
    }
    assert trip.items() >= TRIPS[message].items()


def test_examples_and_leanings_choose_a_reading(replies):
    assert "740,000 people" in replies[EXAMPLE]["text"]
    assert "Chile" in replies[LEANING]["meaning"]


def test_a_forgotten_wording_stays_forgotten(replies):
    assert replies[FORGOTTEN]["act"] != "answer"


def test_settings_apply(replies):
    length, time, trip = map(replies.get, SETTINGS)
    assert "miles" in length["text"]
    assert "pm" in time["text"] or "am" in time["text"]
    assert trip["trip"]["depart_date"] == "2027-04-03"


def test_imports_are_used(replies):
    (leg,) = replies[TIMETABLE]["journeys"][0]["legs"]
    assert (leg["carrier"], leg["depart"]) == ("Valley Rail", "2027-01-08T08:05:00-05:00")
    assert replies[ROUTES]["journeys"][0]["legs"][0]["carrier"] == "Icelandair"


def test_imports_are_listed(stored):
    listed = whichway("kb", "list")
    assert "stations 2, trips 2" in listed and "routes 2, airlines 1" in listed


def test_every_lesson_is_listed_and_exported(stored):
    listed = whichway("learned")
    lessons = "hop to", "big cities", "abut", "outof", "grobnik", "Portland, Maine", EXAMPLE, "largest city there"
    assert [lesson for lesson in lessons if lesson not in listed] == []
    assert "snorfles" not in listed
    exported = [json.loads(line)["text"] for line in whichway("export").splitlines()]
    assert exported == [line["text"] for line in lines_of(RELEASED / "exported.jsonl")]


def test_exported_examples_keep_their_labels(stored, kb_path):
    (figures,) = evaluate([RELEASED / "exported.jsonl"], "--kb", kb_path).values()
    assert figures["oracle"] == 100


def test_a_saved_transcript_replays(kb_path):
    assert "1 as expected" in whichway("replay", "--kb", kb_path, RELEASED / "saved.txt")


@pytest.mark.parametrize("line", lines_of(RELEASED / "meanings.jsonl"), ids=lambda line: line["text"])
def test_a_stored_meaning_reads_back_whole(assistant, line):
    meaning = assistant.read_meaning(line["meaning"], line["domain"])
    assert assistant.read_meaning(notation(meaning), line["domain"]) == meaning
    for key in line["meaning"].split('"@')[1:]:
        assert key.split(",")[0].rstrip(")}]") in notation(meaning)


def test_stored_meanings_still_mean_their_messages(kb_path, tmp_path):
    examples = tmp_path / "meanings.jsonl"
    labelled = [{"text": line["text"], "meaning": line["meaning"]} for line in lines_of(RELEASED / "meanings.jsonl")]
    examples.write_text("\n".join(map(json.dumps, labelled)), encoding="utf-8")
    assert evaluate([examples], "--kb", kb_path)[examples]["oracle"] == 100


def test_trained_weights_apply(kb_path):
    options = "--kb", kb_path, "--no-learn", "--never-ask"
    (shipped,) = last_replies(["how big is Mexico"], *options).values()
    (trained,) = last_replies(["how big is Mexico"], *options, "--weights", RELEASED / "weights.json").values()
    assert (shipped["values"][0].get("unit"), trained["values"][0].get("unit")) == ("km2", None)


def test_an_imported_knowledge_base_answers(tmp_path):
    kb = shutil.copy(RELEASED / "geobase.sqlite", tmp_path)
    asked = "which states border norland", "what is the capital of sudland", "which rivers run through norland"
    answers = last_replies(asked, "--kb", kb, "--no-learn").values()
    assert list(map(names, answers)) == [{"Sudland"}, {"Omegaton"}, {"Wendle"}]
