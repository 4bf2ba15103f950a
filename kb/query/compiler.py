"""Builds a plan's SQLAlchemy statement. All that differs between SQLite and PostgreSQL is here."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import sqlalchemy as sa

from kb.query.catalog import Table
from kb.query.plan import TRUE, Alias, Cell, Compound, Definition, Node, Op, Plan, Select, Slot

MAX_SHAPES = 2_000  # of the statements that are kept
MAX_PIECES = 5_000

SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
Operations = dict[str, Callable[..., Any]]

_f = sa.func
_COMPOUNDS: Operations = {"union": sa.union, "all": sa.union_all, "intersect": sa.intersect, "except": sa.except_}


def _fixed(constant: float | str) -> sa.ColumnElement[Any]:
    """A constant of this module's own, which needs no slot."""
    return sa.literal_column(repr(constant))


def _integer(figure: Any) -> Any:
    return sa.cast(figure, sa.Integer)


def _decimal(figure: Any) -> Any:
    return sa.cast(figure, sa.Numeric)


def _over(one: Any, other: Any) -> Any:
    """The database's own division, which keeps whole numbers whole."""
    return one.op("/", precedence=8)(other)


def _letters(start: int, length: int, day: Any) -> Any:
    return _f.substr(day, _fixed(start), _fixed(length))


def _spelt(form: str, day: Any) -> Any:
    return _f.to_char(sa.cast(day, sa.DateTime), _fixed(form))


def _seconds(day: Any) -> Any:
    return sa.extract("epoch", sa.cast(day, sa.DateTime))


_SHARED: Operations = {
    **SIGNS,
    "true": sa.true,
    "false": sa.false,
    "null": lambda: _decimal(sa.null()),
    "unknown": lambda: sa.cast(sa.null(), sa.Boolean),
    "and": sa.and_,
    "or": sa.or_,
    "not": sa.not_,
    "surely": lambda test: _f.coalesce(test, sa.false()),
    "missing": lambda figure: figure.is_(None),
    "present": lambda figure: figure.is_not(None),
    "one of": lambda figure, *options: figure.in_(options),
    "like": lambda text, pattern: _f.lower(text).like(pattern, escape="!"),
    "if": lambda test, figure: sa.case((test, figure)),
    "or zero": lambda figure: _f.coalesce(figure, _fixed(0)),
    "negative": operator.neg,
    "ever": lambda test: _f.max(_integer(test)),
    "distinct": sa.distinct,
    "filter": lambda fold, test: fold.filter(test),
    "rank": lambda *order: _f.rank().over(order_by=order),
    "dense rank": lambda *order: _f.dense_rank().over(order_by=order),
    "descending": sa.desc,
    "nulls last": sa.nulls_last,
    "unindexed": lambda figure: figure + _fixed(0),  # keeps SQLite from searching an index for it
    "as text": lambda cell: sa.cast(cell, sa.Text),
    "as flag": _integer,
}
_DIALECTS: dict[str, Operations] = {
    "sqlite": {  # where a date is ISO text, and any cell may hold any type
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": lambda one, other: _over(one * _fixed(1.0), _f.nullif(other, _fixed(0))),
        "days": lambda end, start: _f.julianday(end) - _f.julianday(start),
        "year": lambda day: _integer(_letters(1, 4, day)),
        "quarter": lambda day: _over(_integer(_letters(6, 2, day)) + _fixed(2), _fixed(3)),
        "month": lambda day: _integer(_letters(6, 2, day)),
        "day": lambda day: _integer(_letters(9, 2, day)),
        "weekday": lambda day: (_integer(_f.strftime(_fixed("%w"), _letters(1, 10, day))) + _fixed(6)) % _fixed(7),
        "hour": lambda day: _integer(_letters(12, 2, day)),
        "year_month": partial(_letters, 1, 7),
        "date": partial(_letters, 1, 10),
        "as number": lambda cell: sa.case((_f.typeof(cell).in_([_fixed("integer"), _fixed("real")]), cell)),
        "as date": lambda cell: _f.nullif(cell, _fixed("")),
    },
    "postgresql": {  # whose small integers would overflow, and whose decimals keep their cents
        "+": lambda one, other: _decimal(one) + _decimal(other),
        "-": lambda one, other: _decimal(one) - _decimal(other),
        "*": lambda one, other: _decimal(one) * _decimal(other),
        "/": lambda one, other: _over(_decimal(one), _f.nullif(_decimal(other), _fixed(0))),
        "days": lambda end, start: _over(_seconds(end) - _seconds(start), _fixed(86_400.0)),
        "year": lambda day: _integer(_spelt("YYYY", day)),
        "quarter": lambda day: _integer(_spelt("Q", day)),
        "month": lambda day: _integer(_spelt("MM", day)),
        "day": lambda day: _integer(_spelt("DD", day)),
        "weekday": lambda day: _integer(_spelt("ID", day)) - _fixed(1),
        "hour": lambda day: _integer(_spelt("HH24", day)),
        "year_month": partial(_spelt, "YYYY-MM"),
        "date": partial(_spelt, "YYYY-MM-DD"),
        "as number": _decimal,
    },
}


class Compiler:
    def __init__(self, dialect: sa.Dialect, tables: Mapping[str, Table]) -> None:
        self._dialect, self._tables = dialect, tables
        self._with_parameters = _Statements(dialect, tables, lambda number: sa.bindparam(f"p{number}"))
        self.sql = lru_cache(MAX_SHAPES)(self._sql)  # compiling takes ten times as long as most statements run

    def _sql(self, plan: Plan) -> str:
        """For the driver, with the parameters p0, p1 and so on."""
        return str(self._with_parameters.statement(plan).compile(dialect=self._dialect))

    def as_it_stands(self, plan: Plan, values: Sequence[object]) -> str:
        """With the values written in, for people to read and run."""
        statement = _Statements(self._dialect, self._tables, lambda number: sa.literal(values[number])).statement(plan)
        dialect = type(self._dialect)(paramstyle="named")  # type: ignore[call-arg]  # which doubles no percent sign
        return str(statement.compile(dialect=dialect, compile_kwargs={"literal_binds": True}))


class _Statements:
    """Keeps the pieces that it builds, since plans of different shapes have many in common."""

    def __init__(self, dialect: sa.Dialect, tables: Mapping[str, Table], slot: Callable[[int], Any]) -> None:
        self._operations, self._tables, self._slot = _SHARED | _DIALECTS[dialect.name], tables, slot
        self._built: dict[Node, Any] = {}

    def statement(self, plan: Plan) -> Any:
        if len(self._built) > MAX_PIECES:
            self._built.clear()  # between statements, since within one an alias must stay the same object
        return self._query(plan.query).add_cte(*map(self._piece, plan.definitions))

    def _piece(self, node: Node) -> Any:
        if (piece := self._built.get(node)) is None:
            piece = self._built[node] = self._build(node)
        return piece

    def _build(self, node: Node) -> Any:
        match node:
            case Cell(alias, column):
                return self._piece(alias).c[column]
            case Slot(number):
                return self._slot(number)
            case Op("exists", (Select() as rows,)):
                return self._query(rows).exists()
            case Op("in", (figure, Select() as rows)):
                return self._piece(figure).in_(self._query(rows))
            case Op(name, operands):
                return (self._operations.get(name) or getattr(_f, name))(*map(self._piece, operands))
            case Select():
                return self._query(node).scalar_subquery()
            case Alias(table, number, width):
                columns = [f"c{at}" for at in range(width)] or map(quoted, self._tables[table].columns)
                return sa.table(table if width else quoted(table), *map(sa.column, columns)).alias(f"t{number}")
            case Definition(name, query, stored):
                defined = self._query(query, labelled=True).cte(name)
                return defined.prefix_with("MATERIALIZED") if stored else defined

    def _query(self, node: Select | Compound, *, labelled: bool = False) -> Any:
        if isinstance(node, Compound):
            return _COMPOUNDS[node.operator](*(self._query(part, labelled=labelled) for part in node.parts))
        piece = self._piece
        found = sa.select(*(piece(it).label(f"c{at}") if labelled else piece(it) for at, it in enumerate(node.columns)))
        if node.sources:
            joined, *others = aliases = [piece(source.alias) for source in node.sources]
            for alias, source in zip(others, node.sources[1:], strict=True):
                joined = joined.join(alias, piece(source.on), isouter=source.outer)
            found = found.select_from(joined).correlate_except(*aliases)
        if node.where is not TRUE:
            found = found.where(piece(node.where))
        if node.groups:
            found = found.group_by(*map(piece, node.groups))
        if node.having is not TRUE:
            found = found.having(piece(node.having))
        if node.order:
            found = found.order_by(*map(piece, node.order))
        if node.limit:  # with no offset, SQLAlchemy would bind one of its own
            found = found.limit(piece(node.limit)).offset(piece(node.offset) if node.offset else _fixed(0))
        return found.distinct() if node.distinct else found


def quoted(name: str) -> sa.quoted_name:
    """SQLAlchemy does not know every keyword that a name may be."""
    return sa.quoted_name(name, quote=True)
