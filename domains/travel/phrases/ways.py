"""How to travel, and what is wanted of the answer."""

from assistant import Noted, fill, rule
from domains.scoring import plainly
from domains.travel.phrases.common import NIGHT, filling, one_of
from domains.travel.trip import Trip

MODES = {
    "air": (
        "flight*|fly*|flies|flew|plane*|airplane*|aeroplane*|airline*|airways|by air"
        "|air (travel|transportation|service|passage)|airbus|jet"
    ),
    "car": (
        "drive*|drove|car|by (road|auto)|auto|automobile|road trip*|roadtrip*|road tripping|motorcycle*|(gas|petrol)"
        "|motorbike*|camper|campervan|camper van|motorhome|minivan|rv"
        "|(the|my|our|a|by) (van|pickup|truck|suv|jeep|ute|bakkie)"
        "|carpool*|car pool*|to motor|motoring|(a|the) lift|(hire|rental) car"
    ),
    "bus": (
        "bus*|busses|greyhound|megabus|flixbus|motorcoach|by coach|coach (tour*|trip*|service*|bus*|journey*|ticket*)"
        "|shuttle*|minibus*|national express"
    ),
    "train": "train*|rail|railway*|railroad|amtrak|eurostar|shinkansen|tgv|interrail*|training it|(the|a) sleeper",
    "boat": "boat*|ferry|ferries|cruise*|ship|ships|sail*|by sea|hydrofoil*|catamaran*",
    "bike": "bike*|bicycle*|cycle*|pushbike|pushie|pedal*|pedalling",
    "walk": "walk*|on foot|hike*|trek*|trekking",
    "taxi": "taxi*|cab|uber|lyft|limo*|limousine*|car service|chauffeur*|minicab*",
    "transit": "public (transport|transportation|transit)|transit|subway|metro|tram|ground (transport|transportation)",
}

REQUESTS = {
    "cost": "fare*|cost*|price*|how much|how expensive|rates|(would|will|do) (i|we) pay",
    "distance": (
        "distance*|dist|how far|mileage|how much distance|how many (clicks|klicks|ks|k|kays)|(crossing|route) length"
    ),
    "duration": "how long|how many (hours|minutes|days)|how much time|duration|hours|(travel|journey) time",
    "directions": (
        "direction*|route*|how (do|can|would) (i|you|we) get|how to get|best way|map*|navigate|show me the way"
        "|(which|what) road*"
    ),
    "schedule": "schedule*|timetable*|time table|times|departures|how often|(when|what time) (do|does)",
}

PREFERENCES = {
    "cheapest": (
        "cheapest|cheap|cheaper|most cheap|low cost|least expensive|lowest [cost|price|priced]|inexpensive"
        "|most (economical|affordable)|best (deal|price|fare)|cost* [the] least|on (a|the) (shoestring|cheap)"
    ),
    "earliest": "earliest|most early|first|soonest|as (early|soon) as possible|asap",
    "latest": "latest|most late|last|as late as possible",
    "fastest": "fastest|most (fast|quick|rapid)|quickest|shortest|least [travel] time",
}

CABINS = {
    "economy": "(economy|coach|economic) [class|cabin]|(cattle|standard|tourist) class|main cabin|econ|the cheap seats",
    "premium_economy": "premium [economy|econ] [class]|economy (plus|premium)",
    "business": "business [class|cabin]|biz [class]|(j|club) class",
    "first": "(first|1st) (class|cabin)",
}

MAX_CHANGES = 5
_CHANGES = "(stop*|stopover*|layover*|connection*|change*|transfer*)"
CHANGING = "(change*|switch*|swap*) [the] (plane*|aircraft|train*|flight*|bus*)"


def _another_way_back(mode: str, trip: Trip) -> Noted | None:
    return plainly(fill(return_mode=mode), 4) if trip.mode not in (None, mode) else None


WAYS = [
    *(rule("Mode", said, mode) for mode, said in MODES.items()),
    rule("Mode", "(by|on a|on the) plain", "air", name="a slip for plane"),
    rule("Mode", "coach*", "bus", name="coach", unlikely=True),
    rule("Mode", "(the|a) coach | coach it is", plainly("bus", 1), name="the coach"),
    rule("Phrase", "[by] $Mode", filling("mode"), name="mode"),
    rule("Phrase", "next $Mode", filling("mode"), name="next departure"),
    rule(
        "Phrase",
        "[by] $Mode (or|vs|versus) [by|take] [a|the] $Mode",
        lambda one, other: (modes := one_of(one, other)) and fill(mode=modes),
        name="modes",
    ),
    rule("Phrase", "$Mode (back|home) | (back|return*|home) by $Mode", filling("return_mode"), name="mode back"),
    rule(
        "Phrase",
        "$Mode (there|out|over|up|down) [and|but|then] [by|the|a] $Mode (back|home)",
        lambda out, back: plainly(fill(mode=out, return_mode=back), 6) if out != back else None,
        name="there one way and back another",
    ),
    rule("Phrase", "$Mode $InATrip [it|us|me] (back|home)", _another_way_back, name="that way back"),
    rule(
        "Phrase",
        "(back|home|return*) (by|on the|in a) $InATrip $Mode",
        lambda trip, mode: _another_way_back(mode, trip),
        name="back that way",
    ),
    rule(
        "Phrase",
        "(and|but|then) [we|i] [will] [take|get|catch] [the|a] $Mode [it] (back|home) [[on] $Days] "
        "| (and|but|then) [come*] (back|home|return*) (by|on the) $Mode [[on] $Days]",
        lambda mode, day: plainly(fill(return_mode=mode, return_date=day), 7 if day else 4),
        name="and another way back",
    ),
    *(rule("Phrase", said, fill(request=request), name=request) for request, said in REQUESTS.items()),
    rule("Phrase", "airfare*|airfair*|air (fare*|fair*)", fill(request="cost", mode="air"), name="airfare"),
    rule("Phrase", "(which|what) (highway*|interstate*|motorway*|freeway*)", fill(request="directions", mode="car")),
    rule("Phrase", "$Mode time", lambda mode: fill(request="duration", mode=mode), name="mode and time"),
    rule(
        "Phrase",
        "how many $Unit | $Unit",
        lambda unit: fill(request="distance", unit=unit) if unit.dimension == "length" else None,
        name="how many miles",
    ),
    rule(
        "Phrase",
        "(how many hours|how long|time) behind the wheel",
        plainly(fill(request="duration"), 8),
        name="behind the wheel",
    ),
    rule("Phrase", "in $Unit", lambda unit: fill(unit=unit) if unit.dimension == "length" else None, name="in miles"),
    *(rule("Phrase", said, fill(prefer=preference), name=preference) for preference, said in PREFERENCES.items()),
    *(rule("Cabin", said, cabin) for cabin, said in CABINS.items()),
    rule("Phrase", "$Cabin", filling("cabin"), name="cabin"),
    rule("Phrase", "(in|to|fly*|travel*) first", fill(cabin="first"), name="in first", unlikely=True),
    rule(
        "Phrase",
        "(upgrade*|bump*|move*) [me|us|him|her|them|it|that] [up] to first [class]",
        plainly(fill(cabin="first"), 6),
        name="up to first",
    ),
    rule(
        "Phrase",
        "(upgrade*|downgrade*|bump*) [me|us|him|her|them|it|that] [up|down] to $Cabin",
        lambda cabin: plainly(fill(cabin=cabin), 3),
        name="to another cabin",
    ),
    rule(
        "Phrase",
        "[going|getting|coming] (back|returning) to (the|my|our|his|her|their) (trip|journey|plan) "
        "| (the|my|our|that) (first|earlier|previous|original|other) $InATrip (trip|journey|booking)",
        lambda _: plainly(fill(travel=True), 4),
        name="back to the trip",
    ),
    rule(
        "Phrase",
        "[going|getting|coming] (back|returning) to (the|my|our|his|her|their) $InATrip $Mode",
        lambda _, mode: plainly(fill(mode=mode), 4),
        name="back to that way",
    ),
    rule(
        "Phrase",
        "business (trip*|travel|meeting*) | on business | (a|the|our|my) tour",
        plainly(fill(travel=True), 2),
        name="a kind of trip",
    ),
    rule("Few", "$Number"),
    rule("Few", "a [single]", 1, name="a single one"),
    *(
        rule(
            "Phrase",
            f"(not [want|wish|like|have] [to] ({CHANGING}|change|stop|connect)|no) more than {said} "
            f"| ({CHANGING}|change|stop|connect) [just|only|at most] {said} [at [the] most|only]",
            plainly(fill(max_stops=count), 6),
            name=f"changes {said}",
        )
        for count, said in ((1, "once"), (2, "twice"))
    ),
    rule("Few", "a couple [of] | one or two", 2, name="a couple"),
    rule(
        "Phrase",
        f"((fewer|less) than|under) $Number {_CHANGES}",
        lambda stops: plainly(fill(max_stops=int(stops) - 1), 6) if stops in range(1, MAX_CHANGES + 1) else None,
        name="fewer stops than",
    ),
    rule("Phrase", "red eye* | redeye*", fill(mode="air", depart_time=NIGHT), name="red eye"),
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
        f"nonstop*|non stop*|direct|directly|(no|not|without|zero|0|hate) [any] {_CHANGES}",
        fill(max_stops=0),
        name="nonstop",
    ),
    rule(
        "Phrase",
        "[just] the way (there|out) not back | only [the way|going] there [not back] | only go "
        "| no (need for a return|(come back|return) (ticket|flight|leg)) | (there|out) but not back "
        "| (just|only) [the] (outbound|outward) | (outbound|outward) only "
        "| (make|find) (my|our|his|her|their) own way (back|home) | staying [out|over] there for good",
        plainly(fill(round_trip=False), 5),
        name="not back",
    ),
    rule(
        "Phrase",
        f"straight through | (not (have|need|want) to|without [having to]|no) {CHANGING}",
        plainly(fill(max_stops=0), 4),
        name="no changing",
    ),
    rule(
        "Phrase",
        f"(not more than|not mind [up to]|(can|could|would|will) (do|take|handle|manage|live with)) $Few {_CHANGES} "
        f"| $Few {_CHANGES} (at [the] most|max|maximum|tops|or (less|fewer)|(is|are|would be) (fine|ok|okay|acceptable"
        "|the most|[my|our|the] (limit|max|maximum))) "
        f"| $Few time* {CHANGING} "
        f"| (transit|transfer*|{CHANGING}) [is (ok|okay|fine)] [up to|at most] $Few time*",
        lambda stops: plainly(fill(max_stops=int(stops)), 4) if stops in range(MAX_CHANGES + 1) else None,
        name="so many stops at most",
    ),
    rule(
        "Phrase",
        f"[at most|no more than|up to|max|maximum [of]|only] $Number {_CHANGES}",
        lambda stops: fill(max_stops=int(stops)) if stops in range(MAX_CHANGES + 1) else None,
        name="stops",
    ),
    rule(
        "Phrase",
        "between (the cities|the stops|them|cities) | in between | all the way | throughout "
        "| for (all|every) [the] leg*",
        plainly(fill(travel=True), 2),
        name="on every leg",
    ),
    rule(
        "Phrase",
        "(then|and) [back] home | then back | (loop|circuit)",
        plainly(fill(round_trip=True), 2),
        name="then home",
    ),
]
