"""The categories that every domain's rules may use."""

from collections.abc import Iterator, Sequence

from assistant.annotators import dates, numbers, times, units
from assistant.domain import Annotator, Context, Span
from assistant.english.tokens import Token

CATEGORIES = ("Number", "Ordinal", "Year", "Unit", "Quantity", "Day", "DayRange", "Period", "Time", "Part", "Hours")

_PRONOUNS = frozenset({"it", "its", "there", "that", "they", "them", "their", "those", "these", "this"})
_PLURAL = frozenset({"they", "them", "their", "those", "these"})


def _pronouns(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    for position, token in enumerate(tokens if context.focus else ()):
        if token.word in _PRONOUNS:
            for recency, members in enumerate(context.focus[:4]):
                agrees = isinstance(members, tuple) != (token.word in _PLURAL)  # a single thing is a named tuple
                features = (f"pronoun: {token.word}", ("pronoun: older by", recency), f"pronoun: agrees {agrees}")
                category = "Its" if token.word in ("its", "their") else "There" if token.word == "there" else "It"
                yield Span(category, position, position + 1, members, features)


RULES = [*numbers.RULES, *units.RULES, *dates.RULES, *times.RULES]
ANNOTATORS = [numbers.ANNOTATOR, dates.ANNOTATOR, times.ANNOTATOR]
PRONOUNS = Annotator(("It", "Its", "There"), _pronouns)
