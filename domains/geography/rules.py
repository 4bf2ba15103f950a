"""The constructions that only geography has."""

from functools import partial
from typing import Any

from assistant import (
    ANYTHING,
    FRAGMENT,
    HERE,
    TELLTALE,
    UNITS,
    And,
    Best,
    Compare,
    InUnit,
    Join,
    Named,
    Nominal,
    Noted,
    Pair,
    Predicate,
    Profile,
    Quantity,
    Ratio,
    Relation,
    Sense,
    Set,
    Summary,
    Thing,
    Unit,
    Value,
    Whether,
    both,
    denied,
    either,
    fits,
    join,
    kinds_of,
    members_of,
    owned,
    related,
    related_to_each,
    restrict,
    rule,
    walk,
)
from domains.geography import facts as f
from domains.geography.answering import HowFar, NotHeld, Where
from domains.geography.compass import neighbours
from domains.geography.facts import PEOPLED
from domains.geography.figures import SURFACES
from domains.geography.patterns import BE, SOMEONE, WORLD
from domains.geography.sets import country_round

USE = "(use*|accept*|need*|take*|bring*|spend*|speak*|spoken|talk*|called|have|has|carry|get|pay with)"
NOT_HELD = (
    "GDP, GDP per capita, economy, president, prime minister, mayor, governor, flag, anthem, religion, climate, "
    "life expectancy, literacy rate, birth rate, crime rate, unemployment rate, population growth, median age, "
    "forest area, rainfall, history, source, width, volume, discharge"
)
COAST = "(coast|coastline|sea coast|seacoast|seaside|shoreline|access to sea|sea access)"
NONSTOP = "(nonstop|direct|directly|non stop)"


def _place(members: Set) -> Set | None:
    return members if fits(members, f.PLACES) else None


def _where(members: Set) -> Any:
    """Asking where a highest point is asks which it is."""
    own = members.members if isinstance(members, Best) else members
    if isinstance(own, Join) and own.relation in (f.HIGHEST_POINT, f.LOWEST_POINT):
        return members
    return _place(members) and Where(members)


def _of_the_world(sense: Sense) -> Summary | None:
    return Summary("sum", sense.key, f.CONTINENT) if sense.key is f.POPULATION else None


def _per_square(length: Unit) -> Unit | None:
    return UNITS.get(f"per_{length.name}2")


def _density(unit: Unit, place: Set) -> Any:
    if not fits(place, PEOPLED):
        return None
    return (
        Value(f.DENSITY, place)
        if unit.name == f.DENSITY.unit
        else Noted(InUnit(Value(f.DENSITY, place), unit), ("unit of density",))
    )


def _metropolitan(sense: Sense, city: Set) -> Any:
    if not fits(city, f.TOWNS):
        return None
    return Value(f.METRO_POPULATION, city) if sense.key is f.POPULATION else NotHeld(f"metropolitan {sense.word}", city)


def _in_the_sea(noun: Nominal, named: Named) -> Set | None:
    """An island state is said to be in the ocean that it borders."""
    is_water = (kinds_of(noun.members) or f.PLACES) <= f.WATERS
    return (
        both(noun.members, Join(f.BORDERS, named.best))
        if is_water and named.best.kind in f.NATIONS | f.STATES
        else None
    )


def _area_of_a_town(town: Set, unit: Unit) -> NotHeld | None:
    return NotHeld("area", town) if unit.dimension == "area" and fits(town, f.TOWNS) else None


def _coded(noun: Nominal, sense: Sense, named: Named) -> Set | None:
    """As in "which airport has the code CPH?"."""
    return both(noun.members, named.best) if sense.key is f.CODE else None


def _using(named: Named) -> Predicate | None:
    return related(f.LANGUAGE.inverse, named.best) or related(f.CURRENCY.inverse, named.best)


def _pair(inquiry: Any, one: Set, other: Set, *rest: Any) -> Any:
    return inquiry(one, other, *rest) if _place(one) and _place(other) else None


def _water_between(one: Set, other: Set) -> Predicate | None:
    """Between two towns lies what washes both their countries."""
    are_towns = all(isinstance(end, Thing) and end.kind in f.TOWNS for end in (one, other))
    found = related_to_each(f.BORDERS, country_round(one), country_round(other)) if are_towns else None
    return found and found._replace(kinds=f.WATERS)


def _is_its_countrys_capital(town: Set) -> Noted | None:
    """The noun is no help, since a bare "capital" may be taken for a state's."""
    claim = Whether(town, Join(f.CAPITAL, country_round(town)))
    return Noted(claim, ((TELLTALE, 3),)) if isinstance(town, Thing) and town.kind in f.TOWNS else None


def _holder(noun: Nominal) -> Set | None:
    """A noun by itself asks which one the last place is in: "which country?"."""
    return None if noun.plural or not fits(noun.members, f.AREAS) else both(noun.members, Join(f.IN.inverse, HERE))


def _airport_code(sense: Sense, named: Named) -> Value | None:
    airports = join(f.SERVES, named.best)
    return Value(f.CODE, airports) if airports and sense.key is f.CODE else None


def _how_far(one: Set, other: Set) -> HowFar | None:
    """Between two named places it is travel's question, which can go on to a trip."""
    if f.NATIONAL_CAPITAL in (one, other) and isinstance(town := other if one is f.NATIONAL_CAPITAL else one, Thing):
        return HowFar(town, Join(f.CAPITAL, country_round(town))) if town.kind in f.SPOTS else None
    if isinstance(one, Join) and kinds_of(one.objects) == kinds_of(other) != kinds_of(one):
        return None  # "the capitals of Spain and Italy"
    if any(isinstance(end, And) and not fits(end, f.TOWNS) for end in (one, other)):
        return None  # "Lake Ontario" is not the lakes in Ontario
    if any(isinstance(end, Thing) and end.kind in ("river", "sea", "ocean", "line") for end in (one, other)):
        return HowFar(one, other) if _place(one) and _place(other) else None  # travel cannot measure to these
    return None if isinstance(one, Thing) and isinstance(other, Thing) else _pair(HowFar, one, other)


def _between_their(aspect: Any, one: Set, other: Set) -> HowFar | None:
    first, second = members_of(owned(aspect, one)), members_of(owned(aspect, other))
    return _how_far(first.meaning, second.meaning) if first and second and aspect.plural else None


def _destinations(relation: Relation, origin: Set) -> Set | None:
    return join(relation.inverse, origin)


def _on_the_border(place: Set) -> Noted | None:
    """Here the border is the line itself, and does not stand for the neighbours."""
    found = related(f.BORDERS, place)
    return Noted(found, ((TELLTALE, 4),)) if found else None


RULES = [
    rule("Modifier", f"(in|of|on|around) {WORLD} | worldwide", Predicate(ANYTHING, "anywhere"), name="anywhere"),
    rule("NP", f"$NP (in|of|on) {WORLD}", lambda members: members if isinstance(members, Best) else None),
    rule("NP", f"{WORLD} ['s] $NP | worlds $NP", lambda members: None if isinstance(members, Thing) else members),
    rule("Calculation", f"$Figure (of|in|on) {WORLD} | {WORLD} ['s] $Figure", _of_the_world),
    rule("Question", f"how many $Counted [{BE}] (in|on) {WORLD}", _of_the_world),
    rule(
        "Noun",
        "(point*|place*|elevation*|spot*) $Modifier",
        lambda predicate: (
            restrict(Nominal(f.POINT), predicate) if any(node is f.ELEVATION for node in walk(predicate.test)) else None
        ),
    ),
    rule("Noun", "place* $Adjunct", partial(restrict, Nominal(ANYTHING)), unlikely=True),
    rule("Quantity", "sea level", Quantity(0, UNITS["m"]), name="sea level"),
    rule(
        "Density",
        "[average] (population|people|inhabitants|population density|density) per (square|sq) $Unit",
        _per_square,
    ),
    rule("Measure", "$Density", lambda _: Sense(f.DENSITY, PEOPLED, "density"), name="density"),
    rule(
        "Question",
        f"[what {BE}|how many] $Density [{BE}|do|does] (of|in|for) $NP | how many $Density (do|does) $NP have",
        _density,
    ),
    rule(
        "Question",
        f"[what {BE}] [population] (density|population) (of|in|for) $NP per (square|sq) $Unit "
        f"| how many people [{BE}] in $NP per (square|sq) $Unit",
        lambda place, length: (unit := _per_square(length)) and _density(unit, place),
    ),
    rule("Value", "$Figure (of|for) $Name", _airport_code, unlikely=True),
    rule(
        "Value",
        "(airport|iata) (code|letters) [of|for] $Name | $Name (airport|iata) code",
        lambda named: (airports := join(f.SERVES, named.best)) and Value(f.CODE, airports),
    ),
    rule("Root", "[and] [in] [what|which] $Kind", lambda noun: (it := _holder(noun)) and Noted(it, (FRAGMENT,))),
    rule("Question", f"{BE} $NP (national|federal|nation 's|country 's) capital [city]", _is_its_countrys_capital),
    rule("Adjunct", "between $NP and $NP", _water_between, name="water between towns"),
    rule(
        "Noun",
        f"$Aspect [{BE}|do|does|should|can|will|to] [{SOMEONE}] {USE} [with me|with you] [in|to|for|by|at|on] $NP",
        owned,
    ),
    rule("Noun", f"$Aspect [do|does] $NP {USE}", owned),
    rule(
        "Question",
        f"what [do|does] {SOMEONE} speak in $NP",
        lambda place: join(f.LANGUAGE, place) or join(f.LOCAL_LANGUAGE, place),
    ),
    rule("Question", f"$NP {USE} (what|which) $Aspect", lambda place, aspect: members_of(owned(aspect, place))),
    rule(
        "Question",
        f"what (do|does) {SOMEONE} (pay with|use (for|as) money|spend) in $NP",
        lambda place: join(f.CURRENCY, place) or join(f.LOCAL_CURRENCY, place),
    ),
    rule("Question", f"where {BE} $NP (based|from|headquartered)", lambda airline: join(f.BASED_IN.inverse, airline)),
    rule("Question", f"[in] (what|which) part of {WORLD} {BE} $NP [in]", _where),
    rule(
        "Calculation",
        "(coordinates|gps coordinates|lat long) (of|for) $NP",
        lambda place: Pair(Value(f.LATITUDE, place), Value(f.LONGITUDE, place)),
    ),
    rule("Modifier", f"where $Name {BE} (spoken|used)", _using),
    rule("Modifier", f"where $Name {BE} not (spoken|used)", lambda named: denied(_using(named))),
    rule("Adjunct", "outside [of] $NP", lambda place: denied(related(f.IN, place))),
    rule("Adjunct", "between $NP and $NP", partial(related_to_each, f.BORDERS)),
    rule("Adjunct", "(on|along|at) $Owner (border|borders|frontier)", _on_the_border),
    rule("Adjunct", "between $NP and $NP", partial(related_to_each, f.THROUGH), name="a range between"),
    rule(
        "Query",
        f"(how long {BE}|[what {BE}] length of) border (between|of) $NP (and|with) $NP",
        lambda one, other: NotHeld("length of the border", either(one, other)),
    ),
    rule(
        "Question",
        "how many times (does|would|could|can) $NP (fit|go) (in|into|inside) $NP",
        lambda part, whole: Ratio(f.AREA, whole, part) if fits(part, SURFACES) and fits(whole, SURFACES) else None,
    ),
    rule(
        "Value",
        "currency (code|abbreviation) (of|for|in) $NP",
        lambda place: (money := join(f.CURRENCY, place) or join(f.LOCAL_CURRENCY, place)) and Value(f.CODE, money),
    ),
    rule(
        "Had",
        "$Name (coast|coastline|shore) | (coast|coastline|shore) on $Name",
        lambda water: related(f.BORDERS, water.best) if water.best.kind in f.WATERS else None,
    ),
    rule(
        "Had",
        "$Text [+] $Number",
        lambda sense, code: (
            Predicate(Compare(f.CALLING_CODE, "=", f"+{code}"), "code", sense) if sense.key is f.CALLING_CODE else None
        ),
    ),
    rule(
        "NP",
        "$Ordinal $Kind (admitted [to union]|to join [union])",
        lambda rank, noun: Best(noun.members, f.STATEHOOD, False, rank) if fits(noun.members, f.STATES) else None,
    ),
    rule("Question", f"(what|which) $Kind (has|uses|{BE}) $Text $Name [for]", _coded),
    rule("Question", "what does $Name (stand for|mean)", lambda named: Profile(named.best)),
    rule("Question", f"(what|who) (border*|neighbor*|neighbour*|surround*|{BE} (next|adjacent) to) $NP", neighbours),
    rule("Adjunct", f"(with no|without) {COAST}", Predicate(f.LANDLOCKED, "landlocked"), name="no coast"),
    rule("VP", f"(has|have) no {COAST}", Predicate(f.LANDLOCKED, "landlocked"), name="no coast"),
    rule("Adjunct", f"on {COAST}", Predicate(f.COASTAL, "coastal"), name="on a coast"),
    rule("Had", COAST, Predicate(f.COASTAL, "coastal"), name="a coast"),
    *(rule("Unheld", fact.lower(), fact, name="a fact") for fact in NOT_HELD.split(", ")),
    rule(
        "Query",
        f"[(what|who) {BE}] ($Unheld (of|in|for) $NP | ($Owner|$NP) $Unheld)",
        lambda one, other: NotHeld(*((one, other) if isinstance(one, str) else (other, one))),
    ),
    rule("Metro", "$NP (metro|metropolitan|urban) [area|region] | (greater|metro|metropolitan) $NP [area]"),
    rule("Metro", "(metro|metropolitan|urban) (area|region) of $NP | $NP (including|with|and) [its] suburbs"),
    rule("Calculation", "$Figure (of|in|for) $Metro", _metropolitan),
    rule("Question", f"how many $Counted [{BE}] in $Metro | how many $Counted does $Metro have", _metropolitan),
    rule(
        "Question",
        f"how (big|large) {BE} $Metro",
        lambda city: Value(f.METRO_POPULATION, city) if fits(city, f.TOWNS) else None,
    ),
    rule(
        "NP",
        "[$Ordinal] [$Number] (largest|biggest|most populous) (metro|metropolitan|urban) area* [$Adjunct]",
        lambda rank, count, where: members_of(
            restrict(
                Nominal(Best(f.CITY, f.METRO_POPULATION, True, rank or 1, int(count or 1))),
                where or Predicate(ANYTHING, "anywhere"),
            )
        ),
    ),
    rule(
        "Question",
        f"how (high|far) [up] above sea level {BE} $NP | how (high|far) [up] {BE} $NP above sea level",
        lambda place: Value(f.ELEVATION, place),
    ),
    rule("Question", f"[in] (what|which) $Kind {BE} $Name [in]", _in_the_sea),
    rule("Gapped", f"[do|does|{BE}] $NP between", lambda place: related(f.BORDERS, place)),
    rule("Question", f"how (big|large) {BE} $NP in $Unit", _area_of_a_town),
    rule("Query", f"how wide {BE} $NP", partial(NotHeld, "width")),
    rule(
        "Adjunct",
        "[of] $Than $Number",
        lambda bound, number: (
            Predicate(
                Compare(f.POPULATION, bound.operator, number), "so many people", kinds=f.TOWNS | f.NATIONS | f.STATES
            )
            if number >= 1000
            else None
        ),
        unlikely=True,
    ),
    rule("VP", "(do|does) not (border|touch) sea", Predicate(f.LANDLOCKED, "landlocked"), name="no sea"),
    rule("Question", f"who {BE} in $NP", lambda group: (inside := join(f.IN, group)) and both(f.COUNTRY, inside)),
    rule("Side", "left [hand]", "left"),
    rule("Side", "right [hand]", "right"),
    rule(
        "VP", "drive* on $Side [side] [of road]", lambda side: Predicate(Compare(f.DRIVING_SIDE, "=", side), "drives")
    ),
    rule(
        "Question",
        f"(what|which) side [of road] (do {SOMEONE} drive [on] in $NP|(does|do) $NP drive on)",
        lambda place: Value(f.DRIVING_SIDE, place),
    ),
    rule("Question", f"do {SOMEONE} drive on $Side or $Side in $NP", lambda _, __, place: Value(f.DRIVING_SIDE, place)),
    rule(
        "Question",
        f"what ({BE} people (from|in|of) $NP called|do you call (people|someone|person) from $NP)",
        lambda place: Value(f.DEMONYM, place),
    ),
    rule("Question", f"where ({BE}|can i find) $NP [on map] | where $NP {BE} | where in {WORLD} {BE} $NP", _where),
    rule("Question", "(location|whereabouts) of $NP | $NP location", _where),
    rule("Query", "where (does|do) $NP (start|begin|rise|originate)", partial(NotHeld, "source")),
    rule("Question", "where (does|do) $NP (end|empty|drain)", lambda river: join(f.FLOWS_INTO.inverse, river)),
    rule(
        "Question",
        f"where {BE} $NP (spoken|used)",
        lambda thing: join(f.LANGUAGE.inverse, thing) or join(f.CURRENCY.inverse, thing),
    ),
    rule(
        "Noun",
        "(things to (see|do|visit)|places to (see|visit)"
        f"|what [{BE}] (to (see|visit)|worth (seeing|visiting))"
        f"|what (can|should) {SOMEONE} (see|visit)) $Adjunct",
        lambda predicate: restrict(Nominal(f.SIGHT), predicate),
    ),
    rule(
        "Question",
        f"how (far|many $Unit) [away] [{BE}] [it] [from] $NP (from|to) $NP",
        lambda _, one, other: _how_far(one, other),
    ),
    rule("Question", f"how far apart {BE} $NP and $NP", _how_far),
    rule("Question", f"(how far apart {BE}|[what is] distance between) $Aspect of $NP and $NP", _between_their),
    rule("Calculation", "distance (between $NP and|from $NP to) $NP", _how_far),
    *(
        rule(
            "Question",
            f"where (can {SOMEONE} (fly|get) [to] [{NONSTOP}] [to] (from|out of) $NP [{NONSTOP}]) "
            f"| {NONSTOP} destinations from $NP",
            partial(_destinations, relation),
            name=relation.name,
        )
        for relation in f.NONSTOP[:2]
    ),
    *(
        rule(
            "Gapped",
            f"can {SOMEONE} (fly|reach|get) [to] [{NONSTOP}] [to] from $NP [{NONSTOP}]",
            lambda origin, relation=relation: (
                (found := _destinations(relation, origin)) and Predicate(found, "nonstop")
            ),
            name=relation.name,
        )
        for relation in f.NONSTOP
    ),
    rule("Question", "where does $NP fly [to]", lambda airline: join(f.FLIES_TO[0].inverse, airline)),
]
