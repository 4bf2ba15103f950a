"""The user's log: every turn, and the lessons drawn from them.

Its statements are fixed, and are plain SQL because building and compiling them would slow every start.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from assistant.domain import Json
from assistant.learning import LOG_FILE
from assistant.learning.log_file import LogError, LogFile

__all__ = ["Lesson", "Log", "LogError", "Turn", "Withdrawal", "new_id"]

Kind = Literal["wording", "choice", "example", "leaning", "forgotten"]  # of lesson. docs/log.md describes each

# What the body of each kind of lesson holds, at the least.
_BODIES = {
    "wording": {"said", "means", "how", "shown"},
    "choice": {"key", "name", "passed over", "text"},
    "example": {"text"},
    "leaning": {"text"},
    "forgotten": {"said"},
}
_STANDING = "withdrawn_by IS NULL"
_CANCELLED_OUT = "abs(change) <= 1e-6"


class Turn(NamedTuple):
    conversation: str
    at: str  # the user's clock
    text: str
    readings: str  # JSON: each rival's notation and probability
    move: str  # what we did, such as "ask origin" or "answer travel"
    reply: str
    meaning: str | None
    paraphrase: str | None


class Lesson(NamedTuple):
    kind: Kind
    body: Json  # in words and keys that outlast any grammar
    change: Mapping[str, float] = {}  # to the weights. It is worked out again after an upgrade.
    request: str = ""  # shared by the lessons about one message
    turn: int | None = None  # None for one from an example file
    id: int = 0


class Withdrawal(NamedTuple):
    """What a turn takes back. Undoing that turn restores it."""

    turn: int | None = None  # an earlier turn, with all that it taught
    wordings: frozenset[int] = frozenset()  # the ids of lessons


class Log:
    """Any method may raise `LogError`. Each that writes does all or nothing."""

    def __init__(self, home: Path, *, writable: bool) -> None:
        self.file, self.writable = LogFile(home / LOG_FILE, writable=writable), writable

    def close(self) -> None:
        self.file.close()

    def add_turn(self, turn: Turn, lessons: Sequence[Lesson], withdrawal: Withdrawal, edition: str) -> int:
        """Gives the turn's number."""
        row = [text and text.encode(errors="replace").decode() for text in turn]  # SQLite takes no lone surrogate
        with self.file.writing() as connection:
            insert = f"INSERT INTO turns ({', '.join(Turn._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            number = connection.execute(insert, row).lastrowid or 0
            self._withdraw(connection, withdrawal, by=number)
            for lesson in lessons:
                _add(connection, lesson._replace(turn=number))
            if any(lesson.change for lesson in lessons) and self.meta("edition") is None:
                _set_meta(connection, "edition", edition)
        return number

    def undo_turn(self, number: int) -> None:
        """Drops the lessons that it taught, and brings back those that it withdrew."""
        with self.file.writing() as connection:
            for lesson in self._lessons(f"{_STANDING} AND turn = ?", number):
                _drop(connection, lesson)
            for lesson in self._lessons("withdrawn_by = ?", number):
                _shift(connection, lesson, 1)
            connection.execute("UPDATE turns SET undone = 1 WHERE id = ?", [number])
            for table in ("turns", "lessons"):
                connection.execute(f"UPDATE {table} SET withdrawn_by = NULL WHERE withdrawn_by = ?", [number])

    def revise(
        self,
        *,
        added: Sequence[Lesson] = (),
        dropped: Sequence[Lesson] = (),
        changes: Sequence[Lesson] = (),
        edition: str | None = None,
        erased: Callable[[str], bool] | None = None,
    ) -> None:
        """`changes` are stored lessons, each with a new change to the weights. `erased` tells the texts to remove."""
        with self.file.writing() as connection:
            stored = {lesson.id: lesson for lesson in self.lessons()}  # another chat may have dropped some since
            for lesson in (lesson for lesson in changes if lesson.id in stored):
                _shift(connection, stored[lesson.id], -1)
                _shift(connection, lesson, 1)
                connection.execute("UPDATE lessons SET change = ? WHERE id = ?", [json.dumps(lesson.change), lesson.id])
            for number in stored.keys() & {lesson.id for lesson in dropped}:
                _drop(connection, stored[number])
            for lesson in added:
                _add(connection, lesson)
            if edition is not None:
                _set_meta(connection, "edition", edition)
            if erased:
                connection.create_function("is_erased", 1, erased)
                connection.execute("DELETE FROM turns WHERE is_erased(text) OR is_erased(reply)")
                connection.execute("DELETE FROM lessons WHERE withdrawn_by AND is_erased(body)")
                connection.execute(f"DELETE FROM weights WHERE {_CANCELLED_OUT}")
        if erased:
            self.file.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def lessons(self, kind: Kind | None = None) -> list[Lesson]:
        """Those in force, the oldest first."""
        return self._lessons(f"{_STANDING} AND kind = ?", kind) if kind else self._lessons(_STANDING)

    def weights(self) -> dict[str, float]:
        """The sum of the changes to each."""
        rows = self.file.rows(f"SELECT feature, change FROM weights WHERE NOT {_CANCELLED_OUT}")
        if not all(isinstance(feature, str) and isinstance(change, float) for feature, change in rows):
            raise self.file.fault("a weight is damaged")
        return dict(rows)

    def lessons_of(self, request: str) -> list[Lesson]:
        return self._lessons(f"{_STANDING} AND request = ?", request)

    def meta(self, key: str) -> str | None:
        """docs/log.md lists the keys."""
        return next((value for (value,) in self.file.rows("SELECT value FROM meta WHERE key = ?", key)), None)

    def erase(self) -> None:
        """Leaves nothing of the user's behind, but a mark by which open chats know to forget too."""
        self.file.erase()
        with suppress(LogError), self.file.writing() as connection:  # a full disk must not stop the erasing
            for key in ("erased", "revision"):
                _set_meta(connection, key, new_id())

    def turn(self, number: int) -> tuple[str, str] | None:
        """When it was, and what the user said."""
        return next(iter(self.file.rows("SELECT at, text FROM turns WHERE id = ?", number)), None)

    def is_turn_of(self, number: int, conversation: str) -> bool:
        return bool(self.file.rows("SELECT 1 FROM turns WHERE id = ? AND conversation = ?", number, conversation))

    def last_meaning(self, move: str, owner: str) -> tuple[str, str] | None:
        """That of the latest such move that still stands, and its paraphrase. `owner` is a session's prefix."""
        is_own = "substr(conversation, 1, instr(conversation, ':')) = ?"
        where = f"move = ? AND {is_own} AND meaning IS NOT NULL AND NOT undone AND {_STANDING}"
        latest = f"SELECT meaning, paraphrase FROM turns WHERE {where} ORDER BY id DESC LIMIT 1"
        return next(iter(self.file.rows(latest, move, owner)), None)

    def _withdraw(self, connection: sqlite3.Connection, withdrawal: Withdrawal, by: int) -> None:
        withdrawn = [
            each for number in withdrawal.wordings for each in self._lessons(f"{_STANDING} AND id = ?", number)
        ]
        if withdrawal.turn:
            connection.execute("UPDATE turns SET withdrawn_by = ? WHERE id = ?", [by, withdrawal.turn])
            withdrawn += self._lessons(f"{_STANDING} AND turn = ?", withdrawal.turn)
        for lesson in {lesson.id: lesson for lesson in withdrawn}.values():
            connection.execute("UPDATE lessons SET withdrawn_by = ? WHERE id = ?", [by, lesson.id])
            _shift(connection, lesson, -1)

    def _lessons(self, where: str, *values: object) -> list[Lesson]:
        rows = self.file.rows(f"SELECT {', '.join(Lesson._fields)} FROM lessons WHERE {where} ORDER BY id", *values)
        try:
            lessons = [Lesson(kind, json.loads(body), json.loads(change), *rest) for kind, body, change, *rest in rows]
            is_whole = all(map(_is_whole, lessons))
        except (ValueError, TypeError, KeyError):
            is_whole = False
        if not is_whole:
            raise self.file.fault("a lesson is damaged")
        return lessons


def new_id() -> str:
    return os.urandom(6).hex()


def _is_whole(lesson: Lesson) -> bool:
    is_conversation = lesson.kind == "example" and "turns" in lesson.body
    return is_conversation or _BODIES[lesson.kind].issubset(lesson.body)


def _add(connection: sqlite3.Connection, lesson: Lesson) -> None:
    row = lesson.turn, lesson.request, lesson.kind, json.dumps(lesson.body), json.dumps(lesson.change)
    connection.execute("INSERT INTO lessons (turn, request, kind, body, change) VALUES (?, ?, ?, ?, ?)", row)
    _shift(connection, lesson, 1)


def _drop(connection: sqlite3.Connection, lesson: Lesson) -> None:
    connection.execute("DELETE FROM lessons WHERE id = ?", [lesson.id])
    _shift(connection, lesson, -1)


def _shift(connection: sqlite3.Connection, lesson: Lesson, sign: int) -> None:
    """Put a lesson into force, or take it out."""
    if lesson.change or lesson.kind == "wording":
        connection.executemany(
            "INSERT INTO weights VALUES (?, ?) ON CONFLICT (feature) DO UPDATE SET change = change + excluded.change",
            [(feature, sign * amount) for feature, amount in lesson.change.items()],
        )
        _set_meta(connection, "revision", new_id())


def _set_meta(connection: sqlite3.Connection, key: str, value: str) -> None:
    connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])
