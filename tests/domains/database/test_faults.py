"""Faults of the files that `--db` writes, and changes under an open chat. test_source.py has the database's own."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from assistant import Assistant
from assistant.interfaces.chat.chat import Chat
from tests.support.capped import KILLED_AT_THE_LAST_STEP, is_one_line_about, whichway

COUNT = "show count(items)"


@pytest.fixture
def sheet(tmp_path):
    (path := tmp_path / "items.csv").write_text("name,price\n" + "".join(f"Item {at},{at}\n" for at in range(900)))
    return path


def test_a_killed_copy_of_a_sheet_is_cleared_away(sheet, home):
    assert whichway("ask", "--db", sheet, COUNT, before=KILLED_AT_THE_LAST_STEP).returncode == -signal.SIGKILL
    assert list(home.rglob("*.partial"))
    assert "900" in whichway("ask", "--db", sheet, COUNT).stdout
    assert not list(home.rglob("*.partial"))


def test_caches_that_are_damaged_are_made_again(sheet, home):
    def answer():
        with closing(Assistant(db=sheet, encoder=False)) as assistant:
            return assistant.conversation().say("how many items are there").text

    sheet.write_text(f"{sheet.read_text()}Total,404550\n")
    assert "900" in (first := answer()) and "left out" in first
    files = {path: path.read_bytes() for path in home.glob("databases/*/source/*") if path.suffix != ".lock"}
    for path, content in files.items():
        path.write_bytes(content[: len(content) // 2] + b"\xff")
    assert answer() == first
    (notes,) = home.rglob("copy.notes")
    notes.unlink()
    assert answer() == first


def test_a_full_disk_costs_only_the_caches(sheet, home):
    whichway("ask", "--db", sheet, COUNT)
    assert "900" in whichway("ask", "--db", sheet, "how many items are there", file_bytes=100_000).stdout
    assert not list(home.glob("databases/*/source/*coder"))


@pytest.mark.parametrize("changed", ["name,cost\nTea,1\nMug,2\n", ""])
def test_a_chat_outlasts_the_columns_that_it_was_about(sheet, tmp_path, changed):
    with closing(Assistant(db=sheet, encoder=False)) as assistant:
        chat = Chat(assistant.conversation())
        for text in ("show items.name where price > 5", "show items.name where price > 7"):
            chat.say(text)
        sheet.write_text(changed)
        replies = [chat.say(text) for text in ("zzz", f"/export {tmp_path / 'old.csv'}", "/why", "undo", "undo")]
        assert not any("fault of mine" in reply.text for reply in replies)
        assert "The database has changed" in replies[1].text and not (tmp_path / "old.csv").exists()
        assert ("is 2" if changed else "no tables") in chat.say("how many items are there").text


def test_a_sheet_that_is_faulty_for_a_while(sheet):
    with closing(Assistant(db=sheet, encoder=False)) as assistant:
        say, sound = assistant.conversation().say, sheet.read_text()
        sheet.write_text(f"{sound}a,b,c\n")
        assert "line 902: there are more cells" in Chat(assistant.conversation()).say(COUNT).text
        sheet.write_text(f"{sound}a,1\n")
        assert "901" in say(COUNT).text


def test_two_first_runs_on_one_sheet_both_answer(sheet):
    with ThreadPoolExecutor() as pool:
        assert all("900" in it.stdout for it in pool.map(lambda _: whichway("ask", "--db", sheet, COUNT), range(2)))


@pytest.mark.parametrize("is_the_sample", [False, True])
def test_a_copy_onto_a_full_disk_fails_in_one_line_and_leaves_nothing(sheet, home, is_the_sample):
    done = whichway("ask", "--db", "sample" if is_the_sample else sheet, COUNT, file_bytes=5_000)
    assert is_one_line_about(done, "Cannot write")
    assert not [path for path in home.rglob("*") if path.is_file() and path.stat().st_size]


def test_an_export_that_is_cut_short_never_gets_its_name(sheet, tmp_path):
    whichway("ask", "--db", sheet, COUNT)
    said = f"show items.*\n/export {tmp_path / 'out.csv'}\n".encode()
    full = whichway("--db", sheet, "--no-learn", stdin=said, file_bytes=5_000)
    assert "out.csv: File too large" in full.stdout + full.stderr
    assert not list(tmp_path.glob("*out.csv*"))
    killed = whichway("--db", sheet, "--no-learn", stdin=said, before=KILLED_AT_THE_LAST_STEP)
    assert killed.returncode == -signal.SIGKILL and not (tmp_path / "out.csv").exists()


def test_an_export_of_no_rows_and_one_past_the_time_limit(sheet, tmp_path, monkeypatch):
    chat = Chat((assistant := Assistant(db=sheet)).conversation())
    chat.say("show items.name where price > 5000")
    chat.say(f"/export {tmp_path / 'none.json'}")
    assert json.loads((tmp_path / "none.json").read_bytes())["table"] == {"columns": ["name"], "rows": []}
    chat.say("show items.name")
    monkeypatch.setattr("domains.database.running.ANSWER_SECONDS", -1)
    assert chat.say(f"/export {tmp_path / 'late.csv'}").text.startswith("That is too much for the database")
    assert not list(tmp_path.glob("*late*"))
    assistant.close()
