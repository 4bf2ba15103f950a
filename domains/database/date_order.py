"""Which way round a date in figures is likelier meant, as 3/2/2026 may be either."""

import re
from collections.abc import Iterator, Sequence

from assistant import Token, walk
from domains.database import selection as s

UNUSUAL, DOUBTFUL = "day and month in the unusual order", "day and month in another order than the column's"
PRIORS = {UNUSUAL: -5.0, DOUBTFUL: -0.7}  # the second leaves it to a question

_FIGURES = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)")


def date_order_features(selection: s.Selection, tokens: Sequence[Token], setting: str | None) -> Iterator[str]:
    """The column's own order leads. Where the user's setting is the other one, either may be meant."""
    typed = {(int(it[1]), int(it[2])) for token in tokens if (it := _FIGURES.fullmatch(token.word))}
    either_way = {pair for pair in typed if max(pair) <= 12 and pair[::-1] not in typed}
    for test in (each for each in walk(selection) if either_way and isinstance(each, s.Test)):
        format = column.measure.format if (column := s.column_of(test.subject)) else None
        own = next((order.upper() for order in (format.orders if format else ()) if order in ("mdy", "dmy")), None)
        for day in (it.first for it in test.values if isinstance(it, s.Period) and it.first == it.last):
            ways = {"MDY": (day.month, day.day), "DMY": (day.day, day.month)}
            if (usual := own or setting) and ways[usual][::-1] in either_way:
                yield DOUBTFUL if setting not in (usual, None) else UNUSUAL
