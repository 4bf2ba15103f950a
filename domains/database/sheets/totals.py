"""Tells a sheet's totals from its data, by their labels and by whether their figures add up."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from assistant import words
from domains.database.sheets.layout import Row, filled
from kb.query.catalog import Format
from kb.query.cells import trait_of
from kb.query.formats import number_in

TOTALS = words(
    "total totals subtotal sub-total sum sous-total totale totalt totaal summa suma summe zwischensumme gesamtsumme "
    "gesamt insgesamt ergebnis gesamtergebnis razem итого 合計 合计"
)
TELLING_TERMS, TELLING_DIGITS = 4, 3  # a figure seldom equals by chance a sum of so many rows, or with so many digits
MAX_DRIFT = 0.01  # of a sum, that the rounding of its terms may explain

_OF_ALL = words("all overall altogether combined")
_FOLLOW_A_TOTAL = words("average mean median min max minimum maximum count tax vat")
_LABEL_WORDS = TOTALS | _FOLLOW_A_TOTAL


def labels(row: Row) -> list[str]:
    return [text.lower().rstrip(": ") for _, text in filled(row) if trait_of(text).kind in ("text", "date")]


def has_a_label_word(cells: Iterable[str]) -> bool:
    return not _LABEL_WORDS.isdisjoint(_words_in(cells))


def has_a_total_word(row: Row) -> bool:
    return not TOTALS.isdisjoint(_words_in(row.cells))


def is_labelled(row: Row) -> bool:
    """Plainly, or as in "East Total", "Total 2024" and "Average", where that is the row's only text."""
    if not has_a_label_word(row.cells):
        return False
    label, *others = labels(row) or [""]
    return has_a_plain_label(row) or (not others and (label in _FOLLOW_A_TOTAL or bool(TOTALS & set(label.split()))))


def has_a_plain_label(row: Row) -> bool:
    """A word for "total" and no more, in a row with figures."""
    texts = labels(row)
    return len(texts) < len(filled(row)) and any(text.removeprefix("grand ") in TOTALS for text in texts)


def may_sum_all(last: Row) -> bool:
    """A last row needs no word for "total": it may have no label, or one such as "All regions"."""
    texts = labels(last)
    return not is_labelled(last) and (texts[0].partition(" ")[0] in _OF_ALL if texts else not last.cells[0].strip())


def totals_among(
    candidates: Sequence[Row], rows: Iterable[Row], formats: dict[int, Format], last_line: int
) -> tuple[set[int], bool]:
    """The lines of the candidates that add up, and whether that is more than chance. `rows` include them."""
    lines, found = {row.line for row in candidates}, dict[int, _Match]()
    levels = [_Sums(formats) for _ in ("group", "group of groups", "whole")]  # each since its last total
    closing: list[int] = []  # a total and the candidates after it, such as "Tax", if no data follows them
    above = nothing = Row(0, [])
    for row in rows:
        if row.line not in lines:
            closing.clear()
            above = row
        elif matches := [(at, it) for at, sums in enumerate(levels) if (it := sums.match(row, above, last_line))]:
            level, found[row.line] = matches[0]
            for sums in levels[:-1][: level + 1]:
                sums.clear()
            closing.append(row.line)
            continue
        elif closing:
            closing.append(row.line)
        figures = _figures(row, formats)
        for sums in levels[:1] if row.line in lines and has_a_plain_label(row) else levels:
            sums.add(figures)
    if has_a_plain_label(on_top := candidates[0]) and (match := levels[-1].match(on_top, nothing, last_line)):
        found.setdefault(on_top.line, match)
    are_several = sum(match.terms > 1 for match in found.values()) > 1
    return {*found, *closing}, are_several or any(match.is_sure for match in found.values())


class _Match(NamedTuple):
    """Of a row's figures with the sums of other rows."""

    terms: int
    is_sure: bool  # by itself, with no other total to bear it out


class _Sums:
    """Of some columns, over some rows."""

    def __init__(self, columns: Iterable[int]) -> None:
        self._columns = list(columns)
        self.clear()

    def clear(self) -> None:
        self._sums, self._terms = dict.fromkeys(self._columns, 0.0), dict.fromkeys(self._columns, 0)

    def add(self, figures: dict[int, float]) -> None:
        for column, figure in figures.items():
            self._sums[column] += figure
            self._terms[column] += bool(figure)

    def match(self, row: Row, above: Row, last_line: int) -> _Match | None:
        """Most figures must agree. In a last row one will do, as others may be averaged."""
        figures = {at: text for at, text in filled(row) if at in self._sums and trait_of(text).kind == "number"}
        agreeing = {at: text for at, text in figures.items() if self._agrees(at, text)}
        do_most_agree, is_last = 2 * len(agreeing) > len(figures), row.line == last_line
        if not (do_most_agree or (agreeing and is_last)):
            return None
        terms = max(self._terms[at] for at in agreeing)
        digits = max(len(re.sub(r"\D", "", text).strip("0")) for text in agreeing.values())
        is_telling = terms >= TELLING_TERMS or (terms > 1 and digits >= TELLING_DIGITS)
        is_plain = do_most_agree and _is_nameless(row, above) and (terms > 1 or (is_last and has_a_plain_label(row)))
        return _Match(terms, is_telling or is_plain)

    def _agrees(self, column: int, text: str) -> bool:
        """A total may be formatted unlike its column, and it and each of its terms may have been rounded."""
        total = abs(self._sums[column])
        for mark in ".,":
            whole, _, decimals = re.sub(rf"[^\d{mark}]", "", text).partition(mark)
            step = 10.0 ** -len(decimals)
            tolerance = step / 2 + min(step * max(0, self._terms[column] - 1) ** 0.5, MAX_DRIFT * total)
            if total and mark not in decimals and abs(float(f"0{whole}.{decimals}") - total) < tolerance:
                return True
        return False


def _is_nameless(row: Row, above: Row) -> bool:
    """It says "total", and perhaps of which group. "Total Recall" and "Total, France" say more, as data does."""
    of_the_group = _words_in(labels(above))
    return _words_in(labels(row)) <= {"grand", *TOTALS, *of_the_group}


def _figures(row: Row, formats: dict[int, Format]) -> dict[int, float]:
    found = {}
    for column, format in formats.items():
        with suppress(ValueError):  # a blank
            found[column] = float(number_in(row.cells[column].strip(), format))
    return found


def _words_in(cells: Iterable[str]) -> set[str]:
    return set(" ".join(cells).lower().replace(":", " ").split())
