"""A bottom-up chart parser with a beam.

The chart is filled from the last token to the first. Whatever can follow a rule's first part is then already known,
so matching a rule is one walk down the trie and no partly matched rules are stored.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct

from assistant.parser.grammar import Grammar
from assistant.parser.model import Model
from assistant.parser.rules import UNLIKELY, Feature, Noted
from assistant.parser.trie import Node

WORD, SKIPPED = "word", "skipped"  # the categories of leaves that carry no meaning
GOALS = frozenset({"$Root", "$Phrase"})
RELAXED_STEPS = 4_000  # past this much work the beam narrows, so that a very long sentence still ends quickly
MAX_STEPS = 30_000
# In a long message, a long phrase is built on only if it starts near the opening or runs to the end. That is how
# people nest and chain, and it makes the work grow with the length instead of its cube.
LONG_MESSAGE, LONG_SPAN, OPENING = 30, 7, 5  # words

_CELLS: partial[dict[str, dict[Any, "Item"]]] = partial(defaultdict, dict)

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
        self._trie = trie = grammar.trie
        self._weight, self._steps, self._length = model.weights.get, 0, len(words)
        self.starting_at: list[dict[str, list[Item]]] = [{} for _ in gaps]
        # For the start in hand: the derivations by end, category and meaning, and by end the categories not wanted.
        self._unfinished: dict[int, dict[str, dict[Any, Item]]] = defaultdict(_CELLS)
        self._unwanted: Sequence[Container[str]] = [()] * len(gaps)
        first, unfinished, (last_start, first_end) = trie.root.next, self._unfinished, core or (len(words), 0)
        annotations: dict[int, list[Item]] = {}
        for item in given:
            if item.category in grammar.uses:
                annotations.setdefault(item.start, []).append(item)
        for start in reversed(range(self._length)):
            if core and start in (last_start, self._length - 1):
                late = trie.openers if start > last_start else set()
                self._unwanted = [late | trie.closers] * first_end + [late] * (len(gaps) - first_end)
            here = self.starting_at[start]
            for item in annotations.get(start, ()):
                if item.end == start and item.category not in first:  # a mark between words, which has no rivals
                    here.setdefault(item.category, []).append(item)
                elif (cell := unfinished[item.end][item.category]).setdefault(item.meaning, item).score < item.score:
                    cell[item.meaning] = item
            for word in words[start]:
                if symbols := trie.terminals.get(word.meaning):
                    matched = dict.fromkeys(symbols, [word])  # noqa: RUF024  # the list is never changed
                    for symbol in filter(here.__contains__, symbols):  # another spelling matches it too
                        matched[symbol] = [*here[symbol], word]
                    here |= matched
                    for node in filter(None, map(first.get, symbols)):
                        self._advance(node, start, word.end, word.score, (), (word,), word.meaning)
            if unfinished:
                self._finish(start)

    def items(self, category: str) -> list[Item]:
        return [item for found in self.starting_at if category in found for item in found[category]]

    def _finish(self, start: int) -> None:
        """Prunes the derivations that begin here, the shortest first, and builds on those that are kept."""
        here, first, unfinished = self.starting_at[start], self._trie.root.next, self._unfinished
        advance, rank = self._advance, self._trie.order.__getitem__
        is_inside_a_long_one = self._length > LONG_MESSAGE and start > OPENING
        while unfinished:
            cells = unfinished[end := min(unfinished)]
            if self._steps > MAX_STEPS:
                raise TooComplex
            if is_inside_a_long_one and start + LONG_SPAN < end < self._length - 1:
                for category in (cells.keys() & self._grammar.uses) - GOALS:
                    del cells[category]
            while cells:
                if len(cells) > 1:
                    kept = [*cells.pop(category := min(cells, key=rank)).values()]
                else:
                    category, cell = cells.popitem()
                    kept = [*cell.values()]
                if len(kept) > 1:
                    self._prune(kept)
                if category in here:
                    here[category] += kept
                else:
                    here[category] = kept
                if category in first:
                    node = first[category]
                    for item in kept:
                        advance(node, start, end, item.score, (item.meaning,), (item,), "")
            del unfinished[end]

    def _prune(self, items: list[Item]) -> None:
        items.sort(key=by_score, reverse=True)
        floor = items[0].score - self._beam.margin
        width = self._beam.width if self._steps < RELAXED_STEPS else 2 if self._steps < 2 * RELAXED_STEPS else 1
        del items[width:]
        while items[-1].score < floor:
            items.pop()

    def _advance(
        self, node: Node, start: int, end: int, score: float, parts: tuple[Any, ...], path: tuple[Item, ...], said: str
    ) -> None:
        """Complete the rules that end at this node, then try whatever can come next. `said` is the rule's own words."""
        for category, build, features, name in node.endings:
            if category in self._unwanted[end]:
                continue
            self._steps += 1
            if (meaning := build(*parts) if build else parts[0]) is None:
                continue
            total = score + self._weight(name, 0.0)
            if UNLIKELY in features:
                total += self._weight(UNLIKELY, 0.0)
            if said:
                total += self._weight(worded := f"{name} = {said}", 0.0)
                features += (worded,)
            if type(meaning) is Noted:
                meaning, notes = meaning
                total, features = total + self._model.score(notes), features + notes
            item = Item(category, start, end, meaning, total, features, path)
            cell = self._unfinished[end][category]
            if cell.setdefault(meaning, item).score < total:  # hashing a meaning is dear, so it is done once
                cell[meaning] = item
        if not (following := node.next):
            return
        for position, cost, skipped in self._gaps[end]:
            found = self.starting_at[position]
            for symbol in filter(found.get, following) if len(following) < len(found) else filter(following.get, found):
                child, before, so_far = following[symbol], path + skipped, score + cost
                for item in found[symbol]:
                    if item.category is WORD:
                        words = f"{said} {item.meaning}" if said else item.meaning
                        self._advance(child, start, item.end, so_far + item.score, parts, (*before, item), words)
                    else:
                        more = (*parts, item.meaning)
                        self._advance(child, start, item.end, so_far + item.score, more, (*before, item), said)
