"""Edits to the stops of an itinerary, and to their order."""

from functools import partial

from msgspec.structs import replace

from assistant import Noted, fill, rule
from domains.scoring import plainly
from domains.travel import edits
from domains.travel.edits import Position, Visit, Visits
from domains.travel.itinerary import Itinerary
from domains.travel.phrases.common import editing
from domains.travel.trip import Trip

ADD = (
    "(add*|include*|insert|(squeeze|throw|fit|put|slot|work|pop) in|tack on|also (visit|see|do|hit|go to|stop (in|at))"
    "|(detour|swing*) to|take in)"
)
DROP = (
    "(skip*|skipping|drop*|remove*|cut [out]|delete|ditch|scrap|scratch|cancel|forget [about]|(leave|take) out"
    "|leave off|lose|axe|get rid of|no more|without|omit|exclude|bin|nix|strike|bypass|veto*|gone off"
    "|eliminate|chop [off|out]|scrub|(miss|knock) out|take off)"
)
_AT_THE_START = "(at|to|on) the [very] (start|beginning)"
TRIP = "[the|my|our|this] (trip|route|itinerary|plan|list|loop)"


def additions(visits: Visits, position: Position | None, stay: edits.Period | None = None) -> tuple[edits.Edit, ...]:
    """Where a position is given, each follows the one before."""
    visits = tuple(replace(visit, stay=visit.stay or stay) for visit in visits)
    positions = [position, *(position and Position("after", visit) for visit in visits)]
    return tuple(map(edits.Add, visits, positions))


def _before_the_last(trip: Trip) -> Noted | None:
    return plainly(Position("before", Visit(Itinerary(trip).places[-1]))) if trip.has_both_ends else None


EDITING = [
    rule(
        "Placing",
        "[right|just|straight] (after [of]|following) $Listed "
        "| (once|when|after) (we|i) [have|are] (done [with|in]|seen|left|leave|visited|finished [with|in]) $Listed "
        "| (after|on|upon) (leaving|visiting|seeing) $Listed",
        lambda it: Position("after", it),
        name="after",
    ),
    rule(
        "Placing",
        "[right|just] (before [of]|b4|ahead of|prior to) $Listed | (on the way|en route) to $Listed "
        "| before (we|i) (get to|reach|hit) $Listed",
        lambda it: Position("before", it),
        name="before",
    ),
    rule("Position", "[in] between $Listed and $Listed", lambda _, other: Position("before", other)),
    rule("Placing", "[goes|belongs] between $KnownStop and $KnownStop", lambda _, other: Position("before", other)),
    rule(
        "Placing",
        f"{_AT_THE_START} | on the way (out|there) | as (the|a|my|our) first stop",
        Position("first"),
    ),
    rule(
        "Placing",
        f"{_AT_THE_START} | (in|up) front | as (the|my|our) (start|starting point) | before (everything|all that)",
        Position("start"),
        name="as the new start",
    ),
    rule("Placing", "(on|onto|at|to) the front", plainly(Position("start"), 2), name="on the front"),
    rule(
        "Placing",
        "(at|to|on|in|onto|on to) the [very] end | at the last | on the way (back|home) | afterwards | afterward "
        "| to finish [with] | as (the|a|my|our) (last|final|next|further) (stop|destination|one|leg) "
        "| (for|till|until) (last|the end) | as a second leg "
        "| before (going|heading|flying|we (go|fly|head)) (home|back)",
        Position("last"),
    ),
    rule("Placing", "before $InATrip (that|then)", _before_the_last, name="before that"),
    rule("Position", "$Placing"),
    rule("Position", "first", Position("first")),
    rule("Position", "last", Position("last")),
    rule(
        "Phrase",
        "(put|add|stick|tack|slot|pop|move) (it|that|them) [in|on] $InATrip $Position",
        lambda _, position: plainly(fill(position=position), 4),
        name="put it there",
    ),
    *(
        rule("Phrase", f"{verb} $Visits", editing(partial(additions, position=at)), name=f"adds at the {at.side}")
        for verb, at in (("(prefix|prepend)", Position("start")), ("append", Position("last")))
    ),
    rule("Phrase", "$Placing", lambda position: plainly(fill(position=position), 3), name="a position"),
    rule(
        "Phrase",
        f"{ADD} [a (stop|stopover|detour|visit) (in|at|to)] $Visits [in|too|as well|to {TRIP}] [$Position] "
        "[[for] $Period]",
        editing(additions),
        name="add",
    ),
    rule(
        "Phrase",
        "(squeeze|fit|throw|work|slot|stick|put|pop|chuck|tack) $Visits [back] (in|on) [$Position] "
        "| $Visits (too|as well|also [add|include]) [$Position] | also $Visits [$Position]",
        editing(additions, 2.5),
        name="fit in",
    ),
    rule(
        "Phrase",
        "$Placing [we|i] [add|do|visit|see|(go|head) [on] to] $InATrip $Visits",
        editing(lambda position, _, visits: additions(visits, position) if visits[1:] else None, 5),
        name="several stops there",
    ),
    rule(
        "Phrase",
        "(do|visit|see|hit|take in|go to|stop (in|at)) $InATrip $Visits $Placing",
        editing(lambda _, visits, position: additions(visits, position) if visits[1:] else None, 7),
        name="several stops and where",
    ),
    rule(
        "Phrase",
        "$KnownStop and $KnownStop [should|need to|want to|can] "
        "((swap|switch|trade|change) [places|around|over]|(be|go) the other way (round|around|about))",
        editing(edits.Replace, 6),
        name="trade places",
    ),
    rule(
        "Phrase",
        "[put|move|do|visit|see|save|leave|keep|go to|stop (in|at)] $Stop [goes|comes|belongs] $Position",
        editing(edits.Move, 3),
        name="move",
    ),
    rule(
        "Phrase",
        "(after|from) $Listed [we|i] [go|head|add|do] (on to|then|add) $Hop | after $Listed [go|head] to $Hop",
        editing(lambda anchor, visit: edits.Move(visit, Position("after", anchor)), 3),
        name="after that stop",
    ),
    rule(
        "Phrase",
        f"{DROP} [the (stop|stay) (in|at)] $Visits [stop|leg|part|bit] [from {TRIP}] "
        "| (take|leave|cut|cross) $Visits (out|off) "
        "| $Visits [is|has|has been|got] (cancelled|canceled|scrapped|pulled|dropped|axed) "
        "| $Visits (is (off|out)|fell through|has fallen through|can go|no need|[is] not (needed|required|necessary)) "
        "| not (need|want) to (go to|see|visit|stop in) $Visits | "
        "(not (have|be|enough)|no) time (for|to see) $Visits "
        "| (no longer|not|no (sense|point) [in]) (calling|stopping) (at|in) $Visits "
        "| (do|manage|live) without $Visits | give $Visits a miss | no need for $Visits "
        "| (no need|not (need|have|necessary)|no longer need) to (go|pass|fly|connect|stop|change|route) "
        "(through|via|by|in|at|for) $Visits",
        editing(lambda visits: tuple(map(edits.Drop, visits))),
        name="drop",
    ),
    rule("Phrase", f"{DROP} $Leg", editing(edits.Drop), name="drop a leg"),
    rule(
        "Phrase",
        "(swap|switch|flip|exchange|replace|change|trade|substitute) [out] $Listed (and|with|for|to) $Stop [around]",
        editing(edits.Replace),
        name="swap",
    ),
    rule(
        "Phrase",
        "[(end*|finish*|stop*) (in|at)|go to|do] $Stop (instead of|rather than|in place of) $Listed",
        editing(lambda new, old: edits.Replace(old, new), 3),
        name="instead of",
    ),
    rule(
        "Phrase",
        "$Stop (is|would be|sounds) (better|nicer|cheaper|easier) than $Listed | prefer $Stop (to|over) $Listed",
        editing(lambda new, old: edits.Replace(old, new)),
        name="better than",
    ),
    rule("Phrase", "not $Listed (but|is|it is|i (mean|meant)) $Stop", editing(edits.Replace), name="not this but that"),
    rule(
        "Phrase",
        "$Listed (becomes|(is|has been|gets) (replaced|swapped|changed) (by|with|for|to)) $Stop "
        "| out with $Listed [and] in with $Stop",
        editing(edits.Replace, 5),
        name="becomes",
    ),
    rule(
        "Phrase",
        "(sub|substitute|swap) [in] $Stop [in] for $InATrip $Listed "
        "| $Stop (replaces|takes over from) $InATrip $Listed",
        editing(lambda new, trip, old: edits.Replace(old, new) if new.place not in Itinerary(trip).places else None, 5),
        name="stands in for",
    ),
    rule(
        "Phrase",
        "i (said|typed|wrote|put) $Listed [but] (it is|it should be|i (mean|meant)) [actually|really] $Stop",
        editing(edits.Replace, 6),
        name="i said this but meant that",
    ),
    rule(
        "Phrase",
        "(change|switch|set|make) [the|my] destination [to] $Place | (only|just) as far as $Place "
        "| (make|put|use|have) $Place [as] (the|my|our) destination | (get* off|alight*) (at|in) $Place "
        "| stay on (to|until|as far as) $Place",
        lambda place: plainly(fill(destination=place), 5),
        name="change the destination",
    ),
    rule(
        "Phrase",
        "(change|switch|set|make) [the|my] (origin|start|starting point) [to] $Place "
        "| (make|put|use|have) $Place [as] (the|my|our) (origin|start|starting point|departure (city|airport))",
        lambda place: plainly(fill(origin=place), 5),
        name="change the origin",
    ),
    rule(
        "Phrase",
        f"(reverse|flip) ({TRIP}|the (order|direction)) | in reverse [order] | [in] the opposite order | backwards "
        "| (swap|switch|flip) the (two [cities|places|ends]|ends) | turn it (around|round) | vice versa "
        "| [the] wrong way [round|around] | back to front | direction is (opposite|reversed|wrong)",
        plainly(fill(reverse=True), 3),
        name="in reverse",
    ),
    rule(
        "Phrase",
        "[in] [the|a] (best|shortest|optimal|most efficient|smartest|right|better|sensible|quickest|fastest) "
        "(order|sequence) "
        f"| (what|which|any|whatever) order | (optimize|optimise|reorder|rearrange) [it|them|the (stops|order)|{TRIP}] "
        "| (least|less|minimize|minimise) [the] (driving|backtracking)",
        editing(edits.Reorder),
        name="best order",
    ),
]
