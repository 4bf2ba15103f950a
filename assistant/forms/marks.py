"""What the tagger is told of a message: its words as typed, and marks on them and on their spans."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct, field

from assistant.parser.language import Named
from assistant.parser.reading import is_respelt
from assistant.parser.sentence import Sentence
from kb.query.spelling import fold

OUTSIDE = ""  # the slot of a word that is in no value
NAME = "$Name"  # starts every mark that comes from the knowledge base

Value = tuple[int, int, str]  # a first word, a last word and a slot
SpanMark = tuple[int, int, str]


class Word(NamedTuple):
    """Unlike a token, it is never respelt, split or spelt out, since a title may be anything."""

    folded: str
    start: int  # offsets into the message
    end: int
    token: int  # the first of its tokens
    pause: int


class Marked(NamedTuple):
    words: list[Word]
    marks: list[list[str]]  # of each word
    span_marks: list[SpanMark]

    def with_spans(self, found: Iterable[SpanMark]) -> "Marked":
        """Each word of a marked span is marked too."""
        marks, span_marks = [list(own) for own in self.marks], list(dict.fromkeys(found))
        for first, last, mark in span_marks:
            for at in range(first, last + 1):
                marks[at].append(f"{mark} {'opens' if at == first else 'goes on'}")
        return Marked(self.words, marks, self.span_marks + span_marks)

    def message_marks(self) -> list[str]:
        """Those by which its form is told."""
        words = [word.folded for word in self.words]
        topics = (mark for own in self.marks for mark in own if mark.startswith("topic "))
        pairs = map(" ".join, zip(["^", *words], [*words, "$"], strict=True))
        return list(dict.fromkeys(["", f"length {min(len(words), 6)}", *words, *pairs, *topics]))


def words_of(sentence: Sentence) -> list[Word]:
    text, words = sentence.context.text, list[Word]()
    for at, token in enumerate(sentence.tokens):
        if not words or token.start >= words[-1].end:
            typed = text[token.start : token.end]
            words.append(Word(fold(typed) or typed, token.start, token.end, at, token.pause))
        elif token.word == "'s" and text[token.end - 2 : token.end - 1] in ("'", "\u2019"):  # a value may end before it
            words[-1] = words[-1]._replace(folded=fold(text[words[-1].start : token.end - 2]), end=token.end - 2)
            words.append(Word(token.word, token.end - 2, token.end, at, 0))
    return words


def marked(sentence: Sentence, *, by_spelling: bool) -> Marked:
    """`by_spelling` adds how each word begins and ends, which makes up a little for the lack of an encoder."""
    text, words, classes = sentence.context.text, words_of(sentence), sentence.classes()
    language, marks = sentence.lexicon.language, []
    for at, word in enumerate(words):
        gap = text[words[at - 1].end if at else 0 : word.start].strip()[:2]
        own = [f"class {classes[word.token]}", f"pause {word.pause}", f"gap {gap}", f"word {word.folded}"]
        own += [f"shape {_shape(text[word.start : word.end])}{' first' * (not at)}"]
        own += [f"frequency {language.frequencies.get(word.folded)}", f"topic {language.topics.get(word.folded)}"]
        marks.append(own + [f"begins {word.folded[:3]}", f"ends {word.folded[-3:]}"] * by_spelling)
    word_at = [sum(word.token <= at for word in words) - 1 for at in range(len(sentence.tokens))]
    found = []
    for item in (item for item in sentence.annotations if item.start < item.end):
        names = [item.category]
        if isinstance(item.meaning, Named):
            how, best = " respelt" * is_respelt(item.features), item.meaning.best
            names = [f"{NAME} {item.category} {best.kind}{how}", f"{NAME} fame {int(best.fame)}"]
        found += [(word_at[item.start], word_at[item.end - 1], name) for name in names]
    return Marked(words, marks, []).with_spans(found)


def _shape(typed: str) -> str:
    kinds = "".join(
        "X" if each.isupper() else "x" if each.isalpha() else "9" if each.isdigit() else each for each in typed
    )
    return re.sub(r"(.)\1+", r"\1", kinds)[:4] + "2" * (kinds == "XX")


def value_mark(slot: str) -> str:
    return f"value of {slot}"


class Gazetteer(Struct):
    """How often the examples have each value, and each word, in each slot."""

    values: dict[str, dict[str, int]] = field(default_factory=dict)
    words: dict[str, dict[str, int]] = field(default_factory=dict)

    def add(self, message: Marked, values: Sequence[Value]) -> None:
        words = [word.folded for word in message.words]
        entries = [(self.values, " ".join(words[first : last + 1]), slot) for first, last, slot in values]
        entries += [(self.words, *pair) for pair in zip(words, _slots(len(words), values), strict=True)]
        for table, key, slot in entries:
            counts = table.setdefault(key, {})
            counts[slot] = counts.get(slot, 0) + 1

    def mark(self, message: Marked, own: Sequence[Value] | None = None) -> Marked:
        """An example's `own` values are left out of the counts, so that it looks as a new message will."""
        words = [word.folded for word in message.words]
        result = message.with_spans(self._known_values(words, own or ()))
        for word, slot, marks in zip(words, _slots(len(words), own or ()), result.marks, strict=True):
            counts = Counter(self.words.get(word)) - Counter([slot] * (own is not None))
            total = counts.total()
            usual = [
                f"{'mostly' if 2 * n > total else 'often'} in {each}" for each, n in counts.items() if 10 * n >= total
            ]
            marks += usual or ["not seen"]
        return result

    def _known_values(self, words: list[str], own: Sequence[Value]) -> Iterator[SpanMark]:
        for first in range(len(words)):
            for last in range(first, len(words)):
                for slot, count in self.values.get(" ".join(words[first : last + 1]), {}).items():
                    if count > ((first, last, slot) in own):
                        yield first, last, value_mark(slot)


def _slots(length: int, values: Sequence[Value]) -> list[str]:
    slots = [OUTSIDE] * length
    for first, last, slot in values:
        slots[first : last + 1] = [slot] * (last + 1 - first)
    return slots
