"""Floors for the shipped model, a few points under what it scores, so that only a real loss fails."""

import random

from tests.command import evaluate
from tests.paths import EXAMPLES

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


def below_their_floors(floors, file_of, kb_path, folder):
    samples = {folder / f"{name}.jsonl": name for name in floors}
    for sample, name in samples.items():
        lines = file_of(name).read_text(encoding="utf-8").splitlines()
        sample.write_text("\n".join(random.Random(0).sample(lines, min(SAMPLE, len(lines)))), encoding="utf-8")
    scores = {samples[sample]: each["accuracy"] for sample, each in evaluate(list(samples), "--kb", kb_path).items()}
    return {name: score for name, score in scores.items() if score < floors[name]}


def test_the_projects_own_examples(kb_path, tmp_path):
    assert not below_their_floors(OWN_FLOORS, lambda name: EXAMPLES / f"{name}.jsonl", kb_path, tmp_path)


def test_unseen_wording(kb_path, tmp_path, shared):
    assert not below_their_floors(DEV_FLOORS, lambda name: shared / "corpora" / f"{name}.dev.jsonl", kb_path, tmp_path)
