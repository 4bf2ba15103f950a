"""What one stored text is: a blank, a number or a date, and how it is written."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from kb.query.formats import CENTURY_TURN, ISO, MONTHS

BLANKS = frozenset({"", "-", "--", "\u2013", "\u2014", "\\n", "null", "(null)", "n/a", "#n/a", "nan"})
# Among texts these may mean something: NA is Namibia.
_NO_FIGURE = BLANKS | {
    *("na", "n.a.", "none", "nil", "nat", "?", ".", "..", "...", "---", "unknown", "missing", "tbd"),
    *("tba", "not available", "not applicable", "#div/0!", "#value!", "#ref!", "#num!", "#null!"),
    *("0000-00-00", "0000-00-00 00:00:00"),
}

_CURRENCY = r"(?:US|[ACRS]|AU|CA|NZ|HK)?\$|[€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|kr|zł|Kč"
_UNIT = rf"{_CURRENCY}|%|(?<=\s)(?:mm|cm|km|m|mi|ft|mg|g|kg|lbs?|oz|ml|l|min|mph|km/h|kWh|[KMGT]B)"
_MONTH = "|".join(month[:3] for month in MONTHS)
_NUMBER = re.compile(
    rf"(?P<sign>[-+\u2212(]?)\s*(?P<before>{_CURRENCY})?\s*(?P<inner>[-\u2212(]?)"
    rf"(?P<digits>[.,]?[09](?:[09.,'\u2019\s]*[09])?)(?P<power>[eE][-+][09]{{1,2}})?\s*(?P<after>{_UNIT})?(?P<end>\)?)"
)
_ROUNDED = re.compile(rf"(?:{_CURRENCY})\s?[09.,]+\s?(?i:[kmb]|mn|bn)|(?:{_CURRENCY})?\s?[09.,]+ (?i:[mb]illion)")
_NO_AMOUNT = re.compile(rf"(?:{_CURRENCY})\s*-+|-+\s*(?:{_CURRENCY})")  # as accountants write it
_PADDED_TIME = re.compile(r"\d\d:\d\d(?::\d\d)?")
_UNSORTABLE = re.compile(
    r"\d:\d\d(?::\d\d)?|\d\d?:\d\d(?::\d\d)? ?[ap]m|-?\d{1,3}(?: \d{3})+|[\d.,]+ ?(?:k|mn|bn|cr|dr)|\d\.\d+e\d+"
    rf"|\d\d?\.? [^\W\d]{{3,9}}\.? \d{{4}}|\d\d?-(?:{_MONTH})|(?:{_MONTH})-\d\d"
)
_DIGITS = {  # by the decimal mark. Indians put their commas two digits apart.
    ".": re.compile(r"(?:[09]*|9[09]{0,2}(?:(?:,[09]{2})*,[09]{3}|(?:[,'\u2019\s][09]{3})+))(?:\.[09]+)?"),
    ",": re.compile(r"(?:[09]+|9[09]{0,2}(?:[.'\u2019\s][09]{3})+)(?:,[09]+)?"),
}
_SHAPES = str.maketrans("12345678", "9" * 8)
_MAX_DIGITS = 15  # that a float holds. A longer number is somebody's code.

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:([ T])(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)?)?")
_TIME = re.compile(
    r"[ T,]+([01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?(?:Z| ?(?:UTC|GMT|[-+]\d\d(?::?\d\d)?))?)?( ?[AaPp][Mm])?$"
)
_FIELDS = {"w": r"(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*", "d": r"(?P<d>\d\d?)(?:st|nd|rd|th)?", "m": r"(?P<m>\d\d?)"}
_FIELDS |= {"b": r"(?P<b>[A-Za-z]{3,9})", "y": r"(?P<y>\d{4}|\d\d)", "Y": r"(?P<y>\d{4})"}
_FORMS = {
    form.lower(): re.compile("[-/., ]+".join(_FIELDS[field] for field in form), re.ASCII)
    for form in ("Ymd", "dmy", "mdy", "dby", "bdy", "Ybd", "wdby", "wbdy", "bY", "Ym")
}
_IN_FIGURES = re.compile(r"\d+([-/])\d+\1\d+|\d+\.\d+\.\d{4}|\d\d\.\d\d\.\d\d|\d{4}\.\d\d\.\d\d|(?:19|20)\d\d[-/]\d\d")


class Trait(NamedTuple):
    """Cells with equal traits are read alike."""

    kind: Literal["blank", "number", "rounded", "code", "date", "text"]
    ways: tuple[str, ...] = ()  # to read it: a number's decimal marks, or a date's orders of fields
    marks: str = ""  # a blank itself, all of a number but its digits and unit, or what parts a date from its time
    unit: str = ""  # or the hours on a date's clock
    decimals: int = 0
    year: int = 0  # as written


TEXT = Trait("text")
UNSORTABLE = Trait("text", marks="figure")  # such as 9:30, 1.5k or Jan-24, which the alphabet would put out of order
_SORTABLE = Trait("text", marks="time")


def trait_of(text: str) -> Trait:
    if found := _ISO.fullmatch(text):
        return _iso(text[:10], found[1] or "") or _no_figure(text)
    return _number(text.translate(_SHAPES)) or _date(text) or _no_figure(text)


def whole_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < CENTURY_TURN else 1900)


def _no_figure(text: str) -> Trait:
    bare = " ".join(text.split())
    if bare.lower() in _NO_FIGURE or _NO_AMOUNT.fullmatch(bare):
        return Trait("blank", marks=text)
    return UNSORTABLE if _UNSORTABLE.fullmatch(bare.lower()) else _SORTABLE if _PADDED_TIME.fullmatch(bare) else TEXT


@lru_cache(20_000)
def _number(shape: str) -> Trait | None:
    if not (found := _NUMBER.fullmatch(shape.strip())):
        return Trait("rounded") if _ROUNDED.fullmatch(shape.strip()) else None
    digits, signs, unit = found["digits"], found["sign"] + found["inner"], found["before"] or found["after"] or ""
    ways = tuple(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    is_whole = not {".", ","} & set(digits)
    is_a_code = digits.startswith(("00", "09")) or (digits.isdigit() and len(digits) > _MAX_DIGITS)
    is_a_telephone = is_whole and not unit and (" " in digits or (signs == "+" and len(digits) > 7))
    is_malformed = len(signs) > 1 or (signs == "(") != bool(found["end"]) or (found["before"] and found["after"])
    if not ways or is_malformed or is_a_telephone:
        return None
    if is_a_code and not unit:
        return Trait("code")
    marks = set(shape.strip(" ").replace(unit, "") if unit else shape.strip(" ")) - set("09eE+-")
    decimals = 0 if is_whole else len(re.split("[.,]", digits)[-1])
    return Trait("number", ways, "".join(sorted(marks)), unit, decimals)


@lru_cache(40_000)
def _iso(day: str, parting: str) -> Trait | None:
    found = _day(day)
    return found and Trait("date", (ISO,), parting, parting and "24", year=found.year)


def _date(text: str) -> Trait | None:
    if not 5 < len(text := text.strip(" ")) < 50:
        return None
    if not (time := ":" in text and _TIME.search(text)):
        return _day(text)
    if not (day := _day(text[: time.start()])) or (time[2] and int(time[1]) > 12):
        return None
    return day._replace(unit="12" if time[2] else "24")


@lru_cache(40_000)
def _day(text: str) -> Trait | None:
    ways, year = list[str](), 0
    for form, pattern in _FORMS.items():
        if (found := pattern.fullmatch(text)) and ("b" in form or _IN_FIGURES.fullmatch(text)):
            fields = found.groupdict()
            name = fields.get("b", "").lower()
            named = (at for at, month in enumerate(MONTHS, 1) if name and month.startswith(name))
            try:
                date(whole_year(int(fields["y"])), int(fields.get("m") or next(named, 0)), int(fields.get("d", 1)))
            except ValueError:
                continue
            is_a_season = form == "ym" and int(fields["m"]) == (int(fields["y"]) + 1) % 100  # such as 2005-06
            if not (form == "mdy" and "." in text):  # where dates have dots, the day comes first
                ways, year = [*ways, form, *["season"] * is_a_season], int(fields["y"])
    return Trait("date", tuple(ways), year=year) if ways else None
