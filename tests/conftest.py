import gc
import os
from datetime import datetime
from pathlib import Path

import pytest

from assistant import Assistant, EncoderError, fetch_encoder
from assistant.encoder import files
from kb.world.build import ensure_built
from tests.support.paths import SHARED

pytest_plugins = ["tests.support.compiled_once", "tests.support.postgresql", "tests.support.time_limits"]

WEDNESDAY = datetime(2027, 3, 10, 10)
OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's own threshold, a fifth of the time goes on searching for garbage


def pytest_configure():
    """The environment holds for the workers and the subprocesses too."""
    os.environ[files.VARIABLE] = "off"  # so that nothing fetches the encoder or finds the user's
    os.environ["LC_ALL"] = "C"  # a locale chooses the units and the order of dates
    os.environ["OMP_NUM_THREADS"] = "1"  # the other cores have workers of their own
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every subprocess would compile the project again
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests last to the end


@pytest.fixture(scope="session")
def kb_path(request):
    """The default knowledge base, kept in pytest's cache between runs. One worker builds it, under its lock."""
    return ensure_built(request.config.cache.mkdir("whichway"))


@pytest.fixture(scope="session")
def encoder(request):
    """A folder with the real encoder: WHICHWAY_TEST_ENCODER, or else one in pytest's cache, which is fetched once."""
    named = os.environ.get("WHICHWAY_TEST_ENCODER")
    if named == "off" or not files.NETWORK.exists():
        pytest.skip("needs the encoder and reader.onnx")
    if named:
        return Path(named).absolute()
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(files.VARIABLE)
        try:
            return fetch_encoder(request.config.cache.mkdir("whichway"))
        except EncoderError as error:
            pytest.skip(str(error))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own folder."""
    monkeypatch.setenv("WHICHWAY_HOME", str(tmp_path / "home"))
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
    if not SHARED.is_dir():
        pytest.skip("needs the outside corpora and data")
    return SHARED


@pytest.fixture
def file(tmp_path):
    """The URL of an SQLite file that is not there yet."""
    return f"sqlite:///{tmp_path / 'data.sqlite'}"
