"""Works out new wording: from a definition, from a rephrasing, or from what a message turned out to mean."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from assistant.dialog.commands import command_in
from assistant.dialog.moves import left_out
from assistant.domain import Context
from assistant.english.tokens import Token, tokenize
from assistant.english.words import FUNCTION_WORDS, NEGATIONS
from assistant.learning.wordings import INDUCED, Phrasebook, Phrases, Wording, is_slot
from assistant.parser.chart import WORD
from assistant.parser.parser import NO_HINTS, QUICK, THOROUGH, Hints, Parser
from assistant.parser.reading import Reading

SLOT_TYPES = ("$Name", "$Day", "$Number")
MAX_SAID, MAX_MEANT = 8, 40  # words
MAX_NEW_WORDS = 3  # in one message
MAX_PARAPHRASED = 4  # words that one unknown stretch of a rephrased message may stand for

_QUOTES = "\"“”'\u2018\u2019"
_QUOTED = rf"[{_QUOTES}](.+?)[{_QUOTES}]"
_MEANS = r"(?:means|is short for|stands for|is another (?:word|name) for)"
_DEFINITIONS = [
    re.compile(rf"(?:by |when i say )?{_QUOTED},? (?:{_MEANS}|i mean) (?:{_QUOTED}|(.+?))[.!]?", re.IGNORECASE),
    re.compile(
        rf"(?!(?:what|that|this|it|which|who|by|no|the)\b)(\S+(?: \S+){{0,2}}) {_MEANS} (?:{_QUOTED}|(.+?))[.!]?",
        re.IGNORECASE,
    ),
    re.compile(rf"(?:by|when i say) (\S+(?: \S+){{0,3}}?),? i mean (?:{_QUOTED}|(.+?))[.!]?", re.IGNORECASE),
]

IsRight = Callable[[Sequence[Reading]], list[bool]]


class Refusal(Exception):
    """The message says why a definition cannot be taken."""


class Definition(NamedTuple):
    said: list[Token]
    means: list[Token]


def definition_in(text: str) -> Definition | None:
    if not re.search(r"mean|for\b", text, re.IGNORECASE):
        return None
    match = next(filter(None, (pattern.fullmatch(" ".join(text.split())) for pattern in _DEFINITIONS)), None)
    return Definition(tokenize(match[1]), tokenize(match[2] or match[3])) if match else None


class Inducer(NamedTuple):
    parser: Parser
    context: Context

    def phrases(self, tokens: Sequence[Token]) -> Phrases:
        ends: dict[tuple[str, int], int] = {}
        for item in self.parser.sentence(list(tokens), self.context, QUICK, NO_HINTS).annotations:
            if item.category in SLOT_TYPES and tokens[item.start].word not in FUNCTION_WORDS:
                ends[item.category, item.start] = max(item.end, ends.get((item.category, item.start), 0))
        return ends

    def new_words(self, tokens: Sequence[Token]) -> list[int]:
        return self.parser.unknown_words(tokens, self.context)

    def defined(self, definition: Definition) -> Wording:
        said, means = definition
        if not said or not means or len(said) > MAX_SAID or len(means) > MAX_MEANT:
            raise Refusal(f"A definition gives up to {MAX_SAID} words a meaning of up to {MAX_MEANT}.")
        named = {
            at
            for span in self.parser.find_names(means, self.context)
            if span.category != "Unknown"
            for at in range(span.start, span.end)
        }
        if unknown := [
            means[at].word
            for at in self.new_words(means)
            if at not in named and self.parser.lexicon.is_rare(means[at].word)
        ]:
            raise Refusal(f"I don't know “{unknown[0]}” either.")
        wording = self._with_slots(said, means)
        if self._is_core(said, [part for part in wording.said if not is_slot(part)]):
            raise Refusal(
                f"“{' '.join(token.word for token in said)}” already has a meaning that much else rests on, so I will keep it."
            )
        return wording

    def rephrased(self, old: list[Token], new: list[Token], is_right: IsRight) -> list[Wording]:
        """Line the two up, and pair each unknown stretch of the first with what stands in its place."""
        unknown = set(self.new_words(old))
        said, means = [token.word for token in old], [token.word for token in new]
        facts = {
            at
            for (_, start), end in self.phrases(new).items()
            for at in range(start, end)
            if means[at] not in self.parser.lexicon.words
        }
        found = []
        for change, start, end, first, last in SequenceMatcher(None, said, means, autojunk=False).get_opcodes():
            if change != "replace":
                continue
            if end - start == last - first:
                pairs = [((at, at + 1), (first + at - start, first + at - start + 1)) for at in range(start, end)]
            else:
                pairs = [((start, end), (first, last))] if max(end - start, last - first) <= MAX_PARAPHRASED else []
            for one, other in pairs:
                # A name stands only for one unknown word, as a nickname does. Otherwise the user may have moved on.
                if not unknown.isdisjoint(range(*one)) and (facts.isdisjoint(range(*other)) or one[1] - one[0] == 1):
                    found.append(Wording(tuple(said[slice(*one)]), tuple(means[slice(*other)]), "rephrasing"))
        if found and self._works(old, found, is_right):
            return list(dict.fromkeys(found))
        return [wording._replace(how="rephrasing") for wording in self.guessed(old, is_right, means)]

    def guessed(self, tokens: list[Token], is_right: IsRight, more_words: Sequence[str] = ()) -> list[Wording]:
        """Let each unknown word stand for any key word, and keep what the best of the right readings uses.

        An entry is kept only if the message is misread without it.
        """
        unknown = self.new_words(tokens)
        unknown = (
            unknown
            if len(unknown) <= MAX_NEW_WORDS
            else [at for at in unknown if self.parser.lexicon.is_rare(tokens[at].word)]
        )
        if not 0 < len(unknown) <= MAX_NEW_WORDS or self._works(tokens, [], is_right):
            return []
        candidates = (*(word for word in more_words if word in self.parser.lexicon.words), *self.parser.key_words)
        hints = Hints(words=tuple((at, tuple(dict.fromkeys(candidates))) for at in unknown))
        readings = self.parser.read(tokens, self.context, THOROUGH, hints)
        for reading in [reading for reading, right in zip(readings, is_right(readings), strict=True) if right][:3]:
            leaves = [node for node in reading.nodes() if node.category is WORD and node.start in unknown]
            found = list(
                dict.fromkeys(Wording((tokens[leaf.start].word,), (leaf.meaning,), INDUCED) for leaf in leaves)
            )
            if found and self._works(tokens, found, is_right):
                return [
                    entry
                    for entry in found
                    if not self._works(tokens, [other for other in found if other != entry], is_right)
                ]
        return []

    def _works(self, tokens: list[Token], wordings: list[Wording], is_right: IsRight) -> bool:
        rewritten, _ = Phrasebook(wordings, self.parser.lexicon.words.__contains__).apply(tokens, dict)
        readings = self.parser.read(rewritten, self.context)
        return is_right(readings)[0] and readings[0].probability > 0.5 and not left_out(readings[0])

    def _with_slots(self, said: list[Token], means: list[Token]) -> Wording:
        """A name, day or number that both sides share becomes a slot (Wang and others, 2017)."""
        left, right = (" ".join(token.word for token in side) for side in (said, means))
        phrases = sorted(self.phrases(said).items(), key=lambda entry: entry[0][1] - entry[1])
        for number, ((category, start), end) in enumerate(phrases, 1):
            shared = re.compile(rf"(?<!\S){re.escape(' '.join(token.word for token in said[start:end]))}(?!\S)")
            is_ordinary = category == "$Name" and any(
                token.word in self.parser.lexicon.words for token in said[start:end]
            )
            if not is_ordinary and shared.search(left) and shared.search(right):
                left, right = shared.sub(f"{category}{number}", left, count=1), shared.sub(f"{category}{number}", right)
        return Wording(tuple(left.split()), tuple(right.split()), "definition")

    def _is_core(self, said: list[Token], own_words: list[str]) -> bool:
        """A word of the grammars, a command, a well-known name, or nothing but little words."""
        little = [word for word in own_words if word in FUNCTION_WORDS or word in NEGATIONS or not word.isalpha()]
        if len(little) == len(own_words) or command_in(said):
            return True
        if len(own_words) - len(little) == 1 and all(word in self.parser.lexicon.words for word in own_words):
            return True
        spans = self.parser.find_names(said, self.context)
        return any(
            span.sure and (span.start, span.end) == (0, len(said)) and span.meaning.best.fame > 5 for span in spans
        )
