"""Times turns against their targets: python tests/benchmarks/speed.py CORPORA [--split dev] [--turns]

CORPORA holds the example files geo880, atis, talks and world, and has the folder `data` beside it, with geobase.pl and
gtfs/amtrak-2017-nested.zip. No sentence of theirs is printed. It reads the wall clock, so run it on a quiet machine.
Targets hold where the reference loop takes 0.38 ms, and are scaled to this machine.
It times the grammar alone unless WHICHWAY_ENCODER names the encoder's folder.
"""

import argparse
import json
import os
import random
import re
import subprocess
import time
from contextlib import closing
from datetime import datetime
from functools import partial
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant import Assistant
from tests.benchmarks.measuring import (
    COMMAND,
    ENCODER,
    REFERENCE_MS,
    json_chat,
    reference_loop_ms,
    report,
    run,
    spread,
    timed,
)
from tests.support.paths import DIALOGS

NOW = "2027-01-04T09:00:00"
FLOWN = ["Boise", "Tulsa", "Savannah", "Spokane", "Des Moines", "El Paso", "Hartford", "Omaha", "Reno", "Tampa"]
DRIVEN = ["Lisbon", "Lyon", "Munich", "Naples", "Krakow", "Hamburg", "Zagreb", "Seville", "Antwerp", "Vienna"]
RIDDEN = ["Boston", "Chicago", "Seattle", "Denver", "Atlanta", "Pittsburgh", "Sacramento", "Memphis", "Baltimore"]
PAIRS = 60  # of places, for each way of travelling
# In milliseconds, at the median and the 95th percentile.
TARGETS = {"Geo880 turn": (1.2, 4), "ATIS turn": (2, 5), "a turn of talks": (8, 25)}
OTHER_TARGET = 50  # at the 95th percentile

on_the_clock = partial(timed, clock=time.perf_counter)


def read_requests(corpora, split, name):
    lines = (corpora / f"{name}.{split}.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        {"text": turn["text"], "session": f"example {number}", "now": example.get("now", NOW)}
        for number, example in enumerate(map(json.loads, lines))
        for turn in example.get("turns", [example])
    ]


def between(places, wording, now=NOW):
    pairs = random.Random(0).sample(list(permutations(places, 2)), PAIRS)
    return [{"text": wording.format(*pair), "session": str(number), "now": now} for number, pair in enumerate(pairs)]


def summary(acts, ms):
    return f"{spread(ms)}; {acts.count('answer')} of {len(acts)} answered"


def round_trips(requests, *options):
    """In one pass of a fresh process, as a user meets them."""
    with json_chat("--never-ask", *options) as chat:
        chat.say({"text": "hello"})  # waits out the start
        replies, ms = zip(*(on_the_clock(chat.say, request) for request in requests), strict=True)
    return summary([reply["act"] for reply in replies], ms)


def time_the_protocol(requests_of, data, home, scale):
    def time_turns(name, requests, *options):
        scaled = " / ".join(f"{ms * scale:.1f}" for ms in TARGETS.get(name, ()))
        report(name, round_trips(requests, "--no-learn", *options), scaled or f"95% under {OTHER_TARGET * scale:.0f}")

    run(*COMMAND, "kb", "import", "geobase", data / "geobase.pl", "--kb", geobase := home / "geobase.sqlite")
    time_turns("Geo880 turn", requests_of("geo880"), "--kb", geobase)
    time_turns("ATIS turn", requests_of("atis"))
    time_turns("a turn of talks", requests_of("talks"))
    time_turns("world question", requests_of("world"))
    time_turns("air connection", between(FLOWN, "fly from {} to {} tomorrow"))
    time_turns("road route", between(DRIVEN, "drive from {} to {} tomorrow"))
    report("ATIS turn, logged", round_trips(requests_of("atis")))

    importing = [*COMMAND, "kb", "import", "gtfs", data / "gtfs" / "amtrak-2017-nested.zip", "--name", "rail"]
    first_day = re.findall(r"(\d{4}-\d\d-\d\d) to ", subprocess.check_output(importing, text=True))[-1]
    time_turns("timetable journey", between(RIDDEN, "train from {} to {} tomorrow", f"{first_day}T09:00:00"))
    run(*COMMAND, "kb", "remove", "rail")


def time_the_other_interfaces(requests_of, home):
    messages = sum(path.read_text(encoding="utf-8").count("\n> ") for path in DIALOGS.rglob("*.txt"))
    _, ms = on_the_clock(partial(subprocess.run, stdout=subprocess.DEVNULL), [*COMMAND, "replay", DIALOGS])
    report("whichway replay", f"{messages:,} messages in {ms / 1000:.1f} s")
    with closing(Assistant(home=home / "python", kb=home / "world.sqlite")) as assistant:

        def act_on(request):
            return assistant.conversation(never_ask=True).say(request["text"], datetime.fromisoformat(NOW)).act

        turns = [on_the_clock(act_on, request) for request in requests_of("world")]
    report("world question, from Python", summary(*zip(*turns, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", default="dev", choices=("dev", "train"))
    parser.add_argument("--turns", action="store_true", help="time only the turns of `chat --json`")
    arguments = parser.parse_args()
    requests_of, loop = partial(read_requests, arguments.corpora, arguments.split), reference_loop_ms()
    scale = loop / REFERENCE_MS
    report("reference loop", f"{loop:.2f} ms, so targets are scaled by {scale:.2f}. Turns: median / 95th percentile")
    report("encoder", ENCODER)
    with TemporaryDirectory() as home:
        os.environ.update(WHICHWAY_HOME=home, WHICHWAY_ENCODER=ENCODER)
        time_the_protocol(requests_of, arguments.corpora.parent / "data", Path(home), scale)
        if not arguments.turns:
            time_the_other_interfaces(requests_of, Path(home))


if __name__ == "__main__":
    main()
