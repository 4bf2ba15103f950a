"""Lets no statement rest on a finding that has not been checked against the database as it now is."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from domains.database.findings import Finding, Place, place_of
from domains.database.survey import LARGE, Survey
from domains.database.symbols import Symbols, declares_alike
from domains.database.variants import Variants, folded
from kb.errors import KnowledgeBaseError
from kb.query import algebra as a
from kb.query.catalog import Measure, Relation, Rows
from kb.query.data import Dataset
from kb.query.database import Database, Opened
from kb.query.directory import Directory
from kb.query.plan import TRUE, Expr, Select, op
from kb.query.reports import columns_of, type_of
from kb.query.store import Source
from kb.query.terms import walk
from kb.query.translator import Subject, Translator

QUESTION_SECONDS = 30.0


class Watched(Database):
    def __init__(self, where: Path | str, credit: Source) -> None:
        super().__init__("database", where, credit, seconds=QUESTION_SECONDS)
        self.survey = Survey(self)
        self.symbols = Symbols(self, self.survey)
        self.version: object = None  # of which the checked findings are true
        self.declared_from: dict[Place, Finding] = {}  # the findings that the symbols last followed

    def dataset(self, directory: Directory) -> Dataset:
        return _Guarded(self, directory)

    def declare(self) -> None:
        self.symbols.update()
        self.declared_from = {place: self.survey[place] for place in self.survey.places}

    def notice_changes(self) -> None:
        if (version := self.survey.store.version()) != self.version:
            self.survey.outdate()
            self.declare()
            self.version = version

    def current(self, measure: Measure, until: float | None) -> Measure:
        """The measure that now stands for its column."""
        table, (id, column) = measure.rows.table, measure.rows.columns
        if (now := self.symbols.columns.get((table, column))) and now.table.kind.rows.columns[0] == id:
            if measure in self.symbols.only_shown:
                return measure
            self._confirm((table, column), until)
            if now.contents.doubt:
                raise KnowledgeBaseError(now.contents.doubt)
            # A measure that needed no converting may be on show, so a converted one cannot stand in for it.
            if now.measure.type == measure.type and measure.converted >= now.measure.converted:
                return now.measure
        raise _changed(f"The column {column} of {table} does not hold what it seemed to")

    def variants(self, key: a.Key, until: float | None) -> Variants | None:
        """Those of the column that a key reads. A table's keys differ even by case, as they do in a join."""
        if isinstance(key, a.Via):
            return self.variants(key.key, until)
        if not (isinstance(key, Measure) and key.type == "text"):
            return None
        column = self.symbols.columns.get(place := (key.rows.table, key.rows.columns[1]))
        if not column or self.schema.tables[place[0]].is_key({place[1]}) or column in self.symbols.schema.linked:
            return None
        self._confirm(place, until)
        return self.survey[place].variants

    def confirm_link(self, relation: Relation, until: float | None) -> None:
        """A plan relies on which of its ends are unique."""
        link = self.symbols.links.get(relation)
        for table, column in map(place_of, (link.column, link.referred) if link else ()):
            if self.survey[table, column].is_distinct and not self.schema.tables[table].is_key({column}):
                self._confirm((table, column), until)
        if relation not in self.symbols.links:
            tables = " and ".join(sorted(kind for pair in relation.pairs for kind in pair))
            raise _changed(f"The tables {tables} are not related as they seemed to be")

    def _confirm(self, place: Place, until: float | None) -> None:
        if not self.survey[place].is_checked:
            self.survey.check(place, until)
        if (old := self.declared_from[place]) is (new := self.survey[place]):
            return
        if declares_alike(old, new):  # as most checks find, and declaring takes long where there are many tables
            self.symbols.columns[place].contents = new.contents
            self.declared_from = self.declared_from | {place: new}
        else:
            self.declare()


class _Guarded(Opened):
    def __init__(self, database: Watched, directory: Directory) -> None:
        super().__init__(database, database.store(), directory)
        self._watched = database

    def translator(self) -> Translator:
        return _Translator(self._watched, self.store.dialect.name)

    def _translated(
        self, build: Callable[[Any], Select], until: float | None
    ) -> tuple[Translator, Select, float | None]:
        """Translating checks the columns, which extends the deadline. If that changes a finding, it is done again."""
        started, watched = self.store.clock(), self._watched
        watched.notice_changes()
        before, translator = watched.declared_from, _Translator(watched, self.store.dialect.name, until)
        query = build(translator)
        if watched.declared_from is not before:
            query = build(translator := _Translator(watched, self.store.dialect.name))
        return translator, query, until and until + self.store.clock() - started


class _Translator(Translator):
    def __init__(self, database: Watched, dialect: str, until: float | None = None) -> None:
        super().__init__(database.catalog, dialect)
        self._watched, self._until = database, until

    def current(self, measure: Measure) -> Measure:
        return self._watched.current(measure, self._until)

    def told_apart(self, key: a.Key, subject: Subject) -> Expr:
        return self._unified(key, self.figure(key, subject))

    def table(self, table: a.Tabular) -> Select:
        if isinstance(table, a.Combined) and self._has_variants(*columns_of(table)):
            one, other = (
                replace(it, distinct=True) if isinstance(it, a.Report) else it for it in (table.one, table.other)
            )
            table = replace(table, one=one, other=other)
        return super().table(table)

    def holds(self, members: a.Set, subject: Subject) -> Expr:
        if not (isinstance(members, a.Among) and self._may_differ_in_spelling(members)):
            return super().holds(members, subject)
        scope, (cell, *_) = self.read((members.table, "rows"), lambda: self.table(members.table))
        scope.where.append(op("present", cell))
        listed = folded(self._unified(columns_of(members.table)[0], cell))
        return op("in", folded(self.told_apart(members.key, subject)), scope.select(listed))

    def _may_differ_in_spelling(self, among: a.Among) -> bool:
        keys = among.key, columns_of(among.table)[0]
        return all(type_of(key) == "text" for key in keys) and self._has_variants(*keys)

    def _has_variants(self, *keys: a.Key) -> bool:
        return any(self._watched.variants(key, self._until) for key in keys)

    def _unified(self, key: a.Key, figure: Expr) -> Expr:
        variants = self._watched.variants(key, self._until)
        return variants.unified(figure, self.slot) if variants else figure

    def worked_out(self, key: a.Operand, subject: Subject) -> Expr:
        if isinstance(key, a.Fold) and key.aggregate == "sum" and not key.distinct and self._may_drift(key, subject):
            assert key.key is not None
            return self._sum_in_cents(self.figure(key.key, subject), self.holds(key.among, subject))
        return super().worked_out(key, subject)

    def _may_drift(self, fold: a.Fold, subject: Subject) -> bool:
        """Before version 3.43, SQLite's rounding errors over millions of fractions may add up to a cent."""
        places = ((it.rows.table, it.rows.columns[1]) for it in walk(fold.key) if isinstance(it, Measure))
        columns, sizes = self._watched.symbols.columns, self._watched.survey.findings.sizes
        is_long = self._dialect == "sqlite" and sizes.get(subject.id.alias.table, 0) > LARGE
        return is_long and any(place in columns and columns[place].contents.has_fractions for place in places)

    def _sum_in_cents(self, figure: Expr, among: Expr) -> Expr:
        """Whole cents add up exactly. What is left over is added apart, so that any figure is summed rightly."""

        def total(part: Expr) -> Expr:
            return op("sum", part) if among is TRUE else op("filter", op("sum", part), among)

        cents = op("round", op("*", figure, hundred := self.slot(100.0)))
        return op("+", op("quotient", total(cents), hundred), total(op("-", figure, op("quotient", cents, hundred))))

    def path(self, relation: Relation, objects: a.Set) -> tuple[Sequence[Rows], str | None]:
        self._watched.confirm_link(relation, self._until)
        return super().path(relation, objects)


def _changed(what: str) -> KnowledgeBaseError:
    return KnowledgeBaseError(f"{what}. I have read the data again, so please ask once more.")
