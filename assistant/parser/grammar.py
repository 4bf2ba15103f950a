"""Rules compiled into a trie that the chart can walk."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from typing import Any

from assistant.english.words import inflections
from assistant.parser.rules import GrammarError, Rule, Sequence, expand

Path = tuple[Sequence, Rule, int]  # symbols, the rule that accepts them, and how many arguments it takes
# A rule that is complete at some node, and where each matched category goes among its arguments; None if in order.
Ending = tuple[Rule, str, tuple[int, ...] | None, int]


class Node:
    """It branches at its first use, since a message visits few of the tens of thousands of nodes."""

    __slots__ = ("_depth", "_paths", "endings", "next")
    next: dict[str, "Node"]
    endings: list[Ending]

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
        self.endings, self.next = endings, {symbol: Node(paths, self._depth + 1) for symbol, paths in branches.items()}
        return object.__getattribute__(self, name)


class Grammar:
    def __init__(self, rules: Iterable[Rule], given: Iterable[str]) -> None:
        """`given` names the categories that come from outside, as annotations."""
        self.rules = list(rules)
        self.categories = {rule.category for rule in self.rules}
        self._known = {f"${category}" for category in (*self.categories, *given)}
        self._made_from: dict[str, list[str]] = {category: [] for category in sorted(self._known)}
        self._parts: dict[str, set[str]] = defaultdict(set)
        self._terminals: dict[str, None] = {}
        self._preceded: set[tuple[str, int | None]] = set()
        self._followed: set[tuple[str, int | None]] = set()
        self.root = Node([path for rule in self.rules for path in self._paths(rule)], 0)
        self.uses = set[str]().union(*self._parts.values())  # the categories that its rules build on
        self.order = self._order_categories()
        # The categories that can only start a whole parse, and those that can only end one.
        self.openers, self.closers = self._never_within(self._preceded), self._never_within(self._followed)
        symbols: dict[str, list[str]] = defaultdict(list)
        for terminal in self._terminals:
            for word in {form for option in terminal.split(",") for form in _forms(option)}:
                symbols[word].append(terminal)
        self.symbols = dict(symbols)  # for each word, the terminals that it matches

    def _paths(self, rule: Rule) -> list[Path]:
        sequences, arguments = expand(rule)
        category = f"${rule.category}"
        for symbol, position in dict.fromkeys(chain.from_iterable(sequences)):
            if position is None:
                self._terminals[symbol] = None
            elif symbol in self._known:
                self._parts[category].add(symbol)
            else:
                raise GrammarError(f"{rule.place}: no rule or annotator makes the category {symbol}.")
        for sequence in sequences if arguments else ():
            if len(sequence) > 1:
                self._preceded.update(sequence[1:])
                self._followed.update(sequence[:-1])
            elif sequence[0][1] is not None:
                self._made_from[category].append(sequence[0][0])
        return [(sequence, rule, arguments) for sequence in sequences]

    def _never_within(self, flanked: set[tuple[str, int | None]]) -> set[str]:
        """The categories that are neither among those symbols nor a part, however deep, of one that is."""
        left = set(self._known)
        waiting = [symbol for symbol, position in flanked if position is not None]
        while waiting:
            if (category := waiting.pop()) in left:
                left.remove(category)
                waiting += self._parts[category]
        return left

    def _order_categories(self) -> dict[str, int]:
        """Within one span, a category is finished before those that are made from it alone."""
        try:
            return {name: rank for rank, name in enumerate(TopologicalSorter(self._made_from).static_order())}
        except CycleError as error:
            cycle = error.args[1]
            place = next(rule.place for rule in self.rules if f"${rule.category}" in cycle)
            raise GrammarError(f"{place}: rules form a cycle, {' → '.join(cycle)}.") from None


def _forms(option: str) -> Iterable[str]:
    return inflections(option[:-1]) if len(option) > 1 and option.endswith("*") else (option,)
