"""`whichway kb`: the data that a user adds. The formats are the installed domains' importers."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.faults import printable
from assistant.interfaces.cli.options import Commands, add_command, progress_bar
from assistant.settings import default_home

if TYPE_CHECKING:
    from assistant.domain import Importer
    from kb.world.imports.store import Import

MAX_NAMED = 3


def register(commands: Commands) -> None:
    kb = commands.add_parser("kb", help="import, download, list and remove data")
    actions = kb.add_subparsers(required=True, metavar="ACTION")
    # The formats are known only once the domains are loaded, so the rest of the line is parsed then.
    for command, summary in (("import", "import a file"), ("get", "download data and import it")):
        adding = actions.add_parser(command, help=summary, add_help=False, prefix_chars="\0")
        adding.add_argument("rest", nargs=argparse.REMAINDER)
        adding.set_defaults(run=partial(run_import, command, summary))
    add_command(actions, "list", run_list, "list what has been imported")
    add_command(actions, "remove", run_remove, "remove an import").add_argument("name", metavar="NAME")


def run_import(command: str, summary: str, arguments: argparse.Namespace) -> int:
    from assistant.installed import installed_domains

    parser = argparse.ArgumentParser(prog=f"whichway kb {command}", description=f"{summary.capitalize()}.")
    title, metavar = ("formats", "FORMAT") if command == "import" else ("data", "DATA")
    formats = parser.add_subparsers(title=title, required=True, metavar=metavar)
    for importer in (each for domain in installed_domains() for each in domain.importers if each.command == command):
        own = add_command(formats, importer.name, partial(_import_with, importer), importer.summary)
        if command == "import":
            own.add_argument("file", type=Path, metavar="FILE")
        importer.declare(own)
    chosen = parser.parse_args(arguments.rest)
    return int(chosen.run(chosen))


def _import_with(importer: "Importer", arguments: argparse.Namespace) -> int:
    title = f"Importing {arguments.file.name}" if importer.command == "import" else f"Getting {importer.name}"
    with progress_bar(printable(title)) as progress:
        written = importer.run(arguments, default_home(), progress)
    if isinstance(written, Path):
        print(f"Wrote {written}. Open it with --kb.")
    else:
        print(f"{'Replaced' if written.replaced else 'Imported'} {_describe(written)}")
    return 0


def run_list(_: argparse.Namespace) -> int:
    from kb.world.imports.store import list_imports

    print("\n".join(map(_describe, list_imports(default_home()))) or "Nothing is imported.")
    return 0


def run_remove(arguments: argparse.Namespace) -> int:
    from kb.world.imports.store import remove_import

    print(printable(f"Removed {remove_import(default_home(), arguments.name).name}."))
    return 0


def _describe(about: "Import") -> str:
    unnamed = len(about.agencies) - MAX_NAMED
    mostly = " to ".join(about.main_days) if tuple(about.main_days) != (about.first_day, about.last_day) else ""
    facts = {
        "problem": about.problem,
        "from": about.source and f"{about.source}, imported {about.imported}",
        "by": ", ".join(about.agencies[:MAX_NAMED]) + f" and {unnamed:,} more" * (unnamed > 0),
        "holds": ", ".join(f"{what} {count:,}" for what, count in about.counts),
        "as of": about.as_of,
        "covers": about.first_day and f"{about.first_day} to {about.last_day}" + f" (mostly {mostly})" * bool(mostly),
        "skipped": ", ".join(f"{count:,} ({cause})" for cause, count in about.skipped),
        "fault": about.first_fault,
    }
    lines = [f"{about.name} ({about.kind})", *(f"  {label:8}{fact}" for label, fact in facts.items() if fact)]
    return printable("\n".join(lines))
