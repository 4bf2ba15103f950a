"""Coasts: which sea a place is on, how far it is from one, and whether it has any."""

from msgspec.structs import replace

from assistant import (
    Answer,
    Answerer,
    Inquiry,
    Join,
    Named,
    Nominal,
    Pair,
    Paraphraser,
    Predicate,
    Record,
    Set,
    Thing,
    both,
    fits,
    format_quantity,
    kinds_of,
    related,
    related_to_each,
    rule,
    sentence,
    thing_value,
)
from domains.geography import facts as f
from domains.geography.answering import few_places, nearest_of, not_held
from domains.geography.distances import HowFar
from domains.geography.extents import CITY_KM, NEARBY_KM, SHORE_KM
from domains.geography.patterns import BE, DO, WHAT
from domains.geography.sets import all_of, country_round

_COAST = "(coast|coastline|sea coast|seacoast|seaside|shoreline|access to sea|sea access)"
# Nobody says that a town on one of these is on the ocean beyond.
_ENCLOSED = {
    f"sea:{name}" for name in ("mediterranean-sea", "black-sea", "baltic-sea", "north-sea", "red-sea", "persian-gulf")
}
_ON = "(on|by|beside|next to|on (coast|shore|shores) of)"
_SEA = "(sea|ocean|coast|gulf|sea or ocean|ocean or sea)"


class Shore(Record, Inquiry, frozen=True):
    """The sea that a town is on, or with `sea` whether it is on that one."""

    place: Set
    sea: Set | None = None

    def paraphrase(self, words: Paraphraser) -> str:
        place = words.phrase(self.place)
        return f"whether {place} is on {words.phrase(self.sea)}" if self.sea else f"the sea that {place} is on"

    def answer(self, answerer: Answerer) -> Answer:
        if len(places := few_places(answerer, self.place)) == 2 and not self.sea:
            each = Pair(*map(Shore, places)).answer(answerer)
            return replace(each, values=list({sea["id"]: sea for sea in each.values or ()}.values()))
        if len(places) != 1 or (nearest := nearest_of(f.SALT_WATER, places[0], answerer)) is None:
            return not_held(self, answerer)
        (town,), (sea, km), phrase = places, nearest, answerer.words.phrase
        name, waters = phrase(town), _with_wider_waters(sea, answerer)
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
            asked = nearest_of(self.sea, town, answerer)
            is_on = km <= SHORE_KM and self.sea in waters
            if not is_on and asked and asked.figure <= SHORE_KM:
                is_on, text = True, f"{name} is on {phrase(self.sea)}, where it meets {phrase(sea)}"
            may_be_on = not asked or asked.figure < CITY_KM or (km < CITY_KM and self.sea in waters)
            if may_be_on and not is_on:
                return Answer(f"I can't tell from rough outlines. {sentence(text)}", act="decline")
            text, values = f"{'Yes' if is_on else 'No'}. {sentence(text)}", [{"boolean": is_on}]
        return Answer(sentence(text), values, sources=lambda: answerer.sources(f.LATITUDE, places), focus=(town,))


class ByTheSea(Record, Inquiry, frozen=True):
    """How far a town is from the sea, or with `km` whether it is that close."""

    place: Set
    km: float | None = None

    def paraphrase(self, words: Paraphraser) -> str:
        place = words.phrase(self.place)
        return f"whether {place} is by the sea" if self.km else f"the distance from {place} to the sea"

    def answer(self, answerer: Answerer) -> Answer:
        answer = HowFar(self.place, f.SALT_WATER).answer(answerer)
        if self.km is None or not answer.values:
            return answer
        if self.km < answer.values[0]["number"] < CITY_KM:
            return Answer(f"I can't tell, since I know only where its centre is. {answer.text}", act="decline")
        is_close = answer.values[0]["number"] <= self.km
        return replace(answer, text=f"{'Yes' if is_close else 'No'}. {answer.text}", values=[{"boolean": is_close}])


def _with_wider_waters(sea: Thing, answerer: Answerer) -> list[Thing]:
    waters = [sea, *answerer.context.evaluator.things(all_of(f.SALT_WATER, Join(f.IN.inverse, sea)))]
    return [it for it in waters if it.kind != "ocean"] if any(it.key in _ENCLOSED for it in waters) else waters


def _widest(waters: list[Thing]) -> list[Thing]:
    return sorted(waters, key=lambda water: (water.kind == "ocean", water.fame))[-1:]


def _shore(place: Set, sea: Named | None = None) -> Shore | None:
    return shore(place, sea.best if sea else None)


def shore(place: Set, sea: Set | None) -> Shore | None:
    is_a_sea = sea is None or fits(sea, f.SALT_WATER.kinds)
    return Shore(place, sea) if is_a_sea and fits(place, f.TOWNS | f.SIGHTS) else None


def by_the_sea(place: Set, km: float | None) -> ByTheSea | None:
    return ByTheSea(place, km) if fits(place, f.SPOTS if km else f.PLACES) else None


def _washed_by(water: Named) -> Predicate | None:
    """The countries "in the Pacific" are those that it borders."""
    is_a_sea = water.best.kind in ("sea", "ocean")
    return Predicate(Join(f.BORDERS, water.best), "in a sea", kinds=f.NATIONS) if is_a_sea else None


def _in_the_sea(noun: Nominal, named: Named) -> Set | None:
    """An island state is said to be in the ocean that it borders."""
    is_water = (kinds_of(noun.members) or f.PLACES) <= f.WATERS
    return (
        both(noun.members, Join(f.BORDERS, named.best))
        if is_water and named.best.kind in f.NATIONS | f.STATES
        else None
    )


def _water_between(one: Set, other: Set) -> Predicate | None:
    """Between two towns lies what washes both their countries."""
    are_towns = all(isinstance(end, Thing) and end.kind in f.TOWNS for end in (one, other))
    found = related_to_each(f.BORDERS, country_round(one), country_round(other)) if are_towns else None
    return found and found._replace(kinds=f.WATERS)


RULES = [
    rule("Adjunct", "between $NP and $NP", _water_between, name="water between towns"),
    rule(
        "Had",
        "$Name (coast|coastline|shore) | (coast|coastline|shore) on $Name",
        lambda water: related(f.BORDERS, water.best) if water.best.kind in f.WATERS else None,
    ),
    rule("Adjunct", f"(with no|without) {_COAST}", Predicate(f.LANDLOCKED, "landlocked"), name="no coast"),
    rule("VP", f"(has|have) no {_COAST}", Predicate(f.LANDLOCKED, "landlocked"), name="no coast"),
    rule("Adjunct", f"on {_COAST}", Predicate(f.COASTAL, "coastal"), name="on a coast"),
    rule("Had", _COAST, Predicate(f.COASTAL, "coastal"), name="a coast"),
    rule("Question", f"[in] (what|which) $Kind {BE} $Name [in]", _in_the_sea),
    rule("VP", "(do|does) not (border|touch) sea", Predicate(f.LANDLOCKED, "landlocked"), name="no sea"),
    rule("Sea", "(coast|sea|ocean|seaside|beach|shore)"),
    rule(
        "Question",
        f"{BE} $NP (on|at|by) $Sea | {BE} $NP coastal [city|town]",
        lambda place, _: by_the_sea(place, SHORE_KM),
    ),
    rule("Question", f"{BE} $NP (near|close to) $Sea", lambda place, _: by_the_sea(place, NEARBY_KM)),
    rule(
        "Question",
        f"how far [away] {BE} $NP from $Sea | how far inland {BE} $NP",
        lambda place, _: by_the_sea(place, None),
    ),
    rule("Adjunct", "in $Name", _washed_by, unlikely=True),
    rule("Question", f"{WHAT} {_SEA} (({BE}|{DO}) $NP ({_ON}|in|at|face|border)|{BE} (at|by|off) $NP)", _shore),
    rule("Question", f"on {WHAT} {_SEA} ({BE}|{DO}) $NP | $NP {BE} {_ON} {WHAT} {_SEA}", _shore),
    rule("Question", f"({BE}|{DO}) $NP {_ON} $Name [coast]", _shore),
]
