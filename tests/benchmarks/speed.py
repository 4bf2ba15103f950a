"""Times each interface against its target: python tests/benchmarks/speed.py CORPORA [--split dev] [--turns]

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
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from datetime import datetime
from functools import partial
from itertools import cycle, islice, permutations
from pathlib import Path
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "assistant"]
REFERENCE_MS = 0.38
NOW = "2027-01-04T09:00:00"
FLOWN = ["Boise", "Tulsa", "Savannah", "Spokane", "Des Moines", "El Paso", "Hartford", "Omaha", "Reno", "Tampa"]
DRIVEN = ["Lisbon", "Lyon", "Munich", "Naples", "Krakow", "Hamburg", "Zagreb", "Seville", "Antwerp", "Vienna"]
RIDDEN = ["Boston", "Chicago", "Seattle", "Denver", "Atlanta", "Pittsburgh", "Sacramento", "Memphis", "Baltimore"]


class Usage(NamedTuple):
    ms: float
    mb: float

    def __str__(self):
        return f"{self.ms:,.0f} ms, {self.mb:.0f} MB"


def finish(process, start):
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{process.args} failed")
    return Usage((time.perf_counter() - start) * 1000, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def run(*command, times=1):
    """The quickest run."""

    def once():
        start = time.perf_counter()
        return finish(subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL), start)

    return min(once() for _ in range(times))


def chat(requests, *options):
    """The round trip of each request, after a greeting that waits out the start; and what the process used."""
    start, times = time.perf_counter(), []
    process = subprocess.Popen([*COMMAND, "chat", "--json", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    for number, request in enumerate([{"text": "hello"}, *requests]):
        sent = time.perf_counter()
        process.stdin.write(json.dumps({"session": str(number), "now": NOW, **request}).encode() + b"\n")
        process.stdin.flush()
        act = json.loads(process.stdout.readline())["act"]
        times.append(((time.perf_counter() - sent) * 1000, act))
    process.stdin.close()
    return times[1:], finish(process, start)


def turns(requests, *options):
    """In one pass of a fresh process, as a user meets them."""
    return chat(requests, *options)[0]


def spread(times):
    ms = [each for each, _ in times]
    answered = sum(act == "answer" for _, act in times)
    ranks = f"{statistics.median(ms):.2f} / {statistics.quantiles(ms, n=20)[-1]:.2f} ms"
    return f"{ranks}; worst {max(ms):.0f}; {answered} of {len(ms)} answered"


def until_the_prompt():
    terminal, device = os.openpty()
    start, shown = time.perf_counter(), b""
    process = subprocess.Popen(COMMAND, stdin=device, stdout=device, stderr=device, env=os.environ | {"TERM": "xterm"})
    os.close(device)
    while b"\x1b[?2004h" not in shown:  # bracketed paste is switched on for the prompt
        shown += os.read(terminal, 65_536)
    ms = (time.perf_counter() - start) * 1000
    process.kill()
    process.wait()
    os.close(terminal)
    return ms


def read_examples(corpora, split, name):
    lines = (corpora / f"{name}.{split}.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))


def requests_in(examples):
    return [
        {"text": turn["text"], "session": f"example {number}", "now": example.get("now", NOW)}
        for number, example in enumerate(examples)
        for turn in example.get("turns", [example])
    ]


def between(places, wording, now=NOW):
    pairs = random.Random(0).sample(list(permutations(places, 2)), 60)
    return [{"text": wording.format(*pair), "now": now} for pair in pairs]


def report(what, measured, target=""):
    print(f"{what:34}{measured}{f'  (target {target})' if target else ''}", flush=True)


def time_starts(scale):
    report("first build, with one answer", run(*COMMAND, "ask", "capital of peru"))
    by_turns = [
        (run(sys.executable, "-c", "import sqlalchemy"), run(*COMMAND, "ask", "capital of peru")) for _ in range(15)
    ]
    base, asking = (min(runs).ms for runs in zip(*by_turns, strict=True))
    report("whichway ask", f"{asking:.0f} ms, {asking / base:.2f} times importing SQLAlchemy", "1.6 times")
    report("--help", f"{run(*COMMAND, '--help', times=7).ms:.0f} ms", f"{100 * scale:.0f}")
    report("the chat's prompt", f"{min(until_the_prompt() for _ in range(5)):.0f} ms", f"{300 * scale:.0f}")


def time_turns(examples, data, scratch, scale):
    run(*COMMAND, "kb", "import", "geobase", data / "geobase.pl", "--kb", geobase := scratch / "geobase.sqlite")
    sets = {
        "ATIS turn": (requests_in(examples("atis")), f"{2 * scale:.1f} / {5 * scale:.1f}"),
        "a turn of talks": (requests_in(examples("talks")), f"{8 * scale:.1f} / {25 * scale:.1f}"),
        "world question": (requests_in(examples("world")), slow := f"95% under {50 * scale:.0f}"),
        "air connection": (between(FLOWN, "fly from {} to {} tomorrow"), slow),
        "road route": (between(DRIVEN, "drive from {} to {} tomorrow"), slow),
    }
    quiet = "--no-learn", "--never-ask"
    times = turns(requests_in(examples("geo880")), *quiet, "--kb", geobase)
    report("Geo880 turn", spread(times), f"{1.2 * scale:.1f} / {4 * scale:.1f}")
    for name, (requests, target) in sets.items():
        report(name, spread(turns(requests, *quiet)), target)
    report("ATIS turn, logged", spread(turns(sets["ATIS turn"][0], "--never-ask")))
    mixed = [request | {"session": "one"} for requests, _ in sets.values() for request in requests[:60]]
    report("peak memory in a chat", f"{chat(mixed)[1].mb:.0f} MB", "80")

    importing = [*COMMAND, "kb", "import", "gtfs", data / "gtfs" / "amtrak-2017-nested.zip", "--name", "rail"]
    described = subprocess.run(importing, check=True, capture_output=True, text=True).stdout
    first_day = re.findall(r"(\d{4}-\d\d-\d\d) to ", described)[-1]
    journeys = between(RIDDEN, "train from {} to {} tomorrow", f"{first_day}T09:00:00")
    report("timetable journey", spread(turns(journeys, *quiet)), slow)
    run(*COMMAND, "kb", "remove", "rail")


def time_growth(examples, scratch, scale):
    """Each line has the usual size, then ten times that."""
    for name, piece, end in (("trip", "from boston to denver ", ""), ("question", "states bordering ", "texas")):
        times, _ = chat([{"text": piece * count + end} for count in (1, 3, 30)], "--no-learn", "--never-ask")
        report(f"a {name} of 3, 30 phrases", "; ".join(f"{ms:.0f} ms ({act})" for ms, act in times[1:]))
    sizes, trips = (100, 1_000), examples("atis")
    waiting = [chat([{"text": "population of springfield"}] * size, "--no-learn")[1] for size in sizes]
    report("100, 1,000 open conversations", "; ".join(map(str, waiting)))
    scored = []
    for size in sizes:
        (path := scratch / "examples.jsonl").write_text("\n".join(map(json.dumps, islice(cycle(trips), size))))
        scored.append(run(*COMMAND, "eval", path))
    report("eval of 100, 1,000 examples", "; ".join(map(str, scored)))
    starts = []
    for size in sizes:
        run(*COMMAND, "forget", "--all")
        said = [("population of springfield", "2")[turn % 2] for turn in range(2 * size)]
        chat([{"text": text, "session": str(turn // 2)} for turn, text in enumerate(said)])
        starts.append(run(*COMMAND, "ask", "capital of peru", times=3))
    report("ask, after 100, 1,000 choices", "; ".join(map(str, starts)))
    for stop_times in (100_000, 1_000_000):
        report(f"{stop_times:,} stop times", "in processor time:", f"a million in {20 * scale:.0f} s")
        subprocess.run([sys.executable, Path(__file__).with_name("timetables.py"), f"--stop-times={stop_times}"])


def time_in_process(examples, scratch):
    """Last, because a child's peak memory counts that of its parent."""
    from assistant import Assistant

    transcripts = sorted((Path(__file__).parents[2] / "dialogs").rglob("*.txt"))
    messages = sum(path.read_text(encoding="utf-8").count("\n> ") for path in transcripts)
    start = time.perf_counter()
    subprocess.run([*COMMAND, "replay", *transcripts], stdout=subprocess.DEVNULL)
    report("whichway replay", f"{messages:,} messages in {time.perf_counter() - start:.1f} s")
    assistant, times = Assistant(home=scratch / "api", kb=scratch / "home" / "world.sqlite"), []
    for example in examples("world"):
        start = time.perf_counter()
        act = assistant.conversation(never_ask=True).say(example["text"], datetime.fromisoformat(NOW)).act
        times.append(((time.perf_counter() - start) * 1000, act))
    report("world question, from Python", spread(times))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", default="dev", choices=("dev", "train"))
    parser.add_argument("--turns", action="store_true", help="time only single turns")
    arguments = parser.parse_args()
    examples = partial(read_examples, arguments.corpora, arguments.split)
    loop = min(timeit.repeat("sum(i*i for i in range(10000))", number=200)) * 5
    scale = loop / REFERENCE_MS
    report("reference loop", f"{loop:.2f} ms, so targets are scaled by {scale:.2f}. Turns: median / 95th percentile")
    report("encoder", os.environ.setdefault("WHICHWAY_ENCODER", "off"))  # or the new home would download one
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["WHICHWAY_HOME"] = str(scratch / "home")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        if not arguments.turns:
            time_starts(scale)
        time_turns(examples, arguments.corpora.parent / "data", scratch, scale)
        if not arguments.turns:
            time_growth(examples, scratch, scale)
            time_in_process(examples, scratch)


if __name__ == "__main__":
    main()
