"""Makes the messages that example files lack: those about something that the database does not hold."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from assistant import substitute, tokenize, walk
from domains.database import selection as s
from domains.database.naming import singular
from domains.database.reader.actions import actions_of
from domains.database.reader.nodes import Node, table_of
from domains.database.reader.view import nodes_in
from domains.database.schema import Column, stems
from domains.database.source import Source
from domains.database.training.labels import Labelled

# As shares of a database's own messages.
UNSTORED, FOREIGN, OFF_TOPIC = 0.1, 0.03, 0.012


class Recombiner:
    """It draws on the databases that it has been given before."""

    def __init__(self, off_topic: Sequence[str]) -> None:
        self._off_topic, self._random = off_topic, Random(0)
        self._values: dict[str, list[str]] = {}  # by the last word of their column's name
        self._questions: list[tuple[str, set[str]]] = []  # each with the names that it says outright

    def more(self, source: Source, messages: Sequence[Labelled]) -> list[Labelled]:
        random, found = self._random, list[Labelled]()
        nodes: list[Node] = [*source.schema.tables, *source.schema.columns]
        known = {word for node in nodes for word in stems(node)}
        for message in messages:
            if random.random() < UNSTORED:
                found += self._with_an_unstored_value(message, source)
            if random.random() < FOREIGN and self._questions:
                questions = (random.choice(self._questions) for _ in range(5))
                texts = [text for text, names in questions if known.isdisjoint(names)][:1]
                found += [message._replace(text=text, selection=None, sql="") for text in texts]
            if random.random() < OFF_TOPIC and self._off_topic:
                text = random.choice(self._off_topic)
                found += [message._replace(text=text, selection=None, sql="")] * known.isdisjoint(_long_words(text))
        self._remember(messages)
        return found

    def _with_an_unstored_value(self, message: Labelled, source: Source) -> Iterator[Labelled]:
        """Its answer is "none", and not the rows of some value that is stored."""
        for column, value in _values_said(message)[:1]:
            other = self._random.choice(self._values.get(stems(column)[-1], [value]))
            if not source.values.find(other, may_be_misspelt=True):
                said = other if value in message.text else other.lower()
                text = said.join(re.split(re.escape(value), message.text, flags=re.IGNORECASE))
                yield message._replace(text=text, selection=substitute(message.selection, value, said), sql="")

    def _remember(self, messages: Sequence[Labelled]) -> None:
        for message in messages:
            for column, value in _values_said(message):
                self._values.setdefault(stems(column)[-1], []).append(value)
            if message.selection and not message.previous:
                nodes = nodes_in(actions_of(message.selection))
                tables = {stems(table_of(node))[-1] for node in nodes}
                if names := tables & _long_words(message.text):
                    self._questions.append((message.text, names))


def _values_said(message: Labelled) -> list[tuple[Column, str]]:
    tests = (node for node in walk(message.selection) if isinstance(node, s.Test) and node.operator == "=")
    return [
        (column, value)
        for test in tests
        if isinstance(value := test.values[0], str) and (column := s.column_of(test.subject))
        if len(value) > 3 and re.search(rf"\b{re.escape(value)}\b", message.text, re.IGNORECASE)
    ]


def _long_words(text: str) -> set[str]:
    return {singular(token.word) for token in tokenize(text) if len(token.word) > 3}
