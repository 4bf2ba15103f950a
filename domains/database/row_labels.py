"""The columns that name a table's rows."""

from domains.database.key_names import NAME_WORDS
from domains.database.schema import Column, Table, stems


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
        [column for column in texts if stems(column)[-1] in NAME_WORDS and column.contents.is_unique],
        [column for column in texts if own[column] in (["description"], ["detail"], ["label"])],
        [table.key] if table.key else [],
        [column for column in texts if column.contents.is_unique],
    )
    return next(((some[0],) for some in choices if some), ())
