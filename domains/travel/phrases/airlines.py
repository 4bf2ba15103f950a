"""The airlines that a traveller asks for. `refusals.py` has those that are ruled out."""

import re
from collections.abc import Iterator, Sequence

from assistant import TELLTALE, Context, Noted, Span, Token, fill, rule
from domains.scoring import plainly
from domains.travel.phrases.common import FINE, filling
from domains.travel.trip import Trip
from kb.world.globe import Place

_LIKEWISE = re.compile(r"(n?or|(and )?(ditto|likewise)( for)?|(and )?(the )?same( goes)? for)\b")


def afterthoughts(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """An opening such as "or" goes on with the airlines that the last message refused or asked for, in their slot."""
    trip = context.previous.get("travel")
    if trip and context.topic == "travel" and (opening := _LIKEWISE.match(" ".join(it.word for it in tokens))):
        for slot in [slot for slot in ("avoid_airlines", "airlines") if slot in trip.changed][:1]:
            yield Span("OrElse", 0, len(opening[0].split()), (slot, getattr(trip, slot)), ((TELLTALE, 6),))


def _besides(trip: Trip, more: tuple[Place, ...]) -> Noted | None:
    return plainly(fill(airlines=(*trip.airlines, *more)), 8) if trip.airlines else None


AIRLINES = [
    rule(
        "Airline",
        "$Name ['s] [airline*|airways|air|air lines]",
        lambda named: (named.best,) if named.best.kind == "airline" else None,
    ),
    rule(
        "Phrase",
        "(add|also [allow|include]) $InATrip $Airline",
        _besides,
        name="also that airline",
    ),
    rule(
        "Phrase",
        f"$Airline $InATrip ([{FINE}|ok|okay|fine] (too|as well)|[is] also (fine|ok|okay|good))",
        lambda more, trip: _besides(trip, more),
        name="that airline too",
    ),
    rule(
        "Airline",
        "$Airline (or [else]|and|nor|[if possible|if poss] (otherwise|failing that)) $Airline",
        lambda some, more: some + more,
    ),
    rule("Phrase", "[on|with] [either] $Airline", filling("airlines"), name="airlines"),
    rule("Phrase", "$OrElse [on|with] $Airline", lambda said, more: ((said[0], said[1] + more),), name="or else"),
]
