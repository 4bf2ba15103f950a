"""One way to understand a message."""

from typing import Any

from msgspec import Struct

from assistant.domain import Domain, Outcome
from assistant.english.annotators.names import Named
from assistant.parser.chart import SKIPPED, Item
from assistant.parser.rules import Feature
from kb.query.things import Thing

Place = tuple[int, int]  # a run of tokens


class Reading(Struct):
    domain: Domain | None  # None for "out of scope"
    meaning: Any
    score: float
    items: tuple[Item, ...] = ()  # the derivations and skipped words that cover the message
    notes: tuple[Feature, ...] = ()  # features of the reading as a whole
    namesakes: tuple[tuple[Place, Thing], ...] = ()  # where a name is taken for other than its best-known bearer
    outcome: Outcome = Outcome(None)
    probability: float = 0.0
    _nodes: list[Item] | None = None

    def nodes(self) -> list[Item]:
        if self._nodes is None:
            self._nodes = [node for item in self.items for node in item.nodes()]
        return self._nodes

    def features(self) -> dict[str, float]:
        counts: dict[str, float] = {}
        for feature in (*self.notes, *(feature for node in self.nodes() for feature in node.features)):
            name, amount = (feature, 1.0) if isinstance(feature, str) else feature
            counts[name] = counts.get(name, 0.0) + amount
        return counts

    def names(self) -> dict[Place, Named]:
        leaves = [node for node in self.nodes() if not node.children and isinstance(node.meaning, Named)]
        return {(leaf.start, leaf.end): leaf.meaning for leaf in leaves}

    def bearers(self) -> dict[Place, Thing]:
        """The thing that each name is taken for."""
        return {place: named.best for place, named in self.names().items()} | dict(self.namesakes)

    def weighty_skips(self) -> int:
        return sum(skip.meaning not in ("filler", "function") for skip in self.skipped())

    def skipped(self) -> list[Item]:
        """The words left out. Each one's meaning is its class."""
        return [node for node in self.nodes() if node.category is SKIPPED]
