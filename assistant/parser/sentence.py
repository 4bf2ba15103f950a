"""One message, annotated once and then parsed by each domain's grammar."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import accumulate, pairwise

from assistant.domain import Context, Domain, Span
from assistant.english.tokens import Token
from assistant.english.words import FUNCTION_WORDS
from assistant.parser.bag import Picker
from assistant.parser.chart import SKIPPED, WORD, Beam, Chart, Gap, Item, by_score
from assistant.parser.grammar import Grammar
from assistant.parser.lexicon import WEIGHTY, Lexicon
from assistant.parser.model import Model
from assistant.parser.reading import Reading
from assistant.parser.rules import FRAGMENT, Feature

MAX_GAP = 4  # words skipped in a row inside a rule
MAX_GAP_COST = 9.0
MAX_EDGE_COST = 8.0
TELLING = WEIGHTY | {"content"}
LONG_PHRASE = 20  # words
USUAL_LENGTH = 10  # words

_BEFORE_A_PRONOUN = FUNCTION_WORDS - {"the", "in", "of"}


class Skipping(Enum):
    """What a parse may leave out, besides filler."""

    LITTLE = auto()  # words at the two edges, up to MAX_EDGE_COST at each
    EDGES = auto()
    ANYWHERE = auto()


class Sentence:
    def __init__(
        self,
        tokens: list[Token],
        spans: list[Span],
        lexicon: Lexicon,
        model: Model,
        context: Context,
        guesses: Mapping[int, Sequence[str]],
    ) -> None:
        self.tokens, self._lexicon, self._model, self._context = tokens, lexicon, model, context
        self._named = {at for span in spans if span.sure for at in range(span.start, span.end)}
        self.annotations = self._items(spans)
        self._words = [self._spellings(position, token.word) for position, token in enumerate(tokens)]
        for position, guessed in guesses.items():
            self._words[position] = [Item(WORD, position, position + 1, word, 0.0) for word in guessed]
        # In a long message each stray word says less about whether it is in scope.
        self._dilution = min(1.0, (USUAL_LENGTH / len(tokens)) ** 0.75) if tokens else 1.0
        self._no_gaps = [[Gap(position, 0.0, ())] for position in range(len(tokens) + 1)]

    def annotate(self, grammar: Grammar, categories: Iterable[str], beam: Beam) -> None:
        """Add what a grammar finds of those categories to the annotations."""
        telling = (
            word.meaning for spellings in self._words for word in spellings if word.meaning not in FUNCTION_WORDS
        )
        given = any(item.category in grammar.uses for item in self.annotations)
        if (
            not given
            and grammar.symbols.keys().isdisjoint(telling)
            and all(token.word not in ("one", "may") for token in self.tokens)
        ):
            return
        chart = Chart(grammar, self._model, self._words, self.annotations, self._no_gaps, beam)
        wanted = {f"${category}" for category in categories}
        self.annotations = [item for item in self.annotations if item.category not in grammar.uses]
        for found in chart.starting_at:
            self.annotations += [item for category in found if category in wanted for item in found[category]]

    def unusable_words(self, grammar: Grammar, filler: frozenset[str]) -> int:
        """How many words, little ones aside, none of a grammar's rules could take in."""
        covered = {
            at for item in self.annotations if item.category in grammar.uses for at in range(item.start, item.end)
        }
        return sum(
            token.word not in FUNCTION_WORDS and not any(word.meaning in grammar.symbols for word in spellings)
            for at, (token, spellings) in enumerate(zip(self.tokens, self._words, strict=True))
            if at not in covered and token.word not in filler
        )

    def readings(self, domain: Domain, grammar: Grammar, beam: Beam, skipping: Skipping) -> Iterator[Reading]:
        spans = [span for annotator in domain.annotators for span in annotator.annotate(self.tokens, self._context)]
        given, skips = self.annotations + self._items(spans), self._skips(domain, grammar)
        if domain.bag:
            chart = Chart(grammar, self._model, self._words, given, self._no_gaps, beam)
            picker = Picker(domain.bag, self._model, self.tokens, skips, self._context.asked)
            for parts, items in picker.pick(chart.items("$Phrase"), beam):
                if any(parts) and (meaning := domain.bag.assemble(parts, self.tokens)) is not None:
                    yield Reading(domain, meaning, sum(map(by_score, items)), tuple(items))
            return
        costs = [0.0, *accumulate(map(by_score, skips))]
        core = _core(costs) if skipping is Skipping.LITTLE else None
        gaps = self._gaps(skips, lenient=skipping is Skipping.ANYWHERE)
        chart = Chart(grammar, self._model, self._words, given, gaps, beam, core)
        roots = {root: costs[root.start] + root.score + costs[-1] - costs[root.end] for root in chart.items("$Root")}
        floor = max(roots.values(), default=0.0) - 3 * beam.margin
        for root in (root for root, score in roots.items() if score > floor):
            edge = [token.word for token in self.tokens[max(0, root.start - 1) : root.start + 1]]
            if root.start and edge[0] in ("what", "which", "who") and edge[1] in ("is", "are", "do", "does"):
                continue  # "what | is it in Ohio" is no yes-no question
            notes: tuple[Feature, ...] = (f"{domain.name} starts = {' | '.join(edge)}",) if root.start else ()
            if root.end - root.start > LONG_PHRASE:  # nothing out of scope parses so far by chance
                notes += (("a long phrase", root.end - root.start - LONG_PHRASE),)
            score = roots[root] + self._model.score(notes)
            reading = Reading(domain, root.meaning, score, (*skips[: root.start], root, *skips[root.end :]), notes)
            if FRAGMENT not in root.features or all(skip.meaning not in TELLING for skip in reading.skipped()):
                yield reading

    def out_of_scope(self) -> Reading:
        words = ["<name>" if at in self._named else token.word for at, token in enumerate(self.tokens)]
        signs = [f"out of scope: {self._class(position)}" for position in range(len(words))]
        signs += [f"out of scope = {word}" for word in dict.fromkeys(words)]
        signs += [f"out of scope: topic {topic}" for word in words if (topic := self._lexicon.topic(word))]
        signs += [f"out of scope = {one} {other}" for one, other in pairwise(["^", *words])]
        state = "asked" if self._context.asked else "after an answer" if self._context.topic else "at the start"
        features = ("out of scope", f"out of scope: {state}", *self._diluted(signs))
        return Reading(None, None, self._model.score(features), notes=features)

    def _diluted(self, features: Sequence[str]) -> Sequence[Feature]:
        return features if self._dilution == 1 else [(feature, self._dilution) for feature in features]

    def _items(self, spans: Iterable[Span]) -> list[Item]:
        return [
            Item(f"${category}", start, end, meaning, self._model.score(features), features)
            for category, start, end, meaning, features, _ in spans
        ]

    def _spellings(self, position: int, word: str) -> list[Item]:
        spellings = [Item(WORD, position, position + 1, word, 0.0)]
        for other, features in () if position in self._named else self._lexicon.repairs(word):
            spellings.append(Item(WORD, position, position + 1, other, self._model.score(features), features))
        return spellings

    def _class(self, position: int, domain: Domain | None = None, grammar: Grammar | None = None) -> str:
        """A word's class in the lexicon, unless its neighbours or the annotations show it to be something else."""
        tokens, word = self.tokens, self.tokens[position].word
        if word == "no" and position == 0 and any(token.pause or token.word == "i" for token in tokens[1:2]):
            return "function"  # "no, ..." denies nothing in what follows
        if word == "us" and domain and not domain.bag:  # a name in "the largest US city", but not in "tell us"
            return "function" if position and tokens[position - 1].word in _BEFORE_A_PRONOUN else "name"
        if word == "all" and domain and not domain.bag and position and tokens[position - 1].word not in FUNCTION_WORDS:
            return "pronoun"  # "borders all of them" is not "borders them"
        if word == "-" and domain and not domain.bag and _is_a_sign(tokens, position):
            return "number"
        if word == "or" and position + 1 in self._named:
            return "name"  # it offers that name as an alternative, and is as little to be lost
        word_class = self._lexicon.word_class(word, domain, grammar)
        if word_class == "unknown" and len(self._words[position]) > 1:
            return "misspelt"
        return "name" if position in self._named and word_class not in ("function", "filler") else word_class

    def _skips(self, domain: Domain, grammar: Grammar) -> list[Item]:
        skips = []
        for position, token in enumerate(self.tokens):
            word_class = self._class(position, domain, grammar)
            features = (f"{'bag skip' if domain.bag else 'skip'}: {word_class}", f"{domain.name} skip: {word_class}")
            own: tuple[str, ...] = () if word_class == "name" else (f"{domain.name} skip = {token.word}",)
            own += (f"{domain.name} skip: topic {topic}",) if own and (topic := self._lexicon.topic(token.word)) else ()
            is_stray = domain.bag and word_class not in WEIGHTY and word_class != "content"
            costs = tuple(self._diluted(features + own)) if is_stray else features + own
            costs += ("skip: another subject",) if token.word in domain.other_subjects else ()
            if domain.bag and word_class == "unknown" and position and self.tokens[position - 1].word in FUNCTION_WORDS:
                costs += (f"skip: unknown after {self.tokens[position - 1].word}",)
            skips.append(Item(SKIPPED, position, position + 1, word_class, self._model.score(costs), costs))
        return skips

    def _gaps(self, skips: Sequence[Item], *, lenient: bool) -> list[list[Gap]]:
        gaps = [list(direct) for direct in self._no_gaps]
        for skip in reversed(skips):
            if skip.meaning == "filler" or (lenient and skip.meaning not in ("negation", "number")):
                gaps[skip.start] += [
                    Gap(position, score + skip.score, (skip, *skipped))
                    for position, score, skipped in gaps[skip.end]
                    if len(skipped) < MAX_GAP and score + skip.score > -MAX_GAP_COST
                ]
        return gaps


def _core(costs: Sequence[float]) -> tuple[int, int]:
    """The last start and first end that leave out little. `costs` are of skipping all words up to each position."""
    starts = [at for at, cost in enumerate(costs) if cost > -MAX_EDGE_COST]
    return starts[-1], next(at for at, cost in enumerate(costs) if costs[-1] - cost > -MAX_EDGE_COST)


def _is_a_sign(tokens: Sequence[Token], position: int) -> bool:
    """Whether a dash is written against the figures after it."""
    return any(after.word[0].isdigit() and after.start == tokens[position].end for after in tokens[position + 1 :][:1])
