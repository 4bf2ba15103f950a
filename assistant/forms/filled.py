"""The meanings of a form that is declared by its slots."""

from typing import Any, ClassVar, NamedTuple

from kb.query.terms import Frame, Record


class RuledOut(NamedTuple):
    """A value that a slot is not to have, as in "not on Friday"."""

    value: Any


class Heard(Record, frozen=True):
    """What one message says."""

    is_request: bool  # and not an edit of one
    values: tuple[tuple[str, Any, str], ...]  # a slot, its value as parsed, and the words for it. None empties it


class Filled(Frame, frozen=True):
    """A form as it now stands."""

    first_note: ClassVar[str] = "said"

    form: str
    slots: tuple[tuple[str, Any], ...] = ()  # in the order of the declaration
    faults: tuple[tuple[str, str], ...] = ()  # slots whose values were refused, each with the reason

    said: tuple[tuple[str, str], ...] = ()  # the words that gave each value
    changed: tuple[str, ...] = ()  # by the last message
    continues: bool = False  # an earlier message began it
