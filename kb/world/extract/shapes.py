"""The outlines of areas and waters and the courses of rivers, from Natural Earth, by the keys of our own things."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import shapefile
import shapely
from shapely.geometry import shape

from kb.query.spelling import name_key
from kb.world.build.assemble import assemble
from kb.world.build.draft import Entry
from kb.world.build.world import World
from kb.world.shapes import FILE, STEPS_PER_DEGREE

LEAST_FAME_OF_A_STATE = 5.0
# In degrees: a long outline may stray further from the truth than a short one.
FINEST, COARSEST, SHARE_OF_EXTENT = 0.01, 0.05, 0.004
STRAY_DEGREES = 0.5  # how far from the places that it is said to lie in a namesake may be

_LAYERS = {
    "10m_rivers_lake_centerlines": ("river",),
    "10m_lakes": ("lake",),
    "10m_geography_marine_polys": ("sea", "ocean", "lake"),
    "10m_geography_regions_polys": ("island", "desert", "range", "continent"),
}
_TERRITORIES = dict.fromkeys(("Bonaire", "Saba", "St. Eustatius"), "Caribbean Netherlands") | dict.fromkeys(
    ("Svalbard", "Jan Mayen"), "Svalbard and Jan Mayen"
)
_GENERIC = re.compile(r"\b(?:lake|lago|lac|river|rio|mountains|mts|range|desert|island|isle|of|the|de|di)\b| ")
# Natural Earth names these by their stretches or halves.
_PARTS = {
    "Nile": "White Nile|Mountain Nile|Albert Nile|Victoria Nile|Bahr el Jebel|Damietta Branch|Rosetta Branch",
    "Yangtze": "Chang Jiang|Jinsha|Tongtian",
    "Yellow": "Huang",
    "Yenisei": "Yenisey",
    "Mekong": "Lancang",
    "Congo": "Lualaba",
    "Danube": "Donau",
    "Rhine": "Rhein|Rhin|Waal",
    "Tagus": "Tajo|Tejo",
    "Douro": "Duero",
    "Euphrates": "Firat|Al Furat",
    "Tigris": "Dicle",
    "Brahmaputra": "Yarlung|Dihang",
    "Red River of the South": "Red",
    "Red River of the North": "Red",
    "Pacific Ocean": "North Pacific Ocean|South Pacific Ocean",
    "Atlantic Ocean": "North Atlantic Ocean|South Atlantic Ocean",
}


def extract(natural_earth: Path) -> None:
    world = assemble(lambda *_: None)
    found = _administrative(world, natural_earth)
    for layer, kinds in _LAYERS.items():
        named = defaultdict(list)
        for fields, geometry in _read(natural_earth, layer):
            for name in {_bare(fields.get(field) or "") for field in ("name", "name_en", "name_alt")} - {""}:
                named[name].append(geometry)
        for entry in world.of_kind(*kinds):
            names = [entry.name, *_PARTS.get(entry.name, "").split("|")]
            parts = [part for name in names for part in named[_bare(name)] if _is_there(world, entry, part, found)]
            if parts:
                found[entry] = shapely.union_all(parts)
    _add_unlisted_waters(world, found, natural_earth)
    for sea in world.of_kind("sea"):  # Natural Earth's seas leave out the lesser seas within them
        for whole in world.linked(sea, "in"):
            if whole.kind == "sea" and sea in found and whole in found:
                found[whole] = shapely.union_all([found[whole], found[sea]])
    lines = ["# Source: Natural Earth, public domain. Written by `python -m kb.world.extract`."]
    for entry, geometry in sorted(found.items(), key=lambda item: item[0].key):
        if entry.kind != "state" or entry.fame >= LEAST_FAME_OF_A_STATE:
            lines.append("\t".join([entry.key, *_encoded(geometry)]))
    FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _add_unlisted_waters(world: World, found: dict[Entry, Any], natural_earth: Path) -> None:
    """A strait or bay that we do not name joins the sea that it opens widest to, so that no coast is left out."""
    seas = [sea for sea in world.of_kind("sea", "ocean") if sea in found]
    waters = [water for _, water in _read(natural_earth, "10m_geography_marine_polys")]
    for _ in range(2):  # a fjord may open to a strait
        for water in waters:
            near = [sea for sea in seas if shapely.dwithin(found[sea], water, FINEST)]
            if near and not any(found[sea].contains(water.representative_point()) for sea in near):
                margin = water.buffer(FINEST, quad_segs=1)
                host = max(near, key=lambda sea: margin.intersection(found[sea]).area)
                found[host] = shapely.union_all([found[host], water])


def _administrative(world: World, natural_earth: Path) -> dict[Entry, Any]:
    """Countries are put together from their provinces, so that France's overseas regions are things of their own."""
    parts = defaultdict(list)
    nations = {nation.name: nation for nation in world.tags["nation"]}
    territories = {territory.name: territory for territory in world.of_kind("territory")}
    for fields, geometry in _read(natural_earth, "10m_admin_1_states_provinces_lakes"):
        names = (fields["geonunit"], fields["name_en"], _TERRITORIES.get(fields["name"], ""))
        overseas = next(filter(None, map(territories.get, names)), None)
        country = overseas or world.entries.get(f"iso:{fields['iso_a2']}")
        state = nations.get(fields["geonunit"]) or world.entries.get(f"iso:{fields['iso_3166_2']}")
        for place in filter(None, (country, state)):
            parts[place].append(geometry)
    whole = {place: shapely.union_all(pieces) for place, pieces in parts.items()}
    return {place: outline for place, outline in whole.items() if place.kind != "state" or _holds(outline, place)}


def _holds(outline: Any, place: Entry) -> bool:
    """False where a code has passed to another province since the outlines were drawn."""
    return place.lat is not None and bool(outline.distance(shapely.Point(place.lon, place.lat)) < STRAY_DEGREES)


def _is_there(world: World, entry: Entry, geometry: Any, outlines: dict[Entry, Any]) -> bool:
    if entry.kind in ("ocean", "continent"):
        return bool(geometry.area > 100)
    if entry.kind != "river":
        return _holds(geometry, entry) or bool(geometry.envelope.contains(shapely.Point(entry.lon, entry.lat)))
    places = [place for place in world.linked(entry, "in") if place in outlines and place.kind != "continent"]
    states = [place for place in places if place.kind == "state"]
    narrowest = [place for place in places if not any(state.country is place for state in states)]
    return any(shapely.dwithin(geometry, outlines[place], 0.05) for place in narrowest)


def _read(natural_earth: Path, layer: str) -> Iterator[tuple[dict[str, Any], Any]]:
    with shapefile.Reader(next(natural_earth.rglob(f"ne_{layer}.shp"))) as reader:
        for item in reader.iterShapeRecords():
            if item.shape.points:
                fields = {name.lower(): value for name, value in item.record.as_dict().items()}
                yield fields, shapely.make_valid(shape(item.shape.__geo_interface__))


def _bare(name: str) -> str:
    return _GENERIC.sub("", name_key(name))


def _encoded(geometry: Any) -> Iterator[str]:
    """Each ring or line as steps in latitude and longitude. Specks are left out, unless they are all that there is."""
    is_area = geometry.area > 0
    parts = shapely.get_parts(shapely.get_parts(geometry if is_area else shapely.line_merge(geometry)))
    west, south, east, north = max(parts, key=lambda part: part.length).bounds
    tolerance = min(max(SHARE_OF_EXTENT * max(east - west, north - south), FINEST), COARSEST)
    speck = min(2 * tolerance**2, max(part.area for part in parts) / 20)
    for part in parts:
        rings = shapely.get_rings(part.simplify(tolerance)) if is_area else [part.simplify(FINEST)]
        for ring in rings:
            if not is_area or shapely.Polygon(ring).area >= speck:
                points = [(round(lat * STEPS_PER_DEGREE), round(lon * STEPS_PER_DEGREE)) for lon, lat in ring.coords]
                steps = ((lat - before[0], lon - before[1]) for before, (lat, lon) in pairwise([(0, 0), *points]))
                yield " ".join(f"{north} {east}" for north, east in steps)
