"""States and provinces, and groups of countries or of states."""

import re

from kb.world.build import tables
from kb.world.build.draft import Entry
from kb.world.build.tables import Row, items, number
from kb.world.build.world import ADDRESSED_BY_STATE, World, slug

SUBREGION_FAME = 6.4

_TYPE_WORDS = re.compile(
    r"^(?:State|Province|Department|Region|Republic|Canton|Municipality) of (?:the )?"
    r"| (?:Province|State|Region|Governorate|Department|District|County|Prefecture|Parish|Municipality|Division)$"
)
_BEARINGS = re.compile(r"(?:(?:north|south|east|west)(?:ern)?[ -]?|central|centre|upper|lower|capital|coast)+", re.I)


def add(world: World) -> None:
    rows, source = tables.load("extracted/provinces", world)
    table = world.corrected({row["iso"] or row["code"]: row for row in rows}, "corrections/provinces")
    for code, row in table.rows.items():
        if country := world.entries.get(f"iso:{row['code'][:2]}"):
            state = _add_state(world, row, country, source)
            world.demonyms(state, row["demonym"], table.source(code, "demonym", source))
            world.text(state, "timezone", items(row["timezones"]), table.source(code, "timezones", source))
            continents = [world.continents[continent] for continent in items(row["continents"])]
            world.link(state, "in", continents, table.source(code, "continents", source))
    for code, row in table.rows.items():
        if row["also_borders"]:
            neighbours = world.places(row["also_borders"])
            world.border(world.provinces[row["code"]], neighbours, table.source(code, "also_borders", source))
    _add_borders(world)
    _add_us_facts(world)
    _add_other_facts(world)
    _add_groups(world)


def _add_state(world: World, row: Row, country: Entry, source: int) -> Entry:
    key = f"iso:{row['iso']}" if row["iso"] else f"province:{row['code']}"
    state = world.add(key, "district" if key == "iso:US-DC" else "state", row["name"], source, 0)
    state.lat, state.lon = number(row["lat"]), number(row["lon"])
    world.provinces[row["code"]] = state
    world.locate(state, [country], source)
    world.name(state, "alias", items(row["aliases"]))
    world.name(state, "foreign", filter(tables.is_latin, [row["local_name"]]))
    bare = _TYPE_WORDS.sub("", state.name)
    if country.key == "iso:US":
        state.region = None
        world.name(state, "alias", [f"{bare} state"] if state.kind == "state" else [])
    elif country.key == "iso:GB":
        world.tag(state, "nation")
    elif not _BEARINGS.fullmatch(bare):
        world.name(state, "alias", [bare])
    if country.key in ADDRESSED_BY_STATE:
        world.name(state, "code", [row["iso"][3:]])
        world.text(state, "code", [row["iso"][3:]], source)
    return state


def _add_borders(world: World) -> None:
    rows, source = tables.load("extracted/province_borders", world)
    unknown = set(world.provinces.values())
    for row in rows:
        state = world.provinces[row["code"]]
        unknown.discard(state)
        # The outlines of two countries can touch where no border runs, so the countries' own table decides.
        abroad = world.linked(state.country, "borders") if state.country else []
        world.border(state, [it for it in abroad if it.key.removeprefix("iso:") in items(row["borders"])], source)
        world.border(state, [world.provinces[code] for code in items(row["borders"]) if "." in code], source)
    world.tags["borders_unknown"] = unknown


def _add_us_facts(world: World) -> None:
    rows, source = tables.load("compiled/us_states", world)
    for row in rows:
        for state in world.places(row["code"]):
            _measure(world, state, row, source)
            world.measure(state, "statehood", number(row["statehood_order"]), source)
            world.name(state, "code", items(row["abbreviations"]))
            world.name(state, "alias", items(row["nicknames"]))
            world.text(state, "nickname", items(row["nicknames"]), source)
            world.demonyms(state, row["demonym"], source)
            if state.kind == "state":
                world.tag(state, "us_state")


def _add_other_facts(world: World) -> None:
    rows, source = tables.load("compiled/state_facts", world)
    for row in rows:
        for state in world.places(row["code"]):
            if row["name"]:
                world.rename(state, row["name"])
            world.name(state, "alias", [alias for alias in items(row["aliases"]) if not _is_abbreviation(alias)])
            world.name(state, "code", filter(_is_abbreviation, items(row["aliases"])))
            _measure(world, state, row, source)


def _is_abbreviation(name: str) -> bool:
    return len(name) <= 3


def _measure(world: World, state: Entry, row: Row, source: int) -> None:
    world.measure(state, "population", number(row["population"]), source)
    world.measure(state, "area", number(row["area_km2"]), source)


def _add_groups(world: World) -> None:
    tabled = [tables.load(table, world) for table in ("compiled/groups", "extracted/subregions")]
    for row, source in ((row, source) for rows, source in tabled for row in rows):
        group = world.add(
            f"group:{slug(row['name'])}", "group", row["name"], source, float(row.get("fame", SUBREGION_FAME))
        )
        world.name(group, "alias", items(row["aliases"]))
        world.demonyms(group, row.get("demonym", ""), source)
        members = world.places(row["members"])
        for member in members:
            world.link(member, "in", [group], source)
        for measure in ("population", "area"):
            values = [world.value(member, measure) for member in members]
            if all(value or member.kind == "territory" for member, value in zip(members, values, strict=True)):
                total = sum(filter(None, values))
                world.measure(group, measure, total, world.measures[measure][members[0]][1])
        # A group lies in what holds all of its members: New England in the US, Scandinavia in Europe.
        shared = set.intersection(*(set(world.linked(member, "in")) for member in members))
        world.locate(group, sorted((it for it in shared if it.kind != "group"), key=lambda it: it.id), source)
