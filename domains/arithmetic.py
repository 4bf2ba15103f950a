"""Sums in words and digits."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from assistant import (
    GUESS,
    UNITS,
    UNLIKELY,
    Annotator,
    Answer,
    Context,
    Domain,
    Noted,
    Outcome,
    Record,
    Span,
    Token,
    Unit,
    format_number,
    number_value,
    rewrite,
    rule,
    substitute,
    walk,
    words,
)
from domains import example_files

MAX_DIGITS = 300
LARGEST_FLOAT = 10**15  # past this a float cannot hold the units


class Undefined(Exception):
    """The message says why a sum has no answer."""


class Calc(Record, frozen=True):
    operation: str
    left: Any
    right: Any


class Convert(Record, frozen=True):
    number: Any
    unit: Unit
    into: Unit


class Gap(Record, frozen=True):
    """A difference, until it is known which is the larger."""

    one: Any
    other: Any


class LastResult(Record, frozen=True):
    """Stands for the sum before."""


def _power(base: Any, exponent: Any) -> Any:
    if base and abs(exponent) * math.log10(max(abs(base.numerator), base.denominator)) > 10 * MAX_DIGITS:
        raise OverflowError
    if base < 0 and exponent.denominator % 2 == 0:
        raise Undefined("a negative number has no even root among the real numbers")
    if exponent.denominator == 1:
        return base**exponent
    return Fraction(f"{float(abs(base)) ** exponent:.15g}") * (-1 if base < 0 and exponent.numerator % 2 else 1)


def _factorial(number: Fraction, _: Fraction) -> int:
    if number < 0 or number.denominator > 1:
        raise Undefined("only whole numbers have a factorial")
    return math.factorial(min(number.numerator, MAX_DIGITS))  # at the cap it is already too long


# Each operation's function and how tightly it binds when written out.
OPERATIONS: dict[str, tuple[Callable[[Any, Any], Any], int]] = {
    "+": (operator.add, 1),
    "-": (operator.sub, 1),
    "*": (operator.mul, 2),
    "/": (operator.truediv, 2),
    "mod": (operator.mod, 2),
    "^": (_power, 3),
    "!": (_factorial, 4),
}
add, subtract, multiply, divide, remainder, power, _ = (partial(Calc, sign) for sign in OPERATIONS)


def evaluate(sum_: Any) -> Fraction:
    """Exactly, so that 0.1 + 0.2 is 0.3."""
    if isinstance(sum_, Convert):
        return evaluate(sum_.number) * Fraction(str(sum_.unit.size)) / Fraction(str(sum_.into.size))
    result = (
        OPERATIONS[sum_.operation][0](evaluate(sum_.left), evaluate(sum_.right))
        if isinstance(sum_, Calc)
        else Fraction(str(sum_))
    )
    if abs(result) > 10**MAX_DIGITS:
        raise OverflowError
    return Fraction(result)


def with_unit(number: str, unit: Unit) -> str:
    one = unit.label.replace("feet", "foot").replace("inches", "inch").removesuffix("s")
    return f"{number} {one if number == '1' else unit.label}"


def written(sum_: Any, binding: int = 0) -> str:
    if isinstance(sum_, Convert):
        text = f"{with_unit(written(sum_.number, 2), sum_.unit)} in {sum_.into.label}"
        return f"({text})" if binding else text
    if not isinstance(sum_, Calc):
        return format_number(sum_, 15)
    own = OPERATIONS[sum_.operation][1]
    if sum_.operation == "^" and sum_.right == divide(1, 2):
        return f"√{written(sum_.left, 4)}"
    if sum_.operation == "*" and isinstance(sum_.left, Calc) and (sum_.left.operation, sum_.left.right) == ("/", 100):
        text = f"{written(sum_.left.left, 4)}% of {written(sum_.right, 3)}"
        return f"({text})" if binding > 2 else text
    if sum_.operation == "!":
        return f"{written(sum_.left, own)}!"
    if sum_.operation == "-" and sum_.left == 0:
        text = f"-{written(sum_.right, 3)}"
        return f"({text})" if binding > 1 else text
    text = f"{written(sum_.left, own + (own == 3))} {sum_.operation} {written(sum_.right, own + 1)}"
    return f"({text})" if own < binding else text


def percent(part: Any, whole: Any) -> Calc:
    return multiply(divide(part, 100), whole)


def by_percent(whole: Any, operation: Callable[[Any, Any], Calc], part: Any) -> Calc:
    return operation(whole, percent(part, whole))


def root(degree: Any, number: Any) -> Calc:
    return power(number, divide(1, degree))


def flipped(operation: Callable[[Any, Any], Calc]) -> Callable[[Any, Any], Calc]:
    return lambda one, other: operation(other, one)


def larger_less_smaller(node: Any) -> Calc | None:
    if not isinstance(node, Gap):
        return None
    one, other = rewrite((node.one, node.other), larger_less_smaller)
    with suppress(ArithmeticError, Undefined):  # left for the answer to explain
        one, other = sorted((one, other), key=evaluate, reverse=True)
    return subtract(one, other)


def percent_change(old: Any, new: Any) -> Calc:
    return multiply(divide(subtract(new, old), old), 100)


def divided_into(one: Any, other: Any) -> Calc:
    """People divide both 20 into 4 and 4 into 20, and mean the same."""
    is_reversed = isinstance(one, int | float) and isinstance(other, int | float) and one < other
    return divide(other, one) if is_reversed else divide(one, other)


def in_two_units(
    large: float, unit: Unit, operation: Any, small: float, lesser: Unit | None, into: Unit
) -> Convert | None:
    """Five foot ten."""
    lesser = lesser or (UNITS["inch"] if unit is UNITS["ft"] else None)
    whole = lesser and convert(large, unit, lesser)
    return convert((operation or add)(whole, small), lesser, into) if whole and lesser else None


def convert(number: Any, unit: Unit, into: Unit) -> Convert | None:
    return Convert(number, unit, into) if unit.dimension == into.dimension else None


def a_sum(sum_: Any) -> Any:
    """A number by itself, even a negative one, is none."""
    is_negative_number = (
        isinstance(sum_, Calc) and (sum_.operation, sum_.left) == ("-", 0) and not isinstance(sum_.right, Calc)
    )
    return None if is_negative_number or isinstance(sum_, int | float | LastResult) else sum_


def applied(left: Any, operation: Callable[[Any, Any], Calc], right: Any) -> Calc:
    return operation(left, right)


def loosely(operation: Callable[[Any], Calc], sum_: Any) -> Calc | None:
    """A prefix taken over a whole sum, as "minus three minus two" may be."""
    return operation(sum_) if isinstance(sum_, Calc) else None


def stories(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """A question that tells of two numbers. The model learns from its words what is to be done with them."""
    said = [token.word for token in tokens]
    numbers = [Fraction(word.replace(",", "")) for word in said if re.fullmatch(r"[\d,]{1,15}(\.\d{1,9})?", word)]
    if len(numbers) == 2 and len(said) > 7 and ("how" in said or "what" in said):
        large, small = (
            int(number) if number.denominator == 1 else float(number) for number in sorted(numbers, reverse=True)
        )
        for sign in "+-*/":
            cues = [f"story {sign} = {word}" for word in dict.fromkeys(said) if word.isalpha()]
            yield Span("Story", 0, len(said), Calc(sign, large, small), (GUESS, UNLIKELY, *cues))


PERCENT = "(%|percent|per cent|pct)"
RULES = [
    rule("Atom", "$Number"),
    rule("Atom", "'(' $Sum ')'"),
    rule("Atom", "pi", math.pi),
    rule("Denominator", "(half|halves)", 2),
    rule("Denominator", "quarter*", 4),
    *(
        rule("Denominator", f"{word}*", n)
        for n, word in enumerate(("third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"), 3)
    ),
    rule("Fraction", "[$Number] $Denominator", lambda parts, whole: divide(1 if parts is None else parts, whole)),
    rule("Atom", "$Fraction"),
    rule("Atom", "$Number and $Fraction", add),
    rule("Atom", "$Number / $Number", divide, name="a fraction in figures", unlikely=True),
    rule("Power", "$Atom"),
    rule("Power", "$Atom (^|raised to|[raised] to power [of]) $Signed | $Atom to $Atom power", power),
    rule("Power", "$Atom [raised] to $Ordinal [power]", power),
    rule("Power", "$Atom squared | square of $Signed", lambda base: power(base, 2)),
    rule("Power", "$Atom cubed | cube of $Signed", lambda base: power(base, 3)),
    rule("Power", f"$Atom {PERCENT}", lambda part: divide(part, 100)),
    rule("Prefix", "(-|minus|negative)", lambda: partial(subtract, 0), name="minus"),
    rule("Prefix", "([square] root|square route|sqrt|√) [of]", lambda: partial(root, 2), name="root"),
    rule("Prefix", "(cube|cubed|cubic) (root|route) [of]", lambda: partial(root, 3)),
    rule("Prefix", "$Ordinal root [of]", lambda degree: partial(root, degree)),
    rule("Prefix", "(double|twice)", lambda: partial(multiply, 2)),
    rule("Prefix", "triple", lambda: partial(multiply, 3)),
    rule("Prefix", "$Fraction of | half", lambda part: partial(multiply, part or divide(1, 2))),
    rule("Prefix", f"$Atom {PERCENT} [tip|tax|interest] (of|on|for)", lambda part: partial(percent, part)),
    rule("Prefix", f"$Atom {PERCENT} (off [of]|discount on)", lambda part: partial(percent, subtract(100, part))),
    rule("Prefix", "halve", lambda: partial(flipped(divide), 2)),
    rule("Prefix", "$Number / $Number of", lambda parts, whole: partial(multiply, divide(parts, whole))),
    rule("Power", "$Atom factorial | factorial [of] $Atom", lambda number: Calc("!", number, 1)),
    rule("Signed", "$Power"),
    rule("Signed", "$Prefix $Signed", lambda operation, number: operation(number)),
    rule("Times", "('*'|x|times|time|lots of|multiplied [by]|multiply [by])", lambda: multiply),
    rule("Times", "(/|over|(divided|divide) [by])", lambda: divide),
    rule("Times", "(mod|modulo)", lambda: remainder),
    rule("Times", "divided into", lambda: flipped(divide), unlikely=True),
    rule("Product", "$Signed"),
    rule("Product", "$Product $Times $Signed", applied),
    rule("Plus", "(+|plus|added to|add|increased by)", lambda: add),
    rule("Plus", "(-|minus|less|take away|subtract|(subtracted|decreased|reduced) by)", lambda: subtract),
    rule("Plus", "(subtracted|taken) from", lambda: flipped(subtract)),
    rule("Sum", "$Product"),
    rule("Sum", "$Sum $Plus $Product", applied),
    rule("Rate", f"$Atom {PERCENT} [tip|tax|interest|vat]"),
    rule("Sum", "$Sum $Plus $Rate", by_percent),
    rule("Change", "(increase|raise)", lambda: add),
    rule("Change", "(decrease|reduce|lower|cut)", lambda: subtract),
    rule("Task", "$Change $Sum by $Rate", lambda operation, whole, part: by_percent(whole, operation, part)),
    rule("Task", "$Change $Sum by $Number", lambda operation, whole, part: operation(whole, part)),
    rule("Task", "add $Rate (to|on) $Sum", lambda part, whole: by_percent(whole, add, part)),
    rule("Task", "$Sum (with|after|at) $Rate (discount|off)", lambda whole, part: by_percent(whole, subtract, part)),
    rule("Task", "tip (on|for) $Sum [bill] (at|of) $Rate", flipped(percent)),
    rule("List", "$Sum [and] $Sum", lambda *numbers: numbers),
    rule("List", "$List [and] $Sum", lambda numbers, last: (*numbers, last)),
    rule("Task", "$Sum", a_sum),
    rule("Task", "$Prefix $Sum", loosely, unlikely=True),
    rule(
        "Task",
        "(add* [up|together]|sum [of|up]|some of|total [of]) $List | $List (added|together)",
        partial(reduce, add),
    ),
    rule("Task", "$Sum and $Sum", add, unlikely=True),
    rule("Task", "add $Sum (to|with) $Sum", add),
    rule("Task", "(subtract*|take [away]|deduct|remove) $Sum [away] from $Sum", flipped(subtract)),
    rule("Task", "difference (between|of) $Sum and $Sum", Gap),
    rule("Task", "multiply* $Sum (by|with) $Sum", multiply),
    rule("Task", "(multiply|product of) $List [together]", partial(reduce, multiply)),
    rule("Task", "(divide*|quotient of|split|share) $Sum (by|and|between|among) $Sum [people|friends|of us]", divide),
    rule("Task", "(divide*|split|share) $Sum into $Sum (parts|pieces|groups|shares)", divide),
    rule("Task", "(divide*|split|share) $Sum into $Sum", divided_into),
    rule("Task", "how many times does $Sum (go|fit) into $Sum", flipped(divide)),
    rule("Task", "(split|divide|share) $Sum $Number ways", divide),
    rule("Task", "$Change $Sum by $Fraction", lambda operation, whole, part: operation(whole, multiply(part, whole))),
    rule("Task", "$Sum is $Rate of what", lambda part, rate: divide(multiply(part, 100), rate)),
    rule("Task", f"$Sum as ({PERCENT}|percentage)", lambda part: multiply(part, 100)),
    rule("Task", "$Sum as decimal", a_sum),
    rule("Task", "$Task [and] then $Prefix (it|that)", lambda sum_, operation: operation(sum_)),
    rule("Than", "more than", lambda: add),
    rule("Than", "(less|fewer) than", lambda: subtract),
    rule("Task", "$Number $Than $Sum", lambda number, operation, whole: operation(whole, number)),
    rule("Task", "$Rate $Than $Sum", lambda rate, operation, whole: by_percent(whole, operation, rate)),
    rule("Task", "$Story"),
    rule("Task", "remainder (of|when) $Sum [is] (divided by|/) $Sum", remainder),
    rule("Task", "(average|mean) [of] $List", lambda numbers: divide(reduce(add, numbers), len(numbers))),
    rule("Task", "$Sum at $Sum each", multiply),
    rule(
        "Task",
        f"({PERCENT}|percentage) [is] $Sum [is] [out] of $Sum | $Sum (is what|as) ({PERCENT}|percentage) of $Sum",
        lambda part, whole: multiply(divide(part, whole), 100),
    ),
    rule("Task", f"({PERCENT}|percentage) of $Sum is $Sum", lambda whole, part: multiply(divide(part, whole), 100)),
    rule("Task", "$Task [and] then ($Plus|$Times) $Sum", applied),
    rule("Task", "$Sum $Unit (in|to|into|as|is how many|equals how many) $Unit", convert),
    rule(
        "Task",
        "how many $Unit [are|is] [in|to|make] [$Sum] $Unit",
        lambda into, number, unit: convert(1 if number is None else number, unit, into),
    ),
    rule("Task", "$Number $Unit [and] [$Plus] $Number [$Unit] (in|to|into|as) $Unit", in_two_units),
    rule(
        "Task",
        f"({PERCENT}|percentage) (change|increase|growth) from $Sum to $Sum",
        percent_change,
    ),
    rule("Task", f"$Sum is (what|how many) {PERCENT} (more|higher|greater|bigger) than $Sum", flipped(percent_change)),
    rule(
        "Task",
        f"$Sum is (what|how many) {PERCENT} (less|lower|smaller) than $Sum",
        lambda new, old: multiply(divide(subtract(old, new), old), 100),
    ),
    rule("Atom", "that|it|result", LastResult(), unlikely=True),
    rule("Task", "($Plus|$Times) $Sum", lambda operation, number: operation(LastResult(), number), unlikely=True),
    rule("Root", "$Task"),
]


class Arithmetic(Domain):
    name = "arithmetic"
    offers = "do sums"
    samples = ("15% of 240",)
    examples = example_files("arithmetic")
    rules = RULES
    annotators = (Annotator(("Story",), stories),)
    filler = words("the a an $ € £ dollars dollar bucks euros there number")

    def resolve(self, meaning: Any, context: Context) -> list[Noted]:
        if LastResult() not in walk(meaning):
            return [Noted(rewrite(meaning, larger_less_smaller), ())]
        last = context.previous[self.name] if context.topic == self.name else None
        return (
            [
                Noted(
                    rewrite(substitute(meaning, LastResult(), last), larger_less_smaller),
                    ("goes on from the last sum",),
                )
            ]
            if isinstance(last, Calc)
            else []
        )

    def outcome(self, meaning: Any, context: Context) -> Outcome:
        try:
            return Outcome(evaluate(meaning))
        except ZeroDivisionError:
            return Outcome("nothing can be divided by zero")
        except OverflowError:
            return Outcome(f"it would take more than {MAX_DIGITS} digits")
        except Undefined as why:
            return Outcome(str(why))

    def paraphrase(self, meaning: Any, context: Context) -> str:
        return written(meaning)

    def answer(self, meaning: Any, outcome: Outcome, context: Context) -> Answer:
        if not isinstance(exact := outcome.key, Fraction):
            return Answer(f"{written(meaning)} has no answer that I can give: {exact}.", act="decline")
        number = round(exact) if exact.denominator == 1 or abs(exact) > LARGEST_FLOAT else float(exact)
        shown = format_number(number, 10) if abs(number) > 1e-9 or not number else f"{number:.6g}"
        sign = "=" if Fraction(shown.replace(",", "")) == exact else "≈"
        if isinstance(meaning, Convert):
            return Answer(
                f"{with_unit(written(meaning.number, 2), meaning.unit)} {sign} {with_unit(shown, meaning.into)}",
                [number_value(number)],
            )
        return Answer(f"{written(meaning)} {sign} {shown}", [number_value(number)])


DOMAIN = Arithmetic()
