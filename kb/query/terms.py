"""What all meanings have in common: they are immutable trees that can be walked, rewritten and printed."""

import json
import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, wraps
from itertools import repeat
from operator import is_
from typing import Any, ClassVar, TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from kb.query.things import Thing

T = TypeVar("T")

MAX_REMEMBERED = 100  # meanings, which one message seldom exceeds


class Term:
    """A node of a meaning. Subclass `Record` or `Frame`; a frozen dataclass will do too, but is slower."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]] = ()

    def arguments(self) -> Sequence[Any]:
        return [getattr(self, name) for name in self.__match_args__]

    def written_arguments(self) -> list[str]:
        return list(map(notation, self.arguments()))


class Record(Term, Struct, frozen=True, cache_hash=True):
    """A term that is quick to build, hash and compare, as the parser does with thousands of them."""

    def arguments(self) -> Sequence[Any]:
        return astuple(self)


class Frame(Record, frozen=True):
    """A term with many optional fields, which is written as those of them that are set."""

    first_note: ClassVar[str] = ""  # the fields from this one on are not written, and take no part in equality

    def written_arguments(self) -> list[str]:
        given, unset = zip(self.__struct_fields__, self.meant(), strict=False), defaults_of(type(self))
        return [f"{name}={notation(value)}" for name, value in given if name not in unset or value != unset[name]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frame) and type(other) is type(self) and self.meant() == other.meant()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.meant())

    def meant(self) -> tuple[Any, ...]:
        return astuple(self)[: _fields_meant(type(self))]


@cache
def defaults_of(frame: type[Frame]) -> dict[str, Any]:
    return dict(zip(reversed(frame.__struct_fields__), reversed(frame.__struct_defaults__), strict=False))


@cache
def _fields_meant(frame: type[Frame]) -> int | None:
    return frame.__struct_fields__.index(frame.first_note) if frame.first_note else None


class Symbol:
    """A leaf of a meaning that a domain declared, such as a kind, relation, measure or unit."""

    __slots__ = ()
    name: str


_COLLECTIONS = frozenset({tuple, frozenset})


def remembered(work_out: Callable[[Any], T]) -> Callable[[Any], T]:
    """Keeps the results for the last few meanings, by identity, since equal meanings may differ in their notes."""
    kept: dict[int, tuple[object, T]] = {}

    @wraps(work_out)
    def recall(meaning: object) -> T:
        if (found := kept.get(id(meaning))) is None:
            if len(kept) > MAX_REMEMBERED:
                kept.clear()
            found = kept[id(meaning)] = meaning, work_out(meaning)  # held, so that nothing else takes its id
        return found[1]

    return recall


def walk(meaning: object) -> list[object]:
    """The meaning and everything inside it."""
    return _walked(meaning).copy() if isinstance(meaning, Term) or type(meaning) in _COLLECTIONS else [meaning]


@remembered
def _walked(meaning: object) -> list[object]:
    found, waiting = [], [meaning]
    while waiting:
        found.append(node := waiting.pop())
        if isinstance(node, Term):
            waiting += node.arguments()[::-1]
        elif type(node) in _COLLECTIONS:
            waiting += node  # type: ignore[arg-type]
    return found


def rewrite(meaning: T, change: Callable[[Any], Any]) -> T:
    """The meaning with each outermost node for which `change` gives something replaced by that."""
    if (changed := change(meaning)) is not None:
        return changed  # type: ignore[no-any-return]
    node: Any = meaning
    if not (is_a_term := isinstance(node, Term)) and type(node) not in _COLLECTIONS:
        return meaning
    new = list(map(rewrite, old := node.arguments() if is_a_term else node, repeat(change)))
    if all(map(is_, new, old)):  # the same object has its hash already, and is quick to compare
        return meaning
    return type(node)(*new) if is_a_term else type(node)(new)  # type: ignore[no-any-return]


def substitute(meaning: T, old: object, new: object) -> T:
    return rewrite(meaning, lambda node: new if type(node) is type(old) and node == old else None)


@cache
def head_of(class_name: str) -> str:
    return re.sub("(?<!^)(?=[A-Z])", "_", class_name).lower()


def notation(meaning: object) -> str:
    """The meaning as one line of text. Equal meanings print alike; docs/meanings.md describes the form."""
    match meaning:
        case Thing():
            return f"{json.dumps(meaning.name, ensure_ascii=False)}@{meaning.key}"
        case Symbol():
            return meaning.name
        case Term():
            return f"{head_of(type(meaning).__name__)}({', '.join(meaning.written_arguments())})"
        case frozenset():
            return "{" + ", ".join(sorted(map(notation, meaning))) + "}"
        case tuple():
            return "[" + ", ".join(map(notation, meaning)) + "]"
        case date():
            return meaning.isoformat()
        case float() if meaning.is_integer() and abs(meaning) < 1e15:
            return str(int(meaning))
    return json.dumps(meaning, ensure_ascii=False)
