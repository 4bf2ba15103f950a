"""Text goes in and out as UTF-8, whatever the locale."""

import pytest

from tests.support.capped import whichway


@pytest.fixture(params=["cp1252", "ascii"], autouse=True)
def locale(request, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", request.param)


def test_replies(kb_path):
    replies = whichway("--no-learn", "--kb", kb_path, stdin="10 divided by 3\npopulation of Łódź\n".encode()).stdout
    assert "≈" in replies and "Łódź, Poland" in replies


def test_errors():
    assert "Łódź.jsonl" in whichway("eval", "Łódź.jsonl").stderr
