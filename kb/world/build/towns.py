"""GeoNames' towns of 1,000 people or more, their boroughs, and the capitals among them."""

import re
from collections import Counter
from functools import cache
from itertools import islice
from math import log10
from typing import NamedTuple

from kb.query.spelling import index_key, name_key
from kb.world.build import countries, tables
from kb.world.build.draft import Entry
from kb.world.build.gazetteer import SIZEABLE_POPULATION, Town, read_towns
from kb.world.build.tables import items, number
from kb.world.build.world import ADDRESSED_BY_STATE, COUNTRY_KINDS, World, region_name

SMALLEST = 1000
MAJOR_POPULATION = 150_000
KNOWN_POPULATION = 20_000
WORLD_CITY_POPULATION = 500_000  # from here up, and for a capital, by its names in other scripts
UNKNOWN_POPULATION_FAME = 2.8
NAMES_LIFT = 0.2  # for each tenfold of names in other languages: the world has names for the towns that it talks of
ENGLISH_SPEAKING_LIFT = 0.15
ENGLISH_SPEAKING = ("US", "GB", "CA", "AU", "NZ", "IE")
BOROUGH_DISCOUNT = 0.3
CITYS_LEAD_OVER_A_BOROUGH = 0.8

_MACRONS = str.maketrans("āēīōūĀĒĪŌŪ", "aeiouAEIOU")  # English drops those that only transliterate
# How they are typed on a keyboard that lacks them: Fuessen, Aalborg, Tromsoe.
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_WRITTEN_WITH_DIGRAPHS = ("AT", "CH", "DE", "DK", "FI", "LI", "LU", "NO", "SE")
_WRITTEN_WITH_MACRONS = ("LT", "LV", "NZ")
_QUALIFIER = re.compile(r"[ -](?:am|an der|im|upon|on)[ -].*| \(.*|-(?:si|shi)$")  # Frankfurt am Main
_CLIPPABLE = re.compile(r" (?:de|del|do|da|di|dos|das) .*| City$")  # Rio de Janeiro
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u3040-\ud7af].")
_URBAN_AREAS = {"New Delhi": "Delhi", "Kitakyushu-Fukuoka": "Fukuoka", "West Yorkshire": "Leeds"}
_ONLY_A_WORD = ("Ciudad", "Puerto", "Villa", "Playa", "Mar", "Juiz", "Foz", "Duque", "Campos")


def add(world: World) -> None:
    world.limits["kind:city"] = f"towns of {SMALLEST:,} or more"
    world.limits["kind:borough"] = "boroughs and neighbourhoods of larger cities"
    known = _add_towns(world)
    _correct_populations(world)
    _mark_boroughs(world)
    _add_english_names(world)
    _add_national_capitals(world)
    _add_state_capitals(world)
    _describe_states_by_their_towns(world)
    _add_foreign_names(world, known)
    _add_elevations(world)
    _add_metro_areas(world)
    _tag_major(world)


class _Address(NamedTuple):
    """What all the towns of one province have in common."""

    state: Entry | None
    country: Entry
    region: str | None
    containers: dict[Entry, int]


def _add_towns(world: World) -> list[Town]:
    """Gives the records of the known ones."""

    @cache
    def address_of(code: str, province: str) -> _Address | None:
        state, country = world.provinces.get(f"{code}.{province}"), world.entries.get(f"iso:{code}")
        if country is None:
            return None
        return _Address(state, country, region_name(state, country), {state or country: world.geonames})

    records = read_towns()
    known = [record for record in records if record.population >= KNOWN_POPULATION]
    figure = cache(lambda population: (population, world.geonames))  # towns of one size share it, which saves 10 MB
    records.reverse()
    while records:  # each gives up its memory to the next town
        record = records.pop()
        if address := address_of(record.countrycode, record.admin1code):
            town = _add_town(world, record, address)
            if record.population:
                world.measures["population"][town] = figure(record.population)
    return known


def _add_town(world: World, record: Town, address: _Address) -> Entry:
    code, name, population = record.countrycode, record.name, record.population
    if not name.isascii() and code not in _WRITTEN_WITH_MACRONS:
        name = name.translate(_MACRONS)
    fame = max(log10(population or 1), UNKNOWN_POPULATION_FAME)
    fame += NAMES_LIFT * (log10(record.name_count + 10) - 1.5)
    fame += ENGLISH_SPEAKING_LIFT if code in ENGLISH_SPEAKING else 0
    town = world.add(f"geonames:{record.geonameid}", "city", name, world.geonames, fame)
    town.lat, town.lon, town.timezone = record.latitude, record.longitude, record.timezone
    town.state, town.country, town.region, world.links["in"][town] = address
    world.towns_by_name[town.spelling] += (town,)
    world.towns_within[address.country].append(town)
    if address.state:
        world.towns_within[address.state].append(town)
    if not name.isascii() and code in _WRITTEN_WITH_DIGRAPHS:
        world.name(town, "alias", [name.lower().translate(_DIGRAPHS)])
    if " / " in name and "(" not in name:
        world.name(town, "alias", name.split(" / "))
    if population >= KNOWN_POPULATION and _QUALIFIER.search(name):
        world.name(town, "alias", [_QUALIFIER.sub("", name)])
    if population >= SIZEABLE_POPULATION and code != "US" and (clipped := _CLIPPABLE.sub("", name)) not in _ONLY_A_WORD:
        world.name(town, "short", [clipped] if clipped != address.country.name else [])
    return town


def _correct_populations(world: World) -> None:
    rows, source = tables.load("corrections/towns", world)
    disordered: set[Entry] = set()
    for row in rows:
        for town in world.towns(row["towns"]):
            listed, _ = world.measures["population"].pop(town, (SMALLEST, source))
            world.measure(town, "population", number(row["population"]), source)
            town.fame += log10((number(row["population"]) or SIZEABLE_POPULATION / 10) / listed)
            disordered.update(filter(None, (town.state, town.country)))
    for place in disordered:
        world.towns_within[place].sort(key=world.population, reverse=True)


def _mark_boroughs(world: World) -> None:
    rows, source = tables.load("extracted/boroughs", world)
    for row in rows:
        city = world.entries.get(f"geonames:{row['city']}")
        for borough in (world.entries.get(f"geonames:{part}") for part in items(row["boroughs"])):
            if city and borough:
                borough.kind = "borough"
                borough.fame = min(borough.fame - BOROUGH_DISCOUNT, city.fame - CITYS_LEAD_OVER_A_BOROUGH)
                world.link(borough, "in", [city], source)


def _add_english_names(world: World) -> None:
    for row in tables.read("compiled/city_names"):
        for town in world.towns(row["city"]):
            if row["english_name"]:
                world.rename(town, row["english_name"])
            world.name(town, "alias", items(row["names"]))
            for name in (town.name, *items(row["names"])):
                namesakes = *world.towns_by_name[key := index_key(name)], town
                world.towns_by_name[key] = tuple(sorted(namesakes, key=world.population, reverse=True))


def _add_national_capitals(world: World) -> None:
    table = countries.corrected_countries(world)
    for code, row in table.rows.items():
        country = world.entries[f"iso:{code}"]
        capitals = world.towns("|".join(f"{name}/{code}" for name in items(row["capital"])))
        for capital in capitals:
            _make_capital(world, capital, country, table.source(code, "capital", world.geonames))
            if country.kind == "country":
                world.tag(capital, "national_capital")
        if capitals:
            country.timezone = capitals[0].timezone


def _add_state_capitals(world: World) -> None:
    capitals: dict[Entry, tuple[Entry, int]] = {}
    older = world.source("GeoNames", "CC BY 4.0", "2020")
    for row in tables.read("extracted/provinces"):
        if (town := world.entries.get(f"geonames:{row['capital']}")) and town.state:
            capitals[town.state] = (town, older)
    rows, source = tables.load("compiled/state_facts", world)
    for row in rows:
        for state in world.places(row["code"]) if row["capital"] else ():
            name = items(row["capital"])[0].partition("/")[0]
            # Chandigarh is the capital of two states, and lies in neither.
            found = world.town(name, state) or world.town(name, state.country)
            if found or state not in capitals:  # else GeoNames has it, under another spelling
                capitals.update((state, (town, source)) for town in world.found(found, f"{name}/{row['code']}"))
    for state, (town, source) in capitals.items():
        if town.kind == "city":
            _make_capital(world, town, state, source)
            state.timezone = town.timezone
            if state in world.tags["us_state"]:
                world.tag(town, "state_capital")


def _make_capital(world: World, town: Entry, place: Entry, source: int) -> None:
    town.kind = "city"
    world.link(town, "capital", [place], source)


def _describe_states_by_their_towns(world: World) -> None:
    corrected = {thing for attribute, thing, _ in world.texts if attribute == "timezone"}
    for state in world.provinces.values():
        towns = world.towns_within[state]
        if towns and not state.timezone:
            state.timezone = towns[0].timezone
        # A lone town in another zone is as a rule a slip, or lies on the border.
        zones = [zone for zone, count in Counter(town.timezone for town in towns).items() if count > 1]
        if state.id not in corrected:
            world.text(state, "timezone", filter(None, (state.timezone, *zones)), world.geonames)


def _add_foreign_names(world: World, known: list[Town]) -> None:
    """Not those that are the very name of a known place: GeoNames has many a "Paris of the East" as "Paris"."""
    sizeable = [record for record in known if record.population >= SIZEABLE_POPULATION]
    taken = {name_key(record.name) for record in known}
    taken |= {name_key(place.name) for place in world.of_kind("continent", "country", "territory", "state", "group")}
    for record in sizeable:
        if town := world.entries.get(f"geonames:{record.geonameid}"):
            names = record.other_names()
            world.name(town, "foreign", {name_key(name) for name in names if _is_a_real_name(name)} - taken)
            if record.population >= WORLD_CITY_POPULATION or town in world.tags["national_capital"]:
                world.name(town, "foreign", filter(_OTHER_SCRIPT.match, names))


def _is_a_real_name(name: str) -> bool:
    """GeoNames writes codes in capitals, and machine transliterations in lower case."""
    return len(name) > 3 and name[0].isupper() and not name.isupper() and name.count(" ") < 3 and tables.is_latin(name)


def _add_elevations(world: World) -> None:
    rows, source = tables.load("extracted/elevations", world)
    for row in rows:
        towns = filter(None, (world.entries.get(f"geonames:{number}") for number in items(row["towns"])))
        world.measures["elevation"].update(dict.fromkeys(towns, (float(row["elevation_m"]), source)))


def _add_metro_areas(world: World) -> None:
    """An area that is named after several cities, like Dallas-Fort Worth, goes to the first."""
    rows, source = tables.load("extracted/urban_areas", world)
    for row in rows:
        country = world.entries.get(f"iso:{row['code']}")
        name = _URBAN_AREAS.get(row["city"], row["city"])
        found = world.town(name, country) or world.town(re.split("[-/]", name)[0], country)
        if found and found.kind == "city":
            world.measure(found, "metro_population", float(row["population"]), source)
    rows, source = tables.load("compiled/metro_areas", world)
    for row in rows:
        for town in world.towns(row["city"]):
            world.measure(town, "metro_population", float(row["population"]), source)


def _tag_major(world: World) -> None:
    """Few countries' provinces count: the largest town of a district of Malta is no major city."""
    major = world.tags["major"]
    major.update(world.tags["national_capital"], world.tags["state_capital"])
    people, places = world.measures["population"], set[Entry]()
    major.update(it for it, (count, _) in people.items() if count >= MAJOR_POPULATION and it.kind == "city")
    for place, towns in world.towns_within.items():
        if place.kind in COUNTRY_KINDS or (place.country and place.country.key in ADDRESSED_BY_STATE):
            major.update(islice((town for town in towns if town.kind == "city"), 1))
            places.add(place)
    for capital, seats in world.links["capital"].items():
        if places.intersection(seats, (capital.state, capital.country)):
            major.add(capital)
