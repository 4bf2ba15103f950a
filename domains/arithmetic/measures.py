"""The units that only sums use. Sizes are exact by definition, and customary ones are the US ones unless marked."""

from fractions import Fraction
from functools import partial

from assistant import UNITS, Rule, Unit, rule
from domains.scoring import plainly

_POUND, _GALLON, _UK_GALLON, _MILE = 0.45359237, 3.785411784, 4.54609, 1.609344  # in kg, litres and km
_UK = "(uk|imperial|british)"
_DEGREES = "[degree*|deg|°]"
_A_SECOND = "(per|a|/) (second|sec|s)"
_AN_HOUR = "(per|an|/) (hour|hr|h)"

# A name, a label, a size and the words, by dimension. A size that no decimal gives exactly is a ratio.
_TABLE: dict[str, list[tuple[str, str, float | tuple[float, float], str]]] = {
    "length": [
        ("fathom", "fathoms", 1.8288, "fathom*"),
        ("furlong", "furlongs", 201.168, "furlong*"),
        ("micron", "microns", 1e-6, "(micron*|micrometre*|micrometer*)"),
        ("light_year", "light years", 9_460_730_472_580_800, "light year* | lightyear*"),
    ],
    "mass": [
        ("kg", "kg", 1, "(kg|kgs|kilo*|kilogram*|kilogramme*)"),
        ("g", "g", 0.001, "(g|gm|gms|gram*|gramme*)"),
        ("mg", "mg", 1e-6, "(mg|milligram*)"),
        ("mcg", "micrograms", 1e-9, "(mcg|microgram*)"),
        ("carat", "carats", 0.0002, "carat*"),
        ("troy_oz", "troy ounces", 0.0311034768, "troy (oz|ounce*)"),
        ("uk_ton", "imperial tons", 1016.0469088, f"({_UK}|long) ton*"),
        ("tonne", "tonnes", 1000, "tonne* | metric ton*"),
        ("lb", "pounds", _POUND, "(lb|lbs|pound*)"),
        ("oz", "ounces", (_POUND, 16), "(oz|ounce*)"),
        ("stone", "stone", 6.35029318, "(stone*|st)"),
        ("ton", "US tons", 907.18474, "[us|short] ton*"),
    ],
    "volume": [
        ("litre", "litres", 1, "(l|ltr|ltrs|litre*|liter*)"),
        ("ml", "ml", 0.001, "(ml|mls|millilitre*|milliliter*|cc)"),
        ("cl", "cl", 0.01, "(cl|centilitre*|centiliter*)"),
        ("m3", "m³", 1000, "cubic (m|metre*|meter*) | m3"),
        ("ft3", "cubic feet", 28.316846592, "(cubic|cu) (ft|foot|feet)"),
        ("yd3", "cubic yards", 764.554857984, "(cubic|cu) (yd|yard*)"),
        ("inch3", "cubic inches", 0.016387064, "(cubic|cu) inch*"),
        ("cm3", "cm³", 0.001, "cubic (cm|centimetre*|centimeter*)"),
        ("km3", "km³", 10**12, "cubic (km|kilometre*|kilometer*)"),
        ("mi3", "cubic miles", 4_168_181_825_440.579584, "cubic mile*"),
        ("dl", "dl", 0.1, "(dl|decilitre*|deciliter*)"),
        ("barrel", "oil barrels", 158.987294928, "[oil] barrel*"),
        ("gallon", "US gallons", _GALLON, "[us] (gal|gallon*)"),
        ("quart", "US quarts", (_GALLON, 4), "[us] (qt|quart|quarts)"),
        ("pint", "US pints", (_GALLON, 8), "[us] pint*"),
        ("cup", "US cups", (_GALLON, 16), "[us] cup*"),
        ("floz", "US fluid ounces", (_GALLON, 128), "[us] [fl|fluid] (oz|ounce*)"),
        ("tbsp", "tablespoons", (_GALLON, 256), "(tbsp|tablespoon*)"),
        ("tsp", "teaspoons", (_GALLON, 768), "(tsp|teaspoon*)"),
        ("uk_gallon", "imperial gallons", _UK_GALLON, f"{_UK} gallon*"),
        ("uk_pint", "imperial pints", (_UK_GALLON, 8), f"{_UK} pint*"),
    ],
    "temperature": [
        ("celsius", "°C", 1, f"{_DEGREES} (c|celsius|centigrade|celcius)"),
        ("fahrenheit", "°F", (5, 9), f"{_DEGREES} (f|fahrenheit|farenheit)"),
        ("kelvin", "K", 1, f"{_DEGREES} kelvin*"),
    ],
    "speed": [
        ("kph", "km/h", 1, f"(kph|kmh|kmph) | (km|kms|kilometer*|kilometre*) {_AN_HOUR}"),
        ("mph", "mph", _MILE, f"mph | mile* {_AN_HOUR}"),
        ("mps", "m/s", 3.6, f"(m|meter*|metre*) {_A_SECOND}"),
        ("fps", "feet per second", 1.09728, f"(ft|foot|feet) {_A_SECOND}"),
        ("kps", "km/s", 3600, f"(km|kms|kilometer*|kilometre*) {_A_SECOND}"),
        ("mi_per_s", "miles per second", 5793.6384, f"mile* {_A_SECOND}"),
        ("knot", "knots", 1.852, "knot*"),
    ],
    "fuel economy": [
        ("kpl", "km/l", 1, "kpl | (km|kilometer*|kilometre*) (per|/) (l|litre|liter)"),
        ("mpg", "mpg (US)", (_MILE, _GALLON), "[us] mpg | mile* (per|a|to|/) gallon"),
        ("uk_mpg", "mpg (imperial)", (_MILE, _UK_GALLON), f"{_UK} mpg | mpg {_UK}"),
        ("l100", "l/100 km", 100, "(l|litre*|liter*) (per|/) (100|hundred) [km|kms|kilometers|kilometres]"),
    ],
    "time": [
        ("second", "seconds", 1, "(second*|sec|secs)"),
        ("min", "minutes", 60, "(minute*|min|mins)"),
        ("hour", "hours", 3600, "(hour*|hr|hrs|h)"),
        ("day", "days", 86_400, "day*"),
        ("week", "weeks", 604_800, "week*"),
        ("fortnight", "fortnights", 1_209_600, "fortnight*"),
        ("year", "years", 31_536_000, "year*"),
    ],
    "pressure": [
        ("kpa", "kPa", 1, "(kpa|kilopascal*)"),
        ("bar", "bar", 100, "bar"),
        ("psi", "psi", (4.4482216152605, 0.64516), "psi"),
        ("hpa", "hPa", 0.1, "(hpa|hectopascal*|mbar|millibar*)"),
        ("atm", "atmospheres", 101.325, "(atm|atmosphere*)"),
    ],
    "energy": [
        ("joule", "joules", 0.001, "joule*"),
        ("kj", "kJ", 1, "(kj|kilojoule*)"),
        ("kcal", "kcal", 4.184, "(kcal|kilocalorie*)"),
        ("kwh", "kWh", 3600, "kwh | kilowatt hour*"),
        ("btu", "BTU", 1.05505585262, "(btu|btus)"),
    ],
    "data": [
        ("byte", "bytes", 1, "byte*"),
        ("kb", "kB", 10**3, "(kb|kilobyte*)"),
        ("mb", "MB", 10**6, "(mb|megabyte*)"),
        ("gb", "GB", 10**9, "(gb|gigabyte*)"),
        ("tb", "TB", 10**12, "(tb|terabyte*)"),
    ],
    "power": [
        ("watt", "watts", 0.001, "watt*"),
        ("kw", "kW", 1, "(kw|kilowatt*)"),
        ("hp", "horsepower", 0.745699871582270, "(hp|bhp|horsepower)"),
    ],
}
_ROWS = [(dimension, *row) for dimension, rows in _TABLE.items() for row in rows]
_SIZES = {
    name: Fraction(str(size[0])) / Fraction(str(size[1])) if isinstance(size, tuple) else Fraction(str(size))
    for _, name, _, size, _ in _ROWS
}
MEASURES = UNITS | {name: Unit(name, label, dimension, float(_SIZES[name])) for dimension, name, label, _, _ in _ROWS}
_ABOVE_ABSOLUTE_ZERO = {"celsius": Fraction("273.15"), "fahrenheit": Fraction("459.67")}

LESSER = {"ft": "inch", "stone": "lb", "lb": "oz", "hour": "min"}  # the second unit, as in "five foot ten"
# What a unit is converted to when nobody says.
_PAIRS = (
    "km mi, m ft, cm inch, kg lb, g oz, litre gallon, ml floz, celsius fahrenheit, kph mph, l100 mpg, km2 mi2, ha acre"
)
_ONE_WAY = "stone kg, cup ml, pint ml, tbsp ml, tsp ml, quart litre, uk_gallon litre, uk_pint ml, yd m, mm inch, ft2 m2"
COUNTERPARTS = {
    MEASURES[one]: MEASURES[other] for pair in map(str.split, _PAIRS.split(",")) for one, other in (pair, pair[::-1])
} | {MEASURES[one]: MEASURES[other] for one, other in map(str.split, _ONE_WAY.split(","))}

# The word that makes a unit imperial is not to be taken for a remark.
_MEANINGS = {name: plainly(unit) if name.startswith("uk_") else unit for name, unit in MEASURES.items()}
RULES: list[Rule] = [
    rule("Unit", said, partial(_MEANINGS.get, name), name="a measure") for _, name, _, _, said in _ROWS
]


def converted(number: Fraction, unit: Unit, into: Unit) -> Fraction:
    size, other_size = (_SIZES.get(each.name) or Fraction(str(each.size)) for each in (unit, into))
    if unit is into:
        return number
    # Litres per 100 km fall as the other measures of fuel economy rise.
    base = size / number if unit.name == "l100" else (number + _ABOVE_ABSOLUTE_ZERO.get(unit.name, 0)) * size
    return other_size / base if into.name == "l100" else base / other_size - _ABOVE_ABSOLUTE_ZERO.get(into.name, 0)
