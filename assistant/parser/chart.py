"""A bottom-up chart parser with a beam.

The chart is filled from the last token to the first. Whatever can follow a rule's first part is then already known,
so matching a rule is one walk down the trie and no partly matched rules are stored.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from assistant.parser.grammar import Grammar, Node
from assistant.parser.model import Model
from assistant.parser.rules import Feature, Noted

WORD, SKIPPED = "word", "skipped"  # the categories of leaves that carry no meaning
RELAXED_STEPS = 4_000  # past this much work the beam narrows, so that a very long sentence still ends quickly
MAX_STEPS = 30_000
# In a long message, a long phrase is built on only if it starts near the opening or runs to the end. That is how
# people nest and chain, and it makes the work grow with the length instead of its cube.
LONG_MESSAGE, LONG_SPAN, OPENING = 30, 7, 5  # words

by_score = attrgetter("score")


class TooComplex(Exception):
    """The message has more possible structures than the parser will search."""


class Item:
    """A derivation: some tokens, what they mean, and how that came about."""

    __slots__ = ("category", "children", "end", "features", "meaning", "score", "start")

    def __init__(
        self,
        category: str,
        start: int,
        end: int,
        meaning: Any,
        score: float,
        features: tuple[Feature, ...] = (),
        children: tuple["Item", ...] = (),
    ) -> None:
        self.category, self.start, self.end, self.meaning = category, start, end, meaning
        self.score = score  # of the whole derivation
        self.features = features  # of this node alone
        self.children = children

    def nodes(self) -> Iterator["Item"]:
        waiting = [self]
        while waiting:
            yield (item := waiting.pop())
            waiting += reversed(item.children)


class Gap(NamedTuple):
    """A way to go on from some position: the position reached, and the words skipped on the way there."""

    position: int
    score: float
    skipped: tuple[Item, ...]


class Beam(NamedTuple):
    width: int  # meanings kept for each span and category
    margin: float  # how far behind the best of them one may be


class Chart:
    def __init__(
        self,
        grammar: Grammar,
        model: Model,
        words: Sequence[Sequence[Item]],
        given: Sequence[Item],
        gaps: Sequence[Sequence[Gap]],
        beam: Beam,
    ) -> None:
        """`words` holds each token's possible spellings, `given` the annotations, `gaps` what may be skipped."""
        self._grammar, self._model, self._gaps, self._beam = grammar, model, gaps, beam
        self._rank, self._weight = grammar.order.__getitem__, model.weights.get
        self._steps, self._length = 0, len(words)
        self.starting_at: list[dict[str, list[Item]]] = [{} for _ in range(len(words) + 1)]
        self._unfinished: dict[int, dict[str, dict[Any, Item]]] = {}  # by end, category and meaning
        annotations: list[list[Item]] = [[] for _ in words]
        for item in given:
            if item.category in grammar.uses:
                annotations[item.start].append(item)
        for start in reversed(range(len(words))):
            self._fill(start, words[start], annotations[start])

    def items(self, category: str) -> list[Item]:
        return [item for found in self.starting_at for item in found.get(category, ())]

    def _fill(self, start: int, spellings: Sequence[Item], annotations: list[Item]) -> None:
        here, first, unfinished = self.starting_at[start], self._grammar.root.next, self._unfinished
        for item in annotations:
            cell = unfinished.setdefault(item.end, {}).setdefault(item.category, {})
            if item.meaning not in cell or cell[item.meaning].score < item.score:
                cell[item.meaning] = item
        for word in spellings:
            for symbol in self._grammar.symbols.get(word.meaning, ()):
                here.setdefault(symbol, []).append(word)
                if node := first.get(symbol):
                    self._advance(node, start, word.end, word.score, (), (word,), word.meaning)
        while unfinished:
            cells = unfinished[end := min(unfinished)]
            if self._steps > MAX_STEPS:
                raise TooComplex
            if end - start > LONG_SPAN and start > OPENING and end < self._length - 1 and self._length > LONG_MESSAGE:
                cells = {name: cell for name, cell in cells.items() if name not in self._grammar.uses}
                unfinished[end] = cells
            while cells:
                category = min(cells, key=self._rank) if len(cells) > 1 else next(iter(cells))
                kept = list(cells.pop(category).values())
                kept = self._prune(kept) if len(kept) > 1 else kept
                here.setdefault(category, []).extend(kept)
                if node := first.get(category):
                    for item in kept:
                        self._advance(node, start, end, item.score, (item.meaning,), (item,), "")
            del unfinished[end]

    def _prune(self, items: list[Item]) -> list[Item]:
        items.sort(key=by_score, reverse=True)
        floor = items[0].score - self._beam.margin
        width = self._beam.width if self._steps < RELAXED_STEPS else 2 if self._steps < 2 * RELAXED_STEPS else 1
        return [item for item in items[:width] if item.score >= floor]

    def _advance(
        self, node: Node, start: int, end: int, score: float, parts: tuple[Any, ...], path: tuple[Item, ...], said: str
    ) -> None:
        """Complete the rules that end at this node, then try whatever can come next. `said` is the rule's own words."""
        for rule, category, positions, arguments in node.endings:
            self._steps += 1
            if positions is None:
                meaning = rule.meaning(*parts)
            else:
                placed: list[Any] = [None] * arguments
                for position, part in zip(positions, parts, strict=True):
                    placed[position] = part
                meaning = rule.meaning(*placed)
            if meaning is None:
                continue
            features: tuple[Feature, ...] = (*rule.features, f"{rule.name} = {said}") if said else rule.features
            if type(meaning) is Noted:
                meaning, features = meaning.meaning, features + meaning.features
            total = score + (self._weight(rule.name, 0.0) if len(features) == 1 else self._model.score(features))
            item = Item(category, start, end, meaning, total, features, path)
            cell = self._unfinished.setdefault(end, {}).setdefault(category, {})
            if cell.setdefault(meaning, item).score < total:  # hashing a meaning is dear, so it is done once
                cell[meaning] = item
        if not (following := node.next):
            return
        for position, cost, skipped in self._gaps[end]:
            found = self.starting_at[position]
            for symbol in following if len(following) < len(found) else found:
                if (child := following.get(symbol)) and (items := found.get(symbol)):
                    for item in items:
                        total, longer = score + cost + item.score, (*path, *skipped, item)
                        if item.category is WORD:
                            words = f"{said} {item.meaning}" if said else item.meaning
                            self._advance(child, start, item.end, total, parts, longer, words)
                        else:
                            self._advance(child, start, item.end, total, (*parts, item.meaning), longer, said)
