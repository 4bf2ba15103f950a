"""A correction within one message: "to Denver, no wait, to Dallas"."""

from assistant import Fill, rule


def _corrected(first: Fill, second: Fill) -> Fill | None:
    """The second phrase takes the place of the end of the first."""
    if not second or [slot for slot, _ in first[-len(second) :]] != [slot for slot, _ in second]:
        return None
    return first[: -len(second)] + second


OOPS = (
    "([no|oh] wait|wait no|[no|oh] sorry [i (mean|meant)]|[no] i (mean|meant)|oops|[no] make (that|it)|or rather"
    "|[no] actually|scratch that|correction)"
)

SECOND_THOUGHTS = [rule("Phrase", f"$Phrase {OOPS} $Phrase", _corrected, name="second thoughts")]
