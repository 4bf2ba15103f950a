"""`whichway export`, `learned` and `forget`."""

import argparse
import json

from assistant.faults import InputError, printable
from assistant.files import erase, write_atomically
from assistant.interfaces.cli.options import (
    HISTORY_FILE,
    Commands,
    add_command,
    add_database_option,
    open_log,
    own_folder,
)
from assistant.settings import erase_names


def register(commands: Commands) -> None:
    export = add_command(commands, "export", run_export, "print what your conversations settled, as example lines")
    learned = add_command(commands, "learned", run_learned, "list what you have taught")
    forget = add_command(commands, "forget", run_forget, "remove what you have taught")
    for parser in (export, learned, forget):
        add_database_option(parser)
    which = forget.add_mutually_exclusive_group(required=True)
    which.add_argument("number", nargs="?", type=int, help="an item's number, from `whichway learned`")
    which.add_argument("--all", action="store_true", help="remove every item, the log, history, places and trips")


def run_export(arguments: argparse.Namespace) -> int:
    from assistant.learning.review import exported

    for line in exported(open_log(arguments)):
        print(json.dumps(line))
    return 0


def run_learned(arguments: argparse.Namespace) -> int:
    from assistant.learning.review import learned_items

    items = learned_items(open_log(arguments))
    lines = [f"{item.number:>4}  {item.what}\n      {item.taught}" for item in items]
    print(printable("\n".join(lines)) or "Nothing has been learned.")
    return 0


def run_forget(arguments: argparse.Namespace) -> int:
    from assistant.learning.review import forget, learned_items

    log, history = open_log(arguments, writable=True), own_folder(arguments) / HISTORY_FILE
    if arguments.all:
        log.erase()
        erase(history)
        has_kept_choices = erase_names(own_folder(arguments))
        print("Forgot everything that was learned, with the log, the history, named places and saved trips.")
        if not has_kept_choices:
            print("Your other settings could not be written back, so choose them again with /set.")
    elif item := next((item for item in learned_items(log) if item.number == arguments.number), None):
        is_its_text = forget(log, item)
        if history.is_file():  # prompt_toolkit writes each line of a message after a plus sign
            lines = history.read_text(encoding="utf-8", errors="replace").splitlines(keepends=True)
            write_atomically(history, "".join(line for line in lines if not is_its_text(line[1:].rstrip("\n"))))
        print(printable(f"Forgot {item.what}."))
    else:
        raise InputError(f"There is no item {arguments.number}. `whichway learned` lists them.")
    return 0
