from contextlib import closing
from types import SimpleNamespace

import pytest

from assistant import Assistant
from tests.conftest import WEDNESDAY
from tests.support.markdown import blocks
from tests.support.paths import ROOT

FILES = {block.title: block.text for block in blocks(ROOT / "docs" / "forms.md") if block.title}


@pytest.fixture(scope="session")
def tutorial():
    return FILES


@pytest.fixture(scope="session")
def _tables(kb_path, tmp_path_factory):
    exec(FILES["tables/__init__.py"], names := {})
    domains = ["arithmetic", "geography", "travel", names["DOMAIN"]]
    with closing(Assistant(home=tmp_path_factory.mktemp("home"), kb=kb_path, domains=domains)) as assistant:
        yield SimpleNamespace(assistant=assistant, bookings=names["BOOKINGS"], form=names["DOMAIN"])


@pytest.fixture
def tables(_tables):
    """The tutorial's form, beside other domains and with nothing booked."""
    _tables.bookings.clear()
    return _tables


@pytest.fixture
def talk():
    """Says messages that are joined by " / ", and gives the last reply."""
    return lambda conversation, messages: [conversation.say(text, WEDNESDAY) for text in messages.split(" / ")][-1]
