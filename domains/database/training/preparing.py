"""Makes the rows of one database."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from assistant import Encode, tokenize
from domains.database.reader.mentions import Mentions
from domains.database.reader.nodes import Nodes
from domains.database.source import Source, open_source
from domains.database.training.labels import Labelled, labelled
from domains.database.training.rows import NotSaid, Row, row_of
from kb.query.evaluator import Evaluator


class Example(NamedTuple):
    row: Row
    after_another: Row | None  # a lone question, put after one that has nothing to do with it


class Opened(NamedTuple):
    source: Source
    evaluator: Evaluator
    messages: list[Labelled]


@contextmanager
def opened(name: str, examples: Sequence[dict[str, Any]], folders: Sequence[Path]) -> Iterator[Opened]:
    """The database is NAME.sqlite in one of the folders, or is made by the script NAME.sql."""
    path = next(path for folder in folders for kind in ("sqlite", "sql") if (path := folder / f"{name}.{kind}").exists())
    with TemporaryDirectory() as home:
        if path.suffix == ".sql":
            script, path = path.read_text(encoding="utf-8"), Path(home, "made.sqlite")
            with closing(sqlite3.connect(path)) as connection:
                connection.executescript(f"PRAGMA synchronous = OFF; BEGIN; {script}; COMMIT")
        source = open_source(path)
        with closing(source.database.open(Path(home))) as data:
            evaluator = Evaluator(data)
            yield Opened(source, evaluator, list(labelled(examples, source, path, evaluator)))


def prepared(database: Opened, encode: Encode) -> list[Example]:
    """Those that hold a value which their message does not give are left out."""
    source, _, messages = database
    nodes, random, found = Nodes(source.schema, encode), Random(0), []
    nodes.vectors = nodes.vectors.astype("float16")
    others = [message.selection for message in messages if message.selection]
    for text, today, selection, previous, _ in messages:
        if not (tokens := tokenize(text)):
            continue
        vectors, other = nodes.encoded(tokens), random.choice(others or [None])
        lasts = [previous, *[other] * (previous is None and other != selection)]
        with suppress(NotSaid, KeyError):
            rows = [row_of(Mentions(text, tokens, source.values, today, last), vectors, nodes, selection, last) for last in lasts]
            shared = (row._replace(view=row.view._replace(vectors=rows[0].view.vectors)) for row in rows[1:])
            found.append(Example(rows[0], next(shared, None)))
    return found
