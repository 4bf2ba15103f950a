"""Runs the `whichway` command in a process of its own, as a user does."""

import json
import re
import subprocess
import sys

NOW = "2027-01-04T09:00:00"


def whichway(*words, stdin=""):
    """What it prints. It must succeed."""
    command = [sys.executable, "-m", "assistant", *map(str, words)]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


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
