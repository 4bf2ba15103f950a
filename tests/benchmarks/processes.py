"""Times whole processes and measures their memory: python tests/benchmarks/processes.py [--turns 5000] [PART ...]

The parts are first, ask, prompt and chat. Times are processor times, but for the wait for the prompt.
The encoder is the one that WHICHWAY_ENCODER names. A chat is one conversation, drawn from the domains' own examples.
"""

import argparse
import json
import os
import random
import sys
import time
from itertools import cycle, islice
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import COMMAND, ENCODER, json_chat, report, run, spread, start, timed
from tests.support.paths import EXAMPLES

SAMPLE = ("--db", "sample")
TIDY, LOOSE = "capital of peru", "my nephew was wondering what the capital of peru might be"
RUNS = 5
PROMPTING = b"\x1b[?2004h"  # bracketed paste is switched on for the prompt


def first(_):
    with TemporaryDirectory() as home:
        report("first run", run(*COMMAND, "ask", TIDY, home=home, encoder="off"), "8 s, 250 MB")


def ask(_):
    cases = {
        "without the encoder": ("off", TIDY),
        "with it, tidy": (ENCODER, TIDY),
        "with it, loose": (ENCODER, LOOSE),
        "--db sample, without it": ("off", *SAMPLE, "how many orders are there"),
        "--db sample, with it": (ENCODER, *SAMPLE, "how many orders are there"),
    }
    for name, (encoder, *words) in cases.items():
        _, *pairs = (  # the first pair fills the caches
            (run(sys.executable, "-c", "import sqlalchemy"), run(*COMMAND, "ask", *words, encoder=encoder))
            for _ in range(RUNS + 1)
        )
        ratio = median(asking.seconds / importing.seconds for importing, asking in pairs)
        usage, target = sorted(asking for _, asking in pairs)[RUNS // 2], 1.5 if encoder == "off" else 4
        report(f"ask, {name}", f"{usage}, {ratio:.2f} times importing SQLAlchemy", f"{target} times")


def ms_until_the_prompt():
    terminal, device = os.openpty()
    started, shown = time.perf_counter(), b""
    with start("env", "TERM=xterm", *COMMAND, stdin=device, stdout=device, stderr=device) as process:
        os.close(device)
        while PROMPTING not in shown:
            shown += os.read(terminal, 65_536)
        ms = 1000 * (time.perf_counter() - started)
        process.kill()
    os.close(terminal)
    return ms


def prompt(_):
    report("--help", min(run(*COMMAND, "--help") for _ in range(RUNS)), "0.1 s")
    report("the chat's prompt", f"{min(ms_until_the_prompt() for _ in range(RUNS)):.0f} ms", "300")


def messages(paths):
    lines = [line for path in sorted(paths) for line in path.read_text(encoding="utf-8").splitlines()]
    for line in random.Random(0).sample(lines, len(lines)):
        example = json.loads(line)
        yield from (turn["text"] for turn in example.get("turns", [example]) if "text" in turn)


def chat(arguments):
    cases = {
        "without the encoder": ("off", (), "*.jsonl", "80 MB, no growth"),
        "with it": (ENCODER, (), "*.jsonl", "180 MB, no growth"),
        "--db sample": (ENCODER, SAMPLE, "databases/*.jsonl", ""),
    }
    checkpoints = {1, 100, *(arguments.turns * fifths // 5 for fifths in range(1, 6))}
    for name, (encoder, options, files, target) in cases.items():
        if arguments.only not in name:
            continue
        said, sizes, ms = cycle(islice(messages(EXAMPLES.glob(files)), arguments.distinct)), [], []
        with json_chat(*options, encoder=encoder) as talk:
            for number, text in enumerate(islice(said, arguments.turns), 1):
                ms.append(timed(talk.say, {"text": text}, clock=talk.processor_seconds)[1])
                if number in checkpoints:
                    sizes.append(f"{talk.resident_mb():.0f} after {number:,}")
        turns = spread(ms[1:])  # the first includes the start
        report(f"chat, {name}", f"MB {', '.join(sizes)}; a turn {turns}", target)


def main():
    parts = {part.__name__: part for part in (first, ask, prompt, chat)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--turns", type=int, default=5_000)
    parser.add_argument("--distinct", type=int, help="repeat so many messages, to tell a leak from caches that fill")
    parser.add_argument("--only", default="", help="the chats whose names hold this")
    arguments = parser.parse_args()
    if not parts.keys() >= set(arguments.parts):
        parser.error(f"the parts are {', '.join(parts)}. sizes.py times large inputs")
    if "WHICHWAY_HOME" not in os.environ:
        sys.exit("Set WHICHWAY_HOME to a folder to spare, since the chats are logged and learned from.")
    for name in arguments.parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()
