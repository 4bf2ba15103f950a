"""Calling codes: whose one is, and what to dial."""

from assistant import Compare, Key, Nominal, Predicate, Set, Value, Whether, both, fits, rule
from domains.geography import facts as f
from domains.geography.patterns import BE, SOMEONE, WHAT
from domains.geography.sets import all_of
from domains.scoring import plainly


def _code_is(code: float) -> Compare:
    return Compare(f.CALLING_CODE, "=", f"+{code:.0f}")


def _dialled(code: float, noun: Nominal | None = None) -> Set | None:
    countries = all_of(f.COUNTRY, _code_is(code))
    return both(countries, noun.members) if noun else countries


def _has_code(code: float, key: Key, place: Set) -> Whether | None:
    is_asked = key is f.CALLING_CODE and fits(place, f.IN_A_COUNTRY)
    return Whether(place, _code_is(code)) if is_asked else None


RULES = [
    rule(
        "Had",
        "$Text [+] $Number",
        lambda sense, code: (
            Predicate(Compare(f.CALLING_CODE, "=", f"+{code}"), "code", sense) if sense.key is f.CALLING_CODE else None
        ),
    ),
    rule("Dialled", "(+|00) $Number"),
    rule("Dialled", "([calling|dialing|dialling|dial|country|phone] code|prefix) [+|plus] $Number", name="a code"),
    rule(
        "Dialled",
        "[number] (starting|starts|beginning|begins) [with] [+|00] $Number | $Dialled number",
        name="a number",
    ),
    rule(
        "Question",
        f"(what {BE}|who has|country (for|of|with)) $Dialled "
        f"| $Dialled ({BE} where|where {BE} (that|it) [from]|[{WHAT}] country [{BE} (that|it)])",
        lambda code: plainly(_dialled(code)),
        name="whose code",
    ),
    rule("Question", f"$Dialled [{BE}] [for] {WHAT} $Noun", _dialled),
    rule("Question", f"{WHAT} $Noun ({BE}|has|uses) [for] $Dialled", lambda noun, code: _dialled(code, noun)),
    rule(
        "Question",
        f"(where|whose [code]|whose (calling|dialing|dialling|country|phone) code) {BE} $Dialled [from|for]",
        _dialled,
    ),
    rule(
        "Question",
        f"{WHAT} $Noun ({BE}|uses|use) $Text [+] $Number [for|from]",
        lambda noun, sense, code: _dialled(code, noun) if sense.key is f.CALLING_CODE else None,
    ),
    rule(
        "Question",
        f"what (do|should|must) {SOMEONE} dial (for|to (call|reach|phone)) $NP",
        lambda place: Value(f.CALLING_CODE, place),
    ),
    rule(
        "Question",
        f"{BE} [+] $Number $Text (of|for) $NP",
        lambda code, sense, place: _has_code(code, sense.key, place),
    ),
]
