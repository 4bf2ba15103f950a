"""One way to understand a message."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

from msgspec import Struct

from assistant.domain import Domain, Outcome, Topic
from assistant.parser.chart import SKIPPED, Item
from assistant.parser.language import Named
from assistant.parser.rules import Feature, name_of, summed
from kb.query.things import Thing

RESPELT = "name: edits"  # the feature of a name that is not spelt as it was typed
LITTLE = frozenset({"filler", "function"})  # the classes of word that say nothing by themselves


def is_respelt(features: Iterable[Feature]) -> bool:
    return RESPELT in map(name_of, features)


class Run(NamedTuple):
    """Some tokens in a row."""

    start: int
    end: int


class Reading(Struct):
    domain: Domain | None  # None for "out of scope"
    meaning: Any
    score: float
    items: tuple[Item, ...] = ()  # the derivations and skipped words that cover the message
    notes: tuple[Feature, ...] = ()  # features of the reading as a whole
    namesakes: tuple[tuple[Run, Thing], ...] = ()  # where a name is taken for other than its best-known bearer
    outcome: Outcome = Outcome(None)
    probability: float = 0.0
    edits: Topic | None = None  # the topic that it takes the place of
    omissions: tuple[Item, ...] = ()  # the skipped words that may have mattered
    _nodes: list[Item] | None = None

    @property
    def answer(self) -> Hashable:
        """The same for readings that are not worth telling apart."""
        return self.domain, self.outcome.key

    def nodes(self) -> list[Item]:
        if self._nodes is None:
            self._nodes = [node for item in self.items for node in (item.nodes() if item.children else (item,))]
        return self._nodes

    def has(self, feature: str) -> bool:
        return any(feature in node.features for node in self.nodes())

    def features(self) -> dict[str, float]:
        return summed((*self.notes, *(feature for node in self.nodes() for feature in node.features)))

    def names(self) -> dict[Run, Named]:
        return {Run(leaf.start, leaf.end): leaf.meaning for leaf in self._name_leaves()}

    def bearers(self) -> dict[Run, Thing]:
        """The thing that each name is taken for."""
        return {run: named.best for run, named in self.names().items()} | dict(self.namesakes)

    def respelt(self) -> list[Item]:
        """The names that were taken for others that are spelt much like them."""
        return [leaf for leaf in self._name_leaves() if is_respelt(leaf.features)]

    def weighty_skips(self) -> int:
        return sum(skip.meaning not in LITTLE for skip in self.skipped())

    def skipped(self) -> list[Item]:
        """The words left out. Each one's meaning is its class."""
        return [node for node in self.nodes() if node.category is SKIPPED]

    def _name_leaves(self) -> list[Item]:
        return [node for node in self.nodes() if type(node.meaning) is Named and not node.children]


class Rival(NamedTuple):
    """The readings that give one answer."""

    reading: Reading  # the likeliest of them
    probability: float  # of them all


def rivals_among(readings: Iterable[Reading]) -> list[Rival]:
    """The different answers, the likeliest first. "Out of scope" is one of them."""
    groups: dict[Hashable, list[Reading]] = {}
    for reading in readings:
        groups.setdefault(reading.answer, []).append(reading)
    rivals = [Rival(group[0], sum(reading.probability for reading in group)) for group in groups.values()]
    return sorted(rivals, key=lambda rival: rival.probability, reverse=True)
