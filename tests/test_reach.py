"""Some example or transcript reaches every rule of the language and of the domains.

A rule is reached when it is part of some reading of some message. The rules that one line makes, such as one for each
word of a vocabulary, count as one. Messages are read with the priors, so that training cannot change the result.

An eighth of the conversations are enough, and reach_first.txt lists them. The rest are read only while some rule is
unreached, so a stale list costs nothing but time. `python -m tests.test_reach` renews it.
"""

import textwrap
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import pytest

from assistant import Assistant, Model
from assistant.interfaces.chat.transcript import read_transcript
from assistant.interfaces.replay.player import play, transcript_paths
from assistant.learning.examples import read_examples
from assistant.learning.trials import trials
from assistant.settings import default_home
from kb.world.build import ensure_built
from tests.support.paths import DIALOGS, EXAMPLES, ROOT

FIRST = Path(__file__).with_name("reach_first.txt")


class Conversation(NamedTuple):
    checksum: str
    hold: Callable[[], object]


def checksum_of(messages):
    return f"{zlib.crc32(ascii(messages).encode()):08x}"


def untrained(home, kb):
    return closing(Assistant(home=home, kb=kb, model=Model(), encoder=False))


def conversations_with(assistant):
    """Those of rules.jsonl come first, since it is where a new rule gets its example."""

    def try_out(example):
        return list(trials(assistant.parser, assistant.context(example.now), example))

    for path in sorted(EXAMPLES.glob("*.jsonl"), key=lambda path: (path.stem != "rules", path)):
        if path.stem != "out_of_scope":  # a rule that only reads messages which should be declined is of no use
            for example in read_examples(path):
                yield Conversation(checksum_of([turn.text for turn in example.turns]), partial(try_out, example))
    for transcript in map(read_transcript, transcript_paths(DIALOGS)):
        for scene in transcript.scenes:
            alone = transcript._replace(scenes=[scene])
            yield Conversation(checksum_of([each.message for each in scene.exchanges]), partial(play, alone, assistant))


class Rules:
    """A parser's, by the lines that declare them."""

    def __init__(self, parser):
        self._parser, self._places, self.first_at = parser, defaultdict(set), {}
        for grammar in (parser._shared, *(composer.grammar for composer in parser.composers.values())):
            for rule in grammar.rules:
                self._places[rule.name].add(place := str(rule.place))
                self.first_at.setdefault(place, rule)

    def reached_by(self, conversation):
        names, read = set(), self._parser.read

        def watched(*arguments, **options):
            readings = read(*arguments, **options)
            names.update(node.features[0] for reading in readings for node in reading.nodes() if node.features)
            return readings

        with patch.object(self._parser, "read", watched):
            conversation.hold()
        return {place for name in names for place in self._places.get(name, ())}


def test_every_rule_is_reached(kb_path, home):
    first = set(FIRST.read_text(encoding="ascii").split())
    with untrained(home, kb_path) as assistant:
        rules = Rules(assistant.parser)
        unreached = set(rules.first_at)
        for conversation in sorted(conversations_with(assistant), key=lambda each: each.checksum not in first):
            if not (unreached := unreached - rules.reached_by(conversation)):
                break
    if unreached:
        advice = "Nothing reaches these rules. Give each an example in domains/examples/rules.jsonl, or delete it."
        listed = [
            f"{Path(place).relative_to(ROOT)}  {rule.category}: {rule.pattern}"
            for place, rule in sorted(rules.first_at.items())
            if place in unreached
        ]
        pytest.fail("\n".join([advice, *listed]), pytrace=False)
    if conversation.checksum not in first:
        warnings.warn(f"{FIRST.name} is stale, which slows this test. Run: python -m tests.test_reach", stacklevel=1)


def renew():
    """A greedy set cover, which starts from the rules that the fewest conversations reach."""
    reaching = defaultdict(list)
    with TemporaryDirectory() as home, untrained(Path(home), ensure_built(default_home())) as assistant:
        rules = Rules(assistant.parser)
        for conversation in conversations_with(assistant):
            for place in (places := rules.reached_by(conversation)):
                reaching[place].append((conversation.checksum, places))
    chosen, covered = [], set()
    for place in sorted(reaching, key=lambda place: (len(reaching[place]), place)):
        if place not in covered:
            checksum, places = max(reaching[place], key=lambda each: len(each[1] - covered))
            chosen.append(checksum)
            covered |= places
    FIRST.write_text(textwrap.fill(" ".join(sorted(chosen)), 120) + "\n", encoding="ascii")


if __name__ == "__main__":
    renew()
