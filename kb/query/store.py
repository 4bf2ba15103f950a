"""An open knowledge base: read-only, with its statements compiled once."""

import json
import sqlite3
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from itertools import islice
from math import asin, cos, degrees, radians, sin
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, ColumnElement, Select, func, literal_column, select
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

from kb.errors import KnowledgeBaseError
from kb.world import schema
from kb.world.globe import EARTH_RADIUS_KM, Place, great_circle_km

QUERY_SECONDS = 2.0  # of processor time, so that a busy machine gives the same answers
THING_COLUMNS = len(Place.__struct_fields__)

_DIALECT = SQLiteDialect_pysqlite(paramstyle="named")
_TOO_LARGE = ("interrupted", "parser stack overflow", "too many", "tree is too large", "recursion limit", "at most")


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


def compiled(statement: ClauseElement) -> str:
    """Only a domain's own constants are written into the text."""
    return str(statement.compile(dialect=_DIALECT, compile_kwargs={"literal_binds": True}))


def deadline(share: float = 1.0) -> float:
    """When a question that starts now runs out of time, or of that share of it."""
    return time.thread_time() + share * QUERY_SECONDS


def _longitude_spread(lat: float, km: float) -> float:
    """How many degrees east and west a circle reaches, rounded up."""
    arc = max(km, 0.0) / EARTH_RADIUS_KM
    return 180.0 if abs(lat) + degrees(arc) >= 89.9 else degrees(asin(sin(arc) / cos(radians(lat)))) + 1e-6


class KnowledgeBase:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._statements: dict[Hashable, str] = {}
        self._deadline = 0.0
        if not path.is_file():
            raise KnowledgeBaseError(f"There is no knowledge base at {path}.")
        # The file is only ever replaced whole, so it needs no lock, which would cost more than most look-ups.
        uri = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
        try:
            self._connection = sqlite3.connect(uri, uri=True, cached_statements=256, check_same_thread=False)
        except sqlite3.Error as error:
            raise self.unreadable(error) from error
        try:
            self._check_format()
        except KnowledgeBaseError:
            self.close()
            raise
        self._connection.execute("PRAGMA temp_store = MEMORY")  # so that reading works on a full disk
        self._connection.create_function("great_circle_km", 4, great_circle_km, deterministic=True)
        self._connection.create_function("longitude_spread", 2, _longitude_spread, deterministic=True)
        self._connection.set_progress_handler(lambda: time.thread_time() > self._deadline, 100_000)

    def close(self) -> None:
        self._connection.close()

    def sql(self, shape: Hashable, build: Callable[[], Select[Any]]) -> str:
        """The statement of that shape, built at first use."""
        if (text := self._statements.get(shape)) is None:
            text = self._statements[shape] = compiled(build())
        return text

    def run(
        self, sql: str, values: Mapping[str, object], limit: int | None = None, until: float | None = None
    ) -> list[Any]:
        """`until` is a `deadline` that several statements share."""
        if until and time.thread_time() > until:
            raise QueryTooLarge("out of time")
        self._deadline = until or deadline()
        try:
            return list(islice(self._connection.execute(sql, values), limit))
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's message may quote damaged bytes
            if any(cause in str(error).lower() for cause in _TOO_LARGE):
                raise QueryTooLarge(str(error)) from error
            raise self.unreadable(error) from error

    def _check_format(self) -> None:
        [(application, version)] = self.run("SELECT * FROM pragma_application_id, pragma_user_version", {})
        if application != schema.APPLICATION_ID:
            raise KnowledgeBaseError(f"{self.path} is not a Whichway knowledge base.")
        if version > schema.FORMAT_VERSION:
            raise KnowledgeBaseError(f"{self.path} was made by a newer Whichway. Upgrade to open it.")

    def unreadable(self, cause: object) -> KnowledgeBaseError:
        return KnowledgeBaseError(f"{self.path} cannot be read as a knowledge base: {cause}.")

    def rows(self, build: Callable[[], Select[Any]], **values: object) -> list[Any]:
        """Run the statement that a module-level function builds. Lists among the values are bound as JSON."""
        bound = {name: json.dumps(value) if isinstance(value, list) else value for name, value in values.items()}
        return self.run(self.sql(build, build), bound)

    def things(self, keys: Iterable[str]) -> list[Place]:
        return [Place(*row) for row in self.rows(_things_by_key, keys=list(keys))]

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
