"""Times trips and conversations at their usual size and far past it: python tests/benchmarks/sizes.py

All times are processor times, of one message in a warmed-up process.
"""

import json
import time
from contextlib import closing
from itertools import cycle, islice

from assistant import Assistant

TOWNS = (
    *("Lisbon", "Madrid", "Barcelona", "Lyon", "Paris", "Brussels", "Amsterdam", "Hamburg", "Berlin", "Prague"),
    *("Vienna", "Budapest", "Zagreb", "Ljubljana", "Milan", "Zurich", "Munich", "Stuttgart", "Antwerp", "Krakow"),
    *("Warsaw", "Bratislava", "Turin", "Marseille", "Bordeaux", "Bilbao", "Seville", "Bologna", "Dresden", "Leipzig"),
)
WORDINGS = ("drive from {} to {} via {}", "fly from {} to {} via {}", "drive from {} to {} via {} in the best order")
TOPICS = ("capital of peru", "drive from {} to Rome tomorrow", "what is 17% of 230", "population of {}", "time in {}")


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), 1000 * (time.process_time() - start)


def time_trips(assistant):
    for wording in WORDINGS:
        for stops in (3, 3, 12, 20, 30, 200):  # the first loads the roads or routes
            first, *between, last = islice(cycle(TOWNS), stops)
            reply, ms = timed(assistant.conversation().say, wording.format(first, last, ", ".join(between)))
            print(f"{wording}, {stops} stops: {ms:.0f} ms, {reply.act}: {reply.text[:90]!r}", flush=True)


def time_conversations(assistant):
    for turns in (10, 100, 1_000):
        conversation = assistant.conversation(never_ask=True)
        for topic, town in islice(zip(cycle(TOPICS), cycle(TOWNS[:-1])), turns):
            conversation.say(topic.format(town))
        saved, saving = timed(lambda it: json.dumps(it.to_json()), conversation)
        back = timed(conversation.say, "go back to the trip")[1]
        print(f"after {turns:,} turns, each a new topic: going back {back:.0f} ms; saving {saving:.0f} ms, ", end="")
        print(f"{len(saved) / 1000:.0f} kB; restoring {timed(assistant.restore, saved)[1]:.0f} ms", flush=True)


if __name__ == "__main__":
    with closing(Assistant()) as opened:
        opened.warm_up()
        time_trips(opened)
        time_conversations(opened)
