"""Turns a labelled message into what the network is trained on: its view, and the right action at each step."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from domains.database import selection as s
from domains.database.notation import period
from domains.database.reader.actions import GRAMMAR, KEYWORDS, LITERAL, Action, Given, Slot, actions_of, slot_after
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.linking import OWN, SHARE, VALUE
from domains.database.reader.literals import Literal, Literals
from domains.database.reader.mentions import Mentions
from domains.database.reader.nodes import Nodes
from domains.database.reader.view import Previous, View, nodes_in, view_of
from domains.database.schema import Column, Table
from domains.database.values import key_of

_DAY = timedelta(1)
_NEIGHBOURS = {">": (">=", 1), ">=": (">", -1), "<": ("<=", -1), "<=": ("<", 1)}  # "over 1" is "at least 2"


class NotSaid(Exception):
    """A label holds a value that its message does not give."""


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
    actions = actions_of(label and _in_order(grounded(label, literals), literals))
    view = view_of(mentions, vectors, nodes, previous, nodes_in(actions))
    count, start = len(vectors), len(vectors) + len(previous.actions)
    hypothesis, steps, marked, right, choices = Hypothesis(), [], [], [], list[Choice]()
    for action in actions:
        steps.append(hypothesis.step(previous, count))
        places = (0, 0)
        if LITERAL in GRAMMAR[hypothesis.goals[0]]:
            fitting = literals.fitting(slot_after(hypothesis.actions))
            is_right = np.array([isinstance(action, Given) and _same(each.value, action.value) for each in fitting.literals], dtype=bool)
            choices.append(Choice(len(right), fitting.places, fitting.signs_after(hypothesis.actions).astype(np.float16), is_right))
        if isinstance(action, Given):
            if not is_right.any():
                raise NotSaid
            best = max((each for each, ok in zip(fitting.literals, is_right, strict=True) if ok), key=_plainness)
            places, action = (best.first, best.last), Given(best.value)
        elif isinstance(action, Table | Column):
            places = (start + nodes.number[action],) * 2
        right.append(-1 if isinstance(action, Given) else KEYWORDS[action] if isinstance(action, str) else len(KEYWORDS) + nodes.number[action])
        before, hypothesis = hypothesis, hypothesis.then(action, places, previous, count, 0.0)
        marked.append([*hypothesis.taken[len(before.taken) :], -1, -1, -1][:3])
    used = [*nodes_in(actions), *nodes_in(previous.actions)]
    needed = np.array(sorted({nodes.number[node] for node in used}), dtype=int)
    telling = list(_telling(view, nodes, actions, previous.actions))
    small = view._replace(vectors=vectors.astype(np.float16), links=view.links.astype(np.float16))
    return Row(small, np.array(steps), np.array(marked), np.array(right), choices, needed, telling)


def grounded(label: s.Selection, literals: Literals) -> s.Selection:
    """The same selection, with its values and bounds as the message gives them."""
    return replace(label, tests=tuple(_grounded(test, literals) for test in label.tests))


def _grounded(test: s.Test, literals: Literals) -> s.Test:
    if any(isinstance(value, s.Selection) for value in test.values):
        return replace(test, values=tuple(grounded(each, literals) if isinstance(each, s.Selection) else each for each in test.values))
    if not test.values or isinstance(test.values[0], Column):
        return test
    for form in _forms(test):
        offered = literals.fitting(Slot(form.subject, form.operator)).literals
        signs = (">=", "<=") if form.operator == "between" else (form.operator,)
        found = [[each for each in offered if _serves(each.value, value, sign)] for value, sign in zip(form.values, signs, strict=True)]
        if all(found):
            best = [max(some, key=_plainness) for some in found]
            if form is not test or all(each.first for each in best) or not _is_said_otherwise(test, literals):
                return replace(form, values=tuple(each.value for each in best))
    raise NotSaid


def _is_said_otherwise(test: s.Test, literals: Literals) -> bool:
    """Whether a value that would only be implied is next to one that is said."""
    said = [each.value for each in literals.fitting(Slot(test.subject, test.operator)).literals if each.first]
    return isinstance(test.values[0], float) and any(form.values[0] in said for form in list(_forms(test))[1:])


def _forms(test: s.Test) -> Iterator[s.Test]:
    subject, operator, (value, *_) = test.subject, test.operator, test.values
    if isinstance(subject, s.Bucket) and subject.part == "year" and all(isinstance(each, float) for each in test.values):
        years: Any = test.values
        yield from _forms(replace(test, subject=subject.of, values=tuple(period(str(int(year))) for year in years)))
    yield test
    if operator in _NEIGHBOURS:
        other, step = _NEIGHBOURS[operator]
        if isinstance(value, float) and value.is_integer():
            yield replace(test, operator=other, values=(value + step,))
        elif isinstance(value, s.Period):
            day = (value.first if operator in ("<", ">=") else value.last) + step * _DAY
            yield replace(test, operator=other, values=(s.Period(day, day),))
    elif isinstance(value, s.Period) and isinstance(end := test.values[-1], s.Period) and operator != "!=":
        whole = s.Period(value.first, end.last)
        yield replace(test, operator="=", values=(whole,))
        yield replace(test, operator="between", values=(whole, whole))
        yield replace(test, operator=">=", values=(whole,))  # "since", where the label ends today


def _serves(offered: s.Literal, wanted: Any, sign: str) -> bool:
    if isinstance(offered, s.Period) and isinstance(wanted, s.Period) and sign in _NEIGHBOURS:
        return offered.first == wanted.first if sign in ("<", ">=") else offered.last == wanted.last
    return _same(offered, wanted)


def _same(one: s.Literal, other: s.Literal) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return (key_of(one) or one) == (key_of(other) or other)
    return one == other


def _plainness(literal: Literal) -> tuple[bool, bool, bool, int]:
    signs = literal.signs
    return literal.first > 0, "category" not in signs, "earlier" not in signs, literal.last - literal.first


def _in_order(label: s.Selection, literals: Literals) -> s.Selection:
    """Orders that make no difference are settled, so that the network need not guess them."""

    def place(test: s.Test) -> tuple[bool, int]:
        offered = literals.fitting(Slot(test.subject, test.operator)).literals if test.values else []
        given = [each for each in offered if each.value == test.values[0]]
        kept = [each.first for each in given if each.signs.get("same-subject")]
        return not kept, kept[0] if kept else max(given, key=_plainness).first if given else 0

    plain = s.grouped_tests(label.tests)[0][1]
    if all(test.joiner == "and" and test.values and isinstance(test.values[0], s.Literal) for test in plain):
        label = replace(label, tests=(*sorted(plain, key=place), *label.tests[len(plain) :]))
    return label if label.overall else replace(label, columns=tuple(sorted(label.columns, key=s.is_aggregated)))


def _telling(view: View, nodes: Nodes, actions: Sequence[Action], previous: Sequence[Action]) -> Iterator[list[int]]:
    """A column that the message names outright, with all else that its words could be taken for."""
    strengths, places = view.links[..., [OWN, SHARE, VALUE]].max(2), view.places()
    for column in dict.fromkeys(nodes_in(actions)):
        if isinstance(column, Column) and not column.link and column not in (column.table.key, *column.table.labels):
            words = view.links[:, places[nodes.number[column]], OWN] > 0
            alike = [nodes.all[number] for number in view.chosen[strengths[words].max(0, initial=0) > 0.3]]
            if alike and all(isinstance(each, Column) and each not in previous for each in alike):
                yield [nodes.number[each] for each in alike]
