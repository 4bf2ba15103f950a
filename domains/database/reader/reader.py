"""From a message to the selections that it may mean, each with its features."""

from collections.abc import Callable, Sequence
from datetime import date
from math import exp, log

from assistant import Encode, Feature, Noted, Token
from domains.database import selection as s
from domains.database.planner import Planner
from domains.database.reader.actions import actions_of, selection_of
from domains.database.reader.features import Features
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.literals import Literals
from domains.database.reader.mentions import Mentions
from domains.database.reader.nodes import Nodes
from domains.database.reader.routes import rerouted
from domains.database.reader.search import Beam, Search
from domains.database.reader.view import Previous, view_of
from domains.database.reader.weights import DECLINED, NETWORK
from domains.database.source import Source

MAX_WORDS = 60
REROUTED = 2  # of the likeliest selections
BEAM = Beam()


class Reader:
    def __init__(self, source: Source, search: Search, encode: Encode | None, plans: Callable[[s.Selection], object]) -> None:
        """`plans` gives None for a selection that cannot be put to the database."""
        self._values, self._search, self._plans = source.values, search, plans
        self._nodes, self._planner = Nodes(source.schema, encode), Planner(source.schema, source.values)

    def read(self, text: str, tokens: Sequence[Token], today: date, last: s.Selection | None, beam: Beam = BEAM) -> list[Noted]:
        """The last has no meaning. It is the reading that the database does not hold what is asked."""
        if not 0 < len(tokens) <= MAX_WORDS:
            return []
        nodes, previous = self._nodes, Previous(actions_of(last))
        mentions, vectors = Mentions(text, tokens, self._values, today, last), nodes.encoded(tokens)
        view, literals = view_of(mentions, vectors, nodes, previous), Literals(mentions, vectors, nodes, previous.actions)
        found: dict[s.Selection | None, list[Hypothesis]] = {}
        for hypothesis in self._search.best(view, nodes, previous, literals, beam):
            found.setdefault(selection_of(hypothesis.actions), []).append(hypothesis)
        scores = {selection: log(sum(exp(each.score) for each in alike)) for selection, alike in found.items()}
        possible = [selection for selection in found if selection and self._plans(selection)]
        features, readings = Features(mentions, view, nodes, previous, self._planner), dict[s.Selection, tuple[Feature, ...]]()
        for at, selection in enumerate(possible):
            hypothesis, score = found[selection][0], (NETWORK, scores[selection])
            readings[selection] = score, *features.of(selection, hypothesis), *["the same again"] * (selection == last)
            for other, detour in rerouted(selection, self._planner) if at < REROUTED else ():
                if other not in readings and other not in found and self._plans(other):
                    readings[other] = score, *features.of(other, hypothesis), f"joined another way, {detour:+} links"
        unlisted = min([scores[each] for each in possible], default=0.0) - 3 * beam.margin / 2
        declined = Noted(None, ((NETWORK, scores.get(None, unlisted)), DECLINED))
        return [*(Noted(*each) for each in readings.items()), declined]
