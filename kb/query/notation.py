"""Reads back what `kb.query.terms.notation` prints. docs/meanings.md describes the form."""

import json
import math
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from kb.query.catalog import Relation
from kb.query.terms import Frame, Record, Symbol, Term, head_of
from kb.query.things import Thing

MAX_DEPTH = 100

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(
    rf"""\s*(?:
      {_STRING}@(?P<thing>[^\s,()\[\]{{}}]+)
    | (?P<date>\d{{4}}-\d\d-\d\d)
    | (?P<constant>{_STRING} | -?\d+(?:\.\d+)?(?:[eE][-+]?\d+)? | (?:true|false|null)\b)
    | (?P<head>\w+)\( | (?P<field>\w+)\s*= | (?P<symbol>~?\w+(?:\.\w+)*)
    | (?P<mark>[,)\[\]{{}}]) | (?P<end>\Z)
    )""",
    re.VERBOSE,
)


class NotationError(Exception):
    """The text is not a meaning. The message says at which character."""


def read_notation(text: str, symbols: Collection[Symbol], find_things: Callable[[list[str]], Sequence[Thing]]) -> Any:
    """A thing is found by its key. Where symbols share a name, the type of the field that holds one decides."""
    reader = _Reader(text, symbols, find_things)
    meaning = reader.value(Any, 0)
    if reader.next().lastgroup != "end":
        raise reader.fault("expected the end")
    return meaning


class _Reader:
    def __init__(
        self, text: str, symbols: Collection[Symbol], find_things: Callable[[list[str]], Sequence[Thing]]
    ) -> None:
        self._text, self._find_things = text, find_things
        self._symbols = {*symbols, *(symbol.inverse for symbol in symbols if isinstance(symbol, Relation))}
        self._terms = {head_of(term.__name__): term for term in _terms_under(Term) if term not in (Frame, Record)}
        self._start = self._position = 0

    def fault(self, cause: str) -> NotationError:
        return NotationError(f"At character {self._start + 1}: {cause}.")

    def peek(self) -> re.Match[str]:
        self._start = self._position
        if (token := _TOKEN.match(self._text, self._position)) is None:
            raise self.fault("this is not part of the notation")
        self._start = token.end() - len(token[0].lstrip())
        return token

    def next(self) -> re.Match[str]:
        self._position = (token := self.peek()).end()
        return token

    def value(self, wanted: Any, depth: int) -> Any:
        token = self.next()
        if depth > MAX_DEPTH:
            raise self.fault(f"nested more than {MAX_DEPTH} deep")
        try:
            value = self._begun_by(token, wanted, depth + 1)
        except (ValueError, TypeError) as error:
            raise self.fault(str(error)) from error
        if not _fits(value, wanted):
            raise self.fault("this does not fit here")
        return value

    def _begun_by(self, token: re.Match[str], wanted: Any, depth: int) -> Any:
        if key := token["thing"]:
            if not (things := self._find_things([key])):
                raise self.fault(f"there is no thing with the id {key}")
            return things[0]
        if token["date"]:
            return date.fromisoformat(token["date"])
        if token["constant"]:
            if (constant := json.loads(token["constant"])) in (math.inf, -math.inf):
                raise self.fault("this number is too large")
            return constant
        if name := token["symbol"]:
            bearers = [symbol for symbol in self._symbols if symbol.name == name and _fits(symbol, wanted)]
            if not bearers:
                raise self.fault(f"there is no symbol {name} that fits here")
            return min(bearers, key=lambda symbol: type(symbol).__name__)  # where any would do, a Kind
        if token["head"]:
            return self._term(token["head"], depth)
        if token["mark"] == "{":
            inner = next((get_args(each)[0] for each in _options(wanted) if get_origin(each) is frozenset), Any)
            return frozenset(self.value(inner, depth) for _ in self._items("}"))
        if token["mark"] == "[":
            inner = next((get_args(each)[0] for each in _options(wanted) if get_args(each)[1:] == (...,)), Any)
            items = tuple(self.value(inner, depth) for _ in self._items("]"))
            named = next((each for each in _options(wanted) if hasattr(each, "_fields")), None)
            return named(*items) if named else items
        raise self.fault("expected a value")

    def _term(self, head: str, depth: int) -> Term:
        if (term := self._terms.get(head)) is None:
            raise self.fault(f"there is no term {head}")
        types, given = get_type_hints(term), {}
        for position in self._items(")"):
            name = (
                self.next()["field"] if self.peek()["field"] else "".join(term.__match_args__[position : position + 1])
            )
            if name not in term.__match_args__ or name in given:
                raise self.fault(f"{head} takes {', '.join(term.__match_args__) or 'nothing'}")
            given[name] = self.value(types[name], depth)
        return term(**given)

    def _items(self, closer: str) -> Iterator[int]:
        """Pauses before each item of a list, for the caller to read it."""
        count = 0
        while self.peek()["mark"] != closer:
            if count and self.next()["mark"] != ",":
                raise self.fault(f"expected a comma or {closer}")
            yield count
            count += 1
        self.next()


def _terms_under(base: type[Term]) -> Iterator[type[Term]]:
    """A dataclass with slots leaves its first version behind, which its module no longer holds."""
    for term in base.__subclasses__():
        if getattr(sys.modules.get(term.__module__), term.__name__, None) is term:
            yield term
            yield from _terms_under(term)


def _options(wanted: Any) -> tuple[Any, ...]:
    return get_args(wanted) if get_origin(wanted) in (Union, UnionType) else (wanted,)


def _fits(value: object, wanted: Any) -> bool:
    def fits(option: Any) -> bool:
        if get_origin(option) is Literal:
            return value in get_args(option)
        return option is Any or isinstance(value, (int, float) if option is float else get_origin(option) or option)

    return any(map(fits, _options(wanted)))
