"""Replies as plain text, for pipes and files. Nothing is cut, and the cells of a table are separated by tabs."""

import io
import re
import sys

from assistant.dialog.reply import Reply
from assistant.faults import printable
from assistant.interfaces.chat.chat import Chat
from assistant.text_files import lines_within
from kb.allocator import Trimmer

MAX_LINE = 65_536  # characters that are read of one

_WORD = re.compile(r"\w+")


def read_as(reply: Reply) -> str:
    """How an answered message was read, unless the answer says all of that itself."""
    if reply.act not in ("answer", "decline") or not reply.paraphrase or reply.fields.get("restates"):
        return ""
    said = {"a", "an", "the", *_WORD.findall((reply.headline or reply.text).lower())}
    return "" if said.issuperset(_WORD.findall(reply.paraphrase.lower())) else f"Read as: {reply.paraphrase}"


def print_reply(reply: Reply) -> None:
    lines = [printable(reply.text)]
    if reply.headline and reply.table:
        rows = [reply.table.columns, *reply.table.rows] if any(reply.table.columns) else reply.table.rows
        lines = [
            printable(reply.headline),
            *("\t".join(map(printable, row)) for row in rows),
            printable(reply.footnote),
        ]
    print("\n".join(filter(None, (*lines, printable(read_as(reply))))), flush=True)


def converse(chat: Chat) -> None:
    """Reads standard input to its end, with a prompt only for a person at a terminal that can do no better."""
    prompt = "> " if sys.stdin.isatty() and sys.stdout.isatty() else ""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(newline=None)  # any line endings
    trimmer = Trimmer()
    print(prompt, end="", flush=True)
    for line in lines_within(sys.stdin, MAX_LINE):
        if len(line) > MAX_LINE:
            print_reply(Reply("error", f"That line is over the limit of {MAX_LINE:,} characters."))
        elif said := line.removeprefix("\ufeff").strip():
            print_reply(chat.say(said))
        if chat.is_over:
            return
        print(prompt, end="", flush=True)
        trimmer.trim_if_due()
