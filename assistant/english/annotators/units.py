"""Units of length and area: $Unit, and $Quantity for a number with one."""

import math
from typing import NamedTuple

from msgspec import Struct

from assistant.parser.rules import rule
from assistant.settings import Settings
from kb.query.terms import Symbol


class Unit(Symbol, Struct, frozen=True, eq=False):
    name: str
    label: str
    dimension: str
    size: float  # in metres, square metres or per square metre

    def convert(self, number: float, unit: "Unit") -> float:
        return number if unit is self else number * self.size / unit.size


class Quantity(NamedTuple):
    number: float
    unit: Unit


_LENGTHS = {
    Unit("km", "km", "length", 1000): "km|kms|kilometer*|kilometre*|kilo (meter*|metre*)|klicks|clicks",
    Unit("m", "m", "length", 1): "m|meter*|metre*|mtr|mtrs",
    Unit("cm", "cm", "length", 0.01): "cm|cms|centimeter*|centimetre*",
    Unit("mm", "mm", "length", 0.001): "mm|millimeter*|millimetre*",
    Unit("mi", "miles", "length", 1609.344): "mi|mile*",
    Unit("yd", "yards", "length", 0.9144): "yd|yds|yard*",
    Unit("ft", "feet", "length", 0.3048): "ft|foot|feet",
    Unit("inch", "inches", "length", 0.0254): "inch*",
}
_SQUARES = {
    unit: Unit(
        f"{unit.name}2", f"{unit.label}²" if len(unit.label) < 3 else f"square {unit.label}", "area", unit.size**2
    )
    for unit in _LENGTHS
}
_DENSITIES = {
    unit: Unit(f"per_{unit.name}", f"per {unit.label.removesuffix('s')}", "density", 1 / unit.size)
    for unit in _SQUARES.values()
}
_OTHERS = {
    Unit("nmi", "nautical miles", "length", 1852): "nautical mile*",
    Unit("ha", "hectares", "area", 10_000): "ha|hectare*",
    Unit("acre", "acres", "area", 4046.8564224): "acre*",
}
UNITS = {unit.name: unit for unit in (*_LENGTHS, *_SQUARES.values(), *_DENSITIES.values(), *_OTHERS)}
_IMPERIAL = {"km": "mi", "m": "ft", "km2": "mi2", "per_km2": "per_mi2"}

RULES = [
    *(rule("Unit", f"({words})", unit) for unit, words in (_LENGTHS | _OTHERS).items()),
    *(rule("Unit", name, UNITS[name]) for name in ("km2", "mi2", "m2")),
    *(rule("Unit", f"sq{name}", UNITS[f"{name}2"]) for name in ("km", "mi", "m", "ft")),
    rule("Unit", "(square|sq) $Unit | $Unit squared", _SQUARES.get),
    rule("Unit", "(per|/) $Unit", _DENSITIES.get),
    rule("Quantity", "$Number $Unit", Quantity),
]


def format_number(number: float, digits: int = 3) -> str:
    """Whole numbers in full; others to that many significant digits, but never rounded past the units."""
    if number == int(number) or abs(number) >= 10 ** (digits - 1):
        return f"{round(number):,}"
    decimals = digits - 1 - math.floor(math.log10(abs(number)))
    return f"{number:,.{decimals}f}".rstrip("0").rstrip(".")


def format_roughly(number: float) -> str:
    """Three significant digits, for a figure such as a population that is never exact."""
    for scale, word in ((1e9, "billion"), (1e6, "million")):
        if number >= scale * 0.9995:
            return f"{format_number(float(f'{number / scale:.3g}'))} {word}"
    return format_number(float(f"{number:.3g}"))


def usual_unit(unit: Unit, settings: Settings) -> Unit:
    """The one in which the user is shown a figure that is held in that unit."""
    return UNITS[_IMPERIAL[unit.name]] if settings.units == "imperial" and unit.name in _IMPERIAL else unit


def format_quantity(number: float, unit_name: str | None, settings: Settings, wanted: Unit | None = None) -> str:
    """A figure in the unit asked for if that fits, or else in the user's usual one."""
    if (unit := UNITS.get(unit_name or "")) is None:
        return f"{format_number(number, 4)}{' ' * (unit_name or '').isalpha()}{unit_name or ''}"
    if wanted and unit.dimension == "area" and wanted.dimension == "length":
        wanted = _SQUARES.get(wanted)  # an area "in miles"
    if wanted is None or wanted.dimension != unit.dimension:
        wanted = usual_unit(unit, settings)
    return f"{format_number(unit.convert(number, wanted))} {wanted.label}"
