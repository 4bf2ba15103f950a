"""What a database holds, what could be asked of it, and what it lacks."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from assistant import Answer, Token, counted, listing, sentence, walk, words
from assistant import Table as Grid
from domains.database import selection as s
from domains.database.cells import formatter, is_an_amount
from domains.database.naming import singular
from domains.database.paraphrase import Paraphraser
from domains.database.running import Runner
from domains.database.schema import Column, Table
from domains.database.source import Source
from domains.database.variants import plain
from domains.database.wordlist import Wordlist

SECONDS = 1.0  # for all the counts and ranges of one description. What is not found by then is left blank
MAX_SUGGESTIONS = 4
MAX_NAMED = 12  # tables or columns, in one sentence
MAX_BLAMED = 3  # unknown words, or the nearest known ones
MAX_EXAMPLES, LONGEST_EXAMPLE = 3, 30  # of a column's texts, and their letters

_LITTLE = words(
    """
    a an the this that my our your me us i we you it its is are was do does can could would have has got there in of on
    for about with at to from all what which how please hi hello hey ok okay so and now tell show give list see get some
    any kind sort type thing stuff available stored store hold held contain exist look like here inside know name
    data information table column field attribute database db dataset file schema structure overview summary content
    describe explain summarize summarise ask question suggest suggestion example idea try query many 's
    """
)
_OF_EITHER = (
    r"describe|schema|structure|\bask\b|(what|which|list|many)\b.* (columns|fields|attributes)"
    r"|what (is|do you have) (in|inside) .*table|what (\w+ of )?data|what (do you know|information do you)"
)
_OF_A_TABLE = re.compile(rf"{_OF_EITHER}|overview|(about|explain|what is) the table$")
_OF_THE_DATABASE = re.compile(
    rf"{_OF_EITHER}|tables|database|\bdb\b|dataset|overview|suggest|example|ideas"
    r"|(about|summari[sz]e|explain) (the|this) data|^what do (we|i|you) have$"
    r"|what (is|have (we|i|you) got|do (we|i|you) have)( in| inside)? (here|there|this( file)?)$"
)


class Overview(NamedTuple):
    source: Source
    words: Paraphraser
    wordlist: Wordlist
    runner: Runner

    def asked_for(self, tokens: Sequence[Token]) -> Answer | None:
        """A description, if the message asks for one and for nothing else."""
        said = [token.word for token in tokens]
        for table, run in chain(self._tables_in(said), [(None, range(0))]):
            rest = [word for at, word in enumerate(said) if at not in run]
            is_all = all(not _LITTLE.isdisjoint((word, singular(word))) for word in rest)
            # "Tables" or "fields" may be the data's own words, as in a restaurant's or a farm's.
            telling = " ".join(word for word in rest if word in ("describe", "data") or not self._is_named(word))
            if is_all and "all columns" not in telling and (_OF_A_TABLE if table else _OF_THE_DATABASE).search(telling):
                return self._table(table) if table else self._database()
        return None

    def decline(self, tokens: Sequence[Token], text: str) -> str:
        unknown = [tokens[at] for at in self.wordlist.unknown(tokens)][:MAX_BLAMED]
        typed = dict.fromkeys(f"“{text[token.start : token.end]}”" for token in unknown)
        said = [f"I find nothing about {listing(typed, 'or')} here." if typed else "I didn't understand that."]
        near = list(dict.fromkeys(each for token in unknown for each in self.wordlist.nearest(token.word)[:2]))
        said += [f"The nearest that I have: {listing(near[:MAX_BLAMED])}."] if near else []
        table = next((table for table, _ in self._tables_in([token.word for token in tokens])), None)
        if table:
            said.append(f"Of {self.words.nouns.many[table]}, I have the {self._columns(table)}.")
        else:
            said.append(f"This database has {self.tables()}.")
        return " ".join((*said, self._to_try(table, 2))).strip()

    def not_stored(self, selection: s.Selection) -> str:
        """Which of the texts that it tests for are not in their columns, and the nearest that are."""
        said, values = [], self.source.values
        for test in (each for each in walk(selection) if isinstance(each, s.Test) and each.operator in ("=", "!=")):
            column, text = s.column_of(test.subject), test.values[0]
            if column and column.type == "text" and isinstance(text, str) and values.lacks(column, text):
                known = sorted(map(str, column.contents.categories))
                near = [hit.value for hit in values.find(text, may_be_misspelt=True) if hit.column is column]
                near = near or get_close_matches(text, known, MAX_BLAMED, 0.0)
                quoted = list({plain(each): f"“{each}”" for each in near}.values())[:MAX_BLAMED]
                said.append(f"No {self.words.term(column)} is stored as “{text}”.")
                said += [f"The nearest: {listing(quoted)}."] if quoted else []
        return " ".join(said)

    def notes(self) -> list[str]:
        return list(map(sentence, self.source.notes))

    def tables(self) -> str:
        return _some([self.words.nouns.many[table] for table in self._by_weight()]) or "no tables"

    def suggestions(self, table: Table | None = None) -> Iterator[str]:
        """Each table's first question comes before any second one, and tables take turns at the kinds of question."""
        if table:
            return self._questions(table)
        lists = [list(self._questions(each)) for each in self._by_weight()[:MAX_SUGGESTIONS]]
        turned = [some[at % len(some) :] + some[: at % len(some)] for at, some in enumerate(lists)]
        return filter(None, chain.from_iterable(zip_longest(*turned)))

    def _questions(self, table: Table) -> Iterator[str]:
        nouns = self.words.nouns
        many, own = nouns.many[table], [each for each in table.columns if not each.link and each not in table.labels]
        amounts = sorted(
            filter(is_an_amount, own), key=lambda each: (not each.contents.has_fractions, -(each.contents.most or 0))
        )
        kinds = [
            each for each in own if each.type == "text" and each.contents.categories[1:] and not each.contents.is_unique
        ]
        dates = [each for each in own if each.type == "date"]
        has_names = table.labels not in ((), (table.key,))
        for amount in amounts[:1]:
            yield f"top 5 {many} by {nouns.own[amount]}" if has_names else f"average {nouns.own[amount]} of {many}"
        if kinds:
            yield f"number of {many} by {nouns.own[min(kinds, key=lambda it: len(it.contents.categories))]}"
        if dates:
            yield f"{many} per year of {nouns.own[dates[0]]}" if dates[1:] else f"{many} per year"
        for link in [link for link in self.source.schema.links_of[table] if link.parent is table and has_names][:1]:
            yield f"which {nouns.one[table]} has the most {nouns.many[link.child]}"
        yield f"how many {many} are there"

    def _database(self) -> Answer:
        deadline, count = self.runner.clock() + SECONDS, len(self.source.schema.tables)
        rows = [
            (self.words.nouns.many[it], self._count(it, deadline), self._columns(it))
            for it in self.source.schema.tables
        ]
        opening, more = f"{self.source.title} has {counted(count, 'table')}", self._to_try(None, MAX_SUGGESTIONS)
        more += "".join(f' "describe {self.words.nouns.many[it]}" tells more of one.' for it in self._by_weight()[:1])
        more = " ".join((*self.notes(), more))
        listed = "; ".join(f"{name} ({columns})" for name, _, columns in rows)
        grid = Grid(("table", "rows", "columns"), rows)
        return _description(opening, listed, grid, more)

    def _table(self, table: Table) -> Answer:
        deadline, nouns = self.runner.clock() + SECONDS, self.words.nouns
        count = self._count(table, deadline)
        opening = f"The table {table.title}" + f" has {count} row{'s' * (count != '1')}" * bool(count)
        rows = [(nouns.own[column], self._holds(column, deadline)) for column in table.columns]
        children = dict.fromkeys(
            nouns.many[it.child] for it in self.source.schema.links_of[table] if it.parent is table
        )
        more = f"It is referred to by {_some(list(children))}. " * bool(children)
        more += self._to_try(table, MAX_SUGGESTIONS)
        listed, grid = "; ".join(f"{name} ({held})" for name, held in rows), Grid(("column", "holds"), rows)
        return _description(opening, listed, grid, more)

    def _holds(self, column: Column, deadline: float) -> str:
        if column.link:
            return f"refers to {self.words.nouns.many[column.link.parent]}"
        if column is column.table.key:
            return "the key"
        if column.type == "text":
            different = s.Selection((column,), (s.Test("and", column, "present"),), distinct=True)
            rows = self.runner.glance(different, deadline, MAX_EXAMPLES)
            texts = (formatter(column, ())(cell) for (cell,) in rows)
            shown = [text if len(text) < LONGEST_EXAMPLE else f"{text[: LONGEST_EXAMPLE - 3]}..." for text in texts]
            return f"text, such as {', '.join(shown)}" if rows else "text"
        ends = self.runner.glance(s.Selection((s.Aggregated("min", column), s.Aggregated("max", column))), deadline)
        kind = "dates" if column.type == "date" else "numbers"
        if not ends or None in ends[0]:
            return kind
        return f"{kind}, {' to '.join(map(formatter(column, ends[0]), ends[0]))}"

    def _count(self, table: Table, deadline: float) -> str:
        share = min(deadline, self.runner.clock() + SECONDS / 4)  # one large table leaves time for the others
        return "".join(f"{count:,}" for (count,) in self.runner.glance(s.Selection((s.Counted(table),)), share))

    def _columns(self, table: Table) -> str:
        shown = [column for column in table.columns if column is not table.key or column.type == "text"]
        return _some([self.words.nouns.own[column] for column in shown or table.columns])

    def _to_try(self, table: Table | None, count: int) -> str:
        quoted = [f'"{each}"' for each in islice(self.suggestions(table), count)]
        return f"Try {listing(quoted, 'or')}." if quoted else ""

    def _by_weight(self) -> list[Table]:
        """Those that others refer to and that say much of their own come first."""

        def weight(table: Table) -> float:
            own = [each for each in table.columns if not each.link and not each.contents.is_empty]
            return min(len(own), 5) + 2 * sum(link.parent is table for link in self.source.schema.links_of[table])

        return sorted(self.source.schema.tables, key=weight, reverse=True)

    def _tables_in(self, said: list[str]) -> Iterator[tuple[Table, range]]:
        """The longest names first."""
        stems = tuple(map(singular, said))
        for size in range(min(len(said), 8), 0, -1):
            for at in range(len(said) - size + 1):
                named = self.wordlist.named.get(stems[at : at + size], ())
                yield from ((each, range(at, at + size)) for each in named if isinstance(each, Table))

    def _is_named(self, word: str) -> bool:
        return (singular(word),) in self.wordlist.named


def _some(names: list[str]) -> str:
    more = [f"{len(names) - MAX_NAMED} more"] if len(names) > MAX_NAMED + 1 else names[MAX_NAMED:]
    return listing([*names[:MAX_NAMED], *more]) if names else ""


def _description(opening: str, listed: str, grid: Grid, more: str) -> Answer:
    """`listed` says in words what the grid shows on a screen."""
    return Answer(f"{opening}: {listed}. {more}", act="acknowledge", headline=f"{opening}:", table=grid, footnote=more)
