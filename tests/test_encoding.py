"""Text goes in and out as UTF-8, whatever the locale."""

import subprocess
import sys

import pytest

from tests.command import whichway


@pytest.fixture(params=["cp1252", "ascii"], autouse=True)
def locale(request, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", request.param)


def test_replies(kb_path):
    replies = whichway("--no-learn", "--kb", kb_path, stdin="10 divided by 3\npopulation of Łódź\n")
    assert "≈" in replies and "Łódź, Poland" in replies


def test_errors():
    done = subprocess.run([sys.executable, "-m", "assistant", "eval", "Łódź.jsonl"], capture_output=True)
    assert "Łódź.jsonl" in done.stderr.decode()
