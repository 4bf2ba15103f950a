"""A beam search over the grammar of actions, scored by the trained network."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from assistant import onnx_session
from domains.database import selection as s
from domains.database.reader.actions import COLUMN, GRAMMAR, KEYWORDS, LITERAL, TABLE, Action, Given, slot_after
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.literals import Literals
from domains.database.reader.nodes import Node, Nodes
from domains.database.reader.view import UNKNOWN, Previous, View
from domains.database.reader.weights import SHIPPED
from domains.database.schema import Column, Table

ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
MEMORY = ("nodes", "keys", "mask", "alignment", "explains", "ties", "repeats", "needed")  # what the one gives the other
STATES = 4  # of the decoder's two LSTMs
MAX_ACTIONS = 60
_IMPOSSIBLE = -1e9


class Beam(NamedTuple):
    width: int = 12
    margin: float = 8.0  # in log probability, behind the best
    kept: int = 16  # whole hypotheses


class Search:
    def __init__(self, folder: Path = SHIPPED) -> None:
        self._encoder, self._decoder = (onnx_session((folder / name).read_bytes()) for name in (ENCODER, DECODER))
        words = json.loads(self._encoder.get_modelmeta().custom_metadata_map["vocabulary"])
        self._vocabulary = {word: at for at, word in enumerate(words, UNKNOWN + 1)}

    def best(self, view: View, nodes: Nodes, previous: Previous, literals: Literals, beam: Beam) -> list[Hypothesis]:
        """Whole ones, the likeliest first."""
        inputs = {name: array[None] for name, array in view.arrays(self._vocabulary).items()}
        inputs["traits"] = inputs["traits"][..., : self._encoder.get_inputs()[8].shape[2] if 0 else 22]  # TEMP
        memory = dict(zip(MEMORY, self._encoder.run(None, inputs), strict=True))
        _, count, size = memory["nodes"].shape
        words, start = len(view.vectors), count - len(view.chosen)
        options = _Options([nodes.all[number] for number in view.chosen])
        living, whole, state = [Hypothesis()], list[Hypothesis](), np.zeros((STATES, 1, size), dtype=np.float32)
        while living and len(living[0].actions) < MAX_ACTIONS:
            steps, taken = np.array([[each.step(previous, words) for each in living]]), np.zeros((1, len(living), count), dtype=np.float32)
            for at, each in enumerate(living):
                taken[0, at, list(each.taken)] = 1
            *scores, state = self._decoder.run(None, {**memory, "steps": steps, "taken": taken, "state": state})
            keywords, pointers, first, last, signs = (each[0] for each in scores)
            fixed = np.concatenate([keywords, pointers], 1) + np.array([options.mask(each) for each in living])
            totals, offers = np.logaddexp.reduce(fixed, 1), list[tuple[float, int, Action, tuple[int, int]]]()
            for at, each in enumerate(living):
                if LITERAL in GRAMMAR[each.goals[0]] and (fitting := literals.fitting(slot_after(each.actions))).literals:
                    own = first[at, fitting.places[:, 0]] + last[at, fitting.places[:, 1]] + fitting.signs_after(each.actions) @ signs[at]
                    totals[at] = np.logaddexp(totals[at], np.logaddexp.reduce(own))
                    merged: dict[s.Literal, tuple[float, tuple[int, int]]] = {}
                    for number in np.argsort(-own)[: beam.width]:
                        value, *places, _ = fitting.literals[number]
                        score, where = merged.get(value, (-np.inf, (places[0], places[1])))
                        merged[value] = np.logaddexp(score, own[number]), where
                    offers += [(each.score + score - totals[at], at, Given(value), where) for value, (score, where) in merged.items()]
            is_possible = fixed > _IMPOSSIBLE / 2
            fixed = np.where(is_possible, fixed + (np.array([each.score for each in living]) - totals)[:, None], _IMPOSSIBLE)
            for number in np.argsort(-fixed, axis=None)[: 2 * beam.width].tolist():
                at, option = divmod(number, fixed.shape[1])
                place = 0 if option < len(KEYWORDS) else start + option - len(KEYWORDS)
                offers.append((fixed[at, option], at, options.actions[option], (place, place)))
            offers.sort(key=lambda offer: -offer[0])
            floor = max(offers[0][0], _IMPOSSIBLE / 2, *(each.score for each in whole)) - beam.margin
            floor = max(floor, whole[beam.kept - 1].score) if len(whole) >= beam.kept else floor
            before, living, rows = living, [], []
            for score, at, action, where in offers:
                if score < floor or len(living) == beam.width:
                    break
                if (longer := before[at].then(action, where, previous, words, float(score))).goals:
                    living.append(longer)
                    rows.append(at)
                else:
                    whole.append(longer)
            whole.sort(key=lambda each: -each.score)
            state = state[:, rows]
        return whole[: beam.kept]


class _Options:
    """The keywords and the nodes in view, and which of them a hypothesis may take next."""

    def __init__(self, nodes: list[Node]) -> None:
        self.actions: list[Action] = [*KEYWORDS, *nodes]
        self._masks: dict[tuple[str, Any], Any] = {}

    def mask(self, hypothesis: Hypothesis) -> Any:
        goal = hypothesis.goals[0]
        last = hypothesis.actions[-1] if goal in ("operand", "referred") else None
        if (goal, last) not in self._masks:
            is_allowed = [_may_follow(action, goal, last) for action in self.actions]
            self._masks[goal, last] = np.where(is_allowed, 0, _IMPOSSIBLE).astype(np.float32)
        return self._masks[goal, last]


def _may_follow(action: Action, goal: str, last: Action | None) -> bool:
    if not isinstance(action, Column):
        return (TABLE if isinstance(action, Table) else action) in GRAMMAR[goal] and action not in (TABLE, COLUMN, LITERAL)
    if goal == "referred":
        return isinstance(last, Column) and last.link is not None and action.table is last.link.parent
    if goal in ("foreign key", "related"):
        return action.link is not None
    if last in s.CALENDAR or last in ("sum", "avg"):
        return action.type == ("date" if last in s.CALENDAR else "number")
    return COLUMN in GRAMMAR[goal]
