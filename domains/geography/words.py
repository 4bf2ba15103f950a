"""Geography's vocabulary."""

from assistant import Across, Adjective, Figure, Link, Noun, Role, Scale, Thing, Vocabulary, words
from domains.geography import facts as f
from domains.geography import spelling
from domains.geography.facts import PEOPLED, kind, tagged

SURFACES = f.AREAS | f.WATERS | words("island desert park")
PEAKS = words("mountain point airport")
STRUCTURES = words("landmark waterfall")
LINES = words("river")
STATE_CAPITAL = tagged("state_capital", ["city", "town"])

_STATES_WITH_NAMESAKES = ("Georgia", "New York", "Washington")
_WITH_THE = words("river sea ocean desert range line")
_BARE_ENDINGS = ("Africa", "Asia", "Europe", "America", "nesia", "Canada", "England", "avia", "china")
_BUILT = ("Tower", "Building", "Canyon", "Canal", "Museum", "Memorial", "Monument", "House", "Reef", "Gate Bridge")
_BARE_GROUPS = ("NATO", "ASEAN", "BRICS", "Mercosur", "Benelux")
_PLURAL_NAMES = (
    "USA",
    "Schengen",
    "Caribbean",
    "Middle East",
    "Americas",
    "United ",
    "Netherlands",
    "Philippines",
    "Bahamas",
    "Maldives",
    "Gambia",
    "European Union",
)


def title(thing: Thing) -> str:
    if thing.kind == "river":
        return (
            f"the {thing.name}" if "River" in thing.name or thing.name.startswith("Rio ") else f"the {thing.name} River"
        )
    if thing.name.endswith((" Sound", " Bay")):
        return thing.name
    if thing.kind in _WITH_THE or (thing.kind != "airline" and thing.name.startswith(_PLURAL_NAMES)):
        return f"the {thing.name}"
    if thing.kind == "currency":
        return f"the {thing.name.replace('Euro', 'euro')}"
    if thing.kind == "group" and not thing.name.endswith(_BARE_ENDINGS) and thing.name not in _BARE_GROUPS:
        return f"the {thing.name}"
    if thing.kind == "landmark" and (thing.name.endswith(_BUILT) or " of " in thing.name):
        return f"the {thing.name}"
    if thing.kind in ("lake", "point") and thing.name.endswith((" Sea", " Ocean")):
        return f"the {thing.name}"
    if thing.name in _STATES_WITH_NAMESAKES and thing.kind in ("state", "country"):
        return f"the {thing.kind} of {thing.name}"
    if thing.kind in f.NATIONS and thing.name.endswith(("Republic", "Islands")):
        return f"the {thing.name}"
    if thing.key.startswith("iso:GB-"):
        return thing.name
    return thing.full_name if thing.kind in f.TOWNS | f.STATES and thing.region != thing.name else thing.name


NOUNS = [
    Noun("city|town|village|municipality|metropolis", f.CITY),
    Noun("country|nation", f.COUNTRY, failing_that=kind("territory")),
    Noun("nation|country|constituent country", f.NATION, unlikely=True),
    Noun("territory|dependency|overseas territory", kind("territory")),
    Noun("US state|state", f.US_STATE, failing_that=f.STATE),
    Noun("state or province|province|region|prefecture|canton|department|subdivision", f.STATE),
    Noun("continent", f.CONTINENT),
    Noun("capital|capital city|national capital", tagged("national_capital", ["city"]), failing_that=STATE_CAPITAL),
    Noun("state capital", STATE_CAPITAL),
    Noun("borough|neighborhood|neighbourhood", kind("borough")),
    Noun("river|stream|waterway", kind("river")),
    Noun("lake", kind("lake")),
    Noun("Great Lake", tagged("great_lake", ["lake"])),
    Noun("sea|gulf|bay|strait", kind("sea"), failing_that=f.BODY_OF_WATER),
    Noun("ocean", kind("ocean")),
    Noun("body of water|sea", f.BODY_OF_WATER, unlikely=True),
    Noun("mountain|peak|mountain peak|summit|mount", kind("mountain")),
    Noun("mountain range|range|mountain chain", kind("range")),
    Noun("volcano", tagged("volcano", ["mountain"])),
    Noun("island|isle", kind("island")),
    Noun("desert", kind("desert")),
    Noun("waterfall", kind("waterfall")),
    Noun("park", kind("park")),
    Noun("national park", f.NATIONAL_PARK),
    Noun("sight|landmark|attraction|tourist attraction|monument", f.SIGHT),
    Noun("road|highway|interstate|freeway", kind("road")),
    Noun("airport|international airport", f.AIRPORT),
    Noun("airline|carrier", kind("airline")),
    Noun("currency", kind("currency")),
    Noun("language", kind("language")),
]

ADJECTIVES = [
    Adjective("major|big|large|main|principal|important", f.MAJOR),
    Adjective("landlocked|land locked", f.LANDLOCKED),
    Adjective("island", tagged("island_country", f.NATIONS), reads="an island country"),
    Adjective("former|defunct", tagged("former", ["airline"])),
]

_NEXT_TO = "next to|adjacent to|beside|alongside|along|contiguous (to|with)"
_FLIGHTS = "[a|any] ((nonstop|direct|non stop) (flight*|service|route*)|flight*|nonstop*)"
LINKS = [
    Link(
        f.SERVES,
        "serving {}",
        "served by {}",
        verbs="serve*|service*",
        prepositions="in|at|for",
        bridges=True,
    ),
    Link(
        f.IN,
        "in {}",
        "containing {}",
        verbs="belong* to|make* up|form*|span*",
        prepositions="in|inside|within|on|from|(part|parts|member|members) of",
        verbs_back="contain*|include*|comprise*|consist* of",
        prepositions_back="home to|made up of",
        bridges=True,
    ),
    Link(
        f.THROUGH,
        "running through {}",
        "crossed by {}",
        verbs="cross* [over|through]|traverse*|border* [on]|touch*|wash*|span*|drain*|cover*",
        prepositions=f"through|thru|across|over|by|into|{_NEXT_TO}",
        verbs_back="border* [on]|touch*|adjoin*",
        prepositions_back=f"on|{_NEXT_TO}",
    ),
    Link(
        f.BORDERS,
        "bordering {}",
        "bordering {}",
        verbs="border* [on|with|to]|adjoin*|neighbor*|neighbour*|surround*|touch*|bound*|share*"
        "|(has|have) [a] (border|borders|coast|coastline|shore) (with|on)"
        "|share* [a|its|their] [land|common] (border|borders|boundary|boundaries) [with]",
        prepositions=f"on|around|off|{_NEXT_TO}|on the (border|coast|shore|shores) (of|with)",
        adjectives="neighboring|neighbouring|bordering|adjacent|surrounding|adjoining|border|neighbor|neighbour",
        unknown_for=tagged("borders_unknown", f.STATES),
    ),
    Link(
        f.ON,
        "on {}",
        "running through {}",
        prepositions=f"on|by|on the (bank|banks|shore|shores) of|{_NEXT_TO}",
        verbs_back="cross*|traverse*",
        prepositions_back="through|thru|in|by|past",
    ),
    Link(
        f.FLOWS_INTO,
        "flowing into {}",
        "fed by {}",
        verbs="(empty*|drain*) into|feed*|join*|end* (in|at)",
        prepositions="into|to",
    ),
    Link(f.CURRENCY, "used in {}", "using {}", verbs_back="use*|accept*", prepositions="used (in|by)"),
    Link(
        f.LANGUAGE,
        "spoken in {}",
        "with {} as an official language",
        verbs_back="speak*|use*",
        prepositions="spoken (in|by)",
    ),
    Link(
        f.DEPENDENCY,
        "belonging to {}",
        "governing {}",
        verbs="belong* to",
        prepositions="part of|(owned|governed|ruled) by",
        verbs_back="own*|govern*",
        bridges=True,
    ),
    Link(f.BASED_IN, "based in {}", "home to {}", prepositions="based in|from", bridges=True),
    *(
        Link(relation, "flying to {}", "served by {}", verbs="fly* (to|into|from|out of)|serve*|operate* (at|in|from)")
        for relation in f.FLIES_TO
    ),
    *(
        Link(
            relation,
            "with nonstop flights to {}",
            "with nonstop flights from {}",
            verbs=f"(has|have|offer*) {_FLIGHTS} to",
            prepositions=f"with {_FLIGHTS} to",
            verbs_back=f"(has|have|get*) {_FLIGHTS} from",
            prepositions_back=f"(with {_FLIGHTS}|reachable [nonstop|directly]) from",
        )
        for relation in f.NONSTOP
    ),
]

_MONEY = "currency|money|money currency|money system|currency name|monetary unit|unit of currency|legal tender|cash"
_LANGUAGE = "official language|language|main language|national language|primary language"
ROLES = [
    Role("capital|state capital|capitol|seat of government", f.CAPITAL),
    Role(_MONEY, f.CURRENCY),
    Role(_MONEY, f.LOCAL_CURRENCY),
    Role(_LANGUAGE, f.LANGUAGE),
    Role(_LANGUAGE, f.LOCAL_LANGUAGE),
    Role(
        "highest point|high point|highest spot|highest place|highest elevation|highest altitude|tallest point"
        "|maximum elevation|greatest elevation",
        f.HIGHEST_POINT,
        extreme=(f.ELEVATION, True),
    ),
    Role(
        "lowest point|low point|lowest spot|lowest place|lowest elevation|lowest altitude|minimum elevation",
        f.LOWEST_POINT,
        extreme=(f.ELEVATION, False),
    ),
    Role("neighbor|neighbour|border", f.BORDERS, among=f.COUNTRY, of=f.NATIONS),
    Role("neighbor|neighbour|border", f.BORDERS, among=f.STATE, of=f.STATES),
    Role("member|member state|member country", f.IN, among=f.COUNTRY, of=["group"]),
    Role("continent", f.IN.inverse, among=f.CONTINENT, of=f.NATIONS),
    Role("tributary", f.FLOWS_INTO, among=kind("river"), of=["river"]),
    Role("mouth", f.FLOWS_INTO.inverse),
]

_CALLING_CODE = (
    "calling code|dialing code|dialling code|phone code|telephone code|country code|international code"
    "|isd code|idd code|dial code|phone prefix|dialing prefix|dialling prefix|country calling code|international prefix"
)
FIGURES = [
    Figure(
        "population|pop|populace|population size|population figure|population count",
        f.POPULATION,
        PEOPLED,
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
    Figure("population density|density|density of population", f.DENSITY, PEOPLED - f.TOWNS, patchy=["state"]),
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
        Across("sum", f.POPULATION, f.IN.inverse, f.CITY),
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
    Figure(_CALLING_CODE, f.CALLING_CODE, f.IN_A_COUNTRY, is_text=True),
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
        "code|abbreviation|airport code|iata code|iso code|postal abbreviation",
        f.CODE,
        f.NATIONS | f.STATES | words("airport airline currency"),
        is_text=True,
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
    Scale("populous|populated|inhabited|heavily populated", "", f.POPULATION, PEOPLED),
    Scale(
        "densely populated|dense/denser/densest|crowded",
        "sparsely populated|sparse/sparser/sparsest",
        f.DENSITY,
        f.AREAS,
    ),
    Scale("long/longer/longest", "short/shorter/shortest", f.LENGTH, LINES),
    Scale(_LARGE, _SMALL, f.LENGTH, LINES),
    Scale("high/higher/highest|tall/taller/tallest", "low/lower/lowest|short/shorter/shortest", f.ELEVATION, PEAKS),
    Scale("high/higher/highest", "low/lower/lowest", f.ELEVATION, f.TOWNS),
    Scale(_LARGE, _SMALL, f.ELEVATION, ["mountain"]),
    Scale("tall/taller/tallest|high/higher/highest", "short/shorter/shortest", f.HEIGHT, STRUCTURES),
    Scale("deep/deeper/deepest", "shallow/shallower/shallowest", f.DEPTH, f.WATERS),
    Scale(_towards("north"), _towards("south"), f.LATITUDE, _POSITIONED),
    Scale(_towards("east"), _towards("west"), f.LONGITUDE, _POSITIONED),
    Scale("new/newer/newest|young/younger/youngest", "old/older/oldest", f.STATEHOOD, ["state"]),
]

FILLER = words(
    """
    located situated found lie lies lying sit sits stand exist exists run runs running flow flows flowing pass passes
    passing go goes going travels live lives living reside resides residing current currently present modern
    official approximate approximately roughly again pls plz whole entire
    """
)

VOCABULARY = Vocabulary(NOUNS, LINKS, ROLES, FIGURES, SCALES, ADJECTIVES, title, frozenset({"kind:city"}), "place")
