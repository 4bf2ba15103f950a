"""Where a conversation stands. Each turn makes a new state, so undoing one is going back to the last."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.dialog.moves import Choose, Confirm, Move
from assistant.dialog.reply import Reply
from assistant.domain import Answer, Domain, Need
from assistant.settings import Settings
from kb.query.algebra import Set

if TYPE_CHECKING:
    from assistant.learning.study import Study

MAX_VALUES_KEPT = 300


class Asking(NamedTuple):
    """A slot that a domain's latest meaning waits for."""

    domain: Domain
    need: Need


class State(Struct, frozen=True):
    settings: Settings
    previous: Mapping[str, Any] = field(default_factory=dict)  # each domain's latest meaning
    topic: str | None = None
    focus: tuple[Set, ...] = ()
    doubt: Choose | Confirm | None = None  # an open question about what a message meant
    asking: Asking | None = None  # waits behind `doubt`
    times_asked: int = 0  # the open question, without its being answered
    taken: Move | None = None  # how the last message to be acted on was read
    heard: Move | None = None  # how the last message was read, whatever came of it
    recent: tuple[Move, ...] = ()  # how the last few messages were first read, the latest first
    confidence: float = 1.0  # in the latest meaning
    answer: Answer | None = None  # the last one given
    reply: Reply | None = None  # the last one given
    caveats: frozenset[str] = frozenset()  # those already said
    study: "Study | None" = None  # what the learner keeps of the request under way
    abridged_reply: Reply | None = None  # `reply`, for as long as it is one that has lost its list

    def abridged(self) -> "State":
        """Fit to be kept: a long list takes megabytes, and each open conversation keeps many states."""
        if not (self.answer and self.reply and len(self.answer.values or ()) > MAX_VALUES_KEPT):
            return self
        answer = replace(self.answer, values=None, table=None, fields={})
        reply = replace(self.reply, values=(self.reply.values or [])[:1], table=None, headline=None, fields={})
        return replace(self, answer=answer, reply=reply, abridged_reply=reply)

    @property
    def is_waiting(self) -> bool:
        return bool(self.doubt or self.asking)
