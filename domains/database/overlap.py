"""Measures how far the values of some columns are found in others, as those of a foreign key must be."""

from collections.abc import Set
from typing import Any, NamedTuple

import sqlalchemy as sa

from domains.database.schema import Column
from kb.errors import KnowledgeBaseError
from kb.query.catalog import Typed
from kb.query.compiler import named, quoted
from kb.query.reflection import Schema as Declared
from kb.query.store import QueryTooLarge, Store

SAMPLE_ROWS = 500
SECONDS = 3.0

Columns = tuple[Column, ...]


class Overlap(NamedTuple):
    share: float  # of a sample's distinct values, that the other columns hold
    values: int  # in that sample


_NONE = Overlap(0.0, 1)


class Overlaps:
    """Remembers them, since a schema has thousands and a change to the data leaves most as they were."""

    def __init__(self, store: Store, declared: Declared) -> None:
        self._store, self._declared = store, declared
        self._known: dict[tuple[Columns, Columns], Overlap] = {}

    def __call__(self, columns: Columns, referred: Columns) -> Overlap:
        if (columns, referred) not in self._known:
            self._known[columns, referred] = _measured(self._store, self._declared, columns, referred)
        return self._known[columns, referred]

    def forget(self, tables: Set[str]) -> None:
        for pair in [pair for pair in self._known if any(side[0].table.title in tables for side in pair)]:
            del self._known[pair]


def _measured(store: Store, declared: Declared, columns: Columns, referred: Columns) -> Overlap:
    def type_of(column: Column) -> Typed:
        return declared.types[column.table.title][column.title]

    if store.enforces_types and [*map(type_of, columns)] != [*map(type_of, referred)]:
        return _NONE
    held: list[Any] = [named(column.title).is_not(None) for column in columns]
    for column in columns:
        if not store.enforces_types or type_of(column) == Typed("text"):
            held += [named(column.title) != blank for blank in column.contents.blanks]
    sample = sa.select(_select(columns).where(*held).limit(SAMPLE_ROWS).subquery()).distinct()
    met = _select(referred).where(sa.tuple_(*(named(column.title) for column in referred)).in_(sample)).distinct()
    counts = (sa.select(sa.func.count()).select_from(each.subquery()).scalar_subquery() for each in (met, sample))
    try:
        [(found, total)] = store.ask(sa.select(*counts), store.clock() + SECONDS)
    except (QueryTooLarge, KnowledgeBaseError):  # too slow to join on, or of types that cannot be compared
        store.version()  # fails likewise if the fault is the whole database's
        return _NONE
    return Overlap(found / total if total else 1.0, total)


def _select(columns: Columns) -> sa.Select[Any]:
    return sa.select(*(named(column.title) for column in columns)).select_from(sa.table(quoted(columns[0].table.title)))
