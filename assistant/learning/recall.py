"""Brings back an earlier request for a phrase such as "my last one", even from an earlier run."""

from typing import NamedTuple

from msgspec.structs import replace

from assistant.dialog.commands import command_in
from assistant.dialog.hearing import Hearing, Rival
from assistant.dialog.moves import Take
from assistant.dialog.speaker import Speaker
from assistant.dialog.state import State
from assistant.domain import Domain
from assistant.english.annotators.units import UNITS
from assistant.english.tokens import Token, tokenize
from assistant.english.words import FUNCTION_WORDS, words
from assistant.parser.reading import Reading

_IDLE = FUNCTION_WORDS | words("again back bring recall remind repeat")


class Recall(NamedTuple):
    domain: Domain
    phrase: str
    rest: list[Token]  # the message's other words


def recall_in(tokens: list[Token], speaker: Speaker) -> Recall | None:
    said = f" {' '.join([token.word for token in tokens])} "
    for domain in speaker.parser.grammars:
        for phrase in domain.recalled_by:
            if (at := said.find(f" {phrase} ")) >= 0:
                start = said.count(" ", 0, at)
                return Recall(domain, phrase, tokens[:start] + tokens[start + len(phrase.split()) :])
    return None


def bring_back(speaker: Speaker, state: State, text: str, recall: Recall, written: str, paraphrase: str) -> State:
    """Take up the request that was `written` in notation, and hear the rest of the message as a change to it."""
    from kb.query.notation import NotationError, read_notation

    domain, context = recall.domain, replace(speaker.context, settings=state.settings)
    hearing = Hearing(paraphrase, tokenize(paraphrase), context)
    try:
        meaning = read_notation(written, [*domain.symbols, *UNITS.values()], context.names.things)
    except NotationError:  # an upgrade has changed the meanings, but the words still serve
        state = speaker.hear(state, hearing)
    else:
        reading = Reading(domain, meaning, 0.0, outcome=domain.outcome(meaning, context), probability=1.0)
        state = speaker.act_on(replace(state, doubt=None), Take(hearing, [reading], Rival(reading, 1.0)))
    if command_in(recall.rest) or all(token.word in _IDLE for token in recall.rest):
        return state
    return speaker.hear(state, Hearing(text, recall.rest, speaker.context_of(state)))
