"""The terms that have been taught for a database: listing them, forgetting one, and the file that a team shares."""

import re
from collections.abc import Iterator
from pathlib import Path

from assistant.dialog.reply import Reply
from assistant.domain import Context, Table
from assistant.english.acts import QUOTES
from assistant.english.tokens import tokenize
from assistant.english.words import counted
from assistant.faults import InputError, printable
from assistant.files import write_atomically
from assistant.learning.induction import Inducer, Refusal
from assistant.learning.log import LogError
from assistant.learning.memory import Memory
from assistant.learning.review import forget, learned_items
from assistant.parser.lexicon import Entry
from assistant.text_files import read_text

MAX_BYTES = 1_000_000
HEADING = "# Terms for Whichway, one a line, as in: big orders means orders with a total over 100\n"
HOW = 'Teach one as in "big orders means orders with a total over 100".'

_MEANS = re.compile(r"\s+means\s+|\s*[=:\t]\s*", re.IGNORECASE)
_TERMS = "(terms|definitions)"
_LISTING = re.compile(
    rf"((list|show|what are)( me)?( all)? )?(my|our|the taught) {_TERMS}|what {_TERMS} do you know"
    rf"|what ({_TERMS} )?(have|did) i (taught|teach)( you)?|what have you learn(ed|t)"
)
_FORGETTING = re.compile(r"forget (?:what (.+) means|the (?:term|word|definition of|meaning of) (.+))")
_ASKING = re.compile(r"what (?:does|do) (.+) mean")


def load_terms(path: Path, memory: Memory, context: Context) -> None:
    """A line may use the terms above it. Raises `InputError`."""
    entries: list[Entry] = []
    for number, line in _lines(path):
        said, means = _sides(line) or ("", "")
        try:
            if not said:
                raise Refusal("A line gives a term, the word “means”, and what it means.")
            entries.append(Inducer(memory.parser, context).defined(said, means, entries))
        except Refusal as refusal:
            raise InputError(f"{path}:{number}: {refusal}") from refusal
    memory.share(path, entries)


def save_terms(path: Path, memory: Memory, context: Context) -> Reply:
    """Adds the terms in force to the file. Its other lines stay as they are, and a file of anything else is refused."""
    entries = dict(memory.parser.lexicon.taught.entries)
    if not entries:
        raise InputError(f"There are no terms to save. {HOW}")
    count, lines = len(entries), _text(path).splitlines() if path.exists() else HEADING.splitlines()
    for number, line in _lines(path) if path.exists() else ():
        if not (sides := _sides(line)):
            raise InputError(f"{path} is not a file of terms (see line {number}), and is left as it is.")
        entry = entries.pop(_words(sides[0]), None)
        if entry and not (path == memory.terms_file and entry in memory.shared):  # which a colleague may have changed
            lines[number - 1] = _line(entry)
    lines += (_line(each) for each in entries.values() if path != memory.terms_file or each not in memory.shared)
    write_atomically(path, "".join(f"{line}\n" for line in lines))
    if path == memory.terms_file:
        load_terms(path, memory, context)
    found_by = "Whoever opens this database will have them" if path == memory.terms_file else "Use it with --terms"
    return Reply("acknowledge", f"Saved {counted(count, 'term')} in {path}. {found_by}.")


def list_terms(memory: Memory) -> Reply:
    if not (entries := list(memory.parser.lexicon.taught.entries.values())):
        return Reply("acknowledge", f"No terms have been taught for this database. {HOW}")
    rows = [(*(_sides(_line(it)) or ("", "")), "the file" if it in memory.shared else "you") for it in entries]
    text, table = f"{'; '.join(entry.shown for entry in entries)}.", Table(("term", "means", "from"), rows)
    where = f"The file is {memory.terms_file}." if memory.shared else ""
    return Reply("acknowledge", text, headline="The terms of this database:", table=table).followed_by(where)


def forget_term(term: str, memory: Memory) -> Reply:
    said = _words(term)
    shared = next((entry for entry in memory.shared if entry.said == said), None)
    in_the_file = f"In {memory.terms_file}, {shared.shown}. Edit the file to change that." if shared else ""
    try:
        item = next((it for it in learned_items(memory.log) if tuple(it.lessons[0].body.get("said", ())) == said), None)
        if item is None:
            return Reply("decline", in_the_file or f"“{term}” is not a term that you have taught.")
        if not memory.log.writable:
            return Reply("decline", "Learning is turned off, so I can't forget that.")
        forget(memory.log, item)
        memory.refresh()
    except LogError as fault:
        return Reply("error", f"I can't forget that yet. {fault}")
    return Reply("acknowledge", f"I have forgotten that {item.what}.").followed_by(in_the_file)


def about_terms(text: str, memory: Memory) -> Reply | None:
    """The reply to a message that asks after the terms, or to forget one."""
    said = " ".join(word for word in _words(text) if word != "please")
    if found := _FORGETTING.fullmatch(said):
        return forget_term(found[1] or found[2], memory)
    if (found := _ASKING.fullmatch(said)) and (entry := memory.parser.lexicon.taught.entries.get(_words(found[1]))):
        return Reply("acknowledge", f"{entry.shown}.")
    return list_terms(memory) if _LISTING.fullmatch(said) else None


def _text(path: Path) -> str:
    return read_text(path, MAX_BYTES, may_be_utf16=True)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, _text(path).splitlines()), 1)
    return ((number, line) for number, line in lines if line and not line.startswith("#"))


def _sides(line: str) -> tuple[str, str] | None:
    said, *means = _MEANS.split(line, maxsplit=1)
    return (said.strip(QUOTES), means[0].rstrip(".").strip("“”")) if said and any(means) else None


def _line(entry: Entry) -> str:
    return printable(" ".join(re.sub("[“”]", "", entry.shown).split()))


def _words(text: str) -> tuple[str, ...]:
    return tuple(token.word for token in tokenize(text))
