"""Imports air routes, and looks them up."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

import airportsdata
from sqlalchemy import Connection, bindparam, select

from kb.errors import KnowledgeBaseError
from kb.files import insert
from kb.progress import Progress
from kb.query.spelling import name_key
from kb.world.build import tables
from kb.world.imports import schema
from kb.world.imports.folder import ROUTES
from kb.world.imports.route_files import read_routes
from kb.world.imports.shelf import Shelf
from kb.world.imports.store import Import, ImportFile, begin_import, check_successor, stored_rows, write_import
from kb.world.imports.text import check_encoding, quoted

MOST_ROUTES = 500_000


class AirRoute(NamedTuple):
    origin: str  # IATA
    destination: str
    airline: str  # its IATA code; where that is not known, the code or name that the file gives
    codeshare: bool  # sold by this airline but flown by another
    source: str  # the import's name
    as_of: str
    reported: bool = False  # seen flown, not published by the airline


class ImportedRoutes:
    """The nonstop routes of all imports."""

    def __init__(self, home: Path) -> None:
        self._shelf: Shelf[ImportFile] = Shelf(home, ROUTES, lambda file: file)

    def leaving(self, airports: Iterable[str]) -> list[AirRoute]:
        return self._routes("origin", list(airports))

    def arriving(self, airports: Iterable[str]) -> list[AirRoute]:
        return self._routes("destination", list(airports))

    def airports_of(self, airline: str) -> list[str]:
        """Those that its routes leave from."""
        statement = select(schema.air_routes.c.origin).where(schema.air_routes.c.airline == airline).distinct()
        return self._shelf.gather(lambda file: (code for (code,) in file.rows(statement)))

    def any_reported(self) -> bool:
        return any(self._shelf.gather(lambda file: [file.about.reported]))

    @property
    def problems(self) -> list[str]:
        """Why imports were left out of the last answer."""
        return self._shelf.problems

    def close(self) -> None:
        self._shelf.close()

    def _routes(self, end: str, airports: list[str]) -> list[AirRoute]:
        def read(file: ImportFile) -> Iterator[AirRoute]:
            statement = schema.air_routes.select().where(schema.air_routes.c[end].in_(bindparam("codes")))
            source = (file.about.name, file.about.as_of, file.about.reported)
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
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Import:
    """`airports` are the known IATA codes. `airlines` gives IATA codes by the `name_key` of a name."""
    _check_date(as_of)
    check_encoding(encoding)
    about, earlier = begin_import(home, ROUTES, path, name)
    report = progress or (lambda step, done: None)
    routes: dict[tuple[str, str, str], bool] = {}
    skipped: Counter[str] = Counter()
    for origin, destination, airline, codeshare, stops in read_routes(path, encoding, report):
        origin, destination = (_iata_by_icao().get(it, it) if len(it) > 3 else it for it in (origin, destination))
        if origin not in airports or destination not in airports:
            skipped["unknown airport"] += 1
        elif stops or origin == destination:
            skipped["not a nonstop route"] += 1
        else:
            code = _airline_code(airline, as_of[:4], airlines or {})
            route = (origin, destination, code or (airline.upper() if len(airline) <= 3 else airline))
            routes[route] = codeshare and routes.get(route, True)
            if len(routes) > MOST_ROUTES:
                raise KnowledgeBaseError(f"{path} holds more than the limit of {MOST_ROUTES:,} routes.")
    if not routes:
        raise KnowledgeBaseError(f"{path} holds no route between known airports. Use codes, such as BOS or KBOS.")
    if name is None and earlier:
        before = stored_rows(home, earlier, select(*schema.air_routes.primary_key))
        if about.source_digest == earlier.source_digest:  # an edited file may keep its airline and none of its routes
            check_successor(about, earlier, {it[2] for it in before}, {it[2] for it in routes})
        else:
            check_successor(about, earlier, before, routes.keys())
    imported = write_routes(home, about._replace(as_of=as_of, skipped=tuple(skipped.items())), routes)
    report(about.source, 1.0)
    return imported


def write_routes(home: Path, about: Import, routes: Mapping[tuple[str, str, str], bool]) -> Import:
    """`routes` tells of each origin, destination and airline whether it is a codeshare."""
    counts = (
        ("routes", len(routes)),
        ("airlines", len({route[2] for route in routes})),
        ("airports", len({airport for route in routes for airport in route[:2]})),
    )

    def fill(connection: Connection) -> Import:
        insert(connection, schema.air_routes, ((*route, routes[route]) for route in sorted(routes)))
        return about._replace(counts=counts)

    return write_import(home, about, schema.air, fill)


@cache
def _iata_by_icao() -> dict[str, str]:
    return {airport["icao"]: code for code, airport in airportsdata.load("IATA").items()}


def _airline_code(airline: str, year: str, by_name: Mapping[str, str]) -> str | None:
    """Three letters are an ICAO code before they are a name."""
    if len(airline) <= 2:
        return None
    holders = [it for it in airlines_by_icao().get(airline.upper(), ()) if (it["ended"] or year) >= year]
    return holders[-1]["iata"] if holders else by_name.get(name_key(airline))


@cache
def airlines_by_icao() -> dict[str, list[tables.Row]]:
    """The well-known holders of each code, the present one first; or else its holder in the older list."""
    found: dict[str, list[tables.Row]] = {}
    for row in tables.read("compiled/airlines"):
        found.setdefault(row["icao"], []).append(row)
    return {row["icao"]: [row | {"ended": ""}] for row in tables.read("odbl/airlines")} | found


def _check_date(as_of: str) -> None:
    try:
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", as_of):
            raise ValueError
        date.fromisoformat(f"{as_of}-01-01"[:10])
    except ValueError:
        raise KnowledgeBaseError(f"{quoted(as_of)} is not a date. Write YYYY-MM-DD, YYYY-MM or YYYY.") from None
