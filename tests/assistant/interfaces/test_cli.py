import json
import subprocess
import sys

import pytest

from assistant.conversation import SHORT_UNDO
from assistant.interfaces.cli import protocol
from assistant.interfaces.terminal.plain import MAX_LINE
from assistant.settings import Settings, load_settings, locale_settings, save_settings
from tests.kb.world.imports.feeds import write_feed
from tests.support import capped


def replies(whichway, *requests, flags=()):
    lines = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in requests]
    status, out, _ = whichway("chat", "--json", *flags, stdin=b"\n".join(lines))
    assert status == 0
    return [json.loads(line) for line in out.splitlines()]


@pytest.mark.parametrize(
    ("message", "status"),
    [("capital of peru", 0), ("hello", 0), ("sing me a zorble", 1), ("x" * 3_000, 2), ("population of springfield", 3)],
    ids=range(5),
)
def test_ask_exit_status(whichway, message, status):
    assert whichway("ask", message).status == status


def test_ask_as_json(whichway):
    reply = json.loads(whichway("ask", "--json", "--never-ask", "population", "of", "springfield").out)
    assert reply["act"] == "answer"


def test_a_piped_chat_prints_whole_tables(whichway):
    out = whichway(stdin=b"\xef\xbb\xbfwhich countries are in africa\r\n\r\n\xff\n/quit\ncapital of peru\n").out
    assert "\nZimbabwe\n" in out and "Lima" not in out and "\x1b" not in out


def test_a_piped_chat_refuses_an_endless_line_and_goes_on(whichway):
    refused, answered = whichway(stdin=b"1 + 1" + b" " * 3 * MAX_LINE + b"+ 1\n2 + 2").out.splitlines()
    assert "over the limit" in refused and answered == "2 + 2 = 4"


def test_an_example_file_over_the_limit_is_refused(whichway, tmp_path, monkeypatch):
    monkeypatch.setattr("assistant.learning.examples.MAX_BYTES", 10)
    (path := tmp_path / "long.jsonl").write_text(" " * 11)
    assert whichway("eval", path) == (2, "", f"whichway: {path} is over the limit of 10 bytes.\n")


def test_malformed_lines_each_get_an_error(whichway):
    bad = [b"", b"{", b"[]", b"\xff", b"[" * 20_000, b"x" * 200_000, {"text": 1}, {"text": "hi", "now": "soon"}]
    bad += [{"text": "hi", "session": []}, {"text": "hi", "now": "0001-01-01"}]
    got = replies(whichway, *bad, {"text": "hi \ud800\x00"}, {"text": "capital of peru"})
    assert [reply["act"] for reply in got] == ["error"] * len(bad) + ["acknowledge", "answer"]


def test_sessions_share_nothing(whichway, home):
    _, mine, theirs = replies(
        whichway,
        {"text": "I live in Lyon", "session": "a"},
        {"text": "I want to fly to Lisbon", "session": "a"},
        {"text": "I want to fly to Lisbon", "session": "b"},
    )
    assert mine["trip"]["origin"]["name"] == "Lyon" and "origin" not in theirs["trip"]
    assert not (home / "settings.json").exists()


def test_the_longest_silent_session_is_forgotten(whichway, monkeypatch):
    monkeypatch.setattr(protocol, "MAX_SESSIONS", 2)
    said = [("hi", "a"), ("hi", "b"), ("hi", "a"), ("hi", "c"), ("undo", "a"), ("undo", "b")]
    *_, kept, forgotten = replies(whichway, *({"text": text, "session": session} for text, session in said))
    assert (kept["text"], forgotten["text"]) == ("Undone.", "There is nothing to undo.")


def test_a_session_that_has_fallen_silent_keeps_a_short_undo(whichway, monkeypatch):
    monkeypatch.setattr("assistant.interfaces.cli.protocol.MAX_ACTIVE", 1)
    said = [*[("1 + 1", "a")] * (SHORT_UNDO + 1), ("1 + 1", "b"), *[("undo", "a")] * (SHORT_UNDO + 1)]
    *_, last, refused = replies(whichway, *({"text": text, "session": session} for text, session in said))
    assert (last["text"], refused["text"]) == ("Undone.", "There is nothing to undo.")


@pytest.mark.parametrize("option", ["--kb", "--weights"])
def test_a_wrong_file_is_one_line(whichway, tmp_path, option):
    (junk := tmp_path / "junk").write_text("junk " * 100)
    status, out, err = whichway("ask", "hi", option, junk)
    assert (status, out, err.count("\n")) == (2, "", 1) and str(junk) in err


def test_an_unforeseen_fault_does_not_end_the_stream(whichway, monkeypatch):
    monkeypatch.setattr("assistant.conversation.respond", lambda *_: 1 / 0)
    assert [reply["act"] for reply in replies(whichway, {"text": "a"}, {"text": "b"})] == ["error", "error"]


def test_a_closed_pipe_is_quiet(kb_path):
    command = [sys.executable, "-m", "assistant", "ask", "--no-learn", "--kb", kb_path, "capital of peru"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("module", ["assistant.interfaces.cli", "assistant.interfaces.terminal.prompt"])
def test_start_up_leaves_the_engine_for_later(module):
    code = f"import sys, {module}; print(*sys.modules)"
    assert {"sqlalchemy", "rich"}.isdisjoint(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_settings_are_kept_unless_nothing_is_learned(whichway, home):
    whichway("--no-learn", stdin=b"I live in Oslo\n/set clock 12\n")
    assert not (home / "settings.json").exists()
    whichway(stdin=b"I live in Lyon\n/set units imperial\n/set clock 12\n/undo\n")
    assert "units\timperial" in (out := whichway("ask", "/set").out) and "clock\t24" in out and "Lyon, France" in out
    whichway("ask", "/set home none")
    assert load_settings(home, Settings()) == Settings(units="imperial")


def test_two_chats_lose_none_of_each_others_settings(home):
    save_settings(home, Settings(), Settings(units="imperial", places={"home": "a"}))
    save_settings(home, Settings(), Settings(clock=12, places={"work": "b"}))
    assert load_settings(home, Settings()) == Settings("imperial", None, 12, {"home": "a", "work": "b"})


@pytest.mark.parametrize("text", ["{", "[]", '{"units": "cubits"}', '{"unit": "metric"}', '{"places": {"home": 1}}'])
def test_damaged_settings_are_named_and_left(whichway, home, text):
    home.mkdir()
    (path := home / "settings.json").write_text(text)
    status, _, err = whichway("ask", "/set clock 12")
    assert status == 2 and str(path) in err and path.read_text() == text


@pytest.mark.parametrize(
    ("environment", "settings"),
    [
        ({"LANG": "en_US.UTF-8"}, Settings("imperial", "MDY", 12)),
        ({"LANG": "en_US.UTF-8", "LC_TIME": "de_DE"}, Settings("imperial", "DMY", 24)),
        ({"LANG": "en_US.UTF-8", "LC_ALL": "C"}, Settings()),
    ],
)
def test_locale_defaults(environment, settings):
    assert locale_settings(environment) == settings


def test_the_locale_reaches_people_but_not_programs(whichway, monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")
    assert "miles" in whichway("ask", "how long is the nile").out
    assert "miles" not in whichway("ask", "--json", "how long is the nile").out


def test_import_list_and_remove(whichway, tmp_path):
    (routes := tmp_path / "Summer.csv").write_text("airline,from,to\nBritish Airways,LHR,JFK\nBA,LHR,JFK\nBA,LHR,QQQ\n")
    out = whichway("kb", "import", "routes", routes, "--date", "2026-05").out
    assert "Imported summer (routes)" in out and "routes 1," in out and "1 (unknown airport)" in out
    assert whichway("kb", "import", "gtfs", write_feed(tmp_path / "feed.zip"), "--name", "buses").status == 0
    assert "buses (gtfs)" in whichway("kb", "list").out
    assert [whichway("kb", "remove", name).status for name in ("summer", "buses", "buses")] == [0, 0, 2]
    assert whichway("kb", "list").out == "Nothing is imported.\n"


@pytest.mark.parametrize("words", [["gtfs"], ["routes", "--date", "2026"], ["geobase", "--kb", "unused.sqlite"]])
def test_importing_a_missing_file(whichway, tmp_path, words):
    status, _, err = whichway("kb", "import", *words, tmp_path / "missing")
    assert status == 2 and "missing" in err and "fault of mine" not in err


def test_settings_may_be_written_in_the_words_that_set_takes(home):
    home.mkdir()
    (home / "settings.json").write_text('{"units": " Imperial", "date_order": "dmy", "clock": "12"}')
    assert load_settings(home, Settings()) == Settings("imperial", "DMY", 12)


def test_a_piped_chat_takes_any_line_endings():
    done = capped.whichway("--domains", "arithmetic", stdin=b"2 + 3\r4 + 5\r\n6 + 7\n")
    assert done.stdout == "2 + 3 = 5\n4 + 5 = 9\n6 + 7 = 13\n"
