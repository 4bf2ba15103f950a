"""Lists of stops, and edits to them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from assistant import Context, Hours, Named, Noted, Span, Token, fill, rule
from domains.travel import edits
from domains.travel.edits import Bearers, Position, UnknownPlace, Visit
from domains.travel.itinerary import MAX_STOPS
from domains.travel.phrases.common import COMPANION, filling, plainly
from domains.travel.phrases.places import NOT_PLACES
from domains.travel.phrases.times import EVENT
from domains.travel.request import listed_after
from kb.world.globe import Place
from kb.world.places import is_area

MAX_NAMESAKES = 12
WELL_KNOWN = 5.0  # the fame below which a name may well be a word that happens to be a town
_WORTH_AS_A_STOP = {"state": -2.5, "country": -2.5, "continent": -2.5, "territory": -2.5, "borough": -1}
Visits = tuple[Visit, ...]
_OF_ONE_LEG = {
    ("", "to"),
    ("from", "to"),
    ("", "via"),
    ("from", "via"),
    ("via", "to"),
}  # the links that other phrases see to


def _listed(named: Named) -> Noted | None:
    """A state is seldom a stop, and often bears the name of a city that is."""
    if not isinstance(best := named.best, Place) or best.kind in NOT_PLACES:
        return None
    namesakes = tuple(it for it in named.things[:MAX_NAMESAKES] if isinstance(it, Place))
    worth = _WORTH_AS_A_STOP.get(best.kind, 1 if best.fame >= WELL_KNOWN else -0.5)
    return plainly(Visit(best, Bearers(namesakes if namesakes[1:] else ())), worth)


def _setting(field: str) -> Callable[[Visit, Any], Visit | None]:
    return lambda visit, value: None if getattr(visit, field) else replace(visit, **{field: value})


def _nights(count: float, visit: Visit) -> Visit | None:
    return replace(visit, stay=(int(count), 0)) if count in range(1, 31) else None


def _joined(visits: Visits, visit: Visit, worth: float) -> Noted | None:
    """A list with one more stop. A place that one goes by way of comes before any that one goes to."""
    if visit.link == "via" and (len(visits) > 1 or visits[0].link == "to"):
        return None
    if len(visits) == 1 and visits[0].day and (visits[0].link, visit.link) == ("", "to"):
        return None  # that day is the day of leaving it
    longer = listed_after(visits, (visit,))
    return plainly(longer, worth) if longer and len(longer) <= 2 * MAX_STOPS else None


def _run_on(visits: Visits, visit: Visit) -> Noted | None:
    """With nothing between them, names are a list only after a well-known town, or where each has its day or stay."""
    first, last = visits[0], visits[-1]
    if (last.day and visit.day) or (last.stay and visit.stay):
        return _joined(visits, visit, 2.5)
    is_plain = isinstance(first.place, Place) and first.place.fame >= WELL_KNOWN and not is_area(first.place)
    is_plain &= getattr(visit.place, "kind", "") != "airport"  # any three letters may be a code
    return _joined(visits, visit, 1.5) if is_plain and not (last.day or last.link == "via") else None


def _for_so_many(visits: Visits, visit: Visit, count: float) -> Noted | None:
    """After "Paris for 3 nights", "Rome for 2" is of nights and not of people."""
    staying = _nights(count, visit) if visits[-1].stay else None
    return staying and _joined(visits, staying, 8)


def _with_unknown(visits: Visits, link: Any, name: str) -> Noted | None:
    """So that the reply can say that it is not known."""
    is_a_list = len(visits) > 2 or link == "then" or (len(visits) == 2 and visits[1].link == "")
    return _joined(visits, Visit(UnknownPlace(name), link=link), 1) if is_a_list else None


def _route(visits: Visits) -> Noted | None:
    """What is one leg, or is as likely one place, is left to the other phrases."""
    links = tuple(visit.link for visit in visits)
    if (any(visit.stay for visit in visits) and links[0] in ("", "and")) or links in (("then",), ("end",)):
        return plainly(fill(route=visits), 2 if len(visits) == 1 else 0)
    if len(links) == 1 or links in _OF_ONE_LEG or (len(links) == 3 and links[1:] == ("via", "to")):
        return None
    return plainly(fill(route=visits), -4 if links in (("", ""), ("", "and")) else -1.5 * (len(links) == 2))


def pauses(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Spans of no words, by which a rule can ask for a comma, for none, or for there being a trip in hand."""
    trip = context.previous.get("travel")
    for at, token in enumerate(tokens):
        if token.pause < 2:
            yield Span("Comma" if token.pause else "NoPause", at, at, True)
        if trip:
            yield Span("InATrip", at, at, bool(trip.onward))  # whether it has several stops


def _edit(make: Callable[..., Any], worth: float = 4) -> Callable[..., Noted | None]:
    def meaning(*parts: Any) -> Noted | None:
        made = make(*parts)
        return made and plainly(fill(edits=made if type(made) is tuple else (made,)), worth)

    return meaning


def _added(visits: Visits, position: Position | None, stay: edits.Period | None = None) -> tuple[edits.Edit, ...]:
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


LINKS = {
    "from": "from|(start*|begin*|beginning) (in|at|from)",
    "to": "to|>|- >|-|hit|hitting|cover*|tour* [of]",
    "and": "and|plus",
    "then": (
        "[and] (then|afterwards|afterward|after that|next|followed by) [[on|over|up|down] to] "
        "| [and] (on|onward|onwards) to | (carry*|continue*|move*|press*) on to"
    ),
    "via": "via|through|by way of|(stop*|stopping|stopover*) [off|over] (in|at)|passing [through]",
    "end": "[and] [then] ((finish*|end*) [up] (in|at|with)|finally|lastly)",
}
ADD = (
    "(add*|include*|insert|(squeeze|throw|fit|put|slot|work|pop) in|tack on|also (visit|see|do|hit|go to|stop (in|at))"
    "|(detour|swing*) (to|by|through|via))"
)
DROP = (
    "(skip*|skipping|drop*|remove*|cut [out]|delete|ditch|scrap|scratch|cancel|forget [about]|(leave|take) out|lose|axe"
    "|get rid of|no more|without)"
)
TRIP = "[the|my|our|this] (trip|route|itinerary|plan|list|loop)"

STOPS = [
    rule("Listed", "[the] $Name", _listed),
    rule("Listed", "[my|the] $OwnPlace", Visit),
    rule("Listed", "[the] $KnownStop"),
    rule(
        "Phrase",
        "[[let us] (do|try|go with|pick)] $Suggested [then|it is|sounds (good|great|nice)]",
        filling("destination"),
    ),
    rule("Stop", "$Listed"),
    rule("Stop", "$Listed for $Period | $Listed '(' $Period ')'", _setting("stay")),
    rule("Stop", "$Listed $NoPause $Number night*", lambda visit, _, count: _nights(count, visit)),
    rule(
        "Stop",
        "[spend*|stay* [for]] $Period (in|at) $Listed",
        lambda period, visit: plainly(replace(visit, stay=period), 1.5),
    ),
    rule("Stop", "$Number (in|at) $Listed", _nights),
    rule("Stop", "(overnight|a weekend|the night|sleep*) (in|at) $Listed", lambda visit: _nights(1, visit)),
    rule("Hop", "$Stop"),
    rule("Hop", "$Stop $NoPause [on] $Day", lambda visit, _, day: plainly(replace(visit, day=day), 1.5)),
    rule("Hop", "[on] $Day $NoPause [in] $Stop", lambda day, _, visit: plainly(replace(visit, day=day), 1)),
    rule("Hop", "$Hop by $Mode", lambda visit, mode: None if visit.mode else plainly(replace(visit, mode=mode), 1)),
    *(rule("Link", said, plainly(link, 0.5), name=link) for link, said in LINKS.items()),
    rule("Link", "[to] (visit*|see*)", plainly("to", 4), name="to see"),
    rule("Linked", "$Link $Hop", lambda link, visit: replace(visit, link=link)),
    rule("List", "$Hop", lambda visit: plainly((visit,), -3 * (getattr(visit.place, "fame", 0) < WELL_KNOWN))),
    rule("List", "$Linked", lambda visit: plainly((visit,), 1.5 * (visit.link != "then"))),
    rule(
        "List",
        "$List ($Link|$Comma) $Listed for $Number",
        lambda visits, link, visit, count: _for_so_many(
            visits, replace(visit, link="" if link is True else link), count
        ),
    ),
    rule("List", "$List ($Comma|$NoPause) $Linked", lambda visits, _, visit: _joined(visits, visit, 2.5)),
    rule("List", "$List $Comma $Hop", lambda visits, _, visit: _joined(visits, visit, 3)),
    rule("List", "$List $NoPause $Hop", lambda visits, _, visit: _run_on(visits, visit)),
    rule("List", "$List $Link $Unknown", _with_unknown),
    rule("List", "then [[on] to] $Unknown", lambda name: plainly((Visit(UnknownPlace(name), link="then"),), -2)),
    rule("Visits", "$Unknown", lambda name: plainly((Visit(UnknownPlace(name)),), -1)),
    rule("Phrase", "$List", _route, name="a list"),
    rule("Visits", "$Hop", lambda visit: plainly((visit,), 5 * bool(visit.day) + 2 * bool(visit.stay))),
    rule("Visits", "$Stop and $Hop | $Stop $Stop and $Hop", lambda *visits: tuple(filter(None, visits))),
    # Where a stop goes.
    rule("Position", "[right|just|straight] after $Listed", lambda it: Position("after", it)),
    rule("Position", "[right|just] before $Listed | on the way to $Listed", lambda it: Position("before", it)),
    rule("Position", "[in] between $Listed and $Listed", lambda _, other: Position("before", other)),
    rule("Position", "first | (at|to) the (start|beginning|front) | on the way (out|there)", Position("first")),
    rule(
        "Position",
        "last | (at|to|on) the end | on the way (back|home) "
        "| before (going|heading|flying|we (go|fly|head)) (home|back)",
        Position("last"),
    ),
    rule(
        "Phrase",
        f"{ADD} [a (stop|stopover|detour|visit) (in|at|to)] $Visits [in|too|as well|to {TRIP}] [$Position] "
        "[[for] $Period]",
        _edit(_added),
        name="add",
    ),
    rule(
        "Phrase",
        "(squeeze|fit|throw|work|slot) $Visits in [$Position] | $Visits (too|as well) [$Position]",
        _edit(_added, 2.5),
        name="fit in",
    ),
    rule(
        "Phrase",
        "[put|move|do|visit|see|go to|stop (in|at)] $Stop $Position",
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
        f"{DROP} [the (stop|stay) (in|at)] $Visits [stop|leg|part] [from {TRIP}] "
        "| (take|leave|cut|cross) $Visits (out|off) | $Visits is (off|out|cancelled|canceled) "
        "| not (need|want) to (go to|see|visit|stop in) $Visits",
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
    rule("Phrase", "not $Listed (but|is|it is|i (mean|meant)) $Stop", _edit(edits.Replace), name="not this but that"),
    rule(
        "Phrase",
        "(change|switch|set|make) [the|my] destination [to] $Place",
        lambda place: plainly(fill(destination=place), 5),
        name="change the destination",
    ),
    rule(
        "Phrase",
        "(change|switch|set|make) [the|my] (origin|start|starting point) [to] $Place",
        lambda place: plainly(fill(origin=place), 5),
        name="change the origin",
    ),
    rule(
        "Phrase",
        f"(reverse|flip) ({TRIP}|the (order|direction)) | in reverse [order] | [in] the opposite order | backwards",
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
    # Single legs.
    rule(
        "Phrase",
        "(then|and) [we|i] $Mode (home|back)",
        lambda mode: plainly(fill(return_mode=mode), 3),
        name="then home by",
    ),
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
