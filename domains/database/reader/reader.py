"""From a message to the selections that it may mean, each with its features."""

from collections.abc import Callable, Sequence
from datetime import date
from math import exp, log

from assistant import Encode, Noted, Token
from domains.database import selection as s
from domains.database.planner import Planner
from domains.database.reader.actions import actions_of, selection_of
from domains.database.reader.features import NETWORK, Features
from domains.database.reader.hypotheses import Hypothesis
from domains.database.reader.literals import Literals
from domains.database.reader.mentions import Mentions
from domains.database.reader.nodes import Nodes
from domains.database.reader.search import Beam, Search
from domains.database.reader.view import Previous, view_of
from domains.database.source import Source

MAX_WORDS = 60


class Reader:
    def __init__(self, source: Source, search: Search, encode: Encode | None, plans: Callable[[s.Selection], object]) -> None:
        """`plans` gives None for a selection that cannot be put to the database."""
        self._values, self._search, self._plans = source.values, search, plans
        self._nodes, self._planner = Nodes(source.schema, encode), Planner(source.schema, source.values)

    def read(self, text: str, tokens: Sequence[Token], today: date, last: s.Selection | None, beam: Beam) -> list[Noted]:
        """A meaning of None is the reading that the database does not hold what is asked."""
        if not 0 < len(tokens) <= MAX_WORDS:
            return []
        nodes, previous = self._nodes, Previous(actions_of(last))
        mentions, vectors = Mentions(text, tokens, self._values, today, last), nodes.encoded(tokens)
        view, literals = view_of(mentions, vectors, nodes, previous), Literals(mentions, vectors, nodes, previous.actions)
        found: dict[s.Selection | None, list[Hypothesis]] = {}
        for hypothesis in self._search.best(view, nodes, previous, literals, beam):
            found.setdefault(selection_of(hypothesis.actions), []).append(hypothesis)
        features, readings = Features(mentions, view, nodes, previous, self._planner), []
        for selection, alike in found.items():
            if selection is None or self._plans(selection):
                own = features.of(selection, alike[0]) if selection else ["declined"]
                same = ["the same again"] * (selection is not None and selection == last)
                readings.append(Noted(selection, ((NETWORK, log(sum(exp(each.score) for each in alike))), *own, *same)))
        return readings
