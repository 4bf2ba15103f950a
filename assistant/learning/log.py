"""The user's log: every turn, and the lessons drawn from them. It is one SQLite file that only its owner can read."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Boolean, Column, Float, Index, Integer, MetaData, Table, Text, delete, func, select, update
from sqlalchemy.dialects.sqlite.dml import insert
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite
from sqlalchemy.schema import CreateIndex, CreateTable

from assistant.domain import Json
from assistant.faults import InputError
from kb.store import parameter

FILE_NAME = "log.sqlite"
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
    Column("undone", Boolean, nullable=False),
    Index("turns_by_move", "move"),
    sqlite_autoincrement=True,
)
_lessons = Table(
    "lessons",
    _metadata,
    Column("id", Integer, primary_key=True),
    Column("turn", Integer),  # NULL for one from an example file
    Column("request", Text, nullable=False),  # shared by the lessons that one request led to
    Column("kind", Text, nullable=False),  # example, choice or wording
    Column("body", Text, nullable=False),  # JSON, in words and keys that outlast any grammar
    Column("change", Text, nullable=False),  # JSON: what it added to the weights. Worked out again after an upgrade.
    Index("lessons_by_kind", "kind"),
    Index("lessons_by_turn", "turn"),
    Index("lessons_by_request", "request"),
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


def _insert(table: Table) -> Any:
    return insert(table).values({column.name: parameter(column.name) for column in table.c if column.name != "id"})


_LESSON = select(*(_lessons.c[name] for name in Lesson._fields)).order_by(_lessons.c.id)
_STATEMENTS: dict[str, Callable[[], Any]] = {
    "add turn": lambda: _insert(_turns),
    "add lesson": lambda: _insert(_lessons),
    "add weight": lambda: _insert(_weights).on_conflict_do_update(
        ["feature"], set_={"change": _weights.c.change + parameter("change")}
    ),
    "set meta": lambda: _insert(_meta).prefix_with("OR REPLACE"),
    "set change": lambda: update(_lessons).where(_lessons.c.id == parameter("id")).values(change=parameter("change")),
    "undo turn": lambda: update(_turns).where(_turns.c.id == parameter("id")).values(undone=True),
    "drop lesson": lambda: delete(_lessons).where(_lessons.c.id == parameter("id")),
    "lessons": lambda: _LESSON,
    "lessons of kind": lambda: _LESSON.where(_lessons.c.kind == parameter("kind")),
    "lessons of turn": lambda: _LESSON.where(_lessons.c.turn == parameter("id")),
    "lessons of request": lambda: _LESSON.where(_lessons.c.request == parameter("request")),
    "weights": lambda: select(_weights).where(func.abs(_weights.c.change) > 1e-6),
    "meta": lambda: select(_meta),
    "turn": lambda: select(_turns.c.at, _turns.c.text).where(_turns.c.id == parameter("id")),
    "last paraphrase": lambda: (
        select(_turns.c.paraphrase)
        .where(_turns.c.move == parameter("move"), ~_turns.c.undone)
        .order_by(_turns.c.id.desc())
        .limit(1)
    ),
}


@cache
def _sql(name: str) -> str:
    return str(_STATEMENTS[name]().compile(dialect=SQLiteDialect_pysqlite(), compile_kwargs={"literal_binds": True}))


class Log:
    def __init__(self, home: Path, *, writable: bool) -> None:
        """Nothing is made until there is something to write."""
        self.path, self.writable = home / FILE_NAME, writable
        self.is_new = False  # made by this process
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def revision(self) -> int:
        """Changes whenever another process has written."""
        with self._opened() as connection:
            return int(connection.execute("PRAGMA data_version").fetchone()[0]) if connection else 0

    def add_turn(self, turn: Json, lessons: Sequence[Lesson]) -> int:
        with self._writing() as connection:
            number = connection.execute(_sql("add turn"), turn | {"undone": False}).lastrowid or 0
            for lesson in lessons:
                _add(connection, lesson._replace(turn=number))
        return number

    def undo_turn(self, number: int) -> None:
        with self._writing() as connection:
            connection.execute(_sql("undo turn"), {"id": number})
            for lesson in self._lessons("lessons of turn", id=number):
                _drop(connection, lesson)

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
            stored = {lesson.id: lesson for lesson in self.lessons()} if dropped or changes else {}
            for lesson in (lesson for lesson in changes if lesson.id in stored):
                _shift(connection, stored[lesson.id].change, -1)
                _shift(connection, lesson.change, 1)
                connection.execute(_sql("set change"), {"id": lesson.id, "change": json.dumps(lesson.change)})
            for lesson in (stored[lesson.id] for lesson in dropped if lesson.id in stored):
                _drop(connection, lesson)
            for lesson in added:
                _add(connection, lesson)
            if edition is not None:
                connection.execute(_sql("set meta"), {"key": "edition", "value": edition})

    def erase(self) -> None:
        """Leaves nothing behind, and works on a damaged log too."""
        try:
            with self._writing() as connection:  # emptied first, for any chat that has the file open
                for table in _metadata.sorted_tables:
                    connection.execute(str(delete(table)))
            with self._opened() as connection_again:
                assert connection_again is not None
                connection_again.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        except InputError:
            self.close()
            for suffix in ("", "-wal", "-shm"):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def lessons(self, kind: str | None = None) -> list[Lesson]:
        return self._lessons("lessons of kind", kind=kind) if kind else self._lessons("lessons")

    def lessons_of_request(self, request: str) -> list[Lesson]:
        return self._lessons("lessons of request", request=request)

    def weights(self) -> dict[str, float]:
        return dict(self._rows("weights"))

    def edition(self) -> str | None:
        """Of the shipped weights that the changes were worked out against."""
        return dict(self._rows("meta")).get("edition")

    def turn(self, number: int) -> tuple[str, str] | None:
        """When it was, and what the user said."""
        return next(iter(self._rows("turn", id=number)), None)

    def last_paraphrase(self, move: str) -> str | None:
        return next((paraphrase for (paraphrase,) in self._rows("last paraphrase", move=move)), None)

    def _lessons(self, statement: str, **values: object) -> list[Lesson]:
        rows = self._rows(statement, **values)
        return [Lesson(kind, json.loads(body), json.loads(change), *rest) for kind, body, change, *rest in rows]

    def _rows(self, statement: str, **values: object) -> list[Any]:
        with self._opened() as connection:
            return connection.execute(_sql(statement), values).fetchall() if connection else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        assert self.writable
        with self._opened(create=True) as connection:
            assert connection is not None
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection

    @contextmanager
    def _opened(self, *, create: bool = False) -> Iterator[sqlite3.Connection | None]:
        try:
            if self._connection is None and (create or self.path.exists()):
                self._connection = self._connect(create)
            yield self._connection
        except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            advice = "Mend that, use --no-learn, or erase the log with `whichway forget --all`."
            raise InputError(f"The log {self.path} cannot be used: {cause}. {advice}") from error

    def _connect(self, create: bool) -> sqlite3.Connection | None:
        if create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)  # SQLite gives its side files the same mode
        uri = f"{self.path.resolve().as_uri()}?mode={'rw' if self.writable else 'ro'}"
        connection = sqlite3.connect(uri, uri=True, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
        if _is_blank(connection):
            if not create:
                return connection.close()
            self._lay_out(connection)
        application, version = connection.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
        if application != APPLICATION_ID or version > FORMAT_VERSION:
            connection.close()
            raise sqlite3.DatabaseError(
                "it was made by a newer Whichway" if application == APPLICATION_ID else "it is not a Whichway log"
            )
        return connection

    def _lay_out(self, connection: sqlite3.Connection) -> None:
        with suppress(sqlite3.OperationalError):  # another first run is doing the same
            connection.execute("PRAGMA journal_mode = WAL")
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if _is_blank(connection):
                for table in _metadata.sorted_tables:
                    for part in (CreateTable(table), *map(CreateIndex, table.indexes)):
                        connection.execute(str(part.compile(dialect=SQLiteDialect_pysqlite())))
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                self.is_new = True


def _is_blank(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _add(connection: sqlite3.Connection, lesson: Lesson) -> None:
    row = lesson._asdict() | {"body": json.dumps(lesson.body), "change": json.dumps(lesson.change)}
    connection.execute(_sql("add lesson"), row)
    _shift(connection, lesson.change, 1)


def _drop(connection: sqlite3.Connection, lesson: Lesson) -> None:
    connection.execute(_sql("drop lesson"), {"id": lesson.id})
    _shift(connection, lesson.change, -1)


def _shift(connection: sqlite3.Connection, change: Mapping[str, float], sign: int) -> None:
    rows = [{"feature": feature, "change": sign * amount} for feature, amount in change.items()]
    connection.executemany(_sql("add weight"), rows)
