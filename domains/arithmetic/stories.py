"""Questions that tell of two numbers, and leave it to the hearer what is to be done with them."""

import re
from collections.abc import Iterator, Sequence

from assistant import CARDINALS, GUESS, TELLTALE, UNLIKELY, Context, Span, Token, number_in, words
from domains.arithmetic.follow_ups import NAME
from domains.arithmetic.sums import BASIC, Calc, LastResult, add, by_percent, in_percent, percent, subtract

MIN_WORDS = 8
_SIGNS = words("+ * / ^ % √ x divided multiplied plus minus percent times add subtract divide multiply take")
_ONE = "(head|person|night|day|week|month|hour|year|pound|kilo|gallon|litre|liter|mile|box|bag|pack|piece|ticket)"
_EACH = rf"(each|apiece|every|(a|an|per) {_ONE})\b"
_LOSING = "(eat|eats|ate|spen[dt]s?|use[ds]?|los[et]s?|g[ia]ves?( away)?|sells?|sold|br(eak|oke)|dr[ia]nks?|pa(y|id))"
_GAINING = "(g[eo]ts?|buys?|bought|finds?|found|g[ia]ves? me|earn(ed|s)?|receive[ds]?|w[io]ns?|picks?|picked)"
_A_TOTAL = "(total|altogether|comes?|cost|make|earn|spend|pay|there|all)"
# These patterns are left for `re` to compile at their first use, which most starts never come to.
_ASKING = r"\b(how|what)\b"
# Over the message with # for each number. The first that matches tells the sign.
_PLOTS = [
    (rf"#.*#.*{_ASKING}.*\b({_EACH}|(is|does|for) one\b|mileage|average)", "/"),
    (rf"# (\w+ ){{0,2}}(in )?{_EACH}.*{_ASKING}.*\b{_A_TOTAL}\b", "*"),
    (rf"# (\w+ )?{_EACH} for # (day|night|week|month|hour|year)s", "*"),
    (rf"\b(has|have|had) #.* and \w+ (has|have|had) #.*{_ASKING}.*\b(together|altogether|total|all|both)\b", "+"),
    (rf"#.*#.*{_ASKING} (much|many).*\b(left|remain\w*)$", "-"),
    (rf"\b(one|each|a) \w+ (costs|is|has|holds) #.*{_ASKING} (much|many).* #", "*"),
    (rf"#.* {_GAINING} (another #|# more).*{_ASKING}", "+"),
    (rf"\b(have|has|had) #.* {_LOSING} #.*{_ASKING}.*\b(left|have|has|remain\w*)\b", "-"),
    (r"\bchange\b.*\bfrom #.*\b(costs?|is|was|spen[dt]) #|#.*#.*\b(my|much) change\b", "-"),
]
_HAD_FIRST = rf"\b(have|has|had) #.* {_LOSING} #"
_PERCENT = words("% percent percentage")
_AS_A_RATE = r"\b(what|as a|in|is the) (percent|%)|\bpercentage$"
_OF_THE_LAST = r"\bof \S+ (is|was) (that|it|this|mine|ours)$"
_A_SHARE = r"\b(sav(e|ing)|(much|what) (is|should|do) (the|i) (tip|tax|discount|leave)|much (tip|tax))\b"
_A_DISCOUNT = r"(%|percent) (off|discount)|\b(discount|marked down|reduced|dropped) (of |by |is )?\d"
_A_SURCHARGE = (
    r"\b(tip|tax|vat|service)\b.*\b(total|altogether|pay|come to)\b|\btotal\b.*\bwith\b|\b(raise|went up|goes up)\b"
)
_BEFORE = r"\b(before|original\w*|without|each|split)\b"
_A_CHANGE = r"\b(rise|growth|change|increase|decrease|difference|more|less|from)\b"


def stories(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Where no known plot fits, the model learns the sign from the words, and the user is asked."""
    said = [token.word for token in tokens if token.word not in "$£€"]
    if len(said) < MIN_WORDS or not _SIGNS.isdisjoint(said) or not ("how" in said or "what" in said):
        return
    found = [_number(word) for word in said]
    if len(numbers := [number for number in found if number is not None]) != 2:
        return
    large, small = sorted(numbers, reverse=True)
    told = " ".join(word if number is None else "#" for word, number in zip(said, found, strict=True))
    if sign := next((sign for plot, sign in _PLOTS if re.search(plot, told)), "") if told.count("#") == 2 else "":
        one, other = numbers if sign == "-" and re.search(_HAD_FIRST, told) else (large, small)  # one can overspend
        yield Span("Story", 0, len(tokens), Calc(sign, one, other), (f"story {sign} by its plot", (TELLTALE, 2)))
        if sign == "/":  # the share may be less than one, as a price for each may
            yield Span("Story", 0, len(tokens), Calc(sign, small, large), (UNLIKELY,))
    elif CARDINALS.keys().isdisjoint(set(said) - {"one"}):
        for sign in BASIC:
            cues = [f"story {sign} = {word}" for word in dict.fromkeys(said) if word.isalpha()]
            yield Span("Story", 0, len(tokens), Calc(sign, large, small), (GUESS, UNLIKELY, *cues))


def percentages(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """A price and a rate that stand apart, or a part and a whole of which the rate is asked."""
    said = [token.word for token in tokens if token.word not in "$£€"]
    if len(said) < MIN_WORDS or _PERCENT.isdisjoint(said) or not (_SIGNS - _PERCENT).isdisjoint(said):
        return
    found = {at: number for at, word in enumerate(said) if (number := _number(word)) is not None}
    rates = [found.pop(at) for at in list(found) if not _PERCENT.isdisjoint(said[at + 1 : at + 2])]
    told, others, sum_ = " ".join(said), list(found.values()), None
    if len(others) == 2 and not rates and re.search(_AS_A_RATE, told):
        if context.topic == NAME and re.search(_OF_THE_LAST, told):  # the first number may be said in passing
            yield Span("Story", 0, len(tokens), in_percent(LastResult(), others[1]), ())
            if others[0] == others[1]:  # the whole is named twice
                return
        part, whole = others if said[max(found) - 1] == "of" else sorted(others)  # a target can be passed
        sum_ = None if re.search(_A_CHANGE, told) else in_percent(part, whole)
    elif len(others) == len(rates) == 1 and re.search(_ASKING, told) and not re.search(_BEFORE, told):
        if re.search(_A_SHARE, told):
            sum_ = percent(rates[0], others[0])
        elif re.search(_A_DISCOUNT, told):
            sum_ = by_percent(others[0], subtract, rates[0])
        elif re.search(_A_SURCHARGE, told):
            sum_ = by_percent(others[0], add, rates[0])
    if sum_:
        yield Span("Story", 0, len(tokens), sum_, ("story of a percentage", (TELLTALE, 1)))


def _number(word: str) -> float | None:
    """ "One" is more often a pronoun or the unit of a price."""
    return CARDINALS.get(word) if word.isalpha() and word != "one" else number_in(word) if len(word) < 16 else None
