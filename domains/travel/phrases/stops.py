"""Lists of stops, with their stays, days and modes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from assistant import FULL_STOP, Context, Named, Noted, Span, Token, fill, rule, words
from domains.scoring import plainly
from domains.travel.edits import Bearers, UnknownPlace, Visit, Visits
from domains.travel.phrases.bag import listed_after
from domains.travel.phrases.common import filling
from domains.travel.places import MAX_NAMESAKES, NOT_PLACES, WELL_KNOWN
from domains.travel.resolution.routes import OVERLONG
from kb.world.globe import Place
from kb.world.places import is_area

MAX_NIGHTS = 30  # that a bare number is taken to count
_WORTH_AS_A_STOP = {"state": -2.5, "country": -2.5, "continent": -2.5, "territory": -2.5, "borough": -1}
_WORTH_AS_A_STOP |= {"park": 2, "mountain": -1}  # a peak often shares its name with the park round it
_ABOUT = words("in of about near between")
_GOING = words(
    """
    from to then via trip drive driving fly flying train bus car order tour loop start starting stop stops night nights
    days week weeks add visit by flight flights rail coach ferry van leaving travel travelling traveling itinerary
    """
)
# The links of two places that are no list. Other phrases read those.
_OF_ONE_LEG = {("", "to"), ("from", "to"), ("", "via"), ("from", "via"), ("via", "to")}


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
    return replace(visit, stay=(int(count), 0)) if count in range(1, MAX_NIGHTS + 1) else None


def _joined(visits: Visits, visit: Visit, worth: float) -> Noted | None:
    """A list with one more stop. A place that one goes by way of comes before any that one goes to."""
    if visit.link == "via" and (len(visits) > 1 or visits[0].link == "to"):
        return None
    if len(visits) == 1 and visits[0].day and (visits[0].link, visit.link) == ("", "to"):
        return None  # that day is when one leaves the stop
    is_bare = [not (it.link or it.stay or it.day) for it in visits[1:]]
    if visit.link == "to" and any(is_bare) and all(it.link != "via" for it in visits):
        return None  # in "London, Paddington to Bath" the comma joins no stops
    if not (longer := listed_after(visits, (visit,))):
        return None
    # A list that will be refused stops growing, so that the refusal comes quickly.
    return plainly(longer[: OVERLONG - 1] + longer[-1:] if len(longer) > OVERLONG else longer, worth)


def _run_on(visits: Visits, visit: Visit) -> Noted | None:
    """With nothing between them, names are a list only after a well-known town, or where each has its day or stay."""
    first, last = visits[0], visits[-1]
    if (last.day and visit.day) or (last.stay and visit.stay):
        return _joined(visits, visit, 2.5)
    is_plain = isinstance(first.place, Place) and first.place.fame >= WELL_KNOWN and not is_area(first.place)
    is_plain &= getattr(visit.place, "kind", "") != "airport"  # any three letters may be a code
    return _joined(visits, visit, 1.5) if is_plain and not (last.day or any(it.link for it in visits)) else None


def _for_so_many(visits: Visits, visit: Visit, count: float) -> Noted | None:
    """After "Paris for 3 nights", "Rome for 2" is of nights and not of people."""
    staying = _nights(count, visit) if visits[-1].stay else None
    return _joined(visits, staying, 8) if staying else None


def _with_unknown(visits: Visits, link: Any, name: str) -> Noted | None:
    """The list with an unknown name kept in it, so that the reply can say that it is not known."""
    is_a_list = len(visits) > 2 or link == "then" or (len(visits) == 2 and visits[1].link == "")
    return _joined(visits, Visit(UnknownPlace(name), link=link), 1) if is_a_list else None


def _route(visits: Visits) -> Noted | None:
    """None for a single leg, or for names that may well be one place. Other phrases read those."""
    links = tuple(visit.link for visit in visits)
    if (any(visit.stay for visit in visits) and links[0] in ("", "and")) or links in (("then",), ("end",)):
        return plainly(fill(route=visits), 2 if len(visits) == 1 else 0)
    if len(links) == 1 or links in _OF_ONE_LEG or (len(links) == 3 and links[1:] == ("via", "to")):
        return None
    if len(visits) == 2 and any(isinstance(it.place, Place) and is_area(it.place) for it in visits):
        return plainly(fill(route=visits), -4)
    return plainly(fill(route=visits), -4 if links in (("", ""), ("", "and")) else -1.5 * (len(links) == 2))


def pauses(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Spans of no words, by which a rule can ask for a comma, for none, or for the trip in hand."""
    trip, is_of_going = context.previous.get("travel"), any(token.word in _GOING for token in tokens)
    is_about_them = False  # "hotels in Rome, Paris and London" lists no route
    for at, token in enumerate(tokens):
        is_about_them &= token.pause < FULL_STOP and ":" not in context.text[tokens[at - 1].end : token.start]
        if token.pause < FULL_STOP and not is_about_them:
            yield Span("Comma" if token.pause else "NoPause", at, at, True)
        is_about_them |= token.word in _ABOUT and not is_of_going
        if trip:
            yield Span("InATrip", at, at, trip)


LINKS = {
    "from": "from|(start*|begin*|beginning) (in|at|from)",
    "to": "[and] (up|down|across|over) to|to|>|- >|-|hit|hitting|cover*|tour* [of]",
    "and": "and|plus",
    "then": (
        "[and] (then|afterwards|afterward|after that|next|followed by) [[on|over|up|down|across] to] "
        "| [and] (on|onward|onwards) to | (carry*|continue*|move*|press*|go*|head*) on to | proceed* to"
    ),
    "via": (
        "via|through|by way of|(stop*|stopping|stopover*) [off|over] (in|at)|passing [through]|calling [in] at"
        "|taking in"
    ),
    "end": "[and] [then] ((finish*|end*|wind*|pull*|close|closing|wrap*) [up] (in|at|with)|finally|lastly|last [stop])",
}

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
    rule("Link", "first [stop] [is]", plainly("", 1), name="first"),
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
    rule(
        "List",
        "$List $Comma after $Hop",
        lambda visits, _, visit: _joined(visits, replace(visit, link="then"), 2),
        name="and after",
    ),
    rule("List", "$List $Link $Unknown", _with_unknown),
    rule("List", "then [[on] to] $Unknown", lambda name: plainly((Visit(UnknownPlace(name), link="then"),), -2)),
    rule("Visits", "$Unknown", lambda name: plainly((Visit(UnknownPlace(name)),), -1)),
    rule("Phrase", "$List", _route, name="a list"),
    rule("Visits", "$Hop", lambda visit: plainly((visit,), 5 * bool(visit.day) + 2 * bool(visit.stay))),
    rule("Visits", "$Stop (and [then]|then) $Hop | $Stop $Stop and $Hop", lambda *visits: tuple(filter(None, visits))),
]
