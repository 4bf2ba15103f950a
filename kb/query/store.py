"""An open database: read-only, with bound values and a time limit."""

import json
import sqlite3
import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Dialect, Select, func, literal_column, select
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from kb.errors import KnowledgeBaseError

QUERY_SECONDS = 2.0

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
        return self._fetch(sql, values, limit, until or self.deadline())

    def _fetch(self, sql: str, values: Mapping[str, object], limit: int | None, until: float) -> list[Any]:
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
        uri = f"{path.resolve().as_uri()}?mode=ro&immutable={immutable:d}"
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

    def _fetch(self, sql: str, values: Mapping[str, object], limit: int | None, until: float) -> list[Any]:
        self._deadline = until
        try:
            with closing(self.connection.execute(sql, values)) as rows:  # an open cursor would keep writers out
                return rows.fetchall() if limit is None else rows.fetchmany(min(limit, 2**31 - 1))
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


def parameter(name: str) -> ColumnElement[Any]:
    """A value that `SQLiteStore.rows` binds."""
    return literal_column(f":{name}")


def listed(name: str) -> Select[Any]:
    """The items of a list that `SQLiteStore.rows` binds."""
    return select(func.json_each(parameter(name)).table_valued("value").c.value)
