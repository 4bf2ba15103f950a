"""What the kinds of phrase have in common."""

from collections.abc import Callable
from typing import Any

from assistant import LAST_MINUTE, Fill, Hours, Noted, fill
from domains.scoring import plainly
from domains.travel.edits import Period
from domains.travel.request import OneOf

NIGHT = Hours(part=(20 * 60, LAST_MINUTE))

LEAVING = "(leave*|depart*|start*|originate*|exit*)"
ARRIVING = "(arrive*|land*|reach*|get* into)"
FINE = "((is|are|would be) (fine|ok|okay|alright|all right|good|allowed|acceptable)|will do|works)"
RETURNING = "(return*|back|home)"

COMPANION = (
    "(wife|husband|partner|spouse|friend|girlfriend|boyfriend|son|daughter|mom|mother|dad|father|sister"
    "|brother|colleague|roommate|flatmate|grandson|granddaughter|other half|gf|bf|mum|fiance|fiancee|boss"
    "|cousin|aunt|uncle|niece|nephew|grandma|grandpa|gran|nan|grandmother|grandfather|hubby|coworker|mate|buddy)"
)

NOT = (
    "(not|never|except|without|avoid*|excluding|anything but|any day but|anyone but|other than|but not|instead of"
    "|rather than|in place of|in lieu of|anywhere (but|except|other than))"
)


def one_of(first: Any, rest: Any) -> OneOf | None:
    options = (first, *(rest.options if isinstance(rest, OneOf) else (rest,)))
    return OneOf(options) if len(set(options)) == len(options) else None


def editing(make: Callable[..., Any], worth: float = 4) -> Callable[..., Noted | None]:
    """The meaning of a rule whose parts `make` turns into an edit, or into several."""

    def meaning(*parts: Any) -> Noted | None:
        made = make(*parts)
        return made and plainly(fill(edits=made if type(made) is tuple else (made,)), worth)

    return meaning


def backwards(period: Period) -> Period:
    return -period[0], -period[1]


def filling(slot: str) -> Callable[[Any], Fill]:
    return lambda value: ((slot, value),)
