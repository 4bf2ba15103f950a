"""`/save` and `/export`. Neither ever replaces a file."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path

from assistant.dialog.reply import Reply
from assistant.faults import InputError, printable
from assistant.interfaces.chat.chat import Chat
from assistant.interfaces.chat.transcript import transcript_lines

FORMULA_MARKS = ("=", "+", "-", "@")


def save(chat: Chat, argument: str) -> Reply:
    if not chat.history:
        raise InputError("There is nothing to save yet.")
    path = _path(chat, argument, ".txt")
    _create(path, "".join(f"{printable(line)}\n" for line in transcript_lines(chat)))
    return Reply("acknowledge", f"Saved {path}. “whichway replay” plays it again.")


def export(chat: Chat, argument: str) -> Reply:
    if (reply := chat.last_answer) is None:
        raise InputError("There is no result to export yet.")
    path = _path(chat, f".{argument}" if argument in ("csv", "json") else argument, ".csv")
    if path.suffix.lower() == ".json":
        table = {"table": {"columns": reply.table.columns, "rows": reply.table.rows}} if reply.table else {}
        _create(path, json.dumps(reply.to_json() | table, indent=2, ensure_ascii=False) + "\n")
    elif path.suffix.lower() == ".csv":
        _create(path, as_csv(reply))
    else:
        raise InputError("Name a file that ends in .csv or .json.")
    return Reply("acknowledge", f"Wrote {path}.")


def as_csv(reply: Reply) -> str:
    """The table if it has figures to add, or else the values. The byte-order mark is what Excel needs for UTF-8."""
    rows: list[Sequence[object]]
    if reply.table and len(reply.table.columns) > 1:
        rows = [[reply.table.columns[0] or "name", *reply.table.columns[1:]], *reply.table.rows]
    else:
        values = reply.values or [{"text": reply.text}]
        columns = list(dict.fromkeys(name for value in values for name in value))
        rows = [columns, *([value.get(name) for name in columns] for value in values)]
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return f"\ufeff{text.getvalue()}"


def _inert(cell: object) -> object:
    """A spreadsheet takes text that starts with an apostrophe as text."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(FORMULA_MARKS) + printable(cell)


def _path(chat: Chat, argument: str, suffix: str) -> Path:
    """With no name, or only an ending, the name is made from the clock."""
    name = argument.strip("\"'")
    if name in ("", ".csv", ".json"):
        name = f"whichway-{chat.now():%Y%m%d-%H%M}{name}"
    try:
        path = Path(name).expanduser()
        return path if path.suffix else path.with_suffix(suffix)
    except (ValueError, RuntimeError) as error:
        raise InputError(f"“{name}” is not a file's name.") from error


def _create(path: Path, text: str) -> None:
    try:
        file = path.open("x", encoding="utf-8", errors="replace", newline="")
    except FileExistsError as error:
        raise InputError(f"{path} exists already, and is left as it is. Give another name.") from error
    try:
        with file:
            file.write(text)
    except OSError:
        path.unlink()
        raise
