"""`whichway chat` and `whichway ask`."""

import argparse
import sys

from assistant.cli.options import Commands, add_assistant_options, add_command, clock, open_assistant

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
        parser.add_argument("--no-learn", dest="learn", action="store_false", help="log nothing and learn nothing")
        parser.add_argument("--never-ask", action="store_true", help="take the best reading instead of asking")
        parser.add_argument("--now", type=clock, metavar="TIME", help="fix the clock, as in 2027-01-04T09:00")


def run_chat(arguments: argparse.Namespace) -> int:
    from assistant.cli.protocol import Server

    assistant = open_assistant(arguments)
    server = Server(lambda: assistant.conversation(never_ask=arguments.never_ask), arguments.now)
    server.serve(sys.stdin.buffer, sys.stdout.buffer)
    return 0


def run_ask(arguments: argparse.Namespace) -> int:
    from assistant.cli.protocol import encode

    conversation = open_assistant(arguments).conversation(never_ask=arguments.never_ask)
    reply = conversation.say(" ".join(arguments.words), arguments.now)
    if arguments.json:
        sys.stdout.buffer.write(encode(reply))
    else:
        print(reply.text)
    return EXIT_STATUS[reply.act]
