"""The highest and lowest points of continents, countries and states."""

import re
from collections import defaultdict

from kb.query.spelling import index_key
from kb.world.build import tables
from kb.world.build.draft import Entry
from kb.world.build.tables import Row, number
from kb.world.build.world import World, slug

POINT_FAME = 3.0
SAME_SUMMIT_METRES = 60  # sources differ by this much on one mountain's height

_WHEREABOUTS = re.compile(r"^(?:near|Volc[aá]n|Nevado) | on (?!the\b).*")
_GENERIC_WORDS = re.compile(r"\b(?:mt|mont|monte|cerro|pico|pik|peak|gora|gunung|jebel|jabal|kuh e|de)\b| ")


def add(world: World) -> None:
    world.limits["kind:point"] = "the highest and lowest points of continents, countries and some states"
    mountains = defaultdict(list)
    for mountain in world.of_kind("mountain"):
        for name in world.names(mountain):
            mountains[_GENERIC_WORDS.sub("", name)].append(mountain)

    rows: dict[Entry, tuple[Row, int]] = {}
    for table in ("extracted/factbook", "compiled/extremes", "corrections/extremes"):  # a later table wins
        listed, source = tables.load(table, world)
        rows.update((place, (row, source)) for row in listed for place in world.places(row["code"]))
    listed, source = tables.load("corrections/continents", world)
    rows.update((world.continents[row["code"]], (row, source)) for row in listed)

    for place, (row, source) in rows.items():
        for relation, end in (("highest_point", "high"), ("lowest_point", "low")):
            name, elevation = row[f"{end}_name"], number(row[f"{end}_m"])
            if name and elevation is not None:
                summit = _mountain(world, mountains, name, elevation, place) if end == "high" else None
                point = summit or _point(world, name, elevation, place, source)
                world.link(point, relation, [place], source)
                world.link(point, "in", [place], source)


def _mountain(
    world: World, mountains: dict[str, list[Entry]], name: str, elevation: float, place: Entry
) -> Entry | None:
    """The mountain of that name and about that height."""
    spellings = (name, _WHEREABOUTS.sub("", name), *re.split(" on |/", name))
    for spelling in spellings:
        for mountain in mountains.get(_GENERIC_WORDS.sub("", index_key(spelling)), ()):
            if abs((world.value(mountain, "elevation") or 0) - elevation) <= SAME_SUMMIT_METRES:
                return mountain
    return None


def _point(world: World, name: str, elevation: float, place: Entry, source: int) -> Entry:
    """A sea shore is a point of each place anew; Death Valley is one point for its state, country and continent."""
    if elevation != 0:
        for relation in ("highest_point", "lowest_point"):
            for point in world.links[relation]:
                if point.name == name and world.value(point, "elevation") == elevation and _nested(point, place):
                    if place.country is point.country is not None:
                        world.locate(point, [place], source)
                    return point
    key = f"point:{slug(name)}:{place.key.partition(':')[2]}"
    point = world.add(key, "point", name[0].upper() + name[1:], source, POINT_FAME)
    world.locate(point, [place], source)
    world.measure(point, "elevation", elevation, source)
    return point


def _nested(point: Entry, place: Entry) -> bool:
    return place.kind == "continent" or place.country is point.country
