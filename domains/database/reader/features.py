"""What the log-linear model weighs in a reading, besides the network's score and how the reading runs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from assistant import FUNCTION_WORDS, HABIT, Feature, common_words, walk, words
from domains.database import selection as s
from domains.database.index import key_of
from domains.database.planner import Planner
from domains.database.reader import linking as by
from domains.database.reader.actions import Action, Given
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.mentions import LITTLE_WORDS, Mentions
from domains.database.reader.nodes import Node, Nodes, table_of
from domains.database.reader.view import Previous, View, nodes_in
from domains.database.reader.weights import NOT_STORED, TAKEN_FOR_ANOTHER
from domains.database.schema import Column, Table

NAMED, NEAR = 0.5, 0.33  # the strengths of link from which a word names a node, and is at least about it

_DENIALS = words("not no never without except excluding outside neither none exclude")
_DENYING = ("!=", "not in", "lacks", "missing", "none", "except")
_SELDOM_FIGURES = words("one now may")
# These call for an operator or for nothing, so that no table or column need be near them.
_ABOUT_ANY_DATA = FUNCTION_WORDS | words(
    """
    many much number count total sum average avg mean maximum minimum max min most least more less fewer fewest greater
    highest lowest largest smallest biggest top bottom best worst first last order ordered sort sorted ascending
    descending alphabetical alphabetically different distinct unique common per instead above below return display
    along together corresponding information detail year month quarter week day percentage percent share time not no
    never without among now add include keep since
    """
)

Part = tuple[int, int, Action]  # some words, and the table, column or value that they stand for


class Features:
    """Of the readings of one message."""

    def __init__(self, mentions: Mentions, view: View, nodes: Nodes, previous: Previous, planner: Planner) -> None:
        self._mentions, self._planner, links = mentions, planner, view.links[1:]
        self._places = {nodes.all[number]: at for at, number in enumerate(view.chosen)}
        self._earlier = set(nodes_in(previous.actions))
        is_big = np.array([word not in LITTLE_WORDS for word in mentions.words])
        self._naming = links[..., [by.OWN, by.SHARE, by.VALUE]].max(2)
        near = [by.ALIKE, by.NEAR_NAME, by.NEAR_VALUE, by.VALUE, by.LOOSE_VALUE]
        self._nearness = links[..., near].max(2) * is_big[:, None]
        self._names = np.flatnonzero(is_big & (links[..., by.LONGEST].max(1) > 0))
        self._telling = [at for at, stem in enumerate(mentions.stems) if stem.isalpha() and stem not in _ABOUT_ANY_DATA]
        may_be_a_value = is_big & (links[..., [by.OWN, by.LONGEST]].max((1, 2)) == 0)
        self._values = [
            (start, end, key_of(hit.value))
            for start, end, hit, is_derived in mentions.stored
            if hit.how == "exact" and not is_derived and may_be_a_value[start:end].any()
        ]
        # Words that look like names, and are nothing that the database holds.
        self._strangers = {
            at
            for at in self._telling
            if (mentions.is_capitalised(at) or mentions.stems[at] not in common_words().frequencies)
            and links[at, :, [by.ALIKE, by.VALUE, by.LOOSE_VALUE]].max() < NAMED
        }
        self._figures = [
            (span.start, span.end)
            for span in mentions.figures
            if span.category in ("Number", "Period") and mentions.words[span.start] not in _SELDOM_FIGURES
        ]

    def of(self, selection: s.Selection, hypothesis: Hypothesis) -> Iterator[Feature]:
        used = list(dict.fromkeys(nodes_in(hypothesis.actions)))
        trees = [self._planner.main_tree(each) for each in walk(selection) if isinstance(each, s.Selection)]
        links, own = [link for tree in trees for link in tree.links], set(map(table_of, used))
        joined = own.union(*(tree.tables for tree in trees))
        touched = [*used, *joined, *(end for link in links for end in (link.column, link.referred))]
        counts = {
            **self._left_out(hypothesis, [self._places[node] for node in touched if node in self._places]),
            **self._not_named(used),
            "joins": len(links),
            "tables only passed through": len(joined - own),
            "adds up rows that repeat": bool(self._planner.repeated(selection)),
            **self._not_stored(selection, hypothesis),
            "shows what it tests": sum(
                it.operator == "=" and it.subject in selection.columns for it in selection.tests
            ),
            "actions": len(hypothesis.actions),
        }
        yield from ((name, float(count)) for name, count in counts.items() if count)
        for at, _, node in self._anchored(used):
            if isinstance(node, Column) and node not in self._earlier and node not in node.table.labels:
                yield f"{HABIT}{self._mentions.stems[at]} means {node}"

    def parts(self, hypothesis: Hypothesis) -> list[Part]:
        """In the order of the message."""
        values = [(first - 1, last, action) for action, first, last in self._given(hypothesis)]
        named = self._anchored(list(dict.fromkeys(nodes_in(hypothesis.actions))))
        return sorted([*named, *values], key=lambda part: part[0])

    def _given(self, hypothesis: Hypothesis) -> Iterator[tuple[Given, int, int]]:
        """The values that come from the message's words, with their places."""
        for action, (first, last) in zip(hypothesis.actions, hypothesis.places, strict=True):
            if isinstance(action, Given) and 0 < first <= len(self._mentions.words):
                yield action, first, last

    def _anchored(self, used: Sequence[Node]) -> list[Part]:
        """Each node at its likeliest word. A word that names one of them is the less likely for the others."""
        places = [self._places[node] for node in used]
        naming = self._naming[:, places]
        strengths = self._nearness[:, places] + naming - 0.5 * (naming < NAMED) * naming.max(1, keepdims=True)
        best = zip(used, strengths.argmax(0).tolist(), strengths.max(0), strict=True)
        return [(at, at + 1, node) for node, at, strength in best if strength > NEAR / 2]

    def _left_out(self, hypothesis: Hypothesis, places: list[int]) -> dict[str, Any]:
        runs = [range(first - 1, last) for _, first, last in self._given(hypothesis)]
        taken, actions = {at for run in runs for at in run}, hypothesis.actions
        texts = {key_of(str(action.value)) for action in actions if isinstance(action, Given)}
        values = {start for start, end, key in self._values if taken.isdisjoint(range(start, end)) and key not in texts}
        naming, nearness = self._naming[:, places].max(1), self._nearness[:, places].max(1)
        denials = [at for at, word in enumerate(self._mentions.words) if word in _DENIALS and at not in taken]
        return {
            "a value left out": len(values),
            "a figure left out": len({start for start, end in self._figures if taken.isdisjoint(range(start, end))}),
            "a name left out": sum(naming[at] < NAMED and at not in taken for at in self._names),
            "a word left out": min(3, sum(nearness[at] < NEAR and at not in taken for at in self._telling)),
            "a denial left out": bool(denials) and not any(action in _DENYING for action in actions),
            "words used twice": len(runs) - len(set(runs)),
        }

    def _not_named(self, used: Sequence[Node]) -> dict[str, int]:
        loose = [it for it in used if it not in self._earlier and self._nearness[:, self._places[it]].max() < NAMED]
        kinds = ["table" if isinstance(it, Table) else "label" if it in it.table.labels else "column" for it in loose]
        return {f"a {kind} that nothing names": kinds.count(kind) for kind in kinds}

    def _not_stored(self, selection: s.Selection, hypothesis: Hypothesis) -> dict[str, int]:
        """Features of a name that no row holds. It should give "none", and not be taken for a similar one."""
        tests = (it for it in walk(selection) if isinstance(it, s.Test) and it.operator in ("=", "!="))
        texts = {text for test in tests if isinstance(text := test.values[0], str)}
        absent = {text for text in texts if all(hit.how != "exact" for hit in self._mentions.values.find(text))}
        of_strangers = {
            action.value
            for action, first, last in self._given(hypothesis)
            if action.value in texts and not self._strangers.isdisjoint(range(first - 1, last))
        }
        return {
            "a text that is not stored": len(absent - of_strangers),
            NOT_STORED: len(absent & of_strangers),
            TAKEN_FOR_ANOTHER: len([text for text in of_strangers - absent if len(str(text)) > 3]),
        }
