"""Turns a plan into SQL, through SQLAlchemy. All that differs between SQLite and PostgreSQL is here."""

import operator
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial, reduce
from typing import Any

import sqlalchemy as sa

from kb.query.catalog import Together
from kb.query.plan import TRUE, Alias, Cell, Compound, Expr, Op, Plan, Select, Slot
from kb.query.templates import Blank, Sql, blanks

MAX_KEPT = 1_000  # expressions, and as many templates
MAX_STATEMENTS = 400  # each takes about 7 kB with its plan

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


def _bytes(text: Any) -> Any:
    """In which SQLite finds a place at once, where in a text it would count the letters."""
    return sa.cast(text, sa.LargeBinary)


def _over(one: Any, other: Any) -> Any:
    """The database's own division, which keeps whole numbers whole."""
    return one.op("/", precedence=8)(other)


def _of_distinct(fold: str, figure: Any) -> Any:
    return getattr(_f, fold)(sa.distinct(figure))


def _letters(start: int, length: int, day: Any) -> Any:
    return _f.substr(day, _fixed(start), _fixed(length))


def _printed(form: str, *figures: Any) -> Any:
    return _f.printf(_fixed(form), *figures)


def _together(first: Any, *others: Any) -> Any:
    """One text for the cells of a composite key. Its length marks where each ends."""
    text = sa.cast(first, sa.Text)
    return sa.cast(_f.length(text), sa.Text) + _fixed(":") + text + _together(*others) if others else text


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
    "subquery": lambda rows: rows.as_query().scalar_subquery(),
    "exists": lambda rows: rows.as_query().exists(),
    "in": lambda figure, rows: figure.in_(rows.as_query()),
    "one of": lambda figure, *options: figure.in_(options),
    "like": lambda text, pattern: _f.lower(text).like(pattern, escape="!"),
    "if": lambda test, figure: sa.case((test, figure)),
    "if else": lambda test, figure, otherwise: sa.case((test, figure), else_=otherwise),
    "respelt": lambda cell, *pairs: sa.case(*zip(pairs[::2], pairs[1::2], strict=True), value=cell, else_=cell),
    "none of": lambda cell, *options: cell.not_in(options),
    "together": _together,
    "sum of": operator.add,  # of small whole numbers, like the next two
    "quotient": _over,
    "remainder": operator.mod,
    "or zero": lambda figure: _f.coalesce(figure, _fixed(0)),
    "negative": operator.neg,
    "ever": lambda test: _f.max(_integer(test)),
    **{f"{fold} distinct": partial(_of_distinct, fold) for fold in ("count", "sum", "avg", "min", "max")},
    "filter": sa.funcfilter,
    "rank": lambda *order: _f.rank().over(order_by=order),
    "dense rank": lambda *order: _f.dense_rank().over(order_by=order),
    "descending": sa.desc,
    "nulls last": sa.nulls_last,
    "unindexed": lambda figure: figure + _fixed(0),  # keeps SQLite from searching an index for it
    "as text": lambda cell: sa.cast(cell, sa.Text),
    "as flag": _integer,
    "as decimal": _decimal,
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
        "as number": lambda cell: sa.case((cell == _decimal(cell), _decimal(cell))),  # a text equals it if numeric
        "as date": lambda cell: _f.nullif(cell, _fixed("")),
        "shaped": lambda text, pattern: _f.trim(text).op("GLOB", is_comparison=True)(pattern),
        "place": _f.instr,
        "in json": lambda cell, array: cell.in_(sa.select(_f.json_each(array).table_valued("value").c.value)),
        "marked": lambda marks, at, mark: _f.substr(_bytes(marks), at, _fixed(1)).is_(_bytes(mark)),
        "leading number": _integer,
        "from iso": lambda text: text,
        "from seconds": lambda seconds: _f.datetime(seconds, _fixed("unixepoch")),
        "from day": partial(_printed, "%04d-%02d-%02d"),
        "from moment": partial(_printed, "%04d-%02d-%02d %02d:%02d:%02d"),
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
        "shaped": lambda text, pattern: _f.trim(text).op("SIMILAR TO", is_comparison=True)(
            _f.replace(pattern, _fixed("*"), _fixed("%"))
        ),
        "place": _f.strpos,
        "leading number": lambda text: _f.coalesce(_integer(_f.substring(text, _fixed("^[0-9]+"))), _fixed(0)),
        "from iso": lambda text: sa.cast(text, sa.DateTime),
        "from day": _f.make_date,
        "from moment": _f.make_timestamp,
    },
}


class Compiler:
    def __init__(self, dialect: sa.Dialect) -> None:
        self._dialect = dialect
        self.sql = lru_cache(MAX_STATEMENTS)(_Writer(dialect).statement)  # for the driver, with parameters p0, p1, ...

    def as_it_stands(self, plan: Plan, values: Sequence[object]) -> str:
        """With the values written in, for people to read and run."""
        dialect = type(self._dialect)(paramstyle="named")  # type: ignore[call-arg]  # which doubles no percent sign
        return _Writer(dialect, values).statement(plan)


class _Writer:
    """Fills in templates. Names and values are quoted by the dialect, and are never part of a template."""

    def __init__(self, dialect: sa.Dialect, values: Sequence[object] | None = None) -> None:
        self._dialect, self._values = dialect, values
        self._quoted = dialect.identifier_preparer.quote_identifier
        self._template = lru_cache(MAX_KEPT)(self._compiled)
        self._expression = lru_cache(MAX_KEPT)(self._written)

    def statement(self, plan: Plan) -> str:
        query = self._query(plan.query)
        if not plan.definitions:
            return query
        parts = [part for it in plan.definitions for part in (self._query(it.query, labelled=True), it.name)]
        return self._template(_with, *(it.stored for it in plan.definitions)).text.format(query, *parts)

    def _compiled(self, build: Callable[..., Any], *shape: Hashable) -> Sql:
        return Sql.of(build(*shape), self._dialect)

    def _written(self, node: Expr) -> Sql:
        match node:
            case Cell(alias, Together() as column):
                return self._applied("together", *(self._expression(Cell(alias, it)) for it in column.parts))
            case Cell(alias, column):
                return Sql(f"t{alias.number}.{column if alias.width else self._quoted(column)}")
            case Slot(number) if self._values is None:
                return self._template(sa.bindparam, f"p{number}")
            case Slot(number) if self._values is not None:
                value = sa.literal(self._values[number])
                return Sql(str(value.compile(dialect=self._dialect, compile_kwargs={"literal_binds": True})))
            case Op("exists" | "in" as name, (*figures, Select() as rows)):
                return self._applied(name, *map(self._expression, figures), Sql(self._query(rows)))
            case Op("and" | "or" as name, operands):  # two at a time, which takes few templates
                return reduce(partial(self._applied, name), map(self._expression, operands))
            case Op(name, operands):
                return self._applied(name, *map(self._expression, operands))
        assert isinstance(node, Select)
        return self._applied("subquery", Sql(self._query(node)))

    def _applied(self, name: str, *operands: Sql) -> Sql:
        text, outermost = self._template(_operation, self._dialect.name, name, *[it.operator for it in operands])
        return Sql(text.format(*[it.text for it in operands]), outermost)

    def _query(self, node: Select | Compound, *, labelled: bool = False) -> str:
        if isinstance(node, Compound):
            parts = [self._query(part, labelled=labelled) for part in node.parts]
            return self._template(_compound, node.operator, len(parts)).text.format(*parts)
        clauses = {
            "where": () if node.where is TRUE else (node.where,),
            "group_by": node.groups,
            "having": () if node.having is TRUE else (node.having,),
            "order_by": node.order,
            "limit": (node.limit,) if node.limit else (),
            "offset": (node.offset,) if node.limit and node.offset else (),
        }
        parts = [self._expression(it).text for it in node.columns]
        for at, source in enumerate(node.sources):
            parts += self._table(source.alias), f"t{source.alias.number}"
            parts += [self._expression(source.on).text] if at else []
        parts += [self._expression(it).text for clause in clauses.values() for it in clause]
        outer = tuple([source.outer for source in node.sources])
        sizes = [(name, len(clause)) for name, clause in clauses.items() if clause]
        return self._template(_select, len(node.columns), labelled, node.distinct, outer, *sizes).text.format(*parts)

    def _table(self, alias: Alias) -> str:
        return alias.table if alias.width else self._quoted(alias.table)


# The templates


def _operation(dialect: str, name: str, *outermost: Any) -> Any:
    build = _DIALECTS[dialect].get(name) or _SHARED.get(name) or getattr(_f, name)
    return build(*(Blank(at, it) for at, it in enumerate(outermost)))


def _select(width: int, labelled: bool, distinct: bool, outer: Sequence[bool], *clauses: tuple[str, int]) -> Any:
    blank = blanks()

    def source() -> Any:
        return sa.table(blank().as_name()).alias(blank().as_name())

    found = sa.select(*(blank().label(f"c{at}") if labelled else blank() for at in range(width)))
    if outer:
        joined = source()
        for is_outer in outer[1:]:
            joined = joined.join(source(), blank(), isouter=is_outer)
        found = found.select_from(joined)
    for name, size in clauses:
        found = getattr(found, name)(*(blank() for _ in range(size)))
        if name == "limit":  # with no offset, SQLAlchemy would bind one of its own
            found = found.offset(_fixed(0))
    return found.distinct() if distinct else found


def _compound(name: str, parts: int) -> Any:
    return _COMPOUNDS[name](*(Blank(at).as_query() for at in range(parts)))


def _with(*stored: bool) -> Any:
    blank = blanks()
    query = blank().as_query()
    for is_stored in stored:
        defined = blank().as_query().cte(blank().as_name())
        query = query.add_cte(defined.prefix_with("MATERIALIZED") if is_stored else defined)
    return query


def quoted(name: str) -> sa.quoted_name:
    """SQLAlchemy does not know every keyword that a name may be."""
    return sa.quoted_name(name, quote=True)


def named(column: str) -> sa.ColumnClause[Any]:
    return sa.column(quoted(column))
