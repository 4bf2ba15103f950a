"""Follows a conversation for the learner: which message a turn is about, and which request that belongs to."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from assistant.dialog.hearing import Hearing
from assistant.dialog.moves import Move
from assistant.english.tokens import Token, tokenize
from assistant.learning.log import Lesson
from assistant.learning.wordings import Wording

MAX_MESSAGES = 6


class Message(Struct, frozen=True):
    """One message that was parsed. Settling it may take several turns."""

    key: str  # files the lessons about it
    move: Move  # how it was first read
    used: tuple[Wording, ...] = ()  # the wordings that rewrote it
    meaning: Any = None  # as it was acted on, if it has been
    turn: int | None = None  # the turn in which it was


class Study(Struct, frozen=True):
    """The learner's part of a conversation's state."""

    messages: tuple[Message, ...] = ()  # the latest first
    opening: Message | None = None  # of the latest request that has slots
    stepped: frozenset[str] = frozenset()  # the keys of messages that have moved the weights, which each does once
    offer: tuple[Lesson, ...] = ()  # awaiting a yes
    turn: int | None = None  # the last turn's number in the log

    def message_of(self, hearing: Hearing | None) -> Message | None:
        """Every hearing of one message shares its list of tokens."""
        known = (*self.messages, self.opening) if self.opening else self.messages
        return next((each for each in known if hearing and each.move.hearing.tokens is hearing.tokens), None)

    def with_message(self, message: Message) -> "Study":
        """With a new message, or with more known of an old one."""
        others = [old for old in self.messages if old.key != message.key]
        opening = message if self.opening and self.opening.key == message.key else self.opening
        return replace(self, messages=(message, *others[: MAX_MESSAGES - 1]), opening=opening)

    def after(self, message: Message, move: Move, stepped: set[str]) -> "Study":
        """Once that message has been read as `move`. One that is about slots opens a request, unless it adds to one."""
        domain = move.best.reading.domain
        opening = message if domain and domain.bag and not self.is_continued_by(move) else self.opening
        return replace(self, opening=opening, stepped=self.stepped | stepped).with_message(message)

    def is_continued_by(self, move: Move) -> bool:
        """Whether a later message fills a slot of the request, or goes on with it while its opening is in doubt."""
        domain, context = move.best.reading.domain, move.hearing.context
        if not self.opening or not domain or move.hearing.tokens is self.opening.move.hearing.tokens:
            return False
        is_open = context.unfinished == domain.name or (self.opening.meaning is None and context.topic == domain.name)
        return is_open and domain.continues(move.best.reading.meaning)


def typed_tokens(hearing: Hearing) -> list[Token]:
    """The message's tokens before any wording rewrote them."""
    return tokenize(typed_text(hearing))


def typed_text(hearing: Hearing) -> str:
    """The user's words, less any "I mean" before them."""
    start = min(token.start for token in hearing.tokens)
    return hearing.text[start if tokenize(hearing.text[:start]) else 0 :].encode(errors="replace").decode()
