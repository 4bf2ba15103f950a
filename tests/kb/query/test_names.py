from contextlib import closing

import pytest

from kb.query.directory import MAX_COMPLETIONS
from kb.query.names import NameIndex
from kb.query.spelling import fragments
from kb.world.build.draft import Draft
from kb.world.build.writer import write
from kb.world.store import KnowledgeBase


@pytest.fixture
def names(evaluator, tmp_path):
    """Over the small world and a second knowledge base."""
    draft = Draft()
    source = draft.source("Made up", "CC0", "2027")
    draft.name(draft.add("port:1", "port", "Saint-Étienne", source, 9.0), "alias", ["Town 1"])
    write(draft, tmp_path / "ports.sqlite", {})
    with closing(KnowledgeBase(tmp_path / "ports.sqlite")) as ports:
        yield NameIndex(evaluator.kb.directory, ports.directory)


def test_bearers_come_from_every_knowledge_base_the_most_famous_first(names):
    found = names.look_up(["town 1", "st etienne", "nowhere", "town 1"])
    assert {key: [(bearer.thing.key, bearer.style) for bearer in bearers] for key, bearers in found.items()} == {
        "town 1": [("port:1", "alias"), ("town:1", "primary")],
        "st etienne": [("port:1", "primary")],
    }


def test_spellings_are_the_other_names_within_reach(names):
    assert names.spellings("st eitenne", 1) == [("st etienne", 1)]
    assert (names.spellings("st eitene", 1), names.spellings("st eitene", 2)) == ([], [("st etienne", 2)])
    assert names.spellings("st etienne", 2) == []


@pytest.mark.parametrize("name", ["boston", "chicago", "minnesota", "rio de janeiro"])
def test_a_name_shares_a_fragment_with_whatever_is_one_edit_away(name):
    for at in range(len(name)):
        before, after = name[:at], name[at + 1 :]
        swapped = before + after[:1] + name[at] + after[1:]
        for slip in (before + after, f"{before}x{after}", f"{before}x{name[at:]}", swapped):
            assert fragments(slip) & fragments(name), slip


def test_completions_are_the_most_famous(names):
    assert [thing.name for thing in names.starting_with("to")] == [f"Town {23 - n}" for n in range(MAX_COMPLETIONS)]


@pytest.mark.parametrize("key", ["%", "'; --", '"]', "a\0b", "\ud800", "x" * 5_000], ids=lambda key: ascii(key[:5]))
def test_odd_text_is_no_name(names, key):
    assert (names.look_up([key]), names.spellings(key, 2), names.starting_with(key)) == ({}, [], [])


def test_forgetting_changes_no_answer(names, monkeypatch):
    monkeypatch.setattr("kb.query.names.MAX_REMEMBERED", 2)
    for number in range(2, 12):
        keys = [f"town {number}", f"town {number + 1}"]
        assert list(names.look_up(keys)) == keys
