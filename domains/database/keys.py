"""Each table's label, and the foreign keys that a database does not declare."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from domains.database.naming import singular
from domains.database.schema import Column, Table

CONTAINED = 0.7  # the share of a column's values that the column it refers to must hold

_KEY_WORDS = {"id", "code", "key", "number"}
_NAME_WORDS = {"name", "title"}


def stems(named: Column | Table) -> tuple[str, ...]:
    return tuple(map(singular, named.words))


def labels_of(table: Table) -> tuple[Column, ...]:
    """The columns by which a person would tell its rows apart."""
    texts = [column for column in table.columns if column.type == "text" and not column.link]
    own = {column: [word for word in stems(column) if word not in stems(table)] for column in texts}

    def called(*names: str) -> list[Column]:
        return [column for column in texts if any(" ".join(stems(column)).endswith(name) for name in names)][:1]

    first, last = called("first name", "given name", "forename"), called("last name", "family name", "surname")
    if first and last:
        return *first, *last
    choices = (
        [column for column in texts if own[column] in (["name"], ["full", "name"])],
        [column for column in texts if own[column] == ["title"]],
        [column for column in texts if not own[column]],
        [column for column in texts if stems(column)[-1] in _NAME_WORDS and column.contents.is_unique],
        [column for column in texts if own[column] in (["description"], ["detail"], ["label"])],
        [table.key] if table.key else [],
        [column for column in texts if column.contents.is_unique],
    )
    return next(((some[0],) for some in choices if some), ())


def inferred_links(tables: Sequence[Table], values: Callable[[Column], set[Any]]) -> Iterator[tuple[Column, Column]]:
    """A column refers to another table's unique one if their names say so and its values are found there."""
    unique: dict[str, list[Column]] = {}
    for table in tables:
        for column in table.columns:
            if (column is table.key or column.contents.is_unique) and not column.link and not _is_a_figure(column):
                for name in _names_for(column):
                    unique.setdefault(name, []).append(column)
    linked = {(link.child, link.parent) for table in tables for each in table.columns if (link := each.link)}
    for column in [column for table in tables for column in table.columns if not column.link]:
        words = stems(column)
        options = [each for at in range(len(words)) for each in unique.get(" ".join(words[at:]), ())]
        for other in options:
            pair = column.table, other.table
            is_its_own_key = column is column.table.key and _is_named_after(column, column.table)
            if other.table is column.table or is_its_own_key or pair[::-1] in linked:
                continue
            if pair in linked and not _is_named_after(column, other.table) and other is not other.table.key:
                continue
            ours = values(column)
            if len(ours & values(other)) >= CONTAINED * len(ours) and (ours or other is other.table.key):
                linked.add(pair)
                yield column, other
                break


def _names_for(column: Column) -> Iterator[str]:
    """What a column that refers to it may be called."""
    own, table = stems(column), stems(column.table)
    is_key = column is column.table.key or own[-1] in _KEY_WORDS
    if not set(own) <= _KEY_WORDS | _NAME_WORDS and (is_key or column.type == "text" or own == table):
        yield " ".join(own)
    if is_key or own[-1] in _NAME_WORDS:
        yield from (" ".join((*table, own[-1])), " ".join((table[-1], own[-1])), " ".join(table))


def _is_named_after(column: Column, table: Table) -> bool:
    return not set(stems(column)).isdisjoint(stems(table)) or len(column.words) == 1


def _is_a_figure(column: Column) -> bool:
    return column.contents.has_fractions or column.type == "date"
