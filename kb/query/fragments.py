"""The pieces of SQL that queries are put together from.

SQLAlchemy takes several milliseconds to build and compile a nested query, and most questions have a shape of their
own. So each piece is compiled once, with holes for its arguments, and a call only fills the holes with other pieces.
A set is a select with the column `id`, and a fact has `value` too. `row` is an alias that no other piece uses.
"""

import operator
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, ParamSpec, cast

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Subquery,
    TextualSelect,
    and_,
    case,
    column,
    func,
    literal_column,
    or_,
    quoted_name,
    select,
    table,
    text,
    union_all,
)
from sqlalchemy.sql.expression import Grouping

from kb.query.catalog import Rows
from kb.query.store import compiled
from kb.world import schema

P = ParamSpec("P")
Column = ColumnElement[Any]

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
KM_PER_DEGREE = 111.0  # of latitude, rounded down so that a band is never too narrow
TRUE, NULL = "1", "NULL"

_COLUMNS = ("id", "value", "east")  # a position's `value` is its latitude


def fragment(build: Callable[P, ClauseElement]) -> Callable[P, str]:
    """Compiles `build` at first use. Its arguments are SQL; any keyword arguments choose between forms of it."""

    @cache
    def template(holes: int, **form: Any) -> str:
        return compiled(build(*(f"{{{hole}}}" for hole in range(holes)), **form))  # type: ignore[arg-type]

    def fill(*pieces: P.args, **form: P.kwargs) -> str:
        return template(len(pieces), **cast(dict[str, Any], form)).format(*pieces)

    return fill


def _sql(piece: str) -> Column:
    return literal_column(piece)


def _query(piece: str) -> TextualSelect:
    return text(piece).columns(*map(column, _COLUMNS))


def _rows(piece: str, row: str) -> Subquery:
    return _query(piece).subquery(quoted_name(row, quote=False))


# Where facts lie. SQLite flattens these into the queries that select from them.


@lru_cache(maxsize=1_000)
def facts(*hops: Rows) -> str:
    """The columns of some rows, or the two ends of a chain of them."""
    found: list[Column] = []
    conditions: list[Column] = []
    for number, rows in enumerate(hops):
        held = table(rows.table, *map(column, dict.fromkeys((*rows.columns, *rows.where))))
        cells = held.alias(f"hop{number}").c if len(hops) > 1 else held.c
        conditions += [
            cells[name] == wanted if isinstance(wanted, str) else cells[name].in_(wanted)
            for name, wanted in rows.where.items()
        ]
        declared = schema.metadata.tables[rows.table].c
        conditions += [cells[name].is_not(None) for name in rows.columns if declared[name].nullable]
        own: list[ColumnElement[Any]] = [cells[name] for name in rows.columns]
        if found:
            conditions.append(own[0] == found[1])
        found = [found[0], own[1]] if found else own
    return compiled(select(*(cell.label(name) for cell, name in zip(found, _COLUMNS, strict=False))).where(*conditions))


# Sets


@fragment
def only(thing: str) -> ClauseElement:
    return select(_sql(thing).label("id"))


@fragment
def items(array: str) -> ClauseElement:
    return select(column("value").label("id")).select_from(func.json_each(_sql(array)))


@fragment
def ids(rows: str, row: str, condition: str) -> ClauseElement:
    return select(_rows(rows, row).c.id).where(_sql(condition))


@fragment
def without_repeats(rows: str) -> ClauseElement:
    return select(_sql("*")).select_from(_rows(rows, "repeated")).distinct()


@fragment
def union(*sets: str) -> ClauseElement:
    return union_all(*map(_query, sets))


@fragment
def first(rows: str, count: str) -> ClauseElement:
    return select(_rows(rows, "counted").c.id).limit(_sql(count))


@fragment
def ranked(figures: str, start: str, end: str, *, highest: bool, dense: bool) -> ClauseElement:
    """Those in the places from `start` to `end`. If `dense`, things that tie take up one place."""
    rows = _rows(figures, "figures")
    place = (func.dense_rank if dense else func.rank)().over(order_by=rows.c.value.desc() if highest else rows.c.value)
    places = select(rows.c.id, place.label("place")).where(rows.c.value.is_not(None)).subquery("places")
    return select(places.c.id).where(places.c.place.between(_sql(start), _sql(end)))


@fragment
def leading_values(
    rows: str, row: str, condition: str, skipped: str, count: str, *, highest: bool, dense: bool
) -> ClauseElement:
    value = _rows(rows, row).c.value
    found = select(value.label("id")).where(_sql(condition)).order_by(value.desc() if highest else value)
    return (found.distinct() if dense else found).limit(_sql(count)).offset(_sql(skipped))


@fragment
def near(positions: str, circles: str, km: str, *, sign: str) -> ClauseElement:
    """Cheap tests of latitude and longitude spare most rows the trigonometry."""
    here, centre = _rows(positions, "here").c, _rows(circles, "centre")
    reach, half_turn = _sql(km) / _sql(str(KM_PER_DEGREE)), _sql("180")
    return select(here.id).where(
        here.value.between(centre.c.value - reach, centre.c.value + reach),
        half_turn - func.abs(half_turn - func.abs(here.east - centre.c.east)) <= _sql("centre.spread"),
        OPERATORS[sign](func.great_circle_km(here.value, here.east, centre.c.value, centre.c.east), _sql(km)),
    )


# Facts that are worked out


@fragment
def where(rows: str, row: str, condition: str) -> ClauseElement:
    return select(_sql("*")).select_from(_rows(rows, row)).where(_sql(condition))


@fragment
def with_figures(members: str, row: str, figure: str) -> ClauseElement:
    return select(_rows(members, row).c.id, _sql(figure).label("value"))


@fragment
def folded_by_id(pairs: str, row: str, figure: str, *, fold: str) -> ClauseElement:
    thing = _rows(pairs, row).c.id
    return select(thing, getattr(func, fold)(_sql(figure)).label("value")).group_by(thing)


@fragment
def head(rows: str, count: str, *, highest: bool) -> ClauseElement:
    found = _rows(rows, "ordered").c
    return select(found.id).order_by(found.value.desc() if highest else found.value).limit(_sql(count))


@fragment
def antipodes(positions: str) -> ClauseElement:
    here, half_turn = _rows(positions, "opposite").c, _sql("180")
    east = case((here.east > _sql("0"), here.east - half_turn), else_=here.east + half_turn)
    return select((-here.value).label("value"), east.label("east"))


@fragment
def circles(centres: str, km: str) -> ClauseElement:
    centre = _rows(centres, "centre").c
    return select(centre.value, centre.east, func.longitude_spread(centre.value, _sql(km)).label("spread"))


# Figures


@fragment
def value_of(rows: str, row: str, thing: str) -> ClauseElement:
    found = _rows(rows, row).c
    return select(found.value).where(found.id == _sql(thing)).scalar_subquery()


@fragment
def folded(rows: str, row: str, figure: str, *, fold: str) -> ClauseElement:
    return select(getattr(func, fold)(_sql(figure))).select_from(_rows(rows, row)).scalar_subquery()


@fragment
def or_zero(figure: str) -> ClauseElement:
    return func.coalesce(_sql(figure), _sql("0"))


@fragment
def km_to_nearest(positions: str, centres: str, thing: str) -> ClauseElement:
    """Not a join, for which SQLite 3.40 reads the whole table into a Bloom filter."""
    here, centre = _rows(positions, "here"), _rows(centres, "centre").c
    km = func.great_circle_km(here.c.value, here.c.east, centre.value, centre.east)
    nearest = select(func.min(km)).correlate(here).scalar_subquery()
    return select(nearest).where(here.c.id == _sql(thing)).scalar_subquery()


@fragment
def unindexed(value: str) -> ClauseElement:
    """Adding zero keeps SQLite from searching an index for it."""
    return _sql(value) + _sql("0")


# Conditions


@fragment
def compare(one: str, other: str, *, sign: str) -> ClauseElement:
    return OPERATORS[sign](_sql(one), _sql(other))  # type: ignore[no-any-return]


@fragment
def among(thing: str, members: str) -> ClauseElement:
    return _sql(thing).in_(_query(members))


@fragment
def exists(rows: str, row: str, condition: str) -> ClauseElement:
    return select(_sql(TRUE)).select_from(_rows(rows, row)).where(_sql(condition)).exists()


@fragment
def all_of(*conditions: str) -> ClauseElement:
    return and_(*map(_sql, conditions))


@fragment
def any_of(*conditions: str) -> ClauseElement:
    return Grouping(or_(*map(_sql, conditions)))


@fragment
def negation(condition: str) -> ClauseElement:
    return ~_sql(f"({condition})")


# Statements


@fragment
def named(name: str) -> ClauseElement:
    return select(_sql("*")).select_from(table(quoted_name(name, quote=False)))


@fragment
def listing(members: str, row: str, figure: str) -> ClauseElement:
    """The outer join makes SQLite start from the members."""
    found, things = _rows(members, row), schema.things
    return select(*things.c, _sql(figure)).select_from(found.outerjoin(things, things.c.id == found.c.id))


@fragment
def count(members: str) -> ClauseElement:
    return select(func.count()).select_from(_rows(members, "members"))


@fragment
def statement(query: str, *definitions: str, stored: tuple[bool, ...]) -> ClauseElement:
    """`definitions` are names and their selects by turns. A stored one is worked out once, however often it is read."""
    whole = _query(query)
    for name, body, once in zip(definitions[::2], definitions[1::2], stored, strict=True):
        defined = _query(body).cte(quoted_name(name, quote=False))
        whole = whole.add_cte(defined.prefix_with("MATERIALIZED") if once else defined)
    return whole
