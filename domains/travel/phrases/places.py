"""Where a trip goes from, to and through, and the names that a user gives to places."""

from collections.abc import Callable, Iterator, Sequence

from assistant import Context, Named, Noted, Span, Thing, Token, fill, rule
from domains.places import HOME
from domains.scoring import plainly
from domains.travel.edits import Ask, UnknownPlace
from domains.travel.phrases.common import ARRIVING, COMPANION, LEAVING, RETURNING, filling, one_of
from domains.travel.places import NOT_PLACES, SAME_PLACE_KM, STATION, can_be_an_end
from domains.travel.request import LastStop
from kb.world.globe import Place, km_between

_ROADS = {"Highway ": "(highway|hwy|freeway|motorway)", "Route ": "(route|rte)", "I-": "interstate | i -"}


def _place(named: Named) -> Noted | None:
    return None if named.best.kind in NOT_PLACES else Noted(named.best, (f"a place as {named.best.kind}",))


def _of_kind(*kinds: str) -> Callable[[Named], Place | None]:
    return lambda named: named.best if isinstance(named.best, Place) and named.best.kind in kinds else None


def _misplaced(town: Named, region: Named) -> UnknownPlace | None:
    """A town said to be where none of its name is. No namesake elsewhere will do."""
    if town.best.kind != "city" or region.best.kind not in ("state", "country"):
        return None
    if any(region.best.id in thing.within for thing in town.things):
        return None
    return UnknownPlace(f"{town.best.name}, {region.best.name}")


def _sight_of_town(one: Named, other: Named) -> Noted | None:
    """A sight named beside its town, as in "Orlando Disney World", is one place and not the two ends of a trip."""
    town, sight = (one.best, other.best) if one.best.kind == "city" else (other.best, one.best)
    if not (isinstance(town, Place) and isinstance(sight, Place)) or (town.kind, sight.kind) != ("city", "landmark"):
        return None
    km = km_between(town, sight)
    return plainly(sight, 4) if km is not None and km < SAME_PLACE_KM else None


def _road(kind: str, number: float) -> Noted | None:
    return plainly(fill(road=f"{kind}{number:g}", travel=True), 4) if number % 1 == 0 else None


def _ends(two: tuple[Thing, Thing], **more: str) -> Noted | None:
    if not all(map(can_be_an_end, two)):
        return None
    return plainly(fill(origin=two[0], destination=two[1], **more), 3)


def user_places(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """The user's own names for places, and the word that may become one."""
    said = [token.word for token in tokens]
    naming = not {"call", "remember", "save", "is"}.isdisjoint(said)
    for position, word in enumerate(said):
        if key := context.settings.places.get(word):
            yield from (Span("OwnPlace", position, position + 1, thing) for thing in context.kb.things([key]))
        if naming and word.isalpha() and (position == len(said) - 1 or said[position - 1] == "my"):
            yield Span("Label", position, position + 1, word)


PLACES = [
    rule("Spot", "[the] $Name", _place),
    rule("Spot", "(the city of|the port of|downtown) $Name | $Name (city|area|downtown)", _of_kind("city")),
    rule(
        "Spot",
        "[my|our] (hometown|home (town|city)|native place) [of] $Name",
        lambda named: plainly(named.best, 3) if named.best.kind == "city" else None,
        name="a home town",
    ),
    rule("Spot", "the state of $Name | $Name state", _of_kind("state")),
    rule("Spot", "[the] $Name ['s] airport", _of_kind("airport")),
    rule(
        "Spot",
        "$Name [train|bus] station",
        lambda named: named.best if named.best.kind == "city" else UnknownPlace(STATION),
    ),
    rule("Spot", "[my|the] $OwnPlace"),
    rule("Spot", "$Described"),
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
    rule("Spot", "[the] $Name ['s] $Name", _sight_of_town, name="a sight and its town"),
    *(rule("RoadKind", said, kind, name="a kind of road") for kind, said in _ROADS.items()),
    rule("Phrase", "[via|on|along|by|take*|use*] [the] $RoadKind [-] $Number", _road, name="a numbered road"),
    rule("Place", "$Spot"),
    rule("Place", "[either] $Spot (or|/) [from|to] $Place", one_of),
    rule(
        "Place",
        "$Spot $Spot or $Place",
        lambda one, two, rest: (more := one_of(two, rest)) and one_of(one, more),
        unlikely=True,
    ),
    rule(
        "Phrase",
        "[the] other way [round|around] | reverse* | opposite direction "
        "| (swap|switch|flip) [the] (cities|places|them)",
        fill(reverse=True),
        name="the other way",
    ),
    rule(
        "Phrase",
        "(then|and) [go*|continue*|head*] on to $Place | (then|continue*) to $Place",
        lambda place: fill(destination=place, goes_on=True),
        name="then on",
    ),
    rule("Phrase", f"(from|out of|{LEAVING} [from|in|at|out of]) $Place", filling("origin"), name="from"),
    rule(
        "Phrase",
        f"(to|into|toward*|bound for|visit*|{ARRIVING} [in|at|into]) $Place",
        filling("destination"),
        name="to",
    ),
    rule(
        "Phrase",
        "(via|through|thru|by way of|(stop*|stopover|layover|connect*|change*|connection) [over] "
        "(in|at|through)) $Place",
        filling("via"),
        name="via",
    ),
    rule(
        "Phrase",
        "(detour|swing*|pass*|call*|drop*) [in] (by|through|via) $Place",
        lambda place: plainly(fill(via=place), 4),
        name="passing by",
    ),
    rule(
        "Phrase",
        "(start|starting|departure) (place|point|city|town|airport) (is|should be|will be) [now|actually] $Place",
        lambda place: plainly(fill(origin=place), 4),
        name="the start is",
    ),
    rule(
        "Phrase",
        "((i am|we are|located|stuck|living|currently|here) in|(origin|departure|starting) [city|point] [is]) $Place",
        filling("origin"),
        name="we are in",
    ),
    rule(
        "Phrase",
        "(board*|embark*|set* (off|out)|setting (off|out)|begin*|beginning) (from|in|at) $Place",
        lambda place: plainly(fill(origin=place), 3),
        name="sets off from",
    ),
    rule("Phrase", "(destination|arrival) [city] [is] $Place", filling("destination"), name="destination is"),
    rule(
        "Phrase",
        "$Place (to|-|>) $Place",
        lambda one, other: fill(origin=one, destination=other),
        name="place to place",
    ),
    rule("Phrase", "between $Place and $Place", lambda one, other: fill(origin=one, destination=other), name="between"),
    rule(
        "Phrase",
        "$Place to ($ThatPlace|$It)",
        lambda one, other: fill(origin=one, destination=other) if can_be_an_end(other) else None,
        name="place to there",
    ),
    rule("Phrase", "between $Two", _ends, name="between the two"),
    rule(
        "Phrase",
        "how far (apart|away) are $Two | how (far|close) are $Two [apart|(from|to) (each other|one another)]",
        lambda two: _ends(two, request="distance"),
        name="how far apart",
    ),
    rule(
        "Phrase",
        "how far [away] is $Place from $Place",
        lambda one, other: fill(request="distance", origin=other, destination=one),
        name="how far",
    ),
    *(rule("Phrase", "$Place", filling(slot), name=slot, unlikely=True) for slot in ("origin", "destination", "via")),
    rule(
        "Phrase",
        "$ThatPlace | to $It",
        lambda place: fill(destination=place) if can_be_an_end(place) else None,
        name="to there",
    ),
    rule(
        "Phrase",
        "from ($ThatPlace|$It)",
        lambda place: fill(origin=place) if can_be_an_end(place) else None,
        name="from there",
    ),
    rule(
        "Phrase",
        "how far [away] is $It",
        lambda place: fill(request="distance", destination=place) if isinstance(place, Place) else None,
        name="how far is it",
    ),
    rule(
        "Phrase",
        "how far [away] (am i|are we) from ($ThatPlace|$It)",
        lambda place: plainly(fill(request="distance", destination=place), 5) if can_be_an_end(place) else None,
        name="how far am i from there",
    ),
    rule("Phrase", "from there", fill(origin=LastStop()), name="from the last stop"),
    rule("Phrase", "from home", fill(origin=UnknownPlace(HOME)), name="from an unknown home", unlikely=True),
    rule("Phrase", f"{RETURNING} from $Place", filling("return_from"), name="back from"),
    rule(
        "Phrase",
        f"{RETURNING} out of $Place [[on] $Days]",
        lambda place, day: plainly(fill(return_from=place, return_date=day), 10 if day else 4),
        name="back out of",
    ),
    rule(
        "Phrase",
        f"{RETURNING} (from|out of) $It",
        lambda place: plainly(fill(return_from=place), 3) if can_be_an_end(place) else None,
        name="back from that one",
    ),
    rule("Phrase", f"{RETURNING} from there", fill(return_from=LastStop()), name="back from there"),
    rule("Phrase", "(from|out of) $Place", filling("return_from"), name="return_from", unlikely=True),
    rule("Phrase", f"{RETURNING} to $Place", filling("return_to"), name="back to"),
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
    rule(
        "Phrase",
        f"(my|our) {COMPANION} (is|will be) coming [over|up|down] from $Place",
        lambda place: plainly(fill(origin=place), 6),
        name="a visitor",
    ),
    rule(
        "Phrase",
        "(i|we) (do not|no longer|never) live* in $Spot [any more|anymore]",
        lambda place: plainly(fill(ask=Ask("home", name=place.name)), 8),
        name="home is not",
    ),
]
