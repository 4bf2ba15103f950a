"""Times a conversation about each database by the clock, through `chat --json`, from the start of the process.

python -m tests.benchmarks.databases DATABASE...

It asks what Whichway suggests for the database, with follow-ups. A turn's time includes its queries.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

FOLLOW_UPS = ("only the top 3", "how many is that")
TABLES = 6  # that are asked about


def converse(database, home):
    command = sys.executable, "-m", "assistant", "chat", "--json", "--no-learn", "--db", database
    started, pipes = time.perf_counter(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    chat = subprocess.Popen(command, env=os.environ | {"WHICHWAY_HOME": home}, stderr=subprocess.DEVNULL, **pipes)

    def say(text):
        print(json.dumps({"text": text}), file=chat.stdin, flush=True)
        return json.loads(chat.stdout.readline())["text"]

    say("how many rows are there")
    ready, times = time.perf_counter() - started, []
    tables = re.findall(r"(?:: |; )([^;:(]+) \(", say("what's in here?"))
    for table in tables[:: max(1, len(tables) // TABLES)]:
        for question in re.findall(r'"([^"]+)"', say(f"describe {table.removesuffix(' rows')}").rpartition("Try")[2]):
            for text in ("start over", question, *FOLLOW_UPS):
                started = time.perf_counter()
                say(text)
                times += [1000 * (time.perf_counter() - started)] * (text != "start over")
    chat.stdin.close()
    peak = os.wait4(chat.pid, 0)[2].ru_maxrss // 1024
    median, slow = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"first reply {ready:.2f} s, {len(times)} turns {median:.0f} / {slow:.0f} ms, {peak} MB"


if __name__ == "__main__":
    for database in sys.argv[1:]:
        with TemporaryDirectory() as home:
            for start in ("first", "later"):
                print(os.path.basename(database), f"{start}:", converse(database, home), flush=True)
