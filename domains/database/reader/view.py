"""All that the network is shown for one message: its words, the last question, and the schema's nodes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from domains.database.reader.actions import GOALS, KEYWORDS, START, Action, after, keyword_of
from domains.database.reader.linking import linked, marks
from domains.database.reader.mentions import Mentions
from domains.database.reader.nodes import NAME_WORDS, Node, Nodes
from domains.database.schema import Column, Table

PADDING, UNKNOWN = 0, 1  # among the numbers of words


class Previous:
    """The last question's actions. A follow-up mostly repeats them, so the decoder is told which would come next."""

    def __init__(self, actions: Sequence[Action]) -> None:
        self.actions, self.goals, goals = actions, list[str](), START
        for action in actions:
            self.goals.append(goals[0])
            goals = after(goals, action)
        self._kinds = list(map(_kind, self.goals))

    def waiting(self, goal: str, repeated: Sequence[int]) -> list[int]:
        """The places of the actions that could be repeated for that goal, from after the last that was."""
        kind, start, count = _kind(goal), repeated[-1] + 1 if repeated else 0, len(self.actions)
        return [at for at in (*range(start, count), *range(start)) if self._kinds[at] == kind and at not in repeated]

    def place_of(self, action: Action, waiting: Sequence[int]) -> int | None:
        return next((at for at in waiting if self.actions[at] == action), None)


class View(NamedTuple):
    stems: list[str]
    vectors: Any
    marks: Any
    chosen: Any  # the numbers of the nodes in view
    links: Any
    relations: Any
    previous: Any  # for each action: its keyword, its goal, and its node's number or -1
    names: Any  # the vectors of the schema's distinct names
    name: Any  # its row among them. This and the rest are of all the schema's nodes
    spelling: Sequence[tuple[str, ...]]
    traits: Any
    table: Any

    def among(self, kept: Any) -> "View":
        """With those of its nodes alone, by their places."""
        return self._replace(
            chosen=self.chosen[kept], links=self.links[:, kept], relations=self.relations[kept][:, kept]
        )

    def arrays(self, vocabulary: Mapping[str, int]) -> dict[str, Any]:
        """By the names of the network's inputs."""
        places = self.places()
        spelling = [[vocabulary.get(word, UNKNOWN) for word in self.spelling[number]] for number in self.chosen]
        return {
            "vectors": self.vectors,
            "words": np.array([UNKNOWN, *(vocabulary.get(stem, UNKNOWN) for stem in self.stems)]),
            "marks": self.marks,
            "keywords": self.previous[:, 0] + 1,
            "goals": self.previous[:, 1],
            "targets": places[self.previous[:, 2]],
            "names": self.names[self.name[self.chosen]],
            "spelling": np.array([[*some, *[PADDING] * (NAME_WORDS - len(some))] for some in spelling]),
            "traits": self.traits[self.chosen],
            "table": places[self.table[self.chosen]],
            "links": self.links,
            "relations": self.relations.astype(np.int64),
        }

    def places(self) -> Any:
        """By a node's number, its place in view. The last, for -1, is -1 too."""
        places = np.full(len(self.table) + 1, -1)
        places[self.chosen] = np.arange(len(self.chosen))
        return places


def view_of(mentions: Mentions, vectors: Any, nodes: Nodes, previous: Previous, needed: Sequence[Node] = ()) -> View:
    chosen, links = linked(mentions, vectors, nodes, [*nodes_in(previous.actions), *needed])
    earlier = [
        (KEYWORDS[keyword_of(action)], GOALS[goal], nodes.number[action] if isinstance(action, Table | Column) else -1)
        for action, goal in zip(previous.actions, previous.goals, strict=True)
    ]
    own = mentions.stems, vectors, marks(mentions), chosen, links, nodes.relations(chosen), np.array(earlier)
    return View(*own, nodes.vectors, nodes.name, nodes.stems, nodes.traits, nodes.table)


def nodes_in(actions: Sequence[Action]) -> list[Node]:
    return [action for action in actions if isinstance(action, Table | Column)]


def _kind(goal: str) -> str:
    return "more" if goal.startswith("more") else "value" if goal == "literal" else goal
