"""A correction within one message: "to Denver, no wait, to Dallas"."""

from assistant import Fill, Noted, rule
from domains.scoring import plainly
from domains.travel.request import REVISABLE, Instead


def _corrected(first: Fill, second: Fill) -> Fill | None:
    """The second phrase takes the place of the end of the first."""
    if not second or [slot for slot, _ in first[-len(second) :]] != [slot for slot, _ in second]:
        return None
    return first[: -len(second)] + second


def _revised(_: object, phrase: Fill) -> Noted | None:
    if len(phrase) != 1 or phrase[0][0] not in REVISABLE or isinstance(phrase[0][1], Instead):
        return None
    return plainly(((phrase[0][0], Instead(phrase[0][1])),), 3)


OOPS = (
    "([no|oh] wait|wait no|[no|oh] sorry [i (mean|meant)]|[no] i (mean|meant)|oops|[no] make (that|it)|or rather"
    "|[no] actually|scratch that|correction) [just] [put|say|make (it|that)|let us say]"
)

SECOND_THOUGHTS = [
    rule("Phrase", f"$Phrase {OOPS} $Phrase", _corrected, name="second thoughts"),
    rule("Oops", f"{OOPS} | no $Comma", True),
    rule("Phrase", "$Oops $Phrase", _revised, name="later thoughts"),
]
