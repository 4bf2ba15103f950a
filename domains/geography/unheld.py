"""Questions that are understood only in order to say that the answer is not held."""

from functools import partial

from assistant import (
    UNLIKELY,
    Answer,
    Answerer,
    Inquiry,
    Join,
    Named,
    Noted,
    Paraphraser,
    Record,
    Set,
    Unit,
    either,
    fits,
    rule,
    sentence,
)
from domains.geography import facts as f
from domains.geography.answering import not_held
from domains.geography.patterns import BE, WHAT
from domains.geography.sets import country_of
from kb.world.globe import Place

_NOT_HELD = (
    "GDP, GDP per capita, economy, president, prime minister, mayor, governor, flag, anthem, religion, climate, "
    "life expectancy, literacy rate, birth rate, crime rate, unemployment rate, population growth, median age, "
    "forest area, rainfall, history, source, width, volume, discharge"
)


class NotHeld(Record, Inquiry, frozen=True):
    """A fact that people often want of a place, and that no knowledge base of ours has."""

    fact: str
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the {self.fact} of {words.phrase(self.members, conjunction='and')}"

    def answer(self, answerer: Answerer) -> Answer:
        return not_held(self, answerer)


class OnTheBank(Record, Inquiry, frozen=True):
    """The side of a river that a town is on, where it is too close to tell."""

    town: Set
    river: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"which side of {words.phrase(self.river)} {words.phrase(self.town)} is on"

    def answer(self, answerer: Answerer) -> Answer:
        text = f"I can't tell {self.paraphrase(answerer.words)}: the river is too close to it."
        return Answer(text, act="decline")


class NoCapital(Record, Inquiry, frozen=True):
    """The capital of what has none, such as a city."""

    place: Place

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the capital of {words.phrase(self.place)}"

    def answer(self, answerer: Answerer) -> Answer:
        text = sentence(f"{self.place.name} is a {self.place.kind}, and has no capital")
        if country := country_of(self.place, answerer.context):
            text += f" {answerer.answer(Join(f.CAPITAL, country)).text}"
        return Answer(text, act="decline")


def _no_capital(named: Named) -> Noted | None:
    """Scored to rank behind a namesake that has a capital, but ahead of readings that leave words out."""
    place = named.best
    return Noted(NoCapital(place), ((UNLIKELY, 0.4),)) if isinstance(place, Place) and place.kind == "city" else None


def _area_of_a_town(town: Set, unit: Unit) -> NotHeld | None:
    return NotHeld("area", town) if unit.dimension == "area" and fits(town, f.TOWNS) else None


RULES = [
    rule(
        "Query",
        f"(how long {BE}|[what {BE}] length of) border (between|of) $NP (and|with) $NP",
        lambda one, other: NotHeld("length of the border", either(one, other)),
    ),
    rule(
        "Query",
        f"[(what|who) {BE}] ($Unheld (of|in|for) $NP | ($Owner|$NP) $Unheld)",
        lambda one, other: NotHeld(*((one, other) if isinstance(one, str) else (other, one))),
    ),
    rule("Query", f"how wide {BE} $NP", partial(NotHeld, "width")),
    rule("Query", "where (does|do) $NP (start|begin|rise|originate)", partial(NotHeld, "source")),
    *(rule("Unheld", fact.lower(), fact, name="a fact") for fact in _NOT_HELD.split(", ")),
    rule("Question", f"how (big|large) {BE} $NP in $Unit", _area_of_a_town),
    rule("Query", f"[{WHAT} {BE}] capital [city] of $Name", _no_capital),
]
