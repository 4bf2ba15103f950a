import os
from datetime import datetime
from pathlib import Path

import pytest

from assistant import Assistant
from kb.world.build import ensure_built

ROOT = Path(__file__).parent.parent
WEDNESDAY = datetime(2027, 3, 10, 10)


@pytest.fixture(scope="session")
def kb_path(request):
    """The default knowledge base, kept in pytest's cache between runs."""
    return ensure_built(request.config.cache.mkdir("whichway"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own folder."""
    monkeypatch.setitem(os.environ, "WHICHWAY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """A yes to the offer of a download reaches no real server."""
    monkeypatch.setattr("kb.world.imports.reported.ADDRESS", "")


@pytest.fixture(scope="session")
def assistant(kb_path, tmp_path_factory):
    return Assistant(home=tmp_path_factory.mktemp("home"), kb=kb_path)


@pytest.fixture
def say(assistant):
    """Says one or more messages in a new conversation, and gives the last reply."""

    def last_reply(*messages, never_ask=False, now=WEDNESDAY):
        conversation = assistant.conversation(never_ask=never_ask)
        return [conversation.say(message, now) for message in messages][-1]

    return last_reply


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the outside corpora and data")
    return folder
