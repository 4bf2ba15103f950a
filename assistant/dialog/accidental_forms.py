"""Keeps what is said to a form of slots from opening another form."""

from itertools import pairwise

from msgspec.structs import replace

from assistant.domain import Context, Form
from assistant.english.words import words
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading
from assistant.parser.tokens import Token

_CHANGING = words("make change switch move")


def without_accidental_forms(
    readings: list[Reading], tokens: list[Token], context: Context, parser: Parser
) -> list[Reading]:
    """While a `SlotForm` is in hand, another form opens only on a name or a telling word: "a week" is no trip.

    Only it needs this, since the shipped weights were not trained on its questions.
    """
    slot_forms = {domain.name for domain, composer in parser.composers.items() if composer.comes_last}
    if slot_forms.isdisjoint([context.unfinished, *(topic.domain.name for topic in context.topics[:1])]):
        return readings
    nameless = [
        each
        for each in readings
        if isinstance(each.domain, Form) and each.domain.name not in slot_forms and not (each.edits or each.bearers())
    ]
    classes = parser.sentence(tokens, context).classes() if nameless else []
    telling = {at for at, word_class in enumerate(classes) if word_class in ("english", "misspelt")}
    if any(verb.word in _CHANGING and it.word in ("it", "that") for verb, it in pairwise(tokens)):
        telling = set()  # "make it cheaper" is about what is in hand
    if not (accidents := [each for each in nameless if telling <= {skip.start for skip in each.skipped()}]):
        return readings
    # The slot forms were scored against the best of the others, so "out of scope" takes its place.
    kept = [
        each if each.domain else replace(each, score=max(each.score, accidents[0].score))
        for each in readings
        if all(each is not accident for accident in accidents)
    ]
    return parser.renormalized(kept)
