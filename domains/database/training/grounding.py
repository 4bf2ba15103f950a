"""Puts a label in the form that its message gives it, so that the network is asked only for what it can point at."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from msgspec.structs import replace

from domains.database import selection as s
from domains.database.index import key_of
from domains.database.notation import period
from domains.database.reader.actions import Slot
from domains.database.reader.literals import Literal, Literals
from domains.database.schema import Column

_DAY = timedelta(1)
_NEIGHBOURS = {">": (">=", 1), ">=": (">", -1), "<": ("<=", -1), "<=": ("<", 1)}  # "over 1" is "at least 2"


class NotSaid(Exception):
    """A label holds a value that its message does not give."""


def grounded(label: s.Selection, literals: Literals) -> s.Selection:
    """The same selection, with its values and bounds as the message gives them."""
    return replace(label, tests=tuple(_grounded(test, literals) for test in label.tests))


def _grounded(test: s.Test, literals: Literals) -> s.Test:
    if any(isinstance(value, s.Selection) for value in test.values):
        return replace(
            test,
            values=tuple(grounded(each, literals) if isinstance(each, s.Selection) else each for each in test.values),
        )
    if not test.values or isinstance(test.values[0], Column):
        return test
    for form in _forms(test):
        offered = literals.fitting(Slot(form.subject, form.operator)).literals
        signs = (">=", "<=") if form.operator == "between" else (form.operator,)
        found = [
            [each for each in offered if _serves(each.value, value, sign)]
            for value, sign in zip(form.values, signs, strict=True)
        ]
        if all(found):
            best = [max(some, key=plainness) for some in found]
            if form is not test or all(each.first for each in best) or not _is_said_otherwise(test, literals):
                return replace(form, values=tuple(each.value for each in best))
    raise NotSaid


def _is_said_otherwise(test: s.Test, literals: Literals) -> bool:
    """Whether a value that would only be implied is next to one that is said."""
    said = [each.value for each in literals.fitting(Slot(test.subject, test.operator)).literals if each.first]
    return isinstance(test.values[0], float) and any(form.values[0] in said for form in list(_forms(test))[1:])


def _forms(test: s.Test) -> Iterator[s.Test]:
    subject, operator, (value, *_) = test.subject, test.operator, test.values
    if (
        isinstance(subject, s.Bucket)
        and subject.part == "year"
        and all(isinstance(each, float) for each in test.values)
    ):
        years: Any = test.values
        yield from _forms(replace(test, subject=subject.of, values=tuple(period(str(int(year))) for year in years)))
    yield test
    if operator in _NEIGHBOURS:
        other, step = _NEIGHBOURS[operator]
        if isinstance(value, float) and value.is_integer():
            yield replace(test, operator=other, values=(value + step,))
        elif isinstance(value, s.Period):
            day = (value.first if operator in ("<", ">=") else value.last) + step * _DAY
            yield replace(test, operator=other, values=(s.Period(day, day),))
    elif isinstance(value, s.Period) and isinstance(end := test.values[-1], s.Period) and operator != "!=":
        whole = s.Period(value.first, end.last)
        yield replace(test, operator="=", values=(whole,))
        yield replace(test, operator="between", values=(whole, whole))
        yield replace(test, operator=">=", values=(whole,))  # "since", where the label ends today


def _serves(offered: s.Literal, wanted: Any, sign: str) -> bool:
    if isinstance(offered, s.Period) and isinstance(wanted, s.Period) and sign in _NEIGHBOURS:
        return offered.first == wanted.first if sign in ("<", ">=") else offered.last == wanted.last
    return is_same(offered, wanted)


def is_same(one: s.Literal, other: s.Literal) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return (key_of(one) or one) == (key_of(other) or other)
    return one == other


def plainness(literal: Literal) -> tuple[bool, bool, bool, int]:
    signs = literal.signs
    return literal.first > 0, "category" not in signs, "earlier" not in signs, literal.last - literal.first


def in_order(label: s.Selection, literals: Literals) -> s.Selection:
    """Orders that make no difference are settled, so that the network need not guess them."""

    def place(test: s.Test) -> tuple[bool, int]:
        offered = literals.fitting(Slot(test.subject, test.operator)).literals if test.values else []
        given = [each for each in offered if each.value == test.values[0]]
        kept = [each.first for each in given if each.signs.get("same-subject")]
        return not kept, kept[0] if kept else max(given, key=plainness).first if given else 0

    plain = s.grouped_tests(label.tests)[0][1]
    if all(test.joiner == "and" and test.values and isinstance(test.values[0], s.Literal) for test in plain):
        label = replace(label, tests=(*sorted(plain, key=place), *label.tests[len(plain) :]))
    return label if label.overall else replace(label, columns=tuple(sorted(label.columns, key=s.is_aggregated)))
