import pytest

from assistant.interfaces.chat.chat import Chat
from tests.conftest import WEDNESDAY
from tests.support.command import run


@pytest.fixture
def whichway(kb_path, monkeypatch):
    """Runs the command in this process, over the knowledge base that the tests share."""
    for module in ("kb.world.build", "domains.airways"):
        monkeypatch.setattr(f"{module}.ensure_built", lambda *_: kb_path)
    monkeypatch.delenv("WHICHWAY_DEBUG", raising=False)
    return run


@pytest.fixture
def chat(assistant):
    return Chat(assistant.conversation(), now=WEDNESDAY)


@pytest.fixture
def context(assistant):
    return assistant.context(WEDNESDAY)
