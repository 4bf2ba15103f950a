"""Lengths of time that a trip cannot use: vague ones, and those that are not whole calendar days."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from assistant import Token, words
from domains.travel.request import Request
from domains.travel.trip import EDIT, NOTICE, Problem

VAGUE = words("few several")
LENGTH_SLOTS = ("shift", "return_shift", "stay")
NO_LENGTH = "I can't tell how long “{}” is. Say it with a number."
ODD_LENGTH = "I count in whole calendar days, so I can't use “{}”. Give a day, or a number of days."
_LENGTHS = words("days nights weeks months")
_ODD_LENGTH = re.compile(
    r"\b((?<!and a )(half|quarter)( of)?( a)? (day|week|fortnight|month)|\S+ (day|month)s? and a half"
    r"|(\S+ and a half|\d*\.\d+) (day|month)s?|\S+ (working|business) days?)\b"
)


def vague_lengths(tokens: Sequence[Token], skipped: Mapping[int, str]) -> Iterator[Problem]:
    """Such as "a few days". A phrase that took "days" took it for one day, so that edit must not be made."""
    said = [token.word for token in tokens]
    for at in (at for at, word in enumerate(said) if word in VAGUE):
        unit = at + 1 + (said[at + 1 : at + 2] in (["more"], ["extra"]))
        if not _LENGTHS.isdisjoint(said[unit : unit + 1]):
            length = " ".join(said[at - (said[at - 1 : at] == ["a"]) : unit + 1])
            yield Problem(NOTICE if unit in skipped else EDIT, NO_LENGTH.format(length))


def odd_length(tokens: Sequence[Token]) -> tuple[int, int] | None:
    """Where one such as "half a day" starts and ends. Other phrases would take only "a day" of it."""
    text = " ".join(token.word for token in tokens)
    found = _ODD_LENGTH.search(text)
    return (text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1) if found else None


def uncountable(tokens: Sequence[Token]) -> Iterator[Problem]:
    if found := odd_length(tokens):
        yield Problem(EDIT, ODD_LENGTH.format(" ".join(token.word for token in tokens[slice(*found)])))


def without_lengths(request: Request) -> Request:
    """A length that cannot be used stops an edit. A new trip is planned without it, and the reply says so."""
    parts = tuple(frozenset(pair for pair in part if pair[0] not in LENGTH_SLOTS) for part in request.parts)
    notices = tuple(it._replace(slot=NOTICE) if it.slot == EDIT else it for it in request.strays)
    return replace(request, parts=parts, strays=notices)
