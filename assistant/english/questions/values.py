"""A question's result as the values of a reply."""

from typing import Any

from assistant.domain import Json, number_value, thing_value
from kb.query.algebra import Count, Exist, Share, Summary, Value, Whether, unit_of
from kb.query.evaluator import Result


def is_blank(question: Any, result: Result) -> bool:
    """Whether nothing was found: no members, no figures, a count of none or a "no"."""
    if result.groups is not None:
        return all(is_blank(question, found) for _, found in result.groups)
    if isinstance(question, Value):
        return all(row.figure is None for row in result.rows)
    if isinstance(question, Summary | Share):
        return result.scalar is None
    return not (result.scalar if isinstance(question, Count | Exist | Whether) else result.rows)


def values_of(question: Any, result: Result) -> list[Json]:
    if isinstance(result.scalar, bool):
        return [{"boolean": result.scalar}]
    if result.groups is not None:
        return [value for _, found in result.groups for value in values_of(question, found)]
    if isinstance(question, Value):
        figures = [row.figure for row in result.rows if row.figure is not None]
        unit = unit_of(question.key)
        return [
            {"name": figure, "kind": "text"} if isinstance(figure, str) else _number(figure, unit) for figure in figures
        ]
    if isinstance(question, Count | Share | Summary | Whether):
        return (
            []
            if result.scalar is None
            else [_number(result.scalar, unit_of(question.key) if isinstance(question, Summary) else None)]
        )
    return [thing_value(row.thing) for row in result.rows]


def _number(figure: float, unit: str | None) -> Json:
    return number_value(int(figure) if unit is None and figure == int(figure) else figure, unit)
