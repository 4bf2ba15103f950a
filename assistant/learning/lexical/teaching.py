"""Teaches a model the wording of some examples: by rewriting if that is enough, or else by a lexicon of pieces."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, islice
from typing import Any, NamedTuple

from assistant.assistant import Assistant
from assistant.domain import Context, Domain
from assistant.english.questions.domain import QuestionDomain
from assistant.learning.examples import Example
from assistant.learning.learner import step
from assistant.learning.lexical.inducing import Induced, Induction, Labelled
from assistant.learning.lexical.spacing import segmenter_for
from assistant.learning.trials import trials, understood
from assistant.learning.wordings import FirstMessage, are_in_english, gives_a_name, induced_wordings, is_familiar
from assistant.parser.chart import TooComplex
from assistant.parser.lexicon import LEXICONS, WORDINGS, Entry
from assistant.parser.model import Model
from kb.progress import Progress
from kb.query.notation import NotationError
from kb.query.spelling import index_key

STRANGE = 0.15  # the share of a file that must be misread for want of words, for it to teach wording
FEWEST = 3  # examples that rewriting leaves misread, for a lexicon of pieces to be worth having
_OF_QUESTIONS = {"meaning", "meanings", "values", "same_as", "decline"}


class Taught(NamedTuple):
    wordings: list[Entry]
    lexicons: list[Induced]


def teaches_wording(assistant: Assistant, examples: Sequence[Example]) -> bool:
    """Whether they are lone questions, of which many are misread and have words that the grammars do not."""
    if any(len(each.turns) > 1 or _OF_QUESTIONS.isdisjoint(each.turns[0].label) for each in examples):
        return False
    cases = (FirstMessage(assistant, each) for each in examples if not each.turns[0].label.get("decline"))
    strange = (it for it in cases if it.parser.unknown_words(it.tokens, it.context) and not it.is_read_rightly())
    return next(islice(strange, int(STRANGE * len(examples)), None), None) is not None


def teach(assistant: Assistant, examples: Sequence[Example], model: Model, seed: int, progress: Progress) -> Taught:
    """Adds what the examples teach to `model`. The assistant reads them, and is left with the new wordings."""
    parser, context = assistant.parser, assistant.context(examples[0].now)
    examples = [each for each in examples if not each.turns[0].label.get("decline")]
    names = [each for each in examples if gives_a_name(each, context)]
    sentences = [each for each in examples if not gives_a_name(each, context)]
    wordings, misread = list[Entry](), len(sentences)
    if are_in_english(assistant, examples):
        progress("Inducing wording", 0.0)
        wordings = list(induced_wordings(cases := [FirstMessage(assistant, each) for each in examples]))
        parser.lexicon.trained += wordings
        assistant.memory.apply_wordings()
        model.add_to_part(WORDINGS, map(list, wordings))
        _favour_right_readings(assistant, sentences, model)
        misread = sum(not case.is_read_rightly() for case in cases)
    needs_a_lexicon = sentences and misread >= FEWEST
    lexicons = list(_lexicons(assistant, sentences, names, seed, progress)) if needs_a_lexicon else []
    model.add_to_part(LEXICONS, (each.stored.to_json() for each in lexicons))
    return Taught(wordings, lexicons)


def _favour_right_readings(assistant: Assistant, examples: Sequence[Example], model: Model) -> None:
    """As a user's lessons do, which leaves the weights of other subjects alone."""
    own = assistant.parser.model.weights
    for example in examples:
        for trial in trials(assistant.parser, assistant.context(example.now), example):
            is_whole = trial.gold and not trial.gold.weighty_skips() and not trial.right[0]
            for name, change in step(trial.readings, trial.right, assistant.parser.priors).items() if is_whole else ():
                model.weights[name] = own[name] = own.get(name, 0.0) + change


def _lexicons(
    assistant: Assistant, sentences: Sequence[Example], names: Sequence[Example], seed: int, progress: Progress
) -> Iterator[Induced]:
    """One for each domain of questions that the examples are about."""
    parser, context = assistant.parser, assistant.context(sentences[0].now)
    domains = [domain for domain in assistant.domains if isinstance(domain, QuestionDomain)]
    aliases: dict[str, list[str]] = {}
    for text, label, *_ in (each.turns[0] for each in names):
        name = "".join(token.word for token in parser.language.tokenize(text))
        aliases[name] = list(dict.fromkeys([*aliases.get(name, ()), index_key(label["same_as"])]))
    tokens = [parser.reworded(parser.language.tokenize(each.turns[0].text), context)[0] for each in sentences]
    segmenter = segmenter_for([token.word for some in tokens for token in some], aliases)
    progress("Reading the labels", 0.0)
    meant = [_meant(assistant, each, domains) for each in sentences]
    words = [[token.word for token in segmenter.segmented(some)] for some in tokens]
    usual = _usual_domain(context, domains, [domain for domain, _ in meant], words) if domains else None
    for domain in domains:
        labelled = [
            Labelled(said, meaning, example.turns[0].label)
            for example, said, (own, meaning) in zip(sentences, words, meant, strict=True)
            if own is domain or (own is None and domain is usual and "values" in example.turns[0].label)
        ]
        if len(labelled) >= FEWEST and (induced := Induction(domain, labelled, aliases, context).run(seed, progress)):
            yield induced


def _meant(assistant: Assistant, example: Example, domains: Sequence[QuestionDomain]) -> tuple[Domain | None, Any]:
    """By its label, or by a right reading of its rewording or else of its own text. None where it cannot be told."""
    turn, context = example.turns[0], assistant.context(example.now)
    written = turn.label.get("meaning") or next(iter(turn.label.get("meanings", ())), "")
    for domain in domains if written else ():
        with suppress(NotationError):
            return domain, assistant.read_meaning(written, domain.name)
    if turn.label.keys() == {"same_as"}:
        with suppress(TooComplex):
            reading = understood(assistant.parser, turn.label["same_as"], context)
            return (reading.domain, reading.meaning) if reading else (None, None)
    plain = turn._replace(text=turn.label.get("same_as", turn.text))
    if is_familiar(assistant.parser, plain.text, context):
        for trial in trials(assistant.parser, context, example._replace(turns=(plain,)), insist=True):
            for reading in compress(trial.readings, trial.right):
                if reading.domain in domains and ("same_as" in turn.label or not reading.omissions):
                    return reading.domain, reading.meaning
    return None, None


def _usual_domain(
    context: Context, domains: Sequence[QuestionDomain], known: Sequence[Domain | None], words: Sequence[list[str]]
) -> Domain:
    """That of the most examples whose meaning is known, or else the one that has a noun for most of what is named."""
    bearers = context.names.look_up(sorted({word for some in words for word in some}))
    kinds = Counter(thing.kind for some in bearers.values() for thing, _ in some)

    def named(domain: QuestionDomain) -> int:
        return sum(kinds[kind] for kind in {kind for noun in domain.vocabulary.nouns for kind in noun.kind.kinds or ()})

    return max(domains, key=lambda domain: (known.count(domain), named(domain)))
