"""Seas, lakes, rivers, mountains, islands, deserts, landmarks and holiday regions, from the model-compiled tables."""

import re
from collections.abc import Iterator

from kb.query.spelling import index_key
from kb.world.build import airports, tables
from kb.world.build.draft import Entry
from kb.world.build.feature_names import variants
from kb.world.build.tables import Row, items, number
from kb.world.build.world import ADDRESSED_BY_STATE, COUNTRY_KINDS, World, slug
from kb.world.globe import great_circle_km
from kb.world.shapes import shape_of

SHORE_KM = 1.5  # how far outside an island's rough outline its ports may lie
SHORE_DEGREES = 0.1  # the same at most, for a first look
SAME_VILLAGE_KM = 10
LEAST_SHARE_OF_A_TWIN = 0.85  # of a state's area, that an island of its name covers: Hawaii's does not
# Each table and the kind of its rows, unless they state one.
TABLES = {
    "seas": "sea",
    "lakes": "lake",
    "rivers": "river",
    "ranges": "range",
    "mountains": "mountain",
    "deserts": "desert",
    "islands": "island",
    "landmarks": "landmark",
    "regions": "region",
    "lines": "line",
}
MEASURES = {
    "area_km2": "area",
    "depth_m": "depth",
    "elevation_m": "elevation",
    "height_m": "height",
    "length_km": "length",
    "population": "population",
}
MAJOR_FROM = {
    "river": ("length", 1000),
    "lake": ("area", 5000),
    "mountain": ("elevation", 4000),
    "island": ("area", 10_000),
}
LIMITS = {
    "kind:desert": "well-known deserts",
    "kind:group": "well-known groups of countries and states",
    "kind:island": "well-known islands",
    "kind:lake": "well-known lakes",
    "kind:landmark": "well-known landmarks",
    "kind:mountain": "well-known mountains",
    "kind:park": "well-known parks",
    "kind:range": "well-known mountain ranges",
    "kind:region": "well-known holiday regions and metropolitan areas",
    "kind:river": "well-known rivers",
    "kind:sea": "well-known seas, gulfs and straits",
    "kind:waterfall": "well-known waterfalls",
    "relation:flows_into": "well-known rivers",
    "relation:on": "well-known cities on well-known rivers and lakes",
    "tag:archipelago": "well-known archipelagos",
    "tag:national_park": "well-known national parks",
    "tag:volcano": "well-known volcanoes",
}
# Columns that name another feature: the relation to it, and the kinds that it may be.
REFERENCES = {
    "part_of": ("in", ("sea", "ocean")),
    "sea": ("in", ("sea", "ocean", "lake")),
    "range": ("in", ("range",)),
    "island": ("in", ("island",)),
    "group": ("in", ("island",)),
    "mouth": ("flows_into", ("sea", "ocean", "lake", "river")),
}


def add(world: World) -> None:
    world.limits.update(LIMITS)
    added = []
    for table, kind in TABLES.items():
        rows, source = tables.load(f"compiled/{table}", world)
        added += [(_add_feature(world, row.get("kind") or kind, row, source), row, source) for row in rows]
    rows, source = tables.load("compiled/villages", world)
    added += [(village, row, source) for row in rows if (village := _add_village(world, row, source))]
    by_name: dict[str, list[Entry]] = {}
    for feature, _, _ in added:
        by_name.setdefault(feature.name, []).append(feature)
    for feature, row, source in added:
        for column, (relation, kinds) in REFERENCES.items():
            for name in items(row.get(column, "")):
                namesakes = [it for it in by_name.get(name, ()) if it.kind in kinds and it is not feature]
                nearest = max(namesakes, key=lambda it: _shared_places(world, it, feature), default=None)
                world.link(feature, relation, world.found(nearest, f"{name} ({column} of {feature.name})"), source)
    rows, source = tables.load("compiled/longest_rivers", world)
    for row in rows:
        for river in world.found(world.entries.get(f"river:{slug(row['river'])}"), row["river"]):
            world.link(river, "longest_river", world.places(row["countries"]), source)
    for row in tables.read("compiled/sets"):
        for key in items(row["members"]):
            world.tags[row["tag"]].update(world.found(world.entries.get(key), key))
    _tag_landlocked_states(world)
    _put_on_islands(world, [feature for feature, _, _ in added])


def _add_village(world: World, row: Row, source: int) -> Entry | None:
    """Unless GeoNames has come to list it."""
    lat, lon = float(row["lat"]), float(row["lon"])
    namesakes = world.towns_by_name.get(index_key(row["name"]), ())
    if any(great_circle_km(lat, lon, town.lat or 0, town.lon or 0) < SAME_VILLAGE_KM for town in namesakes):
        return None
    village = world.add(f"village:{slug(row['name'])}", "city", row["name"], source, float(row["fame"]))
    village.lat, village.lon = lat, lon
    world.locate(village, world.places(row["within"]), source)
    village.timezone = _time_zone(world, village)
    world.measure(village, "elevation", number(row["elevation_m"]), source)
    return village


def _put_on_islands(world: World, features: list[Entry]) -> None:
    """Towns, peaks and sights, by the islands' outlines. What is on Sicily is also in the region of that name."""
    source = world.source("Natural Earth", "public domain", "2022")
    spots = [it for it in features if it.kind in ("mountain", "landmark", "park", "waterfall", "city")]
    for island in (it for it in features if it.kind == "island"):
        if outline := shape_of(island.key):
            south, west = (degrees - SHORE_DEGREES for degrees in outline.box[0])
            north, east = (degrees + SHORE_DEGREES for degrees in outline.box[1])
            places = [it for it in world.linked(island, "in") if it.kind in COUNTRY_KINDS]
            towns = [town for place in places for town in world.towns_in_box(place, south, north, west, east)]
            towns += [
                it
                for it in spots
                if it.country in places and south < (it.lat or 0) < north and west < (it.lon or 0) < east
            ]
            distances = outline.km_to_points([(town.lat or 0, town.lon or 0) for town in towns])
            for town, km in zip(towns, distances, strict=True):
                if km <= SHORE_KM:
                    world.link(town, "in", [island], source)
    for spot in spots:
        for island in [it for it in world.linked(spot, "in") if it.kind == "island"]:
            twin = world.twins.get(island)
            world.link(spot, "in", [*filter(None, [twin]), *_archipelagos(world, island)], source)


def _archipelagos(world: World, island: Entry) -> list[Entry]:
    return [it for it in world.linked(island, "in") if it.kind == "island"]


def _tag_landlocked_states(world: World) -> None:
    """The seas' shores name the states of a few countries only, so of other countries' nothing is known."""
    for state in world.provinces.values():
        if state.country and state.country.key in ADDRESSED_BY_STATE:
            is_coastal = any(water.kind in ("sea", "ocean") for water in world.linked(state, "borders"))
            world.tag(state, "coastal" if is_coastal else "landlocked")
    for country in world.of_kind(*COUNTRY_KINDS):
        if country not in world.tags["landlocked"]:
            world.tag(country, "coastal")
    world.tags["coastal"].update(world.tags["nation"])


def _shared_places(world: World, one: Entry, other: Entry) -> int:
    return len(set(world.linked(one, "in")) & set(world.linked(other, "in")))


def _add_feature(world: World, kind: str, row: Row, source: int) -> Entry:
    places = world.places(row.get("within", ""))
    twin = _administrative_twin(world, row, places) if kind in ("island", "region") else None
    if twin and kind == "region":  # Tuscany is one thing, not a region and a state
        feature = twin
        feature.fame = max(feature.fame, float(row["fame"]))
        world.name(feature, "alias", [row["name"]])
    else:
        feature = _add_new(world, kind, row, places, source)
        if twin:
            world.twins[feature] = twin
    world.name(feature, "alias", items(row["aliases"]))
    towns = world.towns(row.get("cities", ""))
    if kind in ("river", "lake"):
        for town in towns:
            world.link(town, "on", [feature], source)
    elif feature is not twin:
        for town in [*towns, *(world.towns_within[twin] if twin else ())]:
            world.link(town, "in", [feature], source)
    world.link(feature, "in", world.towns(row.get("city", "")), source)
    for airport in world.airports(row.get("airports", "")):
        airports.serve(world, airport, [feature], source)
    if kind in ("sea", "ocean", "lake"):
        shores = world.places(row.get("shores", "")) or places
        world.border(feature, {*shores, *filter(None, (shore.country for shore in shores))}, source)
    return feature


def _add_new(world: World, kind: str, row: Row, places: list[Entry], source: int) -> Entry:
    key = f"{kind}:{slug(row['name'])}"
    if key in world.entries:
        key = f"{key}:{slug(row['within'])}"
    feature = world.add(key, kind, row["name"], source, float(row["fame"]))
    feature.lat, feature.lon = number(row.get("lat", "")), number(row.get("lon", ""))
    world.locate(feature, places, source)
    feature.timezone = _time_zone(world, feature) if kind not in ("range", "desert", "line") else None
    for style, name in variants(kind, feature.name, items(row["aliases"]), feature.fame):
        world.name(feature, style, [name])
    if row.get("volcano"):
        world.name(feature, "alias", [f"{feature.name.removeprefix('Mount ')} volcano"])
    for column, measure in MEASURES.items():
        world.measure(feature, measure, number(row.get(column, "")), source)
    for tag in _tags(world, feature, row):
        world.tag(feature, tag)
    return feature


def _tags(world: World, feature: Entry, row: Row) -> Iterator[str]:
    yield from (tag for tag in ("volcano", "archipelago") if row.get(tag))
    if re.search(r"National Parks?\b", f"{feature.name} {row['aliases']}") and feature.kind == "park":
        yield "national_park"
    if feature.kind in MAJOR_FROM:
        measure, threshold = MAJOR_FROM[feature.kind]
        if (world.value(feature, measure) or 0) >= threshold:
            yield "major"


def _administrative_twin(world: World, row: Row, places: list[Entry]) -> Entry | None:
    """The state or country that is the same place as an island or region: Bali, Cuba, Tuscany."""
    countries = {place if place.kind in COUNTRY_KINDS else place.country for place in places}
    if len(countries) != 1:
        return None
    name = index_key(row["name"])
    for place in (*filter(None, countries), *(it for it in world.provinces.values() if it.country in countries)):
        if name in world.names(place, "alias"):
            area, own_area = world.value(place, "area"), number(row.get("area_km2", ""))
            if not (area and own_area) or own_area > LEAST_SHARE_OF_A_TWIN * area:
                return place
    return None


def _time_zone(world: World, feature: Entry) -> str | None:
    """That of the nearest town in its state or country."""
    lat, lon, place = feature.lat, feature.lon, feature.state or feature.country
    if lat is None or lon is None or place is None or not world.towns_within[place]:
        return None
    near = world.towns_in_box(place, lat - 0.5, lat + 0.5, lon - 1, lon + 1) or world.towns_within[place]
    if len({town.timezone for town in near}) == 1:
        return near[0].timezone
    return min(near, key=feature.km_from).timezone
