"""How fast a dialect is learned from conversation: python tests/benchmarks/dialect.py CORPORA GEOBASE_KB

CORPORA is a folder with geo880 and atis as NAME.train.jsonl and NAME.dev.jsonl. The conversations are drawn from the
first, and accuracy is measured on the second, of which nothing is printed.
"""

import argparse
import random
import re
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant import Assistant
from assistant.dialog.doubts import Choose
from assistant.dialog.message import Word
from assistant.learning.evaluation import evaluate
from assistant.learning.examples import read_examples
from assistant.learning.labels import agreeing
from assistant.settings import default_home
from domains.travel.labels import faults
from domains.travel.trip import Trip, trip_json
from kb.world.build import ensure_built

# Eight words each, with their inflections.
DIALECTS = {
    "geo880": {
        **{"border": "snorf", "borders": "snorfs", "bordering": "snorfing"},
        **{"capital": "grobnik", "capitals": "grobniks", "population": "plimsa", "populations": "plimsas"},
        **{"river": "quandle", "rivers": "quandles", "city": "vorpick", "cities": "vorpicks"},
        **{"largest": "zibbest", "highest": "krundest", "longest": "thwoppest"},
    },
    "atis": {
        **{"from": "frabble", "to": "twizzet", "morning": "glimbo", "afternoon": "drazzik", "cheapest": "skonkest"},
        **{"flight": "wumple", "flights": "wumples", "after": "yerbix", "nonstop": "zoompy"},
    },
}
CHECKPOINTS = (0, 5, 10, 25, 50, 100, 150)  # conversations
MAX_TURNS = 8


def in_dialect(example, dialect):
    (turn,) = example.turns
    text = re.sub(r"[a-z]+", lambda word: dialect.get(word[0], word[0]), turn.text.lower())
    return example._replace(turns=(turn._replace(text=text),))


class User:
    """Knows what one sentence means, and recognises that meaning when it is offered."""

    def __init__(self, example, dialect, may_rephrase):
        self.example, self.dialect, self.may_rephrase = example, dialect, may_rephrase
        self.plain, self.label, *_ = example.turns[0]

    def converse(self, conversation):
        message = in_dialect(self.example, self.dialect).turns[0].text
        for _ in range(MAX_TURNS):
            conversation.say(message, self.example.now)
            if (message := self._answer(conversation.state) or self._rephrasing(conversation.state)) is None:
                return

    def _answer(self, state):
        refusal = None if self.may_rephrase else "no"
        if isinstance(state.doubt, Choose):
            return self._choice(state.doubt) or refusal
        if state.doubt:
            return "yes" if self._is_right(state.doubt.ranking) else refusal
        return self._slot(state.asking.need.slot) if state.asking else None

    def _rephrasing(self, state):
        if not self.may_rephrase or (state.taken and not state.doubt and self._is_right(state.taken)):
            return None
        self.may_rephrase = False
        return f"I mean {self.plain}"

    def _is_right(self, move):
        return agreeing([move.best.reading], self.label, move.message.context)[0]

    def _choice(self, choice):
        readings = [option.reading for option in choice.options]
        fitting = agreeing(readings, self.label, choice.ranking.message.context)
        if isinstance(choice.key, Word):  # "do you mean one of these words?"
            asked = choice.ranking.message.tokens[choice.key.position].word
            meant = next((plain for plain, own in self.dialect.items() if own == asked), None)
            fitting = [label == meant for label in choice.labels]
        elif not any(fitting) and all(isinstance(reading.meaning, Trip) for reading in readings):
            # Something else is still wrong, but the part that is asked about can be put right.
            asked = {choice.slot} if choice.slot else {"origin", "destination"}
            wrong = [faults(self.label["trip"], trip_json(reading.meaning), []) for reading in readings]
            fitting = [asked.isdisjoint(slots) for slots in wrong]
        if not any(fitting):
            return None
        return ("no", "yes")[fitting[0]] if choice.is_yes_or_no else str(fitting.index(True) + 1)

    def _slot(self, slot):
        value = self.label.get("trip", {}).get(slot)
        value = next(filter(None, value["any"]), None) if isinstance(value, dict) and "any" in value else value
        return value["name"] if isinstance(value, dict) else value if isinstance(value, str) else None


def learning_curve(kb, lessons, unseen, dialect, may_rephrase):
    """After each number of conversations: the accuracy of the first reading, in the dialect and in plain English."""
    swapped = [in_dialect(example, dialect) for example in unseen]
    with TemporaryDirectory() as home, closing(Assistant(home=Path(home), kb=kb, learn=True)) as assistant:
        for start, end in zip((0, *CHECKPOINTS), CHECKPOINTS, strict=False):
            for example in lessons[start:end]:
                User(example, dialect, may_rephrase).converse(assistant.conversation())
            assistant.memory.refresh()
            yield end, *(evaluate(assistant, examples).share("right") for examples in (swapped, unseen))
        wordings = assistant.parser.lexicon.taught.entries
        right = sum(tuple(map(dialect.get, wording.means)) == said for said, wording in wordings.items())
        print(f"  {len(wordings)} wordings learned, of which {right} are the dialect's own")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("geobase", type=Path, help="made by `whichway kb import geobase`")
    parser.add_argument("--kb", type=Path, help="the knowledge base for atis, if not the default one")
    parser.add_argument("--seed", type=int, default=0, help="decides which sentences the conversations are about")
    arguments = parser.parse_args()
    world = arguments.kb or ensure_built(default_home())
    for name, kb, may_rephrase in (("geo880", arguments.geobase, True), ("atis", world, True), ("atis", world, False)):
        train, unseen = (read_examples(arguments.corpora / f"{name}.{split}.jsonl") for split in ("train", "dev"))
        lessons = random.Random(arguments.seed).sample(train, CHECKPOINTS[-1])
        print(f"{name}, {'answers and rephrasing' if may_rephrase else 'answers only'}: {len(unseen)} unseen sentences")
        at_first = None
        for held, dialect, plain in learning_curve(kb, lessons, unseen, DIALECTS[name], may_rephrase):
            at_first = at_first or plain
            share = f"dialect {dialect:6.1%}, which is {dialect / at_first:6.1%} of plain English's at first"
            print(f"  after {held:3}: {share}; plain {plain:.1%} ({100 * (plain - at_first):+.1f})", flush=True)


if __name__ == "__main__":
    main()
