"""Settles a column's type and format from its values."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any

from kb.query.catalog import Format, Typed
from kb.query.cells import BLANKS, TEXT, UNSORTABLE, Trait, trait_of, whole_year
from kb.query.formats import COMPACT, ISO, SHAPES, TICKS, shape_of

STRAYS = 0.1  # a column in which more of the distinct values are neither blanks nor figures holds text
TEXTS_READ = 20  # at least, so that a stray in a short column does not hide the figures after it

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CODES = {"id", "code", "key", "no", "number", "zip", "zipcode", "postcode", "phone", "fax", "version", "sku", "room"}
_MOMENTS = {"date", "datetime", "timestamp", "time", "at", "on", "ts", "created", "updated", "modified"}
_SECONDS = 6e8, 4.2e9  # 1989 to 2103
_WHOLE, _FRACTION = Trait("number", (".", ",")), Trait("number", (".",))
_CONTINENTAL = {"€", "EUR", "kr", "SEK", "NOK", "DKK", "zł", "PLN", "Kč", "R$"}  # 1.234 of these may be thousands
_MINUSES = {"(": "-", "\u2212": "-"}


class Census:
    """Is shown a column's distinct values, in as many lots as need be."""

    def __init__(self, name: str, declared: Typed, *, is_enforced: bool = False) -> None:
        """A server's types are enforced."""
        self._name, self._declared, self._is_enforced = name, declared, is_enforced
        self.usual_mark: str | None = "."  # the decimal mark where no cell settles it, as with 1,234
        words = [word.lower() for word in _WORD.findall(name)] or [""]
        self._is_a_code = words[-1] in _CODES
        self._may_be_a_moment = not self._is_a_code and (declared.type == "date" or words[-1] in _MOMENTS)
        self._examples: dict[Trait, str] = {}
        self._counts = Counter[str]()
        self._encodings = {*TICKS, COMPACT} if self._may_be_a_moment and not is_enforced else set[str]()
        self._extremes: list[float] = []  # of whole numbers that may be moments
        self._first_fields: set[str] = set()  # of dates such as 24/03/15
        self._has_text = self._has_others = self._is_damaged = False

    def add(self, cells: Collection[Any]) -> None:
        types = set(map(type, cells))
        texts = cells if types == {str} else [each for each in cells if type(each) is str] if str in types else []
        self._has_text, self._has_others = self._has_text or bool(texts), self._has_others or bool(types - {str})
        self._is_damaged = self._is_damaged or "\ufffd" in "".join(texts)
        if bytes in types:
            self._examples.setdefault(TEXT, "binary data")
            self._counts["text"] += len(cells)
        elif len(texts) < len(cells):
            example = next((each for each in cells if type(each) is not str and each), 0)
            self._examples.setdefault(_WHOLE if types <= {str, int} else _FRACTION, str(example))
            self._counts["number"] += len(cells) - len(texts)
        allowed, examples = self._allowed(self._counts.total() + len(texts)), self._examples
        for text in texts:
            if (trait := trait_of(text)) not in examples or text < examples[trait]:
                examples[trait] = text
            self._counts[trait.kind] += 1
            if trait is TEXT and self._counts["text"] > max(allowed, TEXTS_READ):
                self._counts["unread"] += len(texts)
                break
            if trait.kind == "date" and trait.year < 100:
                self._first_fields.add(text.strip()[:2])
        if self._encodings:
            self._try_as_moments(each for each in cells if type(each) is not str or trait_of(each).kind != "blank")

    @property
    def blanks(self) -> tuple[str, ...]:
        return tuple(sorted(trait.marks for trait in self._of("blank")))

    @property
    def is_empty(self) -> bool:
        return all(trait.kind == "blank" and trait.marks.strip().lower() in BLANKS for trait in self._examples)

    @property
    def is_text(self) -> bool:
        return not self.is_empty and self.typed().type == "text"

    @property
    def parting(self) -> str:
        """What stands between an ISO date and its time."""
        return max((trait.marks for trait in self._of("date")), default="")

    @property
    def decimal_marks(self) -> set[str]:
        """Those with which all its numbers can be read."""
        return {".", ","}.intersection(*(trait.ways for trait in self._of("number")))

    @property
    def unit(self) -> str:
        return max((trait.unit for trait in self._of("number")), default="")

    @property
    def decimals(self) -> int:
        """The most that a number written as text has."""
        mark = self._mark() or "."
        return max((trait.decimals for trait in self._of("number") if mark in trait.marks), default=0)

    @property
    def years(self) -> list[int]:
        if not self._of("date") and self._encodings:
            ticks = TICKS.get(min(self._encodings))
            return [datetime.fromtimestamp(it / ticks, UTC).year if ticks else int(it // 1e4) for it in self._extremes]
        return [whole_year(trait.year) for trait in self._of("date")]

    def typed(self) -> Typed:
        declared, counts = self._declared, self._counts
        if self._is_enforced and (declared.type != "text" or declared.converted):
            return declared
        if self.is_empty:
            blanks = Format(self.blanks, orders=(ISO,)) if self.blanks and declared.type != "text" else None
            return Typed(declared.type, bool(blanks), blanks)
        figures = max(numbers := counts["number"] + counts["rounded"], counts["date"])
        is_a_season = all("season" in trait.ways for trait in self._of("date")) and figures > numbers
        has_codes = counts["code"] and figures == numbers  # such as 007
        strays = counts.total() - counts["blank"] - figures
        is_unsortable = UNSORTABLE in self._examples and TEXT not in self._examples and not self._is_a_code
        if not figures or is_a_season or has_codes:
            return self._as_text(UNSORTABLE if is_unsortable else None)
        if strays > self._allowed(counts.total()):
            odd = self._of("text", "code", *(("number", "rounded") if figures > numbers else ("date",)))
            is_misleading = figures > strays - counts["unread"] and not self._is_a_code  # as text, 9 comes after 10
            return self._as_text(odd[0] if is_misleading or is_unsortable else None)
        if figures > numbers:
            return self._as_dates()
        if self._encodings and self._extremes:
            return Typed("date", True, Format(self.blanks, orders=(min(self._encodings),)))
        return self._as_numbers()

    def _allowed(self, total: int) -> float:
        return 0 if self._is_a_code else total * (STRAYS if self._declared.type == "text" else 0.5)

    def _of(self, *kinds: str) -> list[Trait]:
        return sorted(trait for trait in self._examples if trait.kind in kinds)

    def _as_text(self, stray: Trait | None = None) -> Typed:
        what = ", which is no plain number or date" if stray is UNSORTABLE else " among its figures"
        cause = f"holds {self._examples[stray][:40]!r}{what}" if stray else ""
        format = Format(
            disorder=cause and f"The column {self._name} {cause}, so it cannot be put in order.",
            is_damaged=self._is_damaged,
        )
        return Typed("text", self._has_others, format if stray or self._is_damaged else None)

    def _doubted(self, type: Any, cause: str, *traits: Trait) -> Typed:
        cause = cause.format(*(repr(self._examples[trait][:40]) for trait in traits))
        doubt = f"The column {self._name} {cause}, so it cannot be compared, sorted or added up."
        return self._as_text() if self._is_a_code else Typed(type, True, Format(self.blanks, doubt=doubt))

    def _mark(self) -> str | None:
        if len(marks := self.decimal_marks) < 2:
            return next(iter(marks), None)
        used = {".", ","}.intersection("".join(trait.marks for trait in self._of("number")))
        return None if "." in used and self.unit in _CONTINENTAL else self.usual_mark if used else "."

    def _as_numbers(self) -> Typed:
        traits = self._of("number")
        if strays := self._of("text", "date", "rounded"):
            return self._doubted("number", "holds {}, which is no plain number", strays[0])
        if not (mark := self._mark()) and self.decimal_marks:
            example = max(traits, key=lambda trait: trait.decimals)
            return self._doubted("number", "does not show whether {} has decimals or thousands", example)
        if not mark:
            rivals = [next(trait for trait in traits if trait.ways == (each,)) for each in ".,"]
            return self._doubted("number", "has both decimal points and decimal commas, as in {} and {}", *rivals)
        units = {trait.unit: trait for trait in traits if self._examples[trait].strip() != "0"}
        if len(units.keys() - {""}) > 1 or {"%", ""} <= units.keys():
            return self._doubted("number", "mixes units, as in {} and {}", *list(units.values())[-2:])
        if not self._has_text:
            return Typed("flag" if self._declared.type == "flag" else "number")
        marks = sorted({each for trait in traits for each in trait.marks} - {mark})
        swaps = [(each, _MINUSES.get(each, "")) for each in (self.unit, *marks) if each] + [(",", ".")] * (mark == ",")
        if self._is_a_code and swaps:
            return self._as_text()
        return Typed("number", True, Format(self.blanks, tuple(swaps)))

    def _as_dates(self) -> Typed:
        traits = self._of("date")
        if strays := self._of("text", "number", "rounded", "code"):
            return self._doubted("date", "holds {}, which is no date", strays[0])
        if {trait.ways for trait in traits} == {(ISO,)} and len({trait.marks for trait in traits} - {""}) < 2:
            is_ready = not (self.blanks or self._is_enforced)
            return Typed("date") if is_ready else Typed("date", True, Format(self.blanks, orders=(ISO,)))
        ways = {trait: {"ymd" if way == ISO else way for way in trait.ways} for trait in traits}
        orders: list[str] = []
        for shape in SHAPES:
            if not (alike := [trait for trait in traits if shape_of(min(ways[trait] - {"season"})) == shape]):
                continue
            if not (shared := set.intersection(*(ways[trait] for trait in alike)) - {"season"}):
                one = min(alike, key=lambda trait: len(ways[trait]))
                other = next(trait for trait in alike if not ways[trait] & ways[one] - {"season"})
                return self._doubted("date", "writes its dates in two ways, as in {} and {}", one, other)
            if len(shared) > 1:
                return self._doubted("date", "does not show whether the day or the month comes first in {}", alike[0])
            orders += shared
        short = [trait for trait in traits if trait.year < 100]
        years = {trait.year for trait in short}
        if "dmy" in orders and len(self._first_fields) < len(years) and max(years) <= 31:
            return self._doubted("date", "does not show whether the day or the year comes first in {}", short[0])
        clock = min({trait.unit for trait in traits} - {""}, default="")
        return Typed("date", True, Format(self.blanks, orders=tuple(orders), clock=clock, has_short_years=bool(short)))

    def _try_as_moments(self, cells: Iterable[Any]) -> None:
        """Such as 1709510400 and 20240304."""
        for cell in cells:
            if not (isinstance(cell, int | float) or (isinstance(cell, str) and cell.isascii() and cell.isdigit())):
                self._encodings.clear()
                return
            number = float(cell)
            fitting = {name for name, ticks in TICKS.items() if _SECONDS[0] <= number / ticks < _SECONDS[1]}
            if 19e6 < number < 22e6 and len(text := str(cell)) == 8:
                fitting = {COMPACT} if trait_of(f"{text[:4]}-{text[4:6]}-{text[6:]}").kind == "date" else set()
            self._encodings &= fitting
            if not self._encodings:
                return
            self._extremes = [min(number, *self._extremes, number), max(number, *self._extremes, number)]
