"""Rules compiled into a trie that the chart can walk."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from inspect import CO_VARARGS
from operator import attrgetter
from sys import intern
from threading import Lock
from types import FunctionType
from typing import Any

from msgspec import Struct

from assistant.parser.patterns import Choice, Sequence, Symbol, openings, read_pattern, terminals_in
from assistant.parser.rules import Feature, GrammarError, Rule, first_part

Inflect = Callable[[str], Iterable[str]]  # gives the forms of a word
# What is left of a pattern, the positions of the categories matched so far, its rule and the number of its arguments.
Path = tuple[Sequence, tuple[int, ...], Rule, int]
# A rule that is complete at some node: its category, what makes its meaning of those of the matched categories (None
# if it is the first of them), its features and its name.
Ending = tuple[str, Callable[..., Any] | None, tuple[Feature, ...], str]

_branching = Lock()  # all assistants share some grammars, and each may have its own thread


class Node:
    __slots__ = ("_paths", "endings", "next")
    next: dict[str, "Node"]
    endings: list[Ending]


class _LazyNode(Node):
    """A node that branches at its first use, since a message visits few of the tens of thousands."""

    __slots__ = ()

    def __init__(self, paths: list[Path]) -> None:
        self._paths = paths

    def __getattr__(self, name: str) -> Any:
        with _branching:
            if type(self) is _LazyNode:  # unless another thread has just been here
                self._branch()
        return getattr(self, name)

    def _branch(self) -> None:
        endings: list[Ending] = []
        branches: dict[str, list[Path]] = defaultdict(list)
        for sequence, positions, rule, arguments in self._paths:
            for opening, rest in openings(sequence):
                if opening:
                    symbol, at = opening
                    branches[symbol].append((rest, positions if at is None else (*positions, at), rule, arguments))
                else:
                    build = _builder(rule.meaning, positions, arguments)
                    endings.append((intern(f"${rule.category}"), build, rule.features, rule.name))
        self.endings, self.next = endings, {symbol: _LazyNode(paths) for symbol, paths in branches.items()}
        del self._paths
        self.__class__ = Node  # type: ignore[assignment]  # whose attributes are quicker to read


def _builder(meaning: Callable[..., Any], positions: tuple[int, ...], arguments: int) -> Callable[..., Any] | None:
    """A rule's meaning as a function of the categories that were matched, which are at those positions."""
    if meaning is first_part and positions[:1] == (0,):
        return None
    if len(positions) == arguments:
        return meaning
    places = [positions.index(at) if at in positions else -1 for at in range(arguments)]
    return lambda *parts: meaning(*map((*parts, None).__getitem__, places))


class _Use(Struct, gc=False):
    """A category's place in a pattern, over all that the pattern accepts."""

    category: str
    may_follow: bool
    may_precede: bool
    may_be_alone: bool


class Trie:
    def __init__(self, rules: list[Rule], categories: set[str], inflect: Inflect) -> None:
        """`categories` are all that the rules make or build on. Raises `GrammarError`."""
        self._rules, self._categories = rules, categories
        self._made_from: dict[str, list[str]] = {category: [] for category in sorted(categories)}
        self._uses: dict[str, list[tuple[str, _Use]]] = defaultdict(list)  # what each is part of, and how
        self.root: Node = _LazyNode([self._path(rule) for rule in rules])
        self.order = self._order_categories()
        self.openers = self._only_at(attrgetter("may_follow"))
        self.closers = self._only_at(attrgetter("may_precede"))
        self.terminals: dict[str, list[str]] = {}  # for each word, those that it matches
        for terminal in terminals_in(rules):
            for word in word_forms(terminal.split(","), inflect):
                self.terminals.setdefault(word, []).append(terminal)

    def _path(self, rule: Rule) -> Path:
        sequence, arguments = read_pattern(rule)
        whole = f"${rule.category}"
        for use in _uses_in(sequence) if arguments else ():
            self._uses[use.category].append((whole, use))
            if use.may_be_alone:
                self._made_from[whole].append(use.category)
        if not _takes(rule.meaning, arguments):
            raise GrammarError(f"{rule.place}: the meaning must take one argument for each of {arguments} categories.")
        return sequence, (), rule, arguments

    def _only_at(self, leaves_the_edge: Callable[[_Use], bool]) -> set[str]:
        """The categories that stand nowhere but at one edge of a whole parse."""
        found: set[str] = set()

        def stays_there(category: str) -> bool:
            return all(whole in found and not leaves_the_edge(use) for whole, use in self._uses.get(category, ()))

        while more := set(filter(stays_there, self._categories - found)):
            found |= more
        return found

    def _order_categories(self) -> dict[str, int]:
        """Within one span, a category is finished before those that are made from it alone."""
        try:
            return {name: rank for rank, name in enumerate(TopologicalSorter(self._made_from).static_order())}
        except CycleError as error:
            cycle = error.args[1]
            place = next(rule.place for rule in self._rules if f"${rule.category}" in cycle)
            raise GrammarError(f"{place}: rules form a cycle, {' → '.join(cycle)}.") from None


def _uses_in(sequence: Sequence, follows: bool = False, precedes: bool = False, alone: bool = True) -> Iterator[_Use]:
    needed = [at for at, piece in enumerate(sequence) if not _is_optional(piece)] if alone else []
    for at, piece in enumerate(sequence):
        if isinstance(piece, list) or piece[1] is not None:
            place = follows or at > 0, precedes or at < len(sequence) - 1, alone and needed in ([], [at])
            if isinstance(piece, list):
                for option in piece:
                    yield from _uses_in(option, *place)
            else:
                yield _Use(piece[0], *place)


def _is_optional(piece: Symbol | Choice) -> bool:
    return isinstance(piece, list) and (not piece[-1] or any(all(map(_is_optional, option)) for option in piece))


def _takes(meaning: Callable[..., Any], arguments: int) -> bool:
    """Only plain functions are checked, since `inspect.signature` would slow the start."""
    if not isinstance(meaning, FunctionType):
        return True
    code = meaning.__code__
    least = code.co_argcount - len(meaning.__defaults__ or ())
    return least <= arguments and (arguments <= code.co_argcount or bool(code.co_flags & CO_VARARGS))


def word_forms(words: Iterable[str], inflect: Inflect) -> set[str]:
    """The words of patterns, with each that ends in a star as all its forms."""
    forms: set[str] = set()
    for word in words:
        forms.update(inflect(word[:-1]) if word[-1] == "*" and len(word) > 1 else (word,))
    return forms
