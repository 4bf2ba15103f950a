"""Sends each line to its slash command, or else to the conversation."""

import re

from msgspec.structs import replace

from assistant.dialog.reply import Reply
from assistant.english.tokens import on_one_line
from assistant.faults import InputError, explain
from assistant.interfaces.chat.state import ChatState, Said
from assistant.settings import save_settings

_COMMAND = r"/([A-Za-z]+) ?(.*)"  # "/ 2" is a message, which goes on with a sum


class Chat(ChatState):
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
            self.history.append(Said(line, now, self._as_replayed(reply)))
        if reply.export_now and self.is_live:
            from assistant.interfaces.chat.saving import export_as_asked

            reply = export_as_asked(self, reply)
        self._note_answer(reply)
        if self.keeps_settings and (after := self.conversation.state.settings) != before:
            try:
                save_settings(self.context().home, before, after)
            except (OSError, InputError) as error:
                return replace(reply, text=f"{reply.text} That lasts for this chat only. {explain(error)}")
        return reply

    def _as_replayed(self, reply: Reply) -> str:
        """With wildcards for what a replay will not say: it is offered no downloads, and runs no actions."""
        text, offer = reply.text, self.conversation.state.offer
        if offer and self.conversation.may_write and reply.act == "answer":
            text = text.replace(offer.question, "...")
        return text.replace(f" {reply.effect}", " ...", 1) if reply.effect else text

    def _note_answer(self, reply: Reply) -> None:
        """For `/export`, which must not write an answer that has been undone."""
        state = self.conversation.state
        if reply.act == "answer":
            self.last_answer, self.last_answer_at = reply, state.messages
        elif state.messages < self.last_answer_at:
            is_at_hand = state.reply and state.reply.act == "answer" and not state.is_abridged
            self.last_answer, self.last_answer_at = state.reply if is_at_hand else None, state.messages
