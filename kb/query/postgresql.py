"""A database on a PostgreSQL server."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from math import ceil
from typing import Any

from sqlalchemy import URL, create_engine
from sqlalchemy.exc import ArgumentError, DBAPIError

from kb.errors import KnowledgeBaseError
from kb.query.store import QueryTooLarge, Store

CONNECT_SECONDS = 10

_SETTINGS = {  # with which a server that has gone silent is given up, and a URL may differ
    "connect_timeout": str(CONNECT_SECONDS),
    "keepalives_idle": "10",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": str(1000 * CONNECT_SECONDS),
    "client_encoding": "utf8",
}
_TOO_LARGE = ("57014", "53", "54")  # SQLSTATE: cancelled, out of resources, past one of the server's limits


class PostgreSQLStore(Store):
    enforces_types = True

    def __init__(self, url: URL) -> None:
        self.title = f"The database {url.database or ''} on {url.host or 'this machine'}"
        url = url.set(drivername="postgresql+psycopg", query={**_SETTINGS, **url.query})
        try:
            engine = create_engine(url, pool_pre_ping=True, pool_size=1)
        except ArgumentError:
            raise KnowledgeBaseError("That is not a database's URL.") from None
        except ImportError as error:
            raise KnowledgeBaseError("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from error
        self.engine, self.dialect = engine.execution_options(postgresql_readonly=True), engine.dialect

    def close(self) -> None:
        self.engine.dispose()

    def stamp(self) -> str:
        """Any transaction that writes, to any of the server's databases, changes it."""
        which = "pg_postmaster_start_time(), current_database(), current_user, current_schemas(false)"
        return str(self.run(f"SELECT ROW({which}, txid_current_snapshot())::text", {}))

    @contextmanager
    def _cursor(self, sql: str, values: Mapping[str, object], until: float) -> Iterator[Any]:
        import psycopg

        try:
            with closing(self.engine.raw_connection()) as pooled:  # closing it ends the transaction
                connection: Any = pooled.driver_connection
                connection.read_only = True
                milliseconds = max(1, ceil(1000 * (until - self.clock())))
                connection.execute("SELECT set_config('statement_timeout', %s, true)", [str(milliseconds)])
                with connection.cursor("rows") as rows:  # on the server, which then sends only the rows wanted
                    rows.execute(sql, values)
                    yield rows
        except DBAPIError as error:  # from the first connection, which SQLAlchemy sets up
            raise self.unreadable(str(error.orig).splitlines()[0]) from error
        except psycopg.Error as error:
            if (error.sqlstate or "").startswith(_TOO_LARGE):
                raise QueryTooLarge(str(error)) from error
            raise self.unreadable(str(error).splitlines()[0]) from error
