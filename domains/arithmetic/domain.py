"""The domain of arithmetic: how a parsed sum is resolved, judged and answered."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import Any

from assistant import (
    TELLTALE,
    Annotator,
    Answer,
    Context,
    Domain,
    Noted,
    Outcome,
    Pieces,
    Symbol,
    Token,
    format_number,
    number_value,
    rewrite,
    walk,
    words,
)
from domains import example_files
from domains.arithmetic import (
    assembly,
    corrections,
    equations,
    follow_ups,
    functions,
    measures,
    phrases,
    prices,
    quantities,
    skipping,
    spoken,
    stories,
)
from domains.arithmetic.sums import (
    LARGEST_FLOAT,
    MAX_DIGITS,
    Again,
    Calc,
    Convert,
    LastResult,
    Undefined,
    Unsolved,
    evaluate,
    is_a_claim,
    is_a_rate,
    is_backwards,
    larger_less_smaller,
    unit_of,
)
from domains.arithmetic.wording import TINY, amount, in_two_units, is_in_two_units, with_unit, written

_GRAMMARS = (phrases, prices, corrections, spoken, functions, equations, quantities, measures)
_BACKWARDS = "takes the larger from the smaller, or divides by it"
_UNLIKE = "replaces a number of another size, by"
_INTO_MONEY = re.compile(r"\b(in|to|into|many) (us )?(euro|dollar|usd|eur|yen|rupee|peso|franc)s?\b", re.IGNORECASE)
_OF_NOTHING = "adds a percentage of nothing"


class Arithmetic(Domain):
    name = follow_ups.NAME
    offers = "do sums"
    is_tested = True
    samples = ("15% of 240",)
    examples = example_files("arithmetic", "spoken_sums", "quantities", "units")
    rules = tuple(rule for part in _GRAMMARS for rule in part.RULES)
    annotators = (
        Annotator(("Story",), stories.stories),
        Annotator(("Story",), stories.percentages),
        Annotator(("Sum",), phrases.within_depth),
        Annotator(("List",), phrases.lists),
        Annotator(("Mixed",), phrases.hyphenated),
        Annotator(("Noun",), prices.nouns),
        Annotator(("Spoken", "Several", "Cents"), spoken.numbers),
        Annotator(("Missing",), equations.unknowns),
    )
    pieces = assembly.CATEGORIES
    priors = MappingProxyType(
        {f"{follow_ups.NAME} topic: resumed": -8.0, _BACKWARDS: -1.5, _OF_NOTHING: -2.5, _UNLIKE: -2.5}
    )
    filler = words("the a an $ € £ dollars dollar bucks euros there number now convert bill")

    def read(self, text: str, context: Context, shared: Iterable[Symbol] = ()) -> Any:
        return super().read(text, context, {*shared, *measures.MEASURES.values()})

    def can_leave_out(self, meaning: Any, tokens: Sequence[Token], skipped: Mapping[int, str]) -> bool:
        return skipping.is_harmless(meaning, tokens, skipped)

    def resolve(self, meaning: Any, context: Context) -> list[Noted]:
        meaning = follow_ups.signed_temperature(meaning, context) or meaning
        if isinstance(meaning, Again):
            found = _done_again(meaning, context)
        elif any(isinstance(node, LastResult) for node in walk(meaning)):
            found = [Noted(follow_ups.going_on(meaning, context), ("goes on from the last sum", (TELLTALE, 2)))]
        else:
            found = [Noted(meaning, ())]
        return [_judged(*each) for each in found if _can_be_worked_out(each.meaning, context)]

    def assemble(self, pieces: Pieces, context: Context) -> Iterable[Any]:
        return assembly.sums(pieces, follow_ups.last_result(context))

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
        return "whether " * is_a_claim(meaning) + written(meaning)

    def answer(self, meaning: Any, outcome: Outcome, context: Context) -> Answer:
        if not isinstance(exact := outcome.key, Fraction):
            refusal = "I can't tell whether {}" if is_a_claim(meaning) else "{} has no answer that I can give"
            return Answer(f"{refusal.format(written(meaning))}: {exact}.", act="decline")
        if is_a_claim(meaning):
            return self._verdict(meaning, bool(exact), context)
        number = round(exact) if exact.denominator == 1 or abs(exact) > LARGEST_FLOAT else float(exact)
        unit = unit_of(meaning)
        digits = 6 if unit and Fraction(f"{number:.7g}") != exact else 10
        shown = format_number(number, digits) if abs(number) > TINY or not number else f"{number:.6g}"
        sign = "=" if Fraction(shown.replace(",", "")) == exact else "≈"
        asked = written(meaning)
        if isinstance(meaning, Calc) and meaning.operation == "fraction":
            return Answer(f"{asked} = {exact}", [number_value(number)])
        if isinstance(meaning, Convert):
            is_bare = meaning.unit is meaning.into or unit_of(meaning.number) is meaning.unit
            asked = written(meaning.number) if is_bare and not is_in_two_units(meaning.number) else amount(meaning)
        if asked == shown and unit:
            return Answer(f"That is {with_unit(shown, unit)}.", [number_value(number)])
        shown = with_unit(shown, unit) + in_two_units(meaning, exact) if unit else shown
        return Answer(f"{asked} {sign} {shown}", [number_value(number)])

    def _verdict(self, claim: Calc, holds: bool, context: Context) -> Answer:
        """With the value of each side that had to be worked out."""
        sides = [side for side in (claim.left, claim.right) if _is_worked_out(side)]
        values = "".join(f" {self.answer(side, self.outcome(side, context), context).text}." for side in sides)
        text = f"Yes, {written(claim)}." if holds else f"No, {written(claim).replace(' is ', ' is not ')}."
        return Answer(text + values, [{"boolean": holds}])


def _done_again(change: Again, context: Context) -> list[Noted]:
    """A bare number may take the place of either end of the last sum, and likelier of the one that it is near."""
    if LastResult() in walk(change):  # "that" is no new number for the same sum
        return []
    is_bare = change.number is not None and change == Again(change.number)
    found = []
    for each in (change, Again(change.number, role="first"))[: 1 + is_bare]:
        sum_ = follow_ups.again(each, context)
        notes = ("the last sum again", *["with another first number"] * (each.role == "first"))
        found.append(Noted(sum_, (*notes, (TELLTALE, 2), (_UNLIKE, follow_ups.unlikeness(sum_, context)))))
    return found


def _can_be_worked_out(sum_: Any, context: Context) -> bool:
    """Pounds that are wanted in euros are no weight, and no rates of exchange are held."""
    is_money = isinstance(sum_, Convert) and sum_.unit.name == "lb" and _INTO_MONEY.search(context.text)
    is_open = equations.has_an_unknown(sum_) and not isinstance(sum_, Unsolved)
    return not (sum_ is None or is_money or is_open)


def _judged(sum_: Any, notes: tuple[Any, ...]) -> Noted:
    sum_ = rewrite(sum_, larger_less_smaller)
    if isinstance(sum_, Calc) and sum_.operation in "+-" and is_a_rate(sum_.right) and not is_a_rate(sum_.left):
        notes += (_OF_NOTHING,)
    return Noted(sum_, notes + (_BACKWARDS,) * is_backwards(sum_))


def _is_worked_out(sum_: Any) -> bool:
    return sum_.unit is not sum_.into if isinstance(sum_, Convert) else phrases.a_sum(sum_) is not None
