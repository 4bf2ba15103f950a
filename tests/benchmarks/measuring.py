"""What the benchmarks share: clocks, the command in a process of its own, and the wording of figures."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
import timeit
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "assistant"]
ENCODER = os.environ.get("WHICHWAY_ENCODER", "off")  # or a new home would download one
REFERENCE_MS = 0.38  # for the reference loop, on the machine for which the targets are stated
QUESTION_IS_OPEN = 3  # an exit status of `ask`
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class Usage(NamedTuple):
    """Of a whole process: its processor time and its peak of resident memory."""

    seconds: float
    mb: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.mb:.0f} MB"


def reference_loop_ms():
    runs = 100
    return 1000 * min(timeit.repeat("sum(i*i for i in range(10000))", timer=time.process_time, number=runs)) / runs


def timed(work, *arguments, clock=time.process_time):
    """Its result and its milliseconds."""
    start = clock()
    return work(*arguments), 1000 * (clock() - start)


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MB


def spread(ms):
    """The median, the 95th percentile and the worst."""
    return f"{statistics.median(ms):.2f} / {statistics.quantiles(ms, n=20)[-1]:.2f} ms, worst {max(ms):.0f}"


def report(what, measured, target=""):
    print(f"{what}: {measured}{f' (target {target})' if target else ''}", flush=True)


def start(*command, home=None, encoder=ENCODER, **streams):
    environment = os.environ | {"WHICHWAY_ENCODER": encoder} | ({"WHICHWAY_HOME": str(home)} if home else {})
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    return subprocess.Popen(list(map(str, command)), env=environment, **streams)


def finish(process):
    """A child's peak counts the memory that its parent had at the start, so the parent should stay small."""
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, QUESTION_IS_OPEN):
        sys.exit(f"{' '.join(process.args)} failed")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MB)


def run(*command, said="", **options):
    process = start(*command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    process.stdin.write(said.encode())
    return finish(process)


class JsonChat:
    """A running `whichway chat --json`. Its processor time and present memory are read as Linux gives them."""

    usage = None  # once it has ended

    def __init__(self, process):
        self._process, self._status = process, Path("/proc", str(process.pid))

    def say(self, request):
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()
        return json.loads(self._process.stdout.readline())

    def processor_seconds(self):
        return int((self._status / "schedstat").read_text().split()[0]) / 1e9

    def resident_mb(self):
        return int((self._status / "statm").read_text().split()[1]) * resource.getpagesize() / 2**20


@contextmanager
def json_chat(*words, **options):
    with start(*COMMAND, "chat", "--json", *words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as process:
        yield (chat := JsonChat(process))
        chat.usage = finish(process)
