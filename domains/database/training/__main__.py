"""Trains the reader of questions about a database. docs/training.md gives the command for the shipped one.

An example is a line of JSON with `db`, `text` and one label, or with `db` and `turns` that each have those.

  db        NAME.sqlite in --databases, unless a line of its own gives `db` and a `script` that makes it
  sql       a label, which is read as the plainest selection that gives its rows
  meaning   a label: a selection in notation
  decline   a label: true. With no `db`, the line is used as off-topic talk
  reworded  other wordings of `text`
  now       the clock; by default 18 March 2026

A turn is left out if its label is no selection, or holds a value that its message does not give. Some databases are
held out from the network, and the ranking and the confidence are fitted on those.
"""

import json
import time
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any

import torch

from assistant import fetch_encoder, open_encoder
from domains.database.reader.search import Search
from domains.database.reader.weights import WEIGHTS
from domains.database.training.calibration import Case, best_of, cases_of, fitted
from domains.database.training.examples import examples_by_database, is_held_out
from domains.database.training.fitting import Network, fit, save, vocabulary_of
from domains.database.training.preparing import opened, prepared
from domains.database.training.recombination import Recombiner
from domains.database.training.rows import Row

AFTER_ANOTHER = 0.25  # of lone questions: they are put after an unrelated one


def main() -> None:
    parser = ArgumentParser(
        prog="python -m domains.database.training", description=__doc__, formatter_class=RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, help="example files")
    parser.add_argument("--databases", type=Path, default=Path(), metavar="FOLDER", help="of those that have no script")
    parser.add_argument("--output", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--encoder", type=Path, metavar="FOLDER", help="by default, the one in the home folder")
    parser.add_argument(
        "--checkpoint", type=Path, metavar="FILE", help="kept after each epoch. If it exists, training starts from it"
    )
    parser.add_argument("--epochs", type=int, default=12, help="with 0 and a checkpoint, only the ranking is fitted")
    parser.add_argument("--seed", type=int, default=0)
    args, started = parser.parse_args(), time.monotonic()

    def say(text: str) -> None:
        print(f"{(time.monotonic() - started) / 60:5.1f} min  {text}", flush=True)

    torch.manual_seed(args.seed)
    encode, examples = open_encoder(args.encoder or fetch_encoder()), examples_by_database(args.files)
    recombiner = Recombiner([each["text"] for each in examples.pop("", []) if each.get("decline")])
    unseen = [name for name in examples if is_held_out(name)] or [*examples][-1:]
    databases = []
    for name in (name for name in examples if name not in unseen):
        with opened(name, examples[name], args.databases, recombiner) as database:
            databases.append(prepared(database, encode))
    every = [example for some in databases for example in some]
    say(f"{len(every):,} messages about {len(databases)} databases, and {len(unseen)} databases held out")

    def sample(random: Any) -> list[Row]:
        return [other if other and random.random() < AFTER_ANOTHER else row for row, other in every]

    if args.checkpoint and args.checkpoint.exists():
        vocabulary, state = torch.load(args.checkpoint)
        (network := Network(vocabulary)).load_state_dict(state)
    else:
        network = Network(vocabulary_of([[example.row for example in some] for some in databases]))
    for epoch, loss in enumerate(fit(network, sample, args.epochs, args.seed), 1):
        say(f"epoch {epoch}, loss {loss:.2f}")
        if args.checkpoint:
            torch.save((network.vocabulary, network.state_dict()), args.checkpoint)
    args.output.mkdir(parents=True, exist_ok=True)
    save(network, max((example.row for example in every), key=lambda row: len(row.view.previous)), args.output)

    search, cases = Search(args.output), list[Case]()
    for name in unseen:
        with opened(name, examples[name], args.databases, recombiner) as database:
            cases += cases_of(database, search, encode)
    weights = fitted(cases)
    (args.output / WEIGHTS).write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
    right = sum(best_of(case, weights)[0].is_right for case in cases)
    say(f"the first reading is right for {right / len(cases):.1%} of {len(cases):,} held-out messages")


if __name__ == "__main__":
    main()
