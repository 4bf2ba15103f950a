"""An open database: read-only, with bound values and a time limit."""

import json
import sqlite3
import time
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from operator import methodcaller
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Dialect, Select, func, literal_column, select
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from kb.errors import KnowledgeBaseError

QUERY_SECONDS = 2.0
LOT = 20_000  # rows

_TOO_LARGE = ("interrupted", "parser stack overflow", "too many", "tree is too large", "recursion limit", "at most")


class QueryTooLarge(Exception):
    """A query ran out of time, or is more than the database can take."""


class Source(NamedTuple):
    name: str
    licence: str
    as_of: str


class Store:
    dialect: Dialect
    title: str  # for messages, so with no password in it
    seconds: float | None = None  # for a question, if not the default
    enforces_types = False

    def clock(self) -> float:
        return time.monotonic()

    def deadline(self, share: float = 1.0) -> float:
        """When a question that starts now runs out of time, or of that share of it."""
        return self.clock() + share * (self.seconds or QUERY_SECONDS)

    def run(
        self, sql: str, values: Mapping[str, object], limit: int | None = None, until: float | None = None
    ) -> list[Any]:
        """`until` is a `deadline` that several statements share."""
        if until and self.clock() > until:
            raise QueryTooLarge("out of time")
        with self._cursor(sql, values, until or self.deadline()) as rows:
            return list(rows.fetchall() if limit is None else rows.fetchmany(min(limit, 2**31 - 1)))

    def ask(self, statement: Select[Any], until: float) -> list[Any]:
        return self.run(*self._compiled(statement), until=until)

    def lots(self, statement: Select[Any], until: float) -> Generator[list[Any], None, None]:
        return self.run_in_lots(*self._compiled(statement), until)

    def run_in_lots(self, sql: str, values: Mapping[str, object], until: float) -> Generator[list[Any], None, None]:
        """All the rows, a few thousand at a time."""
        with self._cursor(sql, values, until) as cursor:
            while rows := cursor.fetchmany(LOT):
                if self.clock() > until:
                    raise QueryTooLarge("out of time")
                yield rows

    def stamp(self) -> str:
        """Differs once the database has changed, from one run to another too."""
        raise NotImplementedError

    def version(self) -> object:
        """The same, but keener, for as long as it is open."""
        return self.stamp()

    def _compiled(self, statement: Select[Any]) -> tuple[str, Mapping[str, object]]:
        compiled = statement.compile(dialect=self.dialect, compile_kwargs={"render_postcompile": True})
        return str(compiled), compiled.params

    def _cursor(self, sql: str, values: Mapping[str, object], until: float) -> AbstractContextManager[Any]:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def unreadable(self, cause: object) -> KnowledgeBaseError:
        return KnowledgeBaseError(f"{self.title} cannot be read: {cause}.")


class SQLiteStore(Store):
    dialect = SQLiteDialect_pysqlite(paramstyle="named")

    def __init__(self, path: Path, *, immutable: bool = False) -> None:
        """A file that is only ever replaced whole is `immutable`. It needs no lock, which costs more than a look-up."""
        self.path, self.title = path, str(path)
        self._statements: dict[Hashable, str] = {}
        self._deadline = 0.0
        self._connect(immutable)

    def _connect(self, immutable: bool) -> None:
        uri = f"{self.path.resolve().as_uri()}?mode=ro&immutable={immutable:d}"
        try:
            self.connection = sqlite3.connect(uri, uri=True, cached_statements=256, check_same_thread=False)
        except sqlite3.Error as error:
            raise self.unreadable(error) from error
        if immutable:
            self.connection.execute("PRAGMA temp_store = MEMORY")  # so that reading works on a full disk
        self.connection.set_progress_handler(lambda: self.clock() > self._deadline, 100_000)

    def clock(self) -> float:
        return time.thread_time()  # so that a busy machine gives the same answers

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def _cursor(self, sql: str, values: Mapping[str, object], until: float) -> Iterator[Any]:
        self._deadline = until
        try:
            with closing(self.connection.execute(sql, values)) as rows:  # an open cursor would keep writers out
                yield rows
        except (sqlite3.DatabaseError, UnicodeError) as error:  # SQLite's message may quote damaged bytes
            if any(cause in str(error).lower() for cause in _TOO_LARGE):
                raise QueryTooLarge(str(error)) from error
            raise self.unreadable(error) from error

    def rows(self, build: Callable[[], Select[Any]], **values: object) -> list[Any]:
        """Runs a statement that is built and compiled at its first use. Lists among the values are bound as JSON."""
        if (sql := self._statements.get(build)) is None:
            compiled = build().compile(dialect=self.dialect, compile_kwargs={"literal_binds": True})
            sql = self._statements[build] = str(compiled)
        return self.run(sql, {name: json.dumps(it) if isinstance(it, list) else it for name, it in values.items()})


class ForeignFile(SQLiteStore):
    """A file that is not ours. It may be written or replaced while it is open, and its text may not be UTF-8."""

    def _connect(self, immutable: bool) -> None:
        self._inode = self._current_inode()
        super()._connect(immutable)
        self.connection.text_factory = methodcaller("decode", "utf-8", "replace")

    def stamp(self) -> str:
        return stamp_of(self.path, Path(f"{self.path.resolve()}-wal"))

    def version(self) -> object:
        return self.run("PRAGMA data_version", {}), self.stamp()

    @contextmanager
    def _cursor(self, sql: str, values: Mapping[str, object], until: float) -> Iterator[Any]:
        if self._current_inode() != self._inode:
            self.connection.close()
            self._connect(immutable=False)
        try:
            with super()._cursor(sql, values, until) as rows:
                yield rows
        except QueryTooLarge as error:
            # SQLite swallows what its progress handler raises.
            if str(error) == "interrupted" and self.clock() <= until:
                raise KeyboardInterrupt from None
            raise

    def _current_inode(self) -> int:
        try:
            return self.path.stat().st_ino
        except OSError as error:
            raise self.unreadable(error.strerror) from error


def stamp_of(*paths: Path) -> str:
    """Of those files that hold anything."""
    found = []
    for path in paths:
        with suppress(OSError):
            if (status := path.stat()).st_size:
                found.append((str(path.resolve()), status.st_ino, status.st_size, status.st_mtime_ns))
    return ascii(found)


def parameter(name: str) -> ColumnElement[Any]:
    """A value that `SQLiteStore.rows` binds."""
    return literal_column(f":{name}")


def listed(name: str) -> Select[Any]:
    """The items of a list that `SQLiteStore.rows` binds."""
    return select(func.json_each(parameter(name)).table_valued("value").c.value)
