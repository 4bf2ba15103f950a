"""English as the parser is told of it."""

from collections.abc import Container, Sequence
from functools import cache

from assistant.domain import Annotator
from assistant.english.annotators import names, shared
from assistant.english.spacing import Spacing
from assistant.english.tokens import tokenize
from assistant.english.words import FUNCTION_WORDS, NEGATIONS, analogies, common_words, inflections, words
from assistant.parser.language import Language
from assistant.parser.model import NAMESAKE_GAP, PRIORS
from assistant.parser.tokens import Token

_PRIORS = {
    "name: fame": 1.0,
    "name: common word": -1.0,
    "name: edits": -1.5,
    "name: respelt, though a name": -2.0,
    "name: qualified": 2.0,
    "name: part of a longer one": -2.0,
    names.A_NOUN: -3.5,
    "name: style code": -1.0,
    "name: style foreign": -2.0,
    "name: style short": -2.0,
    "name: behind another kind": PRIORS[NAMESAKE_GAP],
    "pronoun: older by": -2.5,
    "pronoun: agrees False": -3.0,
    # The acts of `assistant.english.acts`, against a request to some domain.
    "act: whole": 9.0,
    "act: marked": 6.0,
    "act: with more": -3.0,
    "act: if no request": 4.0,
    "act: loose": -2.0,
    "act: heard": -3.5,
    "act: heard, by": 1.0,
}

# The grammar of numbers and dates has these, but by themselves they give no figure or day.
_ALSO_PLAIN_WORDS = words(
    "time day days right now later early late new good close near around current present start end middle beginning "
    "coming upcoming following standard central mountain point exactly until during past foot st"
)
_SEASONS = words("spring summer autumn winter")  # they name a time, but which depends on the hemisphere
_QUESTION_WORDS, _AUXILIARIES = words("what which who"), words("is are do does")
_WEIGHTY_IN_A_TREE = words("him her his its their them those these each every only same all us -")
_BEFORE_A_PRONOUN = FUNCTION_WORDS - {"the", "in", "of"}


@cache
def english() -> Language:
    frequencies, topics = common_words()
    return Language(
        tokenize=tokenize,
        inflect=inflections,
        analogies=analogies,
        respace=lambda tokens, *known: Spacing(*known).mended(tokens),
        names=lambda known: Annotator(names.CATEGORIES, names.NameAnnotator(known)),
        annotators=shared.ANNOTATORS,
        rules=shared.RULES,
        categories=shared.CATEGORIES,
        priors=_PRIORS,
        function_words=FUNCTION_WORDS,
        frequencies=frequencies,
        topics=topics,
        confusions={"then": "than"},
        classes=_classes,
        may_part=lambda before, first: not (before in _QUESTION_WORDS and first in _AUXILIARIES),
    )


def _classes(tokens: Sequence[Token], named: Container[int], own: Container[str], is_tree: bool) -> dict[int, str]:
    classes = {}
    for at, token in enumerate(tokens):
        if (word := token.word) in NEGATIONS:
            classes[at] = "function" if not at and _stands_apart(tokens) else "negation"
        elif word not in FUNCTION_WORDS:
            if _gives_a_figure(word, own):
                classes[at] = "number"
            elif is_tree and word == "non":
                classes[at] = "negation"
        elif word == "or" and at + 1 in named:
            classes[at] = "name"  # it is as little to be lost as the name that it offers
        elif is_tree and word in _WEIGHTY_IN_A_TREE and (found := _class_in_a_tree(tokens, at)):
            classes[at] = found
    return classes


def _stands_apart(tokens: Sequence[Token]) -> bool:
    """Whether the first word does. A "no" then denies nothing in what follows."""
    return len(tokens) > 1 and bool(tokens[1].pause or tokens[1].word == "i")


def _class_in_a_tree(tokens: Sequence[Token], at: int) -> str | None:
    """Of a function word that a question or a sum may not be able to lose."""
    token, before = tokens[at], tokens[at - 1].word if at else ""
    match token.word:
        case "only" | "same":  # they deny the rest
            return "negation"
        case "us":  # the country, unless it follows a word that takes a pronoun
            return None if before in _BEFORE_A_PRONOUN else "name"
        case "all":  # after a verb: "borders all of them" is not "borders them"
            return "pronoun" if at and before not in FUNCTION_WORDS else None
        case "-":
            is_a_sign = any(after.start == token.end and after.word[0].isdigit() for after in tokens[at + 1 : at + 2])
            return "number" if is_a_sign else None
    return "pronoun"


def _gives_a_figure(word: str, own: Container[str]) -> bool:
    return (
        word[0].isdigit() or word[-1].isdigit() or word in _SEASONS or (word in own and word not in _ALSO_PLAIN_WORDS)
    )
