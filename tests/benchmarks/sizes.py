"""Times inputs at their usual size and far past it: python tests/benchmarks/sizes.py [PART ...]

The parts are sessions, examples, rows, messages, sums, trips and conversations. All times are processor times. The
first three time whole processes, and the others one message in a warmed-up process.
"""

import argparse
import json
from contextlib import closing, contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import COMMAND, json_chat, report, run, timed
from tests.support.paths import EXAMPLES

TOWNS = (
    *("Lisbon", "Madrid", "Barcelona", "Lyon", "Paris", "Brussels", "Amsterdam", "Hamburg", "Berlin", "Prague"),
    *("Vienna", "Budapest", "Zagreb", "Ljubljana", "Milan", "Zurich", "Munich", "Stuttgart", "Antwerp", "Krakow"),
    *("Warsaw", "Bratislava", "Turin", "Marseille", "Bordeaux", "Bilbao", "Seville", "Bologna", "Dresden", "Leipzig"),
)
WORDINGS = ("drive from {} to {} via {}", "fly from {} to {} via {}", "drive from {} to {} via {} in the best order")
TOPICS = ("capital of peru", "drive from {} to Rome tomorrow", "what is 17% of 230", "population of {}", "time in {}")
COUNTS = (100, 1_000)
ROWS = 1_000_000


def sessions():
    for count in COUNTS:
        with json_chat("--no-learn") as chat:
            for number in range(count):
                chat.say({"text": "population of springfield", "session": str(number)})
        report(f"{count:,} open conversations", chat.usage)


def examples():
    lines = (EXAMPLES / "trips.jsonl").read_text(encoding="utf-8").splitlines()
    with TemporaryDirectory() as folder:
        for count in COUNTS:
            (path := Path(folder, "examples.jsonl")).write_text("\n".join(islice(cycle(lines), count)), "utf-8")
            report(f"eval of {count:,} examples", run(*COMMAND, "eval", path))


def rows():
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "sales.csv")).open("w") as file:
            file.write("id,day,region,product,quantity,price\n")
            for at in range(ROWS):
                day = f"{1 + at % 28}/{1 + at % 12}/{2015 + at % 9}"
                file.write(f"{at},{day},Region {at % 7},Product {at % 4001},{at % 9},{at % 99_991 / 100:.2f}\n")

        def chat(said=""):
            return run(*COMMAND, "chat", "--db", path, said=said, home=Path(folder, "home"), encoder="off")

        listing = "show sales.id, sales.day, sales.region, sales.product, sales.quantity, sales.price\n"
        report(f"a CSV of {ROWS:,} rows, first", chat())
        report("later", chat())
        report("listing it", chat(listing))
        for name in ("all.csv", "all.json"):
            report(f"and /export {name}", chat(f"{listing}/export {folder}/{name}\n"))
            assert Path(folder, name).stat().st_size > ROWS


@contextmanager
def warmed_up():
    from assistant import Assistant  # only now, since this process's memory would count in its children's

    with closing(Assistant()) as assistant:
        assistant.warm_up()
        yield assistant


def report_reply(assistant, what, text):
    reply, ms = timed(assistant.conversation().say, text)
    report(what, f"{ms:.0f} ms, {reply.act}: {reply.text[:90]!r}")


def messages():
    with warmed_up() as assistant:
        for phrase, end in (("from boston to denver ", ""), ("states bordering ", "texas")):
            for count in (1, 3, 30):
                report_reply(assistant, f"{phrase}{count} times", phrase * count + end)


def sums():
    with warmed_up() as assistant:
        for count in (3, 30, 300):
            numbers = [str(number) for number in range(11, 11 + count)]
            report_reply(assistant, f"a sum of {count} numbers", " + ".join(numbers))
            report_reply(assistant, "their average", f"average of {', '.join(numbers)}")
            report_reply(assistant, f"{count} brackets deep", "(" * count + "1" + "+2)" * count)


def trips():
    with warmed_up() as assistant:
        for wording in WORDINGS:
            for stops in (3, 3, 13, 20, 30, 200):  # the first loads the roads or routes
                first, *between, last = islice(cycle(TOWNS), stops)
                report_reply(assistant, f"{wording}, {stops} stops", wording.format(first, last, ", ".join(between)))


def conversations():
    with warmed_up() as assistant:
        for turns in (10, *COUNTS):
            conversation = assistant.conversation(never_ask=True)
            for topic, town in islice(zip(cycle(TOPICS), cycle(TOWNS[:-1])), turns):
                conversation.say(topic.format(town))
            saved, saving = timed(lambda it: json.dumps(it.to_json()), conversation)
            (_, back), (_, restoring) = timed(conversation.say, "go back to the trip"), timed(assistant.restore, saved)
            report(
                f"after {turns:,} turns, each a new topic",
                f"going back {back:.0f} ms; saving {saving:.0f} ms, {len(saved) / 1000:.0f} kB; "
                f"restoring {restoring:.0f} ms",
            )


def main():
    parts = {part.__name__: part for part in (sessions, examples, rows, messages, sums, trips, conversations)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    chosen = parser.parse_args().parts
    if not parts.keys() >= set(chosen):
        parser.error(f"the parts are {', '.join(parts)}")
    for name in filter(chosen.__contains__, parts):
        parts[name]()


if __name__ == "__main__":
    main()
