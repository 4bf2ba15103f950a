"""Completes commands, their arguments, names and the domains' own words."""

import re
from collections import Counter
from collections.abc import Iterator

from prompt_toolkit.completion import Completion

from assistant.faults import printable
from assistant.interfaces.chat.chat import Chat
from assistant.interfaces.chat.commands import COMMANDS
from kb.query.spelling import name_key

MAX_NAME_WORDS = 4
FEWEST_LETTERS = 2


def completions(chat: Chat, typed: str) -> Iterator[Completion]:
    if not typed.startswith("/") and (standalone := chat.conversation.parser.standalone):
        for text, replaced, what in standalone.completions(typed):
            yield Completion(printable(text), -replaced, display_meta=printable(what))
        return
    if not typed.startswith("/"):
        yield from sorted([*_words(chat, typed), *_names(chat, typed)], key=lambda found: found.start_position)
        return
    *words, last = typed[1:].lower().split(" ")
    for command in COMMANDS:
        if not words and command.name.startswith(last):
            yield Completion(f"/{command.name}", -len(typed), display_meta=command.summary)
        elif words and words[0] == command.name:
            options = command.completions(chat, words[1:])
            yield from (Completion(option, -len(last)) for option in options if option.startswith(last))


def _words(chat: Chat, typed: str) -> Iterator[Completion]:
    last = typed.rpartition(" ")[2].lower()
    known = {word for domain in chat.conversation.parser.domains for word in domain.key_words}
    if len(last) >= FEWEST_LETTERS:
        yield from (Completion(word, -len(last)) for word in sorted(known) if word.startswith(last))


def _names(chat: Chat, typed: str) -> Iterator[Completion]:
    """From the longest run of last words that starts a name, so that "new yo" is not completed as "yo"."""
    for word in list(re.finditer(r"\w\S*", typed))[-MAX_NAME_WORDS:]:
        begun = typed[word.start() :]
        key = name_key(begun) + " " * begun.endswith(" ")
        if len(key) >= FEWEST_LETTERS and (things := chat.context().names.starting_with(key)):
            bearers = Counter(thing.name for thing in things)
            for thing in things:
                name = printable(thing.full_name if bearers[thing.name] > 1 else thing.name)
                where = f", {thing.region}" if thing.region and bearers[thing.name] == 1 else ""
                yield Completion(name, -len(begun), display_meta=printable(thing.kind + where))
            return
