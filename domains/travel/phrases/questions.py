"""Questions about the trip in hand, and things to do with it."""

from assistant import fill, rule
from domains.scoring import plainly
from domains.travel.edits import HOME_LEG, LAST, Ask
from domains.travel.itinerary import MAX_STOPS
from kb.world.globe import Place

WE = "(i|we|it|that|she|he)"
WHEN = f"(when|what (time|day|date)) (do|does|will|would|should|shall|am|are|is|must|can) {WE}"
PLAN = "(trip|itinerary|plan|route|schedule)"
THE_PLAN = f"(the|my|our|this|that) [whole|full|entire] {PLAN}"
THE_TRIP = f"(it|this|that|them|everything|it all|all (of it|this|that)|{THE_PLAN})"
SHOW = "(show [me|us]|give me|list|print|display|see|view|read [me] back|send me)"
ON_THE_WAY = "(on|along) the (way|route|road|drive) | en route"
LEG = "(leg|part|stretch|stage|segment|bit|section|sector)"

QUESTIONS = {
    "arrival": (
        f"{WHEN} [be] (land*|arrive*|get* (there|in|to)|reach*|be there|touch down) "
        "| [what is] (my|our|the) (eta|arrival time) | eta "
        "| (when|what time) (do|should|shall|can) (i|we) (pick (him|her|them) up|meet (him|her|them))"
    ),
    "departure": f"{WHEN} [need to|have to] (leave*|depart*|set (off|out)|head out|take off)",
    "time difference": (
        "time (zone difference|difference|change) | (hours|far) (ahead|behind) | change time zones | jet lag"
    ),
    "airports": (
        f"(which|what) airport* [(do|does|will|would|should|am|are|is) {WE} [(use|land*|arrive*|leave*|fly*|go*) "
        "[into|in|at|to|from|out of]]]"
    ),
    "airlines": (
        "who (flies|goes) (it|that [route]|there) | (which|what) airline* (fly*|flies|do|does) (it|that [route])"
    ),
    "nonstop": (
        "(is|are) there (a|any) (nonstop*|non stop*|direct) [flight*] | is (it|that) (nonstop|non stop|direct) "
        "| any (nonstops|direct flights|nonstop flights) on (that|this|the) route"
    ),
    "nights": (
        f"how (many (nights|days)|long) (do|will|are|am|is|does) {WE} (have|stay*|spend*|away|gone|there|here) "
        "| how many nights | how many days (is|in) (it|that|the [whole] trip|all|total)"
    ),
    "legs": (
        f"{SHOW} {THE_PLAN} [again|so far] | [the|my|our] itinerary "
        f"| what (is|does) {THE_PLAN} (look like|so far|now|again) "
        f"| what is the plan | recap | (summarize|summarise|sum up) [{THE_TRIP}] | summary "
        "| how many (stops|legs) (is (it|that)|are there) | what is (my|our) (route|plan) "
        "| what (do|have) (we|i) (have|got) so far"
    ),
    "map": f"{SHOW} [{THE_TRIP} on] (a|the) map | (draw|map) {THE_TRIP} | draw (a|the) map | on a map",
    "links": f"[{SHOW}] [the] [booking|search|map] (links|link)",
    ".ics": (
        f"(put|add|save|export|send|stick|get) [{THE_TRIP}] (in|into|on|to) [my|the|a|our] (calendar|diary) "
        "| ics | ical | icalendar | calendar file"
    ),
    ".csv": f"[(export|save|put|give me|write) [{THE_TRIP}]] [as|in|into|to] [a] (csv|spreadsheet) [file]",
    ".txt": (
        f"(export|write out) {THE_TRIP} | [(export|save|write) [{THE_TRIP}]] (as|to|in) [a] [plain] (text [file]|file)"
    ),
    "night stop": (
        f"where (should|can|could|do|would|to) [{WE}] (stop [for the night|overnight|to sleep]|sleep|stay "
        "(overnight|the night)"
        f"|spend the night|overnight|break {THE_TRIP} [up]|break the (drive|journey)) [{ON_THE_WAY}] "
        "| (place|somewhere|town) to (stop (for the night|overnight)|sleep|spend the night) | overnight stop*"
    ),
    "sights": (
        "(what|anything|something|things|places|sights|stuff) [is there|is|else|good|interesting|fun|nice|cool] "
        f"[(to|worth|(should|can|could|will) {WE}) (see*|do*|visit*|stop* (at|for)|a (stop|look|detour))] "
        f"({ON_THE_WAY})"
    ),
}
_WORTH = {"time difference": 10}  # the clocks can answer it too, and there is no need to ask which should


def _leg(number: float) -> int | None:
    return int(number) - 1 if number in range(1, MAX_STOPS + 1) else None


ASKING = [
    *(
        rule("Phrase", said, plainly(fill(ask=Ask(about)), _WORTH.get(about, 5)), name=f"asks {about}")
        for about, said in QUESTIONS.items()
    ),
    rule(
        "Phrase",
        f"{WHEN} (get*|be|arrive*|land*) (home|back)",
        plainly(fill(ask=Ask("arrival"), leg=HOME_LEG), 6),
        name="asks home",
    ),
    rule(
        "Phrase",
        f"{WHEN} (come*|go*|fly*|head*) (home|back) | {WHEN} return*",
        plainly(fill(ask=Ask("departure"), leg=HOME_LEG), 6),
        name="asks back",
    ),
    rule(
        "Phrase",
        f"how long (are|am|is|do|will) {WE} [stay*|have|spend*] (in|at) $Listed",
        lambda at: plainly(fill(ask=Ask("nights"), at=at), 5),
        name="asks stay",
    ),
    rule("Phrase", "(in|at|for|with) $InATrip $Listed", lambda _, visit: fill(at=visit), name="at a stop"),
    rule(
        "Phrase",
        f"{WHEN} (land*|arrive*|get*|be|reach*) [in|at|to|into] $InATrip $Listed",
        lambda _, at: plainly(fill(ask=Ask("arrival"), at=at), 9),
        name="asks arrival at",
    ),
    rule(
        "Phrase",
        f"{WHEN} [need to|have to] (leave*|depart*) [from] $InATrip $Listed",
        lambda _, at: plainly(fill(ask=Ask("departure"), at=at), 9),
        name="asks departure from",
    ),
    rule(
        "Phrase",
        "time (difference|change) (in|with|to|for|from) $InATrip $Listed",
        lambda _, at: plainly(fill(ask=Ask("time difference"), at=at), 15),
        name="asks time difference with",
    ),
    rule(
        "Phrase",
        "how far $InATrip is (it|that)",
        lambda trip: plainly(fill(request="distance"), 8) if trip.onward else None,
        name="how far is all that",
    ),
    rule(
        "Phrase",
        "(will|does|would) (it|that) $InATrip take ((more|less|longer) than|over|under) $Takes",
        lambda *_: plainly(fill(request="duration"), 8),
        name="will it take so long",
    ),
    rule("Phrase", "time wise | timewise", plainly(fill(request="duration"), 4), name="time wise"),
    rule(
        "Phrase",
        "[in] total | in all | altogether | all (together|told|up|in) | overall | add* up to "
        "| [the] (whole|entire) (thing|trip|way|route|journey|loop|drive)",
        plainly(fill(total=True), 1),
        name="in total",
    ),
    rule(
        "Phrase",
        "how much $Going | total ($Going [time]|$Mode time)",
        lambda mode: plainly(fill(request="duration", mode=mode, total=True), 6),
        name="how much driving",
    ),
    *(rule("Going", said, mode) for said, mode in (("driving", "car"), ("flying", "air"), ("walking", "walk"))),
    rule("Leg", f"[the] $Ordinal {LEG} | leg $Number", _leg),
    rule("Leg", f"[the] (last|final) {LEG}", LAST),
    rule("Leg", "the (outbound|outward) [leg|flight|trip|journey] | the way (out|there)", 0),
    rule(
        "Leg",
        "the return [leg|flight|trip|journey|drive] | the (way|trip|flight|drive|journey|leg) (back|home)",
        HOME_LEG,
    ),
    rule("Phrase", "[for|on] $Leg", lambda leg: plainly(fill(leg=leg), 1), name="a leg"),
    rule(
        "Phrase",
        f"what (does|is) $Leg [look] like | {SHOW} $Leg | (details (of|for|on)|tell me about) $Leg",
        lambda leg: plainly(fill(ask=Ask("legs"), leg=leg), 5),
        name="asks a leg",
    ),
    rule(
        "Phrase",
        "(the|my|our) ($Spot (trip|journey)|(trip|journey) to $Spot)",
        lambda place: plainly(fill(trip_with=place), 4) if isinstance(place, Place) else None,
        name="the trip with",
    ),
]
