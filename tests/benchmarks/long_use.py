"""What long and careless use does to accuracy and speed: python tests/benchmarks/long_use.py

The conversations are drawn from every second line of the domains' own examples, and accuracy is measured on the lines
between. All times are processor times.
"""

import argparse
import random
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from assistant import Assistant, Model
from assistant.learning import LOG_FILE
from assistant.learning.evaluation import evaluate
from assistant.learning.examples import read_examples
from assistant.learning.relearning import own_example_files
from assistant.settings import default_home
from kb.world.build import ensure_built
from tests.benchmarks.measuring import COMMAND, run, timed

SCORED = ("geography", "trips", "out_of_scope")
CARELESS_ANSWERS = {"choose": "1", "confirm": "yes"}
MAX_ANSWERS = 3  # after one message
DEFINE_EVERY = 50  # conversations
TIMED_MESSAGES, ROUNDS, RUNS = 300, 3, 9


def converse_carelessly(conversation, example):
    for turn in example.turns:
        reply = conversation.say(turn.text, example.now)
        for _ in range(MAX_ANSWERS):
            if reply.question and reply.question.kind in CARELESS_ANSWERS:
                reply = conversation.say(CARELESS_ANSWERS[reply.question.kind], example.now)


def use(assistant, examples, conversations, chance):
    for number, example in enumerate(chance.choices(examples, k=conversations)):
        if number % DEFINE_EVERY == 0:
            word = "".join(chance.choices("bcdfgklmnprstvz", k=8))
            assistant.conversation().say(f'"{word}" means "{chance.choice(assistant.parser.key_words)}"', example.now)
        converse_carelessly(assistant.conversation(), example)
    assistant.memory.refresh()


def accuracy(assistant, unseen):
    return ", ".join(f"{name} {evaluate(assistant, unseen[name]).share('right'):.1%}" for name in SCORED)


def first_turn_ms(assistant, example):
    return timed(lambda: assistant.conversation().say(example.turns[0].text, example.now))[1]


def added_to_a_turn(home, kb, examples):
    """The median difference between an assistant that logs and one that has no log, each going first by turns."""
    with (
        closing(Assistant(home=home, kb=kb, learn=True)) as logging,
        closing(Assistant(home=home / "no", kb=kb)) as bare,
    ):
        differences = []
        for number, example in enumerate(examples * ROUNDS):
            order = (logging, bare) if number % 2 else (bare, logging)
            ms = {assistant: first_turn_ms(assistant, example) for assistant in order}
            differences.append(ms[logging] - ms[bare])
    return median(differences)


def report_costs(homes, kb, examples):
    asking = [*COMMAND, "ask", "--kb", kb, "capital of peru"]
    runs = [[run(*asking, home=home).seconds for home in homes] for _ in range(RUNS)]
    for home, asks in zip(homes, zip(*runs, strict=True), strict=True):
        added = added_to_a_turn(home, kb, examples)
        print(f"{home.name} log: {added:.2f} ms added to a turn; `whichway ask` {min(asks):.2f} s", flush=True)
    with closing(Assistant(home=homes[-1], kb=kb, model=replace(Model.load(), edition="next"), learn=True)) as upgraded:
        print(f"first turn after an upgrade: {first_turn_ms(upgraded, examples[0]) / 1000:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=10_000)
    parser.add_argument("--kb", type=Path, help="the knowledge base, if not the default one")
    parser.add_argument("--seed", type=int, default=0, help="decides which examples the conversations are about")
    arguments = parser.parse_args()
    kb, chance = arguments.kb or ensure_built(default_home()), random.Random(arguments.seed)
    with TemporaryDirectory() as folder:
        empty, full = Path(folder, "empty"), Path(folder, "full")
        with closing(Assistant(home=full, kb=kb, learn=True)) as assistant:
            files = {path.stem: read_examples(path) for path in own_example_files(assistant)}
            unseen = {name: examples[1::2] for name, examples in files.items()}
            said = [example for examples in files.values() for example in examples[::2]]
            print(f"right at first: {accuracy(assistant, unseen)}", flush=True)
            use(assistant, said, arguments.conversations, chance)
            print(f"right after {arguments.conversations:,} conversations: {accuracy(assistant, unseen)}")
            lessons = len(assistant.memory.log.lessons())
        print(f"the log: {(full / LOG_FILE).stat().st_size / 1e6:.0f} MB, {lessons:,} lessons", flush=True)
        report_costs([empty, full], kb, chance.sample(said, TIMED_MESSAGES))


if __name__ == "__main__":
    main()
