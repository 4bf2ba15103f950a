"""Times the opening of large databases, each in a process of its own.

python -m tests.benchmarks.sources FOLDER [DATABASE...]

Made-up databases are built in FOLDER, once. The figures of docs/benchmarks.md come from here. All times but the
first are of CPU.
"""

import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"
WORD = "char(66 + {0} % 19, 97 + {0} / 19 % 23, 111, 97 + {0} / 437 % 23, 97, 110)"
NAME = f"{WORD.format('i')} || ' ' || {WORD.format('(i * 7 / 11)')}"
TALL = f"""
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, email TEXT, country TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, placed TEXT, status TEXT, channel TEXT,
    quantity INTEGER, total REAL, reference TEXT);
{COUNTING.format(100_000)}
INSERT INTO customers SELECT i, {NAME}, 'c' || i || '@example.org', {WORD.format("(i % 90)")} FROM n;
{COUNTING.format(10_000_000)}
INSERT INTO orders SELECT i, 1 + i * 7919 % 100000, datetime(1600000000 + i * 13, 'unixepoch'),
    {WORD.format("(i % 5)")}, {WORD.format("(i % 7)")}, i % 9, i % 9973 / 100.0, 'R-' || i FROM n
"""
TABLE = f"""
CREATE TABLE t{{at}} (id INTEGER PRIMARY KEY, t{{parent}}_id INTEGER, name TEXT, city TEXT, status TEXT, day TEXT,
    price TEXT, quantity INTEGER, weight REAL, note TEXT);
{COUNTING.format("{rows}")}
INSERT INTO t{{at}} SELECT i, 1 + i % {{parents}}, {NAME}, {WORD.format("(i % 50)")},
    {WORD.format("(i % 4)")}, strftime('%d/%m/%Y', 1600000000 + i * 86400, 'unixepoch'),
    printf('$%,d.%02d', i * 7, i % 100), i % 9, i / 7.0, 'note ' || i FROM n;
"""
WIDE = "".join(TABLE.format(at=at, parent=at // 2, parents=400, rows=500 if at % 4 else 5_000) for at in range(200))
WIDEST = "".join(TABLE.format(at=at, parent=at // 2, parents=40, rows=50) for at in range(2_000))
SCRIPTS = {"wide": WIDE, "widest": WIDEST, "tall": TALL}
QUESTIONS = {"tall": "show month(placed), sum(total)", "wide": "show sum(t4.price) where t4.day = 2024"}
WORDS = "which customers in germany or the united states spent more than average on rock and jazz tracks last year"


def measure(path, home):
    from assistant import common_words
    from tests.domains.database.opened import Opened

    common_words()
    started, used = time.perf_counter(), time.process_time()
    with closing(Opened(path, home)) as data:
        figures = [f"open {time.perf_counter() - started:.2f} s ({time.process_time() - used:.2f} s of CPU)"]
        words, turns = (WORDS.split() * 2)[:32], []
        phrases = [" ".join(words[at : at + size]) for at in range(30) for size in range(1, 6)]
        for _ in range(21):
            marks = [time.process_time()]
            data.source.refresh()
            data.values.look_up(phrases)
            marks.append(time.process_time())
            for phrase in phrases:
                data.values.find(phrase)
            turns.append((marks[1] - marks[0], time.process_time() - marks[1]))
        for name, times in zip(("refresh and look-up", "150 phrases"), zip(*turns, strict=True), strict=True):
            figures.append(f"{name} {1000 * statistics.median(times):.1f} ms")
        for name in ("question", "again") if path.stem in QUESTIONS else ():
            started = time.process_time()
            data.rows(QUESTIONS[path.stem])
            figures.append(f"{name} {time.process_time() - started:.2f} s")
    print(*figures, f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB", sep=", ")


def main(folder, *others):
    folder.mkdir(exist_ok=True)
    for name, script in SCRIPTS.items():
        if not (path := folder / f"{name}.sqlite").exists():
            with closing(sqlite3.connect(path)) as connection:
                connection.executescript(f"BEGIN; {script}; COMMIT")
    for path in (*others, *(folder / f"{name}.sqlite" for name in SCRIPTS)):
        shutil.rmtree(folder / "home", ignore_errors=True)
        for start in ("first", "later"):
            print(path.name, start, end=": ", flush=True)
            subprocess.run([sys.executable, "-m", __spec__.name, "--one", path, folder / "home"], check=True)


if __name__ == "__main__":
    is_one = sys.argv[1] == "--one"
    (measure if is_one else main)(*map(Path, sys.argv[1 + is_one :]))
