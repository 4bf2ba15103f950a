"""An open knowledge base: read-only, with its statements compiled once."""

import json
import sqlite3
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, func, literal_column, select
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from kb import schema
from kb.errors import KnowledgeBaseError
from kb.things import Thing, great_circle_km

QUERY_SECONDS = 5.0
MAX_STATEMENTS = 2_000
THING_COLUMNS = len(Thing._fields)


class QueryTooLarge(Exception):
    """A query ran out of time, or is more than SQLite can take."""


class Source(NamedTuple):
    name: str
    licence: str
    as_of: str


def parameter(name: str) -> ColumnElement[Any]:
    """A value that is bound when the statement runs."""
    return literal_column(f":{name}")


def listed(name: str) -> Select[Any]:
    """The items of a list that is bound, as JSON, when the statement runs."""
    return select(func.json_each(parameter(name)).table_valued("value").c.value)


def _km_or_null(*coordinates: float | None) -> float | None:
    return None if None in coordinates else great_circle_km(*coordinates)  # type: ignore[arg-type]


class KnowledgeBase:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._dialect = SQLiteDialect_pysqlite(paramstyle="named")
        self._statements: dict[Hashable, str] = {}
        self._deadline = 0.0
        if not path.is_file():
            raise KnowledgeBaseError(f"There is no knowledge base at {path}.")
        try:
            self._connection = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=ro", uri=True, cached_statements=512, check_same_thread=False
            )
            application, version = self._connection.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        except sqlite3.Error as error:
            raise KnowledgeBaseError(f"{path} cannot be read as a knowledge base: {error}.") from error
        if application != schema.APPLICATION_ID:
            raise KnowledgeBaseError(f"{path} is not a Whichway knowledge base.")
        if version > schema.FORMAT_VERSION:
            raise KnowledgeBaseError(f"{path} was made by a newer Whichway. Upgrade to open it.")
        self._connection.create_function("great_circle_km", 4, _km_or_null, deterministic=True)
        self._connection.set_progress_handler(lambda: time.monotonic() > self._deadline, 100_000)

    def close(self) -> None:
        self._connection.close()

    def sql(self, shape: Hashable, build: Callable[[], Select[Any]]) -> str:
        """The statement of that shape, built at first use. Only a domain's own constants are written into it."""
        if (text := self._statements.get(shape)) is None:
            if len(self._statements) >= MAX_STATEMENTS:
                self._statements.clear()
            text = str(build().compile(dialect=self._dialect, compile_kwargs={"literal_binds": True}))
            self._statements[shape] = text
        return text

    def run(self, sql: str, values: Mapping[str, object], limit: int | None = None) -> list[Any]:
        self._deadline = time.monotonic() + QUERY_SECONDS
        try:
            cursor = self._connection.execute(sql, values)
            return cursor.fetchall() if limit is None else cursor.fetchmany(limit)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname in ("SQLITE_INTERRUPT", "SQLITE_ERROR") and "no such" not in str(error):
                raise QueryTooLarge(str(error)) from error
            raise KnowledgeBaseError(f"{self.path} cannot be read: {error}.") from error

    def rows(self, build: Callable[[], Select[Any]], **values: object) -> list[Any]:
        """Run the statement that a module-level function builds. Lists among the values are bound as JSON."""
        bound = {name: json.dumps(value) if isinstance(value, list) else value for name, value in values.items()}
        return self.run(self.sql(build, build), bound)

    def things(self, keys: Iterable[str]) -> list[Thing]:
        return [Thing(*row) for row in self.rows(_things_by_key, keys=list(keys))]

    @cached_property
    def meta(self) -> dict[str, str]:
        return dict(self.rows(schema.meta.select))

    @cached_property
    def coverage(self) -> dict[str, str | None]:
        """For each topic held at all: what is held of it, or None where it is complete."""
        return dict(self.rows(schema.coverage.select))

    @cached_property
    def sources(self) -> dict[int, Source]:
        return {number: Source(*rest) for number, *rest in self.rows(schema.sources.select)}


def _things_by_key() -> Select[Any]:
    return select(schema.things).where(schema.things.c.key.in_(listed("keys")))
