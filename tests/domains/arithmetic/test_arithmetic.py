from fractions import Fraction

import pytest

from assistant import Assistant
from assistant.parser.model import Model
from domains.arithmetic import DOMAIN
from domains.arithmetic.sums import MAX_DIGITS, add, divide, evaluate, multiply, power, subtract
from domains.arithmetic.wording import written


@pytest.fixture(scope="module")
def assistant(kb_path, tmp_path_factory):
    return Assistant(home=tmp_path_factory.mktemp("home"), kb=kb_path, domains=[DOMAIN], model=Model())


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("2 + 3 * 4", 14),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("2^3^2", 512),
        ("1 + -2^2", -3),
        ("0.1 + 0.2", 0.3),
        ("one third plus one sixth", 0.5),
        ("subtract 3 from 10", 7),
        ("17 mod 5", 2),
        ("15% of 240", 36),
        ("cube root of -27", -3),
        ("0 factorial", 1),
        ("99999999999999999999 + 2", 10**20 + 1),
        ("10^299", 10**299),
        ("5 miles in km", 8.04672),
        ("4.2e-3 * 1000", 4.2),
        ("1.000,50 + 2", 1002.5),
        ("2,75 * 4", 11),
        ("2 1/2 + 1", 3.5),
        ("10 000 / 4", 2500),
        ("10\u202f000 / 4", 2500),
        ("2½ * 2", 5),
        ("1'000 + 1,00,000", 101_000),
        ("2⁴ + 10⁻²", 16.01),
        ("3 · 4", 12),
        ("2(3+4)", 14),
        ("add 3,4", 7),
        ("90 after 25% off, what was it before", 120),
        ("-40 f in c", -40),
        ("100 celsius in fahrenheit", 212),
        ("5'10\" in cm", 177.8),
        ("how many ounces in a cup", 8),
        ("how many ounces in a pound", 16),
        ("5 l/100km in km/l", 20),
        ("300 miles at 30 mpg at $3.50 a gallon", 35),
        ("split 120 4 ways with a 20% tip", 36),
        ("round 2.5", 3),
    ],
)
def test_sums_are_exact(say, text, number):
    assert say(text).values == [{"number": number}]


@pytest.mark.parametrize(
    "text",
    ["(2+3)*4)", "5x + 3", "0x1F + 1", "1.2.3 + 4", "5 ± 2 * 3", "3 # 4 + 1", "1 < 2 + 3", "2 * * * 3", "∞ - 1 + 2"],
)
def test_no_character_of_a_sum_is_dropped(say, text):
    assert say(text).act == "decline"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1 / 0", "divided by zero"),
        ("5 mod 0", "divided by zero"),
        ("0 ^ -1", "divided by zero"),
        ("square root of -4", "no even root"),
        ("2.5 factorial", "whole numbers"),
        ("log of 0", "positive number"),
        ("log of 10^-400", "digits"),
        ("tan 90", "no tangent"),
        ("tan pi/2", "no tangent"),
        ("is 2^127 - 1 prime", "can't tell whether"),
        ("pi as a fraction", "no fraction"),
        *((text, "no single real number") for text in ("0x = 5", "0 divided by what is 5", "x squared = -4")),
        *(
            (text, f"more than {MAX_DIGITS} digits")
            for text in ("10^301", "9^9^9^9", "0.5^1000000000", "1000000000 factorial", "10^200 * 10^200")
        ),
    ],
)
def test_a_sum_with_no_answer_says_why(say, text, why):
    reply = say(text)
    assert reply.act == "decline" and why in reply.text and reply.values is None


@pytest.mark.parametrize(
    ("text", "shown"), [("1 / 4", "= 0.25"), ("1 / 3", "≈ 0.3333333333"), ("2^-40", "≈ 9.09495e-13")]
)
def test_a_rounded_result_says_so(say, text, shown):
    assert say(text).text.endswith(shown)


@pytest.mark.parametrize(
    "text", ["42", "-42", "plus 8", "5 km in square miles", "inverse sine of 0.5", "sinh 1", "sin 2 rad"]
)
def test_what_is_no_sum(say, text):
    assert say(text).act != "answer"


def test_a_follow_up_goes_on_from_the_whole_result(say):
    assert say("2 + 3", "times 4").text == "(2 + 3) * 4 = 20"


@pytest.mark.parametrize(
    "sum_",
    [
        subtract(10, subtract(3, 2)),
        divide(8, multiply(2, 2)),
        power(power(2, 3), 2),
        power(subtract(0, 2), 2),
        multiply(add(1, 2), subtract(0, 3)),
        power(add(9, 16), divide(1, 2)),
    ],
    ids=written,
)
def test_a_sum_as_written_reads_back_with_the_same_result(say, sum_):
    assert Fraction(say(written(sum_)).values[0]["number"]) == evaluate(sum_)
