"""From the examples of one domain of questions to its lexicon."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from assistant.domain import Context, Json
from assistant.english.annotators.units import UNITS
from assistant.english.questions.domain import QuestionDomain
from assistant.learning.labels import agreeing, is_trivial
from assistant.learning.lexical.calibration import RANKING, HeldOut, calibrated
from assistant.learning.lexical.fitting import Task, fit, take_mean
from assistant.learning.lexical.naming import learned_names, unnamed, without
from assistant.parser.induced.names import Mention, Names
from assistant.parser.induced.pieces import A_NUMBER, BOTH, END, EVERY_BEARER, NAME, Piece, Splitter, Step, name_piece
from assistant.parser.induced.reading import TELLING, InducedLexicon
from assistant.parser.induced.scoring import Scorer, feature_groups
from assistant.parser.induced.search import MAX_WORDS, Row, Space
from assistant.parser.induced.sites import layout
from assistant.parser.induced.stored import Stored
from assistant.parser.model import Model
from assistant.parser.reading import Reading
from kb.progress import Progress
from kb.query import algebra as a
from kb.query.catalog import Kind, Measure, Relation
from kb.query.terms import walk

FOLDS, WHOLE_RUNS = 5, 3  # runs that each do without a part of the examples, and runs on them all
SEARCHES = 4  # for the meanings of the examples that give only an answer
MANY_BARE = 0.1  # the share of answer-only examples from which that search is worth its time
SEARCH_WIDTH, TRIED, KEPT = 300, 100, 4  # the beam of that search, the meanings that are run, and the right ones kept
NEGLIGIBLE = 0.015


class Labelled(NamedTuple):
    words: list[str]
    meaning: Any  # None if the label gives only the answer
    label: Json


class Induced(NamedTuple):
    stored: Stored
    entries: dict[Piece, list[str]]  # the words that the right derivations use for each piece, the commonest first
    held_out: int  # the examples that were read without their own help,
    right: int  # and how many of them rightly


class Induction:
    def __init__(
        self, domain: QuestionDomain, examples: Sequence[Labelled], names: dict[str, list[str]], context: Context
    ) -> None:
        """`names` are those that were taught outright, each with the keys of what it stands for."""
        self.domain, self._context = domain, context
        self.examples = examples = [each for each in examples if 0 < len(each.words) <= MAX_WORDS]
        self._reading: Callable[[Any], Reading] = cache(self._run)
        self._splitter = Splitter({it.key: frozenset(it.kinds) for it in reversed(domain.vocabulary.figures)})
        self._searches = SEARCHES * (sum(each.meaning is None for each in examples) > MANY_BARE * len(examples))
        aliases, words = learned_names([(each.words, each.meaning) for each in examples], context.names, names)
        mentions = [Names(context.names, aliases, words).mentions(each.words) for each in examples]
        layouts = [layout(each.words, own, words) for each, own in zip(examples, mentions, strict=True)]
        steps = [self._steps(each.meaning, own) for each, own in zip(examples, mentions, strict=True)]
        kinds = {thing.kind for own in mentions for each in own for thing in each.things}
        pieces = {END, BOTH, A_NUMBER, *(step.piece for some in steps for step in some), *self._catalog()}
        pieces |= {name_piece(kind, head) for kind in kinds for head in (NAME, EVERY_BEARER)}
        features = {name: None for each in layouts for group in feature_groups(each) for name in group}
        self.scorer = Scorer(sorted(pieces, key=lambda piece: (piece.sort, piece.text)), list(features))
        self.spaces = [Space(self.scorer, each) for each in layouts]
        rows = (space.row(some) for space, some in zip(self.spaces, steps, strict=True))
        self.right = {at: [row] for at, row in enumerate(rows) if row}  # the known meanings, by example
        self._unweighted = self._lexicon(Stored(domain.name, self.scorer.pieces, words, aliases, ranking=RANKING))

    def run(self, seed: int, progress: Progress) -> Induced | None:
        """The lexicon is the mean of several runs. None if no example's meaning can be derived."""
        shares = (step / (self._searches + FOLDS + WHOLE_RUNS) for step in count())
        for _ in range(self._searches):
            progress("Looking for meanings that give the answers", next(shares))
            fit(self.scorer, self.tasks(self.right), seed)
            self._search_by_answers()
        if not self.right:
            return None
        numbers = random.Random(seed).sample(sorted(self.right), len(self.right))
        runs, tried = [], list[HeldOut]()
        for run in range(FOLDS + WHOLE_RUNS):
            progress("Fitting the lexicon", next(shares))
            held = numbers[run::FOLDS] if run < FOLDS <= len(numbers) else []
            kept = sorted(set(numbers).difference(held))
            runs.append(fit(self.scorer, self.tasks(kept), seed + run))
            tried += self.held_out(held, kept)
        take_mean(self.scorer, runs)
        ranking, confidence, right = calibrated(tried, seed)
        stored = replace(self._weighted(), ranking=ranking, confidence=confidence)
        return Induced(stored, self._entries(), len(tried), right)

    def tasks(self, numbers: Iterable[int]) -> list[Task]:
        return [Task(self.spaces[at], self.right[at], cache(partial(self._is_as_good, at))) for at in numbers]

    def held_out(self, held: Sequence[int], kept: Sequence[int]) -> Iterator[HeldOut]:
        """By a lexicon that knows only the words of the examples that were kept."""
        stored, seen = self._unweighted.stored, {word for at in kept for word in self.examples[at].words}
        lexicon = self._lexicon(replace(stored, words={word: n for word, n in stored.words.items() if word in seen}))
        for at in held:
            parses = lexicon.readings(self.spaces[at], self.examples[at].words, self._context, Model())
            readings = [replace(each, outcome=self._reading(each.meaning).outcome) for each in parses]
            yield HeldOut(readings, [self._is_right(each.meaning, self.examples[at]) for each in readings])

    def _lexicon(self, stored: Stored) -> InducedLexicon:
        return InducedLexicon(stored, self.domain, UNITS.values())

    def _steps(self, meaning: Any, mentions: Sequence[Mention]) -> list[Step]:
        if meaning is None:
            return []
        plainer = without(meaning, unnamed(meaning, mentions))
        splitter = self._splitter._replace(numbers=[each.number for each in mentions if each.number is not None])
        return list(splitter.steps(plainer if self._are_alike(plainer, meaning) else meaning))

    def _catalog(self) -> set[Piece]:
        """The symbols in play, each with every operator that takes it. Where meanings are given, they are theirs."""
        symbols = {node for each in self.examples for node in walk(each.meaning)}
        meanings: list[Any] = [a.Count(a.ANYTHING), a.Not(a.ANYTHING)]
        for symbol in symbols | (self.domain.vocabulary.symbols if self._searches else set()):
            uses: list[Any] = [symbol] * isinstance(symbol, Kind)
            if isinstance(symbol, Relation):
                uses = [term(it, a.ANYTHING) for term in (a.Join, a.Tally) for it in (symbol, symbol.inverse)]
            elif isinstance(symbol, Measure):
                uses = [a.Value(symbol, a.ANYTHING), a.Summary("sum", symbol, a.ANYTHING)]
                uses += [a.Best(a.ANYTHING, symbol, highest) for highest in (True, False)]
            meanings += uses if uses and (symbol in symbols or not is_trivial(self._reading(uses[0]))) else []
        return {step.piece for meaning in meanings for step in self._splitter.steps(meaning)}

    def _run(self, meaning: Any) -> Reading:
        with self._context.querying():
            outcome = self.domain.outcome(meaning, self._context)
        return Reading(self.domain, meaning, 0.0, notes=outcome.features, outcome=outcome)

    def _are_alike(self, one: Any, other: Any) -> bool:
        return one == other or self._reading(one).answer == self._reading(other).answer

    def _is_right(self, meaning: Any, example: Labelled) -> bool:
        if example.meaning is not None:
            return self._are_alike(meaning, example.meaning)
        return agreeing([self._reading(meaning)], example.label, self._context)[0]

    def _is_as_good(self, at: int, row: Row) -> bool:
        """Whether it gives that example's answer, and that is not one that many meanings give, such as none."""
        meaning = self._unweighted.meaning(self.spaces[at], row, self._context)
        is_right = meaning is not None and self._is_right(meaning, self.examples[at])
        return is_right and not is_trivial(self._reading(meaning))

    def _search_by_answers(self) -> None:
        for at in (at for at, each in enumerate(self.examples) if each.meaning is None):
            rows = (row for row, *_ in self.spaces[at].best(SEARCH_WIDTH)[:TRIED] if self._is_as_good(at, row))
            if found := list(islice(rows, KEPT)):
                self.right[at] = found

    def _weighted(self) -> Stored:
        lexical: dict[str, dict[str, float]] = {}
        features, columns, weights = list(self.scorer.rows), list(self.scorer.columns), self.scorer.lexical
        for row, column in np.argwhere(np.abs(weights) > NEGLIGIBLE).tolist():
            lexical.setdefault(features[row], {})[columns[column]] = round(float(weights[row, column]), 2)
        places = np.flatnonzero(np.abs(self.scorer.order) > NEGLIGIBLE).tolist()
        order = {at: round(float(self.scorer.order[at]), 2) for at in places}
        return replace(self._unweighted.stored, lexical=lexical, order=order)

    def _entries(self) -> dict[Piece, list[str]]:
        uses = Counter[tuple[int, str]]()
        for at, rows in self.right.items():
            space, words = self.spaces[at], self.examples[at].words
            emissions = self.scorer.emissions(space.design)
            for step in (step for best in space.search(emissions, KEPT, rows)[:1] for step in best.path()):
                if 0 <= step.site < len(words) and emissions.anchored[step.site, step.history.last] > TELLING:
                    uses[step.history.last, words[step.site]] += 1
        entries: dict[Piece, list[str]] = {}
        for (piece, word), _ in uses.most_common():
            entries.setdefault(self.scorer.pieces[piece], []).append(word)
        return {piece: words for piece, words in entries.items() if piece not in (END, BOTH)}
