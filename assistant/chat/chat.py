"""A conversation together with its slash commands and a record of what was said."""

from datetime import datetime

from assistant.chat.commands import find_command
from assistant.chat.transcript import Said
from assistant.dialog.conversation import Conversation
from assistant.dialog.reply import Reply
from assistant.faults import InputError, explain


class Chat:
    def __init__(self, conversation: Conversation, *, is_live: bool = True) -> None:
        """A chat that is not live, such as a replay, refuses the commands that write files."""
        self.conversation, self.is_live = conversation, is_live
        self.first_settings = conversation.state.settings
        self.history: list[Said] = []
        self.is_over = False

    def say(self, line: str, now: datetime) -> Reply:
        """The reply to a message or a command. It never raises."""
        line, is_recorded = " ".join(line.split()), True
        try:
            if found := find_command(line):
                command, argument = found
                is_recorded = command.is_replayable
                if not (self.is_live or command.is_replayable):
                    raise InputError(f"/{command.name} works only in a live chat.")
                reply = command.run(self, argument, now)
            else:
                reply = self.conversation.say(line, now)
        except Exception as error:
            reply = Reply("error", explain(error))
        if is_recorded:
            self.history.append(Said(line, now, reply))
        return reply
