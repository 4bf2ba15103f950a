"""The `whichway` command. Each group of commands is a module with a `register` function and its imports kept light."""

import argparse
import atexit
import io
import os
import sys
from collections.abc import Sequence

from assistant.faults import explain, printable
from assistant.interfaces.cli import encoder, evaluating, knowledge, lessons, replaying, talking, training

GROUPS = (talking, replaying, knowledge, encoder, training, evaluating, lessons)

FAILED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="whichway",
        description="An offline assistant that asks instead of guessing. With no command, it starts the chat.",
        epilog="Whatever it stores is in one folder, which WHICHWAY_HOME names.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for group in GROUPS:
        group.register(commands)
    parser.set_defaults(run=_print_version)
    return parser


def script() -> int:
    """The command as a process of its own."""
    status = FAILED

    def exit_at_once() -> None:
        """Taking the modules apart would add a twentieth to the time of one answer, which leaves nothing to finish."""
        if status != FAILED:
            os._exit(status)

    if sys.argv[1:2] == ["ask"]:
        atexit.register(exit_at_once)  # the first to be registered runs last
    return (status := main())


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "chat")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a locale's own encoding lacks most of the world's names
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = argument_parser().parse_args(words)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains at its last flush
        return PIPE_CLOSED
    except Exception as error:
        print(printable(f"whichway: {explain(error)}"), file=sys.stderr)
        return FAILED
    return status


def _print_version(_: argparse.Namespace) -> int:
    from importlib.metadata import version

    print(f"whichway {version('whichway')}")
    return 0
