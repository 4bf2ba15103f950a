"""How long the user says that a leg takes."""

from assistant import fill, rule
from domains.scoring import plainly

MAX_MINUTES = 10_000


def _takes(hours: float | None, minutes: float | None = None) -> int | None:
    total = round((1 if hours is None else hours) * 60 + (minutes or 0))
    return total if 0 < total < MAX_MINUTES else None


DURATIONS = [
    rule("Takes", "($Number|an) (hour*|hr*|h) [[and] $Number [minute*|min*|m]]", _takes),
    rule("Takes", "$Number (minute*|min*)", lambda minutes: _takes(0, minutes)),
    rule(
        "Takes", "($Number and a half (hour*|hr*)|($Number|an) (hour*|hr*) and a half)", lambda hours: _takes(hours, 30)
    ),
    rule(
        "Phrase",
        "((it|that|which) (is|will be)|take*|last*|assume|say|allow|call it) [actually|really|only] "
        "[about|around|more like] [a] $Takes",
        lambda minutes: plainly(fill(minutes=minutes), 4),
        name="it takes",
    ),
    rule(
        "Phrase",
        "$Mode (is|will be) [actually|really|only] [about|around|more like] $Takes",
        lambda mode, minutes: plainly(fill(minutes=minutes, mode=mode), 5),
        name="the mode takes",
    ),
    rule(
        "Phrase",
        "$Takes $Mode",
        lambda minutes, mode: plainly(fill(minutes=minutes, mode=mode), 2),
        name="so long a ride",
    ),
]
