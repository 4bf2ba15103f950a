"""Rules compiled into a trie that the chart can walk."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from inspect import CO_VARARGS
from types import FunctionType
from typing import Any

from assistant.parser.rules import GrammarError, Rule, Sequence, expand

Inflect = Callable[[str], Iterable[str]]  # gives the forms of a word
Path = tuple[Sequence, Rule, int]  # symbols, the rule that accepts them, and how many arguments it takes
# A rule that is complete at some node, and where each matched category goes among its arguments; None if in order.
Ending = tuple[Rule, str, tuple[int, ...] | None, int]


class Node:
    __slots__ = ("_depth", "_paths", "endings", "next")
    next: dict[str, "Node"]
    endings: list[Ending]


class _Bud(Node):
    """A node that branches at its first use, since a message visits few of the tens of thousands."""

    __slots__ = ()

    def __init__(self, paths: list[Path], depth: int) -> None:
        self._paths, self._depth = paths, depth

    def __getattr__(self, name: str) -> Any:
        endings: list[Ending] = []
        branches: dict[str, list[Path]] = defaultdict(list)
        for path in self._paths:
            sequence, rule, arguments = path
            if len(sequence) > self._depth:
                branches[sequence[self._depth][0]].append(path)
            else:
                positions = tuple(position for _, position in sequence if position is not None)
                endings.append(
                    (rule, f"${rule.category}", None if len(positions) == arguments else positions, arguments)
                )
        self.endings, self.next = endings, {symbol: _Bud(paths, self._depth + 1) for symbol, paths in branches.items()}
        self.__class__ = Node  # type: ignore[assignment]  # whose attributes are quicker to read
        return getattr(self, name)


class Grammar:
    def __init__(self, rules: Iterable[Rule], given: Iterable[str], inflect: Inflect) -> None:
        """`given` names the categories that come from outside, as annotations."""
        self.rules = list(rules)
        self.categories = {rule.category for rule in self.rules}
        self._known = {f"${category}" for category in (*self.categories, *given)}
        self._made_from: dict[str, list[str]] = {category: [] for category in sorted(self._known)}
        self._terminals: dict[str, None] = {}
        self._uses: dict[str, list[tuple[str, list[Sequence]]]] = defaultdict(list)  # what each is part of, and how
        self.root: Node = _Bud([path for rule in self.rules for path in self._paths(rule)], 0)
        self.uses = set(self._uses)  # the categories that its rules build on
        self.order = self._order_categories()
        self.openers, self.closers = self._only_at(0), self._only_at(-1)
        symbols: dict[str, list[str]] = defaultdict(list)
        for terminal in self._terminals:
            for word in {form for option in terminal.split(",") for form in _forms(option, inflect)}:
                symbols[word].append(terminal)
        self.symbols = dict(symbols)  # for each word, the terminals that it matches

    def may_open(self, words: Iterable[str]) -> bool:
        """False where it is plain, without a chart, that no rule matches from the first word on."""
        nodes = [self.root]
        for word in words:
            symbols = self.symbols.get(word, ())
            if not (nodes := [node.next[symbol] for node in nodes for symbol in symbols if symbol in node.next]):
                return False
            if any(node.endings or not self.uses.isdisjoint(node.next) for node in nodes):
                break
        return True

    def _paths(self, rule: Rule) -> list[Path]:
        sequences, arguments, symbols = expand(rule)
        category = f"${rule.category}"
        for symbol, position in symbols:
            if position is None:
                self._terminals[symbol] = None
                continue
            if symbol not in self._known:
                raise GrammarError(f"{rule.place}: no rule or annotator makes the category {symbol}.")
            self._uses[symbol].append((category, sequences))
            if ((symbol, position),) in sequences:
                self._made_from[category].append(symbol)
        if not _takes(rule.meaning, arguments):
            raise GrammarError(f"{rule.place}: the meaning must take one argument for each of {arguments} categories.")
        return [(sequence, rule, arguments) for sequence in sequences]

    def _only_at(self, edge: int) -> set[str]:
        """The categories that stand nowhere but at the start (0) or the end (-1) of a whole parse."""
        found: set[str] = set()

        def stays_there(category: str) -> bool:
            uses = self._uses.get(category, ())
            return all(whole in found for whole, _ in uses) and not any(
                symbol == category
                for _, sequences in uses
                for sequence in sequences
                for symbol, _ in (sequence[:-1] if edge else sequence[1:])
            )

        while more := set(filter(stays_there, self._known - found)):
            found |= more
        return found

    def _order_categories(self) -> dict[str, int]:
        """Within one span, a category is finished before those that are made from it alone."""
        try:
            return {name: rank for rank, name in enumerate(TopologicalSorter(self._made_from).static_order())}
        except CycleError as error:
            cycle = error.args[1]
            place = next(rule.place for rule in self.rules if f"${rule.category}" in cycle)
            raise GrammarError(f"{place}: rules form a cycle, {' → '.join(cycle)}.") from None


def _takes(meaning: Callable[..., Any], arguments: int) -> bool:
    """Only plain functions are checked, since `inspect.signature` would slow the start."""
    if not isinstance(meaning, FunctionType):
        return True
    code = meaning.__code__
    least = code.co_argcount - len(meaning.__defaults__ or ())
    return least <= arguments and (arguments <= code.co_argcount or bool(code.co_flags & CO_VARARGS))


def _forms(option: str, inflect: Inflect) -> Iterable[str]:
    return inflect(option[:-1]) if len(option) > 1 and option.endswith("*") else (option,)
