"""A domain that answers composed questions about the facts that its vocabulary declares."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from assistant.domain import Annotator, Answer, Context, Domain, Facet, Importer, Json, Outcome, Pieces, Span
from assistant.english.annotators.references import PRONOUN_CATEGORIES
from assistant.english.annotators.units import UNITS, usual_unit
from assistant.english.questions import cues, follow_ups, lexical, phrases
from assistant.english.questions import semantics as s
from assistant.english.questions.anaphora import Anaphora
from assistant.english.questions.answers import Answerer
from assistant.english.questions.assembly import Assembly
from assistant.english.questions.expert import Expert
from assistant.english.questions.inquiries import Contest, Difference, InUnit, Pair, Profile
from assistant.english.questions.inquiry import Inquiry
from assistant.english.questions.paraphrase import Paraphraser
from assistant.english.questions.phrases.bridges import bridge_rules
from assistant.english.questions.phrases.fragments import Instead, Likewise
from assistant.english.questions.phrases.nounless import nounless_rules
from assistant.english.questions.phrases.only_and_same import only_rules
from assistant.english.questions.phrases.queries import FOREGOING, HERE
from assistant.english.questions.values import is_blank
from assistant.english.questions.vocabulary import Vocabulary, first
from assistant.english.tokens import Token
from assistant.english.words import FUNCTION_WORDS, words
from assistant.parser.rules import EMPTY_ANSWER, LONG_ANSWER, UNLIKELY, Feature, Noted, Rule
from kb.query.algebra import And, Best, Exist, Join, Value, Whether, unit_of, well_typed
from kb.query.catalog import Kind
from kb.query.data import Data
from kb.query.evaluator import Result
from kb.query.store import QueryTooLarge
from kb.query.terms import Symbol, rewrite, substitute, walk
from kb.query.things import Thing

FILLER = words("the a an any some other there also please exactly actually really different still respectively")
_AFTER_A_VERB = words("through with to by on")
PRIORS = {
    EMPTY_ANSWER: -2.0,
    "empty answer: not held": -3.0,
    "answer repeats the question": -2.0,
    "answer is no": -1.0,
    "modifier after another": -1.0,
    "how, in a secondary sense": -4.0,
    "a set phrase": 3.0,
    "a wider kind": -0.5,
    "follow-up: while asked": -6.0,
    "follow-up: another kind": -2.0,
    "pronoun: a whole": -1.0,
    "pronoun: its whole": -2.0,
    "pronoun: an owned one": -1.0,
    "pronoun: one of kind": -1.5,
}
_OF_THE_ALGEBRA = (Contest, Difference, InUnit, Pair, Profile)
PREVIEW_ROWS = 400  # enough to tell two readings' answers apart


class QuestionDomain(Domain):
    priors = PRIORS | cues.PRIORS

    def __init__(
        self,
        name: str,
        vocabulary: Vocabulary,
        *,
        database: Data,
        offers: str,
        samples: Sequence[str] = (),
        rules: Iterable[Rule] = (),
        filler: Iterable[str] = (),
        importers: Sequence[Importer] = (),
        symbols: Iterable[Symbol] = (),
        expert: Expert | None = None,
    ) -> None:
        """`rules` adds the domain's own constructions to the shared ones, and `symbols` those that only they use."""
        self.database, self.importers, self.symbols = database, importers, {*vocabulary.symbols, *symbols}
        database.check(self.symbols)
        self.name, self.vocabulary, self.offers, self.samples = name, vocabulary, offers, samples
        self.expert = expert or Expert()
        self.priors = {**self.priors, **self.expert.priors}
        self.filler = FILLER | frozenset(filler)
        self.rules = [*lexical.lexical_rules(vocabulary), *phrases.RULES, *rules]
        self.rules += [rule for relation in lexical.bridges(vocabulary) for rule in bridge_rules(relation)]
        nouns = {name: s.Nominal(kind) for name, kind in vocabulary.kind_for.items()}
        self.rules += [*only_rules(nouns), *nounless_rules(nouns)]
        self.key_words = list(lexical.key_words(vocabulary))
        self._cues = cues.Cues(vocabulary)
        self._failing_that = {noun.kind: noun.failing_that for noun in vocabulary.nouns if noun.failing_that}
        # A vocabulary need not have words of every class, so their categories are declared here.
        self.annotators = [Annotator(lexical.CATEGORIES, _pronouns_after_and), Annotator(("All",), _idle_all)]
        self.annotators += [Anaphora(vocabulary).annotator]

    def resolve(self, meaning: Any, context: Context) -> Iterable[Noted]:
        over = context.over(self.database)
        found = self._completed(meaning, context)
        return [Noted(whole, (*notes, *self.expert.features(whole, over))) for whole, notes in found]

    def _completed(self, meaning: Any, context: Context) -> Iterable[Noted]:
        if not isinstance(meaning, Instead):
            stand_ins = [node for node in walk(meaning) if node is FOREGOING or node is HERE]
            if FOREGOING in stand_ins or (stand_ins and not context.focus):
                return ()
            if not stand_ins:
                return [Noted(meaning, ())]
            placed = (substitute(meaning, HERE, here) for here in context.focus[:3])
            return [Noted(each, ()) for each in placed if well_typed(each)][:1]
        if context.topic != self.name:
            return ()
        is_rival = context.asked and isinstance(meaning.part, Thing)  # the name may rather answer our question
        notes = ("follow-up: while asked", f"follow-up: while asked {context.asked}") if is_rival else ()
        found = follow_ups.changed(self._questions(context), meaning.part, context, self.vocabulary)
        return [Noted(changed, (*features, *notes)) for changed, features in found]

    def can_leave_out(self, meaning: Any, tokens: Sequence[Token], skipped: Mapping[int, str]) -> bool:
        part = meaning.part if isinstance(meaning, Instead) else None
        if isinstance(part, Likewise) and part.is_bare:  # with "what is", it is a question in itself
            return all(token.word == "the" or token.word not in FUNCTION_WORDS for token in tokens)
        # "Is it the capital?" is a claim, and no way to ask for the capital.
        is_a_claim = len(tokens) > 1 and tokens[0].word in ("is", "are") and tokens[1].word in PRONOUN_CATEGORIES
        return not (is_a_claim and isinstance(part, s.Aspect))

    def assemble(self, pieces: Pieces, context: Context) -> Iterable[Any]:
        earlier = self._questions(context) if context.topic == self.name else []
        said = {symbol.name for symbol in self._cues.symbols(pieces.meant())}
        return Assembly(self.vocabulary, self.expert, pieces, context, earlier, said).questions()

    def unheeded(self, meaning: Any, words: Sequence[str]) -> Iterable[tuple[int, str]]:
        if isinstance(meaning, Inquiry) and not isinstance(meaning, _OF_THE_ALGEBRA):
            return ()  # it has no symbols to tell by
        is_a_figure = isinstance(meaning, Instead) and isinstance(meaning.part, s.Sense)
        return self._cues.unheeded(meaning.part.key if is_a_figure else meaning, words)

    def _questions(self, context: Context) -> list[Any]:
        """The latest first. A claim is followed up as it was understood."""
        asked = [topic.meaning for topic in context.topics if topic.domain is self]
        if asked and isinstance(asked[0], Whether) and isinstance(asked[0].having, Kind):
            asked[0] = self.expert.restate(asked[0], context.over(self.database))
        return asked

    def outcome(self, meaning: Any, context: Context) -> Outcome:
        context = context.over(self.database)
        outcome = self._run(meaning, context)
        if EMPTY_ANSWER in outcome.features or "answer is no" in outcome.features:
            wider = rewrite(meaning, lambda node: self._failing_that.get(node) if isinstance(node, Kind) else None)
            if wider != meaning and self._has_none_at_all(meaning, context):
                other = self._run(wider, context)
                is_filled = EMPTY_ANSWER in outcome.features and EMPTY_ANSWER not in other.features
                if is_filled or len(other.features) < len(outcome.features):
                    return other._replace(meaning=wider, features=(*other.features, "a wider kind"))
        return outcome

    def _has_none_at_all(self, meaning: Any, context: Context) -> bool:
        """Whether a noun is not held, or is said of a place that has no such thing, as Australia has no US states."""
        nouns = [node for node in walk(meaning) if isinstance(node, Kind) and node in self._failing_that]
        if None in context.evaluator.gaps(tuple(nouns)).values():
            return True
        placed = [
            And(frozenset((noun, part)))
            for node in walk(meaning)
            if isinstance(node, And)
            for noun in node.parts & self._failing_that.keys()
            for part in node.parts
            if isinstance(part, Join)
        ]
        return any(not self._run(members, context).key for members in placed)

    def _run(self, meaning: Any, context: Context) -> Outcome:
        answerer = replace(self._answerer(context), limit=PREVIEW_ROWS)
        if isinstance(meaning, InUnit) and _is_usual(meaning, context):
            return self._run(meaning.question, context)._replace(result=None)
        try:
            if isinstance(meaning := answerer.restated(meaning), Inquiry):
                answer = meaning.answer(answerer)
                if answer.act == "decline" or not answer.values:
                    return Outcome(answer.text, (EMPTY_ANSWER,), answer)
                if len(answer.values) >= PREVIEW_ROWS:
                    return Outcome(answer.text, (LONG_ANSWER,))
                is_no = answer.values == [{"boolean": False}]
                return Outcome(_gist_of_inquiry(meaning, answer.values), ("answer is no",) * is_no, answer)
            result = answerer.evaluate(meaning)
        except QueryTooLarge:
            too_large = Answer("That question takes too much work. Try a narrower one.", act="decline")
            return Outcome("too large", (EMPTY_ANSWER,), too_large)
        return Outcome(_gist(meaning, result), _answer_features(meaning, result, context), result)

    def paraphrase(self, meaning: Any, context: Context) -> str:
        asked = (answerer := self._answerer(context.over(self.database))).restated(meaning)
        return answerer.words.question(meaning if isinstance(asked, Inquiry) else asked)

    def answer(self, meaning: Any, outcome: Outcome, context: Context) -> Answer:
        if isinstance(outcome.result, Answer):
            return outcome.result
        return self._answerer(context.over(self.database)).answer(meaning, outcome.result)

    def facets(self, meaning: Any, context: Context) -> Mapping[str, Facet]:
        measured = next((node for node in walk(meaning) if isinstance(node, Value | Best)), None)
        if measured is None or measured.key not in self.vocabulary.figure_for:
            return {}
        name = Paraphraser(self.vocabulary, context.settings).figure_name(measured.key)
        return {"figure": Facet("By which measure?", name.capitalize())}

    def suggestions(self, thing: Thing) -> Iterable[str]:
        """Not facts in words, such as a calling code, which a thing may have only by way of what it is in."""
        figures = (it for it in self.vocabulary.figures if thing.kind in it.kinds and not (it.obscure or it.is_text))
        return [f"{first(figure.words)} of {thing.name}" for figure in figures]

    def _answerer(self, context: Context) -> Answerer:
        return Answerer(Paraphraser(self.vocabulary, context.settings), context, expert=self.expert)


def _pronouns_after_and(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    said = [token.word for token in tokens]
    for position in range(said.index("and") + 1, len(said)) if "and" in said[1:] else ():
        if category := PRONOUN_CATEGORIES.get(said[position]):
            yield Span(category, position, position + 1, FOREGOING)


def _idle_all(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """An "all" that adds nothing, as in "list all rivers". After a verb, as in "borders all of them", it does add."""
    for position, token in enumerate(tokens):
        before = tokens[position - 1].word if position else "list"
        if token.word == "all" and before in FUNCTION_WORDS:
            yield Span("All", position, position + 1, True, (UNLIKELY,) if before in _AFTER_A_VERB else ())


def _is_usual(asked: InUnit, context: Context) -> bool:
    """Whether the figure would be given in that unit anyway, so that it is the same answer without."""
    own = UNITS.get(unit_of(asked.question.key) or "") if isinstance(asked.question, Value) else None
    return own is not None and usual_unit(own, context.settings) == asked.unit


def _gist(question: Any, result: Result) -> object:
    """What a user would take as the answer."""
    if result.groups is not None:
        return tuple(_gist(question, found) for _, found in result.groups)
    if result.table is not None:
        return result.table
    if result.scalar is not None:
        return type(result.scalar), result.scalar
    return frozenset(row.figure if isinstance(question, Value) else row.thing.key for row in result.rows) - {None}


def _gist_of_inquiry(inquiry: Inquiry, values: list[Json]) -> object:
    """A verdict or a winner is the same answer as that of a plain question, which only says less."""
    if len(values) == 1 and "boolean" in values[0]:
        return bool, values[0]["boolean"]
    return frozenset(value["id"] for value in values) if isinstance(inquiry, Contest) else json.dumps(values)


def _answer_features(question: Any, result: Result, context: Context) -> tuple[Feature, ...]:
    if is_blank(question, result):
        if result.scalar is False and isinstance(question, Whether | Exist):
            return ("answer is no",)
        not_held = None in context.evaluator.gaps(question).values()
        return (EMPTY_ANSWER, "empty answer: not held") if not_held else (EMPTY_ANSWER,)
    is_one_thing = len(result.rows) == 1 and result.scalar is None and not isinstance(question, Value)
    if is_one_thing and any(isinstance(node, Thing) and node == result.rows[0].thing for node in walk(question)):
        return ("answer repeats the question",)
    return (LONG_ANSWER,) if result.cut else ()
