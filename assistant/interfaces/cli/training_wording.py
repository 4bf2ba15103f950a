"""The part of `whichway train --output` that learns wording, and that reports on the examples."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.faults import printable
from assistant.interfaces.cli.options import open_assistant, progress_bar

if TYPE_CHECKING:
    from assistant.assistant import Assistant
    from assistant.learning.examples import Example
    from assistant.parser.model import Model

Files = Sequence[tuple[Path | None, Path, list["Example"]]]  # each with its knowledge base and its examples


def files_of_wording(arguments: argparse.Namespace, files: Files) -> Files:
    """Those that teach words rather than weights. Raises `InputError` for a label that cannot be read."""
    from assistant.learning.lexical.teaching import teaches_wording
    from assistant.learning.reports import check_labels

    found = []
    for assistant, some in _by_data(arguments, files, arguments.weights):
        for kb, path, examples in some:
            check_labels(assistant, path)
            if arguments.db or (not arguments.reader and teaches_wording(assistant, examples)):
                found.append((kb, path, examples))
    return found


def learn_wording(arguments: argparse.Namespace, files: Files, model: "Model") -> None:
    """Adds it to the model, and says what was learned."""
    from assistant.learning.lexical.teaching import teach
    from assistant.learning.reports import about_lexicon

    for assistant, some in _by_data(arguments, files, arguments.weights):
        examples = [example for *_, own in some for example in own]
        with progress_bar(f"Learning the wording of {len(examples):,} examples") as progress:
            taught = teach(assistant, examples, model, arguments.seed, progress)
        print_lines(f"Learned: {entry.shown}." for entry in taught.wordings)
        print_lines(line for lexicon in taught.lexicons for line in about_lexicon(lexicon))


def report_misses(arguments: argparse.Namespace, files: Files) -> None:
    """By the model that has been written."""
    from assistant.learning.reports import about_misses

    for assistant, some in _by_data(arguments, files, arguments.output):
        print_lines(about_misses(assistant, [example for *_, own in some for example in own]))


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


def _by_data(arguments: argparse.Namespace, files: Files, weights: Path | None) -> Iterator[tuple["Assistant", Files]]:
    for kb in dict.fromkeys(kb for kb, *_ in files):
        with closing(open_assistant(argparse.Namespace(**vars(arguments) | {"kb": kb, "weights": weights}))) as opened:
            yield opened, [each for each in files if each[0] == kb]
