"""`whichway kb import gtfs` and `whichway kb import routes`. docs/imports.md describes the files."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import Select, select

from assistant import Importer, Progress
from kb.world import schema
from kb.world.build import ensure_built
from kb.world.store import KnowledgeBase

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

    with closing(KnowledgeBase(ensure_built(home, progress))) as kb:
        airports = {key.removeprefix("iata:") for (key,) in kb.rows(_airport_keys)}
        codes = {name: key.split(":")[1] for name, key in kb.rows(_airline_names)}
    return import_routes(
        home,
        arguments.file,
        arguments.date,
        airports,
        airlines={name: code for name, code in codes.items() if len(code) == 2},
        name=arguments.name,
        encoding=arguments.encoding or "utf-8",
        progress=progress,
    )


def _airport_keys() -> Select[Any]:
    return select(schema.things.c.key).where(schema.things.c.kind == "airport")


def _airline_names() -> Select[Any]:
    """The best-known bearer of a name comes last, and so prevails."""
    names, things = schema.names, schema.things
    named = select(names.c.name, things.c.key).join_from(names, things, names.c.thing == things.c.id)
    return named.where(things.c.kind == "airline").order_by(things.c.fame)


IMPORTERS = (
    Importer("gtfs", "add a timetable from a GTFS zip", _declare_common, _import_gtfs),
    Importer("routes", "add air routes from a CSV file or OpenFlights' routes.dat", _declare_routes, _import_routes),
)
