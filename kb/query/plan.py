"""A statement as plain data, in no dialect and with slots for its values. Meanings of one shape have equal plans."""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct


class Node(Struct, frozen=True, cache_hash=True, gc=False):
    pass


class Alias(Node, frozen=True):
    """One reading of a table, or of a definition, whose `width` columns are named c0, c1 and so on."""

    table: str
    number: int
    width: int = 0


class Cell(Node, frozen=True):
    alias: Alias
    column: str


class Slot(Node, frozen=True):
    number: int


class Op(Node, frozen=True):
    """One of the compiler's operations, or else the database's function of that name."""

    name: str
    operands: tuple[Expr, ...] = ()


TRUE, FALSE, UNKNOWN, NULL, COUNT = Op("true"), Op("false"), Op("unknown"), Op("null"), Op("count")


class Joined(Node, frozen=True):
    alias: Alias
    on: Expr
    outer: bool = False


class Select(Node, frozen=True):
    """As an operand, it is a subquery."""

    columns: tuple[Expr, ...]
    sources: tuple[Joined, ...] = ()
    where: Expr = TRUE
    groups: tuple[Expr, ...] = ()
    having: Expr = TRUE
    order: tuple[Expr, ...] = ()
    distinct: bool = False
    limit: Slot | None = None
    offset: Slot | None = None


class Compound(Node, frozen=True):
    operator: str
    parts: tuple[Select, ...]


class Definition(Node, frozen=True):
    """A common table expression. A stored one is worked out once, however often it is read."""

    name: str
    query: Select | Compound
    stored: bool


class Plan(Node, frozen=True):
    query: Select
    definitions: tuple[Definition, ...]


Expr: TypeAlias = Cell | Slot | Op | Select


def op(name: str, *operands: Expr) -> Op:
    return Op(name, operands)


def all_of(*conditions: Expr) -> Expr:
    parts: list[Expr] = []
    for it in conditions:
        if it is not TRUE:
            parts += it.operands if type(it) is Op and it.name == "and" else (it,)
    return Op("and", tuple(dict.fromkeys(parts))) if len(parts) > 1 else parts[0] if parts else TRUE
