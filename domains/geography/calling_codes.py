"""Calling codes: whose one is, and what to dial."""

from assistant import TELLTALE, And, Compare, Key, Nominal, Noted, Predicate, Set, Value, Whether, both, fits, rule
from domains.geography import facts as f
from domains.geography.patterns import BE, SOMEONE, WHAT


def _dialled(code: float, noun: Nominal | None = None) -> Set | None:
    countries = And(frozenset((f.COUNTRY, Compare(f.CALLING_CODE, "=", f"+{code:.0f}"))))
    return both(countries, noun.members) if noun else countries


def _has_code(code: float, key: Key, place: Set) -> Whether | None:
    is_asked = key is f.CALLING_CODE and fits(place, f.IN_A_COUNTRY)
    return Whether(place, Compare(key, "=", f"+{code:.0f}")) if is_asked else None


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
        lambda code: Noted(found, ((TELLTALE, 3),)) if (found := _dialled(code)) else None,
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
