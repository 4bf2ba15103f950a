"""The tables in which names are looked up, exactly and by likely misspellings."""

from collections.abc import Iterable, Iterator
from itertools import chain, product

from sqlalchemy import Column, Integer, MetaData, Table, Text

from kb.query.spelling import fragments

MISSPELT_NAMES = 35_000  # the index of misspellings holds this many names, the most famous first
SHORTEST_MISSPELT_NAME = 4

_metadata = MetaData()

names = Table(
    "names",
    _metadata,
    Column("name", Text, primary_key=True),  # kb.query.spelling.index_key
    Column("thing", Integer, primary_key=True),
    Column("style", Text, primary_key=True),  # primary, alias, foreign, short, code or demonym
    sqlite_with_rowid=False,
)

misspellings = Table(
    "misspellings",
    _metadata,
    Column("fragment", Text, primary_key=True),  # kb.query.spelling.fragments
    Column("name", Text, primary_key=True),
    sqlite_with_rowid=False,
)


def misspelling_rows(keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """From the keys of names, the most famous first. A key may come again."""
    famous: set[str] = set()
    for key in keys:
        if len(key) >= SHORTEST_MISSPELT_NAME:
            famous.add(key)
            if len(famous) == MISSPELT_NAMES:
                break
    # Nearly in key order, which loads fast. Sorting the rows themselves would take 100 MB.
    return chain.from_iterable(product(fragments(name), [name]) for name in sorted(famous))
