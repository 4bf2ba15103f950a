"""What the log-linear model weighs in a reading, besides the network's score and how the reading runs."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from assistant import HABIT, Feature, walk
from domains.database import selection as s
from domains.database.planner import Planner
from domains.database.reader.actions import Given
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.linking import ALIKE, LONGEST, LOOSE_VALUE, NEAR_NAME, NEAR_VALUE, OWN, SHARE, VALUE
from domains.database.reader.mentions import LITTLE_WORDS, Mentions
from domains.database.reader.nodes import Node, Nodes, table_of
from domains.database.reader.view import Previous, View, nodes_in
from domains.database.schema import Column, Table
from domains.database.values import key_of

VALUE_LEFT_OUT, FIGURE_LEFT_OUT = "a value left out", "a figure left out"


class Features:
    """Of the readings of one message."""

    def __init__(self, mentions: Mentions, view: View, nodes: Nodes, previous: Previous, planner: Planner) -> None:
        self._mentions, self._links, self._planner = mentions, view.links[1:], planner
        self._places = {nodes.all[number]: at for at, number in enumerate(view.chosen)}
        self._earlier = set(nodes_in(previous.actions))
        self._is_big = np.array([word not in LITTLE_WORDS for word in mentions.words])
        self._naming = self._links[..., [OWN, SHARE, VALUE]].max(2)
        self._names = np.flatnonzero(self._is_big & (self._links[..., LONGEST].max(1) > 0))
        self._nearness = self._links[..., [ALIKE, NEAR_NAME, NEAR_VALUE, VALUE, LOOSE_VALUE]].max(2) * self._is_big[:, None]
        is_a_name = self._links[..., [OWN, LONGEST]].max((1, 2)) > 0
        self._values = [
            each for each in mentions.stored
            if each.hit.how == "exact" and mentions.is_marked(each.start, each.end) and not is_a_name[each.start : each.end].all()
            and self._is_big[each.start : each.end].any() and not each.is_derived
        ]
        self._figures = [span for span in mentions.figures if span.category in ("Number", "Period") and mentions.words[span.start] not in ("one", "now", "may")]

    def of(self, selection: s.Selection, hypothesis: Hypothesis) -> Iterator[Feature]:
        counts = Counter[str]()
        used = list(dict.fromkeys(nodes_in(hypothesis.actions)))
        trees = [self._planner.main_tree(each) for each in walk(selection) if isinstance(each, s.Selection)]
        joined = {table for tree in trees for table in tree.tables} | set(map(table_of, used))
        keys = [end for tree in trees for link in tree.links for end in (link.column, link.referred)]
        places = [self._places[node] for node in (*used, *joined, *keys) if node in self._places]
        given = [each for action, each in zip(hypothesis.actions, hypothesis.places, strict=True) if isinstance(action, Given)]
        taken = {at - 1 for first, last in given for at in range(first, last + 1)}
        explained = self._naming[:, places].max(1)
        texts = {key_of(each.value) for each in hypothesis.actions if isinstance(each, Given) and isinstance(each.value, str)}
        left = (each for each in self._values if taken.isdisjoint(range(each.start, each.end)) and key_of(each.hit.value) not in texts)
        counts[VALUE_LEFT_OUT] = len({each.start for each in left})
        counts[FIGURE_LEFT_OUT] = len({each.start for each in self._figures if taken.isdisjoint(range(each.start, each.end))})
        counts["a name left out"] = sum(explained[at] < 0.5 and at not in taken for at in self._names)
        counts["words used twice"] = len([each for each in given if each[0]]) - len({each for each in given if each[0]})
        for node in (node for node in used if node not in self._earlier and self._nearness[:, self._places[node]].max() < 0.5):
            is_a_label = isinstance(node, Column) and node in node.table.labels
            counts[f"{'a table' if isinstance(node, Table) else 'a label' if is_a_label else 'a column'} that nothing names"] += 1
        counts["joins"] = sum(len(tree.links) for tree in trees)
        counts["tables only passed through"] = len(joined - set(map(table_of, used)))
        counts["adds up rows that repeat"] = self._repeats(selection)
        counts["a text that is not stored"] = sum(
            isinstance(test, s.Test) and test.operator in ("=", "!=") and isinstance(text := test.values[0], str)
            and not any(hit.how == "exact" for hit in self._mentions.values.find(text))
            for test in walk(selection)
        )
        counts["actions"] = len(hypothesis.actions)
        counts["tests that repeat a column"] = sum(test.subject in selection.columns and test.operator == "=" for test in selection.tests)
        yield from ((name, float(count)) for name, count in counts.items() if count)
        for node, at in self.anchors(used).items():
            if isinstance(node, Column) and node not in self._earlier and node not in node.table.labels:
                yield f"{HABIT}{self._mentions.stems[at]} means {node}"

    def _repeats(self, selection: s.Selection) -> bool:
        """As the total of an invoice does, once for each of its lines."""
        grain, _ = self._planner.grain(selection)
        parts = (part for each in (*selection.columns, *(it.by for it in selection.order)) for part in s.parts_of(each))
        return any(isinstance(part, s.Aggregated) and part.aggregate in ("sum", "avg") and grain not in s.tables_of(part) for part in parts)

    def anchors(self, used: list[Node]) -> dict[Node, int]:
        """The word that each table or column most likely stands for."""
        places = [self._places[node] for node in used]
        naming = self._naming[:, places]
        strengths = self._nearness[:, places] + naming - 0.5 * (naming < 0.5) * naming.max(1, keepdims=True)
        return {node: int(own.argmax()) for node, own in zip(used, strengths.T, strict=True) if own.max() > 0.15}
