"""Random messages: sentences drawn from the grammars, their words in any order, and damaged examples."""

import json
import random
from collections import defaultdict

from assistant.parser.patterns import openings, read_pattern
from tests.support.paths import EXAMPLES

# What the annotators find, by category.
ANNOTATED = {
    "$Name": "France|Texas|Paris|Springfield|Portland|Georgia|Boston|Denver|Europe|the Nile|Everest|JFK|Delta|Tokyo"
    "|the Pacific|Yosemite|Antarctica|Lake Victoria|the euro|Spanish|Vatican City|Fiji|Bostn|the EU",
    "$Demonym": "French|Peruvian|Asian",
    "$Number": "0|1|2|three|7|12|2.5|-4|100|1,000|a million|half|1e9|99999999999999999999999|0.00000000001",
    "$Ordinal": "first|second|3rd|31st|100th|0th|99999999999999999999th",
    "$Unit": "km|miles|feet|square miles|hours|minutes|days|kg|celsius|dollars|people",
    "$Year": "1850|2027|0001|9999",
    "$Day": "today|tomorrow|friday|march 14|the 31st|february 29|yesterday|2199-12-31|in 3000 days|christmas",
    "$DayRange": "march 3 to march 9|friday to monday|may 9 to may 2",
    "$Period": "next week|this weekend|april|next year",
    "$Time": "noon|5pm|2:30 am|midnight|24:00|half past 5",
    "$Hours": "after 5pm|before noon|between 11pm and 2am|at 7|around midnight",
    "$Part": "morning|evening|night",
    "$It": "it|them|that",
    "$Its": "its|their",
    "$There": "there|here",
}
MOVES = (
    "yes|no|1|2|9|the second|none of these|both|skip|why|that is wrong|are you sure|cancel|start over|again|help|thanks"
    "|no, the one in Maine|I mean Paris|what about Peru|and Friday|in miles|the largest|I live in Lyon|zorble"
)
NOISE = [*"\0\x1b\t\n\u202e\ud800()-*/^%$.,?'²½٣ßİ\U0001f30d", "[/b]", "{0}", "=1+1", "'; --", "9" * 120]
DEEPEST = 7


def examples(name):
    """The messages that stand by themselves."""
    lines = (EXAMPLES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [example["text"] for example in map(json.loads, lines) if "text" in example]


def sequences_of(rule):
    """All that a rule accepts."""

    def spelt_out(sequence):
        return [
            (symbol, *tail) if symbol else ()
            for symbol, rest in openings(sequence)
            for tail in (spelt_out(rest) if symbol else [()])
        ]

    return list(filter(None, spelt_out(read_pattern(rule)[0])))


class Babbler:
    def __init__(self, assistant, seed):
        self._chance = random.Random(seed)
        self._words = sorted(assistant.parser.lexicon.words)
        self._examples = [text for name in ("geography", "trips", "arithmetic") for text in examples(name)]
        self._grammars = []
        for grammar in (composer.grammar for composer in assistant.parser.composers.values()):
            self._grammars.append(rules := defaultdict(list))
            for rule in grammar.rules:
                rules[f"${rule.category}"].append(sequences_of(rule))

    def message(self):
        makers = [self.sentence, self.sentence, self.salad, self.damaged, self.example, self.move, self.move]
        return self._chance.choice(makers)()

    def move(self):
        return self._annotated() if self._chance.random() < 0.3 else self._chance.choice(MOVES.split("|"))

    def example(self):
        return self._chance.choice(self._examples)

    def sentence(self):
        rules = self._chance.choice(self._grammars)
        roots = ["$Root"] if "$Root" in rules else ["$Phrase"] * self._chance.randint(1, 6)
        return " ".join(word for root in roots for word in self._derive(rules, root, 0))[:400]

    def salad(self):
        return " ".join(self._word() for _ in range(self._chance.randint(1, 14)))

    def damaged(self):
        words = self.example().split()
        for _ in range(self._chance.randint(1, 3)):
            at = self._chance.randint(0, len(words))
            others = [[], [self._word()], [self._chance.choice(NOISE)], self.example().split()[-4:], words[at:]]
            words[at : at + self._chance.randint(0, 1)] = self._chance.choice(others)
        return " ".join(words)

    def _word(self):
        return self._annotated() if self._chance.random() < 0.3 else self._chance.choice(self._words)

    def _annotated(self, category=None):
        return self._chance.choice(ANNOTATED[category or self._chance.choice(list(ANNOTATED))].split("|"))

    def _derive(self, rules, symbol, depth):
        if len(symbol) == 1 or not symbol.startswith("$"):
            word = self._chance.choice(symbol.split(","))
            return [word.rstrip("*") or word]
        if symbol not in rules or depth > DEEPEST:
            return [self._annotated(symbol if symbol in ANNOTATED else "$Name")]
        # The deeper it is, the more ways are drawn, and the one with the fewest categories is taken.
        drawn = [self._chance.choice(self._chance.choice(rules[symbol])) for _ in range(1 + depth)]
        sequence = min(drawn, key=lambda parts: sum(position is not None for _, position in parts))
        return [word for part, _ in sequence for word in self._derive(rules, part, depth + 1)]
