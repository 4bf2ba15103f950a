"""The categories that every domain's rules may use."""

from collections.abc import Iterator, Sequence

from assistant.domain import Annotator, Context, Span
from assistant.english.annotators import dates, numbers, times, units
from assistant.english.tokens import Token
from kb.query.things import Thing

CATEGORIES = ("Number", "Ordinal", "Year", "Unit", "Quantity", "Day", "DayRange", "Period", "Time", "Part", "Hours")

PRONOUN_CATEGORIES = dict.fromkeys(("it", "that", "this", "they", "them", "those", "these"), "It")
PRONOUN_CATEGORIES |= {"its": "Its", "their": "Its", "there": "There"}
_PLURAL = frozenset({"they", "them", "their", "those", "these"})


def _pronouns(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    for position, token in enumerate(tokens if context.focus else ()):
        if category := PRONOUN_CATEGORIES.get(token.word):
            for recency, members in enumerate(context.focus[:4]):
                agrees = isinstance(members, Thing) != (token.word in _PLURAL)
                features = (f"pronoun: {token.word}", ("pronoun: older by", recency), f"pronoun: agrees {agrees}")
                yield Span(category, position, position + 1, members, features)


RULES = [*numbers.RULES, *units.RULES, *dates.RULES, *times.RULES]
ANNOTATORS = [numbers.ANNOTATOR, dates.ANNOTATOR, times.ANNOTATOR]
PRONOUNS = Annotator(("It", "Its", "There"), _pronouns)
