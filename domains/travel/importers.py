"""`whichway kb import gtfs`, `kb import routes` and `kb get routes`. docs/imports.md describes them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from assistant import Importer, Progress
from domains.airways import get_world_routes, known_codes

if TYPE_CHECKING:
    from kb.world.imports.store import Import


def _declare_common(parser: ArgumentParser) -> None:
    parser.add_argument("--name", help="what to call the import; by default, the file's name")
    parser.add_argument("--encoding", help="that of text which is not UTF-8, such as latin-1")


def _declare_routes(parser: ArgumentParser) -> None:
    parser.add_argument("--date", required=True, help="the date of the data: YYYY-MM-DD, YYYY-MM or YYYY")
    _declare_common(parser)


def _import_gtfs(arguments: Namespace, home: Path, progress: Progress) -> "Import":
    from kb.world.imports.gtfs import import_gtfs

    return import_gtfs(home, arguments.file, name=arguments.name, encoding=arguments.encoding, progress=progress)


def _import_routes(arguments: Namespace, home: Path, progress: Progress) -> "Import":
    from kb.world.imports.air_routes import import_routes

    airports, airlines = known_codes(home, progress)
    return import_routes(
        home,
        arguments.file,
        arguments.date,
        airports,
        airlines=airlines,
        name=arguments.name,
        encoding=arguments.encoding,
        progress=progress,
    )


def _declare_world_routes(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--from", dest="folder", type=Path, help="read the two archives from this folder")
    source.add_argument("--url", help="download them from this address, a mirror of the usual one")
    parser.add_argument("--name", help="what to call the import; by default, world-routes")


def _get_world_routes(arguments: Namespace, home: Path, progress: Progress) -> "Import":
    return get_world_routes(home, arguments.folder or arguments.url, arguments.name, progress)


IMPORTERS = (
    Importer("gtfs", "add a timetable from a GTFS zip", _declare_common, _import_gtfs),
    Importer("routes", "add air routes from a CSV file or OpenFlights' routes.dat", _declare_routes, _import_routes),
    Importer("routes", "download the world's reported air routes", _declare_world_routes, _get_world_routes, "get"),
)
