"""Faults as a user meets them, through the command: each ends in a clear message, and nothing is lost.

Those of the first build, the downloads and `--db` are beside the other tests of those parts.
"""

import codecs
import csv
import json
import os
import random
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from assistant import Assistant, Model
from assistant.learning import LOG_FILE
from assistant.learning.log import Log, LogError
from assistant.learning.memory import Memory
from assistant.learning.review import learned_items
from tests.conftest import WEDNESDAY
from tests.kb.world.imports.feeds import TABLES, write_feed
from tests.support import command
from tests.support.babble import NOISE
from tests.support.capped import KILLED_AT_THE_LAST_STEP, is_one_line_about, replies, whichway

KILLED_BEFORE_THE_COMMIT = """
import os, signal, assistant.learning.log as log
log._set_meta = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
"""
TEACHING = b'"grobnik" means "capital"\npopulation of portland\nthe one in Maine\n'
ESCAPE = "\x1b]0;title\x07\x1b[2J"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".partial"}


@pytest.fixture
def imported(tmp_path, home):
    """A feed that has been imported and has changed since, and the files of that import."""
    command.whichway("kb", "import", "gtfs", write_feed(tmp_path / "feed.zip"))
    return write_feed(tmp_path / "feed.zip", ["A 9:00 B 10:00 C 11:00"]), contents(home / "imports")


def test_a_killed_import_keeps_the_earlier_one_and_can_be_run_again(imported, home):
    feed, before = imported
    assert whichway("kb", "import", "gtfs", feed, before=KILLED_AT_THE_LAST_STEP).returncode == -signal.SIGKILL
    assert contents(home / "imports") == before
    assert command.whichway("kb", "import", "gtfs", feed).startswith("Replaced feed")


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
        statuses = list(pool.map(lambda feed: whichway("kb", "import", "gtfs", feed).returncode, feeds))
    assert statuses == [0, 0]
    listed = command.whichway("kb", "list")
    assert "north (" in listed and "south (" in listed and "problem" not in listed


@pytest.fixture(scope="module")
def taught_home(kb_path, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHICHWAY_HOME", str(home := tmp_path_factory.mktemp("taught")))
        whichway("--kb", kb_path, stdin=TEACHING)
    return home


@pytest.fixture
def taught(taught_home, home):
    """What `whichway learned` lists after a short lesson."""
    shutil.copytree(taught_home, home)
    listed = command.whichway("learned")
    assert "grobnik" in listed and "Portland, Maine" in listed
    return listed


@pytest.mark.parametrize(
    "update",
    [["ask", '"blarg" means "area"'], ["ask", "--weights", "{weights}", "hello"]],
    ids=["a lesson", "an upgrade"],
)
def test_a_kill_while_learning_keeps_all_that_was_learned_before(taught, kb_path, tmp_path, update):
    Model().save(weights := tmp_path / "weights.json")
    words = [word.format(weights=weights) for word in update]
    killed = whichway(*words, "--kb", kb_path, before=KILLED_BEFORE_THE_COMMIT)
    assert (killed.returncode, killed.stdout) == (-signal.SIGKILL, "")
    assert command.whichway("learned") == taught
    answer = command.whichway("ask", "--kb", kb_path, "grobnik of Peru")
    assert answer == "The capital of Peru is Lima. (As you taught me, “grobnik” means “capital”.)\n"


@pytest.mark.parametrize("fault", ["a full disk", "a read-only folder"])
def test_lessons_still_apply_where_nothing_can_be_written(taught, kb_path, home, fault):
    caps = {"file_bytes": 0} if fault == "a full disk" else {}
    home.chmod(0o755 if caps else 0o555)
    answered, refused = replies(kb_path, ["grobnik of Peru", '"blarg" means "area"'], **caps)
    assert "Lima" in answered["text"] and "log.sqlite cannot be used" in answered["text"]
    assert refused["act"] == "error"
    assert is_one_line_about(whichway("forget", 1, **caps), "log.sqlite")
    assert whichway("learned").stdout == taught


def test_damage_anywhere_in_the_log_costs_no_answer(taught, assistant, home):
    whole, chance = (home / LOG_FILE).read_bytes(), random.Random(0)
    in_use = [at for at, byte in enumerate(whole) if byte]
    with closing(Assistant(home=home, kb=assistant.kb.path, learn=True)) as pupil:
        for at in chance.sample(in_use, 150):
            pupil.memory.log.close()
            pupil.memory = Memory(Log(home, writable=True), pupil.parser, pupil.context)
            (home / LOG_FILE).write_bytes(whole[:at] + chance.randbytes(1) + whole[at + 1 :])
            assert "Lima" in pupil.conversation().say("capital of Peru", WEDNESDAY).text, at
            with suppress(LogError):
                learned_items(pupil.memory.log)


def test_questions_are_answered_on_a_full_disk(kb_path):
    got = replies(kb_path, ["capital of peru", "how many cities are in asia or africa"], "--never-ask", file_bytes=0)
    assert [reply["act"] for reply in got] == ["answer", "answer"]


def test_a_setting_that_cannot_be_saved_leaves_the_old_ones(kb_path, home):
    command.whichway("--kb", kb_path, stdin="I live in Lyon\n")
    before = (home / "settings.json").read_bytes()
    done = whichway("--kb", kb_path, stdin=b"I live in Oslo\nyes\ncapital of peru\n", file_bytes=0)
    assert "settings.json" in done.stdout + done.stderr and "Lima" in done.stdout
    assert (home / "settings.json").read_bytes() == before


@pytest.mark.parametrize("fault", [{"before": KILLED_AT_THE_LAST_STEP}, {"file_bytes": 10}], ids=["kill", "full disk"])
def test_a_file_is_saved_exported_or_updated_whole_or_not_at_all(tmp_path, fault):
    (folder := tmp_path / "files").mkdir()
    (transcript := folder / "old.txt").write_text(old := "> 2 + 2\nfive\n")
    said = f"2 + 2\n/save {folder}/new.txt\n/export {folder}/new.csv\n".encode()
    chatted = whichway("--domains", "arithmetic", "--no-learn", stdin=said, **fault)
    updated = whichway("replay", "--domains", "arithmetic", "--update", transcript, **fault)
    if "before" in fault:
        assert chatted.returncode == updated.returncode == -signal.SIGKILL
    else:
        assert "new.txt: " in chatted.stdout and "new.csv: " in chatted.stdout and is_one_line_about(updated, "old.txt")
    assert {path.name: path.read_text() for path in folder.glob("[!.]*")} == {"old.txt": old}


def test_forgetting_everything_works_on_a_full_disk_and_reaches_what_a_kill_left(kb_path, home):
    command.whichway("--kb", kb_path, stdin="I live in Lyon\n/set units imperial\n/set clock 12\n")
    whichway("--kb", kb_path, stdin=b"/set home Oslo\n", before=KILLED_AT_THE_LAST_STEP)
    assert sum(b"geonames" in content for name, content in contents(home).items() if "settings" in name) == 2
    forgotten = whichway("forget", "--all", file_bytes=0)
    assert forgotten.returncode == 0 and "choose them again" in forgotten.stdout
    assert not any(contents(home).values())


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
    shown = command.whichway("kb", "import", "gtfs", write_feed(tmp_path / "feed.zip", **tables))
    said = f"train from Ashby station to Brill station on 2027-03-12\n/why\npopulation of zor{ESCAPE}ble\n/{ESCAPE}\n"
    shown += command.whichway("--kb", kb_path, "--never-ask", "--now", WEDNESDAY, stdin=said)
    shown += command.run("kb", "remove", ESCAPE).err + command.run("ask", "--kb", ESCAPE, "hello").err
    assert "Valley" in shown and "\x1b" not in shown and "\x07" not in shown and "fault of mine" not in shown


def test_an_imported_name_that_looks_like_a_formula_or_markup_stays_text(kb_path, tmp_path):
    name = "=1+1 [/b]"
    feed = write_feed(tmp_path / "feed.zip", agency=TABLES["agency"].replace("Valley", name))
    command.whichway("kb", "import", "gtfs", feed)
    said = f"train from Ashby station to Brill station on 2027-03-12\n/export {tmp_path / 'out.csv'}\n"
    assert name in command.whichway("--kb", kb_path, "--never-ask", "--now", WEDNESDAY, stdin=said)
    cells = [cell for row in csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()) for cell in row]
    assert any(cell.startswith(f"'{name}") for cell in cells) and not any(cell.startswith("=") for cell in cells)


def test_any_character_can_be_logged_and_listed(kb_path):
    texts = [text for noise in NOISE for text in (f'"zor{noise}ble" means "capital"', f"capital of Peru {noise}")]
    assert not any("out of order" in reply["text"] for reply in replies(kb_path, texts))
    listed = command.whichway("learned")
    assert "means “capital”" in listed and set(listed).isdisjoint("\0\x1b\u202e")


@pytest.mark.parametrize("noise", NOISE, ids=lambda noise: ascii(noise[:6]))
def test_any_character_anywhere_gets_a_reply_that_can_be_sent(say, noise):
    for text in (noise, f"capital of {noise}", f"fly to den{noise}ver on the 3{noise}", f"2 {noise} 3"):
        assert json.dumps(say(text).to_json(), allow_nan=False)


def test_examples_and_settings_as_editors_save_them(kb_path, tmp_path, home):
    def save(text):
        """With a byte-order mark, a blank line, Windows line ends, and none after the last line."""
        return codecs.BOM_UTF8 + f"\n{text}".rstrip().replace("\n", "\r\n").encode()

    home.mkdir()
    (home / "settings.json").write_bytes(save('{\n"units": "imperial"\n}\n'))
    assert "km" not in (said := command.whichway("ask", "--kb", kb_path, "length of the nile")) and " mi" in said
    (path := tmp_path / "sums.jsonl").write_bytes(save('{"text": "2 plus 2", "values": [{"number": 4}]}\n' * 2))
    assert "messages 2  accuracy 100.0%" in command.whichway("eval", path, "--kb", kb_path)
