"""The shared grammar over a subject that it has never met, with the untrained model."""

import sqlite3
from contextlib import closing

import pytest

from assistant import Assistant, Database, Figure, Link, Noun, QuestionDomain, Role, Scale, Source, Vocabulary
from assistant.parser.model import Model

ROWS = """
CREATE TABLE authors (id, name);
CREATE TABLE novels (id, title, pages, author);
INSERT INTO authors VALUES (1, 'Quillby'), (2, 'Inkwright'), (3, 'Blotterson');
INSERT INTO novels VALUES
  (1, 'Ashgrave', 100, 1), (2, 'Brinemoor', 200, 1), (3, 'Cinderfell', 600, 1),
  (4, 'Duskwater', 400, 2), (5, 'Emberlode', 100, 2);
"""


@pytest.fixture(scope="module")
def assistant(kb_path, tmp_path_factory):
    home = tmp_path_factory.mktemp("novels")
    with closing(sqlite3.connect(home / "novels.sqlite")) as connection:
        connection.executescript(ROWS)
    data = Database("novels", home / "novels.sqlite", Source("A shelf", "CC0", "2027"))
    novel, author = data.kind("novel", "novels", name="title"), data.kind("author", "authors", name="name")
    length = data.measure("length", novel, "pages")
    wrote = data.relation("wrote", author, novel, "novels", columns=("author", "id"))
    vocabulary = Vocabulary(
        nouns=[Noun("novel|book", novel), Noun("author", author)],
        links=[Link(wrote, "who wrote {}", "by {}", verbs="write*|wrote|written", prepositions_back="by")],
        roles=[Role("author", wrote)],
        figures=[Figure("length", length, ["novel"], counts="pages")],
        scales=[Scale("long/longer/longest", "short/shorter/shortest", length, ["novel"])],
    )
    domain = QuestionDomain("novels", vocabulary, database=data, offers="answer questions about novels")
    with closing(Assistant(home=home, kb=kb_path, domains=[domain], model=Model())) as opened:
        yield opened


@pytest.mark.parametrize(
    ("conversation", "values"),
    [
        ("who wrote Duskwater", ["Inkwright"]),
        ("Duskwater's author", ["Inkwright"]),
        ("which books were written by Inkwright", ["Duskwater", "Emberlode"]),
        ("how many pages does Brinemoor have", [200]),
        ("how many novels did Quillby write", [3]),
        ("how many novels did Blotterson write", [0]),
        ("the shortest novel", ["Ashgrave", "Emberlode"]),
        ("the second longest novel", ["Duskwater"]),
        ("which author wrote the most novels", ["Quillby"]),
        ("novels longer than Brinemoor", ["Cinderfell", "Duskwater"]),
        ("novels with at least 400 pages", ["Cinderfell", "Duskwater"]),
        ("novels with more than 400 pages", ["Cinderfell"]),
        ("novels that are not by Quillby", ["Duskwater", "Emberlode"]),
        ("which authors wrote no novels", ["Blotterson"]),
        ("average length of the novels by Quillby", [300]),
        ("total length of the novels by Inkwright", [500]),
        ("how long is the longest novel by the author of Emberlode", [400]),
        ("does Quillby write Duskwater", [False]),
        ("is Duskwater longer than Ashgrave", [True]),
        ("who wrote Duskwater // and Ashgrave", ["Quillby"]),
        ("novels by Quillby // which of those is the longest", ["Cinderfell"]),
        ("the longest novel // who wrote it", ["Quillby"]),
    ],
)
def test_constructions(say, conversation, values):
    reply = say(*conversation.split(" // "))
    assert reply.act == "answer", reply.text
    assert sorted(value.get("name", value.get("number", value.get("boolean"))) for value in reply.values) == values


@pytest.mark.parametrize("text", ["how long is Quillby", "who wrote Denver", "who wrote it"])
def test_what_does_not_fit_the_kinds_is_not_answered(say, text):
    assert say(text).act != "answer"


def test_no_small_piece_of_a_long_question_is_answered_in_its_place(kb_path, home, encoder):
    with closing(Assistant(home=home, kb=kb_path, encoder=encoder)) as assistant:
        reply = assistant.conversation().say("the capital of the state that borders " * 12 + "texas")
    assert reply.act != "answer"
