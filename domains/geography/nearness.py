"""The English of nearness: "within 50 km of", "the nearest", "near me"."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal

from assistant import (
    HERE,
    UNITS,
    And,
    Annotator,
    Answer,
    Answerer,
    Best,
    Compare,
    Contest,
    Context,
    Difference,
    Distance,
    Inquiry,
    Nominal,
    Not,
    Noted,
    Paraphraser,
    Predicate,
    Quantity,
    Ranking,
    Record,
    Set,
    Span,
    Thing,
    Token,
    Value,
    both,
    conjoined,
    conjuncts,
    either,
    fits,
    kinds_of,
    members_of,
    placed,
    restrict,
    rule,
    walk,
    words,
)
from domains.geography import facts as f
from domains.geography.extents import NEARBY_KM
from domains.geography.patterns import BE, set_phrase
from domains.geography.sets import all_of
from domains.places import home_of

_NEARNESS = words("near nearest nearer close closest closer far farthest furthest within around")


class WhereAreYou(Record, Inquiry, frozen=True):
    def paraphrase(self, words: Paraphraser) -> str:
        return "what is near you"

    def answer(self, answerer: Answerer) -> Answer:
        return Answer('Where are you? Ask again with the name of a place, or tell me "I live in ...".', act="decline")


class AmongThemselves(Record, Inquiry, frozen=True):
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"how far {words.noun(self.members)} are from one another"

    def answer(self, answerer: Answerer) -> Answer:
        return Answer(f"I can't work out {self.paraphrase(answerer.words)}. Name one to measure from.", act="decline")


def _home(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Whoever asks what is near "me" or "us" is taken to be at home."""
    said = [token.word for token in tokens]
    for at in range(1, len(said)):
        if said[at - 1] in ("to", "from", "of", "near", "around") and not _NEARNESS.isdisjoint(said[:at]):
            length = 2 if said[at] in ("my", "our") and said[at + 1 : at + 2] in (["home"], ["house"], ["place"]) else 1
            if length == 2 or said[at] in ("me", "us", "here", "home"):
                home = home_of(context)
                yield Span("Home" if home else "Nowhere", at, at + length, home or True)


ANNOTATOR = Annotator(("Home", "Nowhere"), _home)


def _within(distance: Quantity | None, centre: Set) -> Predicate | None:
    if distance and distance.unit.dimension != "length":
        return None
    km = distance.unit.convert(distance.number, UNITS["km"]) if distance else NEARBY_KM
    near = Compare(Distance(f.POSITION, centre), "<=", km)
    return Predicate(all_of(near, Not(centre)), "within")


def _within_both(distance: Quantity, one: Set, other: Set) -> Predicate | None:
    first, second = _within(distance, one), _within(distance, other)
    return conjoined(first, second) if first and second else None


def _beyond(operator: Literal[">", ">="], distance: Quantity, centre: Set) -> Noted | None:
    if distance.unit.dimension != "length":
        return None
    km = distance.unit.convert(distance.number, UNITS["km"])
    return set_phrase(Predicate(Compare(Distance(f.POSITION, centre), operator, km), "within"))


def among_themselves(question: Any) -> AmongThemselves | None:
    """Finds "cities near a city". Each is near itself, so the plain answer would be all of them or none."""
    for parts in (node.parts for node in walk(question) if isinstance(node, And)):
        for key in (part.key for part in parts if isinstance(part, Compare)):
            if isinstance(key, Distance) and not isinstance(key.objects, Thing) and conjuncts(key.objects) <= parts:
                return AmongThemselves(key.objects)
    return None


def _nearest(highest: bool, centre: Set) -> Predicate:
    return Predicate(Ranking(Distance(f.POSITION, centre), highest), "nearest")


def _picked(order: tuple[bool, int | None, float | None], noun: Nominal, centre: Set) -> Noted | None:
    highest, rank, count = order
    may_be_one = bool(set(kinds_of(noun.members) or ()) & set(kinds_of(centre) or ()))
    others = both(noun.members, Not(centre)) if may_be_one else noun.members
    best = placed(_nearest(highest, centre), rank, count)
    return members_of(restrict(Nominal(others, noun.plural), best)) if best and others else None


def _nearer_of(centre: Set, highest: bool, one: Set, other: Set) -> Noted | None:
    """In "is Prague closer to Berlin or to Vienna?" the subject is what is measured from."""
    if not all(isinstance(each, Thing) and fits(each, f.PLACES) for each in (centre, one, other)):
        return None
    return set_phrase(Contest(Best(either(one, other), Distance(f.POSITION, centre), highest)))


RULES = [
    rule("Adjunct", "(within|less than|under) $Quantity (of|from) $NP", _within),
    rule("Adjunct", "within $Quantity of both $NP and $NP", _within_both),
    rule("Adjunct", "(near [to]|around|close to|nearby) $NP", partial(_within, None)),
    rule("Beyond", "(more|farther|further) than | over | beyond", ">"),
    rule("Beyond", "at least", ">="),
    rule("Adjunct", "$Beyond $Quantity [away] from $NP", _beyond),
    rule("Nearer", "(nearer|closer) [to]", False),
    rule("Nearer", "(farther|further) [away] [from]", True),
    rule("Winner", f"{BE} $Nearer $Name", lambda highest, centre: _nearest(highest, centre.best)),
    *(rule("Nearer", f"{word} (distance|way) (from|to)", word == "longer") for word in ("shorter", "longer")),
    rule("Question", f"{BE} $NP $Nearer $NP or [to|from] $NP", _nearer_of),
    rule("Winner", f"{BE} $Nearness (to|from) $Name", lambda highest, centre: _nearest(highest, centre.best)),
    rule(
        "Question",
        f"how much $Nearer ({BE} $NP (to|from) $NP) than $NP [is]",
        lambda _, one, centre, other: Difference(Distance(f.POSITION, centre), one, other),
    ),
    rule(
        "Adjunct",
        "$Nearer $NP than $NP [is]",
        lambda highest, centre, rival: Predicate(
            Compare(key := Distance(f.POSITION, centre), ">" if highest else "<", Value(key, rival)), "nearer"
        ),
    ),
    rule("Nearness", "(nearest|closest)", False),
    rule("Nearness", "(farthest|furthest) [away]", True),
    rule("Nearest", "[$Ordinal] [$Number] $Nearness", lambda rank, count, highest: (highest, rank, count)),
    rule("NP", "$Nearest $Noun", lambda order, noun: _picked(order, noun, HERE), name="nearest to the last place"),
    rule("NP", "$Nearest $Noun (to|from|for|of|near) ($NP|$There)", _picked),
    rule(
        "NP",
        f"$Noun [[(that|which|who)] {BE}] $Nearest [to|from] ($NP|$There)",
        lambda noun, order, centre: _picked(order, noun, centre),
    ),
    rule("NP", "$Home"),
    rule("Whereabouts", "[if|suppose|supposing|say] (i|we) (live|lived|am|are|was|were) (in|at) $NP"),
    rule(
        "NP",
        f"$Whereabouts [(what|which|where) {BE}] [my|our] $Nearest $Noun [(to|from) (me|us)]",
        lambda centre, order, noun: _picked(order, noun, centre),
    ),
    rule("NP", "[my|our] $Nearest $Noun $Whereabouts", _picked),
    rule(
        "Query",
        f"how far [away] {BE} (it (to|from) $NP|$NP) [away] (from|to) $Nowhere",
        lambda *_: set_phrase(WhereAreYou()),
    ),
    rule(
        "Query",
        f"[(what|which|where) {BE}] ($Nearest $Noun (to|from)|$Noun [{BE}] (near|around|close to)) $Nowhere",
        WhereAreYou(),
    ),
    rule(
        "Query",
        f"(what|which) $Noun {BE} ($Nearest (to|from)|near|close to) $Nowhere",
        WhereAreYou(),
        name="which is near",
    ),
]
