"""One message, annotated once and then parsed by each domain's grammar."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import repeat

from assistant.domain import Context, Domain, Outcome, Span
from assistant.parser.chart import WORD, Beam, Chart, Item, no_gaps
from assistant.parser.evidence import Evidence, Inputs, Reader, inputs_of
from assistant.parser.grammar import Grammar
from assistant.parser.lexicon import MAX_REMEMBERED, Lexicon
from assistant.parser.model import Model
from assistant.parser.reading import LITTLE, Reading
from assistant.parser.rules import Feature
from assistant.parser.tags import OUT_OF_SCOPE
from assistant.parser.tokens import Token
from kb.query.things import Thing

HARMLESS = 0.9  # the reader's chance from which leaving a word out is not worth a mention
USUAL_LENGTH = 10  # words


class Sentence:
    def __init__(
        self,
        tokens: list[Token],
        spans: list[Span],
        shared: Grammar,
        lexicon: Lexicon,
        model: Model,
        context: Context,
        guesses: Mapping[int, Sequence[str]],
    ) -> None:
        """`shared` is the language's own grammar, and `guesses` the known words that some tokens stand for."""
        self.tokens, self.lexicon, self.model, self.context, self._shared = tokens, lexicon, model, context, shared
        self.named = {at for span in spans if span.sure for at in range(span.start, span.end)}
        self.annotations = self.items(spans)
        self.words: list[list[Item]] = []  # each token's possible spellings
        self.content_words: list[tuple[int, str, Sequence[str]]] = []  # all but function words, with those spellings
        for at, token in enumerate(tokens):
            self.words.append(spellings := self._spellings(at, token.word, guesses))
            if token.word not in lexicon.language.function_words:
                self.content_words.append((at, token.word, [spelling.meaning for spelling in spellings]))
        self.no_gaps = no_gaps(len(tokens))
        self.unusable: dict[object, int] = {}  # by domain, how many words none of its rules could take in
        self._dilution = _dilution(len(tokens))
        self._out_of_scope: tuple[Feature, ...] | None = None
        self.evidence: Evidence | None = None
        self.own_pieces: dict[object, list[Item]] = {}  # by domain, from its chart
        self._own_spans: dict[Domain, list[Span]] = {}
        self._marked: dict[bool, Mapping[int, str]] = {}

    def annotate(self, beam: Beam) -> None:
        """Add what the language's own grammar finds to the annotations."""
        grammar = self._shared
        chart = Chart(grammar, self.model, self.words, self.annotations, self.no_gaps, beam)
        wanted = _with_signs(self.lexicon.language.categories)
        self.annotations = [item for item in self.annotations if item.category not in grammar.uses]
        for found in chart.starting_at:
            for category in filter(wanted.__contains__, found):
                self.annotations += found[category]

    def own_spans(self, domain: Domain) -> list[Span]:
        """What a domain's annotators find. It may parse the message a second time."""
        if domain not in self._own_spans:
            found = (span for each in domain.annotators for span in each.annotate(self.tokens, self.context))
            self._own_spans[domain] = list(found)
        return self._own_spans[domain]

    def inputs(self) -> Inputs:
        return inputs_of(self.tokens, self.classes(), self.annotations, self.context)

    def consult(self, reader: Reader) -> Evidence:
        inputs, little = self.inputs(), self.lexicon.language.function_words
        self.evidence = Evidence(reader(inputs), inputs.words, self.classes(), self.annotations, self.context, little)
        self._dilution, self._out_of_scope = _dilution(len(self.tokens) - sum(self.evidence.passing)), None
        return self.evidence

    def surely_named(self) -> tuple[Thing, ...]:
        """The best bearer of each name that can hardly be another word."""
        names = [item for item in self.annotations if item.category == "$Name" and item.start in self.named]
        best = {item.end: item for item in sorted(names, key=lambda item: (-item.start, item.score))}
        return tuple(best[end].meaning.best for end in sorted(best) if not any(it.start < end < it.end for it in names))

    def forget_evidence(self) -> None:
        self.evidence, self._dilution, self._out_of_scope = None, _dilution(len(self.tokens)), None

    def items(self, spans: Iterable[Span]) -> list[Item]:
        return [
            Item(f"${category}", start, end, meaning, self.model.score(features) if features else 0.0, features)
            for category, start, end, meaning, features, _ in spans
        ]

    def classes(
        self, filler: frozenset[str] = frozenset(), grammar: Grammar | None = None, *, is_tree: bool = False
    ) -> list[str]:
        """Each word's class, on which the cost of leaving it out depends."""
        language, own = self.lexicon.language, grammar.words if grammar else frozenset()
        if is_tree not in self._marked:
            self._marked[is_tree] = language.classes(self.tokens, self.named, self._shared.words, is_tree)
        marked, classes = self._marked[is_tree], []
        for position, token in enumerate(self.tokens):
            word, found = token.word, marked.get(position)
            if word in filler and found not in ("negation", "name"):
                found = "filler"
            elif word in language.function_words and found is None:
                found = "function"
            elif position in self.named and found not in LITTLE:
                found = "name"
            elif found is None and word in own:
                found = "content"
            elif found is None and (word in language.frequencies or word in self.lexicon.words):
                found = "english"
            classes.append(found or ("misspelt" if len(self.words[position]) > 1 else "unknown"))
        return classes

    def out_of_scope(self) -> Reading:
        notes = self._out_of_scope = self._out_of_scope or self._signs_of_another_subject()
        return Reading(None, None, self.model.score(notes), notes=notes, outcome=Outcome(None, (), self.evidence))

    def _signs_of_another_subject(self) -> tuple[Feature, ...]:
        words = ["<name>" if at in self.named else token.word for at, token in enumerate(self.tokens)]
        features: list[Feature] = []
        for at, (word_class, word) in enumerate(zip(self.classes(), words, strict=True)):
            before, is_new = words[at - 1] if at else "^", words.index(word) == at
            signs = _signs_of_a_word(word, word_class, before, is_new, self.lexicon.topic(word))
            features += self.weighted(signs, at, diluted=True)
        state = "asked" if self.context.asked else "after an answer" if self.context.topics else "at the start"
        features += "out of scope", f"out of scope: {state}"
        features += self.evidence.agreement({OUT_OF_SCOPE}, OUT_OF_SCOPE) if self.evidence else ()
        return tuple(features)

    def may_matter(self, position: int) -> bool:
        return not self.evidence or self.evidence.idle[position] < HARMLESS

    def weighted(self, features: tuple[str, ...], position: int, *, diluted: bool = False) -> tuple[Feature, ...]:
        """Those of one word. A word counts for as little as the reader thinks it is said in passing."""
        share = (self._dilution if diluted else 1.0) * (1 - self.evidence.passing[position] if self.evidence else 1.0)
        return features if share > 0.98 else tuple(zip(features, repeat(share)))

    def _spellings(self, at: int, word: str, guesses: Mapping[int, Sequence[str]]) -> list[Item]:
        if at in guesses:
            return [Item(WORD, at, at + 1, guess, 0.0) for guess in guesses[at]]
        spellings = [Item(WORD, at, at + 1, word, 0.0)]
        for other, features in () if at in self.named else self.lexicon.repairs(word):
            spellings.append(Item(WORD, at, at + 1, other, self.model.total(features), features))
        return spellings


@cache
def _with_signs(categories: tuple[str, ...]) -> frozenset[str]:
    return frozenset(f"${category}" for category in categories)


@lru_cache(MAX_REMEMBERED)
def _signs_of_a_word(word: str, word_class: str, before: str, is_new: bool, topic: str | None) -> tuple[str, ...]:
    signs = [f"out of scope: {word_class}", f"out of scope = {before} {word}"]
    signs += [f"out of scope = {word}"] if is_new else []
    signs += [f"out of scope: topic {topic}"] if topic else []
    return tuple(signs)


def _dilution(length: float) -> float:
    """In a long message each stray word says less about whether it is in scope."""
    return min(1.0, (USUAL_LENGTH / max(1.0, length)) ** 0.75)
