"""Fetching, against a hub on loopback that serves two small files in the encoder's place."""

import errno
import hashlib
import json
import os
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest

from assistant import Assistant, EncoderError, fetch_encoder
from assistant.encoder import files, hub
from assistant.encoder.files import GRAPH, VOCABULARY
from tests.support.serving import serving, whole

CONTENTS = {VOCABULARY: b"words " * 100, GRAPH: b"graph " * 50_000}
EXPECTED = {name: (len(content), hashlib.sha256(content).hexdigest()) for name, content in CONTENTS.items()}
PATIENCE = 60  # seconds
QUESTION = "ask", "--no-learn", "what is the capital of Peru"
LOOSE = "so erm my aunt was wondering what the capital of Peru might be"
# The command in a process of its own, with the same stand-ins.
PROGRAM = f"""
import pathlib, sys
from assistant.encoder import files
from assistant.interfaces.cli import main
files.FILES.update({{name: files.Expected(*each) for name, each in {EXPECTED}.items()}})
files.NETWORK = pathlib.Path(files.__file__)
sys.exit(main(sys.argv[1:]))
"""


def stalled(handler, content):
    whole(handler, content[:500], len(content))
    handler.server.has_stalled.set()
    handler.rfile.read(1)


def redirected(handler, content):
    if "?" in handler.path:
        return whole(handler, content)
    handler.send_response(302)
    handler.send_header("Location", f"{handler.path}?signed")
    handler.end_headers()


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Its `send` may spoil the larger file."""

    def respond(handler):
        handler.server.requests.append((handler.path, str(handler.headers)))
        name = handler.path.removeprefix(f"/{files.NAME}/resolve/main/").partition("?")[0]
        (handler.server.send if name == GRAPH else whole)(handler, CONTENTS[name])

    for name, expected in EXPECTED.items():
        monkeypatch.setitem(files.FILES, name, files.Expected(*expected))
    (network := tmp_path / "reader.onnx").write_bytes(b"no network")
    monkeypatch.setattr(files, "NETWORK", network)
    for name in (files.VARIABLE, "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", str(PATIENCE))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    with serving(respond, monkeypatch) as running:
        running.requests, running.has_stalled, url = [], threading.Event(), running.url
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setattr(hub, "hf_hub_url", partial(hub.hf_hub_url, endpoint=url))  # the client has read its own
        yield running


@pytest.fixture
def folder(tmp_path):
    """The files as a browser saves them."""
    (folder := tmp_path / "downloads").mkdir()
    for name, content in CONTENTS.items():
        (folder / os.path.basename(name)).write_bytes(content)
    return folder


def held(home):
    paths = (path for path in (home / "encoder").rglob("*") if path.is_file() and path.suffix != ".stamp")
    return {path.relative_to(home / "encoder").as_posix(): path.read_bytes() for path in paths}


def start(*words, **environment):
    command = [sys.executable, "-c", PROGRAM, *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | environment, text=True, **pipes)


@pytest.mark.parametrize("words", [QUESTION, ("chat",), ("chat", "--json")])
def test_a_first_run_fetches_it_once(whichway, home, server, words):
    first, second = whichway(*words), whichway(*words)
    assert first.status == 0 and first.out == second.out and held(home) == CONTENTS
    assert "Hugging Face" in first.err and "Hugging Face" not in second.err and len(server.requests) == 2


def test_progress_runs_from_nothing_to_all_through_a_redirect(home, server):
    server.send, steps = redirected, []
    assert fetch_encoder(progress=lambda _, done: steps.append(done)) == home / "encoder"
    assert steps == sorted(steps) and (steps[0], steps[-1]) == (0, 1) and held(home) == CONTENTS


def test_two_first_runs_fetch_it_once_and_send_nothing_else(home, server, kb_path):
    runs = [start(*QUESTION, "--kb", kb_path, HF_TOKEN="hf_secret") for _ in range(2)]
    assert all("Lima" in run.communicate()[0] for run in runs) and held(home) == CONTENTS
    assert [path for path, _ in server.requests] == [f"/{files.NAME}/resolve/main/{name}" for name in CONTENTS]
    sent = str(server.requests).lower()
    assert not [word for word in ("secret", "authorization", "peru", "torch", "agent/") if word in sent]


def test_after_a_kill_the_next_run_fetches_it(whichway, home, server):
    server.send = stalled
    with start("encoder", "get") as run:
        assert server.has_stalled.wait(PATIENCE)
        run.kill()
    assert held(home) == {}
    (home / "encoder" / f"{VOCABULARY}.partial").write_bytes(b"as a kill while writing leaves it")
    server.send = whole
    assert whichway(*QUESTION).status == 0 and held(home) == CONTENTS


@pytest.mark.parametrize(
    ("send", "cause"),
    [
        (lambda to, content: whole(to, content[:500], len(content)), "closed connection"),
        (lambda to, content: whole(to, content[:500], None), "checksum"),
        (lambda to, content: whole(to, content.upper()), "checksum"),
        (lambda to, content: whole(to, content * 50, None), "checksum"),
        (lambda to, content: whole(to, b"<html>Sign in</html>"), "checksum"),
        (lambda to, content: to.send_error(503), "503"),
        (lambda to, content: None, "disconnected"),
        (lambda to, content: to.rfile.read(1), "nothing came"),
        (stalled, "nothing came"),
    ],
)
def test_a_failure_is_said_once_and_the_command_mends_it(whichway, home, server, monkeypatch, send, cause):
    if cause == "nothing came":  # the limit is short for the spoilt transfer alone
        monkeypatch.setattr(hub, "_silence", partial(next, iter([PATIENCE, 0.05]), PATIENCE))
    server.send = send
    first, second = whichway(*QUESTION), whichway(*QUESTION)
    assert "Lima" in first.out and cause in first.err and "whichway encoder get" in first.err
    assert second == (0, first.out, "") and held(home) == {files.GAVE_UP: b""}
    assert sum(path.endswith(VOCABULARY) for path, _ in server.requests) == 1
    server.send = whole
    assert whichway("encoder", "get").status == 0 and held(home) == CONTENTS


def test_with_no_server_the_command_fails_in_one_line(whichway, home, server):
    server.shutdown()
    server.server_close()
    run = whichway("encoder", "get")
    assert run.status == 2 and run.err.splitlines()[-1].startswith("whichway: Cannot download") and held(home) == {}


def test_a_transfer_has_a_limit_of_time(home, monkeypatch):
    monkeypatch.setattr(hub, "_silence", lambda: PATIENCE)
    monkeypatch.setattr(hub, "LONGEST_SECONDS", -1)
    with pytest.raises(EncoderError, match="the limit"):
        fetch_encoder()


def test_the_hubs_offline_mode_is_obeyed(server, kb_path):
    out, err = start(*QUESTION, "--kb", kb_path, HF_HUB_OFFLINE="1").communicate()
    assert "Lima" in out and "offline mode" in err and not server.requests


def test_a_full_disk_is_noticed_before_the_download(whichway, server, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
    run = whichway(*QUESTION)
    assert "Lima" in run.out and "MB free" in run.err and not server.requests


def test_a_disk_that_fills_meanwhile_is_left_as_it_was(home, monkeypatch):
    def fsync(descriptor):
        if os.fstat(descriptor).st_size == len(CONTENTS[GRAPH]):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(EncoderError, match="No space left"):
        fetch_encoder()
    assert held(home) == {}


def test_a_home_that_cannot_be_written_never_waits_on_the_network(whichway, home, server):
    home.write_text("a file")
    run = whichway(*QUESTION)
    assert "Lima" in run.out and "Cannot write" in run.err and not server.requests


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"cut"), lambda path: path.unlink()])
def test_a_damaged_file_is_fetched_again(whichway, home, damage):
    damage(fetch_encoder() / GRAPH)
    assert whichway(*QUESTION).status == 0 and held(home) == CONTENTS


def test_the_command_finds_damage_that_left_the_size_and_the_date(whichway, home):
    status = (path := fetch_encoder() / GRAPH).stat()
    assert "already" in whichway("encoder", "get").out
    path.write_bytes(CONTENTS[GRAPH].upper())
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "now" in whichway("encoder", "get").out and held(home) == CONTENTS


def test_it_is_copied_from_a_folder_and_forgetting_leaves_it(whichway, home, server, folder):
    assert whichway("encoder", "get", "--from", folder).status == whichway("forget", "--all").status == 0
    assert held(home) == CONTENTS and not server.requests


def test_a_folder_with_another_model_is_refused(whichway, home, folder, kb_path):
    (folder / VOCABULARY).write_bytes(CONTENTS[VOCABULARY].upper())
    for source, cause in ((folder, "damaged"), (folder / "nowhere", "does not hold")):
        run = whichway("encoder", "get", "--from", source)
        assert run.status == 2 and cause in run.err and held(home) == {}
        with pytest.raises(EncoderError, match=cause):
            Assistant(kb=kb_path, encoder=source)


def test_a_named_folder_is_used_where_it_lies(whichway, home, server, folder, monkeypatch):
    monkeypatch.setenv(files.VARIABLE, str(folder))
    assert whichway(*QUESTION).err == "" and files.folder_in(home) == folder and len(list(folder.iterdir())) == 2
    (folder / VOCABULARY).unlink()
    run = whichway(*QUESTION)
    assert "Lima" in run.out and run.err.count("does not hold") == 1 and not server.requests


def test_turned_off_it_is_neither_fetched_nor_used(whichway, home, server, folder, monkeypatch):
    fetch_encoder(source=folder)
    monkeypatch.setenv(files.VARIABLE, "OFF")
    assert files.folder_in(home) is None
    monkeypatch.setenv("WHICHWAY_HOME", str(home / "new"))
    assert whichway(*QUESTION).err == "" and whichway("encoder", "get").status == 2 and not server.requests


def test_without_our_network_there_is_no_reader_and_no_download(whichway, server, folder, kb_path):
    files.NETWORK.unlink()
    assert whichway(*QUESTION).err == "" and whichway("encoder", "get").status == 2 and not server.requests
    with closing(Assistant(kb=kb_path, encoder=folder)) as assistant:
        assert assistant.parser.reader is None


def test_python_uses_it_but_never_fetches_unasked(server, kb_path):
    def has_a_reader(**options):
        with closing(Assistant(kb=kb_path, **options)) as assistant:
            return assistant.parser.reader is not None

    assert not has_a_reader() and not server.requests
    fetch_encoder()
    assert has_a_reader() and not has_a_reader(encoder=False)


def test_a_replay_fetches_nothing_but_turns_to_the_users_encoder(whichway, server, folder, tmp_path):
    (transcript := tmp_path / "loose.txt").write_text(f"> {LOOSE}\n@not zebra\n")
    assert whichway("replay", transcript).err == "" and not server.requests
    fetch_encoder(source=folder)
    assert "Cannot load" in whichway("replay", transcript).err  # the stand-ins are tried


@pytest.mark.parametrize("words", [("chat", "--json"), ("chat",)])
def test_files_that_will_not_load_cost_only_the_reader(whichway, folder, monkeypatch, words):
    line = json.dumps({"text": LOOSE}) if "--json" in words else LOOSE
    fetch_encoder(source=folder)
    run = whichway(*words, "--no-learn", stdin=f"{line}\n".encode() * 2)
    monkeypatch.setenv(files.VARIABLE, "off")
    assert run.out == whichway(*words, "--no-learn", stdin=f"{line}\n".encode() * 2).out
    assert run.err.count("grammar alone") == 1
