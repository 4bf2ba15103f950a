"""Imports air routes from a CSV of airline, origin and destination, or from OpenFlights' routes.dat."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, bindparam

from kb.build import Progress
from kb.build.writer import insert
from kb.errors import KnowledgeBaseError
from kb.imports import schema
from kb.imports.folder import ROUTES
from kb.imports.shelf import Shelf
from kb.imports.store import Import, ImportFile, begin_import, write_import
from kb.imports.text import check_encoding, fault, numbered_rows, plain, quoted, text_lines
from kb.spelling import name_key

LARGEST_FILE_BYTES = 200_000_000
MOST_ROUTES = 500_000

_LINES_TO_FIND_HEADER = 20
_HEADINGS = {
    "airline": r"(operating |op )?(airline|carrier|operator)s?",
    "origin": r"origin|source|src|from|departure|dep|orig",
    "destination": r"destination|dest|dst|to|arrival|arr",
    "codeshare": r"code ?share",
    "stops": r"stops",
}
_AIRPORT_CODE = re.compile(r"[A-Za-z][A-Za-z0-9]{2,3}")
_EMPTY = ("", "\\N")


class _Layout(NamedTuple):
    delimiter: str
    lines_above: int  # the title and the header
    airline: int = 0
    origin: int = 1
    destination: int = 2
    codeshare: int | None = None
    stops: int | None = None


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
    for origin, destination, airline, codeshare, stops in _read(path, encoding, report):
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


def _read(path: Path, encoding: str, progress: Progress) -> Iterator[tuple[str, str, str, bool, bool]]:
    """Each row's origin, destination and airline, whether it is a codeshare, and whether it makes stops."""
    try:
        size = path.stat().st_size
        if size > LARGEST_FILE_BYTES:
            raise KnowledgeBaseError(f"{path} is larger than the limit of {LARGEST_FILE_BYTES // 10**6} MB.")
        with path.open("rb") as stream:
            lines = text_lines(stream, str(path), encoding)
            head = list(islice(lines, _LINES_TO_FIND_HEADER))
            layout = _find_layout(head, path)
            progress(plain(path.name), 0.0)
            for line, row in numbered_rows(chain(head, lines), str(path), layout.delimiter):
                if line % 10_000 == 0 and size:
                    progress(plain(path.name), 0.9 * stream.tell() / size)
                if line <= layout.lines_above or row[0].startswith("#"):
                    continue
                cells = dict(enumerate(map(plain, row)))
                airline, origin, destination, codeshare, stops = (
                    "" if column is None else cells.get(column, "") for column in layout[2:]
                )
                for heading, cell in (("airline", airline), ("origin", origin), ("destination", destination)):
                    if not cell or (heading == "airline" and cell in _EMPTY):
                        raise fault(str(path), line, f"the {heading} is missing")
                shared = codeshare.lower() in ("y", "yes", "true", "1")
                yield origin.upper(), destination.upper(), airline, shared, stops.rstrip("0.,") not in _EMPTY
    except OSError as error:
        raise KnowledgeBaseError(f"Cannot read {path}: {error.strerror}") from error


def _find_layout(head: list[str], path: Path) -> _Layout:
    """From the header row, wherever it stands among the first lines; else from the first row that is a route."""
    for number, line in enumerate(head, 1):
        for delimiter in ",;\t|":
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
            columns = _headed_columns(cells)
            if columns.keys() >= {"airline", "origin", "destination"}:
                return _Layout(delimiter, number, **columns)
            if (
                len(cells) >= 9
                and not any(cells[9:])
                and all(map(_AIRPORT_CODE.fullmatch, cells[2:5:2]))
                and not cells[3].isalpha()
            ):
                return _Layout(
                    delimiter, _title_lines(head, delimiter), airline=0, origin=2, destination=4, codeshare=6, stops=7
                )
            if len(cells) >= 3 and not any(cells[3:]) and all(map(_AIRPORT_CODE.fullmatch, cells[1:3])):
                return _Layout(delimiter, _title_lines(head, delimiter))
    raise fault(str(path), 1, "expected the columns airline, origin and destination, or OpenFlights' nine columns")


def _title_lines(head: list[str], delimiter: str) -> int:
    return len(list(takewhile(lambda line: delimiter not in line.strip().rstrip(delimiter), head)))


def _headed_columns(cells: list[str]) -> dict[str, int]:
    keys = [name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell)) for cell in cells]
    columns: dict[str, int] = {}
    # Beside "Origin IATA", a plain "Origin" is the town's name.
    for ending in (r"( airport)? (iata|iata code|code)", r"( airport)?", r" name"):
        for column, key in enumerate(keys):
            for field, words in _HEADINGS.items():
                if re.fullmatch(f"({words}){ending}", key):
                    columns.setdefault(field, column)
    return columns
