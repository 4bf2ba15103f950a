"""What the slash commands work on: a conversation, its clock, and a record of what was said."""

from collections import deque
from datetime import datetime
from typing import NamedTuple

from assistant.conversation import Conversation
from assistant.dialog.reply import Reply
from assistant.domain import Context, Form

MAX_HISTORY = 10_000  # exchanges, which make a transcript that is still short enough to replay


class Said(NamedTuple):
    """An exchange of a chat."""

    message: str
    now: datetime
    reply: str  # the text alone, since a long list's values take megabytes


class ChatState:
    def __init__(
        self,
        conversation: Conversation,
        *,
        now: datetime | None = None,
        is_live: bool = True,
        keeps_settings: bool = False,
    ) -> None:
        """`now` fixes the clock. A chat that is not live, such as a replay, refuses the commands that write files."""
        self.conversation, self.fixed_clock = conversation, now
        self.is_live, self.keeps_settings = is_live, keeps_settings
        conversation.may_write = is_live and keeps_settings
        conversation.rehearses |= not is_live
        self.first_settings = conversation.state.settings
        self.history: deque[Said] = deque(maxlen=MAX_HISTORY)
        self.last_answer: Reply | None = None
        self.last_answer_at = 0  # the number of its message
        self.is_over = False

    def now(self) -> datetime:
        """To the minute, as a transcript holds it."""
        return self.fixed_clock or datetime.now().astimezone().replace(second=0, microsecond=0)

    def context(self) -> Context:
        """That of the next message."""
        return self.conversation.context(self.now())

    def status(self) -> str:
        context = self.context()
        if standalone := self.conversation.parser.standalone:
            return standalone.status(context)
        forms = (domain for domain in self.conversation.parser.domains if isinstance(domain, Form))
        shown = (form.status(context.previous[form.name], context) for form in forms if form.name in context.previous)
        return "; ".join(filter(None, shown))
