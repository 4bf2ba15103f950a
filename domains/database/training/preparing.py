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
from domains.database.reader.vectors import Vectors
from domains.database.source import Source
from domains.database.training.grounding import NotSaid
from domains.database.training.labels import Labelled, labelled
from domains.database.training.recombination import Recombiner
from domains.database.training.rows import Row, row_of
from kb.query.evaluator import Evaluator


class Example(NamedTuple):
    row: Row
    after_another: Row | None  # a lone question, put after one that has nothing to do with it


class Opened(NamedTuple):
    source: Source
    evaluator: Evaluator
    messages: list[Labelled]


@contextmanager
def opened(name: str, examples: Sequence[dict[str, Any]], folder: Path, recombiner: Recombiner) -> Iterator[Opened]:
    """The database is made by the line that has a `script`, or else is NAME.sqlite in the folder."""
    with TemporaryDirectory() as home:
        path = folder / f"{name}.sqlite"
        for script in (example["script"] for example in examples if "script" in example):
            with closing(sqlite3.connect(path := Path(home, "made.sqlite"))) as connection:
                connection.executescript(f"PRAGMA synchronous = OFF; BEGIN; {script}; COMMIT")
        with closing(Source(path)) as source, closing(source.database.open(Path(home))) as data:
            evaluator = Evaluator(data)
            messages = list(labelled(examples, source, evaluator))
            yield Opened(source, evaluator, messages + recombiner.more(source, messages))


def prepared(database: Opened, encode: Encode) -> list[Example]:
    """Those that hold a value which their message does not give are left out."""
    source, _, messages = database
    encoded = Vectors(encode)
    nodes, random, found = Nodes(source.schema, encoded), Random(0), []
    nodes.vectors = nodes.vectors.astype("float16")
    others = [message.selection for message in messages if message.selection]
    for text, today, selection, previous, _ in messages:
        if not (tokens := tokenize(text)):
            continue
        vectors, other = encoded.of_message(tokens), random.choice(others or [None])
        lasts = [previous, *[other] * (previous is None and other != selection)]
        with suppress(NotSaid, KeyError):
            rows = [
                row_of(Mentions(text, tokens, source.values, today, last), vectors, nodes, selection, last)
                for last in lasts
            ]
            shared = (row._replace(view=row.view._replace(vectors=rows[0].view.vectors)) for row in rows[1:])
            found.append(Example(rows[0], next(shared, None)))
    return found
