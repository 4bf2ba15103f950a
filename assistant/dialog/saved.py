"""The form in which a conversation is saved. Meanings are in notation, and what several states share is listed once."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from assistant.dialog.reply import Act, Question
from assistant.domain import Done, Json, Need
from assistant.parser.lexicon import Entry
from assistant.parser.tokens import Token
from assistant.settings import Settings

VERSION = 1

Number = Annotated[int, Meta(ge=0)]  # in one of the lists of `Saved`
Written = tuple[str, str]  # the name of a domain, and a meaning in its notation
Key = str | tuple[int, ...]  # of a facet: a domain's own, a word's position, or the ends of a name


class SavedTopic(Struct, omit_defaults=True):
    meaning: Written
    confidence: float
    opened_by: int
    need: Need | None = None
    done: Done | None = None


class SavedReferent(Struct, omit_defaults=True):
    value: Written | Json  # the latter a figure. A date has no domain
    age: int = 0
    is_answer: bool = False
    listed: tuple[str, ...] = ()  # the things' keys
    is_listed_whole: bool = True
    order: int = 0


class SavedRanking(Struct, omit_defaults=True):
    """A message with its context, to be read again, and the reading that was its best."""

    number: int
    text: str
    tokens: list[Token]
    now: datetime
    settings: Settings
    topics: list[Number]
    referents: list[Number]
    confidence: float
    best: Written | None = None
    unfinished: str | None = None
    asked: str | None = None
    entries: tuple[Entry, ...] = ()
    bearers: tuple[tuple[int, int, tuple[Written, ...]], ...] = ()
    words: tuple[tuple[int, tuple[str, ...]], ...] = ()
    agreed: tuple[tuple[Key, str], ...] = ()
    refused: tuple[tuple[Key, str], ...] = ()
    refused_meanings: tuple[Written, ...] = ()
    questions: int = 0
    rephrases: int | None = None
    is_a_setting: bool = False
    is_unsettled: bool = False


class SavedDoubt(Struct, omit_defaults=True):
    """A confirmation, or with a key a choice."""

    ranking: Number
    key: Key | None = None
    question: str = ""
    labels: tuple[str, ...] = ()


class SavedReply(Struct, omit_defaults=True):
    act: Act
    text: str
    domain: str | None
    meaning: str | None
    paraphrase: str | None
    confidence: float | None
    values: list[Json] | None
    question: Question | None
    fields: dict[str, Any]


class SavedState(Struct, omit_defaults=True):
    settings: Settings
    topics: list[Number]
    referents: list[Number]
    messages: int
    times_asked: int
    said_once: list[str]
    turn: int | None = None
    doubt: SavedDoubt | None = None
    reply: SavedReply | None = None
    is_abridged: bool = False
    last_run: tuple[int, Number | None] | None = field(default=None, name="deed")  # as it has always been saved
    read: Number | None = None
    taken: Number | None = None
    records: tuple[tuple[Number, Number | None, int | None], ...] = ()
    unparsed: str = ""


class Saved(Struct):
    version: int
    id: str
    session: str | None
    never_ask: bool
    states: Annotated[list[SavedState], Meta(min_length=1)]  # those that undo returns to, and last the present one
    topics: list[SavedTopic]
    referents: list[SavedReferent]
    rankings: list[SavedRanking]
    rehearses: bool = False
