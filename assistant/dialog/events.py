"""What can happen in a conversation. The state is a fold over these, and the reply and the lessons follow from them."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from assistant.dialog.doubts import Doubt
from assistant.dialog.message import Message, Ranking
from assistant.dialog.reply import Act, Reply
from assistant.domain import Answer, Domain, Topic
from assistant.settings import Settings


class Event(Struct, frozen=True):
    pass


class Read(Event, frozen=True):
    """A message was read, for the first time or in the light of what the user has said about it."""

    ranking: Ranking


class Unparsed(Event, frozen=True):
    """A message was taken as a move in the dialog, such as a yes, and gave the domains nothing to read."""

    text: str


class Took(Event, frozen=True):
    """A meaning was acted on: it is answered, unless the topic needs a slot."""

    topic: Topic
    answer: Answer | None
    edits: Topic | None = None
    ranking: Ranking | None = None  # in which it was the best, if it came from a message
    is_confirmed: bool = False
    named: tuple[Any, ...] = ()  # the things that the message named, in its order
    asides: tuple[Any, ...] = ()  # or else those that it named in passing


class Retracted(Event, frozen=True):
    """The topics are again as they were before that message."""

    message: Message


class Refused(Event, frozen=True):
    """The user has called the last answer wrong, and there is no other. It stands so that it can be corrected."""


class Doubted(Event, frozen=True):
    doubt: Doubt


class Settled(Event, frozen=True):
    """The doubt is no longer open."""


class Declined(Event, frozen=True):
    ranking: Ranking


class Dropped(Event, frozen=True):
    """A domain's topics were given up; with None, all topics and referents."""

    domain: Domain | None
    keeps_caveats: bool = False  # those already said are not said again, being about the data and not a topic


class Configured(Event, frozen=True):
    settings: Settings


class Offered(Event, frozen=True):
    """A yes or no is invited, beside the reply. It lapses with the next message."""

    question: str
    accept: Callable[[], list[Event]]
    reject: Callable[[], list[Event]] = list


class Agreed(Event, frozen=True):
    """The user has said a plain yes to the topic's summary, which is then no longer open."""

    topic: Topic


class Withdrawn(Event, frozen=True):
    """The topic's summary is no longer open, and nothing is done."""

    topic: Topic


class Acted(Event, frozen=True):
    """The topic's action has run, or its reversal if it is not `done`."""

    topic: Topic
    text: str
    has_failed: bool = False  # part of the way, perhaps


class Defined(Event, frozen=True):
    said: str
    means: str


class Taught(Event, frozen=True):
    """The user has agreed to the learner's lessons."""

    lessons: tuple[Any, ...]


class Said(Event, frozen=True):
    """Words of ours that change nothing. With the act "clarify", the open question is put again after them."""

    text: str
    act: Act = "acknowledge"
    reminds: bool = True  # of any open question


class Described(Event, frozen=True):
    """A domain has told of itself, which changes nothing."""

    answer: Answer


class Replied(Event, frozen=True):
    reply: Reply
    turn: int | None = None  # its number in the log
