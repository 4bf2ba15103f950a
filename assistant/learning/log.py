"""The user's log: every turn, and the lessons drawn from them. It is one SQLite file that only its owner can read."""

import json
import os
import sqlite3
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Boolean, Column, Float, Index, Integer, MetaData, Table, Text, delete, func, null, select, update
from sqlalchemy.dialects.sqlite.dml import insert
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite
from sqlalchemy.schema import CreateIndex, CreateTable, ExecutableDDLElement

from assistant.domain import Json
from assistant.faults import InputError
from assistant.learning import LOG_FILE
from kb.store import parameter

FORMAT_VERSION = 1
APPLICATION_ID = 0x57574C47  # "WWLG"
WAIT_SECONDS = 10.0  # for another chat's write

_metadata = MetaData()
_turns = Table(
    "turns",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("conversation", Text, nullable=False),
    Column("at", Text, nullable=False),  # the user's clock
    Column("text", Text, nullable=False),
    Column("readings", Text, nullable=False),  # JSON: each rival's notation and probability
    Column("move", Text, nullable=False),  # what we did, such as "ask origin" or "answer travel"
    Column("reply", Text, nullable=False),
    Column("meaning", Text),
    Column("paraphrase", Text),
    Column("undone", Boolean, nullable=False, server_default="0"),
    Column("withdrawn_by", Integer),  # the turn in which the user refused this one's reading
    Index("turns_by_move", "move"),
    sqlite_autoincrement=True,
)
_lessons = Table(
    "lessons",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("turn", Integer),  # NULL for one from an example file
    Column("request", Text, nullable=False),  # shared by the lessons about one message
    Column("kind", Text, nullable=False),  # example, choice, leaning, wording or forgotten
    Column("body", Text, nullable=False),  # JSON, in words and keys that outlast any grammar
    Column("change", Text, nullable=False),  # JSON: what it added to the weights. Worked out again after an upgrade.
    Column("withdrawn_by", Integer),  # the turn that took it back. Undoing that turn restores it.
    Index("lessons_by_kind", "kind"),
    Index("lessons_by_turn", "turn"),
    sqlite_autoincrement=True,
)
# The sum of the lessons' changes, so that starting up does not take longer as the log grows.
_weights = Table(
    "weights", _metadata, Column("feature", Text, primary_key=True), Column("change", Float, nullable=False)
)
_meta = Table("meta", _metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))


class Lesson(NamedTuple):
    kind: str
    body: Json
    change: Mapping[str, float] = {}
    request: str = ""
    turn: int | None = None
    id: int = 0


class Withdrawal(NamedTuple):
    """What a turn takes back."""

    turn: int | None = None  # an earlier turn, with all that it taught
    wordings: frozenset[int] = frozenset()  # the ids of lessons


def _insert(table: Table) -> Any:
    given = [column.name for column in table.c if column.name not in ("id", "undone", "withdrawn_by")]
    return insert(table).values({name: parameter(name) for name in given})


def _withdraw(table: Table) -> Any:
    return update(table).where(table.c.id == parameter("id")).values(withdrawn_by=parameter("by"))


def _restore(table: Table) -> Any:
    return update(table).where(table.c.withdrawn_by == parameter("id")).values(withdrawn_by=null())


_ANY_LESSON = select(*(_lessons.c[name] for name in Lesson._fields)).order_by(_lessons.c.id)
_LESSON = _ANY_LESSON.where(_lessons.c.withdrawn_by.is_(None))
_STATEMENTS: dict[str, Callable[[], Any]] = {
    "add turn": lambda: _insert(_turns),
    "add lesson": lambda: _insert(_lessons),
    "add weight": lambda: _insert(_weights).on_conflict_do_update(
        ["feature"], set_={"change": _weights.c.change + parameter("change")}
    ),
    "set meta": lambda: _insert(_meta).prefix_with("OR REPLACE"),
    "set change": lambda: update(_lessons).where(_lessons.c.id == parameter("id")).values(change=parameter("change")),
    "undo turn": lambda: update(_turns).where(_turns.c.id == parameter("id")).values(undone=True),
    "withdraw turn": lambda: _withdraw(_turns),
    "withdraw lesson": lambda: _withdraw(_lessons),
    "restore turns": lambda: _restore(_turns),
    "restore lessons": lambda: _restore(_lessons),
    "drop lesson": lambda: delete(_lessons).where(_lessons.c.id == parameter("id")),
    "lessons": lambda: _LESSON,
    "lessons of kind": lambda: _LESSON.where(_lessons.c.kind == parameter("kind")),
    "lessons of turn": lambda: _LESSON.where(_lessons.c.turn == parameter("id")),
    "lessons withdrawn by": lambda: _ANY_LESSON.where(_lessons.c.withdrawn_by == parameter("id")),
    "weights": lambda: select(_weights).where(func.abs(_weights.c.change) > 1e-6),
    "meta": lambda: select(_meta.c.value).where(_meta.c.key == parameter("key")),
    "turn": lambda: select(_turns.c.at, _turns.c.text).where(_turns.c.id == parameter("id")),
    "last meaning": lambda: (
        select(_turns.c.meaning, _turns.c.paraphrase)
        .where(_turns.c.move == parameter("move"), ~_turns.c.undone, _turns.c.withdrawn_by.is_(None))
        .where(_turns.c.meaning.is_not(None))
        .order_by(_turns.c.id.desc())
        .limit(1)
    ),
}


@cache
def _sql(name: str) -> str:
    return str(_STATEMENTS[name]().compile(dialect=SQLiteDialect_pysqlite(), compile_kwargs={"literal_binds": True}))


class LogError(InputError):
    """The log cannot be read or written. What it held is as it was."""


class Log:
    def __init__(self, home: Path, *, writable: bool) -> None:
        """Nothing is made until there is something to write."""
        self.path, self.writable = home / LOG_FILE, writable
        self._connection: sqlite3.Connection | None = None
        self._snapshot_of: object = None  # how the files stood when a connection that cannot write was opened

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = self._snapshot_of = None

    def add_turn(self, turn: Json, lessons: Sequence[Lesson], withdrawal: Withdrawal, edition: str) -> int:
        """All or nothing. Gives the turn's number."""
        with self._writing() as connection:
            number = connection.execute(_sql("add turn"), turn).lastrowid or 0
            withdrawn = (
                [lesson for lesson in self.lessons("wording") if lesson.id in withdrawal.wordings]
                if withdrawal.wordings
                else []
            )
            if withdrawal.turn:
                connection.execute(_sql("withdraw turn"), {"id": withdrawal.turn, "by": number})
                withdrawn += self._lessons("lessons of turn", id=withdrawal.turn)
            for lesson in {lesson.id: lesson for lesson in withdrawn}.values():
                connection.execute(_sql("withdraw lesson"), {"id": lesson.id, "by": number})
                _shift(connection, lesson, -1)
            for lesson in lessons:
                _add(connection, lesson._replace(turn=number))
            if any(lesson.change for lesson in lessons) and self.edition() is None:
                _set_meta(connection, "edition", edition)
        return number

    def undo_turn(self, number: int) -> None:
        """Drops the lessons that it taught, and brings back those that it withdrew."""
        with self._writing() as connection:
            for lesson in self._lessons("lessons of turn", id=number):
                _drop(connection, lesson)
            for lesson in self._lessons("lessons withdrawn by", id=number):
                _shift(connection, lesson, 1)
            for statement in ("undo turn", "restore turns", "restore lessons"):
                connection.execute(_sql(statement), {"id": number})

    def revise(
        self,
        *,
        added: Sequence[Lesson] = (),
        dropped: Sequence[Lesson] = (),
        changes: Sequence[Lesson] = (),
        edition: str | None = None,
    ) -> None:
        """All or nothing. `changes` are stored lessons, each with a new change to the weights."""
        with self._writing() as connection:
            stored = {lesson.id: lesson for lesson in self.lessons()}  # another chat may have dropped some since
            for lesson in (lesson for lesson in changes if lesson.id in stored):
                _shift(connection, stored[lesson.id], -1)
                _shift(connection, lesson, 1)
                connection.execute(_sql("set change"), {"id": lesson.id, "change": json.dumps(lesson.change)})
            for number in stored.keys() & {lesson.id for lesson in dropped}:
                _drop(connection, stored[number])
            for lesson in added:
                _add(connection, lesson)
            if edition is not None:
                _set_meta(connection, "edition", edition)

    def erase(self) -> None:
        """Leaves nothing of the user's behind, and works on a damaged log too."""
        if not self.path.exists():
            return
        try:
            with self._writing() as connection:  # emptied, not removed, for any chat that has the file open
                for table in _metadata.sorted_tables:
                    connection.execute(str(delete(table)))
            connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        except (LogError, sqlite3.Error):
            self.close()
            for suffix in ("", "-wal", "-shm"):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def lessons(self, kind: str | None = None) -> list[Lesson]:
        """Those in force, the oldest first."""
        return self._lessons("lessons of kind", kind=kind) if kind else self._lessons("lessons")

    def weights(self) -> dict[str, float]:
        return dict(self._rows("weights"))

    def revision(self) -> str | None:
        """Changes whenever the weights or the wordings do, in this process or another."""
        return self._value("meta", key="revision")

    def edition(self) -> str | None:
        """Of the shipped weights that the changes were worked out against."""
        return self._value("meta", key="edition")

    def turn(self, number: int) -> tuple[str, str] | None:
        """When it was, and what the user said."""
        return next(iter(self._rows("turn", id=number)), None)

    def last_meaning(self, move: str) -> tuple[str, str] | None:
        """That of the latest such move that still stands, and its paraphrase."""
        return next(iter(self._rows("last meaning", move=move)), None)

    def _lessons(self, statement: str, **values: object) -> list[Lesson]:
        rows = self._rows(statement, **values)
        try:
            return [Lesson(kind, json.loads(body), json.loads(change), *rest) for kind, body, change, *rest in rows]
        except ValueError as error:
            raise self._fault(error) from error

    def _value(self, statement: str, **values: object) -> str | None:
        return next((value for (value,) in self._rows(statement, **values)), None)

    def _rows(self, statement: str, **values: object) -> list[Any]:
        try:
            connection = self._reader()
            return connection.execute(_sql(statement), values).fetchall() if connection else []
        except (sqlite3.Error, OSError) as error:
            raise self._fault(error) from error

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        assert self.writable
        try:
            with self._writer() as connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        except (sqlite3.Error, OSError) as error:
            raise self._fault(error) from error

    def _fault(self, error: Exception) -> LogError:
        cause = error.strerror if isinstance(error, OSError) else error
        advice = "Mend that, use --no-learn, or erase the log with `whichway forget --all`."
        return LogError(f"The log {self.path} cannot be used: {cause}. {advice}")

    def _reader(self) -> sqlite3.Connection | None:
        """The connection that writes if there can be one, or else one that leaves the folder untouched."""
        if self._connection and self._snapshot_of is None:
            return self._connection
        main, journal = files = _state_of(self.path), _state_of(Path(f"{self.path}-wal"))
        if self._snapshot_of != files:
            self.close()
            if main and self.writable:
                with suppress(sqlite3.OperationalError, OSError):  # on a full or read-only disk it can still be read
                    return self._writer()
            if main:
                # Unless it is told that the file is immutable, SQLite makes side files even to read it.
                self._connection = self._connect("mode=ro" if journal and journal[0] else "immutable=1")
            self._snapshot_of = files
        return self._connection

    def _writer(self) -> sqlite3.Connection:
        if self._connection is None or self._snapshot_of is not None:
            self.close()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self.path.touch(mode=0o600, exist_ok=False)  # SQLite gives its side files the same mode
            if not os.access(self.path, os.W_OK):
                raise sqlite3.OperationalError("it is read-only")
            self._connection = self._connect("mode=rw")
        assert self._connection is not None
        return self._connection

    def _connect(self, mode: str) -> sqlite3.Connection | None:
        """None for a file that is still blank and is only to be read."""
        uri = f"{self.path.resolve().as_uri()}?{mode}"
        connection = sqlite3.connect(uri, uri=True, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        with ExitStack() as unless_usable:
            unless_usable.callback(connection.close)
            connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
            if _is_blank(connection):
                if mode != "mode=rw":
                    return None
                _lay_out(connection)
            application, version = connection.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if application != APPLICATION_ID:
                raise sqlite3.DatabaseError("it is not a Whichway log")
            if version > FORMAT_VERSION:
                raise sqlite3.DatabaseError("it was made by a newer Whichway")
            unless_usable.pop_all()
        weakref.finalize(self, connection.close)  # at exit too, which folds the side files back into the one
        return connection


def _state_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_size, status.st_mtime_ns


def _is_blank(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _lay_out(connection: sqlite3.Connection) -> None:
    with suppress(sqlite3.OperationalError):  # another first run is doing the same
        connection.execute("PRAGMA journal_mode = WAL")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if _is_blank(connection):
            for table in _metadata.sorted_tables:
                parts: list[ExecutableDDLElement] = [CreateTable(table), *map(CreateIndex, table.indexes)]
                for part in parts:
                    connection.execute(str(part.compile(dialect=SQLiteDialect_pysqlite())))
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _add(connection: sqlite3.Connection, lesson: Lesson) -> None:
    row = lesson._asdict() | {"body": json.dumps(lesson.body), "change": json.dumps(lesson.change)}
    connection.execute(_sql("add lesson"), row)
    _shift(connection, lesson, 1)


def _drop(connection: sqlite3.Connection, lesson: Lesson) -> None:
    connection.execute(_sql("drop lesson"), {"id": lesson.id})
    _shift(connection, lesson, -1)


def _shift(connection: sqlite3.Connection, lesson: Lesson, sign: int) -> None:
    """Put a lesson into force, or take it out."""
    if lesson.change or lesson.kind == "wording":
        rows = [{"feature": feature, "change": sign * amount} for feature, amount in lesson.change.items()]
        connection.executemany(_sql("add weight"), rows)
        _set_meta(connection, "revision", os.urandom(8).hex())


def _set_meta(connection: sqlite3.Connection, key: str, value: str) -> None:
    connection.execute(_sql("set meta"), {"key": key, "value": value})
