import random
from contextlib import suppress
from pathlib import Path

import pytest

from assistant.faults import InputError
from assistant.interfaces.chat.transcript import parse_transcript, reply_lines
from assistant.interfaces.replay.matching import matches

PERU = "> what is the capital of peru\n"
LIMA = "The capital of Peru is Lima.\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "talk.txt"


@pytest.mark.parametrize(
    ("pattern", "text", "verdict"),
    [
        ("a  b\nc", "a b c", True),
        ('"a"', "\u201ca\u201d", True),
        ("Bogota\u0301", "Bogot\u00e1", True),
        ("a", "a b", False),
        ("a ... c", "a c", True),
        ("a...", "abc", True),
        ("... 5 ...", "has 15 people", False),
        ("... b ... a ...", "a b", False),
        ("ab...bc", "abc", False),
        ("...a" * 200 + "...b", "a" * 5_000, False),
    ],
    ids=range(10),
)
def test_matching(pattern, text, verdict):
    assert matches(pattern, text) is verdict


def test_differences_are_shown_with_their_lines(whichway, path):
    path.write_text(f"# note\n{PERU}It is Cusco.\n@act decline\n@values Lima\n@not Lima\n@trip (absent)\n> /fly\n")
    status, out, _ = whichway("replay", path)
    assert status == 1
    assert [line.split(":")[1] for line in out.splitlines() if line.startswith(str(path))] == ["3", "4", "6", "8"]
    assert f"  - It is Cusco.\n  + {LIMA}" in out and "  - @act decline\n  + @act answer" in out


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_files_as_editors_save_them(whichway, path, mark, ending):
    path.write_bytes((mark + f"  {PERU}  {LIMA}  @act\tanswer ".replace("\n", ending)).encode())
    assert whichway("replay", path.parent).status == 0


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"hello\n> hi", "talk.txt:1: Expected a message"),
        (b"@now teatime\n> hi", "talk.txt:1: “teatime” is not a time"),
        (b"@set units cubits\n> hi", "metric or imperial"),
        (b"> hi\n@set units metric", "talk.txt:2: @set belongs before"),
        (b"> hi\n@act", "talk.txt:2: A check is"),
        (b"== one\n@no-learn\n> hi", "talk.txt:2: @no-learn belongs at the top"),
        (b"@now \x1b[2J\n> hi", "“\ufffd[2J” is not a time"),
        (b"# nothing", "holds no message"),
        ("> hi".encode("utf-16"), "not UTF-8"),
    ],
)
def test_an_unreadable_file_does_not_stop_the_others(whichway, path, data, complaint):
    path.write_bytes(data)
    path.with_name("valid.txt").write_text(PERU + LIMA)
    status, out, err = whichway("replay", path.parent)
    assert status == 2 and complaint in err and "1 as expected, 1 unreadable" in out


def test_update_changes_only_what_differs(whichway, path):
    kept = f"# note\n{PERU}... Lima.\n{PERU}@act answer\n"
    path.write_text(f"{kept}{PERU}It is\nCusco.\n@act decline\n{PERU.strip()}", newline="\r\n")
    assert whichway("replay", "--update", path).status == 0
    assert path.read_bytes() == f"{kept}{PERU}{LIMA}@act answer\n{PERU}{LIMA}".replace("\n", "\r\n").encode()
    assert LIMA in whichway("replay", "--show", path).out


def test_a_replay_ignores_the_user_and_writes_nothing(whichway, path, home, monkeypatch):
    whichway("ask", "/set units imperial")
    stored = {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")
    saved = path.with_name("saved.txt")
    path.write_text(f"> how long is the nile\n... km ...\n> I live in Lyon\n> /save {saved}\n@act error\n")
    assert whichway("replay", path).status == 0
    assert not saved.exists() and stored == {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}


def test_conversations_start_from_the_top_of_the_file():
    text = "@set clock 12\n@now 2030-01-01\n> a\n@now 2031-01-01\n> b\n== one\n@set clock 24\n> c\n== two\n> d"
    scenes = parse_transcript(text.splitlines(), Path()).scenes
    found = [(scene.settings.clock, said.now.year) for scene in scenes for said in scene.exchanges]
    assert found == [(12, 2030), (12, 2031), (24, 2030), (12, 2030)]


def test_a_saved_chat_replays(whichway, path):
    whichway("ask", "I live in Lyon")
    said = (
        f"/set units imperial\nI want to fly to Lisbon\n/why\ntomorrow\n/undo\n/new\nhow long is the nile\n/save {path}"
    )
    whichway(stdin=said.encode())
    assert "miles" in path.read_text(encoding="utf-8")
    assert whichway("replay", path).status == 0


def test_any_text_is_read_or_refused_and_can_be_a_reply():
    chance, pieces = random.Random(0), ["> ", "@", "@set ", "@now ", "@name ", "==", "#", "\\", "\n", "a ", "-1"]
    for _ in range(1_000):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 12)))
        with suppress(InputError):
            parse_transcript(text.splitlines(), Path())
        [scene] = parse_transcript(["> hi", *reply_lines(text)], Path()).scenes
        assert matches("\n".join(scene.exchanges[0].expected.values()), text), text


def test_what_is_taught_lasts_to_the_end_of_its_file(whichway, path):
    path.write_text('> "grobnik" means "capital"\n== the next conversation\n> grobnik of Peru\n@values Lima\n')
    path.with_name("the next file.txt").write_text("> grobnik of Peru\n@not Lima\n")
    assert whichway("replay", path.parent).status == 0


@pytest.mark.parametrize("options", [[], ["--no-learn"]], ids=str)
def test_a_saved_choice_replays_whether_or_not_it_was_learned(whichway, path, options):
    whichway("chat", *options, stdin=f"population of portland\nthe one in Maine\n/save {path}".encode())
    assert ("I'll lean" in path.read_text(encoding="utf-8")) == (not options)
    assert whichway("replay", path).status == 0


def test_update_keeps_a_file_private(whichway, path):
    path.write_text(PERU)
    path.chmod(0o600)
    whichway("replay", "--update", path)
    assert (path.read_text(), path.stat().st_mode & 0o777) == (PERU + LIMA, 0o600)
