"""A beam search over the grammar of actions, scored by the trained network."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from domains.database import selection as s
from domains.database.reader.actions import COLUMN, GRAMMAR, KEYWORDS, LITERAL, TABLE, Action, Given, slot_after
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.literals import Literal, Literals
from domains.database.reader.nodes import Node, Nodes
from domains.database.reader.sessions import session_of
from domains.database.reader.view import UNKNOWN, Previous, View
from domains.database.reader.weights import SHIPPED
from domains.database.schema import Column

ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
MEMORY = ("nodes", "keys", "mask", "alignment", "explains", "ties", "repeats", "needed")  # from encoder to decoder
STATES = 4  # of the decoder's two LSTMs
MAX_ACTIONS = 60
BEAM, KEPT = 12, 16  # hypotheses: unfinished, and whole
MARGIN = 8.0  # in log probability, by which one may be behind the best

_IMPOSSIBLE = -1e9
_KEYWORDS_FOR = {
    goal: np.array([name in some and name not in (TABLE, COLUMN, LITERAL) for name in KEYWORDS])
    for goal, some in GRAMMAR.items()
}


class _Offer(NamedTuple):
    """A next action for one of the living hypotheses."""

    score: float
    row: int
    action: Action
    places: tuple[int, int]


class Search:
    def __init__(self, folder: Path = SHIPPED, cache_folder: Path | None = None) -> None:
        self._encoder, self._decoder = (session_of(folder / name, cache_folder) for name in (ENCODER, DECODER))
        words = json.loads(self._encoder.get_modelmeta().custom_metadata_map["vocabulary"])
        self._vocabulary = {word: at for at, word in enumerate(words, UNKNOWN + 1)}

    def best(self, view: View, nodes: Nodes, previous: Previous, literals: Literals) -> list[Hypothesis]:
        """Whole ones, the likeliest first."""
        inputs = {name: array[None] for name, array in view.arrays(self._vocabulary).items()}
        memory = dict(zip(MEMORY, self._encoder.run(None, inputs), strict=True))
        words, (_, count, size) = len(view.vectors), memory["nodes"].shape
        options = _Options([nodes.all[number] for number in view.chosen], count - len(view.chosen))
        living, whole, state = [Hypothesis()], list[Hypothesis](), np.zeros((STATES, 1, size), dtype=np.float32)
        while living and len(living[0].actions) < MAX_ACTIONS:
            steps = np.array([[each.step(previous, words) for each in living]])
            taken = np.zeros((1, len(living), count), dtype=np.float32)
            for row, each in enumerate(living):
                taken[0, row, list(each.taken)] = 1
            *scores, state = self._decoder.run(None, {**memory, "steps": steps, "taken": taken, "state": state})
            offers = _offers(living, options, literals, *(each[0] for each in scores))
            floor = max([offer.score for offer in offers[:1]] + [each.score for each in whole[:1]], default=0) - MARGIN
            floor = max([floor, *(each.score for each in whole[KEPT - 1 : KEPT])])
            before, living, rows = living, [], []
            for score, row, action, places in offers:
                if score < floor or len(living) == BEAM:
                    break
                longer = before[row].then(action, places, previous, words, score)
                (living if longer.goals else whole).append(longer)
                rows += [row] * bool(longer.goals)
            whole.sort(key=lambda each: -each.score)
            state = state[:, rows]
        return whole[:KEPT]


def _offers(living: list[Hypothesis], options: "_Options", literals: Literals, *scores: Any) -> list[_Offer]:
    """The likeliest, in order. Keywords, nodes and literals share one softmax."""
    keywords, nodes, first, last, weights = scores
    fixed = np.concatenate([keywords, nodes], 1) + np.array([options.mask(each) for each in living])
    totals, offers = np.logaddexp.reduce(fixed, 1), list[_Offer]()
    for row, each in enumerate(living):
        if LITERAL in GRAMMAR[each.goals[0]] and (fitting := literals.fitting(slot_after(each.actions))).literals:
            own = first[row, fitting.places[:, 0]] + last[row, fitting.places[:, 1]]
            own += fitting.signs_after(each.actions) @ weights[row]
            totals[row] = np.logaddexp(totals[row], np.logaddexp.reduce(own))
            offers += _by_value(fitting.literals, own - totals[row] + each.score, row)
    shifts = np.array([each.score for each in living]) - totals
    reached = (fixed + shifts[:, None]).ravel()
    best = np.argsort(-reached)[: 2 * BEAM]
    for number, score in zip(best.tolist(), reached[best].tolist(), strict=True):
        row, option = divmod(number, fixed.shape[1])
        if fixed[row, option] > _IMPOSSIBLE / 2:
            place = options.places[option]
            offers.append(_Offer(score, row, options.actions[option], (place, place)))
    return sorted(offers, key=lambda offer: -offer.score)


def _by_value(literals: list[Literal], scores: Any, row: int) -> list[_Offer]:
    """Several words may give one value. It then has all their probability, and the likeliest one's place."""
    found: dict[s.Literal, _Offer] = {}
    for number in np.argsort(-scores)[:BEAM]:
        value, first, last, _ = literals[number]
        offer = found.get(value, _Offer(-np.inf, row, Given(value), (first, last)))
        found[value] = offer._replace(score=float(np.logaddexp(offer.score, scores[number])))
    return list(found.values())


class _Options:
    """The keywords and the nodes in view, and which of them a hypothesis may take next."""

    def __init__(self, nodes: list[Node], start: int) -> None:
        self.actions: list[Action] = [*KEYWORDS, *nodes]
        self.places = [0] * len(KEYWORDS) + list(range(start, start + len(nodes)))
        self._columns = [node if isinstance(node, Column) else None for node in nodes]
        self._types = np.array([column.type if column else TABLE for column in self._columns])
        self._masks: dict[tuple[str, Any], Any] = {}

    def mask(self, hypothesis: Hypothesis) -> Any:
        goal = hypothesis.goals[0]
        last = hypothesis.actions[-1] if goal in ("operand", "referred") else None
        if (goal, last) not in self._masks:
            are_nodes = np.where(self._types == TABLE, TABLE in GRAMMAR[goal], self._may_follow(goal, last))
            is_allowed = np.concatenate([_KEYWORDS_FOR[goal], are_nodes])
            self._masks[goal, last] = np.where(is_allowed, 0, _IMPOSSIBLE).astype(np.float32)
        return self._masks[goal, last]

    def _may_follow(self, goal: str, last: Action | None) -> Any:
        """Which of the columns may."""
        if goal == "referred":
            parent = last.link.parent if isinstance(last, Column) and last.link else None
            return [bool(column and column.table is parent) for column in self._columns]
        if goal in ("foreign key", "related"):
            return [bool(column and column.link) for column in self._columns]
        if last in s.CALENDAR or last in ("sum", "avg"):
            return self._types == ("date" if last in s.CALENDAR else "number")
        return COLUMN in GRAMMAR[goal]
