"""Where a conversation stands. Each turn makes a new state, so undoing one is going back to the last."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from assistant.dialog.moves import Choose, Confirm, Move
from assistant.dialog.reply import Reply
from assistant.domain import Answer, Domain, Need
from assistant.settings import Settings
from kb.algebra import Set


class Asking(NamedTuple):
    """A slot that a domain's latest meaning waits for."""

    domain: Domain
    need: Need


@dataclass(frozen=True)
class State:
    settings: Settings
    previous: Mapping[str, Any] = field(default_factory=dict)  # each domain's latest meaning
    topic: str | None = None
    focus: tuple[Set, ...] = ()
    doubt: Choose | Confirm | None = None  # an open question about what a message meant
    asking: Asking | None = None  # waits behind `doubt`
    times_asked: int = 0  # the open question, without its being answered
    taken: Move | None = None  # how the last message to be acted on was read
    heard: Move | None = None  # how the last message was read, whatever came of it
    answer: Answer | None = None  # the last one given
    reply: Reply | None = None  # the last one given
