"""What a question about a database means. It names no joins: the planner supplies those."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from typing import TypeAlias

from domains.database.schema import Column, Table
from kb.query.terms import Frame, Record

AGGREGATES = ("sum", "avg", "min", "max", "count", "count distinct")
SIGNS = ("+", "-", "*", "/", "days")
CALENDAR = ("year", "quarter", "month", "month of year", "date", "weekday", "hour")
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
PATTERNS = ("contains", "starts", "ends", "lacks")
# The first two go on with a group of tests, and "or" binds tighter. Each of the others begins a new group:
#   both    it must hold too, though perhaps of other related rows      none    it holds of no related row
#   except  takes away the rows that it would give                      union   adds them
#   part    picks the rows that a `Portion` counts
JOINERS = ("and", "or", "both", "none", "except", "union", "part")
BEST = 0  # as a limit: the first row and any that tie with it


class Through(Record, frozen=True):
    """A column of the row that a foreign key refers to, where there is more than one way to its table."""

    link: Column
    column: Column


class Everything(Record, frozen=True):
    table: Table


class Counted(Record, frozen=True):
    table: Table


class Aggregated(Record, frozen=True):
    aggregate: str
    of: Expression


class Calculated(Record, frozen=True):
    sign: str
    one: Expression
    other: Expression


class Bucket(Record, frozen=True):
    part: str
    of: Expression


class Portion(Record, frozen=True):
    """As a percentage: of the rows that the "part" tests pick, or else of each group among all."""

    of: Expression


class Period(Record, frozen=True):
    first: date
    last: date


class Test(Record, frozen=True):
    """The operator "has" asks only for a related row: in a table, or by the foreign key in a column."""

    joiner: str
    subject: Expression | Table
    operator: str
    values: tuple[Value, ...] = ()


class Sorted(Record, frozen=True):
    by: Expression
    descending: bool


class Selection(Frame, frozen=True):
    """Where anything is aggregated, the columns that are not are groups too."""

    columns: tuple[Expression, ...]
    tests: tuple[Test, ...] = ()
    groups: tuple[Expression | Table, ...] = ()
    order: tuple[Sorted, ...] = ()
    limit: int | None = None
    distinct: bool = False
    overall: str | None = None  # an aggregate over the rows that all this gives


Expression: TypeAlias = Column | Through | Everything | Counted | Aggregated | Calculated | Bucket | Portion | float
Literal: TypeAlias = float | str | Period
Value: TypeAlias = Literal | Selection | Column


def parts_of(node: object) -> Iterator[object]:
    """An expression and all those inside it."""
    yield node
    if isinstance(node, Aggregated | Bucket | Portion):
        yield from parts_of(node.of)
    elif isinstance(node, Calculated):
        yield from (*parts_of(node.one), *parts_of(node.other))


def is_aggregated(node: object) -> bool:
    if isinstance(node, Calculated):
        return is_aggregated(node.one) or is_aggregated(node.other)
    return is_aggregated(node.of) if isinstance(node, (Bucket, Portion)) else isinstance(node, (Aggregated, Counted))


def tables_of(node: object) -> list[Table]:
    if isinstance(node, (Column, Everything, Counted)):
        return [node.table]
    if isinstance(node, (Aggregated, Bucket, Portion)):
        return tables_of(node.of)
    if isinstance(node, Calculated):
        return tables_of(node.one) + tables_of(node.other)
    return [node.link.table] if isinstance(node, Through) else [node] if isinstance(node, Table) else []


def column_of(node: object) -> Column | None:
    """The column whose values an expression has."""
    if isinstance(node, Aggregated) and node.aggregate in ("min", "max", "avg", "sum"):
        return column_of(node.of)
    return node.column if isinstance(node, Through) else node if isinstance(node, Column) else None


def grouped_tests(tests: tuple[Test, ...]) -> list[tuple[str, list[Test]]]:
    """The first group is that of the plain tests, and may be empty."""
    groups: list[tuple[str, list[Test]]] = [("and", [])]
    for test in tests:
        if test.joiner not in ("and", "or"):
            groups.append((test.joiner, []))
        groups[-1][1].append(test)
    return groups


def alternatives(tests: list[Test]) -> list[list[Test]]:
    """Of each list, one test must hold."""
    found: list[list[Test]] = []
    for test in tests:
        if test.joiner != "or" or not found:
            found.append([])
        found[-1].append(test)
    return found
