"""A beam search that fills typed holes from the outside in. Each piece takes any word that is still free, or none.

So the words may come in any order, and the weights say which orders are usual.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from assistant.parser.induced.pieces import WHOLE, Slots, Step
from assistant.parser.induced.scoring import (
    DISTANCES,
    FIRST_AT_END,
    FIRST_AT_START,
    FIRST_INSIDE,
    FLOATS,
    MOVES,
    Emissions,
    History,
    Ints,
    Scorer,
)
from assistant.parser.induced.sites import Layout, spells

MAX_WORDS = 48  # each is a bit of a number
MAX_STEPS = 28
SENSES = 8  # pieces that are tried for each word
ALIGNMENTS = 3  # kept for one row of pieces
FLOATING_COST = 1.0  # of a piece with no word, before anything is learned
MARGIN = 9.0  # behind the best whole derivation
EXPECTED = 0.8  # the share of what a word could gain that it is expected to
NO_SITE = -1

Row = tuple[int, ...]  # a meaning so far: each piece's number, or for one that is spelt out a number of its own


class Derivation(NamedTuple):
    """Its last step, and the way back to the first."""

    score: float
    row: Row
    slots: Slots
    parents: tuple[int, ...]  # the piece that opened each slot
    history: History
    used: int  # a bit for each word
    potential: float  # the most that those words could have gained
    site: int  # of the last piece
    anchor: int  # the last site that was used
    move: int
    before: "Derivation | None"

    def path(self) -> list["Derivation"]:
        return [*self.before.path(), self] if self.before else []


class Parse(NamedTuple):
    row: Row
    score: float  # of all its derivations
    derivation: Derivation  # the best


class Options(NamedTuple):
    """The steps that may be taken: a piece, a site, and what that adds to the row."""

    pieces: Ints
    sites: Ints
    marks: Ints


class Space:
    """The derivations of one message."""

    def __init__(self, scorer: Scorer, layout: Layout) -> None:
        self.scorer, self.layout, self.design = scorer, layout, scorer.design(layout)
        sites, count = layout.sites, len(scorer.pieces)
        self._spelt = {at: site.step for at, site in enumerate(sites) if site.step and site.step.piece in scorer.number}
        self._shortest_first = sorted(self._spelt, key=lambda at: sites[at].end - sites[at].start)
        self._steps = [*map(Step, scorer.pieces), *dict.fromkeys(self._spelt.values())]
        self._marks = {step: mark for mark, step in enumerate(self._steps) if mark >= count}
        self._free = np.array([at for at, piece in enumerate(scorer.pieces) if not piece.is_spelt_out], np.int64)
        # The last entry of each of these stands for no site.
        starts, ends = np.array([*(s.start for s in sites), 0]), np.array([*(s.end for s in sites), 0])
        self._bits = (1 << ends) - (1 << starts)
        on, back = starts - ends[:, None] + 1, starts[:, None] - ends + 1
        self._moves = np.where(on > 0, len(DISTANCES), 0) + np.digitize(np.maximum(on, back), DISTANCES[1:])
        self._moves[NO_SITE] = np.select(
            [starts < 2, ends > len(layout.words) - 2], [FIRST_AT_START, FIRST_AT_END], FIRST_INSIDE
        )
        self._moves[:, NO_SITE] = FLOATS
        nearer, further = np.minimum(ends[:, None], ends), np.maximum(starts[:, None], starts)
        self._between = np.maximum(0, (1 << further) - (1 << nearer))
        self._between[NO_SITE] = self._between[:, NO_SITE] = 0

    def steps(self, row: Row) -> list[Step]:
        return [self._steps[mark] for mark in row]

    def row(self, steps: Sequence[Step]) -> Row | None:
        """None if the message does not spell out one of its names. A namesake counts as the best-known bearer."""
        marks = []
        for piece, value in steps:
            if piece.is_spelt_out:
                found = [step for at, step in self._spelt.items() if spells(self.layout.sites[at], piece, value)]
                if not found:
                    return None
                marks.append(self._marks[Step(piece, value) if Step(piece, value) in found else found[0]])
            else:
                marks.append(self.scorer.number[piece])
        return tuple(marks)

    def potentials(self, emissions: Emissions) -> list[float]:
        """The most that each word could gain."""
        potentials: list[float] = (
            emissions.anchored[: len(self.layout.words), self._free].max(axis=1, initial=0).tolist()
        )
        for at in self._shortest_first:  # a name's words share only what it gains beyond its parts
            start, end, *_ = self.layout.sites[at]
            more = float(emissions.anchored[at, self.scorer.number[self._spelt[at].piece]]) - sum(potentials[start:end])
            potentials[start:end] = [each + max(0.0, more) / (end - start) for each in potentials[start:end]]
        return potentials

    def best(self, width: int) -> list[Parse]:
        """The meanings that are found, the likeliest first."""
        by_row: dict[Row, list[Derivation]] = {}
        for derivation in self.search(self.scorer.emissions(self.design), width):
            by_row.setdefault(derivation.row, []).append(derivation)
        found = (Parse(row, _total(some), some[0]) for row, some in by_row.items())
        return sorted(found, key=lambda each: -each.score)

    def search(self, emissions: Emissions, width: int, only: Sequence[Row] = ()) -> list[Derivation]:
        """Whole derivations, the best first. With `only`, those of these meanings, by any words at all."""
        scorer, options, potentials = self.scorer, self._options(emissions, only), self.potentials(emissions)
        pieces, sites, marks = options
        by_option = np.array([*(sum(potentials[site.start : site.end]) for site in self.layout.sites), 0.0])[sites]
        # These have a row for each site that may have been the last used, and a column for each option.
        gains = np.where(sites == NO_SITE, emissions.led[:, pieces] - FLOATING_COST, emissions.anchored[sites, pieces])
        gains += emissions.preceded[:, pieces]
        moves, between, bits = self._moves[:, sites], self._between[:, sites], self._bits[sites]
        goes_on, floor = _continuations(only, marks), -np.inf
        beam = [Derivation(0.0, (), WHOLE, (scorer.start.parent,), scorer.start, 0, 0.0, NO_SITE, NO_SITE, 0, None)]
        whole: list[Derivation] = []
        for length in range(MAX_STEPS):
            if only:
                fits = np.array([goes_on[each.row] for each in beam])
            else:
                fits = np.array([scorer.takers(each.slots[0]) for each in beam])[:, pieces]
            used = np.array([each.used for each in beam])
            at, option = np.nonzero(fits & (used[:, None] & bits == 0))
            anchor = np.array([each.anchor for each in beam])[at]
            move = moves[anchor, option] + MOVES * (between[anchor, option] & used[at] != 0)
            places = np.array([scorer.base(each.history) for each in beam])[at] + scorer.tails[pieces[option], move]
            score = (
                np.array([each.score for each in beam])[at] + gains[anchor, option] + scorer.order[places].sum(axis=1)
            )
            potential = np.array([each.potential for each in beam])[at] + by_option[option]
            # Derivations of different words are compared by how far they fall short of their potential.
            best = np.argsort(EXPECTED * potential - score)[: ALIGNMENTS * width]
            best = best[(score - potential)[best] + sum(potentials) > floor]
            chosen = (
                at[best],
                score[best],
                potential[best],
                move[best],
                *(it[option[best]] for it in (*options, bits)),
            )
            steps = zip(*(each.tolist() for each in chosen), strict=True)
            beam, ended = self._extended(beam, steps, width, width if only else ALIGNMENTS)
            whole += ended
            floor = max([floor, *(each.score - MARGIN for each in ended)])
            if not beam or (whole and length > 2 * len(potentials)):
                break
        return sorted(whole, key=lambda each: -each.score)

    def _extended(
        self, beam: Sequence[Derivation], steps: Iterable[Sequence[Any]], width: int, alignments: int
    ) -> tuple[list[Derivation], list[Derivation]]:
        """The next beam, and the derivations that those steps complete."""
        going_on, ended, rows = list[Derivation](), list[Derivation](), dict[Row, int]()
        for at, score, potential, move, piece, site, mark, bits in steps:
            old = beam[at]
            row, slots, was = (*old.row, mark), self.scorer.after(old.slots, piece), old.history
            rows[row] = rows.get(row, 0) + 1
            if rows[row] <= alignments and (len(going_on) < width or not slots):
                parents = (piece,) * (len(slots) - len(old.slots) + 1) + old.parents[1:]
                anchored, anchor = (was.anchored, old.anchor) if site == NO_SITE else (piece, site)
                history = History(piece, site == NO_SITE, was.last, parents[0] if parents else 0, anchored)
                new = Derivation(
                    score, row, slots, parents, history, old.used | bits, potential, site, anchor, move, old
                )
                (going_on if slots else ended).append(new)
        return going_on, ended

    def _options(self, emissions: Emissions, only: Sequence[Row]) -> Options:
        count = len(self.layout.words)
        if only:
            floating = np.array(
                sorted({mark for row in only for mark in row if mark < len(self.scorer.pieces)}), np.int64
            )
            senses = np.tile(floating, (count, 1))
        else:
            floating = self._free
            senses = floating[np.argsort(-emissions.anchored[:count, floating], axis=1)[:, :SENSES]]
        spelt = [(self.scorer.number[step.piece], at, self._marks[step]) for at, step in self._spelt.items()]
        pieces = np.concatenate([floating, senses.ravel()])
        sites = np.concatenate([np.full(len(floating), NO_SITE), np.repeat(range(count), senses.shape[1])])
        return Options(*np.hstack([[pieces, sites, pieces], np.array(spelt, np.int64).reshape(-1, 3).T]))


def _total(derivations: Sequence[Derivation]) -> float:
    return float(np.logaddexp.reduce([each.score for each in derivations]))


def _continuations(rows: Sequence[Row], marks: Ints) -> Mapping[Row, np.ndarray]:
    """For each beginning of those rows, which options go on with it."""
    found: dict[Row, np.ndarray] = {}
    for row in rows:
        for at, mark in enumerate(row):
            found[row[:at]] = np.logical_or(found.get(row[:at], False), marks == mark)
    return found
