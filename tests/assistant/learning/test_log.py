"""The log stays private and whole, and a fault in it costs no answer."""

import json
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from unittest.mock import Mock

import pytest

from assistant.learning import LOG_FILE
from assistant.learning.log_file import WAIT_AGAIN_SECONDS
from tests.support.capped import whichway
from tests.support.sql import query

DEFINITION = '"grobnik" means "capital"'
LISTING_MODULES_AT_EXIT = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"


def contents(home):
    return {path.name: path.read_bytes() for path in home.iterdir()}


def test_turns_are_logged_for_the_user_alone(pupil, home):
    pupil.say("population of springfield", "illinois")
    (text, readings, move), answer = query(home / LOG_FILE, "SELECT text, readings, move FROM turns")
    assert (text, answer[2]) == ("population of springfield", "answer geography")
    assert len(json.loads(readings)) > 1
    assert move.startswith("choose") and "Springfield, Illinois" in move
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()} == {0o600}


def test_without_learning_nothing_is_written_but_lessons_apply(start, home):
    start(learn=False).say("capital of Peru")
    assert not home.exists()
    teacher = start()
    teacher.say(DEFINITION)
    teacher.log.close()
    before, guest = contents(home), start(learn=False)
    assert "Lima" in guest.say("grobnik of Peru").text
    assert guest.say('"blarg" means "area"').act == "decline"
    assert "Oslo" in guest.say("fly from Rome to Oslo", "capital of Peru", "my last trip").text
    assert contents(home) == before
    teacher.say('"blarg" means "currency"')
    assert "sol" in guest.say("blarg of Peru").text


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda home: (home / LOG_FILE).write_bytes(b"not a database" * 99), "not a database"),
        (lambda home: query(home / LOG_FILE, "PRAGMA user_version = 99"), "newer Whichway"),
        (lambda home: query(home / LOG_FILE, "PRAGMA application_id = 1"), "not a Whichway log"),
        (
            lambda home: query(home / LOG_FILE, "UPDATE lessons SET body = replace(body, 'said', 'sxid')"),
            "lesson is damaged",
        ),
        (lambda home: query(home / LOG_FILE, "INSERT INTO weights VALUES ('a', '1 and a half')"), "weight is damaged"),
    ],
)
def test_an_unusable_log_is_reported_once_and_left_alone(start, home, harm, cause):
    first = start()
    first.say(DEFINITION)
    first.log.close()
    harm(home)
    before, pupil = contents(home), start()
    reply = pupil.say("capital of Peru")
    assert reply.act == "answer" and cause in reply.text
    assert pupil.go_on("capital of Chile").text == "The capital of Chile is Santiago."
    assert pupil.go_on('"blarg" means "area"').act == "error"
    pupil.log.close()
    assert contents(home) == before
    pupil.log.file.erase()
    assert pupil.say(DEFINITION).act == "acknowledge"


def test_a_read_only_log_still_applies(start, monkeypatch):
    start().say(DEFINITION)
    monkeypatch.setattr("os.access", lambda *_: False)
    reply = start().say("grobnik of Peru")
    assert "Lima" in reply.text and "read-only" in reply.text


def test_a_full_disk_loses_nothing_and_claims_nothing(pupil):
    pupil.say(DEFINITION)
    connection = pupil.log.file._writer()
    connection.execute("PRAGMA max_page_count = 1")
    padding = " " * 1900
    replies = [pupil.say(f"population of portland{padding}", f"the one in Maine{padding}") for _ in range(5)]
    assert replies[-1].act == "answer" and "lean" not in replies[-1].text
    assert "disk is full" in pupil.say(f"capital of Peru{padding}").text
    connection.execute("PRAGMA max_page_count = 10000")
    assert (
        pupil.say("grobnik of Peru").text
        == "The capital of Peru is Lima. (As you taught me, “grobnik” means “capital”.)"
    )


def test_a_locked_log_costs_no_answer_and_is_waited_for_once(start, home, monkeypatch):
    monkeypatch.setattr("assistant.learning.log_file.WAIT_SECONDS", 0.1)
    pupil = start()
    pupil.say(DEFINITION)
    with closing(sqlite3.connect(home / LOG_FILE, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        first, refused = pupil.say("grobnik of Peru"), pupil.go_on('"blarg" means "area"')
        assert "Lima" in first.text and "locked" in first.text and refused.act == "error"
        assert pupil.log.file.rows("PRAGMA busy_timeout") == [(1000 * WAIT_AGAIN_SECONDS,)]
    assert pupil.go_on('"blarg" means "area"').act == "acknowledge"
    assert query(home / LOG_FILE, "SELECT count(*) FROM turns") == [(2,)]


def test_a_lock_that_keeps_readers_out_too_is_waited_for_once(start, home, monkeypatch):
    (first := start()).say(DEFINITION)
    first.log.close()
    monkeypatch.setattr("assistant.learning.log_file.WAIT_SECONDS", 0.1)
    with closing(sqlite3.connect(home / LOG_FILE, isolation_level=None)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; DELETE FROM turns; COMMIT")
        monkeypatch.setattr("sqlite3.connect", connect := Mock(wraps=sqlite3.connect))
        pupil = start()
        assert "locked" in pupil.say("capital of Peru").text and "Santiago" in pupil.go_on("capital of Chile").text
    waits = [each.kwargs["timeout"] for each in connect.call_args_list if LOG_FILE in str(each.args[0])]
    assert waits[0] == 0.1 and set(waits[1:]) == {WAIT_AGAIN_SECONDS}
    assert "Lima" in pupil.go_on("grobnik of Peru").text


def test_two_chats_that_are_killed_lose_no_turn(kb_path, home):
    command = [sys.executable, "-m", "assistant", "chat", "--json", "--kb", kb_path]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        for chat in (one, other):
            chat.stdin.write(b'{"text": "capital of Peru"}\n' * 20)
            chat.stdin.flush()
        replies = {json.loads(chat.stdout.readline())["text"] for chat in (one, other) for _ in range(20)}
        one.kill()
        other.kill()
    assert replies == {"The capital of Peru is Lima."}
    assert query(home / LOG_FILE, "SELECT count(*) FROM turns GROUP BY conversation") == [(20,), (20,)]


def test_a_first_message_loads_nothing_that_only_lessons_and_commands_need(kb_path):
    done = whichway("ask", "--kb", kb_path, "capital of Peru", before=LISTING_MODULES_AT_EXIT)
    needless = [
        "learning.lessons",
        "learning.trials",
        "learning.examples",
        "interfaces.chat.commands",
        "interfaces.chat.transcript",
    ]
    assert "assistant.learning.recorder" in (loaded := done.stdout.split())
    assert [name for name in needless if f"assistant.{name}" in loaded] == []
