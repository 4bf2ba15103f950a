"""`/save` and `/export`. Neither ever replaces a file."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from assistant.dialog.reply import Reply
from assistant.english.words import listing
from assistant.faults import InputError, explain, printable
from assistant.files import draft_for
from assistant.interfaces.chat.state import MAX_HISTORY, ChatState
from assistant.interfaces.chat.transcript import transcript_lines
from assistant.spreadsheets import csv_text

OWN_SUFFIXES = (".ics", ".txt")  # that only some results have


def save(chat: ChatState, argument: str) -> Reply:
    if not chat.history:
        raise InputError("There is nothing to save yet.")
    path = _path(chat, argument, ".txt")
    _create(path, (f"{printable(line)}\n" for line in transcript_lines(chat)))
    reply = Reply("acknowledge", f"Saved {path}. “whichway replay” plays it again.")
    return reply.followed_by(f"It holds only the last {MAX_HISTORY:,} messages." * (len(chat.history) == MAX_HISTORY))


def export(chat: ChatState, argument: str) -> Reply:
    if (reply := chat.last_answer) is None:
        raise InputError("There is no result to export yet.")
    writers: dict[str, Callable[[], str]] = {
        ".csv": partial(as_csv, reply),
        ".json": partial(_as_json, reply),
        **reply.exports,
    }
    path = _path(chat, f".{argument}" if f".{argument}" in (*writers, *OWN_SUFFIXES) else argument, ".csv")
    if path.suffix.lower() not in writers:
        raise InputError(f"Name a file that ends in {listing(writers, 'or')}.")
    _create(path, _pieces(writers[path.suffix.lower()]))
    return Reply("acknowledge", f"Wrote {path}.")


def export_as_asked(chat: ChatState, reply: Reply) -> Reply:
    """Writes the file that a message asked for in words."""
    try:
        path = _path(chat, reply.export_now, reply.export_now)
        _create(path, _pieces(reply.exports[reply.export_now]))
    except (OSError, InputError) as error:
        return Reply("error", explain(error))
    return replace(reply, text=f"Wrote {path.absolute()}. {reply.text}")


def _as_json(reply: Reply) -> str:
    table = {"table": {"columns": reply.table.columns, "rows": reply.table.rows}} if reply.table else {}
    return json.dumps(reply.to_json() | table, indent=2, ensure_ascii=False) + "\n"


def as_csv(reply: Reply) -> str:
    """The table if it has figures to add, or else the values."""
    rows: list[Sequence[object]]
    if reply.table and len(reply.table.columns) > 1:
        rows = [[reply.table.columns[0] or "name", *reply.table.columns[1:]], *reply.table.rows]
    else:
        values = reply.values or [{"text": reply.text}]
        columns = list(dict.fromkeys(name for value in values for name in value))
        rows = [columns, *([value.get(name) for name in columns] for value in values)]
    return csv_text(rows)


def _path(chat: ChatState, argument: str, suffix: str) -> Path:
    """With no name, or only an ending, the name is made from the clock, and is one that no file has."""
    name = argument.strip("\"'")
    if name in ("", ".csv", ".json", *OWN_SUFFIXES):
        stem = f"whichway-{chat.now():%Y%m%d-%H%M}"
        paths = (Path(f"{stem}{f'-{number}' * (number > 1)}{name or suffix}") for number in count(1))
        return next(path for path in paths if not path.exists())
    try:
        path = Path(name).expanduser()
        return path if path.suffix else path.with_suffix(suffix)
    except (ValueError, RuntimeError) as error:
        raise InputError(f"“{name}” is not a file's name.") from error


def _pieces(writer: Callable[[], str]) -> Iterable[str]:
    """The writer of a large file gives it in pieces too."""
    return writer if isinstance(writer, Iterable) else [writer()]


def _create(path: Path, pieces: Iterable[str]) -> None:
    """The file gets its name only once it is whole, so that a kill leaves no part that passes for all."""
    taken = InputError(f"{path} exists already, and is left as it is. Give another name.")
    if os.path.lexists(path):
        raise taken
    with draft_for(path) as draft:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(pieces)
        if os.path.lexists(path):  # it may have come meanwhile
            raise taken
