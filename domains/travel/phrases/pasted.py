"""Trips as they are pasted: "Label: value" lines, and routes in airport codes."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from assistant import WEEKDAYS, Annotator, Context, Fill, Noted, Rule, Span, Token, fill, rule, words
from domains.scoring import plainly
from domains.travel.phrases.party import MAX_PASSENGERS
from domains.travel.request import Companions
from kb.query.things import Thing

LABELLED = 7  # what a label is worth, against any other role for its value
MAX_LABEL_WORDS = 3
MAX_NIGHTS = 365
SERVED = 4.0  # the fame below which an airport's code is more likely a word

_DAY_OR_TIME = "( date| day| time| on| at)?"
_LABELS = {
    "FromLabel": "((leaving|departing|flying) )?from|origin|start|departure( city| airport)?|depart",
    "ToLabel": "((going|flying) )?to|destination|arrival( city| airport)?|arrive",
    "ViaLabel": "via|stopover|through",
    "LeaveLabel": f"dates?|day|time|when|date of travel|(travel|start|out|outbound|leav\\w+|depart\\w*){_DAY_OR_TIME}",
    "ArriveLabel": f"arriv\\w+{_DAY_OR_TIME}",
    "ReturnLabel": f"(return|returning|back|inbound){_DAY_OR_TIME}|end date",
    "NightsLabel": "(number of )?(nights|days)|stay|duration|length of stay",
    "PartyLabel": "(number of )?(adults?|passengers?|travell?ers?|people|persons|pax|guests|tickets|seats|party)",
    "ChildrenLabel": "(number of )?(children|child|kids?|infants?|babies|seniors?|students?|youths?)",
    "CabinLabel": "(cabin |travel )?class|cabin",
    "IdleLabel": "seat|gate|terminal|platform|row|bags?|age|ref|reference|booking( ref| reference)?",
    "FlightLabel": "flight( no| number)?",
}
_ANY_LABEL = "|".join(_LABELS.values())
_NO_CODES = {day[:3].lower() for day in WEEKDAYS} | words(
    "jan feb mar apr may jun jul aug sep oct nov dec one two six ten way day red eye non add"
)


def _labels(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """The words before a colon. In a message of several lines, those before a figure that ends the line too."""
    has_lines = any(token.word == "⏎" for token in tokens)
    for end in range(1, len(tokens)):
        is_last = end + 1 == len(tokens) or tokens[end + 1].word == "⏎"
        has_colon = tokens[end].mark == ":"
        if not (has_colon or (has_lines and is_last and tokens[end].word.isdigit())):
            continue
        for start in range(max(0, end - MAX_LABEL_WORDS), end):
            said = " ".join(token.word for token in tokens[start:end])
            if (has_colon or not start or tokens[start - 1].word == "⏎") and re.fullmatch(_ANY_LABEL, said):
                yield from (Span(kind, start, end, True) for kind, it in _LABELS.items() if re.fullmatch(it, said))
                break


def _coded_routes(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Two or three codes joined by hyphens. Joined so, even "mad" and "sin" are airports."""
    for start in (at for at in range(len(tokens) - 1) if tokens[at + 1].mark == "-" and tokens[at].mark != "-"):
        end = next((at for at in range(start + 1, len(tokens)) if tokens[at].mark != "-"), len(tokens))
        codes = [token.word for token in tokens[start:end]]
        if len(codes) > 3 or any(len(code) != 3 for code in codes) or _NO_CODES.issuperset(codes):
            continue
        whole = " ".join(codes), "".join(codes)  # "Sea-Tac" is one name
        found = context.names.look_up([*codes, *whole])
        places = [place for code in codes if (place := _coded(found.get(code, ())))]
        if len(places) == len(codes) and found.keys().isdisjoint(whole):
            yield Span("CodedRoute", start, end, tuple(places))


def _coded(bearers: Sequence[tuple[Thing, str]]) -> Thing | None:
    coded = (thing for thing, style in bearers if style in ("code", "alias") and thing.kind in ("airport", "city"))
    return next((thing for thing in coded if thing.fame >= SERVED), None)


def _labelled(pattern: str, meaning: Callable[..., Fill | None]) -> Rule:
    def governed(_: bool, *values: Any) -> Noted | None:
        return None if (slots := meaning(*values)) is None else plainly(slots, LABELLED)

    return rule("Phrase", pattern, governed)


def _timing(label: str, role: str) -> Iterator[Rule]:
    date, time = f"{role}_date", f"{role}_time"
    yield _labelled(f"{label} $Days", lambda day: ((date, day),))
    yield _labelled(f"{label} $Hours", lambda hours: ((time, hours),))
    yield _labelled(f"{label} $DayAndHours", lambda both: ((date, both[0]), (time, both[1])))


def _count(number: float, most: int, slots: Callable[[int], Fill]) -> Fill | None:
    return (slots(int(number)) if number else ()) if number in range(most + 1) else None


def _route(places: tuple[Thing, ...]) -> Noted | None:
    return plainly(fill(origin=places[0], destination=places[-1], via=places[1] if places[2:] else None), LABELLED)


ANNOTATORS = [Annotator(tuple(_LABELS), _labels), Annotator(("CodedRoute",), _coded_routes)]
PASTED = [
    _labelled("$FromLabel $Place", lambda place: fill(origin=place)),
    _labelled("$ToLabel $Place", lambda place: fill(destination=place)),
    _labelled("$ViaLabel $Place", lambda place: fill(via=place)),
    *_timing("$LeaveLabel", "depart"),
    *_timing("$ArriveLabel", "arrive"),
    *_timing("$ReturnLabel", "return"),
    _labelled("$LeaveLabel $DayRange", lambda days: fill(depart_date=days[0], return_date=days[1])),
    _labelled("$NightsLabel $Number", lambda n: _count(n, MAX_NIGHTS, lambda nights: fill(stay=(nights, 0)))),
    _labelled("$NightsLabel $Period", lambda period: fill(stay=period)),
    _labelled("$PartyLabel $Number", lambda n: _count(n, MAX_PASSENGERS, lambda people: fill(passengers=people))),
    _labelled(
        "$ChildrenLabel $Number", lambda n: _count(n, MAX_PASSENGERS, lambda more: fill(passengers=Companions(more)))
    ),
    _labelled("$CabinLabel $Cabin", lambda cabin: fill(cabin=cabin)),
    _labelled("$IdleLabel $Number", lambda _: ()),
    _labelled("$FlightLabel $Number", lambda _: fill(mode="air")),
    rule("Phrase", "[from] $CodedRoute", _route, name="a route in codes"),
]
