"""Declares the tables, columns and links that a survey has found."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from domains.database.findings import Finding, Place, Reference
from domains.database.naming import words_of
from domains.database.row_labels import labels_of
from domains.database.schema import Column, Link, Schema, Table
from domains.database.survey import Survey
from kb.query.catalog import Measure, Relation, Together, Typed
from kb.query.database import Database, Namer

T = TypeVar("T")


class Symbols:
    """Follows the findings in place. What has not changed stays the same object, as conversations hold them."""

    def __init__(self, database: Database, survey: Survey) -> None:
        self._database, self._survey, self._name = database, survey, Namer()
        self._made: dict[Hashable, Any] = {}
        self.schema = Schema([])
        self.columns: dict[Place, Column] = {}
        self.links: dict[Relation, Link] = {}  # in both directions
        self.only_shown: set[Measure] = set()  # which rest on no finding

    def update(self) -> None:
        self._database.start_over()
        self.columns.clear()
        self.links.clear()
        tables = [self._table(title, findings) for title, findings in self._survey.findings.tables.items()]
        links = [self._link(reference) for reference in self._survey.findings.references]
        for table in tables:
            table.labels = labels_of(table)
        self.schema.hold(tables, links)

    def _once(self, what: Hashable, make: Callable[[], T]) -> T:
        if what not in self._made:
            self._made[what] = make()
        return self._made[what]  # type: ignore[no-any-return]

    def _table(self, title: str, findings: dict[str, Finding]) -> Table:
        key, name = self._database.identifier(self._survey.store, title), self._once(title, lambda: self._name(title))
        kind = self._database.kind(name, title, name=None, id=key)
        table = self._once(("table", title), lambda: Table(name, title, words_of(title), kind))
        table.kind = kind
        table.columns = [self._column(table, own, finding) for own, finding in findings.items()]
        table.key = self.columns.get((title, key))
        return table

    def _column(self, table: Table, title: str, finding: Finding) -> Column:
        place, contents, typed = (table.title, title), finding.contents, finding.typed
        name = self._once(("name", place), lambda: self._name(table.name, title))

        def measure_of(typed: Typed) -> Measure:
            return self._once(
                (place, table.kind, typed), partial(self._database.attribute, name, table.kind, title, typed)
            )

        measure = stored = measure_of(typed)
        is_text = contents.type == "text"
        if typed.converted and not (is_text and self._survey.store.enforces_types):  # JSON cannot be grouped as it is
            shown = Typed(contents.type, format=typed.format if is_text else None)
            stored = self._once(
                ("stored", place, table.kind, shown), lambda: self._database.attribute(name, table.kind, title, shown)
            )
            self.only_shown.add(stored)
        column = self._once(
            ("column", place), lambda: Column(name, title, words_of(title), table, contents, measure, stored)
        )
        column.contents, column.measure, column.stored, column.link = contents, measure, stored, None
        if finding.is_distinct:
            self._database.catalog.tables[table.title].keys.add(frozenset([title]))
        self.columns[place] = column
        return column

    def _link(self, reference: Reference) -> Link:
        ours, theirs = Together.of(reference.columns), Together.of(reference.referred)
        (column, referred), *others = (
            (self.columns[reference.table, one], self.columns[reference.parent, other])
            for one, other in zip(reference.columns, reference.referred, strict=True)
        )
        child, parent = column.table, referred.table
        is_to_one = self._database.catalog.tables[parent.title].is_key({theirs})
        name = self._once(("name", reference), lambda: self._name(child.name, column.title, parent.name))
        relation = self._once(
            (reference, child.kind, parent.kind, is_to_one, column.contents.is_unique),  # all that a plan may rely on
            lambda: self._database.foreign_key(name, child.kind, ours, parent.kind, theirs),
        )
        link = self._once(reference, lambda: Link(column, referred, relation, reference.is_declared, tuple(others)))
        link.relation, link.is_to_one = relation, is_to_one
        column.link = column.link or link
        self.links[relation] = self.links[relation.inverse] = link
        return link


def declares_alike(one: Finding, other: Finding) -> bool:
    """Whether two findings about a column give the same measures, keys, links and labels."""
    ours, theirs = ((it.typed, it.is_distinct, it.contents.type, it.contents.is_unique) for it in (one, other))
    return ours == theirs
