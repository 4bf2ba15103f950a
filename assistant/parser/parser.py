"""From a message to its readings in context, each with a probability."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from assistant.domain import Context, Domain, Span
from assistant.english.annotators import names, shared
from assistant.english.annotators.names import NameAnnotator, Named
from assistant.english.tokens import Token
from assistant.parser.chart import SKIPPED, Beam, by_score
from assistant.parser.grammar import Grammar
from assistant.parser.lexicon import Lexicon
from assistant.parser.model import FAR_APART, NAMESAKE_GAP, Model
from assistant.parser.reading import Place, Reading
from assistant.parser.sentence import Sentence, Skipping
from kb.query.data import keeps_to
from kb.query.terms import substitute
from kb.query.things import Thing

MAX_NAMESAKES = 5
MAX_LENIENT_WORDS = 30
MAX_FAR_APART = 0.5  # of that feature, for the nearest bearers of a parse's names
CONVINCING = 0.95  # a strict reading this likely spares the lenient parse


class Search(NamedTuple):
    """How widely to look."""

    beam: Beam
    readings: int  # how many parses are resolved and run
    margin: float  # how far behind the best reading one may be
    always_lenient: bool = False
    time: float = 1.0  # for running all the readings, as a share of the time limit of a query


class Hints(NamedTuple):
    """What is known of a message besides its text, once the user has been asked."""

    bearers: tuple[tuple[Place, tuple[Thing, ...]], ...] = ()  # the things that a name may stand for
    words: tuple[tuple[int, tuple[str, ...]], ...] = ()  # the known words that a token may stand for


NO_HINTS = Hints()
QUICK = Search(Beam(8, 6.0), readings=12, margin=5.0)
THOROUGH = Search(Beam(14, 10.0), readings=24, margin=14.0, always_lenient=True)  # for training and for corrections
GUESSING = THOROUGH._replace(time=0.05)  # a guess at a word that takes long to run is seldom the right one


class Parser:
    def __init__(self, domains: Sequence[Domain], model: Model) -> None:
        self.model = model
        self._shared = Grammar(shared.RULES, [name for annotator in shared.ANNOTATORS for name in annotator.categories])
        given = [*shared.CATEGORIES, *shared.PRONOUNS.categories, *names.CATEGORIES]
        self.grammars = {
            domain: Grammar(domain.rules, [*given, *(name for own in domain.annotators for name in own.categories)])
            for domain in domains
        }
        self.lexicon = Lexicon(self._shared, self.grammars.values())
        self.key_words = tuple(dict.fromkeys(word for domain in domains for word in domain.key_words))
        self.find_names = NameAnnotator(self.lexicon.words, model)

    def read(
        self, tokens: list[Token], context: Context, search: Search = QUICK, hints: Hints = NO_HINTS
    ) -> list[Reading]:
        """The readings, the likeliest first. "Out of scope" is always among them."""
        with context.querying(search.time):
            return self._read(tokens, context, search, hints)

    def _read(self, tokens: list[Token], context: Context, search: Search, hints: Hints) -> list[Reading]:
        sentence = self.sentence(tokens, context, search, hints)
        out_of_scope = sentence.out_of_scope()
        # First a strict parse, by the domains that know the most of the words. That settles nearly every message.
        unusable = {
            domain: sentence.unusable_words(grammar, domain.filler) for domain, grammar in self.grammars.items()
        }
        parses: dict[Domain, list[Reading]] = {}
        if not search.always_lenient:
            for domain in (domain for domain in self.grammars if unusable[domain] == min(unusable.values())):
                parses[domain] = self._parses(sentence, domain, search, Skipping.LITTLE)
            readings = self._rank(parses, out_of_scope, context, search)
            if out_of_scope.probability < 1 - CONVINCING and not _leaves_much_out(readings[0]):
                return readings
        skipping = Skipping.ANYWHERE if len(tokens) <= MAX_LENIENT_WORDS else Skipping.EDGES
        for domain in self.grammars:
            if domain not in parses or not domain.bag:
                parses.setdefault(domain, []).extend(self._parses(sentence, domain, search, skipping))
        return self._rank(parses, out_of_scope, context, search)

    def _parses(self, sentence: Sentence, domain: Domain, search: Search, skipping: Skipping) -> list[Reading]:
        return [
            parse
            for parse in sentence.readings(domain, self.grammars[domain], search.beam, skipping)
            if domain.can_leave_out(parse.meaning, sentence.tokens, {s.start: s.meaning for s in parse.skipped()})
        ]

    def sentence(self, tokens: list[Token], context: Context, search: Search, hints: Hints) -> Sentence:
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
        for annotator in (*shared.ANNOTATORS, shared.PRONOUNS):
            spans += annotator.annotate(tokens, context)
        sentence = Sentence(tokens, spans, self.lexicon, self.model, context, dict(hints.words))
        sentence.annotate(self._shared, shared.CATEGORIES, search.beam)
        return sentence

    def unknown_words(self, tokens: Sequence[Token], context: Context) -> list[int]:
        """The positions of the words that are neither in a grammar nor surely a name."""
        named = {at for span in self.find_names(tokens, context) if span.sure for at in range(span.start, span.end)}
        words = [(at, token.word) for at, token in enumerate(tokens) if at not in named]
        return [at for at, word in words if word.isalpha() and word not in self.lexicon.words]

    def _rank(
        self, parses: Mapping[Domain, list[Reading]], out_of_scope: Reading, context: Context, search: Search
    ) -> list[Reading]:
        found: dict[object, Reading] = {}
        # Context adds little to a score, so another domain's parses can be too far behind to be worth running.
        hopeless = max((parse.score for some in parses.values() for parse in some), default=0.0) - 3 * search.margin
        for some in parses.values():
            for reading in self._best_resolved(some, context, search, hopeless):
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
        self, parses: list[Reading], context: Context, search: Search, floor: float
    ) -> Iterator[Reading]:
        """Resolve and run one domain's parses from the best down, until the rest are too far behind to matter."""
        seen: set[object] = set()
        for parse in sorted(parses, key=by_score, reverse=True):
            if parse.score < floor or len(seen) >= search.readings:
                return
            if parse.meaning in seen:
                continue
            seen.add(parse.meaning)
            readings = []
            for variant in (parse, *self._namesakes(parse, max(floor, parse.score - search.margin - 1))):
                for reading in self._resolved(variant, context) if variant.score >= floor else ():
                    floor = max(floor, min(variant.score, reading.score) - search.margin)
                    readings.append(reading)
            yield from self._excused(readings)

    def _excused(self, readings: list[Reading]) -> list[Reading]:
        """Distance chooses among namesakes. Where all are far, it is no reason to drop a word such as "drive"."""
        least = min((_distance(reading) for reading in readings), default=0.0)
        for reading in readings if least > MAX_FAR_APART else ():
            reading.notes += (excuse := ((FAR_APART, MAX_FAR_APART - least),))
            reading.score += self.model.score(excuse)
        return readings

    def _namesakes(self, parse: Reading, floor: float) -> Iterator[Reading]:
        """The parse with one name at a time taken for another of its bearers."""
        for place, named in parse.names().items():
            for thing, behind in zip(named.things[1 : MAX_NAMESAKES + 1], named.behind[1:], strict=False):
                notes = ((NAMESAKE_GAP, behind * self.model.temperature),)  # calibration leaves these odds alone
                if parse.score + (cost := self.model.score(notes)) >= floor:
                    meaning = substitute(parse.meaning, named.best, thing)
                    yield replace(
                        parse,
                        meaning=meaning,
                        score=parse.score + cost,
                        notes=parse.notes + notes,
                        namesakes=((place, thing),),
                    )

    def _resolved(self, parse: Reading, context: Context) -> Iterator[Reading]:
        assert parse.domain is not None
        for meaning, notes in parse.domain.resolve(parse.meaning, context):
            if not keeps_to(meaning, parse.domain.database, context.data):
                continue
            outcome = parse.domain.outcome(meaning, context)
            notes = (*notes, *outcome.features, f"domain: {parse.domain.name}")
            score = parse.score + self.model.score(notes)
            meaning = outcome.meaning or meaning
            yield replace(parse, meaning=meaning, score=score, notes=parse.notes + notes, outcome=outcome)


def _distance(reading: Reading) -> float:
    return sum(note[1] for note in reading.notes if not isinstance(note, str) and note[0] == FAR_APART)


def _scope_words_ignored(reading: Reading) -> int:
    return sum(item.category is SKIPPED and item.meaning in ("negation", "pronoun") for item in reading.items)


def _leaves_much_out(reading: Reading) -> bool:
    """In a bag of phrases, remarks are to be expected, but stray numbers may be another domain's."""
    if reading.domain and reading.domain.bag:
        return sum(skip.meaning == "number" for skip in reading.skipped()) > 1
    return reading.weighty_skips() > 0
