"""Where a place is: what holds it, what it borders, and its side of the globe."""

from functools import partial
from typing import Any

from assistant import (
    FRAGMENT,
    HERE,
    Answer,
    Answerer,
    Best,
    Compare,
    Inquiry,
    Join,
    Named,
    Nominal,
    Noted,
    Pair,
    Paraphraser,
    Record,
    Set,
    Thing,
    Value,
    Whether,
    both,
    denied,
    fits,
    join,
    listing,
    related,
    related_to_each,
    rule,
    sentence,
    thing_value,
)
from domains.geography import facts as f
from domains.geography.answering import few_places, not_held
from domains.geography.compass import neighbours
from domains.geography.patterns import BE, DO, WHAT, WORLD
from domains.geography.sets import all_of, country_round
from domains.geography.territories import holding
from domains.scoring import plainly

# The containers worth naming, in order; the later groups are used only where the earlier ones give nothing.
_CONTAINERS = (("city", "state", "district", "country", "territory"), ("continent",), ("sea", "ocean"))
_HEMISPHERES = {
    "Northern": Compare(f.LATITUDE, ">", 0),
    "Southern": Compare(f.LATITUDE, "<", 0),
    "Eastern": Compare(f.LONGITUDE, ">", 0),
    "Western": Compare(f.LONGITUDE, "<", 0),
}


class Where(Record, Inquiry, frozen=True):
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the location of {words.phrase(self.members)}"

    def answer(self, answerer: Answerer) -> Answer:
        if not (places := few_places(answerer, self.members)):
            return answerer.answer(country_round(self.members))
        phrase, said, found = answerer.words.phrase, [], []
        for place in places:
            if not (containers := _containers(place, answerer)):
                return not_held(self, answerer)
            subject = phrase(place._replace(region=None))
            if place != self.members and len(places) == 1:
                subject = f"{phrase(self.members, many=False)}, {subject},"
            verb = "borders" if place.kind in ("sea", "ocean") and containers[0].kind == "continent" else "is in"
            said.append(sentence(f"{subject} {verb} {_address(containers, answerer.words)}"))
            if held := holding(place, answerer.context):
                said.append(held.in_words(answerer.words))
            found += containers
        return Answer(
            " ".join(said),
            [thing_value(thing) for thing in dict.fromkeys(found)],
            fields={"points": [thing_value(place) for place in places if place.lat is not None]},
            sources=lambda: answerer.sources(f.IN, places),
            focus=(places[0], *[it for it in found if it.id == places[0].country][:1]),
        )


class Hemispheres(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the hemisphere of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if len(places := few_places(answerer, self.place)) != 1 or places[0].lat is None:
            return not_held(self, answerer)
        sides = [name for name, test in _HEMISPHERES.items() if answerer.evaluate(Whether(places[0], test)).scalar]
        return Answer(
            sentence(f"{answerer.words.phrase(places[0])} is in the {listing(sides)} Hemispheres"),
            [{"name": f"{side} Hemisphere", "kind": "text"} for side in sides],
            sources=lambda: answerer.sources(f.LATITUDE, places),
            focus=(places[0],),
        )


def _containers(place: Thing, answerer: Answerer) -> list[Thing]:
    around = answerer.context.evaluator.things(Join(f.IN.inverse, place))
    if place.kind in ("sea", "ocean"):
        around = answerer.context.evaluator.things(all_of(f.CONTINENT, Join(f.BORDERS, place))) or around
    for kinds in _CONTAINERS:
        if found := [thing for kind in kinds for thing in around if thing.kind == kind]:
            return found
    return []


def _address(containers: list[Thing], words: Paraphraser) -> str:
    """Kind by kind, as in "Nevada, United States". Only the first, or one of several, keeps its "the"."""
    first, *wider = (
        [words.phrase(it._replace(region=None)) for it in containers if it.kind == kind]
        for kind in dict.fromkeys(it.kind for it in containers)
    )
    return ", ".join([listing(first), *(listing(it) if it[1:] else it[0].removeprefix("the ") for it in wider)])


def _part_of(whole: Named, place: Set) -> Set | None:
    if whole.best.kind not in f.NATIONS or not fits(place, f.SPOTS):
        return None
    return both(f.STATE, Join(f.IN.inverse, all_of(place, Join(f.IN, whole.best))))


def _where(members: Set) -> Any:
    """Asking where a highest point is asks which it is."""
    own = members.members if isinstance(members, Best) else members
    if isinstance(own, Join) and own.relation in (f.HIGHEST_POINT, f.LOWEST_POINT):
        return members
    return Where(members) if fits(members, f.PLACES) else None


def _holder(noun: Nominal) -> Set | None:
    """A noun by itself asks which one the last place is in: "which country?"."""
    return None if noun.plural or not fits(noun.members, f.AREAS) else both(noun.members, Join(f.IN.inverse, HERE))


def _on_the_border(place: Set) -> Noted | None:
    """Here the border is the line itself, and does not stand for the neighbours."""
    return plainly(related(f.BORDERS, place), 4)


RULES = [
    rule("Question", f"[in] (what|which) part of {WORLD} {BE} $NP [in]", _where),
    rule("Question", f"where ({BE}|can i find) $NP [on map] | where $NP {BE} | where in {WORLD} {BE} $NP", _where),
    rule("Question", "(location|whereabouts) of $NP | $NP location", _where),
    rule("Root", "[and] [in] [what|which] $Kind", lambda noun: (it := _holder(noun)) and Noted(it, (FRAGMENT,))),
    rule(
        "Calculation",
        "(coordinates|gps coordinates|lat long) (of|for) $NP",
        lambda place: Pair(Value(f.LATITUDE, place), Value(f.LONGITUDE, place)),
    ),
    rule("Adjunct", "outside [of] $NP", lambda place: denied(related(f.IN, place))),
    rule("Adjunct", "between $NP and $NP", partial(related_to_each, f.BORDERS)),
    rule("Adjunct", "between $NP and $NP", partial(related_to_each, f.THROUGH), name="a range between"),
    rule("Adjunct", "(on|along|at) $Owner (border|borders|frontier)", _on_the_border),
    rule("Question", f"(what|who) (border*|neighbor*|neighbour*|surround*|{BE} (next|adjacent) to) $NP", neighbours),
    rule("Gapped", f"[do|does|{BE}] $NP between", lambda place: related(f.BORDERS, place)),
    rule("Question", "where (does|do) $NP (end|empty|drain)", lambda river: join(f.FLOWS_INTO.inverse, river)),
    rule("VP", "(separate*|divide*) $NP (and|from) $NP", partial(related_to_each, f.BORDERS)),
    rule("Question", f"[in] {WHAT} part of $Name {BE} $NP [in]", _part_of),
    rule("Question", f"[in] {WHAT} hemisphere* ({BE}|{DO}) $NP [in|on]", Hemispheres),
    rule("Question", f"$NP [{BE}] in {WHAT} hemisphere* | hemisphere* (of|for) $NP", Hemispheres),
    rule(
        "Question",
        f"{BE} $NP (in $Half [hemisphere] or [in] $Half hemisphere|north or south of equator)",
        lambda place, *_: Hemispheres(place),
    ),
    rule("Half", "(northern|southern|eastern|western|north|south)"),
]
