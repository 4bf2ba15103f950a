"""`whichway replay`."""

import argparse
import sys
from pathlib import Path

from assistant.english.words import counted
from assistant.faults import InputError, explain, printable
from assistant.interfaces.cli.options import (
    Commands,
    add_assistant_options,
    add_command,
    add_database_option,
    add_terms_option,
    open_assistant,
)

SAME, DIFFERENT, UNREADABLE = 0, 1, 2


def register(commands: Commands) -> None:
    statuses = "Exit status: 0 all as expected, 1 a difference, 2 a transcript is unreadable."
    parser = add_command(commands, "replay", run, "play transcripts again and compare the replies", statuses)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a transcript, or a folder of *.txt")
    parser.add_argument("--update", action="store_true", help="rewrite the replies that differ, and add missing ones")
    parser.add_argument("--show", action="store_true", help="print the conversations as they go")
    parser.add_argument("--mine", action="store_true", help="use what you have taught and imported, and learn nothing")
    add_assistant_options(parser)
    add_database_option(parser)
    add_terms_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from assistant.interfaces.replay.player import transcript_paths

    statuses = []
    for path in [each for given in arguments.paths for each in transcript_paths(given)]:
        statuses.append(_replay(path, arguments))
    names = {SAME: "as expected", DIFFERENT: "with differences", UNREADABLE: "unreadable"}
    counts = [f"{statuses.count(status)} {name}" for status, name in names.items() if status in statuses]
    print(f"{counted(len(statuses), 'transcript')}: {', '.join(counts)}.")
    return max(statuses)


def _replay(path: Path, arguments: argparse.Namespace) -> int:
    from contextlib import closing
    from tempfile import TemporaryDirectory

    from assistant.interfaces.chat.transcript import read_transcript
    from assistant.interfaces.replay import player

    try:
        transcript = read_transcript(path)
    except (InputError, OSError) as error:
        print(printable(explain(error)), file=sys.stderr)
        return UNREADABLE
    with TemporaryDirectory(prefix="whichway-") as blank:
        home, learn = (None, False) if arguments.mine else (Path(blank), transcript.learns)
        with closing(open_assistant(arguments, home, learn=learn)) as assistant:
            played = player.play(transcript, assistant)
    found = [difference for each in played for difference in each.differences]
    lines = [*player.shown(played), ""] if arguments.show else []
    lines += player.report(path, found)
    if arguments.update and player.update(transcript, played):
        lines.append(f"Updated {path}.")
        found = [difference for difference in found if not player.can_update(difference)]
    for line in lines:
        print(printable(line))
    return DIFFERENT if found else SAME
