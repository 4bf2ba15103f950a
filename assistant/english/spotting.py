"""Finds phrases anywhere in a message, for an annotator that is written as rules."""

from collections.abc import Sequence

from assistant.domain import Span
from assistant.english.annotators import numbers
from assistant.english.words import inflections
from assistant.parser.chart import WORD, Beam, Chart, Item, no_gaps
from assistant.parser.grammar import Grammar
from assistant.parser.model import Model
from assistant.parser.rules import Rule, rule
from assistant.parser.tokens import Token

_BEAM = Beam(8, 6.0)


class Spotter:
    """Its rules may use $Number, $Digits and $Ordinal."""

    def __init__(self, rules: Sequence[Rule], wanted: Sequence[str]) -> None:
        # A chart keeps only the annotations that some rule builds on.
        kept = [rule("Phrase", f"${name}", lambda _: None) for name in wanted]
        self._grammar = Grammar([*numbers.RULES, *rules, *kept], numbers.ANNOTATOR.categories, inflections)
        self._wanted = wanted

    def __call__(self, tokens: Sequence[Token]) -> list[Span]:
        words = [[Item(WORD, at, at + 1, token.word, 0.0)] for at, token in enumerate(tokens)]
        given = [Item(f"${each.category}", each.start, each.end, each.meaning, 0.0) for each in numbers.digits(tokens)]
        chart = Chart(self._grammar, Model(), words, given, no_gaps(len(tokens)), _BEAM)
        found = ((name, item) for name in self._wanted for item in chart.items(f"${name}"))
        return [Span(name, item.start, item.end, item.meaning) for name, item in found]
