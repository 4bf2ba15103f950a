"""Imports air routes, and looks them up."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, bindparam

from kb.errors import KnowledgeBaseError
from kb.files import insert
from kb.query.spelling import name_key
from kb.world.build import Progress
from kb.world.imports import schema
from kb.world.imports.folder import ROUTES
from kb.world.imports.route_files import read_routes
from kb.world.imports.shelf import Shelf
from kb.world.imports.store import Import, ImportFile, begin_import, write_import
from kb.world.imports.text import check_encoding, quoted

MOST_ROUTES = 500_000


class AirRoute(NamedTuple):
    origin: str  # IATA
    destination: str
    airline: str  # its IATA code; where that is not known, the code or name that the file gives
    codeshare: bool  # sold by this airline but flown by another
    source: str  # the import's name
    as_of: str


class ImportedRoutes:
    """The nonstop routes of all imports."""

    def __init__(self, home: Path) -> None:
        self._shelf: Shelf[ImportFile] = Shelf(home, ROUTES, lambda file: file)

    def leaving(self, airports: Iterable[str]) -> list[AirRoute]:
        return self._routes("origin", list(airports))

    def arriving(self, airports: Iterable[str]) -> list[AirRoute]:
        return self._routes("destination", list(airports))

    @property
    def problems(self) -> list[str]:
        """Why imports were left out of the last answer."""
        return self._shelf.problems

    def close(self) -> None:
        self._shelf.close()

    def _routes(self, end: str, airports: list[str]) -> list[AirRoute]:
        def read(file: ImportFile) -> Iterator[AirRoute]:
            statement = schema.air_routes.select().where(schema.air_routes.c[end].in_(bindparam("codes")))
            source = (file.about.name, file.about.as_of)
            return (AirRoute._make((*row, *source)) for row in file.rows(statement, codes=airports))

        return self._shelf.gather(read)


def import_routes(
    home: Path,
    path: Path,
    as_of: str,
    airports: Collection[str],
    *,
    airlines: Mapping[str, str] | None = None,
    name: str | None = None,
    encoding: str = "utf-8",
    progress: Progress | None = None,
) -> Import:
    """`airports` are the known IATA codes. `airlines` gives IATA codes by the `name_key` of a name or ICAO code."""
    _check_date(as_of)
    check_encoding(encoding)
    about, _ = begin_import(home, ROUTES, path, name)
    report = progress or (lambda step, done: None)
    routes: dict[tuple[str, str, str], bool] = {}
    skipped: Counter[str] = Counter()
    for origin, destination, airline, codeshare, stops in read_routes(path, encoding, report):
        if origin not in airports or destination not in airports:
            skipped["unknown airport"] += 1
        elif stops or origin == destination:
            skipped["not a nonstop route"] += 1
        else:
            code = (airlines or {}).get(name_key(airline)) if len(airline) > 2 else None
            route = (origin, destination, code or (airline.upper() if len(airline) <= 3 else airline))
            routes[route] = codeshare and routes.get(route, True)
            if len(routes) > MOST_ROUTES:
                raise KnowledgeBaseError(f"{path} holds more than the limit of {MOST_ROUTES:,} routes.")
    if not routes:
        raise KnowledgeBaseError(f"{path} holds no route between known airports. Use IATA codes, such as BOS.")
    counts = (
        ("routes", len(routes)),
        ("airlines", len({route[2] for route in routes})),
        ("airports", len({airport for route in routes for airport in route[:2]})),
    )

    def fill(connection: Connection) -> Import:
        insert(connection, schema.air_routes, ((*route, routes[route]) for route in sorted(routes)))
        return about._replace(as_of=as_of, counts=counts, skipped=tuple(skipped.items()))

    imported = write_import(home, about, schema.air, fill)
    report(about.source, 1.0)
    return imported


def _check_date(as_of: str) -> None:
    try:
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", as_of):
            raise ValueError
        date.fromisoformat(f"{as_of}-01-01"[:10])
    except ValueError:
        raise KnowledgeBaseError(f"{quoted(as_of)} is not a date. Write YYYY-MM-DD, YYYY-MM or YYYY.") from None
