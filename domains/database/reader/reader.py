"""From a message to the selections that it may mean, each with its features."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from math import exp, log
from typing import NamedTuple

from assistant import Feature, Token
from domains.database import selection as s
from domains.database.reader.actions import actions_of, selection_of
from domains.database.reader.features import Features, Part
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.literals import Literals
from domains.database.reader.mentions import Mentions
from domains.database.reader.nodes import Nodes
from domains.database.reader.routes import rerouted, without_zeros
from domains.database.reader.search import MARGIN, Search
from domains.database.reader.sense import makes_sense
from domains.database.reader.vectors import Vectors
from domains.database.reader.view import Previous, view_of
from domains.database.reader.weights import DECLINED, NETWORK
from domains.database.running import Runner
from domains.database.source import Source

REROUTED = 2  # of the likeliest selections
LESS_LIKELY = -1.0  # for leaving out groups with nothing to count. It is not fitted, since labels always join so


class Parse(NamedTuple):
    selection: s.Selection | None  # None for the reading that the database does not hold what is asked
    features: tuple[Feature, ...]
    parts: Callable[[], list[Part]] = list


class Reader:
    def __init__(self, source: Source, search: Search, vectors: Vectors, runner: Runner) -> None:
        self._values, self._search, self._vectors = source.values, search, vectors
        self._nodes, self._planner, self._plans = Nodes(source.schema, vectors), runner.planner, runner.plan

    def read(self, text: str, tokens: Sequence[Token], today: date, last: s.Selection | None) -> list[Parse]:
        nodes, previous = self._nodes, Previous(actions_of(last))
        mentions, vectors = Mentions(text, tokens, self._values, today, last), self._vectors.of_message(tokens)
        view = view_of(mentions, vectors, nodes, previous)
        found: dict[s.Selection | None, list[Hypothesis]] = {}
        literals = Literals(mentions, vectors, nodes, previous.actions)
        for hypothesis in self._search.best(view, nodes, previous, literals):
            found.setdefault(selection_of(hypothesis.actions), []).append(hypothesis)
        scores = {selection: log(sum(exp(each.score) for each in alike)) for selection, alike in found.items()}
        possible = [selection for selection in found if selection and self._may_be_meant(selection)]
        features, parses = Features(mentions, view, nodes, previous, self._planner), dict[s.Selection, Parse]()
        for at, selection in enumerate(possible):
            hypothesis = found[selection][0]
            ways: dict[s.Selection, list[Feature]] = {selection: ["the same again"] * (selection == last)}
            for other in without_zeros(selection, self._planner) if at < REROUTED else ():
                if other not in parses and self._may_be_meant(other):
                    ways[other] = [(NETWORK, LESS_LIKELY)]
            for other, detour in rerouted(selection, self._planner) if at < REROUTED else ():
                if other not in parses and other not in found and self._may_be_meant(other):
                    ways[other] = [f"joined another way, {detour:+} links"]
            for way, notes in ways.items():
                own = (NETWORK, scores[selection]), *features.of(way, hypothesis), *notes
                parses.setdefault(way, Parse(way, own, partial(features.parts, hypothesis)))
        beyond_the_beam = min([scores[each] for each in possible], default=0.0) - MARGIN
        return [*parses.values(), Parse(None, ((NETWORK, scores.get(None, beyond_the_beam)), DECLINED))]

    def save_vectors(self) -> None:
        self._vectors.save(self._nodes.phrases())

    def _may_be_meant(self, selection: s.Selection) -> bool:
        return bool(self._plans(selection)) and makes_sense(selection, self._planner)
