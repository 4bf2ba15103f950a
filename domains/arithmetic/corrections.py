"""The last sum again, with a part of it put right: "no, 14", "6 not 5", "we are only 3"."""

from assistant import Noted, rule
from domains.arithmetic.sums import Again, flipped
from domains.scoring import plainly


def _instead(new: float, old: float) -> Noted | None:
    return plainly(Again(new, old=old))


def _in_hundreds(hundreds: float, rest: float) -> Again | None:
    """ "Four twenty five" is 425."""
    return Again(100 * hundreds + rest) if hundreds in range(1, 10) and rest in range(10, 100) else None


RULES = [
    rule("Meant", "(no|sorry|oops) | [no|sorry|oops] (i (meant|mean|said)|make (it|that)|it (is|was)|should be)", True),
    rule(
        "Root",
        "[$Meant] $Number [$Unit] (not|instead of|rather than) $Number [$Unit]",
        lambda _, new, __, old, ___: _instead(new, old),
    ),
    rule(
        "Root",
        "[no|sorry] not $Number [but|i meant|it is] $Number | (change|swap) $Number (to|for) $Number",
        flipped(_instead),
    ),
    rule("Root", "$Meant ($Plus|$Times) [instead]", lambda _, operation: Again(operation=operation(1, 1).operation)),
    rule("Root", "[wait] (no|sorry) [wait|i meant] (by|between) $Number", lambda number: plainly(Again(number))),
    rule(
        "Root",
        "$Meant ($Plus|$Times) $Number [instead]",
        lambda _, operation, number: plainly(Again(number, operation=operation(1, 1).operation)),
    ),
    rule(
        "Other",
        "[if] (we (are|were)|there (are|is|were)) $Number [of us|people]",
        lambda people: plainly(Again(people, role="divisor")),
    ),
    rule("Other", "(only|just) $Number [of us|people]", Again),
    rule("Other", "$Number $Number", _in_hundreds),
]
