"""Which of a message's words the database has, for declines, definitions and completion."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant import FUNCTION_WORDS, Token, common_words
from domains.database import selection as s
from domains.database.naming import letters_and_digits, singular
from domains.database.nouns import Nouns
from domains.database.running import Runner
from domains.database.schema import Column, Schema, Table, stems
from domains.database.values import ASKING, Values

MAX_NAME_WORDS = 4
MAX_COMPLETIONS = 12
FEWEST_LETTERS = 2
COMPLETION_SECONDS = 0.3
LONGEST_VALUE = 40  # letters, on average, in a column whose values are completed


class Wordlist:
    def __init__(self, schema: Schema, values: Values, nouns: Nouns, runner: Runner) -> None:
        self._schema, self._values, self._nouns, self._runner = schema, values, nouns, runner
        self.named: dict[tuple[str, ...], list[Table | Column]] = {}  # by the stems of the whole name
        self._by_word: dict[str, list[Table | Column]] = {}
        everything: list[Table | Column] = [*schema.tables, *schema.columns]
        for each in everything:
            spelt = tuple(map(singular, letters_and_digits(each.title)))
            for name in dict.fromkeys((stems(each), spelt)):
                self.named.setdefault(name, []).append(each)
            for word in dict.fromkeys((*stems(each), *spelt)):
                self._by_word.setdefault(word, []).append(each)

    def owns(self, word: str) -> bool:
        return singular(word) in self._by_word

    def names(self, tokens: Sequence[Token]) -> list[range]:
        """The runs of words that are the whole name of a table or a column, or a whole value."""
        said = [token.word for token in tokens]
        runs = [range(at, at + size) for size in range(1, MAX_NAME_WORDS + 1) for at in range(len(said) - size + 1)]
        runs = [run for run in runs if not FUNCTION_WORDS.issuperset(said[run.start : run.stop])]
        self._values.look_up([" ".join(said[run.start : run.stop]) for run in runs])
        return [run for run in runs if self._is_a_name(said[run.start : run.stop])]

    def unknown(self, tokens: Sequence[Token]) -> list[int]:
        named = {at for run in self.names(tokens) for at in run}
        left = ((at, word) for at, (word, *_) in enumerate(tokens) if at not in named and word.isalpha())
        return [
            at
            for at, word in left
            if ASKING.isdisjoint((word, singular(word))) and not self.owns(word) and not self._values.find(word)
        ]

    def nearest(self, word: str) -> list[str]:
        """The names and values that are spelt much like it, then the names that have a word of like meaning."""
        stem, topics = singular(word), common_words().topics
        edits = (len(stem) > 3) + (len(stem) > 7)
        spelt = [
            each for each, *_ in process.extract(stem, list(self._by_word), scorer=OSA.distance, score_cutoff=edits)
        ]
        akin = [each for each in self._by_word if stem in topics and topics.get(each) == topics[stem]]
        values = [f"“{hit.value}”" for hit in self._values.find(word, may_be_misspelt=True)]
        misspelt, related = ([self._noun(self._by_word[each][0]) for each in some] for some in (spelt, akin))
        return list(dict.fromkeys((*misspelt, *values, *related)))

    def completions(self, typed: str) -> Iterator[tuple[str, int, str]]:
        """From the longest run of last words that starts anything, so that "earl gr" is not completed as "gr"."""
        deadline = self._runner.clock() + COMPLETION_SECONDS
        for word in list(re.finditer(r"\w[\w.'-]*", typed))[-MAX_NAME_WORDS:]:
            if len(begun := typed[word.start() :]) >= FEWEST_LETTERS:
                found = dict(self._values_from(begun, deadline)) | dict(self._names_from(begun.lower()))
                if found:
                    yield from ((text, len(begun), what) for text, what in sorted(found.items())[:MAX_COMPLETIONS])
                    return

    def _is_a_name(self, said: list[str]) -> bool:
        is_a_value = any(hit.how != "part" for hit in self._values.find(" ".join(said)))
        return is_a_value or tuple(map(singular, said)) in self.named

    def _noun(self, named: Table | Column) -> str:
        return self._nouns.many[named] if isinstance(named, Table) else f"the {self._nouns.column(named)}"

    def _names_from(self, begun: str) -> Iterator[tuple[str, str]]:
        """In words, or as the notation spells them if that is how they were begun."""
        for column in self._schema.columns:
            name = column.name if "." in begun else column.name.partition(".")[2] if "_" in begun else ""
            if (name := name or self._nouns.own[column]).lower().startswith(begun):
                is_shared = self._nouns.uses[self._nouns.own[column]] > 1 and "." not in begun
                yield name, "column" if is_shared else f"column of {self._nouns.many[column.table]}"
        for table in self._schema.tables:
            if (name := table.name if "_" in begun else self._nouns.many[table]).lower().startswith(begun):
                yield name, "table"

    def _values_from(self, begun: str, deadline: float) -> Iterator[tuple[str, str]]:
        for column in self._schema.columns:
            if column.type == "text" and column.contents.length < LONGEST_VALUE and not column.link:
                test = s.Test("and", column, "starts", (begun,))
                rows = self._runner.glance(s.Selection((column,), (test,), distinct=True), deadline, MAX_COMPLETIONS)
                yield from ((str(value), self._nouns.column(column)) for (value,) in rows)
