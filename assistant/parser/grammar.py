"""Rules compiled into a trie that the chart can walk."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from assistant.english.words import inflections
from assistant.parser.rules import GrammarError, Rule, expand


class Ending(NamedTuple):
    """A rule that is complete at some node."""

    rule: Rule
    category: str
    positions: tuple[int, ...] | None  # where each matched category goes among the arguments; None if in order
    arguments: int


class Node:
    __slots__ = ("endings", "next")

    def __init__(self) -> None:
        self.next: dict[str, Node] = {}
        self.endings: list[Ending] = []


class Grammar:
    def __init__(self, rules: Iterable[Rule], given: Iterable[str]) -> None:
        """`given` names the categories that come from outside, as annotations."""
        self.rules = list(rules)
        self.root = Node()
        self.categories = {rule.category for rule in self.rules}
        self._known = {f"${category}" for category in (*self.categories, *given)}
        self._made_from: dict[str, list[str]] = {category: [] for category in sorted(self._known)}
        self.uses: set[str] = set()  # the categories that its rules build on
        self._terminals: dict[str, None] = {}
        for rule in self.rules:
            self._add(rule)
        self.order = self._order_categories()
        symbols: dict[str, list[str]] = defaultdict(list)
        for terminal in self._terminals:
            for word in {form for option in terminal.split(",") for form in _forms(option)}:
                symbols[word].append(terminal)
        self.symbols = dict(symbols)  # for each word, the terminals that it matches

    def _add(self, rule: Rule) -> None:
        sequences, arguments = expand(rule)
        category = f"${rule.category}"
        for sequence in sequences:
            node = self.root
            for symbol, position in sequence:
                if position is None:
                    self._terminals[symbol] = None
                elif symbol not in self._known:
                    raise GrammarError(f"{rule.place}: no rule or annotator makes the category {symbol}.")
                else:
                    self.uses.add(symbol)
                node = node.next.get(symbol) or node.next.setdefault(symbol, Node())
            positions = tuple(position for _, position in sequence if position is not None)
            node.endings.append(Ending(rule, category, None if len(positions) == arguments else positions, arguments))
            if len(sequence) == len(positions) == 1:
                self._made_from[category].append(sequence[0][0])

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
