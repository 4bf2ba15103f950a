"""Edits to an itinerary: its stops, their order, their stays and single legs."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from assistant import Hours, Noted, fill, rule
from domains.travel import edits
from domains.travel.edits import Position
from domains.travel.itinerary import Itinerary
from domains.travel.phrases.common import COMPANION, plainly
from domains.travel.phrases.stops import Visits
from domains.travel.phrases.times import EVENT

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


def _edit(make: Callable[..., Any], worth: float = 4) -> Callable[..., Noted | None]:
    def meaning(*parts: Any) -> Noted | None:
        made = make(*parts)
        return made and plainly(fill(edits=made if type(made) is tuple else (made,)), worth)

    return meaning


def additions(visits: Visits, position: Position | None, stay: edits.Period | None = None) -> tuple[edits.Edit, ...]:
    """Where a position is given, each follows the one before."""
    visits = tuple(replace(visit, stay=visit.stay or stay) for visit in visits)
    positions = [position, *(position and Position("after", visit) for visit in visits)]
    return tuple(map(edits.Add, visits, positions))


def _in_time(clock: Any, day: Any, place: Any, later_day: Any) -> Noted | None:
    slots = fill(arrive_time=Hours("between", None, clock), arrive_date=day or later_day, destination=place)
    return None if day and later_day else plainly(slots, 7 + 2 * bool(day or later_day) + 3 * bool(place))


def _less(period: edits.Period) -> edits.Period:
    return -period[0], -period[1]


def _more_nights(count: float | None, length: edits.Period) -> edits.Period | None:
    return (int(count or 1) * length[0], 0) if (count or 1) in range(1, 100) else None


EDITING = [
    # Where a stop goes.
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
        rule("Phrase", f"{verb} $Visits", _edit(partial(additions, position=at)), name=f"adds at the {at.side}")
        for verb, at in (("(prefix|prepend)", Position("start")), ("append", Position("last")))
    ),
    rule("Phrase", "$Placing", lambda position: plainly(fill(position=position), 3), name="a position"),
    rule(
        "Phrase",
        f"{ADD} [a (stop|stopover|detour|visit) (in|at|to)] $Visits [in|too|as well|to {TRIP}] [$Position] "
        "[[for] $Period]",
        _edit(additions),
        name="add",
    ),
    rule(
        "Phrase",
        "(squeeze|fit|throw|work|slot|stick|put|pop|chuck|tack) $Visits [back] (in|on) [$Position] "
        "| $Visits (too|as well|also [add|include]) [$Position] | also $Visits [$Position]",
        _edit(additions, 2.5),
        name="fit in",
    ),
    rule(
        "Phrase",
        "$Placing [we|i] [add|do|visit|see|(go|head) [on] to] $InATrip $Visits",
        _edit(lambda position, _, visits: additions(visits, position) if visits[1:] else None, 5),
        name="several stops there",
    ),
    rule(
        "Phrase",
        "(do|visit|see|hit|take in|go to|stop (in|at)) $InATrip $Visits $Placing",
        _edit(lambda _, visits, position: additions(visits, position) if visits[1:] else None, 7),
        name="several stops and where",
    ),
    rule(
        "Phrase",
        "$KnownStop and $KnownStop [should|need to|want to|can] "
        "((swap|switch|trade|change) [places|around|over]|(be|go) the other way (round|around|about))",
        _edit(edits.Replace, 6),
        name="trade places",
    ),
    rule(
        "Phrase",
        "[put|move|do|visit|see|save|leave|keep|go to|stop (in|at)] $Stop [goes|comes|belongs] $Position",
        _edit(edits.Move, 3),
        name="move",
    ),
    rule(
        "Phrase",
        "(after|from) $Listed [we|i] [go|head|add|do] (on to|then|add) $Hop | after $Listed [go|head] to $Hop",
        _edit(lambda anchor, visit: edits.Move(visit, Position("after", anchor)), 3),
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
        _edit(lambda visits: tuple(map(edits.Drop, visits))),
        name="drop",
    ),
    rule("Phrase", f"{DROP} $Leg", _edit(edits.Drop), name="drop a leg"),
    rule(
        "Phrase",
        "(swap|switch|flip|exchange|replace|change|trade|substitute) [out] $Listed (and|with|for|to) $Stop [around]",
        _edit(edits.Replace),
        name="swap",
    ),
    rule(
        "Phrase",
        "[(end*|finish*|stop*) (in|at)|go to|do] $Stop (instead of|rather than|in place of) $Listed",
        _edit(lambda new, old: edits.Replace(old, new), 3),
        name="instead of",
    ),
    rule(
        "Phrase",
        "$Stop (is|would be|sounds) (better|nicer|cheaper|easier) than $Listed | prefer $Stop (to|over) $Listed",
        _edit(lambda new, old: edits.Replace(old, new)),
        name="better than",
    ),
    rule("Phrase", "not $Listed (but|is|it is|i (mean|meant)) $Stop", _edit(edits.Replace), name="not this but that"),
    rule(
        "Phrase",
        "$Listed (becomes|(is|has been|gets) (replaced|swapped|changed) (by|with|for|to)) $Stop "
        "| out with $Listed [and] in with $Stop",
        _edit(edits.Replace, 5),
        name="becomes",
    ),
    rule(
        "Phrase",
        "(sub|substitute|swap) [in] $Stop [in] for $InATrip $Listed "
        "| $Stop (replaces|takes over from) $InATrip $Listed",
        _edit(lambda new, trip, old: edits.Replace(old, new) if new.place not in Itinerary(trip).places else None, 5),
        name="stands in for",
    ),
    rule(
        "Phrase",
        "i (said|typed|wrote|put) $Listed [but] (it is|it should be|i (mean|meant)) [actually|really] $Stop",
        _edit(edits.Replace, 6),
        name="i said this but meant that",
    ),
    rule(
        "Phrase",
        "(push*|move*|change|shift*|make|put|bring) [the|my|our] (return|way (home|back)|$Mode (home|back)) "
        "[date] [back|forward] [to|until] $Days",
        lambda _, day: plainly(fill(return_date=day), 5),
        name="move the return",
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
        _edit(edits.Reorder),
        name="best order",
    ),
    # Stays.
    rule("Night", "(night*|day*)", (1, 0)),
    rule("Night", "week*", (7, 0)),
    rule("Extra", "(another [$Number]|an (extra|additional)|$Number (more|extra|additional)) $Night", _more_nights),
    rule("Extra", "$Period (longer|more|extra) | (add|extend* by) $Period"),
    rule("Extra", "$Period (less|fewer|shorter) | (cut|drop|take|lose|remove) $Period [off]", _less),
    rule("Extra", "$Number (less|fewer) $Night", lambda *said: (more := _more_nights(*said)) and _less(more)),
    rule(
        "Phrase",
        "[stay*|spend*|add] $Extra (in|at|to|from|for) $Listed",
        _edit(lambda period, visit: edits.Stay(visit, period, True), 6),
        name="longer there",
    ),
    rule(
        "Phrase",
        "(stay* (in|at)|give|make) $Listed [for] $Extra | (extend|lengthen) [the stay in] $Listed by $Period",
        _edit(lambda visit, period: edits.Stay(visit, period, True), 6),
        name="there longer",
    ),
    rule(
        "Phrase",
        "(shorten|cut) [the stay in] $Listed by $Period",
        _edit(lambda visit, period: edits.Stay(visit, _less(period), True), 6),
        name="there shorter",
    ),
    rule(
        "Phrase",
        "(shorten|cut|extend|change) $Listed [down] to $Period | (stay* (in|at)|make) $Listed [for] $Period",
        _edit(edits.Stay),
        name="stay there",
    ),
    rule(
        "Phrase",
        "$Period ((in|at) (each|every)|per|each) [place|stop|city|park|town|one] | $Period everywhere",
        _edit(lambda period: edits.Stay(None, period)),
        name="at each",
    ),
    rule("Phrase", "[stay*] $Extra", lambda period: fill(return_shift=period), name="stay longer"),
    rule(
        "Phrase",
        "between (the cities|the stops|them|cities) | in between | all the way | throughout "
        "| for (all|every) [the] leg*",
        plainly(fill(travel=True), 2),
        name="on every leg",
    ),
    rule("Phrase", f"(my|our) {COMPANION} (is|will be|has|needs|wants)", plainly((), 1), name="who travels"),
    rule("Phrase", "$Period there", lambda period: plainly(fill(stay=period), 3), name="so long there"),
    rule(
        "Phrase",
        f"(my|our) {COMPANION} (is|will be) coming [over|up|down] from $Place",
        lambda place: plainly(fill(origin=place), 6),
        name="a visitor",
    ),
    # Single legs.
    rule("Phrase", "[then|and] home [on] $Days", lambda day: plainly(fill(return_date=day), 6), name="home and day"),
    rule(
        "Phrase",
        "(be|get*) (in|at|to) $Place $HoursAndDay",
        lambda place, when: plainly(fill(destination=place, arrive_date=when[0], arrive_time=when[1]), 6),
        name="be there by then",
    ),
    rule(
        "Phrase",
        "[then|and] [on] $Days [then|we|i] [$Mode|go|head] (on|onward|over) to $Place",
        lambda day, mode, place: plainly(fill(destination=place, depart_date=day, mode=mode, goes_on=True), 7),
        name="day and on to",
    ),
    rule(
        "Phrase",
        "[then] [on] $Days [$Mode] (home|back)",
        lambda day, mode: plainly(fill(return_date=day, return_mode=mode), 2),
        name="day and home",
    ),
    rule(
        "Phrase",
        "(then|and) [back] home | then back | (loop|circuit)",
        plainly(fill(round_trip=True), 2),
        name="then home",
    ),
    rule(
        "Phrase",
        f"[for|to (make|attend|catch)] (a|an|my|our|the) $Time {EVENT} [[on] $Days] [in $Place] [[on] $Days]",
        _in_time,
        name="a timed event",
    ),
    rule(
        "Phrase",
        "[the] (night|evening) before [is (fine|ok|okay|good|better)|works|will do]",
        _edit(edits.NightBefore),
        name="the night before",
    ),
]
