"""A bottom-up chart parser with a beam.

The chart is filled from the last token to the first. Whatever can follow a rule's first part is then already known,
so matching a rule is one walk down the trie and no partly matched rules are stored.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct

from assistant.parser.grammar import Grammar, Node
from assistant.parser.model import Model
from assistant.parser.rules import Feature, Noted

WORD, SKIPPED = "word", "skipped"  # the categories of leaves that carry no meaning
GOALS = frozenset({"$Root", "$Phrase"})
RELAXED_STEPS = 4_000  # past this much work the beam narrows, so that a very long sentence still ends quickly
MAX_STEPS = 30_000
# In a long message, a long phrase is built on only if it starts near the opening or runs to the end. That is how
# people nest and chain, and it makes the work grow with the length instead of its cube.
LONG_MESSAGE, LONG_SPAN, OPENING = 30, 7, 5  # words

by_score = attrgetter("score")


class TooComplex(Exception):
    """The message has more possible structures than the parser will search."""


class Item(Struct, eq=False, gc=False):
    """A derivation: some tokens, what they mean, and how that came about."""

    category: str
    start: int
    end: int
    meaning: Any
    score: float  # of the whole derivation
    features: tuple[Feature, ...] = ()  # of this node alone
    children: tuple["Item", ...] = ()

    def nodes(self) -> list["Item"]:
        """Itself and all below it, each before its children."""
        found, waiting = [], [self]
        while waiting:
            found.append(item := waiting.pop())
            if item.children:
                waiting += item.children[::-1]
        return found


# A way to go on from some position: the position reached, and the score and the words of what is skipped on the way.
Gap = tuple[int, float, tuple[Item, ...]]


@lru_cache
def no_gaps(length: int) -> Sequence[Sequence[Gap]]:
    """For a message of so many words, none of which may be skipped."""
    return tuple(((position, 0.0, ()),) for position in range(length + 1))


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
        core: tuple[int, int] | None = None,
    ) -> None:
        """`words` holds each token's possible spellings, `given` the annotations, `gaps` what may be skipped.

        With a `core`, a whole parse is wanted only if it starts by the first position and ends from the second on.
        """
        self._grammar, self._model, self._gaps, self._beam = grammar, model, gaps, beam
        self._rank, self._weight = grammar.order.__getitem__, model.weights.get
        self._steps, self._length = 0, len(words)
        last_start, first_end = core or (len(words), 0)
        self.starting_at: list[dict[str, list[Item]]] = [{} for _ in range(len(words) + 1)]
        # For the start in hand: the derivations by end, category and meaning, and by end the categories not wanted.
        self._unfinished: dict[int, dict[str, dict[Any, Item]]] = defaultdict(partial(defaultdict, dict))
        self._unwanted: list[set[str]]
        first, symbols, unfinished = grammar.root.next, grammar.symbols, self._unfinished
        annotations: dict[int, list[Item]] = defaultdict(list)
        for item in given:
            if item.category in grammar.uses:
                annotations[item.start].append(item)
        for start in reversed(range(self._length)):
            if start == last_start or start == self._length - 1:
                late = grammar.openers if start > last_start else set()
                self._unwanted = [late | grammar.closers] * first_end + [late] * (self._length + 1 - first_end)
            here = self.starting_at[start]
            for item in annotations.get(start, ()):
                if item.end == start and item.category not in first:  # a mark between words, which has no rivals
                    here.setdefault(item.category, []).append(item)
                elif (cell := unfinished[item.end][item.category]).setdefault(item.meaning, item).score < item.score:
                    cell[item.meaning] = item
            for word in words[start]:
                for symbol in symbols.get(word.meaning, ()):
                    here.setdefault(symbol, []).append(word)
                    if symbol in first:
                        self._advance(first[symbol], start, word.end, word.score, (), (word,), word.meaning)
            if unfinished:
                self._finish(start)

    def items(self, category: str) -> list[Item]:
        return [item for found in self.starting_at for item in found.get(category, ())]

    def _finish(self, start: int) -> None:
        """Prunes the derivations that begin here, the shortest first, and builds on those that are kept."""
        here, first, unfinished = self.starting_at[start], self._grammar.root.next, self._unfinished
        advance, rank = self._advance, self._rank
        while unfinished:
            cells = unfinished[end := min(unfinished)]
            if self._steps > MAX_STEPS:
                raise TooComplex
            if self._length > LONG_MESSAGE and end - start > LONG_SPAN and start > OPENING and end < self._length - 1:
                for category in (cells.keys() & self._grammar.uses) - GOALS:
                    del cells[category]
            while cells:
                if len(cells) > 1:
                    cell = cells.pop(category := min(cells, key=rank))
                else:
                    category, cell = cells.popitem()
                kept = [*cell.values()]
                if len(kept) > 1:
                    kept = self._prune(kept)
                if category in here:
                    here[category] += kept
                else:
                    here[category] = kept
                if category in first:
                    node = first[category]
                    for item in kept:
                        advance(node, start, end, item.score, (item.meaning,), (item,), "")
            del unfinished[end]

    def _prune(self, items: list[Item]) -> list[Item]:
        items.sort(key=by_score, reverse=True)
        floor = items[0].score - self._beam.margin
        width = self._beam.width if self._steps < RELAXED_STEPS else 2 if self._steps < 2 * RELAXED_STEPS else 1
        del items[width:]
        while items[-1].score < floor:
            items.pop()
        return items

    def _advance(
        self, node: Node, start: int, end: int, score: float, parts: tuple[Any, ...], path: tuple[Item, ...], said: str
    ) -> None:
        """Complete the rules that end at this node, then try whatever can come next. `said` is the rule's own words."""
        for rule, category, positions, arguments in node.endings:
            if category in self._unwanted[end]:
                continue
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
            cell = self._unfinished[end][category]
            if cell.setdefault(meaning, item).score < total:  # hashing a meaning is dear, so it is done once
                cell[meaning] = item
        if not (following := node.next):
            return
        for position, cost, skipped in self._gaps[end]:
            found = self.starting_at[position]
            fewer, more = (following, found) if len(following) < len(found) else (found, following)
            for symbol in fewer:
                if symbol in more:
                    child, before = following[symbol], path + skipped
                    for item in found[symbol]:
                        total, longer = score + cost + item.score, (*before, item)
                        if item.category is WORD:
                            words = f"{said} {item.meaning}" if said else item.meaning
                            self._advance(child, start, item.end, total, parts, longer, words)
                        else:
                            self._advance(child, start, item.end, total, (*parts, item.meaning), longer, said)
