"""Writes a conversation's states as `Saved` has them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from typing import Any, Generic, TypeVar

from msgspec.structs import fields, replace

from assistant.dialog.doubts import Choose, Doubt
from assistant.dialog.message import FacetKey, Message, Ranking
from assistant.dialog.saved import (
    Key,
    SavedDoubt,
    SavedRanking,
    SavedReferent,
    SavedReply,
    SavedState,
    SavedTopic,
    Written,
)
from assistant.dialog.state import State
from assistant.domain import Context, Domain, Referent, Topic
from assistant.english.annotators.units import UNITS
from assistant.parser.parser import Parser
from assistant.parser.search import THOROUGH
from kb.query.notation import NotationError
from kb.query.terms import Frame, head_of, notation

SAVED_RECORDS = 3  # each is read again when the conversation is restored
Live = TypeVar("Live")
Stored = TypeVar("Stored")


class Listed(Generic[Live, Stored]):
    """Writes each object once, and gives its number."""

    def __init__(self, write: Callable[[Live], Stored]) -> None:
        self.written: list[Stored] = []
        self._write, self._numbers = write, dict[int, tuple[int, Live]]()  # kept, so that no id is reused

    def __call__(self, live: Live) -> int:
        if id(live) not in self._numbers:
            self.written.append(self._write(live))
            self._numbers[id(live)] = len(self.written) - 1, live
        return self._numbers[id(live)][0]


class Saver:
    def __init__(self, parser: Parser, blank: Context) -> None:
        self._parser, self._blank, self._owners = parser, blank, dict[Any, Written]()
        self.topics, self.referents, self.rankings = Listed(_topic), Listed(self._referent), Listed(self._ranking)

    def state(self, state: State, *, is_present: bool) -> SavedState:
        """An earlier state keeps no message but one that is in doubt."""
        last_run = state.last_run
        reply = None if state.offer else state.reply  # an offer is not saved, so nor is its question
        saved = SavedState(
            state.settings,
            list(map(self.topics, state.topics)),
            list(map(self.referents, state.referents)),
            state.messages,
            state.times_asked,
            sorted(state.said_once),
            state.turn,
            self._doubt(state.doubt) if state.doubt else None,
            SavedReply(*(getattr(reply, name) for name in SavedReply.__struct_fields__)) if reply else None,
            state.is_abridged,
            (last_run.number, self.topics(last_run.to_reverse) if last_run.to_reverse else None) if last_run else None,
        )
        if not is_present:
            return saved
        records = ((self.rankings(it.first), self._any(it.taken), it.turn) for it in state.records[:SAVED_RECORDS])
        read, taken = self._any(state.read), self._any(state.taken)
        return replace(saved, read=read, taken=taken, records=tuple(records), unparsed=state.unparsed)

    def _any(self, ranking: Ranking | None) -> int | None:
        return self.rankings(ranking) if ranking else None

    def _doubt(self, doubt: Doubt) -> SavedDoubt:
        if isinstance(doubt, Choose):
            return SavedDoubt(self.rankings(doubt.ranking), _key(doubt.key), doubt.question, doubt.labels)
        return SavedDoubt(self.rankings(doubt.ranking))

    def _referent(self, referent: Referent) -> SavedReferent:
        value, age, is_answer, listed, is_whole, order = referent
        written = value if isinstance(value, dict) else self._owned(value)
        return SavedReferent(written, age, is_answer, tuple(thing.key for thing in listed), is_whole, order)

    def _owned(self, value: Any) -> Written:
        """With the first domain that reads it back, since two databases may have the same names and keys."""
        if isinstance(value, date):
            return "", notation(value)
        if value not in self._owners:
            self._owners[value] = next(self._readers(value), ("", "null"))
        return self._owners[value]

    def _readers(self, value: Any) -> Iterator[Written]:
        for domain in self._parser.domains:
            with suppress(NotationError, TypeError):
                if domain.read(text := notation(value), self._blank, UNITS.values()) == value:
                    yield domain.name, text

    def _ranking(self, ranking: Ranking) -> SavedRanking:
        message, context, (best, confidence) = ranking.message, ranking.message.context, ranking.best
        return SavedRanking(
            message.number,
            message.text,
            message.tokens,
            context.now,
            context.settings,
            list(map(self.topics, context.topics)),
            list(map(self.referents, context.referents)),
            confidence,
            (best.domain.name, best.domain.written(best.meaning)) if best.domain else None,
            context.unfinished,
            context.asked,
            message.entries,
            tuple((run.start, run.end, tuple(map(self._owned, things))) for run, things in message.hints.bearers),
            message.hints.words,
            tuple((_key(key), option) for key, option in message.agreed),
            tuple((_key(key), option) for key, option in message.refused),
            self._refused(message),
            message.questions,
            message.rephrases,
            message.is_a_setting,
            context.is_unsettled,
        )

    def _refused(self, message: Message) -> tuple[Written, ...]:
        """A refused answer is saved as a meaning that gives it."""
        context = replace(message.context, text=message.text)
        readings = self._parser.read(message.tokens, context, THOROUGH) if message.refused_answers else []
        refused = {each.answer: each for each in readings if each.answer in message.refused_answers}
        return tuple(_written(each.domain, each.meaning) for each in refused.values() if each.domain)


def _topic(topic: Topic) -> SavedTopic:
    return SavedTopic(_written(topic.domain, topic.meaning), topic.confidence, topic.opened_by, topic.need, topic.done)


def _written(domain: Domain, meaning: Any) -> Written:
    has_own_notation = type(domain).written is not Domain.written
    return domain.name, domain.written(meaning) if has_own_notation else _with_notes(meaning)


def _with_notes(meaning: Any) -> str:
    """A frame's notation leaves out how the conversation came to it, such as which slots were skipped."""
    if type(meaning) is tuple:
        return f"[{', '.join(map(_with_notes, meaning))}]"
    if not isinstance(meaning, Frame):
        return notation(meaning)
    given = (
        f"{it.name}={_with_notes(value)}"
        for it in fields(meaning)
        if (value := getattr(meaning, it.name)) != it.default
    )
    return f"{head_of(type(meaning).__name__)}({', '.join(given)})"


def _key(key: FacetKey) -> Key:
    return key if isinstance(key, str) else tuple(key)
