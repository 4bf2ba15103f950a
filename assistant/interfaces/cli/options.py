"""What several commands share: the options that open an assistant, and the progress bar."""

import argparse
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from assistant.databases import folder_of
from assistant.encoder.files import folder_in
from assistant.faults import InputError
from assistant.settings import default_home

if TYPE_CHECKING:
    from assistant.assistant import Assistant
    from assistant.learning.log import Log

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

HISTORY_FILE = "history"
BAR_WIDTH = 20
OBJECTS_BETWEEN_COLLECTIONS = 50_000  # about one turn in a hundred. The default would collect several times in each


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int], summary: str, epilog: str | None = None
) -> argparse.ArgumentParser:
    """`run` gives the exit status."""
    parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", epilog=epilog)
    parser.set_defaults(run=run, db=None, terms=None, encoding=None, domains=None)
    return parser


def add_assistant_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kb", type=Path, metavar="PATH", help="use this knowledge base instead of the default one")
    parser.add_argument("--weights", type=Path, metavar="PATH", help="use these weights instead of the shipped ones")
    parser.add_argument("--domains", type=_names, metavar="NAME,...", help="load only these of the installed domains")


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def add_database_option(parser: argparse.ArgumentParser) -> None:
    summary = "your own database: an SQLite file, a URL, a CSV file (give several), a folder of them, or `sample`"
    parser.add_argument("--db", action="append", metavar="PATH_OR_URL", help=summary)
    parser.add_argument("--encoding", metavar="NAME", help="with --db: that of CSV files that are not Unicode")


def add_terms_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--terms", type=Path, metavar="FILE", help="with --db: a file of terms that a team shares")


def own_folder(arguments: argparse.Namespace) -> Path:
    """Of the log, the history and the settings."""
    return folder_of(arguments.db, default_home()) if arguments.db else default_home()


def open_log(arguments: argparse.Namespace, *, writable: bool = False) -> "Log":
    from assistant.learning.log import Log

    return Log(own_folder(arguments), writable=writable)


def knowledge_base(arguments: argparse.Namespace) -> Path | None:
    """The one named, or else the default one, which is built if need be. None if the chosen domains do without."""
    if arguments.domains is not None:
        from assistant.installed import chosen_domains

        if not any(domain.database and domain.database.shared for domain in chosen_domains(arguments.domains)):
            return None
    from kb.world.build import ensure_built

    with progress_bar("Building the knowledge base, once") as progress:
        return arguments.kb or ensure_built(default_home(), progress)


def open_assistant(
    arguments: argparse.Namespace, home: Path | None = None, *, learn: bool = False, warm: bool = False
) -> "Assistant":
    """With another `home`, the default knowledge base and the encoder are still the user's."""
    if arguments.db and (arguments.kb or arguments.domains is not None):
        raise InputError(f"Give --db or {'--kb' if arguments.kb else '--domains'}, not both.")
    if arguments.terms and not arguments.db:
        raise InputError("--terms needs --db.")
    kb = None if arguments.db else knowledge_base(arguments)
    with _lasting_objects(), progress_bar("Looking over the database") as progress:
        from assistant.assistant import Assistant
        from assistant.parser.model import Model

        model = Model.load(arguments.weights) if arguments.weights else None
        encoder = folder_in(default_home()) or False
        assistant = Assistant(
            home=home,
            kb=kb,
            db=arguments.db,
            terms=arguments.terms,
            encoding=arguments.encoding,
            domains=arguments.domains,
            model=model,
            learn=learn,
            encoder=encoder,
            progress=progress if arguments.db else None,
        )
        if warm:
            assistant.warm_up()
        return assistant


@contextmanager
def _lasting_objects() -> Iterator[None]:
    """Modules and grammars live to the end, so searching them for garbage only slows the start and the exit."""
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # a replay goes on to open more assistants, which do not last
            gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()


def clock(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 2027-01-04T09:00") from None


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[str, float], None]]:
    """Shows nothing until it is told of a step. Where standard error is no terminal, it shows the title alone."""
    from shutil import get_terminal_size

    started, on_screen = False, sys.stderr.isatty()

    def show(step: str, done: float) -> None:
        nonlocal started
        if not started:
            print(f"{title}...", file=sys.stderr)
            started = True
        if on_screen:
            line = f"[{'#' * round(done * BAR_WIDTH):.<{BAR_WIDTH}}] {done:4.0%} {step}"
            print(f"\r\x1b[K{line[: get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if started and on_screen:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
