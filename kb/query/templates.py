"""Pieces of SQL that SQLAlchemy compiles once, with blanks where their operands go.

Compiling a whole statement takes several times as long as running most, and a conversation seldom repeats one.
"""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.sql.elements import OperatorExpression
from sqlalchemy.sql.operators import OperatorType, is_precedent


class Sql(NamedTuple):
    text: str
    operator: OperatorType | None = None  # its outermost, which decides where it needs brackets

    @classmethod
    def of(cls, piece: Any, dialect: sa.Dialect) -> "Sql":
        outermost = piece.operator if isinstance(piece, OperatorExpression | sa.UnaryExpression) else None
        return cls(str(piece.compile(dialect=dialect)), outermost)


class Blank(sa.ColumnClause[Any]):
    """Stands for an expression with that outermost operator, so that SQLAlchemy brackets it as it would that."""

    inherit_cache = False

    def __init__(self, number: int, outermost: OperatorType | None = None) -> None:
        super().__init__(f"{{{number}}}", is_literal=True)
        self._outermost = outermost

    def self_group(self, against: OperatorType | None = None) -> Any:
        return sa.Grouping(self) if self._outermost and against and is_precedent(self._outermost, against) else self

    def as_name(self) -> sa.quoted_name:
        return sa.quoted_name(self.name, quote=False)

    def as_query(self) -> sa.TextualSelect:
        return sa.text(self.name).columns(sa.column("c0"))


def blanks() -> Callable[[], Blank]:
    """Gives a new one at each call, numbered from 0."""
    return map(Blank, count()).__next__
