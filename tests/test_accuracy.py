"""Floors for the shipped model, a few points under what it scores, so that only a real loss fails."""

import random

import pytest

from tests.support.command import evaluate
from tests.support.paths import EXAMPLES

SAMPLE = 250  # lines of each file
OWN_FLOORS = {
    "arithmetic": 94,
    "geography": 94,
    "geography_conversations": 94,
    "out_of_scope": 96,
    "trip_conversations": 94,
    "trips": 93,
}
DEV_FLOORS = {"arithmetic": 95, "atis": 96, "conversations": 97, "outofscope": 95, "searches": 88, "world": 93}


def accuracy(path, kb_path, folder):
    lines, sample = path.read_text(encoding="utf-8").splitlines(), folder / "sample.jsonl"
    sample.write_text("\n".join(random.Random(0).sample(lines, min(SAMPLE, len(lines)))), encoding="utf-8")
    return evaluate([sample], "--kb", kb_path)[sample]["accuracy"]


@pytest.mark.parametrize("name", OWN_FLOORS)
def test_the_projects_own_examples(name, kb_path, tmp_path):
    assert accuracy(EXAMPLES / f"{name}.jsonl", kb_path, tmp_path) >= OWN_FLOORS[name]


@pytest.mark.parametrize("name", DEV_FLOORS)
def test_unseen_wording(name, kb_path, tmp_path, shared):
    assert accuracy(shared / "corpora" / f"{name}.dev.jsonl", kb_path, tmp_path) >= DEV_FLOORS[name]
