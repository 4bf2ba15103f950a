"""A conversation together with its slash commands and a record of what was said."""

import re
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from assistant.conversation import Conversation
from assistant.dialog.reply import Reply
from assistant.domain import Context, Form
from assistant.english.tokens import on_one_line
from assistant.faults import InputError, explain
from assistant.settings import save_settings

_COMMAND = r"/([A-Za-z]+) ?(.*)"  # "/ 2" is a message, which goes on with a sum


class Said(NamedTuple):
    """An exchange of a chat."""

    message: str
    now: datetime
    reply: str  # the text alone, since a long list's values take megabytes


class Chat:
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
        self.first_settings = conversation.state.settings
        self.history: list[Said] = []
        self.last_answer: Reply | None = None
        self.is_over = False

    def now(self) -> datetime:
        """To the minute, as a transcript holds it."""
        return self.fixed_clock or datetime.now().astimezone().replace(second=0, microsecond=0)

    def context(self) -> Context:
        """That of the next message."""
        return self.conversation.context(self.now())

    def status(self) -> str:
        context = self.context()
        forms = (domain for domain in self.conversation.parser.domains if isinstance(domain, Form))
        shown = (form.status(context.previous[form.name], context) for form in forms if form.name in context.previous)
        return "; ".join(filter(None, shown))

    def say(self, line: str) -> Reply:
        """The reply to a message or a command. A fault becomes an `error` reply."""
        line, now, is_recorded = on_one_line(line), self.now(), True
        self.conversation.catch_up()
        before = self.conversation.state.settings
        try:
            if found := line.startswith("/") and re.fullmatch(_COMMAND, line):
                from assistant.interfaces.chat.commands import find_command  # most runs need none of them

                command, argument = find_command(found[1]), found[2]
                if argument and not command.takes:
                    raise InputError(f"/{command.name} takes nothing after it.")
                is_recorded = command.is_recorded
                if command.writes and not self.is_live:
                    raise InputError(f"/{command.name} works only in a live chat.")
                reply = command.run(self, argument)
            else:
                reply = self.conversation.say(line, now)
        except Exception as error:
            reply = Reply("error", explain(error))
        if is_recorded:
            self.history.append(Said(line, now, reply.text))
        if reply.export_now and self.is_live:
            from assistant.interfaces.chat.saving import export_as_asked

            reply = export_as_asked(self, reply)
        if reply.act == "answer":
            self.last_answer = reply
        if self.keeps_settings and (after := self.conversation.state.settings) != before:
            try:
                save_settings(self.context().home, before, after)
            except (OSError, InputError) as error:
                return replace(reply, text=f"{reply.text} That lasts for this chat only. {explain(error)}")
        return reply
