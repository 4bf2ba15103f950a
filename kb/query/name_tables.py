"""The tables in which names are looked up, exactly and by likely misspellings."""

from collections.abc import Iterator, Mapping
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


def misspelling_rows(fame: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    """From the fame of each name's best-known bearer."""
    long_enough = (name for name in fame if len(name) >= SHORTEST_MISSPELT_NAME)
    famous = sorted(long_enough, key=fame.__getitem__, reverse=True)[:MISSPELT_NAMES]
    # Nearly in key order, which loads fast. Sorting the rows themselves would take 100 MB.
    return chain.from_iterable(product(sorted(fragments(name)), [name]) for name in sorted(famous))
