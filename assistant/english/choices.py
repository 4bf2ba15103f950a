"""Reads the answer to "which?": a number, an ordinal, or words from an option."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import reduce
from itertools import pairwise, takewhile
from operator import and_
from typing import NamedTuple

from assistant.domain import Facet
from assistant.english.acts import POLITENESS
from assistant.english.annotators.numbers import CARDINALS, ORDINALS
from assistant.english.tokens import tokenize
from assistant.english.words import words
from assistant.parser.tokens import Token
from kb.query.edits import edits_between

PADDING = POLITENESS | words(
    """
    the a an in of i mean meant want it is that option number choice no yes thanks by its on with near
    think guess believe suppose reckon probably maybe perhaps definitely obviously course lol haha duh yeah yep nope ah
    """
)
MAX_POINTING = 2  # telling words. More may be a question of their own
_JOINING = words("and but because though although since")
_HEDGING = PADDING | _JOINING | words("one not sure my bad am pretty thank you")
_ASKING = words("what which who how where when why is are does do can could")
_PAST = words("was were had did been went drove flew took came lived moved visited grew born used ago")
_AGAIN = words("and what how about now for same")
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


def fits_several(options: Sequence[Facet], tokens: Sequence[Token]) -> bool:
    return bool(said := _telling_words(tokens)) and len(said) <= MAX_POINTING and len(_fitting(options, said)) > 1


def points_at_an_option(tokens: Sequence[Token]) -> bool:
    """Whether the words are of the kind that picks one out, as "the blue one" and "7" are."""
    said = [token.word for token in tokens]
    is_a_letter = len(said) == 1 and len(said[0]) == 1
    return is_a_letter or (said[0] in ("the", "not") and "one" in said[1:4] and "way" not in said)


def clauses(tokens: Sequence[Token]) -> list[range]:
    starts = [at for at, token in enumerate(tokens) if not at or token.pause or token.word in _JOINING]
    return [range(start, end) for start, end in pairwise([*starts, len(tokens)])]


def is_a_question(tokens: Sequence[Token]) -> bool:
    return next((token.word for token in tokens if token.word not in POLITENESS | _JOINING), "") in _ASKING


def tells_of_the_past(tokens: Sequence[Token]) -> bool:
    return not is_a_question(tokens) and any(token.word in _PAST for token in tokens)


def worth_reading(tokens: Sequence[Token], taken: Container[int]) -> list[Token]:
    """What is left once an answer is taken out, without the clauses that only hedge it."""
    left = ([tokens[at] for at in clause if at not in taken] for clause in clauses(tokens))
    telling = (part for part in left if any(token.word not in _HEDGING for token in part))
    return [token._replace(pause=token.pause or int(not at)) for part in telling for at, token in enumerate(part)]


def after_what_about(tokens: Sequence[Token]) -> list[Token]:
    """The words after an opening that asks the same again, as "and" and "what about" do. Otherwise none."""
    opening = list(takewhile(lambda token: token.word in _AGAIN | POLITENESS, tokens))
    return list(tokens[len(opening) :]) if any(token.word in ("and", "about", "now") for token in opening) else []


def asks_for_another(tokens: Sequence[Token]) -> bool:
    return len(said := _telling_words(tokens)) == 1 and said[0] in _ANOTHER


def _telling_words(tokens: Sequence[Token]) -> list[str]:
    said = _unpadded([token.word for token in tokens])
    return [word for word in said if word != "one"] or said


def _unpadded(said: list[str]) -> list[str]:
    """ "Number" is padding in "number two", but not in "the number of owners"."""
    return [word for word, after in pairwise([*said, ""]) if word not in PADDING or (word, after) == ("number", "of")]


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
    if len(fitting := _fitting(options, said)) > 1:
        size = [len(_unpadded(label)) for label in labels]
        rest = [it.keys() & set(_unpadded(label)) for it, label in zip(own, labels, strict=True)]
        is_named = [len(said) == len(it) and any(_alike(word, other) for word in said for other in it) for it in rest]
        fitting = [at for at in fitting if len(said) == size[at] or is_named[at]]
    return fitting[0] if len(fitting) == 1 else None


def _fitting(options: Sequence[Facet], said: list[str]) -> list[int]:
    labels = ([token.word for token in tokenize(facet.option)] for facet in options)
    return [at for at, label in enumerate(labels) if all(any(_alike(word, it) for it in label) for word in said)]


def _alike(word: str, other: str) -> bool:
    if word[0].isdigit():
        return word.rstrip("stndrh") == other
    return word == other or (len(word) > 4 and edits_between(word, other) <= 1)
