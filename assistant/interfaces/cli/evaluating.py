"""`whichway eval`."""

import argparse
from pathlib import Path

from assistant.faults import printable
from assistant.interfaces.cli.options import (
    Commands,
    add_assistant_options,
    add_command,
    add_database_option,
    add_terms_option,
    open_assistant,
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "eval", run, "measure the model on example files")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="examples, as JSON Lines")
    parser.add_argument("--show", type=int, default=10, metavar="N", help="list the first N misses (default 10)")
    parser.add_argument("--untrained", action="store_true", help="use the weights that training starts from")
    add_assistant_options(parser)
    add_terms_option(parser)
    add_database_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from assistant.learning.evaluation import evaluate
    from assistant.learning.examples import read_examples

    files = {path: read_examples(path) for path in arguments.files}
    assistant = open_assistant(arguments)
    if arguments.untrained:
        assistant.parser.model.weights, assistant.parser.model.temperature = dict(assistant.parser.priors), 1.0
    else:
        assistant.memory.refresh()
    for path, examples in files.items():
        evaluation = evaluate(assistant, examples)
        for miss in evaluation.misses[: arguments.show]:
            right = miss.right_reading or "not among the readings"
            print(printable(f"{miss.id}: {miss.text}\n    read as: {miss.read_as}\n    right:   {right}"))
        print(printable(f"{path.name}  {evaluation.summary()}"))
    return 0
