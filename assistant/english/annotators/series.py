"""Which of the things that have been mentioned go together, for "both", "the first one" and the like to point into."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from assistant.domain import Referent
from kb.query.things import Thing

MAX_AGE = 3  # of things that are pointed at by their number or order, or by what they lie in


class Series(NamedTuple):
    """Things that came up together, in their order."""

    things: Sequence[Thing]
    is_whole: bool = True


def series_among(referents: Sequence[Referent]) -> list[Series]:
    """The latest first: the lists that answers gave, and the last two or three things of one kind."""
    recent = [each for each in referents if each.age <= MAX_AGE]
    found: list[tuple[float, Series]] = [
        (each.age, Series(each.listed, each.is_listed_whole)) for each in recent if len(each.listed) > 1
    ]
    things = [each for each in recent if isinstance(each.value, Thing)]
    for age, answered in groupby((each for each in things if each.is_answer), key=lambda each: each.age):
        found += [(age, Series(offered))] if len(offered := [each.value for each in answered]) > 2 else []
    lists = [(age, set(each.things)) for age, each in found]
    found += _mentioned_together([each for each in things if not each.is_answer])
    for count in (2, 3):
        for kind in dict.fromkeys(each.value.kind for each in things):
            alike = [each for each in things if each.value.kind == kind][:count]
            ordered = [each.value for each in sorted(alike, key=lambda each: (each.order, -each.age))]
            if len(alike) == count:  # what was picked from a list does not displace the list
                is_picked = any(alike[0].value in listed for _, listed in lists)
                found.append((alike[0].age + MAX_AGE * (is_picked or count > 2), Series(ordered)))
    in_order = (each for _, each in sorted(found, key=lambda entry: entry[0]))
    return list(dict.fromkeys(each._replace(things=tuple(each.things)) for each in in_order))


def _mentioned_together(mentions: list[Referent]) -> Iterator[tuple[float, Series]]:
    """With their ages: a message's list of names, its two unlike ones, or a name and the one whose place it took."""
    by_age = {
        age: [each.value for each in sorted(some, key=lambda each: each.order)]
        for age, some in groupby(mentions, key=lambda each: each.age)
    }
    latest = [each for each in mentions if each.value.kind == mentions[0].value.kind][:2]
    if len(latest) == 2 and latest[0].age < latest[1].age:  # whatever the answers between them brought up
        yield latest[0].age + 0.5, Series([each.value for each in latest[::-1]])
    for age, named in by_age.items():
        kinds = {thing.kind for thing in named}
        if len(named) > 2 and len(kinds) == 1:
            yield age, Series(named)
        elif len(named) == len(kinds) == 2 and are_apart(*named):  # Texas and Spain
            yield age + 0.5, Series(named)
        elif len(named) == 2 and [thing.kind for thing in by_age.get(age + 1, ())] == [named[1].kind]:
            yield age + 0.5, Series([*by_age[age + 1], named[1]])


def are_apart(one: Thing, other: Thing) -> bool:
    """Whether neither lies in the other."""
    return one.id not in other.within and other.id not in one.within
