"""Makes entries for the lexicon: from a definition, from a rephrasing, or from what a message turned out to mean."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import compress, dropwhile
from typing import NamedTuple

from assistant.domain import Context, Domain
from assistant.english import replies
from assistant.english.acts import POLITENESS, is_command
from assistant.english.words import NEGATIONS
from assistant.parser.chart import WORD
from assistant.parser.language import Named
from assistant.parser.lexicon import DEFINED, INFERRED, Entry, is_slot
from assistant.parser.parser import Hints, Parser
from assistant.parser.reading import Reading, is_respelt
from assistant.parser.search import THOROUGH
from assistant.parser.tokens import Token

MAX_SAID, MAX_MEANT = 8, 40  # words of a definition
MAX_NEW_WORDS = 5  # in one message
MAX_PARAPHRASED = 4  # words that one unknown stretch of a rephrased message may stand for
MAX_GUESSES = 3  # readings whose guesses at the unknown words are tried
KNOWN = 4.5  # the fame from which a name or a code cannot be redefined
LIKELY = 0.5  # an entry must make the right reading at least this likely,
WORTHWHILE = 0.1  # and this much likelier than it is without

IsRight = Callable[[Sequence[Reading]], list[bool]]


class Refusal(Exception):
    """The message says why a definition cannot be taken."""


class Inducer(NamedTuple):
    parser: Parser
    context: Context

    def defined(self, said_text: str, means_text: str, above: Sequence[Entry] | None = None) -> Entry:
        """Words that were taught earlier are spelt out, so that no entry rests on another. Raises `Refusal`.

        A line of a file is given the entries `above` it. Its words are not checked, since data comes and goes.
        """
        tokenize = self.parser.language.tokenize
        said, (means, _) = tokenize(said_text), self.parser.rewrite(tokenize(means_text), self.context, above)
        if not said or not means or len(said) > MAX_SAID or len(means) > MAX_MEANT:
            raise Refusal(f"A definition gives up to {MAX_SAID} words a meaning of up to {MAX_MEANT}.")
        words = [means[at].word for at in sorted(self._unheard_of(means))] if above is None else []
        if unknown := next(filter(self.parser.lexicon.is_rare, words), None):
            raise Refusal(f"I don't know “{unknown}” either.")
        as_it_stands = Entry(tuple(_words(said)), tuple(_words(means)), DEFINED)  # a file of terms has no slots
        entry = as_it_stands if self.parser.standalone else self._with_slots(said, means)
        if self._is_core(said, [part for part in entry.said if not is_slot(part)]):
            raise Refusal(f"“{said_text}” already has a meaning that much else rests on, so I will keep it.")
        return self.shown(entry, said_text, means_text)

    def shown(self, entry: Entry, *texts: str) -> Entry:
        """With its two sides in the spelling that they have in those two texts."""
        tokenized = [(text, self.parser.language.tokenize(text)) for text in texts]
        return entry._replace(shown=replies.meaning_of(entry.said, entry.means, tokenized))

    def rephrased(self, old: list[Token], new: list[Token], is_right: IsRight, domain: Domain | None) -> list[Entry]:
        """What makes the first message mean what the second does in that domain: by lining them up, or by guessing."""
        new = list(dropwhile(lambda token: token.word in POLITENESS, new))  # an apology is no part of the meaning
        found = list(dict.fromkeys(self._aligned(old, new)))
        rewritten, _ = self.parser.rewrite(old, self.context, found)
        if found and (_words(rewritten) == _words(new) or self.fit(old, is_right, found) > LIKELY):
            return found
        spans = (span for span in self.parser.find_names(new, self.context) if span.sure)
        names = {word for span in spans for word in _words(new[span.start : span.end])} - self.parser.lexicon.words
        if domain is None or not names.issubset(_words(old)):
            return []  # no key word can stand in for a name
        return self.guessed(old, is_right, [domain], _words(new))

    def guessed(
        self, tokens: list[Token], is_right: IsRight, domains: Iterable[Domain], more_words: Sequence[str] = ()
    ) -> list[Entry]:
        """Let each unknown word stand for any key word of those domains, and keep what the best right reading uses.

        An entry is kept only if it helps, by itself or beside the others, and if giving its meaning to another of the
        unknown words would not do as well (Artzi and Zettlemoyer, 2011).
        """
        unknown = [at for at in self._new_words(tokens) if not self._is_core([tokens[at]], [tokens[at].word])]
        if len(unknown) > MAX_NEW_WORDS or not more_words:  # with nothing to go by, an ordinary word is a remark
            unknown = [at for at in unknown if self.parser.lexicon.is_rare(tokens[at].word)]
        if not 0 < len(unknown) <= MAX_NEW_WORDS or (unaided := self.fit(tokens, is_right)) > 1 - WORTHWHILE:
            return []
        words = list(dict.fromkeys(tokens[at].word for at in unknown))
        for found in self._guesses(tokens, unknown, is_right, domains, more_words):
            if (fit := self.fit(tokens, is_right, found)) <= LIKELY:
                continue
            kept = []
            for entry in found:
                others = [other for other in found if other != entry]
                is_needed = fit - self.fit(tokens, is_right, others) > WORTHWHILE
                helps = is_needed or self.fit(tokens, is_right, [entry]) - unaided > WORTHWHILE
                swaps = ([*others, entry._replace(said=(word,))] for word in words if (word,) != entry.said)
                if helps and all(fit - self.fit(tokens, is_right, swap) > WORTHWHILE for swap in swaps):
                    kept.append(entry)
            return kept
        return []

    def fit(self, tokens: list[Token], is_right: IsRight, entries: Sequence[Entry] = ()) -> float:
        """The chance, with those entries, of a right reading that leaves out nothing that matters."""
        readings = self.parser.read(self.parser.rewrite(tokens, self.context, entries)[0], self.context)
        return sum(reading.probability for reading in compress(readings, is_right(readings)) if not reading.omissions)

    def _guesses(
        self, tokens: list[Token], unknown: list[int], is_right: IsRight, domains: Iterable[Domain], more: Sequence[str]
    ) -> Iterator[list[Entry]]:
        """What the unknown words stand for in the best right readings, with one domain's key words at a time."""
        known = [word for word in more if word in self.parser.lexicon.words]
        for domain in domains:
            if not (candidates := tuple(dict.fromkeys((*known, *domain.key_words)))):
                continue
            hints = Hints(words=tuple((at, candidates) for at in unknown))
            readings = [r for r in self.parser.read(tokens, self.context, THOROUGH, hints) if r.domain is domain]
            for reading in list(compress(readings, is_right(readings)))[:MAX_GUESSES]:
                leaves = [node for node in reading.nodes() if node.category is WORD and node.start in unknown]
                if meant := {tokens[leaf.start].word: leaf.meaning for leaf in leaves}:
                    yield [Entry((word,), (meaning,), INFERRED) for word, meaning in meant.items()]

    def _aligned(self, old: list[Token], new: list[Token]) -> Iterator[Entry]:
        """Each unknown stretch of the first message, paired with what stands in its place in the second."""
        unknown, unheard_of, said, means = set(self._new_words(old)), self._unheard_of(old), _words(old), _words(new)
        typed = {at for (_, start), end in self.parser.phrases(new, self.context).items() for at in range(start, end)}
        facts = {at for at in typed if means[at] not in self.parser.lexicon.words}
        for change, start, end, first, last in SequenceMatcher(None, said, means, autojunk=False).get_opcodes():
            if change != "replace":
                continue
            if end - start == last - first:
                pairs = [(range(at, at + 1), range(to, to + 1)) for to, at in enumerate(range(start, end), first)]
            else:
                pairs = [(range(start, end), range(first, last))] * (max(end - start, last - first) <= MAX_PARAPHRASED)
            for one, other in pairs:
                # Only a word that names nothing may be a nickname. With another name, the user has moved on.
                if unheard_of.issuperset(one) or (not unknown.isdisjoint(one) and facts.isdisjoint(other)):
                    words = tuple(said[at] for at in one)
                    if not self._is_core([old[at] for at in one], words):
                        yield Entry(words, tuple(means[at] for at in other), INFERRED)

    def _with_slots(self, said: list[Token], means: list[Token]) -> Entry:
        """A name, day or number that both sides share becomes a slot (Wang and others, 2017)."""
        left, right = (" ".join(_words(side)) for side in (said, means))
        longest_first = sorted(self.parser.phrases(said, self.context).items(), key=lambda each: each[0][1] - each[1])
        for number, ((category, start), end) in enumerate(longest_first, 1):
            words, slot = _words(said[start:end]), f"{category}{number}"
            shared = re.compile(rf"(?<!\S){re.escape(' '.join(words))}(?!\S)")
            is_ordinary = category == "$Name" and self.parser.lexicon.words.issuperset(words)
            if not is_ordinary and shared.search(left) and shared.search(right):
                left, right = shared.sub(slot, left, count=1), shared.sub(slot, right)
        return Entry(tuple(left.split()), tuple(right.split()), DEFINED)

    def _new_words(self, tokens: list[Token]) -> list[int]:
        """The positions of the words that are in no grammar and not surely a name: "abut" is also a village."""
        unknown = self.parser.unknown_words(tokens, self.context)
        names = [name for name in self.parser.exact_names(tokens, self.context) if len(name) > 1] if unknown else []
        return [at for at in unknown if not any(at in name for name in names)]

    def _unheard_of(self, tokens: list[Token]) -> set[int]:
        """The positions of the new words that name nothing at all."""
        return set(self._new_words(tokens)).difference(*self.parser.exact_names(tokens, self.context))

    def _is_core(self, said: Sequence[Token], own_words: Sequence[str]) -> bool:
        """A word of the grammars, a command, a known name or code, or nothing but little words."""
        function_words = self.parser.language.function_words
        little = [word for word in own_words if word in function_words or word in NEGATIONS or not word.isalpha()]
        if len(little) == len(own_words) or is_command(said):
            return True
        if len(own_words) - len(little) == 1 and self.parser.lexicon.words.issuperset(own_words):
            return True
        is_ordinary = all(word in self.parser.language.frequencies for word in own_words)
        return any(
            isinstance(span.meaning, Named)
            and (span.start, span.end) == (0, len(said))
            and (span.sure or not (is_ordinary or is_respelt(span.features)))
            and (span.meaning.best.fame > KNOWN or "name: style code" in span.features)
            for span in self.parser.find_names(said, self.context)
        )


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.word for token in tokens]
