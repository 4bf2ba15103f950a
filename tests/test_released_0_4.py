"""What 0.4.0 stored for --db, learned forms and saved conversations opens whole and has its effect."""

import shutil
from contextlib import closing
from datetime import date, time
from pathlib import Path

import pytest

from assistant import Assistant, Done, Model, Slot, SlotForm
from assistant.databases import folder_of
from tests.conftest import WEDNESDAY
from tests.support.command import last_replies, whichway

RELEASED = Path(__file__).parent / "released" / "0.4.0"
SOLD_OUT = [["Smoky Lapsang"], ["Bamboo Whisk"]]


def saved(name):
    return (RELEASED / "conversations" / f"{name}.json").read_bytes()


@pytest.mark.parametrize(
    ("db", "name"),
    [
        ("/data/shop.sqlite", "shop.sqlite-1891804e45c3"),
        (["/data/b.csv", "/data/a.csv"], "a.csv-19443011768b"),
        ("postgresql://ann@db.example/shop", "shop-1e7382dba2e6"),
    ],
)
def test_a_database_keeps_its_folder(db, name, home):
    assert folder_of(db, home) == home / "databases" / name


@pytest.mark.parametrize("options", [["--no-learn"], []], ids=["read-only", "learning"])
def test_a_databases_terms_choices_and_settings_apply(home, options):
    shutil.copytree(RELEASED / "home", home)
    said = "which products are sold out", "average postage", "most popular products", "invoices on 3/4/2024"
    sold_out, postage, popular, dated = last_replies(said, "--db", "sample", *options).values()
    assert sold_out["table"]["rows"] == SOLD_OUT
    assert postage["meaning"] == "show avg(invoices.shipping)"
    assert popular["act"] == "answer" and "sum(invoice_lines.quantity)" in popular["meaning"]
    assert "2024-04-03" in dated["meaning"]
    listed = whichway("learned", "--db", "sample")
    assert all(lesson in listed for lesson in ("postage", "sold out", "popular")) and "gizmos" not in listed


def test_a_file_of_terms_applies():
    with closing(Assistant(db="sample", terms=RELEASED / "shop.terms.txt")) as assistant:
        assert assistant.conversation().say("how many big orders are there").values == [{"number": 242}]
        assert assistant.conversation().say("which products are sold out").to_json()["table"]["rows"] == SOLD_OUT


@pytest.mark.parametrize("name", ["forms.json", "forms_with_encoder.json"])
def test_learned_forms_fill_their_slots(name, request):
    encoder = "encoder" in name and request.getfixturevalue("encoder")
    with closing(Assistant(domains=[], model=Model.load(RELEASED / name), encoder=encoder)) as assistant:
        said = "water the ferns for two hours", "how wet is the cactus"
        assert [assistant.conversation().say(text).to_json()["form"] for text in said] == [
            {"name": "Water", "slots": {"plant": "ferns", "length": "two hours"}},
            {"name": "Moisture", "slots": {"plant": "cactus"}},
        ]


def test_a_saved_choice_is_still_open(assistant):
    assert "Springfield, Illinois" in assistant.restore(saved("choice")).say("3", WEDNESDAY).text


def test_saved_topics_settings_and_undo_go_on(assistant):
    conversation = assistant.restore(saved("topics"))
    reply = conversation.say("friday", WEDNESDAY)
    trip = reply.to_json()["trip"]
    assert (trip["origin"]["name"], trip["destination"]["name"]) == ("Boston", "Denver")
    assert trip["depart_date"] == "2027-03-12" and "miles" in reply.text
    assert [conversation.undo().question.slot for _ in range(2)] == ["depart_date", "origin"]
    conversation.undo()
    assert "Brazil" in conversation.say("which of them is the largest", WEDNESDAY).text


def test_a_saved_action_can_be_undone(kb_path):
    cancelled = []
    types = {"restaurant": str, "people": int, "day": date, "hour": time, "seating": ["inside", "outside"]}
    slots = [Slot(name, kind, f"Which {name}?", needed=name != "seating") for name, kind in types.items()]
    form = SlotForm("tables", "book a table", slots, action=lambda **_: Done(""), undo=cancelled.append)
    with closing(Assistant(kb=kb_path, domains=["geography", form])) as assistant:
        assert assistant.restore(saved("action")).undo(WEDNESDAY).fields["action"] == "reversed"
    assert cancelled == [1]


def test_a_saved_query_can_be_changed():
    with closing(Assistant(db="sample")) as assistant:
        assert assistant.restore(saved("database")).say("how many are there", WEDNESDAY).values == [{"number": 2}]
