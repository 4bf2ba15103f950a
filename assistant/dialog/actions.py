"""Runs a form's action or its reversal. Nothing else in a conversation has effects outside it."""

from collections import OrderedDict
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from assistant.dialog import events as e
from assistant.domain import SUMMARY, CannotDo, Context, Done, Form, Need, Topic
from assistant.english import replies

MAX_REMEMBERED = 10_000
T = TypeVar("T")


def summary(topic: Topic, context: Context) -> Need:
    """The question to which a plain yes runs the action, or reverses it if it has been run."""
    words = topic.domain.paraphrase(topic.meaning, context)
    if topic.done:
        return Need(SUMMARY, replies.shall_take_back(words), replies.WHY_SUMMARY, is_yes_or_no=True)
    earlier = [each.meaning for each in context.topics if each.done and each.domain is topic.domain]
    question = replies.shall_do(words, is_again=topic.meaning in earlier, is_another=bool(earlier))
    return Need(SUMMARY, question, replies.WHY_SUMMARY, is_yes_or_no=True)


class Performer(NamedTuple):
    conversation: str
    context: Context
    rehearses: bool  # so that the domain's functions are not called

    def perform(self, topic: Topic, runs: int | None = None) -> e.Acted | e.Said:
        """The topic's action, or its reversal if it is done.

        `runs` counts the actions before this yes, and so tells a new yes after a failure from the same one sent again.
        """
        topic, failures = replace(topic, need=None), self.context.resource(_failures)
        if (attempt := (self._key(topic), runs)) in failures:
            return e.Acted(topic, failures[attempt], has_failed=True)
        try:
            done = self._once(topic)
        except CannotDo as refusal:
            return e.Said(replies.joined(str(refusal), replies.NOTHING_HAS_CHANGED), "decline")
        except Exception as error:  # the domain's own code, which may have got part of the way
            if runs is not None:
                _remember(failures, attempt, replies.failed(error))
            return e.Acted(topic, replies.failed(error), has_failed=True)
        return e.Acted(replace(topic, done=None if topic.done else done), done.text or replies.WENT_THROUGH)

    def _once(self, topic: Topic) -> Done:
        """A saved conversation may be restored twice, as when a request is sent again. The result is then repeated."""
        form, is_reversal = topic.domain, topic.done is not None
        assert isinstance(form, Form)
        if self.rehearses:
            return Done(replies.REHEARSED)
        ledger, key = self.context.resource(_ledger), self._key(topic)
        if key not in ledger or ledger[key][0] != is_reversal:
            done = Done(form.reverse(topic.done, self.context)) if topic.done else form.act(topic.meaning, self.context)
            _remember(ledger, key, (is_reversal, done))
        return ledger[key][1]

    def _key(self, topic: Topic) -> object:
        return self.conversation, topic.domain.name, topic.opened_by, topic.domain.written(topic.meaning)


def _remember(ledger: OrderedDict[object, T], key: object, value: T) -> None:
    ledger[key] = value
    if len(ledger) > MAX_REMEMBERED:
        ledger.popitem(last=False)


def _failures(_: Context) -> OrderedDict[object, str]:
    """What was said of each attempt that broke off."""
    return OrderedDict()


def _ledger(_: Context) -> OrderedDict[object, tuple[bool, Done]]:
    """What was last run for each topic: whether it was the reversal, and its result."""
    return OrderedDict()
