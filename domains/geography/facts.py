"""Where geography's facts lie in the knowledge base."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from assistant import Across, Kind, Measure, Position, Relation, Rows, words

NATIONS = words("country territory")
STATES = words("state district")
TOWNS = words("city town borough")
WATERS = words("sea ocean lake")
SIGHTS = words("landmark park waterfall")
SPOTS = TOWNS | SIGHTS | words("mountain point airport")
STRETCHES = words("river lake range desert island region road line")
AREAS = NATIONS | STATES | words("continent group")
PLACES = AREAS | SPOTS | STRETCHES | WATERS
PEOPLED = AREAS | TOWNS | words("island")
UNITED_STATES = "iso:US"
EQUATOR, PRIME_MERIDIAN = "line:equator", "line:prime-meridian"
PARALLELS = {  # the latitudes of the other lines
    "line:arctic-circle": 66.56,
    "line:tropic-of-cancer": 23.44,
    "line:tropic-of-capricorn": -23.44,
    "line:antarctic-circle": -66.56,
}


@cache
def kind(name: str, *also: str) -> Kind:
    rows = Rows("things", ("id",), {"kind": (name, *also) if also else name}, (f"kind:{name}",))
    return Kind(name, rows, frozenset((name, *also)))


def tagged(tag: str, kinds: Iterable[str]) -> Kind:
    return Kind(tag, Rows("tags", ("thing",), {"tag": tag}, (f"tag:{tag}",)), frozenset(kinds))


def linked(relation: str) -> Rows:
    return Rows("links", ("subject", "object"), {"relation": relation}, (f"relation:{relation}",), "source")


def measure(name: str, unit: str | None = None) -> Measure:
    return Measure(name, Rows("measures", ("thing", "value"), {"measure": name}, (f"measure:{name}",), "source"), unit)


def text(name: str) -> Measure:
    return Measure(
        name, Rows("texts", ("thing", "value"), {"attribute": name}, (f"text:{name}",), "source"), type="text"
    )


CITY, COUNTRY, STATE, CONTINENT = map(kind, ("city", "country", "state", "continent"))
US_STATE = tagged("us_state", ["state"])
NATIONAL_CAPITAL, STATE_CAPITAL = tagged("national_capital", ["city"]), tagged("state_capital", ["city", "town"])
LANDLOCKED = tagged("landlocked", NATIONS | STATES)
COASTAL = tagged("coastal", NATIONS | STATES)  # unknown for a place with neither tag
MAJOR = tagged("major", TOWNS | words("river lake airport"))
FEDERAL_TERRITORY = tagged("federal_territory", ["state"])
NATION = tagged("nation", ["state"])
NATIONAL_PARK = tagged("national_park", ["park"])
ARCHIPELAGO = tagged("archipelago", ["island"])
MAIN_AIRPORT = tagged("main_airport", ["airport"])  # where the best-connected one is not the main one
AIRPORT = tagged("scheduled", ["airport"])
SIGHT = kind("landmark", "park", "waterfall")
# Renamed, since the notation tells kinds apart by name alone.
SALT_WATER = replace(kind("sea", "ocean"), name="salt_water")
BODY_OF_WATER = replace(kind("sea", "ocean", "lake"), name="body_of_water")
POINT = Kind(
    "point",
    Rows("links", ("subject",), {"relation": ("highest_point", "lowest_point")}, ("kind:point",)),
    words("point mountain"),
)

POPULATION, AREA, DENSITY = measure("population"), measure("area", "km2"), measure("density", "per_km2")
LENGTH, ELEVATION, HEIGHT = measure("length", "km"), measure("elevation", "m"), measure("height", "m")
METRO_POPULATION, PLUGS, VOLTAGE = measure("metro_population"), text("plugs"), text("voltage")
DEPTH, STATEHOOD = measure("depth", "m"), measure("statehood")
LATITUDE = Measure("latitude", Rows("things", ("id", "lat"), source="source"), "°")
LONGITUDE = Measure("longitude", Rows("things", ("id", "lon"), source="source"), "°")
CALLING_CODE, DRIVING_SIDE, CODE = text("calling_code"), text("driving_side"), text("code")
DEMONYM, NICKNAME = text("demonym"), text("nickname")
POSITION = Position("position", Rows("things", ("id", "lat", "lon")), "km")

IN = Relation(
    "in",
    [linked("in")],
    [
        (SPOTS | STRETCHES, AREAS),
        (SPOTS, ["island", "region"]),
        (SIGHTS | {"airport", "borough"}, ["city"]),
        (STATES, NATIONS | {"continent", "group"}),
        (NATIONS, ["continent", "group"]),
        (["mountain"], ["range"]),
        (["island", "sea"], ["sea", "ocean"]),
        (["island"], ["island"]),
    ],
    crowded=True,
)
URBAN_POPULATION = Across("sum", POPULATION, IN.inverse, CITY)
THROUGH = Relation("through", [linked("in")], [(["river", "road", "range", "desert", "line"], AREAS)], crowded=True)
BORDERS = Relation(
    "borders", [linked("borders")], [(NATIONS | STATES, NATIONS | STATES), (WATERS, AREAS - {"group"})], symmetric=True
)
ON = Relation("on", [linked("on")], [(["city"], ["river", "lake"])])
FLOWS_INTO = Relation("flows_into", [linked("flows_into")], [(["river"], WATERS | {"river"})])
CAPITAL = Relation("capital", [linked("capital")], [(["city", "town"], NATIONS | STATES)])
CURRENCY = Relation("currency", [linked("currency")], [(["currency"], NATIONS)])
LANGUAGE = Relation("language", [linked("language")], [(["language"], NATIONS)])
HIGHEST_POINT = Relation("highest_point", [linked("highest_point")], [(["mountain", "point"], AREAS)])
LOWEST_POINT = Relation("lowest_point", [linked("lowest_point")], [(["point"], AREAS)])
DEPENDENCY = Relation("dependency", [linked("dependency")], [(["territory"], ["country"])])
LONGEST_RIVER = Relation("longest_river", [linked("longest_river")], [(["river"], NATIONS | STATES)])
BASED_IN = Relation("based_in", [linked("based_in")], [(["airline"], NATIONS)])

_INSIDE_A_COUNTRY = STATES | SPOTS | words("island region")
_COUNTRY_OF = Rows("things", ("id", "country"))
LOCAL_CURRENCY = Relation(
    "local_currency", [linked("currency"), _COUNTRY_OF.reversed()], [(["currency"], _INSIDE_A_COUNTRY)]
)
LOCAL_LANGUAGE = Relation(
    "local_language", [linked("language"), _COUNTRY_OF.reversed()], [(["language"], _INSIDE_A_COUNTRY)]
)
IN_A_COUNTRY = NATIONS | _INSIDE_A_COUNTRY

_SERVED = TOWNS | SIGHTS | words("island region")
_SERVES, _NONSTOP, _FLIES_TO = linked("serves"), linked("nonstop"), linked("flies_to")
SERVES = Relation("serves", [_SERVES], [(["airport"], _SERVED)])
FLIES_TO = [
    Relation("flies_to", [_FLIES_TO], [(["airline"], ["airport"])]),
    Relation("flies_to_place", [_FLIES_TO, _SERVES], [(["airline"], _SERVED)]),
    Relation("flies_into", [_FLIES_TO, linked("in")], [(["airline"], STATES | NATIONS)]),
]
# From where one can fly nonstop, to where.
NONSTOP = [
    Relation("nonstop", [_NONSTOP], [(["airport"], ["airport"])]),
    Relation("nonstop_from_place", [_SERVES.reversed(), _NONSTOP], [(_SERVED, ["airport"])]),
    Relation("nonstop_to_place", [_NONSTOP, _SERVES], [(["airport"], ["city"])]),
    Relation("nonstop_between_places", [_SERVES.reversed(), _NONSTOP, _SERVES], [(["city"], ["city"])]),
    Relation("nonstop_into", [_SERVES.reversed(), _NONSTOP, linked("in")], [(["city"], STATES | NATIONS)]),
]
