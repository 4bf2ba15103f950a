"""Times whole processes and measures their memory: python tests/benchmarks/processes.py [--turns 5000] [PART ...]

The parts are first, ask, chat and rows. Times are processor times, and memory is resident memory, as Linux counts it.
The encoder is the one that WHICHWAY_ENCODER names. A chat is one conversation, drawn from the domains' own examples.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

COMMAND = [sys.executable, "-m", "assistant"]
EXAMPLES = Path(__file__).parents[2] / "domains" / "examples"
ENCODER = os.environ.get("WHICHWAY_ENCODER", "off")
SAMPLE = ("--db", "sample")
RUNS = 5
ROWS = 1_000_000


def run(*command, encoder="off", said=""):
    """Its seconds and its peak in MB."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, env=os.environ | {"WHICHWAY_ENCODER": encoder}, **pipes)
    process.stdin.write(said.encode())
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 3):
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report(what, usage):
    print(f"{what}: {usage[0]:.2f} s, {usage[1]:.0f} MB", flush=True)


def first(_):
    with TemporaryDirectory() as home:
        report("first run", run("env", f"WHICHWAY_HOME={home}", *COMMAND, "ask", "capital of peru"))


def ask(_):
    cases = {
        "without the encoder": ("off", "capital of peru"),
        "with it, tidy": (ENCODER, "capital of peru"),
        "with it, loose": (ENCODER, "my nephew was wondering what the capital of peru might be"),
        "--db sample, without it": ("off", *SAMPLE, "how many orders are there"),
        "--db sample, with it": (ENCODER, *SAMPLE, "how many orders are there"),
    }
    for name, (encoder, *words) in cases.items():
        pairs = [
            (run(sys.executable, "-c", "import sqlalchemy")[0], run(*COMMAND, "ask", *words, encoder=encoder))
            for _ in range(RUNS + 1)
        ][1:]
        ratio = median(usage[0] / base for base, usage in pairs)
        report(f"ask, {name}, {ratio:.2f} times importing SQLAlchemy", sorted(it for _, it in pairs)[RUNS // 2])


def messages(paths):
    chance = random.Random(0)
    lines = [line for path in sorted(paths) for line in path.read_text(encoding="utf-8").splitlines()]
    for line in chance.sample(lines, len(lines)):
        example = json.loads(line)
        yield from (turn["text"] for turn in example.get("turns", [example]) if "text" in turn)


def chat(arguments):
    cases = {
        "without the encoder": ("off", (), EXAMPLES.glob("*.jsonl")),
        "with it": (ENCODER, (), EXAMPLES.glob("*.jsonl")),
        "--db sample": (ENCODER, SAMPLE, EXAMPLES.glob("databases/*.jsonl")),
    }
    for name, (encoder, options, paths) in cases.items():
        if arguments.only not in name:
            continue
        command, env = [*COMMAND, "chat", "--json", *options], os.environ | {"WHICHWAY_ENCODER": encoder}
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as process:
            own, sizes, clock = Path("/proc", str(process.pid)), [], []
            said = cycle(islice(messages(paths), arguments.distinct))
            for number, text in enumerate(islice(said, arguments.turns), 1):
                process.stdin.write(json.dumps({"text": text}).encode() + b"\n")
                process.stdin.flush()
                process.stdout.readline()
                clock.append(int((own / "schedstat").read_text().split()[0]) / 1e6)
                if number in (1, 100) or number % (arguments.turns // 5) == 0:
                    kb = int(re.search(r"VmRSS:\s*(\d+)", (own / "status").read_text())[1])
                    sizes.append(f"{kb / 1024:.0f} after {number:,}")
        ms = [later - earlier for earlier, later in pairwise(clock)]
        turns = f"{median(ms):.1f} / {quantiles(ms, n=20)[-1]:.1f} ms, worst {max(ms):.0f}"
        print(f"chat, {name}: MB {', '.join(sizes)}; a turn {turns}", flush=True)


def rows(_):
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "sales.csv")).open("w") as file:
            file.write("id,day,region,product,quantity,price\n")
            for at in range(ROWS):
                day = f"{1 + at % 28}/{1 + at % 12}/{2015 + at % 9}"
                file.write(f"{at},{day},Region {at % 7},Product {at % 4001},{at % 9},{at % 99_991 / 100:.2f}\n")
        command = ["env", f"WHICHWAY_HOME={folder}/home", *COMMAND, "chat", "--db", str(path)]
        listing = "show sales.id, sales.day, sales.region, sales.product, sales.quantity, sales.price\n"
        report(f"a CSV of {ROWS:,} rows, first", run(*command))
        report("later", run(*command))
        report("listing it", run(*command, said=listing))
        for name in ("all.csv", "all.json"):
            report(f"and /export {name}", run(*command, said=f"{listing}/export {folder}/{name}\n"))
            assert Path(folder, name).stat().st_size > ROWS


def main():
    parts = {part.__name__: part for part in (first, ask, chat, rows)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--turns", type=int, default=5_000)
    parser.add_argument("--distinct", type=int, help="repeat so many messages, to tell a leak from caches that fill")
    parser.add_argument("--only", default="", help="the chats whose names hold this")
    arguments = parser.parse_args()
    if "WHICHWAY_HOME" not in os.environ:
        sys.exit("Set WHICHWAY_HOME to a folder to spare, since the chats are logged and learned from.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    for name in arguments.parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()
