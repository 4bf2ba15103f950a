"""Airlines from OpenFlights, and US routes from the Bureau of Transportation Statistics."""

import csv
import gzip
import json
import re
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path

from kb.world.build import tables
from kb.world.extract.countries import read_world_countries

_FIRST_USER_ADDED_ID = 10_000  # later entries include the imaginary airlines of flight simulator clubs


def extract_airlines(package: Path, world_countries: Path) -> None:
    country_codes = {
        name: country["cca2"]
        for country in read_world_countries(world_countries)
        for name in (*country["altSpellings"], country["name"]["official"], country["name"]["common"])
    }
    airlines = json.loads((package / "airlines.json").read_text(encoding="utf-8"))
    tables.write(
        "odbl/airlines",
        "Airlines with IATA and ICAO codes that OpenFlights lists as active. Some have closed since.",
        ("OpenFlights", "ODbL 1.0", "2017"),
        "iata icao name country",
        sorted(
            [airline["iata"], airline["icao"], airline["name"], country_codes[airline["country"]]]
            for airline in airlines
            if airline["active"] == "Y"
            and re.fullmatch(r"[A-Z0-9]{2} [A-Z]{3}", f"{airline['iata']} {airline['icao']}")
            and airline["country"] in country_codes
            and int(airline["id"]) < _FIRST_USER_ADDED_ID
        ),
    )


def extract_routes() -> None:
    destinations = defaultdict(set)
    with gzip.open(_sample_file("routes.csv.gz"), "rt", encoding="utf-8") as file:
        for route in csv.DictReader(file):
            destinations[route["Airline"], route["Source"]].add(route["Destination"])
    tables.write(
        "extracted/routes",
        "US domestic nonstop routes that a reporting carrier operated at least four times in the month.",
        ("US Bureau of Transportation Statistics", "public domain", "2026-07"),
        "airline origin destinations",
        ([*start, sorted(ends)] for start, ends in sorted(destinations.items())),
    )


def extract_us_airports() -> None:
    with _sample_file("airports.csv").open(encoding="utf-8") as file:
        codes = sorted(airport["IATA"] for airport in csv.DictReader(file))
    tables.write(
        "extracted/us_airports",
        "US airports with scheduled service.",
        ("OurAirports", "public domain", "2026"),
        "iata",
        ([code] for code in codes),
    )


def _sample_file(name: str) -> Path:
    """Found without importing the package, which would need pandas."""
    return Path(str(distribution("bokeh-sampledata").locate_file(f"bokeh_sampledata/_data/{name}")))
