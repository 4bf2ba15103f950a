"""Airports and airlines: a place's main airport, its code, and where one can fly."""

from functools import partial

from assistant import (
    Answer,
    Answerer,
    Best,
    Distance,
    Inquiry,
    Join,
    Named,
    Noted,
    Paraphraser,
    Predicate,
    Record,
    Relation,
    Sense,
    Set,
    Value,
    fits,
    join,
    listing,
    rule,
    sentence,
    thing_value,
)
from domains.geography import facts as f
from domains.geography.answering import few_places, not_held
from domains.geography.patterns import BE, SOMEONE, WHAT, set_phrase
from domains.geography.sets import all_of

OTHERS_NAMED = 4  # airports besides the main one
_MAIN = "(main|principal|primary|chief) [international] airport"
_NONSTOP = "(nonstop|direct|directly|non stop)"


class MainAirport(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the main airport of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if len(places := few_places(answerer, self.place)) != 1:
            return not_held(self, answerer)
        relation = f.IN if places[0].kind in f.AREAS else f.SERVES
        found = answerer.context.evaluator.things(all_of(f.AIRPORT, Join(relation, places[0])))
        if not found:
            return answerer.answer(Best(f.AIRPORT, Distance(f.POSITION, places[0]), highest=False))
        marked = answerer.context.evaluator.things(f.MAIN_AIRPORT)
        main, *others = sorted(found, key=lambda airport: (airport not in marked, -airport.fame))
        text = sentence(f"{self.paraphrase(answerer.words)} is {answerer.words.phrase(main)}")
        if 0 < len(others) <= OTHERS_NAMED:
            text += f" It also has {listing(map(answerer.words.phrase, others))}."
        return Answer(text, [thing_value(main)], sources=lambda: answerer.sources(relation, [main]), focus=(main,))


def _main_airport(place: Set) -> Noted | None:
    return set_phrase(MainAirport(place)) if fits(place, f.IN_A_COUNTRY - {"airport"}) else None


def _airport_code(sense: Sense, named: Named) -> Value | None:
    airports = join(f.SERVES, named.best)
    return Value(f.CODE, airports) if airports and sense.key is f.CODE else None


def _destinations(relation: Relation, origin: Set) -> Set | None:
    return join(relation.inverse, origin)


RULES = [
    rule("Value", "$Figure (of|for) $Name", _airport_code, unlikely=True),
    rule(
        "Value",
        "(airport|iata) (code|letters) [of|for] $Name | $Name (airport|iata) code",
        lambda named: (airports := join(f.SERVES, named.best)) and Value(f.CODE, airports),
    ),
    rule("Question", f"where {BE} $NP (based|from|headquartered)", lambda airline: join(f.BASED_IN.inverse, airline)),
    *(
        rule(
            "Question",
            f"where (can {SOMEONE} (fly|get) [to] [{_NONSTOP}] [to] (from|out of) $NP [{_NONSTOP}]) "
            f"| {_NONSTOP} destinations from $NP",
            partial(_destinations, relation),
            name=relation.name,
        )
        for relation in f.NONSTOP[:2]
    ),
    *(
        rule(
            "Gapped",
            f"can {SOMEONE} (fly|reach|get) [to] [{_NONSTOP}] [to] from $NP [{_NONSTOP}]",
            lambda origin, relation=relation: (
                (found := _destinations(relation, origin)) and Predicate(found, "nonstop")
            ),
            name=relation.name,
        )
        for relation in f.NONSTOP
    ),
    rule("Question", "where does $NP fly [to]", lambda airline: join(f.FLIES_TO[0].inverse, airline)),
    rule("Query", f"[{WHAT} {BE}] ({_MAIN} ((of|in|for|serving) $NP|$There)|($Owner|$NP) {_MAIN})", _main_airport),
]
