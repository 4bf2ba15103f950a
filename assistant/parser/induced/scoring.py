"""The lexicon's weights: for a piece at a site, and for the order in which pieces and their words come."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.parser.induced.pieces import Piece, Slot, Slots, after
from assistant.parser.induced.sites import Layout

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]

# A move is how a piece's word lies to the last word used: one of these distances back or on, or first, or none at all.
DISTANCES = (1, 2, 3, 5, 8)  # where each class begins
FIRST_AT_START, FIRST_INSIDE, FIRST_AT_END, FLOATS = range(2 * len(DISTANCES), 2 * len(DISTANCES) + 4)
MOVES = FLOATS + 1  # and as many again that pass over a word that is already used
_WAYS = np.array([0] * len(DISTANCES) + [1] * (len(DISTANCES) + 3) + [2])  # back, on or none
ANY_PIECE = "any piece"


class History(NamedTuple):
    """What the features of order see of the pieces so far, each by its number."""

    last: int
    is_floating: bool
    before_last: int
    parent: int  # whose hole is to be filled
    anchored: int  # the last that has a word


class Design(NamedTuple):
    """A message's features as a matrix. Its rows are the sites three times over, and then the whole."""

    rows: Ints  # of the weights, one for each column
    values: Floats


class Emissions(NamedTuple):
    """The scores of each piece, by site. The last row of `led` and `preceded` is for the first piece."""

    anchored: Floats
    led: Floats
    preceded: Floats


class Scorer:
    def __init__(self, pieces: Sequence[Piece], features: Sequence[str]) -> None:
        self.pieces, self.number = list(pieces), {piece: at for at, piece in enumerate(pieces)}
        self.rows = {name: at for at, name in enumerate(features)}
        own = [[f"{piece.sort} {piece.text}", *piece.parts, f"{piece.head}()", ANY_PIECE] for piece in pieces]
        self.columns = {name: at for at, name in enumerate(dict.fromkeys(name for names in own for name in names))}
        self.parts = np.zeros((len(self.columns), len(pieces)), np.float32)  # which pieces share each column
        for at, names in enumerate(own):
            self.parts[[self.columns[name] for name in names], at] = 1
        self.lexical: Floats = np.zeros((len(features), len(self.columns)), np.float32)
        heads = list(dict.fromkeys(piece.head for piece in pieces))
        self._heads = [*(heads.index(piece.head) for piece in pieces), len(heads)]
        self.start = History(len(pieces), False, len(pieces), len(pieces), len(pieces))
        self.tails, self._offsets, self._strides, size = self._tables()
        self.order: Floats = np.zeros(size, np.float32)
        self._bases: dict[History, Ints] = {}
        self._takers: dict[Slot, NDArray[np.bool_]] = {}
        self._afters: dict[tuple[Slots, int], Slots] = {}

    def _contexts(self, history: History) -> list[int]:
        """Each feature of order pairs one of these with the matching part of `_tables`."""
        (last, is_floating, before_last, parent, anchored), heads = history, self._heads
        pair = heads[before_last] * (heads[-1] + 1) + heads[last]
        by_piece = [last, 2 * last + is_floating, before_last, parent, pair, 0]
        return [*by_piece, anchored, heads[last], pair, heads[anchored], anchored, 0]

    def _tables(self) -> tuple[Ints, Ints, Ints, int]:
        piece, code = np.meshgrid(range(len(self.pieces)), range(2 * MOVES), indexing="ij")
        head, move = np.array(self._heads)[piece], code % MOVES
        way = _WAYS[move]
        by_piece = [piece, 2 * piece + (move == FLOATS), piece, piece, piece, piece * MOVES + move]
        tails = np.stack([*by_piece, 3 * piece + way, 3 * head + way, head, head * MOVES + move, move, code], axis=-1)
        strides = tails.max(axis=(0, 1)) + 1
        sizes = strides * (np.array(self._contexts(self.start._replace(is_floating=True))) + 1)
        return tails, np.cumsum(sizes) - sizes, strides, int(sizes.sum())

    def base(self, history: History) -> Ints:
        """Added to a row of `tails`, it gives the places in `order` of one step's features."""
        if (found := self._bases.get(history)) is None:
            found = self._bases[history] = self._offsets + self._strides * self._contexts(history)
        return found

    def takers(self, slot: Slot) -> NDArray[np.bool_]:
        if (found := self._takers.get(slot)) is None:
            found = self._takers[slot] = np.array([slot.takes(piece) for piece in self.pieces])
        return found

    def after(self, slots: Slots, piece: int) -> Slots:
        if (found := self._afters.get((slots, piece))) is None:
            found = self._afters[slots, piece] = after(slots, self.pieces[piece])
        return found

    def forget(self) -> None:
        """Empties the caches, which grow with every new message."""
        self._bases.clear()
        self._afters.clear()

    def design(self, layout: Layout) -> Design:
        groups = feature_groups(layout)
        names = {name: None for group in groups for name in group if name in self.rows}
        places = {name: at for at, name in enumerate(names)}
        values = np.zeros((len(groups), len(places)), np.float32)
        for row, group in zip(values, groups, strict=True):
            known = [name for name in group if name in places]
            row[[places[name] for name in known]] = [group[name] for name in known]
        return Design(np.array([self.rows[name] for name in places], np.int64), values)

    def emissions(self, design: Design) -> Emissions:
        scores = design.values @ self.lexical[design.rows] @ self.parts
        anchored, led, preceded = np.split(scores[:-1], 3)
        return Emissions(anchored, np.vstack([led, 0 * scores[-1]]), np.vstack([preceded, 0 * scores[-1]]) + scores[-1])


def feature_groups(layout: Layout) -> list[dict[str, float]]:
    sites = layout.sites
    return [*(s.features for s in sites), *(s.leads for s in sites), *(s.precedes for s in sites), layout.whole]
