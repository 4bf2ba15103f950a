"""Open airports with an IATA code: their names, their importance and the towns that they serve."""

import re
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from math import log10, sqrt
from typing import NamedTuple

import airportsdata
from neobase import NeoBase

from kb.query.spelling import name_key
from kb.world.build import tables
from kb.world.build.draft import Entry
from kb.world.build.tables import items
from kb.world.build.world import Corrected, World

METRES_PER_FOOT = 0.3048
NEAR_KM = 55
UNSCHEDULED_FAME = 2.0
LEAST_SCHEDULED_FAME = 3.0
MAJOR_FAME = 5.6
FAME_OF_A_FULL_RANK, FAME_PER_TENFOLD_RANK = 6.7, 1.3
MOST_FAME_ABOVE_ITS_TOWN = 1.2
PEOPLE_NEARBY = 10_000  # whom an airport is taken to serve besides those of its town
DESTINATIONS_OF_A_FULL_RANK = 250  # puts the count of US routes on the scale of OpenTravelData's rank, 0 to 1
RANK_WITHOUT_ROUTES = 0.006
RANK_OF_A_NEW_AIRPORT = 0.05

_ABBREVIATIONS = {
    "Afb": "Air Force Base",
    "Intcntl": "Intercontinental",
    "Intl": "International",
    "Nas": "Naval Air Station",
    "Ntl": "National",
    "Rgnl": "Regional",
}
_ABBREVIATION = re.compile(rf"\b({'|'.join(_ABBREVIATIONS)})\b")
_GENERIC_ENDING = re.compile(r"(?: (?:International|Regional|Municipal|National))?(?: Airport)?$")


class _OpenTravelData(NeoBase):
    FIELDS = (("page_rank", 12, None), ("province", 20, None), ("cities", 38, None))

    @staticmethod
    def skip(row: Sequence[str], date: str) -> bool:
        """All but airports, by the column of types."""
        return "A" not in row[41] or NeoBase.skip(row, date)


class _Listing(NamedTuple):
    """What OpenTravelData knows of an airport."""

    rank: float
    province: str
    cities: dict[str, str]  # GeoNames ids by IATA city code


def add(world: World) -> None:
    world.limits["kind:airport"] = "airports with an IATA code"
    year = version("airportsdata")[:4]  # its versions are dates; OpenTravelData states none, and is as fresh
    source = world.source("airportsdata, by Mike Borsetti", "MIT", year)
    listed = world.source("OpenTravelData", "CC BY 4.0", year)
    table, listings, us_ranks = corrected_airports(world), _listings(), _us_ranks(world)
    metro_codes, records = set(airportsdata.load_iata_macs()), airportsdata.load("IATA")  # each reads all airports
    metro_codes -= records.keys()  # LON, but DFW is an airport first
    for code in list(records):
        record = records.pop(code)  # the build takes most memory here, so each makes room for the next airport
        country, row = world.entries.get(f"iso:{record['country']}"), table.rows.get(code, {})
        # OpenTravelData drops an airport when it closes.
        if country is None or row.get("closed") or (code not in listings and not row.get("scheduled")):
            continue
        listing = listings.get(code, _Listing(0.0, "", {}))
        name = row.get("name") or _ABBREVIATION.sub(lambda word: _ABBREVIATIONS[word[0]], record["name"])
        name = name.replace(" Base Airport", " Base")
        airport = world.add(f"iata:{code}", "airport", name, source, UNSCHEDULED_FAME)
        airport.lat, airport.lon, airport.timezone = record["lat"], record["lon"], record["tz"] or None
        world.name(airport, "alias", [record["name"]])
        world.name(airport, "code", [code, row.get("other_code", "")])
        world.text(airport, "code", [code], source)
        world.measure(airport, "elevation", round(record["elevation"] * METRES_PER_FOOT), source)

        towns = {code: town for code, it in listing.cities.items() if (town := world.entries.get(f"geonames:{it}"))}
        addressed = _towns_near(world, airport, record["city"])
        served = list(towns.values()) or addressed[:1]
        state = world.provinces.get(f"{record['country']}.{listing.province}")
        world.locate(airport, [state or country], listed)
        world.link(airport, "in", _home_town(airport, addressed, served), listed)
        for metro_code in towns.keys() & metro_codes:
            world.name(towns[metro_code], "code", [metro_code])

        # In the US the rank also counts air taxis, except in Alaska, where they are the scheduled service.
        rank = listing.rank
        if record["country"] == "US" and (code in us_ranks or record["subd"] != "Alaska"):
            rank = sqrt(us_ranks.get(code, 0.0) * (rank or RANK_WITHOUT_ROUTES))
        if "scheduled" in row:
            rank = (rank or RANK_OF_A_NEW_AIRPORT) if row["scheduled"] else 0.0
        if rank:
            _schedule(world, airport, rank, served, listed)
            for town in filter(None, (*served[:1], towns.get(code))):
                world.main_airport_rank[town] = max(rank, world.main_airport_rank.get(town, 0))
        named_after = [town for town in served if town.km_from(airport) < NEAR_KM or town.name in airport.name]
        _add_variants(world, airport, (named_after or served[:1]) if rank else [])
    _add_known_names(world)


def corrected_airports(world: World) -> Corrected:
    return world.corrected({}, "corrections/airports")


def usual_codes(world: World) -> dict[str, str]:
    """For airports that the route table knows by another code."""
    return {row["other_code"]: code for code, row in corrected_airports(world).rows.items() if row["other_code"]}


def _listings() -> dict[str, _Listing]:
    base = _OpenTravelData()
    listings = {}
    for key in base:
        point = base.get(key)
        cities = [city.split("|") for city in point["cities"].split("=") if "|" in city]
        listings[key[:3]] = _Listing(float(point["page_rank"] or 0), point["province"], {it[0]: it[1] for it in cities})
    return listings


def _us_ranks(world: World) -> dict[str, float]:
    usual = usual_codes(world)
    routes = {(row["origin"], end) for row in tables.read("extracted/routes") for end in items(row["destinations"])}
    ranks = {row["iata"]: RANK_WITHOUT_ROUTES for row in tables.read("extracted/us_airports")}
    for origin, destinations in Counter(origin for origin, _ in routes).items():
        ranks[origin] = RANK_WITHOUT_ROUTES + destinations / DESTINATIONS_OF_A_FULL_RANK
    return {usual.get(code, code): rank for code, rank in ranks.items()}


def _towns_near(world: World, airport: Entry, name: str) -> list[Entry]:
    """Those of that name, the largest first."""
    near = (town for town in world.towns_by_name.get(name_key(name), ()) if town.km_from(airport) < NEAR_KM)
    return sorted(near, key=world.population, reverse=True)


def _home_town(airport: Entry, addressed: list[Entry], served: list[Entry]) -> list[Entry]:
    """Never a town across a state line: Cincinnati's airport is not in Ohio."""
    candidates = [*(town for town in addressed if town in served), *served, *addressed]
    return [town for town in candidates if town.country is airport.country and airport.state in (None, town.state)][:1]


def _schedule(world: World, airport: Entry, rank: float, served: list[Entry], source: int) -> None:
    world.tag(airport, "scheduled")
    world.link(airport, "serves", served, source)
    # The rank flatters the hub of a web of village airstrips, so the size of the town caps it.
    people = max(map(world.population, served), default=0)
    by_rank = FAME_OF_A_FULL_RANK + FAME_PER_TENFOLD_RANK * log10(rank)
    by_size = log10(people + PEOPLE_NEARBY) + MOST_FAME_ABOVE_ITS_TOWN
    airport.fame = max(LEAST_SCHEDULED_FAME, min(by_rank, by_size))
    if airport.fame >= MAJOR_FAME:
        world.tag(airport, "major")
        world.name(airport, "alias", [f"{airport.key.removeprefix('iata:')} airport"])


def _add_variants(world: World, airport: Entry, served: list[Entry]) -> None:
    core = _GENERIC_ENDING.sub("", airport.name, count=1)
    if core != airport.name:
        world.name(airport, "alias", [f"{core} airport"])
        if (without_airport := airport.name.removesuffix(" Airport")) != core:
            world.name(airport, "alias", [without_airport])
    for town in served:
        world.name(airport, "alias", [f"{town.name} airport", f"{town.name.removesuffix(' City')} airport"])
        own_name = name_key(core).removeprefix(f"{name_key(town.name)} ")
        if own_name != name_key(core) and name_key(core) not in world.towns_by_name:  # "London Heathrow"
            world.name(airport, "alias", [core])
            world.name(airport, "alias", [f"{own_name} airport"] if airport in world.tags["major"] else [])


def _add_known_names(world: World) -> None:
    rows, source = tables.load("compiled/airport_names", world)
    for row in rows:
        for airport in world.airports(row["iata"]):
            serve(world, airport, world.towns(row["cities"]), source)
            for name in items(row["names"]):
                core = _GENERIC_ENDING.sub("", name, count=1)
                endings = (" airport", " international", " international airport")
                world.name(airport, "alias", [core + ending for ending in endings])
                served = world.linked(airport, "serves")
                names_its_city = any(town in served for town in world.towns_by_name.get(name_key(name), ()))
                world.name(airport, "short" if names_its_city else "alias", [name])


def serve(world: World, airport: Entry, places: list[Entry], source: int) -> None:
    if airport in world.tags["scheduled"]:
        world.link(airport, "serves", places, source)
