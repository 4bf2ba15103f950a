"""What the words that a reading leaves out say about the values that it takes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from assistant.english.words import words
from assistant.forms.slots import Slot
from assistant.parser.chart import SKIPPED, Item
from assistant.parser.reading import LITTLE
from assistant.parser.sentence import Sentence

_CORRECTING = words("no actually sorry oops")


def doubtful_values(items: Sequence[Item], slots: Mapping[str, Slot], sentence: Sentence) -> Iterator[Item]:
    """Those after a "not" in their clause, and figures before a unit of another kind, as "2 weeks" is for days."""
    tokens, classes, is_denied = sentence.tokens, sentence.classes(), False
    for item in items:
        is_denied &= not tokens[item.start].pause
        if item.category is SKIPPED:
            is_denied |= classes[item.start] == "negation" and tokens[item.start].word not in _CORRECTING
        elif is_denied:
            yield item
    for item, after in pairwise(items):
        slot, unit = slots.get(item.category.removeprefix("$")), tokens[after.start]
        if slot and slot.type in (int, float) and after.category is SKIPPED and after.meaning == "number":
            is_its_own = unit.word.removesuffix("s") in f"{slot.noun} {slot.question}".lower()
            if unit.word.isalpha() and not unit.pause and not is_its_own:
                yield item


def signs_of_an_edit(items: Sequence[Item], sentence: Sentence) -> int:
    """One if the message opens as a correction, and one if it holds nothing but values."""
    classes = sentence.classes()
    is_bare = all(classes[item.start] in LITTLE for item in items if item.category is SKIPPED)
    return is_bare + (sentence.tokens[0].word in _CORRECTING)
