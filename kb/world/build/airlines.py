"""Airlines, present and former, and the routes that they fly."""

import re

from kb.query.spelling import name_key
from kb.world.build import airports, tables
from kb.world.build.draft import Entry
from kb.world.build.tables import Row, items
from kb.world.build.world import COUNTRY_KINDS, World, slug

OBSCURE_FAME = 2.0
ROUTE_LIMITS = "US domestic routes of July 2026, of the larger airlines"

_GENERIC_WORDS = re.compile(r" (?:air ?lines?|airways|air)$")
_SAYS_AIRLINE = re.compile(r"air|aer[o ]|jet|fly|wings|express|connection|eagle|shuttle")


def add(world: World) -> None:
    world.limits["kind:airline"] = "well-known airlines, and others as of 2017"
    known, source = tables.load("compiled/airlines", world)
    well_known = *world.of_kind("continent", "group", "currency", "language", *COUNTRY_KINDS), *world.tags["us_state"]
    place_names = {name for entry in well_known for name in world.names(entry)}
    for row in known:
        airline = _add_airline(world, row, source, float(row["fame"]))
        _add_names(world, airline, items(row["aliases"]), place_names)
        if row["former"]:
            world.tag(airline, "former")
            world.text(airline, "ended", [row["ended"]], source)

    # The older list does not know which airlines have closed, or passed on their codes.
    taken = {value for row in known for value in (row["iata"], row["icao"], _core(row["name"]))}
    others, source = tables.load("odbl/airlines", world)
    for row in others:
        if not taken & {row["iata"], row["icao"], _core(row["name"])}:
            taken.add(row["iata"])
            _add_airline(world, row, source, OBSCURE_FAME)
    _add_routes(world, {row["iata"]: row["sells_as"] for row in known if len(items(row["sells_as"])) == 1})


def _add_airline(world: World, row: Row, source: int, fame: float) -> Entry:
    key = f"airline:{row['iata'] or slug(row['name'])}" + (":former" if row.get("former") else "")
    if key in world.entries:  # two former airlines had the code in turn
        key = f"{key}:{slug(row['name'])}"
    airline = world.add(key, "airline", row["name"], source, fame)
    world.name(airline, "code", [row["iata"]])
    world.text(airline, "code", [row["iata"]], source)
    world.link(airline, "based_in", world.places(row["country"]), source)
    return airline


def _core(name: str) -> str:
    return _GENERIC_WORDS.sub("", name_key(name))


def _add_names(world: World, airline: Entry, aliases: list[str], place_names: set[str]) -> None:
    """A bare word that also names a country, a state or a people, like "Alaska" or "American", is only a short form."""
    core = _core(airline.name)
    world.name(airline, "alias", [f"{core} {ending}" for ending in ("airlines", "airline", "air lines", "airways")])
    for name in (*aliases, core):
        key = name_key(name)
        is_risky = not _SAYS_AIRLINE.search(key) and (name not in aliases or key in place_names)
        world.name(airline, "short" if is_risky else "alias", [name])


def _add_routes(world: World, brands: dict[str, str]) -> None:
    """A regional airline that flies for one brand alone is listed as that brand."""
    rows, source = tables.load("extracted/routes", world)
    usual = airports.usual_codes(world)
    for row in rows:
        airline = world.entries[f"airline:{brands.get(row['airline'], row['airline'])}"]
        ends = world.airports("|".join(usual.get(code, code) for code in items(row["destinations"])))
        for origin in world.airports(usual.get(row["origin"], row["origin"])):
            world.link(origin, "nonstop", ends, source)
            world.link(airline, "flies_to", [origin, *ends], source)
            world.routes.update({(origin.id, end.id, airline.id): source for end in ends})
    world.limits["relation:nonstop"] = world.limits["relation:flies_to"] = ROUTE_LIMITS
