"""Reads the tables, columns and keys of any database, and the types of what it holds."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from kb.errors import KnowledgeBaseError
from kb.files import connect
from kb.query.catalog import Table, Type
from kb.query.compiler import quoted
from kb.query.postgresql import PostgreSQLStore

Location = Path | sa.URL

_ISO_DATE = re.compile(r"\d{4}-[01]\d-[0-3]\d([ T]\d\d:\d\d.*)?")
_COLUMNS_A_PASS = 400  # SQLite gives at most 2,000 figures in a row


class Typed(NamedTuple):
    type: Type
    converted: bool = False


class ForeignKey(NamedTuple):
    table: str
    column: str
    parent: str
    referred: str


class Schema(NamedTuple):
    tables: dict[str, Table]
    types: dict[str, dict[str, Typed]]  # as declared
    primary_keys: dict[str, str]  # those of one column
    foreign_keys: list[ForeignKey]  # likewise


def locate(where: Path | str) -> Location:
    """From a file's path or an SQLAlchemy URL."""
    if isinstance(where, str) and "://" in where:
        try:
            url = sa.make_url(where)
        except (sa.exc.ArgumentError, ValueError):
            raise KnowledgeBaseError("That is not a database's URL.") from None  # which may hold a password
        if (backend := url.get_backend_name()) in ("postgresql", "postgres"):
            return url
        if backend != "sqlite":
            raise KnowledgeBaseError(f"Only SQLite and PostgreSQL can be read, not {backend}.")
        where = url.database or ""
    if not Path(where).is_file():
        raise KnowledgeBaseError(f"There is no database at {where}.")
    return Path(where)


@contextmanager
def reading(location: Location) -> Iterator[sa.Connection]:
    """Read-only, and with no time limit: for what is read once, as the database is opened."""
    with ExitStack() as stack:
        if isinstance(location, Path):
            title, connected = str(location), partial(connect, location, "ro")
        else:
            server = stack.enter_context(closing(PostgreSQLStore(location)))
            title, connected = server.title, partial(server.engine.connect)
        try:
            yield stack.enter_context(connected())
        except DBAPIError as error:
            raise KnowledgeBaseError(f"{title} cannot be read: {str(error.orig).splitlines()[0]}.") from error


def read_schema(connection: sa.Connection) -> Schema:
    found, schema = sa.inspect(connection), Schema({}, {}, {}, [])
    every: dict[str, Any] = {"kind": sa.engine.ObjectKind.ANY}
    if connection.dialect.name == "sqlite":  # which keeps a view whose tables are gone
        every["filter_names"] = [*found.get_table_names(), *_readable_views(found)]
    primary, unique = found.get_multi_pk_constraint(**every), found.get_multi_unique_constraints(**every)
    for at, columns in found.get_multi_columns(**every).items():
        name, key = at[1], primary[at]["constrained_columns"]
        keys = {frozenset(each) for each in (key, *(it["column_names"] for it in unique[at])) if each}
        nullable = frozenset(it["name"] for it in columns if it["nullable"])
        schema.tables[name] = Table(tuple(it["name"] for it in columns), nullable, keys)
        schema.types[name] = {it["name"]: _declared(it["type"]) for it in columns}
        if len(key) == 1:
            schema.primary_keys[name] = key[0]
    for (_, name), references in found.get_multi_foreign_keys().items():
        for it in references:
            parent = _spelt_as(it["referred_table"], tuple(schema.tables))
            if parent and len(it["constrained_columns"]) == 1 and not it["referred_schema"]:
                wanted = next(iter(it["referred_columns"]), schema.primary_keys.get(parent, ""))
                column = _spelt_as(it["constrained_columns"][0], schema.tables[name].columns)
                if column and (referred := _spelt_as(wanted, schema.tables[parent].columns)):
                    schema.foreign_keys.append(ForeignKey(name, column, parent, referred))
    return schema


def survey(connection: sa.Connection, name: str, declared: dict[str, Typed]) -> tuple[dict[str, Typed], frozenset[str]]:
    """The types that an SQLite table's columns really hold, and those with empty cells.

    Numbers sort before texts, so a column's least and greatest values tell what it holds.
    """
    types, nullable, names = {}, set(), list(declared)
    for start in range(0, len(names), _COLUMNS_A_PASS):
        some, f = names[start : start + _COLUMNS_A_PASS], sa.func
        cells: list[Any] = [sa.column(quoted(column)) for column in some]
        each = [(f.min(it), f.min(f.nullif(it, "")), f.max(it), f.count() - f.count(it)) for it in cells]
        row = connection.execute(sa.select(*chain(*each)).select_from(sa.table(quoted(name)))).one()
        for at, column in enumerate(some):
            first, least, greatest, empty = row[4 * at : 4 * at + 4]
            types[column] = _held(least, greatest, declared[column], has_blanks=first == "")
            nullable |= {column} if empty else set()
    return types, frozenset(nullable)


def _readable_views(found: sa.Inspector) -> Iterator[str]:
    for view in found.get_view_names():
        with suppress(sa.exc.OperationalError):
            found.get_columns(view)
            yield view


def _held(least: object, greatest: object, declared: Typed, *, has_blanks: bool) -> Typed:
    if least is None:
        return Typed("number" if declared.type == "flag" else declared.type, converted=has_blanks)
    if isinstance(least, int | float):
        if isinstance(greatest, int | float):
            return Typed("flag" if declared.type == "flag" else "number")
        return Typed("number" if declared.type == "number" else "text", converted=True)
    if all(isinstance(it, str) and _ISO_DATE.fullmatch(it) for it in (least, greatest)):
        return Typed("date", converted=has_blanks)
    return Typed("text", converted=not isinstance(greatest, str))


def _declared(type: sa.types.TypeEngine[Any]) -> Typed:
    if isinstance(type, sa.Boolean):
        return Typed("flag", converted=True)
    if isinstance(type, sa.Date | sa.DateTime):
        return Typed("date")
    if isinstance(type, sa.Integer | sa.Numeric | sa.Float) or type.__visit_name__ == "MONEY":
        return Typed("number", converted=type.__visit_name__ in ("MONEY", "REAL"))  # which equal no decimal
    return Typed("text", converted=isinstance(type, sa.Enum) or not isinstance(type, sa.String))


def _spelt_as(name: str, names: tuple[str, ...]) -> str | None:
    """SQLite lets a reference differ in case from what it refers to, or refer to nothing."""
    return name if name in names else next((it for it in names if it.lower() == name.lower()), None)
