"""One way to understand a message."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from assistant.domain import Domain, Outcome, Topic
from assistant.parser.chart import SKIPPED, Item
from assistant.parser.language import Named
from assistant.parser.rules import GUESS, Feature, name_of, summed
from kb.query.things import Thing

RESPELT = "name: edits"  # the feature of a name that is not spelt as it was typed
LITTLE = frozenset({"filler", "function"})  # the classes of word that say nothing by themselves


def is_respelt(features: Iterable[Feature]) -> bool:
    return RESPELT in map(name_of, features)


class Run(NamedTuple):
    """Some tokens in a row."""

    start: int
    end: int


class _Cover:
    """What a parse's derivations hold. It is worked out once, for all the readings that come of the parse."""

    __slots__ = ("_totals", "bearers", "features", "name_leaves", "names", "nodes", "skipped")

    def __init__(self, items: Sequence[Item]) -> None:
        self.nodes: list[Item] = []
        self.features: list[Feature] = []
        self.skipped: list[Item] = []
        self.name_leaves: list[Item] = []
        self.names: dict[Run, Named] = {}
        self.bearers: dict[Run, Thing] = {}
        waiting = [*reversed(items)]
        while waiting:
            self.nodes.append(node := waiting.pop())
            self.features += node.features
            if node.children:
                waiting += node.children[::-1]
            elif node.category is SKIPPED:
                self.skipped.append(node)
            elif type(node.meaning) is Named:
                self.name_leaves.append(node)
                self.names[run := Run(node.start, node.end)] = node.meaning
                self.bearers[run] = node.meaning.best
        self._totals: dict[str, float] | None = None

    def totals(self) -> dict[str, float]:
        if self._totals is None:
            self._totals = summed(self.features)
        return self._totals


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
    asides: tuple[Thing, ...] = ()  # what the message surely names, for a reading that names nothing
    _cover: _Cover | None = None

    @property
    def answer(self) -> Hashable:
        """The same for readings that are not worth telling apart."""
        return self.outcome.is_shared or self.domain, self.outcome.key

    def nodes(self) -> Sequence[Item]:
        return self._covered().nodes

    @property
    def is_a_guess(self) -> bool:
        """By a rule, or by its domain once it was resolved."""
        return GUESS in self.notes or self.has(GUESS)

    def has(self, feature: str) -> bool:
        return feature in self._covered().features

    def features(self) -> dict[str, float]:
        return summed(self.notes, onto=self._covered().totals().copy())

    def names(self) -> Mapping[Run, Named]:
        return self._covered().names

    def bearers(self) -> dict[Run, Thing]:
        """The thing that each name is taken for."""
        return self._covered().bearers | dict(self.namesakes)

    def respelt(self) -> list[Item]:
        """The names that were taken for others that are spelt much like them."""
        return [leaf for leaf in self._covered().name_leaves if is_respelt(leaf.features)]

    def weighty_skips(self) -> int:
        return sum(skip.meaning not in LITTLE for skip in self.skipped())

    def skipped(self) -> Sequence[Item]:
        """The words left out. Each one's meaning is its class."""
        return self._covered().skipped

    def _covered(self) -> _Cover:
        if self._cover is None:
            self._cover = _Cover(self.items)
        return self._cover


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
