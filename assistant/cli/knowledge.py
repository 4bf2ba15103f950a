"""`whichway kb`: what the assistant knows."""

import argparse
from pathlib import Path

from assistant.cli.options import Commands, add_command


def register(commands: Commands) -> None:
    actions = commands.add_parser("kb", help="import, list and remove data").add_subparsers(required=True)
    formats = actions.add_parser("import", help="import a file").add_subparsers(required=True)
    geobase = add_command(formats, "geobase", run_import, "make a knowledge base of Geobase's Prolog facts")
    geobase.add_argument("file", type=Path, metavar="FILE")
    geobase.add_argument("--kb", type=Path, metavar="PATH", required=True, help="the knowledge base to write")


def run_import(arguments: argparse.Namespace) -> int:
    from kb.importers.geobase import import_geobase

    import_geobase(arguments.file, arguments.kb)
    print(f"Wrote {arguments.kb}.")
    return 0
