"""From a message to its readings in context, each with a probability."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from assistant.domain import Context, Domain, Form, Span
from assistant.parser.chart import SKIPPED, Beam, by_score
from assistant.parser.composers import Composer, FormComposer, Skipping
from assistant.parser.grammar import Grammar
from assistant.parser.language import Language, Named
from assistant.parser.lexicon import Entry, Lexicon, Phrases, Rewriter
from assistant.parser.model import PRIORS, Model
from assistant.parser.namesakes import compared, variants
from assistant.parser.reading import RESPELT, Reading, Run
from assistant.parser.sentence import Sentence
from assistant.parser.tokens import Token
from kb.query.data import keeps_to
from kb.query.things import Thing

MAX_LENIENT_WORDS = 30
CONVINCING = 0.95  # a strict reading this likely spares the lenient parse
SLOT_TYPES = ("$Name", "$Day", "$Number")  # that a lexicon's entry may leave open
_LOOSE_NAMES = (RESPELT, "name: style code", "name: style foreign")


class Search(NamedTuple):
    """How widely to look."""

    beam: Beam
    readings: int  # how many parses are resolved and run
    margin: float  # how far behind the best reading one may be
    always_lenient: bool = False
    time: float = 1.0  # for running all the readings, as a share of the time limit of a query


class Hints(NamedTuple):
    """What is known of a message besides its text, once the user has been asked."""

    bearers: tuple[tuple[Run, tuple[Thing, ...]], ...] = ()  # the things that a name may stand for
    words: tuple[tuple[int, tuple[str, ...]], ...] = ()  # the known words that a token may stand for


NO_HINTS = Hints()
QUICK = Search(Beam(8, 6.0), readings=12, margin=5.0)
THOROUGH = Search(Beam(14, 10.0), readings=24, margin=14.0, always_lenient=True)  # for training and for corrections
GUESSING = THOROUGH._replace(time=0.05)  # a guess at a word that takes long to run is seldom the right one


class Parser:
    def __init__(self, language: Language, domains: Sequence[Domain], model: Model) -> None:
        self.language, self.domains, self.model = language, list(domains), model
        self.priors = {**PRIORS, **language.priors, **{name: w for each in domains for name, w in each.priors.items()}}
        model.weights = self.priors | model.weights
        annotated = [name for annotator in language.annotators for name in annotator.categories]
        self._shared = Grammar(language.rules, annotated, language.inflect)
        self.composers: dict[Domain, Composer] = {}
        for domain in domains:
            own = (name for annotator in (language.names(()), *domain.annotators) for name in annotator.categories)
            grammar = Grammar(domain.rules, [*language.categories, *annotated, *own], language.inflect)
            self.composers[domain] = (FormComposer if isinstance(domain, Form) else Composer)(domain, grammar)
        grammars = [self._shared, *(composer.grammar for composer in self.composers.values())]
        self.lexicon = Lexicon(language, (word for grammar in grammars for word in grammar.symbols))
        self.key_words = tuple(dict.fromkeys(word for domain in domains for word in domain.key_words))
        self.find_names = language.names(self.lexicon.words).annotate

    def read(
        self, tokens: list[Token], context: Context, search: Search = QUICK, hints: Hints = NO_HINTS
    ) -> list[Reading]:
        """The readings, the likeliest first. "Out of scope" is always among them."""
        with context.querying(search.time):
            return self._read(self.sentence(tokens, context, search, hints), search)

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
        rewriter = self.lexicon.taught if entries is None else Rewriter(entries, self.lexicon)
        return rewriter.apply(tokens, lambda: (self.phrases(tokens, context), self.exact_names(tokens, context)))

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
            if isinstance(span.meaning, Named)
            and not any((each if isinstance(each, str) else each[0]) in _LOOSE_NAMES for each in span.features)
        ]

    def unknown_words(self, tokens: Sequence[Token], context: Context) -> list[int]:
        """The positions of the words that are neither in a grammar nor surely a name."""
        named = {at for span in self.find_names(tokens, context) if span.sure for at in range(span.start, span.end)}
        words = [(at, token.word) for at, token in enumerate(tokens) if at not in named]
        return [at for at, word in words if word.isalpha() and word not in self.lexicon.words]

    def _read(self, sentence: Sentence, search: Search) -> list[Reading]:
        out_of_scope = sentence.out_of_scope()
        parses: dict[Composer, list[Reading]] = {}
        if not search.always_lenient:
            # First a strict parse, by the domains that know the most of the words. That settles nearly every message.
            unusable = {composer: composer.unusable_words(sentence) for composer in self.composers.values()}
            for composer in (composer for composer, count in unusable.items() if count == min(unusable.values())):
                parses[composer] = list(composer.parses(sentence, search.beam, Skipping.LITTLE))
            best, *_ = readings = self._rank(parses, out_of_scope, sentence, search)
            is_convincing = out_of_scope.probability < 1 - CONVINCING
            if is_convincing and best.domain and not self.composers[best.domain].leaves_much_out(best):
                return readings
        skipping = Skipping.ANYWHERE if len(sentence.tokens) <= MAX_LENIENT_WORDS else Skipping.EDGES
        for composer in self.composers.values():
            if composer not in parses or not composer.skips_anywhere:
                parses.setdefault(composer, []).extend(composer.parses(sentence, search.beam, skipping))
        return self._rank(parses, out_of_scope, sentence, search)

    def _rank(
        self, parses: Mapping[Composer, list[Reading]], out_of_scope: Reading, sentence: Sentence, search: Search
    ) -> list[Reading]:
        found: dict[object, Reading] = {}
        # Context adds little to a score, so another domain's parses can be too far behind to be worth running.
        hopeless = max((parse.score for some in parses.values() for parse in some), default=0.0) - 3 * search.margin
        for composer, some in parses.items():
            for reading in self._best_resolved(composer, some, sentence, search, hopeless):
                rival = found.get(key := (reading.domain, reading.meaning))
                if rival is not None:  # of two ways to one meaning, one that takes in a "not" or an "each" is kept
                    score = max(rival.score, reading.score)
                    reading = max((rival, reading), key=lambda each: (-_scope_words_ignored(each), each.score))
                    reading.score = score
                found[key] = reading
        readings = sorted([*found.values(), out_of_scope], key=by_score, reverse=True)
        for reading, probability in zip(readings, self.model.probabilities(list(map(by_score, readings))), strict=True):
            reading.probability = probability
        return readings

    def _best_resolved(
        self, composer: Composer, parses: list[Reading], sentence: Sentence, search: Search, floor: float
    ) -> Iterator[Reading]:
        """Resolve and run one domain's parses from the best down, until the rest are too far behind to matter."""
        seen: set[object] = set()
        for parse in sorted(parses, key=by_score, reverse=True):
            if parse.score < floor or len(seen) >= search.readings:
                return
            if parse.meaning in seen or not composer.stands(parse, sentence.tokens):
                continue
            seen.add(parse.meaning)
            parse.omissions, readings = composer.omissions(parse), []
            for variant in variants(parse, self.model, max(floor, parse.score - search.margin - 1)):
                for reading in self._resolved(composer, variant, sentence.context):
                    floor = max(floor, min(variant.score, reading.score) - search.margin)
                    readings.append(reading)
            yield from compared(readings, self.model)

    def _resolved(self, composer: Composer, parse: Reading, context: Context) -> Iterator[Reading]:
        domain = composer.domain
        for (meaning, notes), edits in composer.resolved(parse.meaning, context):
            if not keeps_to(meaning, domain.database, context.data):
                continue
            outcome = domain.outcome(meaning, context)
            notes = (*notes, *outcome.features, f"domain: {domain.name}")
            score, meaning = parse.score + self.model.score(notes), outcome.meaning or meaning
            yield replace(parse, meaning=meaning, score=score, notes=parse.notes + notes, outcome=outcome, edits=edits)


def _scope_words_ignored(reading: Reading) -> int:
    return sum(item.category is SKIPPED and item.meaning in ("negation", "pronoun") for item in reading.items)
