"""Prints the grammar rules that no example or transcript reaches, and exits with 1 if there are any.

    python -m tests.reach

A rule is reached when it is part of some reading of some message. The rules that one line makes, such as one for each
word of a vocabulary, count as one.
"""

import sys
import tempfile
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from assistant import Assistant
from assistant.interfaces.chat.transcript import read_transcript
from assistant.interfaces.replay.player import play, transcript_paths
from assistant.learning.evaluation import evaluate
from assistant.learning.examples import read_examples
from assistant.parser.parser import Parser
from assistant.settings import default_home
from kb.world.build import ensure_built

ROOT = Path(__file__).parent.parent


@contextmanager
def watching(parser):
    """Gives the rules by where they are declared, and drops each that a reading uses. Only this knows the parser."""
    rules = [
        rule
        for grammar in (parser._shared, *(each.grammar for each in parser.composers.values()))
        for rule in grammar.rules
    ]
    waiting, places = {rule.place: rule for rule in rules}, defaultdict(set)
    for rule in rules:
        places[rule.name].add(rule.place)
    read = Parser.read

    def watched(*arguments, **options):
        readings = read(*arguments, **options)
        for node in (node for reading in readings for node in reading.nodes() if node.features):
            for place in places.pop(node.features[0], ()):
                waiting.pop(place, None)
        return readings

    with patch.object(Parser, "read", watched):
        yield waiting


def unreached(kb):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Assistant(home=Path(folder), kb=kb)) as assistant,
        watching(assistant.parser) as waiting,
    ):
        for path in sorted((ROOT / "domains" / "examples").glob("*.jsonl")):
            evaluate(assistant, read_examples(path))
        for number, path in enumerate(transcript_paths(ROOT / "dialogs")):
            with closing(Assistant(home=Path(folder, str(number)), kb=kb, learn=True)) as player:
                list(play(read_transcript(path), player))
    return sorted(f"{Path(rule.place).relative_to(ROOT)}  {rule.category}: {rule.pattern}" for rule in waiting.values())


if __name__ == "__main__":
    rules = unreached(ensure_built(default_home()))
    print(*rules, f"{len(rules)} rules are not reached.", sep="\n")
    sys.exit(bool(rules))
