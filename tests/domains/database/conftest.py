from contextlib import ExitStack, closing
from uuid import uuid4

import pytest
import sqlalchemy as sa

from assistant import Assistant
from tests.domains.database.opened import Opened
from tests.kb.query.shop import fill


@pytest.fixture(scope="module")
def domain(tmp_path_factory):
    """That of the sample database."""
    with closing(Assistant(home=tmp_path_factory.mktemp("shop"), db="sample", encoder=False)) as assistant:
        yield assistant.domains[0]


@pytest.fixture(scope="session")
def spare(server):
    return server()


@pytest.fixture(params=["sqlite", "postgresql"])
def new_database(request, tmp_path):
    """On a server it is a new schema, which is quicker to make."""
    shared = request.getfixturevalue("spare") if request.param == "postgresql" else None

    def new():
        name = f"s{uuid4().hex}"
        if not shared:
            return f"sqlite:///{tmp_path / name}"
        fill(shared, f"CREATE SCHEMA {name}")
        return sa.make_url(shared).update_query_dict({"options": f"-csearch_path={name}"}).render_as_string(False)

    return new


@pytest.fixture
def opened(home):
    """Opens a database, after running a script on it and adding rows by table."""
    with ExitStack() as stack:

        def open_it(where, script="", **rows):
            if script:
                fill(where, script, rows)
            return stack.enter_context(closing(Opened(where, home)))

        yield open_it


@pytest.fixture
def as_if_large(monkeypatch):
    """A table of more than five rows is sampled, and nothing is checked until a question needs it."""
    monkeypatch.setattr("domains.database.survey.SAMPLE_ROWS", (5, 5))
    monkeypatch.setattr("domains.database.survey.LARGE", 8)
    monkeypatch.setattr("domains.database.survey.Survey.check_some", lambda *_: None)
    monkeypatch.setattr("domains.database.source.SMALL", 0)
