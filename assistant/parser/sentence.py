"""One message, annotated once and then parsed by each domain's grammar."""

from collections.abc import Iterable, Mapping, Sequence

from assistant.domain import Context, Domain, Outcome, Span
from assistant.parser.chart import WORD, Beam, Chart, Item, no_gaps
from assistant.parser.evidence import OUT_OF_SCOPE, Evidence, Inputs, Reader, inputs_of
from assistant.parser.grammar import Grammar
from assistant.parser.lexicon import Lexicon
from assistant.parser.model import Model
from assistant.parser.reading import LITTLE, Reading
from assistant.parser.rules import Feature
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
        self.words = [self._spellings(position, token.word) for position, token in enumerate(tokens)]
        for position, guessed in guesses.items():
            self.words[position] = [Item(WORD, position, position + 1, word, 0.0) for word in guessed]
        self.content_words = [  # all but the function words, each with its position and spellings
            (at, token.word, [spelling.meaning for spelling in self.words[at]])
            for at, token in enumerate(tokens)
            if token.word not in lexicon.language.function_words
        ]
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
        wanted = {f"${category}" for category in self.lexicon.language.categories}
        self.annotations = [item for item in self.annotations if item.category not in grammar.uses]
        for found in chart.starting_at:
            self.annotations += [item for category in found if category in wanted for item in found[category]]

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
        language, own = self.lexicon.language, grammar.symbols if grammar else {}
        if is_tree not in self._marked:
            self._marked[is_tree] = language.classes(self.tokens, self.named, self._shared.symbols, is_tree)
        marked, classes = self._marked[is_tree], []
        for position, (word, *_) in enumerate(self.tokens):
            if (found := marked.get(position)) not in ("negation", "name") and word in filler:
                found = "filler"
            elif found is None and word in language.function_words:
                found = "function"
            elif found is None and word in own:
                found = "content"
            elif found is None and (word in language.frequencies or word in self.lexicon.words):
                found = "english"
            if found is None and len(self.words[position]) > 1:
                found = "misspelt"
            classes.append("name" if position in self.named and found not in LITTLE else found or "unknown")
        return classes

    def out_of_scope(self) -> Reading:
        notes = self._out_of_scope = self._out_of_scope or self._signs_of_another_subject()
        return Reading(None, None, self.model.score(notes), notes=notes, outcome=Outcome(None, (), self.evidence))

    def _signs_of_another_subject(self) -> tuple[Feature, ...]:
        words = ["<name>" if at in self.named else token.word for at, token in enumerate(self.tokens)]
        features: list[Feature] = []
        for at, (word_class, word) in enumerate(zip(self.classes(), words, strict=True)):
            signs = [f"out of scope: {word_class}", f"out of scope = {words[at - 1] if at else '^'} {word}"]
            signs += [f"out of scope = {word}"] if word not in words[:at] else []
            signs += [f"out of scope: topic {topic}"] if (topic := self.lexicon.topic(word)) else []
            features += self.weighted(signs, at, diluted=True)
        state = "asked" if self.context.asked else "after an answer" if self.context.topics else "at the start"
        features += "out of scope", f"out of scope: {state}"
        features += self.evidence.agreement({OUT_OF_SCOPE}, OUT_OF_SCOPE) if self.evidence else ()
        return tuple(features)

    def may_matter(self, position: int) -> bool:
        return not self.evidence or self.evidence.idle[position] < HARMLESS

    def weighted(self, features: Sequence[str], position: int, *, diluted: bool = False) -> tuple[Feature, ...]:
        """Those of one word. A word counts for as little as the reader thinks it is said in passing."""
        share = (self._dilution if diluted else 1.0) * (1 - self.evidence.passing[position] if self.evidence else 1.0)
        return tuple(features if share > 0.98 else [(feature, share) for feature in features])

    def _spellings(self, position: int, word: str) -> list[Item]:
        spellings = [Item(WORD, position, position + 1, word, 0.0)]
        for other, features in () if position in self.named else self.lexicon.repairs(word):
            spellings.append(Item(WORD, position, position + 1, other, self.model.score(features), features))
        return spellings


def _dilution(length: float) -> float:
    """In a long message each stray word says less about whether it is in scope."""
    return min(1.0, (USUAL_LENGTH / max(1.0, length)) ** 0.75)
