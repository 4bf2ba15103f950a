"""The plain tables under kb/world/data: tab-separated, with `#` comments above one header row."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from kb.world.build.draft import Draft

DATA = Path(__file__).parent.parent / "data"
MODEL_COMPILED = ("model-compiled", "MIT")

Row = dict[str, str]

_LATIN_NAME = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff' .-]+")


def read(table: str) -> list[Row]:
    """The rows of a table such as "compiled/rivers". Cells left off the end of a row are empty."""
    header, *rows = (line.split("\t") for line in _lines(table) if line.strip() and not line.startswith("#"))
    return [dict.fromkeys(header, "") | dict(zip(header, map(str.strip, row), strict=False)) for row in rows]


def date_of(table: str) -> str:
    date = re.search(r"as[ -]of:? (\d{4}(?:-\d\d){0,2})", _comments(table), re.IGNORECASE)
    if not date:
        raise ValueError(f"{table}.tsv does not say what date it is as of")
    return date[1]


def load(table: str, draft: Draft) -> tuple[list[Row], int]:
    """The rows, and the id in the draft of the source that the table's comments name."""
    credit = re.search(r"^# Source: (.+)\n# Licence: (.+)$", _comments(table), re.MULTILINE)
    name, licence = credit.groups() if credit else MODEL_COMPILED
    return read(table), draft.source(name, licence, date_of(table))


def by(column: str, rows: Iterable[Row]) -> dict[str, Row]:
    return {row[column]: row for row in rows}


def write(table: str, about: str, credit: tuple[str, str, str], header: str, rows: Iterable[Sequence[object]]) -> None:
    """`credit` is the source, its licence and its date. Lists become `|`-separated cells."""
    source, licence, as_of = credit
    lines = [f"# {about}", f"# Source: {source}", f"# Licence: {licence}", f"# As of: {as_of}"]
    lines += [
        "# Written by `python -m kb.world.extract`. Mend faults in ../corrections, not here.",
        "\t".join(header.split()),
    ]
    lines += ["\t".join(map(_cell, row)).rstrip("\t") for row in rows]
    (DATA / f"{table}.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")


def items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split("|") if item.strip()]


def number(cell: str) -> float | None:
    return float(cell) if cell else None


def is_latin(name: str) -> bool:
    return bool(_LATIN_NAME.fullmatch(name))


def _lines(table: str) -> list[str]:
    return (DATA / f"{table}.tsv").read_text(encoding="utf-8").splitlines()


def _comments(table: str) -> str:
    return "\n".join(line for line in _lines(table) if line.startswith("#"))


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "|".join(map(_cell, value))
    if value is None or isinstance(value, bool):
        return "1" if value else ""
    return " ".join(str(value).split()).removesuffix(".0")
