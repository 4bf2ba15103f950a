"""Numbers and units."""

import pytest

from assistant import Settings
from assistant.english.annotators.numbers import MAX_DIGITS
from assistant.english.annotators.units import UNITS, format_number, format_quantity, format_roughly


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("zero", 0),
        ("1,234,567.5", 1_234_567.5),
        (".5", 0.5),
        ("twenty-one", 21),
        ("two hundred and five", 205),
        ("twelve hundred", 1_200),
        ("a hundred thousand", 100_000),
        ("two million three hundred thousand and six", 2_300_006),
        ("three point one four", 3.14),
        ("1.1 million", 1_100_000),
        ("700k", 700_000),
        ("one and a half million", 1_500_000),
        ("half a million", 500_000),
        ("a quarter of a million", 250_000),
        ("a dozen", 12),
        ("9" * MAX_DIGITS, 10**MAX_DIGITS - 1),
    ],
)
def test_a_number_has_one_reading(meanings, text, number):
    assert meanings("Number", text) == [number]


@pytest.mark.parametrize("text", ["two three", "twenty twelve", "one thousand two million", "9" * (MAX_DIGITS + 1)])
def test_what_is_no_number(meanings, text):
    assert meanings("Number", text) == []


@pytest.mark.parametrize(("text", "number"), [("3rd", 3), ("twelfth", 12), ("thirtieth", 30), ("twenty fourth", 24)])
def test_ordinals(meanings, text, number):
    assert meanings("Ordinal", text) == [number]


@pytest.mark.parametrize(
    ("text", "unit", "size"),
    [
        ("10 miles", "km", 16.09344),
        ("three feet", "inch", 36),
        ("2 nautical miles", "m", 3_704),
        ("1 sq mi", "acre", 640),
        ("5km²", "ha", 500),
        ("2 metres squared", "cm2", 20_000),
        ("100 per square kilometre", "per_mi2", 258.9988),
    ],
)
def test_quantities(meanings, text, unit, size):
    [quantity] = meanings("Quantity", text)
    assert quantity.unit.convert(quantity.number, UNITS[unit]) == pytest.approx(size)


def test_an_area_cannot_be_squared_again(meanings):
    assert meanings("Unit", "square acres") == meanings("Unit", "per mile") == []


def test_rounding():
    assert " ".join(map(format_number, [0, 1_234_567, 1_234.56, 9.996, 0.012345])) == "0 1,234,567 1,235 10 0.0123"
    assert list(map(format_roughly, [114_394, 999_600, 1_428_000_000])) == ["114,000", "1 million", "1.43 billion"]


@pytest.mark.parametrize(
    ("unit", "system", "wanted", "shown"),
    [
        ("km", "metric", None, "1,000 km"),
        ("km", "imperial", None, "621 miles"),
        ("m", "imperial", None, "3,281 feet"),
        ("km", "imperial", "km", "1,000 km"),
        ("km2", "metric", "mi", "386 square miles"),
        ("km", "metric", "acre", "1,000 km"),
        ("min", "imperial", None, "1,000 min"),
    ],
)
def test_a_figure_is_shown_in_the_unit_asked_for_or_else_the_usual_one(unit, system, wanted, shown):
    assert format_quantity(1_000, unit, Settings(units=system), UNITS.get(wanted)) == shown
