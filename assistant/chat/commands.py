"""The slash commands. This one table feeds dispatch, help and completion."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from assistant.dialog.reply import Reply
from assistant.faults import InputError

if TYPE_CHECKING:
    from assistant.chat.chat import Chat


class SlashCommand(NamedTuple):
    name: str
    run: Callable[["Chat", str, datetime], Reply]  # is given what follows the name, and the clock
    summary: str
    takes: str = ""
    is_replayable: bool = True


def find_command(line: str) -> tuple[SlashCommand, str] | None:
    """The command on that line and its argument, or None for a message ("/ 2" goes on with a sum)."""
    if not (found := re.fullmatch(r"/([a-z]+) ?(.*)", line, re.IGNORECASE)):
        return None
    for command in COMMANDS:
        if command.name == found[1].lower():
            return command, found[2]
    raise InputError(f"There is no command /{found[1]}. /help lists them.")


def _undo(chat: "Chat", _: str, now: datetime) -> Reply:
    return chat.conversation.undo()


def _new(chat: "Chat", _: str, now: datetime) -> Reply:
    return chat.conversation.say("start over", now)


COMMANDS = (
    SlashCommand("undo", _undo, "take back the last message"),
    SlashCommand("new", _new, "start a new conversation"),
)
