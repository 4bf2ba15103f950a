"""A message as the places where a piece can be anchored, each with its features."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from assistant.parser.induced.names import EXACT, Mention
from assistant.parser.induced.pieces import A_NUMBER, EVERY_BEARER, Piece, Step, name_piece
from assistant.parser.induced.words import A_NAME, Features, ending, of_a_word, spelling, stem, surroundings

SHARED = 0.4  # how far a word speaks for a second piece, as a compound does


class Site(NamedTuple):
    """A word, or one sense of a name or number."""

    start: int
    end: int
    features: Features  # for a piece that is anchored here
    leads: Features  # for the next piece, if that has no word of its own
    precedes: Features  # for the next piece, wherever it is
    step: Step | None = None  # what a name or a number spells out
    bearers: tuple[Any, ...] = ()


class Layout(NamedTuple):
    """The sites begin with the words, in order."""

    words: Sequence[str]  # with a mark in place of each that is a name
    sites: list[Site]
    whole: Features  # for any piece


def layout(words: Sequence[str], mentions: Sequence[Mention], ordinary: Container[str]) -> Layout:
    named = {at for each in mentions if each.how == EXACT for at in range(each.start, each.end)}
    named |= {each.start for each in mentions if each.end - each.start == 1}
    masked = [A_NAME if at in named and word not in ordinary else word for at, word in enumerate(words)]
    sites = []
    for at, word in enumerate(masked):
        leads = {f"led by {name}": 0.7 * value for name, value in of_a_word(masked, at).items() if "gram" not in name}
        leads |= {f"led by {name}": value for name, value in spelling(word, 0.7).items()}
        leads |= spelling(word, SHARED)
        sites.append(Site(at, at + 1, of_a_word(masked, at), leads, {f"preceded by {stem(word)}": 0.7}))
    for mention in mentions:
        (start, end, *_), said = mention, words[mention.start : mention.end]
        features = {"a name": 1.0, f"name: {mention.how}": 1.0, f"name {' '.join(said)}": 1.0}
        features |= {f"name with {word}": 0.7 for word in said if word in ordinary}
        features |= {f"name ending {ending(said[-1])}": 0.7}
        features |= {"name: part of another": 1.0} if any(_is_inside(mention, other) for other in mentions) else {}
        features |= {"name: ordinary words": 1.0} if all(word in ordinary for word in said) else {}
        features |= {name: 1.5 * value for name, value in surroundings(masked, start, end).items()}
        # A word beside it may only say what it is, as "river" does, and is then used up with it.
        beside = [at for at in (start - 1, end) if 0 <= at < len(words) and masked[at] != A_NAME]
        for step, bearers, own in _senses(mention):
            sites.append(Site(start, end, features | own, {}, {}, step, bearers))
            for at in beside:
                titled = features | own | spelling(masked[at]) | {"name: titled": 1.0, f"title {masked[at]}": 1.0}
                sites.append(Site(min(start, at), max(end, at + 1), titled, {}, {}, step, bearers))
    return Layout(masked, sites, {f"with {stem(word)}": 0.25 for word in masked})


def _senses(mention: Mention) -> Iterator[tuple[Step, tuple[Any, ...], Features]]:
    if mention.number is not None:
        yield Step(A_NUMBER, mention.number), (), {}
    for kind in dict.fromkeys(thing.kind for thing in mention.things):
        bearers = tuple(thing for thing in mention.things if thing.kind == kind)
        own = {"name: a lesser sense": 1.0} if kind != mention.things[0].kind else {}
        alike = frozenset(thing for thing in bearers if thing.name == bearers[0].name)
        yield Step(name_piece(kind), bearers[0]), bearers, own | ({"name: shared": 1.0} if len(alike) > 1 else {})
        if len(alike) > 1:
            yield Step(name_piece(kind, EVERY_BEARER), alike), (), own


def spells(site: Site, piece: Piece, value: Any) -> bool:
    return site.step is not None and site.step.piece == piece and (site.step.value == value or value in site.bearers)


def _is_inside(one: Mention, other: Mention) -> bool:
    return other.start <= one.start and one.end <= other.end and one.end - one.start < other.end - other.start
