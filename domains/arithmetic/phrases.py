"""The phrases of sums, in words and digits."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate, pairwise
from typing import Any

from assistant import FRAGMENT, GUESS, TELLTALE, UNLIKELY, Context, Noted, Span, Token, TooComplex, rule
from domains.arithmetic.sums import (
    Again,
    Calc,
    Gap,
    LastResult,
    add,
    by_percent,
    divide,
    divided_into,
    flipped,
    in_percent,
    is_a_rate,
    is_negated,
    is_stated,
    multiply,
    percent,
    percent_change,
    percent_drop,
    power,
    remainder,
    root,
    rounded,
    subtract,
)
from domains.scoring import plainly


def a_sum(sum_: Any) -> Any:
    """None for a number by itself, even a negative one, since nothing is then to be worked out."""
    is_negative_number = is_negated(sum_) and not isinstance(sum_.right, Calc)
    return None if is_negative_number or isinstance(sum_, int | float | LastResult) else sum_


def applied(left: Any, operation: Callable[[Any, Any], Calc], right: Any) -> Calc:
    return operation(left, right)


def moved_by(whole: Any, operation: Callable[[Any, Any], Calc], rate: Any) -> Noted | None:
    """A percentage that is added or taken off is one of the whole, unless that is a percentage too."""
    return None if is_a_rate(whole) else plainly(by_percent(whole, operation, rate), 1)


def loosely(operation: Callable[[Any], Calc], sum_: Any) -> Calc | None:
    """A prefix taken over a whole sum, as "minus three minus two" may be."""
    return operation(sum_) if isinstance(sum_, Calc) else None


def joined_by_and(one: Any, other: Any) -> Calc | Noted:
    """Two numbers are added, but two sums may as well be two questions."""
    return Noted(add(one, other), (GUESS,)) if is_stated(one) and is_stated(other) else add(one, other)


def within_depth(tokens: Sequence[Token], context: Context) -> Iterable[Span]:
    """Brackets that nest too deeply to be parsed are refused before the search, which would take long to fail."""
    if context.text.count("(") > MAX_DEPTH:
        depths = accumulate((letter == "(") - (letter == ")") for letter in context.text)
        if max(depths) > MAX_DEPTH and context.text.count(")") > MAX_DEPTH:
            raise TooComplex
    return ()


def lists(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """ "3,4" is one token, since its comma may mark decimals."""
    for position, token in enumerate(tokens):
        if re.fullmatch(r"\d{1,15},[1-9]\d?", token.word):
            yield Span("List", position, position + 1, tuple(map(int, token.word.split(","))), (UNLIKELY,))


def mixed(whole: float, parts: float, of: float) -> Noted | None:
    """Two and a half, written "2 1/2"."""
    is_proper = whole % 1 == parts % 1 == of % 1 == 0 and 0 < parts < of
    return plainly(add(whole, divide(parts, of)), 2) if is_proper else None


def hyphenated(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Before a unit, "2-1/2" with no spaces is two and a half."""
    for at in (at for at in range(len(tokens) - 5) if (tokens[at + 1].word, tokens[at + 3].word) == ("-", "/")):
        run = tokens[at : at + 5]
        figures = [int(token.word) for token in run[::2] if re.fullmatch(r"[0-9]{1,15}", token.word)]
        is_joined = all(one.end == other.start for one, other in pairwise(run))
        if is_joined and len(figures) == 3 and tokens[at + 5].word.isalpha() and (number := mixed(*figures)):
            yield Span("Mixed", at, at + 5, number.meaning, ((TELLTALE, 8),))


def is_rounded(sum_: Any) -> bool:
    return isinstance(sum_, Calc) and sum_.operation == "round"


def before(operation: Callable[[Any, Any], Calc], result: Any, rate: Any) -> Noted | None:
    """What a price was before so many percent were added or taken off."""
    return plainly(divide(result, divide(operation(100, rate), 100)), 5)


def shared_with_tip(bill: Any, people: Any, rate: Any) -> Noted | None:
    return plainly(divide(by_percent(bill, add, rate), people))


MAX_DEPTH = 7  # of brackets
MAX_PLACES = 15  # decimal ones, which a float holds
COUNTED = "(night*|ticket*|seat*|room*|person|people|head|day*|week*|month*)"
BEFORE = (
    "(what (was|is) (it|price) (before|originally|without [it|tax|vat]) | how much was it [before|originally] "
    "| [what (was|is)] (original|full|old|net) price)"
)
EXTREMES = {"more": "max", "less": "min"}
PERCENT = "(%|percent|per cent|pct|procent|pourcent|prozent)"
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
    rule("Sum", "$Sum $Plus $Rate", moved_by),
    rule("Change", "(increase|raise)", lambda: add),
    rule("Change", "(decrease|reduce|lower|cut)", lambda: subtract),
    rule("Task", "$Change $Sum by $Rate", lambda operation, whole, part: by_percent(whole, operation, part)),
    rule("Task", "$Change $Sum by $Number", lambda operation, whole, part: operation(whole, part)),
    rule("Task", "add $Rate (to|on) $Sum", lambda part, whole: by_percent(whole, add, part)),
    rule("Task", "$Sum (with|after|at) $Rate (discount|off)", lambda whole, part: by_percent(whole, subtract, part)),
    rule("Task", "tip (on|for) $Sum [bill] (at|of) $Rate", flipped(percent)),
    rule("List", "$Sum [and] $Sum", lambda *numbers: numbers),
    rule("List", "$List [and] $Sum", lambda numbers, last: (*numbers, last)),
    rule("Task", "$Sum", lambda sum_: Noted(sum_, (UNLIKELY,)) if is_a_rate(sum_) else a_sum(sum_)),
    rule("Task", "$Prefix $Sum", loosely, unlikely=True),
    rule(
        "Task",
        "(add* [up|together]|sum [of|up]|some of|total [of]) $List | $List (added|together)",
        partial(reduce, add),
    ),
    rule("Task", "$Sum and $Sum", joined_by_and, unlikely=True),
    rule("Task", "add $Sum (to|with) $Sum", add),
    rule("Task", "(subtract*|take [away]|deduct|remove) $Sum [away] from $Sum", flipped(subtract)),
    rule("Task", "difference (between|of) $Sum and $Sum", Gap),
    rule("Task", "multiply* $Sum (by|with) $Sum", multiply),
    rule("Task", "(multiply|product of) $List [together]", partial(reduce, multiply)),
    rule("Task", "(divide*|quotient of|split|share) $Sum (by|and|between|among) $Sum [people|friends|of us]", divide),
    rule("Task", "(divide*|split|share) $Sum into $Sum", divided_into),
    rule("Task", "$Change $Sum by $Fraction", lambda operation, whole, part: operation(whole, multiply(part, whole))),
    rule("Task", "$Sum is $Rate of what", lambda part, rate: divide(multiply(part, 100), rate)),
    rule("Task", f"$Sum as ({PERCENT}|percentage)", lambda part: multiply(part, 100)),
    rule("Task", "$Sum as decimal", a_sum),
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
        in_percent,
    ),
    rule("Task", f"({PERCENT}|percentage) of $Sum is $Sum", flipped(in_percent)),
    rule("Task", "$Task [and] then ($Plus|$Times) $Sum", applied),
    rule(
        "Task",
        f"({PERCENT}|percentage) (change|increase|growth) from $Sum to $Sum",
        percent_change,
    ),
    rule("Task", f"$Sum is (what|how many) {PERCENT} (more|higher|greater|bigger) than $Sum", flipped(percent_change)),
    rule(
        "Task",
        f"$Sum is (what|how many) {PERCENT} (less|lower|smaller) than $Sum",
        flipped(percent_drop),
    ),
    rule("Atom", "that|it|result", LastResult(), unlikely=True),
    rule("Task", "($Plus|$Times) $Sum", lambda operation, number: operation(LastResult(), number), unlikely=True),
    rule("Task", "($Plus|$Times) (that|it) by $Sum", lambda operation, number: operation(LastResult(), number)),
    rule("Atom", "$Number $Number / $Number", mixed),
    rule("Atom", "$Mixed"),
    rule("Power", "$Atom !", lambda number: Calc("!", number, 1)),
    rule("Power", "$Atom ‰", lambda part: divide(part, 1000)),
    rule("Bracket", "'(' $Sum ')'"),
    rule("Product", "($Number|$Bracket) $Bracket", multiply),
    rule("Product", "$Number pi", lambda number: multiply(number, math.pi)),
    rule("Times", ":", lambda: divide, unlikely=True),
    rule("Prefix", "∛", lambda: partial(root, 3)),
    rule("Moved", "(after|with|at) $Rate (off|discount|cut|drop)", lambda rate: (subtract, rate)),
    rule("Moved", "(after|with|including|incl|includes) $Rate [increase|rise|raise|markup]", lambda rate: (add, rate)),
    rule(
        "Task",
        f"$Sum $Moved {BEFORE} | {BEFORE} [if|when] [it is|i paid] $Sum $Moved",
        lambda n, how: before(how[0], n, how[1]),
    ),
    rule("Task", "$Sum with $Rate", lambda whole, rate: by_percent(whole, add, rate)),
    rule("Task", "add $Rate", lambda rate: by_percent(LastResult(), add, rate)),
    rule("Task", "(with|plus|+) $Rate", lambda rate: by_percent(LastResult(), add, rate), unlikely=True),
    rule("Task", "(take|knock) $Rate off | (minus|less) $Rate", lambda rate: by_percent(LastResult(), subtract, rate)),
    rule("Ways", "$Number ways | (between|among|amongst|by|for) $Number [people|friends|of us]"),
    rule("Ways", "[in|into] half", 2),
    rule("Task", "$Task [and] [then] (split|shared|divided) [it|that|evenly] $Ways", divide),
    rule("Task", "(split|share) [it|that|bill] $Ways | (each|per person) $Ways", partial(divide, LastResult())),
    rule("Task", "(split|share) [bill of] $Sum [bill] $Ways (with|plus|including) $Rate", shared_with_tip),
    rule("Task", "$Sum [bill] split $Ways (with|plus|including) $Rate", shared_with_tip),
    rule(
        "Task",
        "(split|share) $Sum [bill] (with|plus) $Rate $Ways",
        lambda bill, rate, people: shared_with_tip(bill, people, rate),
    ),
    rule("Task", "square (it|that)", power(LastResult(), 2), name="square it"),
    rule("Task", "cube (it|that)", power(LastResult(), 3), name="cube it"),
    rule("Task", "$Sum $Ways [how much|what is that] [is that|does each pay] (each|per person)", divide),
    rule("Counted", f"$Number {COUNTED}"),
    rule("Task", f"$Counted at $Sum [each|(a|per) {COUNTED}]", multiply),
    rule("Task", f"$Sum (each|per {COUNTED}|{COUNTED}) (for|times) $Counted", multiply),
    rule("Other", "total [with (tip|tax|that|it)] | altogether | all together", Again(role="total")),
    rule(
        "Places",
        "to $Number (decimal* [place*]|place*|dp)",
        lambda places: places if places in range(MAX_PLACES + 1) else None,
    ),
    rule("Task", "round $Sum [off] [$Places]", lambda sum_, places: rounded(sum_, places or 0)),
    rule("Task", "$Task [rounded] $Places", lambda sum_, n: None if is_rounded(sum_) else rounded(sum_, n)),
    rule("Other", "[of] $Number", Again),
    rule("Other", "- $Number", lambda number: Again(subtract(0, number)), unlikely=True),
    rule("Other", "$Rate", lambda rate: Again(rate=rate)),
    rule("Other", "other way [round|around] | vice versa", Again()),
    rule("Root", "[and|now] [what about|how about|what is] $Other [instead]", lambda again: Noted(again, (FRAGMENT,))),
    rule(
        "Root",
        "[and|no|now] (make (it|that)|[what] if it (was|were|is)|same (for|with)"
        "|try [with]|do|let us say|change it to) $Other [instead]",
        lambda again: Noted(again, (FRAGMENT, (TELLTALE, 2))),
        name="make it",
    ),
    rule("Root", "$Task (what is|in) total | $Task how much is that | $Task (total|altogether)"),
    rule("Root", "how much (is|are|makes) $Task | $Task (is|makes) (how much|what) | $Task (come*|work* out) (to|at)"),
    rule("Root", "$Task !", name="an exclamation"),
    rule("Root", "$Task"),
]
