"""Tells live routes from dead ones by comparing two snapshots, since the standing data has no dates."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path

import airportsdata

from kb.errors import KnowledgeBaseError
from kb.progress import Progress
from kb.world.air import LONGEST_NONSTOP_KM, brands_by_operator
from kb.world.build import tables
from kb.world.globe import great_circle_km
from kb.world.imports.air_routes import write_routes
from kb.world.imports.folder import ROUTES
from kb.world.imports.reported.download import download
from kb.world.imports.reported.operators import sellers
from kb.world.imports.reported.snapshot import Snapshot
from kb.world.imports.store import Import, begin_import
from kb.world.imports.zips import reading

ADDRESS = "https://github.com/vradarserver/standing-data/archive"
ARCHIVES = ("bd0c48bde3bc9ac88e796ba7ce8acb642084a92f.zip", "main.zip")  # of September 2022, and the latest
NAME = "world-routes"

_DOMESTIC = ("US", "PR", "VI")
_SHARE_OF_A_DOWNLOAD = 0.3


def get_routes(
    home: Path,
    source: Path | str,
    airports: Collection[str],
    airlines: Mapping[str, str],
    *,
    name: str | None = None,
    progress: Progress = lambda step, done: None,
) -> Import:
    """`source` is a folder that holds the two archives, or the address that serves them. See `import_routes`."""
    about, earlier = begin_import(home, ROUTES, Path("standing-data"), name or NAME)
    if name is None and earlier and not (earlier.reported or earlier.problem):
        raise KnowledgeBaseError(f"Routes of your own are already named {NAME}. Choose another name with --name.")
    old, new = _in_folder(source) if isinstance(source, Path) else _downloaded(source, progress)
    progress("Comparing", 0.6)
    pairs = _live_pairs(old, new)
    progress("Naming the airlines", 0.9)
    sold_by, codes = sellers(new, airlines), {row[0]: row[1] for row in new.rows("airports", "Code IATA")}
    records, shipped = airportsdata.load("IATA"), _shipped_airlines()
    routes: dict[tuple[str, str, str], bool] = {}
    skipped: Counter[str] = Counter()
    for operator, *ends in pairs:
        origin, destination = (codes.get(end, "") for end in ends)
        if operator not in sold_by:
            skipped["cargo, charter or closed airline"] += 1
        elif not all(code in airports and code in records for code in (origin, destination)):
            skipped["unknown airport"] += 1
        elif not 0 < _km(records[origin], records[destination]) <= LONGEST_NONSTOP_KM:
            skipped["not a nonstop route"] += 1
        elif sold_by[operator] in shipped and all(records[it]["country"] in _DOMESTIC for it in (origin, destination)):
            skipped["inside the US, where the shipped routes are better"] += 1
        else:
            routes[origin, destination, sold_by[operator]] = False
    if not routes:
        raise KnowledgeBaseError(f"{new.label} holds no route that is newer than {old.label}.")
    about = about._replace(as_of=f"{new.day:%Y-%m}", skipped=tuple(sorted(skipped.items())), reported=True)
    imported = write_routes(home, about, routes)
    progress("Done", 1.0)
    return imported


def _downloaded(address: str, progress: Progress) -> list[Snapshot]:
    def report(number: int, done: float) -> None:
        progress(f"Downloading {number + 1} of {len(ARCHIVES)}", (number + done) * _SHARE_OF_A_DOWNLOAD)

    urls = (f"{address.rstrip('/')}/{archive}" for archive in ARCHIVES)
    return [Snapshot(download(url, partial(report, number)), url) for number, url in enumerate(urls)]


def _in_folder(folder: Path) -> list[Snapshot]:
    """The oldest and the newest, whatever they were saved as."""
    with reading(str(folder)):
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".zip")
    by_day = {snapshot.day: snapshot for path in paths if (snapshot := Snapshot(path, str(path))).day}
    if len(days := sorted(by_day)) < len(ARCHIVES):
        wanted = " and ".join(f"{ADDRESS}/{archive}" for archive in ARCHIVES)
        raise KnowledgeBaseError(f"{folder} does not hold both archives. Save {wanted} there.")
    return [by_day[days[0]], by_day[days[-1]]]


def _live_pairs(old: Snapshot, new: Snapshot) -> set[tuple[str, str, str]]:
    """An operator's two airports, if it is listed both ways and a callsign of either way is new or has changed."""
    before = set(map(" ".join, old.rows("routes", "Callsign AirportCodes")))
    listed, fresh = set(), set()
    for callsign, airports, operator in new.rows("routes", "Callsign AirportCodes AirlineCode"):
        flights = [(operator, *pair) for pair in pairwise(airports.split("-"))]
        listed.update(flights)
        if f"{callsign} {airports}" not in before:
            fresh.update(flights)
    both_ways = (((operator, one, other), (operator, other, one)) for operator, one, other in fresh)
    return {flight for out, back in both_ways if back in listed for flight in (out, back)}


def _km(one: airportsdata.Airport, other: airportsdata.Airport) -> float:
    return great_circle_km(one["lat"], one["lon"], other["lat"], other["lon"])


def _shipped_airlines() -> set[str]:
    """With the regional operators that fly for them."""
    codes = {row["airline"] for row in tables.read("extracted/routes")}
    return codes | {operator for operator, brands in brands_by_operator().items() if codes.intersection(brands)}
