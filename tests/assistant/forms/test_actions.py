"""An action runs once, and only after a plain yes to its summary."""

import json
from contextlib import closing

import pytest

from assistant import Assistant, Done, Slot, SlotForm
from assistant.interfaces.chat.chat import Chat
from assistant.interfaces.chat.transcript import parse_transcript, transcript_lines
from assistant.interfaces.replay.player import play

FULL = "book a table at Nobu for 4 on friday at 7pm"


def differences(lines, assistant, path):
    return [found for played in play(parse_transcript(lines, path), assistant) for found in played.differences]


def test_the_tutorial_is_short_and_replays_without_booking(tables, tutorial, tmp_path, monkeypatch):
    assert len([line for line in tutorial["tables/__init__.py"].splitlines() if line]) <= 25
    calls = []
    monkeypatch.setattr(tables.form, "_action", lambda **slots: calls.append(slots))
    assert not differences(tutorial["tables.txt"].splitlines(), tables.assistant, tmp_path)
    assert not calls


@pytest.mark.parametrize("yes", ["yes", "Yes, please!", "confirm", "ok", "go ahead", "yes book it", "that's right"])
def test_a_plain_yes_books(tables, talk, yes):
    conversation = tables.assistant.conversation()
    assert talk(conversation, FULL).question.to_json() == {"kind": "confirm"} and not tables.bookings
    reply = talk(conversation, yes).to_json()
    assert (reply["act"], reply["action"], len(tables.bookings)) == ("answer", "done", 1)
    assert reply["form"]["slots"] == {"restaurant": "Nobu", "people": 4, "day": "2027-03-12", "hour": "19:00"}


@pytest.mark.parametrize(
    "messages",
    [
        *("wait before you book it", "don't book it", "yes?", "hmm, ok", "wait, yes", "yes but at 8", "not yet"),
        *("yes if it is free", "thanks", "please", "skip", "maybe", "yes no", "yes...", "did you book it", "yes 👎"),
        *("no / yes", "cancel / yes", "start over / yes", "undo / yes", "6 times 7 / ok", "change the day / yes"),
        "6 times 7 / 7 times 8 / 8 times 9 / yes",  # by when the summary is no longer shown
    ],
)
def test_nothing_else_books(tables, talk, messages):
    talk(tables.assistant.conversation(), f"{FULL} / {messages}")
    assert not tables.bookings


@pytest.mark.parametrize(
    ("messages", "booked"),
    [
        ("confirm / confirm / confirm", 1),
        ("confirm / undo", 0),
        ("confirm / undo / confirm", 1),
        ("yes / repeat that / that's wrong / yes", 1),
        ("yes / I mean book a table at Zuma for 4 on friday at 7pm", 1),
        ("yes / make it 8pm / yes", 1),
        ("yes / thanks / undo / undo", 0),
        ("yes / 6 times 7 / cancel my booking", 1),
        ("yes / 6 times 7 / cancel my booking / yes", 0),
        ("yes / cancel / no", 1),
        ("yes / cancel / yes / undo / undo / undo", 0),
        ("yes / cancel / yes / make it 8pm / yes", 1),
        ("yes / book a table at Zuma for 2 tomorrow at noon / yes", 2),
        ("6 times 7 / yes", 1),
        ("no / yes / yes", 1),
    ],
)
@pytest.mark.parametrize("is_restored", [False, True])
def test_how_many_bookings_stand(tables, talk, messages, booked, is_restored):
    conversation = tables.assistant.conversation()
    for message in f"{FULL} / {messages}".split(" / "):
        assert talk(conversation, message).act != "error"
        conversation = tables.assistant.restore(json.dumps(conversation.to_json())) if is_restored else conversation
    assert len(tables.bookings) == booked


@pytest.mark.parametrize("messages", ["thanks / undo", "start over", "book a table / cancel"])
def test_no_reply_suggests_that_a_booking_is_gone(tables, talk, messages):
    assert "already done stands" in talk(tables.assistant.conversation(), f"{FULL} / yes / {messages}").text


@pytest.mark.parametrize("request_", ["book a table", FULL])
def test_nothing_runs_where_nothing_may_be_asked(tables, talk, request_):
    conversation = tables.assistant.conversation(never_ask=True)
    assert "Nothing has been done" in talk(conversation, request_).text
    talk(conversation, "yes / confirm")
    assert not tables.bookings


def test_a_request_that_is_sent_again_gives_the_same_result(tables, talk):
    talk(conversation := tables.assistant.conversation(), FULL)
    saved = conversation.to_json()
    first, second = (talk(tables.assistant.restore(saved), "yes") for _ in range(2))
    assert first == second and first.act == "answer" and len(tables.bookings) == 1


def test_a_rehearsal_stays_one_when_it_is_restored(tables, talk):
    (conversation := tables.assistant.conversation()).rehearses = True
    assert talk(tables.assistant.restore(conversation.to_json()), f"{FULL} / yes").fields["action"] == "done"
    assert not tables.bookings


def test_a_refusal_leaves_the_form_open_to_change(tables, talk):
    talk(tables.assistant.conversation(), f"{FULL} / yes")
    refusal = talk(conversation := tables.assistant.conversation(), f"{FULL} / yes")
    assert (refusal.act, refusal.text) == ("decline", "That table is taken. Nothing has changed.")
    talk(conversation, "at 8pm / yes")
    assert len(tables.bookings) == 2


def test_a_saved_chat_replays(tables, tmp_path):
    chat = Chat(tables.assistant.conversation())
    for line in (FULL, "yes", "/undo", "yes", "cancel", "yes", "yes", "yes"):
        chat.say(line)
    assert not differences(list(transcript_lines(chat)), tables.assistant, tmp_path)
    assert len(tables.bookings) == 1


def bell(**functions):
    return closing(Assistant(domains=[SlotForm("bell", "ring the bell", [Slot("times", int)], **functions)]))


def test_without_a_reversal_it_says_that_it_cannot_undo(talk):
    rung = []
    with bell(action=lambda times: rung.append(times)) as assistant:
        conversation = assistant.conversation()
        for messages in ("ring the bell / 3 / yes / undo", "cancel"):
            assert talk(conversation, messages).text == "I can't undo that. What was done stands."
        talk(conversation, "yes")
    assert rung == [3]


@pytest.mark.parametrize("fault", [TimeoutError, KeyboardInterrupt])
def test_an_action_that_breaks_off_is_not_tried_again_unasked(talk, fault):
    rung = []

    def ring(times):
        rung.append(times)
        raise fault

    with bell(action=ring, undo=rung.remove) as assistant:
        talk(conversation := assistant.conversation(), "ring the bell / 3")
        try:
            assert "I can't tell whether it took effect" in talk(conversation, "yes").text
        except KeyboardInterrupt:
            assert fault is KeyboardInterrupt
        assert talk(conversation, "undo").act == "decline"
        assert talk(conversation, "yes").act == "clarify" and rung == [3]


def test_a_yes_that_is_sent_again_does_not_repeat_an_action_that_broke_off(talk):
    rung = []
    with bell(action=lambda times: [rung.append(times), 1 / 0]) as assistant:
        talk(conversation := assistant.conversation(), "ring the bell / 3")
        saved = conversation.to_json()
        assert [talk(it, "yes").act for it in (conversation, assistant.restore(saved))] == ["error"] * 2
        assert rung == [3]
        talk(conversation, "yes / yes")
        assert rung == [3, 3]


def test_with_no_receipt_the_reversal_gets_the_slots(talk):
    undone = []
    with bell(action=lambda times: Done("Rung."), undo=undone.append) as assistant:
        talk(assistant.conversation(), "ring the bell / 3 / yes / undo")
    assert undone == [{"times": 3}]


def test_a_reversal_that_fails_leaves_the_action_standing(talk):
    with bell(action=lambda times: "Rung.", undo=lambda slots: 1 / 0) as assistant:
        assert talk(conversation := assistant.conversation(), "ring the bell / 3 / yes / undo").act == "error"
        assert "and I did" in talk(conversation, "yes").text
