"""The questions about space and time that only geography has."""

from assistant import (
    And,
    Answer,
    Answerer,
    Inquiry,
    Join,
    Paraphraser,
    Record,
    Set,
    Thing,
    format_quantity,
    listing,
    number_value,
    sentence,
    thing_value,
)
from domains.geography import facts as f
from kb.world.globe import Place, km_between, places_among

MAX_PLACES = 6

# The containers worth naming, in order; the later groups are used only where the earlier ones give nothing.
_CONTAINERS = (("city", "state", "district", "country", "territory"), ("continent",), ("sea", "ocean"))


def few_places(answerer: Answerer, members: Set) -> list[Place]:
    found = answerer.context.evaluator.members(members, limit=MAX_PLACES)
    return [] if found.cut else places_among(row.thing for row in found.rows)


def not_held(inquiry: Inquiry, answerer: Answerer) -> Answer:
    return Answer(f"I don't hold {inquiry.paraphrase(answerer.words)}.", act="decline")


class Where(Record, Inquiry, frozen=True):
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the location of {words.phrase(self.members)}"

    def answer(self, answerer: Answerer) -> Answer:
        places, said, found = few_places(answerer, self.members), [], []
        if not places:
            return answerer.answer(And(frozenset((f.COUNTRY, Join(f.IN.inverse, self.members)))))
        for place in places:
            containers = self._containers(place, answerer)
            if not containers:
                return not_held(self, answerer)
            levels = [
                [answerer.words.phrase(t._replace(region=None)) for t in containers if t.kind == kind]
                for kind in dict.fromkeys(t.kind for t in containers)
            ]
            name = answerer.words.phrase(place._replace(region=None))
            subject = (
                name if place == self.members or len(places) > 1 else f"{answerer.words.phrase(self.members)}, {name},"
            )
            verb = "borders" if place.kind in ("sea", "ocean") and containers[0].kind == "continent" else "is in"
            said.append(sentence(f"{subject} {verb} {', '.join(map(listing, levels))}"))
            found += containers
        return Answer(
            " ".join(said),
            [thing_value(thing) for thing in dict.fromkeys(found)],
            fields={"points": [thing_value(place) for place in places if place.lat is not None]},
            sources=lambda: answerer.sources(f.IN, places),
            focus=tuple(places[:1]),
        )

    def _containers(self, place: Thing, answerer: Answerer) -> list[Thing]:
        around = answerer.context.evaluator.things(Join(f.IN.inverse, place))
        if place.kind in ("sea", "ocean"):
            around = answerer.context.evaluator.things(And(frozenset((f.CONTINENT, Join(f.BORDERS, place))))) or around
        for kinds in _CONTAINERS:
            if found := [thing for kind in kinds for thing in around if thing.kind == kind]:
                return found
        return []


class HowFar(Record, Inquiry, frozen=True):
    """The straight-line distance between two places that are described, not named."""

    one: Set
    other: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the distance between {words.phrase(self.one)} and {words.phrase(self.other)}"

    def answer(self, answerer: Answerer) -> Answer:
        ends = [*few_places(answerer, self.one), *few_places(answerer, self.other)]
        if len(ends) != 2 or (km := km_between(*ends)) is None:
            return not_held(self, answerer)
        distance = format_quantity(round(km), "km", answerer.context.settings, answerer.unit)
        centres = ", centre to centre" if any(end.kind not in f.SPOTS for end in ends) else ""
        text = (
            f"{answerer.words.phrase(ends[0])} is {distance} from {answerer.words.phrase(ends[1])} in a "
            f"straight line{centres}"
        )
        return Answer(sentence(text), [number_value(km, "km")], sources=lambda: answerer.sources(f.LATITUDE, ends))


class NotHeld(Record, Inquiry, frozen=True):
    """A fact that people often want of a place, and that no knowledge base of ours has."""

    fact: str
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the {self.fact} of {words.phrase(self.members)}"

    def answer(self, answerer: Answerer) -> Answer:
        return not_held(self, answerer)
