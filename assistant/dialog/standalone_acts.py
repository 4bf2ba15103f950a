"""Which dialog acts are left beside a standalone domain, whose questions and follow-ups sound like many of them."""

from collections.abc import Iterator

from assistant.dialog.message import Message
from assistant.dialog.state import State
from assistant.english.acts import POLITENESS, ActPhrase, Command, Defining, Marker, act_phrases
from assistant.parser.tokens import Token
from assistant.standalone import Standalone

_ANSWERS = (Command.NONE, Command.ALL, Command.SKIP, Command.ANY)  # unasked, "all of them" is a follow-up
_TAKEN_AS_IT_STANDS = (Command.YES, Command.NO, Command.OK, Command.REMARK)


def standalone_phrases(domain: Standalone, message: Message, state: State) -> Iterator[ActPhrase]:
    for act, end in act_phrases(message.text, message.tokens):
        said = [token.word for token in message.tokens[:end] if token.word not in POLITENESS]
        if isinstance(act, Defining):
            if _defines(domain, message.tokens, end):
                yield ActPhrase(act._replace(is_marked=True), end)
        elif isinstance(act, Marker):
            yield from [ActPhrase(act, end)] * (act is Marker.ASIDE)  # a correction is a follow-up
        elif act in (Command.DISPUTE, Command.CONTRADICT):  # "how old is the manager" disputes nothing
            yield from [ActPhrase(Command.WHY, end)] * ("you" in said)
        elif act in _ANSWERS:
            yield from [ActPhrase(act, end)] * bool(state.doubt)
        elif act is Command.CANCEL and len(said) > 2 and not state.doubt:  # "cancel the filter"
            continue
        elif act in _TAKEN_AS_IT_STANDS or len(said) > 2 or not all(map(domain.owns_word, said)):
            yield ActPhrase(act, end)


def is_a_definition(domain: Standalone, text: str, tokens: list[Token]) -> bool:
    return any(isinstance(act, Defining) and _defines(domain, tokens, end) for act, end in act_phrases(text, tokens))


def _defines(domain: Standalone, tokens: list[Token], end: int) -> bool:
    """A table may have a column of "means", and "..., which means" only explains."""
    is_a_column = tokens[end - 1].word == "means" and domain.owns_word("means")
    return not is_a_column and tokens[end - 2].word not in ("which", "that", "this", "it")
