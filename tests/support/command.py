"""Runs the `whichway` command in this process. capped.py is for tests in which the process itself matters."""

import io
import json
import re
from typing import NamedTuple
from unittest.mock import patch

from assistant.interfaces.cli import main

NOW = "2027-01-04T09:00:00"


class Run(NamedTuple):
    status: int
    out: str
    err: str


def run(*words, stdin=b""):
    given, out, err = (
        io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", write_through=True) for content in (stdin, b"", b"")
    )
    with patch.multiple("sys", stdin=given, stdout=out, stderr=err):
        status = main(list(map(str, words)))
    return Run(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def whichway(*words, stdin=""):
    """What it prints. It must succeed."""
    status, out, err = run(*words, stdin=stdin.encode())
    assert status == 0, out + err
    return out


def last_replies(conversations, *options):
    """The reply to the last message of each conversation, whose messages are joined by " / "."""
    turns = [(each, text) for each in conversations for text in each.split(" / ")]
    sessions = {each: None if "my last" in each else each for each in conversations}  # a named one recalls only its own
    requests = "".join(json.dumps({"session": sessions[each], "text": text, "now": NOW}) + "\n" for each, text in turns)
    lines = whichway("chat", "--json", *options, stdin=requests).splitlines()
    return {each: json.loads(line) for (each, _), line in zip(turns, lines, strict=True)}


def evaluate(files, *options):
    """The percentages that `eval` prints for each file, such as its accuracy. No miss is shown."""
    lines = whichway("eval", "--show", 0, *options, *files).splitlines()
    figures = [{name: float(share) for name, share in re.findall(r"(\w+) ([\d.]+)%", line)} for line in lines]
    return dict(zip(files, figures, strict=True))


def write_examples(path, lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    return path
