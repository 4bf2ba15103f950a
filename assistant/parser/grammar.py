"""A set of rules, with the words and categories that they use."""

from collections.abc import Container, Iterable
from functools import cached_property

from assistant.parser.patterns import is_a_category, names_in
from assistant.parser.rules import GrammarError, Rule
from assistant.parser.trie import Inflect, Trie, word_forms


class Grammar:
    def __init__(self, rules: Iterable[Rule], given: Iterable[str], inflect: Inflect) -> None:
        """`given` names the categories that come from outside, as annotations."""
        self.rules, self._inflect = list(rules), inflect
        self._categories = {f"${category}" for category in {*given, *[rule.category for rule in self.rules]}}
        names = names_in(self.rules)
        self.uses = set(filter(is_a_category, names))  # the categories that its rules build on
        self.words = frozenset(word_forms(names - self.uses, inflect))
        for unknown in sorted(self.uses - self._categories):
            place = next(rule.place for rule in self.rules if unknown in names_in([rule]))
            raise GrammarError(f"{place}: no rule or annotator makes the category {unknown}.")

    @cached_property
    def trie(self) -> Trie:
        """Compiled at its first use, since most messages need few of the grammars. Raises `GrammarError`."""
        return Trie(self.rules, self._categories, self._inflect)

    def check(self) -> None:
        """Raises `GrammarError` now for any mistake in the rules."""
        _ = self.trie

    def may_open(self, words: Iterable[str], only_whole: Container[str] = ()) -> bool:
        """False where it is plain, without a chart, that no rule matches from the first word on.

        The rules that are named in `only_whole` count only if they take in all the words.
        """
        nodes = [self.trie.root]
        for word in words:
            symbols = self.trie.terminals.get(word, ())
            if not (nodes := [node.next[symbol] for node in nodes for symbol in symbols if symbol in node.next]):
                return False
            for node in nodes:
                if not self.uses.isdisjoint(node.next) or any(name not in only_whole for *_, name in node.endings):
                    return True
        return True
