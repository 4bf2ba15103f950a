"""One message while it is being understood, with all that the user has since said about it."""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from assistant.domain import Context, Facet
from assistant.english.annotators.names import RESPELT
from assistant.english.tokens import Token, quote
from assistant.english.words import sentence
from assistant.parser.model import softmax
from assistant.parser.parser import NO_HINTS, QUICK, THOROUGH, Hints, Parser
from assistant.parser.reading import Place, Reading
from kb.query.things import Thing

FAR_FETCHED = 5.0  # a reading this far behind one that was refused is not offered in its place
WHOLE = "whole"  # the facet in which all readings that give different answers differ


class Rival(NamedTuple):
    """The readings that give one answer."""

    reading: Reading  # the likeliest of them
    probability: float  # of them all


class Hearing(Struct, frozen=True):
    text: str
    tokens: list[Token]
    context: Context
    hints: Hints = NO_HINTS
    agreed: tuple[tuple[Hashable, str], ...] = ()  # facets, each with the option that was chosen
    refused: tuple[tuple[Hashable, str], ...] = ()
    refused_answers: frozenset[Hashable] = frozenset()
    questions: int = 0  # asked about it so far
    rephrases: "Hearing | None" = None  # the message that this one says again in other words

    @property
    def is_in_scope(self) -> bool:
        """Whether the user has taken up one of our options, so that the message is not to be declined."""
        return bool(self.agreed or any(len(some) == 1 for _, some in (*self.hints.bearers, *self.hints.words)))

    @property
    def was_refused(self) -> bool:
        return bool(self.refused or self.refused_answers)

    def readings(self, parser: Parser) -> list[Reading]:
        """Those that fit what the user has said, with probabilities that add up to one."""
        readings = parser.read(self.tokens, self.context, THOROUGH if self.was_refused else QUICK, self.hints)
        if not self.is_in_scope and not self.was_refused:
            return readings
        floor = readings[0].score - FAR_FETCHED if self.was_refused else -math.inf
        kept = [
            reading
            for reading in readings
            if (reading.score > floor or _is_a_namesake(reading)) and self._allows(reading)
        ]
        kept = kept or [reading for reading in readings if reading.domain is None]
        shares = softmax([reading.score / parser.model.temperature for reading in kept])
        return [replace(reading, probability=share) for reading, share in zip(kept, shares, strict=True)]

    def facets(self, reading: Reading) -> dict[Hashable, Facet]:
        """The respects in which a reading may differ from others. A name's facet is keyed by its place."""
        assert reading.domain is not None
        facets: dict[Hashable, Facet] = {}
        for place, thing in reading.bearers().items():
            slot = reading.domain.slot_of(reading.meaning, thing)
            facets[place] = Facet("", describe(thing), slot, thing.fame)
        facets |= reading.domain.facets(reading.meaning, self.context).items()
        paraphrase = reading.domain.paraphrase(reading.meaning, self.context)
        return facets | {WHOLE: Facet("Which do you mean?", sentence(paraphrase)[:-1])}

    def asked_about(self) -> "Hearing":
        return replace(self, questions=self.questions + 1)

    def with_bearers(self, place: Place, things: Iterable[Thing]) -> "Hearing":
        others = tuple(entry for entry in self.hints.bearers if entry[0] != place)
        return replace(self, hints=self.hints._replace(bearers=(*others, (place, tuple(things)))))

    def refusing(self, reading: Reading) -> "Hearing":
        """With that answer ruled out. What led to it is then open again."""
        refused = self.refused_answers | {answer_key(reading)}
        return replace(self, refused_answers=refused, hints=NO_HINTS, agreed=())

    def quoted(self, start: int, end: int) -> str:
        return f"“{quote(self.text, self.tokens, start, end)}”"

    def _allows(self, reading: Reading) -> bool:
        if reading.domain is None:
            return not self.is_in_scope
        bearers = reading.bearers()
        if self.refused_answers and any(feature[0] == RESPELT for node in reading.nodes() for feature in node.features):
            return False
        if answer_key(reading) in self.refused_answers or any(place not in bearers for place, _ in self.hints.bearers):
            return False
        options = {key: facet.option for key, facet in self.facets(reading).items()}
        return all(options.get(key) == option for key, option in self.agreed) and not any(
            options.get(key) == option for key, option in self.refused
        )


def _is_a_namesake(reading: Reading) -> bool:
    """In a question, a wrong answer is often about the wrong bearer of a name, however obscure the right one."""
    return bool(reading.namesakes and reading.domain and not reading.domain.bag and not reading.weighty_skips())


def answer_key(reading: Reading) -> Hashable:
    return reading.domain, reading.outcome.key


def rivals_among(readings: Iterable[Reading]) -> list[Rival]:
    """The different answers, the likeliest first. "Out of scope" is one of them."""
    groups: dict[Hashable, list[Reading]] = {}
    for reading in readings:
        groups.setdefault(answer_key(reading), []).append(reading)
    rivals = [Rival(group[0], sum(reading.probability for reading in group)) for group in groups.values()]
    return sorted(rivals, key=lambda rival: rival.probability, reverse=True)


def describe(thing: Thing) -> str:
    """A thing as an option: its region tells towns apart, and its kind tells it from a town."""
    return (
        thing.full_name
        if thing.kind == "city"
        else f"{thing.name} ({thing.kind}{f' in {thing.region}' * bool(thing.region)})"
    )
