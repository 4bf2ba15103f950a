"""The slash commands. This one table feeds dispatch, help and completion."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from assistant.dialog.reply import Reply
from assistant.domain import Form, Table
from assistant.english import replies
from assistant.faults import InputError
from assistant.interfaces.chat import saving
from assistant.interfaces.chat.state import ChatState
from assistant.learning import terms
from assistant.settings import CHOICES, setting_name

UNSET = "none"
MAX_QUOTED = 20  # characters of an unknown name
NO_MORE = Reply("acknowledge", "There is no more to show.")  # a screen that has cut a table shows the rest instead


class SlashCommand(NamedTuple):
    name: str
    run: Callable[[ChatState, str], Reply]  # is given what follows the name
    summary: str
    takes: str = ""
    is_recorded: bool = False  # it changes the conversation, so a saved transcript needs it
    writes: bool = False
    completions: Callable[[ChatState, list[str]], Iterable[str]] = lambda chat, words: ()  # what may follow those words


def find_command(name: str) -> SlashCommand:
    for command in COMMANDS:
        if command.name == name.lower():
            return command
    raise InputError(f"There is no command /{name[:MAX_QUOTED]}. /help lists them.")


def _listing(headline: str, rows: list[tuple[str, str]], footnote: str = "") -> Reply:
    text = " ".join(filter(None, (headline, *(f"{name}: {what}." for name, what in rows), footnote)))
    return Reply("acknowledge", text, headline=headline, table=Table(("", ""), rows), footnote=footnote)


def _help(chat: ChatState, _: str) -> Reply:
    rows = [(f"/{command.name} {command.takes}".strip(), command.summary) for command in COMMANDS]
    return _listing(replies.help_text(chat.conversation.parser.domains), rows)


def _why(chat: ChatState, _: str) -> Reply:
    return Reply("acknowledge", chat.conversation.explain())


def _undo(chat: ChatState, _: str) -> Reply:
    return chat.conversation.undo(chat.now())


def _new(chat: ChatState, _: str) -> Reply:
    return chat.conversation.say("start over", chat.now())


def _more(chat: ChatState, _: str) -> Reply:
    return NO_MORE


def _quit(chat: ChatState, _: str) -> Reply:
    chat.is_over = True
    return Reply("acknowledge", replies.GOODBYE)


def _terms(chat: ChatState, argument: str) -> Reply:
    memory, (action, _, rest) = chat.conversation.memory, argument.partition(" ")
    if not chat.conversation.parser.standalone:
        raise InputError("/terms works with --db. Here, `whichway learned` lists what you have taught.")
    if not action:
        return terms.list_terms(memory)
    if action.lower() == "forget" and rest:
        return terms.forget_term(rest, memory)
    if action.lower() != "save":
        raise InputError("Give /terms alone, /terms forget TERM, or /terms save [FILE].")
    if not chat.is_live:
        raise InputError("/terms save works only in a live chat.")
    if not (path := Path(rest.strip("\"'")).expanduser().resolve() if rest else memory.terms_file):
        raise InputError("This database has no file beside it. Name one, as in /terms save shop.terms.txt.")
    return terms.save_terms(path, memory, chat.context())


def _named_settings(chat: ChatState) -> dict[str, str]:
    forms = (domain for domain in chat.conversation.parser.domains if isinstance(domain, Form))
    return {name: says for form in forms for name, says in form.named_settings.items()}


def _set(chat: ChatState, argument: str) -> Reply:
    name, _, value = argument.partition(" ")
    name, settings, named = setting_name(name), chat.conversation.state.settings, _named_settings(chat)
    if not name:
        return _settings(chat)
    if name in settings.places and value.lower() == UNSET:
        kept = {label: key for label, key in settings.places.items() if label != name}
        chat.conversation.change_settings(replace(settings, places=kept))
    elif name in CHOICES:
        chat.conversation.change_settings(settings.choosing(name, value))
    elif name not in named:
        raise InputError(f"There is no setting “{name[:MAX_QUOTED]}”. There are {', '.join([*CHOICES, *named])}.")
    elif not value:
        raise InputError(f"Give a value, as in /set {name} NAME, or /set {name} {UNSET}.")
    elif value.lower() != UNSET:
        return chat.conversation.say(named[name].format(value), chat.now(), is_a_setting=True)
    return Reply("acknowledge", f"Set {name} to {value.lower()}.")


def _settings(chat: ChatState) -> Reply:
    settings = chat.conversation.state.settings
    rows = [(name, f"{word} ({', '.join(CHOICES[name])})") for name, word in settings.choices().items()]
    things = {thing.key: thing.full_name for thing in chat.context().names.things(list(settings.places.values()))}
    places = dict.fromkeys(_named_settings(chat), UNSET) | dict(settings.places)
    rows += [(label, things.get(key, key)) for label, key in places.items()]
    return _listing("Your settings:", rows, "Change one with /set NAME VALUE.")


def _setting_words(chat: ChatState, words: list[str]) -> Iterable[str]:
    if not words:
        return [*CHOICES, *_named_settings(chat)]
    return CHOICES.get(words[0], ()) if len(words) == 1 else ()


COMMANDS = (
    SlashCommand("help", _help, "show this list"),
    SlashCommand("why", _why, "show how the last message was read and answered"),
    SlashCommand("more", _more, "show more of the last table"),
    SlashCommand("undo", _undo, "take back the last message", is_recorded=True),
    SlashCommand("new", _new, "start a new conversation", is_recorded=True),
    SlashCommand("set", _set, "show or change the settings", "[NAME VALUE]", True, completions=_setting_words),
    SlashCommand(
        "terms",
        _terms,
        "with --db: list the terms that were taught, forget one, or save them",
        "[forget TERM | save]",
        completions=lambda chat, words: () if words else ("forget", "save"),
    ),
    SlashCommand("save", saving.save, "write this chat as a transcript", "[FILE]", writes=True),
    SlashCommand(
        "export",
        saving.export,
        "write the last result as .csv or .json, or a plan as .txt or .ics",
        "[FILE]",
        writes=True,
    ),
    SlashCommand("quit", _quit, "leave, as Ctrl-D does"),
)
