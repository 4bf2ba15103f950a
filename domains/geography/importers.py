"""`whichway kb import geobase`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from assistant import Importer, Progress


def _declare(parser: ArgumentParser) -> None:
    parser.add_argument("--kb", type=Path, metavar="PATH", required=True, help="the knowledge base to write")


def _run(arguments: Namespace, home: Path, progress: Progress) -> Path:
    from kb.world.imports.geobase import import_geobase

    target: Path = arguments.kb
    import_geobase(arguments.file, target)
    return target


IMPORTERS = (Importer("geobase", "make a knowledge base of Geobase's Prolog facts", _declare, _run),)
