import io
from typing import NamedTuple

import pytest

from assistant.interfaces.chat.chat import Chat
from assistant.interfaces.cli import main
from tests.conftest import WEDNESDAY


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def whichway(kb_path, monkeypatch, capsys):
    """Runs the command in this process, over the knowledge base that the tests share."""
    for module in ("kb.world.build", "domains.airways"):
        monkeypatch.setattr(f"{module}.ensure_built", lambda *_: kb_path)
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.delenv("WHICHWAY_DEBUG", raising=False)

    def run(*words, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        return Run(main(list(map(str, words))), *capsys.readouterr())

    return run


@pytest.fixture
def chat(assistant):
    return Chat(assistant.conversation(), now=WEDNESDAY)


@pytest.fixture
def context(assistant):
    return assistant.context(WEDNESDAY)
