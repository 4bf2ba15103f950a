"""Works out new wording: from a rephrasing, or from what a message turned out to mean."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import compress
from typing import NamedTuple

from assistant.dialog.commands import command_in
from assistant.dialog.moves import left_out
from assistant.domain import Context, Domain
from assistant.english.tokens import Token
from assistant.english.words import FUNCTION_WORDS, NEGATIONS
from assistant.learning.wordings import INDUCED, REPHRASED, Phrasebook, Phrases, Wording
from assistant.parser.chart import WORD
from assistant.parser.parser import NO_HINTS, QUICK, THOROUGH, Hints, Parser
from assistant.parser.reading import Reading

SLOT_TYPES = ("$Name", "$Day", "$Number")
MAX_NEW_WORDS = 5  # in one message
MAX_PARAPHRASED = 4  # words that one unknown stretch of a rephrased message may stand for
MAX_GUESSES = 3  # readings whose guesses at the unknown words are tried
WELL_KNOWN = 5.0  # the fame from which a name cannot be redefined
LIKELY = 0.5  # a wording must make the right reading at least this likely,
WORTHWHILE = 0.1  # and this much likelier than it is without

IsRight = Callable[[Sequence[Reading]], list[bool]]


class Inducer(NamedTuple):
    parser: Parser
    context: Context

    def phrases(self, tokens: Sequence[Token]) -> Phrases:
        ends: dict[tuple[str, int], int] = {}
        for item in self.parser.sentence(list(tokens), self.context, QUICK, NO_HINTS).annotations:
            if item.category in SLOT_TYPES and tokens[item.start].word not in FUNCTION_WORDS:
                ends[item.category, item.start] = max(item.end, ends.get((item.category, item.start), 0))
        return ends

    def long_names(self, tokens: Sequence[Token]) -> list[range]:
        return [name for name in self._exact_names(tokens) if len(name) > 1]

    def new_words(self, tokens: Sequence[Token]) -> list[int]:
        """The positions of the words that are in no grammar and not surely a name: "abut" is also a village."""
        unknown = self.parser.unknown_words(tokens, self.context)
        names = self.long_names(tokens) if unknown else []
        return [at for at in unknown if not any(at in name for name in names)]

    def unheard_of(self, tokens: Sequence[Token]) -> set[int]:
        """The positions of the new words that name nothing at all."""
        return set(self.new_words(tokens)).difference(*self._exact_names(tokens))

    def is_core(self, said: Sequence[Token], own_words: Sequence[str]) -> bool:
        """A word of the grammars, a command, a well-known name, or nothing but little words."""
        little = [word for word in own_words if word in FUNCTION_WORDS or word in NEGATIONS or not word.isalpha()]
        if len(little) == len(own_words) or command_in(said):
            return True
        if len(own_words) - len(little) == 1 and self.parser.lexicon.words.issuperset(own_words):
            return True
        spans = [span for span in self.parser.find_names(said, self.context) if span.sure]
        return any((span.start, span.end) == (0, len(said)) and span.meaning.best.fame > WELL_KNOWN for span in spans)

    def rephrased(self, old: list[Token], new: list[Token], is_right: IsRight, domain: Domain | None) -> list[Wording]:
        """What makes the first message mean what the second does in that domain: by lining them up, or by guessing."""
        found = list(dict.fromkeys(self._aligned(old, new)))
        said_again = [token.word for token in self.rewritten(old, found)] == [token.word for token in new]
        if found and (said_again or self.fit(old, is_right, found) > LIKELY):
            return found
        if domain is None or not {token.word for token in old}.issuperset(self._sure_names(new)):
            return []  # no key word can stand in for a name
        guesses = self.guessed(old, is_right, [domain], [token.word for token in new])
        return [guess._replace(how=REPHRASED) for guess in guesses]

    def guessed(
        self, tokens: list[Token], is_right: IsRight, domains: Iterable[Domain], more_words: Sequence[str] = ()
    ) -> list[Wording]:
        """Let each unknown word stand for any key word of those domains, and keep what the best right reading uses.

        An entry is kept only if it helps, by itself or beside the others, and if giving its meaning to another of the
        unknown words would not do as well (Artzi and Zettlemoyer, 2011).
        """
        unknown = self.new_words(tokens)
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

    def _guesses(
        self,
        tokens: list[Token],
        unknown: list[int],
        is_right: IsRight,
        domains: Iterable[Domain],
        more_words: Sequence[str],
    ) -> Iterator[list[Wording]]:
        """What the unknown words stand for in the best right readings, with one domain's key words at a time."""
        known = [word for word in more_words if word in self.parser.lexicon.words]
        for domain in domains:
            if not (candidates := tuple(dict.fromkeys((*known, *domain.key_words)))):
                continue
            hints = Hints(words=tuple((at, candidates) for at in unknown))
            readings = [r for r in self.parser.read(tokens, self.context, THOROUGH, hints) if r.domain is domain]
            for reading in list(compress(readings, is_right(readings)))[:MAX_GUESSES]:
                leaves = [node for node in reading.nodes() if node.category is WORD and node.start in unknown]
                if meant := {tokens[leaf.start].word: leaf.meaning for leaf in leaves}:
                    yield [Wording((word,), (meaning,), INDUCED) for word, meaning in meant.items()]

    def fit(self, tokens: list[Token], is_right: IsRight, wordings: Sequence[Wording] = ()) -> float:
        """The chance, with those wordings, of a right reading that leaves out nothing that matters."""
        readings = self.parser.read(self.rewritten(tokens, wordings), self.context)
        return sum(reading.probability for reading in compress(readings, is_right(readings)) if not left_out(reading))

    def rewritten(self, tokens: list[Token], wordings: Sequence[Wording]) -> list[Token]:
        return Phrasebook(wordings, self.parser.lexicon.words.__contains__).apply(tokens, self)[0]

    def _sure_names(self, tokens: Sequence[Token]) -> set[str]:
        """The words that can hardly be anything but a name."""
        spans = (span for span in self.parser.find_names(tokens, self.context) if span.sure)
        return {token.word for span in spans for token in tokens[span.start : span.end]} - self.parser.lexicon.words

    def _exact_names(self, tokens: Sequence[Token]) -> list[range]:
        spans = [span for span in self.parser.find_names(tokens, self.context) if span.category != "Unknown"]
        loose = ("name: edits", "name: style code", "name: style foreign")
        return [
            range(span.start, span.end)
            for span in spans
            if not any((feature if isinstance(feature, str) else feature[0]) in loose for feature in span.features)
        ]

    def _aligned(self, old: list[Token], new: list[Token]) -> Iterator[Wording]:
        """Each unknown stretch of the first message, paired with what stands in its place in the second."""
        unknown, unheard_of = set(self.new_words(old)), self.unheard_of(old)
        said, means = [token.word for token in old], [token.word for token in new]
        facts = {
            at
            for (_, start), end in self.phrases(new).items()
            for at in range(start, end)
            if means[at] not in self.parser.lexicon.words
        }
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
                    if not self.is_core([old[at] for at in one], words):
                        yield Wording(words, tuple(means[at] for at in other), REPHRASED)
