"""Some example or transcript reaches every rule of the language and of the domains.

A rule is reached when it is part of some reading of some message. The rules that one line makes, such as one for each
word of a vocabulary, count as one. Messages are read with the priors, so that training cannot change the result.
"""

import gc
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import pytest

from assistant import Assistant
from assistant.interfaces.chat.transcript import read_transcript
from assistant.interfaces.replay.player import play, transcript_paths
from assistant.learning.examples import read_examples
from assistant.learning.trials import trials
from assistant.parser.model import Model
from assistant.parser.parser import Parser
from tests.paths import ROOT

# A rule that only reads messages which should be declined is of no use.
EXAMPLES = [path for path in sorted((ROOT / "domains" / "examples").glob("*.jsonl")) if path.stem != "out_of_scope"]


@pytest.fixture
def used(monkeypatch):
    """The names of the rules in the readings of any parser, so far."""
    names, read = set(), Parser.read

    def watched(*arguments, **options):
        readings = read(*arguments, **options)
        names.update(node.features[0] for reading in readings for node in reading.nodes() if node.features)
        return readings

    monkeypatch.setattr(Parser, "read", watched)
    return names


@pytest.fixture(autouse=True)
def seldom_collecting():
    """At Python's own threshold, a fifth of the time goes on searching the grammars for garbage."""
    before = gc.get_threshold()
    gc.set_threshold(200_000)
    yield
    gc.set_threshold(*before)


def rules_by_place(parser):
    rules = defaultdict(list)
    for grammar in (parser._shared, *(composer.grammar for composer in parser.composers.values())):
        for rule in grammar.rules:
            rules[str(rule.place)].append(rule)
    return rules


def test_every_rule_is_reached(kb_path, home, used):
    def untrained(folder, learn):
        return closing(Assistant(home=home / folder, kb=kb_path, model=Model(), learn=learn, encoder=False))

    with untrained("examples", learn=False) as assistant:
        for example in (example for path in EXAMPLES for example in read_examples(path)):
            list(trials(assistant.parser, assistant.context(example.now), example))
    for number, path in enumerate(transcript_paths(ROOT / "dialogs")):
        with untrained(str(number), learn=True) as player:
            play(read_transcript(path), player)
    unreached = sorted(
        f"{Path(place).relative_to(ROOT)}  {rules[0].category}: {rules[0].pattern}"
        for place, rules in rules_by_place(assistant.parser).items()
        if used.isdisjoint(rule.name for rule in rules)
    )
    if unreached:
        advice = "Nothing reaches these rules. Give each an example in domains/examples/rules.jsonl, or delete it."
        pytest.fail("\n".join([advice, *unreached]), pytrace=False)
