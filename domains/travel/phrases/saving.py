"""Saving a trip under a name, and opening, listing and deleting those that are saved."""

from collections.abc import Callable, Iterator, Sequence

from assistant import Context, Noted, Span, Token, fill, rule, words
from domains.scoring import plainly
from domains.travel import saved
from domains.travel.edits import Ask
from domains.travel.phrases.questions import PLAN, SHOW, THE_TRIP

MAX_NAME_WORDS = 6
_NAMING = words("save call name rename remember store")
_BEFORE_A_NAME = words("as it this that trip itinerary plan route")


def trip_names(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """The names of saved trips, and the words that may become one: the rest of a clause that speaks of naming."""
    said = [token.word for token in tokens]
    for name in saved.names(context.settings):
        length = len(wanted := name.split())
        starts = (at for at in range(len(said)) if said[at : at + length] == wanted)
        yield from (Span("SavedTrip", at, at + length, name) for at in starts)
    for start in range(2, len(said)):
        if said[start - 1] in _BEFORE_A_NAME and said[start] != "as" and _NAMING & {*said[:start]}:
            end = next(
                (at for at in range(start + 1, len(said)) if tokens[at].pause or said[at] == "please"), len(said)
            )
            if end - start <= MAX_NAME_WORDS and "as" not in said[start:end]:
                yield Span("TripName", start, end, " ".join(said[start:end]))


def _asking(about: str, worth: float = 5) -> Callable[[str | None], Noted | None]:
    return lambda name: plainly(fill(ask=Ask(about, name=name or "")), worth)


SAVING = [
    rule(
        "Phrase",
        f"(save|call|name|remember|store) {THE_TRIP} [as] $TripName | save as $TripName",
        _asking("save", 9),
        name="save as",
    ),
    rule("Phrase", f"save {THE_TRIP}", plainly(fill(ask=Ask("save")), 5), name="save"),
    rule(
        "Phrase",
        f"(open|reopen|load|resume|{SHOW}|(pull|bring) up|[go] back to) [the|my|our] $SavedTrip [{PLAN}]",
        _asking("open", 8),
        name="open",
    ),
    rule("Phrase", f"(the|my|our) $SavedTrip {PLAN}", _asking("open"), name="that trip"),
    rule(
        "Phrase",
        f"(delete|forget|remove|discard) [the|my|our] [saved] [trip] $SavedTrip [{PLAN}]",
        _asking("delete", 6),
        name="delete",
    ),
    rule(
        "Phrase",
        f"[{SHOW}] [all] (my|our|the saved|saved) [saved] (trips|itineraries|plans) "
        "| (what|which) trips (do|have) (i|we) [saved|have|got|planned]",
        plainly(fill(ask=Ask("list")), 6),
        name="list",
    ),
]
