"""From a message to its readings in context, each with a probability."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from assistant.domain import Context, Domain, Form, Outcome, Span
from assistant.parser.alone import AGAINST_A_CHOICE, PRIORS_ALONE, parses_alone
from assistant.parser.chart import SKIPPED, WORD, Beam, Item, by_score
from assistant.parser.composers import Composer, FormComposer, Skipping
from assistant.parser.evidence import MAX_WORDS, PREFIX, Reader, ReaderFailed
from assistant.parser.floating import grammar_score, trust_in_grammar
from assistant.parser.grammar import Grammar
from assistant.parser.language import Language, Named
from assistant.parser.lexicon import Entry, Lexicon, Phrases, Rewriter
from assistant.parser.model import PRIORS, Model
from assistant.parser.namesakes import compared, variants
from assistant.parser.reading import RESPELT, Reading, Run, rivals_among
from assistant.parser.rules import FRAGMENT, TELLTALE
from assistant.parser.sentence import Sentence
from assistant.parser.tokens import Token
from assistant.standalone import Standalone
from kb.query.data import keeps_to
from kb.query.things import Thing

if TYPE_CHECKING:  # it needs NumPy, which an ordinary start does without
    from assistant.parser.induced.reading import InducedLexicon

MAX_LENIENT_WORDS = 30
MANY, FAR = 20, 6.5  # readings of a standalone domain that are run, and how far behind the best they may be
SHORT = 6  # words
PLAINLY = 0.98
TELLING_LEAD = 4  # from which telltale wording needs no second opinion
NOT_WORTH_RUNNING = 2.0  # below the floor, once the reader's features are counted
CONVINCING = 0.95  # a strict reading this likely spares the lenient parse
SLOT_TYPES = ("$Name", "$Day", "$Number")  # that a lexicon's entry may leave open
_PRONOUNS = ("$It", "$Its", "$There", "$ThatPlace")
_LOOSE_NAMES = (RESPELT, "name: style code", "name: style foreign")


class Search(NamedTuple):
    """How widely to look."""

    beam: Beam
    readings: int  # how many parses are resolved and run
    margin: float  # how far behind the best reading one may be
    always_lenient: bool = False
    reads: bool = True  # with the learned reader, if there is one and the grammar leaves doubt
    least_chance: float = 0.01  # by the reader, of a domain that is worth parsing for
    time: float = 1.0  # for running all the readings, as a share of the time limit of a query


class Hints(NamedTuple):
    """What is known of a message besides its text, once the user has been asked."""

    bearers: tuple[tuple[Run, tuple[Thing, ...]], ...] = ()  # the things that a name may stand for
    words: tuple[tuple[int, tuple[str, ...]], ...] = ()  # the known words that a token may stand for


NO_HINTS = Hints()
QUICK = Search(Beam(8, 6.0), readings=12, margin=5.0)
THOROUGH = Search(
    Beam(14, 10.0), readings=24, margin=14.0, always_lenient=True, least_chance=0.0005
)  # for training and for corrections
GUESSING = THOROUGH._replace(time=0.05)  # a guess at a word that takes long to run is seldom the right one


class Parser:
    def __init__(
        self, language: Language, domains: Sequence[Domain], model: Model, reader: Reader | None = None
    ) -> None:
        self.reader = reader
        self.language, self.domains, self.model = language, list(domains), model
        self.priors = {**PRIORS, **language.priors, **{name: w for each in domains for name, w in each.priors.items()}}
        self.priors |= {f"{PREFIX}{each.name} {what}": 1.0 for each in domains for what in ("has", "lacks")}
        self.priors |= PRIORS_ALONE if any(isinstance(each, Standalone) for each in domains) else {}
        model.weights = self.priors | model.weights
        annotated = [name for annotator in language.annotators for name in annotator.categories]
        self._shared = Grammar(language.rules, annotated, language.inflect)
        self.composers: dict[Domain, Composer] = {}
        for domain in domains:
            own = (name for annotator in (language.names(()), *domain.annotators) for name in annotator.categories)
            grammar = Grammar(domain.rules, [*language.categories, *annotated, *own], language.inflect)
            composer = (domain.composer or FormComposer) if isinstance(domain, Form) else Composer
            self.composers[domain] = composer(domain, grammar)
        grammars = [self._shared, *(composer.grammar for composer in self.composers.values())]
        self.standalone = next((each for each in domains if isinstance(each, Standalone)), None)
        known = (word for grammar in grammars for word in grammar.symbols)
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
                return self._with_the_last(self._read(sentence, search), sentence, search)
        except ReaderFailed:
            self.reader = None
            return self.read(tokens, context, search, hints)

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
        if self.standalone and self.standalone.verbatim(context.text):
            return tokens, ()
        new, used = self.reworded(tokens, context, entries)
        if self.standalone:
            return new, used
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
        readings = induced.weighed(self._rank(parses, sentence.out_of_scope(), sentence, search), self.model)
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
        if self.standalone:
            return self.standalone.names(tokens)
        return [
            range(span.start, span.end)
            for span in self.find_names(tokens, context)
            if isinstance(span.meaning, Named)
            and not any((each if isinstance(each, str) else each[0]) in _LOOSE_NAMES for each in span.features)
        ]

    def unknown_words(self, tokens: Sequence[Token], context: Context) -> list[int]:
        """The positions of the words that are neither in a grammar nor surely a name."""
        if self.standalone:
            return [at for at in self.standalone.unknown_words(tokens) if tokens[at].word not in self.lexicon.words]
        named = {at for span in self.find_names(tokens, context) if span.sure for at in range(span.start, span.end)}
        words = [(at, token.word) for at, token in enumerate(tokens) if at not in named]
        return [at for at, word in words if word.isalpha() and word not in self.lexicon.words]

    def _read(self, sentence: Sentence, search: Search) -> list[Reading]:
        out_of_scope = sentence.out_of_scope()
        parses: dict[Composer, list[Reading]] = {}
        if domain := self.standalone:
            return self._read_alone(domain, sentence, search._replace(readings=MANY, margin=max(FAR, search.margin)))
        if not search.always_lenient:
            # First a strict parse, by the domains that know the most of the words. That settles nearly every message.
            unusable = {composer: composer.unusable_words(sentence) for composer in self.composers.values()}
            for composer in (composer for composer, count in unusable.items() if count == min(unusable.values())):
                parses[composer] = list(composer.parses(sentence, search.beam, Skipping.LITTLE))
            readings = self._rank(parses, out_of_scope, sentence, search)
            if self._settles(readings, out_of_scope, sentence.context, search):
                return readings
            if search.reads and self._needs_the_reader(sentence):
                heard = self._read_with_evidence(sentence, search)
                return readings if _bears_out(heard, readings) else heard
        elif search.reads and self._needs_the_reader(sentence):
            return self._read_with_evidence(sentence, search)
        for composer in self.composers.values():
            if composer not in parses or not composer.skips_anywhere:
                parses.setdefault(composer, []).extend(composer.parses(sentence, search.beam, _lenient(sentence)))
        return self._rank(parses, out_of_scope, sentence, search)

    def _read_alone(self, domain: Standalone, sentence: Sentence, search: Search) -> list[Reading]:
        out_of_scope, whole = sentence.out_of_scope(), []
        for meaning, notes in parses_alone(domain, sentence.tokens, sentence.context, self.model):
            if search.always_lenient:  # an earlier choice may be just what is being corrected
                notes = tuple(note for note in notes if note != AGAINST_A_CHOICE)
            if meaning is None:
                out_of_scope = Reading(None, None, self.model.score(notes), notes=notes)
            else:
                whole.append(Reading(domain, meaning, self.model.score(notes), notes=notes))
        return self._rank({self.composers[domain]: whole}, out_of_scope, sentence, search)

    def _settles(self, readings: list[Reading], out_of_scope: Reading, context: Context, search: Search) -> bool:
        """With a reader to turn to, it takes a reading that leaves out nothing, and is complete or has no rival."""
        if (best := readings[0]).domain is None or out_of_scope.probability > 1 - CONVINCING:
            return False
        if self.reader is None or not search.reads:
            return not self.composers[best.domain].leaves_much_out(best)
        alike = (each for each in readings if each.answer == best.answer or each.items is best.items)
        if best.weighty_skips():
            return False
        if not (context.topics and _leans_back(best)) or best.features().get(TELLTALE, 0) >= TELLING_LEAD:
            return True
        return not best.skipped() and sum(each.probability for each in alike) > PLAINLY  # a little word may refer back

    def _needs_the_reader(self, sentence: Sentence) -> bool:
        """It can tell nothing of a domain that it was not trained on."""
        if self.reader is None or not 0 < len(sentence.tokens) <= MAX_WORDS:
            return False
        sentence.consult(self.reader)
        assert sentence.evidence is not None
        strange = [
            composer for each, composer in self.composers.items() if f"domain {each.name}" not in sentence.evidence.odds
        ]
        unusable = (
            {composer: composer.unusable_words(sentence) for composer in self.composers.values()} if strange else {}
        )
        if any(unusable[composer] <= min(unusable.values()) < len(sentence.tokens) for composer in strange):
            sentence.evidence = None
        return sentence.evidence is not None

    def _read_with_evidence(self, sentence: Sentence, search: Search) -> list[Reading]:
        """The domains that the reader finds possible parse again with its scores, and assemble what it calls for."""
        evidence = sentence.evidence
        assert evidence is not None
        out_of_scope, parses = sentence.out_of_scope(), {}
        for domain, composer in self.composers.items():
            if evidence.chance(f"domain {domain.name}") > search.least_chance:
                parses[composer] = list(composer.parses(sentence, search.beam, _lenient(sentence)))
        level = max(
            [grammar_score(out_of_scope, self.model), *(parse.score for some in parses.values() for parse in some)]
        )
        for composer, some in parses.items():
            some += composer.assembled(sentence, evidence, level)
        return self._rank(parses, out_of_scope, sentence, search)

    def _rank(
        self, parses: Mapping[Composer, list[Reading]], out_of_scope: Reading, sentence: Sentence, search: Search
    ) -> list[Reading]:
        found: dict[object, Reading] = {}
        # Context adds little to a score, so another domain's parses can be too far behind to be worth running.
        hopeless = max((parse.score for some in parses.values() for parse in some), default=0.0) - 3 * search.margin
        for composer, some in parses.items():
            for reading in self._best_resolved(composer, some, sentence, search, hopeless):
                rival = found.get(key := (reading.answer, reading.meaning))
                if rival is not None:  # of two ways to one meaning, one that takes in a "not" or an "each" is kept
                    score = max(rival.score, reading.score)
                    reading = max((rival, reading), key=lambda each: (-_scope_words_ignored(each), each.score))
                    reading.score = score
                found[key] = reading
        readings = [*found.values(), out_of_scope]
        for reading in readings if sentence.evidence else ():
            reading.notes += (trust := trust_in_grammar(reading, self.model))
            reading.score += self.model.score(trust)
        readings.sort(key=by_score, reverse=True)
        for reading, probability in zip(readings, self.model.probabilities(list(map(by_score, readings))), strict=True):
            reading.probability = probability
        return readings

    def _with_the_last(self, readings: list[Reading], sentence: Sentence, search: Search) -> list[Reading]:
        """With those of the domains that score a message against the best of the others."""
        if not (last := [composer for composer in self.composers.values() if composer.comes_last]):
            return readings
        best, sentence.evidence, found = readings[0], None, dict[object, Reading]()
        for composer in last:
            parses, floor = list(composer.parses_against(best, sentence)), best.score - 3 * search.margin
            for reading in sorted(self._best_resolved(composer, parses, sentence, THOROUGH, floor), key=by_score):
                found[reading.answer] = reading
        if any(reading.score > best.score for reading in found.values()):  # the reader knows nothing of these domains
            readings = [each if each.domain else replace(each, outcome=Outcome(None)) for each in readings]
        readings = sorted([*readings, *found.values()], key=by_score, reverse=True)
        for reading, probability in zip(readings, self.model.probabilities(list(map(by_score, readings))), strict=True):
            reading.probability = probability
        return readings

    def _best_resolved(
        self, composer: Composer, parses: list[Reading], sentence: Sentence, search: Search, floor: float
    ) -> Iterator[Reading]:
        """Resolve and run one domain's parses from the best down, until the rest are too far behind to matter."""
        seen: set[object] = set()
        mentioned = {each for each in sentence.context.focus if isinstance(each, Thing)}
        for parse in sorted(parses, key=by_score, reverse=True):
            if parse.score < floor or len(seen) >= search.readings:
                return
            if parse.meaning in seen or not composer.stands(parse, sentence):
                continue
            seen.add(parse.meaning)
            omitted = (skip for skip in composer.omissions(parse) if sentence.may_matter(skip.start))
            parse.omissions, readings = (*omitted,) or _modifiers_left_out(parse, sentence), []
            for variant in variants(parse, self.model, max(floor, parse.score - search.margin - 1), mentioned):
                for reading in self._resolved(composer, variant, sentence, floor):
                    floor = max(floor, min(variant.score, reading.score) - search.margin)
                    readings.append(reading)
            yield from compared(readings, self.model, mentioned)

    def _resolved(self, composer: Composer, parse: Reading, sentence: Sentence, floor: float) -> Iterator[Reading]:
        domain, context, evidence = composer.domain, sentence.context, sentence.evidence
        for (meaning, notes), edits in composer.resolved(parse.meaning, context):
            if evidence:
                notes += evidence.agreement(evidence.tags(domain, meaning, edits), domain.name)
                notes += evidence.taking(composer.roles(parse, meaning), composer.shape)
                if parse.score + self.model.score(notes) < floor - NOT_WORTH_RUNNING:
                    continue
            if keeps_to(meaning, domain.database, context.data):
                outcome = domain.outcome(meaning, context)
                notes = (*notes, *outcome.features, f"domain: {domain.name}")
                score, meaning = parse.score + self.model.score(notes), outcome.meaning or meaning
                yield replace(
                    parse, meaning=meaning, score=score, notes=parse.notes + notes, outcome=outcome, edits=edits
                )


def _bears_out(heard: list[Reading], strict: list[Reading]) -> bool:
    """Whether the reader's best answer is one that the grammar was sure of, having taken every telling word."""
    best, chance = rivals_among(strict)[0]
    is_sure = best.domain is not None and chance > CONVINCING and not best.weighty_skips()
    return is_sure and rivals_among(heard)[0].reading.answer == best.answer


def _modifiers_left_out(parse: Reading, sentence: Sentence) -> tuple[Item, ...]:
    """The reader cannot know that the first word of "male population of Texas" narrows the question."""
    is_short = len(sentence.tokens) <= SHORT and not isinstance(parse.domain, Form)
    if not (is_short and sentence.evidence and (skips := parse.skipped())) or skips[0].meaning != "english":
        return ()
    is_before_a_term = any(node.start == skips[0].end and node.category is WORD for node in parse.nodes())
    is_joined = skips[0].end < len(sentence.tokens) and not sentence.tokens[skips[0].end].pause
    return (skips[0],) * (is_before_a_term and is_joined)


def _leans_back(reading: Reading) -> bool:
    """Whether it edits a topic, is a fragment, has a pronoun, or names too little to stand alone."""
    has_pronoun = any(node.category in _PRONOUNS for node in reading.nodes())
    is_partial = isinstance(reading.domain, Form) and len(reading.bearers()) < 2
    return bool(reading.edits) or reading.has(FRAGMENT) or has_pronoun or is_partial or not reading.bearers()


def _lenient(sentence: Sentence) -> Skipping:
    return Skipping.ANYWHERE if len(sentence.tokens) <= MAX_LENIENT_WORDS else Skipping.EDGES


def _scope_words_ignored(reading: Reading) -> int:
    return sum(item.category is SKIPPED and item.meaning in ("negation", "pronoun") for item in reading.items)
