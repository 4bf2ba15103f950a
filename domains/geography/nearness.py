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
    Each,
    Inquiry,
    Join,
    Kind,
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
    conjunction,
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
from domains.geography.sets import MAX_CANDIDATES, all_of, are_more, are_points
from domains.places import home_of

MAX_CENTRES = 60  # from each of which the farthest is sought
FEW_RIVALS = 1_000  # among which it may be sought from any number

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


class TooManyToRank(Record, Inquiry, frozen=True):
    rivals: Set
    centres: Set
    highest: bool

    def paraphrase(self, words: Paraphraser) -> str:
        return f"how far {words.noun(self.rivals)} are from each {words.noun(self.centres, many=False)}"

    def answer(self, answerer: Answerer) -> Answer:
        rivals, centres = map(answerer.words.noun, (self.rivals, self.centres))
        if self.highest:
            why = f"I can find the farthest of so many {rivals} from at most {MAX_CENTRES} {centres} at once"
        else:
            why = f"more than {MAX_CANDIDATES:,} {rivals} lie in those {centres}, and all of them would tie"
        return Answer(f"That takes too much work: {why}. Try a narrower question.", act="decline")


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


def _in_km(distance: Quantity) -> float | None:
    return distance.unit.convert(distance.number, UNITS["km"]) if distance.unit.dimension == "length" else None


def _within(distance: Quantity | None, centre: Set) -> Predicate | None:
    if (km := _in_km(distance) if distance else NEARBY_KM) is None:
        return None
    near = Compare(Distance(f.POSITION, centre), "<=", km)
    return Predicate(all_of(near, Not(centre)), "within")


def _within_both(distance: Quantity, one: Set, other: Set) -> Predicate | None:
    first, second = _within(distance, one), _within(distance, other)
    return conjoined(first, second) if first and second else None


def _farther(operator: Literal[">", ">="], distance: Quantity, centre: Set) -> Predicate | None:
    if (km := _in_km(distance)) is None:
        return None
    return Predicate(Compare(Distance(f.POSITION, centre), operator, km), "within")


def _beyond(operator: Literal[">", ">="], distance: Quantity, centre: Set) -> Noted | None:
    return set_phrase(test) if (test := _farther(operator, distance, centre)) else None


def _beyond_both(operator: Literal[">", ">="], distance: Quantity, one: Set, other: Set) -> Noted | None:
    first, second = _farther(operator, distance, one), _farther(operator, distance, other)
    return set_phrase(conjoined(first, second)) if first and second else None


def _between(least: Quantity | float, most: Quantity, centre: Set) -> Noted | None:
    least = least if isinstance(least, Quantity) else Quantity(least, most.unit)
    outside, inside = _farther(">=", least, centre), _within(most, centre)
    return set_phrase(conjoined(outside, inside)) if outside and inside else None


def _nearer_one(highest: bool, one: Set, other: Set) -> Noted | None:
    if not (fits(one, f.PLACES) and fits(other, f.PLACES)):
        return None
    test = Compare(Distance(f.POSITION, one), ">" if highest else "<", Distance(f.POSITION, other))
    return set_phrase(Predicate(test, "nearer"))


def among_themselves(question: Any) -> AmongThemselves | None:
    """Finds "cities near a city", or nearest to one. Each is near itself, so the plain answer would be all or none."""
    for node in walk(question):
        parts = conjuncts(node.members) if isinstance(node, Best) else node.parts if isinstance(node, And) else ()
        keys = [node.key] if isinstance(node, Best) else [part.key for part in parts if isinstance(part, Compare)]
        for centres in (key.objects for key in keys if isinstance(key, Distance)):
            if not isinstance(centres, Thing) and conjuncts(centres).issubset(parts):
                return AmongThemselves(centres)
    return None


def too_many_to_rank(question: Any, context: Context) -> TooManyToRank | None:
    """Finds "the farthest city from each capital" and "the nearest city to each country", too slow to work out."""
    for best in (node for node in walk(question) if isinstance(node, Best)):
        if not isinstance(best.key, Distance) or not isinstance(each := best.key.objects, Each):
            continue
        rivals, centres = conjunction(conjuncts(best.members) - {Not(each)}), each.members
        if any(isinstance(node, Each | Distance) for it in (rivals, centres) for node in walk(it)):
            continue
        if best.highest:
            is_too_many = are_more(centres, MAX_CENTRES, context) and are_more(rivals, FEW_RIVALS, context)
        else:
            inside = all_of(rivals, Join(f.IN, centres))
            is_too_many = not are_points(centres) and are_more(inside, MAX_CANDIDATES, context)
        if is_too_many:
            return TooManyToRank(rivals, centres, best.highest)
    return None


def _nearest(highest: bool, centre: Set) -> Predicate:
    return Predicate(Ranking(Distance(f.POSITION, centre), highest), "nearest")


def _picked(order: tuple[bool, int | None, float | None], noun: Nominal, centre: Set) -> Noted | None:
    highest, rank, count = order
    may_be_one = bool(set(kinds_of(noun.members) or ()) & set(kinds_of(centre) or ()))
    others = both(noun.members, Not(centre)) if may_be_one else noun.members
    best = placed(_nearest(highest, centre), rank, count)
    return members_of(restrict(Nominal(others, noun.plural), best)) if best and others else None


def _picked_in(order: tuple[bool, int | None, float | None], noun: Nominal, centre: Set, area: Set) -> Noted | None:
    """In "the farthest city from the sea in Spain", it is the city that is in Spain."""
    inside = both(noun.members, Join(f.IN, area)) if isinstance(centre, Kind) and fits(area, f.PLACES) else None
    return (
        set_phrase(picked.meaning)
        if inside and (picked := _picked(order, Nominal(inside, noun.plural), centre))
        else None
    )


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
    rule("Adjunct", "$Beyond $Quantity [away] from both $NP and $NP", _beyond_both),
    rule("Adjunct", "between ($Quantity|$Number) and $Quantity [away] (from|of) $NP", _between),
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
    rule("Adjunct", "$Nearer $NP than (to|from) $NP", _nearer_one),
    rule("Nearness", "(nearest|closest)", False),
    rule("Nearness", "(farthest|furthest) [away]", True),
    rule("Nearest", "[$Ordinal] [$Number] $Nearness", lambda rank, count, highest: (highest, rank, count)),
    rule("NP", "$Nearest $Noun", lambda order, noun: _picked(order, noun, HERE), name="nearest to the last place"),
    rule("NP", "$Nearest $Noun (to|from|for|of|near) ($NP|$There)", _picked),
    rule("NP", "$Nearest $Noun (to|from) $NP in $NP", _picked_in),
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
