"""The tutorial in docs/domains.md, followed step by step, and what happens when it is followed wrongly."""

import importlib
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import EntryPoint

import pytest

from assistant import Assistant, GrammarError, KnowledgeBaseError, Measure, Rows
from assistant.installed import GROUP, installed_domains
from kb.world.store import WORLD
from tests.support.markdown import blocks
from tests.support.paths import ROOT

FILES = {block.title: block.text for block in blocks(ROOT / "docs" / "domains.md") if block.title}


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / "films").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    change(folder, FILES["films/films.sql"])
    return folder


def change(project, sql):
    with closing(sqlite3.connect(project / "films" / "films.sqlite")) as connection:
        connection.executescript(sql)


@pytest.fixture
def films(project, monkeypatch):
    """Loads the package where it lies, as its entry point would."""
    monkeypatch.syspath_prepend(project)
    others = installed_domains()
    monkeypatch.setattr("assistant.installed.entry_points", lambda group: [EntryPoint("films", "films:DOMAIN", GROUP)])
    importlib.invalidate_caches()
    yield lambda: [*installed_domains(), *others]
    sys.modules.pop("films", None)


def test_it_installs_and_replays(project, tmp_path, kb_path):
    assert sum(len(text.splitlines()) for name, text in FILES.items() if name != "films.txt") < 80
    site = tmp_path / "site"
    offline = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, project], check=True)
    replay = [sys.executable, "-m", "assistant", "replay", "--kb", kb_path, project / "films.txt"]
    done = subprocess.run(replay, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("1 transcript: 1 as expected.\n", 0)


def test_the_database_is_read_in_place_and_its_names_again_at_the_next_start(project, films, kb_path):
    with closing(Assistant(kb=kb_path, domains=films())) as assistant:
        assert assistant.conversation().say("how many films are there").values == [{"number": 7}]
        change(project, "INSERT INTO films VALUES (8, 'Zardoz', 1974, 102, NULL)")
        assert assistant.conversation().say("how many films are there").values == [{"number": 8}]
    with closing(Assistant(kb=kb_path, domains=films())) as assistant:
        assert assistant.conversation().say("how long is zardoz").values == [{"number": 102, "unit": "min"}]


@pytest.mark.parametrize(
    ("module", "message", "reply", "kept"),
    [
        ("films", "who directed solaris", "Andrei Tarkovsky", ["films.sqlite", "films.stamp"]),
        ("domains.arithmetic", "what is 6 times 7", "42", []),
    ],
)
def test_a_domain_alone_neither_builds_nor_loads_the_world(project, home, module, message, reply, kept):
    program = f"""
import sys
from assistant import Assistant
from {module} import DOMAIN
print(Assistant(domains=[DOMAIN]).conversation().say({message!r}).text)
print([name for name in sys.modules if name.startswith("kb.world")])
"""
    path = os.pathsep.join(map(str, (ROOT, project)))
    done = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
    )
    assert reply in done.stdout and done.stdout.endswith("\n[]\n"), done
    assert sorted(file.name for file in home.rglob("*.*")) == kept


def test_domains_keep_to_their_own_facts(films, kb_path):
    with closing(Assistant(kb=kb_path, domains=films())) as assistant:
        film, country = (assistant.conversation().say(f"tell me about {name}") for name in ("eraserhead", "peru"))
        assert [(reply.act, reply.domain) for reply in (film, country)] == [
            ("answer", "films"),
            ("answer", "geography"),
        ]
        assert assistant.read_meaning(film.meaning, "films").members.name == "Eraserhead"


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ('"minutes"', '"mins"', r"__init__.py:8: The table films has no column 'mins'. It has id, title"),
        ('"directors"', '"people"', r"__init__.py:7: films.sqlite has no table 'people'"),
        ('"films.sqlite"', '"gone.sqlite"', r"__init__.py:5: There is no database at"),
        ("FILM), Noun", "MOVIE), Noun", r"__init__.py:12: NameError"),
        ("figures=[", "figures=[] and [", r"load. \S+__init__.py:11: the Scale 'long/longer/longest' needs a Figure"),
        (
            '"film|movie", FILM',
            '"film|movie", "film"',
            r"__init__.py:11: the Noun 'film\|movie' needs a kind, not 'film'",
        ),
        ('["film"], says', '["flim"], says', r"__init__.py:11: .* is for no kind that has a Noun. Those are director"),
        ("{thing} runs", "{film} runs", r"__init__.py:11: .* may have only {thing}"),
        ('"by {}"', '"by"', r"__init__.py:11: the Link 'who directed {}' needs one {}"),
        ("long/longer/longest", "long/longer", r"__init__.py:11: .* alone or in three forms"),
    ],
)
def test_a_mistake_is_reported_with_its_place(project, films, right, wrong, complaint):
    (project / "films" / "__init__.py").write_text(FILES["films/__init__.py"].replace(right, wrong))
    with pytest.raises(GrammarError, match=complaint):
        films()


def test_a_bad_cell_is_named(project, films, kb_path):
    change(project, "UPDATE films SET minutes = 'long' WHERE id = 1")
    with pytest.raises(KnowledgeBaseError, match="table films: the minutes 'long' is not a number"):
        Assistant(kb=kb_path, domains=films())


def test_an_unknown_column_of_the_knowledge_base():
    with pytest.raises(KnowledgeBaseError, match="things has no column 'height'"):
        WORLD.check([Measure("height", Rows("things", ("id", "height")))])
