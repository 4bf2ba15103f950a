"""A database on a PostgreSQL server."""

from collections.abc import Mapping
from contextlib import closing
from math import ceil
from typing import Any

from sqlalchemy import URL, create_engine

from kb.errors import KnowledgeBaseError
from kb.query.store import QueryTooLarge, Store

CONNECT_SECONDS = 10

_TOO_LARGE = ("57014", "53", "54")  # SQLSTATE: cancelled, out of resources, past one of the server's limits


class PostgreSQLStore(Store):
    def __init__(self, url: URL) -> None:
        self.title = f"The database {url.database or ''} on {url.host or 'this machine'}"
        url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": str(CONNECT_SECONDS), **url.query})
        try:
            engine = create_engine(url, pool_pre_ping=True, pool_size=1)
        except ImportError as error:
            raise KnowledgeBaseError("PostgreSQL needs its driver: pip install 'whichway[postgresql]'") from error
        self.engine, self.dialect = engine.execution_options(postgresql_readonly=True), engine.dialect

    def close(self) -> None:
        self.engine.dispose()

    def _fetch(self, sql: str, values: Mapping[str, object], limit: int | None, until: float) -> list[Any]:
        import psycopg

        try:
            with closing(self.engine.raw_connection()) as pooled:  # closing it ends the transaction
                connection: Any = pooled.driver_connection
                connection.read_only = True
                milliseconds = max(1, ceil(1000 * (until - self.clock())))
                connection.execute("SELECT set_config('statement_timeout', %s, true)", [str(milliseconds)])
                with connection.cursor("rows") as rows:  # on the server, which then sends only the rows wanted
                    rows.execute(sql, values)
                    return list(rows.fetchall() if limit is None else rows.fetchmany(min(limit, 2**31 - 1)))
        except psycopg.Error as error:
            if (error.sqlstate or "").startswith(_TOO_LARGE):
                raise QueryTooLarge(str(error)) from error
            raise self.unreadable(str(error).splitlines()[0]) from error
