"""`whichway chat` and `whichway ask`."""

import argparse
import os
import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING

from msgspec.structs import replace

from assistant.encoder.files import folder_in
from assistant.interfaces.cli.encoder import prepare
from assistant.interfaces.cli.options import (
    HISTORY_FILE,
    Commands,
    add_assistant_options,
    add_command,
    add_database_option,
    add_terms_option,
    clock,
    open_assistant,
    own_folder,
)
from assistant.learning import LOG_FILE
from assistant.settings import Settings, default_home, load_settings, locale_settings

if TYPE_CHECKING:
    from assistant.assistant import Assistant
    from assistant.conversation import Conversation
    from assistant.interfaces.chat.chat import Chat

EXIT_STATUS = {"answer": 0, "acknowledge": 0, "decline": 1, "error": 2, "clarify": 3}


def register(commands: Commands) -> None:
    chat = add_command(commands, "chat", run_chat, "hold a conversation (the default)")
    chat.add_argument("--json", action="store_true", help="read one JSON request a line, and write one reply a line")
    statuses = "Exit status: 0 answered, 1 declined, 2 an error, 3 a question is open."
    ask = add_command(commands, "ask", run_ask, "reply to one message", statuses)
    ask.add_argument("words", nargs="+", metavar="MESSAGE", help="the message; quotes are optional")
    ask.add_argument("--json", action="store_true", help="print the reply as JSON")
    for parser in (chat, ask):
        add_assistant_options(parser)
        add_database_option(parser)
        add_terms_option(parser)
        parser.add_argument("--no-learn", dest="learn", action="store_false", help="log nothing and learn nothing")
        parser.add_argument("--never-ask", action="store_true", help="take the best reading instead of asking")
        parser.add_argument("--now", type=clock, metavar="TIME", help="fix the clock, as in 2027-01-04T09:00")


def run_chat(arguments: argparse.Namespace) -> int:
    arguments.kb = prepare(arguments)  # a first run shows its progress before the prompt does
    with ExitStack() as stack:
        _hold_chat(arguments, stack)
    return 0


def _hold_chat(arguments: argparse.Namespace, stack: ExitStack) -> None:
    if arguments.json:
        assistant = _open(arguments, stack, warm=True)
        from assistant.interfaces.cli.protocol import Server

        def new_conversation(session: str | None) -> "Conversation":
            """The settings are read each time, since the user may have erased some. Saved meanings are theirs alone."""
            settings = load_settings(assistant.home, Settings())
            settings = settings if session is None else replace(settings, saved={})
            conversation = assistant.conversation(settings, session=session, never_ask=arguments.never_ask)
            conversation.keeps_settings = False
            return conversation

        load_settings(assistant.home, Settings())  # a damaged file is reported now
        server = Server(new_conversation, arguments.now)
        _announce_log(arguments)
        server.serve(sys.stdin.buffer, sys.stdout.buffer)
    elif sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown"):
        from assistant.interfaces.terminal.prompt import Terminal

        folder_in(default_home())  # what is wrong with the encoder is said now, and not over the prompt
        opened = _open_chat(arguments, stack, warm=True) if arguments.db else None  # its progress precedes the prompt
        _announce_log(arguments)
        history = own_folder(arguments) / HISTORY_FILE if arguments.learn else None
        Terminal((lambda: opened) if opened else lambda: _open_chat(arguments, stack, warm=True), history).run()
    else:
        from assistant.interfaces.terminal.plain import converse

        chat = _open_chat(arguments, stack)
        _announce_log(arguments)
        converse(chat)


def run_ask(arguments: argparse.Namespace) -> int:
    arguments.kb = prepare(arguments)
    with ExitStack() as stack:
        return _reply_once(arguments, _open_chat(arguments, stack))


def _reply_once(arguments: argparse.Namespace, chat: "Chat") -> int:
    _announce_log(arguments)
    reply = chat.say(" ".join(arguments.words).encode(errors="replace").decode())
    if arguments.json:
        from assistant.interfaces.cli.protocol import encode

        sys.stdout.buffer.write(encode(reply))
    elif sys.stdout.isatty():
        from assistant.interfaces.terminal.screen import Screen

        Screen(is_chat=False).show(reply, chat.conversation.state)
    else:
        from assistant.interfaces.terminal.plain import print_reply

        print_reply(reply)
    return EXIT_STATUS[reply.act]


def _announce_log(arguments: argparse.Namespace) -> None:
    """Until the first message has made the log."""
    if arguments.learn and not (path := own_folder(arguments) / LOG_FILE).exists():
        erasing = f"`whichway forget --all`{' with the same --db' * bool(arguments.db)}"
        advice = f"--no-learn turns that off, and {erasing} erases it."
        print(f"Whichway learns from what you say, and logs it in {path}. {advice}", file=sys.stderr)


def _open(arguments: argparse.Namespace, stack: ExitStack, *, warm: bool) -> "Assistant":
    assistant = open_assistant(arguments, learn=arguments.learn, warm=warm)
    if arguments.db:
        stack.callback(assistant.close)  # which keeps what was worked out about the database, for the next start
    return assistant


def _open_chat(arguments: argparse.Namespace, stack: ExitStack, *, warm: bool = False) -> "Chat":
    """A program, which asks for JSON, gets the same replies in any locale and leaves the settings as they are."""
    assistant = _open(arguments, stack, warm=warm)
    from assistant.interfaces.chat.chat import Chat  # only now, so that the bulk of the imports are lasting objects

    settings = load_settings(assistant.home, Settings() if arguments.json else locale_settings())
    conversation = assistant.conversation(settings, never_ask=arguments.never_ask)
    conversation.keeps_settings = arguments.learn and not arguments.json
    return Chat(conversation, now=arguments.now, keeps_settings=conversation.keeps_settings)
