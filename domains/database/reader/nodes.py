"""A schema as the network sees it: a node for each table and column, and how they are related."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np

from assistant import common_words
from domains.database.naming import stems_of, words_of
from domains.database.reader.kinship import APART, LINKED, SIBLING, Kinship
from domains.database.reader.periods import YEARS
from domains.database.reader.vectors import LAST, STATIC, Phrase, Vectors, directions
from domains.database.schema import Column, Schema, Table, stems

Node = Table | Column

NAME_WORDS = 5  # that are read of one name
STANDINGS = APART + 1  # for each of table to table, table to column, column to table, and column to column
NAMESAKE, REFERS, IS_REFERRED, ITSELF = range(4 * STANDINGS, 4 * STANDINGS + 4)
RELATIONS = ITSELF + 1
# A column whose name says little may be known by what its values are like.
LOOKS = ("john smith", "maria", "city of boston", "france", "acme company ltd", "type", "mail@example.com")
TRAITS = 25 + len(LOOKS)
SEXES = {"f": "female", "w": "female", "m": "male"}


class Nodes:
    def __init__(self, schema: Schema, vectors: Vectors) -> None:
        self.schema, self._vector = schema, vectors.of_name
        self.all: list[Node] = [*schema.tables, *schema.columns]
        self.number = {node: at for at, node in enumerate(self.all)}
        self.stems = [stems(node)[-NAME_WORDS:] for node in self.all]
        self.by_name = _by_letters(self.stems)
        self.by_own_name = _by_letters(map(_own, self.all, self.stems))
        self.words = list(dict.fromkeys(["", *(word for said in self.stems for word in said)]))
        self.is_cryptic = np.array(
            [len(word) > 1 and common_words().frequencies.get(word, 0) < 4 for word in self.words]
        )
        self.word_numbers = numbers = {word: at for at, word in enumerate(self.words)}
        names = {name: at for at, name in enumerate(dict.fromkeys(map(_name_of, self.all)))}
        self.name = np.array([names[_name_of(node)] for node in self.all])  # its number among the distinct ones
        backwards = ([numbers[stem] for stem in reversed(stems_of(name))] for name in names)
        self.spelling = np.array([(some + [0] * NAME_WORDS)[:NAME_WORDS] for some in backwards]).T  # of each name
        self.table = np.array([self.number[table_of(node)] for node in self.all])
        links = [node.link if isinstance(node, Column) else None for node in self.all]
        self.referred = np.array([self.number[link.referred] if link else -1 for link in links])
        self.kinship = Kinship(schema)
        alike = {said: at for at, said in enumerate(self.stems)}
        self._namesake = np.array([alike[said] for said in self.stems])
        referred = {link.referred for link in schema.links}
        self.traits = np.array([self._traits(node, node in referred) for node in self.all], dtype=np.float32)
        telling = {*referred, *(each for table in schema.tables for each in (table.key, *table.labels))}
        self.is_telling = np.array([node in telling for node in self.all]) | (self.referred >= 0)  # keys and labels
        self.vectors = np.array([self._vector(name) for name in names])
        self.name_directions = directions(self.vectors[:, LAST])
        self.word_directions = directions(np.array([self._vector((word,) * bool(word))[STATIC] for word in self.words]))
        self.category_directions = cache(self._category_directions)

    def phrases(self) -> Iterator[Phrase]:
        """All that it may ask the encoder for."""
        yield from map(_name_of, self.all)
        yield from ((word,) for word in self.words)
        yield from map(words_of, LOOKS)
        for column in self.schema.columns:
            yield from _values_of(column) if column.type == "text" else ()

    def relations(self, chosen: Any) -> Any:
        """A number below RELATIONS for each pair of those nodes."""
        table, referred = self.table[chosen], self.referred[chosen]
        is_column = (chosen != table).astype(np.int8)
        found = self.kinship.standings(table) + STANDINGS * (2 * is_column[:, None] + is_column)
        is_apart = np.isin(found, 3 * STANDINGS + np.array([LINKED, SIBLING, APART]))
        found[(self._namesake[chosen][:, None] == self._namesake[chosen]) & is_apart] = NAMESAKE
        parent = np.where(referred < 0, -1, self.table[referred])
        refers = (referred[:, None] == chosen) | (parent[:, None] == chosen)
        found[refers], found[refers.T] = REFERS, IS_REFERRED
        np.fill_diagonal(found, ITSELF)
        return found.astype(np.int8)

    def _category_directions(self, column: Column) -> Any:
        """The vectors of its categories or examples. Encoding is slow, so its traits are completed only now."""
        found = directions(np.array([self._vector(words)[LAST] for words in _values_of(column)]))
        looks = directions(np.array([self._vector(words_of(text))[LAST] for text in LOOKS]))
        self.traits[self.number[column], -len(LOOKS) :] = 2 * looks @ found.mean(0)
        return found

    def _traits(self, node: Node, is_referred: bool) -> list[Any]:
        table = table_of(node)
        if isinstance(node, Table):
            keys = sum(bool(column.link) for column in node.columns)
            is_named = node.labels not in ((), (node.key,))
            is_a_parent = self.kinship.is_a_parent[self.number[node]]
            own = [1, is_named, keys > 0, keys > 1, is_a_parent, len(node.columns) - keys < 2]
            return [*own, *[0] * (TRAITS - len(own))]
        held = node.contents
        return [
            *[0] * 6,
            *(held.type == each for each in ("text", "number", "date")),
            node is table.key,
            bool(node.link),
            is_referred,
            node in table.labels,
            node is table.columns[0],
            held.is_unique,
            held.has_fractions,
            held.is_empty,
            held.type == "number" and bool(held.categories),
            holds_years(node),
            held.length > 30,
            0 < held.length < 3.5,
            len(self.schema.tables) == 1,
            held.yes is not None,
            holds_sexes(node),
            0 < len(held.categories) < 9 and not held.is_unique,
            *[0] * len(LOOKS),
        ]


def table_of(node: Node) -> Table:
    return node if isinstance(node, Table) else node.table


def holds_years(column: Column) -> bool:
    held = column.contents
    ends = held.least or 0, held.most or 0
    return held.type == "number" and not held.has_fractions and all(YEARS[0] <= end <= YEARS[-1] for end in ends)


def holds_sexes(column: Column) -> bool:
    said = {str(each).lower() for each in column.contents.categories}
    return len(said) < 5 and (said >= {"f", "m"} or said >= {"female", "male"} or column.words[-1] in ("sex", "gender"))


def _name_of(node: Node) -> Phrase:
    return node.words[-NAME_WORDS:]


def _values_of(column: Column) -> list[Phrase]:
    """The words of its categories or examples."""
    texts = column.contents.categories or column.contents.examples
    spelt = [SEXES.get(text.lower(), text) for text in texts] if holds_sexes(column) else texts
    return [words_of(text)[:NAME_WORDS] for text in spelt]


def _by_letters(names: Iterable[tuple[str, ...]]) -> dict[str, list[int]]:
    """The numbers of the nodes, by their names with the spaces left out."""
    found: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        found.setdefault("".join(name), []).append(at)
    return found


def _own(node: Node, said: tuple[str, ...]) -> tuple[str, ...]:
    """ "Name" for a singer's `singer_name`."""
    return tuple(word for word in said if isinstance(node, Table) or word not in stems(node.table))
