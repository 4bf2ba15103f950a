"""A conversation: the one object that the terminal, the JSON protocol, replays and programs all talk to."""

from collections import deque
from datetime import datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from assistant.dialog.commands import Command, command_in
from assistant.dialog.reply import Reply
from assistant.dialog.speaker import Speaker
from assistant.dialog.state import State
from assistant.english.annotators.dates import YEARS
from assistant.english.tokens import tokenize
from assistant.learning.log import LogError
from assistant.learning.tutor import Tutor
from assistant.parser.chart import TooComplex
from assistant.settings import Settings
from kb.query.store import QueryTooLarge

if TYPE_CHECKING:
    from assistant.assistant import Assistant

MAX_CHARACTERS = 2_000
MAX_UNDO = 50


class Conversation:
    def __init__(self, assistant: "Assistant", settings: Settings, *, never_ask: bool = False) -> None:
        self.assistant, self.never_ask = assistant, never_ask
        self.state = State(settings)
        self._tutor = Tutor(assistant.memory)
        self._earlier: deque[State] = deque(maxlen=MAX_UNDO)

    def say(self, text: str, now: datetime | None = None) -> Reply:
        """The reply to one message. `now` is the user's clock; with no time zone it is taken as local."""
        now = now or datetime.now().astimezone()
        if len(text) > MAX_CHARACTERS:
            return Reply("error", f"That message has {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
        if now.year not in YEARS:
            return Reply("error", f"The clock must be between the years {YEARS[0]} and {YEARS[-1]}.")
        tokens = tokenize(text)
        if command_in(tokens) is Command.UNDO:
            return self.undo()
        try:
            speaker = Speaker(self.assistant.parser, self.assistant.context(now), self.never_ask)
            state = self._tutor.take_turn(speaker, self.state, text, tokens)
        except (TooComplex, QueryTooLarge, RecursionError):
            return Reply("error", "That is too involved for me to work out. Try it in smaller steps.")
        if state is not self.state:
            self._earlier.append(self.state)
            self.state = state.abridged()
        assert state.reply is not None
        return state.reply

    def change_settings(self, settings: Settings) -> None:
        """Like a message, this can be undone."""
        self._earlier.append(self.state)
        self.state = replace(self.state, settings=settings)

    def undo(self) -> Reply:
        """Take back the last message."""
        if not self._earlier:
            return Reply("acknowledge", "There is nothing to undo.")
        try:
            self._tutor.undo(self.state, self._earlier[-1])
        except LogError as fault:
            return Reply("error", f"That cannot be undone yet. {fault}")
        self.state = self._earlier.pop()
        if (reply := self.state.reply) and reply.act == "clarify":
            return replace(reply, text=f"Undone. {reply.text}")
        return Reply("acknowledge", "Undone.")
