"""Turns a labelled message into what the network is trained on: its view, and the right action at each step."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from domains.database import selection as s
from domains.database.reader.actions import GRAMMAR, KEYWORDS, LITERAL, Action, Given, actions_of, slot_after
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.linking import OWN, SHARE, VALUE
from domains.database.reader.literals import Literal, Literals
from domains.database.reader.mentions import Mentions
from domains.database.reader.nodes import Nodes
from domains.database.reader.view import Previous, View, nodes_in, view_of
from domains.database.schema import Column
from domains.database.training.grounding import NotSaid, grounded, in_order, is_same, plainness


class Choice(NamedTuple):
    """Among the literals of one step."""

    step: int
    places: Any
    signs: Any
    is_right: Any


class Row(NamedTuple):
    view: View
    steps: Any  # as the decoder takes them, but with a node's number where it takes its place
    marked: Any  # for each step, three places that its action takes up, or -1
    right: Any  # for each step, a keyword's number, or those of the keywords and then a node's, or -1 for a literal
    choices: list[Choice]
    needed: Any  # the numbers of the nodes in the label and in the last question
    telling: list[list[int]]  # sets of nodes without which the message must be declined


def row_of(mentions: Mentions, vectors: Any, nodes: Nodes, label: s.Selection | None, last: s.Selection | None) -> Row:
    """Raises `NotSaid`, or `KeyError` for a label that the grammar lacks."""
    previous = Previous(actions_of(last))
    literals = Literals(mentions, vectors, nodes, previous.actions)
    actions = actions_of(label and in_order(grounded(label, literals), literals))
    count, start = len(vectors), len(vectors) + len(previous.actions)
    hypothesis, steps, marked, right, choices = Hypothesis(), [], [], list[int](), list[Choice]()
    for action in actions:
        steps.append(hypothesis.step(previous, count))
        places, fitting = (0, 0), list[Literal]()
        if LITERAL in GRAMMAR[hypothesis.goals[0]]:
            offered = literals.fitting(slot_after(hypothesis.actions))
            is_right = [isinstance(action, Given) and is_same(each.value, action.value) for each in offered.literals]
            signs = offered.signs_after(hypothesis.actions).astype(np.float16)
            choices.append(Choice(len(right), offered.places, signs, np.array(is_right, dtype=bool)))
            fitting = list(compress(offered.literals, is_right))
        if isinstance(action, Given):
            if not fitting:
                raise NotSaid
            best = max(fitting, key=plainness)
            places, action, number = (best.first, best.last), Given(best.value), -1
        elif isinstance(action, str):
            number = KEYWORDS[action]
        else:
            places, number = (start + nodes.number[action],) * 2, len(KEYWORDS) + nodes.number[action]
        right.append(number)
        before, hypothesis = hypothesis, hypothesis.then(action, places, previous, count, 0.0)
        marked.append([*hypothesis.taken[len(before.taken) :], -1, -1, -1][:3])
    view = view_of(mentions, vectors, nodes, previous, nodes_in(actions))
    needed = np.array(sorted({nodes.number[node] for node in nodes_in([*actions, *previous.actions])}), dtype=int)
    telling = list(_telling(view, nodes, actions, previous.actions))
    small = view._replace(vectors=vectors.astype(np.float16), links=view.links.astype(np.float16))
    return Row(small, np.array(steps), np.array(marked), np.array(right), choices, needed, telling)


def _telling(view: View, nodes: Nodes, actions: Sequence[Action], previous: Sequence[Action]) -> Iterator[list[int]]:
    """A column that the message names outright, with all else that its words could be taken for."""
    strengths, places = view.links[..., [OWN, SHARE, VALUE]].max(2), view.places()
    for column in dict.fromkeys(nodes_in(actions)):
        if isinstance(column, Column) and not column.link and column not in (column.table.key, *column.table.labels):
            words = view.links[:, places[nodes.number[column]], OWN] > 0
            alike = [nodes.all[number] for number in view.chosen[strengths[words].max(0, initial=0) > 0.3]]
            if alike and all(isinstance(each, Column) and each not in previous for each in alike):
                yield [nodes.number[each] for each in alike]
