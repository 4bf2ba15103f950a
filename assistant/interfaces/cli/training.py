"""`whichway train`."""

import argparse
import os
from pathlib import Path

from assistant.english.words import counted
from assistant.faults import InputError
from assistant.interfaces.cli.options import (
    Commands,
    add_assistant_options,
    add_command,
    add_database_option,
    add_terms_option,
    knowledge_base,
    open_assistant,
    open_log,
    progress_bar,
)
from assistant.interfaces.cli.training_forms import learned_forms
from assistant.interfaces.cli.training_wording import files_of_wording, learn_wording, print_lines, report_misses
from assistant.settings import default_home

FEW = 3  # examples, which may all be jargon


def register(commands: Commands) -> None:
    epilog = "Without --output, your own assistant relearns from its log and from the files."
    train = add_command(commands, "train", run_train, "learn from example files and from your log", epilog)
    train.add_argument("files", nargs="*", type=Path, metavar="FILE", help="examples, as JSON Lines")
    train.add_argument("--output", type=Path, metavar="PATH", help="write what the files teach here, for --weights")
    train.add_argument(
        "--with-kb",
        nargs=2,
        type=Path,
        action="append",
        default=[],
        metavar=("KB", "FILE"),
        help="with --output: one more file, whose answers come from that knowledge base",
    )
    train.add_argument(
        "--reader",
        type=Path,
        metavar="PATH",
        help="with --output: train the learned reader too (needs the `train` extra)",
    )
    train.add_argument("--seed", type=int, default=0, help="with --output: decides the order of the examples")
    add_assistant_options(train)
    add_terms_option(train)
    add_database_option(train)


def run_train(arguments: argparse.Namespace) -> int:
    if arguments.output:
        return _train_afresh(arguments)
    if arguments.with_kb or arguments.reader:
        raise InputError("--with-kb and --reader need --output.")
    from assistant.learning.examples import example_of, read_examples, read_lines
    from assistant.learning.relearning import own_example_files, relearn
    from assistant.learning.reports import about_misses, check_labels
    from assistant.learning.wordings import are_in_english

    lines = [line for path in arguments.files for line in read_lines(path)]
    if any("form" in turn for line in lines for turn in (line, *line.get("turns", ()))):
        raise InputError("Forms are learned into a model of their own. Give --output PATH, and then --weights PATH.")
    if not lines and not open_log(arguments).lessons():
        print("There is nothing to learn from yet.")
        return 0
    assistant = open_assistant(arguments, learn=True)
    for path in arguments.files:
        check_labels(assistant, path)
        if len(examples := read_examples(path)) > FEW and not are_in_english(assistant, examples):
            raise InputError(f"{path} is not in English. Learn it with --output PATH, and then give --weights PATH.")
    own = [example for path in own_example_files(assistant) for example in read_examples(path)]
    with progress_bar("Relearning") as progress:
        result = relearn(assistant, lines, own, progress)
    accuracy = f"{result.right_after:,} of the {result.messages:,} most alike of Whichway's own example messages"
    if not result.accepted:
        print(
            f"Refused: only {accuracy} would be read rightly, against {result.right_before:,} now. Nothing has changed."
        )
        return 1
    told = f"Relearned from {counted(result.examples, 'example')}."
    print(told + f" {accuracy} are read rightly, against {result.right_before:,} before." * bool(result.messages))
    print_lines(f"Learned: {wording.shown}." for wording in result.wordings)
    print_lines(about_misses(assistant, list(map(example_of, lines))))
    return 0


def _train_afresh(arguments: argparse.Namespace) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more threads only slow such small matrices
    from assistant.learning.examples import read_examples
    from assistant.learning.forms.examples import is_of_a_form
    from assistant.learning.training import train
    from assistant.parser.model import Model
    from kb.world.store import KnowledgeBase

    if arguments.db and (arguments.with_kb or arguments.reader):
        raise InputError("--with-kb and --reader do not go with --db.")
    paths = [*((None if arguments.db else knowledge_base(arguments), it) for it in arguments.files), *arguments.with_kb]
    files = [(kb, path, read_examples(path, kb)) for kb, path in paths]
    examples = [example for *_, some in files for example in some]
    if not examples or not arguments.output.parent.is_dir():
        raise InputError(
            f"There is no folder {arguments.output.parent}." if examples else "There are no examples to train on."
        )
    for kb in (kb for kb, _ in paths if kb):
        KnowledgeBase(kb).close()  # a wrong path is reported now, not by a worker
    every_file = files
    files = [(kb, path, own) for kb, path, some in files if (own := [it for it in some if not is_of_a_form(it)])]
    of_wording = files_of_wording(arguments, files)
    parts = learned_forms(arguments, examples) if any(map(is_of_a_form, examples)) else {}
    examples = [example for file in files if file not in of_wording for example in file[2]]
    if (parts or of_wording) and all(turn.label.get("decline") for example in examples for turn in example.turns):
        # What was understood before stays as it is.
        model = Model.load(arguments.weights) if arguments.weights else Model() if arguments.db else Model.load()
    else:
        with progress_bar(f"Training on {len(examples):,} examples") as progress:
            model = train(examples, default_home(), arguments.seed, progress, _reader_paths(arguments))
    model.parts |= parts
    learn_wording(arguments, of_wording, model)
    model.save(arguments.output)
    print(f"Wrote {len(model.weights):,} weights to {arguments.output}. Use them with --weights.")
    report_misses(arguments, every_file)
    return 0


def _reader_paths(arguments: argparse.Namespace) -> tuple[Path, Path] | None:
    from importlib.util import find_spec

    from assistant.encoder.files import folder_in

    if not arguments.reader:
        return None
    if not (find_spec("torch") and find_spec("onnx")):
        raise InputError('--reader needs PyTorch: pip install ".[train]".')
    if not (encoder := folder_in(default_home())):
        raise InputError("--reader needs the encoder: whichway encoder get.")
    return encoder, arguments.reader
