"""Faults as a user meets them, through the real command: each ends in a clear message, and nothing is lost.

tests/kb/test_build.py has those of the first build, and tests/assistant/test_cli.py those of the JSON stream.
"""

import codecs
import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.babble import NOISE
from tests.capped import replies, whichway
from tests.conftest import WEDNESDAY
from tests.kb.feeds import TABLES, write_feed

KILLED_AT_THE_LAST_STEP = """
import os, signal
os.replace = os.rename = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
"""
ESCAPE = "\x1b]0;title\x07\x1b[2J"
SAVED_BY_EDITORS = {
    "with a byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "with Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "with blank lines": lambda text: f"\n{text}\n\n".encode(),
    "with no last line end": lambda text: text.rstrip().encode(),
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".partial"}


def is_one_line_about(done, name):
    return done.returncode == 2 and name in done.stderr.splitlines()[-1] and not done.stdout


@pytest.fixture
def imported(tmp_path, home):
    """A feed that has been imported and has changed since, and the files of that import."""
    assert whichway("kb", "import", "gtfs", write_feed(tmp_path / "feed.zip")).returncode == 0
    return write_feed(tmp_path / "feed.zip", ["A 9:00 B 10:00 C 11:00"]), contents(home / "imports")


def test_a_killed_import_keeps_the_earlier_one_and_can_be_run_again(imported, home):
    feed, before = imported
    assert whichway("kb", "import", "gtfs", feed, before=KILLED_AT_THE_LAST_STEP).returncode == -signal.SIGKILL
    assert contents(home / "imports") == before
    assert whichway("kb", "import", "gtfs", feed).stdout.startswith("Replaced feed")


def test_an_import_onto_a_full_disk_keeps_the_earlier_one(imported, home):
    feed, before = imported
    assert is_one_line_about(whichway("kb", "import", "gtfs", feed, file_bytes=5_000), "Cannot write")
    assert contents(home / "imports") == before and len(os.listdir(home / "imports")) == len(before)


def test_a_truncated_zip_keeps_the_earlier_import(imported, home):
    feed, before = imported
    feed.write_bytes(feed.read_bytes()[:-40])
    assert is_one_line_about(whichway("kb", "import", "gtfs", feed), "feed.zip")
    assert contents(home / "imports") == before


def test_two_imports_at_once_both_arrive(tmp_path):
    feeds = [write_feed(tmp_path / f"{name}.zip") for name in ("north", "south")]
    with ThreadPoolExecutor() as pool:
        assert [done.returncode for done in pool.map(lambda feed: whichway("kb", "import", "gtfs", feed), feeds)] == [
            0,
            0,
        ]
    listed = whichway("kb", "list").stdout
    assert "north (" in listed and "south (" in listed and "problem" not in listed


def test_questions_are_answered_on_a_full_disk(kb_path):
    got = replies(kb_path, ["capital of peru", "how many cities are in asia or africa"], "--never-ask", file_bytes=0)
    assert [reply["act"] for reply in got] == ["answer", "answer"]


def test_a_setting_that_cannot_be_saved_leaves_the_old_ones(kb_path, home):
    whichway("--kb", kb_path, stdin=b"I live in Lyon\n")
    before = (home / "settings.json").read_bytes()
    done = whichway("--kb", kb_path, stdin=b"I live in Oslo\ncapital of peru\n", file_bytes=0)
    assert "settings.json" in done.stdout + done.stderr and "Lima" in done.stdout
    assert (home / "settings.json").read_bytes() == before


@pytest.mark.skipif(os.geteuid() == 0, reason="no folder is read-only to root")
def test_a_read_only_home(imported, kb_path, home):
    feed, before = imported
    for folder in (home / "imports", home):
        folder.chmod(0o555)
    assert "Lima" in whichway("ask", "--kb", kb_path, "capital of peru").stdout
    assert is_one_line_about(whichway("ask", "capital of peru"), "Cannot write")
    assert is_one_line_about(whichway("kb", "import", "gtfs", feed), "Cannot write")
    assert contents(home / "imports") == before


def test_a_knowledge_base_cut_short_is_named_and_left(kb_path, tmp_path):
    with kb_path.open("rb") as whole:
        (cut := tmp_path / "cut.sqlite").write_bytes(head := whole.read(1_000_000))
    done = whichway("ask", "--kb", cut, "capital of peru")
    assert done.returncode == 2 and "cut.sqlite cannot be read" in done.stdout + done.stderr
    assert cut.read_bytes() == head


def test_a_damaged_import_does_not_stop_other_answers(imported, kb_path, home):
    for path in (home / "imports").iterdir():
        shutil.copyfile(imported[0], path)
    got = replies(kb_path, ["capital of peru", "fly from boston to denver tomorrow"], "--never-ask")
    assert [reply["act"] for reply in got] == ["answer", "answer"]


def test_escape_sequences_in_a_message_or_an_imported_name_are_not_obeyed(kb_path, tmp_path):
    tables = {
        name: TABLES[name].replace(word, word + ESCAPE) for name, word in (("agency", "Valley"), ("routes", "Main"))
    }
    shown = whichway("kb", "import", "gtfs", write_feed(tmp_path / "feed.zip", **tables)).stdout
    said = f"train from Ashby station to Brill station on 2027-03-12\n/why\npopulation of zor{ESCAPE}ble\n/{ESCAPE}\n"
    shown += whichway("--kb", kb_path, "--never-ask", "--now", "2027-03-10T10:00", stdin=said.encode()).stdout
    shown += whichway("kb", "remove", ESCAPE).stderr + whichway("ask", "--kb", ESCAPE, "hello").stderr
    assert "Valley" in shown and "\x1b" not in shown and "\x07" not in shown


@pytest.mark.parametrize("noise", NOISE, ids=lambda noise: ascii(noise[:6]))
def test_any_character_anywhere_gets_a_reply_that_can_be_sent(say, noise):
    for text in (noise, f"capital of {noise}", f"fly to den{noise}ver on the 3{noise}", f"2 {noise} 3"):
        assert json.dumps(say(text, now=WEDNESDAY).to_json(), allow_nan=False)


@pytest.mark.parametrize("save", SAVED_BY_EDITORS.values(), ids=SAVED_BY_EDITORS)
def test_examples_and_settings_as_editors_save_them(kb_path, tmp_path, home, save):
    home.mkdir()
    (home / "settings.json").write_bytes(save('{\n"units": "imperial"\n}\n'))
    assert "km" not in (said := whichway("ask", "--kb", kb_path, "length of the nile").stdout) and " mi" in said
    (path := tmp_path / "sums.jsonl").write_bytes(save('{"text": "2 plus 2", "values": [{"number": 4}]}\n' * 2))
    done = whichway("eval", path, "--kb", kb_path)
    assert done.returncode == 0 and "100" in done.stdout, done.stderr
