"""The parser of a standalone domain, which finds its own parses and knows its own words."""

from collections.abc import Sequence

from msgspec.structs import replace

from assistant.domain import Context, Domain
from assistant.parser.chosen_terms import AGAINST_A_CHOICE, LEADING, following_choices
from assistant.parser.confidence import CONFIDENCE, chance_by
from assistant.parser.evidence import Reader
from assistant.parser.language import Language
from assistant.parser.lexicon import Entry
from assistant.parser.model import HABIT, Model
from assistant.parser.parser import Parser
from assistant.parser.ranking import ranked
from assistant.parser.reading import Reading, Rival
from assistant.parser.rules import Noted
from assistant.parser.search import Search
from assistant.parser.sentence import Sentence
from assistant.parser.tokens import Token
from assistant.standalone import Standalone

ON_A_GUESS = "rests on a guess"  # such a reading is taken only once the user has seen all of it
PRIORS = {ON_A_GUESS: 0.0, AGAINST_A_CHOICE: -6.0, CONFIDENCE + AGAINST_A_CHOICE: -3.0}
READINGS, MARGIN = 20, 6.5  # how many are run, and how far behind the best they may be


def parser_for(language: Language, domains: Sequence[Domain], model: Model, reader: Reader | None = None) -> Parser:
    is_standalone = any(isinstance(domain, Standalone) for domain in domains)
    return (StandaloneParser if is_standalone else Parser)(language, domains, model, reader)


class StandaloneParser(Parser):
    standalone: Standalone

    def __init__(self, language: Language, domains: Sequence[Domain], model: Model, reader: Reader | None) -> None:
        self.standalone = next(domain for domain in domains if isinstance(domain, Standalone))
        super().__init__(language, domains, model, reader)
        self.priors |= PRIORS
        model.weights = PRIORS | model.weights

    def confidence(self, best: Rival, readings: Sequence[Reading], *, is_in_scope: bool) -> float:
        """By the domain's own logistic model, to which the user's earlier choices add."""
        if is_in_scope or best.reading.domain is None:
            return best.probability
        features = best.reading.features()
        habits = {name: amount for name, amount in features.items() if name.startswith(HABIT)}
        signs = {**self.standalone.signs(best.probability, features), **habits}
        return min(best.probability, chance_by(signs, self.model))

    def begin_turn(self) -> None:
        self.standalone.begin_turn()

    def rewrite(
        self, tokens: list[Token], context: Context, entries: Sequence[Entry] | None = None
    ) -> tuple[list[Token], tuple[Entry, ...]]:
        return (tokens, ()) if self.standalone.verbatim(context.text) else self.reworded(tokens, context, entries)

    def exact_names(self, tokens: Sequence[Token], context: Context) -> list[range]:
        return self.standalone.names(tokens)

    def unknown_words(self, tokens: Sequence[Token], context: Context) -> list[int]:
        return [at for at in self.standalone.unknown_words(tokens) if tokens[at].word not in self.lexicon.words]

    def _read(self, sentence: Sentence, search: Search) -> list[Reading]:
        domain, search = self.standalone, search._replace(readings=READINGS, margin=max(MARGIN, search.margin))
        out_of_scope: Reading | None = None
        parses = []
        for meaning, notes in self._parses(sentence.tokens, sentence.context):
            if search.always_lenient:  # an earlier choice may be just what is being corrected
                notes = tuple(note for note in notes if note != AGAINST_A_CHOICE)
            if meaning is None:
                out_of_scope = Reading(None, None, self.model.score(notes), notes=notes)
            else:
                parses.append(Reading(domain, meaning, self.model.score(notes), notes=notes))
        return ranked({self.composers[domain]: parses}, sentence, search, out_of_scope)

    def _parses(self, tokens: Sequence[Token], context: Context) -> list[Noted]:
        def best_first(within: Context) -> list[Noted]:
            return sorted(self.standalone.parses(tokens, within), key=lambda parse: -self.model.score(parse[1]))

        parses = best_first(context)
        if context.is_unsettled and context.topics and parses:
            parses = _after_a_guess(parses, best_first(replace(context, topics=())))
        return following_choices(self.standalone, parses, context, self.model)


def _after_a_guess(as_follow_ups: list[Noted], fresh: list[Noted]) -> list[Noted]:
    """The topic in hand was never agreed. A message that reads the same without it is read so; any other is marked."""
    best = as_follow_ups[0].meaning
    if best is not None and any(each.meaning == best for each in fresh[:LEADING]):
        return fresh
    both = (*as_follow_ups, *(each for each in fresh if each.meaning is not None))
    return [Noted(meaning, (*notes, ON_A_GUESS)) for meaning, notes in both]
