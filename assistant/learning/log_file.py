"""The SQLite file that holds the log. Only its owner can read it, and merely reading it changes nothing on disk."""

import os
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from assistant.faults import InputError

FORMAT_VERSION = 1
APPLICATION_ID = 0x57574C47  # "WWLG"
WAIT_SECONDS = 3.0  # for another program's write
WAIT_AGAIN_SECONDS = 0.05  # once that has been in vain, so that a lock does not hold up every turn

# docs/log.md describes each column.
_TABLES = {
    "turns": """
        id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, conversation TEXT NOT NULL, at TEXT NOT NULL,
        text TEXT NOT NULL, readings TEXT NOT NULL, move TEXT NOT NULL, reply TEXT NOT NULL, meaning TEXT,
        paraphrase TEXT, undone BOOLEAN DEFAULT '0' NOT NULL, withdrawn_by INTEGER""",
    "lessons": """
        id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, turn INTEGER, request TEXT NOT NULL, kind TEXT NOT NULL,
        body TEXT NOT NULL, change TEXT NOT NULL, withdrawn_by INTEGER""",
    # The sum of the lessons' changes, so that starting up does not take longer as the log grows.
    "weights": "feature TEXT NOT NULL PRIMARY KEY, change FLOAT NOT NULL",
    "meta": "key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL",
}
_INDEXED = (("turns", "move"), ("lessons", "kind"), ("lessons", "turn"))
# The cache is in kB. A turn touches a few pages, and the default would fill 2 MB with turns that nobody reads.
_PRAGMAS = "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -256"
_FAULTS = (sqlite3.Error, OSError, UnicodeDecodeError)  # SQLite's own message may quote damaged bytes


class LogError(InputError):
    """The log cannot be read or written. What it held is as it was."""


class LogFile:
    def __init__(self, path: Path, *, writable: bool) -> None:
        """Nothing is made until there is something to write."""
        self._path, self._writable = path, writable
        self._connection: sqlite3.Connection | None = None
        self._snapshot_of: object = None  # how the files stood when a connection that cannot write was opened
        self._wait = WAIT_SECONDS

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = self._snapshot_of = None

    def rows(self, statement: str, *values: object) -> list[Any]:
        try:
            connection = self._reader()
            return connection.execute(statement, values).fetchall() if connection else []
        except _FAULTS as error:
            self._note_any_lock(error)
            raise self.fault(error) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        assert self._writable
        try:
            with self._writer() as connection:
                connection.execute("BEGIN IMMEDIATE")
                self._set_wait(WAIT_SECONDS)
                yield connection
        except _FAULTS as error:
            self._note_any_lock(error)
            raise self.fault(error) from error

    def erase(self) -> None:
        """Leaves nothing of the user's behind, and works on a damaged log too."""
        if not self._path.exists():
            return
        try:
            with self.writing() as connection:  # emptied, not removed, for any chat that has the file open
                for table in _TABLES:
                    connection.execute(f"DELETE FROM {table}")
            connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        except (LogError, sqlite3.Error):
            self.close()
            for suffix in ("", "-wal", "-shm"):
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def fault(self, cause: object) -> LogError:
        if _is_a_lock(cause):
            return LogError(f"The log {self._path} cannot be used while another program has it locked.")
        cause = cause.strerror if isinstance(cause, OSError) else cause
        advice = "Mend that, use --no-learn, or erase the log with `whichway forget --all`."
        return LogError(f"The log {self._path} cannot be used: {cause}. {advice}")

    def _note_any_lock(self, error: Exception) -> None:
        if _is_a_lock(error):
            self._set_wait(WAIT_AGAIN_SECONDS)

    def _set_wait(self, seconds: float) -> None:
        if self._connection and seconds != self._wait:
            self._connection.execute(f"PRAGMA busy_timeout = {1000 * seconds:.0f}")
        self._wait = seconds

    def _reader(self) -> sqlite3.Connection | None:
        """The connection that writes if there can be one, or else one that leaves the folder untouched."""
        if self._connection and self._snapshot_of is None:
            return self._connection
        main, journal = files = _state_of(self._path), _state_of(f"{self._path}-wal")
        if self._snapshot_of != files:
            self.close()
            if main and self._writable:
                try:
                    return self._writer()
                except (sqlite3.OperationalError, OSError) as error:  # on a full or read-only disk it can still be read
                    self._note_any_lock(error)
            if main:
                # Unless it is told that the file is immutable, SQLite makes side files even to read it.
                self._connection = self._connect("mode=ro" if journal and journal[0] else "immutable=1")
            self._snapshot_of = files
        return self._connection

    def _writer(self) -> sqlite3.Connection:
        if self._connection is None or self._snapshot_of is not None:
            self.close()
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self._path.touch(mode=0o600, exist_ok=False)  # SQLite gives its side files the same mode
            if not os.access(self._path, os.W_OK):
                raise sqlite3.OperationalError("it is read-only")
            self._connection = self._connect("mode=rw")
        assert self._connection is not None
        return self._connection

    def _connect(self, mode: str) -> sqlite3.Connection | None:
        """None for a file that is still blank and is only to be read."""
        uri = f"{self._path.resolve().as_uri()}?{mode}"
        connection = sqlite3.connect(uri, uri=True, timeout=self._wait, isolation_level=None, check_same_thread=False)
        with ExitStack() as unless_usable:
            unless_usable.callback(connection.close)
            connection.executescript(_PRAGMAS)
            if _is_blank(connection):
                if mode != "mode=rw":
                    return None
                _lay_out(connection)
            _check_format(connection)
            unless_usable.pop_all()
        weakref.finalize(self, connection.close)  # at exit too, which folds the side files back into the one
        return connection


def _is_a_lock(cause: object) -> bool:
    return isinstance(cause, sqlite3.OperationalError) and "locked" in str(cause)


def _state_of(path: Path | str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_size, status.st_mtime_ns


def _is_blank(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _check_format(connection: sqlite3.Connection) -> None:
    application, version = connection.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    if application != APPLICATION_ID:
        raise sqlite3.DatabaseError("it is not a Whichway log")
    if version > FORMAT_VERSION:
        raise sqlite3.DatabaseError("it was made by a newer Whichway")


def _lay_out(connection: sqlite3.Connection) -> None:
    with suppress(sqlite3.OperationalError):  # another first run is doing the same
        connection.execute("PRAGMA journal_mode = WAL")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if _is_blank(connection):
            for table, columns in _TABLES.items():
                connection.execute(f"CREATE TABLE {table} ({columns})")
            for table, column in _INDEXED:
                connection.execute(f"CREATE INDEX {table}_by_{column} ON {table} ({column})")
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
