"""The sea that a town is on, and its main airport."""

from msgspec.structs import replace

from assistant import (
    And,
    Answer,
    Answerer,
    Best,
    Distance,
    Inquiry,
    Join,
    Named,
    Noted,
    Pair,
    Paraphraser,
    Record,
    Set,
    Thing,
    fits,
    format_quantity,
    listing,
    rule,
    sentence,
    thing_value,
)
from domains.geography import facts as f
from domains.geography.answering import CITY_KM, few_places, not_held
from domains.geography.coverage import SHORE_KM
from domains.geography.patterns import BE, DO, WHAT

OTHERS_NAMED = 4
_SEAS = f.kind("sea", "ocean")
# Nobody says that a town on one of these is on the ocean beyond.
_ENCLOSED = {
    f"sea:{name}" for name in ("mediterranean-sea", "black-sea", "baltic-sea", "north-sea", "red-sea", "persian-gulf")
}
_ON = "(on|by|beside|next to|on (coast|shore|shores) of)"


class Shore(Record, Inquiry, frozen=True):
    """The sea that a town is on, or with `sea` whether it is on that one."""

    place: Set
    sea: Set | None = None

    def paraphrase(self, words: Paraphraser) -> str:
        place = words.phrase(self.place)
        return f"whether {place} is on {words.phrase(self.sea)}" if self.sea else f"the sea that {place} is on"

    def answer(self, answerer: Answerer) -> Answer:
        if len(places := few_places(answerer, self.place)) == 2 and not self.sea:
            both = Pair(*map(Shore, places)).answer(answerer)
            return replace(both, values=list({sea["id"]: sea for sea in both.values or ()}.values()))
        if len(places) != 1:
            return not_held(self, answerer)
        nearness, phrase = Distance(f.POSITION, places[0]), answerer.words.phrase
        if not (nearest := answerer.evaluate(Best(_SEAS, nearness, highest=False)).rows):
            return not_held(self, answerer)
        sea, km = nearest[0]
        waters = [sea, *answerer.context.evaluator.things(And(frozenset((_SEAS, Join(f.IN.inverse, sea)))))]
        if any(it.key in _ENCLOSED for it in waters):
            waters = [it for it in waters if it.kind != "ocean"]
        name = phrase(places[0])
        name += "," * (", " in name)
        away = format_quantity(round(km), "km", answerer.context.settings, answerer.unit)
        if km <= SHORE_KM:
            text = f"{name} is on {phrase(sea)}" + "".join(f", part of {phrase(it)}" for it in _widest(waters[1:]))
        elif km < CITY_KM:
            text = f"The centre of {name} is about {away} from {phrase(sea)}"
        else:
            text = f"{name} is not on the coast. The nearest sea is {phrase(sea)}, about {away} away"
        values = [thing_value(sea)] if km < CITY_KM else []
        if self.sea:
            asked = answerer.evaluate(Best(self.sea, nearness, highest=False)).rows
            is_on = km <= SHORE_KM and self.sea in waters
            if not is_on and asked and asked[0].figure <= SHORE_KM:
                is_on, text = True, f"{name} is on {phrase(self.sea)}, where it meets {phrase(sea)}"
            if not is_on and (not asked or asked[0].figure < CITY_KM or (km < CITY_KM and self.sea in waters)):
                return Answer(f"I can't tell from rough outlines. {sentence(text)}", act="decline")
            text, values = f"{'Yes' if is_on else 'No'}. {sentence(text)[:-1]}", [{"boolean": is_on}]
        return Answer(sentence(text), values, sources=lambda: answerer.sources(f.LATITUDE, places), focus=(places[0],))


class MainAirport(Record, Inquiry, frozen=True):
    place: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the main airport of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        if len(places := few_places(answerer, self.place)) != 1:
            return not_held(self, answerer)
        relation = f.IN if places[0].kind in f.AREAS else f.SERVES
        found = answerer.context.evaluator.things(And(frozenset((f.AIRPORT, Join(relation, places[0])))))
        if not found:
            return answerer.answer(Best(f.AIRPORT, Distance(f.POSITION, places[0]), highest=False))
        marked = answerer.context.evaluator.things(f.MAIN_AIRPORT)
        main, *others = sorted(found, key=lambda airport: (airport not in marked, -airport.fame))
        text = sentence(f"{self.paraphrase(answerer.words)} is {answerer.words.phrase(main)}")
        if 0 < len(others) <= OTHERS_NAMED:
            text += f" It also has {listing(map(answerer.words.phrase, others))}."
        return Answer(text, [thing_value(main)], sources=lambda: answerer.sources(relation, [main]), focus=(main,))


def _widest(waters: list[Thing]) -> list[Thing]:
    return sorted(waters, key=lambda water: (water.kind == "ocean", water.fame))[-1:]


def _shore(place: Set, sea: Named | None = None) -> Shore | None:
    return shore(place, sea.best if sea else None)


def shore(place: Set, sea: Set | None) -> Shore | None:
    is_a_sea = sea is None or fits(sea, _SEAS.kinds)
    return Shore(place, sea) if is_a_sea and fits(place, f.TOWNS | f.SIGHTS) else None


def _main_airport(place: Set) -> Noted | None:
    return Noted(MainAirport(place), ("a set phrase",)) if fits(place, f.IN_A_COUNTRY - {"airport"}) else None


_SEA = "(sea|ocean|coast|gulf|sea or ocean|ocean or sea)"
_MAIN = "(main|principal|primary|chief) [international] airport"
RULES = [
    rule("Question", f"{WHAT} {_SEA} (({BE}|{DO}) $NP ({_ON}|in|at|face|border)|{BE} (at|by|off) $NP)", _shore),
    rule("Question", f"on {WHAT} {_SEA} ({BE}|{DO}) $NP | $NP {BE} {_ON} {WHAT} {_SEA}", _shore),
    rule("Question", f"({BE}|{DO}) $NP {_ON} $Name [coast]", _shore),
    rule("Query", f"[{WHAT} {BE}] ({_MAIN} ((of|in|for|serving) $NP|$There)|($Owner|$NP) {_MAIN})", _main_airport),
]
