"""Settles the foreign keys: the declared ones that hold, and those that names and values show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from domains.database.findings import Reference, place_of
from domains.database.key_names import (
    ANCESTORS,
    COMMONPLACE,
    KEY_WORDS,
    NAME_WORDS,
    PEOPLE,
    ROLES,
    STAFF,
    STAFF_ROLES,
    SUPERIORS,
    identifier_of,
    is_a_figure,
    is_a_superior,
    is_key_like,
    is_named_after,
    is_own,
    may_refer,
    names_for,
)
from domains.database.overlap import Columns, Overlaps
from domains.database.schema import Column, Table, stems
from domains.database.survey import Survey
from kb.query.reflection import Schema as Declared

CONTAINED = 0.7  # the share of a column's values that the column it refers to must hold, where their names agree
SURELY_CONTAINED = 0.95  # and where they do not
MAX_BLIND_TRIES = 300  # pairs of columns whose values are compared though their names differ
MAX_NAMESAKES = 5  # columns of other tables that one is tried against by its name
FEWEST_VALUES, FEWEST_TEXTS = 5, 3  # that must be shared, where no name is evidence
LEAST_CODE = 100  # keys that start lower just count the rows, as those of any table may


class _Link(NamedTuple):
    columns: Columns
    referred: Columns


class _Links:
    """Those found so far, each with whether it is declared."""

    def __init__(self) -> None:
        self.all: dict[_Link, bool] = {}
        self._from: defaultdict[Table, list[_Link]] = defaultdict(list)

    def add(self, columns: Columns, referred: Columns, *, is_declared: bool = False) -> None:
        if (link := _Link(columns, referred)) not in self.all:
            self._from[columns[0].table].append(link)
        self.all[link] = is_declared

    def remove(self, link: _Link) -> None:
        del self.all[link]
        self._from[link.columns[0].table].remove(link)

    def parent_of(self, column: Column) -> Column | None:
        return next((link.referred[0] for link in self._from[column.table] if link.columns == (column,)), None)

    def between(self, child: Table, parent: Table) -> list[_Link]:
        return [link for link in self._from[child] if link.referred[0].table is parent]


class Linker:
    def __init__(self, tables: Sequence[Table], declared: Declared, survey: Survey, overlaps: Overlaps) -> None:
        self._tables, self._declared, self._survey = tables, declared, survey
        self._columns = {place_of(column): column for table in tables for column in table.columns}
        self._links, self._overlap = _Links(), overlaps
        self._identifiers = [key for table in tables if (key := identifier_of(table))]
        self._parents: dict[str, list[Column]] = defaultdict(list)  # by what a column that refers to them may be called
        for column in sorted(filter(self._may_be_referred_to, self._columns.values()), key=self._unlikeliness):
            for name in dict.fromkeys(names_for(column)):
                self._parents[name].append(column)
        self._of_people = [table for table in tables if stems(table)[-1] in STAFF | PEOPLE]
        self._tries = 0

    def references(self) -> list[Reference]:
        self._take_declared()
        self._infer_composites()
        for infer in (self._by_name, self._by_role, self._by_values):
            taken = {columns[0] for columns, _ in self._links.all if len(columns) == 1}
            for column in self._columns.values():
                if column not in taken and not is_a_figure(column) and (parent := infer(column)):
                    self._links.add((column,), (parent,))
        self._join_the_isolated()
        uses = Counter(column for columns, _ in self._links.all for column in columns)
        found = []
        for (columns, referred), is_declared in self._links.all.items():
            pairs = sorted(zip(columns, referred, strict=True), key=lambda it: (uses[it[0]], not is_key_like(it[0])))
            ours, theirs = (tuple(pair[at].title for pair in pairs) for at in (0, 1))
            found.append(Reference(columns[0].table.title, ours, referred[0].table.title, theirs, is_declared))
        return sorted(found, key=lambda each: len(each.columns))

    # What is declared

    def _take_declared(self) -> None:
        surveyed = self._survey.findings.tables
        for key in self._declared.foreign_keys:
            if key.table not in surveyed or key.parent not in surveyed:
                continue
            columns = self._at(key.table, key.columns)
            referred = self._at(key.parent, key.referred or self._declared.primary_keys.get(key.parent, ()))
            if not key.referred and not (len(referred) == len(columns) and self._holds(referred, columns)):
                continue
            if len(columns) == 1 and not self._survey.store.enforces_types:
                columns, referred = self._mended(*columns, *referred)
            if columns != referred and not (len(columns) == 1 and self._links.parent_of(*columns)):
                self._links.add(columns, referred, is_declared=True)

    def _mended(self, column: Column, referred: Column) -> tuple[Columns, Columns]:
        """SQLite enforces no key unless it is told to, so a slip in one goes unnoticed."""
        rival = next((each for each in self._namesakes(column) if is_named_after(column, each.table)), None)
        if rival and referred not in self._namesakes(column) and stems(column) != stems(referred):
            is_odd = referred.table is column.table or not self._holds((referred,), (column,))
            if is_odd and not is_a_superior(column) and self._holds((rival,), (column,)):
                return (column,), (rival,)
        if column is column.table.key and not self._survey[place_of(referred)].is_distinct:
            return (referred,), (column,)
        return (column,), (referred,)

    # What is inferred

    def _infer_composites(self) -> None:
        """A table that has all the columns of another's primary key refers to it by them together."""
        named = {table: {stems(column): column for column in table.columns} for table in self._tables}
        for parent in self._tables:
            key = self._at(parent.title, self._declared.primary_keys.get(parent.title, ()))
            for child in self._tables if len(key) > 1 else ():
                columns = tuple(column for each in key if (column := named[child].get(stems(each))))
                if child is parent or len(columns) < len(key):
                    continue
                between = self._links.between(child, parent) + self._links.between(parent, child)
                lone = (link for link in between if len(link.columns) == 1)
                halves = [link for link in lone if link.columns[0] in columns and link.referred[0] in key]
                # Two tables that pair the same things, such as ratings and purchases, are not parent and child.
                is_its_own = any(not self._namesakes(each) and not self._links.parent_of(each) for each in key)
                is_alike = {each.title for each in columns} == {*self._declared.primary_keys.get(child.title, ())}
                is_dated = any(each.type == "date" or not COMMONPLACE.isdisjoint(stems(each)) for each in key)
                is_likely = bool(halves) or (is_its_own and not is_dated and not is_alike)
                if is_likely and len(halves) == len(between) and self._holds(key, columns, SURELY_CONTAINED):
                    for link in halves:
                        self._links.remove(link)
                    self._links.add(columns, key, is_declared=bool(halves))

    def _by_name(self, column: Column) -> Column | None:
        table, links = column.table, self._links
        if column is table.key and is_named_after(column, table):
            return None
        for other in self._namesakes(column):
            is_its_key = other is other.table.key
            if links.between(other.table, table) or (links.parent_of(other) and not is_its_key):
                continue
            if links.between(table, other.table) and not (is_its_key or is_named_after(column, other.table)):
                continue
            if self._is_in_a_composite(column, other.table) or (column.contents.is_empty and not is_its_key):
                continue
            if is_named_after(column, column.table) and column.contents.is_unique and not is_own(other):
                continue  # the other refers to this one
            if self._holds((other,), (column,)):
                return other
        return None

    def _by_role(self, column: Column) -> Column | None:
        words, table = set(stems(column)), column.table
        if column is identifier_of(table) or column.contents.is_empty or not may_refer(column):
            return None
        kinds = STAFF if words & STAFF_ROLES else PEOPLE if words & ROLES else frozenset()
        options = [each for each in self._of_people if stems(each)[-1] in kinds] or (self._of_people if kinds else [])
        names_its_table = is_key_like(column) and stems(column)[-1 - len(stems(table)) : -1] == stems(table)
        if words & ANCESTORS or (words & SUPERIORS and (table in options or not options)):
            options = [table]
        elif names_its_table and len(stems(column)) > len(stems(table)) + 1 and not column.contents.is_unique:
            options = [table]  # as in related_product_id
        candidates = filter(None, map(identifier_of, options))
        keys = [key for key in candidates if self._holds((key,), (column,), SURELY_CONTAINED)]
        return keys[0] if len(keys) == 1 else None

    def _by_values(self, column: Column) -> Column | None:
        """Codes, or numbers that do not just count from 1, which only one table has as its key."""
        is_a_plain_number = column.type == "number" and not is_key_like(column)
        if column.contents.is_empty or column is identifier_of(column.table) or is_a_plain_number:
            return None
        found, fewest = [], FEWEST_TEXTS if column.type == "text" else FEWEST_VALUES
        for key in self._identifiers if self._tries < MAX_BLIND_TRIES else ():
            if not _may_hold(key, column) or self._links.between(key.table, column.table) or self._links.parent_of(key):
                continue
            if self._tries < MAX_BLIND_TRIES:
                self._tries += 1
                share, count = self._overlap((column,), (key,))
                found += [key] * (share >= SURELY_CONTAINED and count >= fewest)
        return found[0] if len(found) == 1 else None

    def _join_the_isolated(self) -> None:
        """Tables that nothing else joins, by a column of one name and much the same values, though both repeat them."""
        group = {table: {table} for table in self._tables}

        def join(one: Table, other: Table) -> None:
            smaller, larger = sorted((group[one], group[other]), key=len)
            larger |= smaller
            group.update(dict.fromkeys(smaller if smaller is not larger else (), larger))

        for columns, referred in self._links.all:
            join(columns[0].table, referred[0].table)
        first: dict[tuple[str, ...], Column] = {}
        for column in self._columns.values():
            words = stems(column)
            is_telling = COMMONPLACE.isdisjoint(words) and not set(words) <= KEY_WORDS | NAME_WORDS
            if not is_telling or is_a_figure(column) or column.contents.is_empty or self._links.parent_of(column):
                continue
            other = first.setdefault(words, column)
            is_a_label = is_key_like(column) or len(self._tables) == 2
            if is_a_label and other.table not in group[column.table] and self._tries < MAX_BLIND_TRIES:
                self._tries += 1
                (share, count), (back, _) = self._overlap((column,), (other,)), self._overlap((other,), (column,))
                are_alike = min(share, back) >= CONTAINED and (is_key_like(column) or max(share, back) == 1)
                if are_alike and count >= FEWEST_VALUES:
                    child, parent = sorted((column, other), key=lambda it: self._survey[place_of(it)].is_distinct)
                    self._links.add((child,), (parent,))
                    join(column.table, other.table)

    # Evidence

    def _at(self, table: str, columns: Sequence[str]) -> Columns:
        return tuple(self._columns[table, column] for column in columns)

    def _holds(self, referred: Columns, columns: Columns, share: float = CONTAINED) -> bool:
        pairs = zip(columns, referred, strict=True)
        is_alike = all(one.type == other.type or one.contents.is_empty or other.type == "text" for one, other in pairs)
        return is_alike and self._overlap(columns, referred).share >= share

    def _may_be_referred_to(self, column: Column) -> bool:
        """A city, or a part of a composite key, may be unique by chance."""
        key = self._declared.primary_keys.get(column.table.title, ())
        is_shared = (len(key) > 1 and column.title in key) or stems(column)[-1] in COMMONPLACE
        is_by_chance = is_shared and column is not column.table.key and not is_own(column)
        return (column is column.table.key or column.contents.is_unique) and not (is_by_chance or is_a_figure(column))

    def _namesakes(self, column: Column) -> list[Column]:
        """The columns of other tables that its name may refer to, the likeliest first."""
        words = stems(column)
        named = (each for at in range(len(words)) for each in self._parents.get(" ".join(words[at:]), ()))
        return list(islice((each for each in named if each.table is not column.table), MAX_NAMESAKES))

    def _unlikeliness(self, parent: Column) -> tuple[bool, bool, int, int]:
        table = parent.table
        return not is_own(parent), parent is not table.key, len(table.words), -self._survey.findings.sizes[table.title]

    def _is_in_a_composite(self, column: Column, parent: Table) -> bool:
        return any(column in link.columns for link in self._links.between(column.table, parent))


def _may_hold(key: Column, column: Column) -> bool:
    """By the range of their numbers, or the length of their texts."""
    ours, theirs = column.contents, key.contents
    if key.table is column.table or theirs.type != ours.type:
        return False
    if ours.type == "number":
        return LEAST_CODE <= (theirs.least or 0) <= (ours.least or 0) and (ours.most or 0) <= (theirs.most or 0)
    return theirs.length > 1 and abs(ours.length - theirs.length) <= theirs.length / 4
