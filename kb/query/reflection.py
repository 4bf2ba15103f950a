"""Reads the tables, columns, types and keys that any database declares."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from kb.errors import KnowledgeBaseError
from kb.files import connect
from kb.query.catalog import Table, Typed
from kb.query.postgresql import CONNECT_SECONDS, PostgreSQLStore
from kb.query.store import ForeignFile, Store

Location = Path | sa.URL


class ForeignKey(NamedTuple):
    table: str
    columns: tuple[str, ...]
    parent: str
    referred: tuple[str, ...]  # empty if it names a column that the parent lacks


class Schema(NamedTuple):
    tables: dict[str, Table]
    types: dict[str, dict[str, Typed]]  # as declared
    primary_keys: dict[str, tuple[str, ...]]
    foreign_keys: list[ForeignKey]


def locate(where: Path | str) -> Location:
    """From a file's path or an SQLAlchemy URL."""
    if isinstance(where, str) and "://" in where:
        try:
            url = sa.make_url(where)
        except (sa.exc.ArgumentError, ValueError):
            raise KnowledgeBaseError("That is not a database's URL.") from None  # which may hold a password
        if (backend := url.get_backend_name()) in ("postgresql", "postgres"):
            if "@" in f"{url.host}{url.database}" or (url.password is None and "@" in "".join(url.query)):
                raise KnowledgeBaseError("That is not a database's URL. In a password, write @ as %40 and / as %2F.")
            return url
        if backend != "sqlite":
            raise KnowledgeBaseError(f"Only SQLite and PostgreSQL can be read, not {backend}.")
        where = url.database or ""
    if not Path(where).is_file():
        if re.search(r"(?i)password\s*=|pwd\s*=|:[^\\]*@", str(where)):
            raise KnowledgeBaseError("That is neither a file nor a URL such as postgresql://user@host/database.")
        raise KnowledgeBaseError(f"There is no database at {where}.")
    return Path(where)


def store_at(location: Location) -> Store:
    return ForeignFile(location) if isinstance(location, Path) else PostgreSQLStore(location)


@contextmanager
def reading(location: Location) -> Iterator[sa.Connection]:
    """Read-only, and with a time limit only on waiting for a lock: for what is read once, as the database is opened."""
    with ExitStack() as stack:
        if isinstance(location, Path):
            title, connected = str(location), partial(connect, location, "ro")
        else:
            server = stack.enter_context(closing(PostgreSQLStore(location)))
            title, connected = server.title, partial(server.engine.connect)
        try:
            connection = stack.enter_context(connected())
            if not isinstance(location, Path):
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = {1000 * CONNECT_SECONDS}")
            yield connection
        except DBAPIError as error:
            raise KnowledgeBaseError(f"{title} cannot be read: {str(error.orig).splitlines()[0]}.") from error


def read_schema(connection: sa.Connection) -> Schema:
    with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):  # of types and keys that it cannot parse
        return _inspected(sa.inspect(connection), connection)


def _inspected(found: sa.Inspector, connection: sa.Connection) -> Schema:
    schema = Schema({}, {}, {}, [])
    every: dict[str, Any] = {"kind": sa.engine.ObjectKind.ANY}
    if connection.dialect.name == "sqlite" and not every.setdefault("filter_names", list(_readable(found, connection))):
        return schema
    primary, unique = found.get_multi_pk_constraint(**every), found.get_multi_unique_constraints(**every)
    for at, columns in found.get_multi_columns(**every).items():
        name, key = at[1], primary[at]["constrained_columns"]
        keys = {frozenset(each) for each in (key, *(it["column_names"] for it in unique[at])) if each}
        nullable = frozenset(it["name"] for it in columns if it["nullable"])
        schema.tables[name] = Table(tuple(it["name"] for it in columns), nullable, keys)
        schema.types[name] = {it["name"]: _declared(it["type"]) for it in columns}
        if key:
            schema.primary_keys[name] = tuple(key)
    for (_, name), references in found.get_multi_foreign_keys(**every).items():
        for it in references:
            if not it["referred_schema"] and (parents := _spelt_as([it["referred_table"]], tuple(schema.tables))):
                [parent], own = parents, _spelt_as(it["constrained_columns"], schema.tables[name].columns)
                wanted = it["referred_columns"] or schema.primary_keys.get(parent, ())
                referred = _spelt_as(wanted, schema.tables[parent].columns)
                if own:
                    schema.foreign_keys.append(ForeignKey(name, own, parent, referred * (len(referred) == len(own))))
    return schema


def _readable(found: sa.Inspector, connection: sa.Connection) -> Iterator[str]:
    """SQLite keeps a view whose tables are gone, a table whose extension is not loaded, and those of a text index."""
    listed = connection.exec_driver_sql("PRAGMA table_list")
    inner = {row.name for row in listed if row.type == "shadow"} if listed.returns_rows else set()
    for name in (*found.get_table_names(), *found.get_view_names()):
        with suppress(sa.exc.OperationalError):
            if name not in inner and found.get_columns(name):
                yield name


def _declared(type: sa.types.TypeEngine[Any]) -> Typed:
    if type.__visit_name__ == "DOMAIN":
        return _declared(vars(type)["data_type"])
    if isinstance(type, sa.Boolean):
        return Typed("flag", converted=True)
    if isinstance(type, sa.Date | sa.DateTime):
        return Typed("date")
    if isinstance(type, sa.Integer | sa.Numeric | sa.Float) or type.__visit_name__ == "MONEY":
        return Typed("number", converted=type.__visit_name__ in ("MONEY", "REAL"))  # which equal no decimal
    return Typed("text", converted=isinstance(type, sa.Enum) or not isinstance(type, sa.String))


def _spelt_as(wanted: Sequence[str], names: tuple[str, ...]) -> tuple[str, ...]:
    """SQLite lets a reference differ in case from what it refers to, or refer to nothing."""
    spellings = {name.lower(): name for name in names} | {name: name for name in names}
    found = tuple(spellings.get(name) or spellings.get(name.lower(), "") for name in wanted)
    return found if all(found) else ()
