import os
from datetime import datetime
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import create_engine

from assistant import Assistant, EncoderError, fetch_encoder
from assistant.encoder import files
from kb.world.build import ensure_built
from tests.paths import ROOT

WEDNESDAY = datetime(2027, 3, 10, 10)

# For the whole run and its subprocesses, so that nothing fetches the encoder or finds the user's.
os.environ[files.VARIABLE] = "off"


@pytest.fixture(scope="session")
def kb_path(request):
    """The default knowledge base, kept in pytest's cache between runs."""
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


@pytest.fixture(scope="session")
def server():
    """Makes empty databases, which last as long as the tests, on the PostgreSQL server that .ci/run starts."""
    if not (url := os.environ.get("WHICHWAY_TEST_POSTGRESQL")):
        pytest.skip("needs a PostgreSQL server")
    engine, made = create_engine(url, isolation_level="AUTOCOMMIT"), []

    def new_database():
        made.append(name := f"whichway_{uuid4().hex}")
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
        return engine.url.set(database=name).render_as_string(hide_password=False)

    with engine.connect() as connection:
        yield new_database
        for name in made:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()
