"""Reads the answer to "which?": a number, an ordinal, words from an option, or a description of a namesake."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import and_

from msgspec.structs import replace

from assistant.dialog.commands import POLITENESS
from assistant.dialog.hearing import Hearing, describe
from assistant.dialog.moves import Choose, Move, Option, after_choosing
from assistant.english.annotators.names import Named
from assistant.english.annotators.numbers import CARDINALS, ORDINALS
from assistant.english.tokens import Token, tokenize
from assistant.english.words import words
from assistant.parser.parser import Parser
from assistant.parser.reading import Place
from kb.query.edits import edits_between
from kb.query.things import Thing

_PADDING = POLITENESS | words(
    "the a an in of i mean meant want it is that option number choice no yes thanks by its on with near"
)
_ENDS_OF_THE_ORDER = {
    **dict.fromkeys(
        words("bigger biggest larger largest big large later latest famous main after following next"), max
    ),
    **dict.fromkeys(words("smaller smallest small little earlier earliest sooner soonest this coming"), min),
}
_POSITIONS = {"last": -1, "latter": -1, "former": 0, "top": 0, "other": 1}


def chosen(choice: Choose, tokens: Sequence[Token], parser: Parser) -> Hearing | None:
    """The message as settled by this answer, or None if it does not answer the question."""
    if not (said := _telling_words(tokens)):
        return None
    if said[0] == "not" and (unwanted := _by_position(choice.options, said[1:]) or _by_words(choice.options, said[1:])):
        others = [option for option in choice.options if option is not unwanted]
        return (
            after_choosing(choice, others[0])
            if len(others) == 1
            else refused(replace(choice, options=(unwanted,)), parser)
        )
    if option := _by_position(choice.options, said) or _by_words(choice.options, said):
        return after_choosing(choice, option)
    if isinstance(choice.facet, tuple) and (things := _described(choice, choice.facet, tokens, parser)):
        return choice.hearing.asked_about().with_bearers(choice.facet, things)
    return None


def renamed(move: Move, tokens: Sequence[Token], parser: Parser) -> Hearing | None:
    """The message again, if these words pick another bearer for one of its names."""
    for place, taken in reversed(move.best.reading.bearers().items()):
        others = [thing for thing in _bearers(move, place, parser) if thing != taken]
        if _telling_words(tokens) not in (["other"], ["smaller"], ["small"]):
            others = [thing for thing in _described(move, place, tokens, parser) if thing != taken]
        if others and _telling_words(tokens):
            return replace(move.hearing, questions=1, agreed=()).with_bearers(place, others)
    return None


def refused(choice: Choose, parser: Parser) -> Hearing:
    """The message once none of the options is meant."""
    hearing = choice.hearing.asked_about()
    offered = [option.label for option in choice.options]
    if isinstance(choice.facet, tuple):
        offered += [label for key, label in hearing.refused if key == choice.facet]
        if others := [thing for thing in _bearers(choice, choice.facet, parser) if describe(thing) not in offered]:
            hearing = hearing.with_bearers(choice.facet, others)
    return replace(hearing, refused=(*hearing.refused, *((choice.facet, label) for label in offered)))


def _telling_words(tokens: Sequence[Token]) -> list[str]:
    said = [token.word for token in tokens if token.word not in _PADDING]
    return [word for word in said if word != "one"] or said


def _by_position(options: Sequence[Option], said: list[str]) -> Option | None:
    said = [word for word in said if word != "week"] or said
    if len(said) != 1:
        return None
    word = said[0]
    if (end := _ENDS_OF_THE_ORDER.get(word)) and all(option.order is not None for option in options):
        return end(options, key=lambda option: option.order or 0)
    digits = word.rstrip("stndrh")
    number = int(digits) if digits.isdecimal() and len(digits) == 1 else CARDINALS.get(word) or ORDINALS.get(word)
    index = number - 1 if number else _POSITIONS.get(word)
    return options[index] if index is not None and index < len(options) else None


def _by_words(options: Sequence[Option], said: list[str]) -> Option | None:
    """The one option that has all the words, or else the one that has no others."""
    labels = [[token.word for token in tokenize(option.label)] for option in options]
    own = [Counter(label) - reduce(and_, map(Counter, labels)) for label in labels] if said else []
    if len(telling := [at for at, label in enumerate(own) if set(said) <= set(label)]) == 1:  # "Kansas", of Kansas City
        return options[telling[0]]
    fitting = [
        at for at, label in enumerate(labels) if all(any(_alike(word, other) for other in label) for word in said)
    ]
    if len(fitting) > 1:
        fitting = [at for at in fitting if len([word for word in labels[at] if word not in _PADDING]) == len(said)]
    return options[fitting[0]] if len(fitting) == 1 else None


def _alike(word: str, other: str) -> bool:
    if word[0].isdigit():
        return word.rstrip("stndrh") == other
    return word == other or (len(word) > 4 and edits_between(word, other) <= 1)


def _bearers(move: Move, place: Place, parser: Parser) -> list[Thing]:
    """Everything that goes by the name at that place, whether offered or not."""
    spans = parser.find_names(move.hearing.tokens, move.hearing.context)
    names = [
        span.meaning for span in spans if span.start == place[0] and span.end <= place[1] and span.category == "Name"
    ]
    read_as = {thing.name for reading in move.readings if (thing := reading.bearers().get(place))}
    things = {thing for named in names if any(t.name in read_as for t in named.things) for thing in named.things}
    return sorted(things, key=lambda thing: (-thing.fame, thing.key))


def _described(move: Move, place: Place, tokens: Sequence[Token], parser: Parser) -> list[Thing]:
    """The bearers that an answer such as "the city", "in Ohio" or "Portland, Texas" picks out."""
    bearers = _bearers(move, place, parser)
    unexplained = set(_telling_words(tokens))
    if kinds := unexplained & {thing.kind for thing in bearers}:
        bearers, unexplained = [thing for thing in bearers if thing.kind in kinds], unexplained - kinds
    spans = sorted(parser.find_names(tokens, move.hearing.context), key=lambda span: span.start - span.end)
    for span in spans:
        covered = {token.word for token in tokens[span.start : span.end]}
        if isinstance(span.meaning, Named) and covered & unexplained:
            ids = {thing.id for thing in span.meaning.things}
            related = move.hearing.context.names.containing_or_within([thing.id for thing in bearers], list(ids))
            inside = [thing for thing in bearers if thing.id in related]
            if found := inside or [
                thing for thing in bearers if thing.id in ids and len(covered) > len(thing.name.split())
            ]:
                bearers, unexplained = found, unexplained - covered
    return [] if unexplained else bearers
