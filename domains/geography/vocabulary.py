"""Geography's vocabulary."""

from assistant import Adjective, Link, Noun, Role, Vocabulary, words
from domains.geography import facts as f
from domains.geography.facts import kind, tagged
from domains.geography.figures import FIGURES, SCALES
from domains.geography.titles import title

NOUNS = [
    Noun("city|town|village|municipality|metropolis", f.CITY),
    Noun("country|nation", f.COUNTRY, failing_that=kind("territory")),
    Noun("nation|country|constituent country", f.NATION, unlikely=True),
    Noun("territory|dependency|overseas territory", kind("territory"), failing_that=f.STATE),
    Noun("US state|state", f.US_STATE, failing_that=f.STATE),
    Noun("state or province|province|region|prefecture|canton|department|subdivision", f.STATE),
    Noun("continent", f.CONTINENT),
    Noun("capital|capital city|national capital", f.NATIONAL_CAPITAL, failing_that=f.STATE_CAPITAL),
    Noun("state capital", f.STATE_CAPITAL),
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
    Adjective("coastal|coast|coastline", f.COASTAL),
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
_LANGUAGE = "official language|language|main language|national language|primary language|native language|tongue"
ROLES = [
    Role("capital|capitol|seat of government", f.CAPITAL),
    Role("state capital|state capitol|provincial capital", f.CAPITAL, of=f.STATES),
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


FILLER = words(
    """
    located situated found lie lies lying sit sits stand exist exists run runs running flow flows flowing pass passes
    passing go goes going travels live lives living reside resides residing current currently present modern
    official approximate approximately roughly again pls plz whole entire
    """
)

VOCABULARY = Vocabulary(NOUNS, LINKS, ROLES, FIGURES, SCALES, ADJECTIVES, title, frozenset({"kind:city"}), "place")
