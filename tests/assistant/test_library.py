"""Saving a conversation, explaining a reply, choosing domains, and the public names."""

import json
import re
from contextlib import closing

import pytest

import assistant as package
from assistant import Assistant, Domain, GrammarError, InputError
from assistant.dialog.message import MAX_RANKINGS_KEPT
from assistant.interfaces.chat.transcript import read_transcript
from assistant.interfaces.cli import main
from assistant.learning.review import learned_items
from tests.conftest import WEDNESDAY
from tests.support.paths import ROOT


@pytest.mark.parametrize(
    "name", ["thread/corrections", "thread/referring_back", "thread/which_one", "travel/itineraries", "nothing_dropped"]
)
def test_a_restored_conversation_goes_on_as_the_original_does(assistant, name):
    for scene in read_transcript(ROOT / "dialogs" / f"{name}.txt").scenes:
        original, restored = (assistant.conversation(scene.settings, never_ask=scene.never_ask) for _ in range(2))
        for exchange in (each for each in scene.exchanges if not each.message.startswith("/")):
            offer, restored = original.state.offer, assistant.restore(json.dumps(restored.to_json()))
            if offer:  # which lapses
                break
            one, other = (each.say(exchange.message, exchange.now).to_json() for each in (original, restored))
            assert one == other, exchange.message


def test_a_conversation_about_a_database_is_restored_by_another_assistant():
    with closing(Assistant(db="sample")) as one, closing(Assistant(db="sample")) as other:
        reply = (conversation := one.conversation()).say("show customers where invoice_date = 2024 limit 3", WEDNESDAY)
        restored = other.restore(conversation.to_json())
        assert restored.context(WEDNESDAY).topic == "database"
        assert restored.explain() == reply.explain()


def test_a_choice_keeps_its_numbers_whatever_is_learned_meanwhile(kb_path):
    with closing(Assistant(kb=kb_path, domains=["geography"], learn=True)) as assistant:
        waiting, other = assistant.conversation(), assistant.conversation()
        options = waiting.say("population of springfield", WEDNESDAY).question.options
        saved = waiting.to_json()
        other.say("population of springfield", WEDNESDAY)
        other.say("3", WEDNESDAY)
        assert options[1] in assistant.restore(saved).say("2", WEDNESDAY).text


def test_undo_takes_back_lessons_only_from_the_log_that_has_them(kb_path, tmp_path):
    one, other = (Assistant(home=tmp_path / name, kb=kb_path, domains=["geography"], learn=True) for name in "ab")
    with closing(one), closing(other):
        other.conversation().say('"zorp" means capital', WEDNESDAY)
        (conversation := one.conversation()).say('"blick" means population', WEDNESDAY)
        for each in (other, one):
            each.restore(conversation.to_json()).undo()
        assert [len(learned_items(each.memory.log)) for each in (one, other)] == [0, 1]


def test_what_cannot_be_restored_is_said(assistant):
    (conversation := assistant.conversation()).say("capital of peru", WEDNESDAY)
    saved = conversation.to_json()
    for given, complaint in [
        ("{", "not a saved conversation"),
        ({"text": "hello"}, "not a saved conversation"),
        (saved | {"version": 99}, "newer Whichway"),
        (saved | {"topics": []}, "damaged"),
    ]:
        with pytest.raises(InputError, match=complaint):
            assistant.restore(given)
    with (
        closing(Assistant(domains=["arithmetic"])) as sums,
        pytest.raises(InputError, match="needs the domain geography"),
    ):
        sums.restore(saved)


def test_a_reply_explains_itself_after_the_conversation_has_moved_on(assistant):
    conversation = assistant.conversation()
    reply, why = conversation.say("capital of peru", WEDNESDAY), conversation.explain()
    conversation.say("6 times 7", WEDNESDAY)
    assert reply.explain() == why != conversation.explain()
    assert "Derivation" in why and "SELECT" in why


def test_a_message_whose_readings_were_let_go_is_read_again(assistant):
    waiting, other = assistant.conversation(), assistant.conversation()
    asked = waiting.say("population of springfield", WEDNESDAY)
    readings, why = waiting.state.read.readings, asked.explain()
    for number in range(MAX_RANKINGS_KEPT):
        other.say(f"{number} + 1", WEDNESDAY)
    assert waiting.state.read.readings is not readings and asked.explain() == why
    assert "Springfield, Oregon" in waiting.say("the one in oregon", WEDNESDAY).text


def test_a_yes_is_answered_in_its_own_context_whatever_others_have_asked(assistant):
    waiting, other = assistant.conversation(), assistant.conversation()
    asked = waiting.say("is austin the capital twice", WEDNESDAY)
    why = asked.explain()
    other.say("population of the united states", WEDNESDAY)
    assert other.say("is austin the capital", WEDNESDAY).text.startswith("No.")
    assert waiting.say("yes", WEDNESDAY).text == "Yes. Austin is the capital of Texas."
    other.say("is austin the capital", WEDNESDAY)
    assert asked.explain() == why


def test_a_refusal_is_restored_in_its_own_context_whatever_others_have_asked(assistant):
    refusing, other = assistant.conversation(), assistant.conversation()
    refusing.say("is austin the capital", WEDNESDAY)
    asked, saved = refusing.say("wrong", WEDNESDAY), refusing.to_json()
    other.say("population of the united states", WEDNESDAY)
    other.say("is austin the capital", WEDNESDAY)
    assert assistant.restore(saved).say("yes", WEDNESDAY).paraphrase == asked.paraphrase


def test_the_command_line_loads_only_the_chosen_domains(home, capsys):
    assert main(["ask", "--no-learn", "--domains", "arithmetic", "6 times 7"]) == 0
    assert main(["ask", "--no-learn", "--domains", "arithmetic", "capital of peru"]) == 1
    assert not (home / "world.sqlite").exists()
    assert main(["ask", "--domains", "arithmetic,sums", "6 times 7"]) == 2
    assert "No domain “sums” is installed. There are arithmetic, clocks" in capsys.readouterr().err


def test_a_domain_needs_a_name_of_its_own():
    with pytest.raises(GrammarError, match="needs a `name`"):
        Assistant(domains=[domain := Domain()])
    domain.name = "arithmetic"
    with pytest.raises(GrammarError, match="Two domains are named arithmetic"):
        Assistant(domains=["arithmetic", domain])


def test_the_public_names_are_those_that_the_docs_list():
    rows = re.findall(r"^\| (`.+?) \|", (ROOT / "docs" / "api.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert {name for row in rows for name in re.findall(r"`(\w+)`", row)} == set(package.__all__)
