"""What tables and columns are called in replies. No two are called the same."""

import re
from collections import Counter

from assistant import plural, words
from domains.database.key_names import KEY_WORDS
from domains.database.naming import marks_its_words, shown_words, singular
from domains.database.schema import Column, Schema, Table

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women"}
_UNCOUNTED = words("staff data info information equipment personnel inventory history stock feedback")
_VERBS, _PREPOSITIONS = words("is has was can"), words("on at by to from since until")


class Nouns:
    def __init__(self, schema: Schema) -> None:
        named: list[Table | Column] = [*schema.tables, *schema.columns]
        are_marked = any(marks_its_words(each.title) for each in named)
        shown = {each: shown_words(each.title, are_marked=are_marked) for each in named}
        ones = {table: " ".join((*shown[table][:-1], singular(shown[table][-1]))) for table in schema.tables}
        uses = Counter(ones.values())
        self.one = {table: noun if uses[noun] == 1 else f"{table.title} row" for table, noun in ones.items()}
        self.many = {table: _plural(noun, shown[table]) for table, noun in self.one.items()}
        self.own: dict[Column, str] = {}  # within its table
        for table in schema.tables:
            names = Counter(shown[column] for column in table.columns)
            self.own |= {it: " ".join(shown[it]) if names[shown[it]] == 1 else it.title for it in table.columns}
        self._tables = {*self.one.values(), *self.many.values()}
        self.uses = Counter(self.own.values())

    def column(self, column: Column, subject: Table | None = None) -> str:
        """With its table, unless it is the subject's, or nothing else has its name."""
        name = self.own[column]
        is_enough = column.table is subject or (self.uses[name] == 1 and name not in self._tables)
        name = name if _is_a_noun(name, column) else f"“{name}”"
        return name if is_enough else f"{self.one[column.table]}'s {name}"

    def role(self, key: Column, subject: Table | None = None) -> str:
        """What a foreign key refers to: "manager" for manager_id."""
        name = self.column(key, subject)
        short, _, last = name.rpartition(" ")
        if short and last in KEY_WORDS and not short.endswith("'s") and not self.uses[" ".join(key.words[:-1])]:
            siblings = (each for each in key.table.columns if each.link and each.words[:-1] == key.words[:-1])
            name = short if len(list(siblings)) == 1 else name
        return f"linked {name}" if name in self._tables else name


def _is_a_noun(name: str, column: Column) -> bool:
    """Unlike "is bot", "paid on" and "reimbursed"."""
    said = name.split(" ")
    is_a_clause = len(said) > 1 and (said[0] in _VERBS or said[-1] in _PREPOSITIONS)
    return not (is_a_clause or (column.contents.yes is not None and name.endswith("ed")))


def _plural(noun: str, written: tuple[str, ...]) -> str:
    *others, last = noun.split(" ")
    if last in _UNCOUNTED or not last.isalpha() or len(last) < 3 or re.search("[^e]ed$", last[2:]):
        return noun if last in _UNCOUNTED else f"{noun} rows"
    if singular(written[-1]) == last != written[-1] or (last.endswith("s") and last[-2:] not in ("ss", "us")):
        return " ".join(written)
    return " ".join((*others, _IRREGULAR[last])) if last in _IRREGULAR else plural(noun)
