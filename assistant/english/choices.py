"""Reads the answer to "which?": a number, an ordinal, words from an option, or a description of a namesake."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from assistant.domain import Facet, Span
from assistant.english.acts import POLITENESS
from assistant.english.annotators.numbers import CARDINALS, ORDINALS
from assistant.english.tokens import tokenize
from assistant.english.words import words
from assistant.parser.language import Named
from assistant.parser.tokens import Token
from kb.query.edits import edits_between
from kb.query.names import NameIndex
from kb.query.things import Thing

_PADDING = POLITENESS | words(
    "the a an in of i mean meant want it is that option number choice no yes thanks by its on with near"
)
_NEARNESS = words("near nearest nearer close closest closer beside outside around suburb suburbs area")
_DENIALS = words("not no never nor")
_AS_WELL = words("and what how about")
_ENDS_OF_THE_ORDER = {
    **dict.fromkeys(
        words("bigger biggest larger largest big large later latest famous main after following next"), max
    ),
    **dict.fromkeys(words("smaller smallest small little earlier earliest sooner soonest this coming"), min),
}
_POSITIONS = {"last": -1, "latter": -1, "former": 0, "top": 0, "other": 1}
_ANOTHER = words("other smaller small")


class Pick(NamedTuple):
    option: int
    is_wanted: bool  # False for "not the first"


def picked(options: Sequence[Facet], tokens: Sequence[Token]) -> Pick | None:
    if [token.word for token in tokens][-2:] == ["the", "two"]:  # both of two things, and not the second
        return None
    said = _telling_words(tokens)
    for rest, is_wanted in ((said[1:] if said[:1] == ["not"] else [], False), (said, True)):
        found = (find(options, rest) for find in (_by_position, _by_words) if rest)
        if (option := next((at for at in found if at is not None), None)) is not None:
            return Pick(option % len(options), is_wanted)
    return None


def points_at_an_option(tokens: Sequence[Token]) -> bool:
    """Whether the words are of the kind that picks one out, as "the blue one" and "7" are."""
    said = [token.word for token in tokens]
    if asks_for_another(tokens) and said[-2:] == ["other", "one"]:
        return True
    is_a_letter = len(said) == 1 and len(said[0]) == 1
    return is_a_letter or (said[0] in ("the", "not") and "one" in said[1:3] and "way" not in said)


def described(bearers: list[Thing], tokens: Sequence[Token], spans: Iterable[Span], index: NameIndex) -> list[Thing]:
    """The bearers of a name that words such as "the river" or "in Ohio" pick out. `spans` are the names among them."""
    unexplained = set(_telling_words(tokens))
    if not unexplained:
        return []
    if kinds := unexplained & {thing.kind for thing in bearers}:
        bearers, unexplained = [thing for thing in bearers if thing.kind in kinds], unexplained - kinds
    for span in sorted(spans, key=lambda span: span.start - span.end):
        covered = {token.word for token in tokens[span.start : span.end]}
        if isinstance(span.meaning, Named) and covered & unexplained:
            ids = {thing.id for thing in span.meaning.things}
            related = index.containing_or_within([thing.id for thing in bearers], list(ids))
            qualified = [thing for thing in bearers if thing.id in ids and len(covered) > len(thing.name.split())]
            if found := [thing for thing in bearers if thing.id in related] or qualified:
                bearers, unexplained = found, unexplained - covered
    return [] if unexplained else bearers


def asks_for_another(tokens: Sequence[Token]) -> bool:
    said = [word for word in _telling_words(tokens) if word not in _AS_WELL]
    return len(said) == 1 and said[0] in _ANOTHER


def wants_as_well(tokens: Sequence[Token]) -> bool:
    """ "And the other one?" takes nothing back, as "no, the other one" does."""
    return tokens[0].word in _AS_WELL


def hinted_at(
    bearers: list[Thing], tokens: Sequence[Token], spans: Iterable[Span], index: NameIndex, *, loosely: bool
) -> Thing | None:
    """The one bearer that free words point to, by naming what it lies in or holds.

    `loosely` also goes by what it is said to be near, and by a word of its own label.
    """
    said, denied = [token.word for token in tokens], set[int]()
    for at, token in enumerate(tokens):  # a denial reaches to the end of its clause
        if token.word in _DENIALS or (at - 1 in denied and not token.pause):
            denied.add(at)
    own_names = {thing.name for thing in bearers}
    names = [span for span in spans if span.sure and isinstance(span.meaning, Named) and span.start not in denied]
    names = [span for span in names if span.meaning.best.name not in own_names]
    related = index.containing_or_within([thing.id for thing in bearers], [span.meaning.best.id for span in names])
    near = [span.meaning.best for span in names if _NEARNESS & {*said[max(0, span.start - 2) : span.end + 1]}]
    labels = {thing: {token.word for token in tokenize(thing.label)} - _PADDING for thing in bearers}
    shared = Counter(word for label in labels.values() for word in label)
    meant = {word for at, word in enumerate(said) if at not in denied and shared[word] == 1}
    found = [thing for thing in bearers if thing.id in related]
    if loosely and not found:
        found = _much_the_nearest(bearers, near) or [thing for thing in bearers if labels[thing] & meant]
    return found[0] if len(found) == 1 else None


def _much_the_nearest(bearers: list[Thing], others: list[Thing]) -> list[Thing]:
    far = {one: min(found) for one in bearers if (found := [r for it in others if (r := one.remoteness(it))])}
    least = min(far.values(), default=1.0)
    return [thing for thing, remoteness in far.items() if remoteness <= 2 * least < 2]


def _telling_words(tokens: Sequence[Token]) -> list[str]:
    said = [token.word for token in tokens if token.word not in _PADDING]
    return [word for word in said if word != "one"] or said


def _by_position(options: Sequence[Facet], said: list[str]) -> int | None:
    said = [word for word in said if word != "week"] or said
    if len(said) != 1:
        return None
    word = said[0]
    if (end := _ENDS_OF_THE_ORDER.get(word)) and all(option.order is not None for option in options):
        return end(range(len(options)), key=lambda at: options[at].order or 0)
    digits = word.rstrip("stndrh")
    number = int(digits) if digits.isdecimal() and len(digits) == 1 else CARDINALS.get(word) or ORDINALS.get(word)
    index = number - 1 if number else _POSITIONS.get(word)
    return index if index is not None and index < len(options) else None


def _by_words(options: Sequence[Facet], said: list[str]) -> int | None:
    """The one option that has all the words, or else the one that has no others."""
    labels = [[token.word for token in tokenize(facet.option)] for facet in options]
    own = [Counter(label) - reduce(and_, map(Counter, labels)) for label in labels]
    if len(telling := [at for at, label in enumerate(own) if set(said) <= set(label)]) == 1:  # "Kansas", of Kansas City
        return telling[0]
    fitting = [
        at for at, label in enumerate(labels) if all(any(_alike(word, other) for other in label) for word in said)
    ]
    if len(fitting) > 1:
        size = [len([word for word in label if word not in _PADDING]) for label in labels]
        fitting = [at for at in fitting if len(said) in (size[at], len(own[at].keys() - _PADDING))]
    return fitting[0] if len(fitting) == 1 else None


def _alike(word: str, other: str) -> bool:
    if word[0].isdigit():
        return word.rstrip("stndrh") == other
    return word == other or (len(word) > 4 and edits_between(word, other) <= 1)
