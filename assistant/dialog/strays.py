"""Keeps what is said to a form of slots from opening another form."""

from itertools import pairwise

from msgspec.structs import replace

from assistant.domain import Context, Form
from assistant.english.words import words
from assistant.parser.chart import by_score
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading
from assistant.parser.tokens import Token

_CHANGING = words("make change switch move")


def without_strays(readings: list[Reading], tokens: list[Token], context: Context, parser: Parser) -> list[Reading]:
    """While such a form is in hand, it takes a name or a word for the subject to open another: "a week" is no trip.

    Only the parser's last domains need this, since no trained weight knows of their questions.
    """
    last = {domain.name for domain, composer in parser.composers.items() if composer.comes_last}
    if last.isdisjoint([context.unfinished, *(topic.domain.name for topic in context.topics[:1])]):
        return readings
    nameless = [
        each
        for each in readings
        if isinstance(each.domain, Form) and each.domain.name not in last and not (each.edits or each.bearers())
    ]
    classes = parser.sentence(tokens, context).classes() if nameless else []
    telling = {at for at, word_class in enumerate(classes) if word_class in ("english", "misspelt")}
    if any(verb.word in _CHANGING and it.word in ("it", "that") for verb, it in pairwise(tokens)):
        telling = set()  # "make it cheaper" is about what is in hand
    if not (strays := [each for each in nameless if telling <= {skip.start for skip in each.skipped()}]):
        return readings
    # The last domains were scored against the best of the others, so "out of scope" takes its place.
    kept = [
        each if each.domain else replace(each, score=max(each.score, strays[0].score))
        for each in readings
        if all(each is not stray for stray in strays)
    ]
    kept.sort(key=by_score, reverse=True)
    shares = parser.model.probabilities(list(map(by_score, kept)))
    return [replace(each, probability=share) for each, share in zip(kept, shares, strict=True)]
