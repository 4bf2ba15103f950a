"""The questions about space and time that only geography has."""

from msgspec.structs import replace

from assistant import (
    And,
    Answer,
    Answerer,
    Best,
    Distance,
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
from domains.geography.extents import is_extended
from domains.geography.territories import holding
from kb.world.globe import Place, places_among

MAX_PLACES = 6
CITY_KM = 30  # how far a large city may reach from its centre

# The containers worth naming, in order; the later groups are used only where the earlier ones give nothing.
_CONTAINERS = (("city", "state", "district", "country", "territory"), ("continent",), ("sea", "ocean"))


def few_places(answerer: Answerer, members: Set) -> list[Place]:
    found = answerer.evaluate(members, MAX_PLACES)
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
            levels[1:] = [
                [name.removeprefix("the ") for name in level] if len(level) == 1 else level for level in levels[1:]
            ]
            name = answerer.words.phrase(place._replace(region=None))
            subject = (
                name
                if place == self.members or len(places) > 1
                else f"{answerer.words.phrase(self.members, many=False)}, {name},"
            )
            verb = "borders" if place.kind in ("sea", "ocean") and containers[0].kind == "continent" else "is in"
            said.append(sentence(f"{subject} {verb} {', '.join(map(listing, levels))}"))
            if held := holding(place, answerer.context):
                said.append(
                    sentence(f"{answerer.words.phrase(held[0])} is a territory of {answerer.words.phrase(held[1])}")
                )
            found += containers
        return Answer(
            " ".join(said),
            [thing_value(thing) for thing in dict.fromkeys(found)],
            fields={"points": [thing_value(place) for place in places if place.lat is not None]},
            sources=lambda: answerer.sources(f.IN, places),
            focus=(places[0], *[it for it in found if it.id == places[0].country][:1]),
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
        one, other = sorted((self.one, self.other), key=lambda end: len(few_places(answerer, end)) != 1)
        starts = few_places(answerer, one)
        if len(starts) != 1:
            return not_held(self, answerer)
        nearest = answerer.evaluate(Best(other, Distance(f.POSITION, starts[0]), highest=False)).rows
        if not nearest:
            return not_held(self, answerer)
        ends, km = [starts[0], *places_among([nearest[0].thing])], nearest[0].figure
        start, end = (answerer.words.phrase(it) for it in ends)
        distance = format_quantity(max(round(km), 1), "km", answerer.context.settings, answerer.unit)
        edges = ", at the nearest" * any(map(is_extended, ends))
        text = f"{start} is {distance} from {end} in a straight line{edges}" if km else _together(ends, start, end)
        return Answer(sentence(text), [number_value(km, "km")], sources=lambda: answerer.sources(f.LATITUDE, ends))


def _together(ends: list[Place], start: str, end: str) -> str:
    if all(map(is_extended, ends)):
        return f"{start} and {end} meet"
    spot, whole, kind = (end, start, ends[0].kind) if is_extended(ends[0]) else (start, end, ends[1].kind)
    return f"{spot} is {'on' if kind in f.WATERS | {'river', 'line'} else 'in'} {whole}"


class ByTheSea(Record, Inquiry, frozen=True):
    """How far a town is from the sea, or with `km` whether it is that close."""

    place: Set
    km: float | None = None

    def paraphrase(self, words: Paraphraser) -> str:
        place = words.phrase(self.place)
        return f"whether {place} is by the sea" if self.km else f"the distance from {place} to the sea"

    def answer(self, answerer: Answerer) -> Answer:
        answer = HowFar(self.place, f.kind("sea", "ocean")).answer(answerer)
        if self.km is None or not answer.values:
            return answer
        if self.km < answer.values[0]["number"] < CITY_KM:
            return Answer(f"I can't tell, since I know only where its centre is. {answer.text}", act="decline")
        is_close = answer.values[0]["number"] <= self.km
        return replace(answer, text=f"{'Yes' if is_close else 'No'}. {answer.text}", values=[{"boolean": is_close}])


class OnTheBank(Record, Inquiry, frozen=True):
    """The side of a river that a town is on, where it is too close to tell."""

    town: Set
    river: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"which side of {words.phrase(self.river)} {words.phrase(self.town)} is on"

    def answer(self, answerer: Answerer) -> Answer:
        text = f"I can't tell {self.paraphrase(answerer.words)}: the river is too close to it."
        return Answer(text, act="decline")


class NotHeld(Record, Inquiry, frozen=True):
    """A fact that people often want of a place, and that no knowledge base of ours has."""

    fact: str
    members: Set

    def paraphrase(self, words: Paraphraser) -> str:
        return f"the {self.fact} of {words.phrase(self.members, conjunction='and')}"

    def answer(self, answerer: Answerer) -> Answer:
        return not_held(self, answerer)
