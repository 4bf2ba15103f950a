"""A party that is listed person by person: "me, him and my sister", "both of us and the toddler"."""

from functools import partial
from typing import NamedTuple

from assistant import Noted, fill, rule
from domains.travel.head_count import ONE, TWO
from domains.travel.phrases.common import plainly
from domains.travel.phrases.party import COMPANIONS, MAX_PASSENGERS
from domains.travel.request import Companions

WHOSE = "(my|our|his|her|their|the|a|an)"
WHAT_SORT = "(best|old|little|young|small|big|elderly|teenage|other|two year old|grown up)"


class People(NamedTuple):
    heads: int
    has_the_speaker: bool = False  # or is told as a whole party is, in adults
    parts: int = 1


def _so_many(count: float, *, is_whole: bool = False) -> People | None:
    return People(int(count), is_whole) if count in range(1, MAX_PASSENGERS) else None


def _with(some: People, more: People) -> People | None:
    if some.has_the_speaker and more.has_the_speaker:
        return None
    return People(some.heads + more.heads, some.has_the_speaker or more.has_the_speaker, some.parts + 1)


def _party(people: People) -> Noted:
    return plainly(fill(passengers=people.heads), 1.5 * people.parts * people.has_the_speaker)


def _besides(people: People, worth: float = 0) -> Noted | None:
    return None if people.has_the_speaker else plainly(fill(passengers=Companions(people.heads)), worth)


PEOPLE = [
    rule("Person", "me | myself | i", People(1, True), name="the speaker"),
    rule("Person", "us | (both|[the] two) of us | us (both|two)", People(2, True), name="us"),
    rule("Person", f"[{WHOSE}] [{WHAT_SORT}] ({'|'.join(sorted(ONE))}|little one)", People(1), name="one person"),
    rule("Person", f"[{WHOSE}] ({'|'.join(sorted(TWO))})", People(2), name="two people"),
    rule("Person", f"[{WHOSE}] $Number [of my] [{WHAT_SORT}] {COMPANIONS}", _so_many, name="some people"),
    rule("Person", "$Number (adult*|grownup*)", lambda count: _so_many(count, is_whole=True), name="some adults"),
    rule("And", "and | plus | with | + | & | n | $Comma [and]", True),
    rule("People", "($Person|$People) $And $Person", lambda some, _, more: _with(some, more)),
    rule("People", "(me|myself) (my|our) $Person", lambda more: _with(People(1, True), more)),
    rule("Phrase", "[for] $People", _party, name="a listed party"),
    rule("Phrase", "$People", _besides, name="listed companions"),
    rule("Phrase", "(with|take*|bring*) $People", partial(_besides, worth=3), name="with listed companions"),
]
