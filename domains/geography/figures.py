"""Geography's words for figures, and the adjectives that go by them."""

from assistant import Figure, Scale, words
from domains.geography import facts as f
from domains.geography import spelling

SURFACES = f.AREAS | f.WATERS | words("island desert park")
PEAKS = words("mountain point airport")
STRUCTURES = words("landmark waterfall")
LINES = words("river")
_CALLING_CODE = (
    "calling code|dialing code|dialling code|phone code|telephone code|country code|international code"
    "|isd code|idd code|dial code|phone prefix|dialing prefix|dialling prefix|country calling code|international prefix"
)
FIGURES = [
    Figure(
        "population|pop|populace|population size|population figure|population count",
        f.POPULATION,
        f.PEOPLED,
        counts="people|ppl|folks|inhabitants|residents|citizens|persons|humans",
        says="{thing} has about {figure} people",
        rough=True,
        patchy=["state", "island", "group"],
        also={"size": f.TOWNS},
    ),
    Figure(
        "metropolitan population|metro population|metro area population|metropolitan area population"
        "|urban area population",
        f.METRO_POPULATION,
        f.TOWNS,
        says="the metropolitan area of {thing} has about {figure} people",
        rough=True,
    ),
    Figure(
        "area|surface area|land area|land mass|landmass|land size|square mileage|land",
        f.AREA,
        SURFACES,
        patchy=["state", "lake", "sea", "park", "island"],
        also={"size": SURFACES},
        compares={">": "larger than {}", "<": "smaller than {}"},
    ),
    Figure("population density|density|density of population", f.DENSITY, f.PEOPLED - f.TOWNS, patchy=["state"]),
    Figure(
        "length",
        f.LENGTH,
        LINES,
        says="{thing} is {figure} long",
        compares={">": "longer than {}", "<": "shorter than {}"},
        also={"size": LINES},
    ),
    Figure(
        "elevation|altitude|height above sea level|elevation above sea level|altitude above sea level",
        f.ELEVATION,
        PEAKS | f.TOWNS,
        patchy=f.TOWNS,
        compares={">": "higher than {}", "<": "lower than {}"},
        also={"height|size": PEAKS},
    ),
    Figure("height", f.HEIGHT, STRUCTURES, says="{thing} is {figure} tall", patchy=STRUCTURES),
    Figure("depth", f.DEPTH, f.WATERS, says="{thing} is {figure} deep at its deepest", patchy=f.WATERS),
    Figure(
        "urban population",
        f.URBAN_POPULATION,
        f.STATES | f.NATIONS,
        rough=True,
        obscure=True,
    ),
    Figure(
        "latitude",
        f.LATITUDE,
        f.PLACES - LINES,
        obscure=True,
        compares={">": "north of {}", "<": "south of {}"},
        zero="the equator",
        signs=("N", "S"),
    ),
    Figure(
        "longitude",
        f.LONGITUDE,
        f.PLACES - LINES,
        obscure=True,
        compares={">": "east of {}", "<": "west of {}"},
        zero="the prime meridian",
        signs=("E", "W"),
    ),
    Figure("order of statehood", f.STATEHOOD, ["state"]),
    Figure(_CALLING_CODE, f.CALLING_CODE, f.IN_A_COUNTRY, is_text=True, also={"code": f.NATIONS}),
    Figure(
        "plug type|plug|socket|socket type|power plug|power socket|power outlet|outlet|electrical outlet|wall socket",
        f.PLUGS,
        f.IN_A_COUNTRY,
        says="{thing} uses plugs of type {figure}",
        is_text=True,
    ),
    Figure(
        "voltage|mains voltage|electricity|mains electricity",
        f.VOLTAGE,
        f.IN_A_COUNTRY,
        says="the mains in {thing} is {figure}",
        is_text=True,
    ),
    Figure(
        "driving side|side of the road",
        f.DRIVING_SIDE,
        f.IN_A_COUNTRY,
        says="{thing} drives on the {figure}",
        compares={"=": "driving on the {}"},
        is_text=True,
    ),
    Figure(
        "code|abbreviation|iso code|postal abbreviation|three letter code|two letter code",
        f.CODE,
        f.NATIONS | f.STATES | words("airport airline currency"),
        is_text=True,
        also={"airport code|iata code": ["airport", "airline"]},
    ),
    Figure(
        "demonym|nationality", f.DEMONYM, f.NATIONS | f.STATES, says="people from {thing} are {figure}", is_text=True
    ),
    Figure("nickname", f.NICKNAME, f.STATES, is_text=True),
    *spelling.FIGURES,
]
_LARGE, _SMALL = (
    "large/larger/largest|big/bigger/biggest|great/greater/greatest",
    "small/smaller/smallest|tiny/tinier/tiniest|little/littler/littlest",
)


def _towards(point: str) -> str:
    return (
        f"{point}erly/further {point}/{point}ernmost|far {point}/farther {point}/farthest {point}"
        f"|{point}ern/more {point}ern/furthest {point}"
    )


_POSITIONED = f.SPOTS | f.NATIONS | f.STATES | words("continent island")
SCALES = [
    Scale(_LARGE, _SMALL, f.AREA, SURFACES),
    Scale(_LARGE, _SMALL, f.POPULATION, f.TOWNS),
    Scale(_LARGE, _SMALL, f.POPULATION, f.AREAS, unlikely=True),
    Scale("populous|populated|inhabited|heavily populated", "", f.POPULATION, f.PEOPLED),
    Scale(
        "densely populated|dense/denser/densest|crowded",
        "sparsely populated|sparse/sparser/sparsest",
        f.DENSITY,
        f.AREAS,
    ),
    Scale("long/longer/longest", "short/shorter/shortest", f.LENGTH, LINES),
    Scale(_LARGE, _SMALL, f.LENGTH, LINES),
    Scale("high/higher/highest|tall/taller/tallest", "low/lower/lowest|short/shorter/shortest", f.ELEVATION, PEAKS),
    Scale("high/higher/highest", "low/lower/lowest", f.ELEVATION, f.TOWNS | PEAKS),
    Scale(_LARGE, _SMALL, f.ELEVATION, ["mountain"]),
    Scale("tall/taller/tallest|high/higher/highest", "short/shorter/shortest", f.HEIGHT, STRUCTURES),
    Scale("deep/deeper/deepest", "shallow/shallower/shallowest", f.DEPTH, f.WATERS),
    Scale(_towards("north"), _towards("south"), f.LATITUDE, _POSITIONED),
    Scale(_towards("east"), _towards("west"), f.LONGITUDE, _POSITIONED),
    Scale("new/newer/newest|young/younger/youngest", "old/older/oldest", f.STATEHOOD, ["state"]),
]
