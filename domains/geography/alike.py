"""Whether countries have the same plugs, voltage, driving side or calling code."""

from assistant import Answer, Answerer, Inquiry, Key, Paraphraser, Record, Set, Value, either, fits, listing, rule
from domains.geography import facts as f
from domains.geography.answering import few_places, not_held
from domains.geography.electricity import is_low_voltage
from domains.geography.patterns import BE, DO, SOMEONE
from domains.geography.sets import country_of

NATIONAL = (f.PLUGS, f.VOLTAGE, f.DRIVING_SIDE, f.CALLING_CODE)  # a town has those of its country
_USE = "(use*|have|has|share*|take*|run* on)"
_SAME_SIDE = "drive* on same side [of road]"


class Alike(Record, Inquiry, frozen=True):
    key: Key
    one: Set
    other: Set

    def paraphrase(self, words: Paraphraser) -> str:
        places = f"{words.phrase(self.one)} and {words.phrase(self.other)}".replace(" or ", ", ")
        return f"whether {places} have the same {words.figure_name(self.key)}"

    def answer(self, answerer: Answerer) -> Answer:
        sides = [few_places(answerer, side) for side in (self.one, self.other)]
        countries = list(dict.fromkeys(country_of(it, answerer.context) or it for side in sides for it in side))
        rows = [row for country in countries for row in answerer.evaluate(Value(self.key, country)).rows[:1]]
        if not all(sides) or len(rows) < len(countries) or not all(row.figure for row in rows):
            return not_held(self, answerer)
        held = [row.figure for row in rows]
        is_same = len(set(held)) == 1
        return Answer(
            f"{'Yes' if is_same else f'No{self._in_common(held)}'}. {answerer.side_by_side(rows, self.key)}",
            [{"boolean": is_same}],
            sources=lambda: answerer.sources(self.key, countries),
            focus=(either(*countries),),
        )

    def _in_common(self, held: list[str]) -> str:
        if self.key is f.PLUGS and (shared := set.intersection(*(set(types.split(", ")) for types in held))):
            return f", though they share type {listing(sorted(shared))}"
        if self.key is f.VOLTAGE and len(set(map(is_low_voltage, held))) == 1:
            return ", though they are close"
        return ""


def alike(key: Key, one: Set, other: Set) -> Alike | None:
    are_placed = fits(one, f.IN_A_COUNTRY) and fits(other, f.IN_A_COUNTRY)
    return Alike(key, one, other) if key in NATIONAL and are_placed and one != other else None


RULES = [
    rule("SameAs", f"{_USE} same [(kind*|type*|sort*) of] $Text", lambda sense: sense.key),
    rule("SameAs", _SAME_SIDE, f.DRIVING_SIDE),
    rule("Question", f"{DO} $NP $SameAs as [in] $NP [does|do]", lambda one, key, other: alike(key, one, other)),
    rule("Question", f"{DO} $Couple [both] $SameAs", lambda two, key: alike(key, *two)),
    rule("Question", f"{DO} {SOMEONE} $SameAs (in $NP|$There) (as|and) [in] $NP", alike),
    rule(
        "Question",
        f"{BE} $Text ((in|of) $NP same as [in|of]|same in $NP (and|as) [in]) $NP",
        lambda sense, one, other: alike(sense.key, one, other),
    ),
]
