"""A kill and a full disk, for the files that `--db` writes. test_source.py has the faults of the database itself."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant import Assistant
from assistant.interfaces.chat.chat import Chat
from tests.capped import KILLED_AT_THE_LAST_STEP, is_one_line_about, whichway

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
