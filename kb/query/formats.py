"""Reads numbers and dates that are stored as text, in SQL that needs no function of ours."""

from collections.abc import Callable
from string import ascii_letters, digits

from kb.query.catalog import Format
from kb.query.plan import Expr, op

ISO = "iso"
TICKS = {"seconds": 1, "milliseconds": 1000}  # since 1970
COMPACT = "yyyymmdd"
CENTURY_TURN = 50  # a year of two digits is from 1950 to 2049
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_SEPARATORS = "-/., "

Bind = Callable[[object], Expr]


def converted(cell: Expr, type: str, format: Format, bind: Bind) -> Expr:
    """A number, or a date as the database compares them. It relies on every cell being of that format."""
    if type == "text":
        return op("as text", cell)
    if type == "date":
        value = _date(cell, format.orders[-1], format, bind)
        for order in reversed(format.orders[:-1]):
            value = op("if else", op("shaped", cell, bind(shape_of(order))), _date(cell, order, format, bind), value)
    else:
        value = cell
        for old, new in format.swaps:
            value = op("replace", value, bind(old), bind(new))
        value = op("as decimal", value)
    return op("if", op("none of", cell, *map(bind, format.blanks)), value) if format.blanks else value


def number_in(text: str, format: Format) -> str:
    """As `converted` spells it before the cast."""
    for old, new in format.swaps:
        text = text.replace(old, new)
    return text


SHAPES = ("[A-Za-z]*", "[0-9][0-9][0-9][0-9]*", "*[0-9][-/., dhnrst]*[A-Za-z][A-Za-z][A-Za-z]*[0-9]*", "*")


def shape_of(order: str) -> str:
    """The first of the `SHAPES` that dates of that order have. A column may mix orders of different shapes."""
    return SHAPES[0 if order[0] in "wb" else 1 if order[0] == "y" else 2 if "b" in order else 3]


def _date(cell: Expr, order: str, format: Format, bind: Bind) -> Expr:
    if order == ISO:
        return op("from iso", cell)
    if order in TICKS:
        return op("from seconds", op("/", cell, bind(TICKS[order])) if TICKS[order] > 1 else cell)
    if order == COMPACT:
        parts = (op("substr", op("as text", cell), bind(at), bind(size)) for at, size in ((1, 4), (5, 2), (7, 2)))
        return op("from day", *(op("leading number", part) for part in parts))
    rest: Expr = op("trim", cell)
    fields: dict[str, Expr] = {"d": bind(1)} if "d" not in order else {}
    for field in order:
        if field == "b":
            names = bind("  " + "".join(month[:3] for month in MONTHS))  # so that March is at 9
            place = op("place", names, op("lower", op("substr", rest, bind(1), bind(3))))
            fields["m"] = op("quotient", place, bind(3))
        else:
            fields[field] = op("leading number", rest)
        letters = ascii_letters if field in "wb" else digits + "dhnrst" * (field == "d")  # as in 2nd and 4th
        rest = op("ltrim", op("ltrim", rest, bind(letters)), bind(_SEPARATORS + "T" * (field == order[-1])))
    year = fields["y"]
    if format.has_short_years:
        short = op("sum of", op("remainder", op("sum of", year, bind(100 - CENTURY_TURN)), bind(100)), bind(1950))
        year = op("if else", op("<", year, bind(100)), short, year)
    if not format.clock:
        return op("from day", year, fields["m"], fields["d"])
    hour: Expr = op("leading number", rest)
    if format.clock == "12":
        early = op("remainder", hour, bind(12))
        otherwise = op("if else", op("like", op("trim", cell), bind("%am")), early, hour)
        hour = op("if else", op("like", op("trim", cell), bind("%pm")), op("sum of", early, bind(12)), otherwise)
    rest = op("ltrim", rest, bind(digits))
    minute, second = (op("leading number", op("substr", rest, bind(at), bind(2))) for at in (2, 5))
    return op("from moment", year, fields["m"], fields["d"], hour, minute, second)
