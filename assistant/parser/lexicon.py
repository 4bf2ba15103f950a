"""The lexicon: the grammars' words, and weighted entries that lead from other wording to them.

An entry is made of words, not of one grammar's categories, so it works in every construction and outlasts upgrades.
One whose weight is not below zero rewrites the message. A slip of spelling competes in the chart, at its weight.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import ValidationError, convert

from assistant.parser.chart import TooComplex
from assistant.parser.language import Language, Words
from assistant.parser.model import OF_A_WORD, Model, ModelError
from assistant.parser.tokens import Token
from kb.query.edits import spelt_like

MAX_REMEMBERED = 1_000  # words
MAX_REPAIRS = 4
MAX_REWRITTEN = 400  # words. Definitions could otherwise make a message many times longer than the longest allowed.

# Where an entry comes from.
DEFINED = "definition"
INFERRED = "inferred"  # it starts below zero, and gains weight with each sign that it is right

WORDINGS, LEXICONS = "wordings", "lexicons"  # the parts of a model that hold entries, and induced lexicons of pieces

Spelling = tuple[str, tuple[str, ...]]  # a word of the grammars, and the features of reading a token as it
# For a message, where phrases of each type start and the furthest that each reaches: {("$Name", 2): 4}
Phrases = Mapping[tuple[str, int], int]


class Entry(NamedTuple):
    """A part is a word, or a typed slot such as "$Name1" that both sides share."""

    said: Words
    means: Words
    how: str
    shown: str = ""  # in the user's own spelling

    @property
    def feature(self) -> str:
        return f"lexicon{OF_A_WORD}{' '.join(self.said)} > {' '.join(self.means)}"

    def weight(self, model: Model) -> float:
        return model.score((f"lexicon: {self.how}", self.feature))


def is_slot(part: str) -> bool:
    return len(part) > 1 and part[0] == "$"


class Lexicon:
    def __init__(self, language: Language, words: Iterable[str], *, is_open: bool = False) -> None:
        """An open lexicon lacks the words of its subject, so it cannot tell a slip of spelling."""
        self.language, self.is_open = language, is_open
        self.words = frozenset(words) | language.function_words
        self._repairs: dict[str, list[Spelling]] = {}
        self.trained: list[Entry] = []  # those that came with the model
        self.taught = Rewriter((), self)

    def take_from(self, model: Model) -> None:
        try:
            self.trained = convert(model.parts.get(WORDINGS, []), list[Entry])
        except ValidationError as error:
            raise ModelError(f"The model's wordings cannot be read: {error}. Train it again.") from error
        self.taught = Rewriter(self.trained, self)

    def repairs(self, word: str) -> Sequence[Spelling]:
        """The grammars' words that this one could be a slip for."""
        if self.is_open:
            return ()
        if meant := self.language.confusions.get(word):
            return [(meant, ("spelling repaired",))]
        if word in self.words or len(word) < 3 or not word.isalpha():
            return ()
        if word not in self._repairs:
            if len(self._repairs) > MAX_REMEMBERED:
                self._repairs.clear()
            self._repairs[word] = self._find_repairs(word)
        return self._repairs[word]

    def topic(self, word: str) -> str | None:
        return None if word in self.language.function_words else self.language.topics.get(word)

    def is_rare(self, word: str) -> bool:
        """Whether a word is in no grammar and too rare to be taken for a change of subject."""
        return word.isalpha() and word not in self.words and self.language.frequencies.get(word, 0) < 3

    @cached_property
    def _targets(self) -> list[str]:
        return sorted([word for word in self.words if word in self.language.frequencies or len(word) > 5])

    def _find_repairs(self, word: str) -> list[Spelling]:
        is_real = word in self.language.frequencies
        edits = 2 if len(word) > 7 and not is_real else 1
        found = spelt_like(word, self._targets, edits)[:MAX_REPAIRS]
        features: tuple[str, ...] = ("spelling repaired",)
        features += ("spelling repaired: a real word",) if is_real else ()
        features += ("spelling repaired: a short word",) if len(word) < 5 else ()
        return [(other, features) for other, distance in found if distance == found[0][1]]


class Rewriter:
    """Applies some entries. Of two for the same words, the later holds."""

    def __init__(self, entries: Iterable[Entry], lexicon: Lexicon) -> None:
        self.entries, self._lexicon = {entry.said: entry for entry in entries}, lexicon
        # Each is filed under the start of its first word, which its inflections share. They are made when needed.
        self._by_start: dict[str, list[Entry]] = {}
        self._forms: dict[Entry, list[Entry]] = {}
        for entry in self.entries.values():
            self._by_start.setdefault(_first_word(entry)[:2], []).append(entry)

    def apply(
        self, tokens: list[Token], annotate: Callable[[], tuple[Phrases, list[range]]]
    ) -> tuple[list[Token], tuple[Entry, ...]]:
        """The message rewritten, and the entries that did so. New tokens point at the words that they replace.

        `annotate` gives the phrases that can fill slots, and the names that must stay whole. Raises `TooComplex`.
        """
        if not self.entries or not (candidates := self._candidates([token.word for token in tokens])):
            return tokens, ()
        phrases, names = annotate()
        rewritten: list[Token] = []
        used = []
        position = 0
        while position < len(tokens):
            for form, entry in candidates:
                found = _match(form, tokens, position, phrases)
                if found and not any(name.start < at < name.stop for name in names for at in (position, found[0])):
                    used.append(entry)
                    break
            else:
                found = position + 1, [tokens[position]]
            position, new = found
            rewritten += new
        if len(rewritten) > max(len(tokens), MAX_REWRITTEN):
            raise TooComplex
        return rewritten, tuple(dict.fromkeys(used))

    def _candidates(self, words: list[str]) -> list[tuple[Entry, Entry]]:
        """The forms that may match, each with its entry: the longest first, and as taught before inflected."""
        found = [
            (form, entry)
            for start in dict.fromkeys(word[:2] for word in words)
            for entry in self._by_start.get(start, ())
            for form in self._forms_of(entry)
            if _first_word(form) in words
        ]
        return sorted(found, key=lambda pair: (-len(pair[0].said), pair[0] is not pair[1]))

    def _forms_of(self, entry: Entry) -> list[Entry]:
        if entry not in self._forms:
            self._forms[entry] = [entry]
            if self._lexicon.is_open:
                self._forms[entry] += [entry._replace(said=said) for said in self._in_the_other_number(entry.said)]
            elif len(entry.said) == len(entry.means) == 1:
                pairs = self._lexicon.language.analogies(
                    entry.said[0], entry.means[0], self._lexicon.words.__contains__
                )
                self._forms[entry] += [Entry((said,), (means,), entry.how) for said, means in pairs]
        return self._forms[entry]

    def _in_the_other_number(self, said: Words) -> list[Words]:
        """ "Big order" for "big orders", and back. A lone plural stays so, since "sales" are not "a sale"."""
        (*others, last), inflect = said, self._lexicon.language.inflect
        if not last.endswith("s"):
            return [(*others, form) for form in inflect(last) if form.endswith("s")]
        stems = (last[:-1], last[:-2], f"{last[:-3]}y") if others and len(last) > 3 else ()
        return [(*others, stem) for stem in stems if last in inflect(stem)]


def _first_word(entry: Entry) -> str:
    return next(part for part in entry.said if not is_slot(part))


def _match(entry: Entry, tokens: Sequence[Token], start: int, phrases: Phrases) -> tuple[int, list[Token]] | None:
    position, slots = start, {}
    for part in entry.said:
        if is_slot(part) and (end := phrases.get((part.rstrip("0123456789"), position))):
            slots[part], position = tokens[position:end], end
        elif position < len(tokens) and tokens[position].word == part:
            position += 1
        else:
            return None
    first, last = tokens[start], tokens[position - 1]
    new = [token for part in entry.means for token in slots.get(part) or [Token(part, first.start, last.end, 0)]]
    return position, [new[0]._replace(pause=first.pause), *new[1:]]
