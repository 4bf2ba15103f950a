"""The phrases of a travel request. Each fills some slots; the bag picks those that go together.

A place, day or time may also stand bare in any role. The model then judges by the words around it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from assistant import (
    Annotator,
    Context,
    Fill,
    Hours,
    Named,
    Noted,
    Offset,
    Rule,
    Span,
    Thing,
    Token,
    Weekday,
    fill,
    narrowed_part,
    rule,
    same_day,
    words,
)
from domains.travel.request import Companions, LastStop, OneOf, UnknownPlace
from domains.travel.stations import STATIONS

HOME = "home"
STATION = "station"
MAX_PASSENGERS = 99
SATURDAY = 5
NOT_PLACES = words("airline currency language river sea ocean point road")

MODES = {
    "air": (
        "flight*|fly*|flies|flew|plane*|airplane*|aeroplane*|airline*|airways|by air"
        "|air (travel|transportation|service)|airbus|jet|red eye|redeye"
    ),
    "car": "drive*|drove|car|by (road|auto)|auto|automobile|road trip|roadtrip|motorcycle|(gas|petrol)",
    "bus": "bus*|busses|greyhound|megabus|flixbus|motorcoach|by coach|coach (tour*|trip*|service*|bus*)|shuttle*",
    "train": "train*|rail|railway*|railroad|amtrak|eurostar",
    "boat": "boat*|ferry|ferries|cruise*|ship|ships|sail*|by sea",
    "bike": "bike*|bicycle*|cycle*",
    "walk": "walk*|on foot|hike*",
    "taxi": "taxi*|cab|uber|lyft|limo*|limousine*|car service",
    "transit": "public (transport|transportation|transit)|transit|subway|metro|tram|ground (transport|transportation)",
}
REQUESTS = {
    "cost": "fare*|cost*|price*|how much|how expensive|rates|(would|will|do) (i|we) pay",
    "distance": "distance*|how far|mileage",
    "duration": "how long|how many (hours|minutes|days)|how much time|duration|hours|(travel|journey) time",
    "directions": (
        "direction*|route*|how (do|can|would) (i|you|we) get|how to get|best way|map*|navigate|show me the way"
        "|(which|what) road*"
    ),
    "schedule": "schedule*|timetable*|time table|times|departures|how often|(when|what time) (do|does)",
}
PREFERENCES = {
    "cheapest": (
        "cheapest|cheap|cheaper|low cost|least expensive|lowest [cost|price|priced]|inexpensive"
        "|most (economical|affordable)"
    ),
    "earliest": "earliest|first|soonest|as (early|soon) as possible|asap",
    "latest": "latest|last|as late as possible",
    "fastest": "fastest|quickest|shortest",
}
SHUNNED = {"tolls": "toll* [road*]", "highways": "highway*|motorway*|freeway*", "night flights": "red eye*|redeye*"}
CABINS = {
    "economy": "(economy|coach|economic) [class]",
    "premium_economy": "premium [economy] [class]|economy (plus|premium)",
    "business": "business [class]",
    "first": "(first|1st) class",
}

LEAVING = "(leave*|depart*|start*|originate*|exit*)"
ARRIVING = "(arrive*|land*|reach*|get* into)"
RETURNING = "(return*|back|home)"
TRAVELLERS = (
    "(people|ppl|person*|passenger*|adult*|traveler*|traveller*|ticket*|seat*|member*|guest*|guy*|grownup*|pax|of us)"
)
COMPANION = (
    "(wife|husband|partner|spouse|friend|girlfriend|boyfriend|son|daughter|mom|mother|dad|father|sister"
    "|brother|colleague)"
)
COMPANIONS = (
    "(friend*|kid*|child|children|other*|colleague*|coworker*|son*|daughter*|grandchildren|buddies|mate*"
    "|infant*|baby|toddler*|teen*)"
)
DOLLARS = "(dollar*|usd|bucks|euro*|pound*|$)"
NOT = (
    "(not|never|except|without|avoid*|excluding|anything but|any day but|anyone but|other than|but not|instead of"
    "|rather than|hate|dislike|refuse)"
)


def _place(named: Named) -> Noted | None:
    return None if named.best.kind in NOT_PLACES else Noted(named.best, (f"a place as {named.best.kind}",))


def _of_kind(*kinds: str) -> Callable[[Named], Thing | None]:
    return lambda named: named.best if named.best.kind in kinds else None


def _misplaced(town: Named, region: Named) -> UnknownPlace | None:
    """A town said to be where none of its name is. No namesake elsewhere will do."""
    if town.best.kind != "city" or region.best.kind not in ("state", "country"):
        return None
    if any(region.best.id in (thing.state, thing.country) for thing in town.things):
        return None
    return UnknownPlace(f"{town.best.name}, {region.best.name}")


def _one_of(first: Any, rest: Any) -> OneOf | None:
    options = (first, *(rest.options if isinstance(rest, OneOf) else (rest,)))
    return OneOf(options) if len(set(options)) == len(options) else None


def _slot(slot: str) -> Callable[[Any], Fill]:
    return lambda value: ((slot, value),)


def _people(count: float) -> Fill | None:
    return fill(passengers=int(count)) if count in range(1, MAX_PASSENGERS + 1) else None


def _companions(count: float | None) -> Fill | None:
    count = 1 if count is None else count
    return fill(passengers=Companions(int(count))) if count in range(1, MAX_PASSENGERS) else None


def _user_places(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """The user's own names for places, and the word that may become one."""
    said = [token.word for token in tokens]
    naming = not {"call", "remember", "save", "is"}.isdisjoint(said)
    for position, word in enumerate(said):
        if key := context.settings.places.get(word):
            yield from (Span("OwnPlace", position, position + 1, thing) for thing in context.kb.things([key]))
        if naming and word.isalpha() and (position == len(said) - 1 or said[position - 1] == "my"):
            yield Span("Label", position, position + 1, word)


def _timing_rules(role: str, verbs: str) -> Iterator[Rule]:
    date, time, rare = f"{role}_date", f"{role}_time", role != "depart"

    def at(day: Any, hours: Hours) -> Fill:
        return (date, day), (time, hours)

    yield rule("Phrase", "[on|for] $Days", _slot(date), name=date, unlikely=rare)
    yield rule("Phrase", "$Hours", _slot(time), name=time, unlikely=rare)
    yield rule("Phrase", "$DayAndHours", lambda both: at(*both), name=f"{role} day and time", unlikely=rare)
    yield rule("Phrase", f"{verbs} [on|by|for] $Days", _slot(date), name=f"verb and {date}")
    yield rule("Phrase", f"{verbs} [sometime] $Hours", _slot(time), name=f"verb and {time}")
    yield rule("Phrase", f"{verbs} $DayAndHours", lambda both: at(*both), name=f"verb and {role} day and time")


PLACES = [
    rule("Spot", "[the] $Name", _place),
    rule("Spot", "(the city of|the port of|downtown) $Name | $Name (city|area|downtown)", _of_kind("city")),
    rule("Spot", "the state of $Name | $Name state", _of_kind("state")),
    rule("Spot", "[the] $Name ['s] airport", _of_kind("airport")),
    rule(
        "Spot",
        "$Name [train|bus] station",
        lambda named: named.best if named.best.kind == "city" else UnknownPlace(STATION),
    ),
    rule("Spot", "[my|the] $OwnPlace"),
    rule("Spot", "$Unknown", UnknownPlace, unlikely=True),
    rule(
        "Spot",
        "$Unknown $Name",
        lambda name, region: (
            UnknownPlace(f"{name}, {region.best.name}") if region.best.kind in ("state", "country") else None
        ),
        unlikely=True,
    ),
    rule("Spot", "$Name $Name", _misplaced, unlikely=True),
    rule("Place", "$Spot"),
    rule("Place", "[either] $Spot (or|/) [from|to] $Place", _one_of),
    rule(
        "Place",
        "$Spot $Spot or $Place",
        lambda one, two, rest: (more := _one_of(two, rest)) and _one_of(one, more),
        unlikely=True,
    ),
    rule(
        "Phrase",
        "[the] other way [round|around] | reverse* | opposite direction",
        fill(reverse=True),
        name="the other way",
    ),
    rule(
        "Phrase",
        "(then|and) [go*|continue*|head*] on to $Place | (then|continue*) to $Place",
        lambda place: fill(destination=place, goes_on=True),
        name="then on",
    ),
    rule("Phrase", f"(from|out of|{LEAVING} [from|in|at|out of]) $Place", _slot("origin"), name="from"),
    rule(
        "Phrase", f"(to|into|toward*|bound for|visit*|{ARRIVING} [in|at|into]) $Place", _slot("destination"), name="to"
    ),
    rule(
        "Phrase",
        "(via|through|thru|by way of|(stop*|stopover|layover|connect*|change*|connection) [over] "
        "(in|at|through)) $Place",
        _slot("via"),
        name="via",
    ),
    rule(
        "Phrase",
        "((i am|we are|located|stuck|living|currently|here) in|(origin|departure|starting) [city|point] [is]) $Place",
        _slot("origin"),
        name="we are in",
    ),
    rule("Phrase", "(destination|arrival) [city] [is] $Place", _slot("destination"), name="destination is"),
    rule(
        "Phrase",
        "$Place (to|-|>) $Place",
        lambda one, other: fill(origin=one, destination=other),
        name="place to place",
    ),
    rule("Phrase", "between $Place and $Place", lambda one, other: fill(origin=one, destination=other), name="between"),
    rule(
        "Phrase",
        "how far [away] is $Place from $Place",
        lambda one, other: fill(request="distance", origin=other, destination=one),
        name="how far",
    ),
    *(rule("Phrase", "$Place", _slot(slot), name=slot, unlikely=True) for slot in ("origin", "destination", "via")),
    rule(
        "Phrase",
        "$There | to $It",
        lambda place: fill(destination=place) if isinstance(place, Thing) else None,
        name="to there",
    ),
    rule(
        "Phrase",
        "from ($There|$It)",
        lambda place: fill(origin=place) if isinstance(place, Thing) else None,
        name="from there",
    ),
    rule(
        "Phrase",
        "how far [away] is $It from $Place",
        lambda place, other: (
            fill(request="distance", origin=other, destination=place) if isinstance(place, Thing) else None
        ),
        name="how far is it from",
    ),
    rule(
        "Phrase",
        "how far [away] is $It",
        lambda place: fill(request="distance", destination=place) if isinstance(place, Thing) else None,
        name="how far is it",
    ),
    rule("Phrase", "from there", fill(origin=LastStop()), name="from the last stop"),
    rule("Phrase", "from home", fill(origin=UnknownPlace(HOME)), name="from an unknown home", unlikely=True),
    rule("Phrase", f"{RETURNING} from $Place", _slot("return_from"), name="back from"),
    rule("Phrase", f"{RETURNING} from there", fill(return_from=LastStop()), name="back from there"),
    rule("Phrase", "from $Place", _slot("return_from"), name="return_from", unlikely=True),
    rule("Phrase", f"{RETURNING} to $Place", _slot("return_to"), name="back to"),
    rule(
        "Phrase",
        "((i|we) (live|am based|are based) in|[my|our] home is [in]|(i|we) moved to) $Spot",
        lambda place: fill(origin=place, named=(HOME, place)),
        name="home is",
    ),
    rule(
        "Phrase",
        "(call|remember|save) $Spot [as] [my|the] $Label",
        lambda place, label: fill(named=(label, place)),
        name="call it",
    ),
    rule("Phrase", "my $Label is (in|at) $Spot", lambda label, place: fill(named=(label, place)), name="mine is in"),
]

TIMES = [
    rule("Days", "[a] $Day"),
    rule("Days", "$Day or $Days", _one_of),
    rule("DayAndHours", "[on] $Days $Hours", lambda day, hours: (day, hours)),
    rule("DayAndHours", "$Hours (on|of) $Days", lambda hours, day: (day, hours)),
    rule("DayAndHours", "early [on] $Days $Part", lambda day, part: (day, Hours(part=narrowed_part(part, "early")))),
    rule("DayAndHours", "late [on] $Days $Part", lambda day, part: (day, Hours(part=narrowed_part(part, "late")))),
    rule(
        "DayAndHours", "[on] $Day $Hours $Day", lambda one, hours, other: (day := same_day(one, other)) and (day, hours)
    ),
    rule("DayAndHours", "by $Days [at] $Time", lambda day, clock: (day, Hours("between", None, clock))),
    rule("DayAndHours", "[on] $Days am", lambda day: (day, Hours(part=(5 * 60, 12 * 60)))),
    rule("DayAndHours", "this $Part", lambda part: (Offset(0), Hours(part=part))),
    rule("DayAndHours", "tonight [$Hours]", lambda hours: (Offset(0), _tonight(hours))),
    *_timing_rules("depart", LEAVING),
    *_timing_rules("arrive", f"({ARRIVING}|(get*|be) (there|in))"),
    *_timing_rules("return", RETURNING),
    rule(
        "Phrase",
        "(be|get*) (in|at|to) $Place $Hours",
        lambda place, hours: fill(destination=place, arrive_time=hours),
        name="be there by",
    ),
    rule(
        "Phrase",
        "(be|get*) (in|at|to) $Place $DayAndHours",
        lambda place, both: fill(destination=place, arrive_date=both[0], arrive_time=both[1]),
        name="be there on",
    ),
    rule(
        "Phrase",
        "(any day|anytime|any time|sometime|some time) $DayRange",
        lambda days: fill(depart_date=days[0], depart_by=days[1]),
        name="any day",
    ),
    rule("Phrase", "for the weekend", fill(depart_date=Weekday(SATURDAY), stay=(1, 0)), name="for the weekend"),
    rule("Phrase", "$Period", _slot("stay"), name="a period", unlikely=True),
    rule("Phrase", "$Period later | (push*|move*) [it] back $Period", _slot("shift"), name="later"),
    rule("Phrase", "$Period (earlier|sooner)", lambda period: fill(shift=(-period[0], -period[1])), name="earlier"),
    rule("Phrase", "the day before", fill(shift=(-1, 0)), name="the day before"),
    rule("Phrase", "the (day after|next day|following day)", fill(shift=(1, 0)), name="the day after"),
    rule("Phrase", "be in $Place", _slot("destination"), name="be in"),
    rule(
        "Phrase", "nothing before $Time", lambda clock: fill(depart_time=Hours("between", clock)), name="nothing before"
    ),
    rule(
        "Phrase",
        "nothing after $Time",
        lambda clock: fill(depart_time=Hours("between", None, clock)),
        name="nothing after",
    ),
    rule(
        "Phrase",
        "good (morning|afternoon|evening|night|day) | last minute | at last | right now "
        "| last (year|time|summer) | first time | one last | $Ordinal one",
        (),
        name="a set phrase",
    ),
    rule("Phrase", "$DayRange", lambda days: fill(depart_date=days[0], return_date=days[1]), name="there and back"),
    rule("Phrase", "(by|before|no later than) $Day", _slot("depart_by"), name="leave by", unlikely=True),
    rule("Phrase", "(for|stay* [for]) $Period", _slot("stay"), name="stay"),
    rule("Phrase", f"{RETURNING} (after $Period|$Period later)", _slot("stay"), name="back later"),
    rule(
        "Phrase",
        f"{RETURNING} [on] the same (day|evening|night) | day trip | for the day",
        fill(stay=(0, 0)),
        name="same day",
    ),
    rule("Phrase", f"{RETURNING} [on] the (next|following) day", fill(stay=(1, 0)), name="next day"),
    rule(
        "Phrase",
        f"(my {COMPANION}|he|she) [will|is] [stay* [on|longer|behind] [and]] [will] "
        f"[$Mode|come*|go*|travel*|head*] {RETURNING} [on] $Day",
        lambda mode, day: fill(other_return=day, mode=mode),
        name="someone else returns",
    ),
]


def _tonight(hours: Hours | None) -> Hours:
    return replace(hours or Hours(), part=(20 * 60, 24 * 60 - 1))


WAYS = [
    *(rule("Mode", said, mode) for mode, said in MODES.items()),
    rule("Mode", "coach*", "bus", name="coach", unlikely=True),
    rule("Phrase", "[by] $Mode", _slot("mode"), name="mode"),
    rule(
        "Phrase",
        "[by] $Mode (or|vs|versus) [by|take] [a|the] $Mode",
        lambda one, other: (modes := _one_of(one, other)) and fill(mode=modes),
        name="modes",
    ),
    rule("Phrase", "$Mode (back|home) | (back|return*|home) by $Mode", _slot("return_mode"), name="mode back"),
    *(rule("Phrase", said, fill(request=request), name=request) for request, said in REQUESTS.items()),
    rule("Phrase", "airfare*|airfair*|air (fare*|fair*)", fill(request="cost", mode="air"), name="airfare"),
    rule("Phrase", "$Mode time", lambda mode: fill(request="duration", mode=mode), name="mode and time"),
    rule(
        "Phrase",
        "how many $Unit | $Unit",
        lambda unit: fill(request="distance", unit=unit) if unit.dimension == "length" else None,
        name="how many miles",
    ),
    rule("Phrase", "in $Unit", lambda unit: fill(unit=unit) if unit.dimension == "length" else None, name="in miles"),
    *(rule("Phrase", said, fill(prefer=preference), name=preference) for preference, said in PREFERENCES.items()),
    *(rule("Phrase", said, fill(cabin=cabin), name=cabin) for cabin, said in CABINS.items()),
    rule(
        "Phrase",
        "(travel*|trip*|journey*|go*|get*|ticket*|vacation*|holiday*|getaway*|honeymoon*|package*"
        "|transport|transportation|visit*|head*|reach*)",
        fill(travel=True),
        name="travel",
    ),
    rule(
        "Phrase",
        "round trip*|roundtrip*|r / t|rt|return (ticket*|trip|fare*)|and back|way back|two way|both ways|round",
        fill(round_trip=True),
        name="round trip",
    ),
    rule("Phrase", "return*", fill(round_trip=True), name="return", unlikely=True),
    rule(
        "Phrase",
        "(one|1) way|oneway|single (ticket*|fare*)|a single|(no|not need a) return|not (returning|coming back)",
        fill(round_trip=False),
        name="one way",
    ),
    rule(
        "Phrase",
        "nonstop*|non stop*|direct|directly|(no|not|without|zero|0|hate) [any] "
        "(stop*|stopover*|layover*|connection*|change*|transfer*)",
        fill(max_stops=0),
        name="nonstop",
    ),
    rule(
        "Phrase",
        "[at most|no more than|up to|max|maximum [of]|only] $Number "
        "(stop*|stopover*|layover*|connection*|change*|transfer*)",
        lambda stops: fill(max_stops=int(stops)) if stops in range(6) else None,
        name="stops",
    ),
]

AIRLINES = [
    rule(
        "Airline",
        "$Name ['s] [airline*|airways|air|air lines]",
        lambda named: (named.best,) if named.best.kind == "airline" else None,
    ),
    rule("Airline", "$Airline (or|and|nor) $Airline", lambda some, more: some + more),
    rule(
        "Phrase",
        "any (airline|carrier) (is fine|will do|is ok)",
        (("airlines", ()), ("avoid_airlines", ())),
        name="any",
    ),
    rule("Phrase", "[on|with] $Airline", _slot("airlines"), name="airlines"),
    rule(
        "Phrase",
        f"{NOT} [want|like] [to] [fly*|use|take] [on|with] $Airline | no $Airline",
        _slot("avoid_airlines"),
        name="avoid",
    ),
    *(rule("Phrase", f"(no|{NOT}) ({said})", fill(ruled_out=(what,)), name="not so") for what, said in SHUNNED.items()),
    rule("Phrase", "any (airline*|carrier*) (but|except|other than) $Airline", _slot("avoid_airlines"), name="any but"),
    rule(
        "Phrase",
        f"{NOT} [want|like] [on|in|to|from|by|via|through] ($Day|$Spot|$Mode) | no $Mode",
        lambda value: fill(ruled_out=(value,)),
        name="not that",
    ),
]

PARTY = [
    rule(
        "Phrase",
        f"$Number [$Mode] {TRAVELLERS}",
        lambda count, mode: (people := _people(count)) and people + fill(mode=mode),
        name="so many people",
    ),
    rule(
        "Phrase",
        "((party|group|family|total|crew) of|we are|there (are|is|will be)|for) $Number",
        _people,
        name="party of",
    ),
    rule(
        "Phrase",
        f"[with|and|plus|+] [my|our] ($Number|a|an) [of my] [best|little|young] {COMPANIONS}",
        _companions,
        name="others",
    ),
    rule(
        "Phrase",
        f"(with|and|plus|+|take*|bring*) [my|a] {COMPANION} | my {COMPANION} and (i|me|myself)",
        _companions(1),
        name="one other",
    ),
    rule(
        "Phrase",
        "alone|solo|on my own|(just|only|by|for) (me|myself)|a single (person|passenger)",
        _people(1),
        name="alone",
    ),
    rule("Phrase", "$Number", _people, name="passengers", unlikely=True),
    rule("Money", f"($|€|£) $Number [{DOLLARS}] | $Number {DOLLARS}"),
    rule(
        "Limit",
        "under|below|(less|cheaper) than|(no|not) more than|up to|at most|max|maximum [of]"
        "|budget [of|is] [about|around]|not (spend|go|pay) (more than|over|above)",
    ),
    rule("Phrase", "$Limit ($Money|$Number)", lambda _, price: fill(max_price=price), name="under"),
    rule(
        "Phrase",
        "($Money|$Number) (or (less|under|below)|max|tops|budget|total|to spend|at [the] most)",
        _slot("max_price"),
        name="or less",
    ),
    rule("Phrase", "$Money", _slot("max_price"), name="money"),
    rule(
        "Phrase",
        "$Number",
        lambda price: fill(max_price=price) if price > MAX_PASSENGERS else None,
        name="max_price",
        unlikely=True,
    ),
]

RULES = [*PLACES, *TIMES, *WAYS, *AIRLINES, *PARTY]
ANNOTATORS = [Annotator(("OwnPlace", "Label"), _user_places), STATIONS]
