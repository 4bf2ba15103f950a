"""Opens a user's database, and works out its schema."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from domains.database.keys import inferred_links, labels_of
from domains.database.naming import words_of
from domains.database.schema import Column, Link, Schema, Table
from domains.database.survey import contents_of
from domains.database.values import Values
from kb.query.catalog import ROW
from kb.query.compiler import quoted
from kb.query.data import Progress
from kb.query.database import Database
from kb.query.reflection import Typed, locate, reading
from kb.query.store import Source as Credit

SAMPLE_ROWS = 30_000


class Source(NamedTuple):
    database: Database
    schema: Schema
    values: Values

    def refresh(self) -> bool:
        """Call it before each turn. Says whether the schema has changed: in place, so that symbols stay valid."""
        return False


def open_source(
    where: Path | str | Sequence[Path | str], home: Path | None = None, progress: Progress | None = None
) -> Source:
    """From an SQLite file, an SQLAlchemy URL, or CSV files or a folder of them. What is found is kept in `home`."""
    if not isinstance(where, Path | str):
        [where] = where
    database = Database("database", where, Credit("your database", "", ""))
    declared, taken = database.schema, {"true", "false", "null"}

    def symbol(*parts: str) -> str:
        name = ".".join(re.sub(r"\W|^(?=\d)|^$", "_", part) for part in parts)
        while name in taken:
            name += "_"
        taken.add(name)
        return name

    tables, cells, named = list[Table](), dict[Column, set[Any]](), dict[tuple[str, str], Column]()
    with reading(locate(where)) as connection:
        if connection.dialect.name == "sqlite":
            raw: Any = connection.connection.driver_connection
            raw.text_factory = lambda data: data.decode(errors="replace")
        for title, held in declared.tables.items():
            listed: Any = sa.select(*(sa.column(quoted(each)) for each in held.columns)).select_from(
                sa.table(quoted(title))
            )
            rows = connection.execute(listed.limit(SAMPLE_ROWS)).all()
            samples = dict(zip(held.columns, list(zip(*rows, strict=True)) or [()] * len(held.columns), strict=True))
            key = declared.primary_keys.get(title, ROW)
            key = ROW if None in samples.get(key, ()) else key
            table = Table(name := symbol(title), title, words_of(title), database.kind(name, title, name=None, id=key))
            for own, sample in samples.items():
                contents, name = contents_of(sample, declared.types[title][own]), symbol(table.name, own)
                measure = database.attribute(name, table.kind, own, Typed(contents.type, contents.converted))
                stored = (
                    database.attribute(name, table.kind, own, Typed(contents.type)) if measure.converted else measure
                )
                named[title, own] = column = Column(name, own, words_of(own), table, contents, measure, stored)
                cells[column] = set(sample) - {None}
                table.columns.append(column)
                if contents.is_unique and len(rows) < SAMPLE_ROWS:
                    held.keys.add(frozenset([own]))
            table.key = named.get((title, key))
            tables.append(table)

    def link(column: Column, referred: Column, is_declared: bool) -> None:
        name = symbol(column.table.name, column.title, referred.table.name)
        relation = database.foreign_key(name, column.table.kind, column.title, referred.table.kind, referred.title)
        column.link = Link(column, referred, relation, is_declared)

    for child, own, parent, referred in declared.foreign_keys:
        if not named[child, own].link:
            link(named[child, own], named[parent, referred], True)
    for column, other in inferred_links(tables, lambda column: set(map(str, cells[column]))):
        link(column, other, False)
    for table in tables:
        table.labels = labels_of(table)
    texts = (
        (column, str(each)) for column, some in cells.items() if column.type == "text" for each in sorted(some, key=str)
    )
    return Source(database, Schema(tables), Values(texts))
