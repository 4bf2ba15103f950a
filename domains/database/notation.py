"""Selections as text, and back. docs/meanings.md describes the form."""

import calendar
import json
import re
from collections.abc import Callable
from datetime import date
from typing import Any, TypeVar

from domains.database import selection as s
from domains.database.schema import Column, Schema, Table
from kb.query.notation import NotationError
from kb.query.terms import notation

T = TypeVar("T")

_TOKEN = re.compile(
    r'"(?:[^"\\]|\\.)*"|\d{4}-[\dQ][-\d.Q]*|\d+(?:\.\d+)?(?:e[-+]?\d+)?|->|[<>!]=|\w+(?:\.(?:\w+|\*))?|\S'
)
_ALONE = ("missing", "present")


def written(node: Any) -> str:
    match node:
        case s.Selection():
            tests = "".join(f" {test.joiner} {written(test)}" for test in node.tests).removeprefix(" and")
            parts = (
                f"{node.overall} of " if node.overall else "",
                f"show {'distinct ' * node.distinct}{_listed(node.columns)}",
                tests and f" where{tests}",
                f" per {_listed(node.groups)}" if node.groups else "",
                f" order {_listed(node.order)}" if node.order else "",
                "" if node.limit is None else f" limit {node.limit or 'best'}",
            )
            return "".join(parts)
        case s.Test(operator="has"):
            return f"has {written(node.subject)}"
        case s.Test():
            values = (f"({written(each)})" if isinstance(each, s.Selection) else written(each) for each in node.values)
            return f"{written(node.subject)} {node.operator} {' and '.join(values)}".rstrip()
        case s.Sorted():
            return written(node.by) + " desc" * node.descending
        case s.Through():
            return f"{node.link}->{node.column}"
        case s.Everything():
            return f"{node.table}.*"
        case s.Counted():
            return f"count({node.table})"
        case s.Aggregated(name, inner) | s.Bucket(name, inner):
            return f"{name.replace(' ', '_')}({written(inner)})"
        case s.Portion():
            return f"percent({written(node.of)})"
        case s.Calculated("days", one, other):
            return f"days({_listed((one, other))})"
        case s.Calculated(sign, one, other):
            sides = (f"({written(each)})" if isinstance(each, s.Calculated) else written(each) for each in (one, other))
            return f" {sign} ".join(sides)
        case s.Period(first, last):
            names = (f"{first.year:04}", f"{first.year:04}-Q{(first.month + 2) // 3}", str(first)[:7], str(first))
            return next((name for name in names if period(name) == node), f"{first}..{last}")
    return notation(node)


def period(text: str) -> s.Period:
    """From 2024, 2024-Q1, 2024-03, 2024-03-18, or two of those with `..` between. Raises `ValueError`."""
    if ".." in text:
        one, other = map(period, text.split(".."))
        return s.Period(one.first, other.last)
    if quarter := re.fullmatch(r"(\d{4})-Q(\d)", text):
        return period(f"{quarter[1]}-{3 * int(quarter[2]) - 2}..{quarter[1]}-{3 * int(quarter[2])}")
    year, month, day = [*map(int, text.split("-")), 0, 0][:3]
    last = date(year, month or 12, day or calendar.monthrange(year, month or 12)[1])
    return s.Period(date(year, month or 1, day or 1), last)


def read_selection(text: str, schema: Schema) -> s.Selection:
    """Raises `NotationError`."""
    reader = _Reader(text, schema)
    try:
        found = reader.selection()
    except (ValueError, RecursionError) as error:
        raise NotationError(f"This is not a selection: {error}.") from error
    reader.expect("")
    return found


def _listed(nodes: tuple[Any, ...]) -> str:
    return ", ".join(map(written, nodes))


class _Reader:
    def __init__(self, text: str, schema: Schema) -> None:
        self._waiting, self._schema = ["", "", *_TOKEN.findall(text)[::-1]], schema

    def expect(self, token: str) -> None:
        if self._waiting[-1] != token:
            raise NotationError(f"Expected {token or 'the end'}, but found {self._waiting[-1] or 'the end'}.")
        self._next()

    def selection(self) -> s.Selection:
        if overall := self._take(*s.AGGREGATES):
            self.expect("of")
        self.expect("show")
        distinct, columns, tests = bool(self._take("distinct")), self._several(self._expression), list[s.Test]()
        joiner = self._take("where") and (self._take(*s.JOINERS) or "and")
        while joiner:
            tests.append(self._test(self._take(*s.JOINERS[2:]) or joiner))
            joiner = self._take(*s.JOINERS)
        groups = self._several(self._expression) if self._take("per") else []
        order = self._several(self._sorted) if self._take("order") else []
        limit = (s.BEST if self._take("best") else int(self._next())) if self._take("limit") else None
        figures = (*columns, *(each.by for each in order), *(test.subject for test in tests))
        is_grouped = any(map(s.is_aggregated, figures))
        shown: list[Any] = []
        for column in columns:  # a table stands for its rows: their labels, or all that they hold if nothing names them
            if not isinstance(column, Table):
                shown.append(column)
            elif column.labels in ((), (column.key,)) and not (is_grouped and column.labels):
                shown.append(s.Everything(column))
            else:
                shown += column.labels
                groups += [column] * (is_grouped and column.labels != (column.key,))
        kept = tuple(dict.fromkeys(group for group in groups if group not in shown))
        return s.Selection(
            tuple(dict.fromkeys(shown)), tuple(tests), kept, tuple(order), limit, distinct, overall or None
        )

    def _next(self) -> str:
        return self._waiting.pop() if self._waiting[-1] else ""

    def _take(self, *tokens: str) -> str:
        return self._next() if self._waiting[-1] in tokens else ""

    def _several(self, read: Callable[[], T]) -> list[T]:
        found = [read()]
        while self._take(","):
            found.append(read())
        return found

    def _sorted(self) -> s.Sorted:
        return s.Sorted(self._expression(), self._take("asc", "desc") == "desc")

    def _test(self, joiner: str) -> s.Test:
        if self._take("has"):
            return s.Test(joiner, self._expression(), "has")
        subject = self._expression()
        operator = self._take(*s.COMPARISONS, *s.PATTERNS, *_ALONE, "between", "in")
        if not operator and self._take("not"):
            self.expect("in")
            operator = "not in"
        if not operator:
            raise NotationError(f"Expected a comparison, but found {self._waiting[-1] or 'the end'}.")
        values = [] if operator in _ALONE else [self._value(subject)]
        if operator == "between":
            self.expect("and")
            values.append(self._value(subject))
        return s.Test(joiner, subject, operator, tuple(values))

    def _value(self, subject: Any) -> s.Value:
        if self._take("("):
            inner = self.selection()
            self.expect(")")
            return inner
        token, column = self._take("-") + self._next(), s.column_of(subject)
        if token.startswith('"'):
            return str(json.loads(token))
        if not token.lstrip("-")[:1].isdigit():
            return self._column(token)
        return period(token) if column and column.type == "date" else float(token)

    def _expression(self, signs: tuple[tuple[str, ...], ...] = (("+", "-"), ("*", "/"))) -> Any:
        found = self._expression(signs[1:]) if signs else self._factor()
        while signs and (sign := self._take(*signs[0])):
            found = s.Calculated(sign, found, self._expression(signs[1:]))
        return found

    def _factor(self) -> Any:
        token = self._next()
        if token == "(" or self._take("("):
            inner = self._several(self._expression)
            self.expect(")")
            return _applied(token.replace("_", " "), *inner)
        if token[:1].isdigit():
            return float(token)
        for table in self._schema.tables:
            if token.casefold() in (table.name.casefold(), f"{table.name.casefold()}.*"):
                return s.Everything(table) if token.endswith("*") else table
        column = self._column(token)
        if not self._take("->"):
            return column
        if not column.link:
            raise NotationError(f"{column} is not a foreign key.")
        return s.Through(column, self._column(self._next(), column.link.parent))

    def _column(self, token: str, table: Table | None = None) -> Column:
        """Its table need not be named, if no other has such a column."""
        columns = table.columns if table else self._schema.columns
        found = [each for each in columns if each.name == token] or [
            each for each in columns if token.casefold() in (name := each.name.casefold(), name.partition(".")[2])
        ]
        if len(found) != 1:
            raise NotationError(f"{token or 'The end'} names {' and '.join(map(str, found)) or 'no column'}.")
        return found[0]


def _applied(name: str, one: Any, *others: Any) -> Any:
    if name == "days" and len(others) == 1:
        return s.Calculated(name, one, others[0])
    if name == "count" and isinstance(one, Table):
        return s.Counted(one)
    if others or isinstance(one, Table) or name not in ("(", "percent", *s.AGGREGATES, *s.CALENDAR):
        raise NotationError(f"There is no such use of {name}.")
    if name in ("(", "percent"):
        return s.Portion(one) if name == "percent" else one
    return s.Aggregated(name, one) if name in s.AGGREGATES else s.Bucket(name, one)
