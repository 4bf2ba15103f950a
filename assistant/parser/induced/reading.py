"""Reads a message with an induced lexicon: its parses, their derivations, and how far the best can be trusted."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from assistant.domain import Context, Domain
from assistant.parser.chart import SKIPPED, WORD, Item
from assistant.parser.confidence import chance_by
from assistant.parser.induced.names import EXACT, QUALIFIED, SHORTEST_STEM, Mention, Names
from assistant.parser.induced.pieces import END, Step, canonical, written
from assistant.parser.induced.scoring import Scorer
from assistant.parser.induced.search import MAX_WORDS, NO_SITE, Derivation, Row, Space
from assistant.parser.induced.sites import layout
from assistant.parser.induced.stored import Stored, stored_in
from assistant.parser.induced.words import A_NAME, Segmenter
from assistant.parser.language import Named
from assistant.parser.lexicon import Lexicon
from assistant.parser.model import OF_A_WORD, Model, ModelError
from assistant.parser.reading import Reading, Run, rivals_among
from assistant.parser.rules import GUESS, Feature
from assistant.parser.sentence import Sentence
from assistant.parser.tokens import Token
from kb.query.algebra import well_typed
from kb.query.notation import NotationError
from kb.query.terms import Symbol
from kb.query.things import Thing

WIDTH, PARSES = 128, 10
TELLING = 2.0  # what a word could gain, from which leaving it out may change the answer
COMMON = 3  # the frequency above which an English word is seldom also another language's
ENDING = 3  # letters
HOPELESS = 0.1  # the confidence under which a message is taken to be about something else
PREFIX = "induced: "
SCORE, ODDS, ALWAYS = f"{PREFIX}score", f"{PREFIX}odds", f"{PREFIX}always"
UNKNOWN, LEFT_OUT, FLOATING, SHORTFALL = (
    f"{PREFIX}{it}" for it in ("unknown words", "left out", "floating", "shortfall")
)


class InducedLexicon:
    def __init__(self, stored: Stored, domain: Domain, units: Collection[Symbol]) -> None:
        self.stored, self.domain, self._units = stored, domain, units
        self.segmenter = Segmenter(stored.words, stored.aliases)
        self._stems = {stem for word in stored.words for stem in _stems(word)}

    @cached_property
    def scorer(self) -> Scorer:
        scorer = Scorer(self.stored.pieces, list(self.stored.lexical))
        try:
            for row, weights in zip(scorer.lexical, self.stored.lexical.values(), strict=True):
                row[[scorer.columns[name] for name in weights]] = list(weights.values())
            scorer.order[list(self.stored.order)] = list(self.stored.order.values())
        except LookupError as error:
            raise ModelError("The model's lexicon is damaged. Train it again.") from error
        return scorer

    def claim(self, tokens: Sequence[Token], context: Context, lexicon: Lexicon) -> int:
        """By how many the words that it knows and no grammar does outnumber the common words that it has not met."""
        words, known = [token.word for token in self.segmenter.segmented(tokens)], self.stored.words
        met = (word for word in words if word in known or word in self.stored.aliases)
        own = sum(word not in lexicon.words and word[0].isalpha() for word in met)
        if not own or len(words) > MAX_WORDS:
            return 0
        names = (each for each in self._names(context).exact(words) if each.how == EXACT)
        named = {at for each in names for at in range(each.start, each.end)}
        strange = (word for at, word in enumerate(words) if at not in named and word not in known)
        return own - sum(lexicon.language.frequencies.get(word, 0) > COMMON for word in strange)

    def gives_way(self, own: Reading, other: Reading, lexicon: Lexicon) -> bool:
        """Whether a grammar's reading heeds each new word that this lexicon's does, and anything else that matters."""
        heeded = {node.start for node in own.nodes() if node.category is WORD and node.meaning not in lexicon.words}
        skipped = {skip.start for skip in other.skipped()}
        return other.domain is not None and not other.omissions and heeded.isdisjoint(skipped)

    def parses(self, sentence: Sentence, bearers: Sequence[tuple[Run, tuple[Thing, ...]]]) -> list[Reading]:
        """`bearers` are the things that the user has said that some names stand for."""
        words, context = [token.word for token in sentence.tokens], sentence.context
        mentions = self._names(context).mentions(words)
        for (start, end), things in bearers:
            mentions = [each for each in mentions if each.end <= start or each.start >= end]
            mentions.append(Mention(start, end, QUALIFIED, things))
        self.scorer.forget()
        space = Space(self.scorer, layout(words, mentions, self.stored.words))
        return self.readings(space, words, context, sentence.model)

    def readings(self, space: Space, words: Sequence[str], context: Context, model: Model) -> list[Reading]:
        potentials = space.potentials(space.scorer.emissions(space.design))
        found, unknown = [], [at for at, word in enumerate(space.layout.words) if not self._knows(word)]
        for row, score, derivation in space.best(WIDTH)[:PARSES]:
            if (meaning := self.meaning(space, row, context)) is None:
                continue
            path = derivation.path()
            root = _item(iter(zip(space.steps(derivation.row), path, strict=True)), space, words, 0)
            left = [at for at in range(len(words)) if not derivation.used >> at & 1]
            skips = [
                Item(SKIPPED, at, at + 1, self._class_of(space.layout.words[at], potentials[at]), 0.0) for at in left
            ]
            notes: tuple[Feature, ...] = (
                (SCORE, score),
                (UNKNOWN, len(unknown)),
                (LEFT_OUT, sum(potentials[at] for at in left)),
                (SHORTFALL, sum(potentials) - score),
                (
                    FLOATING,
                    sum(each.site == NO_SITE and space.scorer.pieces[each.history.last] != END for each in path),
                ),
            )
            # A word is only guessed at if it is unknown, or is a name or a number that is taken for something else.
            is_misused = any(0 <= it.site < len(words) and space.layout.words[it.site] == A_NAME for it in path)
            root.features += (GUESS,) * (is_misused or any(at not in left for at in unknown))
            habits = model.score(it for node in root.nodes() for it in node.features if it != GUESS)  # a user's own
            score = model.temperature * self.stored.ranking[SCORE] * score + habits
            found.append(Reading(self.domain, meaning, score, (root, *skips), notes))
        return found

    def meaning(self, space: Space, row: Row, context: Context) -> Any:
        with suppress(NotationError):  # a piece that does not fit its hole, or a symbol that is no more
            meaning = canonical(self.domain.read(written(iter(space.steps(row))), context, self._units))
            return meaning if well_typed(meaning) else None
        return None

    def weighed(self, readings: list[Reading], model: Model) -> list[Reading]:
        """Those that have been run, with their chances. What these lack of one is the chance that none is right."""
        (out_of_scope,), own = [it for it in readings if not it.domain], [it for it in readings if it.domain]
        if not own:
            return readings
        for reading in own:
            outcome = reading.outcome.features
            reading.score += model.temperature * Model(self.stored.ranking).score(outcome) - model.score(outcome)
            reading.omissions = tuple(skip for skip in reading.skipped() if skip.meaning != "function")
        own.sort(key=lambda reading: -reading.score)
        for reading, share in zip(own, model.probabilities([each.score for each in own]), strict=True):
            reading.probability = share
        best, share = rivals_among(own)[0]
        chance = chance_by(signs(own), Model(self.stored.confidence))
        others = min(1.0, chance / share, (1 - chance) / max(1e-9, 1 - share))
        for reading in own:
            reading.probability *= chance / share if reading.answer == best.answer else others
        out_of_scope.probability = 1 - chance if chance < HOPELESS else HOPELESS * chance * (1 - chance)
        out_of_scope.score = best.score + math.log(out_of_scope.probability / chance + 1e-9)
        return sorted([*own, out_of_scope], key=lambda reading: -reading.probability)

    def _names(self, context: Context) -> Names:
        return Names(context.names, self.stored.aliases, self.stored.words)

    def _knows(self, word: str) -> bool:
        """Itself, or with another ending. A compound of a known word may mean anything."""
        return word == A_NAME or not self._stems.isdisjoint(_stems(word))

    def _class_of(self, word: str, potential: float) -> str:
        if not self._knows(word):
            return "unknown"
        return "name" if word == A_NAME else "content" if potential > TELLING else "function"


def _stems(word: str) -> list[str]:
    return [word, *(word[:-cut] for cut in range(1, ENDING + 1) if len(word) - cut >= SHORTEST_STEM)]


def lexicons_of(model: Model, domains: Sequence[Domain], units: Collection[Symbol]) -> list[InducedLexicon]:
    """Those for the domains that are loaded."""
    by_name = {domain.name: domain for domain in domains}
    return [InducedLexicon(each, by_name[each.domain], units) for each in stored_in(model) if each.domain in by_name]


def signs(readings: Sequence[Reading]) -> dict[str, float]:
    """What the confidence in the best of some readings rests on."""
    best, share = rivals_among(readings)[0]
    share, features = max(0.001, min(0.999, share)), best.features()
    found = {name: features[name] for name in (UNKNOWN, FLOATING)}
    found |= {name: math.asinh(features[name]) for name in (LEFT_OUT, SHORTFALL)}
    return found | outcome_signs(best) | {ODDS: math.log(share / (1 - share)), ALWAYS: 1.0}


def outcome_signs(reading: Reading) -> dict[str, float]:
    return {name: 1.0 for name in reading.outcome.features if isinstance(name, str)}


def _item(steps: Iterator[tuple[Step, Derivation]], space: Space, words: Sequence[str], place: int) -> Item:
    """The derivation that those steps begin with. A piece with no word has the `place` of the one above it."""
    (piece, _), step = next(steps)
    site = space.layout.sites[step.site] if step.site != NO_SITE else None
    start, end = (site.start, site.end) if site else (place, place)
    if site and site.step:
        behind = tuple(site.bearers[0].fame - thing.fame for thing in site.bearers)
        return Item("$Name", start, end, Named(site.bearers, behind) if site.bearers else site.step.value, 0.0)
    below = [_item(steps, space, words, start) for _ in piece.holes]
    children = [Item(WORD, start, end, words[start], 0.0)] * bool(site) + [it for it in below if it.meaning != END]
    entry = f"{PREFIX}entry{OF_A_WORD}{' '.join(words[start:end])} > {piece.text}"
    return Item(f"${piece.shown}", start, end, piece, 0.0, (entry,), tuple(children))
