"""Which dialog acts are left beside a standalone domain, whose questions and follow-ups sound like many of them."""

from collections.abc import Iterator

from assistant.dialog.message import Message
from assistant.dialog.state import State
from assistant.english.acts import POLITENESS, ActPhrase, Command, Defining, Marker, act_phrases
from assistant.parser.tokens import Token
from assistant.standalone import Standalone

_ANSWERS = (Command.NONE, Command.ALL, Command.SKIP, Command.ANY)  # unasked, "all of them" is a follow-up
_FEW_WORDS = 2  # which may as well be the names of tables or columns
_TAKEN_AS_IT_STANDS = (Command.YES, Command.NO, Command.OK, Command.REMARK)


def standalone_phrases(domain: Standalone, message: Message, state: State) -> Iterator[ActPhrase]:
    for act, end in act_phrases(message.text, message.tokens):
        said = [token.word for token in message.tokens[:end] if token.word not in POLITENESS]
        if isinstance(act, Defining):
            act, is_kept = act._replace(is_marked=True), _defines(domain, message.tokens, end)
        elif isinstance(act, Marker):
            is_kept = act is Marker.ASIDE  # a correction is a follow-up
        elif act in (Command.DISPUTE, Command.CONTRADICT):  # "how old is the manager" disputes nothing
            act, is_kept = Command.WHY, "you" in said
        elif act in _ANSWERS or (act is Command.CANCEL and len(said) > _FEW_WORDS):  # "cancel the filter"
            is_kept = state.doubt is not None
        else:
            is_kept = act in _TAKEN_AS_IT_STANDS or len(said) > _FEW_WORDS or not all(map(domain.owns_word, said))
        if is_kept:
            yield ActPhrase(act, end)


def is_a_definition(domain: Standalone, text: str, tokens: list[Token]) -> bool:
    return any(isinstance(act, Defining) and _defines(domain, tokens, end) for act, end in act_phrases(text, tokens))


def _defines(domain: Standalone, tokens: list[Token], end: int) -> bool:
    """A table may have a column of "means", and "..., which means" only explains."""
    is_a_column = tokens[end - 1].word == "means" and domain.owns_word("means")
    return not is_a_column and tokens[end - 2].word not in ("which", "that", "this", "it")
