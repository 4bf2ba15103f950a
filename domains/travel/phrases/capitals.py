"""An end of a trip that is given as a capital: "to the Czech capital", "from its capital"."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Select, select

from assistant import Annotator, Context, Span, Token, rule, words
from kb.query.store import parameter
from kb.world.globe import Place
from kb.world.schema import links, things

MAX_WORDS = 3  # of the country's name
_LEADING = words("to from via between and is")
_POINTING = words("the its their")


def _capitals(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Only after a word that leads to an end, since "the capital of Peru" by itself is a question."""
    said = [token.word for token in tokens]
    for at in (at for at, word in enumerate(said) if word == "capital"):
        starts = (start for start in range(at - 1, max(0, at - MAX_WORDS - 3), -1) if said[start - 1] in _LEADING)
        if (start := next(starts, None)) is None or (said[start - 1] in ("is", "and") and "far" not in said):
            continue
        end = at + 1 + (said[at + 1 : at + 2] == ["city"])
        if said[end : end + 1] == ["of"]:
            stops = range(end + 2, min(len(said), end + MAX_WORDS + 2) + 1) if "far" not in said else ()
            found = [(_named(said[end + 1 : stop], context), stop) for stop in stops]
        elif start == at - 1 and said[start] in _POINTING:
            found = [([each for each in context.focus if isinstance(each, Place)], end)]
        else:
            found = [(_named(said[start:at], context), end)]
        for owners, stop in found:
            seats = (Place(*row) for owner in owners for row in context.kb.rows(_seats, owner=owner.id))
            if seat := next(seats, None):
                yield Span("Capital", start, stop, seat)


def _named(said: list[str], context: Context) -> list[Any]:
    key = " ".join(word for word in said if word not in ("the", "'s"))
    return [bearer.thing for bearer in context.names.look_up([key]).get(key, ())[:3]]


def _seats() -> Select[Any]:
    seats = select(links.c.subject).where(links.c.relation == "capital", links.c.object == parameter("owner"))
    return select(things).where(things.c.id.in_(seats)).order_by(things.c.fame.desc())


ANNOTATOR = Annotator(("Capital",), _capitals)
RULES = [rule("Spot", "$Capital")]
