"""Builds formulas, date ranges and tables in their canonical form. Each gives None where the types cannot fit."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from kb.query import algebra as a
from kb.query.catalog import Measure, Type
from kb.query.terms import notation


def type_of(key: a.Operand) -> Type | None:
    """None where the key is ill-typed."""
    match key:
        case Measure():
            return "number" if key.type == "flag" else key.type
        case a.Via(_, inner):
            return type_of(inner)
        case a.Formula(sign, one, other):
            return "number" if type_of(one) == type_of(other) == ("date" if sign == "days" else "number") else None
        case a.DatePart(part, day):
            return None if type_of(day) != "date" else "text" if part in ("year_month", "date") else "number"
        case a.Overall(aggregate, table):
            return _folded(aggregate, columns_of(table)[-1])
        case a.Across(aggregate, inner) | a.Summary(aggregate, inner):
            return _folded(aggregate, inner)
        case a.Fold():
            return _folded(key.aggregate, key.key)
    return "number"


def columns_of(table: a.Tabular) -> tuple[a.Key, ...]:
    return table.columns if isinstance(table, a.Report) else columns_of(table.one)


def formula(sign: Any, one: a.Operand, other: a.Operand) -> a.Formula | None:
    if sign in ("+", "*"):
        one, other = sorted((one, other), key=notation)
    made = a.Formula(sign, one, other)
    return made if type_of(made) and a.owners_of(made) != frozenset() else None


def during(key: a.Key, first: date, last: date) -> a.Set | None:
    """Both days are included."""
    if type_of(key) != "date":
        return None
    return (
        a.Compare(key, "=", first) if first == last else a.both(a.Compare(key, ">=", first), a.Compare(key, "<=", last))
    )


def report(
    members: a.Set,
    columns: Iterable[a.Key],
    *,
    groups: Iterable[a.Key] = (),
    having: a.Set = a.ANYTHING,
    distinct: bool = False,
    order: Iterable[a.Ordering] = (),
    limit: int | None = None,
    ties: bool = False,
) -> a.Report | None:
    """Where anything is folded, each column that is not is a group, so "per" need not be said twice."""
    columns, order, by = tuple(columns), tuple(order), set(groups)
    ranked = [each.key for each in order]
    tested = [*ranked, *_keys_tested(having)]
    if by or any(isinstance(leaf, a.Fold) for key in (*columns, *tested) for leaf in _leaves(key)):
        by |= {key for key in columns if not any(isinstance(leaf, a.Fold) for leaf in _leaves(key))}
        if not all(_is_one_for_a_group(key, by) for key in (*columns, *tested)):
            return None
    elif having != a.ANYTHING:
        return None
    keys = [*columns, *by, *tested]
    if not columns or None in map(type_of, keys) or (distinct and not set(ranked) <= set(columns)):
        return None
    if a.common_kinds([a.kinds_of(members), *map(a.owners_of, keys)]) == frozenset():
        return None
    keeps_ties = ties and bool(order) and limit is not None
    return a.Report(members, columns, frozenset(by), having, distinct, order, limit, keeps_ties)


def combined(operator: Any, one: a.Tabular, other: a.Tabular) -> a.Combined | None:
    if list(map(type_of, columns_of(one))) != list(map(type_of, columns_of(other))):
        return None
    if operator != "except":
        one, other = sorted((one, other), key=notation)
    return a.Combined(operator, one, other)


def _folded(aggregate: str, key: a.Key | None) -> Type | None:
    if aggregate == "count":
        return "number" if key is None or type_of(key) else None
    held = None if key is None else type_of(key)
    return held if held == "number" or aggregate in ("max", "min") else None


def _leaves(key: a.Operand) -> Iterator[a.Operand]:
    if isinstance(key, a.Formula | a.DatePart):
        for part in (key.one, key.other) if isinstance(key, a.Formula) else (key.key,):
            yield from _leaves(part)
    else:
        yield key


def _is_one_for_a_group(key: a.Operand, groups: set[a.Key]) -> bool:
    if key in groups or isinstance(key, a.Fold | a.Scalar | int | float):
        return True
    if isinstance(key, a.Formula):
        return _is_one_for_a_group(key.one, groups) and _is_one_for_a_group(key.other, groups)
    return isinstance(key, a.DatePart) and _is_one_for_a_group(key.key, groups)


def _keys_tested(condition: a.Set) -> Iterator[a.Operand]:
    match condition:
        case a.And(parts) | a.Or(parts):
            for part in parts:
                yield from _keys_tested(part)
        case a.Not(part):
            yield from _keys_tested(part)
        case a.Compare(key, _, bound):
            yield from (key,) if isinstance(bound, str | date | a.Value) else (key, bound)
        case a.Matches(key) | a.Missing(key) | a.Among(key):
            yield key
