"""Makes a conversation's states again from `Saved`. What the data or the model no longer bears out is left out."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any, TypeVar

from msgspec import DecodeError, ValidationError, convert
from msgspec.json import decode
from msgspec.structs import astuple, replace

from assistant.dialog.clarification import move_for
from assistant.dialog.doubts import Choose, Confirm, Doubt, Option
from assistant.dialog.message import FacetKey, Message, Ranking, Word
from assistant.dialog.reply import Reply
from assistant.dialog.saved import VERSION, Key, Saved, SavedDoubt, SavedState, Written
from assistant.dialog.state import ActionRun, Record, State
from assistant.domain import Answer, Context, Domain, Json, Referent, Topic
from assistant.english.annotators.units import UNITS
from assistant.faults import InputError
from assistant.parser.chart import TooComplex
from assistant.parser.parser import Hints, Parser
from assistant.parser.reading import Rival, Run
from kb.query.notation import NotationError
from kb.query.store import QueryTooLarge, Source

T = TypeVar("T")


def read_saved(given: Json | str | bytes) -> Saved:
    """Raises `InputError`."""
    try:
        content = decode(given) if isinstance(given, str | bytes) else given
        if isinstance(content, dict) and isinstance(version := content.get("version"), int) and version > VERSION:
            raise InputError("That conversation was saved by a newer Whichway. Upgrade to restore it.")
        return convert(content, Saved)
    except (DecodeError, ValidationError) as error:
        raise InputError(f"That is not a saved conversation: {error}.") from error


class Restorer:
    def __init__(self, saved: Saved, parser: Parser, blank: Context, is_logged: Callable[[int], bool]) -> None:
        """`is_logged` tells whether a turn of this log is one of this conversation."""
        self._saved, self._parser, self._blank, self._is_logged = saved, parser, blank, is_logged
        self._read, self._topic = cache(self._meaning), cache(self._topic_at)
        self._referent, self._ranking = cache(self._referent_at), cache(self._ranking_at)

    def states(self) -> list[State]:
        """Raises `InputError`."""
        try:
            return list(map(self._state, self._saved.states))
        except IndexError as error:
            raise InputError("That saved conversation is damaged: it refers to a part that it lacks.") from error

    def _state(self, saved: SavedState) -> State:
        topics, reply = _all(self._topic, saved.topics), Reply(*astuple(saved.reply)) if saved.reply else None
        records = (
            Record(first, _any(self._ranking, taken), self._turn(turn))
            for number, taken, turn in saved.records
            if (first := self._ranking(number))
        )
        return State(
            saved.settings,
            topics,
            _all(self._referent, saved.referents),
            doubt=self._doubt(saved.doubt) if saved.doubt else None,
            times_asked=saved.times_asked,
            said_once=frozenset(saved.said_once),
            messages=saved.messages,
            records=tuple(records),
            read=_any(self._ranking, saved.read),
            unparsed=saved.unparsed,
            taken=_any(self._ranking, saved.taken),
            answer=self._answer(topics, reply),
            reply=reply,
            is_abridged=saved.is_abridged and bool(topics),
            turn=self._turn(saved.turn),
            last_run=ActionRun(saved.last_run[0], _any(self._topic, saved.last_run[1])) if saved.last_run else None,
        )

    def _turn(self, number: int | None) -> int | None:
        return number if number and self._is_logged(number) else None

    def _answer(self, topics: Sequence[Topic], reply: Reply | None) -> Answer | None:
        """As much of the last one as is asked about later. It is worked out again only if its sources are."""
        if not (topic := next((topic for topic in topics if not topic.need), None)):
            return None

        def sources() -> Iterable[Source]:
            outcome = topic.domain.outcome(topic.meaning, self._blank)
            return topic.domain.answer(topic.meaning, outcome, self._blank).sources()

        return Answer("", fields=reply.fields if reply else {}, sources=sources)

    def _domain(self, name: str) -> Domain:
        for domain in self._parser.domains:
            if domain.name == name:
                return domain
        raise InputError(f"That conversation needs the domain {name}, which is not loaded.")

    def _meaning(self, written: Written) -> Any:
        name, text = written
        with suppress(NotationError, ValueError):
            return self._domain(name).read(text, self._blank, UNITS.values()) if name else date.fromisoformat(text)
        return None

    def _topic_at(self, number: int) -> Topic | None:
        saved = self._saved.topics[number]
        if (meaning := self._read(saved.meaning)) is None:
            return None
        return Topic(self._domain(saved.meaning[0]), meaning, saved.need, saved.confidence, saved.opened_by, saved.done)

    def _referent_at(self, number: int) -> Referent | None:
        value, age, is_answer, keys, is_whole, order = astuple(self._saved.referents[number])
        if isinstance(value, dict):
            return Referent(value, age, is_answer, order=order)
        if (meaning := self._read(value)) is None:
            return None
        found = {it.key: it for it in self._blank.finder(self._domain(value[0]).database)(list(keys))} if keys else {}
        listed = tuple(found[key] for key in keys) if len(found) == len(set(keys)) else ()
        return Referent(meaning, age, is_answer, listed, is_whole, order)

    def _ranking_at(self, number: int) -> Ranking | None:
        saved = self._saved.rankings[number]
        context = replace(
            self._blank,
            now=saved.now,
            text=saved.text,
            settings=saved.settings,
            topics=_all(self._topic, saved.topics),
            referents=_all(self._referent, saved.referents),
            unfinished=saved.unfinished,
            asked=saved.asked,
            is_unsettled=saved.is_unsettled,
        )
        bearers = tuple(
            (Run(start, end), tuple(filter(None, map(self._read, some)))) for start, end, some in saved.bearers
        )
        refused = ((self._domain(each[0]), self._read(each)) for each in saved.refused_meanings)
        with suppress(TooComplex, QueryTooLarge):
            with context.querying():
                answers = frozenset((domain, domain.outcome(it, context).key) for domain, it in refused if it)
            message = Message(
                saved.number,
                saved.text,
                saved.tokens,
                context,
                saved.entries,
                Hints(bearers, saved.words),
                tuple((_key(key), option) for key, option in saved.agreed),
                tuple((_key(key), option) for key, option in saved.refused),
                answers,
                saved.questions,
                saved.rephrases,
                saved.is_a_setting,
            )
            ranking = message.ranked(self._parser)
            for each in ranking.readings:
                if (each.domain and (each.domain.name, each.domain.written(each.meaning))) == saved.best:
                    return replace(ranking, best=Rival(each, saved.confidence))
        return None

    def _doubt(self, saved: SavedDoubt) -> Doubt | None:
        """A choice has the options that were shown, in that order, whatever has been learned since."""
        if not (ranking := self._ranking(saved.ranking)):
            return None
        if saved.key is None:
            return Confirm(ranking)
        if isinstance(key := _key(saved.key), Word):
            guesses = move_for(ranking, self._parser)
            options = list(guesses.options) if isinstance(guesses, Choose) and guesses.key == key else []
        else:
            facets = ((each, ranking.message.facets(each)) for each in ranking.readings if each.domain)
            options = [Option(own[key], each) for each, own in facets if key in own]
        by_label = {option.facet.option: option for option in reversed(options)}
        if not (saved.labels and by_label.keys() >= set(saved.labels)):
            return None
        return Choose(ranking, key, saved.question, tuple(by_label[label] for label in saved.labels))


def _all(restore: Callable[[int], T | None], numbers: Iterable[int]) -> tuple[T, ...]:
    return tuple(each for each in map(restore, numbers) if each is not None)


def _any(restore: Callable[[int], T | None], number: int | None) -> T | None:
    return None if number is None else restore(number)


def _key(key: Key) -> FacetKey:
    return key if isinstance(key, str) else Word(key[0]) if len(key) == 1 else Run(key[0], key[1])
