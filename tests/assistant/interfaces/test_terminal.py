"""The chat as a person meets it, through a real pseudo-terminal."""

import os
import re
import select
import subprocess
import sys

import pytest

termios = pytest.importorskip("termios")

PATIENCE = 60
DOWN, CTRL_C, CTRL_D, CTRL_R = "\x1b[B", "\x03", "\x04", "\x12"
ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
PROMPTING = "\x1b[?2004h"  # bracketed paste is switched on for each prompt
WHERE_IS_THE_CURSOR = b"\x1b[6n"


class Session:
    def __init__(self, arguments, environment):
        self.terminal, device = os.openpty()
        termios.tcsetwinsize(device, (24, 80))
        command = [sys.executable, "-m", "assistant", *arguments]
        environment = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "COLUMNS": "80"} | environment
        self.process = subprocess.Popen(command, stdin=device, stdout=device, stderr=device, env=environment)
        os.close(device)
        self.raw, self.seen = b"", 0

    def wait_for(self, words):
        """Spaces do not count, since a terminal may move the cursor instead of writing them."""
        while True:
            text = self.raw[self.seen :].decode(errors="replace")
            if words in text or "".join(words.split()) in "".join(ESCAPES.sub("", text).split()):
                return
            assert select.select([self.terminal], [], [], PATIENCE)[0], f"no {words!r} in {text!r}"
            try:
                self.raw += (chunk := os.read(self.terminal, 65_536))
            except OSError:
                chunk = b""
            assert chunk, f"it ended with no {words!r} in {text!r}"
            if WHERE_IS_THE_CURSOR in chunk:
                os.write(self.terminal, b"\x1b[1;1R")

    def press(self, keys, *expected):
        self.seen = len(self.raw)
        os.write(self.terminal, keys.encode())
        for words in expected:
            self.wait_for(words)

    def say(self, keys, *expected):
        self.press(f"{keys}\r", *expected, PROMPTING)


@pytest.fixture
def start(kb_path):
    sessions = []

    def started(*arguments, **environment):
        sessions.append(Session(["--kb", kb_path, *arguments], environment))
        return sessions[-1]

    yield started
    for session in sessions:
        session.process.kill()
        session.process.wait()
        os.close(session.terminal)


def test_a_whole_chat(start, home):
    chat = start()
    chat.wait_for("I want to fly to Lisbon")
    chat.say("what is the population of springfield", "Which Springfield?", "2 Springfield, Massachusetts")
    chat.say(DOWN + DOWN, "Springfield, Massachusetts has about")
    chat.say("I want to fly to Denver", "Where from?", "A trip by air to Denver")
    chat.press(CTRL_C, "Cancelled.", PROMPTING)
    chat.press("what is the capital of liechtenst\t", "Liechtenstein")
    chat.say("", "Vaduz")
    chat.press(CTRL_D, "\n")
    assert chat.process.wait(PATIENCE) == 0
    assert (home / "history").stat().st_mode & 0o077 == 0

    later = start()
    later.wait_for("I want to fly to Lisbon")
    later.press(CTRL_R + "liecht", "what is the capital of")


def test_no_colour_and_no_history(start, home):
    chat = start("--no-learn", NO_COLOR="1")
    chat.wait_for(PROMPTING)
    chat.say("where is lyon", "● Lyon")
    chat.press("/quit\r", "Goodbye.")
    assert chat.process.wait(PATIENCE) == 0
    assert not re.search(rb"\x1b\[(\d+;)*[349]\d[;m]", chat.raw) and not (home / "history").exists()


def test_a_dumb_terminal_gets_plain_text(start):
    chat = start(TERM="dumb")
    chat.wait_for("> ")
    chat.press("capital of peru\r", "Lima")
    assert b"\x1b" not in chat.raw


def test_a_failure_to_open_ends_the_prompt(start, tmp_path):
    chat = start("--kb", tmp_path / "missing")
    chat.wait_for("There is no knowledge base")
    assert chat.process.wait(PATIENCE) == 2 and b"Traceback" not in chat.raw
