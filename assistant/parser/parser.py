"""From a message to its readings in context, each with a probability."""

from collections.abc import Sequence
from sys import intern
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from assistant.domain import Context, Domain, Form, Outcome, Span
from assistant.parser.chart import by_score
from assistant.parser.composers import Composer, FormComposer, Skipping
from assistant.parser.confidence import chance_by, confidence, plain_signs
from assistant.parser.evidence import MAX_WORDS, PREFIX, Reader, ReaderFailed
from assistant.parser.floating import grammar_score
from assistant.parser.grammar import Grammar
from assistant.parser.language import Language, Named
from assistant.parser.lexicon import Entry, Lexicon, Phrases, Rewriter
from assistant.parser.model import PRIORS, Model
from assistant.parser.ranking import best_resolved, ranked, with_probabilities
from assistant.parser.reading import RESPELT, Reading, Rival, Run, rivals_among
from assistant.parser.rules import name_of
from assistant.parser.search import QUICK, THOROUGH, WITH_THE_READER, Search
from assistant.parser.sentence import Sentence
from assistant.parser.tokens import Token
from assistant.parser.traits import traits
from assistant.standalone import Standalone
from kb.query.things import Thing

if TYPE_CHECKING:  # it needs NumPy, which an ordinary start does without
    from assistant.parser.induced.reading import InducedLexicon

MAX_LENIENT_WORDS = 30
FRAGMENT_WORDS = 5  # so short a message may go on with the topic in hand, whatever the reader makes of it
PLAIN_ENOUGH = 0.985  # the chance that the strict parse is right, from which the reader is not consulted
CONVINCING = 0.95  # a strict reading this likely spares the lenient parse
SLOT_TYPES = ("$Name", "$Day", "$Number")  # that a lexicon's entry may leave open
_LOOSE_NAMES = (RESPELT, "name: style code", "name: style foreign")


class Hints(NamedTuple):
    """What is known of a message besides its text, once the user has been asked."""

    bearers: tuple[tuple[Run, tuple[Thing, ...]], ...] = ()  # the things that a name may stand for
    words: tuple[tuple[int, tuple[str, ...]], ...] = ()  # the known words that a token may stand for


NO_HINTS = Hints()


class Parser:
    standalone: Standalone | None = None  # the domain of a `StandaloneParser`

    def __init__(
        self, language: Language, domains: Sequence[Domain], model: Model, reader: Reader | None = None
    ) -> None:
        self.reader = reader
        self.language, self.domains, self.model = language, list(domains), model
        self.priors = {**PRIORS, **language.priors, **{name: w for each in domains for name, w in each.priors.items()}}
        self.priors |= {f"{PREFIX}{each.name} {what}": 0.7 for each in domains for what in ("has", "lacks")}
        model.weights = self.priors | model.weights
        annotated = [name for annotator in language.annotators for name in annotator.categories]
        self._shared = Grammar(language.rules, annotated, language.inflect)
        self.composers: dict[Domain, Composer] = {}
        for domain in domains:
            own = (name for annotator in (language.names(()), *domain.annotators) for name in annotator.categories)
            grammar = Grammar(domain.rules, [*language.categories, *annotated, *own], language.inflect)
            if not domain.is_tested:
                grammar.check()
            composer = (domain.composer or FormComposer) if isinstance(domain, Form) else Composer
            self.composers[domain] = composer(domain, grammar)
        grammars = [self._shared, *(composer.grammar for composer in self.composers.values())]
        known = frozenset[str]().union(*(grammar.words for grammar in grammars))
        self.lexicon = Lexicon(language, known, is_open=self.standalone is not None)
        self.lexicon.take_from(model)
        self.induced: list[InducedLexicon] = []
        self.key_words = tuple(dict.fromkeys(word for domain in domains for word in domain.key_words))
        self.find_names = language.names(self.lexicon.words).annotate

    def read(
        self, tokens: list[Token], context: Context, search: Search = QUICK, hints: Hints = NO_HINTS
    ) -> list[Reading]:
        """The readings, the likeliest first. "Out of scope" is always among them."""
        try:
            with context.querying(search.time):
                sentence = self.sentence(tokens, context, search, hints)
                if not hints.words and (induced := self._induced_for(tokens, context)):
                    return self._read_by(induced, sentence, search, hints)
                readings = self._with_the_last(self._read(sentence, search), sentence, search)
                for reading in (each for each in readings if sentence.named and each.domain and not each.names()):
                    reading.asides = sentence.surely_named()
                return readings
        except ReaderFailed:
            self.reader = None
            return self.read(tokens, context, search, hints)

    def confidence(self, best: Rival, readings: Sequence[Reading], *, is_in_scope: bool) -> float:
        """That the best of the readings is right. `is_in_scope` tells that the user has taken up one of our options."""
        return confidence(best, readings, self.model)

    def renormalized(self, kept: Sequence[Reading]) -> list[Reading]:
        """Copies of some readings, the likeliest first, with probabilities that add up to one again."""
        return with_probabilities([replace(reading) for reading in kept], self.model)

    def begin_turn(self) -> None:
        """A chance to catch up with data that has changed."""

    def sentence(
        self, tokens: list[Token], context: Context, search: Search = QUICK, hints: Hints = NO_HINTS
    ) -> Sentence:
        spans = list(self.find_names(tokens, context))
        for (start, end), things in hints.bearers:
            spans = [span for span in spans if span.end <= start or span.start >= end]
            for kind in dict.fromkeys(thing.kind for thing in things):
                same = tuple(thing for thing in things if thing.kind == kind)
                named = Named(same, tuple(same[0].fame - thing.fame for thing in same))
                features = (("name: fame", named.best.fame - things[0].fame), "name: qualified")
                spans.append(Span("Name", start, end, named, features, sure=True))
        guessed = {position for position, _ in hints.words}
        spans = [span for span in spans if guessed.isdisjoint(range(span.start, span.end))]
        for annotator in self.language.annotators:
            spans += annotator.annotate(tokens, context)
        sentence = Sentence(tokens, spans, self._shared, self.lexicon, self.model, context, dict(hints.words))
        sentence.annotate(search.beam)
        return sentence

    def rewrite(
        self, tokens: list[Token], context: Context, entries: Sequence[Entry] | None = None
    ) -> tuple[list[Token], tuple[Entry, ...]]:
        """The message in the grammars' own words, by those entries or else the lexicon's, and the entries used."""
        new, used = self.reworded(tokens, context, entries)
        if induced := self._induced_for(new, context):
            return induced.segmenter.segmented(new), used
        return self.language.respace(
            new, self.lexicon.words, context.names, lambda word: bool(self.lexicon.repairs(word))
        ), used

    def reworded(
        self, tokens: list[Token], context: Context, entries: Sequence[Entry] | None = None
    ) -> tuple[list[Token], tuple[Entry, ...]]:
        """As `rewrite`, but with the spaces left where they are."""
        rewriter = self.lexicon.taught if entries is None else Rewriter(entries, self.lexicon)
        return rewriter.apply(tokens, lambda: (self.phrases(tokens, context), self.exact_names(tokens, context)))

    def _induced_for(self, tokens: Sequence[Token], context: Context) -> "InducedLexicon | None":
        """The one whose words the message is in, if any. Of two that know as many, the later."""
        claims = {each: each.claim(tokens, context, self.lexicon) for each in reversed(self.induced)}
        return max((each for each in claims if claims[each] > 0), key=claims.__getitem__, default=None)

    def _read_by(self, induced: "InducedLexicon", sentence: Sentence, search: Search, hints: Hints) -> list[Reading]:
        """The grammars' readings stand where the message is mostly in their words, and they heed all that tell."""
        parses = {self.composers[induced.domain]: induced.parses(sentence, hints.bearers)}
        readings = induced.weighed(ranked(parses, sentence, search), self.model)
        if 2 * sum(token.word in self.lexicon.words for token in sentence.tokens) >= len(sentence.tokens):
            plain = self._read(sentence, search)
            return plain if induced.gives_way(readings[0], plain[0], self.lexicon) else readings
        return readings

    def phrases(self, tokens: list[Token], context: Context) -> Phrases:
        ends: dict[tuple[str, int], int] = {}
        for item in self.sentence(tokens, context).annotations:
            if item.category in SLOT_TYPES and tokens[item.start].word not in self.language.function_words:
                ends[item.category, item.start] = max(item.end, ends.get((item.category, item.start), 0))
        return ends

    def exact_names(self, tokens: Sequence[Token], context: Context) -> list[range]:
        return [
            range(span.start, span.end)
            for span in self.find_names(tokens, context)
            if isinstance(span.meaning, Named) and not any(name_of(each) in _LOOSE_NAMES for each in span.features)
        ]

    def unknown_words(self, tokens: Sequence[Token], context: Context) -> list[int]:
        """The positions of the words that are neither in a grammar nor surely a name."""
        named = {at for span in self.find_names(tokens, context) if span.sure for at in range(span.start, span.end)}
        words = [(at, token.word) for at, token in enumerate(tokens) if at not in named]
        return [at for at, word in words if word.isalpha() and word not in self.lexicon.words]

    def read_strictly(self, sentence: Sentence, search: Search = QUICK) -> list[Reading]:
        """By the domains that know the most of the words, leaving out little. That settles most tidy messages."""
        return ranked(self._strict_parses(sentence, search), sentence, search)

    def _read(self, sentence: Sentence, search: Search) -> list[Reading]:
        has_reader = search.reads and self.reader is not None and 0 < len(sentence.tokens) <= MAX_WORDS
        parses = self._strict_parses(sentence, search) if has_reader or not search.always_lenient else {}
        strict = ranked(parses, sentence, search)
        may_settle = strict[0].domain is not None and not search.always_lenient
        is_whole = may_settle and not strict[0].omissions  # the reader can tell whether they were said in passing
        if has_reader and is_whole and chance_by(plain_signs(strict, sentence.context), self.model) > PLAIN_ENOUGH:
            return strict
        if has_reader and self._consults(sentence):
            return self._read_with_evidence(sentence, search, rivals_among(strict)[0])
        if may_settle and self._convinces(strict):
            return strict
        parses = {} if search.always_lenient else parses
        for composer in self.composers.values():
            if composer not in parses or not composer.skips_anywhere:
                parses.setdefault(composer, []).extend(composer.parses(sentence, search.beam, _lenient(sentence)))
        return ranked(parses, sentence, search)

    def _strict_parses(self, sentence: Sentence, search: Search) -> dict[Composer, list[Reading]]:
        return {each: list(each.parses(sentence, search.beam, Skipping.LITTLE)) for each in self._fittest(sentence)}

    def _fittest(self, sentence: Sentence) -> list[Composer]:
        if not sentence.unusable:
            sentence.unusable = {domain: each.unusable_words(sentence) for domain, each in self.composers.items()}
        fewest = min(sentence.unusable.values(), default=0)
        return [each for domain, each in self.composers.items() if sentence.unusable[domain] == fewest]

    def _convinces(self, strict: list[Reading]) -> bool:
        """Without the reader: whether a lenient parse can be spared."""
        best, out_of_scope = strict[0], next(each for each in strict if each.domain is None)
        assert best.domain is not None
        return out_of_scope.probability <= 1 - CONVINCING and not self.composers[best.domain].leaves_much_out(best)

    def _consults(self, sentence: Sentence) -> bool:
        """The reader can tell nothing of a domain that it was not trained on."""
        assert self.reader is not None
        known = sentence.consult(self.reader).odds
        strange = (each.domain for each in self._fittest(sentence) if f"domain {each.domain.name}" not in known)
        if any(sentence.unusable[domain] < len(sentence.tokens) for domain in strange):
            sentence.forget_evidence()
        return sentence.evidence is not None

    def _read_with_evidence(self, sentence: Sentence, search: Search, strict: Rival) -> list[Reading]:
        """The domains that the reader finds possible parse again with its scores, and assemble what it calls for."""
        evidence, search, parses = sentence.evidence, search.at_least(WITH_THE_READER), {}
        assert evidence is not None
        for domain, composer in self.composers.items():
            may_go_on = len(sentence.tokens) <= FRAGMENT_WORDS and domain.name == sentence.context.topic
            is_likely = evidence.chance(f"domain {domain.name}") > search.least_chance
            if is_likely or may_go_on or domain is strict.reading.domain:
                parses[composer] = list(composer.parses(sentence, search.beam, _lenient(sentence)))
        found = (sentence.out_of_scope(), *(parse for some in parses.values() for parse in some))
        level = max(grammar_score(each.features(), self.model) for each in found)
        for composer, some in parses.items():
            some += composer.assembled(sentence, evidence, level)
        readings, evidence.strict = ranked(parses, sentence, search), strict
        for reading in readings:
            own = traits(reading, evidence, self.model).items()
            weighed = [(intern(name), amount) for name, amount in own if name in self.model.weights]  # they are kept
            reading.notes += tuple(weighed)
            reading.score += self.model.score(weighed)
        evidence.forget_tags()
        return with_probabilities(readings, self.model)

    def _with_the_last(self, readings: list[Reading], sentence: Sentence, search: Search) -> list[Reading]:
        """With those of the domains that score a message against the best of the others."""
        if not (last := [composer for composer in self.composers.values() if composer.comes_last]):
            return readings
        best, sentence.evidence, found = readings[0], None, dict[object, Reading]()
        for composer in last:
            parses, floor = list(composer.parses_against(best, sentence)), best.score - 3 * search.margin
            for reading in sorted(best_resolved(composer, parses, sentence, THOROUGH, floor), key=by_score):
                found[reading.answer] = reading
        if any(reading.score > best.score for reading in found.values()):  # the reader knows nothing of these domains
            readings = [each if each.domain else replace(each, outcome=Outcome(None)) for each in readings]
        return with_probabilities([*readings, *found.values()], self.model)


def _lenient(sentence: Sentence) -> Skipping:
    return Skipping.ANYWHERE if len(sentence.tokens) <= MAX_LENIENT_WORDS else Skipping.EDGES
