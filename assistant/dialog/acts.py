"""What a message may do to the conversation, and the features by which rival acts are scored."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from assistant.dialog.message import Message, Ranking
from assistant.domain import Answer, Form
from assistant.english.acts import Command
from assistant.parser.rules import Feature
from assistant.parser.tokens import Token

WHOLE, MARKED, WITH_MORE, LOOSE = "act: whole", "act: marked", "act: with more", "act: loose"
IF_NO_REQUEST, HEARD, BY_THE_READER = "act: if no request", "act: heard", "act: heard, by"


class Request(Struct, frozen=True):
    """A message for the domains: this one, or an earlier one that this has said more about."""

    ranking: Ranking
    settles: bool = False  # it answers the open doubt
    retracts: Message | None = None  # what this led to is taken back


class Several(Struct, frozen=True):
    """Every option of the open choice is meant."""

    rankings: list[Ranking]


class Define(Struct, frozen=True):
    said: str
    means: str
    is_marked: bool


class Recall(Struct, frozen=True):
    domain: Form
    phrase: str


class GoAhead(Struct, frozen=True):
    """A plain yes to the summary that was just shown."""


class Mispick(Struct, frozen=True):
    """It points at an option, but at none of those that were offered."""

    is_a_number: bool


# An `Answer` is a domain's account of itself, and None an aside, which only opens a message.
Act = Request | Several | Define | Recall | GoAhead | Mispick | Command | Answer | None


class Candidate(NamedTuple):
    act: Callable[[], Act]  # only the best one is worked out
    features: tuple[Feature, ...]
    rest: list[Token]


def given(act: Act) -> Callable[[], Act]:
    return lambda: act
