"""What the names of columns say about keys."""

from collections.abc import Iterator

from assistant import words
from domains.database.schema import Column, Table, stems

KEY_WORDS = words("id code key number")
NAME_WORDS = words("name title")
SUPERIORS = words("manager supervisor boss report mentor")
ANCESTORS = words("parent previous next predecessor successor")
STAFF = words("employee staff faculty worker agent teacher instructor professor salesperson")
PEOPLE = words("user person member account")
STAFF_ROLES = SUPERIORS | words("rep representative salesperson advisor adviser head assignee assigned")
ROLES = words("by owner author creator sender recipient receiver approver reviewer follower")
# Two tables may share one of these and have nothing to do with each other.
COMMONPLACE = words("year month day country state city zip postal phone status type rank")


def identifier_of(table: Table) -> Column | None:
    """The declared one, or else a first column that looks like one."""
    first = table.columns[0]
    return table.key or (first if first.contents.is_unique and is_key_like(first) and is_own(first) else None)


def names_for(column: Column) -> Iterator[str]:
    """What a column that refers to it may be called."""
    own, table = stems(column), stems(column.table)
    is_key = column is column.table.key or is_key_like(column)
    if not set(own) <= KEY_WORDS | NAME_WORDS and (is_key or column.type == "text" or own == table):
        yield " ".join(own)
    if is_key and len(own) > 1 and len(own[0]) == 1 and not set(own[1:]) <= KEY_WORDS:
        yield " ".join(own[1:])  # as o_custkey refers to c_custkey
    if (is_key and (column is column.table.key or is_own(column))) or own[-1] in NAME_WORDS:
        yield from (" ".join((*table, own[-1])), " ".join((table[-1], own[-1])), " ".join(table))


def is_named_after(column: Column, table: Table) -> bool:
    return not set(stems(column)).isdisjoint(stems(table)) or len(column.words) == 1


def is_own(column: Column) -> bool:
    """Whether it is named as its own table's, not as another's: orders.id and orders.order_id, not orders.user_id."""
    own, table = set(stems(column)) - KEY_WORDS - NAME_WORDS, stems(column.table)
    return not own or any(table[-1].startswith(word) for word in own) or own == set(table)


def is_key_like(column: Column) -> bool:
    return stems(column)[-1] in KEY_WORDS


def may_refer(column: Column) -> bool:
    """Unlike manager_salary, whose values may happen to be ids."""
    return is_key_like(column) or stems(column)[-1] in {"to", "ssn"} | STAFF_ROLES | ROLES | ANCESTORS


def is_a_superior(column: Column) -> bool:
    return not (SUPERIORS | ANCESTORS).isdisjoint(stems(column))


def is_a_figure(column: Column) -> bool:
    return column.contents.has_fractions or column.type == "date" or bool(column.contents.unit)
