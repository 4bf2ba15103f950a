"""The reply to a message that has no reading to take."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from assistant.dialog.message import Message, Ranking
from assistant.dialog.reply import Reply
from assistant.dialog.state import State
from assistant.english import replies
from assistant.english.acts import is_command
from assistant.english.replies import joined
from assistant.parser.language import Named
from assistant.parser.parser import Parser
from assistant.parser.rules import EMPTY_ANSWER
from assistant.parser.search import QUICK

MAX_SUGGESTIONS = 3


def decline(ranking: Ranking, state: State, parser: Parser, *, is_refused: bool) -> Reply:
    """Which words stood in the way, and the nearest things that can be done.

    `is_refused` tells that the user has just called the last answer wrong.
    """
    message, confidence = ranking.message, ranking.best.probability
    if message.was_refused or message.questions:
        had_facts = is_refused and state.reply and state.reply.values
        found = list(state.answer.sources()) if had_facts and state.answer else []
        return Reply("decline", joined(replies.NO_OTHER_READING, replies.sources(found) if found else ""))
    if parser.standalone:
        return Reply("decline", parser.standalone.decline(message.tokens, message.context), confidence=confidence)
    tokens, named = message.tokens, set().union(*parser.exact_names(message.tokens, message.context))
    unknown = {
        tokens[at].word: message.quoted(at, at + 1)
        for at in parser.unknown_words(tokens, message.context)
        if (at not in named or tokens[at].word in parser.language.frequencies) and not is_command(tokens[at : at + 1])
    }
    nearest = "" if state.is_waiting else replies.to_try(list(islice(_suggestions(message, parser), MAX_SUGGESTIONS)))
    return Reply("decline", joined(replies.decline(unknown), nearest), confidence=confidence)


def _suggestions(message: Message, parser: Parser) -> Iterator[str]:
    """About the thing that the message surely names, or else from the domain that knows most of its words."""
    spans = [span for span in parser.find_names(message.tokens, message.context) if span.sure]
    longest = max((span.end - span.start for span in spans), default=0)  # "Lake Chad" is not about Chad
    things = [it.meaning.best for it in spans if isinstance(it.meaning, Named) and it.end - it.start == longest]
    words = {token.word for token in message.tokens} - parser.language.function_words
    known = {domain: len(words & composer.grammar.words) for domain, composer in parser.composers.items()}
    domains = sorted(known, key=known.__getitem__, reverse=True)
    about = [list(domain.suggestions(max(things, key=lambda thing: thing.fame))) for domain in domains if things]
    about = [list(islice((it for it in some if _is_answered(it, message, parser)), MAX_SUGGESTIONS)) for some in about]
    samples = [domain.samples[message.number % len(domain.samples) :][:1] for domain in domains if domain.samples]
    return filter(None, chain.from_iterable(zip_longest(*(about if any(about) else samples))))


def _is_answered(text: str, message: Message, parser: Parser) -> bool:
    best = parser.read(parser.language.tokenize(text), message.context.afresh(), QUICK._replace(reads=False))[0]
    return best.domain is not None and EMPTY_ANSWER not in best.notes
